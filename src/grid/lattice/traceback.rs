//! Best paths, read backwards from the move by which each cell was reached.

use std::iter;

use super::banded::Banded;
use super::cell::{Arrival, FIRST_MOVE, UNREACHED};
use super::merge::Merge;
use super::sweep::Sweep;
use super::{Lattice, Move};
use crate::Error;
use crate::support::memory;

/// The most moves that an [`Arrival`] can tell apart.
const MAX_MOVES: usize = (Arrival::MAX - FIRST_MOVE) as usize + 1;

/// One path through a grid or lattice, and its value.
///
/// ```
/// use gridpaths::{Grid, Move};
///
/// let path = Grid::from_rows([[1, 9], [2, 3]])?.min_path()?.unwrap();
/// assert_eq!(path.total, 6);
/// assert_eq!(path.cells, [(0, 0), (1, 0), (1, 1)]);
/// assert_eq!(path.moves, [Move::DOWN, Move::RIGHT]);
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GridPath<T> {
    /// The value at its last cell.
    pub total: T,
    /// Its cells as `(row, col)`, both ends included.
    pub cells: Vec<(usize, usize)>,
    /// The move from each cell to the next.
    pub moves: Vec<Move>,
}

impl<T> GridPath<T> {
    /// The path that ends in `cell` after `len` moves. They are found from the last one back: `move_into`
    /// gets the number found so far, and the cell that the next one enters.
    pub(super) fn ending_at(
        mut cell: (usize, usize),
        len: usize,
        total: T,
        mut move_into: impl FnMut(usize, (usize, usize)) -> Move,
    ) -> Result<Self, Error> {
        let (mut cells, mut moves) = (memory::with_capacity(len + 1)?, memory::with_capacity(len)?);
        cells.push(cell);
        for index in 0..len {
            let step = move_into(index, cell);
            cell = step.source(cell);
            cells.push(cell);
            moves.push(step);
        }
        cells.reverse();
        moves.reverse();
        Ok(Self { total, cells, moves })
    }

    /// Stands in for a path of which only the total was asked for.
    pub(super) fn untraced(total: T) -> Self {
        Self { total, cells: Vec::new(), moves: Vec::new() }
    }

    /// The same path with a total made from the old one, if there is such a total.
    pub(super) fn map_total<U>(self, convert: impl FnOnce(T) -> Option<U>) -> Option<GridPath<U>> {
        Some(GridPath { total: convert(self.total)?, cells: self.cells, moves: self.moves })
    }
}

/// The best path into every cell, from [`Lattice::trace_min`] or [`Lattice::trace_max`].
///
/// ```
#[doc = include_str!("doc_lattice.txt")]
/// let cheapest = Toll.trace_min()?;
/// assert_eq!(cheapest.path_to((1, 2), 0).unwrap().total, 5);
/// assert_eq!(cheapest.path_to((1, 1), 0).unwrap().total, 6);
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Traceback<'a, L, const STATES: usize = 1> {
    lattice: &'a L,
    arrivals: Banded<[Arrival; STATES]>,
}

impl<'a, L: Lattice<STATES>, const STATES: usize> Traceback<'a, L, STATES> {
    pub(super) fn of(sweep: &Sweep<'a, L, impl Merge<L::Value>, STATES>) -> Result<Self, Error> {
        check_move_count(sweep.lattice.moves())?;
        let arrivals = sweep.record(&mut sweep.strips()?, 0..sweep.rows, [UNREACHED; STATES])?;
        Ok(Self { lattice: sweep.lattice, arrivals })
    }

    /// The best path that arrives at `cell` in `state`, which need not be an end, or `None` if none
    /// does. Time is linear in the path's length.
    ///
    /// # Panics
    ///
    /// If the memory for the path is not available. [`Lattice::min_path`] and [`Lattice::max_path`]
    /// return [`Error::TooLarge`] instead.
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// let path = Toll.trace_max()?.path_to((1, 1), 0).unwrap();
    /// assert_eq!((path.total, path.cells), (9, vec![(0, 0), (0, 1), (1, 1)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn path_to(&self, cell: (usize, usize), state: usize) -> Option<GridPath<L::Value>> {
        self.arrivals.get(cell)?.get(state).filter(|&&arrival| arrival != UNREACHED)?;
        let mut walk = Walk::from(cell, state);
        let outcome = walk.follow(self.lattice.moves(), &self.arrivals);
        outcome
            .and_then(|()| walk.into_path(self.lattice))
            .unwrap_or_else(|error| panic!("{error}"))
    }
}

pub(super) fn check_move_count(moves: &[Move]) -> Result<(), Error> {
    if moves.len() > MAX_MOVES {
        let reason = format!("a traceback allows {MAX_MOVES} moves, and there are {}", moves.len());
        return Err(Error::InvalidArgument { reason });
    }
    Ok(())
}

/// A best path, while it is followed from its end back to its start.
pub(super) struct Walk {
    end: (usize, usize),
    /// The cell and the state that it has got back to.
    pub(super) cell: (usize, usize),
    state: usize,
    /// The index of each move so far, from the last move on. A byte each leaves the memory to the path itself.
    backward: Vec<u8>,
}

impl Walk {
    pub(super) fn from(end: (usize, usize), state: usize) -> Self {
        Self { end, cell: end, state, backward: Vec::new() }
    }

    /// Goes back until the path starts, or leaves the rows of `arrivals`.
    pub(super) fn follow<const STATES: usize>(
        &mut self,
        moves: &[Move],
        arrivals: &Banded<[Arrival; STATES]>,
    ) -> Result<(), Error> {
        while let Some(arrivals) = arrivals.get(self.cell)
            && let Some(index) = arrivals[self.state].checked_sub(FIRST_MOVE)
        {
            memory::push(&mut self.backward, index)?;
            let step = moves[usize::from(index)];
            (self.cell, self.state) = (step.source(self.cell), step.from);
        }
        Ok(())
    }

    /// The path, once the walk is at its start. Its steps are taken again for the total, which saves storing values.
    pub(super) fn into_path<L: Lattice<STATES>, const STATES: usize>(
        self,
        lattice: &L,
    ) -> Result<Option<GridPath<L::Value>>, Error> {
        let move_into = |found: usize, _| lattice.moves()[usize::from(self.backward[found])];
        let path = GridPath::ending_at(self.end, self.backward.len(), (), move_into)?;
        let total = lattice.start(self.cell, self.state).and_then(|start| {
            let mut steps = iter::zip(&path.moves, &path.cells[1..]);
            steps.try_fold(start, |total, (&step, &cell)| lattice.step(&total, step, cell))
        });
        Ok(path.map_total(|()| total))
    }
}
