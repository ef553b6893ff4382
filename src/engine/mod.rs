//! Finds best paths on the values of any [`Lane`], knowing nothing of weight types.
//!
//! [`run`] gets a [`plan`] for the graph, and then calls one or more of these methods:
//!
//! | Module | Method |
//! |---|---|
//! | [`dense`] | Blocked Floyd–Warshall on the whole matrix |
//! | [`eliminate`] | Removes the nodes with few edges first, and solves only the remaining core as a matrix |
//! | [`search`] | Dijkstra's algorithm from each source |
//! | [`batch`] | Bellman–Ford or breadth-first search from many sources at once |
//! | [`pieces`] | Plans afresh for each unconnected part |
//! | [`prune`] | Drops the edges of a dense graph that no best path uses, and plans afresh for the rest |

pub(crate) mod batch;
mod dense;
mod edges;
pub(crate) mod eliminate;
mod pieces;
pub(crate) mod plan;
mod prune;
pub(crate) mod search;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use edges::{Edges, Unweighted};
pub use plan::report::{Method, Plan};
pub(crate) use search::lists::SearchLists;
pub(crate) use search::ring::BUCKETS;
pub(crate) use search::{Search, Trail};

use crate::kernel::{self, Lane, VectorLane};
use crate::support::progress::Progress;
use crate::{Error, Weight};
use eliminate::hierarchy::Hierarchy;
use plan::cost::LaneCosts;
use plan::{ByCost, Job, Planner, sample};

/// Takes each finished row, from any thread: its position in [`Request::sources`], and the value for
/// each node, padded with "no path" to whole lines.
pub(crate) type Sink<'a, V, E = Stop> = dyn Fn(usize, &[V]) -> Result<(), E> + Sync + 'a;

/// Why a run ended early.
pub(crate) enum Stop {
    /// The lane may be too narrow for the distance between these nodes. A wider lane may succeed.
    Lost {
        from: usize,
        to: usize,
    },
    /// The lane cannot do the job: the plan needs a search and the lane has negative values, or the task
    /// needs a lane that it can keep for later calls.
    Unfit,
    Failed(Error),
}

impl Stop {
    /// Converts to an error, when there is no wider lane left to try.
    pub(crate) fn into_error(self) -> Error {
        match self {
            Self::Lost { from, to } => Error::overflow(from, to),
            Self::Unfit => unreachable!("the widest lanes can do every job"),
            Self::Failed(error) => error,
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Which rows to find, and by what means.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a, 'p> {
    pub(crate) sources: &'a [usize],
    /// Whether the sink keeps every row, so that there is room for a whole matrix.
    pub(crate) keeps_rows: bool,
    /// The most memory for a core that must stay while rows are written.
    pub(crate) core_bytes: u128,
    pub(crate) planner: &'a dyn Planner,
    pub(crate) progress: &'a Progress<'p>,
}

/// How many nodes a pass visits between two chances to call the progress callback.
const NODES_PER_TURN: usize = 1024;

/// What is known of the values of all edges.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum WeightClass {
    Equal,
    /// Whole numbers below [`BUCKETS`].
    Light,
    Any,
}

/// What the values of a lane need of the engine.
pub(crate) struct LaneRules<'a, V> {
    /// Whether each distance must be the sum along one path, edge by edge.
    pub(crate) needs_search: bool,
    pub(crate) weight_class: WeightClass,
    /// With negative edges, the best value of any path out of each node.
    pub(crate) lookahead: Option<&'a [V]>,
}

impl<V> Clone for LaneRules<'_, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<V> Copy for LaneRules<'_, V> {}

/// A lane with its copy of the engine.
pub(crate) trait Engine: Lane {
    /// Hands each source's row to the sink, and says how they were found.
    fn write_rows(
        self,
        edges: &dyn Edges<Self::Value>,
        rules: LaneRules<'_, Self::Value>,
        request: Request<'_, '_>,
        sink: &Sink<'_, Self::Value>,
    ) -> Result<Plan, Stop>;
}

/// Implements [`Engine`] for each lane. Only the last impl is generic, so the other engines are compiled
/// once, here, and not in each user's crate.
macro_rules! engines {
    ($(impl$(<$weight:ident>)? for $lane:ty;)*) => {$(
        impl$(<$weight: Weight>)? Engine for $lane {
            #[inline(never)]
            fn write_rows(
                self,
                edges: &dyn Edges<Self::Value>,
                rules: LaneRules<'_, Self::Value>,
                request: Request<'_, '_>,
                sink: &Sink<'_, Self::Value>,
            ) -> Result<Plan, Stop> {
                run(self, edges, rules, request, sink)
            }
        }
    )*};
}

engines! {
    impl for VectorLane<u8>;
    impl for VectorLane<u16>;
    impl for VectorLane<u32>;
    impl for VectorLane<u64>;
    impl for kernel::SumU128;
    impl for kernel::SumU256;
    impl for kernel::SumBig;
    impl<W> for kernel::CheckedSum<W>;
}

fn run<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    rules: LaneRules<'_, L::Value>,
    request: Request<'_, '_>,
    sink: &Sink<'_, L::Value>,
) -> Result<Plan, Stop> {
    let (graph, Request { sources, progress, .. }) = (edges.unweighted(), request);
    let node_count = graph.size().nodes;
    let report = |method: Method, core_size: usize| {
        let is_vector = L::IS_VECTOR && method != Method::Search;
        let simd = if is_vector { lane.simd().name() } else { "scalar" };
        Plan { method, lane: lane.name(), simd, core_size }
    };
    let choice = request.planner.choose(&Job {
        graph,
        request,
        lane: LaneCosts::of::<L>(),
        weight_class: rules.weight_class,
        needs_search: rules.needs_search || L::IS_ONLY_SEARCHED,
        has_batches: L::IS_VECTOR && !lane.is_signed(),
        seems_symmetric: const { L::CAN_REGROUP && !L::IS_ONLY_SEARCHED }
            && node_count > 4 * L::DEPTH
            && sample::seems_symmetric::<L>(edges)?,
    })?;

    if const { !L::IS_ONLY_SEARCHED }
        && let Some(largest) = choice.largest_piece
        && let Some(groups) = pieces::split(graph, largest, progress)?
    {
        return Ok(report(
            Method::Pieces,
            pieces::solve(lane, edges, &groups, rules, request, sink)?,
        ));
    }
    if const { L::IS_VECTOR }
        && let Some(most) = choice.most_pruned_edges
        && let Some(pruned) = prune::prune(lane, edges, most, progress)?
    {
        return run(lane, &pruned, rules, Request { planner: &ByCost, ..request }, sink);
    }
    if const { !L::IS_ONLY_SEARCHED }
        && let Some(policy) = choice.elimination
    {
        let reduced = eliminate::eliminate(lane, edges, &*policy, progress)?;
        if let Some(crossing) = policy.crossing(reduced.reduction()) {
            let hierarchy = Hierarchy::new(lane, reduced, crossing, sources.len(), progress)?;
            hierarchy.write_rows(sources, progress, sink)?;
            return Ok(report(Method::Elimination, hierarchy.core_size()));
        }
    }
    match choice.traversal {
        None if const { L::IS_ONLY_SEARCHED } => Err(Stop::Unfit),
        None => dense::solve(lane, edges, choice.skips_steps, sink, progress)
            .map(|()| report(Method::Dense, node_count)),
        Some(_) if lane.is_signed() => Err(Stop::Unfit),
        Some(traversal) => {
            let lists = SearchLists::new(lane, edges, &[], rules.lookahead, progress)?;
            batch::write_rows(&lists, traversal, sources, progress, sink)?;
            Ok(report(traversal.method, 0))
        }
    }
}
