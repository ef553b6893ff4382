//! Computes one row from the rows above it.
//!
//! A cell is *whole* if paths reach it in every state. Where the cells above and to the left are whole and no
//! path starts, a row goes on in a fast [run](super::run). All other cells are computed one by one.

use std::num::NonZero;
use std::ops::Range;
use std::slice;

use super::Lattice;
use super::cell::{Found, Record, STARTED, arrival, for_each_move};
use super::merge::Merge;
use super::moves::Reach;
use super::segment::Segment;
use super::sweep::Sweep;
use super::tile::Carried;
use crate::{Error, Place};

/// The part of a row that lies in one strip, while its cells are computed from left to right.
pub(super) struct OpenRow<'a, V, N, const STATES: usize> {
    pub(super) index: usize,
    /// The columns to compute.
    pub(super) cols: Range<usize>,
    /// The cells so far.
    pub(super) cells: &'a mut Segment<V, STATES>,
    /// They begin at the first of `cols`, if records are kept.
    pub(super) records: &'a mut [N],
    pub(super) carried: Option<&'a mut Carried<V, STATES>>,
}

impl<V: Clone, N, const STATES: usize> OpenRow<'_, V, N, STATES> {
    /// Where a run up to the column `end` writes: the last finished cell and those after it, and the records of
    /// the latter.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rest(&mut self, end: usize) -> (&mut [[V; STATES]], &mut [N]) {
        let records = self.records.get_mut(self.cells.cols().end - self.cols.start..);
        let values = &mut self.cells.values[self.cells.len - 1..end - self.cells.first_col];
        (values, records.unwrap_or_default())
    }
}

/// The rows above the open one, from the nearest on: first all of `newer`, and then `older`.
pub(super) struct Above<'a, V, const STATES: usize> {
    pub(super) newer: &'a [Segment<V, STATES>],
    pub(super) older: &'a [Segment<V, STATES>],
}

impl<V, const STATES: usize> Above<'_, V, STATES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn row(&self, down: usize) -> Option<&Segment<V, STATES>> {
        self.newer.get(down - 1).or_else(|| self.older.get(down - 1 - self.newer.len()))
    }
}

impl<V: Clone + PartialEq, L: Lattice<STATES, Value = V>, M: Merge<V>, const STATES: usize>
    Sweep<'_, L, M, STATES>
{
    /// Continues a row up to the column `end`, or as far as a path can get.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fill<N: Record<V, STATES>>(
        &self,
        above: Above<'_, V, STATES>,
        row: &mut OpenRow<'_, V, N, STATES>,
        end: usize,
    ) -> Result<(), Error> {
        let (moves, end) = (self.lattice.moves(), end.min(row.cols.end));
        let mut col = row.cols.start.max(row.cells.cols().end);
        let starts = self.starts(row.index, col..end);
        // The columns that a start or a move from above can reach, and the longest move along the row.
        let (mut fed, mut along) = (starts.clone(), 0);
        for_each_move!((_index, step) in moves => {
            if step.down == 0 {
                along = step.right.unsigned_abs().max(along);
            } else if let Some(cols) = above.row(step.down).map(Segment::cols) && !cols.is_empty() {
                fed.start = fed.start.min(cols.start.saturating_add_signed(step.right));
                fed.end = fed.end.max(cols.end.saturating_add_signed(step.right));
            }
        });
        if row.cells.len == 0 {
            col = col.max(fed.start);
        }
        let (mut gap, mut may_draft) = (0, true);
        while col < end.min(fed.end.max(row.cells.cols().end.saturating_add(along))) {
            self.fill_cell(&above, row, col)?;
            col += 1;
            if self.has_runs()
                && (starts.end..end).contains(&col)
                && row.cells.is_whole_before(col)
                && let Some(nearest) = above.row(1)
                && let Some(start) = col.checked_sub(Reach::of(moves).right)
                && let Some(start) = nearest.index_of(start)
            {
                gap = if start < gap { gap } else { nearest.first_gap(start) };
                let (first, sources) = ((row.index, col), &nearest.values[start..gap]);
                let (values, records) = row.rest(end);
                let count = self.run_row(first, sources, values, records, &mut may_draft);
                row.cells.len += count;
                col += count;
            }
        }
        Ok(())
    }

    /// [`fill`](Self::fill) for the rows of a pair, as a call, so that they share one copy of its code.
    #[inline(never)]
    pub(super) fn fill_below<N: Record<V, STATES>>(
        &self,
        above: &Segment<V, STATES>,
        row: &mut OpenRow<'_, V, N, STATES>,
        end: usize,
    ) -> Result<(), Error> {
        self.fill(Above { newer: slice::from_ref(above), older: &[] }, row, end)
    }

    /// Brings two rows to the same column, and then computes them together for as long as both are regular.
    ///
    /// It only stops at an error. That is met again as each row is finished, so errors come in the order of the rows.
    pub(super) fn begin_pair<N: Record<V, STATES>>(
        &self,
        above: &Segment<V, STATES>,
        upper: &mut OpenRow<'_, V, N, STATES>,
        lower: &mut OpenRow<'_, V, N, STATES>,
    ) -> Option<()> {
        let corner = upper.cols.start.max(lower.cols.start).max(above.first_col);
        let (start, col) = (above.index_of(corner)?, corner + 1);
        let end = upper.cols.end.min(lower.cols.end).min(above.first_col + above.first_gap(start));
        let has_start = |row: usize| !self.starts(row, col..end).is_empty();
        if end <= col || has_start(upper.index) || has_start(lower.index) {
            return None;
        }
        self.fill_below(above, upper, col).ok()?;
        self.fill_below(upper.cells, lower, col).ok()?;
        if upper.cells.is_whole_before(col) && lower.cells.is_whole_before(col) {
            let (first, sources) = ((upper.index, col), &above.values[start..]);
            let ((high, high_records), (low, low_records)) = (upper.rest(end), lower.rest(end));
            let count = self.run_pair(first, sources, high, low, high_records, low_records);
            upper.cells.len += count;
            lower.cells.len += count;
        }
        Some(())
    }

    /// Computes any one cell, from its starts and from those moves whose source is reached.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_cell<N: Record<V, STATES>>(
        &self,
        above: &Above<'_, V, STATES>,
        row: &mut OpenRow<'_, V, N, STATES>,
        col: usize,
    ) -> Result<(), Error> {
        let (cell, mut found) = ((row.index, col), Found::nothing());
        for state in 0..STATES {
            if let Some(value) = self.lattice.start(cell, state) {
                found.offer(&self.merge, state, value, STARTED);
            }
        }
        for_each_move!((index, step) in self.lattice.moves() => {
            if let Some(segment) = if step.down == 0 { Some(&*row.cells) } else { above.row(step.down) }
                && let Some(source) = step.source_col(col)
                && let Some(value) = segment.get(source, step.from)
                && let Some(value) = self.lattice.step(value, step, cell)
            {
                found.offer(&self.merge, step.to, value, arrival(index));
            }
        });
        if found.has_nan {
            return Err(Error::invalid_weight(Place::Cell { row: row.index, col }));
        }
        found.write(row.records.get_mut(col - row.cols.start));
        row.cells.push(col, &mut found.slot)
    }

    /// A range that holds each of the `cols` in which a path starts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn starts(&self, row: usize, cols: Range<usize>) -> Range<usize> {
        // The first row nearly always has one. In the others, the compiler then knows that `cell == (0, 0)` is false.
        let Some(row) = NonZero::new(row) else { return cols };
        span_of::<STATES>(cols, |col, state| self.lattice.start((row.get(), col), state).is_some())
    }

    /// A range that holds each of the `cols` in which a path may end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn ends(&self, row: usize, cols: Range<usize>) -> Range<usize> {
        // The last row nearly always has one. In the others, the compiler then knows that the default `is_end` is false.
        if row + 1 == self.lattice.size().0 {
            return cols;
        }
        span_of::<STATES>(cols, |col, state| self.lattice.is_end((row, col), state))
    }
}

/// The `cols` from the first to the last that passes a test in some state. If none does, it is `usize::MAX..0`,
/// which is empty and changes no least start or greatest end.
#[cfg_attr(not(debug_assertions), inline(always))]
fn span_of<const STATES: usize>(
    cols: Range<usize>,
    passes: impl Fn(usize, usize) -> bool,
) -> Range<usize> {
    let (mut first, mut end) = (usize::MAX, 0);
    // Written as plain loops, so that the compiler can remove them if the row's number decides the test.
    for col in cols {
        for state in 0..STATES {
            if passes(col, state) {
                (first, end) = (first.min(col), col + 1);
            }
        }
    }
    first..end
}
