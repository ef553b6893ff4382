//! [`RowSegment`], some cells of one row.

use std::array;
use std::ops::Range;

use crate::Error;
use crate::support::memory;

/// The value of one cell in each state, or `None` where no path arrives.
pub(super) type Slot<V, const STATES: usize> = [Option<V>; STATES];

/// The cells of one row, from the first that a path reaches to the last.
///
/// The values lie apart from their flags, so that a loop over cells that are all reached sees plain numbers.
pub(super) struct RowSegment<V, const STATES: usize> {
    pub(super) first_col: usize,
    pub(super) len: usize,
    /// The most cells that there is room for.
    width: usize,
    /// Only up to the last cell that lacks a state, so most rows have none.
    is_reached: Vec<[bool; STATES]>,
    /// Arbitrary where no path arrives, and past `len`. There are none until there is one to fill them with.
    pub(super) values: Vec<[V; STATES]>,
}

impl<V, const STATES: usize> Default for RowSegment<V, STATES> {
    fn default() -> Self {
        Self { first_col: 0, len: 0, width: 0, is_reached: Vec::new(), values: Vec::new() }
    }
}

impl<V: Clone, const STATES: usize> RowSegment<V, STATES> {
    pub(super) fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            is_reached: memory::collect(self.is_reached.iter().copied())?,
            values: memory::collect(self.values[..self.len].iter().cloned())?,
            width: self.len,
            ..*self
        })
    }

    /// Forgets all cells, and makes room for so many.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn clear(&mut self, width: usize) -> Result<(), Error> {
        (self.first_col, self.len) = (0, 0);
        self.is_reached.clear();
        if self.width < width { self.widen(width) } else { Ok(()) }
    }

    #[cold]
    fn widen(&mut self, width: usize) -> Result<(), Error> {
        self.width = width;
        match self.values.first().cloned() {
            Some(filler) => memory::resize(&mut self.values, width, filler),
            None => memory::reserve(&mut self.values, width),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn cols(&self) -> Range<usize> {
        self.first_col..self.first_col + self.len
    }

    /// Whether it has just these columns, which are not none, each reached in every state.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_whole(&self, cols: Range<usize>) -> bool {
        self.len > 0 && self.cols() == cols && self.is_reached.is_empty()
    }

    /// Gives all its room values to overwrite, from a row that has some.
    pub(super) fn pad_like(&mut self, other: &Self) {
        self.values.resize(self.width, other.values[0].clone());
    }

    /// Whether the last cell is the one before a column, and is reached in every state.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_whole_before(&self, col: usize) -> bool {
        self.cols().end == col && self.is_reached.len() < self.len
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn get(&self, col: usize, state: usize) -> Option<&V> {
        let index = col.wrapping_sub(self.first_col);
        let is_reached = || self.is_reached.get(index).is_none_or(|flags| flags[state]);
        (index < self.len && is_reached()).then(|| &self.values[index][state])
    }

    pub(super) fn slot(&self, col: usize) -> Slot<V, STATES> {
        array::from_fn(|state| self.get(col, state).cloned())
    }

    /// Adds a cell to the right of all others, if it is reached. It takes the values out of `slot`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn push(&mut self, col: usize, slot: &mut Slot<V, STATES>) -> Result<(), Error> {
        let mut flags = [false; STATES];
        for (flag, value) in flags.iter_mut().zip(&*slot) {
            *flag = value.is_some();
        }
        if !flags.contains(&true) {
            return Ok(());
        }
        self.first_col = if self.len == 0 { col } else { self.first_col };
        let index = col - self.first_col;
        if index > self.len || flags.contains(&false) {
            self.note_gaps(index, flags)?;
        }
        self.len = index + 1;
        for (state, value) in slot.iter_mut().enumerate() {
            match (value.take(), self.values.get_mut(index)) {
                (Some(value), Some(values)) => values[state] = value,
                (Some(value), None) => self.pad_with(value),
                (None, _) => {}
            }
        }
        Ok(())
    }

    /// Flags all cells before a new one, and that too if it lacks a state.
    #[inline(never)]
    fn note_gaps(&mut self, index: usize, flags: [bool; STATES]) -> Result<(), Error> {
        let room = self.width - self.is_reached.len();
        memory::reserve(&mut self.is_reached, room)?;
        self.is_reached.resize(self.len, [true; STATES]);
        self.is_reached.resize(index, [false; STATES]);
        self.is_reached.extend(flags.contains(&false).then_some(flags));
        Ok(())
    }

    #[cold]
    #[allow(clippy::needless_pass_by_value, reason = "a reference would keep each value in memory")]
    fn pad_with(&mut self, value: V) {
        self.values.resize(self.width, array::from_fn(|_| value.clone()));
    }

    /// The first cell from `index` on that lacks a value, or the length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn first_gap(&self, index: usize) -> usize {
        /// The flags that are set in runs of `RUN`, which are tested at once.
        fn set_in_runs<const RUN: usize>(flags: &[bool]) -> usize {
            let is_full = |run: &&[bool; RUN]| run.iter().fold(true, |all, &flag| all & flag);
            RUN * flags.as_chunks().0.iter().take_while(is_full).count()
        }
        if index >= self.is_reached.len() {
            return self.len;
        }
        let flags = self.is_reached[index..].as_flattened();
        let mut set = set_in_runs::<64>(flags);
        set += set_in_runs::<8>(&flags[set..]);
        index + (set + set_in_runs::<1>(&flags[set..])) / STATES
    }
}
