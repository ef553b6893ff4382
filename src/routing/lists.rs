//! [`TwoWayLists`], the edges of a graph that is searched in both directions.

use std::sync::OnceLock;

use crate::Error;
use crate::engine::plan::cost::LaneCosts;
use crate::engine::plan::sample::Sample;
use crate::engine::{SearchLists, Unweighted, WeightClass};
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

    /// Every edge turned round, which is made when it is first needed. It has no lookahead, so only a
    /// graph without one can be searched that way.
    pub(super) fn backward(&self, progress: &Progress<'_>) -> Result<&SearchLists<L>, Error> {
        if let Some(backward) = self.backward.get() {
            return Ok(backward);
        }
        let SearchLists { lane, edges, .. } = &self.forward;
        lane.ensure_room(edges.entry_count())?;
        let backward = SearchLists::of(*lane, edges.reversed(progress)?);
        Ok(self.backward.get_or_init(|| backward))
    }

    /// Gives an edge of a [simple](SearchLists::simplify) graph this value.
    pub(super) fn set_edge(&mut self, from: usize, to: usize, value: &L::Value) {
        let sides = [(Some(&mut self.forward), from, to), (self.backward.get_mut(), to, from)];
        for (side, tail, head) in sides {
            if let Some(SearchLists { edges, .. }) = side
                && let Ok(place) = edges.get(tail).binary_search_by_key(&id(head), |edge| edge.0)
            {
                edges.value_mut(edges.span(tail).start + place).clone_from(value);
            }
        }
    }
}

impl<L: Lane> SearchLists<L> {
    /// Leaves no self-loops, only the best of parallel edges, and each list in order. Nothing
    /// that is found in it depends on the order in which the edges were given.
    pub(super) fn simplify(&mut self, progress: &Progress<'_>) -> Result<(), Error> {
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
                    self.lane.keep_better(&mut kept.1, later.1.clone());
                }
                is_parallel
            });
            edges.push(list.drain(..))?;
        }
        self.edges = edges;
        Ok(())
    }

    /// The threads worth waking for searches from so many sources.
    pub(super) fn workers_for(&self, source_count: usize) -> usize {
        let nanos =
            LaneCosts::of::<L>().search_nanos(Sample::shallow(self.edges.size(), WeightClass::Any));
        parallel::workers_for(real(source_count) * nanos)
    }

    /// The value of all edges, if they have one.
    pub(super) fn common_value(&self) -> Option<&L::Value> {
        let ((_, first), others) = self.edges.entries().split_first()?;
        others.iter().all(|(_, value)| L::ties(value, first)).then_some(first)
    }
}
