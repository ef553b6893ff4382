//! [`Router`], a sparse graph that is prepared once, for many queries and edits.

mod edges;
mod numbered;

pub(crate) use numbered::TopologyChoice;

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::encode::Tuning;
use crate::graph::{between, named_path, numbers};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::progress::{Progress, Watcher};
use crate::{Error, Grid, Key, Labels, Naming, Numbers, SparseGraph, Weight};
use numbered::Numbered;

/// Distances, routes and tables between any nodes of a large graph, whose edges may change.
///
/// It owns a copy of the graph, and many threads can query it at once. On roads and other graphs with
/// small separators, it holds a contraction hierarchy, and a query looks at a small part of it. It
/// answers by searches on a graph without them, such as a large social network, and for a custom weight.
///
/// ```
/// use gridpaths::SparseGraph;
///
/// let roads = [("depot", "mill", 4), ("mill", "farm", 3), ("depot", "farm", 9)];
/// let mut router = SparseGraph::from_named_edges(roads)?.to_undirected()?.router()?;
/// assert_eq!(router.path("depot", "farm")?, Some(vec!["depot", "mill", "farm"]));
///
/// router.remove_undirected_edge("mill", "farm")?;
/// let stops = ["depot", "farm"];
/// let table = router.table(&stops, &stops)?;
/// assert_eq!((table[(0, 1)], table[(1, 0)]), (Some(9), Some(9)));
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub struct Router<W, N = Numbers> {
    numbered: Numbered<W>,
    naming: Arc<N>,
    watcher: Watcher,
}

impl<W: Weight, N: Naming> SparseGraph<W, N> {
    /// Prepares a [`Router`]. It needs no coordinates and no settings, and keeps the graph's
    /// [progress callback](Self::with_progress) for its tables.
    ///
    /// # Errors
    ///
    /// [`Error::NegativeCycle`] for one anywhere in the graph, or [`Error::TooLarge`].
    ///
    /// # Complexity
    ///
    /// A road network takes about as long as twenty searches, and a large grid of streets longer.
    /// On any graph, time and memory are O(nodes + edges), besides Bellman–Ford for negative edges.
    ///
    /// ```
    /// let chain = gridpaths::SparseGraph::from_edges(1000, (1..1000).map(|to| (to - 1, to, 3)))?;
    /// assert_eq!(chain.router()?.distance(100, 900)?, Some(2400));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn router(&self) -> Result<Router<W, N>, Error> {
        self.tuned_router(TopologyChoice::IfCheap, Tuning::default(), &self.watcher.progress())
    }

    pub(crate) fn tuned_router(
        &self,
        hierarchy: TopologyChoice,
        tuning: Tuning,
        progress: &Progress<'_>,
    ) -> Result<Router<W, N>, Error> {
        let numbered = progress
            .follow(|progress| Numbered::new(self.adjacency(), &[], hierarchy, tuning, progress))
            .map_err(|error| self.naming.explain(error))?;
        Ok(Router { numbered, naming: Arc::clone(&self.naming), watcher: self.watcher.clone() })
    }
}

impl<W: Weight, N: Naming> Router<W, N> {
    /// The least total weight from one node to another, or `None` if there is no path.
    ///
    /// # Errors
    ///
    /// [`Error::NodeOutOfRange`] or [`Error::UnknownLabel`], [`Error::Overflow`] if this distance does
    /// not fit `W`, or [`Error::TooLarge`].
    ///
    /// ```
    /// let router = gridpaths::SparseGraph::from_edges(3, [(0, 1, 200_u8), (1, 2, 100)])?.router()?;
    /// assert_eq!((router.distance(0, 1)?, router.distance(1, 0)?), (Some(200), None));
    /// assert!(router.distance(0, 2).is_err());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn distance(&self, from: impl Key<N>, to: impl Key<N>) -> Result<Option<W>, Error> {
        between(&*self.naming, self.node_count(), &from, &to, |from, to| {
            self.numbered.routes.distance(from, to)
        })
    }

    /// The nodes along a shortest path, both ends included, or `None` if there is no path.
    ///
    /// # Errors
    ///
    /// Those of [`distance`](Self::distance).
    ///
    /// ```
    /// let router = gridpaths::SparseGraph::from_edges(3, [(0, 1, 5), (1, 2, -2), (0, 2, 4)])?.router()?;
    /// assert_eq!(router.path(0, 2)?, Some(vec![0, 1, 2]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn path(&self, from: impl Key<N>, to: impl Key<N>) -> Result<Option<Vec<N::Node>>, Error> {
        between(&*self.naming, self.node_count(), &from, &to, |from, to| {
            named_path(&*self.naming, &self.numbered.routes.path(from, to)?)
        })
    }

    /// The distances with a row for each source and a column for each target. Both may repeat.
    ///
    /// It runs on rayon's current pool, and on a hierarchy takes a few nanoseconds for each cell of a
    /// large table. Floats can differ from [`distance`](Self::distance) in the last places.
    /// [`Grid::display_between`] prints it.
    ///
    /// # Errors
    ///
    /// Those of [`distance`](Self::distance), for any of the pairs.
    ///
    /// ```
    /// let router = gridpaths::SparseGraph::from_edges(3, [(0, 1, 5), (1, 2, 2)])?.router()?;
    /// let table = router.table(&[0, 2], &[1, 2])?;
    /// assert_eq!([table.row(0), table.row(1)], [[Some(5), Some(7)], [None, Some(0)]]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn table(
        &self,
        sources: impl IntoIterator<Item: Key<N>>,
        targets: impl IntoIterator<Item: Key<N>>,
    ) -> Result<Grid<Option<W>>, Error> {
        let sources = numbers(&*self.naming, sources, self.node_count())?;
        let targets = numbers(&*self.naming, targets, self.node_count())?;
        self.watcher
            .progress()
            .follow(|progress| self.numbered.table(&sources, &targets, progress))
            .map_err(|error| self.naming.explain(error))
    }

    /// Puts one edge in place of all from one node to another, or adds it. Positive infinity closes it.
    ///
    /// # Errors
    ///
    /// [`Error::NegativeCycle`] if the edge closes one, [`Error::InvalidWeight`] for NaN and negative
    /// infinity, a bad node, or [`Error::TooLarge`]. After an error the router is unchanged.
    ///
    /// # Complexity
    ///
    /// For an edge that it has or once had, it mends only the shortcuts that change. It weighs all of
    /// them again if the weight is of a new kind (far larger, finer, or the first negative one), or opens
    /// a lighter path into `to` in a graph with negative edges. A new edge may take a whole preparation,
    /// and so does any edit where a custom weight has a negative edge. If new edges have made the hierarchy
    /// larger and many edges are then closed, it prepares once without those, and forgets that it had them.
    /// For many edits, [`set_edges`](Self::set_edges) is far quicker.
    ///
    /// ```
    /// let mut router = gridpaths::SparseGraph::from_edges(3, [(0, 1, 5), (1, 2, 2)])?.router()?;
    /// router.set_edge(0, 1, 30)?;
    /// assert_eq!(router.distance(0, 2)?, Some(32));
    /// assert!(router.set_edge(2, 0, -33).is_err());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn set_edge(&mut self, from: impl Key<N>, to: impl Key<N>, weight: W) -> Result<(), Error> {
        between(&*self.naming, self.node_count(), &from, &to, |from, to| {
            self.numbered.set_edges(vec![(id(from), id(to), Some(weight))])
        })
    }

    /// [`set_edge`](Self::set_edge) for each `(from, to, weight)` in turn, as one edit. Only the graph after the
    /// last has to be free of negative cycles. An edit replaces all parallel edges, so of those give only the lightest.
    ///
    /// # Errors
    ///
    /// Those of [`set_edge`](Self::set_edge). After an error the router is unchanged.
    ///
    /// # Complexity
    ///
    /// Each shortcut is weighed at most once, however many edges change. If some are new, it prepares at most once.
    ///
    /// # Example
    ///
    /// The rush hour:
    ///
    /// ```
    /// let roads = [("depot", "mill", 4), ("mill", "farm", 3), ("depot", "farm", 9)];
    /// let mut router = gridpaths::SparseGraph::from_named_edges(roads)?.router()?;
    /// router.set_edges([("depot", "mill", 8), ("mill", "farm", 5)])?;
    /// assert_eq!(router.distance("depot", "farm")?, Some(9));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn set_edges(
        &mut self,
        edges: impl IntoIterator<Item = (impl Key<N>, impl Key<N>, W)>,
    ) -> Result<(), Error> {
        let (edges, node_count) = (edges.into_iter(), self.node_count());
        let mut edits = memory::with_capacity(edges.size_hint().0)?;
        for (from, to, weight) in edges {
            let (from, to) =
                (from.number(&self.naming, node_count)?, to.number(&self.naming, node_count)?);
            memory::push(&mut edits, (id(from), id(to), Some(weight)))?;
        }
        self.numbered.set_edges(edits).map_err(|error| self.naming.explain(error))
    }

    /// Closes all edges from one node to another, and returns the lightest weight if there was one.
    /// It mends only the shortcuts that change.
    ///
    /// # Errors
    ///
    /// [`Error::NodeOutOfRange`] or [`Error::UnknownLabel`], or [`Error::TooLarge`].
    ///
    /// ```
    /// let mut router = gridpaths::SparseGraph::from_edges(2, [(0, 1, 5)])?.router()?;
    /// let bridge = router.remove_edge(0, 1)?;
    /// assert_eq!((bridge, router.distance(0, 1)?), (Some(5), None));
    /// assert_eq!(router.remove_edge(0, 1)?, None);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn remove_edge(&mut self, from: impl Key<N>, to: impl Key<N>) -> Result<Option<W>, Error> {
        between(&*self.naming, self.node_count(), &from, &to, |from, to| {
            let weight = self.numbered.edges.weight(from, to);
            self.numbered.set_edges(vec![(id(from), id(to), None)]).map(|()| weight)
        })
    }

    /// [`set_edge`](Self::set_edge) in both directions, as to open a two-way road again.
    ///
    /// # Errors
    ///
    /// Those of [`set_edge`](Self::set_edge). After an error the router is unchanged.
    ///
    /// ```
    /// let mut router = gridpaths::SparseGraph::from_edges(2, [(0, 1, 5)])?.router()?;
    /// router.set_undirected_edge(0, 1, 8)?;
    /// assert_eq!((router.distance(0, 1)?, router.distance(1, 0)?), (Some(8), Some(8)));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn set_undirected_edge(
        &mut self,
        a: impl Key<N>,
        b: impl Key<N>,
        weight: W,
    ) -> Result<(), Error> {
        between(&*self.naming, self.node_count(), &a, &b, |a, b| {
            self.numbered
                .set_edges(vec![(id(a), id(b), Some(weight.clone())), (id(b), id(a), Some(weight))])
        })
    }

    /// [`remove_edge`](Self::remove_edge) in both directions, which closes a two-way road. It returns
    /// the weights that there were from `a` to `b`, and back.
    ///
    /// # Errors
    ///
    /// Those of [`remove_edge`](Self::remove_edge).
    ///
    /// ```
    /// let mut router = gridpaths::SparseGraph::from_edges(2, [(0, 1, 5), (1, 0, 6)])?.router()?;
    /// assert_eq!(router.remove_undirected_edge(0, 1)?, [Some(5), Some(6)]);
    /// assert_eq!((router.distance(0, 1)?, router.distance(1, 0)?), (None, None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn remove_undirected_edge(
        &mut self,
        a: impl Key<N>,
        b: impl Key<N>,
    ) -> Result<[Option<W>; 2], Error> {
        between(&*self.naming, self.node_count(), &a, &b, |a, b| {
            let weights = [self.numbered.edges.weight(a, b), self.numbered.edges.weight(b, a)];
            self.numbered
                .set_edges(vec![(id(a), id(b), None), (id(b), id(a), None)])
                .map(|()| weights)
        })
    }

    /// The graph as it is now, with all its nodes, for the calls that a router lacks. It takes
    /// O(nodes + edges).
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] if there is no memory for it.
    ///
    /// ```
    /// let mut router = gridpaths::SparseGraph::from_named_edges([("a", "b", 5), ("b", "c", 2)])?.router()?;
    /// router.remove_edge("b", "c")?;
    /// assert_eq!(router.to_sparse()?.search_within(["a"], 10)?.distance("c")?, None);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn to_sparse(&self) -> Result<SparseGraph<W, N>, Error> {
        let mut graph = SparseGraph::from_edges(self.node_count(), self.numbered.edges.open())?;
        graph.watcher = self.watcher.clone();
        Ok(graph.with_naming(Arc::clone(&self.naming)))
    }

    /// The same router, with a callback that sees the fraction done of each [`table`](Self::table), and
    /// can stop it. It works as [`Graph::with_progress`](crate::Graph::with_progress) does.
    ///
    /// ```
    /// let router = gridpaths::SparseGraph::from_edges(2, [(0, 1, 5)])?.router()?;
    /// let stopped = router.with_progress(|_done| std::ops::ControlFlow::Break(())).table(&[0], &[1]);
    /// assert_eq!(stopped, Err(gridpaths::Error::Cancelled));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn with_progress(
        self,
        on_progress: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { watcher: Watcher::new(on_progress), ..self }
    }

    /// The weight that the lightest edge from one node to another has now, in O(log of the edges of `from`).
    ///
    /// # Errors
    ///
    /// [`Error::NodeOutOfRange`] or [`Error::UnknownLabel`].
    ///
    /// ```
    /// let router = gridpaths::SparseGraph::from_edges(2, [(0, 1, 5), (0, 1, 3)])?.router()?;
    /// assert_eq!((router.edge(0, 1)?, router.edge(1, 0)?), (Some(3), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn edge(&self, from: impl Key<N>, to: impl Key<N>) -> Result<Option<W>, Error> {
        between(&*self.naming, self.node_count(), &from, &to, |from, to| {
            Ok(self.numbered.edges.weight(from, to))
        })
    }

    /// The edges that it has now, as [`SparseGraph::edges`] gives them.
    ///
    /// ```
    /// let mut router = gridpaths::SparseGraph::from_edges(3, [(0, 1, 5), (1, 2, 2)])?.router()?;
    /// router.remove_edge(0, 1)?;
    /// assert!(router.edges().eq([(1, 2, 2)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn edges(&self) -> impl Iterator<Item = (N::Node, N::Node, W)> {
        let name = |node: usize| self.naming.name(node);
        self.numbered.edges.open().map(move |(from, to, weight)| (name(from), name(to), weight))
    }

    /// The number of nodes.
    ///
    /// ```
    /// assert_eq!(gridpaths::SparseGraph::from_edges(5, [(0, 1, 2)])?.router()?.node_count(), 5);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.numbered.edges.lists.len()
    }

    /// The number of [`edges`](Self::edges) that it has now.
    ///
    /// ```
    /// let mut router = gridpaths::SparseGraph::from_edges(3, [(0, 1, 5), (1, 2, 2)])?.router()?;
    /// router.remove_edge(0, 1)?;
    /// assert_eq!(router.edge_count(), 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn edge_count(&self) -> usize {
        self.numbered.edges.open_count
    }
}

impl<W, L> Router<W, Labels<L>> {
    /// The labels, by node number.
    ///
    /// ```
    /// let router = gridpaths::SparseGraph::from_named_edges([("b", "a", 1)])?.router()?;
    /// assert_eq!(router.labels()[..], ["b", "a"]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn labels(&self) -> &Labels<L> {
        &self.naming
    }
}

impl<W: Clone, N> Clone for Router<W, N> {
    fn clone(&self) -> Self {
        Self {
            numbered: self.numbered.clone(),
            naming: Arc::clone(&self.naming),
            watcher: self.watcher.clone(),
        }
    }
}

impl<W, N> fmt::Debug for Router<W, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router")
            .field("node_count", &self.numbered.edges.lists.len())
            .field("has_hierarchy", &self.numbered.topology.is_some())
            .finish_non_exhaustive()
    }
}
