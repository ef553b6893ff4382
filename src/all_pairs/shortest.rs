//! [`ShortestPaths`] and its lookups.

use std::fmt;

use super::hops::Hops;
use super::routes;
use super::trees::Trees;
use crate::graph::assert_node;
use crate::support::bits;
use crate::weight::rounding::Rounding;
use crate::{Plan, Row, Weight};

/// The distance and a route between every pair of nodes. It does not borrow the graph.
///
/// Two results are equal if their distances are. `Display` prints the distances as a table. When serde loads
/// a result, it solves the graph of the stored route edges again, to check the stored distances.
///
/// ```
/// let paths = gridpaths::Graph::from_edges(3, [(0, 1, 5), (1, 2, 7)])?.floyd_warshall()?;
/// assert_eq!(paths.to_string(), "  | 0 1  2
/// --+-------
/// 0 | 0 5 12
/// 1 | - 0  7
/// 2 | - -  0");
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone)]
pub struct ShortestPaths<W> {
    pub(super) rows: Vec<Row<W>>,
    pub(super) plan: Plan,
    /// How float sums were rounded, so that `add_edge` can round in the same way.
    pub(super) rounding: Rounding,
    pub(super) trees: Trees<W>,
    pub(super) hops: Hops<W>,
}

impl<W: Weight> ShortestPaths<W> {
    /// The least total weight of a path, or `None` if there is no path. It takes as long as [`Row::get`].
    ///
    /// # Panics
    ///
    /// If a node is out of range.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 1, 5), (1, 2, 7)])?.floyd_warshall()?;
    /// assert_eq!(paths.distance(0, 2), Some(12));
    /// assert_eq!(paths.distance(2, 2), Some(0));
    /// assert_eq!(paths.distance(2, 0), None);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn distance(&self, from: usize, to: usize) -> Option<W> {
        self.row(from).get(to)
    }

    /// The nodes of a shortest path, both ends included and none twice, or `None` if there is no path.
    ///
    /// It scans one row per node of the path. Zero-weight cycles or rounding can keep that scan from finding
    /// the route, as when the weight is a pair with a float. It then follows [`next_hop`](Self::next_hop).
    ///
    /// # Panics
    ///
    /// If a node is out of range.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 1, 5), (1, 2, 7)])?.floyd_warshall()?;
    /// assert_eq!(paths.path(0, 2), Some(vec![0, 1, 2]));
    /// assert_eq!(paths.path(1, 1), Some(vec![1]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[track_caller]
    pub fn path(&self, from: usize, to: usize) -> Option<Vec<usize>> {
        assert_node(from, self.node_count());
        assert_node(to, self.node_count());
        self.rows[from].at(to)?;
        let follow = |hop: &dyn Fn(usize) -> Option<usize>| {
            std::iter::successors(Some(from), |&node| hop(node)).collect()
        };
        if self.trees.has_all_routes() && !bits::contains(&self.rows[from].direct, to) {
            // The distance was added up along the search tree, so the route must follow the tree even through
            // a node that has a direct edge to the target.
            return Some(follow(&|node| {
                (node != to).then(|| self.trees.next_hop(&self.rows, node, to))
            }));
        }
        routes::walk(&self.rows, from, to).or_else(|| Some(follow(&|node| self.next_hop(node, to))))
    }

    /// The node after `from` on its [`path`](Self::path). It is `None` if there is no path or
    /// `from == to`. Following next hops always reaches `to`.
    ///
    /// The first few calls with the same `to` each walk a path. Then one pass over the edges finds every
    /// node's hop toward `to`, and later calls take O(1). The result keeps those hops, at four bytes each,
    /// and one copy of the edges that lie on shortest paths.
    ///
    /// # Panics
    ///
    /// If a node is out of range, or there is no memory for the hops.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 1, 5), (1, 2, 7)])?.floyd_warshall()?;
    /// assert_eq!(paths.next_hop(0, 2), Some(1));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn next_hop(&self, from: usize, to: usize) -> Option<usize> {
        assert_node(from, self.node_count());
        assert_node(to, self.node_count());
        self.hops.cached(from, to).or_else(|| self.find_hop(from, to))
    }

    fn find_hop(&self, from: usize, to: usize) -> Option<usize> {
        self.rows[from].at(to).filter(|_| from != to)?;
        if bits::contains(&self.rows[from].direct, to) {
            return Some(to);
        }
        let told = (!self.trees.has_all_routes()).then(|| self.hops.get(&self.rows, from, to));
        told.flatten().or_else(|| Some(self.trees.next_hop(&self.rows, from, to)))
    }

    /// All distances in row-major order, with `unreachable` where there is no path, in O(n²).
    ///
    /// ```
    /// let paths = gridpaths::Graph::from_edges(2, [(0, 1, 2.5)])?.floyd_warshall()?;
    /// assert_eq!(paths.to_flat(f64::INFINITY), [0.0, 2.5, f64::INFINITY, 0.0]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn to_flat(&self, unreachable: W) -> Vec<W> {
        let mut flat = Vec::with_capacity(self.node_count() * self.node_count());
        for row in &self.rows {
            flat.extend(row.iter().map(|distance| distance.unwrap_or_else(|| unreachable.clone())));
        }
        flat
    }

    /// The edges that are themselves shortest paths. They have the same distances as the graph.
    pub(crate) fn route_edges(&self) -> impl Iterator<Item = (usize, usize, W)> {
        let rows = self.rows.iter().enumerate();
        rows.flat_map(|(from, row)| {
            bits::members(&row.direct).map(move |to| (from, to, row.value(to).clone()))
        })
    }
}

impl<W> ShortestPaths<W> {
    /// The number of nodes.
    ///
    /// ```
    /// assert_eq!(gridpaths::Graph::<u8>::new(3)?.floyd_warshall()?.node_count(), 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn node_count(&self) -> usize {
        self.rows.len()
    }

    /// The distances from one node, in O(1).
    ///
    /// # Panics
    ///
    /// If the node is out of range.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 1, 5), (1, 2, 7)])?.floyd_warshall()?;
    /// assert!(paths.row(1).iter().eq([None, Some(0), Some(7)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn row(&self, from: usize) -> &Row<W> {
        assert_node(from, self.node_count());
        &self.rows[from]
    }

    /// The distances from each node, in order.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 1, 5), (1, 2, 7)])?.floyd_warshall()?;
    /// let diameter = paths.rows().flat_map(|row| row.iter().flatten()).max();
    /// assert_eq!(diameter, Some(12));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn rows(&self) -> std::slice::Iter<'_, Row<W>> {
        self.rows.iter()
    }

    /// How the result was found. See [`Plan`] for an example.
    #[must_use]
    pub fn plan(&self) -> Plan {
        self.plan
    }
}

impl<W: Weight> PartialEq for ShortestPaths<W> {
    fn eq(&self, other: &Self) -> bool {
        self.rows == other.rows
    }
}

impl<W: Weight + Eq> Eq for ShortestPaths<W> {}

impl<W: Weight + fmt::Debug> fmt::Debug for ShortestPaths<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ShortestPaths")
            .field("rows", &self.rows)
            .field("plan", &self.plan())
            .finish_non_exhaustive()
    }
}
