//! What takes every tied route into account: their number, and betweenness.
#![allow(clippy::needless_pass_by_value, reason = "keys read best by value")]

use num_traits::{CheckedAdd, One, Zero};

use crate::graph::Key;
use crate::support::lists::Lists;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::{Error, Naming, SparseGraph, Weight};

impl<W: Weight, N: Naming> SparseGraph<W, N> {
    /// The number of routes that tie for the shortest from one node to another, without listing them.
    ///
    /// It is 0 if there is no path, and 1 from a node to itself. Parallel edges make no more routes.
    /// Floats tie if their own rounding can explain the difference, as for `0.1 + 0.2` and `0.3`.
    /// Nodes are given as in the other calls: see [`Naming`].
    ///
    /// # Errors
    ///
    /// - A bad node, [`Error::NegativeCycle`] for one anywhere in the graph, or [`Error::TooLarge`].
    /// - [`Error::Overflow`] if the count does not fit `C`. A `num_bigint::BigUint` holds any.
    /// - [`Error::ZeroCycle`] if one lies on those routes. [`simple_paths`](Self::simple_paths) can still list them.
    ///
    /// # Complexity
    ///
    /// One search, and an addition for each edge of a tied route. The graph keeps a copy of its edges.
    ///
    /// # Example
    ///
    /// ```
    /// let block = [(0, 1, 0.1), (1, 3, 0.2), (0, 2, 0.15), (2, 3, 0.15), (0, 3, 0.31)];
    /// let block = gridpaths::SparseGraph::from_edges(4, block)?;
    /// assert_eq!(block.count_shortest_paths::<u64>(0, 3)?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn count_shortest_paths<C>(&self, from: impl Key<N>, to: impl Key<N>) -> Result<C, Error>
    where
        C: Zero + One + CheckedAdd,
    {
        let (naming, node_count) = (&*self.naming, self.node_count());
        let (from, to) = (from.number(naming, node_count)?, to.number(naming, node_count)?);
        self.alternatives(&Progress::default())
            .and_then(|graph| {
                count_paths(&graph.ties_between(from, to)?)?
                    .ok_or_else(|| Error::overflow(from, to))
            })
            .map_err(|error| naming.explain(error))
    }

    /// How much each node lies between the others, by node number.
    ///
    /// Each ordered pair of other nodes adds the share of its shortest routes that pass through the node.
    /// So the values of an undirected graph are twice those over unordered pairs; divide by
    /// (n − 1)(n − 2) to normalise. Routes tie as in [`count_shortest_paths`](Self::count_shortest_paths),
    /// and may be any number. The result has the same bits for any thread count and order of the edges.
    ///
    /// # Errors
    ///
    /// [`Error::NegativeCycle`], [`Error::ZeroCycle`] for one that another node reaches, or
    /// [`Error::TooLarge`]. Only a type with just its own addition can get [`Error::Overflow`].
    ///
    /// Road data often has edges of length zero. Build the graph again from its [`edges`](Self::edges)
    /// with the least unit for those, as in `weight.max(1)`, and read the labels from the new graph.
    ///
    /// # Complexity
    ///
    /// A search from each node, on rayon's current pool, with O(nodes + edges) of memory for each thread.
    /// Floats are added exactly, which is about ten times slower if they differ in size by over 10¹⁸.
    ///
    /// # Example
    ///
    /// The most central stop:
    ///
    /// ```
    /// let lines = [("west", "hub", 4), ("hub", "east", 3), ("hub", "north", 5)];
    /// let lines = gridpaths::SparseGraph::from_named_edges(lines)?.to_undirected()?;
    /// let ranked = lines.labels().iter().zip(lines.betweenness()?);
    /// assert_eq!(ranked.max_by(|a, b| a.1.total_cmp(&b.1)), Some((&"hub", 6.0)));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn betweenness(&self) -> Result<Vec<f64>, Error> {
        let share_out =
            |progress: &Progress<'_>| self.alternatives(progress)?.betweenness(progress);
        self.watcher.progress().follow(share_out).map_err(|error| self.naming.explain(error))
    }
}

/// The paths from the first node to the last, given the nodes before each, unless they are too many.
/// All nodes lead to the last, so none has more.
fn count_paths<C: Zero + One + CheckedAdd>(before: &Lists<()>) -> Result<Option<C>, Error> {
    let mut last_uses = memory::filled(0, before.len())?;
    before.edges().for_each(|(node, tail, ())| last_uses[tail as usize] = node as usize);
    let mut counts: Vec<C> = memory::with_capacity(before.len())?;
    for node in 0..before.len() {
        let mut count = if node == 0 { C::one() } else { C::zero() };
        for tail in before.get(node).iter().map(|&(tail, ())| tail as usize) {
            let Some(sum) = count.checked_add(&counts[tail]) else { return Ok(None) };
            count = sum;
            // Big integers would otherwise take memory by the square of the route's length.
            if last_uses[tail] == node {
                counts[tail] = C::zero();
            }
        }
        counts.push(count);
    }
    Ok(Some(counts.pop().unwrap_or_else(C::zero)))
}
