//! Customization: finds the values of the arcs, and mends them after an edit.
//!
//! An arc's best path is an edge of the graph, or else goes down one arc of a lower node and up another.
//! So the nodes are weighed from the lowest up, each from the blocks below it.

use std::mem::{replace, take};
use std::sync::Arc;

use super::frontier::{DIRECT, Frontier, Label, RUN};
use super::topology::NO_PARENT;
use super::{DOWN, Metric, Topology, UP};
use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::real;
use crate::support::progress::Progress;

/// If more than one node in this many is edited, nearly all arcs change, so all are weighed again.
const RESWEPT_FROM_ONE_IN: usize = 2;

impl<L: Lane> Metric<L> {
    /// The topology must have an arc for every edge, and every path must fit the lane.
    pub(crate) fn new(
        lane: L,
        topology: Arc<Topology>,
        graph: Lists<L::Value>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        lane.ensure_room(2 * (graph.entry_count() + topology.arc_count))?;
        let new_values = || memory::filled(lane.none(), topology.arc_count + RUN);
        let mut edges = [new_values()?, new_values()?];
        let mut ticker = progress.ticker();
        for from in 0..graph.len() {
            ticker.tick(1)?;
            for (to, value) in graph.get(from) {
                if let Some((way, _, arc)) = topology.arc_of_edge(id(from), *to) {
                    lane.keep_better(&mut edges[way][arc], value.clone());
                }
            }
        }
        drop(graph);
        let new_vias = || memory::filled(DIRECT, topology.arc_count);
        let (values, vias) = ([new_values()?, new_values()?], [new_vias()?, new_vias()?]);
        let mut metric = Self { lane, topology: Arc::clone(&topology), edges, values, vias };
        let mut frontier = Frontier::new(lane, topology.height)?;
        progress.expect(real(topology.arc_count));
        for (rank, node) in topology.nodes.iter().enumerate() {
            metric.customize(id(rank), &mut frontier);
            let arcs = node.arcs().len();
            ticker.advance(1 + arcs * topology.below.get(rank).len(), real(arcs))?;
        }
        Ok(metric)
    }

    /// Changes the values of some edges. After an error nothing has changed.
    pub(crate) fn set_edges(&mut self, edges: &[(u32, u32, L::Value)]) -> Result<(), Error> {
        let topology = Arc::clone(&self.topology);
        let mut frontier = Frontier::new(self.lane, topology.height)?;
        let is_stale = memory::filled(false, topology.height)?;
        let mut edited = memory::with_capacity(edges.len())?;
        for (from, to, value) in edges {
            if let Some((way, rank, arc)) = topology.arc_of_edge(*from, *to) {
                self.edges[way][arc].clone_from(value);
                edited.push(rank);
            }
        }
        topology.mend(edited, is_stale, &mut |rank| self.customize(rank, &mut frontier));
        Ok(())
    }

    /// Finds the values of a node's arcs. It returns how many arcs there are up to the last that changed.
    #[inline(never)]
    fn customize(&mut self, rank: u32, frontier: &mut Frontier<L>) -> usize {
        let (topology, mut changed) = (&*self.topology, 0);
        let node = &topology.nodes[rank as usize];
        let (heads, own_block) = (topology.heads(node), (node.earlier > 0).then(|| (rank - 1, 0)));
        for way in [UP, DOWN] {
            for (&depth, edge) in heads.iter().zip(&self.edges[way][node.arcs()]) {
                frontier.by_depth[depth as usize] = Label { value: edge.clone(), via: DIRECT };
            }
            let (onward, opposite) = (&self.values[way], &self.values[UP + DOWN - way]);
            let down_to_block = |_: &_, _, arc: usize| Some(opposite[arc - 1].clone());
            for (last, place) in topology.below.get(rank as usize).iter().copied().chain(own_block)
            {
                let block = last - u32::from(topology.nodes[last as usize].earlier)..=last;
                frontier.leave_block(topology, onward, block, place as usize + 1, down_to_block);
            }
            let arcs =
                self.values[way][node.arcs()].iter_mut().zip(&mut self.vias[way][node.arcs()]);
            for (place, ((held, via), &depth)) in arcs.zip(heads).enumerate() {
                let label = frontier.by_depth[depth as usize].clone();
                changed = changed.max(if L::ties(held, &label.value) { 0 } else { place + 1 });
                (*held, *via) = (label.value, label.via);
            }
        }
        changed
    }
}

impl Topology {
    /// Has the `edited` nodes weighed again by `customize`, and each ancestor that this makes stale, all in
    /// order of rank. The stale nodes are always ancestors of the current one, so their depth identifies them.
    fn mend(
        &self,
        mut edited: Vec<u32>,
        mut is_stale: Vec<bool>,
        customize: &mut dyn FnMut(u32) -> usize,
    ) {
        if edited.len() * RESWEPT_FROM_ONE_IN > self.nodes.len() {
            return (0..id(self.nodes.len())).for_each(|rank| _ = customize(rank));
        }
        edited.sort_unstable_by(|a, b| b.cmp(a));
        edited.dedup();
        let (mut stale_count, mut parent) = (0, NO_PARENT);
        loop {
            let next_edited = edited.last().copied().unwrap_or(NO_PARENT);
            let rank = if stale_count > 0 { parent.min(next_edited) } else { next_edited };
            let Some(node) = self.nodes.get(rank as usize) else { return };
            let was_stale = take(&mut is_stale[node.depth as usize]);
            stale_count -= usize::from(was_stale);
            if edited.pop_if(|next| *next == rank).is_some() || was_stale {
                // Any two arcs of a node form a triangle with an arc of their lower head, which may change too.
                let changed = customize(rank).min(node.arcs().len().saturating_sub(1));
                for &head in &self.heads(node)[..changed] {
                    stale_count += usize::from(!replace(&mut is_stale[head as usize], true));
                }
            }
            parent = node.parent;
        }
    }
}
