//! Edits a [`Router`]: in place where it can, and otherwise by preparing again.

use std::cmp::Reverse;
use std::sync::Arc;

use super::{Router, TopologyChoice};
use crate::graph::check_edge;
use crate::routing::cch::Topology;
use crate::routing::network::Change;
use crate::support::lists::id;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::{Error, Naming, SparseGraph, Weight};

/// The ends of an edge, and its new weight, or `None` to close it.
type Edit<W> = (u32, u32, Option<W>);

impl<W: Weight, N: Naming> Router<W, N> {
    /// Each edit replaces all edges from its first node to its second, and the last edit of a pair counts.
    /// It prepares at most once, and after an error nothing has changed.
    pub(super) fn edit(&mut self, edits: Vec<Edit<W>>) -> Result<(), Error> {
        self.edit_by_number(edits).map_err(|error| self.naming.explain(error))
    }

    fn edit_by_number(&mut self, edits: Vec<Edit<W>>) -> Result<(), Error> {
        let (mut swaps, mut added) = (memory::with_capacity(edits.len())?, Vec::new());
        let mut changes = memory::with_capacity(edits.len())?;
        let mut weights = memory::with_capacity(edits.len())?;
        for (turn, (from, to, mut weight)) in edits.into_iter().enumerate() {
            if let Some(given) = &weight
                && !check_edge(self.node_count(), from as usize, to as usize, given)?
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
            memory::push(&mut swaps, (first, weight))?;
            // Of parallel edges, only the first stays open.
            slots.try_for_each(|slot| memory::push(&mut swaps, (slot, None)))?;
        }
        added.sort_unstable_by_key(|&(from, to, turn, _)| (from, to, turn));
        added.dedup_by_key(|&mut (from, to, ..)| (from, to));
        let added = added.into_iter().filter_map(|(from, to, _, weight)| Some((from, to, weight?)));
        let added = memory::collect(added)?;

        for swap in &mut swaps {
            self.edges.swap(swap);
        }
        let outcome = self.update_routes(&changes, &weights, added);
        outcome.inspect_err(|_| swaps.iter_mut().rev().for_each(|swap| self.edges.swap(swap)))
    }

    /// Brings the routes up to date with the `changes`, which `self.edges` has already, and with some new edges.
    fn update_routes(
        &mut self,
        changes: &[Change],
        weights: &[W],
        added: Vec<(u32, u32, W)>,
    ) -> Result<(), Error> {
        let forgets_closed = self.is_bloated_by_closed_edges();
        if added.is_empty() && !forgets_closed && self.routes.set_edges(changes, &weights)? {
            return Ok(());
        }
        let needs_arc = |old: &Topology| added.iter().any(|edge| !old.joins(edge.0, edge.1));
        let choice = match &self.topology {
            _ if forgets_closed => TopologyChoice::IfCheap,
            Some(old) if needs_arc(old) => TopologyChoice::IfCheap,
            Some(old) => TopologyChoice::On(Arc::clone(old)),
            // More edges will not give a graph the separators that it lacks.
            None => TopologyChoice::Without,
        };
        let mut open = memory::with_capacity(self.edges.open_count + added.len())?;
        let mut closed = Vec::new();
        for (from, to, weight) in self.edges.lists.edges() {
            match weight {
                Some(weight) => open.push((from, to, weight.clone())),
                None if forgets_closed => {}
                None => memory::push(&mut closed, (from, to))?,
            }
        }
        open.extend(added);
        closed.sort_unstable();
        let graph = SparseGraph::from_checked_edges(self.node_count(), open)?;
        let fresh = Router::new(&graph, &closed, choice, self.tuning, &Progress::default())?;
        (self.edges, self.topology, self.routes) = (fresh.edges, fresh.topology, fresh.routes);
        Ok(())
    }

    /// Whether it is time to prepare again without the closed edges. That is so if added edges have made the
    /// hierarchy a quarter larger, or too large to keep, and over half as many edges are closed as were added.
    /// Each such preparation halves the number of added slots, so there are few of them.
    fn is_bloated_by_closed_edges(&self) -> bool {
        let (first_edges, Some(first_arcs)) = self.first_size else { return false };
        let slots = self.edges.lists.entry_count();
        let (added, closed) = (slots.saturating_sub(first_edges), slots - self.edges.open_count);
        let is_bloated = |now: &Arc<Topology>| now.arc_count > first_arcs + first_arcs / 4;
        added > 0 && 2 * closed > added && self.topology.as_ref().is_none_or(is_bloated)
    }
}

#[cfg(test)]
mod tests;
