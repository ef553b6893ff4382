//! Searches of a [`SparseGraph`]: from some nodes, toward them, or for one pair.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, OnceLock};

use super::alternatives::{self, Alternatives};
use super::network::{self, Routes};
use super::search_tree::Branches;
use crate::encode::Tuning;
use crate::graph::{Adjacency, EdgeNumbers, between, named_path, numbers};
use crate::support::progress::Progress;
use crate::weight::erased::Weights;
use crate::{Error, Key, Naming, SearchTree, SparseGraph, Weight};

/// Whether a search follows the edges or goes against them.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orientation {
    From,
    Toward,
}

impl Orientation {
    /// An error of the graph that was searched, as one of the user's.
    fn restore(self, error: Error) -> Error {
        if self == Self::Toward { error.reversed() } else { error }
    }
}

/// What the calls on a graph have prepared, each when it was first needed. A panic cannot leave one
/// half changed: it loses only the buffers of that search.
#[derive(Default)]
pub(crate) struct Networks {
    forward: Cached<Searched>,
    backward: Cached<Searched>,
    alternatives: Cached<Box<dyn Alternatives>>,
}

/// The graph in one orientation, and the numbers of the edges in its lists.
struct Searched {
    routes: Box<dyn Routes>,
    numbers: Arc<EdgeNumbers>,
}

type Cached<T> = OnceLock<AssertUnwindSafe<T>>;

fn get_or_prepare<T>(
    cache: &Cached<T>,
    prepare: impl FnOnce() -> Result<T, Error>,
) -> Result<&T, Error> {
    if let Some(prepared) = cache.get() {
        return Ok(&prepared.0);
    }
    // Not inside the lock: a thread that waits for rayon may take up another search of this graph.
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
        self.grow(Orientation::From, sources, None)
    }

    /// [`search`](Self::search), for only the nodes at a distance of at most `limit`.
    ///
    /// It costs in proportion to that area. With negative edges, it looks further by as much as any
    /// path can fall, and for a custom weight at all that the sources reach.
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
        self.grow(Orientation::From, sources, Some(limit))
    }

    /// [`search`](Self::search) against the edges: from each node to the nearest of `targets`, which
    /// the tree calls its source.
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
        self.grow(Orientation::Toward, targets, None)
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
        self.grow(Orientation::Toward, targets, Some(limit))
    }

    /// The least total weight from one node to another, or `None` if there is no path.
    ///
    /// It stops as soon as it can, and for a built-in weight searches from both ends. From a few dozen pairs on roads, a
    /// [`router`](Self::router) is faster.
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
            self.searched(Orientation::From)?.routes.distance(from, to)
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
            named_path(&*self.naming, &self.searched(Orientation::From)?.routes.path(from, to)?)
        })
    }

    fn grow(
        &self,
        direction: Orientation,
        sources: impl IntoIterator<Item: Key<N>>,
        limit: Option<W>,
    ) -> Result<SearchTree<W, N>, Error> {
        let sources = numbers(&*self.naming, sources, self.node_count())?;
        limit.as_ref().map(Error::unless_nan).transpose()?;
        let (mut distances, slot) = (Vec::<W>::new(), limit.as_slice());
        let limit = limit.is_some().then_some(&slot as &dyn Weights);
        let explain = |error: Error| self.naming.explain(direction.restore(error));
        let Searched { routes, numbers } = self.searched(direction).map_err(explain)?;
        let tree = routes.tree(&sources, limit, &mut distances).map_err(explain)?;
        let branches = Branches::new(tree, direction, Arc::clone(numbers), self.node_count())?;
        Ok(SearchTree { branches, distances, naming: Arc::clone(&self.naming) })
    }

    fn searched(&self, direction: Orientation) -> Result<&Searched, Error> {
        let prepare = |edges: Adjacency<'_, W>, numbers: &Arc<EdgeNumbers>| {
            let routes = network::prepare(edges, &[], Tuning::default(), &Progress::default())?;
            Ok(Searched { routes, numbers: Arc::clone(numbers) })
        };
        let Networks { forward, backward, .. } = self.networks();
        match direction {
            Orientation::From => {
                get_or_prepare(forward, || prepare(self.adjacency(), self.edge_numbers()))
            }
            Orientation::Toward => get_or_prepare(backward, || {
                let reversed =
                    SparseGraph::from_numbered_edges(self.node_count(), self.reversed_edges(), 0)?;
                prepare(reversed.adjacency(), reversed.edge_numbers())
            }),
        }
    }

    pub(super) fn alternatives(
        &self,
        progress: &Progress<'_>,
    ) -> Result<&(dyn Alternatives + 'static), Error> {
        let prepare = || alternatives::prepare(self.adjacency(), progress);
        get_or_prepare(&self.networks().alternatives, prepare).map(|alternatives| &**alternatives)
    }
}
