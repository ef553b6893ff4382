//! The cells of one row, from the rows above: one by one where they are irregular, and else in runs.

use std::collections::VecDeque;
use std::mem;
use std::num::NonZero;
use std::ops::Range;

use super::cell::{CellRecord, Found, STARTED, arrival, for_each_move};
use super::merge::Merge;
use super::moves::Reach;
use super::segment::RowSegment;
use super::{Lattice, Move};
use crate::kernel::Simd;
use crate::{Error, Place};

/// How the rest of a row goes on. It slows down when work has been done in vain.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    TwoPasses,
    OnePass,
}

/// A row whose cells are being computed, from left to right.
pub(super) struct OpenRow<'a, V, N, const STATES: usize> {
    pub(super) cells: RowSegment<V, STATES>,
    /// The cells that came from the strip before, and those that are finished in all.
    pub(super) given: usize,
    pub(super) done: usize,
    /// One for each cell after those that were given, or none.
    pub(super) records: &'a mut [N],
}

impl<V: Clone, N, const STATES: usize> OpenRow<'_, V, N, STATES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_col(&self) -> usize {
        self.cells.first_col + self.done
    }

    /// The last finished cell with the others up to a column, and the records of those others.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn rest(&mut self, end: usize) -> (&mut [[V; STATES]], &mut [N]) {
        let values = &mut self.cells.values[self.done - 1..end - self.cells.first_col];
        (values, self.records.get_mut(self.done - self.given..).unwrap_or_default())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn pass_regular(&mut self, count: usize) {
        self.cells.is_reached[self.done..][..count].fill([true; STATES]);
        self.done += count;
    }

    /// Whether the last finished cell is reached in every state.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn is_whole(&self) -> bool {
        self.cells.is_reached[self.done - 1] == [true; STATES]
    }
}

/// The rows above, with the nearest first.
pub(super) struct Above<'a, V, const STATES: usize> {
    pub(super) nearest: Option<&'a RowSegment<V, STATES>>,
    pub(super) all: &'a VecDeque<RowSegment<V, STATES>>,
}

/// Computes the cells of one row.
pub(super) struct RowSweep<'a, L, M, const STATES: usize> {
    pub(super) lattice: &'a L,
    pub(super) merge: &'a M,
    pub(super) simd: Simd,
    pub(super) row: usize,
}

impl<L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize> RowSweep<'_, L, M, STATES> {
    /// A run clones each value, which is free only for plain data.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn has_runs(&self) -> bool {
        let is_near = |step: &Move| step.down == 1 || (step.down, step.right) == (0, 1);
        !mem::needs_drop::<L::Value>() && self.lattice.moves().iter().all(is_near)
    }

    /// With one state, a cell has little to do but wait for the one to its left. Two rows can wait together.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn goes_in_pairs(&self) -> bool {
        let (moves, reach) = (self.lattice.moves(), Reach::of(self.lattice.moves()));
        STATES == 1
            && self.has_runs()
            && (reach.left, reach.right) == (0, 1)
            && moves.iter().any(|step| step.down == 0)
    }

    /// Computes the cells before the column `end`.
    pub(super) fn fill<N: CellRecord<L::Value, STATES>>(
        &self,
        above: &Above<'_, L::Value, STATES>,
        row: &mut OpenRow<'_, L::Value, N, STATES>,
        end: usize,
    ) -> Result<(), Error> {
        let (has_runs, right) = (
            self.has_runs() && row.next_col().saturating_add(1) < end,
            Reach::of(self.lattice.moves()).right,
        );
        let last_start = if has_runs { self.last_start(row.next_col()..end) } else { None };
        let (mut pace, mut gap) = (Pace::TwoPasses, 0);
        while row.next_col() < end {
            let (col, mut found) = (row.next_col(), Found::nothing());
            self.visit(col, above, &row.cells, &mut found);
            if found.has_nan {
                return Err(Error::invalid_weight(Place::Cell { row: self.row, col }));
            }
            found.finish::<M, N>(row.records.get_mut(row.done - row.given));
            row.cells.set(row.done, &mut found.slot);
            row.done += 1;

            if has_runs
                && last_start <= Some(col)
                && col + 1 < end
                && row.is_whole()
                && let Some(nearest) = above.nearest
                && let Some(start) = (col + 1).checked_sub(nearest.first_col.saturating_add(right))
                && start < nearest.len()
            {
                gap = if start < gap { gap } else { nearest.first_gap(start) };
                let (sources, (values, records)) =
                    (nearest.values.get(start..gap).unwrap_or_default(), row.rest(end));
                let count = self.run(col + 1, sources, values, records, &mut pace);
                row.pass_regular(count);
            }
        }
        Ok(())
    }

    /// Computes this row and the next together, as far as both are regular, if the lattice
    /// [goes in pairs](Self::goes_in_pairs). A NaN only stops it, so that errors come in the order of the rows.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn begin_pair<N: CellRecord<L::Value, STATES>>(
        &self,
        above: &Above<'_, L::Value, STATES>,
        upper: &mut OpenRow<'_, L::Value, N, STATES>,
        lower: &mut OpenRow<'_, L::Value, N, STATES>,
    ) -> Option<()> {
        let (nearest, below) = (above.nearest?, Self { row: self.row + 1, ..*self });
        let col = upper.next_col().max(lower.next_col());
        let end = upper.cells.cols().end.min(lower.cells.cols().end);
        let start = col
            .checked_sub(nearest.first_col)
            .filter(|&start| start < nearest.len() && col < end)?;
        let end = end.min(nearest.first_col + nearest.first_gap(start));
        if end <= col + 1
            || self.last_start(col + 1..end).or_else(|| below.last_start(col + 1..end)).is_some()
        {
            return None;
        }
        self.fill(above, upper, col + 1).ok()?;
        below.fill(&Above { nearest: Some(&upper.cells), all: above.all }, lower, col + 1).ok()?;
        if upper.is_whole() && lower.is_whole() {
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

    /// Alone and as a plain loop, this is simple enough for the compiler to dismiss a whole row.
    #[inline(never)]
    fn last_start(&self, cols: Range<usize>) -> Option<usize> {
        // The first row has no runs, and knowing that lets `cell == (0, 0)` fold away.
        let (row, mut last) = (NonZero::new(self.row)?.get(), None);
        for col in cols {
            for state in 0..STATES {
                if self.lattice.start((row, col), state).is_some() {
                    last = Some(col);
                }
            }
        }
        last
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
            let segment = match step.down {
                0 => Some(current),
                1 => above.nearest,
                down => above.all.get(down - 1),
            };
            if let Some(value) = segment.and_then(|segment| segment.source(col, step.right, step.from))
                && let Some(value) = self.lattice.step(value, step, cell)
            {
                found.offer(self.merge, step.to, value, arrival(index));
            }
        });
    }
}
