//! The one sweep: every row of a lattice in turn, holding only the rows that a move can reach.

mod tile;

use std::iter;
use std::ops::Range;

use super::Lattice;
use super::banded::{band_of, ensure_rows};
use super::cell::CellRecord;
use super::merge::Merge;
use super::moves::Reach;
use super::segment::RowSegment;
use super::wavefront::{self, Tiling};
use crate::Error;
use crate::kernel::Simd;
use tile::Block;
pub(super) use tile::Strip;

/// The merged value of the paths that reach an end, and where the best of them ends.
#[derive(Debug, PartialEq)]
pub(super) struct End<V> {
    pub(super) value: V,
    pub(super) cell: (usize, usize),
    pub(super) state: usize,
}

/// A lattice, the way its paths merge, and the tiles to compute it in.
pub(crate) struct Sweep<'a, L, M, const STATES: usize> {
    pub(super) lattice: &'a L,
    pub(super) merge: M,
    pub(super) reach: Reach,
    pub(super) tiling: Tiling,
    pub(super) simd: Simd,
    /// The columns that are swept.
    pub(super) cols: usize,
    /// That of the band in the middle row.
    pub(super) width: usize,
}

impl<'a, L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize> Sweep<'a, L, M, STATES> {
    pub(super) fn new(lattice: &'a L, merge: M) -> Result<Self, Error> {
        const { assert!(STATES > 0, "a lattice needs a state for its paths to start in") };
        lattice.moves().iter().try_for_each(|step| step.validate(STATES))?;
        let (rows, cols) = lattice.size();
        // No rows are kept for a move that is longer than the lattice.
        let downs = lattice.moves().iter().map(|step| step.down).filter(|&down| down < rows);
        let reach = Reach { down: downs.max().unwrap_or(0), ..Reach::of(lattice.moves()) };
        let width = if rows == 0 { 0 } else { band_of(lattice, rows / 2).len() };
        let mut tiling = Tiling::new((rows, cols), width);
        if reach.left > 0 {
            // A move to the left would need the next strip before this one.
            tiling.strip_cols = usize::MAX;
        }
        Ok(Self { lattice, merge, reach, tiling, simd: Simd::detect(), cols, width })
    }

    /// The merged value of all paths from a start to an end.
    pub(super) fn value(&self) -> Result<Option<L::Value>, Error> {
        Ok(self.run::<()>(iter::empty())?.map(|end| end.value))
    }

    /// Sweeps the lattice and fills `records`, which yields a slice for the band of each row.
    pub(super) fn run<'n, N: CellRecord<L::Value, STATES> + 'n>(
        &self,
        records: impl Iterator<Item = &'n mut [N]> + Send,
    ) -> Result<Option<End<L::Value>>, Error> {
        let (rows, cols) = self.lattice.size();
        if rows == 0 || cols == 0 {
            return Ok(None);
        }
        if self.tiling.strip_cols >= cols && self.reach.down <= 1 {
            let mut strips = [Strip::new(0..cols)];
            self.run_rows(&mut strips, 0..rows, records)?;
            return Ok(strips[0].end.take());
        }
        let mut strips = self.strips()?;
        self.run_rows(&mut strips, 0..rows, records)?;
        Ok(strips.pop().and_then(|strip| strip.end))
    }

    /// The state before the first row.
    pub(super) fn strips(&self) -> Result<Vec<Strip<L::Value, STATES>>, Error> {
        // Row by row, a long move could use up the memory in pieces and leave none for the threads.
        ensure_rows::<RowSegment<L::Value, STATES>, [(L::Value, bool); STATES]>(
            0..self.reach.down + 1,
            |row| self.band(row),
        )?;
        Ok(self.tiling.strips(self.cols).map(Strip::new).collect())
    }

    #[inline]
    pub(super) fn band(&self, row: usize) -> Range<usize> {
        let band = band_of(self.lattice, row);
        band.start.min(self.cols)..band.end.min(self.cols)
    }

    /// Takes the strips through the rows that come next.
    pub(super) fn run_rows<'n, N: CellRecord<L::Value, STATES> + 'n>(
        &self,
        strips: &mut [Strip<L::Value, STATES>],
        rows: Range<usize>,
        mut records: impl Iterator<Item = &'n mut [N]> + Send,
    ) -> Result<(), Error> {
        let is_shared = strips.len() > 1;
        wavefront::run(
            strips,
            &mut self.tiling.blocks(rows).map(|rows| Block::new(rows, &mut records, is_shared)),
            &|strip, block| self.run_tile(strip, block),
            |block| block.failure.map_or(Ok(()), Err),
        )
    }
}
