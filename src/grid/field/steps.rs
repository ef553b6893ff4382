//! The steps from a cell to its neighbours, and the byte that remembers one.

use super::Cell;
use crate::Error;
use crate::engine::Trail;
use crate::support::memory;

/// The most steps that lead out of one cell.
pub(super) const MOST_STEPS: usize = 8;

/// The cells to which a route may step.
///
/// ```
/// use gridpaths::{Grid, Neighbors};
///
/// let maze = Grid::from_rows([".#", "#."].map(str::chars))?;
/// let across = |neighbors| maze.distance_field([(0, 0)], neighbors, |_, to| (maze[to] == '.').then_some(1));
/// assert_eq!(across(Neighbors::Eight)?.distance((1, 1)), None);
/// assert_eq!(across(Neighbors::EightCuttingCorners)?.distance((1, 1)), Some(1));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Neighbors {
    /// Up, down, left and right.
    Four,
    /// Also diagonally, where both detours are allowed: by a straight step to either cell beside the
    /// diagonal, and by another from there. So a route cuts no corner, in either direction.
    Eight,
    /// Also diagonally, even past a wall or between two.
    EightCuttingCorners,
}

impl Neighbors {
    /// Offers each step from a cell of a grid to `take`, which says whether it is allowed. A diagonal that may not
    /// cut corners comes with the two cells beside it: the steps from those to its end must be allowed too.
    #[inline(always)]
    pub(super) fn offer_steps(
        self,
        (row, col): Cell,
        (rows, cols): Cell,
        mut take: impl FnMut(Cell, Option<[Cell; 2]>) -> bool,
    ) {
        let (above, below, before, after) =
            (row.wrapping_sub(1), row + 1, col.wrapping_sub(1), col + 1);
        let inside = [above < rows, below < rows, before < cols, after < cols];
        let allowed = [
            inside[0] && take((above, col), None),
            inside[1] && take((below, col), None),
            inside[2] && take((row, before), None),
            inside[3] && take((row, after), None),
        ];
        let [up, down, left, right] = match self {
            Self::Four => return,
            Self::Eight => allowed,
            Self::EightCuttingCorners => inside,
        };
        let beside = |to: Cell| (self == Self::Eight).then_some([(to.0, col), (row, to.1)]);
        _ = up && left && take((above, before), beside((above, before)));
        _ = up && right && take((above, after), beside((above, after)));
        _ = down && left && take((below, before), beside((below, before)));
        _ = down && right && take((below, after), beside((below, after)));
    }
}

/// For each cell, where the one before it lies, and whether its distance is final.
#[derive(Clone)]
pub(super) struct Steps {
    pub(super) cols: usize,
    /// Two bits each for the row and the column of the cell before: 0 for one less, 1 for the same and 2 for one more.
    /// Above those is [`SETTLED`].
    pub(super) marks: Vec<u8>,
}

const SETTLED: u8 = 1 << 4;

impl Steps {
    pub(super) fn new(cell_count: usize, cols: usize) -> Result<Self, Error> {
        Ok(Self { cols, marks: memory::filled(0, cell_count)? })
    }

    #[inline]
    pub(super) fn is_settled(&self, node: usize) -> bool {
        self.marks[node] >= SETTLED
    }

    pub(super) fn unsettle(&mut self, node: usize) {
        self.marks[node] = 0;
    }
}

impl Trail for Steps {
    const TRACKS_HEAP: bool = false;

    /// In a grid of one or two columns, this may store another direction. That still gives the same node.
    #[inline(always)]
    fn link(&mut self, from: usize, _: usize, to: usize) {
        let row = usize::from(from + 1 >= to) + usize::from(from > to + 1);
        let col = from + self.cols + 1 - to - row * self.cols;
        self.marks[to] = (row << 2 | col).to_le_bytes()[0];
    }

    #[inline(always)]
    fn settle(&mut self, node: usize) -> bool {
        let mark = self.marks[node];
        self.marks[node] |= SETTLED;
        mark < SETTLED
    }

    #[inline]
    fn parent(&self, node: usize) -> usize {
        let mark = usize::from(self.marks[node]);
        node + (mark >> 2 & 3) * self.cols + (mark & 3) - self.cols - 1
    }
}
