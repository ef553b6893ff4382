//! Sums that round: the direction in which they are rounded, and how large the error can be.

use super::Weight;
use super::layout::{self, Family, Kind, Number};
use super::scale::power_of_two;

/// How the float sums of a graph are rounded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    /// Each sum is rounded to nearest, which is safe only without negative edges.
    Nearest,
    /// Each sum is rounded up, so that no distance is below the true weight of its path.
    Upward,
    /// Sums are exact, and only a finished distance is rounded. An update cannot build on such a distance.
    Once,
}

impl Rounding {
    /// The sum, or `None` if the type cannot hold it.
    #[inline]
    pub(crate) fn add<W: Weight>(self, a: &W, b: &W) -> Option<W> {
        match layout::family::<W>() {
            Family::Float { digits } if self == Self::Upward => {
                let sum = sum_upward(layout::as_f64(a), layout::as_f64(b), digits);
                Kind::Float { digits }.holds(Number::Float(sum)).then(|| layout::of_f64(sum))
            }
            _ => a.checked_add(b),
        }
    }
}

/// The gap between 1 and the next value, if the weight is a single float.
#[inline]
pub(crate) fn epsilon<W: Weight>() -> Option<f64> {
    let Family::Float { digits } = layout::family::<W>() else { return None };
    Some(epsilon_of(digits))
}

#[inline]
pub(crate) fn epsilon_of(digits: u32) -> f64 {
    if digits == f32::MANTISSA_DIGITS { f32::EPSILON.into() } else { f64::EPSILON }
}

/// Whether the weight is a pair with a float. Rounding makes and breaks ties in its first part, so with
/// rounded sums, a part of a shortest path need not itself be a shortest path.
#[inline]
pub(crate) fn upsets_order<W: Weight>() -> bool {
    layout::Parts::of::<W>().float_part().is_some() && epsilon::<W>().is_none()
}

/// The least float of so many digits that is no less than `a + b`.
#[inline]
#[allow(clippy::cast_possible_truncation, reason = "the result is checked against the input")]
fn sum_upward(a: f64, b: f64, digits: u32) -> f64 {
    let sum = a + b;
    // Taking the larger term off the sum is exact, and shows whether the sum fell short.
    let sum = if sum.is_finite() && (sum - a < b || sum - b < a) { sum.next_up() } else { sum };
    match sum as f32 {
        _ if digits != f32::MANTISSA_DIGITS => sum,
        single if single.is_finite() && f64::from(single) < sum => single.next_up().into(),
        single => single.into(),
    }
}

/// A whole number is taken to be what the user meant. Any other float may have been rounded.
#[inline]
pub(crate) fn is_whole(value: f64) -> bool {
    value == value.trunc()
}

/// A float `w` plus `epsilons`·ε·|w|, rounded up. It is returned unchanged if that would overflow, or if it
/// is so small that its last place is far more than ε|w|.
pub(crate) fn raised(kind: Kind, number: Number, epsilons: f64) -> Number {
    let (Kind::Float { digits }, Number::Float(value)) = (kind, number) else { return number };
    let least_normal =
        if digits == f32::MANTISSA_DIGITS { f32::MIN_POSITIVE.into() } else { f64::MIN_POSITIVE };
    if value.abs() < least_normal / 8.0 {
        return number;
    }
    let padding = value.abs().max(least_normal) * (epsilons * epsilon_of(digits));
    Some(Number::Float(sum_upward(value, padding, digits)))
        .filter(|&sum| kind.holds(sum))
        .unwrap_or(number)
}

/// How far the floats of a cycle are [`raised`] to keep it from being negative. Level 0 raises nothing. Level
/// 1 raises by ε the floats that are not whole numbers. Later levels raise all floats, by ε, 2ε, 4ε and so
/// on.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct PaddingLevel(u8);

impl PaddingLevel {
    pub(crate) const NONE: Self = Self(0);
    const FRACTIONS: Self = Self(1);

    pub(crate) fn next(self) -> Self {
        Self(self.0 + 1)
    }

    pub(crate) fn keeps_whole_numbers(self) -> bool {
        self <= Self::FRACTIONS
    }

    pub(crate) fn epsilons(self) -> f64 {
        power_of_two(self.0.saturating_sub(2).into())
    }

    /// At this level, a padded float `w` is within 2^`error_bits`·ε·|w| of the value that the user meant.
    #[inline]
    pub(crate) fn error_bits(self) -> u32 {
        u32::from(self.0) + 1
    }

    #[inline]
    pub(crate) fn apply(self, kind: Kind, number: Number) -> Number {
        match self {
            Self::NONE => number,
            Self::FRACTIONS if is_whole(number.to_f64()) => number,
            _ => raised(kind, number, self.epsilons()),
        }
    }
}

/// How far apart rounding alone can put two sums along the same path.
#[cfg(feature = "serde")]
pub(crate) struct Tolerance<W> {
    terms: usize,
    /// Terms that cancel can be far larger than their sum. This is the lightest weight, or zero.
    lightest: W,
    heaviest: W,
}

#[cfg(feature = "serde")]
impl<W: Weight> Tolerance<W> {
    /// For paths of up to `terms` of these weights.
    pub(crate) fn new(terms: usize, weights: impl Iterator<Item = W>) -> Self {
        let size = |weight: &W| {
            layout::Parts::of::<W>().float_part().map(|part| layout::get(weight, part).to_f64())
        };
        let is_lighter = |a: &W, b: &W| size(a).zip(size(b)).map_or_else(|| a < b, |(a, b)| a < b);
        let (mut lightest, mut heaviest) = (W::zero(), W::zero());
        for weight in weights {
            if is_lighter(&weight, &lightest) {
                lightest = weight;
            } else if is_lighter(&heaviest, &weight) {
                heaviest = weight;
            }
        }
        Self { terms, lightest, heaviest }
    }

    /// Whether rounding can explain the difference between `a` and `b`. In a pair, the parts after the first
    /// float are ignored, because rounding can change which path is shortest.
    pub(crate) fn allows(&self, a: &W, b: &W) -> bool {
        let Some(part) = layout::Parts::of::<W>().float_part() else {
            let absorbs = |large: W| {
                large.checked_add(a).is_some_and(|sum| Some(sum) == large.checked_add(b))
            };
            return self.large_terms(a, b).any(absorbs);
        };
        let Kind::Float { digits } = layout::kind::<W>(part) else { return false };
        let [first, second, lightest] =
            [a, b, &self.lightest].map(|weight| layout::get(weight, part).to_f64());
        let terms = crate::support::parallel::real(self.terms);
        let last_place = |value: f64| epsilon_of(digits) * value.abs();
        (0..part).all(|earlier| layout::get(a, earlier) == layout::get(b, earlier))
            && (first - second).abs()
                <= 8.0 * terms * last_place(first).max(terms * last_place(lightest))
    }

    /// Whether the order of a sum with these two terms matters, which proves that a custom type rounds.
    pub(crate) fn shows_rounding(&self, a: &W, b: &W) -> bool {
        let sum = |x: &W, y: &W, z: &W| x.checked_add(y)?.checked_add(z);
        self.large_terms(a, b).any(|large| {
            [a, b, &self.lightest, &self.heaviest].into_iter().any(|term| {
                let orders = sum(&large, a, term).zip(sum(a, term, &large));
                orders.is_some_and(|(first, second)| first != second)
            })
        })
    }

    /// Large values with which to test, by addition alone, whether a custom type rounds. If it does, adding a
    /// large enough term loses the last places of the other. There are many values, because any single one
    /// may happen to round two nearly equal weights to different sums.
    fn large_terms(&self, a: &W, b: &W) -> impl Iterator<Item = W> {
        // Fibonacci multiples have varied digits, which repeated doubling would not give.
        let count =
            if layout::is_custom::<W>() { 2 * self.terms.max(1).ilog2() as usize + 14 } else { 0 };
        let next =
            |(smaller, larger): &(W, W)| Some((larger.clone(), larger.checked_add(smaller)?));
        [a, b, &self.lightest, &self.heaviest]
            .map(|seed| (seed.clone(), seed.clone()))
            .into_iter()
            .flat_map(move |seeds| {
                std::iter::successors(Some(seeds), next).take(count).map(|(_, larger)| larger)
            })
    }
}
