//! What a router keeps, and when an edit makes it prepare again.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use super::check_edge;
use crate::encode::Tuning;
use crate::graph::{Adjacency, lightest};
use crate::routing::cch::Topology;
use crate::routing::network::{self, Routes};
use crate::support::lists::{Lists, id};
use crate::support::parallel::lock;
use crate::support::progress::Progress;
use crate::support::{bits, memory};
use crate::weight::erased::Weights;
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
    /// A closed edge keeps its place, so that opening it again is quick.
    pub(super) edges: Lists<Option<W>>,
    pub(super) topology: Option<Arc<Topology>>,
    /// Queries change nothing, and no code of the user's runs in the middle of an edit.
    pub(super) routes: AssertUnwindSafe<Box<dyn Routes>>,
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
        let (mut routes, node_count) =
            (network::prepare(graph, closed, tuning, progress)?, graph.shape.node_count());
        let edges = Lists::with_closed(
            node_count,
            graph.shape.edge_count(),
            closed,
            &None,
            |from, entries| {
                graph
                    .for_each_edge(from, |to, weight| entries.push((id(to), Some(weight.clone()))));
                Ok(())
            },
        )?;
        let topology = match hierarchy {
            TopologyChoice::On(topology) => Some(topology),
            TopologyChoice::IfCheap if routes.can_regroup() => {
                progress.expect(1.0);
                Topology::new(&edges.without_values()?, &progress.part(ORDERING_SHARE))?
                    .map(Arc::new)
            }
            _ => None,
        };
        if let Some(topology) = &topology {
            routes.customize(Arc::clone(topology), progress)?;
        }
        Ok(Self { edges, topology, routes: AssertUnwindSafe(routes), tuning })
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

    pub(super) fn edge(&self, from: usize, to: usize) -> Option<W> {
        let parallel = self.edges.get(from).iter().filter(|&&(head, _)| head == id(to));
        lightest(parallel.filter_map(|(_, weight)| weight.as_ref()))
    }

    pub(super) fn open_edges(&self) -> impl Iterator<Item = (usize, usize, W)> {
        let edges = self.edges.edges();
        edges.filter_map(|(from, to, weight)| Some((from as usize, to as usize, weight.clone()?)))
    }

    /// Puts one edge of this weight, or none, in place of all between each of a few pairs. After an
    /// error nothing has changed.
    pub(super) fn set_edges(
        &mut self,
        pairs: &[(usize, usize)],
        weight: Option<&W>,
    ) -> Result<(), Error> {
        let is_edge =
            weight.map(|weight| check_edge(self.edges.len(), pairs[0].0, pairs[0].1, weight));
        let weight = if is_edge.transpose()? == Some(true) { weight } else { None };
        let mut pairs = pairs.to_vec();
        pairs.dedup();
        pairs.retain(|&(from, to)| weight.is_some() || self.edge(from, to).is_some());
        let has_place = |&(from, to): &(usize, usize)| {
            self.edges.get(from).iter().any(|&(head, _)| head == id(to))
        };
        let slot = weight.map(std::slice::from_ref);
        let erased = slot.as_ref().map(|slot| slot as &dyn Weights);
        let is_mended = pairs.is_empty()
            || (pairs.iter().all(has_place) && self.routes.set_edges(&pairs, erased)?);
        if !is_mended {
            *self = self.prepared_with(&pairs, weight)?;
            return Ok(());
        }
        for (from, to) in pairs {
            // Of parallel edges, only the first stays open.
            let mut weight = weight.cloned();
            self.edges.values_mut(from, id(to)).for_each(|held| *held = weight.take());
        }
        Ok(())
    }

    /// A new router with that edit.
    fn prepared_with(&self, pairs: &[(usize, usize)], weight: Option<&W>) -> Result<Self, Error> {
        let unchanged = self
            .edges
            .edges()
            .filter(|&(from, to, _)| !pairs.contains(&(from as usize, to as usize)));
        let unchanged = unchanged.map(|(from, to, held)| (from, to, held.as_ref()));
        let changed = pairs.iter().map(|&(from, to)| (id(from), id(to), weight));
        let (mut open, mut closed) =
            (memory::with_capacity(self.edges.entry_count() + pairs.len())?, Vec::new());
        for (from, to, weight) in unchanged.chain(changed) {
            match weight {
                Some(weight) => open.push((from, to, weight.clone())),
                None => memory::push(&mut closed, (from, to))?,
            }
        }
        closed.sort_unstable();
        let graph = SparseGraph::from_checked_edges(self.edges.len(), open)?;
        let hierarchy = match &self.topology {
            Some(topology) if pairs.iter().all(|&(from, to)| topology.joins(from, to)) => {
                TopologyChoice::On(Arc::clone(topology))
            }
            Some(_) => TopologyChoice::IfCheap,
            // One more edge will not give a graph the separators that it lacks.
            None => TopologyChoice::Without,
        };
        Self::new(graph.adjacency(), &closed, hierarchy, self.tuning, &Progress::default())
    }
}

impl<W: Clone> Clone for Numbered<W> {
    fn clone(&self) -> Self {
        let routes = AssertUnwindSafe(self.routes.boxed_clone());
        Self {
            edges: self.edges.clone(),
            topology: self.topology.clone(),
            routes,
            tuning: self.tuning,
        }
    }
}

#[cfg(test)]
mod tests;
