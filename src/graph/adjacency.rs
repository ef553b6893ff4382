//! Read access to the edges of either kind of graph, matrix or lists.
//!
//! Both kinds keep their weights in one slice, and an edge's index in that slice is its *slot*. A [`Shape`]
//! gives the edges and their slots without the weights, so code that needs only the shape does not depend on
//! the weight type.

use std::ops::Range;

use super::SparseGraph;
use crate::Error;
use crate::support::bits::{self, BitMatrix, Ones};
use crate::support::lists::{Lists, id};
use crate::support::memory;

/// Which edges there are. Both forms may have self-loops, and `Lists` may have parallel edges.
#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    /// The slots are row-major, and hold zero where there is no edge.
    Matrix {
        present: &'a BitMatrix,
        out_degrees: &'a [u32],
        edge_count: usize,
    },
    Lists(&'a Lists<()>),
}

impl Shape<'_> {
    #[inline]
    pub(crate) fn node_count(self) -> usize {
        match self {
            Self::Matrix { present, .. } => present.size(),
            Self::Lists(heads) => heads.len(),
        }
    }

    pub(crate) fn edge_count(self) -> usize {
        match self {
            Self::Matrix { edge_count, .. } => edge_count,
            Self::Lists(heads) => heads.entry_count(),
        }
    }

    pub(crate) fn slot_count(self) -> usize {
        match self {
            Self::Matrix { present, .. } => present.size() * present.size(),
            Self::Lists(heads) => heads.entry_count(),
        }
    }

    #[inline]
    pub(crate) fn out_degree(self, from: usize) -> usize {
        match self {
            Self::Matrix { out_degrees, .. } => out_degrees[from] as usize,
            Self::Lists(heads) => heads.get(from).len(),
        }
    }

    /// Visits the `(to, slot)` of the edges that leave `from`.
    #[inline]
    pub(crate) fn for_each_slot(self, from: usize, mut visit: impl FnMut(usize, usize)) {
        match self {
            Self::Matrix { present, .. } => {
                for (index, &word) in present.row(from).iter().enumerate() {
                    for offset in Ones::of(word) {
                        visit(64 * index + offset, from * present.size() + 64 * index + offset);
                    }
                }
            }
            Self::Lists(heads) => {
                for (&(to, ()), slot) in heads.get(from).iter().zip(heads.span(from)) {
                    visit(to as usize, slot);
                }
            }
        }
    }

    /// The heads of each node's edges, and the slots of all.
    fn to_lists(self) -> Result<(Lists<()>, Vec<usize>), Error> {
        let mut heads = Lists::with_capacity(self.node_count(), self.edge_count())?;
        let mut slots = memory::with_capacity(self.edge_count())?;
        for from in 0..self.node_count() {
            heads.push_with(|list| {
                self.for_each_slot(from, |to, slot| {
                    list.push((id(to), ()));
                    slots.push(slot);
                });
                Ok(())
            })?;
        }
        Ok((heads, slots))
    }

    /// Visits ranges of slots that together cover all edges leaving `nodes`. Any other slot in them holds
    /// zero.
    pub(crate) fn for_each_run(self, nodes: Range<usize>, mut visit: impl FnMut(Range<usize>)) {
        for from in nodes {
            match self {
                Self::Matrix { present, .. } => {
                    for (index, &word) in
                        present.row(from).iter().enumerate().filter(|&(_, &word)| word != 0)
                    {
                        let first = from * present.size() + 64 * index;
                        visit(
                            first + word.trailing_zeros() as usize
                                ..first + word.ilog2() as usize + 1,
                        );
                    }
                }
                Self::Lists(heads) => visit(heads.span(from)),
            }
        }
    }

    /// A successor of `from` that is not in `set`.
    pub(crate) fn successor_outside(self, from: usize, set: &[u64]) -> Option<usize> {
        match self {
            Self::Matrix { present, .. } => bits::difference(present.row(from), set).next(),
            Self::Lists(heads) => heads
                .get(from)
                .iter()
                .map(|&(to, ())| to as usize)
                .find(|&to| !bits::contains(set, to)),
        }
    }

    /// Whether each node is known to have an edge to every other.
    pub(crate) fn is_complete(self) -> bool {
        let Self::Matrix { present, edge_count, .. } = self else { return false };
        let size = present.size();
        let loops = (0..size).filter(|&node| bits::contains(present.row(node), node)).count();
        edge_count - loops == size * size - size
    }
}

/// A borrowed graph.
pub(crate) struct Adjacency<'a, W> {
    pub(crate) shape: Shape<'a>,
    pub(crate) weights: &'a [W],
}

impl<W> Clone for Adjacency<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for Adjacency<'_, W> {}

impl<'a, W> Adjacency<'a, W> {
    /// Visits the `(to, weight)` of the edges that leave `from`.
    #[inline]
    pub(crate) fn for_each_edge(self, from: usize, mut visit: impl FnMut(usize, &'a W)) {
        self.shape.for_each_slot(from, |to, slot| visit(to, &self.weights[slot]));
    }

    /// Every edge as `(from, to, value(weight))`.
    pub(crate) fn edges<V>(self, value: impl Fn(&'a W) -> V) -> Result<Vec<(u32, u32, V)>, Error> {
        let mut edges = memory::with_capacity(self.shape.edge_count())?;
        for from in 0..self.shape.node_count() {
            self.for_each_edge(from, |to, weight| edges.push((id(from), id(to), value(weight))));
        }
        Ok(edges)
    }

    /// The same edges as lists, and their weights by slot.
    pub(crate) fn to_lists(self) -> Result<(Lists<()>, Vec<W>), Error>
    where
        W: Clone,
    {
        let (heads, slots) = self.shape.to_lists()?;
        // Reading the weights in a separate loop lets the processor overlap their cache misses.
        Ok((heads, memory::collect(slots.into_iter().map(|slot| self.weights[slot].clone()))?))
    }

    /// The graph with every edge turned round, and `value(weight)` for its weight.
    pub(crate) fn reversed<V: Clone>(
        self,
        value: impl Fn(&'a W) -> V,
    ) -> Result<SparseGraph<V>, Error> {
        let mut edges = self.edges(value)?;
        for (from, to, _) in &mut edges {
            std::mem::swap(from, to);
        }
        SparseGraph::from_checked_edges(self.shape.node_count(), edges)
    }
}
