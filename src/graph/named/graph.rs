//! [`NamedGraph`], a graph together with the labels of its nodes.

use std::borrow::Borrow;
use std::fmt;
use std::hash::Hash;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::sparse::build;
use crate::graph::between;
use crate::{Error, Graph, Key, Labels, Weight};

/// A [`Graph`] whose nodes are known by labels of any hashable type.
///
/// ```
/// use gridpaths::NamedGraph;
///
/// let flights = [("ICN", "DXB", 6728), ("DXB", "GRU", 12217), ("ICN", "LAX", 9627)];
/// let routes = NamedGraph::from_edges(flights)?.floyd_warshall()?;
/// assert_eq!(routes.distance("ICN", "GRU")?, Some(18945));
/// assert_eq!(routes.path("ICN", "GRU")?, Some(vec!["ICN", "DXB", "GRU"]));
/// # Ok::<(), gridpaths::Error>(())
/// ```
///
/// An [`Error`]'s message names nodes by label, but its fields hold node numbers. Nodes are numbered in order
/// of first appearance, and [`Labels::resolve`] turns the numbers back into labels.
#[derive(Clone)]
pub struct NamedGraph<L, W> {
    pub(crate) labels: Arc<Labels<L>>,
    pub(super) graph: Graph<W>,
}

impl<L: Hash + Eq + Clone + fmt::Debug, W: Weight> NamedGraph<L, W> {
    /// Builds a graph from directed edges `(from, to, weight)`, in O(n² + m) time.
    ///
    /// Parallel edges count as in a [`Graph`].
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let graph = NamedGraph::from_edges([('a', 'b', 1.5), ('b', 'c', 2.0)])?;
    /// assert_eq!(graph.labels()[..], ['a', 'b', 'c']);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::InvalidWeight`] and [`Error::TooLarge`], as for [`Graph::from_edges`].
    pub fn from_edges(edges: impl IntoIterator<Item: Borrow<(L, L, W)>>) -> Result<Self, Error> {
        Self::from_nodes_and_edges([], edges)
    }

    /// Like [`from_edges`](Self::from_edges), with each edge leading both ways.
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let tube = NamedGraph::from_undirected_edges([("Bank", "Waterloo", 4)])?;
    /// assert_eq!(tube.floyd_warshall()?.distance("Waterloo", "Bank")?, Some(4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::InvalidWeight`] and [`Error::TooLarge`], as for [`Graph::from_edges`].
    pub fn from_undirected_edges(
        edges: impl IntoIterator<Item: Borrow<(L, L, W)>>,
    ) -> Result<Self, Error> {
        Self::from_edges(edges.into_iter().flat_map(|edge| both_ways(edge.borrow().clone())))
    }

    /// Like [`from_edges`](Self::from_edges), with `nodes` numbered first.
    ///
    /// Use it to fix the order of the nodes, or to include some that have no edge.
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let graph = NamedGraph::from_nodes_and_edges(["island"], [("port", "town", 3)])?;
    /// assert_eq!(graph.floyd_warshall()?.distance("port", "island")?, None);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::InvalidWeight`] and [`Error::TooLarge`], as for [`Graph::from_edges`].
    pub fn from_nodes_and_edges(
        nodes: impl IntoIterator<Item = L>,
        edges: impl IntoIterator<Item: Borrow<(L, L, W)>>,
    ) -> Result<Self, Error> {
        let (labels, graph) = build(nodes, edges, Graph::from_edges)?;
        Ok(Self::from_parts(labels, graph))
    }
}

impl<L: Clone + fmt::Debug, W: Weight> NamedGraph<L, W> {
    /// The weight of an edge, in expected O(1) time.
    ///
    /// ```
    /// # let graph = gridpaths::NamedGraph::from_edges([("a", "b", 5)])?;
    /// assert_eq!((graph.edge("a", "b")?, graph.edge("b", "a")?), (Some(5), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`].
    pub fn edge(
        &self,
        from: impl Key<Labels<L>>,
        to: impl Key<Labels<L>>,
    ) -> Result<Option<W>, Error> {
        between(&*self.labels, self.node_count(), &from, &to, |from, to| {
            Ok(self.graph.edge(from, to))
        })
    }

    /// Every edge, as [`Graph::edges`] gives them.
    ///
    /// ```
    /// # let graph = gridpaths::NamedGraph::from_edges([("a", "b", 5)])?;
    /// assert!(graph.edges().eq([("a", "b", 5)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn edges(&self) -> impl Iterator<Item = (L, L, W)> {
        let label = |node: usize| self.labels[node].clone();
        self.graph.edges().map(move |(from, to, weight)| (label(from), label(to), weight))
    }

    /// Adds an edge between two known nodes, beside any that they have, as [`Graph::add_edge`] does.
    ///
    /// ```
    /// # let mut graph = gridpaths::NamedGraph::from_edges([("a", "b", 5)])?;
    /// graph.add_edge("b", "a", 2)?;
    /// assert_eq!(graph.floyd_warshall()?.distance("b", "a")?, Some(2));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`], and those of [`Graph::add_edge`].
    pub fn add_edge(
        &mut self,
        from: impl Key<Labels<L>>,
        to: impl Key<Labels<L>>,
        weight: W,
    ) -> Result<(), Error> {
        between(&*self.labels, self.node_count(), &from, &to, |from, to| {
            self.graph.add_edge(from, to, weight)
        })
    }

    /// Adds or overwrites an edge between two known nodes, as [`Graph::set_edge`] does.
    ///
    /// ```
    /// # let mut graph = gridpaths::NamedGraph::from_edges([("a", "b", 5)])?;
    /// graph.set_edge("a", "b", 9)?;
    /// assert_eq!(graph.floyd_warshall()?.distance("a", "b")?, Some(9));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`] and [`Error::InvalidWeight`].
    pub fn set_edge(
        &mut self,
        from: impl Key<Labels<L>>,
        to: impl Key<Labels<L>>,
        weight: W,
    ) -> Result<(), Error> {
        between(&*self.labels, self.node_count(), &from, &to, |from, to| {
            self.graph.set_edge(from, to, weight)
        })
    }

    /// Removes an edge and returns its weight, as [`Graph::remove_edge`] does.
    ///
    /// ```
    /// # let mut graph = gridpaths::NamedGraph::from_edges([("a", "b", 5)])?;
    /// assert_eq!(graph.remove_edge("a", "b")?, Some(5));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`].
    pub fn remove_edge(
        &mut self,
        from: impl Key<Labels<L>>,
        to: impl Key<Labels<L>>,
    ) -> Result<Option<W>, Error> {
        between(&*self.labels, self.node_count(), &from, &to, |from, to| {
            Ok(self.graph.remove_edge(from, to))
        })
    }

    /// Adds an edge between two known nodes and keeps only the widest edge from the one to the other, as
    /// [`Graph::widen_edge`] does.
    ///
    /// ```
    /// # let mut graph = gridpaths::NamedGraph::from_edges([("a", "b", 5)])?;
    /// graph.widen_edge("a", "b", 9)?;
    /// assert_eq!(graph.numbered().edge(0, 1), Some(9));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::UnknownLabel`], and those of [`Graph::widen_edge`].
    pub fn widen_edge(
        &mut self,
        from: impl Key<Labels<L>>,
        to: impl Key<Labels<L>>,
        width: W,
    ) -> Result<(), Error> {
        between(&*self.labels, self.node_count(), &from, &to, |from, to| {
            self.graph.widen_edge(from, to, width)
        })
    }
}

impl<L, W> NamedGraph<L, W> {
    pub(crate) fn from_parts(labels: Labels<L>, graph: Graph<W>) -> Self {
        debug_assert_eq!(labels.len(), graph.node_count());
        Self { labels: Arc::new(labels), graph }
    }

    /// The number of nodes.
    ///
    /// ```
    /// assert_eq!(gridpaths::NamedGraph::from_edges([("a", "b", 5)])?.node_count(), 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.graph.node_count()
    }

    /// The number of directed edges, as [`Graph::edge_count`] gives it.
    ///
    /// ```
    /// assert_eq!(gridpaths::NamedGraph::from_undirected_edges([("a", "b", 5)])?.edge_count(), 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn edge_count(&self) -> usize {
        self.graph.edge_count()
    }

    /// The same graph with a callback for its long calls, as [`Graph::with_progress`] gives it.
    ///
    /// ```
    /// let graph = gridpaths::NamedGraph::from_edges([("a", "b", 5)])?;
    /// let stopped = graph.with_progress(|_done| std::ops::ControlFlow::Break(())).floyd_warshall();
    /// assert_eq!(stopped.err(), Some(gridpaths::Error::Cancelled));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn with_progress(
        self,
        on_progress: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { graph: self.graph.with_progress(on_progress), ..self }
    }

    /// The labels, by node number.
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let graph = NamedGraph::from_edges([("b", "a", 1)])?;
    /// assert_eq!(graph.labels().node("a")?, 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn labels(&self) -> &Labels<L> {
        &self.labels
    }

    /// The same graph by node number, for the calls that take a [`Graph`].
    ///
    /// ```
    /// # use gridpaths::NamedGraph;
    /// let graph = NamedGraph::from_edges([("b", "a", 7)])?;
    /// assert_eq!(graph.numbered().edge(0, 1), Some(7));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn numbered(&self) -> &Graph<W> {
        &self.graph
    }
}

impl<L: PartialEq, W: Weight> PartialEq for NamedGraph<L, W> {
    fn eq(&self, other: &Self) -> bool {
        self.labels == other.labels && self.graph == other.graph
    }
}

impl<L: fmt::Debug, W: Weight + fmt::Debug> fmt::Debug for NamedGraph<L, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("NamedGraph")
            .field("labels", &self.labels)
            .field("graph", &self.graph)
            .finish()
    }
}

/// An undirected edge as two directed ones.
pub(super) fn both_ways<L: Clone, W: Clone>((a, b, weight): (L, L, W)) -> [(L, L, W); 2] {
    [(a.clone(), b.clone(), weight.clone()), (b, a, weight)]
}
