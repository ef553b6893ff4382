//! What each method would cost. Every constant of the cost model is here.
//!
//! The estimates are nominal nanoseconds on one core. They depend on neither the machine nor the
//! thread count, because the method decides the order in which floats are added.

use super::eliminate::{Reduced, Step};
use super::{Edges, Request};
use crate::Error;
use crate::kernel::Lane;
use crate::support::bits::{self, Set};
use crate::support::memory;
use crate::support::parallel::real;

/// Adding one shortcut to two lists and tidying it away.
const SHORTCUT_NANOS: f64 = 8.0;
/// Putting one node or edge into those lists.
const LISTING_NANOS: f64 = 40.0;
/// Queueing and removing one node, with its first few shortcuts.
const REMOVAL_NANOS: f64 = 600.0;
/// Elimination is serial, while the work that it saves is spread over threads.
const SERIAL_PENALTY: f64 = 2.0;
/// Relaxing a line from the cache takes this many times longer than within a register tile.
const UNTILED_PENALTY: f64 = 2.5;
/// Writing and transposing a panel cost about as much as this many edges per node.
const PANEL_PASSES: f64 = 8.0;
/// One step of a heap, of which settling a node takes log₂ n.
const HEAP_STEP_NANOS: f64 = 6.0;
/// Looking at one edge in a search.
const SCAN_NANOS: f64 = 2.0;
/// Setting up a small piece, for each of its nodes.
const PIECE_NANOS: f64 = 400.0;
/// The sources that are tried, to see how far a search gets. In an acyclic graph a few reach far,
/// and a smaller sample misses them.
const SAMPLED_SOURCES: usize = 64;
/// Visiting a node in that sample costs as much as looking at this many edges.
const STEPS_PER_SAMPLED_NODE: usize = 4;
/// Sampling may take one part in this many of the time of the plainest plan.
const SAMPLING_SHARE: f64 = 50.0;

/// What a request would cost, as far as that can be known without doing any of it.
pub(super) struct Estimate {
    node_count: usize,
    edge_count: usize,
    /// The nodes with too many edges to be worth removing.
    least_core: usize,
    source_count: f64,
    /// The most nodes of a core, and the most entries in the lists of an elimination.
    core_limit: usize,
    entry_limit: usize,
    panels_fit: bool,
    wants_all_rows: bool,
    matrix_fits: bool,
    by_matrix: f64,
    by_search: f64,
}

impl Estimate {
    pub(super) fn of<L: Lane>(
        edges: &dyn Edges<L::Value>,
        request: Request<'_, '_>,
    ) -> Result<Self, Error> {
        let node_count = edges.node_count();
        let (mut edge_count, mut least_core) = (0, 0);
        for degree in (0..node_count).map(|node| edges.out_degree(node)) {
            edge_count += degree;
            least_core +=
                usize::from(!removal_pays::<L>(degree.saturating_mul(degree), node_count));
        }
        let source_count = real(request.sources.len());
        let bytes = usize::try_from(request.core_bytes).unwrap_or(usize::MAX);
        let value_limit = bytes / size_of::<L::Value>();

        let matrix_fits = request.keeps_rows || node_count <= value_limit.isqrt();
        let wants_all_rows = request.sources.iter().copied().eq(0..node_count);
        let by_matrix = if matrix_fits && wants_all_rows {
            closure_nanos::<L>(node_count)
        } else {
            f64::INFINITY
        };
        let by_full_searches = source_count * search_nanos::<L>(node_count, edge_count);
        let sampling_nanos = (by_matrix.min(by_full_searches) / SAMPLING_SHARE)
            .min(listing_nanos(node_count + edge_count) / 10.0);
        let by_search = match sampled_reach(edges, request.sources, sampling_nanos / SCAN_NANOS)? {
            Some((nodes, edges)) => source_count * search_nanos::<L>(nodes, edges),
            None => by_full_searches,
        };
        Ok(Self {
            node_count,
            edge_count,
            least_core,
            source_count,
            core_limit: value_limit.isqrt(),
            entry_limit: bytes / size_of::<(u32, L::Value)>(),
            panels_fit: request.keeps_rows || node_count <= value_limit / (2 * L::WIDTH),
            wants_all_rows,
            matrix_fits,
            by_matrix,
            by_search,
        })
    }

    /// Which is the better of the two methods that need no preparation.
    pub(super) fn prefers_matrix_to_search(&self) -> bool {
        self.by_matrix <= self.by_search
    }

    pub(super) fn prefers_hierarchy<L: Lane>(&self, reduced: &Reduced<L::Value>) -> bool {
        reduced.core.len() <= self.core_limit
            && hierarchy_nanos::<L>(reduced, self.source_count) < self.by_matrix.min(self.by_search)
    }

    pub(super) fn may_gain_by_pieces(&self) -> bool {
        let overhead = real(self.node_count) * PIECE_NANOS
            + real(self.edge_count) * SCAN_NANOS * SERIAL_PENALTY;
        self.wants_all_rows && overhead < self.by_search && 4.0 * overhead < self.by_matrix
    }

    /// At best, every node that is cheap now goes, and the graph gets no denser.
    pub(super) fn may_gain_by_elimination<L: Lane>(&self) -> bool {
        let Self { node_count, least_core, .. } = *self;
        let panels =
            self.source_count * real(node_count) * PANEL_PASSES * L::RELAX_NANOS * UNTILED_PENALTY;
        let removals = real(node_count - least_core) * REMOVAL_NANOS * SERIAL_PENALTY;
        let preparation = listing_nanos(node_count + self.edge_count) + removals;
        let at_best = preparation + closure_nanos::<L>(least_core) + panels;
        let is_affordable = self.matrix_fits || preparation <= self.elimination_budget();
        self.panels_fit
            && 2 * self.edge_count <= self.entry_limit
            && is_affordable
            && at_best < self.by_matrix.min(self.by_search)
    }

    /// What is spent on elimination is lost if the core stays too large, so it is only a part of the
    /// alternative. A graph with no room for its matrix is also out of cache, and slower to shrink.
    fn elimination_budget(&self) -> f64 {
        self.by_matrix.min(self.by_search) / if self.matrix_fits { 3.0 } else { 10.0 }
    }

    pub(super) fn is_worthwhile<L: Lane>(&self, step: &Step) -> bool {
        (removal_pays::<L>(step.shortcuts, step.nodes_left) || step.nodes_left > self.core_limit)
            && shortcut_nanos::<L>(step.shortcuts_so_far + step.shortcuts)
                <= self.elimination_budget()
            && step.entries + 2 * step.shortcuts <= self.entry_limit
    }
}

/// The nodes and edges that a typical source reaches, unless it takes over `steps` to find out.
fn sampled_reach<V>(
    edges: &dyn Edges<V>,
    sources: &[usize],
    steps: f64,
) -> Result<Option<(usize, usize)>, Error> {
    let stride @ 1.. = sources.len() / SAMPLED_SOURCES else { return Ok(None) };
    let (mut node_total, mut edge_total) = (0, 0);
    let (mut seen, mut list) = (Set::try_new(edges.node_count())?, Vec::new());
    for &source in sources.iter().skip(stride / 2).step_by(stride).take(SAMPLED_SOURCES) {
        seen.fill(0);
        bits::insert(&mut seen, source);
        let mut stack = vec![source];
        while let Some(node) = stack.pop() {
            node_total += 1;
            edge_total += edges.out_degree(node);
            if real(node_total * STEPS_PER_SAMPLED_NODE + edge_total) > steps {
                return Ok(None);
            }
            edges.append_successors(node, &mut list)?;
            for to in list.drain(..).map(|(to, ())| to as usize) {
                if !bits::contains(&seen, to) {
                    bits::insert(&mut seen, to);
                    memory::push(&mut stack, to)?;
                }
            }
        }
    }
    Ok(Some((node_total / SAMPLED_SOURCES, edge_total / SAMPLED_SOURCES)))
}

fn listing_nanos(entries: usize) -> f64 {
    real(entries) * LISTING_NANOS * SERIAL_PENALTY
}

/// Whether a node's shortcuts cost less than its row, column and pivot in the core.
fn removal_pays<L: Lane>(shortcuts: usize, core_size: usize) -> bool {
    shortcut_nanos::<L>(shortcuts) <= 3.0 * real(core_size).powi(2) * L::RELAX_NANOS
}

fn shortcut_nanos<L: Lane>(shortcuts: usize) -> f64 {
    real(shortcuts) * (SHORTCUT_NANOS + 2.0 * L::RELAX_NANOS) * SERIAL_PENALTY
}

pub(super) fn closure_nanos<L: Lane>(size: usize) -> f64 {
    real(size).powi(3) * L::RELAX_NANOS
}

/// The time to close the core and fill the rows.
pub(super) fn hierarchy_nanos<L: Lane>(reduced: &Reduced<L::Value>, source_count: f64) -> f64 {
    closure_nanos::<L>(reduced.core.len()) + source_count * expansion_nanos::<L>(reduced)
}

/// The time to fill one row.
pub(super) fn expansion_nanos<L: Lane>(reduced: &Reduced<L::Value>) -> f64 {
    let (removed, core_size) = (reduced.order.len(), reduced.core.len());
    // The last node to go has about as many edges into the core as a climb finds entrances.
    let entrances = removed.checked_sub(1).map_or(1, |last| reduced.upward.get(last).len().max(1));
    let lines = real(reduced.downward.entry_count())
        + real(entrances) * real(core_size)
        + PANEL_PASSES * real(removed + core_size);
    lines * L::RELAX_NANOS * UNTILED_PENALTY
}

/// The time of one search that reaches every node.
pub(super) fn search_nanos<L: Lane>(node_count: usize, edge_count: usize) -> f64 {
    let heap_steps = real(node_count) * f64::from(node_count.max(2).ilog2());
    heap_steps * (HEAP_STEP_NANOS + L::RELAX_NANOS)
        + real(edge_count) * (SCAN_NANOS + L::RELAX_NANOS)
}
