//! Finds the best path between all pairs, for any [`Lane`], knowing nothing of weight types.
//!
//! [`plan`] picks one of three methods: [`dense`] closes the whole matrix; [`eliminate`] removes
//! the sparse nodes and [`expand`] fills the rows around the closed core; [`search`] works from one
//! source at a time.

mod dense;
mod eliminate;
mod expand;
mod plan;
mod search;
mod strips;

pub(crate) use plan::Forced;
pub use plan::{Method, Plan};
pub(crate) use search::Search;

use crate::Error;
use crate::kernel::Lane;
use crate::lists::Lists;
use crate::progress::Progress;
use plan::Choice;

/// A graph whose weights are values of a lane.
pub(crate) trait Edges<V>: Sync {
    fn node_count(&self) -> usize;

    fn out_degree(&self, from: usize) -> usize;

    /// Writes the best edge from `from` to each node into `row`, which holds "no path" so far.
    fn write_row(&self, from: usize, row: &mut [V]);

    /// Appends the edges that leave `from`.
    fn append_edges(&self, from: usize, list: &mut Vec<(u32, V)>);
}

/// Why a run ended early.
pub(crate) enum Stop {
    /// A writer found a path that the lane cannot hold. A wider lane may.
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

/// Takes the finished rows of one thread, by position in [`Request::sources`]. A row is padded with
/// "no path" to whole lines.
pub(crate) type RowWriter<'a, V> = Box<dyn FnMut(usize, &[V]) -> Result<(), Stop> + 'a>;

/// Makes a [`RowWriter`] for each thread.
pub(crate) type Writers<'a, V> = dyn Fn() -> RowWriter<'a, V> + Sync + 'a;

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

/// Hands each source's row to a writer, and says how they were found.
///
/// No cycle may be better than the empty path.
pub(crate) fn run<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    request: Request<'_, '_>,
    writers: &Writers<'_, L::Value>,
) -> Result<Plan, Stop> {
    let (method, core_size) = match plan::choose(lane, edges, request)? {
        Choice::Dense => {
            dense::solve(lane, edges, request, writers)?;
            (Method::Dense, edges.node_count())
        }
        Choice::Expand(reduced) => {
            let core_size = reduced.core.len();
            expand::solve(lane, reduced, request, writers)?;
            (Method::Elimination, core_size)
        }
        Choice::Search => {
            search::solve(lane, &collect(edges, request.progress)?, request, writers)?;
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

/// A count as a term of a cost estimate.
#[allow(clippy::cast_precision_loss, reason = "estimates need no precision")]
fn real(count: usize) -> f64 {
    count as f64
}
