//! [`Router`], a sparse graph that is prepared once, for many queries and edits.

mod edges;
mod edit;

use std::fmt;
use std::ops::ControlFlow;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use super::cch::Topology;
use super::network::table::Table;
use super::network::{self, Routes};
use crate::encode::Tuning;
use crate::graph::{between, named_path, numbers};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::parallel::lock;
use crate::support::progress::{Progress, Watcher};
use crate::weight::layout::is_custom;
use crate::{Error, Grid, Key, Labels, Naming, Numbers, SparseGraph, Weight};
use edges::EditedEdges;

/// The share of the preparation's progress that goes to ordering the nodes.
const ORDERING_SHARE: f64 = 0.4;
/// With a hierarchy, a table of up to this many cells is found pair by pair. Listing the arcs above one
/// node, as a larger table does, takes about as long as that many queries.
const FEW_QUERIES: usize = 32;
/// The same without a hierarchy. On such a graph, a search from both ends is far quicker than from one.
const FEW_SEARCHES: usize = 4;

/// Which topology a new router uses for its contraction hierarchy.
pub(crate) enum TopologyChoice {
    Without,
    IfCheap,
    /// This one, which must have an arc for every edge.
    On(Arc<Topology>),
}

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
    edges: EditedEdges<W>,
    topology: Option<Arc<Topology>>,
    /// A panic cannot leave it half changed: queries change nothing, and no user code runs in the middle of an edit.
    routes: AssertUnwindSafe<Box<dyn Routes>>,
    /// The number of edges before any edit, and of arcs if there was a hierarchy.
    first_size: (usize, Option<usize>),
    tuning: Tuning,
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
        choice: TopologyChoice,
        tuning: Tuning,
        progress: &Progress<'_>,
    ) -> Result<Router<W, N>, Error> {
        let router = progress.follow(|progress| Router::new(self, &[], choice, tuning, progress));
        router.map_err(|error| self.naming.explain(error))
    }
}

impl<W: Weight, N: Naming> Router<W, N> {
    /// Each of the sorted `closed` pairs gets a slot without an edge, which an edit can open.
    fn new(
        graph: &SparseGraph<W, N>,
        closed: &[(u32, u32)],
        choice: TopologyChoice,
        tuning: Tuning,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let mut routes = network::prepare(graph.adjacency(), closed, tuning, progress)?;
        let edges = EditedEdges::new(graph.adjacency(), closed)?;
        let topology = match choice {
            TopologyChoice::On(topology) => Some(topology),
            TopologyChoice::IfCheap if !is_custom::<W>() => {
                progress.advance(0.0)?;
                progress.expect(1.0);
                let heads = edges.lists.without_values()?;
                Topology::new(&heads, &progress.part(ORDERING_SHARE))?.map(Arc::new)
            }
            _ => None,
        };
        routes.customize(topology.clone(), progress)?;
        let first_size = (edges.open_count, topology.as_ref().map(|topology| topology.arc_count));
        let (naming, watcher) = (Arc::clone(&graph.naming), graph.watcher.clone());
        let routes = AssertUnwindSafe(routes);
        Ok(Self { edges, topology, routes, first_size, tuning, naming, watcher })
    }

    /// The numbers of the two ends of an edge.
    fn ends(&self, from: impl Key<N>, to: impl Key<N>) -> Result<(u32, u32), Error> {
        between(&*self.naming, self.node_count(), &from, &to, |from, to| Ok((id(from), id(to))))
    }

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
            self.routes.distance((from, to), &Progress::default())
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
            named_path(&*self.naming, &self.routes.path::<W>(from, to)?)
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
        let fill = |progress: &Progress<'_>| {
            self.fill_table(Table { sources: &sources, targets: &targets, progress })
        };
        self.watcher.progress().follow(fill).map_err(|error| self.naming.explain(error))
    }

    fn fill_table(&self, table: Table<'_, '_>) -> Result<Grid<Option<W>>, Error> {
        let Table { sources, targets, progress } = table;
        let (rows, cols) = (sources.len(), targets.len());
        let what = || format!("a table of {rows} x {cols} distances");
        memory::ensure(memory::bytes_of::<Option<W>>(rows, cols), what)?;
        let mut cells = memory::filled(None, rows * cols)?;
        let few = if self.topology.is_some() { FEW_QUERIES } else { FEW_SEARCHES };
        // A custom weight is never searched from both ends, so it gains nothing by going pair by pair.
        if cells.len() <= if is_custom::<W>() { 0 } else { few } {
            for (at, cell) in cells.iter_mut().enumerate() {
                progress.advance(0.0)?;
                *cell = self.routes.distance((sources[at / cols], targets[at % cols]), progress)?;
            }
        } else {
            let rows = memory::collect(cells.chunks_mut(cols).map(Mutex::new))?;
            self.routes.table(table, &|row, has_path, decode| {
                let mut distances = memory::with_capacity::<W>(cols)?;
                decode(&mut distances);
                let found = distances.into_iter().zip(has_path);
                for (cell, (distance, has_path)) in lock(&rows[row]).iter_mut().zip(found) {
                    *cell = has_path.then_some(distance);
                }
                Ok(())
            })?;
        }
        Grid::from_vec(rows, cols, cells)
    }

    /// Replaces all edges from one node to another with one of this weight, or adds it if there is none. A
    /// weight of positive infinity closes the edge.
    ///
    /// # Errors
    ///
    /// [`Error::NegativeCycle`] if the edge closes one, [`Error::InvalidWeight`] for NaN and negative
    /// infinity, a bad node, or [`Error::TooLarge`]. After an error the router is unchanged.
    ///
    /// # Complexity
    ///
    /// The cost depends on the edit:
    ///
    /// - For an edge that the router has or once had, it updates only the shortcuts that change.
    /// - It weighs all shortcuts again if the weight is of a new kind: far larger or finer than the others, or
    ///   the first negative one. In a graph with negative edges, it also does so if the edge makes the
    ///   lightest path into `to` lighter.
    /// - A new edge may take a whole preparation, and so does any edit where a custom weight has a negative edge.
    /// - If new edges have made the hierarchy larger, and many edges are then closed, it prepares once without
    ///   the closed edges. From then on they count as new.
    ///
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
        self.set_edges([(from, to, weight)])
    }

    /// [`set_edge`](Self::set_edge) for each `(from, to, weight)` in turn, as one edit. Only the graph after the
    /// last has to be free of negative cycles. Each edit replaces all edges between its nodes, so if your
    /// list has parallel edges, pass only the lightest.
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
        let edges = edges.into_iter();
        let mut edits = memory::with_capacity(edges.size_hint().0)?;
        for (from, to, weight) in edges {
            let (from, to) = self.ends(from, to)?;
            memory::push(&mut edits, (from, to, Some(weight)))?;
        }
        self.edit(edits)
    }

    /// Closes all edges from one node to another, and returns the lightest weight if there was one.
    /// It updates only the shortcuts that change.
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
        let (from, to) = self.ends(from, to)?;
        let weight = self.edges.weight(from, to);
        self.edit(vec![(from, to, None)]).map(|()| weight)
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
        let (a, b) = self.ends(a, b)?;
        self.edit(vec![(a, b, Some(weight.clone())), (b, a, Some(weight))])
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
        let (a, b) = self.ends(a, b)?;
        let weights = [self.edges.weight(a, b), self.edges.weight(b, a)];
        self.edit(vec![(a, b, None), (b, a, None)]).map(|()| weights)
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
        let mut graph = SparseGraph::from_edges(self.node_count(), self.edges.open())?;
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

    /// The current weight of the lightest edge from one node to another. It takes O(log d) if `from` has d edges.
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
        self.ends(from, to).map(|(from, to)| self.edges.weight(from, to))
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
        self.edges.open().map(move |(from, to, weight)| (name(from), name(to), weight))
    }

    /// The number of nodes.
    ///
    /// ```
    /// assert_eq!(gridpaths::SparseGraph::from_edges(5, [(0, 1, 2)])?.router()?.node_count(), 5);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.edges.lists.len()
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
        self.edges.open_count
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
            edges: self.edges.clone(),
            topology: self.topology.clone(),
            routes: AssertUnwindSafe(self.routes.boxed_clone()),
            naming: Arc::clone(&self.naming),
            watcher: self.watcher.clone(),
            ..*self
        }
    }
}

impl<W, N> fmt::Debug for Router<W, N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router")
            .field("node_count", &self.edges.lists.len())
            .field("has_hierarchy", &self.topology.is_some())
            .finish_non_exhaustive()
    }
}
