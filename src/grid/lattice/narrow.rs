//! Narrow rows that paths reach throughout, as in most small or banded problems.
//!
//! Such a row has too few cells to pay for looking at flags and finding its runs. Its edges lack some
//! moves, and all between is one run.

use std::mem;
use std::ops::Range;

use super::Lattice;
use super::cell::{CellRecord, Found, arrival, for_each_move};
use super::merge::Merge;
use super::moves::Reach;
use super::row::{RowSweep, may_have_end, starts};
use super::segment::RowSegment;

impl<L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize> RowSweep<'_, L, M, STATES> {
    /// Computes whole rows from this one on, and returns how many. It stops before `end`, at the first row
    /// that is not regular, and after one in which a path may end.
    ///
    /// `nearest` is the row above, which has no gaps. It takes turns with `current`, which has values to overwrite.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn fill_narrow_rows<N: CellRecord<L::Value, STATES>>(
        &self,
        end: usize,
        band: impl Fn(usize) -> Range<usize>,
        [mut nearest, mut current]: [&mut RowSegment<L::Value, STATES>; 2],
        records: &mut [&mut [N]],
    ) -> usize {
        for row in self.row.max(1)..end {
            let (cols, done) = (band(row), row - self.row);
            let records = records.get_mut(done).map_or(&mut [][..], |records| records);
            let above = (nearest.first_col, &nearest.values[..nearest.len]);
            let Some(values) = current.values.get_mut(..cols.len()) else { return done };
            if !starts(self.lattice, row, cols.clone()).is_empty()
                || (Self { row, ..*self })
                    .fill_narrow(above, (cols.start, values), records)
                    .is_none()
            {
                return done;
            }
            (current.first_col, current.len) = (cols.start, cols.len());
            if may_have_end(self.lattice, row, cols) {
                return done + 1;
            }
            mem::swap(&mut nearest, &mut current);
        }
        end - self.row
    }

    /// Both rows come with their first column. It gives up unless every cell is reached in every state.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_narrow<N: CellRecord<L::Value, STATES>>(
        &self,
        (above_col, above): (usize, &[[L::Value; STATES]]),
        (first_col, values): (usize, &mut [[L::Value; STATES]]),
        records: &mut [N],
    ) -> Option<()> {
        let reach = Reach::of(self.lattice.moves());
        self.fill_edge((above_col, above), (first_col, values), 0, records)?;
        let sources =
            above.get((first_col + 1).checked_sub(above_col.checked_add(reach.right)?)?..);
        let sources = sources.unwrap_or_default();
        let count = sources.len().saturating_sub(self.span()).min(values.len() - 1);
        let later = records.get_mut(1..).unwrap_or_default();
        if count > 0
            && self.finish::<N, true>(first_col + 1, (sources, &[]), &mut values[..=count], later)
                < count
        {
            return None;
        }
        for index in count + 1..values.len() {
            self.fill_edge((above_col, above), (first_col, values), index, records)?;
        }
        Some(())
    }

    /// Computes a cell by those of its moves that have a source.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_edge<N: CellRecord<L::Value, STATES>>(
        &self,
        (above_col, above): (usize, &[[L::Value; STATES]]),
        (first_col, values): (usize, &mut [[L::Value; STATES]]),
        index: usize,
        records: &mut [N],
    ) -> Option<()> {
        let (col, mut found) = (first_col + index, Found::nothing());
        let (before, [cell, ..]) = values.split_at_mut_checked(index)? else { return None };
        for_each_move!((number, step) in self.lattice.moves() => {
            let from_above = || above.get(step.source_col(col)?.wrapping_sub(above_col));
            if let Some(source) = if step.down == 0 { before.last() } else { from_above() } {
                let value = self.lattice.step(&source[step.from], step, (self.row, col))?;
                found.offer(self.merge, step.to, value, arrival(number));
            }
        });
        found.store_whole::<M, N>(cell, records.get_mut(index))
    }
}
