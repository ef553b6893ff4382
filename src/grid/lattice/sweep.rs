//! The sweep: it computes every row of a lattice in turn, and holds only the rows that a move can reach.

use std::ops::Range;

use super::Lattice;
use super::banded::{Banded, ensure_rows};
use super::cell::Record;
use super::merge::Merge;
use super::moves::Reach;
use super::segment::Segment;
use super::tile::{Block, Strip};
use super::wavefront::{self, Tiling};
use crate::Error;
use crate::kernel::Simd;

/// A lattice, the way its paths merge, and the tiles to compute it in.
pub(super) struct Sweep<'a, L, M, const STATES: usize> {
    pub(super) lattice: &'a L,
    pub(super) merge: M,
    pub(super) reach: Reach,
    pub(super) tiling: Tiling,
    pub(super) simd: Simd,
    /// The number of rows to sweep, which is zero if they have no columns.
    pub(super) rows: usize,
    /// The number of columns to sweep.
    pub(super) cols: usize,
    /// The width of the band in the middle row, which is taken to be typical.
    pub(super) width: usize,
}

impl<'a, L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize> Sweep<'a, L, M, STATES> {
    pub(super) fn new(lattice: &'a L, merge: M) -> Result<Self, Error> {
        const { assert!(STATES > 0, "a lattice needs a state for its paths to start in") };
        lattice.moves().iter().try_for_each(|step| step.validate(STATES))?;
        let (rows, cols) = lattice.size();
        let rows = if cols == 0 { 0 } else { rows };
        // No rows are kept for a move that is longer than the lattice.
        let downs = lattice.moves().iter().map(|step| step.down).filter(|&down| down < rows);
        let reach = Reach { down: downs.max().unwrap_or(0), ..Reach::of(lattice.moves()) };
        let width = if rows == 0 { 0 } else { clip(lattice.band(rows / 2), cols).len() };
        let mut tiling = Tiling::new((rows, cols), width);
        if reach.left > 0 {
            // A move to the left would need the next strip before this one.
            tiling.strip_cols = usize::MAX;
        }
        Ok(Self { lattice, merge, reach, tiling, simd: Simd::detect(), rows, cols, width })
    }

    /// The columns of `row` that are swept.
    #[inline]
    pub(super) fn band(&self, row: usize) -> Range<usize> {
        clip(self.lattice.band(row), self.cols)
    }

    /// The merged value of all paths from a start to an end.
    pub(super) fn value(&self) -> Result<Option<L::Value>, Error> {
        let mut strips = self.strips()?;
        self.run::<()>(&mut strips, 0..self.rows, &mut [])?;
        Ok(strips.pop().and_then(|strip| strip.end).map(|end| end.value))
    }

    /// The strips as they are before the first row.
    pub(super) fn strips(&self) -> Result<Vec<Strip<L::Value, STATES>>, Error> {
        if self.reach.down > 1 {
            // Rows are allocated one by one, so they could use up the memory and leave none for the threads.
            let (held, band) = (0..self.reach.down + 1, |row| self.band(row));
            ensure_rows::<Segment<L::Value, STATES>, [(L::Value, bool); STATES]>(held, band)?;
        }
        let held_rows = self.reach.down.max(1) + 1 + usize::from(self.goes_in_pairs());
        let mut strips = Vec::with_capacity(1);
        for cols in self.tiling.strips(self.cols) {
            strips.push(Strip::new(cols, held_rows)?);
        }
        Ok(strips)
    }

    /// Takes the strips through their next `rows`, and returns a record of each cell in the band of those rows.
    /// A cell that no path reaches has `blank`.
    pub(super) fn record<N: Record<L::Value, STATES> + Clone>(
        &self,
        strips: &mut [Strip<L::Value, STATES>],
        rows: Range<usize>,
        blank: N,
    ) -> Result<Banded<N>, Error> {
        let mut records = Banded::new(rows.clone(), |row| self.band(row), blank)?;
        self.run(strips, rows, &mut records.items)?;
        Ok(records)
    }

    /// Takes the strips through their next `rows`. Unless `N` is `()`, `records` has one for each cell in the band
    /// of those rows.
    pub(super) fn run<N: Record<L::Value, STATES>>(
        &self,
        strips: &mut [Strip<L::Value, STATES>],
        rows: Range<usize>,
        mut records: &mut [N],
    ) -> Result<(), Error> {
        let mut blocks = self.tiling.blocks(rows).map(|rows| {
            let len =
                if N::IS_KEPT { rows.clone().map(|row| self.band(row).len()).sum() } else { 0 };
            let records = records.split_off_mut(..len).unwrap_or_default();
            Block { rows, records, carried: Vec::new(), outcome: Ok(()) }
        });
        let advance = |strip: &mut _, block: &mut _| self.run_tile(strip, block);
        wavefront::run(strips, &mut blocks, &advance, |block| block.outcome)
    }
}

/// The part of a band that lies in the first `cols` columns.
#[inline]
fn clip(band: Range<usize>, cols: usize) -> Range<usize> {
    let end = band.end.min(cols);
    band.start.min(end)..end
}
