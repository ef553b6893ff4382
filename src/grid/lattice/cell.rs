//! The paths into one cell, and what is kept of them.

use super::merge::Merge;
use super::segment::Slot;

/// A loop over moves with its first turns written out, so that a constant list folds away even where
/// the optimiser finds the loop too large to unroll. Unoptimised builds would only grow by that.
macro_rules! for_each_move {
    (($index:ident, $step:ident) in $moves:expr => $body:block) => {{
        #[cfg(debug_assertions)]
        for_each_move!($index, $step, $moves, $body, [0], 1);
        #[cfg(not(debug_assertions))]
        for_each_move!($index, $step, $moves, $body, [0 1 2 3 4 5 6 7 8], 9);
    }};
    ($index:ident, $step:ident, $moves:expr, $body:block, [$($turn:literal)*], $turns:literal) => {{
        let moves = $moves;
        $(if let ($index, Some(&$step)) = ($turn, moves.get($turn)) $body)*
        for ($index, &$step) in ($turns..).zip(moves.get($turns..).unwrap_or_default()) $body
    }};
}
pub(super) use for_each_move;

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
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(_: &Slot<V, STATES>, _: [Arrival; STATES]) {}
}

impl<V, const STATES: usize> CellRecord<V, STATES> for [Arrival; STATES] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(_: &Slot<V, STATES>, arrivals: Self) -> Self {
        arrivals
    }
}

impl<V: Clone + Send, const STATES: usize> CellRecord<V, STATES> for Slot<V, STATES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(slot: &Self, _: [Arrival; STATES]) -> Self {
        slot.clone()
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
#[allow(clippy::cast_possible_truncation, reason = "a traceback refuses more moves than fit")]
pub(super) fn arrival(move_index: usize) -> Arrival {
    FIRST_MOVE.wrapping_add(move_index as Arrival)
}

/// The paths found so far into one cell.
///
/// It is never moved as a whole: that would pack small values into one integer by way of the stack.
pub(super) struct Found<V, const STATES: usize> {
    pub(super) slot: Slot<V, STATES>,
    pub(super) arrivals: [Arrival; STATES],
    pub(super) has_nan: bool,
}

impl<V: PartialEq, const STATES: usize> Found<V, STATES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn nothing() -> Self {
        Self { slot: [const { None }; STATES], arrivals: [UNREACHED; STATES], has_nan: false }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn offer(
        &mut self,
        merge: &impl Merge<V>,
        state: usize,
        value: V,
        arrival: Arrival,
    ) {
        self.has_nan |= has_nan(&value);
        let (value, displaced) = match self.slot[state].take() {
            Some(kept) => merge.merge(kept, value),
            None => (value, true),
        };
        self.slot[state] = Some(value);
        self.arrivals[state] = if displaced { arrival } else { self.arrivals[state] };
    }

    /// Writes the record, and then fills the states that no path reaches if the merge can.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn finish<M: Merge<V>, N: CellRecord<V, STATES>>(&mut self, record: Option<&mut N>) {
        if let Some(record) = record {
            *record = N::of(&self.slot, self.arrivals);
        }
        for value in &mut self.slot {
            *value = value.take().or_else(M::stand_in);
        }
    }

    /// Finishes a regular cell and puts it in its place, or gives up if it has a NaN or lacks a state.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store_whole<M: Merge<V>, N: CellRecord<V, STATES>>(
        &mut self,
        cell: &mut [V; STATES],
        record: Option<&mut N>,
    ) -> Option<()> {
        if self.has_nan {
            return None;
        }
        self.finish::<M, N>(record);
        for (held, value) in cell.iter_mut().zip(&mut self.slot) {
            *held = value.take()?;
        }
        Some(())
    }
}

/// `!=` leaves an array at its first NaN, which takes it out of its vectors. So the usual arrays are tested whole.
#[cfg_attr(not(debug_assertions), inline(always))]
#[allow(clippy::eq_op, reason = "only NaN differs from itself")]
fn has_nan<V: PartialEq>(value: &V) -> bool {
    macro_rules! test_whole {
        ($float:ty: $($len:literal)*) => {$(
            if const { size_of::<V>() == size_of::<[$float; $len]>() }
                && let Ok(floats) = castaway::cast!(value, &[$float; $len])
            {
                // One comparison rules out NaN, unless there is a −∞.
 return !floats.iter().fold(true, |all, &float| all & (float >= <$float>::MIN)) && value != value;
            }
        )*};
    }
    test_whole!(f64: 4 8 16 32);
    test_whole!(f32: 4 8 16 32);
    value != value
}
