//! [`EditedEdges`], the weights that a router has now.

use crate::graph::{Adjacency, lightest};
use crate::routing::lists::slots_by_head;
use crate::support::lists::{Lists, id};
use crate::{Error, Weight};

#[derive(Clone)]
pub(super) struct EditedEdges<W> {
    /// A closed edge is `None`. It keeps its slot, so that opening it again is quick.
    pub(super) lists: Lists<Option<W>>,
    pub(super) open_count: usize,
    /// The slots of each list, sorted by head. Without them, editing all edges of a hub would take quadratic time.
    by_head: Vec<usize>,
}

impl<W: Weight> EditedEdges<W> {
    /// The `closed` pairs must be sorted.
    pub(super) fn new(graph: Adjacency<'_, W>, closed: &[(u32, u32)]) -> Result<Self, Error> {
        let (node_count, open_count) = (graph.shape.node_count(), graph.shape.edge_count());
        let lists = Lists::with_closed(node_count, open_count, closed, &None, |from, entries| {
            graph.for_each_edge(from, |to, weight| entries.push((id(to), Some(weight.clone()))));
            Ok(())
        })?;
        Ok(Self { by_head: slots_by_head(&lists.without_values()?)?, lists, open_count })
    }

    /// The slots of the edges from one node to another, open or closed.
    pub(super) fn slots(&self, from: u32, to: u32) -> impl Iterator<Item = usize> {
        let (slots, all) = (&self.by_head[self.lists.span(from as usize)], self.lists.entries());
        let first = slots.partition_point(|&slot| all[slot].0 < to);
        slots[first..].iter().copied().take_while(move |&slot| all[slot].0 == to)
    }

    pub(super) fn weight(&self, from: u32, to: u32) -> Option<W> {
        lightest(self.slots(from, to).filter_map(|slot| self.lists.entries()[slot].1.as_ref()))
    }

    pub(super) fn open(&self) -> impl Iterator<Item = (usize, usize, W)> {
        let edges = self.lists.edges();
        edges.filter_map(|(from, to, weight)| Some((from as usize, to as usize, weight.clone()?)))
    }

    /// Swaps a weight with the one in its slot. Swapping again undoes it.
    pub(super) fn swap(&mut self, (slot, weight): &mut (usize, Option<W>)) {
        self.open_count += usize::from(weight.is_some());
        std::mem::swap(self.lists.value_mut(*slot), weight);
        self.open_count -= usize::from(weight.is_some());
    }
}
