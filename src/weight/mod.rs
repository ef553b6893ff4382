//! What a weight is: the trait, its built-in implementations and the adapters.

mod adapters;
mod builtin;
mod float;

use std::cmp::Ordering;

pub use adapters::{Checked, Floating};

/// A value that can be added up along a path and compared.
///
/// | Type | How to use it |
/// |---|---|
/// | Primitive integers and floats, `Duration` | as it is |
/// | `(A, B)`, compared by `A` and then by `B` | as it is |
/// | `BigInt`, `Ratio`, `Decimal` | wrapped in [`Checked`] |
/// | `OrderedFloat` | wrapped in [`Floating`] |
///
/// A type of your own needs two methods. Its addition must be exact, associative and commutative,
/// and must keep the order: `a < b` implies `a + c < b + c`.
///
/// ```
/// use gridpaths::{Graph, Weight};
///
/// #[derive(Clone, Debug, PartialEq, PartialOrd)]
/// struct Cents(i64);
///
/// impl Weight for Cents {
///     fn zero() -> Self {
///         Cents(0)
///     }
///     fn checked_add(&self, other: &Self) -> Option<Self> {
///         self.0.checked_add(other.0).map(Cents)
///     }
/// }
///
/// let fares = Graph::from_edges(3, [(0, 1, Cents(250)), (1, 2, Cents(120))])?;
/// assert_eq!(fares.floyd_warshall()?.distance(0, 2), Some(Cents(370)));
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub trait Weight: Clone + PartialOrd + Send + Sync + 'static {
    /// The weight of a path with no edges.
    fn zero() -> Self;

    /// The sum, or `None` if the type cannot hold it.
    fn checked_add(&self, other: &Self) -> Option<Self>;

    /// How a sum that the type cannot hold compares with `bound`, or `None` if that is unknown.
    ///
    /// A sum that overflows is harmless only if it is known to lose. The default assumes nothing
    /// about why it overflowed (a fraction's denominator can overflow while its value is small), so
    /// it decides only when one term alone is past `bound`. If your type overflows only at the two
    /// ends of its range, return `self.partial_cmp(&Self::zero())`.
    fn cmp_overflowed_sum(&self, other: &Self, bound: &Self) -> Option<Ordering> {
        cmp_by_terms(self, other, bound)
    }

    // The hidden items below tell the solvers what they may assume about a built-in type. Those that
    // matter have types that other crates cannot name, and none takes `self`, so none can collide
    // with a method of another trait.

    #[doc(hidden)]
    const KIND: Kind = Kind::Other { parts: 0, rounds: false };

    #[doc(hidden)]
    fn validity(weight: &Self) -> Validity {
        match weight.partial_cmp(weight) {
            Some(_) => Validity::Finite,
            None => Validity::Invalid,
        }
    }

    /// The value of an integer or a whole float, saturated.
    #[doc(hidden)]
    #[must_use]
    fn as_i64(_: &Self) -> i64 {
        unreachable!("only integers and floats convert")
    }

    /// The integer or float nearest to a value in its range. Other values give an arbitrary one.
    #[doc(hidden)]
    #[must_use]
    fn of_i64(_: i64) -> Self {
        unreachable!("only integers and floats convert")
    }

    #[doc(hidden)]
    #[must_use]
    fn as_f64(_: &Self) -> f64 {
        unreachable!("only floats convert")
    }

    #[doc(hidden)]
    #[must_use]
    fn of_f64(_: f64) -> Self {
        unreachable!("only floats convert")
    }

    /// The exact value of one of the [`Kind::parts`] numbers that make up the weight.
    #[doc(hidden)]
    #[must_use]
    fn exact_part(_: &Self, _index: usize) -> Part {
        unreachable!("the type has no known parts")
    }

    /// The weight nearest to these exact parts, or `None` if one is out of range.
    #[doc(hidden)]
    #[must_use]
    fn of_parts(_: &[Part]) -> Option<Self> {
        unreachable!("the type has no known parts")
    }

    /// The sum, which for a float is rounded up instead of to nearest.
    #[doc(hidden)]
    fn sum_upward(a: &Self, b: &Self) -> Option<Self> {
        a.checked_add(b)
    }

    /// The weight, which for a float is raised by [`PADDING_ULPS`] units in the last place.
    #[doc(hidden)]
    fn padded(weight: &Self) -> Self {
        weight.clone()
    }

    /// How far apart two weights are, if rounding could explain it, and infinity otherwise.
    #[doc(hidden)]
    fn rounding_gap(a: &Self, b: &Self) -> f64 {
        if a == b { 0.0 } else { f64::INFINITY }
    }
}

/// Two units in the last place are between ε|w| and 2ε|w|, inside the band that the contract on
/// float cycles leaves open.
pub(crate) const PADDING_ULPS: u32 = 2;

/// What the solvers know about a weight type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Every whole number in a range, which is clamped to that of `i64`.
    Integer { min: i64, max: i64 },
    /// `f32` or `f64`, by the binary digits of its mantissa.
    Float { digits: u32 },
    /// Made of `parts` built-in numbers compared in order, or opaque if that is 0.
    Other { parts: usize, rounds: bool },
}

impl Kind {
    pub(crate) const fn parts(self) -> usize {
        match self {
            Self::Integer { .. } | Self::Float { .. } => 1,
            Self::Other { parts, .. } => parts,
        }
    }

    /// Whether this is a pair with a float in it.
    pub(crate) const fn is_rounding_pair(self) -> bool {
        matches!(self, Self::Other { rounds: true, .. })
    }

    /// Whether sums can be inexact.
    pub(crate) const fn rounds(self) -> bool {
        matches!(self, Self::Float { .. } | Self::Other { rounds: true, .. })
    }
}

/// What a value means as the weight of an edge or cell, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Validity {
    Finite,
    /// Positive infinity: no edge, or a wall.
    Absent,
    /// NaN or negative infinity.
    Invalid,
}

/// The number `±magnitude · 2^exponent`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part {
    pub(crate) negative: bool,
    pub(crate) magnitude: u128,
    pub(crate) exponent: i32,
    /// A float, whose `magnitude` is its full mantissa.
    pub(crate) rounds: bool,
}

impl Part {
    /// What one unit of the magnitude is worth.
    #[cfg(feature = "serde")]
    pub(crate) fn last_place(self) -> f64 {
        Self { negative: false, magnitude: self.magnitude.min(1), ..self }.to_f64()
    }

    #[allow(clippy::cast_precision_loss, reason = "rounding is what is asked for")]
    pub(crate) fn to_f64(self) -> f64 {
        // In two steps, because the power alone can underflow where the number does not.
        let half = self.exponent / 2;
        let size = self.magnitude as f64 * 2_f64.powi(half) * 2_f64.powi(self.exponent - half);
        if self.negative { -size } else { size }
    }
}

/// How `a + b` compares with `bound`, whether or not the sum fits.
#[inline]
pub(crate) fn cmp_sum<W: Weight>(a: &W, b: &W, bound: &W) -> Option<Ordering> {
    match a.checked_add(b) {
        Some(sum) => sum.partial_cmp(bound),
        None => a.cmp_overflowed_sum(b, bound),
    }
}

/// Decides how `a + b` compares with `bound` where one term is past it and the other adds to that.
fn cmp_by_terms<W: Weight>(a: &W, b: &W, bound: &W) -> Option<Ordering> {
    [(a, b), (b, a)].into_iter().find_map(|(term, other)| {
        let direction = other.partial_cmp(&W::zero())?;
        let start = term.partial_cmp(bound)?;
        (direction.is_ne() && start != direction.reverse()).then_some(direction)
    })
}
