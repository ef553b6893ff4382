//! The one sweep: every row of a lattice in turn, holding only the rows that a move can reach.

use std::collections::VecDeque;
use std::ops::Range;
use std::{array, iter};

use super::Lattice;
use super::banded::{band_of, ensure_rows};
use super::merge::{Merge, Stored};
use super::moves::Reach;
use super::row::{CellRecord, RowSegment, RowSweep};
use super::wavefront::{self, Tiling};
use crate::Error;
use crate::support::memory;

/// The merged value of the paths that reach an end, and where the best of them ends.
#[derive(Debug, PartialEq)]
pub(super) struct End<V> {
    pub(super) value: V,
    pub(super) cell: (usize, usize),
    pub(super) state: usize,
}

/// A lattice, the way its paths merge, and the tiles to compute it in.
pub(super) struct Sweep<'a, L, M, const STATES: usize> {
    pub(super) lattice: &'a L,
    pub(super) merge: M,
    pub(super) reach: Reach,
    pub(super) tiling: Tiling,
}

/// Some columns, and their latest rows with the nearest first.
struct Strip<V, H, const STATES: usize> {
    cols: Range<usize>,
    above: VecDeque<RowSegment<H, STATES>>,
    /// The ends of all finished rows. Only the last strip has any.
    end: Option<End<V>>,
}

/// Some rows on their way through the strips. A failure removes its row and those below.
struct Block<'a, V, H, N, const STATES: usize> {
    rows: Vec<PartialRow<'a, V, H, N, STATES>>,
    failure: Option<Error>,
}

/// What one row carries from strip to strip.
struct PartialRow<'a, V, H, N, const STATES: usize> {
    row: usize,
    /// One per cell of the band, or none.
    records: &'a mut [N],
    /// The finished cells from which a move reaches the next strip.
    edge: RowSegment<H, STATES>,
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
        Ok(Self { lattice, merge, reach, tiling })
    }

    /// The merged value of all paths from a start to an end.
    pub(super) fn value(&self) -> Result<Option<L::Value>, Error> {
        Ok(self.run::<()>(iter::empty())?.map(|end| end.value))
    }

    /// Sweeps the lattice and fills `records`, which yields a slice for the band of each row.
    pub(super) fn run<'n, N: CellRecord<L::Value, STATES> + 'n>(
        &self,
        mut records: impl Iterator<Item = &'n mut [N]> + Send,
    ) -> Result<Option<End<L::Value>>, Error> {
        let (rows, cols) = self.lattice.size();
        if rows == 0 || cols == 0 {
            return Ok(None);
        }
        // Row by row, a long move could use up the memory in pieces and leave none for the threads.
        ensure_rows::<RowSegment<M::Stored, STATES>, [M::Stored; STATES], STATES>(
            self.lattice,
            self.reach.down + 1,
        )?;
        let mut strips: Vec<_> = self
            .tiling
            .strips(cols)
            .map(|cols| Strip { cols, above: VecDeque::new(), end: None })
            .collect();
        let mut begin = |row| PartialRow {
            row,
            records: records.next().unwrap_or_default(),
            edge: RowSegment::default(),
            end: None,
        };
        let block = |rows: Range<usize>| match memory::collect(rows.map(&mut begin)) {
            Ok(rows) => Block { rows, failure: None },
            Err(error) => Block { rows: Vec::new(), failure: Some(error) },
        };

        wavefront::run(
            &mut strips,
            &mut self.tiling.blocks(rows).map(block),
            &|strip, block| self.advance(strip, block),
            |block| block.failure.map_or(Ok(()), Err),
        )?;
        Ok(strips.pop().and_then(|strip| strip.end))
    }

    fn advance<N: CellRecord<L::Value, STATES>>(
        &self,
        strip: &mut Strip<L::Value, M::Stored, STATES>,
        block: &mut Block<L::Value, M::Stored, N, STATES>,
    ) {
        for (index, row) in block.rows.iter_mut().enumerate() {
            if let Err(error) = self.advance_row(strip, row) {
                block.rows.truncate(index);
                block.failure = Some(error);
                return;
            }
        }
    }

    fn advance_row<N: CellRecord<L::Value, STATES>>(
        &self,
        strip: &mut Strip<L::Value, M::Stored, STATES>,
        partial: &mut PartialRow<L::Value, M::Stored, N, STATES>,
    ) -> Result<(), Error> {
        let (row, band) = (partial.row, band_of(self.lattice, partial.row));
        let cols = band.start.max(strip.cols.start)..band.end.min(strip.cols.end);
        let spare = if strip.above.len() > self.reach.down { strip.above.pop_back() } else { None };
        let mut current = spare.unwrap_or_default();
        let given = lay_out(&mut current, &mut partial.edge, &cols)?;

        let records = partial.records.get_mut(cols.start - band.start..).unwrap_or_default();
        let row_sweep = RowSweep { lattice: self.lattice, merge: &self.merge, row };
        row_sweep.fill(&strip.above, &mut current, given, records)?;
        self.merge_ends(&mut partial.end, (row, cols.start), &current.slots[given..]);

        if strip.cols.end < self.lattice.size().1 {
            let edge = &mut partial.edge;
            edge.first_col = strip.cols.end.saturating_sub(self.reach.right).max(current.first_col);
            let reaching = current.slots.iter().skip(edge.first_col - current.first_col);
            memory::extend(&mut edge.slots, reaching.cloned())?;
        } else if let Some(end) = partial.end.take() {
            self.merge_end(&mut strip.end, end);
        }
        let kept = strip.above.len() + 1;
        strip
            .above
            .try_reserve(1)
            .map_err(|_| memory::refusal::<RowSegment<M::Stored, STATES>>(kept))?;
        strip.above.push_front(current);
        Ok(())
    }

    /// Merges into `end` the values of those `slots` where paths may end.
    fn merge_ends(
        &self,
        end: &mut Option<End<L::Value>>,
        (row, first_col): (usize, usize),
        slots: &[[M::Stored; STATES]],
    ) {
        let cols = first_col..first_col + slots.len();
        if !has_end(self.lattice, row, cols.clone()) {
            return;
        }
        for (slot, col) in slots.iter().zip(cols) {
            for (state, value) in slot.iter().enumerate() {
                if let Some(value) = value.get()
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
fn has_end<const STATES: usize>(
    lattice: &impl Lattice<STATES>,
    row: usize,
    cols: Range<usize>,
) -> bool {
    for col in cols {
        for state in 0..STATES {
            if lattice.is_end((row, col), state) {
                return true;
            }
        }
    }
    false
}

/// Moves the cells of `edge` into `segment`, makes room for `cols` after them, and returns their number.
fn lay_out<V, H: Stored<V>, const STATES: usize>(
    segment: &mut RowSegment<H, STATES>,
    edge: &mut RowSegment<H, STATES>,
    cols: &Range<usize>,
) -> Result<usize, Error> {
    let given = edge.slots.len();
    let len = given + cols.len();
    let extra = len.saturating_sub(segment.slots.len());
    memory::reserve(&mut segment.slots, extra)?;
    segment.slots.resize_with(len, || array::from_fn(|_| H::new(None)));
    segment.slots[..given].swap_with_slice(&mut edge.slots);
    edge.slots.clear();
    segment.first_col = if given == 0 { cols.start } else { edge.first_col };
    Ok(given)
}
