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

/// Checks that there is memory for the first `rows` rows: a `Row` for each, and a `Cell` for each
/// cell of its band.
pub(super) fn ensure_rows<Row, Cell, const STATES: usize>(
    lattice: &impl Lattice<STATES>,
    rows: usize,
) -> Result<(), Error> {
    let what = || format!("a table of {rows} rows of up to {} cells", lattice.size().1);
    let index_bytes = memory::bytes_of::<Row>(rows, 1);
    // Asked first, because an absurd number of rows would take too long to add up.
    memory::ensure(index_bytes, what)?;
    let row_bytes = |row| memory::bytes_of::<Cell>(1, band_of(lattice, row).len());
    memory::ensure((0..rows).map(row_bytes).fold(index_bytes, u128::saturating_add), what)
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Banded<T> {
    /// For each row, its first column and where its items are.
    rows: Vec<(usize, Range<usize>)>,
    items: Vec<T>,
}

impl<T: Clone> Banded<T> {
    pub(super) fn new<const STATES: usize>(
        lattice: &impl Lattice<STATES>,
        blank: T,
    ) -> Result<Self, Error> {
        let (rows, cols) = lattice.size();
        let rows = if cols == 0 { 0 } else { rows };
        ensure_rows::<(usize, Range<usize>), T, STATES>(lattice, rows)?;

        let mut len = 0;
        let place = |row| {
            let band = band_of(lattice, row);
            len += band.len();
            (band.start, len - band.len()..len)
        };
        let rows = memory::collect((0..rows).map(place))?;
        Ok(Self { rows, items: memory::filled(blank, len)? })
    }
}

impl<T> Banded<T> {
    pub(super) fn get(&self, (row, col): (usize, usize)) -> Option<&T> {
        let (first_col, items) = self.rows.get(row)?;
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
