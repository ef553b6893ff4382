//! [`Element`], a number type that vectors hold.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, SimdElement};
use num_traits::{AsPrimitive, Zero};

use crate::weight::rounding::Rounding;

/// How two values of a [`VectorLane`](super::VectorLane) combine along a path.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    /// The sum of the element type: capped at "no path" for an integer, and rounded up for a float.
    Sum,
    /// The sum of the non-negative floats that have these bits. Such floats order as their bits do.
    FloatSum,
    /// The greater value.
    Bottleneck,
}

#[allow(private_interfaces, reason = "only the kernel combines by an operation")]
pub(crate) trait Element:
    SimdElement + PartialOrd + Zero + AsPrimitive<u64> + Send + Sync
{
    type Vector<S: Simd>: SimdBase<S, Element = Self>;

    /// Only the floats have negative values.
    const IS_SIGNED: bool;

    /// One value at a time, as the lane's [`Semiring`](super::semiring::Semiring) does on vectors.
    fn combine(operation: Operation, a: Self, b: Self, none: Self) -> Self;
}

macro_rules! element {
    ($element:ty, $vector:ident, |$operation:pat_param, $a:ident, $b:ident, $none:pat_param| $combine:expr) => {
        #[allow(private_interfaces, reason = "as for the trait")]
        impl Element for $element {
            type Vector<S: Simd> = S::$vector;

            #[allow(clippy::cast_possible_truncation, reason = "only the sign counts")]
            const IS_SIGNED: bool = <$element>::MIN as i8 != 0;

            #[inline(always)]
            fn combine($operation: Operation, $a: Self, $b: Self, $none: Self) -> Self {
                $combine
            }
        }
    };
}

element!(u8, u8s, |operation, a, b, _| match operation {
    Operation::Bottleneck => a.max(b),
    _ => a.saturating_add(b),
});
element!(u16, u16s, |operation, a, b, _| match operation {
    Operation::Bottleneck => a.max(b),
    _ => a.saturating_add(b),
});
element!(u32, u32s, |operation, a, b, none| match operation {
    Operation::Sum => none.min(a + b),
    Operation::FloatSum => (f32::from_bits(a) + f32::from_bits(b)).to_bits(),
    Operation::Bottleneck => a.max(b),
});
element!(u64, u64s, |operation, a, b, none| match operation {
    Operation::FloatSum => (f64::from_bits(a) + f64::from_bits(b)).to_bits(),
    _ => none.min(a + b),
});
element!(f32, f32s, |_, a, b, none| Rounding::Upward.add(&a, &b).unwrap_or(none));
element!(f64, f64s, |_, a, b, none| Rounding::Upward.add(&a, &b).unwrap_or(none));
