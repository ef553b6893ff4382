//! [`Row`], the distances from one node.

use std::fmt;

use crate::bits::{self, Set};
use crate::graph::assert_node;

/// The distances from one node to every node, itself included.
///
/// ```
/// let paths = gridpaths::Graph::from_edges(3, [(0, 2, 7)])?.floyd_warshall()?;
/// let eccentricity = paths.row(0).reachable().map(|(_, distance)| distance).max();
/// assert_eq!(eccentricity, Some(7));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone)]
pub struct Row<W> {
    /// Arbitrary where there is no path.
    pub(crate) values: Vec<W>,
    pub(crate) reached: Set,
    /// The nodes to which the direct edge is a best path. Routes are made of these edges.
    pub(crate) direct: Set,
}

impl<W: Clone> Row<W> {
    /// The distance to a node, or `None` if there is no path, in O(1).
    ///
    /// # Panics
    ///
    /// If the node is out of range.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 2, 7)])?.floyd_warshall()?;
    /// assert_eq!(paths.row(0).get(2), Some(7));
    /// assert_eq!(paths.row(0).get(1), None);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn get(&self, to: usize) -> Option<W> {
        assert_node(to, self.values.len());
        self.at(to).cloned()
    }

    /// The distance to each node in order, with `None` where there is no path.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 2, 7)])?.floyd_warshall()?;
    /// assert!(paths.row(0).iter().eq([Some(0), None, Some(7)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<W>> + DoubleEndedIterator {
        (0..self.values.len()).map(|to| self.at(to).cloned())
    }

    /// Each node that there is a path to, in order, with its distance.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 2, 7)])?.floyd_warshall()?;
    /// assert!(paths.row(0).reachable().eq([(0, 0), (2, 7)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn reachable(&self) -> impl Iterator<Item = (usize, W)> {
        bits::members(&self.reached).map(|to| (to, self.values[to].clone()))
    }
}

impl<W> Row<W> {
    /// A row with no values yet.
    pub(crate) fn unfilled(node_count: usize) -> Self {
        Self { values: Vec::new(), reached: Set::new(node_count), direct: Set::new(0) }
    }

    #[inline]
    pub(crate) fn at(&self, to: usize) -> Option<&W> {
        bits::contains(&self.reached, to).then(|| &self.values[to])
    }
}

impl<W: PartialEq> Row<W> {
    /// Marks the edges that are themselves best paths, given the graph's row for the same node.
    pub(crate) fn mark_direct_edges(&mut self, from: usize, (present, weights): (&[u64], &[W])) {
        self.direct = Set::new(weights.len());
        for (index, (direct, &present)) in self
            .direct
            .iter_mut()
            .zip(present)
            .enumerate()
            .filter(|(_, (_, present))| **present != 0)
        {
            let run = index * 64..weights.len().min(index * 64 + 64);
            *direct = bits::where_equal(present, &weights[run.clone()], &self.values[run]);
        }
        bits::remove(&mut self.direct, from);
    }
}

impl<W: Clone + PartialEq> PartialEq for Row<W> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<W: Clone + Eq> Eq for Row<W> {}

impl<W: Clone + fmt::Debug> fmt::Debug for Row<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
