//! Weighs the methods for one request against each other.

use super::batches::Traversal;
use super::cost::{self, Batches, SCAN_NANOS, SYMMETRIC_SHARE, closure_nanos, removal_pays};
use super::eliminate::{Reduced, Step};
use super::sample::{Sample, Size, seems_symmetric};
use super::{Edges, LaneRules, Methods, Request};
use crate::Error;
use crate::kernel::Lane;
use crate::support::parallel::real;

/// Sampling may take one part in this many of the time of the plainest plan.
const SAMPLING_SHARE: f64 = 200.0;
/// A node with at most this many edges each way is thin: removing it leaves fewer edges.
const THIN_DEGREE: usize = 2;
/// A core is about this many times the junctions at one depth, which are what separates the graph.
const CORE_PER_WIDTH: usize = 5;
/// The shortcuts for removing a junction, as if that went on from the start as it does in a plane.
const SHORTCUTS_PER_JUNCTION: f64 = 30.0;
/// The shortcuts for each junction of a plane, on average and at most, until a quarter are left.
const THINNING_SHORTCUTS: f64 = 20.0;
const MOST_THINNING_SHORTCUTS: usize = 100;
/// Outside a plane, closing takes longer than all that suggests.
const CLOSING_DOUBT: f64 = 1.25;

/// What a request would cost, as far as that can be known without doing any of it.
pub(super) struct Estimate {
    sample: Sample,
    source_count: usize,
    /// The most nodes of a closed core, and the most entries in the lists of an elimination.
    core_limit: usize,
    entry_limit: usize,
    panels_fit: bool,
    may_sweep: bool,
    wants_all_rows: bool,
    closure_share: f64,
    by_matrix: f64,
    /// The best way along the edges as they are.
    pub(super) traversal: Traversal,
}

/// How a hierarchy crosses its core.
#[derive(Clone, Copy)]
pub(super) enum Crossing {
    Closed,
    Swept { patience: usize },
}

impl Estimate {
    pub(super) fn of<L: Lane>(
        edges: &dyn Edges<L::Value>,
        rules: LaneRules<'_, L::Value>,
        request: Request<'_, '_>,
    ) -> Result<Self, Error> {
        let whole = Size { nodes: edges.node_count(), edges: edges.edge_count() };
        let source_count = request.sources.len();
        let bytes = usize::try_from(request.core_bytes).unwrap_or(usize::MAX);
        let value_limit = bytes / size_of::<L::Value>();
        let entry_limit = bytes / size_of::<(u32, L::Value)>();
        let panels_fit = request.keeps_rows || whole.nodes <= value_limit / (2 * L::WIDTH);
        let lists_fit = !request.keeps_rows || whole.edges <= entry_limit;
        let may_sweep = L::IS_VECTOR && rules.methods == Methods::Any && panels_fit && lists_fit;

        let matrix_fits = request.keeps_rows || whole.nodes <= value_limit.isqrt();
        let wants_all_rows = request.sources.iter().copied().eq(0..whole.nodes);
        let is_halved = !L::IS_OPAQUE && whole.nodes > 4 * L::DEPTH && seems_symmetric::<L>(edges)?;
        let closure_share = if is_halved { SYMMETRIC_SHARE } else { 1.0 };
        let by_matrix = if matrix_fits && wants_all_rows {
            closure_share * closure_nanos::<L>(whole.nodes)
        } else {
            f64::INFINITY
        };

        let sample = Sample::shallow(whole, rules.spread);
        let plainest = by_matrix.min(Traversal::best::<L>(sample, source_count, may_sweep).nanos);
        let sampling_nanos = (plainest / SAMPLING_SHARE).min(cost::listing_nanos(whole) / 10.0);
        let successors = |from: usize, list: &mut Vec<_>| edges.append_successors(from, list);
        let sample = sample.explored(&successors, request.sources, sampling_nanos / SCAN_NANOS)?;
        Ok(Self {
            sample,
            source_count,
            core_limit: value_limit.isqrt(),
            entry_limit,
            panels_fit,
            may_sweep,
            wants_all_rows,
            closure_share,
            by_matrix,
            traversal: Traversal::best::<L>(sample, source_count, may_sweep),
        })
    }

    pub(super) fn prefers_matrix_to_traversal(&self) -> bool {
        self.by_matrix <= self.traversal.nanos
    }

    /// The time of the best method that needs no preparation.
    fn plain_nanos(&self) -> f64 {
        self.by_matrix.min(self.traversal.nanos)
    }

    pub(super) fn may_gain_by_pieces(&self) -> bool {
        let overhead = cost::splitting_nanos(self.sample.whole);
        self.wants_all_rows && overhead < self.traversal.nanos && 4.0 * overhead < self.by_matrix
    }

    /// The rule for which nodes to remove, if an elimination is likely to gain.
    pub(super) fn elimination<L: Lane>(
        &self,
        edges: &dyn Edges<L::Value>,
    ) -> Option<impl Fn(&Step) -> bool> {
        let whole = self.sample.whole;
        let descents =
            real(self.source_count) * cost::descent_nanos::<L>(Size { edges: 0, ..whole });
        let left = self.plain_nanos() - cost::listing_nanos(whole) - descents;
        if !self.panels_fit || 2 * whole.edges > self.entry_limit || left <= 0.0 {
            return None;
        }
        let shortcut = cost::shortcut_nanos::<L>(whole.nodes);
        let (mut halves, mut too_heavy, mut thin) = (0, 0, 0);
        for degree in (0..whole.nodes).map(|node| edges.out_degree(node)) {
            // A fork counts as half a junction.
            halves += degree.saturating_sub(THIN_DEGREE).min(2);
            too_heavy +=
                usize::from(!removal_pays::<L>(real(degree).powi(2) * shortcut, whole.nodes));
            thin += usize::from((1..=THIN_DEGREE).contains(&degree));
        }
        let junctions = halves / 2;
        let least_core =
            (CORE_PER_WIDTH * junctions / self.sample.depth).min(junctions).max(too_heavy);
        // The time to a closed core, from where the next removal takes so many shortcuts.
        let to_close = move |shortcuts: f64, nodes: usize| {
            let core = cost::best_core::<L>(shortcuts * shortcut, nodes).min(self.core_limit);
            let core = core.max(least_core).min(nodes);
            cost::shrinking_nanos(shortcuts * shortcut, nodes, core) + self.closing_nanos::<L>(core)
        };
        let closing = cost::removal_nanos(whole.nodes - least_core)
            + to_close(SHORTCUTS_PER_JUNCTION, junctions);
        let trimmed =
            Size { nodes: whole.nodes - thin, edges: whole.edges.saturating_sub(2 * thin) };
        let trimming = cost::removal_nanos(thin) + self.sweeping_nanos::<L>(trimmed);
        // Where streets meet in a plane, three of four junctions are cheap, and sweeps gain from their going.
        let is_flat = whole.edges <= 4 * whole.nodes && 8 * least_core <= junctions;
        let thinning = cost::removal_nanos(whole.nodes)
            + real(junctions) * THINNING_SHORTCUTS * shortcut
            + self.sweeping_nanos::<L>(Size { nodes: junctions / 4, ..trimmed });
        let (cheap, sweeping) = if is_flat && thinning < trimming {
            (MOST_THINNING_SHORTCUTS, thinning)
        } else {
            (THIN_DEGREE.pow(2), trimming)
        };
        let plain = self.plain_nanos();
        ((closing * CLOSING_DOUBT).min(sweeping) < left).then_some(move |step: &Step| {
            let (shortcuts, nodes) = (real(step.shortcuts), step.nodes_left);
            let is_promising = || {
                to_close(shortcuts, nodes)
                    < plain.min(self.sweeping_nanos::<L>(Size { nodes, ..trimmed }))
            };
            (removal_pays::<L>(shortcuts * shortcut, nodes) || nodes > self.core_limit)
                && (step.shortcuts <= cheap || is_promising())
                // All that is spent here is lost if the core stays large.
                && (real(step.shortcuts_so_far) + shortcuts) * shortcut <= plain * 0.75
                && step.entries + 2 * step.shortcuts <= self.entry_limit
        })
    }

    /// The better way across the core, if it beats starting afresh.
    pub(super) fn crossing<L: Lane>(&self, reduced: &Reduced<L::Value>) -> Option<Crossing> {
        let (sources, core) = (real(self.source_count), reduced.core_size());
        let closed =
            self.closing_nanos::<L>(core.nodes) + sources * cost::crossing_nanos::<L>(reduced);
        let swept = self.sweeping_nanos::<L>(core);
        let sample = self.sample.of_core(core);
        let patience = Batches::of_sweeps::<L>(sample, self.source_count)
            .patience(sources * cost::search_nanos::<L>(sample));
        let descents = sources * cost::descent_nanos::<L>(reduced.descent_size());
        (closed.min(swept) + descents < self.plain_nanos()).then_some(if closed <= swept {
            Crossing::Closed
        } else {
            Crossing::Swept { patience }
        })
    }

    fn closing_nanos<L: Lane>(&self, core: usize) -> f64 {
        if core <= self.core_limit {
            self.closure_share * closure_nanos::<L>(core)
        } else {
            f64::INFINITY
        }
    }

    fn sweeping_nanos<L: Lane>(&self, core: Size) -> f64 {
        if self.may_sweep {
            Batches::of_sweeps::<L>(self.sample.of_core(core), self.source_count).nanos()
        } else {
            f64::INFINITY
        }
    }
}
