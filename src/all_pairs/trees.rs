//! Finds the routes that cannot be derived from the distances, by a search backward from the target.
//!
//! For plain floats, nearly all routes can be derived from the rounded distances. This fails for a pair with
//! a float, and for a custom type whose sums turn out to round. There, rounding can make or break a tie in
//! the first part of a weight, which changes the later parts of the best total. So all routes of those types
//! come from this module.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, OnceLock};

use super::sink::FindRows;
use crate::encode::{self, Encoding, Purpose, Rung, Tuning};
use crate::engine::search::lists::Forest;
use crate::graph::Adjacency;
use crate::support::bits::{self, BitMatrix, Set};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::parallel::lock;
use crate::support::progress::Progress;
use crate::weight::rounding;
use crate::{Error, Graph, Row, SparseGraph, Weight};

/// Nothing is prepared until a route is asked for.
#[derive(Clone)]
pub(super) struct Trees<W> {
    /// The edges into each node, if the rows were found by searching them.
    searched: Option<SparseGraph<W>>,
    searches: OnceLock<Arc<Searches>>,
}

struct Searches {
    reversed: AssertUnwindSafe<Box<dyn Forest>>,
    /// For each target that has been asked about, each node's next hop.
    next_hops: Vec<OnceLock<Vec<u32>>>,
}

impl<W> Default for Trees<W> {
    fn default() -> Self {
        Self { searched: None, searches: OnceLock::new() }
    }
}

impl<W: Weight> Trees<W> {
    /// Recomputes all distances by a search toward each target, so that each is the sum along its route.
    pub(super) fn rewrite(
        rows: &mut [Row<W>],
        graph: &Graph<W>,
        unwanted: Option<&BitMatrix>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        // With negative edges, rounding around a cycle can make a needed edge look too heavy to be direct, so
        // all edges are searched. Otherwise the direct edges are enough.
        let reversed = if graph.edges().any(|(.., weight)| weight < W::zero()) {
            graph.adjacency().reversed(W::clone)
        } else {
            reversed_direct_edges(rows, W::clone)
        }?;
        Self::search(rows, graph, reversed, unwanted, progress)
    }

    /// Like [`rewrite`](Self::rewrite), searching only the edges of `reversed`.
    pub(super) fn search(
        rows: &mut [Row<W>],
        graph: &Graph<W>,
        reversed: SparseGraph<W>,
        unwanted: Option<&BitMatrix>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let (targets, table) = (memory::collect(0..rows.len())?, Mutex::new(&mut *rows));
        let write_column = |to: usize, column: &Row<W>| {
            let mut rows = lock(&table);
            column.reachable().for_each(|(from, distance)| rows[from].set(to, distance));
        };
        let (edges, unwanted) =
            (reversed.adjacency(), unwanted.map(BitMatrix::transposed).transpose()?);
        let mut task =
            FindRows::streamed(edges, targets, &write_column, Tuning::default(), progress);
        task.unwanted = unwanted.as_ref();
        encode::on_top_rung(edges, &mut task, progress).map_err(Error::reversed)?;
        for (from, row) in rows.iter_mut().enumerate() {
            row.mark_direct_edges(from, graph.row(from), Set::try_new(graph.node_count())?);
        }
        Ok(Self { searched: Some(reversed), searches: OnceLock::new() })
    }

    /// Whether every route must come from here.
    pub(super) fn has_all_routes(&self) -> bool {
        rounding::upsets_order::<W>() || self.searched.is_some()
    }

    /// The edges that the rows were found from, reversed, if they are not just the direct ones.
    pub(super) fn searched_edges(&self) -> Option<Adjacency<'_, W>> {
        self.searched.as_ref().map(SparseGraph::adjacency)
    }

    /// The first step between two nodes that have a route.
    pub(super) fn next_hop(&self, rows: &[Row<W>], from: usize, to: usize) -> usize {
        const WHY: &str = "a solved graph can be searched, given the memory";
        let searches = self.searches.get_or_init(|| Arc::new(self.prepare(rows).expect(WHY)));
        let next_hops =
            searches.next_hops[to].get_or_init(|| searches.reversed.parents(to).expect(WHY));
        next_hops[from] as usize
    }

    fn prepare(&self, rows: &[Row<W>]) -> Result<Searches, Error> {
        let direct;
        let edges = if let Some(searched) = &self.searched {
            searched
        } else {
            direct = reversed_direct_edges(rows, W::clone)?;
            &direct
        };
        let (progress, mut forest) = (Progress::default(), None);
        let copy = |top: &dyn Rung, _: Encoding<'_>| {
            top.to_forest(&progress).map(|copy| forest = Some(copy))
        };
        encode::on_top_rung(edges.adjacency(), &mut (Purpose::Rows(0), copy), &progress)?;
        Ok(Searches {
            reversed: AssertUnwindSafe(forest.expect("the task is finished")),
            next_hops: memory::filled(OnceLock::new(), rows.len())?,
        })
    }
}

pub(super) fn reversed_direct_edges<'a, W, V: Clone>(
    rows: &'a [Row<W>],
    value: impl Fn(&'a W) -> V,
) -> Result<SparseGraph<V>, Error> {
    let mut edges = memory::with_capacity(rows.iter().map(|row| bits::count(&row.direct)).sum())?;
    for (from, row) in rows.iter().enumerate() {
        edges.extend(bits::members(&row.direct).map(|to| (id(to), id(from), value(row.value(to)))));
    }
    SparseGraph::from_checked_edges(rows.len(), edges)
}
