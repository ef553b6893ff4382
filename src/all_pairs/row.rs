//! [`Row`], the distances from one node.

use std::fmt;
use std::ops::{Deref, Range};
use std::sync::Arc;

use super::symmetry::Halves;
use crate::Error;
use crate::graph::assert_node;
use crate::support::bits::{self, Set};
use crate::support::lists::id;
use crate::support::memory;

/// A row that reaches less than one node in this many is *packed*: it stores only the reached nodes, so that
/// a graph in many small pieces does not cost n² writes. Tests lower it, so that tiny graphs have both kinds
/// of row.
const PACKED_BELOW_ONE_IN: usize = if cfg!(test) { 2 } else { 8 };

/// The distances from one node to every node, itself included.
///
/// In a [`WidestPaths`](crate::WidestPaths) it holds widths instead, and has none for the node itself.
///
/// ```
/// let paths = gridpaths::Graph::from_edges(3, [(0, 2, 7)])?.floyd_warshall()?;
/// let eccentricity = paths.row(0).reachable().map(|(_, distance)| distance).max();
/// assert_eq!(eccentricity, Some(7));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone)]
pub struct Row<W> {
    pub(super) node_count: usize,
    /// A value for each node, which is arbitrary where there is no path. A packed row has a value only for
    /// each of `nodes`.
    values: Values<W>,
    /// The reached nodes in order, if the row is packed. It is empty otherwise.
    nodes: Vec<u32>,
    pub(crate) reached: Set,
    /// The nodes to which the direct edge is a best path. Routes are made of these edges.
    pub(crate) direct: Set,
}

#[derive(Clone)]
enum Values<W> {
    Own(Vec<W>),
    /// Part of the matrix of a small graph, for which allocating each row would take longer than solving.
    Shared(Arc<[W]>, Range<u32>),
}

impl<W> Deref for Values<W> {
    type Target = [W];

    #[inline]
    fn deref(&self) -> &[W] {
        match self {
            Self::Own(values) => values,
            Self::Shared(matrix, span) => &matrix[span.start as usize..span.end as usize],
        }
    }
}

impl<W: Clone> Values<W> {
    #[inline]
    fn to_mut(&mut self) -> &mut Vec<W> {
        if let Self::Shared(..) = self {
            *self = Self::Own(self.to_vec());
        }
        let Self::Own(values) = self else { unreachable!("they were just copied") };
        values
    }
}

impl<W: Clone> Row<W> {
    /// The distance to a node, or `None` if there is no path.
    ///
    /// It takes O(1), or O(log n) in a row that reaches very few nodes and is stored packed.
    ///
    /// # Panics
    ///
    /// If the node is out of range.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 2, 7)])?.floyd_warshall()?;
    /// assert_eq!(paths.row(0).get(2), Some(7));
    /// assert_eq!(paths.row(0).get(1), None);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn get(&self, to: usize) -> Option<W> {
        assert_node(to, self.node_count);
        self.at(to).cloned()
    }

    /// The distance to each node in order, with `None` where there is no path.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 2, 7)])?.floyd_warshall()?;
    /// assert!(paths.row(0).iter().eq([Some(0), None, Some(7)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Option<W>> + DoubleEndedIterator {
        (0..self.node_count).map(|to| self.at(to).cloned())
    }

    /// Each node that there is a path to, in order, with its distance.
    ///
    /// ```
    /// # let paths = gridpaths::Graph::from_edges(3, [(0, 2, 7)])?.floyd_warshall()?;
    /// assert!(paths.row(0).reachable().eq([(0, 0), (2, 7)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn reachable(&self) -> impl Iterator<Item = (usize, W)> {
        let (packed, full) = if self.nodes.is_empty() {
            (&[][..], &self.reached[..])
        } else {
            (&self.nodes[..], &[][..])
        };
        let packed =
            packed.iter().zip(&*self.values).map(|(&to, distance)| (to as usize, distance));
        packed.chain(bits::present(full, &self.values)).map(|(to, distance)| (to, distance.clone()))
    }
}

impl<W> Row<W> {
    /// A row that has no values yet.
    pub(crate) fn unfilled(node_count: usize, reached: Set) -> Self {
        let values = Values::Own(Vec::new());
        Self { node_count, values, nodes: Vec::new(), reached, direct: Set::new(0) }
    }

    /// A row of a square matrix.
    #[inline]
    pub(super) fn shared(
        matrix: &Arc<[W]>,
        from: usize,
        node_count: usize,
        [reached, direct]: [Set; 2],
    ) -> Self {
        let span = id(from * node_count)..id((from + 1) * node_count);
        let values = Values::Shared(Arc::clone(matrix), span);
        Self { node_count, values, nodes: Vec::new(), reached, direct }
    }

    pub(crate) fn map<V>(self, convert: impl Fn(&W) -> V) -> Result<Row<V>, Error> {
        let Self { node_count, values, nodes, reached, direct } = self;
        Ok(Row {
            node_count,
            values: Values::Own(memory::collect(values.iter().map(convert))?),
            nodes,
            reached,
            direct,
        })
    }

    #[inline]
    pub(crate) fn at(&self, to: usize) -> Option<&W> {
        bits::contains(&self.reached, to).then(|| self.value(to))
    }

    /// The value for a node that is reached.
    #[inline]
    pub(crate) fn value(&self, to: usize) -> &W {
        &self.values[self.slot(to)]
    }

    #[inline]
    fn slot(&self, to: usize) -> usize {
        if self.nodes.is_empty() {
            to
        } else {
            self.nodes.partition_point(|&node| (node as usize) < to)
        }
    }
}

impl<W: Clone + PartialEq> Row<W> {
    /// Overwrites the values. `decode` appends those of the given nodes, or else of all.
    pub(crate) fn fill(
        &mut self,
        decode: impl FnOnce(Option<&[u32]>, &mut Vec<W>),
    ) -> Result<(), Error> {
        let is_packed = self.reset()?;
        decode(is_packed.then_some(&self.nodes), self.values.to_mut());
        Ok(())
    }

    /// Makes room for the values, and says whether they are to be packed.
    #[inline(never)]
    fn reset(&mut self) -> Result<bool, Error> {
        self.values.to_mut().clear();
        self.nodes.clear();
        let count = bits::count(&self.reached);
        let is_packed = count < self.node_count / PACKED_BELOW_ONE_IN;
        if is_packed {
            memory::reserve(&mut self.nodes, count)?;
            bits::members(&self.reached).for_each(|to| self.nodes.push(id(to)));
        }
        memory::reserve(self.values.to_mut(), if is_packed { count } else { self.node_count })?;
        Ok(is_packed)
    }

    /// Overwrites `out` with the distance to each node, or `no_path`.
    pub(super) fn write_to(&self, out: &mut [W], no_path: &W) {
        if self.nodes.is_empty() && bits::count(&self.reached) == self.node_count {
            return out.clone_from_slice(&self.values);
        }
        out.fill(no_path.clone());
        self.reachable().for_each(|(to, distance)| out[to] = distance);
    }

    /// Makes a reached node one to which there is no path.
    pub(super) fn forget(&mut self, to: usize) {
        if !self.nodes.is_empty() {
            let slot = self.slot(to);
            self.nodes.remove(slot);
            self.values.to_mut().remove(slot);
        }
        bits::remove(&mut self.reached, to);
    }

    pub(super) fn split_at(&mut self, node: usize) -> Halves<'_, W> {
        let slot = self.slot(node);
        let (before, after) = self.values.to_mut().split_at_mut(slot);
        (&self.nodes, before, after)
    }

    /// The node must be reached already, unless the row is [unpacked](Self::unpack).
    #[inline]
    pub(crate) fn set(&mut self, to: usize, value: W) {
        let slot = self.slot(to);
        self.values.to_mut()[slot] = value;
        bits::insert(&mut self.reached, to);
    }

    /// Makes room for a value for every node.
    pub(crate) fn unpack(&mut self, filler: &W) -> Result<(), Error> {
        if self.values.len() < self.node_count {
            let mut full = memory::filled(filler.clone(), self.node_count)?;
            for (to, value) in std::mem::take(&mut self.nodes).into_iter().zip(&*self.values) {
                full[to as usize].clone_from(value);
            }
            self.values = Values::Own(full);
        }
        Ok(())
    }

    /// Marks in an `empty` set the edges that are themselves best paths, given the graph's row for the
    /// same node.
    pub(crate) fn mark_direct_edges(
        &mut self,
        from: usize,
        (present, weights): (&[u64], &[W]),
        empty: Set,
    ) {
        self.direct = empty;
        if self.nodes.is_empty() {
            for (index, &present) in
                present.iter().enumerate().filter(|&(_, &present)| present != 0)
            {
                let run = index * 64..weights.len().min(index * 64 + 64);
                self.direct[index] =
                    bits::where_equal(present, &weights[run.clone()], &self.values[run]);
            }
        }
        for (to, value) in self.nodes.iter().map(|&to| to as usize).zip(&*self.values) {
            if bits::contains(present, to) && weights[to] == *value {
                bits::insert(&mut self.direct, to);
            }
        }
        bits::remove(&mut self.direct, from);
    }
}

impl<W: Clone + PartialEq> PartialEq for Row<W> {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl<W: Clone + Eq> Eq for Row<W> {}

impl<W: Clone + fmt::Debug> fmt::Debug for Row<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}
