//! [`Segment`], which stores the cells of one row that lie in one strip.

use std::array;
use std::ops::Range;

use super::cell::Slot;
use crate::Error;
use crate::support::memory;

/// The cells of one row, from the first that a path reaches to the last.
///
/// It stores flags beside the values, and no `Option`s, so that a loop over reached cells sees plain numbers.
pub(super) struct Segment<V, const STATES: usize> {
    pub(super) first_col: usize,
    pub(super) len: usize,
    /// The most cells that there is room for.
    pub(super) width: usize,
    /// Whether a path reaches each cell in each state. It ends at the last cell that lacks a state, so it is mostly empty.
    is_reached: Vec<[bool; STATES]>,
    /// Arbitrary where no path arrives, and past `len`. It is empty until the first value comes, whose copies then fill it.
    pub(super) values: Vec<[V; STATES]>,
}

impl<V: Clone, const STATES: usize> Segment<V, STATES> {
    pub(super) fn new() -> Self {
        Self { first_col: 0, len: 0, width: 0, is_reached: Vec::new(), values: Vec::new() }
    }

    pub(super) fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self {
            is_reached: memory::copied(&self.is_reached)?,
            values: memory::copied(&self.values[..self.len])?,
            width: self.len,
            ..*self
        })
    }

    /// Forgets all cells, and makes room for `width` of them.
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

    /// The place of a column in `values`, if the segment has it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn index_of(&self, col: usize) -> Option<usize> {
        Some(col.wrapping_sub(self.first_col)).filter(|&index| index < self.len)
    }

    /// Whether it has cells, and each is reached in every state.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_whole(&self) -> bool {
        self.len > 0 && self.is_reached.is_empty()
    }

    /// Whether its last cell is just left of `col`, and is reached in every state.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_whole_before(&self, col: usize) -> bool {
        self.cols().end == col && self.is_reached.len() < self.len
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn get(&self, col: usize, state: usize) -> Option<&V> {
        let index = self.index_of(col)?;
        let is_reached = self.is_reached.get(index).is_none_or(|flags| flags[state]);
        is_reached.then(|| &self.values[index][state])
    }

    pub(super) fn slot(&self, col: usize) -> Slot<V, STATES> {
        array::from_fn(|state| self.get(col, state).cloned())
    }

    /// Adds a cell to the right of all others, if it is reached. It takes the values out of `slot`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn push(&mut self, col: usize, slot: &mut Slot<V, STATES>) -> Result<(), Error> {
        let flags: [bool; STATES] = array::from_fn(|state| slot[state].is_some());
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

    /// Extends the flags up to a new cell at `index`, and includes its own if it lacks a state.
    #[inline(never)]
    fn note_gaps(&mut self, index: usize, flags: [bool; STATES]) -> Result<(), Error> {
        let room = self.width - self.is_reached.len();
        memory::reserve(&mut self.is_reached, room)?;
        self.is_reached.resize(self.len, [true; STATES]);
        self.is_reached.resize(index, [false; STATES]);
        self.is_reached.extend(flags.contains(&false).then_some(flags));
        Ok(())
    }

    /// Fills the room for values with copies of one.
    #[cold]
    #[allow(clippy::needless_pass_by_value, reason = "a reference would keep each value in memory")]
    fn pad_with(&mut self, value: V) {
        self.values.resize(self.width, array::from_fn(|_| value.clone()));
    }

    /// The first cell from `index` on that lacks a value, or the length.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn first_gap(&self, index: usize) -> usize {
        /// So many flags are tested at once.
        const CHUNK: usize = 16;
        if index >= self.is_reached.len() {
            return self.len;
        }
        let flags = self.is_reached[index..].as_flattened();
        let full =
            CHUNK * flags.as_chunks().0.iter().take_while(|&&run| run == [true; CHUNK]).count();
        index + (full + flags[full..].iter().take_while(|&&flag| flag).count()) / STATES
    }
}
