//! The inner loops of the sweep: the cells of one row, from the rows above.

use std::collections::VecDeque;

use std::mem;
use std::ops::Range;

use super::Lattice;
use super::merge::{Merge, Stored};
use super::moves::Reach;
use crate::{Error, Place};

/// A loop over moves with its first turns written out, so that a constant list folds away even where
/// the optimiser finds the loop too large to unroll.
macro_rules! for_each_move {
    (($index:ident, $step:ident) in $moves:expr => $body:block) => {
        for_each_move!($index, $step, $moves, $body, [0 1 2 3 4 5 6 7 8], 9)
    };
    ($index:ident, $step:ident, $moves:expr, $body:block, [$($turn:literal)*], $turns:literal) => {{
        let moves = $moves;
        $(if let ($index, Some(&$step)) = ($turn, moves.get($turn)) $body)*
        for ($index, &$step) in ($turns..).zip(moves.get($turns..).unwrap_or_default()) $body
    }};
}

/// The value of one cell in each state, or `None` where no path arrives.
pub(super) type Slot<V, const STATES: usize> = [Option<V>; STATES];

/// How the best path arrived: one of the constants below, or `FIRST_MOVE` plus a move's index.
pub(super) type Arrival = u8;
pub(super) const UNREACHED: Arrival = 0;
pub(super) const STARTED: Arrival = 1;
pub(super) const FIRST_MOVE: Arrival = 2;

/// What is kept of each cell after the sweep has passed it.
pub(super) trait CellRecord<V, const STATES: usize>: Send {
    fn of(slot: &Slot<V, STATES>, arrivals: [Arrival; STATES]) -> Self;
}

impl<V, const STATES: usize> CellRecord<V, STATES> for () {
    #[inline(always)]
    fn of(_: &Slot<V, STATES>, _: [Arrival; STATES]) {}
}

impl<V, const STATES: usize> CellRecord<V, STATES> for [Arrival; STATES] {
    #[inline(always)]
    fn of(_: &Slot<V, STATES>, arrivals: Self) -> Self {
        arrivals
    }
}

impl<V: Clone + Send, const STATES: usize> CellRecord<V, STATES> for Slot<V, STATES> {
    #[inline(always)]
    fn of(slot: &Self, _: [Arrival; STATES]) -> Self {
        slot.clone()
    }
}

/// Consecutive cells of one row. No path reaches the cells on either side.
pub(super) struct RowSegment<H, const STATES: usize> {
    pub(super) first_col: usize,
    pub(super) slots: Vec<[H; STATES]>,
}

impl<H, const STATES: usize> Default for RowSegment<H, STATES> {
    fn default() -> Self {
        Self { first_col: 0, slots: Vec::new() }
    }
}

impl<H, const STATES: usize> RowSegment<H, STATES> {
    fn cols(&self) -> Range<usize> {
        self.first_col..self.first_col + self.slots.len()
    }

    /// The cell from which a move `right` columns along reaches column `col`.
    #[inline(always)]
    fn source(&self, col: usize, right: isize) -> Option<&[H; STATES]> {
        self.slots.get(col.checked_add_signed(right.checked_neg()?)?.wrapping_sub(self.first_col))
    }
}

/// Computes the cells of one row.
pub(super) struct RowSweep<'a, L, M, const STATES: usize> {
    pub(super) lattice: &'a L,
    pub(super) merge: &'a M,
    pub(super) row: usize,
}

impl<L: Lattice<STATES>, M: Merge<L::Value>, const STATES: usize> RowSweep<'_, L, M, STATES> {
    /// Computes `current` from index `given` on, and writes a record on each of those cells if `records`
    /// has room. `above` starts with the nearest row.
    pub(super) fn fill<N: CellRecord<L::Value, STATES>>(
        &self,
        above: &VecDeque<RowSegment<M::Stored, STATES>>,
        current: &mut RowSegment<M::Stored, STATES>,
        given: usize,
        records: &mut [N],
    ) -> Result<(), Error> {
        let moves = self.lattice.moves();
        let reach = Reach::of(moves);
        // A run clones each value, which is free only for plain data.
        let has_runs = !mem::needs_drop::<L::Value>()
            && moves.iter().all(|step| step.down == 1 || (step.down, step.right) == (0, 1));
        let last_start = if has_runs { self.last_start(current.cols()) } else { None };

        let mut index = given;
        while index < current.slots.len() {
            let col = current.first_col + index;
            let mut found = Found::nothing();
            self.visit(col, above, current, &mut found);
            if found.has_nan {
                return Err(Error::invalid_weight(Place::Cell { row: self.row, col }));
            }
            found.store(&mut current.slots[index], records.get_mut(index - given));
            index += 1;

            if has_runs
                && last_start <= Some(col)
                && index < current.slots.len()
                && current.slots[index - 1].iter().all(|stored| stored.get().is_some())
                && let Some(nearest) = above.front()
                && let Some(start) =
                    (col + 1).checked_sub(nearest.first_col.saturating_add(reach.right))
                && let Some(sources) = nearest.slots.get(start..)
            {
                let records = records.get_mut(index - given..).unwrap_or_default();
                index += self.run(col + 1, sources, &mut current.slots[index - 1..], records);
            }
        }
        Ok(())
    }

    /// Alone and as a plain loop, this is simple enough for the compiler to dismiss a whole row.
    #[inline(never)]
    fn last_start(&self, cols: Range<usize>) -> Option<usize> {
        let mut last = None;
        for col in cols {
            for state in 0..STATES {
                if self.lattice.start((self.row, col), state).is_some() {
                    last = Some(col);
                }
            }
        }
        last
    }

    /// Finds the paths into one cell, whatever its surroundings.
    #[inline(always)]
    fn visit(
        &self,
        col: usize,
        above: &VecDeque<RowSegment<M::Stored, STATES>>,
        current: &RowSegment<M::Stored, STATES>,
        found: &mut Found<L::Value, STATES>,
    ) {
        let cell = (self.row, col);
        for state in 0..STATES {
            if let Some(value) = self.lattice.start(cell, state) {
                found.offer(self.merge, state, value, STARTED);
            }
        }
        for_each_move!((index, step) in self.lattice.moves() => {
            let segment = if step.down == 0 { Some(current) } else { above.get(step.down - 1) };
            if let Some(source) = segment.and_then(|segment| segment.source(col, step.right))
                && let Some(value) = source[step.from].get()
                && let Some(value) = self.lattice.step(value, step, cell)
            {
                found.offer(self.merge, step.to, value, arrival(index));
            }
        });
    }

    /// Computes regular cells up to the first that is not, and returns how many.
    ///
    /// `slots` begins with the finished cell to the left of `first_col`, and `above` with the leftmost
    /// source of that column.
    #[inline(never)] // As arguments, the slices are known not to overlap the lattice's own data.
    fn run<N: CellRecord<L::Value, STATES>>(
        &self,
        first_col: usize,
        above: &[[M::Stored; STATES]],
        slots: &mut [[M::Stored; STATES]],
        records: &mut [N],
    ) -> usize {
        let reach = Reach::of(self.lattice.moves());
        let Some((left, slots)) = slots.split_first_mut() else { return 0 };
        let mut left = left.clone();
        let mut cells = above.windows((reach.right + 1).saturating_add(reach.left)).zip(slots);

        // With the first cell outside the loop, what `step` loads and checks for the whole row is too.
        let Some((window, slot)) = cells.next() else { return 0 };
        if self.fill_regular(first_col, &mut left, window, slot, records.first_mut()).is_none() {
            return 0;
        }
        let mut done = 1;
        for (window, slot) in cells {
            let record = records.get_mut(done);
            if self.fill_regular(first_col + done, &mut left, window, slot, record).is_none() {
                break;
            }
            done += 1;
        }
        done
    }

    /// Computes a regular cell: one past the last start, where every move is taken and none gives NaN.
    /// It then becomes `left`, so that the next cell does not wait for memory.
    ///
    /// Giving up on any other cell tells the compiler that every `Option` is `Some`, so a loop of
    /// these becomes the one that would be written by hand.
    #[inline(always)]
    fn fill_regular<N: CellRecord<L::Value, STATES>>(
        &self,
        col: usize,
        left: &mut [M::Stored; STATES],
        window: &[[M::Stored; STATES]],
        slot: &mut [M::Stored; STATES],
        record: Option<&mut N>,
    ) -> Option<()> {
        let (cell, moves) = ((self.row, col), self.lattice.moves());
        let straight_above = Reach::of(moves).right;
        let mut found = Found::nothing();
        for_each_move!((index, step) in moves => {
            let above = || &window[straight_above.wrapping_sub(step.right.cast_unsigned())];
            let source = if step.down == 0 { &*left } else { above() };
            let value = self.lattice.step(source[step.from].get()?, step, cell)?;
            found.offer(self.merge, step.to, value, arrival(index));
        });
        if found.has_nan {
            return None;
        }
        found.store(left, record);
        for (stored, new) in slot.iter_mut().zip(left) {
            *stored = M::Stored::new(new.get().cloned());
        }
        Some(())
    }
}

#[inline(always)]
#[allow(clippy::cast_possible_truncation, reason = "a traceback refuses more moves than fit")]
fn arrival(move_index: usize) -> Arrival {
    FIRST_MOVE.wrapping_add(move_index as Arrival)
}

/// The paths found so far into one cell.
///
/// It is never moved as a whole: that would pack small values into one integer by way of the stack.
struct Found<V, const STATES: usize> {
    slot: Slot<V, STATES>,
    arrivals: [Arrival; STATES],
    has_nan: bool,
}

impl<V: PartialEq, const STATES: usize> Found<V, STATES> {
    #[inline(always)]
    fn nothing() -> Self {
        Self { slot: [const { None }; STATES], arrivals: [UNREACHED; STATES], has_nan: false }
    }

    #[inline(always)]
    #[allow(clippy::eq_op, reason = "only NaN differs from itself")]
    fn offer(&mut self, merge: &impl Merge<V>, state: usize, value: V, arrival: Arrival) {
        self.has_nan |= value != value;
        let (value, displaced) = match self.slot[state].take() {
            Some(kept) => merge.merge(kept, value),
            None => (value, true),
        };
        self.slot[state] = Some(value);
        self.arrivals[state] = if displaced { arrival } else { self.arrivals[state] };
    }

    #[inline(always)]
    fn store<H: Stored<V>, N: CellRecord<V, STATES>>(
        &mut self,
        slot: &mut [H; STATES],
        record: Option<&mut N>,
    ) {
        if let Some(record) = record {
            *record = N::of(&self.slot, self.arrivals);
        }
        for (stored, value) in slot.iter_mut().zip(&mut self.slot) {
            *stored = H::new(value.take());
        }
    }
}
