//! Least and greatest sums on a grid, exact up to the ends of the weight type's range.

use std::borrow::Borrow;
use std::cmp::Ordering;

use super::count::overflow_at_corner;
use super::merge::{Best, Merge};
use super::sweep::Sweep;
use super::wavefront::Tiling;
use super::weigh::Weigh;
use super::{GridPath, Lattice, Move, scan};
use crate::weight::layout::{self, Validity, validity};
use crate::weight::wide::Wide;
use crate::{Error, Grid, Place, Weight};

/// The best sum, and its path if `TRACE`.
pub(super) fn best<T: Sync, W: Weight, const MAX: bool, const TRACE: bool>(
    grid: &Grid<T>,
    weights: &impl Weigh<T, Weight = W>,
) -> Result<Option<GridPath<W>>, Error> {
    if grid.as_slice().is_empty() {
        return Ok(None);
    }
    let size = (grid.rows(), grid.cols());
    match scan::best::<T, W, MAX, TRACE>(grid, weights, Tiling::new(size, grid.cols()))? {
        scan::Outcome::Solved(path) => Ok(path),
        scan::Outcome::Declined => best_with_checks::<T, W, MAX, TRACE>(grid, weights),
    }
}

/// Solves any grid with the general sweep.
pub(super) fn best_with_checks<T: Sync, W: Weight, const MAX: bool, const TRACE: bool>(
    grid: &Grid<T>,
    weights: &impl Weigh<T, Weight = W>,
) -> Result<Option<GridPath<W>>, Error> {
    let is_invalid = |cell| {
        weights
            .weigh(cell)
            .is_some_and(|weight| validity::<W>(weight.borrow()) == Validity::Invalid)
    };
    if let Some(index) = grid.as_slice().iter().position(is_invalid) {
        let (row, col) = (index / grid.cols(), index % grid.cols());
        return Err(Error::invalid_weight(Place::Cell { row, col }));
    }
    // Whole numbers are added in a wider type. The `const` tests keep a type from compiling the sweep that it never runs.
    let found = if const { layout::may_be_whole::<W>() }
        && (const { !layout::may_be_custom::<W>() } || !layout::is_custom::<W>())
    {
        let weight = |cell| weights.weigh(&grid[cell]).map(|weight| Wide::of::<W>(weight.borrow()));
        let lattice = WideSums { size: (grid.rows(), grid.cols()), weight: &weight };
        let path = sweep::<_, TRACE>(&lattice, Best::<MAX>)?;
        path.map(|path| path.map_total(Wide::narrowed))
    } else {
        let is_open = |cell: &W| validity::<W>(cell) == Validity::Finite;
        let start = |cell: &W| is_open(cell).then(|| Sum::Exact(cell.clone()));
        let add = |sum: &Sum<W, MAX>, cell: &W| is_open(cell).then(|| sum.plus(cell));
        let lattice = grid.right_down(
            |cell| start(weights.weigh(cell)?.borrow()),
            |sum, _, cell| add(sum, weights.weigh(cell)?.borrow()),
        );
        let path = sweep::<_, TRACE>(&lattice, BestSum)?;
        path.map(|path| path.map_total(Sum::exact))
    };
    found.map(|path| path.ok_or_else(|| overflow_at_corner((grid.rows(), grid.cols())))).transpose()
}

/// The right/down sums of whole numbers. Only a grid with huge cells needs them, so all weight types and
/// closures share one copy of the sweep.
struct WideSums<'a> {
    size: (usize, usize),
    weight: &'a (dyn Fn((usize, usize)) -> Option<Wide> + Sync),
}

impl Lattice for WideSums<'_> {
    type Value = Wide;

    fn size(&self) -> (usize, usize) {
        self.size
    }

    #[inline]
    fn moves(&self) -> &[Move] {
        &[Move::DOWN, Move::RIGHT]
    }

    #[inline]
    fn start(&self, cell: (usize, usize), _: usize) -> Option<Wide> {
        if cell == (0, 0) { (self.weight)(cell) } else { None }
    }

    #[inline]
    fn step(&self, sum: &Wide, _: Move, cell: (usize, usize)) -> Option<Wide> {
        Some(sum.plus((self.weight)(cell)?))
    }
}

fn sweep<L: Lattice, const TRACE: bool>(
    lattice: &L,
    merge: impl Merge<L::Value>,
) -> Result<Option<GridPath<L::Value>>, Error> {
    let sweep = Sweep::new(lattice, merge)?;
    if TRACE { sweep.best_path() } else { Ok(sweep.value()?.map(GridPath::untraced)) }
}

/// What is known of a path's sum in a type that cannot be widened.
#[derive(Clone, PartialEq)]
enum Sum<T, const MAX: bool> {
    Exact(T),
    /// It overflowed, and is known to be worse than this.
    WorseThan(T),
    /// It overflowed, and may be the best.
    Unknown,
}

impl<T: Weight, const MAX: bool> Sum<T, MAX> {
    const WORSE: Ordering = if MAX { Ordering::Less } else { Ordering::Greater };

    fn plus(&self, cell: &T) -> Self {
        let (Self::Exact(sum) | Self::WorseThan(sum)) = self else { return Self::Unknown };
        match (sum.checked_add(cell), self) {
            (Some(sum), Self::Exact(_)) => Self::Exact(sum),
            (Some(bound), _) => Self::WorseThan(bound),
            (None, _) => Self::overflowed(sum, cell),
        }
    }

    /// What is known of `a + b`, which does not fit. It may be known to be worse than the end of a float's range, or
    /// than one of its terms. The tightest of those bounds is kept.
    #[cold]
    fn overflowed(a: &T, b: &T) -> Self {
        let end_of_range =
            layout::greatest_float::<T>().map(|end| layout::of_f64(if MAX { -end } else { end }));
        let terms = if Best::<MAX>::beats(a, b) { [b, a] } else { [a, b] };
        let is_past = |bound: &&T| a.cmp_overflowed_sum(b, bound) == Some(Self::WORSE);
        let bound = end_of_range.iter().chain(terms).find(is_past);
        bound.cloned().map_or(Self::Unknown, Self::WorseThan)
    }

    fn exact(self) -> Option<T> {
        if let Self::Exact(sum) = self { Some(sum) } else { None }
    }
}

/// Of two sums, keeps the one that may be better. So an exact sum is kept only if it is certain to be the best.
struct BestSum;

impl<T: Weight, const MAX: bool> Merge<Sum<T, MAX>> for BestSum {
    fn merge(&self, kept: Sum<T, MAX>, new: Sum<T, MAX>) -> (Sum<T, MAX>, bool) {
        let displaced = match (&kept, &new) {
            (Sum::Unknown, _) => false,
            (_, Sum::Unknown) => true,
            (Sum::WorseThan(bound), Sum::Exact(sum)) => !Best::<MAX>::beats(bound, sum),
            (Sum::Exact(kept) | Sum::WorseThan(kept), Sum::Exact(new) | Sum::WorseThan(new)) => {
                Best::<MAX>::beats(new, kept)
            }
        };
        (if displaced { new } else { kept }, displaced)
    }
}
