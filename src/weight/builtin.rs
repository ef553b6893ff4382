//! [`Weight`] for integers, durations and pairs.

use std::cmp::Ordering;
use std::time::Duration;

use super::{Kind, Part, Validity, Weight, cmp_sum};

macro_rules! integer_weights {
    ($($int:ty),*) => {$(
        #[allow(
            clippy::cast_lossless,
            clippy::cast_possible_truncation,
            clippy::cast_possible_wrap,
            clippy::cast_sign_loss,
            reason = "one body serves every width and signedness"
        )]
        impl Weight for $int {
            const KIND: Kind = Kind::Integer {
                min: if (<$int>::MIN as i128) < i64::MIN as i128 { i64::MIN } else { <$int>::MIN as i64 },
                max: if <$int>::MAX as u128 > i64::MAX as u128 { i64::MAX } else { <$int>::MAX as i64 },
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

            #[inline]
            fn as_i64(weight: &Self) -> i64 {
                i64::try_from(*weight).unwrap_or(if *weight > 0 { i64::MAX } else { i64::MIN })
            }

            #[inline]
            fn of_i64(value: i64) -> Self {
                value as Self
            }

            #[inline]
            fn exact_part(weight: &Self, _: usize) -> Part {
                let negative = *weight < Self::zero();
                Part { negative, magnitude: weight.abs_diff(0) as u128, exponent: 0, rounds: false }
            }

            fn of_parts(parts: &[Part]) -> Option<Self> {
                let Part { negative, magnitude, exponent: 0, .. } = parts[0] else { return None };
                if negative {
                    0_i128.checked_sub_unsigned(magnitude)?.try_into().ok()
                } else {
                    magnitude.try_into().ok()
                }
            }
        }
    )*};
}

integer_weights!(u8, u16, u32, u64, u128, usize, i8, i16, i32, i64, i128, isize);

/// Solved as a whole number of nanoseconds.
impl Weight for Duration {
    const KIND: Kind = u128::KIND;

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

    #[inline]
    fn as_i64(weight: &Self) -> i64 {
        u128::as_i64(&weight.as_nanos())
    }

    #[inline]
    fn of_i64(nanos: i64) -> Self {
        Self::from_nanos(nanos.cast_unsigned())
    }

    fn exact_part(weight: &Self, index: usize) -> Part {
        u128::exact_part(&weight.as_nanos(), index)
    }

    fn of_parts(parts: &[Part]) -> Option<Self> {
        const NANOS_PER_SECOND: u128 = 1_000_000_000;
        let nanos = u128::of_parts(parts)?;
        Some(Self::new(
            (nanos / NANOS_PER_SECOND).try_into().ok()?,
            (nanos % NANOS_PER_SECOND).try_into().ok()?,
        ))
    }
}

/// Compared by `A`, with ties broken by `B`: the cheapest fare, then the fewest changes.
impl<A: Weight, B: Weight> Weight for (A, B) {
    const KIND: Kind = Kind::Other {
        parts: match (A::KIND.parts(), B::KIND.parts()) {
            (0, _) | (_, 0) => 0,
            (first, second) => first + second,
        },
        rounds: A::KIND.rounds() || B::KIND.rounds(),
    };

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

    fn validity(weight: &Self) -> Validity {
        A::validity(&weight.0).max(B::validity(&weight.1))
    }

    fn exact_part(weight: &Self, index: usize) -> Part {
        match index.checked_sub(A::KIND.parts()) {
            None => A::exact_part(&weight.0, index),
            Some(index) => B::exact_part(&weight.1, index),
        }
    }

    fn of_parts(parts: &[Part]) -> Option<Self> {
        let (first, second) = parts.split_at(A::KIND.parts());
        Some((A::of_parts(first)?, B::of_parts(second)?))
    }

    fn rounding_gap(a: &Self, b: &Self) -> f64 {
        A::rounding_gap(&a.0, &b.0).max(B::rounding_gap(&a.1, &b.1))
    }
}
