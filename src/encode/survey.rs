//! One pass over the edges, to find the range of the weights and the scale that they need.

use super::Ladder;
use super::edge_values::{ErasedGraph, InBlocks, summarise_runs};
use crate::Error;
use crate::support::progress::Progress;
use crate::weight::layout::as_i64;
use crate::weight::scale::{Places, Scale};

/// The scale on which every path and cycle of a graph has an exact sum.
pub(super) fn scale(graph: ErasedGraph<'_>, progress: &Progress<'_>) -> Result<Scale, Error> {
    Scale::new(graph.parts, graph.shape.node_count(), |part| {
        let of_run = |nodes| {
            let mut places = Places::EMPTY;
            graph.shape.for_each_run(nodes, |slots| {
                places = places.union(graph.weights.places(slots, part));
            });
            places
        };
        summarise_runs(graph.shape, progress, Places::EMPTY, of_run, Places::union)
    })
}

/// The least and greatest of some number over all edges. With no edges, `least` is above `greatest`.
#[derive(Clone, Copy)]
pub(super) struct Extremes<T> {
    pub(super) least: T,
    pub(super) greatest: T,
}

impl<T> Extremes<T> {
    pub(super) fn map<U>(self, convert: impl Fn(T) -> U) -> Extremes<U> {
        Extremes { least: convert(self.least), greatest: convert(self.greatest) }
    }
}

impl Extremes<i64> {
    pub(super) const EMPTY: Self = Self { least: i64::MAX, greatest: i64::MIN };

    #[inline(always)]
    pub(super) fn with(self, number: i64) -> Self {
        self.union(Self { least: number, greatest: number })
    }

    #[inline(always)]
    pub(super) fn union(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), greatest: self.greatest.max(other.greatest) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct FloatSurvey {
    pub(super) extremes: Extremes<f64>,
    are_whole: bool,
}

impl FloatSurvey {
    /// The extremes, saturated, if every weight is a whole number.
    pub(super) fn counts(self) -> Option<Extremes<i64>> {
        self.are_whole.then(|| self.extremes.map(|weight| as_i64(&weight)))
    }
}

impl Ladder<'_, '_> {
    pub(super) fn survey_counts(
        &self,
        graph: ErasedGraph<'_>,
        scale: Option<&Scale>,
    ) -> Result<Extremes<i64>, Error> {
        self.survey(&graph.counts(scale), Extremes::EMPTY, Extremes::with, Extremes::union)
    }

    pub(super) fn survey_floats(&self, graph: ErasedGraph<'_>) -> Result<FloatSurvey, Error> {
        // Only a reduction of integers vectorises, so map each float to an integer with the same order.
        let ordered = |bits: i64| bits ^ (bits >> 63 & i64::MAX);
        let include = |(all, fractions): (Extremes<i64>, u64), weight: f64| {
            (
                all.with(ordered((weight + 0.0).to_bits().cast_signed())),
                fractions | (weight - weight.trunc()).abs().to_bits(),
            )
        };
        let merge = |a: (Extremes<i64>, u64), b: (Extremes<i64>, u64)| (a.0.union(b.0), a.1 | b.1);
        let (all, fractions) =
            self.survey(&graph.floats(), (Extremes::EMPTY, 0), include, merge)?;
        let extremes = if all.least > all.greatest {
            Extremes { least: f64::MAX, greatest: f64::MIN }
        } else {
            all.map(|key| f64::from_bits(ordered(key).cast_unsigned()))
        };
        Ok(FloatSurvey { extremes, are_whole: fractions == 0 })
    }

    /// Folds over the values of all edges, in any order and with repeats.
    fn survey<T: Copy + Default, A: Copy + Send + Sync>(
        &self,
        values: &InBlocks<'_, impl Fn(usize, &mut [T]) + Sync>,
        empty: A,
        include: impl Fn(A, T) -> A + Sync,
        merge: impl Fn(A, A) -> A + Sync,
    ) -> Result<A, Error> {
        let simd = self.tuning.simd;
        let of_run = |nodes| {
            let mut all = empty;
            simd.run(
                #[inline(always)]
                || {
                    values.for_each_block(
                        nodes,
                        #[inline(always)]
                        |block| all = block.iter().fold(all, |all, &value| include(all, value)),
                    );
                },
            );
            all
        };
        summarise_runs(self.shape, self.progress, empty, of_run, merge)
    }
}
