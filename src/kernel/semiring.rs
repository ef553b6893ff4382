//! [`Semiring`], the two operations of a vector lane: combining values along a path, and choosing the better.

use std::panic::RefUnwindSafe;

use fearless_simd::Simd;
use fearless_simd::prelude::*;

use super::element::{Element, Operation};

pub(super) type Vector<S, R> = <<R as Semiring>::Element as Element>::Vector<S>;

/// The operations from which `vector` builds the loops of a lane.
pub(super) trait Semiring: Sync + RefUnwindSafe + 'static {
    type Element: Element;

    const OPERATION: Operation;
    const NONE: Self::Element;
    /// No base of a [skip](super::skip) is higher, so that the sum of two is finite.
    const GREATEST_BASE: Self::Element = Self::NONE;
    /// Whether `lift` can change a value.
    const LIFTS: bool = false;

    fn combine<S: Simd>(a: Vector<S, Self>, b: Vector<S, Self>) -> Vector<S, Self>;

    /// The form in which `choose` takes and gives values. Combining a lifted value with a stored one
    /// must give a lifted one.
    #[inline(always)]
    fn lift<S: Simd>(stored: Vector<S, Self>) -> Vector<S, Self> {
        stored
    }

    #[inline(always)]
    fn unlift<S: Simd>(lifted: Vector<S, Self>) -> Vector<S, Self> {
        lifted
    }

    #[inline(always)]
    fn choose<S: Simd>(a: Vector<S, Self>, b: Vector<S, Self>) -> Vector<S, Self> {
        a.min(b)
    }

    /// A bit for each stored value that is better than its bound.
    #[inline(always)]
    fn mark_better<S: Simd>(values: Vector<S, Self>, bounds: Vector<S, Self>) -> u64 {
        values.simd_lt(bounds).to_bitmask()
    }

    /// The `combine` of the product's inner loop, whose error `correct` makes up for afterwards.
    #[inline(always)]
    fn combine_roughly<S: Simd>(a: Vector<S, Self>, b: Vector<S, Self>) -> Vector<S, Self> {
        Self::combine::<S>(a, b)
    }

    /// The greater of `excess` and `values - bases`, for [skipping](super::skip). An excess is never
    /// negative, so even float excesses can be compared as integers.
    #[inline(always)]
    fn greater_excess<S: Simd>(
        excess: Vector<S, Self>,
        values: Vector<S, Self>,
        bases: Vector<S, Self>,
    ) -> Vector<S, Self> {
        let is_sum = Self::OPERATION != Operation::Bottleneck;
        excess.max(if is_sum { values.max(bases) - bases } else { values })
    }

    /// The values, reduced by more than the rounding error of the few sums in a [skip](super::skip) test.
    #[inline(always)]
    fn lowered<S: Simd>(values: Vector<S, Self>) -> Vector<S, Self> {
        values
    }

    /// What to store, given what was `held` and the best of that and the rough sums.
    #[inline(always)]
    fn correct<S: Simd>(_held: Vector<S, Self>, best: Vector<S, Self>) -> Vector<S, Self> {
        best
    }
}
