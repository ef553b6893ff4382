//! [`Element`], an unsigned integer type that SIMD vectors can hold, with its scalar operations.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, SimdElement};
use num_traits::{AsPrimitive, Zero};

use crate::weight::rounding::Rounding;

/// How two values of a [`VectorLane`](super::VectorLane) combine along a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operation {
    /// Their sum, capped at "no path".
    Sum,
    /// The sum of the non-negative floats that have these bits. Such floats order as their bits do.
    FloatSum,
    /// The sum of the floats of either sign that have these bits, rounded up.
    UpwardSum,
    /// The greater of them.
    Bottleneck,
}

/// Its operations take one value at a time, and agree with the [`Semiring`](super::semiring::Semiring)s.
pub(crate) trait Element: SimdElement + Ord + Zero + AsPrimitive<u64> + Send + Sync {
    type Vector<S: Simd>: SimdBase<S, Element = Self>;

    fn combine(operation: Operation, a: Self, b: Self, none: Self) -> Self;

    /// The float with these bits, if there is one of this size.
    fn as_float(self) -> Option<f64>;

    /// A whole number, or the bits of a float, that is above a non-negative `bound` if any is.
    fn above(bound: f64, is_float: bool) -> Self;
}

macro_rules! narrow_element {
    ($element:ty, $vector:ident) => {
        impl Element for $element {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn combine(operation: Operation, a: Self, b: Self, _: Self) -> Self {
                if operation == Operation::Bottleneck { a.max(b) } else { a.saturating_add(b) }
            }

            #[inline(always)]
            fn as_float(self) -> Option<f64> {
                None
            }

            fn above(bound: f64, _: bool) -> Self {
                Self::saturating_add(bound.as_(), 1)
            }
        }
    };
}

macro_rules! wide_element {
    ($element:ty, $vector:ident, $float:ty) => {
        impl Element for $element {
            type Vector<S: Simd> = S::$vector;

            #[inline(always)]
            fn combine(operation: Operation, a: Self, b: Self, none: Self) -> Self {
                /// The rare operations are in a separate function, so that the loops of searches stay small.
                #[inline(never)]
                fn rarely(
                    operation: Operation,
                    a: $element,
                    b: $element,
                    none: $element,
                ) -> $element {
                    if operation == Operation::Bottleneck {
                        return a.max(b);
                    }
                    let sum =
                        Rounding::Upward.add(&<$float>::from_bits(a), &<$float>::from_bits(b));
                    sum.map_or(none, <$float>::to_bits)
                }

                match operation {
                    Operation::Sum => none.min(a + b),
                    Operation::FloatSum => {
                        (<$float>::from_bits(a) + <$float>::from_bits(b)).to_bits()
                    }
                    _ => rarely(operation, a, b, none),
                }
            }

            #[inline(always)]
            fn as_float(self) -> Option<f64> {
                Some(<$float>::from_bits(self).into())
            }

            fn above(bound: f64, is_float: bool) -> Self {
                let nearest = if is_float { <$float>::to_bits(bound.as_()) } else { bound.as_() };
                nearest.saturating_add(1)
            }
        }
    };
}

narrow_element!(u8, u8s);
narrow_element!(u16, u16s);
wide_element!(u32, u32s, f32);
wide_element!(u64, u64s, f64);
