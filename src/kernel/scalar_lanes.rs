//! The lanes that add one value at a time, without SIMD: wide integers, big integers and custom weights.

use std::marker::PhantomData;

use i256::U256;
use num_bigint::BigInt;

use super::Lane;
use crate::support::memory;
use crate::weight::layout::{self, Family, Parts};
use crate::{Error, Weight};

/// Sums that saturate at "no path".
#[derive(Clone, Copy)]
pub(crate) struct SumU128;

impl Lane for SumU128 {
    type Value = u128;

    #[inline]
    fn none(self) -> u128 {
        u128::MAX
    }

    #[inline]
    fn unit(self) -> u128 {
        0
    }

    #[inline]
    fn combine(self, a: &u128, b: &u128) -> u128 {
        a.saturating_add(*b)
    }

    #[inline]
    fn is_better(a: &u128, b: &u128) -> bool {
        a < b
    }
}

/// Sums that saturate at "no path". The top bit is left free, for the sign of a difference.
#[derive(Clone, Copy)]
pub(crate) struct SumU256;

impl Lane for SumU256 {
    type Value = U256;

    const IS_ONLY_SEARCHED: bool = true;

    #[inline]
    fn none(self) -> U256 {
        U256::MAX >> 1_u32
    }

    #[inline]
    fn unit(self) -> U256 {
        U256::from_u8(0)
    }

    #[inline]
    fn combine(self, a: &U256, b: &U256) -> U256 {
        let sum = a.wrapping_add(*b);
        if sum.as_signed().is_negative() { self.none() } else { sum }
    }

    /// This is branch-free, because in a search the branch would be unpredictable.
    #[inline]
    fn is_better(a: &U256, b: &U256) -> bool {
        a.wrapping_sub(*b).as_signed().is_negative()
    }
}

/// Sums of any size, where `None` is no path.
#[derive(Clone, Copy)]
pub(crate) struct SumBig {
    /// The most bits that a sum can have.
    pub(crate) bits: u32,
}

impl Lane for SumBig {
    type Value = Option<BigInt>;

    const IS_ONLY_SEARCHED: bool = true;

    fn none(self) -> Self::Value {
        None
    }

    fn unit(self) -> Self::Value {
        Some(BigInt::ZERO)
    }

    fn combine(self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        Some(a.as_ref()? + b.as_ref()?)
    }

    fn ensure_room(self, count: usize) -> Result<(), Error> {
        /// Its place in a list, and what the allocator adds to its digits.
        const OVERHEAD: u128 = 64;
        // Digits that outgrow their buffer double it.
        let digits = 2 * u128::from(self.bits.div_ceil(8));
        memory::ensure_headroom(count as u128 * (digits + OVERHEAD))
    }

    fn is_better(a: &Self::Value, b: &Self::Value) -> bool {
        a.as_ref().is_some_and(|a| b.as_ref().is_none_or(|b| a < b))
    }
}

/// Sums of a plain number in its own type, whose greatest value is no path.
pub(crate) struct CappedSum<W>(PhantomData<fn() -> W>);

impl<W: Weight> CappedSum<W> {
    pub(crate) const APPLIES: bool =
        matches!(layout::built_in_family::<W>(), Family::Integer | Family::Float { .. })
            && !layout::may_be_custom::<W>();

    pub(crate) fn new() -> Self {
        Self(PhantomData)
    }
}

impl<W> Clone for CappedSum<W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for CappedSum<W> {}

impl<W: Weight> Lane for CappedSum<W> {
    type Value = W;

    const IS_WHOLE: bool = matches!(layout::built_in_family::<W>(), Family::Integer);

    #[inline(always)]
    fn whole(value: &W) -> u64 {
        layout::as_i64(value).cast_unsigned()
    }

    #[inline(always)]
    fn none(self) -> W {
        let greatest = Parts::of::<W>().integer_range().map(|(_, max)| layout::of_i64(max));
        greatest.unwrap_or_else(|| layout::of_f64(f64::INFINITY))
    }

    #[inline(always)]
    fn unit(self) -> W {
        W::zero()
    }

    /// A sum of the widest integers may exceed "no path". That is harmless, as it never compares as better.
    #[inline(always)]
    fn combine(self, a: &W, b: &W) -> W {
        a.checked_add(b).unwrap_or_else(|| self.none())
    }

    #[inline(always)]
    fn is_better(a: &W, b: &W) -> bool {
        a < b
    }
}

/// A value of [`CheckedSum`], from best to worst.
#[derive(Clone)]
pub(crate) enum Total<W> {
    /// A sum that overflowed. It compares as better than any other, so it spreads to every distance that it
    /// could have affected.
    Overflowed,
    Fits(W),
    NoPath,
}

impl<W> Total<W> {
    #[inline]
    pub(crate) fn get(&self) -> Option<&W> {
        if let Self::Fits(sum) = self { Some(sum) } else { None }
    }
}

/// Sums of custom weights, by their `checked_add`.
pub(crate) struct CheckedSum<W> {
    /// Whether a sum that overflows counts as no path, and not as [`Total::Overflowed`].
    pub(crate) drops_overflow: bool,
    weight: PhantomData<fn() -> W>,
}

impl<W> CheckedSum<W> {
    pub(crate) fn new(drops_overflow: bool) -> Self {
        Self { drops_overflow, weight: PhantomData }
    }
}

impl<W: Weight> CheckedSum<W> {
    #[cold]
    fn relax_rarely(self, held: &mut Total<W>, a: &Total<W>, b: &Total<W>) {
        self.keep_better(held, self.combine(a, b));
    }
}

impl<W> Clone for CheckedSum<W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for CheckedSum<W> {}

impl<W: Weight> Lane for CheckedSum<W> {
    type Value = Total<W>;

    const CAN_REGROUP: bool = false;

    #[inline]
    fn none(self) -> Total<W> {
        Total::NoPath
    }

    #[inline]
    fn unit(self) -> Total<W> {
        Total::Fits(W::zero())
    }

    #[inline]
    fn combine(self, a: &Total<W>, b: &Total<W>) -> Total<W> {
        match (a, b) {
            (Total::Fits(a), Total::Fits(b)) => match a.checked_add(b) {
                Some(sum) => Total::Fits(sum),
                None if self.drops_overflow => Total::NoPath,
                None => Total::Overflowed,
            },
            (Total::NoPath, _) | (_, Total::NoPath) => Total::NoPath,
            _ => Total::Overflowed,
        }
    }

    /// The usual case, in which all values fit, is handled without building a `Total`.
    #[inline]
    fn relax_line(self, out: &mut [Total<W>], factor: &Total<W>, line: &[Total<W>]) {
        let (pairs, start) = (out.iter_mut().zip(line), factor.get());
        if matches!(factor, Total::NoPath) {
            return;
        }
        for (held, value) in pairs {
            if let (Some(start), Total::Fits(rest), Total::Fits(best)) = (start, value, &mut *held)
                && let Some(sum) = start.checked_add(rest)
            {
                if sum < *best {
                    *best = sum;
                }
            } else if !matches!(value, Total::NoPath) {
                self.relax_rarely(held, factor, value);
            }
        }
    }

    #[inline]
    fn is_better(a: &Total<W>, b: &Total<W>) -> bool {
        match (a, b) {
            (Total::Fits(a), Total::Fits(b)) => a < b,
            (Total::NoPath, _) | (_, Total::Overflowed) => false,
            _ => true,
        }
    }
}
