//! The routes between two nodes, lightest first.

mod guide;
pub(super) mod marks;
pub(super) mod yen;

use crate::graph::{between, named_path};
use crate::support::progress::Progress;
use crate::{Error, Key, Naming, SparseGraph, Weight};

/// One of the routes that [`SparseGraph::simple_paths`] gives.
///
/// ```
/// let graph = gridpaths::SparseGraph::from_edges(3, [(0, 1, 5), (1, 2, 7)])?;
/// let route = graph.simple_paths(0, 2)?.next().unwrap()?;
/// assert_eq!((route.total, route.nodes), (12, vec![0, 1, 2]));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Route<W, Node = usize> {
    /// The sum of its edges. Floats are added exactly and rounded once. If a cycle is negative by rounding
    /// alone, each of its edges counts as heavier by a few units in its last place.
    pub total: W,
    /// Its nodes, both ends included and none twice.
    pub nodes: Vec<Node>,
}

impl<W: Weight, N: Naming> SparseGraph<W, N> {
    /// Every route from one node to another that visits no node twice, lightest first.
    ///
    /// Each is found only when it is asked for, so `take(k)` gives the k shortest. Of parallel edges the
    /// lightest counts. From a node to itself there is one route, with no edges.
    ///
    /// # Errors
    ///
    /// A bad node, [`Error::NegativeCycle`] for one anywhere in the graph, or [`Error::TooLarge`]. An
    /// item is [`Error::Overflow`] if its total does not fit `W`. No item follows an error.
    ///
    /// # Complexity
    ///
    /// One search, which goes only as far from the source as the longest route that is asked for. A further
    /// route then takes about as long as walking it, and at worst a search for each of its nodes. Memory grows
    /// with the routes that have been given. The graph keeps two copies of its edges, and the buffers of a search.
    ///
    /// # Example
    ///
    /// The three best routes, and all that tie for best:
    ///
    /// ```
    /// let roads = [("a", "b", 1), ("b", "d", 2), ("a", "c", 2), ("c", "d", 2), ("a", "d", 3)];
    /// let roads = gridpaths::SparseGraph::from_named_edges(roads)?;
    /// let three: Vec<_> = roads.simple_paths("a", "d")?.take(3).collect::<Result<_, _>>()?;
    /// assert_eq!((three[2].total, &three[2].nodes), (4, &vec!["a", "c", "d"]));
    ///
    /// let best = three[0].total;
    /// let tied = roads.simple_paths("a", "d")?.take_while(|route| route.as_ref().is_ok_and(|route| route.total == best));
    /// assert_eq!(tied.count(), 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// Floats such as `0.1 + 0.2` and `0.3` tie without being equal. To get those too, compare with a
    /// tolerance.
    pub fn simple_paths(
        &self,
        from: impl Key<N>,
        to: impl Key<N>,
    ) -> Result<impl Iterator<Item = Result<Route<W, N::Node>, Error>>, Error> {
        let naming = &*self.naming;
        let ranked = between(naming, self.node_count(), &from, &to, |from, to| {
            self.alternatives(&Progress::default())?.ranked(from, to)
        })?;
        let (mut ranked, mut totals) = (Some(ranked), Vec::<W>::new());
        Ok(std::iter::from_fn(move || {
            let route = ranked.as_mut()?(&mut totals).and_then(|nodes| {
                let nodes = named_path(naming, &nodes)?;
                Ok(totals.pop().zip(nodes).map(|(total, nodes)| Route { total, nodes }))
            });
            route.inspect_err(|_| ranked = None).map_err(|error| naming.explain(error)).transpose()
        }))
    }
}
