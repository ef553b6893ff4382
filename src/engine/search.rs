//! The one search: Dijkstra's algorithm, a step at a time.
//!
//! The caller hands over the edges of each settled node, so the graph need not be stored, and may
//! stop at any node. Starting again costs only as much as the last search reached.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::heap::Heap;
use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::memory;

/// Past one node in this many, clearing all of them in order is faster than finding each.
const SWEPT_FROM_ONE_IN: usize = 8;

/// What lets a search cope with negative edges.
pub(crate) struct Lookahead<V> {
    /// The best value of any path out of each node. Added to the distance, it gives a key that never
    /// falls along an edge, without needing a subtraction.
    pub(super) onward: Vec<V>,
    /// The place of each node's strongly connected component in topological order.
    pub(super) ranks: Vec<u32>,
}

pub(crate) struct Search<'a, L: Lane> {
    lane: L,
    lookahead: Option<&'a Lookahead<L::Value>>,
    distances: Vec<L::Value>,
    /// Stale where there is no path. A source is its own parent.
    parents: Vec<u32>,
    reached: Vec<u32>,
    heap: Heap<L>,
    /// Nodes that improved after they were settled, which only rounding or overflow brings about.
    /// By rank, so that a node on no cycle comes up once, and then in turn, which takes polynomial time.
    reopened: BinaryHeap<Reverse<(u32, usize, u32)>>,
    reopenings: usize,
}

impl<'a, L: Lane> Search<'a, L> {
    pub(crate) fn new(
        lane: L,
        node_count: usize,
        lookahead: Option<&'a Lookahead<L::Value>>,
    ) -> Result<Self, Error> {
        Ok(Self {
            lane,
            lookahead,
            distances: memory::filled(lane.none(), node_count.next_multiple_of(L::WIDTH))?,
            parents: memory::filled(0, node_count)?,
            reached: memory::with_capacity(node_count)?,
            heap: Heap::new(node_count)?,
            reopened: memory::with_capacity(lookahead.map_or(0, |_| node_count))?.into(),
            reopenings: 0,
        })
    }

    /// Forgets the last search, and begins one from the nearest of `sources`.
    pub(crate) fn start(&mut self, sources: impl IntoIterator<Item = usize>) {
        if self.reached.len() * SWEPT_FROM_ONE_IN > self.parents.len() {
            self.distances.fill(self.lane.none());
        } else {
            for &node in &self.reached {
                self.distances[node as usize] = self.lane.none();
            }
        }
        self.reached.clear();
        self.heap.clear();
        self.reopened.clear();
        self.reopenings = 0;
        for source in sources {
            if !self.is_reached(source) {
                self.improve(source, source, self.lane.unit());
            }
        }
    }

    /// The nearest node whose edges have not been relaxed.
    #[inline]
    pub(crate) fn settle(&mut self) -> Option<usize> {
        self.heap.pop().or_else(|| {
            let Reverse((.., node)) = self.reopened.pop()?;
            let node = node as usize;
            self.heap.set_parked(node, false);
            Some(node)
        })
    }

    /// Follows the edges that leave a settled node.
    #[inline]
    pub(crate) fn relax(&mut self, from: usize, edges: &[(u32, L::Value)]) {
        let start = self.distances[from].clone();
        for (to, value) in edges {
            let distance = self.lane.combine(&start, value);
            if L::is_better(&distance, &self.distances[*to as usize]) {
                self.improve(from, *to as usize, distance);
            }
        }
    }

    /// Makes each distance of a finished search the sum along the tree. Rounding can swallow the gain
    /// of a reopened node, which leaves the nodes below it with the sums of its former route.
    pub(super) fn add_up_along_tree(
        &mut self,
        root: usize,
        edges: &Lists<L::Value>,
    ) -> Result<(), Error> {
        if self.reopenings == 0 {
            return Ok(());
        }
        let mut stack = memory::with_capacity(self.reached.len())?;
        stack.push(root);
        while let Some(from) = stack.pop() {
            for (to, value) in edges.get(from) {
                let to = *to as usize;
                if to != from && self.parents[to] == id(from) && self.is_reached(to) {
                    let sum = self.lane.combine(&self.distances[from], value);
                    if L::is_better(&sum, &self.lane.none()) {
                        self.distances[to] = sum;
                    }
                    stack.push(to);
                }
            }
        }
        Ok(())
    }

    /// The distance to each node so far, padded to whole lines.
    pub(crate) fn distances(&self) -> &[L::Value] {
        &self.distances
    }

    pub(crate) fn parents(self) -> Vec<u32> {
        self.parents
    }

    #[inline]
    fn is_reached(&self, node: usize) -> bool {
        L::is_better(&self.distances[node], &self.lane.none())
    }

    #[inline(always)]
    fn improve(&mut self, from: usize, to: usize, distance: L::Value) {
        let key = match self.lookahead {
            Some(Lookahead { onward, .. }) => self.lane.combine(&distance, &onward[to]),
            None => distance.clone(),
        };
        if !self.is_reached(to) {
            self.reached.push(id(to));
            self.heap.push(to, key);
        } else if self.heap.holds(to) {
            self.heap.update(to, key);
        } else if !self.reopen(from, to) {
            return;
        }
        self.distances[to] = distance;
        self.parents[to] = id(from);
    }

    /// Queues a settled node again, unless it would gain only from the rounding around a cycle.
    #[cold]
    fn reopen(&mut self, from: usize, to: usize) -> bool {
        let parent =
            |&node: &usize| Some(self.parents[node] as usize).filter(|&parent| parent != node);
        let rank = |node: usize| self.lookahead.map_or(0, |lookahead| lookahead.ranks[node]);
        let is_cycle = std::iter::successors(Some(from), parent)
            .take_while(|&ancestor| rank(ancestor) == rank(to))
            .any(|ancestor| ancestor == to);
        if !is_cycle && !self.heap.set_parked(to, true) {
            self.reopened.push(Reverse((rank(to), self.reopenings, id(to))));
            self.reopenings += 1;
        }
        !is_cycle
    }
}
