//! A shortcut for narrow rows that paths reach throughout, as in most small or banded problems.
//!
//! Such a row has too few cells to pay for looking at flags and finding its runs. The cells at both its ends lack
//! some moves, and all between is one run.

use std::mem;
use std::ops::Range;

use super::Lattice;
use super::cell::{Found, Record, arrival, for_each_move};
use super::merge::Merge;
use super::moves::Reach;
use super::row::OpenRow;
use super::segment::Segment;
use super::sweep::Sweep;
use super::tile::{Strip, Unopened};
use crate::Error;

impl<V: Clone + PartialEq, L: Lattice<STATES, Value = V>, M: Merge<V>, const STATES: usize>
    Sweep<'_, L, M, STATES>
{
    /// Computes the next rows before `end` for as long as they suit the shortcut, and says whether any did. Their
    /// records are cut from the front of `unopened`. The strip must be the only one, and its latest row must be whole.
    #[inline(never)] // Alone, the loop has the registers to itself.
    pub(super) fn take_narrow_rows<N: Record<V, STATES>>(
        &self,
        strip: &mut Strip<V, STATES>,
        end: usize,
        unopened: &mut Unopened<'_, V, N, STATES>,
    ) -> Result<bool, Error> {
        let places = [strip.latest, strip.latest ^ 1];
        let [above, cells] = strip.ring.get_disjoint_mut(places).expect("narrow rows take turns");
        cells.clear(self.width)?;
        cells.values.resize(cells.width, above.values[0].clone());
        let rows = strip.row..end;
        let done = self.with_array_vectors(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || self.fill_narrow_rows(rows, above, cells, unopened),
        );
        (strip.row, strip.latest) = (strip.row + done, places[done % 2]);
        if done > 0 {
            let (index, cells) = (strip.row - 1, &mut strip.ring[strip.latest]);
            let row =
                OpenRow { index, cols: cells.cols(), cells, records: unopened.0, carried: None };
            self.close(row, self.cols, &mut strip.end)?;
        }
        Ok(done > 0)
    }

    /// Computes `rows` into `cells` and `above` by turns, and returns how many. It stops before a row that does not
    /// suit the shortcut, and after one in which a path may end.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_narrow_rows<'s, N: Record<V, STATES>>(
        &self,
        rows: Range<usize>,
        mut above: &'s mut Segment<V, STATES>,
        mut cells: &'s mut Segment<V, STATES>,
        (records, _): &mut Unopened<'_, V, N, STATES>,
    ) -> usize {
        for row in rows.start.max(1)..rows.end {
            let (cols, done) = (self.band(row), row - rows.start);
            let Some(values) = cells.values.get_mut(..cols.len()) else { return done };
            if !self.starts(row, cols.clone()).is_empty()
                || self.fill_narrow((row, cols.start), above, values, records).is_none()
            {
                return done;
            }
            _ = records.split_off_mut(..if N::IS_KEPT { cols.len() } else { 0 });
            (cells.first_col, cells.len) = (cols.start, cols.len());
            if !self.ends(row, cols).is_empty() {
                return done + 1;
            }
            mem::swap(&mut above, &mut cells);
        }
        rows.len()
    }

    /// Computes `values`, which begin at `(row, first_col)`. It gives up if a move is refused or a state is not reached.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fill_narrow<N: Record<V, STATES>>(
        &self,
        (row, first_col): (usize, usize),
        above: &Segment<V, STATES>,
        values: &mut [[V; STATES]],
        records: &mut [N],
    ) -> Option<()> {
        let (above_col, above, mut done) = (above.first_col, &above.values[..above.len], 0);
        while done < values.len() {
            let (col, mut found) = (first_col + done, Found::nothing());
            for_each_move!((index, step) in self.lattice.moves() => {
                let from_above = || above.get(step.source_col(col)?.wrapping_sub(above_col));
                if let Some(source) = if step.down == 0 { values[..done].last() } else { from_above() } {
                    let value = self.lattice.step(&source[step.from], step, (row, col))?;
                    found.offer(&self.merge, step.to, value, arrival(index));
                }
            });
            found.store_whole(&mut values[done], records.get_mut(done))?;
            done += 1;
            let first_regular = above_col.saturating_add(Reach::of(self.lattice.moves()).right);
            if done == 1
                && let Some(sources) = above.get((col + 1).checked_sub(first_regular)?..)
            {
                let records = records.get_mut(1..).unwrap_or_default();
                done += self.in_one_pass((row, col + 1), sources, values, records);
            }
        }
        Some(())
    }
}
