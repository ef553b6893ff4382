//! The top rung for built-in weights. It converts them to integer counts as wide as necessary, and makes
//! those non-negative with potentials. Nothing overflows or rounds until a finished distance is decoded.
//!
//! The [`codec`] reads a [`graph`] of plain numbers. If a cycle of floats is negative by rounding alone,
//! [`padding`] first raises its weights slightly.

pub(crate) mod codec;
mod component;
mod graph;
mod padding;

pub(crate) use padding::PaddedEdges;
pub(super) use padding::{Padding, may_be_rounding};

use std::sync::Arc;

use super::edge_values::{EdgeValues, ErasedGraph};
use super::rung::Encoded;
use super::{Encoding, Ladder, Purpose};
use crate::Error;
use crate::kernel::{SumBig, SumU128, SumU256};
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::scale::Scale;
use codec::{Exact, ExactLane};
use graph::ExactGraph;

/// A reweighted distance is the sum of three paths, and an `i128` must hold it with its sign.
const MAX_I128_SUM_BITS: u32 = i128::BITS - 3;
const MAX_I256_SUM_BITS: u32 = MAX_I128_SUM_BITS + i128::BITS;

/// The codec of a graph, on the lane that holds all its sums.
enum AnyExact {
    Wide(Exact<SumU128>),
    Big(Exact<SumBig>),
}

impl AnyExact {
    /// It fails on a negative cycle.
    fn new(graph: ExactGraph<'_>, scale: Scale, progress: &Progress<'_>) -> Result<Self, Error> {
        match scale.sum_bits() {
            ..=MAX_I128_SUM_BITS => Exact::new(SumU128, graph, scale, progress).map(Self::Wide),
            bits => Exact::new(SumBig { bits }, graph, scale, progress).map(Self::Big),
        }
    }
}

impl Ladder<'_, '_> {
    pub(super) fn exact(&mut self, graph: ErasedGraph<'_>, padding: &Padding) -> Result<(), Error> {
        let ErasedGraph { shape, parts, weights } = graph;
        let numbers = &|slot: usize, part: usize| {
            padding
                .level(slot, part, parts.count)
                .apply(parts.kind(part), weights.number(slot, part))
        };
        let graph = ExactGraph { shape, parts, numbers };
        let padded =
            (!padding.is_empty()).then(|| padding.edges(graph).map(Arc::new)).transpose()?;
        let scale = graph.scale(self.progress)?;
        // The code that finds ties is compiled only for `u128` and `BigInt`, so it does not get `U256`.
        if (MAX_I128_SUM_BITS + 1..=MAX_I256_SUM_BITS).contains(&scale.sum_bits())
            && self.task.purpose() != (Purpose::Queries { needs_exact_sums: true })
        {
            let codec = Exact { padded, ..Exact::new(SumU256, graph, scale, self.progress)? };
            return self.offer_last(&Encoded { shape, graph, codec }, Encoding::Exact256);
        }
        match AnyExact::new(graph, scale, self.progress)? {
            AnyExact::Wide(codec) => {
                let codec = Exact { padded, ..codec };
                self.offer_last(&Encoded { shape, graph, codec }, Encoding::Exact128)
            }
            AnyExact::Big(codec) => {
                let codec = Exact { padded, ..codec };
                self.offer_last(&Encoded { shape, graph, codec }, Encoding::ExactBig)
            }
        }
    }

    /// The top rung for integers of up to 64 bits, for which the sum of any path fits 128 bits.
    pub(super) fn exact_short_integers(&mut self, graph: ErasedGraph<'_>) -> Result<(), Error> {
        graph.exactly(|graph| {
            let codec = Exact::new(SumU128, graph, graph.scale(self.progress)?, self.progress)?;
            self.offer_last(&Encoded { shape: graph.shape, graph, codec }, Encoding::Exact128)
        })
    }
}

/// Returns a negative cycle as an error, if exact sums show one.
pub(super) fn check_cycles(graph: ExactGraph<'_>, progress: &Progress<'_>) -> Result<(), Error> {
    AnyExact::new(graph, graph.scale(progress)?, progress).map(drop)
}

/// What exact potentials say about one float part of the weights.
struct Slacks {
    /// For each slot, the edge's weight after reweighting by the potentials. It is infinite if the edge has
    /// slack in an earlier part of the weight.
    by_slot: Vec<f64>,
    /// From the least potential to the greatest.
    range: f64,
}

impl Slacks {
    /// The graph must be lists. It fails on a negative cycle.
    fn new(graph: ExactGraph<'_>, part: usize, progress: &Progress<'_>) -> Result<Self, Error> {
        match AnyExact::new(graph, graph.scale(progress)?, progress)? {
            AnyExact::Wide(codec) => Self::of(&codec, graph, part),
            AnyExact::Big(codec) => Self::of(&codec, graph, part),
        }
    }

    fn of<L: ExactLane>(
        codec: &Exact<L>,
        graph: ExactGraph<'_>,
        part: usize,
    ) -> Result<Self, Error> {
        let mut slacks = memory::with_capacity(graph.shape.edge_count())?;
        let (mut least, mut greatest) = (0_f64, 0_f64);
        for from in 0..graph.shape.node_count() {
            graph.counts(&codec.scale).for_each(from, |to, count| {
                let (slack, is_first) = codec.scale.part(codec.shift(count, from, to), part);
                slacks.push(if is_first { slack } else { f64::INFINITY });
            });
            let (potential, _) = codec.scale.part(codec.potential(from), part);
            (least, greatest) = (least.min(potential), greatest.max(potential));
        }
        Ok(Self { by_slot: slacks, range: greatest - least })
    }
}
