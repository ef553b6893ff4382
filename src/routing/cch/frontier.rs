//! [`Frontier`], the best paths so far between one node and its ancestors.
//!
//! Weighing a node's arcs and answering a query use the same step: the paths that have reached a block are
//! extended along the arcs that leave it.

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use prefetch_index::prefetch_index;

use super::topology::Topology;
use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::id;
use crate::support::memory;

/// The `via` of a path that passes no other node.
pub(super) const DIRECT: u32 = u32::MAX;

/// The vector loop takes a *run* of this many arcs of one node at a time.
pub(super) const RUN: usize = 16;

/// With fewer arcs, a call of the vector kernel costs more than it saves.
const ARCS_WORTH_VECTORS: usize = 32;

/// The best path so far to one ancestor.
#[derive(Clone)]
pub(super) struct Label<V> {
    pub(super) value: V,
    /// The rank of the node before the ancestor.
    pub(super) via: u32,
}

pub(super) struct Frontier<L: Lane> {
    lane: L,
    pub(super) by_depth: Vec<Label<L::Value>>,
    /// The input of the vector loop. Each *term* is a node of a block: its rank, its first arc, and the value up to it.
    terms: Vec<(u32, u32, L::Value)>,
}

impl<L: Lane> Frontier<L> {
    /// With room for the ancestors of a node at this depth.
    pub(super) fn new(lane: L, depth: usize) -> Result<Self, Error> {
        let by_depth = memory::filled(Label { value: lane.none(), via: DIRECT }, depth + 1)?;
        Ok(Self { lane, by_depth, terms: Vec::new() })
    }

    /// The best label above a depth.
    pub(super) fn best_above(&self, depth: usize) -> L::Value {
        let mut best = self.lane.none();
        for label in &self.by_depth[..depth] {
            self.lane.keep_better(&mut best, label.value.clone());
        }
        best
    }

    /// Extends the paths from the last nodes of a block along the arcs that leave the block, except to its
    /// first `skipped` heads. Given a node's depth and the first of those arcs, `start` returns the value up
    /// to that node, or `None` if no path through it matters.
    #[inline(always)]
    pub(super) fn leave_block(
        &mut self,
        topology: &Topology,
        values: &[L::Value],
        ranks: RangeInclusive<u32>,
        skipped: usize,
        start: impl Fn(&Self, u32, usize) -> Option<L::Value>,
    ) {
        let (first, last) = ranks.into_inner();
        let nodes = &topology.nodes[first as usize..=last as usize];
        let heads = &topology.heads(&topology.nodes[last as usize])[skipped..];
        let is_large = nodes.len() > 1 && nodes.len() * heads.len() >= ARCS_WORTH_VECTORS;
        for (rank, node) in (first..).zip(nodes) {
            let arc = node.arcs().end - heads.len();
            match start(self, node.depth, arc) {
                Some(start) if const { L::IS_VECTOR } && is_large => {
                    self.terms.push((rank, id(arc), start));
                }
                Some(start) => self.leave_node(rank, &start, heads, &values[arc..]),
                None => {}
            }
        }
        if const { L::IS_VECTOR } && !self.terms.is_empty() {
            self.apply_terms(heads, values);
        }
    }

    /// Extends the path to one node along arcs with these heads and values.
    #[inline(always)]
    pub(super) fn leave_node(
        &mut self,
        rank: u32,
        start: &L::Value,
        heads: &[u32],
        values: &[L::Value],
    ) {
        let by_depth = &mut self.by_depth[..];
        self.lane.specialize(
            #[inline(always)]
            |lane| {
                for (&depth, value) in heads.iter().zip(values) {
                    offer::<L>(&mut by_depth[depth as usize], lane.combine(start, value), rank);
                }
            },
        );
    }

    #[inline(never)]
    fn apply_terms(&mut self, heads: &[u32], values: &[L::Value]) {
        let lane = self.lane;
        lane.simd().run(
            #[inline(always)]
            || {
                lane.specialize(
                    #[inline(always)]
                    |lane| self.offer_runs(lane, heads, values),
                );
            },
        );
        self.terms.clear();
    }

    /// For each head, it finds the best path through any term, and offers only that.
    ///
    /// This is a plain loop that the compiler vectorises, because the ranks and the values may differ in width.
    #[inline(always)]
    fn offer_runs(&mut self, lane: L, heads: &[u32], values: &[L::Value]) {
        for (offset, heads) in (0..).step_by(RUN).zip(heads.chunks(RUN)) {
            let mut best: [_; RUN] = std::array::from_fn(|_| lane.none());
            let mut vias = [0; RUN];
            for &(rank, arc, ref start) in &self.terms {
                let run = &values[arc as usize + offset..][..RUN];
                // The hardware prefetcher cannot follow so many short streams.
                prefetch_index(run, 3 * RUN);
                for place in 0..RUN {
                    let sum = lane.combine(start, &run[place]);
                    let is_better = L::is_better(&sum, &best[place]);
                    vias[place] = if is_better { rank } else { vias[place] };
                    best[place] = if is_better { sum } else { best[place].clone() };
                }
            }
            for ((&depth, value), &via) in heads.iter().zip(&best).zip(&vias) {
                offer::<L>(&mut self.by_depth[depth as usize], value.clone(), via);
            }
        }
    }
}

/// On a tie the path through the lower node stays, which keeps a route from going round a zero cycle.
#[inline(always)]
fn offer<L: Lane>(label: &mut Label<L::Value>, value: L::Value, via: u32) {
    let is_better = L::is_better(&value, &label.value);
    label.via = select_unpredictable(is_better, via, label.via);
    label.value = select_unpredictable(is_better, value, label.value.clone());
}
