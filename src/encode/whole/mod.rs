//! The rungs for weights that can be written as 64-bit integer counts. They run in the narrowest unsigned
//! lane that holds their distances.
//!
//! Negative counts are first made non-negative by potentials, as in Johnson's algorithm.

pub(crate) mod codec;
mod diameter;

use std::sync::Arc;

use codec::{Counting, REWEIGHTING_BITS, Whole, ceiling, reweight};

use super::edge_values::{EdgeValues, ErasedGraph, InBlocks};
use super::potentials::count_potentials;
use super::survey::{self, Extremes};
use super::{Encoding, Ladder, Purpose};
use crate::Error;
use crate::kernel::{SumU8, SumU16, SumU32, SumU64};
use crate::support::memory;
use crate::weight::layout::as_i64;
use crate::weight::scale::Scale;

/// With fewer rows, estimating the diameter costs more than a narrower lane saves.
const ROWS_WORTH_AN_ESTIMATE: usize = 256;

impl Ladder<'_, '_> {
    pub(super) fn integers(&mut self, graph: ErasedGraph<'_>) -> Result<bool, Error> {
        let counts = self.survey_counts(graph, None)?;
        self.whole(graph, None, counts, size_of::<u64>())
    }

    pub(super) fn compounds(&mut self, graph: ErasedGraph<'_>) -> Result<bool, Error> {
        let scale = survey::scale(graph, self.progress)?;
        if scale.weight_bits() > REWEIGHTING_BITS {
            return Ok(false);
        }
        let counts = self.survey_counts(graph, Some(&scale))?;
        self.whole(graph, Some(scale), counts, size_of::<u64>())
    }

    /// Tries the lanes of up to `widest` bytes, and returns whether the task finished on one. Without a
    /// scale, a count is the weight itself.
    pub(super) fn whole(
        &mut self,
        graph: ErasedGraph<'_>,
        scale: Option<Scale>,
        mut counts: Extremes<i64>,
        widest: usize,
    ) -> Result<bool, Error> {
        let (node_count, simd) = (self.shape.node_count(), self.tuning.simd);
        let mut potentials = None;
        if counts.least < 0 {
            if u128::from(counts.least.unsigned_abs()) * node_count as u128 > 1 << REWEIGHTING_BITS
            {
                return Ok(false);
            }
            let source = graph.counts(scale.as_ref());
            let potentials = potentials.insert(count_potentials(
                InBlocks { shape: graph.shape, read: &source.read },
                self.progress,
            )?);
            memory::push(potentials, 0)?;
            let include = |all: Extremes<i64>, from: usize, to: usize, count| {
                all.with(reweight(count, potentials[from], potentials[to]))
            };
            counts = source.summarise(self.progress, Extremes::EMPTY, include, Extremes::union)?;
        }
        let heaviest = counts.greatest.max(0);
        let hops = if self.shape.is_complete() { 1 } else { node_count.saturating_sub(1) };
        let longest = if self.task.purpose().is_queries() {
            longest_from_origin(&graph.counts(scale.as_ref()), potentials.as_deref())
        } else {
            heaviest.saturating_mul(as_i64(&hops))
        };
        let units = Arc::new(Counting {
            scale,
            potentials,
            range: graph.parts.integer_range(),
            lightest: counts.least.min(heaviest),
            heaviest,
            longest,
            simd,
        });

        let first = self.first_lane(graph, &units, widest)?;
        for bytes in [1, 2, 4, 8].into_iter().filter(|bytes| (first..=widest).contains(bytes)) {
            let is_done = match bytes {
                1 => {
                    self.offer(&Whole::rung(graph, SumU8::lane(simd), &units), |_| Encoding::Other)
                }
                2 => {
                    self.offer(&Whole::rung(graph, SumU16::lane(simd), &units), |_| Encoding::Other)
                }
                4 => self.offer(&Whole::rung(graph, SumU32::lane(simd), &units), Encoding::Whole32),
                _ => self.offer(&Whole::rung(graph, SumU64::lane(simd), &units), Encoding::Whole64),
            }?;
            if is_done {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The size in bytes of the narrowest lane that is likely to hold every distance.
    fn first_lane(
        &self,
        graph: ErasedGraph<'_>,
        units: &Arc<Counting>,
        widest: usize,
    ) -> Result<usize, Error> {
        let simd = self.tuning.simd;
        let ceilings =
            [ceiling(SumU8::lane(simd)), ceiling(SumU16::lane(simd)), ceiling(SumU32::lane(simd))];
        let lane_for =
            |distance: i64| 1 << ceilings.iter().filter(|&&ceiling| distance >= ceiling).count();
        let (narrowest, safest) = (lane_for(units.lightest), lane_for(units.longest));
        if let Some(bytes) = self.tuning.first_lane {
            return Ok(bytes);
        }
        let Purpose::Rows(row_count) = self.task.purpose() else { return Ok(safest) };
        if narrowest == safest || narrowest > widest {
            return Ok(safest);
        }
        if row_count < ROWS_WORTH_AN_ESTIMATE {
            // Few large graphs have paths of more edges than a square grid does. A wrong guess is cheap,
            // because it fails at its first row.
            let hops = as_i64(&(2 * self.shape.node_count().isqrt()));
            return Ok(lane_for(units.heaviest.saturating_mul(hops)).max(4).min(safest));
        }
        let edges = Whole::rung(graph, SumU64::lane(simd), units);
        let lane_for = |distance: u64| lane_for(distance.cast_signed()).clamp(narrowest, safest);
        let step = (units.lightest == units.heaviest).then_some(units.heaviest.cast_unsigned());
        diameter::guess_lane(SumU64::lane(simd), &edges, step, &lane_for, self.progress)
    }
}

/// An upper bound on the total of any path, including its source's starting offset. A path leaves each node
/// at most once, so this adds up each node's heaviest edge.
fn longest_from_origin(counts: &impl EdgeValues<i64>, potentials: Option<&[i64]>) -> i64 {
    let potential = |node: usize| potentials.map_or(0, |potentials| potentials[node]);
    let nodes = 0..counts.shape().node_count();
    let heaviest_from = |from: usize| {
        counts.fold(from, 0, |heaviest, to, count| {
            reweight(count, potential(from), potential(to)).max(heaviest)
        })
    };
    let head_start = nodes.clone().map(|node| -potential(node)).max().unwrap_or(0);
    nodes.map(heaviest_from).fold(head_start, i64::saturating_add)
}
