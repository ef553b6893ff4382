//! The paths into one cell, and what is kept of them.

use super::merge::Merge;

/// The value of one cell in each state, or `None` where no path arrives.
pub(super) type Slot<V, const STATES: usize> = [Option<V>; STATES];

/// A loop over moves, with its first turns written out. The compiler then specialises the body for each move of
/// a constant list, even where it finds the loop too large to unroll. Unoptimised builds would only grow by that.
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

/// What is kept of each cell after the sweep has passed it: nothing, its arrivals, or its values.
pub(super) trait Record<V, const STATES: usize>: Send + Sized {
    const IS_KEPT: bool = size_of::<Self>() > 0;

    fn of(slot: &Slot<V, STATES>, arrivals: [Arrival; STATES]) -> Self;
}

impl<V, const STATES: usize> Record<V, STATES> for () {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(_: &Slot<V, STATES>, _: [Arrival; STATES]) {}
}

impl<V, const STATES: usize> Record<V, STATES> for [Arrival; STATES] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(_: &Slot<V, STATES>, arrivals: Self) -> Self {
        arrivals
    }
}

impl<V: Clone + Send, const STATES: usize> Record<V, STATES> for Slot<V, STATES> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(slot: &Self, _: [Arrival; STATES]) -> Self {
        slot.clone()
    }
}

/// The arrival by the move at this index.
#[cfg_attr(not(debug_assertions), inline(always))]
#[allow(clippy::cast_possible_truncation, reason = "a traceback refuses more moves than fit")]
pub(super) fn arrival(move_index: usize) -> Arrival {
    FIRST_MOVE.wrapping_add(move_index as Arrival)
}

/// The paths found so far into one cell.
///
/// Always pass it by reference. To move it, the compiler packs small values into one integer on the stack, which is slow.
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

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn write<N: Record<V, STATES>>(&self, record: Option<&mut N>) {
        if let Some(record) = record {
            *record = N::of(&self.slot, self.arrivals);
        }
    }

    /// Writes the record and moves the values to `cell`. It gives up if there is a NaN, or a state has no value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn store_whole<N: Record<V, STATES>>(
        &mut self,
        cell: &mut [V; STATES],
        record: Option<&mut N>,
    ) -> Option<()> {
        if self.has_nan {
            return None;
        }
        self.write(record);
        for (held, value) in cell.iter_mut().zip(&mut self.slot) {
            *held = value.take()?;
        }
        Some(())
    }
}

/// Whether a value differs from itself.
///
/// On an array, `!=` stops at the first difference, so it cannot run in vectors. Common float arrays get a test that can.
#[cfg_attr(not(debug_assertions), inline(always))]
#[allow(clippy::eq_op, reason = "only NaN differs from itself")]
fn has_nan<V: PartialEq>(value: &V) -> bool {
    macro_rules! test_whole {
        ($float:ty: $($len:literal)*) => {$(
            if const { size_of::<V>() == size_of::<[$float; $len]>() }
                && let Ok(floats) = castaway::cast!(value, &[$float; $len])
            {
                // Only NaN and −∞ fail this comparison.
                let all_pass = floats.iter().fold(true, |all, &float| all & (float >= <$float>::MIN));
                return !all_pass && value != value;
            }
        )*};
    }
    test_whole!(f64: 4 8 16 32);
    test_whole!(f32: 4 8 16 32);
    value != value
}
