//! [`TwoWayLists`], the edges of a graph that is searched in both directions, and what routing adds to
//! the engine's search.

use std::sync::OnceLock;

use crate::Error;
use crate::engine::plan::cost::LaneCosts;
use crate::engine::plan::sample::Sample;
use crate::engine::{Search, SearchLists, Unweighted, WeightClass};
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;

#[derive(Clone)]
pub(super) struct TwoWayLists<L: Lane> {
    pub(super) forward: SearchLists<L>,
    backward: OnceLock<SearchLists<L>>,
}

impl<L: Lane> TwoWayLists<L> {
    pub(super) fn new(forward: SearchLists<L>) -> Self {
        Self { forward, backward: OnceLock::new() }
    }

    /// The reversed graph, which is built on first use. It has no lookahead, so it must not be searched
    /// if a custom weight is negative.
    pub(super) fn backward(&self, progress: &Progress<'_>) -> Result<&SearchLists<L>, Error> {
        if let Some(backward) = self.backward.get() {
            return Ok(backward);
        }
        let SearchLists { lane, edges, .. } = &self.forward;
        lane.ensure_room(edges.entry_count())?;
        let backward = SearchLists::of(*lane, edges.reversed(progress)?);
        Ok(self.backward.get_or_init(|| backward))
    }

    /// Changes the value of an edge of a [simple](SearchLists::simplify) graph.
    pub(super) fn set_edge(&mut self, from: u32, to: u32, value: &L::Value) {
        let sides = [(Some(&mut self.forward), from, to), (self.backward.get_mut(), to, from)];
        for (side, tail, head) in sides {
            if let Some(side) = side.filter(|_| from != to) {
                side.edges.value_mut(side.slot(tail, head)).clone_from(value);
            }
        }
    }
}

impl<L: Lane> SearchLists<L> {
    /// Makes the graph *simple*: drops self-loops, keeps only the best of parallel edges, and sorts each
    /// list by head. After that, no answer depends on the order in which the edges were given.
    pub(super) fn simplify(&mut self, progress: &Progress<'_>) -> Result<(), Error> {
        self.lane.ensure_room(self.edges.entry_count())?;
        let (all, order) = (self.edges.entries(), slots_by_head(&self.edges.without_values()?)?);
        let mut edges = Lists::with_capacity(self.edges.len(), all.len())?;
        let mut ticker = progress.ticker();
        for from in 0..self.edges.len() {
            let slots = &order[self.edges.span(from)];
            edges.push_with(|list| {
                for parallel in slots.chunk_by(|&a, &b| all[a].0 == all[b].0) {
                    let (to, mut best) = all[parallel[0]].clone();
                    for &slot in &parallel[1..] {
                        self.lane.keep_better(&mut best, all[slot].1.clone());
                    }
                    list.extend((to != id(from)).then_some((to, best)));
                }
                ticker.tick(1 + slots.len())
            })?;
        }
        self.edges = edges;
        Ok(())
    }

    /// The value of an edge of a simple graph. The edge must exist.
    pub(super) fn edge(&self, from: u32, to: u32) -> &L::Value {
        &self.edges.entries()[self.slot(from, to)].1
    }

    fn slot(&self, from: u32, to: u32) -> usize {
        let place = self.edges.get(from as usize).partition_point(|&(head, _)| head < to);
        self.edges.span(from as usize).start + place
    }

    /// The value of all edges, if they have the same one.
    pub(super) fn common_value(&self) -> Option<&L::Value> {
        let ((_, first), others) = self.edges.entries().split_first()?;
        others.iter().all(|(_, value)| L::ties(value, first)).then_some(first)
    }

    /// The number of threads that are worth waking for searches from this many sources.
    pub(super) fn workers_for(&self, source_count: usize) -> usize {
        let sample = Sample::shallow(self.edges.size(), WeightClass::Any);
        parallel::workers_for(real(source_count) * LaneCosts::of::<L>().search_nanos(sample))
    }
}

/// The slots of all edges, sorted by tail and then by head.
pub(super) fn slots_by_head(heads: &Lists<()>) -> Result<Vec<usize>, Error> {
    let mut slots = memory::collect(0..heads.entry_count())?;
    for from in 0..heads.len() {
        slots[heads.span(from)].sort_unstable_by_key(|&slot| (heads.entries()[slot].0, slot));
    }
    Ok(slots)
}

/// The engine's two steps inline the whole heap into each caller. These wrappers let several searches
/// share one copy of that code.
impl<L: Lane> Search<L> {
    /// See [`settle`](Self::settle).
    #[inline(never)]
    pub(super) fn settle_next(&mut self) -> Option<usize> {
        self.settle()
    }

    /// See [`relax_by_keys`](Self::relax_by_keys).
    #[inline(never)]
    pub(super) fn follow(&mut self, from: usize, edges: &[(u32, L::Value)], key: &mut Key<'_, L>) {
        self.relax_by_keys(from, edges, key);
    }
}

/// Gives the heap key of a node whose distance has just improved.
type Key<'a, L> = dyn FnMut(usize, &<L as Lane>::Value) -> <L as Lane>::Value + 'a;
