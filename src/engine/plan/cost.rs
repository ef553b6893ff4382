//! The cost model: the estimated time of each method.
//!
//! The costs are nominal nanoseconds on one core. They must not depend on the machine or the thread count,
//! because the chosen method decides the order in which floats are added, and so the result's bits.

use super::sample::{Sample, Size};
use crate::engine::WeightClass;
use crate::engine::eliminate::Reduction;
use crate::kernel::bit_lines::{self, MOST_WORDS};
use crate::kernel::{Lane, SWEPT_NODE_STEPS};
use crate::support::parallel::real;

/// The thread count that the costs assume. Work that cannot run in parallel is multiplied by it.
pub(crate) const THREADS: usize = 2;
/// Adding one shortcut to two lists and tidying it away.
const SHORTCUT_NANOS: f64 = 12.0;
/// At this many nodes, an elimination's lists no longer fit the cache, and are `UNCACHED_SLOWDOWN` times
/// slower.
const UNCACHED_NODES: usize = 20_000;
const UNCACHED_SLOWDOWN: f64 = 3.0;
/// Putting one node or edge into those lists.
const LISTING_NANOS: f64 = 40.0;
/// Queueing and removing one node, with its first few shortcuts.
const REMOVAL_NANOS: f64 = 600.0;
/// Relaxing a line from the cache takes this many times longer than within a register tile.
const UNTILED_PENALTY: f64 = 2.5;
/// Writing and transposing a panel cost about as much as this many edges per node.
const PANEL_PASSES: f64 = 8.0;
/// Settling a node, and one step of the heap. A node takes log₂(heap size) such steps.
const SETTLING_NANOS: f64 = 12.0;
const HEAP_STEP_NANOS: f64 = 5.0;
/// Looking at one edge in a search.
pub(crate) const SCAN_NANOS: f64 = 2.0;
/// Sending a line of values along an edge, and a line of bits.
const SWEPT_EDGE_NANOS: f64 = 2.5;
const SPREAD_EDGE_NANOS: f64 = 1.3;
/// A batch skips this many unchanged nodes in the time that it takes to relax one edge.
pub(crate) const IDLE_NODES_PER_STEP: usize = 4;
/// Clearing a batch's buffers and turning them into rows, for each node.
const BATCH_NODE_NANOS: f64 = 25.0;
/// Getting those buffers from the system, for each node and thread.
const FIRST_BATCH_NANOS: f64 = 60.0;
/// Past this many nodes at one depth, most steps miss the cache, and take twice as long.
const CACHED_WIDTH: usize = 12_000;
/// Setting up a small piece, for each of its nodes.
const PIECE_NANOS: f64 = 400.0;
/// The share of a closure that a symmetric matrix needs.
pub(super) const SYMMETRIC_SHARE: f64 = 0.6;

/// In a smaller matrix, looking for steps to skip takes longer than it is likely to save.
const SKIPS_FROM: usize = 1000;
/// Reading a pair twice, to prune its edge.
const PRUNING_NANOS: f64 = 2.0;
/// The times that a sweep passes each edge of a pruned graph.
const PRUNED_SCANS: f64 = 12.0;

/// All that the costs need to know of a lane, so that the planner is compiled only once.
#[derive(Clone, Copy)]
pub(crate) struct LaneCosts {
    relax_nanos: f64,
    pub(super) width: usize,
    /// The sizes of a value, and of an entry in a list of edges.
    pub(super) value_bytes: usize,
    pub(super) entry_bytes: usize,
}

pub(super) fn listing_nanos(size: Size) -> f64 {
    real((size.nodes + size.edges) * THREADS) * LISTING_NANOS
}

pub(super) fn splitting_nanos(size: Size) -> f64 {
    real(size.nodes) * PIECE_NANOS + real(size.edges * THREADS) * SCAN_NANOS
}

pub(super) fn removal_nanos(nodes: usize) -> f64 {
    real(nodes * THREADS) * REMOVAL_NANOS
}

/// The time of the removals down to a core, if the next takes `nanos`. See [`LaneCosts::best_core`].
pub(super) fn shrinking_nanos(nanos: f64, nodes_left: usize, core: usize) -> f64 {
    nanos * real(nodes_left) * real(nodes_left - core) / real(core.max(1))
}

impl LaneCosts {
    pub(crate) const fn of<L: Lane>() -> Self {
        Self {
            relax_nanos: L::RELAX_NANOS,
            width: L::WIDTH,
            value_bytes: size_of::<L::Value>(),
            entry_bytes: size_of::<(u32, L::Value)>(),
        }
    }

    /// The time of one shortcut in a graph of this size.
    pub(super) fn shortcut_nanos(self, node_count: usize) -> f64 {
        let uncached = real(node_count.min(UNCACHED_NODES)) / real(UNCACHED_NODES);
        (SHORTCUT_NANOS * (1.0 + (UNCACHED_SLOWDOWN - 1.0) * uncached) + 2.0 * self.relax_nanos)
            * real(THREADS)
    }

    /// Whether the time to remove a node is less than that of its row, column and pivot in the core.
    pub(super) fn removal_pays(self, nanos: f64, core_size: usize) -> bool {
        nanos <= 3.0 * real(core_size).powi(2) * self.relax_nanos
    }

    /// The core size at which removals stop saving time, if the next one takes `nanos`. In a planar graph the
    /// time of a removal grows with the inverse square of the nodes left, and in other graphs faster.
    pub(super) fn best_core(self, nanos: f64, nodes_left: usize) -> usize {
        let core = (nanos * real(nodes_left).powi(2) / (3.0 * self.relax_nanos)).sqrt().sqrt();
        num_traits::cast(core).unwrap_or(nodes_left)
    }

    pub(crate) fn closure_nanos(self, size: usize) -> f64 {
        real(size).powi(3) * self.relax_nanos
    }

    /// Whether to look for steps to skip. It never pays in `u8`, where a line has 128 nodes and nearly every
    /// step improves one of them.
    pub(crate) fn skipping_pays(self, size: usize) -> bool {
        size >= SKIPS_FROM && self.value_bytes > 1
    }

    /// The most edges that pruning may leave, if it and the sweeps are to take no longer than `nanos`.
    pub(super) fn edges_worth_pruning_to(self, nanos: f64, node_count: usize) -> usize {
        let per_edge = real(node_count.div_ceil(self.width)) * PRUNED_SCANS * SWEPT_EDGE_NANOS;
        num_traits::cast((nanos - real(node_count).powi(2) * PRUNING_NANOS) / per_edge).unwrap_or(0)
    }

    /// The time to fill one row, apart from crossing the core.
    pub(crate) fn descent_nanos(self, descent: Size) -> f64 {
        (real(descent.edges) + PANEL_PASSES * real(descent.nodes))
            * self.relax_nanos
            * UNTILED_PENALTY
    }

    /// The time for one row to cross a closed core.
    pub(crate) fn crossing_nanos(self, reduction: Reduction) -> f64 {
        real(reduction.entrances) * real(reduction.core.nodes) * self.relax_nanos * UNTILED_PENALTY
    }

    /// The time of one search.
    pub(crate) fn search_nanos(self, sample: Sample) -> f64 {
        let heap_steps = match sample.weight_class {
            WeightClass::Equal => 0,
            WeightClass::Light => (2 + sample.width()).ilog2().saturating_sub(2).min(6),
            WeightClass::Any => (2 + sample.width()).ilog2(),
        };
        let node = SETTLING_NANOS + f64::from(heap_steps) * (HEAP_STEP_NANOS + self.relax_nanos);
        (real(sample.reach.nodes) * node
            + real(sample.reach.edges) * (SCAN_NANOS + self.relax_nanos))
            * cache_penalty(sample)
    }
}

fn cache_penalty(sample: Sample) -> f64 {
    1.0 + real(sample.width().min(CACHED_WIDTH)) / real(CACHED_WIDTH)
}

/// The work of taking some sources through a graph in batches.
#[derive(Clone, Copy)]
pub(crate) struct Batches {
    count: usize,
    /// The size of each of a batch's buffers, in full lines.
    nodes: usize,
    /// The expected steps of one batch, where relaxing an edge is one step.
    steps: f64,
    step_nanos: f64,
}

impl Batches {
    pub(crate) fn of_sweeps(lane: LaneCosts, sample: Sample, source_count: usize) -> Self {
        // Measured on random graphs, social networks and grids. Unequal weights make paths wind.
        let winding = if sample.is_uniform() { 0.0 } else { 1.0 };
        let scans = |sources: usize| {
            3.0 + winding * (1.0 + 0.7 * f64::from(sources.ilog2()))
                + real(sample.depth) * (0.15 * winding + 0.35 * sample.turn_rate)
        };
        let idle = real(sample.whole.nodes / IDLE_NODES_PER_STEP) * 2.0 * scans(1);
        Self::new(
            sample,
            source_count,
            lane.width,
            (SWEPT_EDGE_NANOS, SWEPT_NODE_STEPS),
            scans,
            idle,
        )
    }

    pub(crate) fn of_levels(sample: Sample, source_count: usize) -> Self {
        let scans = |sources: usize| real(sources.min(2 + sample.depth / 2));
        let (pace, idle) = (
            (SPREAD_EDGE_NANOS, bit_lines::SPREAD_NODE_STEPS),
            real(sample.whole.nodes) * real(2 + sample.depth),
        );
        let batches = Self::new(sample, source_count, 64 * MOST_WORDS, pace, scans, idle);
        if source_count > 64 * THREADS {
            return batches;
        }
        // Lines of one word stay in the cache.
        Self { nodes: batches.nodes / MOST_WORDS, step_nanos: SPREAD_EDGE_NANOS, ..batches }
    }

    /// `scans(k)` estimates how often a node changes in a batch of k sources. `idle` is the steps spent on
    /// skipping unchanged nodes.
    fn new(
        sample: Sample,
        source_count: usize,
        width: usize,
        (edge_nanos, steps_per_node): (f64, usize),
        scans: impl Fn(usize) -> f64,
        idle: f64,
    ) -> Self {
        let count = source_count.div_ceil(width).max(1).next_multiple_of(THREADS);
        let sources = source_count.div_ceil(count).max(1);
        let steps = |size: Size| real(size.edges + steps_per_node * size.nodes);
        let together = scans(sources) * steps(sample.whole);
        let apart = real(sources) * scans(1) * steps(sample.reach);
        let step_nanos = edge_nanos * cache_penalty(sample);
        Self { count, nodes: sample.whole.nodes, steps: together.min(apart) + idle, step_nanos }
    }

    pub(crate) fn nanos(self) -> f64 {
        real(self.count) * (self.steps * self.step_nanos + real(self.nodes) * BATCH_NODE_NANOS)
            + real(THREADS * self.nodes) * FIRST_BATCH_NANOS
    }

    /// The steps after which a batch should be abandoned for searches. `by_search` is the time that searches
    /// would take for all sources. With many batches the limit is a larger share of one batch's search time,
    /// because one wasted batch is then a smaller part of the whole.
    pub(crate) fn patience(self, by_search: f64) -> usize {
        let steps = by_search / real(self.count.max(4 * THREADS)) / self.step_nanos;
        num_traits::cast(steps.max(1.5 * self.steps)).unwrap_or(usize::MAX)
    }
}
