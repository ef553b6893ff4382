//! The vector lanes, each defined by its two operations.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, SimdElement};

use super::vector::vector_lane;
use crate::Weight;

/// The operations from which `vector` builds the loops of a lane.
pub(super) trait Semiring {
    type Element: SimdElement;
    type Vector<S: Simd>: SimdBase<S, Element = Self::Element>;

    const NONE: Self::Element;
    /// Whether `combine_roughly` differs from `combine`.
    const HAS_ROUGH_SUMS: bool = false;

    fn combine_one(a: Self::Element, b: Self::Element) -> Self::Element;

    fn combine<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;

    #[inline(always)]
    fn choose<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S> {
        a.min(b)
    }

    /// The `combine` of the product's inner loop, whose error `correct` makes up for afterwards.
    #[inline(always)]
    fn combine_roughly<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S> {
        Self::combine::<S>(a, b)
    }

    /// What to store, given what was `held` and the best of that and the rough sums.
    #[inline(always)]
    fn correct<S: Simd>(_held: Self::Vector<S>, best: Self::Vector<S>) -> Self::Vector<S> {
        best
    }
}

/// Declares a lane: its element, its vector, its "no path", then its scalar and vector operations.
macro_rules! lane {
    ($(#[$doc:meta])* $name:ident: $element:ident, $vector:ident, $none:expr,
     |$a:ident, $b:ident| $one:expr, $many:expr; $($overrides:tt)*) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(crate) struct $name(pub(crate) super::Simd);

        impl Semiring for $name {
            type Element = $element;
            type Vector<S: Simd> = S::$vector;

            const NONE: $element = $none;

            #[inline]
            fn combine_one($a: $element, $b: $element) -> $element {
                $one
            }

            #[inline(always)]
            fn combine<S: Simd>($a: S::$vector, $b: S::$vector) -> S::$vector {
                $many
            }

            $($overrides)*
        }

        vector_lane!($name, $element);
    };
}

lane! {
    /// Sums that saturate at "no path".
    SumU8: u8, u8s, u8::MAX, |a, b| a.saturating_add(b), a.saturating_add(b);
}

lane! {
    /// Sums that saturate at "no path".
    SumU16: u16, u16s, u16::MAX, |a, b| a.saturating_add(b), a.saturating_add(b);
}

lane! {
    /// The top bit is left free, so a plain add cannot wrap and the next `choose` saturates it.
    SumU32: u32, u32s, u32::MAX >> 1, |a, b| Ord::min(a + b, Self::NONE), a + b;
}

lane! {
    /// Three bits are left free, so every sum is also the bit pattern of a finite float.
    SumU64: u64, u64s, u64::MAX >> 3, |a, b| Ord::min(a + b, Self::NONE), a + b;

    #[inline(always)]
    fn choose<S: Simd>(a: S::u64s, b: S::u64s) -> S::u64s {
        least_pattern::<S>(a, b)
    }
}

lane! {
    /// Floats of positive sign. They order as their bits do, and the integer `min` is the faster.
    SumF32: f32, f32s, f32::INFINITY, |a, b| a + b, a + b;

    #[inline(always)]
    fn choose<S: Simd>(a: S::f32s, b: S::f32s) -> S::f32s {
        a.to_bits().min(b.to_bits()).bitcast()
    }
}

lane! {
    /// Floats of positive sign.
    SumF64: f64, f64s, f64::INFINITY, |a, b| a + b, a + b;

    #[inline(always)]
    fn choose<S: Simd>(a: S::f64s, b: S::f64s) -> S::f64s {
        least_pattern::<S>(a.to_bits(), b.to_bits()).bitcast()
    }
}

/// The lesser of two patterns that order alike as integers and as floats. Only AVX-512 has a 64-bit
/// integer `min`.
#[inline(always)]
fn least_pattern<S: Simd>(a: S::u64s, b: S::u64s) -> S::u64s {
    if S::u8s::LEN == 64 {
        a.min(b)
    } else {
        a.bitcast::<S::f64s>().min(b.bitcast::<S::f64s>()).bitcast()
    }
}

macro_rules! upward_lane {
    ($name:ident, $element:ident, $vector:ident) => {
        lane! {
            /// Floats of either sign, with every sum rounded up.
            ///
            /// A value is then never below the true weight of its walk. Rounded to nearest, the walk
            /// `1e20, 5, -1e20` would weigh 0 and beat a direct edge of 1, and rounding errors would
            /// breed around cycles that sum to zero.
            $name: $element, $vector, $element::INFINITY,
            |a, b| Weight::sum_upward(&a, &b).unwrap_or(Self::NONE),
            {
                let sum = a + b;
                let fell_short = (sum - a).simd_lt(b) | (sum - b).simd_lt(a);
                fell_short.select(step_up::<S, _>(sum, $element::MIN_POSITIVE), sum)
            };

            const HAS_ROUGH_SUMS: bool = true;

            #[inline(always)]
            fn combine_roughly<S: Simd>(a: S::$vector, b: S::$vector) -> S::$vector {
                a + b
            }

            #[inline(always)]
            fn correct<S: Simd>(held: S::$vector, best: S::$vector) -> S::$vector {
                best.simd_lt(held).select(step_up::<S, _>(best, $element::MIN_POSITIVE), held)
            }
        }
    };
}

upward_lane!(UpwardF32, f32, f32s);
upward_lane!(UpwardF64, f64, f64s);

/// The next float above each finite one. Zero and subnormal ones stay, since such sums are exact.
#[inline(always)]
fn step_up<S: Simd, V: SimdFloat<S>>(value: V, least_normal: V::Element) -> V {
    let normal = V::splat(value.token(), least_normal);
    let one = V::Bits::splat(value.token(), true.into());
    let (outward, inward) =
        (V::from_bits(value.to_bits() + one), V::from_bits(value.to_bits() - one));
    value.simd_gt(normal).select(outward, value.simd_lt(-normal).select(inward, value))
}

macro_rules! bottleneck_lane {
    ($name:ident, $element:ident, $vector:ident) => {
        lane! {
            /// A path is as bad as its worst edge.
            $name: $element, $vector, $element::MAX, |a, b| Ord::max(a, b), a.max(b);
        }
    };
}

bottleneck_lane!(BottleneckU8, u8, u8s);
bottleneck_lane!(BottleneckU16, u16, u16s);
bottleneck_lane!(BottleneckU32, u32, u32s);
