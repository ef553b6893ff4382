//! One search per source, for a few sources or a graph that elimination cannot shrink.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::plan::search_nanos;
use super::{Output, Stop};
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;

pub(super) fn solve<L: Lane>(
    edges: &Lists<L::Value>,
    output: &Output<'_, '_, L>,
    progress: &Progress<'_>,
) -> Result<(), Stop> {
    let lane = output.lane;
    let source_count = real(output.sources.len());
    progress.expect(source_count);
    parallel::try_for_each(
        parallel::workers_for(source_count * search_nanos::<L>(edges.len(), edges.entry_count())),
        output.sources.iter().enumerate(),
        || (Search::new(lane, edges.len()), output.open()),
        |(search, write), (index, &source)| {
            let mut ticker = progress.ticker();
            search.start(source);
            while let Some((node, distance)) = search.settle() {
                for (to, value) in edges.get(node) {
                    search.offer(*to as usize, lane.combine(&distance, value));
                }
                ticker.tick(1 + edges.get(node).len())?;
            }
            write(index, search.distances())?;
            Ok(progress.advance(1.0)?)
        },
    )
}

/// Dijkstra's algorithm, in rounds: a node reached by a negative edge waits for the next one.
/// There are at most n rounds, whereas queueing such a node at once can take exponential time.
pub(crate) struct Search<L: Lane> {
    lane: L,
    distances: Vec<L::Value>,
    queue: BinaryHeap<Queued<L>>,
    /// Reached at less than the horizon.
    next_round: Vec<Queued<L>>,
    /// The distance being settled, which never falls within a round.
    horizon: L::Value,
}

impl<L: Lane> Search<L> {
    pub(crate) fn new(lane: L, node_count: usize) -> Self {
        let distances = vec![lane.none(); node_count.next_multiple_of(L::WIDTH)];
        Self {
            lane,
            distances,
            queue: BinaryHeap::new(),
            next_round: Vec::new(),
            horizon: lane.unit(),
        }
    }

    pub(crate) fn start(&mut self, source: usize) {
        self.distances.fill(self.lane.none());
        self.horizon = self.lane.unit();
        self.offer(source, self.lane.unit());
    }

    /// The next node whose edges should be offered, and its distance.
    #[inline]
    pub(crate) fn settle(&mut self) -> Option<(usize, L::Value)> {
        loop {
            if self.queue.is_empty() {
                self.queue.extend(self.next_round.drain(..));
            }
            let Queued { distance, node } = self.queue.pop()?;
            if !L::is_better(&self.distances[node as usize], &distance) {
                self.horizon.clone_from(&distance);
                return Some((node as usize, distance));
            }
        }
    }

    #[inline]
    pub(crate) fn offer(&mut self, node: usize, distance: L::Value) {
        if L::is_better(&distance, &self.distances[node]) {
            self.distances[node].clone_from(&distance);
            let queued = Queued { distance, node: id(node) };
            if L::is_better(&queued.distance, &self.horizon) {
                self.next_round.push(queued);
            } else {
                self.queue.push(queued);
            }
        }
    }

    /// The distance to each node, padded to whole lines.
    pub(crate) fn distances(&self) -> &[L::Value] {
        &self.distances
    }
}

/// Ordered so that the heap's greatest is the nearest.
struct Queued<L: Lane> {
    distance: L::Value,
    node: u32,
}

impl<L: Lane> Ord for Queued<L> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        L::is_better(&self.distance, &other.distance)
            .cmp(&L::is_better(&other.distance, &self.distance))
    }
}

impl<L: Lane> PartialOrd for Queued<L> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }

    /// The one comparison that the heap makes, in one step instead of two.
    #[inline]
    fn le(&self, other: &Self) -> bool {
        !L::is_better(&self.distance, &other.distance)
    }
}

impl<L: Lane> PartialEq for Queued<L> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<L: Lane> Eq for Queued<L> {}
