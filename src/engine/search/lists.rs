//! [`SearchLists`], a graph stored as adjacency lists of lane values, with reusable buffers for searching it.

use std::sync::Arc;

use super::Search;
use super::custom::Lookahead;
use super::ring::BUCKETS;
use crate::Error;
use crate::engine::Edges;
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::parallel::Spares;
use crate::support::progress::Progress;
use crate::support::{memory, order};

/// Says whether a search may stop at a node that it has settled, with this distance.
pub(crate) type IsLast<'a, V> = dyn FnMut(usize, &V) -> bool + 'a;

type RowReader<'a, V, E> = dyn FnMut(usize, &[V]) -> Result<(), E> + 'a;

#[derive(Clone)]
pub(crate) struct SearchLists<L: Lane> {
    pub(crate) lane: L,
    pub(crate) edges: Lists<L::Value>,
    pub(super) lookahead: Option<Arc<Lookahead<L::Value>>>,
    /// Finished searches, kept for reuse so that a small search need not initialise a buffer for every node.
    pub(crate) spares: Spares<Search<L>>,
}

impl<L: Lane> SearchLists<L> {
    /// Each pair in `closed`, which must be sorted, gets a placeholder edge of "no path". A later edit can
    /// give that edge a weight.
    pub(crate) fn new(
        lane: L,
        graph: &dyn Edges<L::Value>,
        closed: &[(u32, u32)],
        lookahead: Option<&[L::Value]>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let (size, mut ticker) = (graph.unweighted().size(), progress.ticker());
        lane.ensure_room(size.edges)?;
        let edges = match closed.is_empty().then(|| graph.all_at_once()).transpose()?.flatten() {
            Some(edges) => edges,
            None => Lists::with_closed(
                size.nodes,
                size.edges,
                closed,
                &lane.none(),
                |from, entries| {
                    let before = entries.len();
                    graph.append_edges(from, entries)?;
                    ticker.tick(1 + entries.len() - before)
                },
            )?,
        };
        let prepare = |onward: &[L::Value]| -> Result<_, Error> {
            let ranks = order::component_ranks(&edges.without_values()?, progress)?;
            Ok(Arc::new(Lookahead { onward: memory::copied(onward)?, ranks }))
        };
        let lookahead = lookahead.map(prepare).transpose()?;
        Ok(Self { lookahead, ..Self::of(lane, edges) })
    }

    /// No edge may be negative.
    pub(crate) fn of(lane: L, edges: Lists<L::Value>) -> Self {
        Self { lane, edges, lookahead: None, spares: Spares::new() }
    }

    /// Runs a whole search from each list of `starts`, and calls `read` with each row.
    pub(crate) fn search_each<E: From<Error>>(
        &self,
        starts: &Lists<L::Value>,
        progress: &Progress<'_>,
        read: &mut RowReader<'_, L::Value, E>,
    ) -> Result<(), E> {
        let mut search = self.take_search()?;
        for index in 0..starts.len() {
            self.explore(&mut search, starts.get(index), None, None, progress)?;
            read(index, search.distances())?;
        }
        self.spares.put(search);
        Ok(())
    }

    /// [Explores](Self::explore) with a spare search, and calls `read` with the finished search.
    #[inline]
    pub(crate) fn search<T>(
        &self,
        sources: &[(u32, L::Value)],
        reach: Option<L::Value>,
        is_last: Option<&mut IsLast<'_, L::Value>>,
        progress: &Progress<'_>,
        read: impl FnOnce(&Search<L>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut search = self.take_search()?;
        self.explore(&mut search, sources, reach, is_last, progress)?;
        let outcome = read(&search);
        self.spares.put(search);
        outcome
    }

    /// A list of one source, which starts at distance zero.
    pub(crate) fn source(&self, node: usize) -> [(u32, L::Value); 1] {
        [(id(node), self.lane.unit())]
    }

    /// Whether nearly all edges of a sample are light enough for the ring's buckets. If many are not, buckets
    /// only add work.
    pub(crate) fn seem_light(&self) -> bool {
        const SAMPLED: usize = 64;
        let entries = self.edges.entries();
        let sample = entries.iter().step_by(entries.len().div_ceil(SAMPLED).max(1));
        L::IS_WHOLE
            && sample.filter(|(_, value)| L::whole(value) >= BUCKETS as u64).count() <= SAMPLED / 8
    }

    pub(crate) fn take_search(&self) -> Result<Search<L>, Error> {
        let new = || {
            let mut search = Search::new(self.lane, self.edges.len())?;
            if self.seem_light() {
                search.expect_light_edges()?;
            }
            Ok(search)
        };
        let search = self.spares.take().map_or_else(new, Ok)?;
        self.ensure_room_for_searches(1).map(|()| search)
    }

    /// Checks that there is memory for `count` searches at once. Each holds two values for every node: its
    /// distance, and its key or a copy of the distance.
    pub(crate) fn ensure_room_for_searches(&self, count: usize) -> Result<(), Error> {
        self.lane.ensure_room(count * 2 * self.edges.len())
    }

    /// Searches from all `sources` at once, each with its starting distance, until `is_last` returns true for
    /// a settled node. It may leave out any path that is worse than `reach`.
    #[inline(never)]
    pub(crate) fn explore(
        &self,
        search: &mut Search<L>,
        sources: &[(u32, L::Value)],
        reach: Option<L::Value>,
        mut is_last: Option<&mut IsLast<'_, L::Value>>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        search.clear(reach.unwrap_or_else(|| self.lane.none()));
        if const { !L::CAN_REGROUP } {
            return self.explore_custom(search, sources, is_last, progress);
        }
        for (source, start) in sources {
            search.seed(*source as usize, start.clone());
        }
        let mut ticker = progress.ticker();
        while let Some(node) = search.settle() {
            if is_last.as_mut().is_some_and(|is_last| is_last(node, &search.distances()[node])) {
                break;
            }
            let edges = self.edges.get(node);
            search.relax(node, edges, |reached, _| self.edges.prefetch(reached));
            ticker.tick(1 + edges.len())?;
        }
        Ok(())
    }
}

/// The trees of best paths in a graph, whatever its lane.
pub(crate) trait Forest: Send + Sync {
    /// For each node that `root` reaches, the one before it.
    fn parents(&self, root: usize) -> Result<Vec<u32>, Error>;
}

impl<L: Lane> Forest for SearchLists<L> {
    fn parents(&self, root: usize) -> Result<Vec<u32>, Error> {
        let copy = |search: &Search<L>| memory::copied(search.parents());
        self.search(&self.source(root), None, None, &Progress::default(), copy)
    }
}
