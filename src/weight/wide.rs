//! [`Wide`], an exact sum of integers. Unlike a count on a scale, it needs no prior pass over the terms.

use super::Weight;
use super::layout::{self, Number};

/// A 192-bit integer, which holds the sum of any path of built-in integers.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct Wide {
    high: i64,
    low: u128,
}

impl Wide {
    #[inline]
    pub(crate) fn of<W: Weight>(integer: &W) -> Self {
        Self::of_number(layout::get(integer, 0))
    }

    #[inline]
    pub(super) fn of_number(number: Number) -> Self {
        Self { high: -i64::from(matches!(number, Number::Signed(..0))), low: number.to_bits() }
    }

    #[inline]
    pub(crate) fn plus(self, other: Self) -> Self {
        let (low, carry) = self.low.overflowing_add(other.low);
        Self { high: self.high + other.high + i64::from(carry), low }
    }

    /// The sum as a `W`, if it fits.
    pub(crate) fn narrowed<W: Weight>(self) -> Option<W> {
        let number = self.to_number()?;
        layout::kind::<W>(0).holds(number).then(|| layout::of_number(number))
    }

    pub(super) fn to_number(self) -> Option<Number> {
        match (self.high, self.low.cast_signed()) {
            (0, _) => Some(Number::Unsigned(self.low)),
            (-1, low @ ..0) => Some(Number::Signed(low)),
            _ => None,
        }
    }
}
