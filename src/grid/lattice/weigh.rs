//! Where the sums on a grid get the weight of a cell.

use std::borrow::Borrow;

use crate::Weight;

/// Gives each cell a weight, or `None` for a wall.
pub(super) trait Weigh<T>: Sync {
    type Weight: Weight;

    /// Whether weighing is more than reading the cell.
    const COMPUTES: bool;

    fn weigh(&self, cell: &T) -> Option<impl Borrow<Self::Weight>>;
}

/// Each cell is its own weight. Unlike a closure, this lends it, so big numbers are not cloned.
pub(super) struct Itself;

impl<T: Weight> Weigh<T> for Itself {
    type Weight = T;

    const COMPUTES: bool = false;

    #[inline(always)]
    fn weigh(&self, cell: &T) -> Option<impl Borrow<T>> {
        Some(cell)
    }
}

impl<T, W: Weight, F: Fn(&T) -> Option<W> + Sync> Weigh<T> for F {
    type Weight = W;

    const COMPUTES: bool = true;

    #[inline(always)]
    fn weigh(&self, cell: &T) -> Option<impl Borrow<W>> {
        self(cell)
    }
}
