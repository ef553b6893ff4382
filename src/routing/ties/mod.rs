//! The answers that involve all routes that tie for the shortest: their number, and betweenness.

mod brandes;
pub(crate) mod graph;
pub(super) mod search;
pub(super) mod tolerance;

use std::mem::replace;

use num_traits::{CheckedAdd, One, Zero};

use crate::graph::{Key, between};
use crate::support::memory;
use crate::support::progress::Progress;
use crate::{Error, Naming, SparseGraph, Weight};
use graph::{KnotPaths, TieGraph};

impl<W: Weight, N: Naming> SparseGraph<W, N> {
    /// The number of routes that tie for the shortest from one node to another, without listing them.
    ///
    /// It is 0 if there is no path, and 1 from a node to itself. Parallel edges make no more routes,
    /// and no route visits a node twice, even by edges of weight zero. Floats tie if their own rounding can
    /// explain the difference, as for `0.1 + 0.2` and `0.3`; whole numbers are taken as exact.
    ///
    /// # Errors
    ///
    /// - A bad node, [`Error::NegativeCycle`] for one anywhere in the graph, or [`Error::TooLarge`].
    /// - [`Error::Overflow`] if the count does not fit `C`. A `num_bigint::BigUint` holds any.
    /// - [`Error::ZeroCycle`] if the routes enter a *knot* with over a million ways through it. A knot is a
    ///   set of nodes that all reach each other around cycles of weight zero.
    ///
    /// # Complexity
    ///
    /// One search that stops just past the target, and an addition for each edge of a tied route and for each way
    /// through a knot. The graph keeps a copy of its edges.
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
        between(&*self.naming, self.node_count(), &from, &to, |from, to| {
            let progress = &Progress::default();
            let ties = self.alternatives(progress)?.ties((from, Some(to)), progress)?;
            count_paths(&ties, to)?.ok_or_else(|| Error::overflow(from, to))
        })
    }

    /// The betweenness centrality of each node, by node number.
    ///
    /// Each ordered pair of other nodes adds the share of its shortest routes that pass through the node.
    /// So the values of an undirected graph are twice those over unordered pairs; divide by
    /// (n − 1)(n − 2) to normalise. Routes tie as in [`count_shortest_paths`](Self::count_shortest_paths),
    /// and may be any number. The result has the same bits for any thread count and order of the edges.
    ///
    /// # Errors
    ///
    /// [`Error::NegativeCycle`], [`Error::ZeroCycle`] as for a count, or [`Error::TooLarge`]. Only a custom
    /// weight can get [`Error::Overflow`].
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
        let run = |progress: &Progress<'_>| {
            brandes::betweenness(self.alternatives(progress)?, self.node_count(), progress)
        };
        self.watcher.progress().follow(run).map_err(|error| self.naming.explain(error))
    }
}

/// The number of simple paths from the source of the ties to a node, or `None` if that does not fit `C`.
///
/// An overflow is passed on as `None` and is not an error at once, as it can happen in a dead end of a knot.
fn count_paths<C: Zero + One + CheckedAdd>(ties: &TieGraph, to: usize) -> Result<Option<C>, Error> {
    let sum = |a: &Option<C>, b: &Option<C>| a.as_ref()?.checked_add(b.as_ref()?);
    let zero = || Some(C::zero());
    let mut counts = memory::collect(std::iter::repeat_with(zero).take(ties.nodes.len()))?;
    counts[0] = Some(C::one());
    let mut knot_paths = KnotPaths::default();
    for (edges, mut knot) in ties.stages() {
        for onward in edges.chunk_by(|a, b| a.0 == b.0) {
            // Counts are dropped once used. Big integers would otherwise take memory quadratic in the route's length.
            let count = replace(&mut counts[onward[0].0 as usize], zero());
            for head in onward.iter().map(|&(_, head)| head as usize) {
                counts[head] = sum(&counts[head], &count);
            }
        }
        let entering = knot.nodes().map(|node| (node, replace(&mut counts[node], zero())));
        let entries = entering.filter(|(_, count)| !count.as_ref().is_some_and(C::is_zero));
        for (entry, count) in memory::collect(entries)? {
            for step in knot.paths_from(entry, &mut knot_paths)? {
                counts[step.node] = sum(&counts[step.node], &count);
            }
        }
    }
    let turn = ties.nodes.iter().position(|&node| node as usize == to);
    Ok(turn.map_or_else(zero, |turn| counts.swap_remove(turn)))
}
