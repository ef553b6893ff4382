//! [`EliminationForecast`], which predicts whether an elimination is worth starting, and when it should stop.
//!
//! A *junction* is a node with more edges than a thin node has. The estimates assume a nearly planar graph,
//! such as a road network.

use super::cost::{self, LaneCosts};
use super::estimate::Estimate;
use super::sample::Size;
use super::{Crossing, EliminationPolicy};
use crate::engine::Unweighted;
use crate::engine::eliminate::{Reduction, Removal};
use crate::support::parallel::real;

/// A node with at most this many edges each way is thin: removing it leaves fewer edges.
const THIN_DEGREE: usize = 2;
/// The core has about this many times the junctions of one breadth-first level, because one level separates
/// the graph.
const CORE_PER_WIDTH: usize = 5;
/// The shortcuts assumed for removing the first junction. Later removals are extrapolated from it, as for a
/// planar graph.
const SHORTCUTS_PER_JUNCTION: f64 = 30.0;
/// In a planar graph, the average and the greatest number of shortcuts for removing a junction, until a
/// quarter of the junctions are left.
const THINNING_SHORTCUTS: f64 = 20.0;
const MOST_THINNING_SHORTCUTS: usize = 100;
/// A safety factor on the time to reach and close the core, which is longer if the graph is not planar.
const CLOSING_DOUBT: f64 = 1.25;
/// An elimination may spend only this share of the time of the next best method, because its work is wasted
/// if the core stays large.
const BUDGET_SHARE: f64 = 0.75;

pub(super) struct EliminationForecast {
    estimate: Estimate,
    shortcut_nanos: f64,
    least_core: usize,
    /// The graph without its thin nodes.
    trimmed: Size,
    /// A removal of up to so many shortcuts pays even if the core is swept.
    cheap_shortcuts: usize,
}

impl EliminationForecast {
    /// `None` if no elimination is likely to gain.
    pub(super) fn of(estimate: Estimate, graph: &dyn Unweighted) -> Option<Self> {
        let (lane, whole) = (estimate.lane, estimate.sample.whole);
        let descents = real(estimate.source_count) * lane.descent_nanos(Size { edges: 0, ..whole });
        let time_left = estimate.plain_nanos() - cost::listing_nanos(whole) - descents;
        if !estimate.panels_fit || 2 * whole.edges > estimate.entry_limit || time_left <= 0.0 {
            return None;
        }
        let shortcut_nanos = lane.shortcut_nanos(whole.nodes);
        let Census { thin, junctions, too_heavy } = Census::of(graph, lane, shortcut_nanos);
        let least_core =
            (CORE_PER_WIDTH * junctions / estimate.sample.depth).min(junctions).max(too_heavy);
        let trimmed =
            Size { nodes: whole.nodes - thin, edges: whole.edges.saturating_sub(2 * thin) };
        let mut forecast = Self {
            estimate,
            shortcut_nanos,
            least_core,
            trimmed,
            cheap_shortcuts: THIN_DEGREE.pow(2),
        };

        let closing = cost::removal_nanos(whole.nodes - least_core)
            + forecast.nanos_to_close(SHORTCUTS_PER_JUNCTION, junctions);
        let mut sweeping = cost::removal_nanos(thin) + forecast.nanos_to_sweep(trimmed.nodes);
        // In a planar street network, three of four junctions are cheap to remove, and sweeps are faster
        // without them.
        let is_flat = 2 * whole.edges <= 9 * whole.nodes && 8 * least_core <= junctions;
        let thinning = cost::removal_nanos(whole.nodes)
            + real(junctions) * THINNING_SHORTCUTS * shortcut_nanos
            + forecast.nanos_to_sweep(junctions / 4);
        if is_flat && thinning < sweeping {
            (forecast.cheap_shortcuts, sweeping) = (MOST_THINNING_SHORTCUTS, thinning);
        }
        ((closing * CLOSING_DOUBT).min(sweeping) < time_left).then_some(forecast)
    }

    /// The time to a closed core, from where the next removal takes so many shortcuts.
    fn nanos_to_close(&self, shortcuts: f64, nodes: usize) -> f64 {
        let next = shortcuts * self.shortcut_nanos;
        let core = self.estimate.lane.best_core(next, nodes).min(self.estimate.core_limit);
        let core = core.max(self.least_core).min(nodes);
        cost::shrinking_nanos(next, nodes, core) + self.estimate.closing_nanos(core)
    }

    fn nanos_to_sweep(&self, nodes: usize) -> f64 {
        self.estimate.sweeping_nanos(Size { nodes, ..self.trimmed })
    }
}

impl EliminationPolicy for EliminationForecast {
    fn is_worthwhile(&self, removal: &Removal) -> bool {
        let (shortcuts, nodes, plain) =
            (real(removal.shortcuts), removal.nodes_left, self.estimate.plain_nanos());
        let may_close =
            || self.nanos_to_close(shortcuts, nodes) < plain.min(self.nanos_to_sweep(nodes));
        (self.estimate.lane.removal_pays(shortcuts * self.shortcut_nanos, nodes)
            || nodes > self.estimate.core_limit)
            && (removal.shortcuts <= self.cheap_shortcuts || may_close())
            && (real(removal.shortcuts_so_far) + shortcuts) * self.shortcut_nanos
                <= plain * BUDGET_SHARE
            && removal.entries + 2 * removal.shortcuts <= self.estimate.entry_limit
    }

    fn crossing(&self, reduction: Reduction) -> Option<Crossing> {
        self.estimate.crossing(reduction)
    }
}

/// The nodes by their degrees.
struct Census {
    thin: usize,
    /// A node with three edges counts as half a junction.
    junctions: usize,
    /// Those whose removal could never pay.
    too_heavy: usize,
}

impl Census {
    fn of(graph: &dyn Unweighted, lane: LaneCosts, shortcut_nanos: f64) -> Self {
        let (node_count, mut thin, mut halves, mut too_heavy) = (graph.size().nodes, 0, 0, 0);
        for degree in (0..node_count).map(|node| graph.out_degree(node)) {
            thin += usize::from((1..=THIN_DEGREE).contains(&degree));
            halves += degree.saturating_sub(THIN_DEGREE).min(2);
            too_heavy +=
                usize::from(!lane.removal_pays(real(degree).powi(2) * shortcut_nanos, node_count));
        }
        Self { thin, junctions: halves / 2, too_heavy }
    }
}
