//! The priority queue of a search. If it tracks each node's position, it holds a node at most once, and so
//! never outgrows the graph.
//!
//! It is a plain FIFO queue for as long as the keys arrive in order, which they always do if the weights are
//! equal. After that it is an 8-ary heap, and whole-number keys close to the least can go into a [`Ring`] of
//! buckets instead.

use std::hint::select_unpredictable;
use std::marker::PhantomData;
use std::mem::{needs_drop, replace};

use super::ring::Ring;
use crate::Error;
use crate::engine::Trail;
use crate::kernel::Lane;
use crate::support::lists::id;
use crate::support::memory;

/// A third as deep as a binary heap, and the best of the children is found without a branch.
const ARITY: usize = 8;

/// The positions of a node that has been popped, and of one in the ring.
const POPPED: u32 = u32::MAX;
const IN_RING: u32 = u32::MAX - 1;

/// The most nodes in a ring. Any more wait in the heap.
const RING_NODES: usize = 1 << 18;

pub(super) struct Heap<L: Lane, T> {
    lane: L,
    /// Past the first `len` they hold "no path", so that every entry has a full set of children.
    entries: Vec<(L::Value, u32)>,
    len: usize,
    /// The index of the first entry while the entries are a plain queue, and `None` once they are a heap. A
    /// queue has no "no path" entries after its end.
    front: Option<usize>,
    /// Stale for a node that has not been pushed since the heap was cleared.
    positions: Vec<u32>,
    ring: Option<Ring>,
    trail: PhantomData<fn() -> T>,
}

impl<L: Lane, T: Trail> Heap<L, T> {
    /// Whether to inline the heap's operations. For keys that allocate, the cost of a call is negligible, and
    /// a copy in each search would be large.
    const IS_INLINED: bool = !cfg!(debug_assertions) && !needs_drop::<L::Value>();

    pub(super) fn new(lane: L, node_count: usize) -> Result<Self, Error> {
        let node_count = if T::TRACKS_HEAP { node_count } else { 0 };
        Ok(Self {
            ring: None,
            trail: PhantomData,
            lane,
            entries: memory::with_capacity(node_count + ARITY)?,
            len: 0,
            front: Some(0),
            positions: memory::filled(POPPED, node_count)?,
        })
    }

    pub(super) fn add_ring(&mut self, node_count: usize) -> Result<(), Error> {
        if L::IS_WHOLE {
            self.ring = Some(Ring::new(node_count.min(RING_NODES))?);
        }
        Ok(())
    }

    /// The constant keeps the ring's code out of the other lanes.
    #[inline(always)]
    fn ring<R>(ring: Option<R>) -> Option<R> {
        ring.filter(|_| L::IS_WHOLE)
    }

    #[inline(always)]
    pub(super) fn reserve(&mut self, count: usize) -> Result<(), Error> {
        if self.entries.capacity() - self.entries.len() >= count + ARITY {
            Ok(())
        } else {
            self.make_room(count)
        }
    }

    /// A queue first drops the entries that have been popped.
    #[cold]
    fn make_room(&mut self, count: usize) -> Result<(), Error> {
        if let Some(front) = &mut self.front {
            self.entries.drain(..replace(front, 0));
        }
        memory::reserve(&mut self.entries, self.len + count + ARITY)
    }

    #[inline(always)]
    fn track(positions: &mut [u32], node: u32, position: u32) {
        if T::TRACKS_HEAP {
            positions[node as usize] = position;
        }
    }

    pub(super) fn clear(&mut self) {
        Self::ring(self.ring.as_mut()).into_iter().for_each(Ring::clear);
        self.entries.clear();
        (self.len, self.front) = (0, Some(0));
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = u32> {
        self.entries[self.front.unwrap_or(0)..][..self.len]
            .iter()
            .map(|&(_, node)| node)
            .chain(self.ring.iter().flat_map(Ring::nodes))
    }

    /// Adds a node that `is_new`, or gives one that is held a better key.
    #[inline(always)]
    pub(super) fn offer(&mut self, node: usize, key: L::Value, is_new: bool) {
        if const { Self::IS_INLINED } {
            self.place(node, key, is_new);
        } else {
            apart(|| self.place(node, key, is_new));
        }
    }

    #[inline(always)]
    fn place(&mut self, node: usize, key: L::Value, mut is_new: bool) {
        if self.front.is_some() {
            if is_new && self.entries.last().is_none_or(|last| !L::is_better(&key, &last.0)) {
                self.len += 1;
                return self.entries.push((key, id(node)));
            }
            self.stop_queueing();
        }
        let held = if T::TRACKS_HEAP { self.positions[node] as usize } else { 0 };
        if let Some(ring) = Self::ring(self.ring.as_mut()) {
            // A node that moves leaves an entry behind in the ring, which is skipped.
            is_new |= held == IN_RING as usize;
            if is_new && ring.push(L::whole(&key), id(node)) {
                return Self::track(&mut self.positions, id(node), IN_RING);
            }
        }
        let hole = select_unpredictable(is_new, self.len, held);
        self.len += usize::from(is_new);
        if self.entries.len() < self.len + ARITY {
            self.entries.push((self.lane.none(), 0));
        }
        Self::rise(&mut self.entries, &mut self.positions, hole, (key, id(node)));
    }

    /// Turns the queue into a heap. Sorted entries are already a valid heap.
    #[cold]
    fn stop_queueing(&mut self) {
        let front = self.front.take().unwrap_or(0);
        if let Some((ring, last)) = self.ring.as_mut().zip(self.entries[..front].last()) {
            ring.floor = L::whole(&last.0);
        }
        self.entries.drain(..front);
        for (position, &(_, node)) in self.entries.iter().enumerate() {
            Self::track(&mut self.positions, node, id(position));
        }
        self.entries.resize(self.len + ARITY, (self.lane.none(), 0));
    }

    #[inline(always)]
    pub(super) fn upcoming(&self) -> Option<u32> {
        let ring = Self::ring(self.ring.as_ref());
        ring.and_then(Ring::upcoming).or_else(|| Some(self.entries.get(self.front.unwrap_or(0))?.1))
    }

    /// Takes out the node with the best key.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<usize> {
        if const { Self::IS_INLINED } { self.take_best() } else { apart(|| self.take_best()) }
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<usize> {
        if self.front.is_none()
            && let Some(ring) = Self::ring(self.ring.as_mut())
        {
            let top = L::whole(&self.entries[0].0);
            while let Some(key) = ring.least().filter(|&key| key <= top) {
                let node = ring.pop(key);
                if !T::TRACKS_HEAP || self.positions[node as usize] == IN_RING {
                    Self::track(&mut self.positions, node, POPPED);
                    return Some(node as usize);
                }
            }
            // A key below the ring's floor is kept in the heap. Popping it must not lower the floor, or keys
            // in the ring could fall out of its range.
            ring.floor = if self.len > 0 { top.max(ring.floor) } else { ring.floor };
        }
        self.len = self.len.checked_sub(1)?;
        if let Some(front) = &mut self.front {
            return Some(self.entries[replace(front, *front + 1)].1 as usize);
        }
        let best = self.entries[0].1 as usize;
        let (entries, positions) = (&mut self.entries[..], &mut self.positions[..]);
        let last = replace(&mut entries[self.len], (self.lane.none(), 0));
        if self.len > 0 {
            // The last entry belongs near the bottom, so it is compared only on the way back up.
            let mut hole = 0;
            while ARITY * hole + 1 < self.len {
                let child = ARITY * hole + 1 + Self::best_of(&entries[ARITY * hole + 1..][..ARITY]);
                entries[hole] = entries[child].clone();
                Self::track(positions, entries[hole].1, id(hole));
                hole = child;
            }
            Self::rise(entries, positions, hole, last);
        }
        Self::track(positions, id(best), POPPED);
        Some(best)
    }

    /// The first of the best.
    #[inline(always)]
    fn best_of(children: &[(L::Value, u32)]) -> usize {
        #[inline(always)]
        fn better<L: Lane>(a: (L::Value, usize), b: (L::Value, usize)) -> (L::Value, usize) {
            let is_better = L::is_better(&b.0, &a.0);
            (select_unpredictable(is_better, b.0, a.0), select_unpredictable(is_better, b.1, a.1))
        }

        #[inline(always)]
        fn of_four<L: Lane>(children: &[(L::Value, u32)], first: usize) -> (L::Value, usize) {
            let at = |place: usize| (children[first + place].0.clone(), first + place);
            better::<L>(better::<L>(at(0), at(1)), better::<L>(at(2), at(3)))
        }

        // Carrying the keys along saves loading them again, but not if a copy has to be allocated.
        if const { needs_drop::<L::Value>() } {
            (1..ARITY)
                .fold(0, |a, b| if L::is_better(&children[b].0, &children[a].0) { b } else { a })
        } else {
            better::<L>(of_four::<L>(children, 0), of_four::<L>(children, 4)).1
        }
    }

    #[inline(always)]
    fn rise(
        entries: &mut [(L::Value, u32)],
        positions: &mut [u32],
        mut hole: usize,
        entry: (L::Value, u32),
    ) {
        while hole > 0 && L::is_better(&entry.0, &entries[(hole - 1) / ARITY].0) {
            entries[hole] = entries[(hole - 1) / ARITY].clone();
            Self::track(positions, entries[hole].1, id(hole));
            hole = (hole - 1) / ARITY;
        }
        Self::track(positions, entry.1, id(hole));
        entries[hole] = entry;
    }
}

#[inline(never)]
fn apart<R>(work: impl FnOnce() -> R) -> R {
    work()
}
