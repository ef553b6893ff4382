//! The vector lanes, each defined by its operations on vectors.

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::VectorLane;
use super::element::Operation;
use super::semiring::{Semiring, Vector};

/// Declares a semiring and its lane: the element, the operation, "no path", and how vectors combine.
macro_rules! semiring {
    ($(#[$doc:meta])* $name:ident: $element:ty, $operation:ident, $none:expr,
     |$a:ident, $b:ident| $combine:expr; $($overrides:tt)*) => {
        $(#[$doc])*
        pub(crate) struct $name;

        impl $name {
            #[inline]
            pub(crate) fn lane(simd: super::Simd) -> VectorLane<$element> {
                VectorLane::new(&Self, simd)
            }
        }

        impl Semiring for $name {
            type Element = $element;

            const OPERATION: Operation = Operation::$operation;
            const NONE: $element = $none;

            #[inline(always)]
            fn combine<S: Simd>($a: Vector<S, Self>, $b: Vector<S, Self>) -> Vector<S, Self> {
                $combine
            }

            $($overrides)*
        }
    };
}

/// The excesses of a semiring whose values are the bits of floats.
macro_rules! float_excesses {
    ($bits:ident, $float:ident, $floats:ident) => {
        const GREATEST_BASE: Self::Element = ($float::MAX / 2.0).to_bits();

        #[inline(always)]
        fn greater_excess<S: Simd>(
            excess: S::$bits,
            values: S::$bits,
            bases: S::$bits,
        ) -> S::$bits {
            let above = S::$floats::from_bits(values) - S::$floats::from_bits(bases);
            above.max(S::$floats::from_bits(excess)).to_bits()
        }

        #[inline(always)]
        fn lowered<S: Simd>(values: S::$bits) -> S::$bits {
            let (values, share) = (S::$floats::from_bits(values), 4.0 * $float::EPSILON);
            (values * (1.0 - share)).min(values * (1.0 + share)).to_bits()
        }
    };
}

semiring! {
    /// Sums that saturate at "no path".
    SumU8: u8, Sum, u8::MAX, |a, b| a.saturating_add(b);
}

semiring! {
    /// Sums that saturate at "no path".
    SumU16: u16, Sum, u16::MAX, |a, b| a.saturating_add(b);
}

semiring! {
    /// The top bit is left free, so a plain add cannot wrap and the next `choose` saturates it.
    SumU32: u32, Sum, u32::MAX >> 1, |a, b| a + b;
}

semiring! {
    /// Three bits are left free, so every lifted sum is also the bit pattern of a normal float.
    SumU64: u64, Sum, u64::MAX >> 3, |a, b| a + b;

    const LIFTS: bool = true;

    /// Small integers would be subnormal, and a thread may be set to read all of those as zero.
    #[inline(always)]
    fn lift<S: Simd>(stored: S::u64s) -> S::u64s {
        if has_integer_min::<S>() { stored } else { stored + f64::MIN_POSITIVE.to_bits() }
    }

    #[inline(always)]
    fn unlift<S: Simd>(lifted: S::u64s) -> S::u64s {
        if has_integer_min::<S>() { lifted } else { lifted - f64::MIN_POSITIVE.to_bits() }
    }

    #[inline(always)]
    fn choose<S: Simd>(a: S::u64s, b: S::u64s) -> S::u64s {
        least_pattern::<S>(a, b)
    }
}

semiring! {
    /// The bits of non-negative floats.
    SumF32: u32, FloatSum, f32::INFINITY.to_bits(),
    |a, b| (a.bitcast::<S::f32s>() + b.bitcast::<S::f32s>()).bitcast();

    float_excesses!(u32s, f32, f32s);
}

semiring! {
    /// The bits of non-negative floats.
    SumF64: u64, FloatSum, f64::INFINITY.to_bits(),
    |a, b| (a.bitcast::<S::f64s>() + b.bitcast::<S::f64s>()).bitcast();

    float_excesses!(u64s, f64, f64s);

    #[inline(always)]
    fn choose<S: Simd>(a: S::u64s, b: S::u64s) -> S::u64s {
        least_pattern::<S>(a, b)
    }
}

/// Only AVX-512 has a `min` of 64-bit integers.
#[inline(always)]
const fn has_integer_min<S: Simd>() -> bool {
    S::u8s::LEN == 64
}

/// The lesser of two patterns that order alike as integers and as floats.
#[inline(always)]
fn least_pattern<S: Simd>(a: S::u64s, b: S::u64s) -> S::u64s {
    if has_integer_min::<S>() {
        a.min(b)
    } else {
        a.bitcast::<S::f64s>().min(b.bitcast::<S::f64s>()).bitcast()
    }
}

macro_rules! upward_semiring {
    ($name:ident, $element:ident, $bits:ident, $float:ident, $floats:ident) => {
        semiring! {
            /// The bits of floats of either sign, with every sum rounded up.
            ///
            /// A value is then never below the true weight of its walk. Rounded to nearest, the walk
            /// `1e20, 5, -1e20` would weigh 0 and beat a direct edge of 1, and distances would keep falling
            /// around cycles that sum to zero.
            $name: $element, UpwardSum, $float::INFINITY.to_bits(), |a, b| {
                let (a, b) = (S::$floats::from_bits(a), S::$floats::from_bits(b));
                let sum = a + b;
                let fell_short = (sum - a).simd_lt(b) | (sum - b).simd_lt(a);
                fell_short.select(step_up::<S, _>(sum, $float::MIN_POSITIVE), sum).to_bits()
            };

            float_excesses!($bits, $float, $floats);

            #[inline(always)]
            fn choose<S: Simd>(a: S::$bits, b: S::$bits) -> S::$bits {
                S::$floats::from_bits(a).min(S::$floats::from_bits(b)).to_bits()
            }

            #[inline(always)]
            fn mark_better<S: Simd>(values: S::$bits, bounds: S::$bits) -> u64 {
                S::$floats::from_bits(values).simd_lt(S::$floats::from_bits(bounds)).to_bitmask()
            }

            #[inline(always)]
            fn combine_roughly<S: Simd>(a: S::$bits, b: S::$bits) -> S::$bits {
                (S::$floats::from_bits(a) + S::$floats::from_bits(b)).to_bits()
            }

            #[inline(always)]
            fn correct<S: Simd>(held: S::$bits, best: S::$bits) -> S::$bits {
                let (held, best) = (S::$floats::from_bits(held), S::$floats::from_bits(best));
                best.simd_lt(held).select(step_up::<S, _>(best, $float::MIN_POSITIVE), held).to_bits()
            }
        }
    };
}

upward_semiring!(UpwardF32, u32, u32s, f32, f32s);
upward_semiring!(UpwardF64, u64, u64s, f64, f64s);

/// The next float above each finite one. Zero and subnormal ones stay, since such sums are exact.
#[inline(always)]
fn step_up<S: Simd, V: SimdFloat<S>>(value: V, least_normal: V::Element) -> V {
    let normal = V::splat(value.token(), least_normal);
    let one = V::Bits::splat(value.token(), true.into());
    let (outward, inward) =
        (V::from_bits(value.to_bits() + one), V::from_bits(value.to_bits() - one));
    value.simd_gt(normal).select(outward, value.simd_lt(-normal).select(inward, value))
}

semiring! {
    /// A path is as bad as its worst edge.
    BottleneckU8: u8, Bottleneck, u8::MAX, |a, b| a.max(b);
}

semiring! {
    /// A path is as bad as its worst edge.
    BottleneckU16: u16, Bottleneck, u16::MAX, |a, b| a.max(b);
}

semiring! {
    /// A path is as bad as its worst edge.
    BottleneckU32: u32, Bottleneck, u32::MAX, |a, b| a.max(b);
}
