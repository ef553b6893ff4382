//! The traits through which the engine reads a graph.

use super::plan::sample::Size;
use crate::Error;
use crate::graph::Shape;
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::memory;

/// Which nodes have an edge to which.
pub(crate) trait Unweighted: Sync {
    fn size(&self) -> Size;

    fn out_degree(&self, from: usize) -> usize;

    /// Appends the heads of the edges that leave `from`.
    fn append_successors(&self, from: usize, list: &mut Vec<(u32, ())>) -> Result<(), Error>;

    /// Whether many nodes have far fewer edges than others, as in a dense acyclic graph.
    fn is_lopsided(&self) -> bool {
        let Size { nodes, edges } = self.size();
        (0..nodes).filter(|&node| 2 * self.out_degree(node) < edges / nodes).count() > nodes / 8
    }
}

impl Unweighted for Shape<'_> {
    fn size(&self) -> Size {
        Size { nodes: self.node_count(), edges: self.edge_count() }
    }

    fn out_degree(&self, from: usize) -> usize {
        (*self).out_degree(from)
    }

    fn append_successors(&self, from: usize, list: &mut Vec<(u32, ())>) -> Result<(), Error> {
        memory::reserve(list, self.out_degree(from))?;
        self.for_each_slot(from, |to, _| list.push((id(to), ())));
        Ok(())
    }
}

impl<V: Sync> Unweighted for Lists<V> {
    fn size(&self) -> Size {
        Size { nodes: self.len(), edges: self.entry_count() }
    }

    fn out_degree(&self, from: usize) -> usize {
        self.get(from).len()
    }

    fn append_successors(&self, from: usize, list: &mut Vec<(u32, ())>) -> Result<(), Error> {
        memory::extend(list, self.get(from).iter().map(|&(to, _)| (to, ())))
    }
}

/// A graph whose weights are values of a lane. No cycle may be better than the empty path.
pub(crate) trait Edges<V>: Sync {
    fn unweighted(&self) -> &dyn Unweighted;

    /// All edges, if there is a quicker way to them than node by node.
    fn all_at_once(&self) -> Result<Option<Lists<V>>, Error> {
        Ok(None)
    }

    /// A faster [`write_row`] for a graph that is stored as a matrix. It returns false if there is none.
    fn write_matrix_row(&self, _from: usize, _row: &mut [V]) -> bool {
        false
    }

    /// Appends the edges that leave `from`.
    fn append_edges(&self, from: usize, list: &mut Vec<(u32, V)>) -> Result<(), Error>;
}

impl<V: Clone + Sync> Edges<V> for Lists<V> {
    fn unweighted(&self) -> &dyn Unweighted {
        self
    }

    fn append_edges(&self, from: usize, list: &mut Vec<(u32, V)>) -> Result<(), Error> {
        memory::reserve(list, self.out_degree(from))
            .map(|()| list.extend_from_slice(self.get(from)))
    }
}

/// Overwrites `row` with the best edge from `from` to each node, or "no path".
pub(super) fn write_row<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    from: usize,
    row: &mut [L::Value],
) -> Result<(), Error> {
    row.fill(lane.none());
    if !edges.write_matrix_row(from, row) {
        let mut list = Vec::new();
        edges.append_edges(from, &mut list)?;
        for (to, value) in list {
            lane.keep_better(&mut row[to as usize], value);
        }
    }
    Ok(())
}
