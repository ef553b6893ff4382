//! The cells of one row, from the rows above.
//!
//! A cell is *whole* if paths reach it in every state. Below whole cells and past the last start, cells are computed
//! in [runs](super::run). All others are computed one by one.

use std::collections::VecDeque;
use std::mem;
use std::num::NonZero;
use std::ops::Range;

use super::cell::{CellRecord, Found, STARTED, arrival, for_each_move};
use super::merge::Merge;
use super::moves::Reach;
use super::run::Pace;
use super::segment::RowSegment;
use super::{Lattice, Move};
use crate::kernel::Simd;
use crate::{Error, Place};

/// A row whose cells are being computed, from left to right.
pub(super) struct OpenRow<'a, V, N, const STATES: usize> {
    pub(super) cells: &'a mut RowSegment<V, STATES>,
    /// The columns that are left.
    pub(super) cols: Range<usize>,
    /// One for each cell of the band, or none, and the band's first column.
    pub(super) records: &'a mut [N],
    pub(super) band_start: usize,
}

impl<V: Clone, N, const STATES: usize> OpenRow<'_, V, N, STATES> {
    /// The last finished cell with the others up to a column, and the records of those others.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rest(&mut self, end: usize) -> (&mut [[V; STATES]], &mut [N]) {
        let values = &mut self.cells.values[self.cells.len - 1..end - self.cells.first_col];
        (values, self.records.get_mut(self.cols.start - self.band_start..).unwrap_or_default())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pass_regular(&mut self, count: usize) {
        self.cells.len += count;
        self.cols.start += count;
    }
}

/// The rows above, with the nearest first.
pub(super) struct Above<'a, V, const STATES: usize> {
    pub(super) nearest: &'a RowSegment<V, STATES>,
    pub(super) older: &'a VecDeque<RowSegment<V, STATES>>,
}

impl<V, const STATES: usize> Above<'_, V, STATES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn row(&self, down: usize) -> Option<&RowSegment<V, STATES>> {
        if down == 1 { Some(self.nearest) } else { self.older.get(down.checked_sub(2)?) }
    }
}

/// Computes the cells of one row.
pub(super) struct RowSweep<'a, L, M, const STATES: usize> {
    pub(super) lattice: &'a L,
    pub(super) merge: &'a M,
    pub(super) simd: Simd,
    pub(super) row: usize,
}

impl<L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize> RowSweep<'_, L, M, STATES> {
    /// A value of this size is most likely an array, which has the vectors to itself.
    pub(super) const HAS_LARGE_VALUES: bool =
        size_of::<L::Value>() > 16 && !mem::needs_drop::<L::Value>();

    /// Runs `work` on the widest instruction set, if the values are large enough to gain by that.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn on_vectors<T>(&self, work: impl FnOnce() -> T) -> T {
        if Self::HAS_LARGE_VALUES { self.simd.run(work) } else { work() }
    }

    /// A run clones each value, which is free only for plain data.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn has_runs(&self) -> bool {
        let is_near = |step: &Move| step.down == 1 || (step.down, step.right) == (0, 1);
        !mem::needs_drop::<L::Value>() && self.lattice.moves().iter().all(is_near)
    }

    /// With one state, a cell has little to do but wait for the one to its left. Two rows can wait together.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn goes_in_pairs(&self) -> bool {
        let (moves, reach) = (self.lattice.moves(), Reach::of(self.lattice.moves()));
        STATES == 1
            && !Self::HAS_LARGE_VALUES
            && self.has_runs()
            && (reach.left, reach.right) == (0, 1)
            && moves.iter().any(|step| step.down == 0)
    }

    /// [`fill`](Self::fill), for rows that are wide enough not to mind a call.
    #[inline(never)]
    pub(super) fn fill_apart<N: CellRecord<L::Value, STATES>>(
        &self,
        above: &Above<'_, L::Value, STATES>,
        row: &mut OpenRow<'_, L::Value, N, STATES>,
        end: usize,
    ) -> Result<(), Error> {
        self.fill(above, row, end)
    }

    /// Computes the cells before the column `end` that a path may reach.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fill<N: CellRecord<L::Value, STATES>>(
        &self,
        above: &Above<'_, L::Value, STATES>,
        row: &mut OpenRow<'_, L::Value, N, STATES>,
        end: usize,
    ) -> Result<(), Error> {
        let starts = starts(self.lattice, self.row, row.cols.start..end);
        // The columns that a start or a move from above can reach, and how far a move along the row goes on.
        let (mut fed, mut along) = (starts.clone(), 0);
        for_each_move!((_index, step) in self.lattice.moves() => {
            if step.down == 0 {
                along = step.right.unsigned_abs().max(along);
            } else if let Some(cols) = above.row(step.down).map(RowSegment::cols) && !cols.is_empty() {
                fed.start = fed.start.min(cols.start.saturating_add_signed(step.right));
                fed.end = fed.end.max(cols.end.saturating_add_signed(step.right));
            }
        });
        if row.cells.len == 0 {
            row.cols.start = row.cols.start.max(fed.start.min(end));
        }
        let (right, mut pace, mut gap) =
            (Reach::of(self.lattice.moves()).right, Pace::TwoPasses, 0);
        while row.cols.start < end.min(fed.end.max(row.cells.cols().end.saturating_add(along))) {
            let (col, mut found) = (row.cols.start, Found::nothing());
            self.visit(col, above, row.cells, &mut found);
            if found.has_nan {
                return Err(Error::invalid_weight(Place::Cell { row: self.row, col }));
            }
            found.finish::<M, N>(row.records.get_mut(col - row.band_start));
            row.cells.push(col, &mut found.slot)?;
            row.cols.start += 1;

            if self.has_runs()
                && (starts.end..end).contains(&(col + 1))
                && row.cells.is_whole_before(col + 1)
                && let Some(start) =
                    (col + 1).checked_sub(above.nearest.first_col.saturating_add(right))
                && start < above.nearest.len
            {
                gap = if start < gap { gap } else { above.nearest.first_gap(start) };
                let (values, records) = row.rest(end);
                let count = self.run(
                    col + 1,
                    &above.nearest.values[start..gap],
                    values,
                    records,
                    &mut pace,
                );
                row.pass_regular(count);
            }
        }
        Ok(())
    }

    /// Computes this row and the next together, as far as both are regular, if the lattice
    /// [goes in pairs](Self::goes_in_pairs). A NaN only stops it, so that errors come in the order of the rows.
    pub(super) fn begin_pair<N: CellRecord<L::Value, STATES>>(
        &self,
        above: &Above<'_, L::Value, STATES>,
        upper: &mut OpenRow<'_, L::Value, N, STATES>,
        lower: &mut OpenRow<'_, L::Value, N, STATES>,
    ) -> Option<()> {
        let (nearest, below) = (above.nearest, Self { row: self.row + 1, ..*self });
        let col = upper.cols.start.max(lower.cols.start).max(nearest.first_col);
        let start = Some(col - nearest.first_col).filter(|&start| start < nearest.len)?;
        let end =
            upper.cols.end.min(lower.cols.end).min(nearest.first_col + nearest.first_gap(start));
        let has_start = |row: usize| !starts(self.lattice, row, col + 1..end).is_empty();
        if end <= col + 1 || has_start(self.row) || has_start(below.row) {
            return None;
        }
        self.fill_apart(above, upper, col + 1).ok()?;
        below.fill_apart(&Above { nearest: upper.cells, ..*above }, lower, col + 1).ok()?;
        if upper.cells.is_whole_before(col + 1) && lower.cells.is_whole_before(col + 1) {
            let ((values, records), (lower_values, lower_records)) =
                (upper.rest(end), lower.rest(end));
            let count = self.run_pair(
                col + 1,
                &nearest.values[start..],
                values,
                records,
                lower_values,
                lower_records,
            );
            upper.pass_regular(count);
            lower.pass_regular(count);
        }
        Some(())
    }

    /// Finds the paths into one cell, whatever its surroundings.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn visit(
        &self,
        col: usize,
        above: &Above<'_, L::Value, STATES>,
        current: &RowSegment<L::Value, STATES>,
        found: &mut Found<L::Value, STATES>,
    ) {
        let cell = (self.row, col);
        for state in 0..STATES {
            if let Some(value) = self.lattice.start(cell, state) {
                found.offer(self.merge, state, value, STARTED);
            }
        }
        for_each_move!((index, step) in self.lattice.moves() => {
            if let Some(segment) = if step.down == 0 { Some(current) } else { above.row(step.down) }
                && let Some(source) = step.source_col(col)
                && let Some(value) = segment.get(source, step.from)
                && let Some(value) = self.lattice.step(value, step, cell)
            {
                found.offer(self.merge, step.to, value, arrival(index));
            }
        });
    }
}

/// A range that holds each of the `cols` in which a path starts. If none does, it is `usize::MAX..0`, which
/// is empty and changes no least start or greatest end.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn starts<const STATES: usize>(
    lattice: &impl Lattice<STATES>,
    row: usize,
    cols: Range<usize>,
) -> Range<usize> {
    // The first row nearly always has one, and ruling it out here lets `cell == (0, 0)` fold away.
    let Some(row) = NonZero::new(row) else { return cols };
    let (mut first, mut end) = (usize::MAX, 0);
    // As plain loops, this is simple enough for the compiler to dismiss a whole row by its number.
    for col in cols {
        for state in 0..STATES {
            if lattice.start((row.get(), col), state).is_some() {
                (first, end) = (first.min(col), col + 1);
            }
        }
    }
    first..end
}

/// As plain loops, this is simple enough for the compiler to dismiss a whole row by its number.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn may_have_end<const STATES: usize>(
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
