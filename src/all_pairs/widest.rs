//! Widest paths: the same engine, with the narrowest edge in place of the sum.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use super::sink::{FindRows, RowTable};
use crate::encode::{Tuning, widths};
use crate::graph::{between, named_path};
use crate::support::bits::{self, Set};
use crate::support::memory;
use crate::support::progress::Progress;
use crate::{Error, Graph, Key, Labels, Naming, Numbers, Plan, Row, Weight};

/// The result of [`widest_paths`], which has an example. The result for a [`NamedGraph`](crate::NamedGraph)
/// takes and gives labels: see [`Naming`].
#[derive(Clone)]
pub struct WidestPaths<W, N = Numbers> {
    rows: Vec<Row<W>>,
    plan: Plan,
    naming: Arc<N>,
}

/// For all pairs of nodes, the path whose narrowest edge is the widest.
///
/// Of parallel edges the widest counts. Widths are only compared, so they are exact, and may be
/// negative.
///
/// # Errors
///
/// - [`Error::InvalidArgument`] if an edge was given positive infinity, which as a width may mean
///   no limit or no edge.
/// - [`Error::TooLarge`] if the result cannot be allocated.
///
/// # Complexity
///
/// That of [`floyd_warshall`](crate::floyd_warshall). If the widths have fractions, or their range needs more
/// than 32 bits, they are sorted first, which takes O(edges) more memory. A graph with parallel edges is
/// copied first.
///
/// # Example
///
/// The heaviest lorry that can get from 0 to 3, given each bridge's limit in tonnes:
///
/// ```
/// use gridpaths::{Graph, widest_paths};
///
/// let bridges = [(0, 1, 40), (1, 3, 12), (0, 2, 18), (2, 3, 7), (2, 3, 26)];
/// let routes = widest_paths(&Graph::from_edges(4, bridges)?)?;
/// assert_eq!(routes.width(0, 3), Some(18));
/// assert_eq!(routes.path(0, 3), Some(vec![0, 2, 3]));
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub fn widest_paths<W: Weight>(graph: &Graph<W>) -> Result<WidestPaths<W>, Error> {
    solve(graph, Tuning::default())
}

impl<W: Weight, N: Naming> WidestPaths<W, N> {
    /// The narrowest edge of the widest path, in O(1). It is `None` if there is no path, and for
    /// `from == to`, whose path has no edge to limit it.
    ///
    /// # Panics
    ///
    /// If a node number is out of range. A bad label gives [`Error::UnknownLabel`].
    ///
    /// ```
    /// let paths = gridpaths::widest_paths(&gridpaths::Graph::from_edges(3, [(0, 1, 9), (1, 2, 4)])?)?;
    /// assert_eq!((paths.width(0, 2), paths.width(2, 0)), (Some(4), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn width(&self, from: impl Key<N>, to: impl Key<N>) -> N::Lookup<Option<W>> {
        N::lookup(between(&*self.naming, self.node_count(), &from, &to, |from, to| {
            Ok(self.rows[from].get(to))
        }))
    }

    /// The [widths](Self::width) from one node, in O(1). It has none for the node itself.
    ///
    /// # Panics
    ///
    /// If a node number is out of range. A bad label gives [`Error::UnknownLabel`].
    ///
    /// ```
    /// let paths = gridpaths::widest_paths(&gridpaths::Graph::from_edges(3, [(0, 1, 9), (1, 2, 4)])?)?;
    /// assert!(paths.row(0).iter().eq([None, Some(9), Some(4)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn row(&self, from: impl Key<N>) -> N::Lookup<&Row<W>> {
        N::lookup(from.number(&self.naming, self.node_count()).map(|from| &self.rows[from]))
    }

    /// The widths from each node, in order.
    ///
    /// ```
    /// let paths = gridpaths::widest_paths(&gridpaths::Graph::from_edges(3, [(0, 1, 9), (1, 2, 4)])?)?;
    /// let narrowest = paths.rows().flat_map(|row| row.iter().flatten()).min();
    /// assert_eq!(narrowest, Some(4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn rows(&self) -> std::slice::Iter<'_, Row<W>> {
        self.rows.iter()
    }

    /// The nodes of a widest path, both ends included and none twice, or `None` if there is no path.
    /// It scans at most one row of bits per node of the graph.
    ///
    /// # Panics
    ///
    /// If a node number is out of range. A bad label gives [`Error::UnknownLabel`].
    ///
    /// ```
    /// let paths = gridpaths::widest_paths(&gridpaths::Graph::from_edges(3, [(0, 1, 9), (1, 2, 4)])?)?;
    /// assert_eq!(paths.path(0, 2), Some(vec![0, 1, 2]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn path(&self, from: impl Key<N>, to: impl Key<N>) -> N::Lookup<Option<Vec<N::Node>>> {
        let route = |from, to| named_path(&*self.naming, &self.route(from, to).unwrap_or_default());
        N::lookup(between(&*self.naming, self.node_count(), &from, &to, route))
    }

    fn route(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        let Some(width) = self.rows[from].get(to) else { return (from == to).then(|| vec![from]) };
        let (mut parents, mut seen) = (vec![from; self.node_count()], Set::new(self.node_count()));
        let mut queue = VecDeque::from([from]);
        bits::insert(&mut seen, from);
        // Breadth first, along the direct edges that are wide enough.
        while !bits::contains(&seen, to) {
            let (node, known) = (queue.pop_front()?, queue.len());
            let row = &self.rows[node];
            queue.extend(
                bits::difference(&row.direct, &seen).filter(|&next| *row.value(next) >= width),
            );
            for &next in queue.range(known..) {
                bits::insert(&mut seen, next);
                parents[next] = node;
            }
        }
        let back = std::iter::successors(Some(to), |&node| (node != from).then(|| parents[node]));
        let mut route: Vec<usize> = back.collect();
        route.reverse();
        Some(route)
    }

    /// The number of nodes.
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.rows.len()
    }

    /// How the result was found.
    #[must_use]
    pub fn plan(&self) -> Plan {
        self.plan
    }

    pub(super) fn with_naming<M>(self, naming: Arc<M>) -> WidestPaths<W, M> {
        WidestPaths { rows: self.rows, plan: self.plan, naming }
    }
}

impl<W, L> WidestPaths<W, Labels<L>> {
    /// The labels, by node number. A [`Row`] is indexed by those numbers.
    ///
    /// ```
    /// let paths = gridpaths::NamedGraph::from_edges([("b", "a", 1)])?.widest_paths()?;
    /// assert_eq!(paths.labels()[..], ["b", "a"]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn labels(&self) -> &Labels<L> {
        &self.naming
    }
}

impl<W: Weight + fmt::Debug, N> fmt::Debug for WidestPaths<W, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows.fmt(f)
    }
}

pub(crate) fn solve<W: Weight>(graph: &Graph<W>, tuning: Tuning) -> Result<WidestPaths<W>, Error> {
    graph.watcher.progress().follow(|progress| {
        let widths = graph.widths()?;
        let mut paths = match solve_by_keys(&widths, tuning, progress)? {
            Some(paths) => paths,
            None => solve_by_ranks(&widths, tuning, progress)?,
        };
        paths.rows.iter_mut().enumerate().for_each(|(from, row)| row.forget(from));
        Ok(paths)
    })
}

fn solve_by_ranks<W: Weight>(
    graph: &Graph<W>,
    tuning: Tuning,
    progress: &Progress<'_>,
) -> Result<WidestPaths<W>, Error> {
    let (ranks, distinct) = widths::ranked(graph)?;
    let WidestPaths { rows: ranked, plan, naming } =
        solve_by_keys(&ranks, tuning, progress)?.expect("ranks fit the widest lane");
    let width_of = |&rank: &u32| distinct.get(rank as usize).cloned().unwrap_or_else(W::zero);
    let mut rows = memory::with_capacity(ranked.len())?;
    for row in ranked {
        rows.push(row.map(width_of)?);
    }
    Ok(WidestPaths { rows, plan, naming })
}

fn solve_by_keys<W: Weight>(
    graph: &Graph<W>,
    tuning: Tuning,
    progress: &Progress<'_>,
) -> Result<Option<WidestPaths<W>>, Error> {
    let table = RowTable::new(graph)?;
    let mut task = FindRows::all(&table, tuning, progress)?;
    let plan =
        widths::run_on_keys(graph.adjacency(), &mut task, tuning, progress)?.then(|| task.plan());
    plan.map(|plan| Ok(WidestPaths { rows: table.into_rows()?, plan, naming: Arc::new(Numbers) }))
        .transpose()
}
