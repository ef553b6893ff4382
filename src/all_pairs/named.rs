//! [`NamedPaths`], shortest paths that are looked up by label.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::graph::between;
use crate::support::memory;
use crate::{
    Error, Key, Labels, NamedGraph, Row, ShortestPaths, Weight, WidestPaths, floyd_warshall,
    floyd_warshall_with_progress, widest_paths,
};

/// The shortest paths of a [`NamedGraph`].
///
/// ```
/// use gridpaths::NamedGraph;
///
/// let paths = NamedGraph::from_edges([("mine", "mill", 4)])?.floyd_warshall()?;
/// assert_eq!(paths.distance("mine", "mill")?, Some(4));
/// assert_eq!(paths.distance("mill", "mine")?, None);
/// assert!(paths.distance("mine", "market").is_err());
/// assert_eq!(paths.to_string(), "     | mine mill
/// -----+----------
/// mine |    0    4
/// mill |    -    0");
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone)]
pub struct NamedPaths<L, W> {
    labels: Arc<Labels<L>>,
    paths: ShortestPaths<W>,
}

impl<L: fmt::Debug, W: Weight> NamedGraph<L, W> {
    /// Finds the shortest paths between all pairs, at the cost of [`floyd_warshall`].
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let paths = NamedGraph::from_edges([("a", "b", 5), ("b", "c", -2)])?.floyd_warshall()?;
    /// assert_eq!(paths.distance("a", "c")?, Some(3));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`floyd_warshall`].
    pub fn floyd_warshall(&self) -> Result<NamedPaths<L, W>, Error> {
        self.label(floyd_warshall(self.numbered()))
    }

    /// Like [`floyd_warshall_with_progress`], with a result that takes and gives labels.
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// use std::ops::ControlFlow;
    ///
    /// let graph = NamedGraph::from_edges([("a", "b", 5)])?;
    /// let paths = graph.floyd_warshall_with_progress(|done| {
    ///     eprintln!("{:.0}%", 100.0 * done);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(paths.distance("a", "b")?, Some(5));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`floyd_warshall_with_progress`].
    pub fn floyd_warshall_with_progress(
        &self,
        progress: impl FnMut(f64) -> ControlFlow<()> + Send,
    ) -> Result<NamedPaths<L, W>, Error> {
        self.label(floyd_warshall_with_progress(self.numbered(), progress))
    }

    /// Like [`widest_paths`], with a result that takes and gives labels.
    ///
    /// ```
    /// let pipes = gridpaths::NamedGraph::from_edges([("well", "tank", 9), ("tank", "tap", 4)])?;
    /// assert_eq!(pipes.widest_paths()?.width("well", "tap")?, Some(4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of [`widest_paths`].
    pub fn widest_paths(&self) -> Result<WidestPaths<W, Labels<L>>, Error> {
        let paths =
            widest_paths(self.numbered()).map_err(|error| error.with_labels(&self.labels))?;
        Ok(paths.with_naming(Arc::clone(&self.labels)))
    }

    fn label(&self, result: Result<ShortestPaths<W>, Error>) -> Result<NamedPaths<L, W>, Error> {
        let paths = result.map_err(|error| error.with_labels(&self.labels))?;
        Ok(NamedPaths { labels: Arc::clone(&self.labels), paths })
    }
}

impl<L: Clone + fmt::Debug, W: Weight> NamedPaths<L, W> {
    /// The least total weight from one node to another, or `None` if there is no path, in expected
    /// O(1) time.
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let paths = NamedGraph::from_edges([(10, 20, 0.5), (20, 30, 0.25)])?.floyd_warshall()?;
    /// assert_eq!(paths.distance(&10, &30)?, Some(0.75));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`] if no node has one of the labels.
    pub fn distance(
        &self,
        from: impl Key<Labels<L>>,
        to: impl Key<Labels<L>>,
    ) -> Result<Option<W>, Error> {
        Ok(self.paths.distance(self.number(&from)?, self.number(&to)?))
    }

    /// The labels along a shortest path, both ends included, or `None` if there is no path.
    ///
    /// It costs as much as [`ShortestPaths::path`].
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let paths = NamedGraph::from_edges([("a", "b", 1), ("b", "c", 1)])?.floyd_warshall()?;
    /// assert_eq!(paths.path("a", "c")?, Some(vec!["a", "b", "c"]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`] if no node has one of the labels.
    pub fn path(
        &self,
        from: impl Key<Labels<L>>,
        to: impl Key<Labels<L>>,
    ) -> Result<Option<Vec<L>>, Error> {
        let nodes = self.paths.path(self.number(&from)?, self.number(&to)?);
        let label = |&node: &usize| self.labels[node].clone();
        nodes.map(|nodes| memory::collect_owning(nodes.iter().map(label))).transpose()
    }

    /// The label after `from` on its [`path`](Self::path), as [`ShortestPaths::next_hop`] gives it.
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let paths = NamedGraph::from_edges([("a", "b", 1), ("b", "c", 1)])?.floyd_warshall()?;
    /// assert_eq!(paths.next_hop("a", "c")?, Some("b"));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`] if no node has one of the labels.
    pub fn next_hop(
        &self,
        from: impl Key<Labels<L>>,
        to: impl Key<Labels<L>>,
    ) -> Result<Option<L>, Error> {
        let hop = self.paths.next_hop(self.number(&from)?, self.number(&to)?);
        Ok(hop.map(|node| self.labels[node].clone()))
    }

    /// The distances from one node, in the order of the [`labels`](Self::labels).
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let paths = NamedGraph::from_edges([("a", "b", 1), ("b", "c", 1)])?.floyd_warshall()?;
    /// let from_b = paths.labels().iter().zip(paths.row("b")?.iter());
    /// assert!(from_b.eq([(&"a", None), (&"b", Some(0)), (&"c", Some(1))]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`] if no node has the label.
    pub fn row(&self, from: impl Key<Labels<L>>) -> Result<&Row<W>, Error> {
        Ok(self.paths.row(self.number(&from)?))
    }

    /// Adds an edge between two known nodes, or lowers its weight, as [`ShortestPaths::add_edge`] does.
    ///
    /// In a schedule, an edge `(a, b, w)` means that `b` happens at most `w` after `a`:
    ///
    /// ```
    /// let limits = [("start", "pour", 3), ("pour", "finish", 4)];
    /// let mut schedule = gridpaths::NamedGraph::from_edges(limits)?.floyd_warshall()?;
    /// let conflict = schedule.add_edge("finish", "start", -8).unwrap_err();
    /// assert_eq!(conflict.to_string(), r#"negative cycle: "start" -> "pour" -> "finish" -> "start""#);
    /// schedule.add_edge("finish", "start", -6)?;
    /// assert_eq!(schedule.distance("pour", "start")?, Some(-2));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`], and those of [`ShortestPaths::add_edge`].
    pub fn add_edge(
        &mut self,
        from: impl Key<Labels<L>>,
        to: impl Key<Labels<L>>,
        weight: W,
    ) -> Result<(), Error> {
        between(&*self.labels, self.labels.len(), &from, &to, |from, to| {
            self.paths.add_edge(from, to, weight)
        })
    }

    fn number(&self, node: &impl Key<Labels<L>>) -> Result<usize, Error> {
        node.number(&self.labels, self.labels.len())
    }
}

impl<L, W> NamedPaths<L, W> {
    /// The labels, by node number.
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let paths = NamedGraph::from_edges([("b", "a", 1)])?.floyd_warshall()?;
    /// assert_eq!(paths.labels()[..], ["b", "a"]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn labels(&self) -> &Labels<L> {
        &self.labels
    }

    /// The distances from each node, in the order of the [`labels`](Self::labels).
    ///
    /// ```
    /// let paths = gridpaths::NamedGraph::from_edges([("a", "b", 1), ("b", "c", 1)])?.floyd_warshall()?;
    /// assert!(paths.rows().map(|row| row.reachable().count()).eq([3, 2, 1]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn rows(&self) -> std::slice::Iter<'_, Row<W>> {
        self.paths.rows()
    }

    /// The same paths by node number, for the other calls of [`ShortestPaths`].
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let paths = NamedGraph::from_edges([("a", "b", 1), ("b", "c", 1)])?.floyd_warshall()?;
    /// assert_eq!(paths.numbered().distance(0, paths.labels().node("c")?), Some(2));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn numbered(&self) -> &ShortestPaths<W> {
        &self.paths
    }
}

impl<L: fmt::Debug, W: Weight + fmt::Debug> fmt::Debug for NamedPaths<L, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NamedPaths")
            .field("labels", &self.labels)
            .field("paths", &self.paths)
            .finish()
    }
}
