//! The inner loops of the sweep, for runs of *regular* cells: those past the last start, where every move
//! is taken and every state is reached.
//!
//! Giving up on any other cell tells the compiler that every `Option` is `Some`, so a loop becomes the one
//! that would be written by hand. The moves from the row above can go first, in a pass that is fit for
//! vectors. Only those along the row then have to wait for each other.
//!
//! Unoptimised builds inline none of this, as nothing would fold away and each lattice would take megabytes.

use std::array;

use super::Lattice;
use super::cell::{Arrival, CellRecord, Found, UNREACHED, arrival, for_each_move};
use super::merge::Merge;
use super::moves::Reach;
use super::row::RowSweep;

/// The cells of one first pass. The compiler leaves its first and last to scalar code.
const DRAFT_CELLS: usize = if cfg!(debug_assertions) { 4 } else { 2 + 256 };
/// A shorter run does not pay for a second pass, and larger cells would take too much of the stack.
const LEAST_FOR_TWO_PASSES: usize = DRAFT_CELLS / 2;
const MOST_CELL_BYTES: usize = 64;

/// How the rest of a row goes on. It slows down when work has been done in vain.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Pace {
    TwoPasses,
    OnePass,
}

/// Cells after the first pass. Vectors need stores that cannot touch the lattice's data, so this must
/// stay a local that no other function sees.
struct Draft<V, const STATES: usize> {
    values: [[V; STATES]; DRAFT_CELLS],
    arrivals: [[Arrival; STATES]; DRAFT_CELLS],
}

impl<V: Clone, const STATES: usize> Draft<V, STATES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn filled(cell: &[V; STATES]) -> Self {
        Self {
            values: array::from_fn(|_| cell.clone()),
            arrivals: [[UNREACHED; STATES]; DRAFT_CELLS],
        }
    }
}

impl<L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize> RowSweep<'_, L, M, STATES> {
    /// Computes regular cells up to the first that is not, and returns how many.
    ///
    /// `values` begins with the finished cell to the left of `first_col`, and `above` with the leftmost
    /// source of that column. All of `above` are reached.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn run<N: CellRecord<L::Value, STATES>>(
        &self,
        first_col: usize,
        above: &[[L::Value; STATES]],
        values: &mut [[L::Value; STATES]],
        records: &mut [N],
        pace: &mut Pace,
    ) -> usize {
        let count = above.len().saturating_sub(self.span()).min(values.len() - 1);
        let values = &mut values[..=count];
        // Two passes keep the order of merging only if no move from above is listed after one along the row.
        let (mut along, mut is_in_order) = ([false; STATES], true);
        for_each_move!((_index, step) in self.lattice.moves() => {
            is_in_order &= step.down == 0 || !along[step.to];
            along[step.to] |= step.down == 0;
        });
        if const { size_of::<[L::Value; STATES]>() <= MOST_CELL_BYTES && !Self::HAS_LARGE_VALUES }
            && !self.goes_in_pairs()
            && is_in_order
            && *pace == Pace::TwoPasses
            && count >= LEAST_FOR_TWO_PASSES
        {
            let done = self.simd.run(
                #[cfg_attr(not(debug_assertions), inline(always))]
                move || self.in_two_passes(first_col, above, values, records),
            );
            *pace = if done < count { Pace::OnePass } else { Pace::TwoPasses };
            done
        } else if count == 0 {
            0
        } else if Self::HAS_LARGE_VALUES {
            // A call would leave the instruction set that the whole tile runs on.
            self.finish::<N, true>(first_col, (above, &[]), values, records)
        } else {
            self.in_one_pass(first_col, above, values, records)
        }
    }

    /// The cells of the row above that the moves into one cell span, less one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn span(&self) -> usize {
        let reach = Reach::of(self.lattice.moves());
        reach.right.saturating_add(reach.left)
    }

    #[inline(never)] // As arguments, the slices are known not to overlap the lattice's own data.
    fn in_one_pass<N: CellRecord<L::Value, STATES>>(
        &self,
        first_col: usize,
        above: &[[L::Value; STATES]],
        values: &mut [[L::Value; STATES]],
        records: &mut [N],
    ) -> usize {
        self.finish::<N, true>(first_col, (above, &[]), values, records)
    }

    /// [`run`](Self::run), for this row and the next at once.
    #[inline(never)] // For the same reason.
    pub(super) fn run_pair<N: CellRecord<L::Value, STATES>>(
        &self,
        first_col: usize,
        above: &[[L::Value; STATES]],
        upper: &mut [[L::Value; STATES]],
        upper_records: &mut [N],
        lower: &mut [[L::Value; STATES]],
        lower_records: &mut [N],
    ) -> usize {
        let (below, len) = (Self { row: self.row + 1, ..*self }, upper.len());
        let (above, lower) = (&above[..len], &mut lower[..len]);
        let mut lefts = [upper[0].clone(), lower[0].clone()];
        let is_recorded = size_of::<N>() > 0;
        let upper_records = if is_recorded { &mut upper_records[..len - 1] } else { upper_records };
        let lower_records = if is_recorded { &mut lower_records[..len - 1] } else { lower_records };
        count_regular(
            len - 1,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index| {
                let (col, [left, lower_left]) = (first_col + index, &mut lefts);
                let corner = left.clone();
                self.finish_cell::<N, true>(
                    col,
                    (&above[index..][..2], None),
                    left,
                    upper_records.get_mut(index),
                )?;
                below.finish_cell::<N, true>(
                    col,
                    (&[corner, left.clone()], None),
                    lower_left,
                    lower_records.get_mut(index),
                )?;
                upper[index + 1].clone_from(left);
                lower[index + 1].clone_from(lower_left);
                Some(())
            },
        )
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_two_passes<N: CellRecord<L::Value, STATES>>(
        &self,
        first_col: usize,
        above: &[[L::Value; STATES]],
        values: &mut [[L::Value; STATES]],
        records: &mut [N],
    ) -> usize {
        let mut draft = Draft::filled(&values[0]);
        let mut own: [_; DRAFT_CELLS + 1] = array::from_fn(|_| values[0].clone());
        let (count, mut done) = (values.len() - 1, 0);
        while done < count {
            let wanted = DRAFT_CELLS.min(count - done);
            let begun = self.begin::<N>(
                first_col + done,
                &above[done..][..wanted + self.span()],
                &mut draft,
            );
            let (sources, records) = (
                (&draft.values[..], &draft.arrivals[..]),
                records.get_mut(done..).unwrap_or_default(),
            );
            let values = &mut values[done..=done + begun];
            let finished = if self.lattice.moves().iter().any(|step| step.down == 0) {
                own[0].clone_from(&values[0]);
                let finished =
                    self.finish::<N, false>(first_col + done, sources, &mut own[..=begun], records);
                values[..=finished].clone_from_slice(&own[..=finished]);
                finished
            } else {
                self.finish::<N, false>(first_col + done, sources, values, records)
            };
            done += finished;
            if finished < wanted {
                break;
            }
        }
        done
    }

    /// The first pass: the moves from `above`, into as many cells as it has the sources of. It returns
    /// how many are regular, which is none if any has a NaN.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn begin<N>(
        &self,
        first_col: usize,
        above: &[[L::Value; STATES]],
        draft: &mut Draft<L::Value, STATES>,
    ) -> usize {
        let (span, filler) = (self.span(), draft.values[0].clone());
        let count = (above.len() - span).min(DRAFT_CELLS);
        let mut has_nan = false;
        let done = count_regular(
            count,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index| {
                let mut found = Found::nothing();
                self.take_moves::<true, false>(
                    first_col + index,
                    &above[index..][..=span],
                    &filler,
                    &mut found,
                )?;
                for (state, value) in found.slot.iter_mut().enumerate() {
                    // Vectors store whole cells.
                    draft.values[index][state] =
                        value.take().unwrap_or_else(|| filler[state].clone());
                }
                if size_of::<N>() > 0 {
                    draft.arrivals[index] = found.arrivals;
                }
                has_nan |= found.has_nan;
                Some(())
            },
        );
        if has_nan { 0 } else { done }
    }

    /// Finishes the cells after the first of `values`, and returns how many are regular. `sources` is
    /// the row above if the moves `DOWN` are still to be taken, and else a draft.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn finish<N: CellRecord<L::Value, STATES>, const DOWN: bool>(
        &self,
        first_col: usize,
        (sources, arrivals): (&[[L::Value; STATES]], &[[Arrival; STATES]]),
        values: &mut [[L::Value; STATES]],
        records: &mut [N],
    ) -> usize {
        let Some((left, values)) = values.split_first_mut() else { return 0 };
        let (mut left, count, span) =
            (left.clone(), values.len(), if DOWN { self.span() } else { 0 });
        let (sources, is_recorded) = (&sources[..count + span], size_of::<N>() > 0);
        let records = if is_recorded { &mut records[..count] } else { records };
        let arrivals = if is_recorded && !DOWN { &arrivals[..count] } else { &[] };
        let (lasts, mut corner) = (&sources[span..][..count], sources.first().cloned());
        count_regular(
            count,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index| {
                // One load of two cells that were stored one by one would wait for the whole row above.
                let pair;
                let window = if span == 1 {
                    pair = [corner.replace(lasts[index].clone())?, lasts[index].clone()];
                    &pair
                } else {
                    &sources[index..][..=span]
                };
                let sources = (window, arrivals.get(index));
                self.finish_cell::<N, DOWN>(
                    first_col + index,
                    sources,
                    &mut left,
                    records.get_mut(index),
                )?;
                values[index].clone_from(&left);
                Some(())
            },
        )
    }

    /// The cell becomes `left`, so that the next does not wait for memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn finish_cell<N: CellRecord<L::Value, STATES>, const DOWN: bool>(
        &self,
        col: usize,
        (window, arrivals): (&[[L::Value; STATES]], Option<&[Arrival; STATES]>),
        left: &mut [L::Value; STATES],
        record: Option<&mut N>,
    ) -> Option<()> {
        let mut found = Found::nothing();
        found.arrivals = arrivals.copied().unwrap_or(found.arrivals);
        self.take_moves::<DOWN, true>(col, window, left, &mut found)?;
        found.store_whole::<M, N>(left, record)
    }

    /// Takes the moves that go `DOWN`, those `ALONG` the row, or both. Without the former, `window` is
    /// the cell as they have left it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_moves<const DOWN: bool, const ALONG: bool>(
        &self,
        col: usize,
        window: &[[L::Value; STATES]],
        left: &[L::Value; STATES],
        found: &mut Found<L::Value, STATES>,
    ) -> Option<()> {
        let (cell, moves) = ((self.row, col), self.lattice.moves());
        let straight_above = Reach::of(moves).right;
        for_each_move!((index, step) in moves => {
            if step.down > 0 && !DOWN {
                found.slot[step.to] = Some(window[0][step.to].clone());
            } else if step.down > 0 || ALONG {
                let above = || &window[straight_above.wrapping_sub(step.right.cast_unsigned())];
                let source = if step.down == 0 { left } else { above() };
                let value = self.lattice.step(&source[step.from], step, cell)?;
                found.offer(self.merge, step.to, value, arrival(index));
            }
        });
        Some(())
    }
}

/// Computes up to `count` cells, for as long as each is regular, and returns how many.
#[cfg_attr(not(debug_assertions), inline(always))]
fn count_regular(count: usize, mut cell: impl FnMut(usize) -> Option<()>) -> usize {
    // With the first cell outside the loop, what `step` loads and checks for the whole row is too.
    if count == 0 || cell(0).is_none() {
        return 0;
    }
    let mut done = 1;
    while done < count && cell(done).is_some() {
        done += 1;
    }
    done
}
