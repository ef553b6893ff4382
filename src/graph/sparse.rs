//! [`SparseGraph`], the adjacency lists of a graph too big for a matrix.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::fmt::{self, Debug};
use std::hash::Hash;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::{
    Adjacency, EdgeNumbers, Key, Labels, Naming, Numbers, Shape, between, check_edge, check_size,
    lightest,
};
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::progress::Watcher;
use crate::{Error, Graph, Weight};

/// A directed graph in O(nodes + edges) memory, for when n² distances would not fit.
///
/// Weights mean what they do in a [`Graph`]. Nodes are numbers, or else labels: see [`Naming`]. The edges
/// never change, so a clone shares them and takes O(1).
///
/// Each edge has a *number*, which [`SearchTree::parent_edge`](crate::SearchTree::parent_edge) returns. It is
/// the edge's position in the input, from 0. An infinite edge takes up a number too. If a file or petgraph
/// gave m undirected edges, the reverse of edge i has the number m + i. A graph converted from a matrix or a
/// router numbers its edges in the order of [`edges`](Self::edges).
///
/// | To find | Call |
/// |---|---|
/// | One route | [`path`](Self::path), [`distance`](Self::distance) |
/// | The nodes that some sources reach, and the nearest source of each | [`search`](Self::search), [`search_within`](Self::search_within) |
/// | The nodes that reach some targets, and the nearest target of each | [`search_toward`](Self::search_toward), [`search_toward_within`](Self::search_toward_within) |
/// | Many routes, a table between stops, or the effect of a closed road | [`router`](Self::router) |
/// | Alternative routes, or how many routes tie for shortest | [`simple_paths`](Self::simple_paths), [`count_shortest_paths`](Self::count_shortest_paths) |
/// | The most central nodes | [`betweenness`](Self::betweenness) |
/// | Every distance, as a matrix or a row at a time | [`distance_matrix`](Self::distance_matrix), [`for_each_row`](Self::for_each_row) |
///
/// All but the last row need the default feature `routing`.
///
/// ```
/// # #[cfg(feature = "routing")] {
/// use gridpaths::SparseGraph;
///
/// let chain = SparseGraph::from_edges(200_000, (1..200_000).map(|to| (to - 1, to, 3_u32)))?;
/// assert_eq!(chain.path(7, 9)?, Some(vec![7, 8, 9]));
/// assert_eq!(chain.search([0])?.distance(100_000), Some(300_000));
/// # }
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub struct SparseGraph<W, N = Numbers> {
    shared: Arc<Shared<W>>,
    pub(crate) naming: Arc<N>,
    pub(crate) watcher: Watcher,
}

struct Shared<W> {
    heads: Lists<()>,
    /// One for each of the heads.
    weights: Vec<W>,
    /// Its search trees share them.
    numbers: Arc<EdgeNumbers>,
    #[cfg(feature = "routing")]
    networks: crate::routing::Networks,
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
        edges: impl IntoIterator<Item: Borrow<(usize, usize, W)>>,
    ) -> Result<Self, Error> {
        let edges = edges.into_iter().map(|edge| edge.borrow().clone());
        Self::from_numbered_edges(node_count, edges.enumerate(), 0)
    }

    /// A graph from `(number, edge)` pairs. It reserves at least `count` edge numbers, even if some are
    /// unused.
    pub(crate) fn from_numbered_edges(
        node_count: usize,
        edges: impl Iterator<Item = (usize, (usize, usize, W))>,
        mut count: usize,
    ) -> Result<Self, Error> {
        check_size(node_count, Self::MAX_NODES, memory::bytes_of::<usize>(node_count, 1), "")?;
        let (mut checked, mut numbers) = (Vec::new(), Vec::new());
        for (number, (from, to, weight)) in edges {
            count = count.max(number.saturating_add(1));
            if check_edge(node_count, from, to, &weight)? {
                memory::push(&mut checked, (id(from), id(to), weight))?;
                memory::push(&mut numbers, (id(from), id(number), ()))?;
            }
        }
        Self::from_parts(node_count, checked, EdgeNumbers::new(node_count, numbers, count)?)
    }

    /// The same graph, with a label for each node in turn. Its calls then take and give labels.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] unless there is exactly one label for each node and no two are equal, or
    /// [`Error::TooLarge`].
    ///
    /// ```
    /// # #[cfg(feature = "routing")] {
    /// let graph = gridpaths::SparseGraph::from_edges(3, [(0, 1, 5)])?;
    /// let graph = graph.with_labels(["port", "town", "island"])?;
    /// assert_eq!(graph.distance("port", "island")?, None);
    /// # }
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn with_labels<L: Hash + Eq + Clone + Debug>(
        self,
        labels: impl IntoIterator<Item = L>,
    ) -> Result<SparseGraph<W, Labels<L>>, Error> {
        let (mut distinct, node_count) = (Labels::default(), self.node_count());
        let invalid = |reason: String| Err(Error::InvalidArgument { reason });
        for (node, label) in labels.into_iter().take(node_count + 1).enumerate() {
            let first = distinct.try_intern(&label)?;
            if first != node {
                return invalid(format!(
                    "nodes {first} and {node} are both labelled {:?}",
                    distinct[first]
                ));
            }
        }
        match distinct.len().cmp(&node_count) {
            Ordering::Equal => Ok(self.with_naming(Arc::new(distinct))),
            Ordering::Less => {
                invalid(format!("only {} of {node_count} nodes have a label", distinct.len()))
            }
            Ordering::Greater => {
                invalid(format!("there are more labels than the {node_count} nodes"))
            }
        }
    }

    /// The same graph as a matrix, in O(n² + edges).
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`], as for [`Graph::new`].
    ///
    /// ```
    /// let sparse = gridpaths::SparseGraph::from_edges(2, [(0, 1, 4)])?;
    /// assert_eq!(sparse.to_graph()?.edge(0, 1), Some(4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn to_graph(&self) -> Result<Graph<W>, Error> {
        let mut graph = Graph::from_edges(self.node_count(), self.edges())?;
        graph.watcher = self.watcher.clone();
        Ok(graph)
    }
}

impl<W: Weight> Graph<W> {
    /// The same graph as a [`SparseGraph`], for searches and routers, in O(n²/64 + edges). Of each set of
    /// parallel edges, it keeps the lightest and the widest.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] if there is no memory for it.
    ///
    /// ```
    /// # #[cfg(feature = "routing")] {
    /// let graph = gridpaths::Graph::from_edges(3, [(0, 1, 4), (1, 2, 4)])?;
    /// assert_eq!(graph.to_sparse()?.search_within([0], 5)?.reached().count(), 2);
    /// # }
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn to_sparse(&self) -> Result<SparseGraph<W>, Error> {
        let sparse = SparseGraph::from_edges(self.node_count(), self.edges_with_wider())?;
        Ok(SparseGraph { watcher: self.watcher.clone(), ..sparse })
    }
}

impl<W> SparseGraph<W> {
    /// The most nodes that a sparse graph may have.
    pub const MAX_NODES: usize = 1 << 28;

    /// Builds a graph from edges that are known to be valid. They get no edge numbers, so the graph is only
    /// for internal use.
    pub(crate) fn from_checked_edges(
        node_count: usize,
        edges: Vec<(u32, u32, W)>,
    ) -> Result<Self, Error>
    where
        W: Clone,
    {
        Self::from_parts(node_count, edges, EdgeNumbers::new(0, Vec::new(), 0)?)
    }

    fn from_parts(
        node_count: usize,
        edges: Vec<(u32, u32, W)>,
        numbers: EdgeNumbers,
    ) -> Result<Self, Error>
    where
        W: Clone,
    {
        let (heads, weights) = Lists::from_edges(node_count, edges)?.unzip()?;
        let shared = Arc::new(Shared {
            heads,
            weights,
            numbers: Arc::new(numbers),
            #[cfg(feature = "routing")]
            networks: crate::routing::Networks::default(),
        });
        Ok(Self { shared, naming: Arc::new(Numbers), watcher: Watcher::default() })
    }
}

impl<W: Weight, N: Naming> SparseGraph<W, N> {
    /// The graph with a reverse edge added for each edge, in O(nodes + edges).
    ///
    /// A negative edge and its reverse form a negative cycle. If an edge already had a reverse, the old and
    /// the new one are parallel, and the lighter counts.
    ///
    /// If m edges were given, the reverse of edge number i has the number m + i. A self-loop stays one edge.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] if there is no memory for it.
    ///
    /// ```
    /// # #[cfg(feature = "routing")] {
    /// let streets = gridpaths::SparseGraph::from_edges(2, [(0, 1, 4)])?.to_undirected()?;
    /// assert_eq!(streets.distance(1, 0)?, Some(4));
    /// # }
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn to_undirected(&self) -> Result<Self, Error> {
        let count = self.edge_numbers().count;
        let back = self.reversed_edges().filter(|(_, (from, to, _))| from != to);
        let own = self.edge_numbers().by_slot().zip(self.edges_by_node());
        let both = own.chain(back.map(|(number, edge)| (count + number, edge)));
        let graph =
            SparseGraph::from_numbered_edges(self.node_count(), both, count.saturating_mul(2))?;
        Ok(Self { shared: graph.shared, ..self.clone() })
    }

    /// Every edge reversed, as `(number, edge)`.
    pub(crate) fn reversed_edges(&self) -> impl Iterator<Item = (usize, (usize, usize, W))> {
        let edges = self.edges_by_node().map(|(from, to, weight)| (to, from, weight));
        self.edge_numbers().by_slot().zip(edges)
    }

    /// The weight of the lightest edge from one node to another, in O(the edges of `from`).
    ///
    /// # Errors
    ///
    /// [`Error::NodeOutOfRange`] or [`Error::UnknownLabel`].
    ///
    /// ```
    /// let graph = gridpaths::SparseGraph::from_edges(2, [(0, 1, 5), (0, 1, 3)])?;
    /// assert_eq!((graph.edge(0, 1)?, graph.edge(1, 0)?), (Some(3), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn edge(&self, from: impl Key<N>, to: impl Key<N>) -> Result<Option<W>, Error> {
        between(&*self.naming, self.node_count(), &from, &to, |from, to| {
            Ok(lightest(self.edges_from(from).filter(|edge| edge.0 == id(to)).map(|edge| edge.1)))
        })
    }

    /// Every edge as `(from, to, weight)`, ordered by the node number of `from` and then by input order.
    /// Parallel edges are listed separately.
    ///
    /// ```
    /// let graph = gridpaths::SparseGraph::from_edges(2, [(1, 0, 7), (0, 1, 4)])?;
    /// assert!(graph.edges().eq([(0, 1, 4), (1, 0, 7)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn edges(&self) -> impl Iterator<Item = (N::Node, N::Node, W)> {
        self.edges_by_node()
            .map(|(from, to, weight)| (self.naming.name(from), self.naming.name(to), weight))
    }
}

impl<W, N> SparseGraph<W, N> {
    /// The number of nodes.
    ///
    /// ```
    /// assert_eq!(gridpaths::SparseGraph::from_edges(5, [(0, 1, 2)])?.node_count(), 5);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.shared.heads.len()
    }

    /// The number of edges, each of several parallel ones included.
    ///
    /// ```
    /// assert_eq!(gridpaths::SparseGraph::from_edges(5, [(0, 1, 2)])?.edge_count(), 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn edge_count(&self) -> usize {
        self.shared.heads.entry_count()
    }

    /// The same graph, with a callback that sees the fraction done of each long call, and can stop it.
    ///
    /// The calls that report to it are [`distance_matrix`](Self::distance_matrix),
    /// [`for_each_row`](Self::for_each_row), [`router`](Self::router) and [`betweenness`](Self::betweenness).
    /// The callback works as in [`Graph::with_progress`]. To watch only one call, set the callback on a clone
    /// of the graph.
    ///
    /// ```
    /// # #[cfg(feature = "routing")] {
    /// use std::ops::ControlFlow;
    /// use std::sync::Arc;
    /// use std::sync::atomic::{AtomicBool, Ordering};
    ///
    /// let graph = gridpaths::SparseGraph::from_edges(3, [(0, 1, 4), (1, 2, 4)])?;
    /// let stop = Arc::new(AtomicBool::new(false));
    /// let asked = Arc::clone(&stop);
    /// let watched = graph.clone().with_progress(move |done| {
    ///     eprint!("\r{:.0}%", 100.0 * done);
    ///     if asked.load(Ordering::Relaxed) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    /// });
    /// assert_eq!(watched.betweenness()?, [0.0, 1.0, 0.0]);
    ///
    /// stop.store(true, Ordering::Relaxed); // from any thread
    /// assert_eq!(watched.betweenness(), Err(gridpaths::Error::Cancelled));
    /// assert!(graph.betweenness().is_ok());
    /// # }
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn with_progress(
        self,
        on_progress: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { watcher: Watcher::new(on_progress), ..self }
    }

    pub(crate) fn with_naming<M>(self, naming: Arc<M>) -> SparseGraph<W, M> {
        SparseGraph { shared: self.shared, naming, watcher: self.watcher }
    }

    #[cfg(feature = "routing")]
    pub(crate) fn networks(&self) -> &crate::routing::Networks {
        &self.shared.networks
    }

    pub(crate) fn edge_numbers(&self) -> &Arc<EdgeNumbers> {
        &self.shared.numbers
    }

    /// The edge in a slot of a node's list.
    #[cfg(feature = "serde")]
    pub(crate) fn edge_in(&self, from: usize, slot: usize) -> (usize, usize, W)
    where
        W: Clone,
    {
        (from, self.shared.heads.entries()[slot].0 as usize, self.shared.weights[slot].clone())
    }

    pub(crate) fn adjacency(&self) -> Adjacency<'_, W> {
        Adjacency { shape: Shape::Lists(&self.shared.heads), weights: &self.shared.weights }
    }

    pub(crate) fn edges_by_node(&self) -> impl Iterator<Item = (usize, usize, W)>
    where
        W: Clone,
    {
        let edges = self.shared.heads.edges().zip(&self.shared.weights);
        edges.map(|((from, to, ()), weight)| (from as usize, to as usize, weight.clone()))
    }

    /// The `(to, weight)` of the edges that leave a node.
    fn edges_from(&self, from: usize) -> impl Iterator<Item = (u32, &W)> {
        let Shared { heads, weights, .. } = &*self.shared;
        heads.get(from).iter().map(|&(to, ())| to).zip(&weights[heads.span(from)])
    }

    fn sorted_edges(&self, from: usize) -> Vec<(u32, &W)>
    where
        W: PartialOrd,
    {
        let mut edges: Vec<_> = self.edges_from(from).collect();
        edges.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        edges
    }
}

impl<W, N> Clone for SparseGraph<W, N> {
    fn clone(&self) -> Self {
        Self {
            shared: Arc::clone(&self.shared),
            naming: Arc::clone(&self.naming),
            watcher: self.watcher.clone(),
        }
    }
}

/// Graphs are equal if they have the same nodes in the same order, and the same edges in any order.
impl<W: Weight, N: PartialEq> PartialEq for SparseGraph<W, N> {
    fn eq(&self, other: &Self) -> bool {
        self.node_count() == other.node_count()
            && self.naming == other.naming
            && (0..self.node_count())
                .all(|from| self.sorted_edges(from) == other.sorted_edges(from))
    }
}

impl<W: Weight + Eq, N: Eq> Eq for SparseGraph<W, N> {}

impl<W: Clone + Debug, N: Debug> Debug for SparseGraph<W, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SparseGraph")
            .field("node_count", &self.node_count())
            .field("naming", &self.naming)
            .field("edges", &self.edges_by_node().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
