//! The rungs for float weights. A float is stored as its bits, in an integer lane of the same size.

use num_traits::AsPrimitive;

use super::codec::{Codec, LaneRow, Targets, in_blocks};
use super::edge_values::{EdgeValues, ErasedGraph, InBlocks};
use super::potentials::count_potentials;
use super::rung::Encoded;
use super::survey::{self, Extremes, FloatSurvey};
use super::whole::codec::REWEIGHTING_BITS;
use super::{Encoding, Ladder, Purpose, exact};
use crate::Error;
use crate::engine::{Engine, WeightClass};
use crate::kernel::{SumF32, SumF64, UpwardF32, UpwardF64};
use crate::support::lists::Lists;
use crate::support::parallel::real;
use crate::weight::erased::Distances;
use crate::weight::layout::{Number, Parts, as_i64};
use crate::weight::rounding::Rounding;

impl Ladder<'_, '_> {
    pub(super) fn floats(
        &mut self,
        graph: ErasedGraph<'_>,
        digits: u32,
    ) -> Result<(bool, Rounding), Error> {
        let survey = self.survey_floats(graph)?;
        let least = survey.extremes.least;
        let is_done = if self.task.purpose() == (Purpose::Queries { needs_exact_sums: true }) {
            match survey.counts() {
                Some(counts) => self.whole(graph, None, counts, size_of::<u64>())?,
                None => false,
            }
        } else if least >= 0.0 {
            self.unsigned_floats(graph, digits, survey)?
        } else {
            !sums_may_saturate(graph, survey.extremes)
                && self.signed_floats(graph, digits, survey.extremes)?
        };
        let signed = if is_done { Rounding::Upward } else { Rounding::Once };
        Ok((is_done, if least >= 0.0 { Rounding::Nearest } else { signed }))
    }

    fn unsigned_floats(
        &mut self,
        graph: ErasedGraph<'_>,
        digits: u32,
        survey: FloatSurvey,
    ) -> Result<bool, Error> {
        let (simd, is_single) = (self.tuning.simd, digits == f32::MANTISSA_DIGITS);
        // Whole floats run as integers only in a lane narrower than the float, as no other is faster. Every
        // value of such a lane converts back to the float exactly.
        if let Some(counts) = survey.counts()
            && self.whole(graph, None, counts, if is_single { 2 } else { 4 })?
        {
            return Ok(true);
        }
        if is_single {
            self.offer(&Float::rung(graph, SumF32::lane(simd), survey.extremes), Encoding::Float32)
        } else {
            self.offer(&Float::rung(graph, SumF64::lane(simd), survey.extremes), Encoding::Float64)
        }
    }

    /// The rungs for floats with a negative edge. The caller must have checked that no sum can overflow.
    fn signed_floats(
        &mut self,
        graph: ErasedGraph<'_>,
        digits: u32,
        weights: Extremes<f64>,
    ) -> Result<bool, Error> {
        let scale = survey::scale(graph, self.progress)?;
        if scale.weight_bits() <= digits && scale.sum_bits() <= REWEIGHTING_BITS + 1 {
            let counts = weights.map(|weight| scale.count(|_| Number::Float(weight)));
            // `add_edge` builds on the distances of an all-pairs result, so those must never be rounded down.
            let scale = if self.task.purpose().is_queries() { scale } else { scale.rounding_up() };
            return self.whole(graph, Some(scale), counts, size_of::<u64>());
        }
        if !self.floors_rule_out_cycles(graph, weights.least)? {
            graph.exactly(|graph| exact::check_cycles(graph, self.progress))?;
        }
        let (simd, is_single) = (self.tuning.simd, digits == f32::MANTISSA_DIGITS);
        if is_single {
            self.offer(&Float::rung(graph, UpwardF32::lane(simd), weights), |_| Encoding::Other)
        } else {
            self.offer(&Float::rung(graph, UpwardF64::lane(simd), weights), |_| Encoding::Other)
        }
    }

    /// Tries a quick proof that there is no negative cycle: there is none even with the weights rounded down
    /// to multiples of a coarse unit. `least` is the lowest weight. If this finds a cycle that is clearly
    /// negative with the true weights too, it returns that as an error.
    fn floors_rule_out_cycles(&self, graph: ErasedGraph<'_>, least: f64) -> Result<bool, Error> {
        let most_units =
            2_f64.powi(REWEIGHTING_BITS.cast_signed()) / real(self.shape.node_count()) / -least;
        // Clearing the mantissa leaves a power of two, by which multiplying is exact.
        let per_unit = f64::from_bits(most_units.to_bits() & f64::INFINITY.to_bits());
        let read = |first: usize, floors: &mut [i64]| {
            let mut weights = [0.0; 64];
            graph.weights.read_floats(first, &mut weights[..floors.len()]);
            for (floor, weight) in floors.iter_mut().zip(weights) {
                *floor = as_i64(&(weight * per_unit)) - i64::from(weight < 0.0);
            }
        };
        match per_unit
            .is_normal()
            .then(|| count_potentials(InBlocks { shape: graph.shape, read: &read }, self.progress))
        {
            None => Ok(false),
            Some(Err(Error::NegativeCycle { cycle, .. }))
                if graph.exactly(|graph| exact::may_be_rounding(graph, &cycle))? =>
            {
                Ok(false)
            }
            Some(result) => result.map(|_| true),
        }
    }
}

fn sums_may_saturate(graph: ErasedGraph<'_>, Extremes { least, greatest }: Extremes<f64>) -> bool {
    may_saturate(graph.parts, greatest.max(-least).max(0.0), graph.shape.node_count())
}

/// Whether the sum of two paths with weights of this size, with room for their rounding, may not fit.
pub(crate) fn may_saturate(parts: Parts, size: f64, node_count: usize) -> bool {
    !parts.kind(0).holds(Number::Float(4.0 * size * real(node_count)))
}

/// The value of a lane for floats: the bits of one.
pub(crate) trait FloatValue: Copy {
    fn of(float: f64) -> Self;

    fn get(self) -> f64;
}

macro_rules! float_values {
    ($float:ty, $bits:ty) => {
        impl FloatValue for $bits {
            /// Adding zero turns -0.0, whose bits are out of order, into 0.0.
            #[inline(always)]
            fn of(float: f64) -> Self {
                <$float>::to_bits((float + 0.0).as_())
            }

            #[inline(always)]
            fn get(self) -> f64 {
                <$float>::from_bits(self).as_()
            }
        }
    };
}

float_values!(f32, u32);
float_values!(f64, u64);

#[derive(Clone)]
pub(crate) struct Float<L> {
    lane: L,
    pub(crate) node_count: usize,
    pub(crate) may_saturate: bool,
    is_uniform: bool,
}

impl<L: Engine<Value: FloatValue>> Float<L> {
    fn rung(graph: ErasedGraph<'_>, lane: L, weights: Extremes<f64>) -> Encoded<'_, Self> {
        let (node_count, may_saturate) =
            (graph.shape.node_count(), sums_may_saturate(graph, weights));
        let is_uniform = !lane.is_signed() && weights.least == weights.greatest;
        Encoded::new(graph, Self { lane, node_count, may_saturate, is_uniform })
    }
}

impl<L: Engine<Value: FloatValue>> Codec for Float<L> {
    type Lane = L;
    type Graph<'a> = ErasedGraph<'a>;

    fn lane(&self) -> L {
        self.lane
    }

    fn append_edges(
        &self,
        graph: ErasedGraph<'_>,
        from: usize,
        list: &mut Vec<(u32, L::Value)>,
    ) -> Result<(), Error> {
        graph.floats().append(from, list, |_, weight| FloatValue::of(weight))
    }

    fn all_at_once(&self, graph: ErasedGraph<'_>) -> Result<Option<Lists<L::Value>>, Error> {
        graph.floats().to_lists(FloatValue::of)
    }

    fn write_matrix_row(&self, graph: ErasedGraph<'_>, from: usize, row: &mut [L::Value]) -> bool {
        graph.floats().write_row(from, row, self.lane.none(), |_, weight| FloatValue::of(weight))
    }

    fn decode(&self, _: usize, _: Targets<'_>, values: &[L::Value], distances: &mut dyn Distances) {
        in_blocks(values, |_, values, floats| {
            floats.iter_mut().zip(values).for_each(|(float, value)| *float = value.get());
            distances.push_floats(floats);
        });
    }

    fn find_lost(&self, graph: ErasedGraph<'_>, row: &LaneRow<'_, L::Value>) -> Option<usize> {
        self.may_saturate.then(|| row.find_saturated(self.lane, &self.lane.unit(), graph.shape))?
    }

    fn weight_class(&self) -> WeightClass {
        if self.is_uniform { WeightClass::Equal } else { WeightClass::Any }
    }
}
