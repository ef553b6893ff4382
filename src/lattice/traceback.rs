//! Best paths, read backwards from the move by which each cell was reached.

use super::banded::Banded;
use super::merge::Merge;
use super::row::{Arrival, FIRST_MOVE, STARTED, UNREACHED};
use super::sweep::Sweep;
use super::{Lattice, Move};
use crate::Error;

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
        mut cell: (usize, usize),
        mut arrival: impl FnMut((usize, usize)) -> Option<Move>,
    ) -> Self {
        let (mut cells, mut moves) = (vec![cell], Vec::new());
        while let Some(step) = arrival(cell) {
            cell = step.source(cell);
            cells.push(cell);
            moves.push(step);
        }
        cells.reverse();
        moves.reverse();
        Self { total: (), cells, moves }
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
    pub(super) fn new(lattice: &'a L, merge: impl Merge<L::Value>) -> Result<Self, Error> {
        let moves = lattice.moves().len();
        if moves > MAX_MOVES {
            let reason = format!("a traceback allows {MAX_MOVES} moves, and there are {moves}");
            return Err(Error::InvalidArgument { reason });
        }
        let sweep = Sweep::new(lattice, merge)?;
        let mut arrivals = Banded::new(lattice, [UNREACHED; STATES])?;
        let best_end = sweep.run(arrivals.rows_mut())?.map(|end| (end.cell, end.state));
        Ok(Self { lattice, arrivals, best_end })
    }

    /// The best path from any start to any end.
    pub(super) fn best_path(&self) -> Option<GridPath<L::Value>> {
        let (cell, state) = self.best_end?;
        self.path_to(cell, state)
    }

    /// The best path that arrives at `cell` in `state`, which need not be an end, or `None` if none
    /// does. Time is linear in the path's length.
    ///
    /// ```
    #[doc = include_str!("doc_lattice.txt")]
    /// let path = Toll.trace_max()?.path_to((1, 1), 0).unwrap();
    /// assert_eq!((path.total, path.cells), (9, vec![(0, 0), (0, 1), (1, 1)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn path_to(&self, cell: (usize, usize), mut state: usize) -> Option<GridPath<L::Value>> {
        if *self.arrivals.get(cell)?.get(state)? < STARTED {
            return None;
        }
        let path = GridPath::ending_at(cell, |cell| {
            let index = self.arrivals.get(cell)?[state].checked_sub(FIRST_MOVE)?;
            let step = self.lattice.moves()[usize::from(index)];
            state = step.from;
            Some(step)
        });
        // Walking the path again is what saves storing a value for each cell.
        let mut total = self.lattice.start(path.cells[0], state)?;
        for (&step, &cell) in path.moves.iter().zip(&path.cells[1..]) {
            total = self.lattice.step(&total, step, cell)?;
        }
        Some(path.with_total(total))
    }
}
