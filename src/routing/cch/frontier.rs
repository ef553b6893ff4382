//! [`Frontier`], the best paths so far between one node and its ancestors.
//!
//! Weighing a node's arcs and answering a query are the same step: paths that have come to a block go
//! on along the arcs that leave it.

use std::hint::select_unpredictable;
use std::ops::RangeInclusive;

use prefetch_index::prefetch_index;

use super::topology::{BLOCK_NODES, Topology};
use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::id;
use crate::support::memory;

/// The `via` of a path that passes no other node.
pub(super) const DIRECT: u32 = u32::MAX;

/// The arcs of one node that the vector loop takes at a time.
pub(super) const RUN: usize = 16;

/// With fewer arcs, a call of the vector kernel costs more than it saves.
const ARCS_WORTH_VECTORS: usize = 32;

#[derive(Clone)]
pub(super) struct Label<V> {
    pub(super) value: V,
    /// The rank of the node before the ancestor.
    pub(super) via: u32,
}

pub(super) struct Frontier<L: Lane> {
    lane: L,
    pub(super) by_depth: Vec<Label<L::Value>>,
    /// The first arcs and the labels of a block's nodes, and the ranks of those.
    terms: Vec<(u32, L::Value)>,
    term_ranks: [u32; BLOCK_NODES as usize],
}

impl<L: Lane> Frontier<L> {
    /// For a node at this depth or higher.
    pub(super) fn new(lane: L, depth: usize) -> Result<Self, Error> {
        let by_depth = memory::filled(Label { value: lane.none(), via: DIRECT }, depth + 1)?;
        Ok(Self { lane, by_depth, terms: Vec::new(), term_ranks: [0; BLOCK_NODES as usize] })
    }

    /// The best label above a depth.
    pub(super) fn best_above(&self, depth: usize) -> L::Value {
        let mut best = self.lane.none();
        for label in &self.by_depth[..depth] {
            self.lane.keep_better(&mut best, label.value.clone());
        }
        best
    }

    /// Goes on from some nodes of one block to the heads of the last, all but the first `skipped`.
    /// `start` has the value up to a node, given its depth and the first of those arcs, or `None` if no
    /// path through it matters.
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
                Some(start) if is_large => {
                    self.term_ranks[self.terms.len()] = rank;
                    self.terms.push((id(arc), start));
                }
                Some(start) => self.leave_node(rank, &start, heads, &values[arc..]),
                None => {}
            }
        }
        if is_large && !self.terms.is_empty() {
            self.apply_terms(heads, values);
        }
    }

    /// Goes on from one node, along arcs with these heads and values.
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
        if const { L::IS_VECTOR } {
            lane.simd().run(
                #[inline(always)]
                || {
                    lane.specialize(
                        #[inline(always)]
                        |lane| self.offer_runs(lane, heads, values),
                    );
                },
            );
        } else {
            self.offer_runs(lane, heads, values);
        }
        self.terms.clear();
    }

    #[inline(always)]
    fn offer_runs(&mut self, lane: L, heads: &[u32], values: &[L::Value]) {
        for (offset, heads) in (0..).step_by(RUN).zip(heads.chunks(RUN)) {
            let (best, terms) = best_of_runs(lane, &self.terms, values, offset);
            for ((&depth, value), &term) in heads.iter().zip(&best).zip(&terms) {
                let via = self.term_ranks[term as usize % self.term_ranks.len()];
                offer::<L>(&mut self.by_depth[depth as usize], value.clone(), via);
            }
        }
    }
}

/// The best of each term's value combined with a run of `values`, which starts `offset` past the term's
/// position. With each comes the first term that gives it.
///
/// It is a plain loop that the compiler vectorises, as the terms' numbers are of another width than the values.
#[inline(always)]
fn best_of_runs<L: Lane>(
    lane: L,
    terms: &[(u32, L::Value)],
    values: &[L::Value],
    offset: usize,
) -> ([L::Value; RUN], [u32; RUN]) {
    let (mut best, mut winners) = (std::array::from_fn(|_| lane.none()), [0; RUN]);
    for (term, (start, factor)) in (0..).zip(terms) {
        let run = &values[*start as usize + offset..][..RUN];
        // The processor does not follow so many short streams by itself.
        prefetch_index(run, 3 * RUN);
        for place in 0..RUN {
            let sum = lane.combine(factor, &run[place]);
            let is_better = L::is_better(&sum, &best[place]);
            winners[place] = if is_better { term } else { winners[place] };
            best[place] = if is_better { sum } else { best[place].clone() };
        }
    }
    (best, winners)
}

/// On a tie the lower node stays, which keeps a route from going round a zero cycle.
#[inline(always)]
fn offer<L: Lane>(label: &mut Label<L::Value>, value: L::Value, via: u32) {
    let is_better = L::is_better(&value, &label.value);
    label.via = select_unpredictable(is_better, via, label.via);
    label.value = select_unpredictable(is_better, value, label.value.clone());
}
