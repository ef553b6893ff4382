//! The one sweep: every row of a lattice in turn, holding only the rows that a move can reach.

use std::collections::VecDeque;
use std::ops::Range;
use std::{array, iter, mem};

use super::Lattice;
use super::banded::band_of;
use super::merge::{Held, Merge};
use super::moves::Reach;
use super::row::{Note, RowSweep, Span};
use super::wavefront::{self, Tiling};
use crate::{Error, memory};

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
struct Strip<H, const STATES: usize> {
    cols: Range<usize>,
    above: VecDeque<Span<H, STATES>>,
}

/// Some rows on their way through the strips. A failure removes its row and those below.
struct Block<'a, V, H, N, const STATES: usize> {
    rows: Vec<PartialRow<'a, V, H, N, STATES>>,
    failure: Option<Error>,
}

/// What one row carries from strip to strip.
struct PartialRow<'a, V, H, N, const STATES: usize> {
    row: usize,
    band: Range<usize>,
    /// One per cell of the band, or none.
    notes: &'a mut [N],
    /// The finished cells from which a move reaches the next strip.
    edge: Span<H, STATES>,
    /// Kept per row so that the order of merging does not depend on the tiles.
    end: Option<End<V>>,
}

impl<'a, L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize> Sweep<'a, L, M, STATES> {
    pub(super) fn new(lattice: &'a L, merge: M) -> Result<Self, Error> {
        const { assert!(STATES > 0, "a lattice needs a state for its paths to start in") };
        lattice.moves().iter().try_for_each(|step| step.validate(STATES))?;
        let (rows, cols) = lattice.size();
        let reach = Reach::of(lattice.moves());
        // A move to the left would need the next strip before this one.
        let is_serial = reach.left > 0 || rows == 0;
        let width = if is_serial { 1 } else { band_of(lattice, rows / 2).len() };
        Ok(Self { lattice, merge, reach, tiling: Tiling::new((rows, cols), width) })
    }

    /// The merged value of all paths from a start to an end.
    pub(super) fn value(&self) -> Result<Option<L::Value>, Error> {
        Ok(self.run::<()>(iter::empty())?.map(|end| end.value))
    }

    /// Sweeps the lattice and fills `notes`, which yields a slice for the band of each row.
    pub(super) fn run<'n, N: Note<L::Value, STATES> + 'n>(
        &self,
        mut notes: impl Iterator<Item = &'n mut [N]> + Send,
    ) -> Result<Option<End<L::Value>>, Error> {
        let (rows, cols) = self.lattice.size();
        if rows == 0 || cols == 0 {
            return Ok(None);
        }
        let mut strips: Vec<_> =
            self.tiling.strips(cols).map(|cols| Strip { cols, above: VecDeque::new() }).collect();
        let mut begin = |row| PartialRow {
            row,
            band: band_of(self.lattice, row),
            notes: notes.next().unwrap_or_default(),
            edge: Span::default(),
            end: None,
        };
        let block =
            |rows: Range<usize>| Block { rows: rows.map(&mut begin).collect(), failure: None };

        let mut end = None;
        wavefront::run(
            &mut strips,
            &mut self.tiling.blocks(rows).map(block),
            &|strip, block| self.advance(strip, block),
            &mut |block| {
                for row_end in block.rows.into_iter().filter_map(|row| row.end) {
                    self.merge_end(&mut end, row_end);
                }
                block.failure.map_or(Ok(()), Err)
            },
        )?;
        Ok(end)
    }

    fn advance<N: Note<L::Value, STATES>>(
        &self,
        strip: &mut Strip<M::Held, STATES>,
        block: &mut Block<L::Value, M::Held, N, STATES>,
    ) {
        for (index, row) in block.rows.iter_mut().enumerate() {
            if let Err(error) = self.advance_row(strip, row) {
                block.rows.truncate(index);
                block.failure = Some(error);
                return;
            }
        }
    }

    fn advance_row<N: Note<L::Value, STATES>>(
        &self,
        strip: &mut Strip<M::Held, STATES>,
        partial: &mut PartialRow<L::Value, M::Held, N, STATES>,
    ) -> Result<(), Error> {
        let (row, band) = (partial.row, partial.band.clone());
        let cols = band.start.max(strip.cols.start)..band.end.min(strip.cols.end);
        let spare = if strip.above.len() > self.reach.down { strip.above.pop_back() } else { None };
        let mut current = spare.unwrap_or_default();
        let given = lay_out(&mut current, &mut partial.edge, &cols)?;

        let notes = partial.notes.get_mut(cols.start - band.start..).unwrap_or_default();
        let row_sweep = RowSweep { lattice: self.lattice, merge: &self.merge, row };
        row_sweep.fill(&strip.above, &mut current, given, notes)?;
        self.merge_ends(&mut partial.end, (row, cols.start), &current.slots[given..]);

        if strip.cols.end < self.lattice.size().1 {
            let edge = &mut partial.edge;
            edge.first_col = strip.cols.end.saturating_sub(self.reach.right).max(current.first_col);
            edge.slots
                .extend(current.slots.iter().skip(edge.first_col - current.first_col).cloned());
        }
        strip.above.push_front(current);
        Ok(())
    }

    /// Merges into `end` the values of those `slots` where paths may end.
    fn merge_ends(
        &self,
        end: &mut Option<End<L::Value>>,
        (row, first_col): (usize, usize),
        slots: &[[M::Held; STATES]],
    ) {
        // Asking first, without side effects, lets the compiler skip a whole row by its number.
        let is_end = |col| (0..STATES).any(|state| self.lattice.is_end((row, col), state));
        if !(first_col..first_col + slots.len()).any(is_end) {
            return;
        }
        for (slot, col) in slots.iter().zip(first_col..first_col + slots.len()) {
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

/// Moves the cells of `edge` into `span`, makes room for `cols` after them, and returns their number.
fn lay_out<V, H: Held<V>, const STATES: usize>(
    span: &mut Span<H, STATES>,
    edge: &mut Span<H, STATES>,
    cols: &Range<usize>,
) -> Result<usize, Error> {
    let given = edge.slots.len();
    let len = given + cols.len();
    if span.slots.try_reserve(len.saturating_sub(span.slots.len())).is_err() {
        let bytes = memory::bytes_of::<[H; STATES]>(1, len);
        return Err(Error::TooLarge { what: format!("a row of {len} cells"), bytes });
    }
    span.slots.resize_with(len, || array::from_fn(|_| H::new(None)));
    span.slots[..given].swap_with_slice(&mut mem::take(&mut edge.slots));
    span.first_col = if given == 0 { cols.start } else { edge.first_col };
    Ok(given)
}
