//! Converts built-in weights to *counts*: whole numbers whose sums are exact, and which are ordered as the
//! weights are.
//!
//! Each part of the weight gets a field of bits in the count, wide enough for that part's sum along any path
//! or cycle. A [`Scale`] records the unit and the width of each field.

use std::cmp::Ordering;
use std::ops::{Shl, Shr};

use i256::I256;
use num_bigint::BigInt;
use num_traits::float::FloatCore;
use num_traits::{FromPrimitive, Signed, ToPrimitive};

use super::Weight;
use super::layout::{self, Kind, Number, Parts};

/// The units that durations are mostly given in, as nanoseconds.
const TIME_UNITS: [u32; 4] = [1, 1_000, 1_000_000, 1_000_000_000];

/// The binary places that one part of some weights takes up.
#[derive(Clone, Copy)]
pub(crate) struct Places {
    /// The magnitudes of integers, joined by `|`.
    magnitudes: u128,
    /// The exponent of the lowest 1 bit in any of the floats, and one more than that of the highest.
    last: i32,
    top: i32,
    /// The index of the largest of the [`TIME_UNITS`] that divides all the values.
    time_unit: usize,
    is_signed: bool,
}

impl Places {
    /// The places of no values. `last` and `top` are beyond those of any float, yet too small to overflow.
    pub(crate) const EMPTY: Self =
        Self { magnitudes: 0, last: 1 << 20, top: -(1 << 20), time_unit: 3, is_signed: false };

    #[inline(always)]
    pub(crate) fn of(kind: Kind, number: Number) -> Self {
        match number {
            Number::Float(0.0) => Self::EMPTY,
            Number::Float(value) => {
                let (mantissa, exponent, sign) = value.integer_decode();
                let last = i32::from(exponent) + mantissa.trailing_zeros().cast_signed();
                let top = i32::from(exponent) + mantissa.ilog2().cast_signed() + 1;
                Self { last, top, is_signed: sign < 0, ..Self::EMPTY }
            }
            Number::Signed(value) => {
                Self { magnitudes: value.unsigned_abs(), is_signed: value < 0, ..Self::EMPTY }
            }
            Number::Unsigned(value) => {
                let divides = |unit: &&u32| {
                    u64::try_from(value).is_ok_and(|value| value.is_multiple_of((**unit).into()))
                };
                let time_unit = match kind {
                    Kind::Integer { counts_nanos: true, .. } => {
                        TIME_UNITS[1..].iter().filter(divides).count()
                    }
                    _ => 0,
                };
                Self { magnitudes: value, time_unit, ..Self::EMPTY }
            }
        }
    }

    /// The greatest power of two that divides all the floats.
    pub(crate) fn last_place(self) -> f64 {
        f64::from(self.last).exp2()
    }

    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        Self {
            magnitudes: self.magnitudes | other.magnitudes,
            last: self.last.min(other.last),
            top: self.top.max(other.top),
            time_unit: self.time_unit.min(other.time_unit),
            is_signed: self.is_signed | other.is_signed,
        }
    }
}

/// How one part is counted.
#[derive(Clone, Copy)]
pub(crate) struct Field {
    kind: Kind,
    /// One unit is `factor` for an integer, and 2 to the `exponent` for a float.
    factor: u32,
    exponent: i32,
    /// The bits of one weight's count, and those of the field.
    digits: u32,
    width: u32,
    is_signed: bool,
    /// Whether a float rounds up, and not to nearest.
    rounds_up: bool,
}

impl Field {
    fn new(parts: Parts, part: usize, places: Places, carry_bits: u32) -> Self {
        let kind = parts.kind(part);
        let Places { magnitudes, last, top, time_unit, is_signed } = places;
        let factor = if matches!(kind, Kind::Integer { counts_nanos: true, .. }) {
            TIME_UNITS[time_unit]
        } else {
            1
        };
        let (exponent, digits) = if last < top {
            (last, top.abs_diff(last))
        } else {
            (0, u128::BITS - (magnitudes / u128::from(factor)).leading_zeros())
        };
        let width = digits + carry_bits + u32::from(is_signed);
        Self { kind, factor, exponent, digits, width, is_signed, rounds_up: false }
    }

    /// The float that `count << dropped` units round to.
    #[inline]
    fn float(self, count: i64, dropped: u32) -> Number {
        let count = match self.kind {
            Kind::Float { digits } if self.rounds_up => {
                let excess =
                    (i64::BITS - count.unsigned_abs().leading_zeros()).saturating_sub(digits);
                -(-count >> excess << excess)
            }
            _ => count,
        };
        // In two steps, because the power alone can be out of range where the number is not.
        let exponent = self.exponent + dropped.cast_signed();
        let [first, second] = [exponent / 2, exponent - exponent / 2].map(power_of_two);
        Number::Float(Number::Signed(count.into()).to_f64() * first * second)
    }
}

#[inline]
pub(super) fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(
        u64::from((exponent + f64::MAX_EXP - 1).cast_unsigned()) << (f64::MANTISSA_DIGITS - 1),
    )
}

/// A whole number that weights are written as.
pub(crate) trait Count:
    Signed + Shl<u32, Output = Self> + Shr<u32, Output = Self> + Clone
{
    /// The units in `number`. The type must have room for them.
    fn of(number: Number, field: &Field) -> Self;

    /// The number that this many units stand for, or `None` if it is past the widest integer.
    fn worth(self, field: &Field) -> Option<Number>;
}

impl Count for i64 {
    #[inline(always)]
    fn of(number: Number, field: &Field) -> Self {
        match number {
            Number::Float(value) => {
                let half = field.exponent / 2;
                Number::Float(value * power_of_two(-half) * power_of_two(half - field.exponent))
                    .to_i64()
            }
            _ if field.factor == 1 => number.to_i64(),
            _ => Number::Unsigned(number.to_bits() / u128::from(field.factor)).to_i64(),
        }
    }

    #[inline(always)]
    fn worth(self, field: &Field) -> Option<Number> {
        Some(match field.kind {
            Kind::Float { .. } => field.float(self, 0),
            _ => Number::Signed(i128::from(self) * i128::from(field.factor)),
        })
    }
}

macro_rules! wide_counts {
    ($($count:ty: $bits:expr),*) => {$(
        impl Count for $count {
            fn of(number: Number, field: &Field) -> Self {
                wide_count(number, field).expect("the scale has room")
            }

            fn worth(self, field: &Field) -> Option<Number> {
                let bits = $bits(&self).try_into().ok()?;
                wide_worth(&self, bits, field)
            }
        }
    )*};
}

wide_counts!(i128: |count: &i128| u64::from(i128::BITS - count.abs().leading_zeros()), BigInt: BigInt::bits);

impl Count for I256 {
    fn of(number: Number, field: &Field) -> Self {
        wide_count(number, field).expect("the scale has room")
    }

    /// One part of a pair nearly always fits `i128`, which converts faster.
    #[inline]
    fn worth(self, field: &Field) -> Option<Number> {
        match Self::BITS - self.abs().leading_zeros() {
            ..i128::BITS => self.as_i128().worth(field),
            bits => wide_worth(&self, bits, field),
        }
    }
}

fn wide_count<N: Count + FromPrimitive>(number: Number, field: &Field) -> Option<N> {
    match number {
        Number::Signed(value) => N::from_i128(value),
        Number::Unsigned(value) => N::from_u128(value / u128::from(field.factor)),
        Number::Float(0.0) => Some(N::zero()),
        Number::Float(value) => {
            let (mantissa, exponent, sign) = value.integer_decode();
            let zeros = mantissa.trailing_zeros();
            let shift = (i32::from(exponent) + zeros.cast_signed()).abs_diff(field.exponent);
            Some(N::from_i64((mantissa >> zeros).cast_signed() * i64::from(sign))? << shift)
        }
    }
}

fn wide_worth<N: Count + ToPrimitive>(count: &N, bits: u32, field: &Field) -> Option<Number> {
    match field.kind {
        Kind::Float { .. } => {
            let dropped = bits.saturating_sub(i64::BITS - 2);
            let kept = count.clone() >> dropped;
            // A sticky bit: set the last bit if any dropped bit was set, so that rounding goes the right way.
            let is_inexact = kept.clone() << dropped != *count;
            Some(field.float(kept.to_i64()? | i64::from(is_inexact), dropped))
        }
        _ if count.is_negative() => count.to_i128().map(Number::Signed),
        _ => count.to_u128()?.checked_mul(field.factor.into()).map(Number::Unsigned),
    }
}

/// The fields of a graph's weights, most significant first.
#[derive(Clone)]
pub(crate) struct Scale {
    fields: Vec<Field>,
}

impl Scale {
    /// The scale for sums of up to `terms` weights, given the `places` of each part.
    pub(crate) fn new<E>(
        parts: Parts,
        terms: usize,
        places: impl Fn(usize) -> Result<Places, E>,
    ) -> Result<Self, E> {
        let carry_bits = terms.next_power_of_two().ilog2();
        let field = |part: usize| Ok(Field::new(parts, part, places(part)?, carry_bits));
        Ok(Self { fields: (0..parts.count).map(field).collect::<Result<_, E>>()? })
    }

    /// The same scale, but decoding rounds each float up, and not to nearest.
    pub(crate) fn rounding_up(mut self) -> Self {
        self.fields.iter_mut().for_each(|field| field.rounds_up = true);
        self
    }

    /// How the exact sum of some numbers of one part compares with zero.
    pub(crate) fn sign_of_sum(
        parts: Parts,
        part: usize,
        terms: impl Iterator<Item = Number> + Clone,
    ) -> Ordering {
        let places = terms.clone().map(|term| Places::of(parts.kind(part), term));
        let field = Field::new(parts, part, places.fold(Places::EMPTY, Places::union), 0);
        terms.map(|term| BigInt::of(term, &field)).sum::<BigInt>().cmp(&BigInt::ZERO)
    }

    /// The bits of the magnitude of one weight.
    pub(crate) fn weight_bits(&self) -> u32 {
        self.sum_bits() - self.fields[0].width + self.fields[0].digits
    }

    /// The bits of a sum.
    pub(crate) fn sum_bits(&self) -> u32 {
        self.fields.iter().map(|field| field.width).sum()
    }

    pub(crate) fn is_signed(&self) -> bool {
        self.fields.iter().any(|field| field.is_signed)
    }

    /// Whether a sum may have a part that is out of its type's range.
    pub(crate) fn may_overflow(&self) -> bool {
        self.fields.iter().any(|field| {
            let bound =
                (BigInt::from(1) << (field.width - u32::from(field.is_signed))).worth(field);
            !bound.is_some_and(|bound| field.kind.holds(bound))
        })
    }

    /// The count of the weight with these parts.
    pub(crate) fn count<N: Count>(&self, number: impl Fn(usize) -> Number) -> N {
        count(self.fields.len(), |part| self.fields[part], number)
    }

    /// Hands over the parts that a sum of counts stands for, and says whether all are in range.
    pub(crate) fn split<N: Count>(&self, sum: N, mut set: impl FnMut(usize, Number)) -> bool {
        let mut fits = true;
        split(
            self.fields.len(),
            |part| self.fields[part],
            sum,
            |part, field, count| match count.worth(field).filter(|&number| field.kind.holds(number))
            {
                Some(number) => set(part, number),
                None => fits = false,
            },
        );
        fits
    }

    /// Whether the count of a single number stands for a whole one.
    #[inline]
    pub(crate) fn is_whole<N: Count>(&self, count: &N) -> bool {
        let Field { exponent, digits, .. } = self.fields[0];
        let fraction_bits = exponent.min(0).unsigned_abs().min(digits);
        count.clone() >> fraction_bits << fraction_bits == *count
    }

    /// The approximate value of one part of a sum, and whether all parts before it are zero.
    #[inline]
    pub(crate) fn part<N: Count>(&self, sum: N, wanted: usize) -> (f64, bool) {
        let (mut worth, mut is_first) = (0.0, true);
        let read = |part: usize, field: &Field, count: N| {
            if part == wanted {
                worth = count.worth(field).map_or(f64::INFINITY, Number::to_f64);
            } else {
                is_first &= part > wanted || count.is_zero();
            }
        };
        split(self.fields.len(), |part| self.fields[part], sum, read);
        (worth, is_first)
    }

    /// Whether a sum, once rounded, is greater than the weight with these parts. It need not be in range.
    pub(crate) fn exceeds<N: Count>(&self, sum: N, limit: impl Fn(usize) -> Number) -> bool {
        let mut order = Ordering::Equal;
        let compare = |part: usize, field: &Field, count: N| {
            let by_sign = if count.is_negative() { Ordering::Less } else { Ordering::Greater };
            let number = count.worth(field).map(|number| field.kind.rounded(number));
            // The parts come from the last to the first.
            order = number.map_or(by_sign, |number| number.compare(limit(part))).then(order);
        };
        split(self.fields.len(), |part| self.fields[part], sum, compare);
        order.is_gt()
    }

    /// Whether the weight with these parts could have been among those that the scale was made for.
    pub(crate) fn has_place_for(&self, number: impl Fn(usize) -> Number) -> bool {
        self.fields.iter().enumerate().all(|(part, field)| {
            let Places { magnitudes, last, top, is_signed, .. } =
                Places::of(field.kind, number(part));
            let factor = u128::from(field.factor);
            (field.is_signed || !is_signed)
                && field.exponent <= last
                && top <= field.exponent + field.digits.cast_signed()
                && magnitudes.is_multiple_of(factor)
                && u128::BITS - (magnitudes / factor).leading_zeros() <= field.digits
        })
    }

    /// [`count`](Self::count), for a loop over weights.
    #[inline(always)]
    pub(super) fn count_weight<W: Weight>(&self, weight: &W) -> i64 {
        count(
            layout::parts::<W>().end,
            |part| self.field::<W>(part),
            |part| layout::get(weight, part),
        )
    }

    /// [`split`](Self::split), for a loop over sums. One that is out of range gives any weight.
    #[inline(always)]
    pub(super) fn weight<W: Weight>(&self, sum: i64) -> W {
        let mut weight = W::zero();
        split(
            layout::parts::<W>().end,
            |part| self.field::<W>(part),
            sum,
            |part, field, count| {
                layout::set(&mut weight, part, count.worth(field).unwrap_or(Number::Signed(0)));
            },
        );
        weight
    }

    /// A field whose kind and factor are constants where `W` determines them, so that the compiler removes
    /// the code for other kinds.
    #[inline(always)]
    fn field<W: Weight>(&self, part: usize) -> Field {
        let (kind, field) = (layout::kind::<W>(part), self.fields[part]);
        let counts_nanos = matches!(kind, Kind::Integer { counts_nanos: true, .. });
        Field { kind, factor: if counts_nanos { field.factor } else { 1 }, ..field }
    }
}

#[inline(always)]
fn count<N: Count>(
    parts: usize,
    field: impl Fn(usize) -> Field,
    number: impl Fn(usize) -> Number,
) -> N {
    let mut total = N::of(number(0), &field(0));
    for part in 1..parts {
        total = (total << field(part).width) + N::of(number(part), &field(part));
    }
    total
}

#[inline(always)]
fn split<N: Count>(
    parts: usize,
    field: impl Fn(usize) -> Field,
    mut sum: N,
    mut set: impl FnMut(usize, &Field, N),
) {
    for part in (1..parts).rev() {
        let field = field(part);
        // Rounding to nearest undoes what a negative part has borrowed from the one before it.
        let half = if field.is_signed { N::one() << (field.width - 1) } else { N::zero() };
        let earlier = (sum.clone() + half) >> field.width;
        set(part, &field, sum - (earlier.clone() << field.width));
        sum = earlier;
    }
    set(0, &field(0), sum);
}
