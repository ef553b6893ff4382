//! Traits that read and write slices of weights as plain numbers, so that the solvers need not be generic
//! over the weight type.
//!
//! For a built-in weight type, these few loops are the only part of a solver that is compiled again.

use std::any::Any;
use std::ops::Range;

use super::Weight;
use super::layout::{self, Family, Number, Parts, built_in_family};
use super::scale::{Places, Scale};
use crate::Error;
use crate::support::memory;

/// The weights of a graph, by slot.
pub(crate) trait Weights: Sync {
    fn parts(&self) -> Parts;

    /// Fills `counts` from slot `first` on. Without a scale, a count is the weight itself, clamped to `i64`.
    fn read_counts(&self, first: usize, scale: Option<&Scale>, counts: &mut [i64]);

    fn read_floats(&self, first: usize, floats: &mut [f64]);

    fn number(&self, slot: usize, part: usize) -> Number;

    fn places(&self, slots: Range<usize>, part: usize) -> Places;

    /// The weight in a slot, for the codec of a custom type, which downcasts it.
    fn any(&self, slot: usize) -> &dyn Any;
}

/// Lane values that need no decoding: they are the distances themselves, and are below 2⁶³.
#[derive(Clone, Copy)]
pub(crate) enum Plain<'a> {
    U8(&'a [u8]),
    U16(&'a [u16]),
    U32(&'a [u32]),
    U64(&'a [u64]),
}

/// A `Vec` of distances, to which a codec appends. The codec of a custom type downcasts it.
pub(crate) trait Distances: Any {
    fn reserve(&mut self, extra: usize) -> Result<(), Error>;

    /// A sum that is out of range gives an arbitrary distance.
    fn push_counts(&mut self, sums: &[i64], scale: Option<&Scale>);

    /// Appends lane values without converting them to `i64` first. For a row that was quick to find, this
    /// step takes most of the time.
    fn push_plain(&mut self, sums: Plain<'_>);

    fn push_floats(&mut self, floats: &[f64]);

    fn push_zero(&mut self);

    /// Sets one part of the last distance.
    fn set_part(&mut self, part: usize, number: Number);
}

/// Branching on these constants keeps the loops that a type never runs out of the build.
const fn is_integer<W: Weight>() -> bool {
    matches!(built_in_family::<W>(), Family::Integer)
}

const fn is_float<W: Weight>() -> bool {
    matches!(built_in_family::<W>(), Family::Float { .. })
}

impl<W: Weight> Weights for &[W] {
    fn parts(&self) -> Parts {
        Parts::of::<W>()
    }

    fn read_counts(&self, first: usize, scale: Option<&Scale>, counts: &mut [i64]) {
        let pairs = counts.iter_mut().zip(&self[first..]);
        match scale {
            Some(scale) if const { !is_integer::<W>() } => {
                pairs.for_each(|(count, weight)| *count = scale.count_weight(weight));
            }
            _ => pairs.for_each(|(count, weight)| *count = layout::as_i64(weight)),
        }
    }

    fn read_floats(&self, first: usize, floats: &mut [f64]) {
        if const { is_float::<W>() } {
            floats
                .iter_mut()
                .zip(&self[first..])
                .for_each(|(float, weight)| *float = layout::as_f64(weight));
        }
    }

    fn number(&self, slot: usize, part: usize) -> Number {
        layout::get(&self[slot], part)
    }

    fn places(&self, slots: Range<usize>, part: usize) -> Places {
        let mut places = Places::EMPTY;
        for weight in &self[slots] {
            places = places.union(Places::of(layout::kind::<W>(part), layout::get(weight, part)));
        }
        places
    }

    fn any(&self, slot: usize) -> &dyn Any {
        &self[slot]
    }
}

impl<W: Weight> Distances for Vec<W> {
    fn reserve(&mut self, extra: usize) -> Result<(), Error> {
        memory::reserve(self, extra)
    }

    fn push_counts(&mut self, sums: &[i64], scale: Option<&Scale>) {
        match scale {
            Some(scale) if const { !is_integer::<W>() } => {
                self.extend(sums.iter().map(|&sum| scale.weight::<W>(sum)));
            }
            _ => self.extend(sums.iter().map(|&sum| layout::of_i64::<W>(sum))),
        }
    }

    fn push_plain(&mut self, sums: Plain<'_>) {
        let of = layout::of_i64::<W>;
        if const { is_integer::<W>() || is_float::<W>() } {
            match sums {
                Plain::U8(sums) => self.extend(sums.iter().map(|&sum| of(sum.into()))),
                Plain::U16(sums) => self.extend(sums.iter().map(|&sum| of(sum.into()))),
                Plain::U32(sums) => self.extend(sums.iter().map(|&sum| of(sum.into()))),
                Plain::U64(sums) => self.extend(sums.iter().map(|&sum| of(sum.cast_signed()))),
            }
        }
    }

    fn push_floats(&mut self, floats: &[f64]) {
        if const { is_float::<W>() } {
            self.extend(floats.iter().map(|&float| layout::of_f64::<W>(float)));
        }
    }

    fn push_zero(&mut self) {
        self.push(W::zero());
    }

    fn set_part(&mut self, part: usize, number: Number) {
        if let Some(last) = self.last_mut() {
            layout::set(last, part, number);
        }
    }
}
