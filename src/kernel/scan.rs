//! The kernel for right/down sums on grids.
//!
//! Each cell depends on the one to its left, so a single row runs at the latency of a comparison and an
//! addition. Advancing several rows together gives the processor independent chains to overlap, without
//! changing the order of any float addition.
//!
//! A cell is *tame* if it is valid, and so small that no path of such cells can overflow.

use std::array;
use std::hint::select_unpredictable;

/// Enough chains to hide the latency, and few enough for their sums and cursors to stay in registers.
pub(crate) const GROUP_ROWS: usize = 4;
/// Cells are packed and checked in pieces this long, which stay in the nearest cache while more load.
const PIECE_COLS: usize = 64;

/// A machine number in which sums are formed.
pub(crate) trait Accumulator: Copy + PartialOrd + Send + Sync {
    /// A cell or a wall. It is an integer, because a choice between floats compiles to a branch.
    type Packed: Copy + Default;

    /// Adding a cell to this gives the cell's own bits.
    const EMPTY_SUM: Self;

    /// The sum stored at a wall. It is worse than every path of tame cells, even after such a path is added
    /// to it.
    fn unreached<const MAX: bool>() -> Self;

    /// Whether a path of tame cells with this sum has crossed no wall.
    fn is_reached(self) -> bool;

    /// Whether `cell` is valid, and so small that `terms` like it cannot overflow.
    fn is_tame(cell: Self, terms: usize) -> bool;

    /// `left` if it wins, and otherwise `above`, without a branch.
    fn pick(left_wins: bool, left: Self, above: Self) -> Self;

    /// The sum after `cell`, which is `None` for a wall, without a branch.
    fn plus<const MAX: bool>(self, cell: Option<Self>) -> Self;

    fn pack(cell: Option<Self>) -> Self::Packed;

    /// What was packed, or a cell that has the same effect.
    fn unpack(packed: Self::Packed) -> Option<Self>;
}

/// A sum of tame integers is below 2^`SUM_BITS` in size. A wall sets the sum to twice that, so later cells
/// can neither bring it back into the valid range nor make it overflow.
const SUM_BITS: u32 = i64::BITS - 3;

impl Accumulator for i64 {
    type Packed = Self;

    const EMPTY_SUM: Self = 0;

    #[inline(always)]
    fn unreached<const MAX: bool>() -> Self {
        if MAX { -2 << SUM_BITS } else { 2 << SUM_BITS }
    }

    #[inline(always)]
    fn is_reached(self) -> bool {
        self.unsigned_abs() < 1 << SUM_BITS
    }

    #[inline(always)]
    fn is_tame(cell: Self, terms: usize) -> bool {
        let bits = (SUM_BITS - 1).saturating_sub(terms.ilog2());
        cell.wrapping_add(1 << bits).cast_unsigned() >> (bits + 1) == 0
    }

    #[inline(always)]
    fn pick(left_wins: bool, left: Self, above: Self) -> Self {
        select_unpredictable(left_wins, left, above)
    }

    #[inline(always)]
    fn plus<const MAX: bool>(self, cell: Option<Self>) -> Self {
        let sum = self.wrapping_add(cell.unwrap_or_default());
        select_unpredictable(cell.is_some(), sum, Self::unreached::<MAX>())
    }

    /// `MIN` marks a wall. A cell that equals `MIN` is stored as `MIN + 1`, which is not tame either.
    #[inline(always)]
    fn pack(cell: Option<Self>) -> Self {
        select_unpredictable(cell.is_some(), cell.unwrap_or(0).max(Self::MIN + 1), Self::MIN)
    }

    #[inline(always)]
    fn unpack(packed: Self) -> Option<Self> {
        (packed != Self::MIN).then_some(packed)
    }
}

macro_rules! float_accumulator {
    ($float:ty, $bits:ty) => {
        impl Accumulator for $float {
            type Packed = $bits;

            const EMPTY_SUM: Self = -0.0;

            #[inline(always)]
            fn unreached<const MAX: bool>() -> Self {
                if MAX { Self::NEG_INFINITY } else { Self::INFINITY }
            }

            #[inline(always)]
            fn is_reached(self) -> bool {
                self.is_finite()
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
            fn plus<const MAX: bool>(self, cell: Option<Self>) -> Self {
                let cell = cell.unwrap_or(Self::INFINITY);
                self + if MAX && cell == Self::INFINITY { Self::NEG_INFINITY } else { cell }
            }

            #[inline(always)]
            fn pack(cell: Option<Self>) -> $bits {
                let bits = cell.map_or(0, Self::to_bits);
                select_unpredictable(cell.is_some(), bits, Self::INFINITY.to_bits())
            }

            #[inline(always)]
            fn unpack(packed: $bits) -> Option<Self> {
                Some(Self::from_bits(packed))
            }
        }
    };
}

float_accumulator!(f32, u32);
float_accumulator!(f64, u64);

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

impl<T, L: Accumulator> Tile<'_, T, L> {
    /// Computes the tile's sums, and its turns if `TRACE`. It returns false, and the sums are meaningless,
    /// unless every cell is tame for a path of `terms` cells. If `terms` is `None`, that check is skipped.
    ///
    /// With `PACK`, `number` is called once for each cell, in a loop of its own that can be vectorised.
    /// That pays unless it only reads the cell.
    pub(crate) fn advance<const MAX: bool, const TRACE: bool, const PACK: bool>(
        mut self,
        number: &impl Fn(&T) -> Option<L>,
        terms: Option<usize>,
    ) -> bool {
        let grouped = self.left.len() / GROUP_ROWS * GROUP_ROWS;
        (0..grouped)
            .step_by(GROUP_ROWS)
            .all(|row| self.advance_rows::<GROUP_ROWS, MAX, TRACE, PACK>(row, number, terms))
            && (grouped..self.left.len())
                .all(|row| self.advance_rows::<1, MAX, TRACE, PACK>(row, number, terms))
    }

    fn advance_rows<const ROWS: usize, const MAX: bool, const TRACE: bool, const PACK: bool>(
        &mut self,
        first_row: usize,
        number: &impl Fn(&T) -> Option<L>,
        terms: Option<usize>,
    ) -> bool {
        let mut left: [L; ROWS] = array::from_fn(|row| self.left[first_row + row]);
        let mut packed = [[L::Packed::default(); PIECE_COLS]; ROWS];
        let mut is_tame = true;
        for (index, above) in self.above.chunks_mut(PIECE_COLS).enumerate() {
            let (first_col, len) = (index * PIECE_COLS, above.len());
            let cells: [&[T]; ROWS] = array::from_fn(|row| {
                &self.cells[(first_row + row) * self.stride + first_col..][..len]
            });
            let turns = if TRACE {
                &mut self.turns[first_row / GROUP_ROWS * self.stride + first_col..][..len]
            } else {
                &mut []
            };
            let piece = TilePart { first_row, above, left: &mut left, turns };
            is_tame &= if PACK {
                for row in 0..ROWS {
                    for (packed, cell) in packed[row].iter_mut().zip(cells[row]) {
                        *packed = L::pack(number(cell));
                    }
                }
                let packed = array::from_fn(|row| &packed[row][..len]);
                piece.advance::<_, MAX, TRACE>(packed, &|&cell| L::unpack(cell), terms)
            } else {
                piece.advance::<_, MAX, TRACE>(cells, number, terms)
            };
        }
        self.left[first_row..][..ROWS].copy_from_slice(&left);
        is_tame
    }
}

/// Up to [`PIECE_COLS`] columns of some rows of a [`Tile`].
struct TilePart<'a, L, const ROWS: usize> {
    first_row: usize,
    above: &'a mut [L],
    left: &'a mut [L; ROWS],
    turns: &'a mut [u8],
}

impl<L: Accumulator, const ROWS: usize> TilePart<'_, L, ROWS> {
    #[inline(always)]
    fn advance<T, const MAX: bool, const TRACE: bool>(
        self,
        cells: [&[T]; ROWS],
        number: &impl Fn(&T) -> Option<L>,
        terms: Option<usize>,
    ) -> bool {
        let Self { first_row, above, left, turns } = self;
        for col in 0..above.len() {
            let (mut sum, mut from_left) = (above[col], 0);
            for row in 0..ROWS {
                let left_wins = if MAX { left[row] > sum } else { left[row] < sum };
                from_left = 2 * from_left + u8::from(left_wins);
                sum = L::pick(left_wins, left[row], sum).plus::<MAX>(number(&cells[row][col]));
                left[row] = sum;
            }
            above[col] = sum;
            if TRACE && ROWS == GROUP_ROWS {
                turns[col] = from_left;
            } else if TRACE {
                turns[col] |= from_left << (GROUP_ROWS - 1 - first_row % GROUP_ROWS);
            }
        }
        let Some(terms) = terms else { return true };
        let check = |cell| L::is_tame(number(cell).unwrap_or(L::EMPTY_SUM), terms);
        let mut is_tame = true;
        for row in cells {
            is_tame &= row.iter().fold(true, |all, cell| all & check(cell));
        }
        is_tame
    }
}
