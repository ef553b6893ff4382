//! Exposes a weight as a sequence of built-in numbers, its *parts*. A pair has the parts of both its members,
//! and an integer or a float has one. No other module looks inside a weight.
//!
//! A layout is a constant, so once inlined, every function here is a plain cast or nothing.

use std::cmp::Ordering;

use super::Weight;

/// The parts of a weight type, most significant first.
#[doc(hidden)]
pub struct Layout<W> {
    pub(super) parts: usize,
    /// The family, unless a part is [`Kind::Custom`]. For `Checked` that is known only at run time.
    pub(super) family: Family,
    pub(super) may_be_custom: bool,
    pub(super) kind: fn(usize) -> Kind,
    pub(super) get: fn(&W, usize) -> Number,
    /// Stores an arbitrary value if the part cannot hold the number.
    pub(super) set: fn(&mut W, usize, Number),
}

/// The type of one part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    /// Every whole number in a range. `counts_nanos` marks a duration, whose values are usually multiples of
    /// a power of 1,000.
    Integer { min: i128, max: u128, counts_nanos: bool },
    /// `f32` or `f64`, by the binary digits of its mantissa.
    Float { digits: u32 },
    /// Known only by its addition and its order.
    Custom,
}

/// The value of one part.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Number {
    Signed(i128),
    Unsigned(u128),
    Float(f64),
}

/// The types that are summed in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    Integer,
    Float {
        digits: u32,
    },
    /// A pair or a `Duration`, which has to be converted to a count on a `Scale` before it is summed.
    Compound,
    Custom,
}

/// What a value means as the weight of an edge or cell, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Validity {
    Finite,
    /// Positive infinity: no edge, or a wall.
    Infinite,
    /// NaN or negative infinity.
    Invalid,
}

/// The parts of a weight type, for code that is compiled once for all of them.
#[derive(Clone, Copy)]
pub(crate) struct Parts {
    pub(crate) family: Family,
    pub(crate) count: usize,
    kind: fn(usize) -> Kind,
}

impl Parts {
    #[inline(always)]
    pub(crate) fn of<W: Weight>() -> Self {
        Self { family: family::<W>(), count: W::LAYOUT.parts, kind: W::LAYOUT.kind }
    }

    #[inline(always)]
    pub(crate) fn kind(self, part: usize) -> Kind {
        (self.kind)(part)
    }

    /// The range of a single integer or a duration, clamped to that of `i64`.
    #[inline(always)]
    pub(crate) fn integer_range(self) -> Option<(i64, i64)> {
        let Kind::Integer { min, max, .. } = self.kind(0) else { return None };
        (self.count == 1).then(|| (Number::Signed(min).to_i64(), Number::Unsigned(max).to_i64()))
    }

    /// The first part that is a float.
    #[inline(always)]
    pub(crate) fn float_part(self) -> Option<usize> {
        (0..self.count).find(|&part| matches!(self.kind(part), Kind::Float { .. }))
    }
}

impl<W> Layout<W> {
    pub(super) const CUSTOM: Self = Self {
        parts: 1,
        family: Family::Custom,
        may_be_custom: true,
        kind: |_| Kind::Custom,
        get: |_, _| Number::Signed(0),
        set: |_, _, _| {},
    };

    /// The layout of a type that holds a `W` and nothing else.
    #[must_use]
    pub const fn wrapped<V>(
        self,
        get: fn(&V, usize) -> Number,
        set: fn(&mut V, usize, Number),
    ) -> Layout<V> {
        let Self { parts, family, may_be_custom, kind, .. } = self;
        Layout { parts, family, may_be_custom, kind, get, set }
    }

    #[inline(always)]
    pub fn get(self, weight: &W, part: usize) -> Number {
        (self.get)(weight, part)
    }

    #[inline(always)]
    pub fn set(self, weight: &mut W, part: usize, number: Number) {
        (self.set)(weight, part, number);
    }
}

impl<A: Weight, B: Weight> Layout<(A, B)> {
    pub(super) const PAIR: Self = Self {
        parts: A::LAYOUT.parts + B::LAYOUT.parts,
        family: Family::Compound,
        may_be_custom: A::LAYOUT.may_be_custom || B::LAYOUT.may_be_custom,
        kind: |part| part.checked_sub(A::LAYOUT.parts).map_or_else(|| kind::<A>(part), kind::<B>),
        get: |pair, part| match part.checked_sub(A::LAYOUT.parts) {
            None => get(&pair.0, part),
            Some(part) => get(&pair.1, part),
        },
        set: |pair, part, number| match part.checked_sub(A::LAYOUT.parts) {
            None => set(&mut pair.0, part, number),
            Some(part) => set(&mut pair.1, part, number),
        },
    };
}

#[allow(
    clippy::cast_possible_truncation,
    clippy::cast_precision_loss,
    reason = "saturating and rounding are what is asked for"
)]
impl Number {
    /// Saturates, and drops a fraction.
    #[inline(always)]
    pub(crate) fn to_i64(self) -> i64 {
        match self {
            Self::Signed(value) => value.clamp(i64::MIN.into(), i64::MAX.into()) as i64,
            Self::Unsigned(value) => value.min(i64::MAX as u128) as i64,
            Self::Float(value) => value as i64,
        }
    }

    #[inline(always)]
    pub(crate) fn to_f64(self) -> f64 {
        match self {
            Self::Float(value) => value,
            whole => whole.to_i64() as f64,
        }
    }

    /// Neither number may be NaN. If one is a float, the other must convert to a float exactly.
    #[inline]
    pub(crate) fn compare(self, other: Self) -> Ordering {
        let key = |whole: Self| (!matches!(whole, Self::Signed(..0)), whole.to_bits());
        match (self, other) {
            (Self::Float(_), _) | (_, Self::Float(_)) => {
                self.to_f64().partial_cmp(&other.to_f64()).unwrap_or(Ordering::Equal)
            }
            _ => key(self).cmp(&key(other)),
        }
    }

    /// The zero of the same kind.
    pub(crate) fn zero(self) -> Self {
        if matches!(self, Self::Float(_)) { Self::Float(0.0) } else { Self::Unsigned(0) }
    }

    /// The two's complement of a whole number.
    #[inline(always)]
    pub(crate) fn to_bits(self) -> u128 {
        match self {
            Self::Signed(value) => value.cast_unsigned(),
            Self::Unsigned(value) => value,
            Self::Float(value) => (value as i128).cast_unsigned(),
        }
    }
}

impl Kind {
    /// What a part of this kind stores for a number in its range.
    #[inline]
    #[allow(clippy::cast_possible_truncation, reason = "rounding is what is asked for")]
    pub(crate) fn rounded(self, number: Number) -> Number {
        match self {
            Self::Float { digits: f32::MANTISSA_DIGITS } => {
                Number::Float((number.to_f64() as f32).into())
            }
            _ => number,
        }
    }

    /// Whether a part of this kind has a finite value for `number`.
    #[inline]
    #[allow(clippy::cast_possible_truncation, reason = "the cast is what is checked")]
    pub(crate) fn holds(self, number: Number) -> bool {
        match (self, number) {
            (Self::Integer { min, .. }, Number::Signed(value @ ..0)) => value >= min,
            (Self::Integer { max, .. }, _) => number.to_bits() <= max,
            (Self::Float { digits: f32::MANTISSA_DIGITS }, _) => {
                (number.to_f64() as f32).is_finite()
            }
            _ => number.to_f64().is_finite(),
        }
    }
}

#[inline(always)]
pub(super) fn parts<W: Weight>() -> std::ops::Range<usize> {
    0..W::LAYOUT.parts
}

#[inline(always)]
pub(super) fn kind<W: Weight>(part: usize) -> Kind {
    (W::LAYOUT.kind)(part)
}

#[inline(always)]
pub(super) fn get<W: Weight>(weight: &W, part: usize) -> Number {
    W::LAYOUT.get(weight, part)
}

#[inline(always)]
pub(super) fn set<W: Weight>(weight: &mut W, part: usize, number: Number) {
    W::LAYOUT.set(weight, part, number);
}

/// The single-part weight that is nearest to `number`, which must be in the type's range.
#[inline(always)]
pub(super) fn of_number<W: Weight>(number: Number) -> W {
    let mut weight = W::zero();
    set(&mut weight, 0, number);
    weight
}

#[inline(always)]
pub(crate) fn of_i64<W: Weight>(value: i64) -> W {
    of_number(Number::Signed(value.into()))
}

#[inline(always)]
pub(crate) fn of_f64<W: Weight>(value: f64) -> W {
    of_number(Number::Float(value))
}

#[inline(always)]
pub(crate) fn as_i64<W: Weight>(weight: &W) -> i64 {
    get(weight, 0).to_i64()
}

#[inline(always)]
pub(crate) fn as_f64<W: Weight>(weight: &W) -> f64 {
    get(weight, 0).to_f64()
}

/// The value of a weight that is a single float.
#[cfg(feature = "io")]
pub(crate) fn as_float<W: Weight>(weight: &W) -> Option<f64> {
    matches!(family::<W>(), Family::Float { .. }).then(|| as_f64(weight))
}

#[inline(always)]
pub(super) fn family<W: Weight>() -> Family {
    if is_custom::<W>() { Family::Custom } else { W::LAYOUT.family }
}

/// The greatest finite value of a weight that is a single float.
#[inline(always)]
pub(crate) fn greatest_float<W: Weight>() -> Option<f64> {
    let Family::Float { digits } = family::<W>() else { return None };
    Some(if digits == f32::MANTISSA_DIGITS { f32::MAX.into() } else { f64::MAX })
}

#[inline(always)]
pub(crate) fn is_custom<W: Weight>() -> bool {
    (const { W::LAYOUT.may_be_custom }) && parts::<W>().any(|part| kind::<W>(part) == Kind::Custom)
}

/// The family of a type that is not custom. A branch on this constant, or on those below, keeps the code
/// for other families out of the user's build.
pub(crate) const fn built_in_family<W: Weight>() -> Family {
    W::LAYOUT.family
}

/// Whether the weight is a single integer or a duration, unless it turns out to be custom.
pub(crate) const fn may_be_whole<W: Weight>() -> bool {
    W::LAYOUT.parts == 1 && matches!(W::LAYOUT.family, Family::Integer | Family::Compound)
}

pub(crate) const fn part_count<W: Weight>() -> usize {
    W::LAYOUT.parts
}

pub(crate) const fn is_float_of<W: Weight>(mantissa_digits: u32) -> bool {
    matches!(W::LAYOUT.family, Family::Float { digits } if digits == mantissa_digits)
}

pub(crate) const fn may_be_custom<W: Weight>() -> bool {
    W::LAYOUT.may_be_custom
}

#[inline]
pub(crate) fn validity<W: Weight>(weight: &W) -> Validity {
    let of_part = |part: usize| match (kind::<W>(part), get(weight, part)) {
        (Kind::Custom, _) if weight.partial_cmp(weight).is_none() => Validity::Invalid,
        (_, Number::Float(f64::INFINITY)) => Validity::Infinite,
        (_, Number::Float(value)) if !value.is_finite() => Validity::Invalid,
        _ => Validity::Finite,
    };
    parts::<W>().map(of_part).fold(Validity::Finite, Validity::max)
}
