//! Storage for one item per cell of a band.

use std::ops::Range;

use crate::Error;
use crate::support::memory;

/// Checks that there is memory for some rows: a `Header` for each, and a `Cell` for each cell of its band.
pub(super) fn ensure_rows<Header, Cell>(
    rows: Range<usize>,
    band: impl Fn(usize) -> Range<usize>,
) -> Result<(), Error> {
    let middle = rows.start + rows.len() / 2;
    let what = || format!("a table of {} rows of {} cells", rows.len(), band(middle).len());
    let index_bytes = memory::bytes_of::<Header>(rows.len(), 1);
    // Asked first, because an absurd number of rows would take too long to add up.
    memory::ensure(index_bytes, what)?;
    let row_bytes = |row| memory::bytes_of::<Cell>(1, band(row).len());
    memory::ensure(rows.clone().map(row_bytes).fold(index_bytes, u128::saturating_add), what)
}

/// A row's first column, and where its items are.
type RowSpan = (usize, Range<usize>);

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Banded<T> {
    first_row: usize,
    rows: Vec<RowSpan>,
    /// Those of all rows, one row after another.
    pub(super) items: Vec<T>,
}

impl<T: Clone> Banded<T> {
    /// The memory that a row of `len` cells takes.
    pub(super) fn row_bytes(len: usize) -> u128 {
        memory::bytes_of::<T>(1, len) + size_of::<RowSpan>() as u128
    }

    pub(super) fn new(
        rows: Range<usize>,
        band: impl Fn(usize) -> Range<usize>,
        blank: T,
    ) -> Result<Self, Error> {
        ensure_rows::<RowSpan, T>(rows.clone(), &band)?;
        let (first_row, mut len) = (rows.start, 0);
        let place = |row| {
            let band = band(row);
            len += band.len();
            (band.start, len - band.len()..len)
        };
        let rows = memory::collect(rows.map(place))?;
        // Blank arrivals are zeros, so the cells that no path reaches take no pages.
        let items = memory::zeroed(blank, len, || format!("a table of {len} cells"))?;
        Ok(Self { first_row, rows, items })
    }

    pub(super) fn get(&self, (row, col): (usize, usize)) -> Option<&T> {
        let (first_col, items) = self.rows.get(row.checked_sub(self.first_row)?)?;
        self.items[items.clone()].get(col.checked_sub(*first_col)?)
    }
}
