//! What a [`Graph`] records only for widest paths: the greatest weight among parallel edges, and which edges
//! were given as infinite.

use std::borrow::Cow;

use super::{Graph, check_edge};
use crate::support::bits::{self, BitMatrix};
use crate::support::lists::id;
use crate::support::memory;
use crate::{Error, Weight};

impl<W: Weight> Graph<W> {
    /// Adds an edge, in O(1), and then keeps only the widest edge from `from` to `to`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] for positive infinity, and those of [`add_edge`](Self::add_edge).
    ///
    /// ```
    /// # let mut graph = gridpaths::Graph::new(2)?;
    /// graph.widen_edge(0, 1, 9)?;
    /// graph.widen_edge(0, 1, 4)?;
    /// assert_eq!(graph.edge(0, 1), Some(9));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn widen_edge(&mut self, from: usize, to: usize, width: W) -> Result<(), Error> {
        if !check_edge(self.node_count(), from, to, &width)? {
            return Err(infinitely_wide(from, to));
        }
        self.add_edge(from, to, width)?;
        if let Some(widest) = self.wider.remove(&(id(from), id(to))) {
            let slot = from * self.node_count() + to;
            self.weights[slot] = widest;
        }
        Ok(())
    }

    /// [`edges`](Self::edges), each followed by the widest edge parallel to it, if that has another weight.
    pub(crate) fn edges_with_wider(&self) -> impl Iterator<Item = (usize, usize, W)> {
        self.edges().flat_map(|(from, to, weight)| {
            let wider = self.wider.get(&(id(from), id(to))).cloned();
            [weight].into_iter().chain(wider).map(move |weight| (from, to, weight))
        })
    }

    /// The graph whose weights are this one's widths.
    pub(crate) fn widths(&self) -> Result<Cow<'_, Self>, Error> {
        if let Some((from, to)) = self.infinite_edges().next() {
            return Err(infinitely_wide(from, to));
        }
        if self.wider.is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        let mut widths = Self::from_edges(self.node_count(), self.edges())?;
        for (&(from, to), width) in &self.wider {
            widths.set_edge(from as usize, to as usize, width.clone())?;
        }
        Ok(Cow::Owned(widths))
    }

    pub(super) fn add_parallel_edge(
        &mut self,
        from: usize,
        to: usize,
        mut weight: W,
    ) -> Result<(), Error> {
        let slot = from * self.node_count() + to;
        let lightest = &mut self.weights[slot];
        if weight == *lightest {
            return Ok(());
        }
        let pairs = self.wider.len() + 1;
        self.wider.try_reserve(1).map_err(|_| memory::refusal::<((u32, u32), W)>(pairs))?;
        if weight < *lightest {
            std::mem::swap(lightest, &mut weight);
        }
        let widest = self.wider.entry((id(from), id(to))).or_insert_with(|| weight.clone());
        if weight > *widest {
            *widest = weight;
        }
        Ok(())
    }
}

impl<W> Graph<W> {
    /// Notes that two nodes of the graph were given an infinite edge.
    pub(crate) fn mark_infinite(&mut self, from: usize, to: usize) -> Result<(), Error> {
        if from != to {
            if self.infinite.size() == 0 {
                self.infinite = BitMatrix::new(self.node_count())?;
            }
            bits::insert(self.infinite.row_mut(from), to);
        }
        Ok(())
    }

    pub(crate) fn infinite_edges(&self) -> impl Iterator<Item = (usize, usize)> {
        let rows = 0..self.infinite.size();
        rows.flat_map(|from| bits::members(self.infinite.row(from)).map(move |to| (from, to)))
    }
}

/// As a length, infinity is no edge. As a width it may mean that, or no limit at all.
fn infinitely_wide(from: usize, to: usize) -> Error {
    let reason = format!(
        "edge {from} -> {to} has an infinite width, which may mean no limit or no edge; give it \
         the type's maximum, or leave it out"
    );
    Error::InvalidArgument { reason }
}
