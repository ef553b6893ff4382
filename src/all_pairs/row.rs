//! [`Row`], the distances from one node.

use std::fmt;

use crate::Error;
use crate::graph::assert_node;
use crate::support::bits::{self, Set};
use crate::support::lists::id;
use crate::support::memory;

/// A row that reaches less than one node in this many stores only those, so that a graph in many
/// small pieces does not cost n² writes. Tests lower it, so that tiny graphs have both kinds of row.
const PACKED_BELOW_ONE_IN: usize = if cfg!(test) { 2 } else { 8 };

/// The distances from one node to every node, itself included, or the widths to every other.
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
    /// One for each node, and arbitrary where there is no path; or else one for each of `nodes`.
    values: Vec<W>,
    /// The reached nodes in order, if the row is packed. It is empty otherwise.
    nodes: Vec<u32>,
    pub(crate) reached: Set,
    /// The nodes to which the direct edge is a best path. Routes are made of these edges.
    pub(crate) direct: Set,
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
        let packed = packed.iter().zip(&self.values).map(|(&to, distance)| (to as usize, distance));
        packed.chain(bits::present(full, &self.values)).map(|(to, distance)| (to, distance.clone()))
    }
}

impl<W> Row<W> {
    /// A row that has no values yet.
    pub(crate) fn unfilled(node_count: usize, reached: Set) -> Self {
        Self { node_count, ..Self::full(Vec::new(), reached) }
    }

    /// A row with a value for every node, reached or not.
    pub(crate) fn full(values: Vec<W>, reached: Set) -> Self {
        Self { node_count: values.len(), values, nodes: Vec::new(), reached, direct: Set::new(0) }
    }

    /// Overwrites the values. `decode` appends those of the given nodes, or else of all.
    pub(crate) fn fill(
        &mut self,
        decode: impl FnOnce(Option<&[u32]>, &mut Vec<W>),
    ) -> Result<(), Error> {
        let is_packed = self.reset()?;
        decode(is_packed.then_some(&self.nodes), &mut self.values);
        Ok(())
    }

    /// Makes room for the values, and says whether they are to be packed.
    #[inline(never)]
    fn reset(&mut self) -> Result<bool, Error> {
        self.values.clear();
        self.nodes.clear();
        let count = bits::count(&self.reached);
        let is_packed = count < self.node_count / PACKED_BELOW_ONE_IN;
        if is_packed {
            memory::reserve(&mut self.nodes, count)?;
            bits::members(&self.reached).for_each(|to| self.nodes.push(id(to)));
        }
        memory::reserve(&mut self.values, if is_packed { count } else { self.node_count })?;
        Ok(is_packed)
    }

    /// Makes a reached node one to which there is no path.
    pub(super) fn forget(&mut self, to: usize) {
        if !self.nodes.is_empty() {
            let slot = self.slot(to);
            self.nodes.remove(slot);
            self.values.remove(slot);
        }
        bits::remove(&mut self.reached, to);
    }

    pub(crate) fn map<V>(self, convert: impl Fn(&W) -> V) -> Result<Row<V>, Error> {
        let Self { node_count, values, nodes, reached, direct } = self;
        Ok(Row {
            node_count,
            values: memory::collect(values.iter().map(convert))?,
            nodes,
            reached,
            direct,
        })
    }

    #[inline]
    pub(crate) fn at(&self, to: usize) -> Option<&W> {
        bits::contains(&self.reached, to).then(|| self.value(to))
    }

    /// The reached nodes if the row is packed, and its values before a reached node and from it on.
    pub(super) fn split_at(&mut self, node: usize) -> (&[u32], &mut [W], &[W]) {
        let slot = self.slot(node);
        let (before, after) = self.values.split_at_mut(slot);
        (&self.nodes, before, after)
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
    /// The node must be reached already, unless the row is [unpacked](Self::unpack).
    #[inline]
    pub(crate) fn set(&mut self, to: usize, value: W) {
        let slot = self.slot(to);
        self.values[slot] = value;
        bits::insert(&mut self.reached, to);
    }

    /// Makes room for a value for every node.
    pub(crate) fn unpack(&mut self, filler: &W) -> Result<(), Error> {
        if self.values.len() < self.node_count {
            let full = memory::filled(filler.clone(), self.node_count)?;
            let packed = std::mem::replace(&mut self.values, full);
            for (to, value) in std::mem::take(&mut self.nodes).into_iter().zip(packed) {
                self.values[to as usize] = value;
            }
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
        for (to, value) in self.nodes.iter().map(|&to| to as usize).zip(&self.values) {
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
