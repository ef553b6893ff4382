//! [`Weight`] for `f32`, `f64` and the types that wrap them.

use std::cmp::Ordering;

use num_traits::float::FloatCore;

use super::{Floating, Kind, PADDING_ULPS, Part, Validity, Weight};

/// Implements `Weight` for a type that is, or has at `$field`, a `$float`.
macro_rules! float_weight {
    (impl[$($generics:tt)*] $weight:ty, $float:ty, $wrap:expr $(, $field:tt)?) => {
        impl<$($generics)*> Weight for $weight {
            const KIND: Kind = Kind::Float { digits: digits::<$float>() };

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

            #[inline]
            fn validity(weight: &Self) -> Validity {
                match Self::as_f64(weight) {
                    value if value.is_finite() => Validity::Finite,
                    f64::INFINITY => Validity::Absent,
                    _ => Validity::Invalid,
                }
            }

            #[inline]
            #[allow(clippy::cast_possible_truncation, reason = "saturation is what is asked for")]
            fn as_i64(weight: &Self) -> i64 {
                Self::as_f64(weight) as i64
            }

            #[inline]
            fn of_i64(value: i64) -> Self {
                $wrap(cast(value))
            }

            #[inline]
            fn as_f64(weight: &Self) -> f64 {
                cast((*weight)$(.$field)?)
            }

            #[inline]
            fn of_f64(value: f64) -> Self {
                $wrap(cast(value))
            }

            #[inline]
            fn exact_part(weight: &Self, _: usize) -> Part {
                exact_part(Self::as_f64(weight), digits::<$float>())
            }

            fn of_parts(parts: &[Part]) -> Option<Self> {
                let nearest = Self::of_f64(parts[0].to_f64());
                Self::as_f64(&nearest).is_finite().then_some(nearest)
            }

            #[inline]
            fn sum_upward(a: &Self, b: &Self) -> Option<Self> {
                let sum = sum_upward((*a)$(.$field)?, (*b)$(.$field)?);
                sum.is_finite().then_some($wrap(sum))
            }

            fn padded(weight: &Self) -> Self {
                $wrap(padded((*weight)$(.$field)?))
            }

            #[inline]
            fn rounding_gap(a: &Self, b: &Self) -> f64 {
                (Self::as_f64(a) - Self::as_f64(b)).abs()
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

#[inline]
fn next_up<T: FloatCore>(value: T) -> T {
    match digits::<T>() {
        f32::MANTISSA_DIGITS => cast(cast::<T, f32>(value).next_up()),
        _ => cast(cast::<T, f64>(value).next_up()),
    }
}

#[inline]
fn sum_upward<T: FloatCore>(a: T, b: T) -> T {
    let sum = a + b;
    // Taking the larger term off the sum is exact, and shows whether the sum fell short.
    if sum.is_finite() && (sum - a < b || sum - b < a) { next_up(sum) } else { sum }
}

fn padded<T: FloatCore>(value: T) -> T {
    if value.is_zero() {
        return value;
    }
    // Measured away from zero, where the gap is the wider one at a power of two.
    let size = value.abs().min(T::max_value() * (T::one() - T::epsilon()));
    let padding = (next_up(size) - size) * cast(PADDING_ULPS);
    sum_upward(value, padding).min(T::max_value())
}

/// Splits a finite `value` into a mantissa of exactly `digits` bits, also if it is subnormal.
#[inline]
fn exact_part(value: f64, digits: u32) -> Part {
    let (mantissa, exponent, sign) = value.integer_decode();
    let shift = mantissa.leading_zeros();
    Part {
        negative: sign < 0,
        magnitude: u128::from(mantissa.unbounded_shl(shift) >> (64 - digits)),
        exponent: i32::from(exponent) + (64 - digits).cast_signed() - shift.cast_signed(),
        rounds: true,
    }
}
