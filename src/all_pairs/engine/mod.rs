//! Finds the best path between all pairs, for any [`Lane`], knowing nothing of weight types.
//!
//! [`plan`] picks the method: [`dense`] closes the whole matrix; [`eliminate`] removes the sparse
//! nodes and [`expand`] fills the rows around the closed core; [`search`] works from one source at a
//! time; [`pieces`] plans afresh for each unconnected part.

mod dense;
mod eliminate;
mod expand;
mod output;
mod pieces;
mod plan;
mod report;
mod search;
mod strips;

pub(crate) use output::{RowWriter, Saturation, Writers};
pub(crate) use plan::Forced;
pub use report::{Method, Plan};
pub(crate) use search::Search;

use crate::Error;
use crate::Weight;
use crate::kernel::{self, Lane};
use crate::support::lists::Lists;
use crate::support::progress::Progress;
use output::Output;
use plan::Choice;

/// A graph whose weights are values of a lane.
pub(crate) trait Edges<V>: Sync {
    fn node_count(&self) -> usize;

    fn out_degree(&self, from: usize) -> usize;

    /// Writes the best edge from `from` to each node into `row`, which holds "no path" so far.
    fn write_row(&self, from: usize, row: &mut [V]);

    /// Appends the edges that leave `from`.
    fn append_edges(&self, from: usize, list: &mut Vec<(u32, V)>);

    /// Appends the heads of those edges, which is faster than reading their weights too.
    fn append_successors(&self, from: usize, list: &mut Vec<usize>);
}

/// [`Edges::write_row`] for a graph that has no faster way.
pub(crate) fn write_row_from_list<L: Lane>(
    edges: &dyn Edges<L::Value>,
    from: usize,
    row: &mut [L::Value],
) {
    let mut list = Vec::with_capacity(edges.out_degree(from));
    edges.append_edges(from, &mut list);
    for (to, value) in list {
        L::keep_better(&mut row[to as usize], value);
    }
}

/// Why a run ended early.
pub(crate) enum Stop {
    /// There is a path that the lane cannot hold. A wider lane may.
    Saturated {
        from: usize,
        to: usize,
    },
    Failed(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Which rows to find, and within what means.
#[derive(Clone, Copy)]
pub(crate) struct Request<'a, 'p> {
    pub(crate) sources: &'a [usize],
    /// Whether the writers keep every row, so that there is room for a whole matrix.
    pub(crate) keeps_rows: bool,
    /// The most memory for a core that must stay while rows are written.
    pub(crate) core_bytes: u128,
    pub(crate) forced: Forced,
    pub(crate) progress: &'a Progress<'p>,
}

/// A lane with its copy of the engine.
pub(crate) trait Engine: Lane {
    /// Hands each source's row to a writer, and says how they were found.
    ///
    /// No cycle may be better than the empty path.
    fn run(
        self,
        edges: &dyn Edges<Self::Value>,
        request: Request<'_, '_>,
        saturation: Option<Saturation<'_, Self::Value>>,
        writers: &Writers<'_, Self::Value>,
    ) -> Result<Plan, Stop>;
}

/// These are not generic, so a vector lane's engine compiles once, here, and not in each user's crate.
macro_rules! engines {
    ($(impl$(<$weight:ident>)? for $lane:ty;)*) => {$(
        impl$(<$weight: Weight>)? Engine for $lane {
            #[inline(never)]
            fn run(
                self,
                edges: &dyn Edges<Self::Value>,
                request: Request<'_, '_>,
                saturation: Option<Saturation<'_, Self::Value>>,
                writers: &Writers<'_, Self::Value>,
            ) -> Result<Plan, Stop> {
                run(&Output { lane: self, edges, sources: request.sources, saturation, writers }, request)
            }
        }
    )*};
}

engines! {
    impl for kernel::SumU8;
    impl for kernel::SumU16;
    impl for kernel::SumU32;
    impl for kernel::SumU64;
    impl for kernel::SumF32;
    impl for kernel::SumF64;
    impl for kernel::UpwardF32;
    impl for kernel::UpwardF64;
    impl for kernel::BottleneckU8;
    impl for kernel::BottleneckU16;
    impl for kernel::BottleneckU32;
    impl<W> for kernel::Scalar<'_, W>;
}

fn run<L: Lane>(output: &Output<'_, '_, L>, request: Request<'_, '_>) -> Result<Plan, Stop> {
    let Output { lane, edges, .. } = *output;
    let (method, core_size) = match plan::choose(lane, edges, request)? {
        Choice::Dense => {
            dense::solve(output, request.progress)?;
            (Method::Dense, edges.node_count())
        }
        Choice::Expand(reduced) => {
            let core_size = reduced.core.len();
            expand::solve(reduced, output, request.progress)?;
            (Method::Elimination, core_size)
        }
        Choice::Pieces(groups) => (Method::Pieces, pieces::solve(&groups, output, request)?),
        Choice::Search => {
            search::solve(&collect(edges, request.progress)?, output, request.progress)?;
            (Method::Search, 0)
        }
    };
    let simd = if method == Method::Search { "scalar" } else { lane.simd_name() };
    Ok(Plan { method, lane: L::NAME, simd, core_size })
}

fn collect<V>(edges: &dyn Edges<V>, progress: &Progress<'_>) -> Result<Lists<V>, Error> {
    let mut ticker = progress.ticker();
    let mut lists = Lists::new();
    for from in 0..edges.node_count() {
        lists.push_with(|entries| edges.append_edges(from, entries));
        ticker.tick(1 + lists.get(from).len())?;
    }
    Ok(lists)
}
