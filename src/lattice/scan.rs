//! The fast path for sums on a grid: machine arithmetic, on cells too small to overflow it.

use std::ops::Range;

use super::count::overflow_at_corner;
use super::wavefront::{self, Tiling};
use super::{GridPath, Move};
use crate::kernel::scan::{GROUP_ROWS, Lane, Tile, came_from_left};
use crate::support::memory;
use crate::weight::Kind;
use crate::{Error, Grid, Weight};

pub(super) enum Outcome<T> {
    Solved(Option<GridPath<T>>),
    /// The cells are not plain numbers, or one is huge or invalid.
    Declined,
}

/// The best sum of a grid that has cells, and its path if `TRACE`.
pub(super) fn best<T: Weight, const MAX: bool, const TRACE: bool>(
    grid: &Grid<T>,
    tiling: Tiling,
) -> Result<Outcome<T>, Error> {
    match T::KIND {
        Kind::Integer { min, max } => {
            let narrow = |sum: i64| (min..=max).contains(&sum).then(|| T::of_i64(sum));
            scan::<T, i64, MAX, TRACE>(grid, tiling, T::as_i64, narrow)
        }
        Kind::Float { digits: f32::MANTISSA_DIGITS } => {
            #[allow(clippy::cast_possible_truncation, reason = "the cell is an f32")]
            let lane = |cell: &T| T::as_f64(cell) as f32;
            scan::<T, f32, MAX, TRACE>(grid, tiling, lane, |sum| Some(T::of_f64(sum.into())))
        }
        Kind::Float { .. } => {
            scan::<T, f64, MAX, TRACE>(grid, tiling, T::as_f64, |sum| Some(T::of_f64(sum)))
        }
        Kind::Other { .. } => Ok(Outcome::Declined),
    }
}

/// Some columns, and the sums of their latest row.
struct Strip<L> {
    cols: Range<usize>,
    above: Vec<L>,
}

/// Some rows on their way through the strips, and the sums of their latest column.
struct Block<'a, L> {
    first_row: usize,
    left: Vec<L>,
    turns: &'a mut [u8],
    is_tame: bool,
}

fn scan<T: Weight, L: Lane, const MAX: bool, const TRACE: bool>(
    grid: &Grid<T>,
    tiling: Tiling,
    lane: impl Fn(&T) -> L + Sync,
    narrow: impl Fn(L) -> Option<T>,
) -> Result<Outcome<T>, Error> {
    let (rows, cols) = (grid.rows(), grid.cols());
    let tiling = Tiling { block_rows: tiling.block_rows.next_multiple_of(GROUP_ROWS), ..tiling };
    let turn_rows = if TRACE { rows.div_ceil(GROUP_ROWS) } else { 0 };
    let bytes = memory::bytes_of::<u8>(turn_rows, cols) + memory::bytes_of::<L>(1, cols);
    memory::ensure(bytes, || format!("a path across a {rows} x {cols} grid"))?;

    let unreached = |len: usize| vec![L::unreached::<MAX>(); len];
    let mut strips: Vec<_> =
        tiling.strips(cols).map(|cols| Strip { above: unreached(cols.len()), cols }).collect();
    strips[0].above[0] = L::EMPTY_SUM;
    let mut turns = vec![0; turn_rows * cols];
    let mut block_turns = turns.chunks_mut(tiling.block_rows / GROUP_ROWS * cols);
    let block = |rows: Range<usize>| Block {
        first_row: rows.start,
        left: unreached(rows.len()),
        turns: block_turns.next().unwrap_or_default(),
        is_tame: true,
    };
    let advance = |strip: &mut Strip<L>, block: &mut Block<L>| {
        let tile = Tile {
            cells: &grid.as_slice()[block.first_row * cols + strip.cols.start..],
            turns: block.turns.get_mut(strip.cols.start..).unwrap_or_default(),
            stride: cols,
            above: &mut strip.above,
            left: &mut block.left,
        };
        block.is_tame &= tile.advance::<MAX, TRACE>(&lane, checked_terms::<T>(rows + cols));
    };
    let finish = |block: Block<L>| block.is_tame.then_some(()).ok_or(());
    let blocks = &mut tiling.blocks(rows).map(block);
    if wavefront::run(&mut strips, blocks, &advance, finish).is_err() {
        return Ok(Outcome::Declined);
    }

    let corner = strips.pop().and_then(|mut strip| strip.above.pop());
    let Some(sum) = corner.filter(|&sum| sum != L::unreached::<MAX>()) else {
        return Ok(Outcome::Solved(None));
    };
    let total = narrow(sum).ok_or_else(|| overflow_at_corner((rows, cols)))?;
    let path = if TRACE { trace(&turns, rows, cols) } else { GridPath::untraced(()) };
    Ok(Outcome::Solved(Some(path.with_total(total))))
}

/// The number of terms to check cells for, unless their type is too narrow to have a wild one.
fn checked_terms<T: Weight>(terms: usize) -> Option<usize> {
    match T::KIND {
        Kind::Integer { min, max } if i64::is_tame(min, terms) && i64::is_tame(max, terms) => None,
        _ => Some(terms),
    }
}

fn trace(turns: &[u8], rows: usize, cols: usize) -> GridPath<()> {
    GridPath::ending_at((rows - 1, cols - 1), |(row, col)| {
        let turns = turns[row / GROUP_ROWS * cols + col];
        let step = if came_from_left(turns, row) { Move::RIGHT } else { Move::DOWN };
        ((row, col) != (0, 0)).then_some(step)
    })
}
