//! All distances of a [`SparseGraph`] as one plain matrix.

use std::sync::Mutex;

use super::sink::FindRows;
use super::symmetry;
use crate::encode::{self, Tuning};
use crate::kernel::small::MOST_NODES;
use crate::support::memory;
use crate::support::parallel::lock;
use crate::support::progress::Progress;
use crate::{Error, Graph, Grid, Naming, Row, SparseGraph, Weight};

/// An elimination's core and its shortcuts may each take the answer's memory divided by this.
const CORE_SHARE: u128 = 12;
/// They may take this much in any case, or a small graph would be left with slow methods.
const LEAST_CORE_BYTES: u128 = 8 << 20;

impl<W: Weight, N: Naming> SparseGraph<W, N> {
    /// The distances between all pairs, with `no_path` where there is no path. Row and column `i` are
    /// those of node number `i`, also in a graph with labels.
    ///
    /// They obey the same contract as those of [`floyd_warshall`](crate::floyd_warshall). So in an
    /// undirected graph, both directions have the same bits. No routes are kept.
    ///
    /// # Errors
    ///
    /// Those of `floyd_warshall`.
    ///
    /// # Complexity
    ///
    /// The time is that of `floyd_warshall`. For a large graph with few edges, such as 5,000 points with 30
    /// neighbours each, peak memory is under 1.25 times the size of the answer. A smaller or denser graph may
    /// be solved by the dense method, which needs a second, working matrix.
    ///
    /// # Example
    ///
    /// Handing the distances to ndarray, without a copy:
    ///
    /// ```
    /// let edges = [(0, 1, 1.5), (1, 2, 2.0)];
    /// let graph = gridpaths::SparseGraph::from_edges(4, edges)?.to_undirected()?;
    /// let distances = graph.distance_matrix(f64::INFINITY)?;
    /// assert_eq!(distances.row(2), [3.5, 2.0, 0.0, f64::INFINITY]);
    ///
    /// let shape = (distances.rows(), distances.cols());
    /// let array = ndarray::Array2::from_shape_vec(shape, distances.into_vec())?;
    /// assert_eq!(array, array.t());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn distance_matrix(&self, no_path: W) -> Result<Grid<W>, Error> {
        let size = self.node_count();
        let cells = if size <= MOST_NODES {
            let mut graph = Graph::from_edges(size, self.edges_by_node())?;
            graph.watcher = self.watcher.clone();
            graph.floyd_warshall().map(|paths| paths.to_flat(no_path))
        } else {
            self.watcher.progress().follow(|progress| self.stream_cells(&no_path, progress))
        };
        Grid::from_vec(size, size, cells.map_err(|error| self.naming.explain(error))?)
    }

    fn stream_cells(&self, no_path: &W, progress: &Progress<'_>) -> Result<Vec<W>, Error> {
        let (size, graph, tuning) = (self.node_count(), self.adjacency(), Tuning::default());
        let (bytes, what) =
            (memory::bytes_of::<W>(size, size), || format!("the distances between {size} nodes"));
        memory::ensure(bytes, what)?;
        let mut cells = memory::zeroed(W::zero(), size * size, what)?;

        let rows = memory::collect(cells.chunks_exact_mut(size).map(Mutex::new))?;
        let write = |from: usize, row: &Row<W>| row.write_to(&mut lock(&rows[from]), no_path);
        let mut task =
            FindRows::streamed(graph, memory::collect(0..size)?, &write, tuning, progress);
        (task.keeps_rows, task.core_bytes) = (true, LEAST_CORE_BYTES.max(bytes / CORE_SHARE));
        encode::climb(graph, &mut task, tuning, progress)?;

        let may_differ = symmetry::may_differ::<W>(task.plan());
        drop(task);
        if may_differ && self.is_undirected()? {
            let halves = cells.chunks_exact_mut(size).enumerate().map(|(from, row)| {
                let (lower, upper) = row.split_at_mut(from);
                (&[][..], lower, &*upper)
            });
            symmetry::mirror(halves, progress)?;
        }
        Ok(cells)
    }

    /// Whether each edge has a reverse edge that is no heavier. This reads all edges, because a plain matrix
    /// does not record which of them are shortest paths.
    fn is_undirected(&self) -> Result<bool, Error> {
        let (graph, reversed) = (self.adjacency(), self.adjacency().reversed(|weight| weight)?);
        let (mut lightest_back, mut is_undirected) =
            (memory::filled(None, self.node_count())?, true);
        for node in 0..self.node_count() {
            reversed.adjacency().for_each_edge(node, |other, &weight| {
                if lightest_back[other].is_none_or(|(owner, least)| owner != node || weight < least)
                {
                    lightest_back[other] = Some((node, weight));
                }
            });
            graph.for_each_edge(node, |other, weight| {
                is_undirected &= lightest_back[other]
                    .is_some_and(|(owner, back)| owner == node && back <= weight);
            });
        }
        Ok(is_undirected)
    }
}
