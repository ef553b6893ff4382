//! Counting paths, as a sweep whose values are counts.

use std::hint::select_unpredictable;
use std::ops::Range;

use num_traits::{CheckedAdd, One, Zero};

use super::merge::Combine;
use super::sweep::Sweep;
use super::{Lattice, Move};
use crate::{Error, Place};

pub(super) fn exactly<C, const STATES: usize>(
    paths: &impl Lattice<STATES, Value = ()>,
) -> Result<C, Error>
where
    C: Zero + One + CheckedAdd + Clone + PartialEq + Send + Sync,
{
    let add = |a: CheckedCount<C>, b: CheckedCount<C>| {
        CheckedCount(a.0.zip(b.0).and_then(|(a, b)| a.checked_add(&b)))
    };
    let counting = Counting::<_, _, true> { paths, one: CheckedCount(Some(C::one())) };
    let CheckedCount(count) = Sweep::new(&counting, Combine(add))?.value()?.unwrap_or_default();
    count.ok_or_else(|| overflow_at_corner(paths.size()))
}

pub(super) fn modulo<const STATES: usize>(
    paths: &impl Lattice<STATES, Value = ()>,
    modulus: u64,
) -> Result<u64, Error> {
    if modulus == 0 {
        return Err(Error::InvalidArgument { reason: "the modulus is zero".to_owned() });
    }
    // `a` is the count from the left, which is ready last. So the work on `b` is done first.
    let add = move |b: u64, a: u64| {
        let (reduced, is_below) = a.overflowing_sub(modulus - b);
        select_unpredictable(is_below, a.wrapping_add(b), reduced)
    };
    // A remainder of zero need not mean that no path arrives, and testing for it would double the time among
    // walls. So zeros are carried on like any other count.
    let counting = Counting::<_, _, false> { paths, one: 1 % modulus };
    Ok(Sweep::new(&counting, Combine(add))?.value()?.unwrap_or_default())
}

/// The error for an answer about a whole lattice, which has at least one cell.
pub(super) fn overflow_at_corner((rows, cols): (usize, usize)) -> Error {
    Error::overflow_at(Place::Cell { row: rows - 1, col: cols - 1 })
}

/// A count, or `None` once it has overflowed. Counts only grow, so that matters only at an end.
#[derive(Clone, PartialEq)]
struct CheckedCount<C>(Option<C>);

impl<C: Zero> Default for CheckedCount<C> {
    fn default() -> Self {
        Self(Some(C::zero()))
    }
}

/// Carries a count along `paths`. A refused move passes on zero, so that a wall does not end a run.
///
/// The default of `C` must be zero. With `SKIPS_ZERO`, `step` is not asked about a state whose count is zero.
struct Counting<'a, L, C, const SKIPS_ZERO: bool> {
    paths: &'a L,
    one: C,
}

impl<L, C, const STATES: usize, const SKIPS_ZERO: bool> Lattice<STATES>
    for Counting<'_, L, C, SKIPS_ZERO>
where
    L: Lattice<STATES, Value = ()>,
    C: Clone + Default + PartialEq + Send + Sync,
{
    type Value = C;

    #[inline(always)]
    fn size(&self) -> (usize, usize) {
        self.paths.size()
    }

    #[inline(always)]
    fn moves(&self) -> &[Move] {
        self.paths.moves()
    }

    #[inline(always)]
    fn start(&self, cell: (usize, usize), state: usize) -> Option<C> {
        self.paths.start(cell, state).map(|()| self.one.clone())
    }

    #[inline(always)]
    fn step(&self, count: &C, step: Move, cell: (usize, usize)) -> Option<C> {
        if SKIPS_ZERO && *count == C::default() {
            return Some(C::default());
        }
        Some(self.paths.step(&(), step, cell).map_or_else(C::default, |()| count.clone()))
    }

    #[inline(always)]
    fn is_end(&self, cell: (usize, usize), state: usize) -> bool {
        self.paths.is_end(cell, state)
    }

    #[inline(always)]
    fn band(&self, row: usize) -> Range<usize> {
        self.paths.band(row)
    }
}
