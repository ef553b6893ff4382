//! [`Graph`], the adjacency matrix.

use std::fmt;

use super::{assert_node, check_edge, check_size};
use crate::support::bits::{self, BitMatrix};
use crate::support::memory;
use crate::weight::Validity;
use crate::{Error, Weight};

/// A directed graph on the nodes `0..node_count`, stored as an adjacency matrix.
///
/// Each ordered pair has at most one edge. No weight is reserved: zero and the type's maximum are
/// edges like any other. A float weight of positive infinity means "no edge".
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
    weights: Vec<W>,
    present: BitMatrix,
    out_degrees: Vec<u32>,
    edge_count: usize,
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
        )?;
        Ok(Self {
            weights: vec![W::zero(); node_count * node_count],
            present: BitMatrix::new(node_count),
            out_degrees: vec![0; node_count],
            edge_count: 0,
        })
    }

    /// A graph with the given `(from, to, weight)` edges. The lightest of parallel edges stays.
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
        edges: impl IntoIterator<Item = (usize, usize, W)>,
    ) -> Result<Self, Error> {
        let mut graph = Self::new(node_count)?;
        for (from, to, weight) in edges {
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
        let rows: Vec<R> = rows.into_iter().take(Self::MAX_NODES + 1).collect();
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

    /// Adds an edge, in O(1). If there is one already, the lighter stays.
    ///
    /// # Errors
    ///
    /// [`Error::NodeOutOfRange`], or [`Error::InvalidWeight`] for NaN and negative infinity.
    ///
    /// ```
    /// # let mut graph = gridpaths::Graph::new(2)?;
    /// graph.add_edge(0, 1, 4)?;
    /// graph.add_edge(0, 1, 9)?;
    /// assert_eq!(graph.edge(0, 1), Some(4));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn add_edge(&mut self, from: usize, to: usize, weight: W) -> Result<(), Error> {
        self.offer_edge(from, to, weight, W::lt)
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

    /// Adds an edge, in O(1). If there is one already, the wider stays, as
    /// [`widest_paths`](crate::widest_paths) needs.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] for positive infinity, and those of [`add_edge`](Self::add_edge).
    ///
    /// ```
    /// # let mut graph = gridpaths::Graph::new(2)?;
    /// graph.widen_edge(0, 1, 9)?;
    /// graph.widen_edge(0, 1, 4)?;
    /// assert_eq!(graph.edge(0, 1), Some(9));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn widen_edge(&mut self, from: usize, to: usize, width: W) -> Result<(), Error> {
        if W::validity(&width) == Validity::Absent {
            let reason = format!(
                "edge {from} -> {to} is infinitely wide, which would mean no edge; use the type's maximum"
            );
            return Err(Error::InvalidArgument { reason });
        }
        self.offer_edge(from, to, width, W::gt)
    }

    /// Adds or overwrites an edge, in O(1). Positive infinity removes it.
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

    /// Removes an edge and returns its weight, in O(1).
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
        let weight = self.edge(from, to)?;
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

    /// Every edge as `(from, to, weight)`, row by row, in O(n²/64 + edges).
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

    fn offer_edge(
        &mut self,
        from: usize,
        to: usize,
        weight: W,
        wins: impl Fn(&W, &W) -> bool,
    ) -> Result<(), Error> {
        if check_edge(self.node_count(), from, to, &weight)? {
            let held = &mut self.weights[from * self.present.size() + to];
            let is_new = !bits::contains(self.present.row(from), to);
            if is_new || wins(&weight, held) {
                *held = weight;
                bits::insert(self.present.row_mut(from), to);
                self.out_degrees[from] += u32::from(is_new);
                self.edge_count += usize::from(is_new);
            }
        }
        Ok(())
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

    /// The same edges with other weights, which are row-major and zero where there is no edge.
    pub(crate) fn with_weights<V>(&self, weights: Vec<V>) -> Graph<V> {
        Graph {
            weights,
            present: self.present.clone(),
            out_degrees: self.out_degrees.clone(),
            edge_count: self.edge_count,
        }
    }

    pub(crate) fn out_degree(&self, from: usize) -> usize {
        self.out_degrees[from] as usize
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
        }
    }
}

impl<W: Weight> PartialEq for Graph<W> {
    fn eq(&self, other: &Self) -> bool {
        self.node_count() == other.node_count() && self.edges().eq(other.edges())
    }
}

impl<W: Weight + Eq> Eq for Graph<W> {}

impl<W: Weight + fmt::Debug> fmt::Debug for Graph<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Graph")
            .field("node_count", &self.node_count())
            .field("edges", &self.edges().collect::<Vec<_>>())
            .finish_non_exhaustive()
    }
}
