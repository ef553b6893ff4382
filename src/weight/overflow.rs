//! Decides whether a sum that overflows its type can be ignored, or must be reported as an error.

use std::cmp::Ordering;

use super::Weight;

/// A sum that does not fit its type, and that may be the shortest distance.
pub(crate) struct Overflow;

/// `a + b` if it is less than `held`, where `None` is no path. A sum that overflows is an error unless it is
/// known to be at least `held`.
#[inline]
pub(crate) fn improve<W: Weight>(held: Option<&W>, a: &W, b: &W) -> Result<Option<W>, Overflow> {
    improve_by(W::checked_add, held, a, b)
}

/// [`improve`], with an addition that may round in another direction.
#[inline]
pub(crate) fn improve_by<W: Weight>(
    add: impl Fn(&W, &W) -> Option<W>,
    held: Option<&W>,
    a: &W,
    b: &W,
) -> Result<Option<W>, Overflow> {
    let loses = |held: &W| a.cmp_overflowed_sum(b, held).is_some_and(Ordering::is_ge);
    match add(a, b) {
        Some(sum) => Ok(held.is_none_or(|held| sum < *held).then_some(sum)),
        None if held.is_some_and(loses) => Ok(None),
        None => Err(Overflow),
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

/// How `a + b` compares with `bound`, if one term alone reaches the bound and the other moves the sum further
/// the same way.
pub(super) fn cmp_by_terms<W: Weight>(a: &W, b: &W, bound: &W) -> Option<Ordering> {
    [(a, b), (b, a)].into_iter().find_map(|(term, other)| {
        let direction = other.partial_cmp(&W::zero())?;
        let start = term.partial_cmp(bound)?;
        (direction.is_ne() && start != direction.reverse()).then_some(direction)
    })
}
