//! The two operations of a vector lane.

use fearless_simd::prelude::*;
use fearless_simd::{Simd, SimdElement};

use super::bit_lines::CODES;

/// The operations from which `vector` builds the loops of a lane.
pub(super) trait Semiring {
    type Element: SimdElement;
    type Vector<S: Simd>: SimdBase<S, Element = Self::Element>;

    const NONE: Self::Element;
    const HAS_NEGATIVE_VALUES: bool = false;
    /// Whether `combine_roughly` differs from `combine`.
    const HAS_ROUGH_SUMS: bool = false;
    /// Whether `lift` can change a value.
    const LIFTS: bool = false;

    fn combine_one(a: Self::Element, b: Self::Element) -> Self::Element;

    fn combine<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S>;

    /// The form in which `choose` takes and gives values. Combining a lifted value with a stored one
    /// must give a lifted one.
    #[inline(always)]
    fn lift<S: Simd>(stored: Self::Vector<S>) -> Self::Vector<S> {
        stored
    }

    #[inline(always)]
    fn unlift<S: Simd>(lifted: Self::Vector<S>) -> Self::Vector<S> {
        lifted
    }

    #[inline(always)]
    fn choose<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S> {
        a.min(b)
    }

    /// The `combine` of the product's inner loop, whose error `correct` makes up for afterwards.
    #[inline(always)]
    fn combine_roughly<S: Simd>(a: Self::Vector<S>, b: Self::Vector<S>) -> Self::Vector<S> {
        Self::combine::<S>(a, b)
    }

    /// See [`Lane::look_up`](super::Lane::look_up).
    #[inline(always)]
    fn look_up<S: Simd>(
        _: S,
        out: &mut [Self::Element],
        codes: &[u8],
        table: &[Self::Element; CODES],
        _last_code: usize,
    ) {
        super::lane::look_up(out, codes, table);
    }

    /// What to store, given what was `held` and the best of that and the rough sums.
    #[inline(always)]
    fn correct<S: Simd>(_held: Self::Vector<S>, best: Self::Vector<S>) -> Self::Vector<S> {
        best
    }
}
