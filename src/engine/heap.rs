//! A heap that holds each node at most once, so it never outgrows the graph.

use std::hint::select_unpredictable;

use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::id;
use crate::support::memory;

/// Half as deep as a binary heap, and the children of an entry mostly share a cache line.
const ARITY: usize = 4;

/// The positions of a node that has been popped, and of one that waits elsewhere since.
const POPPED: u32 = u32::MAX;
const PARKED: u32 = u32::MAX - 1;

pub(super) struct Heap<L: Lane> {
    entries: Vec<(L::Value, u32)>,
    /// Stale for a node that has not been pushed since the heap was cleared.
    positions: Vec<u32>,
}

impl<L: Lane> Heap<L> {
    pub(super) fn new(node_count: usize) -> Result<Self, Error> {
        Ok(Self {
            entries: memory::with_capacity(node_count)?,
            positions: memory::filled(POPPED, node_count)?,
        })
    }

    pub(super) fn clear(&mut self) {
        self.entries.clear();
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = u32> {
        self.entries.iter().map(|&(_, node)| node)
    }

    /// Whether a node that was pushed is still here.
    #[inline]
    pub(super) fn holds(&self, node: usize) -> bool {
        self.positions[node] < PARKED
    }

    /// Sets a flag on a popped node, and returns what it was.
    pub(super) fn set_parked(&mut self, node: usize, is_parked: bool) -> bool {
        std::mem::replace(&mut self.positions[node], if is_parked { PARKED } else { POPPED })
            == PARKED
    }

    #[inline]
    pub(super) fn push(&mut self, node: usize, key: L::Value) {
        self.entries.push((key.clone(), id(node)));
        self.rise(self.entries.len() - 1, (key, id(node)));
    }

    /// Gives a node that is held a better key.
    #[inline]
    pub(super) fn update(&mut self, node: usize, key: L::Value) {
        self.rise(self.positions[node] as usize, (key, id(node)));
    }

    /// Takes out the node with the best key.
    #[inline]
    pub(super) fn pop(&mut self) -> Option<usize> {
        let best = self.entries.first()?.1 as usize;
        let last = self.entries.pop()?;
        if !self.entries.is_empty() {
            // The last entry belongs near the bottom, so it is compared only on the way back up.
            let hole = self.sink_hole();
            self.rise(hole, last);
        }
        self.positions[best] = POPPED;
        Some(best)
    }

    /// Moves a hole from the top to the bottom, along the best children.
    #[inline(always)]
    fn sink_hole(&mut self) -> usize {
        let mut hole = 0;
        while let Some(children @ [_, ..]) = self.entries.get(ARITY * hole + 1..) {
            let better = |a: usize, b: usize| {
                select_unpredictable(L::is_better(&children[b].0, &children[a].0), b, a)
            };
            let best = if children.len() >= ARITY {
                better(better(0, 1), better(2, 3))
            } else {
                (1..children.len()).fold(0, better)
            };
            self.place(hole, children[best].clone());
            hole = ARITY * hole + 1 + best;
        }
        hole
    }

    #[inline(always)]
    fn rise(&mut self, mut hole: usize, entry: (L::Value, u32)) {
        while hole > 0 && L::is_better(&entry.0, &self.entries[(hole - 1) / ARITY].0) {
            self.place(hole, self.entries[(hole - 1) / ARITY].clone());
            hole = (hole - 1) / ARITY;
        }
        self.place(hole, entry);
    }

    #[inline(always)]
    fn place(&mut self, position: usize, entry: (L::Value, u32)) {
        self.positions[entry.1 as usize] = id(position);
        self.entries[position] = entry;
    }
}
