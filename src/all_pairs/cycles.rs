//! Shortest paths in a graph that may have negative cycles.

use std::fmt;

use super::solve::{solve_table, solve_tuned};
use crate::encode::{self, Encoding, Purpose, Rung, Tuning};
use crate::graph::components::{closure, components};
use crate::support::bits::{self, BitMatrix, Set};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::{Error, Graph, Place, Row, ShortestPaths, SparseGraph, Weight};

/// The distance between two nodes of a graph that may have negative cycles.
///
/// The order is that of the distances: `Unbounded < Finite(_) < Unreachable`. See
/// [`floyd_warshall_with_cycles`] for an example.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Distance<W> {
    /// A path can go round a negative cycle on its way, so none is the shortest.
    Unbounded,
    /// The weight of a shortest path.
    Finite(W),
    /// There is no path.
    Unreachable,
}

/// The result of [`floyd_warshall_with_cycles`], which has an example.
#[derive(Clone)]
pub struct PathsWithCycles<W> {
    /// The paths of the pairs whose distance is finite. It has no path for an unbounded pair.
    finite: ShortestPaths<W>,
    unbounded: BitMatrix,
}

/// The shortest paths between all pairs, in a graph that may have negative cycles. Each pair's distance is
/// finite, unreachable or unbounded.
///
/// # Errors
///
/// [`Error::Overflow`] if a finite distance does not fit `W`, or [`Error::TooLarge`].
///
/// # Complexity
///
/// That of [`floyd_warshall`](crate::floyd_warshall), with memory for a copy of the graph.
///
/// # Example
///
/// Trades, weighted by their cost. The cycle through nodes 1 and 2 makes a profit, and node 3 can be reached
/// from it, so the cost of getting to 3 has no lower bound:
///
/// ```
/// use gridpaths::{Distance, Graph, floyd_warshall_with_cycles};
///
/// let trades = Graph::from_edges(5, [(0, 1, 3), (1, 2, 1), (2, 1, -4), (2, 3, 2), (0, 4, 7)])?;
/// let costs = floyd_warshall_with_cycles(&trades)?;
/// assert_eq!(costs.distance(0, 3), Distance::Unbounded);
/// assert_eq!(costs.distance(0, 4), Distance::Finite(7));
/// assert_eq!(costs.distance(4, 0), Distance::Unreachable);
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub fn floyd_warshall_with_cycles<W: Weight>(
    graph: &Graph<W>,
) -> Result<PathsWithCycles<W>, Error> {
    graph.watcher.progress().follow(|progress| solve(graph, progress))
}

fn solve<W: Weight>(
    graph: &Graph<W>,
    progress: &Progress<'_>,
) -> Result<PathsWithCycles<W>, Error> {
    let size = graph.node_count();
    let components = components(graph.presence())?;
    let (mut cyclic, mut positions) = (Vec::new(), memory::filled(0, size)?);
    for component in &components {
        component.iter().enumerate().for_each(|(position, &node)| positions[node] = id(position));
        if has_negative_cycle(graph, component, &positions, progress)? {
            memory::push(&mut cyclic, component.as_slice())?;
        }
    }
    if cyclic.is_empty() {
        return Ok(PathsWithCycles {
            finite: solve_table(graph, progress)?,
            unbounded: BitMatrix::new(size)?,
        });
    }

    let unbounded = pairs_through(&closure(graph.presence(), &components)?, &cyclic)?;
    let is_finite = |&(from, to, _): &(usize, usize, W)| !bits::contains(unbounded.row(from), to);
    // An unbounded pair can still have a path among the remaining edges. Such pairs are passed as unwanted,
    // so that an overflow on that path is not an error.
    let rest = Graph::from_edges(size, graph.edges().filter(is_finite))?;
    let finite = solve_tuned(&rest, Some(&unbounded), Tuning::default(), progress)?;
    Ok(PathsWithCycles { finite, unbounded })
}

fn has_negative_cycle<W: Weight>(
    graph: &Graph<W>,
    component: &[usize],
    positions: &[u32],
    progress: &Progress<'_>,
) -> Result<bool, Error> {
    let (mut members, mut inside) = (Set::try_new(graph.node_count())?, Vec::new());
    for &node in component {
        bits::insert(&mut members, node);
    }
    for &from in component {
        let (present, weights) = graph.row(from);
        let heads = bits::intersection(present, &members);
        memory::extend(
            &mut inside,
            heads.map(|to| (positions[from], positions[to], weights[to].clone())),
        )?;
    }
    if inside.is_empty() {
        return Ok(false);
    }
    let inside = SparseGraph::from_checked_edges(component.len(), inside)?;
    // `climb` checks for a negative cycle before it runs the task, so an empty task is enough.
    match encode::climb(
        inside.adjacency(),
        &mut (Purpose::Rows(0), |_: &dyn Rung, _: Encoding<'_>| Ok(())),
        Tuning::default(),
        progress,
    ) {
        Ok(_) => Ok(false),
        Err(Error::NegativeCycle { .. }) => Ok(true),
        Err(Error::Overflow { at: Place::Pair { from, to }, .. }) => {
            Err(Error::overflow(component[from], component[to]))
        }
        Err(error) => Err(error),
    }
}

/// The pairs with a path through one of `components`, which are in topological order.
fn pairs_through(reach: &BitMatrix, components: &[&[usize]]) -> Result<BitMatrix, Error> {
    let mut pairs = BitMatrix::new(reach.size())?;
    for from in 0..reach.size() {
        for node in components.iter().map(|component| component[0]) {
            if bits::contains(reach.row(from), node) && !bits::contains(pairs.row(from), node) {
                bits::unite(pairs.row_mut(from), reach.row(node));
            }
        }
    }
    Ok(pairs)
}

impl<W: Weight> PathsWithCycles<W> {
    /// The distance between two nodes, in O(1). A node on a negative cycle is unbounded from itself.
    ///
    /// # Panics
    ///
    /// If a node is out of range.
    ///
    /// ```
    /// # use gridpaths::{Distance, Graph, floyd_warshall_with_cycles};
    /// let paths = floyd_warshall_with_cycles(&Graph::from_edges(2, [(0, 0, -1)])?)?;
    /// assert_eq!(paths.distance(0, 0), Distance::Unbounded);
    /// assert_eq!(paths.distance(1, 1), Distance::Finite(0));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn distance(&self, from: usize, to: usize) -> Distance<W> {
        self.row(from).get(to)
    }

    /// The distances from one node, in O(1). See [`RowWithCycles`] for an example.
    ///
    /// # Panics
    ///
    /// If the node is out of range.
    #[must_use]
    #[track_caller]
    pub fn row(&self, from: usize) -> RowWithCycles<'_, W> {
        RowWithCycles { finite: self.finite.row(from), unbounded: self.unbounded.row(from) }
    }

    /// The distances from each node, in order.
    ///
    /// ```
    /// # use gridpaths::{Distance, Graph, floyd_warshall_with_cycles};
    /// let paths = floyd_warshall_with_cycles(&Graph::from_edges(3, [(0, 1, 4), (1, 1, -1)])?)?;
    /// let can_profit = paths.rows().map(|row| row.iter().min() == Some(Distance::Unbounded));
    /// assert!(can_profit.eq([true, true, false]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn rows(
        &self,
    ) -> impl ExactSizeIterator<Item = RowWithCycles<'_, W>> + DoubleEndedIterator {
        (0..self.node_count()).map(|from| self.row(from))
    }

    /// A shortest path if the distance is finite, as [`ShortestPaths::path`] gives it.
    ///
    /// # Panics
    ///
    /// If a node is out of range.
    ///
    /// ```
    /// # use gridpaths::{Graph, floyd_warshall_with_cycles};
    /// let graph = Graph::from_edges(3, [(0, 1, 4), (1, 2, 1), (2, 2, -1)])?;
    /// let paths = floyd_warshall_with_cycles(&graph)?;
    /// assert_eq!((paths.path(0, 1), paths.path(0, 2)), (Some(vec![0, 1]), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn path(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        self.finite.path(from, to)
    }

    /// The number of nodes.
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.finite.node_count()
    }
}

impl<W: Weight + fmt::Debug> fmt::Debug for PathsWithCycles<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.rows()).finish()
    }
}

/// The distances from one node of a [`PathsWithCycles`]. It reads like a [`Row`], with a [`Distance`]
/// for each node.
///
/// ```
/// use gridpaths::Distance::{Finite, Unbounded, Unreachable};
/// use gridpaths::{Graph, floyd_warshall_with_cycles};
///
/// let paths = floyd_warshall_with_cycles(&Graph::from_edges(3, [(0, 2, 4), (2, 2, -1)])?)?;
/// let row = paths.row(0);
/// assert_eq!(row.get(2), Unbounded);
/// assert!(row.iter().eq([Finite(0), Unreachable, Unbounded]));
/// assert!(row.reachable().eq([(0, Finite(0)), (2, Unbounded)]));
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub struct RowWithCycles<'a, W> {
    finite: &'a Row<W>,
    unbounded: &'a [u64],
}

impl<'a, W: Weight> RowWithCycles<'a, W> {
    /// The distance to a node, as quickly as by [`Row::get`].
    ///
    /// # Panics
    ///
    /// If the node is out of range.
    #[must_use]
    #[track_caller]
    pub fn get(self, to: usize) -> Distance<W> {
        match self.finite.get(to) {
            Some(distance) => Distance::Finite(distance),
            None if bits::contains(self.unbounded, to) => Distance::Unbounded,
            None => Distance::Unreachable,
        }
    }

    /// The distance to each node in order.
    #[must_use]
    pub fn iter(
        self,
    ) -> impl ExactSizeIterator<Item = Distance<W>> + DoubleEndedIterator + use<'a, W> {
        (0..self.finite.node_count).map(move |to| self.get(to))
    }

    /// Each node that there is a path to, in order, with its distance.
    pub fn reachable(self) -> impl Iterator<Item = (usize, Distance<W>)> + use<'a, W> {
        self.iter().enumerate().filter(|(_, distance)| *distance != Distance::Unreachable)
    }
}

impl<W> Clone for RowWithCycles<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for RowWithCycles<'_, W> {}

impl<W: Weight + fmt::Debug> fmt::Debug for RowWithCycles<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
