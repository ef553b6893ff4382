//! Best paths, read backwards from the move by which each cell was reached.

use std::iter;

use super::banded::Banded;
use super::cell::{Arrival, FIRST_MOVE, STARTED, UNREACHED};
use super::merge::Merge;
use super::sweep::Sweep;
use super::{Lattice, Move};
use crate::Error;
use crate::support::memory;

/// Each has a code of its own in an [`Arrival`].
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

impl GridPath<()> {
    /// Walks back from `cell` for as long as `arrival` gives the move into the current cell.
    pub(super) fn ending_at(
        end: (usize, usize),
        mut arrival: impl FnMut((usize, usize)) -> Option<Move> + Clone,
    ) -> Result<Self, Error> {
        let mut cell = end;
        let walk = iter::from_fn(move || {
            let step = arrival(cell)?;
            cell = step.source(cell);
            Some((cell, step))
        });
        // Vectors that grew on the way would ask for up to twice the memory that the path needs.
        let len = walk.clone().count();
        let (mut cells, mut moves) = (memory::with_capacity(len + 1)?, memory::with_capacity(len)?);
        cells.push(end);
        for (cell, step) in walk {
            cells.push(cell);
            moves.push(step);
        }
        cells.reverse();
        moves.reverse();
        Ok(Self { total: (), cells, moves })
    }
}

impl<T> GridPath<T> {
    /// Stands in for a path of which only the total was asked for.
    pub(super) fn untraced(total: T) -> Self {
        Self { total, cells: Vec::new(), moves: Vec::new() }
    }

    /// The total, and the path without it.
    pub(super) fn split(self) -> (T, GridPath<()>) {
        (self.total, GridPath { total: (), cells: self.cells, moves: self.moves })
    }

    pub(super) fn with_total<U>(self, total: U) -> GridPath<U> {
        GridPath { total, cells: self.cells, moves: self.moves }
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
    best_end: Option<((usize, usize), usize)>,
}

impl<'a, L: Lattice<STATES>, const STATES: usize> Traceback<'a, L, STATES> {
    pub(super) fn of(sweep: &Sweep<'a, L, impl Merge<L::Value>, STATES>) -> Result<Self, Error> {
        let lattice = sweep.lattice;
        check_move_count(lattice.moves())?;
        let mut arrivals = Banded::new(lattice, [UNREACHED; STATES])?;
        let best_end = sweep.run(arrivals.rows_mut())?.map(|end| (end.cell, end.state));
        Ok(Self { lattice, arrivals, best_end })
    }

    /// The best path from any start to any end.
    pub(super) fn best_path(&self) -> Result<Option<GridPath<L::Value>>, Error> {
        self.best_end.map_or(Ok(None), |(cell, state)| self.try_path_to(cell, state))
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
        self.try_path_to(cell, state).unwrap_or_else(|error| panic!("{error}"))
    }

    fn try_path_to(
        &self,
        cell: (usize, usize),
        mut state: usize,
    ) -> Result<Option<GridPath<L::Value>>, Error> {
        let arrival = self.arrivals.get(cell).and_then(|arrivals| arrivals.get(state));
        if arrival.is_none_or(|&arrival| arrival < STARTED) {
            return Ok(None);
        }
        path_along(self.lattice, (cell, state), move |cell| {
            let step = move_of(self.lattice.moves(), self.arrivals.get(cell)?[state])?;
            state = step.from;
            Some(step)
        })
    }
}

pub(super) fn check_move_count(moves: &[Move]) -> Result<(), Error> {
    if moves.len() > MAX_MOVES {
        let reason = format!("a traceback allows {MAX_MOVES} moves, and there are {}", moves.len());
        return Err(Error::InvalidArgument { reason });
    }
    Ok(())
}

/// `None` where the path starts.
#[inline]
pub(super) fn move_of(moves: &[Move], arrival: Arrival) -> Option<Move> {
    Some(moves[usize::from(arrival.checked_sub(FIRST_MOVE)?)])
}

/// The path that ends in a cell and state, given the move into each of its cells from there back.
pub(super) fn path_along<L: Lattice<STATES>, const STATES: usize>(
    lattice: &L,
    (end, last_state): ((usize, usize), usize),
    arrival: impl FnMut((usize, usize)) -> Option<Move> + Clone,
) -> Result<Option<GridPath<L::Value>>, Error> {
    let path = GridPath::ending_at(end, arrival)?;
    // Walking the path again is what saves storing a value for each cell.
    let start =
        lattice.start(path.cells[0], path.moves.first().map_or(last_state, |step| step.from));
    let mut steps = iter::zip(&path.moves, &path.cells[1..]);
    let total = start.and_then(|start| {
        steps.try_fold(start, |total, (&step, &cell)| lattice.step(&total, step, cell))
    });
    Ok(total.map(|total| path.with_total(total)))
}
