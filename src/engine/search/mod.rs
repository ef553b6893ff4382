//! The one search: Dijkstra's algorithm, a step at a time.
//!
//! The caller hands over the edges of each settled node, so the graph need not be stored, and may
//! stop at any node. Starting again costs only as much as the last search reached.

mod heap;
pub(super) mod lists;
pub(super) mod ring;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use crate::Error;
use crate::kernel::Lane;
use crate::support::bits::{self, Set};
use crate::support::lists::{Lists, id};
use crate::support::memory;
use heap::Heap;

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

/// Where a search notes its tree.
pub(crate) trait Trail {
    /// Whether the heap keeps a position for each node. If not, a node that improves is queued again.
    const TRACKS_HEAP: bool;

    /// A source is linked to itself.
    fn link(&mut self, from: usize, to: usize);

    /// Notes that a node has its turn, unless it has had one.
    fn settle(&mut self, node: usize) -> bool;

    fn parent(&self, node: usize) -> usize;

    /// A reached node, its parent, and so on to its source.
    fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| {
            Some(self.parent(node)).filter(|&parent| parent != node)
        })
    }
}

/// The trail for any graph.
pub(crate) struct Parents {
    /// Stale where there is no path.
    parents: Vec<u32>,
    /// With those in the heap, all that have been reached.
    settled: Vec<u32>,
}

impl Trail for Parents {
    const TRACKS_HEAP: bool = true;

    #[inline(always)]
    fn link(&mut self, from: usize, to: usize) {
        self.parents[to] = id(from);
    }

    #[inline(always)]
    fn settle(&mut self, node: usize) -> bool {
        self.settled.push(id(node));
        true
    }

    #[inline]
    fn parent(&self, node: usize) -> usize {
        self.parents[node] as usize
    }
}

pub(crate) struct Search<L: Lane, T = Parents> {
    lane: L,
    lookahead: Option<Arc<Lookahead<L::Value>>>,
    distances: Vec<L::Value>,
    /// No path that is worse is followed.
    reach: L::Value,
    trail: T,
    heap: Heap<L, T>,
    /// Nodes that improved after they were settled, which only rounding or overflow brings about.
    /// By rank, so that a node on no cycle comes up once, and then in turn, which takes polynomial time.
    reopened: BinaryHeap<Reverse<(u32, usize, u32)>>,
    reopenings: usize,
    has_dropped_sums: bool,
}

impl<L: Lane> Search<L> {
    pub(crate) fn new(
        lane: L,
        node_count: usize,
        lookahead: Option<Arc<Lookahead<L::Value>>>,
    ) -> Result<Self, Error> {
        let trail = Parents {
            parents: memory::filled(0, node_count)?,
            settled: memory::with_capacity(node_count)?,
        };
        let reopened = memory::with_capacity(lookahead.as_ref().map_or(0, |_| node_count))?.into();
        Ok(Self { lookahead, reopened, ..Self::with_trail(lane, node_count, trail)? })
    }

    /// Forgets the last search, and begins one from the nearest of `sources`, each with its head start.
    /// It follows no path that is worse than `reach`.
    pub(crate) fn start(
        &mut self,
        sources: impl IntoIterator<Item = (usize, L::Value)>,
        reach: L::Value,
    ) {
        if self.trail.settled.len() * SWEPT_FROM_ONE_IN > self.trail.parents.len() {
            self.distances.fill(self.lane.none());
        } else {
            for node in self.trail.settled.iter().copied().chain(self.heap.nodes()) {
                self.distances[node as usize] = self.lane.none();
            }
        }
        self.trail.settled.clear();
        self.heap.clear();
        self.reopened.clear();
        (self.reach, self.reopenings, self.has_dropped_sums) = (reach, 0, false);
        sources.into_iter().for_each(|(source, start)| self.seed(source, start));
    }

    /// Makes each distance of a finished search the sum along the tree. Rounding can swallow the gain
    /// of a reopened node, which leaves the nodes below it with the sums of its former route.
    pub(super) fn add_up_along_tree(&mut self, edges: &Lists<L::Value>) -> Result<(), Error> {
        if self.reopenings == 0 {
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
                    L::keep_better(&mut self.distances[child], sum);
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

    /// The node before each reached one.
    pub(crate) fn parents(&self) -> &[u32] {
        &self.trail.parents
    }

    /// The nodes whose distances are final, each after its parent.
    pub(crate) fn settled(&self) -> &[u32] {
        &self.trail.settled
    }
}

impl<L: Lane, T: Trail> Search<L, T> {
    /// A search with no negative edge, which has no source yet.
    pub(crate) fn with_trail(lane: L, node_count: usize, trail: T) -> Result<Self, Error> {
        Ok(Self {
            lane,
            lookahead: None,
            distances: memory::filled(lane.none(), node_count.next_multiple_of(L::WIDTH))?,
            reach: lane.none(),
            trail,
            heap: Heap::new(lane, node_count)?,
            reopened: BinaryHeap::new(),
            reopenings: 0,
            has_dropped_sums: false,
        })
    }

    /// Makes it faster where most edges weigh less than [`BUCKETS`](super::BUCKETS), if the lane is of
    /// whole numbers and the graph is large enough to pay for that.
    pub(crate) fn expect_light_edges(&mut self) -> Result<(), Error> {
        /// Tests lower it, so that tiny graphs have buckets.
        const LEAST_NODES: usize = if cfg!(test) { 1 } else { 512 };
        let node_count = self.distances.len();
        if node_count < LEAST_NODES { Ok(()) } else { self.heap.add_ring(node_count) }
    }

    /// Makes room for so many nodes to be seeded or improved, in a heap that does not track them.
    #[inline(always)]
    pub(crate) fn reserve(&mut self, count: usize) -> Result<(), Error> {
        self.heap.reserve(count)
    }

    /// Adds a source with its head start, before any node is settled.
    #[inline]
    pub(crate) fn seed(&mut self, source: usize, start: L::Value) {
        if !self.is_reached(source) && !L::is_better(&self.reach, &start) {
            self.improve(source, source, self.key(source, &start), start);
        }
    }

    pub(crate) fn trail_mut(&mut self) -> &mut T {
        &mut self.trail
    }

    pub(crate) fn into_parts(self) -> (Vec<L::Value>, T) {
        (self.distances, self.trail)
    }

    /// The nearest node whose edges have not been relaxed.
    #[inline(always)]
    pub(crate) fn settle(&mut self) -> Option<usize> {
        while let Some(node) = self.heap.pop() {
            if self.trail.settle(node) {
                return Some(node);
            }
        }
        let Reverse((.., node)) = self.reopened.pop()?;
        self.heap.set_parked(node as usize, false);
        Some(node as usize)
    }

    /// A node that is likely to be settled next.
    #[inline(always)]
    pub(crate) fn upcoming(&self) -> Option<usize> {
        self.heap.upcoming().map(|node| node as usize)
    }

    /// Follows the edges that leave a settled node.
    #[inline(always)]
    pub(crate) fn relax(
        &mut self,
        from: usize,
        edges: &[(u32, L::Value)],
        mut on_improved: impl FnMut(usize, &L::Value),
    ) {
        self.relax_by_keys(from, edges, |search, to, distance| {
            on_improved(to, distance);
            search.key(to, distance)
        });
    }

    /// The same, with nodes taking their turns by a `key` that never falls along an edge. No edge may
    /// lead to a settled node.
    pub(crate) fn relax_guided(
        &mut self,
        from: usize,
        edges: &[(u32, L::Value)],
        key: impl Fn(usize, &L::Value) -> L::Value,
    ) {
        self.relax_by_keys(from, edges, |_, to, distance| key(to, distance));
    }

    #[inline(always)]
    fn relax_by_keys(
        &mut self,
        from: usize,
        edges: &[(u32, L::Value)],
        mut key: impl FnMut(&Self, usize, &L::Value) -> L::Value,
    ) {
        let (lane, start, mut edges) = (self.lane, self.distances[from].clone(), edges.iter());
        // Most edges improve nothing, and this inner loop passes them without a store.
        while let Some((to, distance)) = edges.find_map(|(to, value)| {
            let distance = lane.combine(&start, value);
            if L::IS_OPAQUE && !L::is_better(&distance, &lane.none()) {
                self.has_dropped_sums = true;
            }
            L::is_better(&distance, &self.distances[*to as usize])
                .then_some((*to as usize, distance))
        }) {
            if !L::is_better(&self.reach, &distance) {
                self.improve(from, to, key(self, to, &distance), distance);
            }
        }
    }

    /// The distance to each node so far, padded to whole lines.
    pub(crate) fn distances(&self) -> &[L::Value] {
        &self.distances
    }

    /// A reached node, its parent, and so on to its source.
    pub(crate) fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        self.trail.ancestry(node)
    }

    /// Whether a sum along an edge gave "no path", in an [opaque](Lane::IS_OPAQUE) lane.
    pub(crate) fn has_dropped_sums(&self) -> bool {
        self.has_dropped_sums
    }

    #[inline]
    fn is_reached(&self, node: usize) -> bool {
        L::is_better(&self.distances[node], &self.lane.none())
    }

    #[inline(always)]
    fn key(&self, node: usize, distance: &L::Value) -> L::Value {
        match self.lookahead.as_deref() {
            Some(Lookahead { onward, .. }) if L::IS_OPAQUE => {
                self.lane.combine(distance, &onward[node])
            }
            _ => distance.clone(),
        }
    }

    #[inline(always)]
    fn improve(&mut self, from: usize, to: usize, key: L::Value, distance: L::Value) {
        let is_new = !self.is_reached(to);
        if !L::IS_OPAQUE || !T::TRACKS_HEAP || is_new || self.heap.holds(to) {
            self.heap.offer(to, key, is_new || !T::TRACKS_HEAP);
        } else if !self.reopen(from, to) {
            return;
        }
        self.distances[to] = distance;
        self.trail.link(from, to);
    }

    /// Queues a settled node again, unless it would gain only from the rounding around a cycle.
    #[cold]
    fn reopen(&mut self, from: usize, to: usize) -> bool {
        let rank =
            |node: usize| self.lookahead.as_ref().map_or(0, |lookahead| lookahead.ranks[node]);
        let is_cycle = self
            .ancestry(from)
            .take_while(|&ancestor| rank(ancestor) == rank(to))
            .any(|ancestor| ancestor == to);
        if !is_cycle && !self.heap.set_parked(to, true) {
            self.reopened.push(Reverse((rank(to), self.reopenings, id(to))));
            self.reopenings += 1;
        }
        !is_cycle
    }
}
