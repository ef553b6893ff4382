//! What a router keeps, and when an edit makes it prepare again.

use std::cmp::Reverse;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use super::edges::{Edit, EditedEdges};
use crate::encode::Tuning;
use crate::graph::{Adjacency, check_edge};
use crate::routing::cch::Topology;
use crate::routing::network::{self, Change, Routes};
use crate::support::lists::id;
use crate::support::parallel::lock;
use crate::support::progress::Progress;
use crate::support::{bits, memory};
use crate::{Error, Grid, SparseGraph, Weight};

/// The share of the preparation that goes to ordering the nodes.
const ORDERING_SHARE: f64 = 0.4;

/// Whether to prepare one.
pub(crate) enum TopologyChoice {
    Without,
    IfCheap,
    /// The topology must join the ends of every edge.
    On(Arc<Topology>),
}

/// A router by node number.
pub(super) struct Numbered<W> {
    pub(super) edges: EditedEdges<W>,
    pub(super) topology: Option<Arc<Topology>>,
    /// Queries change nothing, and no code of the user's runs in the middle of an edit.
    pub(super) routes: AssertUnwindSafe<Box<dyn Routes>>,
    /// The edges of the first graph, and the arcs of its hierarchy if it had one.
    first: (usize, Option<usize>),
    tuning: Tuning,
}

impl<W: Weight> Numbered<W> {
    pub(super) fn new(
        graph: Adjacency<'_, W>,
        closed: &[(u32, u32)],
        hierarchy: TopologyChoice,
        tuning: Tuning,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let mut routes = network::prepare(graph, closed, tuning, progress)?;
        let edges = EditedEdges::new(graph, closed)?;
        let topology = match hierarchy {
            TopologyChoice::On(topology) => Some(topology),
            TopologyChoice::IfCheap if routes.can_regroup() => {
                progress.expect(1.0);
                Topology::new(&edges.lists.without_values()?, &progress.part(ORDERING_SHARE))?
                    .map(Arc::new)
            }
            _ => None,
        };
        routes.customize(topology.clone(), progress)?;
        let first = (edges.open_count, topology.as_ref().map(|topology| topology.arc_count));
        Ok(Self { edges, topology, routes: AssertUnwindSafe(routes), first, tuning })
    }

    pub(super) fn table(
        &self,
        sources: &[usize],
        targets: &[usize],
        progress: &Progress<'_>,
    ) -> Result<Grid<Option<W>>, Error> {
        let (rows, cols) = (sources.len(), targets.len());
        memory::ensure(memory::bytes_of::<Option<W>>(rows, cols), || {
            format!("a table of {rows} x {cols} distances")
        })?;
        let mut cells = memory::filled(None, rows * cols)?;
        if !cells.is_empty() {
            let rows = memory::collect(cells.chunks_mut(cols).map(Mutex::new))?;
            self.routes.table(sources, targets, progress, &|row, reached, decode| {
                let mut distances = memory::with_capacity::<W>(cols)?;
                decode(&mut distances);
                for (col, (cell, distance)) in
                    lock(&rows[row]).iter_mut().zip(distances).enumerate()
                {
                    *cell = bits::contains(reached, col).then_some(distance);
                }
                Ok(())
            })?;
        }
        Grid::from_vec(rows, cols, cells)
    }

    /// Puts one edge of a weight, or none, in place of all between each pair. The last edit of a pair
    /// counts. It prepares at most once, and after an error nothing has changed.
    pub(super) fn set_edges(&mut self, edits: Vec<Edit<W>>) -> Result<(), Error> {
        let (mut by_slot, mut added) = (memory::with_capacity(edits.len())?, Vec::new());
        let (mut changes, mut weights) =
            (memory::with_capacity(edits.len())?, memory::with_capacity(edits.len())?);
        for (turn, (from, to, mut weight)) in edits.into_iter().enumerate() {
            if let Some(given) = &weight
                && !check_edge(self.edges.lists.len(), from as usize, to as usize, given)?
            {
                weight = None;
            }
            let mut slots = self.edges.slots(from, to);
            let Some(first) = slots.next() else {
                memory::push(&mut added, (from, to, Reverse(turn), weight))?;
                continue;
            };
            changes.push((from, to, weight.is_some().then_some(id(weights.len()))));
            weights.extend(weight.clone());
            memory::push(&mut by_slot, (first, weight))?;
            // Of parallel edges, only the first stays open.
            slots.try_for_each(|slot| memory::push(&mut by_slot, (slot, None)))?;
        }
        added.sort_unstable_by_key(|&(from, to, turn, _)| (from, to, turn));
        added.dedup_by_key(|&mut (from, to, ..)| (from, to));
        let added = added.into_iter().filter_map(|(from, to, _, weight)| Some((from, to, weight?)));
        let added = memory::collect(added)?;

        self.edges.exchange(by_slot.iter_mut());
        let outcome = self.follow(&changes, &weights, added);
        outcome.inspect_err(|_| self.edges.exchange(by_slot.iter_mut().rev()))
    }

    /// Brings the routes up to date with the `changes` that the edges have had, and with some new edges.
    fn follow(
        &mut self,
        changes: &[Change],
        weights: &[W],
        added: Vec<(u32, u32, W)>,
    ) -> Result<(), Error> {
        let sheds = self.is_bloated_by_closed_edges();
        if added.is_empty() && !sheds && self.routes.set_edges(changes, &weights)? {
            return Ok(());
        }
        let hierarchy = match &self.topology {
            _ if sheds => TopologyChoice::IfCheap,
            Some(topology)
                if added
                    .iter()
                    .all(|&(from, to, _)| topology.joins(from as usize, to as usize)) =>
            {
                TopologyChoice::On(Arc::clone(topology))
            }
            Some(_) => TopologyChoice::IfCheap,
            // More edges will not give a graph the separators that it lacks.
            None => TopologyChoice::Without,
        };
        let (mut open, mut closed) =
            (memory::with_capacity(self.edges.open_count + added.len())?, Vec::new());
        for (from, to, weight) in self.edges.lists.edges() {
            match weight {
                Some(weight) => open.push((from, to, weight.clone())),
                None if sheds => {}
                None => memory::push(&mut closed, (from, to))?,
            }
        }
        open.extend(added);
        closed.sort_unstable();
        let graph = SparseGraph::from_checked_edges(self.edges.lists.len(), open)?;
        let fresh =
            Self::new(graph.adjacency(), &closed, hierarchy, self.tuning, &Progress::default())?;
        *self = Self { first: self.first, ..fresh };
        Ok(())
    }

    /// Whether new edges have cost the hierarchy a quarter more arcs, or all of it, and half as many are
    /// closed now. Shedding those takes a preparation, so each time there are at most half as many left.
    fn is_bloated_by_closed_edges(&self) -> bool {
        let (first_edges, Some(first_arcs)) = self.first else { return false };
        let slots = self.edges.lists.entry_count();
        let (added, closed) = (slots.saturating_sub(first_edges), slots - self.edges.open_count);
        let is_bloated =
            |topology: &Arc<Topology>| topology.arc_count > first_arcs + first_arcs / 4;
        added > 0 && 2 * closed > added && self.topology.as_ref().is_none_or(is_bloated)
    }
}

impl<W: Clone> Clone for Numbered<W> {
    fn clone(&self) -> Self {
        let routes = AssertUnwindSafe(self.routes.boxed_clone());
        Self {
            edges: self.edges.clone(),
            topology: self.topology.clone(),
            routes,
            first: self.first,
            tuning: self.tuning,
        }
    }
}

#[cfg(test)]
mod tests;
