//! The value of every cell.

use super::Lattice;
use super::banded::Banded;
use super::cell::Slot;
use super::merge::Merge;
use super::sweep::Sweep;
use crate::Error;

/// The merged value of the paths into every cell and state, from [`Lattice::table`].
///
/// ```
#[doc = include_str!("doc_lattice.txt")]
/// let table = Toll.table(i32::min)?;
/// assert_eq!(table.get((1, 1), 0), Some(&6));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table<V, const STATES: usize = 1> {
    slots: Banded<Slot<V, STATES>>,
}

impl<V: Clone + Send, const STATES: usize> Table<V, STATES> {
    pub(super) fn new(
        lattice: &impl Lattice<STATES, Value = V>,
        merge: impl Merge<V>,
    ) -> Result<Self, Error> {
        let sweep = Sweep::new(lattice, merge)?;
        let slots = sweep.record(&mut sweep.strips()?, 0..sweep.rows, [const { None }; STATES])?;
        Ok(Self { slots })
    }

    /// The value at `cell` in `state`, or `None` if no path arrives there.
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// let table = Toll.table(i32::max)?;
    /// assert_eq!((table.get((0, 2), 0), table.get((0, 3), 0)), (Some(&5), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn get(&self, cell: (usize, usize), state: usize) -> Option<&V> {
        self.slots.get(cell)?.get(state)?.as_ref()
    }
}
