//! A graph that is kept for searches: for a few sources, or where elimination cannot shrink it.

use std::sync::{Arc, OnceLock};

use super::Lookahead;
use crate::Error;
use crate::engine::plan::cost::search_nanos;
use crate::engine::plan::sample::{Sample, Size};
use crate::engine::{BUCKETS, Edges, Search, Spread};
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::parallel::{self, Spares, real};
use crate::support::progress::Progress;
use crate::support::{memory, order};

type RowReader<'a, V, E> = dyn FnMut(usize, &[V]) -> Result<(), E> + 'a;

#[derive(Clone)]
pub(crate) struct SearchLists<L: Lane> {
    pub(crate) lane: L,
    pub(crate) edges: Lists<L::Value>,
    lookahead: Option<Arc<Lookahead<L::Value>>>,
    /// They spare a small search the cost of clearing a buffer for every node.
    pub(crate) spares: Spares<Search<L>>,
    reversed: OnceLock<Box<Self>>,
}

impl<L: Lane> SearchLists<L> {
    /// The pairs that are `closed`, in order, get an edge of "no path", which an edit can open.
    pub(crate) fn new(
        lane: L,
        graph: &dyn Edges<L::Value>,
        closed: &[(u32, u32)],
        lookahead: Option<&[L::Value]>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        lane.ensure_room(graph.edge_count())?;
        let (nodes, mut ticker) = (0..graph.node_count(), progress.ticker());
        let edges = match closed.is_empty().then(|| graph.all_at_once()).transpose()?.flatten() {
            Some(edges) => edges,
            None => Lists::with_closed(
                nodes.len(),
                graph.edge_count(),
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
            Ok(Arc::new(Lookahead { onward: memory::collect(onward.iter().cloned())?, ranks }))
        };
        let lookahead = lookahead.map(prepare).transpose()?;
        Ok(Self { lookahead, ..Self::of(lane, edges) })
    }

    /// No edge may be negative.
    pub(crate) fn of(lane: L, edges: Lists<L::Value>) -> Self {
        Self { lane, edges, lookahead: None, spares: Spares::new(), reversed: OnceLock::new() }
    }

    /// The same with every edge turned round, which is made when it is first needed. It has no
    /// lookahead, so only a graph without one can be searched that way.
    pub(crate) fn reversed(&self, progress: &Progress<'_>) -> Result<&Self, Error> {
        if let Some(reversed) = self.reversed.get() {
            return Ok(reversed);
        }
        self.lane.ensure_room(self.edges.entry_count())?;
        let reversed = Self::of(self.lane, self.edges.reversed(progress)?);
        Ok(self.reversed.get_or_init(|| Box::new(reversed)))
    }

    /// The same with no self-loops, only the best of parallel edges, and each list in order. Nothing
    /// that is found in it depends on the order in which the edges were given.
    pub(crate) fn simplified(self, progress: &Progress<'_>) -> Result<Self, Error> {
        self.lane.ensure_room(self.edges.entry_count())?;
        let mut edges = Lists::with_capacity(self.edges.len(), self.edges.entry_count())?;
        let (mut list, mut ticker) = (Vec::new(), progress.ticker());
        for from in 0..self.edges.len() {
            memory::extend(
                &mut list,
                self.edges.get(from).iter().filter(|&&(to, _)| to != id(from)).cloned(),
            )?;
            ticker.tick(1 + list.len())?;
            list.sort_unstable_by_key(|&(to, _)| to);
            list.dedup_by(|later, kept| {
                let is_parallel = later.0 == kept.0;
                if is_parallel {
                    L::keep_better(&mut kept.1, later.1.clone());
                }
                is_parallel
            });
            edges.push(list.drain(..))?;
        }
        Ok(Self { lookahead: self.lookahead, ..Self::of(self.lane, edges) })
    }

    /// Gives all edges from one node to another this value.
    pub(crate) fn set_edge(&mut self, from: usize, to: usize, value: &L::Value) {
        self.edges.set_values(from, id(to), value);
        if let Some(reversed) = self.reversed.get_mut() {
            reversed.set_edge(to, from, value);
        }
    }

    /// The threads worth waking for searches from so many sources.
    pub(crate) fn workers_for(&self, source_count: usize) -> usize {
        let whole = Size { nodes: self.edges.len(), edges: self.edges.entry_count() };
        let nanos = search_nanos::<L>(Sample::shallow(whole, Spread::Any));
        parallel::workers_for(real(source_count) * nanos)
    }

    /// Runs a whole search from each list of `starts`, and has each row `read`.
    pub(crate) fn search_each<E: From<Error>>(
        &self,
        starts: &Lists<L::Value>,
        progress: &Progress<'_>,
        read: &mut RowReader<'_, L::Value, E>,
    ) -> Result<(), E> {
        let mut search = self.take_search()?;
        for index in 0..starts.len() {
            let sources =
                starts.get(index).iter().map(|(node, value)| (*node as usize, value.clone()));
            search.start(sources, self.lane.none());
            self.explore(&mut search, never, progress)?;
            read(index, search.distances())?;
        }
        self.spares.put(search);
        Ok(())
    }

    /// Searches within `reach` until a node `is_last`, and has the outcome `read`. With a lookahead, rounding can
    /// improve a node after its turn, so the search goes on to the end.
    #[inline]
    pub(crate) fn search<T, E: From<Error>>(
        &self,
        sources: impl IntoIterator<Item = (usize, L::Value)>,
        reach: Option<L::Value>,
        is_last: impl FnMut(usize, &L::Value) -> bool,
        progress: &Progress<'_>,
        read: impl FnOnce(&Search<L>) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut search = self.take_search()?;
        search.start(sources, reach.unwrap_or_else(|| self.lane.none()));
        self.explore(&mut search, is_last, progress)?;
        let outcome = read(&search);
        self.spares.put(search);
        outcome
    }

    /// A search to the end, for the caller to keep.
    pub(crate) fn whole_search(&self, source: usize) -> Result<Search<L>, Error> {
        let mut search = self.take_search()?;
        search.start([(source, self.lane.unit())], self.lane.none());
        self.explore(&mut search, never, &Progress::default()).map(|()| search)
    }

    /// The value of all edges, if they have one.
    pub(crate) fn common_value(&self) -> Option<&L::Value> {
        let ((_, first), others) = self.edges.entries().split_first()?;
        others.iter().all(|(_, value)| L::ties(value, first)).then_some(first)
    }

    /// Whether nearly all edges of a sample have a bucket. Where many have none, buckets only add work.
    pub(crate) fn seem_light(&self) -> bool {
        const SAMPLED: usize = 64;
        let entries = self.edges.entries();
        let sample = entries.iter().step_by(entries.len().div_ceil(SAMPLED).max(1));
        L::IS_WHOLE
            && sample.filter(|(_, value)| L::whole(value) >= BUCKETS as u64).count() <= SAMPLED / 8
    }

    pub(crate) fn take_search(&self) -> Result<Search<L>, Error> {
        let new = || {
            let mut search = Search::new(self.lane, self.edges.len(), self.lookahead.clone())?;
            if self.seem_light() {
                search.expect_light_edges()?;
            }
            Ok(search)
        };
        let search = self.spares.take().map_or_else(new, Ok)?;
        self.ensure_room_for_searches(1).map(|()| search)
    }

    /// For so many at one time. Each has a distance for every node, and a key or a copy of it.
    pub(crate) fn ensure_room_for_searches(&self, count: usize) -> Result<(), Error> {
        self.lane.ensure_room(count * 2 * self.edges.len())
    }

    /// Apart from its callers, so that the buffers stay in registers.
    #[inline(never)]
    pub(crate) fn explore(
        &self,
        search: &mut Search<L>,
        mut is_last: impl FnMut(usize, &L::Value) -> bool,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let (mut ticker, may_stop) = (progress.ticker(), self.lookahead.is_none());
        while let Some(node) = search.settle() {
            if may_stop && is_last(node, &search.distances()[node]) {
                break;
            }
            let edges = self.edges.get(node);
            search.relax(node, edges, |reached, _| self.edges.prefetch(reached));
            ticker.tick(1 + edges.len())?;
        }
        search.add_up_along_tree(&self.edges)
    }
}

/// One type for all searches that go on to the end, so that they share their loop.
fn never<V>(_: usize, _: &V) -> bool {
    false
}
