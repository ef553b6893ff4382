//! [`Weight`] for integers, floats, durations and pairs.

use std::cmp::Ordering;
use std::time::Duration;

use num_traits::float::FloatCore;

use super::layout::{Family, Kind, Layout, Number};
use super::overflow::cmp_sum;
use super::{Floating, Weight};

macro_rules! integer_weights {
    ($number:ident: $($int:ty),*) => {$(
        #[allow(
            clippy::cast_lossless,
            clippy::cast_possible_truncation,
            clippy::cast_possible_wrap,
            reason = "one body serves every width"
        )]
        impl Weight for $int {
            const LAYOUT: Layout<Self> = Layout {
                parts: 1,
                family: Family::Integer,
                may_be_custom: false,
                kind: |_| Kind::Integer { min: Self::MIN as i128, max: Self::MAX as u128, counts_nanos: false },
                get: |&weight, _| Number::$number(weight as _),
                set: |weight, _, number| *weight = number.to_bits() as Self,
            };

            #[inline]
            fn zero() -> Self {
                0
            }

            #[inline]
            fn checked_add(&self, other: &Self) -> Option<Self> {
                <$int>::checked_add(*self, *other)
            }

            #[inline]
            fn cmp_overflowed_sum(&self, _: &Self, _: &Self) -> Option<Ordering> {
                self.partial_cmp(&0)
            }
        }
    )*};
}

integer_weights!(Unsigned: u8, u16, u32, u64, u128, usize);
integer_weights!(Signed: i8, i16, i32, i64, i128, isize);

/// Implements `Weight` for a type that is, or has at `$field`, a `$float`.
macro_rules! float_weight {
    (impl[$($generics:tt)*] $weight:ty, $float:ty, $wrap:expr $(, $field:tt)?) => {
        impl<$($generics)*> Weight for $weight {
            const LAYOUT: Layout<Self> = Layout {
                parts: 1,
                family: Family::Float { digits: digits::<$float>() },
                may_be_custom: false,
                kind: |_| Kind::Float { digits: const { digits::<$float>() } },
                get: |weight, _| Number::Float(cast((*weight)$(.$field)?)),
                set: |weight, _, number| *weight = $wrap(cast(number.to_f64())),
            };

            #[inline]
            fn zero() -> Self {
                $wrap(num_traits::zero())
            }

            #[inline]
            fn checked_add(&self, other: &Self) -> Option<Self> {
                let sum = (*self)$(.$field)? + (*other)$(.$field)?;
                sum.is_finite().then_some($wrap(sum))
            }

            #[inline]
            fn cmp_overflowed_sum(&self, other: &Self, bound: &Self) -> Option<Ordering> {
                ((*self)$(.$field)? + (*other)$(.$field)?).partial_cmp(&(*bound)$(.$field)?)
            }
        }
    };
}

float_weight!(impl[] f32, f32, std::convert::identity);
float_weight!(impl[] f64, f64, std::convert::identity);
float_weight!(impl[T: FloatCore + Send + Sync + 'static] Floating<T>, T, Floating, 0);

const fn digits<T>() -> u32 {
    match size_of::<T>() {
        4 => f32::MANTISSA_DIGITS,
        8 => f64::MANTISSA_DIGITS,
        _ => panic!("`Floating` needs a type that wraps an f32 or an f64"),
    }
}

#[inline]
fn cast<A: num_traits::ToPrimitive, B: FloatCore>(value: A) -> B {
    B::from(value).unwrap_or_else(B::nan)
}

/// The solvers treat a duration as a whole number of nanoseconds, so its sums are exact.
impl Weight for Duration {
    const LAYOUT: Layout<Self> = Layout {
        parts: 1,
        family: Family::Compound,
        may_be_custom: false,
        kind: |_| Kind::Integer { min: 0, max: Self::MAX.as_nanos(), counts_nanos: true },
        get: |weight, _| Number::Unsigned(weight.as_nanos()),
        set: |weight, _, number| *weight = duration(number.to_bits()),
    };

    #[inline]
    fn zero() -> Self {
        Self::ZERO
    }

    #[inline]
    fn checked_add(&self, other: &Self) -> Option<Self> {
        Duration::checked_add(*self, *other)
    }

    fn cmp_overflowed_sum(&self, _: &Self, _: &Self) -> Option<Ordering> {
        Some(Ordering::Greater)
    }
}

#[inline]
#[allow(clippy::cast_possible_truncation, reason = "a layout may store anything out of range")]
fn duration(nanos: u128) -> Duration {
    const PER_SECOND: u128 = 1_000_000_000;
    match u64::try_from(nanos) {
        Ok(nanos) => Duration::from_nanos(nanos),
        Err(_) => Duration::new((nanos / PER_SECOND) as u64, (nanos % PER_SECOND) as u32),
    }
}

/// Compared by `A`, with ties broken by `B`: the cheapest fare, then the fewest changes.
impl<A: Weight, B: Weight> Weight for (A, B) {
    const LAYOUT: Layout<Self> = Layout::PAIR;

    #[inline]
    fn zero() -> Self {
        (A::zero(), B::zero())
    }

    #[inline]
    fn checked_add(&self, other: &Self) -> Option<Self> {
        Some((self.0.checked_add(&other.0)?, self.1.checked_add(&other.1)?))
    }

    fn cmp_overflowed_sum(&self, other: &Self, bound: &Self) -> Option<Ordering> {
        match cmp_sum(&self.0, &other.0, &bound.0)? {
            Ordering::Equal => cmp_sum(&self.1, &other.1, &bound.1),
            decided => Some(decided),
        }
    }
}
