//! A heap that holds each node at most once, so it never outgrows the graph.
//!
//! It is a plain queue for as long as the keys come in order, which they all do if the weights are equal.

use std::hint::select_unpredictable;
use std::mem::{needs_drop, replace};

use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::id;
use crate::support::memory;

/// A third as deep as a binary heap, and the best of the children is found without a branch.
const ARITY: usize = 8;

/// The positions of a node that has been popped, and of one that waits elsewhere since.
const POPPED: u32 = u32::MAX;
const PARKED: u32 = u32::MAX - 1;

pub(super) struct Heap<L: Lane> {
    lane: L,
    /// Past the first `len` they hold "no path", so that every entry has a full set of children.
    entries: Vec<(L::Value, u32)>,
    len: usize,
    /// Where the entries start while they are a queue, which has no filling after it.
    front: Option<usize>,
    /// Stale for a node that has not been pushed since the heap was cleared.
    positions: Vec<u32>,
}

impl<L: Lane> Heap<L> {
    pub(super) fn new(lane: L, node_count: usize) -> Result<Self, Error> {
        Ok(Self {
            lane,
            entries: memory::with_capacity(node_count + ARITY)?,
            len: 0,
            front: Some(0),
            positions: memory::filled(POPPED, node_count)?,
        })
    }

    pub(super) fn clear(&mut self) {
        self.entries.clear();
        (self.len, self.front) = (0, Some(0));
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = u32> {
        self.entries[self.front.unwrap_or(0)..][..self.len].iter().map(|&(_, node)| node)
    }

    /// Whether a node that was pushed is still here. Only an opaque lane keeps track.
    #[inline]
    pub(super) fn holds(&self, node: usize) -> bool {
        self.positions[node] < PARKED
    }

    /// Sets a flag on a popped node, and returns what it was.
    pub(super) fn set_parked(&mut self, node: usize, is_parked: bool) -> bool {
        replace(&mut self.positions[node], if is_parked { PARKED } else { POPPED }) == PARKED
    }

    /// Adds a node that `is_new`, or gives one that is held a better key.
    #[inline(always)]
    pub(super) fn offer(&mut self, node: usize, key: L::Value, is_new: bool) {
        if self.front.is_some() {
            if is_new && self.entries.last().is_none_or(|last| !L::is_better(&key, &last.0)) {
                if L::IS_OPAQUE {
                    self.positions[node] = 0;
                }
                self.len += 1;
                return self.entries.push((key, id(node)));
            }
            self.stop_queueing();
        }
        let hole = select_unpredictable(is_new, self.len, self.positions[node] as usize);
        self.len += usize::from(is_new);
        if self.entries.len() < self.len + ARITY {
            self.entries.push((self.lane.none(), 0));
        }
        Self::rise(&mut self.entries, &mut self.positions, hole, (key, id(node)));
    }

    /// Entries in order are a heap already.
    #[cold]
    fn stop_queueing(&mut self) {
        self.entries.drain(..self.front.take().unwrap_or(0));
        for (position, &(_, node)) in self.entries.iter().enumerate() {
            self.positions[node as usize] = id(position);
        }
        self.entries.resize(self.len + ARITY, (self.lane.none(), 0));
    }

    /// Takes out the node with the best key.
    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<usize> {
        self.len = self.len.checked_sub(1)?;
        if let Some(front) = &mut self.front {
            let best = self.entries[replace(front, *front + 1)].1 as usize;
            if L::IS_OPAQUE {
                self.positions[best] = POPPED;
            }
            return Some(best);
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
                positions[entries[hole].1 as usize] = id(hole);
                hole = child;
            }
            Self::rise(entries, positions, hole, last);
        }
        positions[best] = POPPED;
        Some(best)
    }

    /// The first of the best.
    #[inline(always)]
    fn best_of(children: &[(L::Value, u32)]) -> usize {
        let at = |place: usize| (children[place].0.clone(), place);
        let better = |a: (L::Value, usize), b: (L::Value, usize)| {
            let is_better = L::is_better(&b.0, &a.0);
            (select_unpredictable(is_better, b.0, a.0), select_unpredictable(is_better, b.1, a.1))
        };
        let four = |first: usize| {
            better(better(at(first), at(first + 1)), better(at(first + 2), at(first + 3)))
        };
        // Carrying the keys along saves loading them again, but not if a copy has to be allocated.
        if needs_drop::<L::Value>() {
            (1..ARITY)
                .fold(0, |a, b| if L::is_better(&children[b].0, &children[a].0) { b } else { a })
        } else {
            better(four(0), four(4)).1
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
            positions[entries[hole].1 as usize] = id(hole);
            hole = (hole - 1) / ARITY;
        }
        positions[entry.1 as usize] = id(hole);
        entries[hole] = entry;
    }
}
