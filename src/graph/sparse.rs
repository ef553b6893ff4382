//! [`SparseGraph`], the adjacency lists of a graph too big for a matrix.

use super::{Adjacency, Shape, check_edge, check_size};
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::{Error, Weight};

/// A directed graph in O(nodes + edges) memory, for when n² distances would not fit.
///
/// It yields its distances a row at a time, through [`for_each_row`](Self::for_each_row). Weights
/// mean what they do in a [`Graph`](crate::Graph).
///
/// ```
/// use gridpaths::SparseGraph;
///
/// let chain = SparseGraph::from_edges(200_000, (1..200_000).map(|to| (to - 1, to, 3_u32)))?;
/// chain.for_each_row([0], |_, row| assert_eq!(row.get(100_000), Some(300_000)))?;
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct SparseGraph<W> {
    heads: Lists<()>,
    /// One for each of the heads.
    weights: Vec<W>,
}

impl<W: Weight> SparseGraph<W> {
    /// A graph with the given `(from, to, weight)` edges, in O(nodes + edges).
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] past [`SparseGraph::MAX_NODES`] or the free memory, [`Error::NodeOutOfRange`], or
    /// [`Error::InvalidWeight`] for NaN and negative infinity.
    ///
    /// ```
    /// # use gridpaths::SparseGraph;
    /// assert!(SparseGraph::from_edges(2, [(0, 1, 2.5)]).is_ok());
    /// assert!(SparseGraph::from_edges(2, [(0, 2, 2.5)]).is_err());
    /// ```
    pub fn from_edges(
        node_count: usize,
        edges: impl IntoIterator<Item = (usize, usize, W)>,
    ) -> Result<Self, Error> {
        check_size(node_count, Self::MAX_NODES, memory::bytes_of::<usize>(node_count, 1))?;
        let mut checked = Vec::new();
        for (from, to, weight) in edges {
            if check_edge(node_count, from, to, &weight)? {
                memory::push(&mut checked, (id(from), id(to), weight))?;
            }
        }
        Self::from_checked_edges(node_count, checked)
    }
}

impl<W> SparseGraph<W> {
    /// The most nodes that a sparse graph may have.
    pub const MAX_NODES: usize = 1 << 28;

    pub(crate) fn from_checked_edges(
        node_count: usize,
        edges: Vec<(u32, u32, W)>,
    ) -> Result<Self, Error>
    where
        W: Clone,
    {
        let (heads, weights) = Lists::from_edges(node_count, edges)?.unzip()?;
        Ok(Self { heads, weights })
    }

    pub(crate) fn adjacency(&self) -> Adjacency<'_, W> {
        Adjacency { shape: Shape::Lists(&self.heads), weights: &self.weights }
    }

    /// The number of nodes.
    ///
    /// ```
    /// assert_eq!(gridpaths::SparseGraph::from_edges(5, [(0, 1, 2)])?.node_count(), 5);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.heads.len()
    }

    /// The number of edges, each of several parallel ones included.
    ///
    /// ```
    /// assert_eq!(gridpaths::SparseGraph::from_edges(5, [(0, 1, 2)])?.edge_count(), 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn edge_count(&self) -> usize {
        self.heads.entry_count()
    }
}
