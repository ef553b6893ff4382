//! [`RowSegment`], some cells of one row.

use std::array;
use std::ops::Range;

use crate::Error;
use crate::support::memory;

/// The value of one cell in each state, or `None` where no path arrives.
pub(super) type Slot<V, const STATES: usize> = [Option<V>; STATES];

/// Consecutive cells of one row. No path reaches the cells on either side.
///
/// The values lie apart from their flags, so that a loop over cells that are all reached sees plain numbers.
pub(super) struct RowSegment<V, const STATES: usize> {
    pub(super) first_col: usize,
    pub(super) is_reached: Vec<[bool; STATES]>,
    /// Arbitrary where no path arrives. There are none until there is one to fill them with.
    pub(super) values: Vec<[V; STATES]>,
}

impl<V, const STATES: usize> Default for RowSegment<V, STATES> {
    fn default() -> Self {
        Self { first_col: 0, is_reached: Vec::new(), values: Vec::new() }
    }
}

impl<V: Clone, const STATES: usize> RowSegment<V, STATES> {
    pub(super) fn try_clone(&self) -> Result<Self, Error> {
        let mut values = memory::with_capacity(self.len())?;
        values.extend_from_slice(&self.values);
        Ok(Self {
            first_col: self.first_col,
            is_reached: memory::collect(self.is_reached.iter().copied())?,
            values,
        })
    }

    /// Makes room for these columns, each of which has then to be [set](Self::set).
    #[inline]
    pub(super) fn lay_out(&mut self, cols: Range<usize>) -> Result<(), Error> {
        self.first_col = cols.start;
        if self.len() != cols.len() {
            let extra = [self.len(), self.values.len()].map(|len| cols.len().saturating_sub(len));
            memory::reserve(&mut self.is_reached, extra[0])?;
            memory::reserve(&mut self.values, extra[1])?;
            self.is_reached.resize(cols.len(), [false; STATES]);
            if let Some(filler) = self.values.first().cloned() {
                self.values.resize(cols.len(), filler);
            }
        }
        Ok(())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn len(&self) -> usize {
        self.is_reached.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn cols(&self) -> Range<usize> {
        self.first_col..self.first_col + self.len()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn get(&self, index: usize, state: usize) -> Option<&V> {
        self.is_reached.get(index)?[state].then(|| &self.values[index][state])
    }

    /// The value from which a move `right` columns along reaches column `col`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn source(&self, col: usize, right: isize, state: usize) -> Option<&V> {
        self.get(col.checked_add_signed(right.checked_neg()?)?.wrapping_sub(self.first_col), state)
    }

    pub(super) fn slot(&self, index: usize) -> Slot<V, STATES> {
        array::from_fn(|state| self.get(index, state).cloned())
    }

    /// Takes the values out of `slot`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn set(&mut self, index: usize, slot: &mut Slot<V, STATES>) {
        for (state, value) in slot.iter_mut().enumerate() {
            self.is_reached[index][state] = value.is_some();
            match (value.take(), self.values.get_mut(index)) {
                (Some(value), Some(values)) => values[state] = value,
                (Some(value), None) => self.fill(&value),
                (None, _) => {}
            }
        }
    }

    #[cold]
    fn fill(&mut self, value: &V) {
        self.values.resize(self.len(), array::from_fn(|_| value.clone()));
    }

    /// The first cell from `index` on that lacks a value, or the length.
    #[inline]
    pub(super) fn first_gap(&self, index: usize) -> usize {
        /// The flags that are set in runs of `RUN`, which are tested at once.
        fn set_in_runs<const RUN: usize>(flags: &[bool]) -> usize {
            let is_full = |run: &&[bool; RUN]| run.iter().fold(true, |all, &flag| all & flag);
            RUN * flags.as_chunks().0.iter().take_while(is_full).count()
        }
        let flags = self.is_reached[index..].as_flattened();
        let mut set = set_in_runs::<64>(flags);
        set += set_in_runs::<8>(&flags[set..]);
        set += set_in_runs::<1>(&flags[set..]);
        index + set / STATES
    }
}
