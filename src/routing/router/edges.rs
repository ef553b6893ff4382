//! [`EditedEdges`], the weights that a router has now.

use std::collections::HashMap;

use crate::graph::{Adjacency, lightest};
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::{Error, Weight};

/// A longer list gets an index, or editing all edges of a hub would take quadratic time.
const MOST_SCANNED: usize = 32;

/// The one edge that is to lead from a node to another, or `None` to close them all.
pub(super) type Edit<W> = (u32, u32, Option<W>);

#[derive(Clone)]
pub(super) struct EditedEdges<W> {
    /// A closed edge keeps its slot, so that opening it again is quick.
    pub(super) lists: Lists<Option<W>>,
    pub(super) open_count: usize,
    /// For each long list, the head and the slot of each edge, in order.
    indexes: HashMap<usize, Vec<(u32, usize)>>,
}

impl<W: Weight> EditedEdges<W> {
    /// The `closed` pairs must be in order.
    pub(super) fn new(graph: Adjacency<'_, W>, closed: &[(u32, u32)]) -> Result<Self, Error> {
        let (node_count, open_count) = (graph.shape.node_count(), graph.shape.edge_count());
        let lists = Lists::with_closed(node_count, open_count, closed, &None, |from, entries| {
            graph.for_each_edge(from, |to, weight| entries.push((id(to), Some(weight.clone()))));
            Ok(())
        })?;
        let mut indexes = HashMap::new();
        for from in (0..node_count).filter(|&from| lists.get(from).len() > MOST_SCANNED) {
            let mut index =
                memory::collect(lists.get(from).iter().map(|edge| edge.0).zip(lists.span(from)))?;
            index.sort_unstable();
            indexes.try_reserve(1).map_err(|_| memory::refusal::<usize>(4 * indexes.len()))?;
            indexes.insert(from, index);
        }
        Ok(Self { lists, open_count, indexes })
    }

    /// The slots of the edges from one node to another, open or closed.
    pub(super) fn slots(&self, from: u32, to: u32) -> impl Iterator<Item = usize> {
        let span = self.lists.span(from as usize);
        let (scanned, index) = if span.len() > MOST_SCANNED {
            let index = &self.indexes[&(from as usize)];
            (0..0, &index[index.partition_point(|&(head, _)| head < to)..])
        } else {
            (span, &[][..])
        };
        let indexed = index.iter().take_while(move |&&(head, _)| head == to).map(|&(_, slot)| slot);
        scanned.filter(move |&slot| self.lists.entries()[slot].0 == to).chain(indexed)
    }

    pub(super) fn weight(&self, from: usize, to: usize) -> Option<W> {
        lightest(
            self.slots(id(from), id(to)).filter_map(|slot| self.lists.entries()[slot].1.as_ref()),
        )
    }

    pub(super) fn open(&self) -> impl Iterator<Item = (usize, usize, W)> {
        let edges = self.lists.edges();
        edges.filter_map(|(from, to, weight)| Some((from as usize, to as usize, weight.clone()?)))
    }

    /// Puts other weights in some slots, and leaves the former in their place. Doing so again, from the last to
    /// the first, undoes it.
    pub(super) fn exchange<'a>(
        &mut self,
        changes: impl Iterator<Item = &'a mut (usize, Option<W>)>,
    ) {
        for (slot, weight) in changes {
            self.open_count += usize::from(weight.is_some());
            std::mem::swap(self.lists.value_mut(*slot), weight);
            self.open_count -= usize::from(weight.is_some());
        }
    }
}
