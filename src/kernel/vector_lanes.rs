//! The vector lanes, each defined by its two operations.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{Simd, dispatch};

use super::bit_lines::CODES;
use super::lane::{Winners, best_of_runs, look_up};
use super::semiring::Semiring;
use super::vector;
use crate::support::lists::Lists;
use crate::weight::rounding::Rounding;

/// Implements `Lane` with functions that are not generic, so they compile once, in this crate.
macro_rules! vector_lane {
    ($name:ident, $element:ident) => {
        impl super::Lane for $name {
            type Value = $element;

            const NAME: &'static str = stringify!($element);
            const WIDTH: usize = vector::LINE_BYTES / size_of::<$element>();
            /// Deep enough to hide loading and storing a tile, and the traffic to main memory. Wide
            /// values take half, so that their packed columns need no more memory.
            const DEPTH: usize = if size_of::<$element>() < 8 { 128 } else { vector::WIDE_DEPTH };
            #[allow(clippy::cast_precision_loss, reason = "a size of at most 8")]
            const RELAX_NANOS: f64 = 0.006 * size_of::<$element>() as f64;
            const IS_VECTOR: bool = true;
            const IS_SIGNED: bool = Self::HAS_NEGATIVE_VALUES;
            const IS_WHOLE: bool = !matches!(stringify!($element).as_bytes(), [b'f', ..]);

            #[inline(always)]
            fn whole(value: &$element) -> u64 {
                num_traits::AsPrimitive::as_(*value)
            }

            #[inline]
            fn none(self) -> $element {
                Self::NONE
            }

            #[inline]
            fn unit(self) -> $element {
                num_traits::zero()
            }

            #[inline]
            fn combine(self, a: &$element, b: &$element) -> $element {
                Self::combine_one(*a, *b)
            }

            #[inline]
            fn is_better(a: &$element, b: &$element) -> bool {
                a < b
            }

            #[inline]
            fn simd(self) -> super::Simd {
                self.0
            }

            fn product(self, out: &mut [$element], left: &[$element], right: &[$element]) {
                dispatch!(self.0.0, simd => vector::product::<_, Self>(simd, out, left, right));
            }

            fn gather(self, out: &mut [$element], terms: &Lists<$element>, lines: &[$element]) {
                dispatch!(self.0.0, simd => vector::gather::<_, Self>(simd, out, terms, lines));
            }

            fn best_of_runs(self, terms: &[(u32, $element)], values: &[$element], offset: usize) -> Winners<$element> {
                dispatch!(self.0.0, _ => best_of_runs(self, terms, values, offset))
            }

            fn pull(self, lines: &mut [$element], targets: &[u32], terms: &Lists<$element>, first: usize, is_started: &[bool]) {
                dispatch!(self.0.0, simd => vector::pull::<_, Self>(simd, lines, targets, terms, first, is_started));
            }

            fn push(self, lines: &mut [$element], source: u32, terms: &[(u32, $element)]) {
                dispatch!(self.0.0, simd => vector::push::<_, Self>(simd, lines, source, terms));
            }

            fn sweep(self, lines: &mut [$element], edges: &Lists<$element>, nodes: Range<usize>, is_backward: bool, has_news: &mut [bool]) -> usize {
                dispatch!(self.0.0, simd => vector::sweep::<_, Self>(simd, lines, edges, nodes, is_backward, has_news))
            }

            fn look_up(self, out: &mut [$element], codes: &[u8], table: &[$element; CODES], last_code: usize) {
                dispatch!(self.0.0, simd => <Self as Semiring>::look_up(simd, out, codes, table, last_code));
            }

            fn transpose(self, out: &mut [$element], out_stride: usize, values: &[$element], stride: usize, rows: usize) {
                dispatch!(self.0.0, simd => {
                    vector::transpose::<_, Self>(simd, out, out_stride, values, stride, rows)
                });
            }

            fn mark_better(self, marks: &mut [u64], lines: &[$element], bound: &$element) {
                dispatch!(self.0.0, simd => vector::mark_better::<_, Self>(simd, marks, lines, *bound));
            }
        }
    };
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

    /// One shuffle looks in a table of 16 bytes.
    #[inline(always)]
    fn look_up<S: Simd>(simd: S, out: &mut [u8], codes: &[u8], table: &[u8; CODES], last_code: usize) {
        if last_code >= 16 {
            return look_up(out, codes, table);
        }
        let table = S::u8s::block_splat(fearless_simd::u8x16::from_slice(simd, &table[..16]));
        for (out, codes) in out.chunks_exact_mut(S::u8s::LEN).zip(codes.chunks_exact(S::u8s::LEN)) {
            table.swizzle_dyn_within_blocks(S::u8s::from_slice(simd, codes)).store_slice(out);
        }
    }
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
    /// Three bits are left free, so every lifted sum is also the bit pattern of a normal float.
    SumU64: u64, u64s, u64::MAX >> 3, |a, b| Ord::min(a + b, Self::NONE), a + b;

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

macro_rules! upward_lane {
    ($name:ident, $element:ident, $vector:ident) => {
        lane! {
            /// Floats of either sign, with every sum rounded up.
            ///
            /// A value is then never below the true weight of its walk. Rounded to nearest, the walk
            /// `1e20, 5, -1e20` would weigh 0 and beat a direct edge of 1, and rounding errors would
            /// breed around cycles that sum to zero.
            $name: $element, $vector, $element::INFINITY,
            |a, b| Rounding::Upward.add(&a, &b).unwrap_or(Self::NONE),
            {
                let sum = a + b;
                let fell_short = (sum - a).simd_lt(b) | (sum - b).simd_lt(a);
                fell_short.select(step_up::<S, _>(sum, $element::MIN_POSITIVE), sum)
            };

            const HAS_NEGATIVE_VALUES: bool = true;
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
