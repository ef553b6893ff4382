//! Dijkstra's algorithm, one step at a time. All pairs, routing and grid fields share it.
//!
//! The caller passes in the edges of each settled node, so the graph need not be stored, and the caller may
//! stop at any node. Resetting a search takes time in proportion to the nodes that it reached.

mod custom;
mod heap;
pub(crate) mod lists;
pub(super) mod ring;

use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::id;
use crate::support::memory;
use heap::Heap;

/// If a search settled more than one node in this many, clearing all distances is faster than clearing only
/// those.
const SWEPT_FROM_ONE_IN: usize = 8;

/// Where a search notes its tree.
pub(crate) trait Trail {
    /// Whether the heap keeps a position for each node. If not, a node that improves is queued again.
    const TRACKS_HEAP: bool;

    /// Notes the edge at a `place` among those that were followed. A source is linked to itself.
    fn link(&mut self, from: usize, place: usize, to: usize);

    /// Records that a node is settled. It returns false if the node was settled before.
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
pub(crate) struct ParentTrail {
    /// Stale where there is no path.
    parents: Vec<u32>,
    /// Where in its parent's list the edge to each node is.
    places: Vec<u32>,
    /// The settled nodes. Together with the nodes in the heap, they are all that have been reached.
    settled: Vec<u32>,
}

impl Trail for ParentTrail {
    const TRACKS_HEAP: bool = true;

    #[inline(always)]
    fn link(&mut self, from: usize, place: usize, to: usize) {
        (self.parents[to], self.places[to]) = (id(from), id(place));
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

pub(crate) struct Search<L: Lane, T = ParentTrail> {
    lane: L,
    distances: Vec<L::Value>,
    /// No path that is worse is followed.
    reach: L::Value,
    trail: T,
    heap: Heap<L, T>,
    /// Whether a sum of custom weights along an edge has overflowed, and was taken for no path.
    pub(crate) has_dropped_sums: bool,
    corrections: custom::Corrections,
}

impl<L: Lane> Search<L> {
    pub(crate) fn new(lane: L, node_count: usize) -> Result<Self, Error> {
        let (parents, places) = (memory::filled(0, node_count)?, memory::filled(0, node_count)?);
        let settled = memory::with_capacity(node_count)?;
        Self::with_trail(lane, node_count, ParentTrail { parents, places, settled })
    }

    /// Forgets the last search, and begins one from a node at this distance.
    pub(crate) fn start(&mut self, source: usize, start: L::Value) {
        self.clear(self.lane.none());
        self.seed(source, start);
    }

    /// Forgets the last search. The next follows no path that is worse than `reach`.
    fn clear(&mut self, reach: L::Value) {
        if self.trail.settled.len() * SWEPT_FROM_ONE_IN > self.trail.parents.len() {
            self.distances.fill(self.lane.none());
        } else {
            for node in self.trail.settled.iter().copied().chain(self.heap.nodes()) {
                self.distances[node as usize] = self.lane.none();
            }
        }
        self.trail.settled.clear();
        self.heap.clear();
        self.reach = reach;
    }

    /// The node before each reached one.
    pub(crate) fn parents(&self) -> &[u32] {
        &self.trail.parents
    }

    /// For each reached node, the place of the edge to it in its parent's list.
    pub(crate) fn places(&self) -> &[u32] {
        &self.trail.places
    }

    /// The nodes whose distances are final, each after its parent.
    pub(crate) fn settled(&self) -> &[u32] {
        &self.trail.settled
    }
}

impl<L: Lane, T: Trail> Search<L, T> {
    /// A search that has no source yet.
    pub(crate) fn with_trail(lane: L, node_count: usize, trail: T) -> Result<Self, Error> {
        Ok(Self {
            lane,
            distances: memory::filled(lane.none(), node_count.next_multiple_of(L::WIDTH))?,
            reach: lane.none(),
            trail,
            heap: Heap::new(lane, node_count)?,
            corrections: custom::Corrections::default(),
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
            self.improve((source, 0), source, start.clone(), start);
        }
    }

    /// Adds nodes that are not reached, up to this many, for a heap that does not track them.
    pub(crate) fn grow(&mut self, node_count: usize) -> Result<(), Error> {
        memory::resize(&mut self.distances, node_count, self.lane.none())
    }

    #[inline(always)]
    pub(crate) fn trail(&self) -> &T {
        &self.trail
    }

    #[inline(always)]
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
        None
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
        self.relax_by_keys(from, edges, |to, distance| {
            on_improved(to, distance);
            distance.clone()
        });
    }

    /// Like [`relax`](Self::relax), but nodes are settled in the order of `key`, as in A*. The key must never
    /// fall along an edge.
    #[inline(always)]
    pub(crate) fn relax_by_keys(
        &mut self,
        from: usize,
        edges: &[(u32, L::Value)],
        mut key: impl FnMut(usize, &L::Value) -> L::Value,
    ) {
        let (start, count, mut edges) = (self.distances[from].clone(), edges.len(), edges.iter());
        while let Some((to, distance)) = self.lane.specialize(
            #[inline(always)]
            |lane| next_gain(lane, &start, &mut edges, &self.distances),
        ) {
            if !L::is_better(&self.reach, &distance) {
                self.improve((from, count - edges.len() - 1), to, key(to, &distance), distance);
            }
        }
    }

    /// Offers a path to `to` through the settled node `from`, and returns whether it was better. It does not
    /// record which edge was used.
    #[inline(always)]
    pub(crate) fn offer(&mut self, from: usize, to: usize, distance: L::Value) -> bool {
        let is_better = L::is_better(&distance, &self.distances[to]);
        if is_better {
            self.improve((from, 0), to, distance.clone(), distance);
        }
        is_better
    }

    /// Records a better path to a node without queueing it. The caller must then process the node itself, or
    /// [queue](Self::queue) it.
    #[inline(always)]
    pub(crate) fn set_path(&mut self, from: usize, to: usize, distance: L::Value) {
        self.distances[to] = distance;
        self.trail.link(from, 0, to);
    }

    /// Gives a node a turn by a key, in a heap that does not track its nodes.
    #[inline(always)]
    pub(crate) fn queue(&mut self, node: usize, key: L::Value) {
        self.heap.offer(node, key, true);
    }

    /// The distance to each node so far, padded to whole lines.
    pub(crate) fn distances(&self) -> &[L::Value] {
        &self.distances
    }

    /// A reached node, its parent, and so on to its source.
    pub(crate) fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        self.trail.ancestry(node)
    }

    #[inline]
    fn is_reached(&self, node: usize) -> bool {
        L::is_better(&self.distances[node], &self.lane.none())
    }

    #[inline(always)]
    fn improve(
        &mut self,
        (from, place): (usize, usize),
        to: usize,
        key: L::Value,
        distance: L::Value,
    ) {
        self.heap.offer(to, key, !T::TRACKS_HEAP || !self.is_reached(to));
        self.distances[to] = distance;
        self.trail.link(from, place, to);
    }
}

/// Finds the next edge that improves the distance of its head, and returns that head and its new distance.
/// Most edges improve nothing, and this loop passes them without a store.
#[inline(always)]
fn next_gain<L: Lane>(
    lane: L,
    start: &L::Value,
    edges: &mut std::slice::Iter<'_, (u32, L::Value)>,
    distances: &[L::Value],
) -> Option<(usize, L::Value)> {
    for (to, value) in edges {
        let distance = lane.combine(start, value);
        if L::is_better(&distance, &distances[*to as usize]) {
            return Some((*to as usize, distance));
        }
    }
    None
}
