//! Building a [`SparseGraph`] with labels, and converting between it and a [`NamedGraph`].

use std::borrow::Borrow;
use std::fmt::Debug;
use std::hash::Hash;
use std::sync::Arc;

use super::NamedGraph;
use crate::support::memory;
use crate::{Error, Labels, Numbers, SparseGraph, Weight};

impl<L: Hash + Eq + Clone + Debug, W: Weight> SparseGraph<W, Labels<L>> {
    /// A graph of `(from, to, weight)` edges between labels of any hashable type, in O(edges).
    ///
    /// # Errors
    ///
    /// [`Error::InvalidWeight`] and [`Error::TooLarge`], as for [`SparseGraph::from_edges`].
    ///
    /// ```
    /// # #[cfg(feature = "routing")] {
    /// let flights = [("ICN", "DXB", 6728), ("DXB", "GRU", 12217)];
    /// let flights = gridpaths::SparseGraph::from_named_edges(flights)?;
    /// assert_eq!(flights.path("ICN", "GRU")?, Some(vec!["ICN", "DXB", "GRU"]));
    /// # }
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn from_named_edges(
        edges: impl IntoIterator<Item: Borrow<(L, L, W)>>,
    ) -> Result<Self, Error> {
        Self::from_nodes_and_edges([], edges)
    }

    pub(super) fn from_nodes_and_edges(
        nodes: impl IntoIterator<Item = L>,
        edges: impl IntoIterator<Item: Borrow<(L, L, W)>>,
    ) -> Result<Self, Error> {
        let (labels, graph) = build(nodes, edges, SparseGraph::from_edges)?;
        Ok(graph.with_naming(Arc::new(labels)))
    }
}

/// Numbers the nodes in order of first appearance, and calls `make` to build a graph of the numbered edges.
pub(super) fn build<L: Hash + Eq + Clone + Debug, W: Clone, G>(
    nodes: impl IntoIterator<Item = L>,
    edges: impl IntoIterator<Item: Borrow<(L, L, W)>>,
    make: impl FnOnce(usize, Vec<(usize, usize, W)>) -> Result<G, Error>,
) -> Result<(Labels<L>, G), Error> {
    let (mut labels, mut numbered) = (Labels::default(), Vec::new());
    for node in nodes {
        labels.try_intern(&node)?;
    }
    for edge in edges {
        let (from, to, weight) = edge.borrow();
        memory::push(
            &mut numbered,
            (labels.try_intern(from)?, labels.try_intern(to)?, weight.clone()),
        )?;
    }
    let graph = make(labels.len(), numbered).map_err(|error| error.with_labels(&labels))?;
    Ok((labels, graph))
}

impl<L, W: Weight> SparseGraph<W, Labels<L>> {
    /// The labels, by node number.
    ///
    /// ```
    /// let graph = gridpaths::SparseGraph::from_named_edges([("b", "a", 1)])?;
    /// assert_eq!(graph.labels()[..], ["b", "a"]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn labels(&self) -> &Labels<L> {
        &self.naming
    }

    /// The same graph as a matrix, in O(n² + edges).
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`], as for [`Graph::new`](crate::Graph::new).
    ///
    /// ```
    /// let sparse = gridpaths::SparseGraph::from_named_edges([("a", "b", 4)])?;
    /// assert_eq!(sparse.to_graph()?.floyd_warshall()?.distance("a", "b")?, Some(4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn to_graph(&self) -> Result<NamedGraph<L, W>, Error> {
        let graph = self.clone().with_naming(Arc::new(Numbers)).to_graph()?;
        Ok(NamedGraph { labels: Arc::clone(&self.naming), graph })
    }
}

impl<L, W: Weight> NamedGraph<L, W> {
    /// The same graph as a [`SparseGraph`] with these labels. See
    /// [`Graph::to_sparse`](crate::Graph::to_sparse).
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] if there is no memory for it.
    ///
    /// ```
    /// # #[cfg(feature = "routing")] {
    /// let graph = gridpaths::NamedGraph::from_edges([("a", "b", 4)])?;
    /// assert_eq!(graph.to_sparse()?.search(["a"])?.distance("b")?, Some(4));
    /// # }
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn to_sparse(&self) -> Result<SparseGraph<W, Labels<L>>, Error> {
        Ok(self.graph.to_sparse()?.with_naming(Arc::clone(&self.labels)))
    }
}
