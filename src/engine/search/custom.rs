//! The search for custom weights. Their sums may round or overflow, and their negative edges cannot be
//! reweighted without a subtraction. So a settled node may still improve, and is then *reopened*, as
//! in a label-correcting algorithm.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::replace;

use super::lists::{IsLast, SearchLists};
use super::{Search, Trail};
use crate::Error;
use crate::kernel::Lane;
use crate::support::bits::{self, Set};
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::progress::Progress;

/// What lets a search cope with negative edges.
pub(super) struct Lookahead<V> {
    /// The best value of any path out of each node. Added to the distance, it gives a key that never
    /// falls along an edge, without needing a subtraction.
    pub(super) onward: Vec<V>,
    /// The place of each node's strongly connected component in topological order.
    pub(super) ranks: Vec<u32>,
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Queued,
    Settled,
    Reopened,
}

/// The buffers that only this search needs.
#[derive(Default)]
pub(super) struct Corrections {
    /// Stale for a node that has not been reached.
    statuses: Vec<Status>,
    /// The reopened nodes, ordered by the rank of their component and then first in, first out. So a node on
    /// no cycle is taken only once, and the search takes polynomial time.
    reopened: BinaryHeap<Reverse<(u32, usize, u32)>>,
    reopenings: usize,
}

impl<L: Lane> SearchLists<L> {
    /// The search for custom weights. With a lookahead it ignores `is_last` and runs to the end, because
    /// rounding can improve a node after it was settled.
    pub(super) fn explore_custom(
        &self,
        search: &mut Search<L>,
        sources: &[(u32, L::Value)],
        is_last: Option<&mut IsLast<'_, L::Value>>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let (lane, lookahead) = (self.lane, self.lookahead.as_deref());
        let (mut is_last, mut ticker) =
            (is_last.filter(|_| lookahead.is_none()), progress.ticker());
        search.clear_corrections(self.edges.len())?;
        for (source, start) in sources {
            if !search.is_reached(*source as usize) {
                search.correct((*source as usize, 0), *source as usize, start.clone(), lookahead);
            }
        }
        while let Some(from) =
            search.settle().or_else(|| Some(search.corrections.reopened.pop()?.0.2 as usize))
        {
            search.corrections.statuses[from] = Status::Settled;
            let start = search.distances[from].clone();
            if is_last.as_mut().is_some_and(|is_last| is_last(from, &start)) {
                break;
            }
            for (place, (to, value)) in self.edges.get(from).iter().enumerate() {
                let (to, distance) = (*to as usize, lane.combine(&start, value));
                if L::is_better(&distance, &search.distances[to]) {
                    self.edges.prefetch(to);
                    search.correct((from, place), to, distance, lookahead);
                } else if !L::is_better(&distance, &lane.none()) {
                    search.has_dropped_sums = true;
                }
            }
            ticker.tick(1 + self.edges.get(from).len())?;
        }
        search.add_up_along_tree(&self.edges)
    }
}

impl<L: Lane> Search<L> {
    fn clear_corrections(&mut self, node_count: usize) -> Result<(), Error> {
        let Corrections { statuses, reopened, reopenings } = &mut self.corrections;
        if statuses.is_empty() {
            *statuses = memory::filled(Status::Queued, node_count)?;
            *reopened = memory::with_capacity(node_count)?.into();
        }
        reopened.clear();
        (*reopenings, self.has_dropped_sums) = (0, false);
        Ok(())
    }

    /// Takes a better path to a node, by the edge at a place in the list of `from`.
    #[inline(always)]
    fn correct(
        &mut self,
        (from, place): (usize, usize),
        to: usize,
        distance: L::Value,
        lookahead: Option<&Lookahead<L::Value>>,
    ) {
        if !self.is_reached(to) || self.corrections.statuses[to] == Status::Queued {
            let key =
                lookahead.map(|lookahead| self.lane.combine(&distance, &lookahead.onward[to]));
            self.corrections.statuses[to] = Status::Queued;
            self.improve((from, place), to, key.unwrap_or_else(|| distance.clone()), distance);
        } else if self.reopen(from, to, lookahead) {
            self.distances[to] = distance;
            self.trail.link(from, place, to);
        }
    }

    /// Queues a settled node again, unless it would gain only from the rounding around a cycle.
    #[cold]
    fn reopen(&mut self, from: usize, to: usize, lookahead: Option<&Lookahead<L::Value>>) -> bool {
        let rank = |node: usize| lookahead.map_or(0, |lookahead| lookahead.ranks[node]);
        let is_cycle =
            self.ancestry(from).take_while(|&node| rank(node) == rank(to)).any(|node| node == to);
        let Corrections { statuses, reopened, reopenings } = &mut self.corrections;
        if !is_cycle && replace(&mut statuses[to], Status::Reopened) == Status::Settled {
            reopened.push(Reverse((rank(to), *reopenings, id(to))));
            *reopenings += 1;
        }
        !is_cycle
    }

    /// Recomputes each distance of a finished search as the sum along the tree. Rounding can absorb the
    /// improvement of a reopened node, which leaves its descendants with the sums of its former route.
    fn add_up_along_tree(&mut self, edges: &Lists<L::Value>) -> Result<(), Error> {
        if self.corrections.reopenings == 0 {
            return Ok(());
        }
        let mut is_added = Set::try_new(self.trail.parents.len())?;
        self.trail.settled.retain(|&node| self.trail.parents[node as usize] == node);
        let mut next = 0;
        while let Some(&from) = self.trail.settled.get(next) {
            for (to, value) in edges.get(from as usize) {
                let child = *to as usize;
                if *to == from || self.trail.parents[child] != from || !self.is_reached(child) {
                    continue;
                }
                let sum = self.lane.combine(&self.distances[from as usize], value);
                if bits::contains(&is_added, child) {
                    // Of parallel edges, the lightest counts.
                    self.lane.keep_better(&mut self.distances[child], sum);
                    continue;
                }
                if L::is_better(&sum, &self.lane.none()) {
                    self.distances[child] = sum;
                }
                bits::insert(&mut is_added, child);
                self.trail.settled.push(*to);
            }
            next += 1;
        }
        Ok(())
    }
}
