//! One tile: the rows of a block, within the columns of a strip.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;

use super::{End, Sweep};
use crate::Error;
use crate::grid::lattice::Lattice;
use crate::grid::lattice::cell::CellRecord;
use crate::grid::lattice::merge::Merge;
use crate::grid::lattice::row::{Above, OpenRow, RowSweep, may_have_end, starts};
use crate::grid::lattice::segment::{RowSegment, Slot};
use crate::support::memory;

/// A row with fewer cells is narrow: it spends more on finding runs or a partner than they save. Debug builds
/// lower it, so that the tests' small lattices have both kinds.
const LEAST_WIDE_COLS: usize = if cfg!(debug_assertions) { 12 } else { 48 };

/// Some columns, and their latest rows.
pub(crate) struct Strip<V, const STATES: usize> {
    pub(crate) cols: Range<usize>,
    /// The last even row and the last odd one, which take turns so that neither has to be moved.
    latest: [RowSegment<V, STATES>; 2],
    /// Those before, as far as a move reaches, with the nearest first.
    older: VecDeque<RowSegment<V, STATES>>,
    /// Room for the lower row of a pair.
    spare: RowSegment<V, STATES>,
    /// How many of the latest rows no path has reached.
    empty_rows: usize,
    /// The ends of all finished rows. Only the last strip has any.
    pub(in crate::grid::lattice) end: Option<End<V>>,
}

impl<V: Clone, const STATES: usize> Strip<V, STATES> {
    pub(super) fn new(cols: Range<usize>) -> Self {
        let (latest, older, spare) = Default::default();
        Self { cols, latest, older, spare, empty_rows: 0, end: None }
    }

    /// A copy without the ends.
    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            latest: [self.latest[0].try_clone()?, self.latest[1].try_clone()?],
            older: self.older.iter().map(RowSegment::try_clone).collect::<Result<_, _>>()?,
            ..Self::new(self.cols.clone())
        })
    }
}

/// Some rows on their way through the strips. A failure removes its row and those below.
pub(super) struct Block<'a, V, N, const STATES: usize> {
    rows: Range<usize>,
    /// For each row, one per cell of its band. There are none if records are empty.
    records: Vec<&'a mut [N]>,
    /// One for each row, if there are several strips.
    carried: Vec<Carried<V, STATES>>,
    pub(super) failure: Option<Error>,
}

impl<'a, V, N, const STATES: usize> Block<'a, V, N, STATES> {
    /// It takes the next `records`, and has failed if there is no memory to list those.
    pub(super) fn new(
        rows: Range<usize>,
        records: impl Iterator<Item = &'a mut [N]>,
        is_shared: bool,
    ) -> Self {
        let mut block =
            Self { rows: 0..0, records: Vec::new(), carried: Vec::new(), failure: None };
        let mut outcome = Ok(());
        if size_of::<N>() > 0 {
            outcome = memory::extend(&mut block.records, records.take(rows.len()));
        }
        if is_shared {
            let carried = rows.clone().map(|_| Carried { edge: Vec::new(), end: None });
            outcome = outcome.and_then(|()| memory::extend(&mut block.carried, carried));
        }
        match outcome {
            Ok(()) => block.rows = rows,
            Err(error) => block.failure = Some(error),
        }
        block
    }
}

/// What one row carries from strip to strip.
struct Carried<V, const STATES: usize> {
    /// The finished cells from which a move reaches the next strip, each with its column.
    edge: Vec<(usize, Slot<V, STATES>)>,
    /// Kept per row so that the order of merging does not depend on the tiles.
    end: Option<End<V>>,
}

impl<L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize> Sweep<'_, L, M, STATES> {
    pub(super) fn run_tile<N: CellRecord<L::Value, STATES>>(
        &self,
        strip: &mut Strip<L::Value, STATES>,
        block: &mut Block<L::Value, N, STATES>,
    ) {
        let mut row = block.rows.start;
        if let Err(error) = self.row_sweep(row).on_vectors(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || self.advance(strip, block, &mut row),
        ) {
            (block.rows.end, block.failure) = (row, Some(error));
        }
    }

    /// Takes a strip through the rows of a block. After an error, `row` is the one that has it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance<N: CellRecord<L::Value, STATES>>(
        &self,
        Strip { cols, latest: [even, odd], older, spare, empty_rows, end }: &mut Strip<
            L::Value,
            STATES,
        >,
        Block { rows, records, carried, .. }: &mut Block<L::Value, N, STATES>,
        row: &mut usize,
    ) -> Result<(), Error> {
        let mut is_narrow =
            carried.is_empty() && self.row_sweep(0).has_runs() && self.width < LEAST_WIDE_COLS;
        while *row < rows.end {
            let (current, nearest) = if row.is_multiple_of(2) {
                (&mut *even, &mut *odd)
            } else {
                (&mut *odd, &mut *even)
            };
            if is_narrow && *row > 0 && nearest.is_whole(self.band(*row - 1)) {
                current.clear(self.width)?;
                current.pad_like(nearest);
                let records = records.get_mut(*row - rows.start..).unwrap_or_default();
                let done = self.fill_narrow_rows(*row..rows.end, [nearest, current], records);
                // Trying again after a row that is not regular would be likely to waste more.
                is_narrow = done > 0;
                *row += done;
                if done > 0 {
                    let last = if row.is_multiple_of(2) { &*odd } else { &*even };
                    self.close(*row - 1, cols, last, None, end)?;
                }
                continue;
            }
            if self.reach.down > 1 {
                self.keep_older(older, current)?;
            }
            let (index, sweep) = (*row - rows.start, self.row_sweep(*row));
            let mut records = records.iter_mut().skip(index).map(|records| &mut **records);
            let mut carried = carried.iter_mut().skip(index);
            let (above, mut upper_carried) = (Above { nearest, older }, carried.next());
            let mut upper =
                self.open(*row, cols, current, records.next(), upper_carried.as_deref_mut())?;

            if sweep.goes_in_pairs() && nearest.len >= LEAST_WIDE_COLS && *row + 1 < rows.end {
                let mut lower_carried = carried.next();
                let mut lower =
                    self.open(*row + 1, cols, spare, records.next(), lower_carried.as_deref_mut())?;
                let ends = [upper.cols.end, lower.cols.end];
                // However far it gets, the rest of each row follows alone.
                sweep.begin_pair(&above, &mut upper, &mut lower);
                sweep.fill_apart(&above, &mut upper, ends[0])?;
                self.close(*row, cols, current, upper_carried, end)?;
                *row += 1;
                let above = Above { nearest: current, older };
                self.row_sweep(*row).fill_apart(&above, &mut lower, ends[1])?;
                self.close(*row, cols, spare, lower_carried, end)?;
                mem::swap(nearest, spare);
                *empty_rows = 0;
            } else {
                let (is_alone, last) = (upper_carried.is_none(), upper.cols.end);
                sweep.fill(&above, &mut upper, last)?;
                self.close(*row, cols, current, upper_carried, end)?;
                *empty_rows = if current.len == 0 { *empty_rows + 1 } else { 0 };
                // No move reaches across so many empty rows, so only a start can bring a path back.
                if is_alone && *empty_rows >= self.reach.down.max(2) {
                    *row = self.next_start(*row + 1..rows.end) - 1;
                }
            }
            *row += 1;
        }
        Ok(())
    }

    /// Alone, the loop has the registers to itself.
    #[inline(never)]
    fn fill_narrow_rows<N: CellRecord<L::Value, STATES>>(
        &self,
        rows: Range<usize>,
        latest: [&mut RowSegment<L::Value, STATES>; 2],
        records: &mut [&mut [N]],
    ) -> usize {
        let sweep = self.row_sweep(rows.start);
        sweep.on_vectors(
            #[cfg_attr(not(debug_assertions), inline(always))]
            || sweep.fill_narrow_rows(rows.end, |row| self.band(row), latest, records),
        )
    }

    /// Puts a row first among the `older` ones. In its place goes one that no move reaches any more.
    fn keep_older(
        &self,
        older: &mut VecDeque<RowSegment<L::Value, STATES>>,
        row: &mut RowSegment<L::Value, STATES>,
    ) -> Result<(), Error> {
        let spare = if older.len() + 1 >= self.reach.down { older.pop_back() } else { None };
        older
            .try_reserve(1)
            .map_err(|_| memory::refusal::<RowSegment<L::Value, STATES>>(self.reach.down))?;
        older.push_front(mem::replace(row, spare.unwrap_or_default()));
        Ok(())
    }

    /// The first of some rows in which a path starts, or their end. For most lattices the loop folds away.
    #[inline(never)]
    fn next_start(&self, rows: Range<usize>) -> usize {
        let has_start = |&row: &usize| !starts(self.lattice, row, self.band(row)).is_empty();
        (rows.start.max(1)..rows.end).find(has_start).unwrap_or(rows.end)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn row_sweep(&self, row: usize) -> RowSweep<'_, L, M, STATES> {
        RowSweep { lattice: self.lattice, merge: &self.merge, simd: self.simd, row }
    }

    /// Lays out the part of a row that is in a strip, after the cells that it has brought along.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn open<'r, N>(
        &self,
        row: usize,
        strip: &Range<usize>,
        cells: &'r mut RowSegment<L::Value, STATES>,
        records: Option<&'r mut [N]>,
        carried: Option<&mut Carried<L::Value, STATES>>,
    ) -> Result<OpenRow<'r, L::Value, N, STATES>, Error> {
        let band = self.band(row);
        let cols = band.start.max(strip.start)..band.end.min(strip.end);
        if let Some(Carried { edge, .. }) = carried {
            let first_col = edge.first().map_or(cols.start, |&(col, _)| col);
            cells.clear((first_col..cols.end).len())?;
            edge.drain(..).try_for_each(|(col, mut slot)| cells.push(col, &mut slot))?;
        } else {
            // Room for a usual row at once saves growing with each of the first.
            cells.clear(cols.len().max(self.width))?;
        }
        Ok(OpenRow { cells, cols, records: records.unwrap_or_default(), band_start: band.start })
    }

    /// Passes on the edge and the ends of a finished row, if it has any.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn close(
        &self,
        row: usize,
        strip: &Range<usize>,
        cells: &RowSegment<L::Value, STATES>,
        carried: Option<&mut Carried<L::Value, STATES>>,
        end: &mut Option<End<L::Value>>,
    ) -> Result<(), Error> {
        let cols = cells.cols();
        let own = cols.start.max(strip.start)..cols.end;
        if carried.is_some() || may_have_end(self.lattice, row, own) {
            self.pass_on(row, strip, cells, carried, end)?;
        }
        Ok(())
    }

    #[inline(never)]
    fn pass_on(
        &self,
        row: usize,
        strip: &Range<usize>,
        cells: &RowSegment<L::Value, STATES>,
        carried: Option<&mut Carried<L::Value, STATES>>,
        end: &mut Option<End<L::Value>>,
    ) -> Result<(), Error> {
        let (mut alone, cols) = (Carried { edge: Vec::new(), end: None }, cells.cols());
        let (carried, own) = (carried.unwrap_or(&mut alone), cols.start.max(strip.start)..cols.end);
        if may_have_end(self.lattice, row, own.clone()) {
            for col in own {
                for state in 0..STATES {
                    if let Some(value) = cells.get(col, state)
                        && self.lattice.is_end((row, col), state)
                    {
                        self.merge_end(
                            &mut carried.end,
                            End { value: value.clone(), cell: (row, col), state },
                        );
                    }
                }
            }
        }
        if strip.end < self.cols {
            let reaching = strip.end.saturating_sub(self.reach.right).max(cols.start)..cols.end;
            memory::extend(&mut carried.edge, reaching.map(|col| (col, cells.slot(col))))?;
        } else if let Some(new) = carried.end.take() {
            self.merge_end(end, new);
        }
        Ok(())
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
