//! [`NodeIndex`], a map from nodes to positions, whose size follows the nodes in it and not the graph.

use crate::Error;
use crate::support::bits::HASH_SPREAD;
use crate::support::lists::id;
use crate::support::memory;

const EMPTY: (u32, u32) = (u32::MAX, 0);

/// A hash table with open addressing. If it would be as large as the graph, each node has its own slot instead.
#[derive(Clone)]
pub(crate) struct NodeIndex {
    slots: Vec<(u32, u32)>,
    is_direct: bool,
}

impl NodeIndex {
    /// With room for `len` of a graph's nodes.
    pub(crate) fn new(len: usize, node_count: usize) -> Result<Self, Error> {
        // At most a quarter full, so that few lookups go past their first slot.
        let size = (4 * len).next_power_of_two();
        let slots = memory::filled(EMPTY, size.min(node_count))?;
        Ok(Self { slots, is_direct: node_count <= size })
    }

    /// The position of each of some distinct nodes.
    pub(crate) fn of(nodes: &[u32], node_count: usize) -> Result<Self, Error> {
        let mut index = Self::new(nodes.len(), node_count)?;
        for (position, &node) in nodes.iter().enumerate() {
            index.insert(node as usize, position);
        }
        Ok(index)
    }

    /// Returns whether the node had a position already.
    #[inline]
    pub(crate) fn insert(&mut self, node: usize, position: usize) -> bool {
        let slot = self.slot(node);
        std::mem::replace(&mut self.slots[slot], (id(node), id(position))) != EMPTY
    }

    #[inline]
    pub(crate) fn get(&self, node: usize) -> Option<usize> {
        let (held, position) = self.slots[self.slot(node)];
        (held == id(node)).then_some(position as usize)
    }

    /// The slot that has the node, or else would take it.
    #[inline]
    fn slot(&self, node: usize) -> usize {
        if self.is_direct {
            return node;
        }
        let mask = self.slots.len() - 1;
        let mut slot = ((node as u64).wrapping_mul(HASH_SPREAD) >> 32) as usize & mask;
        while self.slots[slot].0 != id(node) && self.slots[slot] != EMPTY {
            slot = (slot + 1) & mask;
        }
        slot
    }
}
