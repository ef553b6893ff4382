//! The inner loops of the sweep, for runs of *regular* cells. In such a cell no path starts, every move is
//! allowed, and every state is reached.
//!
//! A loop stops at the first cell that is not regular. Within it the compiler therefore knows that every `Option` is
//! `Some`, and emits the loop that one would write by hand. There are three loops:
//!
//! - *One pass* takes all moves into a cell, and then goes on to the next.
//! - *Two passes* first take the moves from above into many cells, in vectors. Only the moves along the row then
//!   have to wait for each other.
//! - A *pair* is one pass over two rows at once.
//!
//! Unoptimised builds inline none of this: nothing would be simplified, and each lattice would take megabytes.

use std::{array, mem};

use super::cell::{Found, Record, UNREACHED, arrival, for_each_move};
use super::merge::Merge;
use super::moves::Reach;
use super::sweep::Sweep;
use super::{Lattice, Move};

/// The cells of one first pass. The compiler leaves the first and the last of them to scalar code.
const DRAFT_CELLS: usize = if cfg!(debug_assertions) { 4 } else { 2 + 256 };
/// A shorter run does not pay for a second pass.
const LEAST_FOR_TWO_PASSES: usize = DRAFT_CELLS / 2;
/// A first pass over larger cells would take too much of the stack.
const MOST_CELL_BYTES: usize = 64;
/// A row with fewer cells is *narrow*: it would spend more on finding runs or forming a pair than those save.
/// Debug builds lower it, so that the tests' small lattices have both kinds.
pub(super) const LEAST_WIDE_COLS: usize = if cfg!(debug_assertions) { 12 } else { 48 };

impl<V: Clone + PartialEq, L: Lattice<STATES, Value = V>, M: Merge<V>, const STATES: usize>
    Sweep<'_, L, M, STATES>
{
    /// Plain data, of which several values fit a vector.
    pub(super) const HAS_SMALL_VALUES: bool = size_of::<V>() <= 16 && !mem::needs_drop::<V>();

    /// Compiles `work` for the widest instruction set too, if the values are most likely arrays that fill its vectors.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn with_array_vectors<T>(&self, work: impl FnOnce() -> T) -> T {
        if const { M::COMBINES && size_of::<V>() > 16 && !mem::needs_drop::<V>() } {
            return self.simd.run(work);
        }
        work()
    }

    /// A run sees only the row above and the cell to the left. It clones each value, which is free only for plain data.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn has_runs(&self) -> bool {
        let is_near = |step: &Move| step.down == 1 || (step.down, step.right) == (0, 1);
        !mem::needs_drop::<V>() && self.lattice.moves().iter().all(is_near)
    }

    /// Whether rows are computed two at a time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn goes_in_pairs(&self) -> bool {
        self.suits_pairs() && self.width >= LEAST_WIDE_COLS
    }

    /// With one state, a cell has little to do but wait for the one to its left. Two rows can wait at the same time.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn suits_pairs(&self) -> bool {
        let (moves, reach) = (self.lattice.moves(), Reach::of(self.lattice.moves()));
        STATES == 1
            && Self::HAS_SMALL_VALUES
            && self.has_runs()
            && (reach.left, reach.right) == (0, 1)
            && moves.iter().any(|step| step.down == 0)
    }

    /// Two passes keep the order of merging only if each state has its moves along the row listed last.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn suits_two_passes(&self) -> bool {
        let (mut along, mut is_in_order) = ([false; STATES], true);
        for step in self.lattice.moves() {
            is_in_order &= step.down == 0 || !along[step.to];
            along[step.to] |= step.down == 0;
        }
        is_in_order && !self.suits_pairs()
    }

    /// The distance in columns between the leftmost and the rightmost source of a cell.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn span(&self) -> usize {
        let reach = Reach::of(self.lattice.moves());
        reach.right.saturating_add(reach.left)
    }

    /// Computes cells from `(row, col)` on for as long as they are regular, and returns how many.
    ///
    /// `above` begins with the leftmost source of that cell, and has only whole cells. `values` begins with the
    /// finished cell to its left. `may_draft` is cleared if two passes stop early, as they then waste work.
    #[inline(never)] // As arguments, the slices are known not to overlap the lattice's own data.
    pub(super) fn run_row<N: Record<V, STATES>>(
        &self,
        cell: (usize, usize),
        above: &[[V; STATES]],
        values: &mut [[V; STATES]],
        records: &mut [N],
        may_draft: &mut bool,
    ) -> usize {
        let count = self.run_len(above, values);
        if const { Self::HAS_SMALL_VALUES && size_of::<[V; STATES]>() <= MOST_CELL_BYTES }
            && self.suits_two_passes()
            && *may_draft
            && count >= LEAST_FOR_TWO_PASSES
        {
            let done = self.simd.run(
                #[cfg_attr(not(debug_assertions), inline(always))]
                move || self.in_two_passes(cell, above, &mut values[..=count], records),
            );
            *may_draft = done == count;
            return done;
        }
        self.with_array_vectors(
            #[cfg_attr(not(debug_assertions), inline(always))]
            move || self.in_one_pass(cell, above, values, records),
        )
    }

    /// The most cells that a run has both the sources and the room for.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn run_len(&self, above: &[[V; STATES]], values: &[[V; STATES]]) -> usize {
        above.len().saturating_sub(self.span()).min(values.len() - 1)
    }

    /// [`run_row`](Self::run_row), in one pass.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn in_one_pass<N: Record<V, STATES>>(
        &self,
        (row, col): (usize, usize),
        above: &[[V; STATES]],
        values: &mut [[V; STATES]],
        records: &mut [N],
    ) -> usize {
        let (count, span) = (self.run_len(above, values), self.span());
        let Some(lasts) = above.get(span..count + span) else { return 0 };
        let Some(mut corner) = above.first().cloned() else { return 0 };
        let (mut left, values) = (values[0].clone(), &mut values[1..=count]);
        let records = first_of(records, count);
        count_regular(
            count,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index| {
                // Neighbours are loaded one by one, as they were stored. One load of both would wait for the whole row.
                let two = [mem::replace(&mut corner, lasts[index].clone()), lasts[index].clone()];
                let window = if span == 1 { &two } else { &above[index..][..=span] };
                self.regular_cell((row, col + index), window, &mut left, records.get_mut(index))?;
                values[index].clone_from(&left);
                Some(())
            },
        )
    }

    /// [`run_row`](Self::run_row), for a row and the next at once.
    #[inline(never)] // For the same reason.
    pub(super) fn run_pair<N: Record<V, STATES>>(
        &self,
        (row, col): (usize, usize),
        above: &[[V; STATES]],
        upper: &mut [[V; STATES]],
        lower: &mut [[V; STATES]],
        upper_records: &mut [N],
        lower_records: &mut [N],
    ) -> usize {
        let (len, mut high, mut low) = (upper.len(), upper[0].clone(), lower[0].clone());
        let (above, lower) = (&above[..len], &mut lower[..len]);
        let records = (first_of(upper_records, len - 1), first_of(lower_records, len - 1));
        count_regular(
            len - 1,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |index| {
                let (col, corner, window) = (col + index, high.clone(), &above[index..][..2]);
                self.regular_cell((row, col), window, &mut high, records.0.get_mut(index))?;
                let window = &[corner, high.clone()];
                self.regular_cell((row + 1, col), window, &mut low, records.1.get_mut(index))?;
                upper[index + 1].clone_from(&high);
                lower[index + 1].clone_from(&low);
                Some(())
            },
        )
    }

    /// [`run_row`](Self::run_row), for all of `values`, in pieces that each take two passes. The first pass leaves a *draft* of each cell.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn in_two_passes<N: Record<V, STATES>>(
        &self,
        (row, col): (usize, usize),
        above: &[[V; STATES]],
        values: &mut [[V; STATES]],
        records: &mut [N],
    ) -> usize {
        let (mut left, values) = (values[0].clone(), &mut values[1..]);
        // The compiler vectorises only stores that cannot touch the lattice's data, so these must stay locals.
        let mut draft: [_; DRAFT_CELLS] = array::from_fn(|_| left.clone());
        let mut arrivals = [[UNREACHED; STATES]; DRAFT_CELLS];
        let (span, mut done) = (self.span(), 0);
        while done < values.len() {
            let (col, wanted) = (col + done, DRAFT_CELLS.min(values.len() - done));
            let (above, mut has_nan) = (&above[done..][..wanted + span], false);
            let drafted = count_regular(
                wanted,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |index| {
                    let (window, mut found) = (&above[index..][..=span], Found::nothing());
                    self.take_moves::<true, false>((row, col + index), window, &left, &mut found)?;
                    for (state, value) in found.slot.iter_mut().enumerate() {
                        // Vectors store whole cells, so a state that has no value yet gets an arbitrary one.
                        draft[index][state] = value.take().unwrap_or_else(|| left[state].clone());
                    }
                    if N::IS_KEPT {
                        arrivals[index] = found.arrivals;
                    }
                    has_nan |= found.has_nan;
                    Some(())
                },
            );
            let drafted = if has_nan { 0 } else { drafted.min(DRAFT_CELLS) };
            let records = first_of(records.get_mut(done..).unwrap_or_default(), drafted);
            let finished = count_regular(
                drafted,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |index| {
                    let (window, mut found) = (&draft[index..=index], Found::nothing());
                    found.arrivals = arrivals[index];
                    self.take_moves::<false, true>((row, col + index), window, &left, &mut found)?;
                    found.store_whole(&mut left, records.get_mut(index))?;
                    draft[index].clone_from(&left);
                    Some(())
                },
            );
            values[done..][..finished].clone_from_slice(&draft[..finished]);
            done += finished;
            if finished < wanted {
                break;
            }
        }
        done
    }

    /// Computes a cell, unless it is not regular. It replaces `left`, so that the next cell need not wait for memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn regular_cell<N: Record<V, STATES>>(
        &self,
        cell: (usize, usize),
        window: &[[V; STATES]],
        left: &mut [V; STATES],
        record: Option<&mut N>,
    ) -> Option<()> {
        let mut found = Found::nothing();
        self.take_moves::<true, true>(cell, window, left, &mut found)?;
        found.store_whole(left, record)
    }

    /// Takes the moves into a cell that go `DOWN`, those `ALONG` the row, or both, unless one is refused.
    ///
    /// With `DOWN`, `window` has the cell's sources in the row above. Without, it has the cell's own draft.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take_moves<const DOWN: bool, const ALONG: bool>(
        &self,
        cell: (usize, usize),
        window: &[[V; STATES]],
        left: &[V; STATES],
        found: &mut Found<V, STATES>,
    ) -> Option<()> {
        let straight_above = Reach::of(self.lattice.moves()).right;
        for_each_move!((index, step) in self.lattice.moves() => {
            if step.down > 0 && !DOWN {
                found.slot[step.to] = Some(window[0][step.to].clone());
            } else if step.down > 0 || ALONG {
                let above = || &window[straight_above.wrapping_sub(step.right.cast_unsigned())];
                let source = if step.down == 0 { left } else { above() };
                let value = self.lattice.step(&source[step.from], step, cell)?;
                found.offer(&self.merge, step.to, value, arrival(index));
            }
        });
        Some(())
    }
}

/// The first `count` records, if any are kept. Knowing their number saves a loop its bounds checks.
#[cfg_attr(not(debug_assertions), inline(always))]
fn first_of<N>(records: &mut [N], count: usize) -> &mut [N] {
    if size_of::<N>() > 0 { &mut records[..count] } else { &mut [] }
}

/// Computes up to `count` cells, for as long as each is regular, and returns how many.
#[cfg_attr(not(debug_assertions), inline(always))]
fn count_regular(count: usize, mut cell: impl FnMut(usize) -> Option<()>) -> usize {
    // The first cell stands before the loop. What `step` loads and checks for the whole row is then done there, once.
    if count == 0 || cell(0).is_none() {
        return 0;
    }
    let mut done = 1;
    while done < count && cell(done).is_some() {
        done += 1;
    }
    done
}
