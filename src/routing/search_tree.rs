//! [`SearchTree`], what one search has found.

use std::fmt;
use std::sync::Arc;

use super::network::Branches;
use crate::graph::{EdgeNumbers, named_path};
use crate::{Error, Key, Naming, Numbers, Weight};

/// The shortest paths from the nearest of some sources. It takes memory only for the nodes that they reach.
///
/// A lookup takes expected O(1), and gives `None` for a node that was not reached. By number it panics
/// if the node is out of range, and by label it gives a `Result`: see [`Naming`].
///
/// ```
/// use gridpaths::SparseGraph;
///
/// let roads = [("depot", "mill", 4), ("mill", "farm", 3), ("port", "depot", 9)];
/// let tree = SparseGraph::from_named_edges(roads)?.search(["depot"])?;
/// assert_eq!((tree.distance("farm")?, tree.distance("port")?), (Some(7), None));
/// assert!(tree.distance("fram").is_err());
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub struct SearchTree<W, N = Numbers> {
    pub(super) branches: Branches,
    /// One for each node of the tree.
    pub(super) distances: Vec<W>,
    pub(super) numbers: Arc<EdgeNumbers>,
    pub(super) naming: Arc<N>,
    /// Whether the search went against the edges.
    pub(super) is_reversed: bool,
}

impl<W: Weight, N: Naming> SearchTree<W, N> {
    /// The distance between a node and its nearest source.
    ///
    /// ```
    /// # let graph = gridpaths::SparseGraph::from_edges(3, [(0, 1, 4)])?;
    /// let tree = graph.search([0])?;
    /// assert_eq!((tree.distance(1), tree.distance(2)), (Some(4), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn distance(&self, node: impl Key<N>) -> N::Lookup<Option<W>> {
        self.look_up(&node, |position| Some(self.distances[position].clone()))
    }

    /// The source that is nearest to a node. For a source that is the node itself, unless another
    /// source reaches it at a negative distance.
    ///
    /// ```
    /// # let graph = gridpaths::SparseGraph::from_edges(3, [(0, 1, 4), (2, 1, 3)])?;
    /// assert_eq!(graph.search([0, 2])?.source(1), Some(2));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn source(&self, node: impl Key<N>) -> N::Lookup<Option<N::Node>> {
        self.look_up(&node, |position| Some(self.naming.name(self.branches.source(position))))
    }

    /// The node before this one on its route from a source, or `None` for a source. In a search toward
    /// some targets, it is the next node on the way there.
    ///
    /// ```
    /// # let graph = gridpaths::SparseGraph::from_edges(3, [(0, 1, 4), (1, 2, 3)])?;
    /// let tree = graph.search([0])?;
    /// assert_eq!((tree.parent(2), tree.parent(0)), (Some(1), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn parent(&self, node: impl Key<N>) -> N::Lookup<Option<N::Node>> {
        self.look_up(&node, |position| Some(self.naming.name(self.branches.parent(position)?)))
    }

    /// The number of the edge between a node and its [`parent`](Self::parent): its position among the
    /// edges as they were given to the [`SparseGraph`](crate::SparseGraph). It tells parallel edges apart.
    ///
    /// It is an index into your own list or the rows of your file, and not into
    /// [`SparseGraph::edges`](crate::SparseGraph::edges), which is ordered by node. In a graph that was made undirected, the
    /// way back of edge i of m is m + i.
    ///
    /// # Example
    ///
    /// Loading the trips from node 0 on the links, in one pass from the leaves to the source:
    ///
    /// ```
    /// let links = [(0, 1, 9), (0, 1, 4), (1, 2, 3)];
    /// let tree = gridpaths::SparseGraph::from_edges(3, links)?.search([0])?;
    /// let (mut trips_to, mut flows) = ([0, 10, 25], [0; 3]);
    /// for (node, _) in tree.reached().rev() {
    ///     if let (Some(parent), Some(link)) = (tree.parent(node), tree.parent_edge(node)) {
    ///         flows[link] += trips_to[node];
    ///         trips_to[parent] += trips_to[node];
    ///     }
    /// }
    /// assert_eq!(flows, [0, 35, 25]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn parent_edge(&self, node: impl Key<N>) -> N::Lookup<Option<usize>> {
        self.look_up(&node, |position| {
            let place = self.branches.places[position] as usize;
            Some(self.numbers.get(self.branches.parent(position)?, place))
        })
    }

    /// The route between a node and its nearest source, both included, in the order of travel. It takes
    /// O(1) for each of its nodes. If memory runs out, it panics by number and gives an error by label.
    ///
    /// ```
    /// # let graph = gridpaths::SparseGraph::from_edges(3, [(0, 1, 4), (1, 2, 3)])?;
    /// assert_eq!(graph.search([0])?.path(2), Some(vec![0, 1, 2]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn path(&self, node: impl Key<N>) -> N::Lookup<Option<Vec<N::Node>>> {
        let path = |position: usize| {
            let mut nodes = self.branches.ancestry(position)?;
            if !self.is_reversed {
                nodes.reverse();
            }
            named_path(&*self.naming, &nodes)
        };
        N::lookup(self.position(&node).and_then(|position| position.map_or(Ok(None), path)))
    }

    /// Each reached node with its distance, after its [`parent`](Self::parent). Without negative edges, the
    /// nearest come first, up to rounding. With negative edges, a parent can be past the limit of the search,
    /// and is then left out.
    ///
    /// ```
    /// # let graph = gridpaths::SparseGraph::from_edges(4, [(0, 1, 4), (0, 2, 3)])?;
    /// assert!(graph.search([0])?.reached().eq([(0, 0), (2, 3), (1, 4)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn reached(&self) -> impl DoubleEndedIterator<Item = (N::Node, W)> {
        let reached = self.branches.reached();
        reached.map(|(position, node)| (self.naming.name(node), self.distances[position].clone()))
    }

    #[inline]
    #[track_caller]
    fn look_up<T>(
        &self,
        node: &impl Key<N>,
        read: impl FnOnce(usize) -> Option<T>,
    ) -> N::Lookup<Option<T>> {
        N::lookup(self.position(node).map(|position| position.and_then(read)))
    }

    /// Where a node is in the tree, if it was reached.
    #[inline]
    fn position(&self, node: &impl Key<N>) -> Result<Option<usize>, Error> {
        Ok(self.branches.position(node.number(&self.naming, self.branches.node_count)?))
    }
}

impl<W: Clone, N> Clone for SearchTree<W, N> {
    fn clone(&self) -> Self {
        Self {
            branches: self.branches.clone(),
            distances: self.distances.clone(),
            numbers: Arc::clone(&self.numbers),
            naming: Arc::clone(&self.naming),
            is_reversed: self.is_reversed,
        }
    }
}

impl<W: Weight + fmt::Debug, N: Naming<Node: fmt::Debug>> fmt::Debug for SearchTree<W, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.reached()).finish()
    }
}
