//! [`EdgeNumbers`], the position of each edge of a sparse graph in the input that it was built from.

use crate::Error;
use crate::support::lists::Lists;
use crate::support::memory;

/// Numbers fit 32 bits, as nodes do.
const MOST_EDGES: usize = u32::MAX as usize;

pub(crate) struct EdgeNumbers {
    /// For each node, the numbers of its edges, in the order of its list.
    lists: Lists<()>,
    /// How many numbers are in use. Some may belong to no stored edge, such as that of an infinite one.
    pub(crate) count: usize,
}

impl EdgeNumbers {
    /// From the tail and the number of each edge.
    pub(super) fn new(
        node_count: usize,
        edges: Vec<(u32, u32, ())>,
        count: usize,
    ) -> Result<Self, Error> {
        if count > MOST_EDGES {
            let what = format!("a graph of {count} edges (the limit is {MOST_EDGES})");
            return Err(Error::TooLarge { what, bytes: memory::bytes_of::<u64>(count, 1) });
        }
        Ok(Self { lists: Lists::from_edges(node_count, edges)?, count })
    }

    /// The number of the edge at this place in a node's list.
    #[inline]
    pub(crate) fn get(&self, from: usize, place: usize) -> usize {
        self.lists.get(from)[place].0 as usize
    }

    pub(super) fn by_slot(&self) -> impl Iterator<Item = usize> + Clone {
        self.lists.entries().iter().map(|&(number, ())| number as usize)
    }

    /// The number, the tail and the slot of each edge, in order.
    #[cfg(feature = "serde")]
    pub(crate) fn in_order(&self) -> Result<Vec<(u32, u32, usize)>, Error> {
        let edges = self.lists.edges().enumerate();
        let mut edges =
            memory::collect(edges.map(|(slot, (from, number, ()))| (number, from, slot)))?;
        edges.sort_unstable();
        Ok(edges)
    }
}
