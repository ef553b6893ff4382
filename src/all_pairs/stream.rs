//! [`SparseGraph::for_each_row`], which passes rows of distances to a visitor without storing a matrix.

use std::ops::ControlFlow;

use super::sink::FindRows;
use crate::encode::{self, Tuning};
use crate::graph::numbers;
use crate::support::progress::Progress;
use crate::{Error, Key, Naming, Row, SparseGraph, Weight};

impl<W: Weight, N: Naming + Send + Sync> SparseGraph<W, N> {
    /// Calls `visit` once for each of `sources`, with the distances from it.
    ///
    /// The calls come from several threads, in any order. The rows obey the same contract as those of
    /// [`floyd_warshall`](crate::floyd_warshall). To spread a graph over processes or machines, give each a
    /// range of the sources. A row is indexed by node number, even in a graph with labels.
    ///
    /// # Errors
    ///
    /// Before any row is visited: [`Error::NodeOutOfRange`] or [`Error::UnknownLabel`] for a source, or
    /// [`Error::NegativeCycle`] for a negative cycle anywhere in the graph. Later: [`Error::Overflow`] or
    /// [`Error::TooLarge`], in which case the rows already visited are correct. A panic in `visit` stops the
    /// other threads too.
    ///
    /// # Complexity
    ///
    /// Each source costs O(n) for its row, and at most about one run of Dijkstra's algorithm. On a
    /// road-like graph with many sources it is close to O(n) in all.
    ///
    /// Memory is O(edges), plus O(n) for each thread. If the call uses
    /// [elimination](crate::Method::Elimination), it also takes at most 512 MiB for the shortcuts and 512 MiB
    /// for the matrix of the nodes that are left.
    ///
    /// # Example
    ///
    /// The diameter of a ring road:
    ///
    /// ```
    /// use std::sync::atomic::{AtomicU32, Ordering};
    ///
    /// let stops = 1000;
    /// let road = (0..stops).flat_map(|at| [(at, (at + 1) % stops, 2), ((at + 1) % stops, at, 2)]);
    /// let diameter = AtomicU32::new(0);
    /// gridpaths::SparseGraph::from_edges(stops, road)?.for_each_row(0..stops, |_from, row| {
    ///     let farthest = row.reachable().map(|(_, distance)| distance).max();
    ///     diameter.fetch_max(farthest.unwrap_or(0), Ordering::Relaxed);
    /// })?;
    /// assert_eq!(diameter.into_inner(), 1000);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn for_each_row(
        &self,
        sources: impl IntoIterator<Item: Key<N>>,
        visit: impl Fn(N::Node, &Row<W>) + Sync,
    ) -> Result<(), Error> {
        self.stream(sources, &visit, &self.watcher.progress(), Tuning::default())
    }

    /// [`for_each_row`](Self::for_each_row), with a callback for this one call, as in
    /// [`floyd_warshall_with_progress`](crate::floyd_warshall_with_progress).
    ///
    /// # Errors
    ///
    /// [`Error::Cancelled`] once the callback returns `Break`, and those of `for_each_row`.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let graph = gridpaths::SparseGraph::from_edges(2, [(0, 1, 4)])?;
    /// let stopped = graph.for_each_row_with_progress(0..2, |_, _| {}, |_done| ControlFlow::Break(()));
    /// assert_eq!(stopped, Err(gridpaths::Error::Cancelled));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn for_each_row_with_progress(
        &self,
        sources: impl IntoIterator<Item: Key<N>>,
        visit: impl Fn(N::Node, &Row<W>) + Sync,
        on_progress: impl FnMut(f64) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        self.stream(sources, &visit, &Progress::new(on_progress), Tuning::default())
    }

    pub(crate) fn stream(
        &self,
        sources: impl IntoIterator<Item: Key<N>>,
        visit: &(dyn Fn(N::Node, &Row<W>) + Sync),
        progress: &Progress<'_>,
        tuning: Tuning,
    ) -> Result<(), Error> {
        let (graph, sources) =
            (self.adjacency(), numbers(&*self.naming, sources, self.node_count())?);
        let visit = |from: usize, row: &Row<W>| visit(self.naming.name(from), row);
        let mut task = FindRows::streamed(graph, sources, &visit, tuning, progress);
        let outcome = progress.follow(|progress| encode::climb(graph, &mut task, tuning, progress));
        outcome.map(drop).map_err(|error| self.naming.explain(error))
    }
}
