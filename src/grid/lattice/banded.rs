//! Storage for one item per cell of a band.

use std::mem;
use std::ops::Range;

use super::Lattice;
use crate::Error;
use crate::support::memory;

/// The band of `row`, cut to the lattice.
pub(super) fn band_of<const STATES: usize>(
    lattice: &impl Lattice<STATES>,
    row: usize,
) -> Range<usize> {
    let band = lattice.band(row);
    let end = band.end.min(lattice.size().1);
    band.start.min(end)..end
}

/// Checks that there is memory for some rows: a `RowSpan` for each, and a `Cell` for each cell of its band.
pub(super) fn ensure_rows<RowSpan, Cell>(
    rows: Range<usize>,
    band: impl Fn(usize) -> Range<usize>,
) -> Result<(), Error> {
    let what = || {
        format!(
            "a table of {} rows of {} cells",
            rows.len(),
            band(rows.start + rows.len() / 2).len()
        )
    };
    let index_bytes = memory::bytes_of::<RowSpan>(rows.len(), 1);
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
    items: Vec<T>,
}

impl<T: Clone> Banded<T> {
    pub(super) const ROW_BYTES: u128 = size_of::<RowSpan>() as u128;

    pub(super) fn new<const STATES: usize>(
        lattice: &impl Lattice<STATES>,
        blank: T,
    ) -> Result<Self, Error> {
        let (rows, cols) = lattice.size();
        Self::of_rows(0..if cols == 0 { 0 } else { rows }, |row| band_of(lattice, row), blank)
    }

    pub(super) fn of_rows(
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
        Ok(Self { first_row, rows, items: memory::filled(blank, len)? })
    }
}

impl<T> Banded<T> {
    pub(super) fn get(&self, (row, col): (usize, usize)) -> Option<&T> {
        let (first_col, items) = self.rows.get(row.checked_sub(self.first_row)?)?;
        self.items[items.clone()].get(col.checked_sub(*first_col)?)
    }

    pub(super) fn rows_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let mut rest = self.items.as_mut_slice();
        self.rows.iter().map(move |(_, items)| {
            let row;
            (row, rest) = mem::take(&mut rest).split_at_mut(items.len());
            row
        })
    }
}
