//! The one sweep: every row of a lattice in turn, holding only the rows that a move can reach.

use std::collections::VecDeque;
use std::iter;
use std::ops::Range;

use super::Lattice;
use super::banded::{band_of, ensure_rows};
use super::cell::CellRecord;
use super::merge::Merge;
use super::moves::Reach;
use super::row::{Above, OpenRow, RowSweep};
use super::segment::{RowSegment, Slot};
use super::wavefront::{self, Tiling};
use crate::Error;
use crate::kernel::Simd;
use crate::support::memory;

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
}

/// Some columns, and their latest rows with the nearest first.
pub(super) struct Strip<V, const STATES: usize> {
    pub(super) cols: Range<usize>,
    above: VecDeque<RowSegment<V, STATES>>,
    /// The ends of all finished rows. Only the last strip has any.
    pub(super) end: Option<End<V>>,
}

impl<V: Clone, const STATES: usize> Strip<V, STATES> {
    /// A copy without the ends.
    pub(super) fn try_clone(&self) -> Result<Self, Error> {
        let above = self.above.iter().map(RowSegment::try_clone).collect::<Result<_, _>>()?;
        Ok(Self { cols: self.cols.clone(), above, end: None })
    }
}

/// Some rows on their way through the strips. A failure removes its row and those below.
struct Block<'a, V, N, const STATES: usize> {
    rows: Vec<PartialRow<'a, V, N, STATES>>,
    failure: Option<Error>,
}

struct PartialRow<'a, V, N, const STATES: usize> {
    /// One per cell of the band, or none.
    records: &'a mut [N],
    carried: Carried<V, STATES>,
}

type Opened<'a, V, N, const STATES: usize> =
    (&'a mut Carried<V, STATES>, OpenRow<'a, V, N, STATES>);

/// What one row carries from strip to strip.
struct Carried<V, const STATES: usize> {
    row: usize,
    /// The finished cells from which a move reaches the next strip, and the column of the first.
    edge: Vec<Slot<V, STATES>>,
    edge_col: usize,
    /// Kept per row so that the order of merging does not depend on the tiles.
    end: Option<End<V>>,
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
        Ok(Self { lattice, merge, reach, tiling, simd: Simd::detect(), cols })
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
        let strip = |cols| Strip { cols, above: VecDeque::new(), end: None };
        Ok(self.tiling.strips(self.cols).map(strip).collect())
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
        let mut begin = |row| PartialRow {
            records: records.next().unwrap_or_default(),
            carried: Carried { row, edge: Vec::new(), edge_col: 0, end: None },
        };
        let block = |rows: Range<usize>| match memory::collect(rows.map(&mut begin)) {
            Ok(rows) => Block { rows, failure: None },
            Err(error) => Block { rows: Vec::new(), failure: Some(error) },
        };

        wavefront::run(
            strips,
            &mut self.tiling.blocks(rows).map(block),
            &|strip, block| self.advance(strip, block),
            |block| block.failure.map_or(Ok(()), Err),
        )
    }

    fn advance<N: CellRecord<L::Value, STATES>>(
        &self,
        strip: &mut Strip<L::Value, STATES>,
        block: &mut Block<L::Value, N, STATES>,
    ) {
        let mut finished = 0;
        let outcome = block.rows.chunks_mut(2).try_for_each(|rows| match rows {
            [upper, lower] if const { STATES == 1 } && self.row_sweep(0).goes_in_pairs() => {
                let (mut upper, mut lower) = (self.open(strip, upper)?, self.open(strip, lower)?);
                let above = Above { nearest: strip.above.front(), all: &strip.above };
                self.row_sweep(upper.0.row).begin_pair(&above, &mut upper.1, &mut lower.1);
                self.close(strip, upper.0, upper.1).map(|()| finished += 1)?;
                self.close(strip, lower.0, lower.1).map(|()| finished += 1)
            }
            rows => rows.iter_mut().try_for_each(|partial| {
                let (carried, row) = self.open(strip, partial)?;
                self.close(strip, carried, row).map(|()| finished += 1)
            }),
        });
        if let Err(error) = outcome {
            block.rows.truncate(finished);
            block.failure = Some(error);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn row_sweep(&self, row: usize) -> RowSweep<'_, L, M, STATES> {
        RowSweep { lattice: self.lattice, merge: &self.merge, simd: self.simd, row }
    }

    /// Lays out the part of a row that is in a strip, after the cells that it has brought along.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open<'r, N>(
        &self,
        strip: &mut Strip<L::Value, STATES>,
        PartialRow { records, carried }: &'r mut PartialRow<L::Value, N, STATES>,
    ) -> Result<Opened<'r, L::Value, N, STATES>, Error> {
        let band = self.band(carried.row);
        let cols = band.start.max(strip.cols.start)..band.end.min(strip.cols.end);
        let spare = if strip.above.len() > self.reach.down { strip.above.pop_back() } else { None };
        let (mut cells, given) = (spare.unwrap_or_default(), carried.edge.len());
        let first_col = if given == 0 { cols.start } else { carried.edge_col };
        cells.lay_out(first_col..first_col + given + cols.len())?;
        if given > 0 {
            carried
                .edge
                .drain(..)
                .enumerate()
                .for_each(|(index, mut slot)| cells.set(index, &mut slot));
        }
        let records = records.get_mut(cols.start - band.start..).unwrap_or_default();
        Ok((carried, OpenRow { cells, given, done: given, records }))
    }

    /// Computes what is left of a row, and makes it the nearest above.
    fn close<N: CellRecord<L::Value, STATES>>(
        &self,
        strip: &mut Strip<L::Value, STATES>,
        partial: &mut Carried<L::Value, STATES>,
        mut row: OpenRow<'_, L::Value, N, STATES>,
    ) -> Result<(), Error> {
        let Range { start: first_col, end } = row.cells.cols();
        if row.done < row.cells.len() {
            let above = Above { nearest: strip.above.front(), all: &strip.above };
            self.row_sweep(partial.row).fill(&above, &mut row, end)?;
        }
        let current = row.cells;
        self.merge_ends(&mut partial.end, partial.row, first_col + row.given..end, &current);

        if strip.cols.end < self.cols {
            partial.edge_col = strip.cols.end.saturating_sub(self.reach.right).max(first_col);
            let reaching = partial.edge_col - first_col..current.len();
            memory::extend(&mut partial.edge, reaching.map(|index| current.slot(index)))?;
        } else if let Some(end) = partial.end.take() {
            self.merge_end(&mut strip.end, end);
        }
        let kept = strip.above.len() + 1;
        strip
            .above
            .try_reserve(1)
            .map_err(|_| memory::refusal::<RowSegment<L::Value, STATES>>(kept))?;
        strip.above.push_front(current);
        Ok(())
    }

    /// Merges into `end` the values in those `cols` where paths may end.
    fn merge_ends(
        &self,
        end: &mut Option<End<L::Value>>,
        row: usize,
        cols: Range<usize>,
        segment: &RowSegment<L::Value, STATES>,
    ) {
        if !may_have_end(self.lattice, row, cols.clone()) {
            return;
        }
        for col in cols {
            for state in 0..STATES {
                if let Some(value) = segment.get(col - segment.first_col, state)
                    && self.lattice.is_end((row, col), state)
                {
                    self.merge_end(end, End { value: value.clone(), cell: (row, col), state });
                }
            }
        }
    }

    fn merge_end(&self, end: &mut Option<End<L::Value>>, new: End<L::Value>) {
        *end = Some(match end.take() {
            None => new,
            Some(kept) => match self.merge.merge(kept.value, new.value) {
                (value, true) => End { value, ..new },
                (value, false) => End { value, ..kept },
            },
        });
    }
}

/// Alone and as plain loops, this is simple enough for the compiler to dismiss a whole row by its number.
#[inline(never)]
fn may_have_end<const STATES: usize>(
    lattice: &impl Lattice<STATES>,
    row: usize,
    cols: Range<usize>,
) -> bool {
    // The last row nearly always has one, and ruling it out here lets the default `is_end` fold away.
    if row + 1 == lattice.size().0 {
        return true;
    }
    for col in cols {
        for state in 0..STATES {
            if lattice.is_end((row, col), state) {
                return true;
            }
        }
    }
    false
}
