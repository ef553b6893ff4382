//! Whole-number weights, in the narrowest unsigned lane that holds their distances.

use num_traits::AsPrimitive;

use super::job::Encoded;
use super::{Codec, Extremes, Job, diameter};
use crate::all_pairs::cycles::{REWEIGHTING_BITS, potentials};
use crate::all_pairs::engine::{Engine, Plan, Stop};
use crate::kernel::{Lane, SumU8, SumU16, SumU32, SumU64};
use crate::support::bits;
use crate::weight::Kind;
use crate::{Error, Row, Weight};

/// With fewer sources, estimating the diameter costs more than a narrower lane saves.
const SOURCES_WORTH_AN_ESTIMATE: usize = 256;

/// Solves with non-negative weights, in lanes of up to `widest` bytes. `None` if all saturate.
pub(super) fn solve<W: Weight>(
    job: &mut Job<'_, '_, W>,
    weights: Extremes<i64>,
    widest: usize,
) -> Result<Option<Plan>, Error> {
    climb_lanes(job, Units { quantum: 1.0, heights: None }, weights, widest)
}

/// Whether no path of edges as light as `least` is too negative to be a potential.
pub(super) fn can_reweight(least: i64, node_count: usize) -> bool {
    u128::from(least.unsigned_abs()) * (node_count as u128) <= 1 << REWEIGHTING_BITS
}

/// Solves with signed multiples of `quantum`, by making every edge non-negative as Johnson does.
pub(super) fn solve_reweighted<W: Weight>(
    job: &mut Job<'_, '_, W>,
    quantum: f64,
) -> Result<Option<Plan>, Error> {
    let per_quantum = quantum.recip();
    let heights =
        potentials(job.graph, |weight| count_quanta(weight, per_quantum), job.progress)?.heights;
    let units = Units { quantum, heights: Some(&heights) };
    let weights =
        Extremes::of(job.graph, job.progress, |from, to, weight| units.measure(from, to, weight))?;
    climb_lanes(job, units, weights, size_of::<u64>())
}

fn climb_lanes<W: Weight>(
    job: &mut Job<'_, '_, W>,
    units: Units<'_>,
    weights: Extremes<i64>,
    widest: usize,
) -> Result<Option<Plan>, Error> {
    let simd = job.tuning.simd;
    let heaviest = weights.greatest.max(0);
    let hops = if job.graph.is_complete() { 1 } else { job.graph.node_count().saturating_sub(1) };
    let bounds = Bounds { heaviest, longest: heaviest.saturating_mul(usize::as_i64(&hops)) };
    let ceilings = [ceiling(SumU8(simd)), ceiling(SumU16(simd)), ceiling(SumU32(simd))];
    let lane_for =
        |distance: i64| 1 << ceilings.iter().filter(|&&ceiling| distance >= ceiling).count();

    let (narrowest, safest) = (lane_for(weights.least.min(heaviest)), lane_for(bounds.longest));
    let first = match job.tuning.first_lane {
        Some(bytes) => bytes,
        None if narrowest == safest
            || narrowest > widest
            || job.sources.len() < SOURCES_WORTH_AN_ESTIMATE =>
        {
            safest
        }
        None => {
            let codec = &Whole::new::<W>(SumU64(simd), units, bounds);
            let guess =
                diameter::estimate(codec.lane, &Encoded { graph: job.graph, codec }, job.progress)?;
            lane_for(guess.cast_signed()).clamp(narrowest, safest)
        }
    };
    for bytes in [1, 2, 4, 8].into_iter().filter(|bytes| (first..=widest).contains(bytes)) {
        let plan = match bytes {
            1 => job.try_lane(&Whole::new::<W>(SumU8(simd), units, bounds)),
            2 => job.try_lane(&Whole::new::<W>(SumU16(simd), units, bounds)),
            4 => job.try_lane(&Whole::new::<W>(SumU32(simd), units, bounds)),
            _ => job.try_lane(&Whole::new::<W>(SumU64(simd), units, bounds)),
        }?;
        if plan.is_some() {
            return Ok(plan);
        }
    }
    Ok(None)
}

/// How a weight becomes a non-negative whole number.
#[derive(Clone, Copy)]
struct Units<'a> {
    /// What 1 stands for in a reweighted float.
    quantum: f64,
    heights: Option<&'a [i64]>,
}

impl Units<'_> {
    #[inline]
    fn measure<W: Weight>(self, from: usize, to: usize, weight: &W) -> i64 {
        match self.heights {
            None => W::as_i64(weight),
            Some(heights) => {
                // Far past every lane's ceiling, and far from overflow.
                count_quanta(weight, self.quantum.recip()).min(4 << REWEIGHTING_BITS)
                    + heights[from]
                    - heights[to]
            }
        }
    }
}

#[inline]
fn count_quanta<W: Weight>(weight: &W, per_quantum: f64) -> i64 {
    match W::KIND {
        Kind::Float { .. } => f64::as_i64(&(W::as_f64(weight) * per_quantum)),
        _ => W::as_i64(weight),
    }
}

/// The least number with at most `digits` significant bits that is no less than `value`.
#[inline]
fn round_up(value: i64, digits: u32) -> i64 {
    let excess = (i64::BITS - value.unsigned_abs().leading_zeros()).saturating_sub(digits);
    -(-value >> excess << excess)
}

/// Upper bounds, in [`Units`].
#[derive(Clone, Copy)]
struct Bounds {
    heaviest: i64,
    longest: i64,
}

fn ceiling<L: Lane<Value: AsPrimitive<i64>>>(lane: L) -> i64 {
    lane.none().as_()
}

struct Whole<'a, L> {
    lane: L,
    units: Units<'a>,
    bounds: Bounds,
    /// The range of the weight type, if a distance that the lane holds might be outside it.
    range: Option<(i64, i64)>,
}

impl<'a, L: Lane<Value: AsPrimitive<i64>>> Whole<'a, L> {
    fn new<W: Weight>(lane: L, units: Units<'a>, bounds: Bounds) -> Self {
        let lowest = units.heights.and_then(|heights| heights.iter().copied().min()).unwrap_or(0);
        let highest = bounds.longest.min(ceiling(lane) - 1) - lowest;
        let range = match W::KIND {
            Kind::Integer { min, max } if lowest < min || highest > max => Some((min, max)),
            _ => None,
        };
        Self { lane, units, bounds, range }
    }
}

impl<W: Weight, L: Engine<Value: AsPrimitive<i64>>> Codec<W> for Whole<'_, L>
where
    i64: AsPrimitive<L::Value>,
{
    type Lane = L;

    fn lane(&self) -> L {
        self.lane
    }

    #[inline]
    fn encode(&self, from: usize, to: usize, weight: &W) -> L::Value {
        self.units.measure(from, to, weight).min(ceiling(self.lane)).as_()
    }

    fn safe_below(&self) -> Option<L::Value> {
        let ceiling = ceiling(self.lane);
        (self.bounds.longest >= ceiling).then(|| (ceiling - self.bounds.heaviest).max(0).as_())
    }

    fn decode(
        &self,
        from: usize,
        values: &[L::Value],
        reached: &[u64],
        row: &mut Row<W>,
    ) -> Result<(), Stop> {
        if let Some((min, max)) = self.range {
            let shift =
                |to: usize| self.units.heights.map_or(0, |heights| heights[to] - heights[from]);
            let is_outside = |&to: &usize| !(min..=max).contains(&(values[to].as_() + shift(to)));
            if let Some(to) = bits::members(reached).find(is_outside) {
                return Err(Error::overflow(from, to).into());
            }
        }
        let Some(heights) = self.units.heights else {
            row.fill(reached, values, |_, value| W::of_i64(value.as_()));
            return Ok(());
        };
        let (start, quantum) = (heights[from], self.units.quantum);
        row.fill(reached, values, |to, value| {
            let quanta = value.as_() + heights[to] - start;
            match W::KIND {
                Kind::Float { digits } => {
                    W::of_f64(f64::of_i64(round_up(quanta, digits)) * quantum)
                }
                _ => W::of_i64(quanta),
            }
        });
        Ok(())
    }
}
