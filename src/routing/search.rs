//! Searches of a [`SparseGraph`]: from some nodes, toward them, or for one pair.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use super::alternatives::{self, Alternatives};
use super::network::{self, Routes};
use crate::encode::Tuning;
use crate::graph::{EdgeNumbers, between, named_path, numbers};
use crate::support::progress::Progress;
use crate::weight::erased::Weights;
use crate::{Error, Key, Naming, Numbers, SearchTree, SparseGraph, Weight};

/// The copies of a graph that its calls have prepared, each on first use. A panic cannot leave one half
/// changed: it loses only the buffers of that search.
#[derive(Default)]
pub(crate) struct Networks {
    /// The graph, and the reversed graph.
    searched: [Cached<Numbered>; 2],
    alternatives: Cached<Box<dyn Alternatives>>,
}

/// A network, and the numbers of the edges in its lists.
type Numbered = (Box<dyn Routes>, Arc<EdgeNumbers>);

type Cached<T> = OnceLock<AssertUnwindSafe<T>>;

fn get_or_prepare<T>(
    cache: &Cached<T>,
    prepare: impl FnOnce() -> Result<T, Error>,
) -> Result<&T, Error> {
    if let Some(prepared) = cache.get() {
        return Ok(&prepared.0);
    }
    // This runs outside the lock. A thread that waits for rayon may start another search of this graph, and deadlock.
    let prepared = AssertUnwindSafe(prepare()?);
    Ok(&cache.get_or_init(|| prepared).0)
}

impl<W: Weight, N: Naming> SparseGraph<W, N> {
    /// The distance and the route to each node from the nearest of `sources`, which may repeat.
    ///
    /// # Errors
    ///
    /// - [`Error::NodeOutOfRange`] or [`Error::UnknownLabel`] for a source.
    /// - [`Error::NegativeCycle`] for one anywhere in the graph.
    /// - [`Error::Overflow`] if a distance does not fit `W`, and [`Error::TooLarge`].
    ///
    /// # Complexity
    ///
    /// O(m log n) for the n nodes and m edges that it reaches. The graph's first search also checks
    /// and copies all edges, and runs Bellman–Ford if one is negative. The graph keeps that copy, and
    /// O(nodes) of buffers for each search that runs at the same time.
    ///
    /// # Example
    ///
    /// The nearest of two depots:
    ///
    /// ```
    /// let road = [(0, 1, 4), (1, 2, 4), (2, 3, 3)];
    /// let road = gridpaths::SparseGraph::from_edges(4, road)?.to_undirected()?;
    /// let depots = road.search([0, 3])?;
    /// assert_eq!((depots.source(1), depots.distance(1)), (Some(0), Some(4)));
    /// assert_eq!(depots.path(2), Some(vec![3, 2]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn search(
        &self,
        sources: impl IntoIterator<Item: Key<N>>,
    ) -> Result<SearchTree<W, N>, Error> {
        self.grow(false, sources, None)
    }

    /// [`search`](Self::search), for only the nodes at a distance of at most `limit`.
    ///
    /// It costs in proportion to that area. With negative edges the search continues past the limit,
    /// because a later edge may bring a total back under it. It goes as much farther as the most negative path
    /// weighs, and for a custom weight it visits all that the sources reach.
    ///
    /// # Errors
    ///
    /// Those of [`search`](Self::search), though a distance past the limit cannot overflow, and
    /// [`Error::InvalidArgument`] if the limit is NaN.
    ///
    /// ```
    /// let road = gridpaths::SparseGraph::from_edges(4, [(0, 1, 4), (1, 2, 4), (2, 3, 3)])?;
    /// assert!(road.search_within([0], 8)?.reached().eq([(0, 0), (1, 4), (2, 8)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn search_within(
        &self,
        sources: impl IntoIterator<Item: Key<N>>,
        limit: W,
    ) -> Result<SearchTree<W, N>, Error> {
        self.grow(false, sources, Some(limit))
    }

    /// [`search`](Self::search) against the edges: from each node to the nearest of `targets`.
    /// [`SearchTree::source`] then gives that target.
    ///
    /// # Errors
    ///
    /// Those of [`search`](Self::search).
    ///
    /// ```
    /// let one_way = gridpaths::SparseGraph::from_edges(3, [(0, 1, 4), (1, 2, 4)])?;
    /// let hospital = one_way.search_toward([2])?;
    /// assert_eq!((hospital.distance(0), hospital.path(0)), (Some(8), Some(vec![0, 1, 2])));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn search_toward(
        &self,
        targets: impl IntoIterator<Item: Key<N>>,
    ) -> Result<SearchTree<W, N>, Error> {
        self.grow(true, targets, None)
    }

    /// [`search_toward`](Self::search_toward), for only the nodes at a distance of at most `limit`.
    ///
    /// # Errors
    ///
    /// Those of [`search_within`](Self::search_within).
    ///
    /// ```
    /// let one_way = gridpaths::SparseGraph::from_edges(3, [(0, 1, 4), (1, 2, 4)])?;
    /// assert!(one_way.search_toward_within([2], 5)?.reached().eq([(2, 0), (1, 4)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn search_toward_within(
        &self,
        targets: impl IntoIterator<Item: Key<N>>,
        limit: W,
    ) -> Result<SearchTree<W, N>, Error> {
        self.grow(true, targets, Some(limit))
    }

    /// The least total weight from one node to another, or `None` if there is no path.
    ///
    /// It stops as soon as it can, and for a built-in weight searches from both ends. For more than a few
    /// dozen pairs on roads, a [`router`](Self::router) is faster.
    ///
    /// # Errors
    ///
    /// Those of [`search`](Self::search), with [`Error::Overflow`] only for this pair.
    ///
    /// ```
    /// let graph = gridpaths::SparseGraph::from_edges(3, [(0, 1, 5), (1, 2, -2), (0, 2, 4)])?;
    /// assert_eq!((graph.distance(0, 2)?, graph.distance(2, 0)?), (Some(3), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn distance(&self, from: impl Key<N>, to: impl Key<N>) -> Result<Option<W>, Error> {
        between(&*self.naming, self.node_count(), &from, &to, |from, to| {
            self.searched(false)?.0.distance((from, to), &Progress::default())
        })
    }

    /// The nodes along a shortest path, both ends included, or `None` if there is no path.
    ///
    /// # Errors
    ///
    /// Those of [`distance`](Self::distance), which takes as long.
    ///
    /// ```
    /// let graph = gridpaths::SparseGraph::from_edges(3, [(0, 1, 5), (1, 2, -2), (0, 2, 4)])?;
    /// assert_eq!(graph.path(0, 2)?, Some(vec![0, 1, 2]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn path(&self, from: impl Key<N>, to: impl Key<N>) -> Result<Option<Vec<N::Node>>, Error> {
        between(&*self.naming, self.node_count(), &from, &to, |from, to| {
            named_path(&*self.naming, &self.searched(false)?.0.path::<W>(from, to)?)
        })
    }

    /// If it `is_reversed`, the search goes against the edges.
    fn grow(
        &self,
        is_reversed: bool,
        sources: impl IntoIterator<Item: Key<N>>,
        limit: Option<W>,
    ) -> Result<SearchTree<W, N>, Error> {
        let sources = numbers(&*self.naming, sources, self.node_count())?;
        limit.as_ref().map(Error::unless_nan).transpose()?;
        let (mut distances, slot) = (Vec::<W>::new(), limit.as_slice());
        let limit = limit.is_some().then_some(&slot as &dyn Weights);
        let explain =
            |error: Error| self.naming.explain(if is_reversed { error.reversed() } else { error });
        let (routes, numbers) = self.searched(is_reversed).map_err(explain)?;
        let branches = routes.tree(&sources, limit, &mut distances).map_err(explain)?;
        let (numbers, naming) = (Arc::clone(numbers), Arc::clone(&self.naming));
        Ok(SearchTree { branches, distances, numbers, naming, is_reversed })
    }

    fn searched(&self, is_reversed: bool) -> Result<&Numbered, Error> {
        get_or_prepare(&self.networks().searched[usize::from(is_reversed)], || {
            let reverse =
                || SparseGraph::from_numbered_edges(self.node_count(), self.reversed_edges(), 0);
            let graph =
                if is_reversed { reverse()? } else { self.clone().with_naming(Arc::new(Numbers)) };
            let routes =
                network::prepare(graph.adjacency(), &[], Tuning::default(), &Progress::default())?;
            Ok((routes, Arc::clone(graph.edge_numbers())))
        })
    }

    pub(super) fn alternatives(
        &self,
        progress: &Progress<'_>,
    ) -> Result<&(dyn Alternatives + 'static), Error> {
        let prepare = || alternatives::prepare(self.adjacency(), progress);
        get_or_prepare(&self.networks().alternatives, prepare).map(|alternatives| &**alternatives)
    }
}
