//! One tile: the rows of a block, within the columns of a strip.

use std::ops::Range;

use super::Lattice;
use super::cell::{Record, Slot};
use super::merge::{End, Merge};
use super::row::{Above, OpenRow};
use super::run::LEAST_WIDE_COLS;
use super::segment::Segment;
use super::sweep::Sweep;
use crate::Error;
use crate::support::memory;

/// Some columns, and the latest rows that were computed in them.
pub(super) struct Strip<V, const STATES: usize> {
    pub(super) cols: Range<usize>,
    /// The row to compute next.
    pub(super) row: usize,
    /// A ring, in which each row is followed by the one above it. A new row overwrites the oldest.
    pub(super) ring: Vec<Segment<V, STATES>>,
    /// The place of the latest row in the ring.
    pub(super) latest: usize,
    /// The merged ends of all finished rows. Only the last strip has them.
    pub(super) end: Option<End<V>>,
}

impl<V: Clone, const STATES: usize> Strip<V, STATES> {
    pub(super) fn new(cols: Range<usize>, held_rows: usize) -> Result<Self, Error> {
        let mut ring = memory::with_capacity(held_rows)?;
        ring.resize_with(held_rows, Segment::new);
        Ok(Self { cols, row: 0, ring, latest: 0, end: None })
    }

    /// A copy without the ends.
    pub(super) fn try_clone(&self) -> Result<Self, Error> {
        let mut ring = memory::with_capacity(self.ring.len())?;
        for segment in &self.ring {
            ring.push(segment.try_clone()?);
        }
        Ok(Self { cols: self.cols.clone(), ring, end: None, ..*self })
    }
}

/// Some rows on their way through the strips.
pub(super) struct Block<'a, V, N, const STATES: usize> {
    /// An error removes its own row and those below. A later strip can then only replace it by an earlier error.
    pub(super) rows: Range<usize>,
    /// One for each cell in the band of these rows, if records are kept.
    pub(super) records: &'a mut [N],
    /// One for each row, if there are several strips.
    pub(super) carried: Vec<Carried<V, STATES>>,
    pub(super) outcome: Result<(), Error>,
}

/// What one row carries from strip to strip.
#[derive(Clone)]
pub(super) struct Carried<V, const STATES: usize> {
    /// The finished cells from which a move reaches the next strip, each with its column.
    edge: Vec<(usize, Slot<V, STATES>)>,
    /// The merged ends of this row so far. Merging them row by row makes their order independent of the tiles.
    end: Option<End<V>>,
}

/// The parts of a [`Block`] that belong to the rows which a tile has not opened yet.
pub(super) type Unopened<'a, V, N, const STATES: usize> =
    (&'a mut [N], &'a mut [Carried<V, STATES>]);

impl<V: Clone + PartialEq, L: Lattice<STATES, Value = V>, M: Merge<V>, const STATES: usize>
    Sweep<'_, L, M, STATES>
{
    /// Takes a strip through the rows of a block, unless an error has stopped it above them.
    pub(super) fn run_tile<N: Record<V, STATES>>(
        &self,
        strip: &mut Strip<V, STATES>,
        block: &mut Block<V, N, STATES>,
    ) {
        if strip.row != block.rows.start {
            return;
        }
        let outcome = self.with_array_vectors(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || self.take_rows(strip, block),
        );
        if outcome.is_err() {
            (block.rows.end, block.outcome) = (strip.row, outcome);
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_rows<N: Record<V, STATES>>(
        &self,
        strip: &mut Strip<V, STATES>,
        Block { rows, records, carried, .. }: &mut Block<V, N, STATES>,
    ) -> Result<(), Error> {
        let is_shared = self.tiling.strip_cols < self.cols;
        if is_shared {
            memory::resize(carried, rows.len(), Carried { edge: Vec::new(), end: None })?;
        }
        let (mut unopened, mut empty_rows) = ((&mut **records, &mut carried[..]), 0);
        let mut is_narrow = !is_shared && self.width < LEAST_WIDE_COLS;
        while strip.row < rows.end {
            if self.has_runs() && is_narrow && strip.ring[strip.latest].is_whole() {
                // If not even one row suits the shortcut, more tries would most likely be wasted.
                is_narrow = self.take_narrow_rows(strip, rows.end, &mut unopened)?;
                continue;
            }
            if const { STATES == 1 && Self::HAS_SMALL_VALUES }
                && self.goes_in_pairs()
                && strip.ring[strip.latest].len >= LEAST_WIDE_COLS
                && strip.row + 1 < rows.end
            {
                self.take_pair(strip, &mut unopened)?;
                continue;
            }
            strip.latest = strip.latest.checked_sub(1).unwrap_or(strip.ring.len() - 1);
            let (older, rest) = strip.ring.split_at_mut(strip.latest);
            let (cells, newer) = rest.split_first_mut().expect("the place is in the ring");
            let mut row = self.open(strip.row, &strip.cols, cells, &mut unopened)?;
            self.fill(Above { newer, older }, &mut row, usize::MAX)?;
            empty_rows = if row.cells.len == 0 { empty_rows + 1 } else { 0 };
            self.close(row, strip.cols.end, &mut strip.end)?;
            strip.row += 1;
            // No move reaches across so many empty rows, so only a start can bring a path back.
            if empty_rows >= strip.ring.len() && !is_shared && !N::IS_KEPT {
                strip.row = self.next_start(strip.row..rows.end);
            }
        }
        Ok(())
    }

    /// Computes the next two rows: together as far as that works, and then the rest of each alone.
    #[inline(never)]
    fn take_pair<N: Record<V, STATES>>(
        &self,
        strip: &mut Strip<V, STATES>,
        unopened: &mut Unopened<'_, V, N, STATES>,
    ) -> Result<(), Error> {
        strip.ring.rotate_left(strip.latest);
        strip.latest = 1;
        let [above, lower, upper] = &mut strip.ring[..] else { unreachable!("pairs hold 3 rows") };
        let mut upper_row = self.open(strip.row, &strip.cols, upper, unopened)?;
        let mut lower_row = self.open(strip.row + 1, &strip.cols, lower, unopened)?;
        self.begin_pair(above, &mut upper_row, &mut lower_row);
        self.fill_below(above, &mut upper_row, usize::MAX)?;
        self.close(upper_row, strip.cols.end, &mut strip.end)?;
        strip.row += 1;
        self.fill_below(upper, &mut lower_row, usize::MAX)?;
        self.close(lower_row, strip.cols.end, &mut strip.end)?;
        strip.row += 1;
        Ok(())
    }

    /// The first of `rows` in which a path starts, or else their end. For most lattices the compiler removes the loop.
    #[inline(never)]
    fn next_start(&self, rows: Range<usize>) -> usize {
        let has_start = |&row: &usize| !self.starts(row, self.band(row)).is_empty();
        (rows.start.max(1)..rows.end).find(has_start).unwrap_or(rows.end)
    }

    /// Prepares the part of a row that lies in a strip. Its `cells` begin with those carried from the last strip.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open<'r, 'b: 'r, N: Record<V, STATES>>(
        &self,
        index: usize,
        strip: &Range<usize>,
        cells: &'r mut Segment<V, STATES>,
        (records, carried): &mut Unopened<'b, V, N, STATES>,
    ) -> Result<OpenRow<'r, V, N, STATES>, Error> {
        let (band, mut carried) = (self.band(index), carried.split_off_first_mut());
        let cols = band.start.max(strip.start)..band.end.min(strip.end);
        let records = if N::IS_KEPT { records.split_off_mut(..band.len()) } else { None };
        let records = records.and_then(|records| records.get_mut(cols.start - band.start..));
        if let Some(Carried { edge, .. }) = &mut carried {
            let first_col = edge.first().map_or(cols.start, |&(col, _)| col);
            cells.clear((first_col..cols.end).len())?;
            edge.drain(..).try_for_each(|(col, mut slot)| cells.push(col, &mut slot))?;
        } else {
            // The first rows of a band are often short. Room for a usual one saves growing with each.
            cells.clear(cols.len().max(self.width))?;
        }
        Ok(OpenRow { index, cols, cells, records: records.unwrap_or_default(), carried })
    }

    /// Passes on the edge and the ends of a finished row, if it has any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn close<N>(
        &self,
        row: OpenRow<'_, V, N, STATES>,
        strip_end: usize,
        end: &mut Option<End<V>>,
    ) -> Result<(), Error> {
        if row.carried.is_none() && self.ends(row.index, row.cells.cols()).is_empty() {
            return Ok(());
        }
        self.pass_on(row, strip_end, end)
    }

    /// Hands the edge and the ends of a row to the next strip. The last strip merges the ends into `end`.
    #[inline(never)]
    fn pass_on<N>(
        &self,
        OpenRow { index, cols, cells, mut carried, .. }: OpenRow<'_, V, N, STATES>,
        strip_end: usize,
        end: &mut Option<End<V>>,
    ) -> Result<(), Error> {
        let Range { start: first_col, end: end_col } = cells.cols();
        let mut row_end = carried.as_mut().and_then(|carried| carried.end.take());
        for col in self.ends(index, first_col.max(cols.start)..end_col) {
            for state in 0..STATES {
                if self.lattice.is_end((index, col), state)
                    && let Some(value) = cells.get(col, state)
                {
                    let new = End { value: value.clone(), cell: (index, col), state };
                    self.merge.merge_end(&mut row_end, new);
                }
            }
        }
        if let Some(carried) = carried.filter(|_| strip_end < self.cols) {
            let edge = strip_end.saturating_sub(self.reach.right).max(first_col)..end_col;
            memory::extend(&mut carried.edge, edge.map(|col| (col, cells.slot(col))))?;
            carried.end = row_end;
        } else if let Some(new) = row_end {
            self.merge.merge_end(end, new);
        }
        Ok(())
    }
}
