//! [`floyd_warshall`]: the shortest paths between all pairs.

use std::mem::needs_drop;
use std::ops::ControlFlow;

use super::hops::Hops;
use super::sink::{FindRows, RowTable};
use super::trees::Trees;
use super::{audit, small, symmetry};
use crate::encode::{self, Tuning};
use crate::graph::{Adjacency, Shape};
use crate::support::bits::BitMatrix;
use crate::support::progress::Progress;
use crate::weight::layout;
use crate::weight::rounding::Rounding;
use crate::{Error, Graph, Plan, Row, ShortestPaths, Weight};

/// A matrix in which less than one cell in this many is an edge is first copied to lists, because each of its
/// edges would miss the cache whenever it is read.
const LISTED_BELOW_ONE_IN: usize = 24;

/// The shortest paths between all pairs of nodes.
///
/// Integer results are exact, negative edges are allowed, and the result has the same bits for any
/// thread count. The call picks its own algorithm, number width and instruction set, and runs on
/// rayon's current pool. Like any rayon call, a large one waits if that pool is blocked.
///
/// # Errors
///
/// - [`Error::NegativeCycle`], with the nodes of one such cycle. To get the distances that no negative cycle
///   affects, use [`floyd_warshall_with_cycles`](crate::floyd_warshall_with_cycles).
/// - [`Error::Overflow`], naming a pair whose distance does not fit `W`.
/// - [`Error::TooLarge`] if the result cannot be allocated.
///
/// # Complexity
///
/// O(n³) time for a dense graph, and close to O(n²) for a sparse one such as a road network. The
/// result takes one `W` and two bits per pair.
///
/// # Example
///
/// ```
/// use gridpaths::{Graph, floyd_warshall};
///
/// let graph = Graph::from_edges(4, [(0, 1, 5), (1, 2, -2), (0, 2, 4)])?;
/// let paths = floyd_warshall(&graph)?;
/// assert_eq!(paths.distance(0, 2), Some(3));
/// assert_eq!(paths.path(0, 2), Some(vec![0, 1, 2]));
/// assert_eq!(paths.distance(0, 3), None);
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub fn floyd_warshall<W: Weight>(graph: &Graph<W>) -> Result<ShortestPaths<W>, Error> {
    graph.watcher.progress().follow(|progress| solve_table(graph, progress))
}

/// [`floyd_warshall`], with a callback for this one call, which may borrow and change its state.
///
/// The callback is used in place of any that the graph has, and is called as [`Graph::with_progress`]
/// describes.
///
/// # Errors
///
/// [`Error::Cancelled`] once the callback returns `Break`, and those of [`floyd_warshall`].
///
/// # Example
///
/// ```
/// let graph = gridpaths::Graph::from_edges(100, (1..100).map(|to| (to - 1, to, 1)))?;
/// let mut last = 0.0;
/// gridpaths::floyd_warshall_with_progress(&graph, |done| {
///     last = done;
///     std::ops::ControlFlow::Continue(())
/// })?;
/// assert_eq!(last, 1.0);
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub fn floyd_warshall_with_progress<W: Weight>(
    graph: &Graph<W>,
    on_progress: impl FnMut(f64) -> ControlFlow<()> + Send,
) -> Result<ShortestPaths<W>, Error> {
    Progress::new(on_progress).follow(|progress| solve_table(graph, progress))
}

impl<W: Weight> Graph<W> {
    /// The shortest paths between all pairs of nodes: [`floyd_warshall`] as a method.
    ///
    /// # Errors
    ///
    /// Those of [`floyd_warshall`].
    ///
    /// ```
    /// let paths = gridpaths::Graph::from_edges(3, [(0, 1, 1.5), (1, 2, 2.0)])?.floyd_warshall()?;
    /// assert_eq!(paths.distance(0, 2), Some(3.5));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn floyd_warshall(&self) -> Result<ShortestPaths<W>, Error> {
        floyd_warshall(self)
    }
}

pub(super) fn solve_table<W: Weight>(
    graph: &Graph<W>,
    progress: &Progress<'_>,
) -> Result<ShortestPaths<W>, Error> {
    let tuning = Tuning::default();
    match small::solve(graph, tuning.simd) {
        Some((rows, plan)) => finish(graph, rows, plan, Rounding::Nearest, None, progress),
        None => solve_tuned(graph, None, tuning, progress),
    }
}

/// Solves all but the `unwanted` pairs, which may overflow.
pub(crate) fn solve_tuned<W: Weight>(
    graph: &Graph<W>,
    unwanted: Option<&BitMatrix>,
    tuning: Tuning,
    progress: &Progress<'_>,
) -> Result<ShortestPaths<W>, Error> {
    let table = RowTable::new(graph)?;
    let mut task = FindRows::all(&table, tuning, progress)?;
    task.unwanted = unwanted;
    let is_sparse = graph.edge_count() < graph.adjacency().weights.len() / LISTED_BELOW_ONE_IN;
    let lists =
        (is_sparse && !needs_drop::<W>()).then(|| graph.adjacency().to_lists()).transpose()?;
    let edges = lists.as_ref().map_or(graph.adjacency(), |(heads, weights)| Adjacency {
        shape: Shape::Lists(heads),
        weights,
    });
    let rounding = encode::climb(edges, &mut task, tuning, progress)?;
    let (plan, is_padded) = (task.plan(), task.is_padded);
    let mut rows = table.into_rows()?;
    if unwanted.is_none() {
        symmetry::symmetrize(&mut rows, graph, plan, progress)?;
    }
    let mut paths = finish(graph, rows, plan, rounding, unwanted, progress)?;
    // Padding can decide between tied routes. So the routes must be found now, from the same edges that were
    // padded, and not later from the direct edges alone.
    if const { layout::part_count::<W>() > 1 } && is_padded {
        paths.trees = Trees::rewrite(&mut paths.rows, graph, unwanted, progress)?;
    }
    Ok(paths)
}

/// Builds the result. A custom type may round, so its distances are first checked against its routes, and
/// found again by searches if they disagree.
#[inline]
fn finish<W: Weight>(
    graph: &Graph<W>,
    mut rows: Vec<Row<W>>,
    plan: Plan,
    rounding: Rounding,
    unwanted: Option<&BitMatrix>,
    progress: &Progress<'_>,
) -> Result<ShortestPaths<W>, Error> {
    let mut trees = Trees::default();
    if const { layout::may_be_custom::<W>() }
        && layout::is_custom::<W>()
        && !audit::are_sums_of_routes(&rows, 0..rows.len(), progress)?
    {
        trees = Trees::rewrite(&mut rows, graph, unwanted, progress)?;
    }
    Ok(ShortestPaths { rows, plan, rounding, trees, hops: Hops::default() })
}
