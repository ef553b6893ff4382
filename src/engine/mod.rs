//! Finds best paths on the values of any [`Lane`], knowing nothing of weight types.
//!
//! [`mod@prepare`] picks a method, by an [`estimate`] of its [`cost`] from a [`sample`]. [`dense`] closes
//! the whole matrix; [`eliminate`] removes the sparse nodes while the [`outlook`] is good, which
//! gives a [`hierarchy`]; [`pieces`]
//! plans afresh for each unconnected part. On the edges' [`lists`] runs a [`search`] from one source
//! or from both ends of a [`pair`], and [`batches`] of sources by a [`sweep`] or by [`levels`].
//! [`shortcuts`] are an elimination that is kept for queries and edits; a [`panel`] takes many
//! sources through either kind. Beyond the one route, searches give a [`ranking`] and all [`ties`], whose
//! [`tie_graph`] gives counts and [`betweenness`].

pub(crate) mod batch;
mod dense;
pub(crate) mod eliminate;
mod pieces;
pub(crate) mod plan;
pub(crate) mod search;
#[cfg(test)]
mod tests;

pub(crate) use plan::Forced;
pub use plan::report::{Method, Plan};
pub(crate) use plan::sample::guess_depth;
pub(crate) use search::lists::SearchLists;
pub(crate) use search::ring::BUCKETS;
pub(crate) use search::{Search, Trail};

use crate::kernel::{self, Lane, VectorLane};
use crate::support::lists::Lists;
use crate::support::progress::Progress;
use crate::{Error, Weight};
use batch::Rows;
use plan::{Prepared, prepare};

/// A graph whose weights are values of a lane. No cycle may be better than the empty path.
pub(crate) trait Edges<V>: Sync {
    fn node_count(&self) -> usize;

    fn edge_count(&self) -> usize {
        (0..self.node_count()).map(|from| self.out_degree(from)).sum()
    }

    fn out_degree(&self, from: usize) -> usize;

    /// All edges, if there is a quicker way to them than node by node.
    fn all_at_once(&self) -> Result<Option<Lists<V>>, Error> {
        Ok(None)
    }

    /// Writes the best edge from `from` to each node into `row`, which holds "no path" so far.
    fn write_row(&self, from: usize, row: &mut [V]) -> Result<(), Error>;

    /// Appends the edges that leave `from`.
    fn append_edges(&self, from: usize, list: &mut Vec<(u32, V)>) -> Result<(), Error>;

    /// Appends the heads of those edges, which is faster than reading their weights too.
    fn append_successors(&self, from: usize, list: &mut Vec<(u32, ())>) -> Result<(), Error>;
}

/// [`Edges::write_row`] for a graph that has no faster way than to `append` its edges.
pub(crate) fn write_row_from_list<L: Lane>(
    row: &mut [L::Value],
    append: impl FnOnce(&mut Vec<(u32, L::Value)>) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut list = Vec::new();
    append(&mut list)?;
    for (to, value) in list {
        L::keep_better(&mut row[to as usize], value);
    }
    Ok(())
}

/// Takes each finished row, from any thread: its position in [`Request::sources`], and the value for
/// each node, padded with "no path" to whole lines.
pub(crate) type Sink<'a, V, E = Stop> = dyn Fn(usize, &[V]) -> Result<(), E> + Sync + 'a;

/// Why a run ended early.
pub(crate) enum Stop {
    /// The lane may have lost the best path between these nodes. A wider lane need not.
    Lost {
        from: usize,
        to: usize,
    },
    /// The lane cannot do the job: it rules out a search, or could not be kept.
    Unfit,
    Failed(Error),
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
    pub(crate) forced: Forced,
    pub(crate) progress: &'a Progress<'p>,
}

/// The nodes of a pass between two turns of the progress callback.
const NODES_PER_TURN: usize = 1024;

/// What is known of the values of all edges.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Spread {
    Equal,
    /// Whole numbers below [`BUCKETS`].
    Light,
    Any,
}

/// What the values of a lane need of the engine.
pub(crate) struct LaneRules<'a, V> {
    /// Whether each distance must be the sum along one path, edge by edge.
    pub(crate) needs_search: bool,
    pub(crate) spread: Spread,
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

/// All but the last are not generic, so their engines compile once, here, and not in each user's crate.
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
    impl for VectorLane<f32>;
    impl for VectorLane<f64>;
    impl for kernel::SumU128;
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
    let Request { sources, progress, .. } = request;
    let rows = Rows { sources, sink, progress };
    let (method, core_size) = match prepare(lane, edges, rules, request)? {
        Prepared::Dense => {
            dense::solve(lane, edges, sink, progress)?;
            (Method::Dense, edges.node_count())
        }
        Prepared::Hierarchy(hierarchy) => {
            hierarchy.write_rows(&rows)?;
            (Method::Elimination, hierarchy.core_size())
        }
        Prepared::Pieces(groups) => {
            (Method::Pieces, pieces::solve(lane, edges, &groups, rules, request, sink)?)
        }
        // It is never prepared, and this arm keeps its code out of the lane.
        Prepared::Lists(..) if const { L::IS_SIGNED } => return Err(Stop::Unfit),
        Prepared::Lists(lists, traversal) => {
            lists.write_rows(traversal, rows)?;
            (traversal.method, 0)
        }
    };
    let simd = if L::IS_VECTOR && method != Method::Search { lane.simd().name() } else { "scalar" };
    Ok(Plan { method, lane: lane.name(), simd, core_size })
}
