//! [`Graph`], the adjacency matrix.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::fmt;
use std::ops::ControlFlow;

use super::{Adjacency, Shape, USE_SPARSE, assert_node, check_edge, check_size};
use crate::support::bits::{self, BitMatrix};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::progress::Watcher;
use crate::{Error, Weight};

/// A directed graph on the nodes `0..node_count`, stored as an adjacency matrix.
///
/// Parallel edges count as one edge. Shortest paths use the least of their weights, and
/// [`widest_paths`](crate::widest_paths) uses the greatest. No weight is reserved: zero and the type's
/// maximum are edges like any other. A float weight of positive infinity means "no edge".
///
/// ```
/// use gridpaths::Graph;
///
/// let mut graph = Graph::new(3)?;
/// graph.add_edge(0, 1, 5)?;
/// graph.add_undirected_edge(1, 2, 7)?;
/// assert_eq!(graph.floyd_warshall()?.distance(0, 2), Some(12));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone)]
pub struct Graph<W> {
    /// Row-major, and zero where there is no edge, so a sparse graph leaves most pages untouched.
    pub(super) weights: Vec<W>,
    present: BitMatrix,
    out_degrees: Vec<u32>,
    edge_count: usize,
    /// The greatest weight among parallel edges, for the pairs where it differs from the least.
    pub(super) wider: HashMap<(u32, u32), W>,
    /// The pairs that were given positive infinity. It has no rows until there is one.
    pub(super) infinite: BitMatrix,
    pub(crate) watcher: Watcher,
}

impl<W: Weight> Graph<W> {
    /// A graph with `node_count` nodes and no edges. It reserves O(n²) memory.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`] past [`Graph::MAX_NODES`], or if the matrix cannot be allocated.
    ///
    /// ```
    /// # use gridpaths::Graph;
    /// assert_eq!(Graph::<u32>::new(4)?.node_count(), 4);
    /// assert!(Graph::<u32>::new(usize::MAX).is_err());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn new(node_count: usize) -> Result<Self, Error> {
        let bytes = memory::bytes_of::<W>(node_count, node_count);
        check_size(
            node_count,
            Self::MAX_NODES,
            bytes.saturating_add(BitMatrix::bytes(node_count)),
            USE_SPARSE,
        )?;
        Ok(Self {
            weights: memory::zeroed(W::zero(), node_count * node_count, || {
                format!("a graph of {node_count} nodes{USE_SPARSE}")
            })?,
            present: BitMatrix::new(node_count)?,
            out_degrees: memory::filled(0, node_count)?,
            ..Self::default()
        })
    }

    /// A graph with the given `(from, to, weight)` edges, which may be parallel.
    ///
    /// # Errors
    ///
    /// Those of [`new`](Self::new) and [`add_edge`](Self::add_edge).
    ///
    /// ```
    /// # use gridpaths::Graph;
    /// let graph = Graph::from_edges(2, [(0, 1, 9), (0, 1, 4)])?;
    /// assert_eq!(graph.edge(0, 1), Some(4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn from_edges(
        node_count: usize,
        edges: impl IntoIterator<Item: Borrow<(usize, usize, W)>>,
    ) -> Result<Self, Error> {
        let mut graph = Self::new(node_count)?;
        for edge in edges {
            let (from, to, weight) = edge.borrow().clone();
            graph.add_edge(from, to, weight)?;
        }
        Ok(graph)
    }

    /// A graph from a square table, in which `None` is no edge.
    ///
    /// # Errors
    ///
    /// [`Error::RaggedRows`] unless every row has as many cells as there are rows, and those of
    /// [`from_edges`](Self::from_edges).
    ///
    /// ```
    /// # use gridpaths::Graph;
    /// let graph = Graph::from_rows([[None, Some(3)], [None, None]])?;
    /// assert_eq!((graph.edge(0, 1), graph.edge(1, 0)), (Some(3), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn from_rows<R>(rows: impl IntoIterator<Item = R>) -> Result<Self, Error>
    where
        R: IntoIterator<Item = Option<W>>,
    {
        let rows: Vec<R> = memory::collect(rows.into_iter().take(Self::MAX_NODES + 1))?;
        let expected = rows.len();
        let mut graph = Self::new(expected)?;
        for (row, cells) in rows.into_iter().enumerate() {
            let mut found = 0;
            for cell in cells {
                if let Some(weight) = cell.filter(|_| found < expected) {
                    graph.add_edge(row, found, weight)?;
                }
                found += 1;
            }
            if found != expected {
                return Err(Error::RaggedRows { row, expected, found });
            }
        }
        Ok(graph)
    }

    /// Adds an edge, in O(1). If there is one already, the two are parallel.
    ///
    /// # Errors
    ///
    /// [`Error::NodeOutOfRange`], [`Error::InvalidWeight`] for NaN and negative infinity, or
    /// [`Error::TooLarge`] if there is no memory for a parallel edge.
    ///
    /// ```
    /// # let mut graph = gridpaths::Graph::new(2)?;
    /// graph.add_edge(0, 1, 4)?;
    /// graph.add_edge(0, 1, 9)?;
    /// assert_eq!(graph.edge(0, 1), Some(4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn add_edge(&mut self, from: usize, to: usize, weight: W) -> Result<(), Error> {
        if !check_edge(self.node_count(), from, to, &weight)? {
            return self.mark_infinite(from, to);
        }
        if bits::contains(self.present.row(from), to) {
            return self.add_parallel_edge(from, to, weight);
        }
        self.weights[from * self.present.size() + to] = weight;
        bits::insert(self.present.row_mut(from), to);
        self.out_degrees[from] += 1;
        self.edge_count += 1;
        Ok(())
    }

    /// Adds an edge in each direction, as [`add_edge`](Self::add_edge) does. A negative weight
    /// makes the two a negative cycle.
    ///
    /// # Errors
    ///
    /// Those of [`add_edge`](Self::add_edge).
    ///
    /// ```
    /// # let mut graph = gridpaths::Graph::new(2)?;
    /// graph.add_undirected_edge(0, 1, 4)?;
    /// assert_eq!(graph.edge(1, 0), Some(4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn add_undirected_edge(&mut self, a: usize, b: usize, weight: W) -> Result<(), Error> {
        self.add_edge(a, b, weight.clone())?;
        self.add_edge(b, a, weight)
    }

    /// Adds an edge in place of all those between the same nodes, in O(1). Positive infinity leaves
    /// no edge.
    ///
    /// # Errors
    ///
    /// Those of [`add_edge`](Self::add_edge).
    ///
    /// ```
    /// # let mut graph = gridpaths::Graph::from_edges(2, [(0, 1, 4)])?;
    /// graph.set_edge(0, 1, 9)?;
    /// assert_eq!(graph.edge(0, 1), Some(9));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn set_edge(&mut self, from: usize, to: usize, weight: W) -> Result<(), Error> {
        check_edge(self.node_count(), from, to, &weight)?;
        self.remove_edge(from, to);
        self.add_edge(from, to, weight)
    }

    /// Removes an edge, with those parallel to it, and returns its weight, in O(1).
    ///
    /// # Panics
    ///
    /// If a node is out of range.
    ///
    /// ```
    /// # let mut graph = gridpaths::Graph::from_edges(2, [(0, 1, 4)])?;
    /// assert_eq!(graph.remove_edge(0, 1), Some(4));
    /// assert_eq!(graph.remove_edge(0, 1), None);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[track_caller]
    pub fn remove_edge(&mut self, from: usize, to: usize) -> Option<W> {
        let weight = self.edge(from, to);
        if self.infinite.size() > 0 {
            bits::remove(self.infinite.row_mut(from), to);
        }
        let weight = weight?;
        self.wider.remove(&(id(from), id(to)));
        bits::remove(self.present.row_mut(from), to);
        self.weights[from * self.present.size() + to] = W::zero();
        self.out_degrees[from] -= 1;
        self.edge_count -= 1;
        Some(weight)
    }

    /// The weight of an edge, in O(1).
    ///
    /// # Panics
    ///
    /// If a node is out of range.
    ///
    /// ```
    /// # let graph = gridpaths::Graph::from_edges(2, [(0, 1, 4)])?;
    /// assert_eq!(graph.edge(0, 1), Some(4));
    /// assert_eq!(graph.edge(1, 0), None);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn edge(&self, from: usize, to: usize) -> Option<W> {
        assert_node(from, self.node_count());
        assert_node(to, self.node_count());
        let (present, weights) = self.row(from);
        bits::contains(present, to).then(|| weights[to].clone())
    }

    /// Every edge as `(from, to, weight)`, row by row, in O(n²/64 + edges). Parallel edges come as
    /// one, with the lightest weight.
    ///
    /// ```
    /// let graph = gridpaths::Graph::from_edges(2, [(1, 0, 7), (0, 1, 4)])?;
    /// assert!(graph.edges().eq([(0, 1, 4), (1, 0, 7)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn edges(&self) -> impl Iterator<Item = (usize, usize, W)> {
        (0..self.node_count()).flat_map(|from| {
            let (present, weights) = self.row(from);
            bits::present(present, weights).map(move |(to, weight)| (from, to, weight.clone()))
        })
    }
}

impl<W> Graph<W> {
    /// The most nodes that a matrix may have. [`SparseGraph`](crate::SparseGraph) takes more.
    pub const MAX_NODES: usize = 1 << 17;

    /// The number of nodes.
    ///
    /// ```
    /// assert_eq!(gridpaths::Graph::<f64>::new(3)?.node_count(), 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.present.size()
    }

    /// The number of directed edges, self-loops included.
    ///
    /// ```
    /// # let mut graph = gridpaths::Graph::new(2)?;
    /// graph.add_undirected_edge(0, 1, 4)?;
    /// assert_eq!(graph.edge_count(), 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn edge_count(&self) -> usize {
        self.edge_count
    }

    /// The same graph, with a callback that sees the fraction done of each long call, and can stop it.
    ///
    /// The calls that report to it are [`floyd_warshall`](crate::floyd_warshall),
    /// [`floyd_warshall_with_cycles`](crate::floyd_warshall_with_cycles) and
    /// [`widest_paths`](crate::widest_paths). They return [`Error::Cancelled`] once the callback returns
    /// `Break`. Clones and conversions keep the callback; results and the stored form do not.
    ///
    /// The callback runs every few milliseconds or more often, on any of a call's threads but never on two at
    /// once. The other threads keep working while it runs, and it may use rayon itself. The fraction never
    /// falls during a call, and is 1 only at the end.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use std::time::{Duration, Instant};
    ///
    /// let deadline = Instant::now() + Duration::from_secs(60);
    /// let graph = gridpaths::Graph::from_edges(100, (1..100).map(|to| (to - 1, to, 1)))?;
    /// let graph = graph.with_progress(move |_done| {
    ///     if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    /// });
    /// assert_eq!(graph.floyd_warshall()?.distance(0, 99), Some(99));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn with_progress(
        self,
        on_progress: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        Self { watcher: Watcher::new(on_progress), ..self }
    }

    /// The same edges with other weights, which are row-major and zero where there is no edge.
    pub(crate) fn with_weights<V>(&self, weights: Vec<V>) -> Result<Graph<V>, Error> {
        Ok(Graph {
            weights,
            present: self.present.try_clone()?,
            out_degrees: memory::copied(&self.out_degrees)?,
            edge_count: self.edge_count,
            ..Graph::default()
        })
    }

    pub(crate) fn adjacency(&self) -> Adjacency<'_, W> {
        let Self { present, out_degrees, edge_count, weights, .. } = self;
        Adjacency {
            shape: Shape::Matrix { present, out_degrees, edge_count: *edge_count },
            weights,
        }
    }

    /// Which edges exist.
    pub(crate) fn presence(&self) -> &BitMatrix {
        &self.present
    }

    /// Which edges leave `from`, and their weights, with zero for the others.
    #[inline]
    pub(crate) fn row(&self, from: usize) -> (&[u64], &[W]) {
        let size = self.node_count();
        (self.present.row(from), &self.weights[from * size..][..size])
    }
}

/// The graph with no nodes.
impl<W> Default for Graph<W> {
    fn default() -> Self {
        Self {
            weights: Vec::new(),
            present: BitMatrix::default(),
            out_degrees: Vec::new(),
            edge_count: 0,
            wider: HashMap::new(),
            infinite: BitMatrix::default(),
            watcher: Watcher::default(),
        }
    }
}

/// Graphs are equal if their edges have the same weights and widths. A graph that was given an edge of
/// positive infinity differs from one that was not, because [`widest_paths`](crate::widest_paths) refuses
/// only the first.
impl<W: Weight> PartialEq for Graph<W> {
    fn eq(&self, other: &Self) -> bool {
        self.node_count() == other.node_count()
            && self.edges().eq(other.edges())
            && self.wider == other.wider
            && self.infinite_edges().eq(other.infinite_edges())
    }
}

impl<W: Weight + Eq> Eq for Graph<W> {}

impl<W: Weight + fmt::Debug> fmt::Debug for Graph<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph")
            .field("node_count", &self.node_count())
            .field("edges", &self.edges_with_wider().collect::<Vec<_>>())
            .field("infinite_edges", &self.infinite_edges().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
