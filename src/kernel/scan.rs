//! The kernel for right/down sums on grids.
//!
//! Each cell waits for the one on its left, so a single row runs at the latency of a comparison and
//! an addition. Advancing several rows together gives the processor independent chains to overlap,
//! and leaves every float addition as it was.

use std::array;
use std::hint::select_unpredictable;

/// Enough chains to hide the latency, and few enough for their sums and cursors to stay in registers.
pub(crate) const GROUP_ROWS: usize = 4;
/// Cells are checked in pieces this long, while they are in the nearest cache and the next ones load.
const CHECKED_COLS: usize = 64;

/// A machine number in which sums are formed.
pub(crate) trait Lane: Copy + PartialOrd + Send + Sync {
    /// Adding a cell to this gives the cell's own bits.
    const EMPTY_SUM: Self;

    /// A sum that beats no other. A path of tame cells has it only if it crosses a wall.
    fn unreached<const MAX: bool>() -> Self;

    /// Whether `cell` is valid, and so small that `terms` like it cannot overflow.
    fn is_tame(cell: Self, terms: usize) -> bool;

    /// `left` if it wins, and otherwise `above`, without a branch.
    fn pick(left_wins: bool, left: Self, above: Self) -> Self;

    fn plus<const MAX: bool>(self, cell: Self) -> Self;
}

impl Lane for i64 {
    const EMPTY_SUM: Self = 0;

    #[inline(always)]
    fn unreached<const MAX: bool>() -> Self {
        if MAX { Self::MIN } else { Self::MAX }
    }

    #[inline(always)]
    fn is_tame(cell: Self, terms: usize) -> bool {
        let bits = (Self::BITS - 2).saturating_sub(terms.ilog2());
        cell.wrapping_add(1 << bits).cast_unsigned() >> (bits + 1) == 0
    }

    #[inline(always)]
    fn pick(left_wins: bool, left: Self, above: Self) -> Self {
        select_unpredictable(left_wins, left, above)
    }

    #[inline(always)]
    fn plus<const MAX: bool>(self, cell: Self) -> Self {
        self.wrapping_add(cell)
    }
}

macro_rules! float_lane {
    ($float:ty) => {
        impl Lane for $float {
            const EMPTY_SUM: Self = -0.0;

            #[inline(always)]
            fn unreached<const MAX: bool>() -> Self {
                if MAX { Self::NEG_INFINITY } else { Self::INFINITY }
            }

            #[inline(always)]
            fn is_tame(cell: Self, _: usize) -> bool {
                // A sum near the end of the range absorbs such a cell, so none ever passes the end.
                (cell.abs() < Self::MAX * Self::EPSILON / 8.0) | (cell == Self::INFINITY)
            }

            #[inline(always)]
            fn pick(left_wins: bool, left: Self, above: Self) -> Self {
                if left_wins { left } else { above }
            }

            #[inline(always)]
            fn plus<const MAX: bool>(self, cell: Self) -> Self {
                self + if MAX && cell == Self::INFINITY { Self::NEG_INFINITY } else { cell }
            }
        }
    };
}

float_lane!(f32);
float_lane!(f64);

/// Whether the best path enters the cell of `row` from the left, given its byte of [`Tile::turns`].
pub(crate) fn came_from_left(turns: u8, row: usize) -> bool {
    turns >> (GROUP_ROWS - 1 - row % GROUP_ROWS) & 1 == 1
}

/// A rectangle of a grid, as wide as `above` and as high as `left`.
pub(crate) struct Tile<'a, T, L> {
    /// The grid from the tile's first cell on.
    pub(crate) cells: &'a [T],
    /// A zeroed byte for each column of each group of rows, laid out like `cells`.
    pub(crate) turns: &'a mut [u8],
    pub(crate) stride: usize,
    /// The sums of the row above, which become those of the tile's last row.
    pub(crate) above: &'a mut [L],
    /// The sums of the column to the left, which become those of the tile's last column.
    pub(crate) left: &'a mut [L],
}

impl<T, L: Lane> Tile<'_, T, L> {
    /// Computes the tile, and its turns if `TRACE`. The sums are meaningless, and the result is false,
    /// unless every cell is tame for a path of `terms` cells. `None` takes that on trust.
    pub(crate) fn advance<const MAX: bool, const TRACE: bool>(
        mut self,
        lane: &impl Fn(&T) -> L,
        terms: Option<usize>,
    ) -> bool {
        let grouped = self.left.len() / GROUP_ROWS * GROUP_ROWS;
        (0..grouped)
            .step_by(GROUP_ROWS)
            .all(|row| self.advance_rows::<GROUP_ROWS, MAX, TRACE>(row, lane, terms))
            && (grouped..self.left.len())
                .all(|row| self.advance_rows::<1, MAX, TRACE>(row, lane, terms))
    }

    fn advance_rows<const ROWS: usize, const MAX: bool, const TRACE: bool>(
        &mut self,
        first_row: usize,
        lane: &impl Fn(&T) -> L,
        terms: Option<usize>,
    ) -> bool {
        let mut left: [L; ROWS] = array::from_fn(|row| self.left[first_row + row]);
        let mut is_tame = true;
        for (piece, above) in self.above.chunks_mut(CHECKED_COLS).enumerate() {
            let (first_col, len) = (piece * CHECKED_COLS, above.len());
            let cells: [&[T]; ROWS] = array::from_fn(|row| {
                &self.cells[(first_row + row) * self.stride + first_col..][..len]
            });
            let turns = if TRACE {
                &mut self.turns[first_row / GROUP_ROWS * self.stride + first_col..][..len]
            } else {
                &mut []
            };
            for col in 0..len {
                let (mut sum, mut from_left) = (above[col], 0);
                for row in 0..ROWS {
                    let left_wins = if MAX { left[row] > sum } else { left[row] < sum };
                    from_left = 2 * from_left + u8::from(left_wins);
                    sum = L::pick(left_wins, left[row], sum).plus::<MAX>(lane(&cells[row][col]));
                    left[row] = sum;
                }
                above[col] = sum;
                if TRACE && ROWS == GROUP_ROWS {
                    turns[col] = from_left;
                } else if TRACE {
                    turns[col] |= from_left << (GROUP_ROWS - 1 - first_row % GROUP_ROWS);
                }
            }
            let Some(terms) = terms else { continue };
            for row in cells {
                is_tame &= row.iter().fold(true, |all, cell| all & L::is_tame(lane(cell), terms));
            }
        }
        self.left[first_row..][..ROWS].copy_from_slice(&left);
        is_tame
    }
}
