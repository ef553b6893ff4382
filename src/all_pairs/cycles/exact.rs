//! Writes built-in weights as whole numbers whose sums are exact and order as the weights do.

use std::ops::{Shl, Shr};

use num_traits::{CheckedAdd, FromPrimitive, Signed, ToPrimitive};

use super::REWEIGHTING_BITS;
use crate::graph::Adjacency;
use crate::support::progress::Progress;
use crate::weight::{PADDING_ULPS, Part};
use crate::{Checked, Error, Weight};

/// `i128` or `BigInt`.
pub(crate) trait FixedPoint:
    Signed
    + CheckedAdd
    + FromPrimitive
    + ToPrimitive
    + Shl<i32, Output = Self>
    + Shr<i32, Output = Self>
    + Ord
    + Clone
    + Send
    + Sync
    + 'static
{
}

impl FixedPoint for i128 {}
impl FixedPoint for num_bigint::BigInt {}

/// Where each part of a graph's weights goes in one fixed-point number. The first part is the most
/// significant, and each has room for the sum along any cycle.
pub(crate) struct Scale {
    /// For each part, the power of two that it is multiplied by.
    shifts: Vec<i32>,
    /// For each part, its bits in the number.
    widths: Vec<i32>,
    bits: i32,
    first_part: Span,
    /// The bits that summing a cycle can add.
    carry_bits: i32,
}

/// The binary places that one part of the weights takes up.
#[derive(Clone, Copy)]
struct Span {
    /// The last place of any mantissa.
    last: i32,
    /// The last place that holds a 1.
    last_set: i32,
    /// Past the first place that holds a 1.
    top: i32,
}

impl Span {
    /// Beyond the places of any built-in number, and far from overflow.
    const EMPTY: Self = Self { last: 1 << 20, last_set: 1 << 20, top: -(1 << 20) };

    #[inline]
    fn of(part: Part) -> Self {
        if part.magnitude == 0 {
            return Self::EMPTY;
        }
        Self {
            last: part.exponent,
            last_set: part.exponent + part.magnitude.trailing_zeros().cast_signed(),
            top: part.exponent + part.magnitude.ilog2().cast_signed() + 1,
        }
    }

    #[inline]
    fn union(self, other: Self) -> Self {
        Self {
            last: self.last.min(other.last),
            last_set: self.last_set.min(other.last_set),
            top: self.top.max(other.top),
        }
    }
}

impl Scale {
    pub(crate) fn of<W: Weight>(
        graph: Adjacency<'_, W>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let carry_bits = graph.node_count().next_power_of_two().ilog2().cast_signed();
        let mut scale = Self {
            shifts: vec![0; W::KIND.parts()],
            widths: vec![0; W::KIND.parts()],
            bits: 0,
            first_part: Span::EMPTY,
            carry_bits,
        };
        for index in (0..W::KIND.parts()).rev() {
            let widen =
                |span: Span, _, _, weight: &W| span.union(Span::of(W::exact_part(weight, index)));
            let span = graph.summarise(progress, Span::EMPTY, widen, Span::union)?;
            scale.shifts[index] = scale.bits - if span.top < span.last { 0 } else { span.last };
            // One bit for padding, and one for the difference between two sums.
            scale.widths[index] = (span.top - span.last).max(0) + carry_bits + 2;
            scale.bits += scale.widths[index];
            scale.first_part = span;
        }
        Ok(scale)
    }

    pub(crate) fn fits_i128(&self) -> bool {
        self.bits < i128::BITS.cast_signed()
    }

    /// A power of two of which every float weight is a multiple that fits a mantissa, if paths of
    /// such multiples can be reweighted in an `i64`.
    pub(crate) fn float_quantum(&self, digits: u32) -> Option<f64> {
        let Span { last_set, top, .. } = self.first_part;
        let is_narrow =
            top - last_set <= digits.cast_signed().min(REWEIGHTING_BITS - self.carry_bits);
        let has_reciprocal = last_set.abs() < f64::MAX_EXP - 2;
        let bits = u64::try_from(last_set + f64::MAX_EXP - 1).ok()? << (f64::MANTISSA_DIGITS - 1);
        (is_narrow && has_reciprocal).then(|| f64::from_bits(bits))
    }

    /// A weight of the graph as a whole number. `N` must have room for the scale.
    #[inline]
    pub(crate) fn value<W: Weight, N: FixedPoint>(
        &self,
        weight: &W,
        is_padded: bool,
    ) -> Checked<N> {
        let number = |magnitude: u128| N::from_u128(magnitude).expect("the scale has room");
        let mut total = N::zero();
        for index in 0..W::KIND.parts() {
            let part = W::exact_part(weight, index);
            if part.magnitude != 0 {
                let signed =
                    if part.negative { -number(part.magnitude) } else { number(part.magnitude) };
                let padding = if is_padded && part.rounds { PADDING_ULPS } else { 0 };
                total = total
                    + ((signed + number(padding.into())) << (part.exponent + self.shifts[index]));
            }
        }
        Checked(total)
    }

    /// The weight nearest to a sum of values, or `None` if it is out of range.
    pub(crate) fn weight<W: Weight, N: FixedPoint>(&self, sum: &N) -> Option<W> {
        let (mut rest, mut place) = (sum.clone(), 0);
        let mut parts = Vec::with_capacity(self.widths.len());
        for (&width, &shift) in self.widths.iter().zip(&self.shifts).rev() {
            // Rounding to nearest undoes what a negative part has borrowed from the one before it.
            let earlier = (rest.clone() + (N::one() << (width - 1))) >> width;
            let own = std::mem::replace(&mut rest, earlier.clone()) - (earlier << width);
            let (magnitude, dropped) = (0..)
                .step_by(32)
                .find_map(|dropped| Some(((own.abs() >> dropped).to_u128()?, dropped)))?;
            parts.push(Part {
                negative: own.is_negative(),
                magnitude,
                exponent: place - shift + dropped,
                rounds: false,
            });
            place += width;
        }
        parts.reverse();
        W::of_parts(&parts)
    }
}
