//! Finds the values of the arcs, and mends them after an edit.
//!
//! An arc's best path is an edge, or else goes down one arc and up another of a lower node. So the
//! nodes are weighed from the lowest up, each from the blocks below it.

use std::mem::{replace, take};
use std::sync::Arc;

use super::frontier::{DIRECT, Frontier, Label, RUN};
use super::topology::NO_PARENT;
use super::{DOWN, Metric, Topology, UP, Way};
use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::real;
use crate::support::progress::Progress;

/// With an edit for one node in this many, nearly all arcs change.
const RESWEPT_FROM_ONE_IN: usize = 2;

impl<L: Lane> Metric<L> {
    /// The topology must join the ends of every edge, and no path may saturate the lane.
    pub(crate) fn new(
        lane: L,
        topology: Arc<Topology>,
        edges: &Lists<L::Value>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        lane.ensure_room(2 * (edges.entry_count() + topology.arc_count))?;
        let mut own = [Vec::new(), Vec::new()];
        for from in 0..edges.len() {
            for (to, value) in edges.get(from) {
                if let Some((way, rank, depth)) = locate(&topology, from, *to as usize) {
                    memory::push(&mut own[way], (rank, depth, value.clone()))?;
                }
            }
        }
        let [up, down] = own.map(|own| -> Result<_, Error> {
            Ok(Way {
                edges: Lists::from_edges(edges.len(), own)?,
                values: memory::filled(lane.none(), topology.arc_count + RUN)?,
                vias: memory::filled(DIRECT, topology.arc_count)?,
            })
        });
        let mut frontier = Frontier::new(lane, topology.height)?;
        progress.expect(real(topology.arc_count));
        let mut metric = Self { lane, topology, ways: [up?, down?] };
        let mut ticker = progress.ticker();
        for rank in 0..edges.len() {
            metric.customize(id(rank), &mut frontier);
            let arcs = metric.topology.nodes[rank].arcs().len();
            ticker.advance(1 + arcs * metric.topology.below.get(rank).len(), real(arcs))?;
        }
        Ok(metric)
    }

    /// Gives all edges between each pair its value. After an error nothing has changed.
    pub(crate) fn set_edges(&mut self, edges: &[(usize, usize, L::Value)]) -> Result<(), Error> {
        let mut frontier = Frontier::new(self.lane, self.topology.height)?;
        let mut is_stale = memory::filled(false, self.topology.height)?;
        let mut edited = memory::with_capacity(edges.len())?;
        for (from, to, value) in edges {
            let Some((way, rank, head)) = locate(&self.topology, *from, *to) else { continue };
            let own = &mut self.ways[way].edges;
            for slot in own.span(rank as usize) {
                if own.entries()[slot].0 == head {
                    own.value_mut(slot).clone_from(value);
                }
            }
            edited.push(rank);
        }
        if edited.len() * RESWEPT_FROM_ONE_IN > self.topology.nodes.len() {
            (0..id(self.topology.nodes.len()))
                .for_each(|rank| _ = self.customize(rank, &mut frontier));
        } else {
            edited.sort_unstable_by(|a, b| b.cmp(a));
            edited.dedup();
            self.mend(edited, &mut frontier, &mut is_stale);
        }
        Ok(())
    }

    /// Weighs the `edited` nodes again, from the last of the list on, and those of their ancestors that this
    /// affects. Each subtree is a run of ranks, so a stale node is the next one at its depth.
    fn mend(&mut self, mut edited: Vec<u32>, frontier: &mut Frontier<L>, is_stale: &mut [bool]) {
        let (mut stale_count, mut parent) = (0, NO_PARENT);
        loop {
            let next_edited = edited.last().copied().unwrap_or(NO_PARENT);
            let rank = if stale_count > 0 { parent.min(next_edited) } else { next_edited };
            let Some(&node) = self.topology.nodes.get(rank as usize) else { return };
            let was_stale = take(&mut is_stale[node.depth as usize]);
            stale_count -= usize::from(was_stale);
            if edited.pop_if(|next| *next == rank).is_some() || was_stale {
                // A changed arc is in a triangle with each other one, and the lower head holds the third side.
                let changed =
                    self.customize(rank, frontier).min(node.arcs().len().saturating_sub(1));
                for &head in &self.topology.heads(&node)[..changed] {
                    stale_count += usize::from(!replace(&mut is_stale[head as usize], true));
                }
            }
            parent = node.parent;
        }
    }

    /// Finds the values of a node's arcs. None has changed past the returned number of them.
    fn customize(&mut self, rank: u32, frontier: &mut Frontier<L>) -> usize {
        self.customize_way(rank, UP, frontier).max(self.customize_way(rank, DOWN, frontier))
    }

    #[inline(never)]
    fn customize_way(&mut self, rank: u32, way: usize, frontier: &mut Frontier<L>) -> usize {
        let (topology, none) = (&*self.topology, self.lane.none());
        let node = &topology.nodes[rank as usize];
        for &depth in topology.heads(node) {
            frontier.by_depth[depth as usize] = Label { value: none.clone(), via: DIRECT };
        }
        for (depth, value) in self.ways[way].edges.get(rank as usize) {
            self.lane.keep_better(&mut frontier.by_depth[*depth as usize].value, value.clone());
        }

        let (onward, opposite) = (&self.ways[way].values, &self.ways[UP + DOWN - way].values);
        let own_block = (node.earlier > 0).then(|| (rank - 1, 0));
        for (last, place) in topology.below.get(rank as usize).iter().copied().chain(own_block) {
            let first = last - u32::from(topology.nodes[last as usize].earlier);
            frontier.leave_block(
                topology,
                onward,
                first..=last,
                place as usize + 1,
                |_, _, arc| Some(opposite[arc - 1].clone()),
            );
        }

        let Way { values, vias, .. } = &mut self.ways[way];
        let arcs = values[node.arcs()].iter_mut().zip(&mut vias[node.arcs()]);
        let mut changed = 0;
        for (place, ((held, via), &depth)) in arcs.zip(topology.heads(node)).enumerate() {
            let label = frontier.by_depth[depth as usize].clone();
            let differs = L::is_better(held, &label.value) | L::is_better(&label.value, held);
            changed = if differs { place + 1 } else { changed };
            (*held, *via) = (label.value, label.via);
        }
        changed
    }
}

/// The way of an edge, the rank of its lower end and the depth of its higher one. A loop has none.
#[inline]
fn locate(topology: &Topology, from: usize, to: usize) -> Option<(usize, u32, u32)> {
    let (from, to) = (topology.ranks[from], topology.ranks[to]);
    let way = if from < to { UP } else { DOWN };
    (from != to).then(|| (way, from.min(to), topology.nodes[from.max(to) as usize].depth))
}
