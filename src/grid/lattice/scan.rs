//! The fast path for sums on a grid. It adds in `i64`, `f32` or `f64`, if no cell is large enough to overflow those.

use std::borrow::Borrow;
use std::ops::Range;

use super::count::overflow_at_corner;
use super::wavefront::{self, Tiling};
use super::weigh::Weigh;
use super::{GridPath, Move};
use crate::kernel::scan::{Accumulator, GROUP_ROWS, Tile, came_from_left};
use crate::support::memory;
use crate::weight::layout::{self, as_f64, as_i64, of_f64, of_i64};
use crate::{Error, Grid, Weight};

pub(super) enum Outcome<T> {
    Solved(Option<GridPath<T>>),
    /// The weights are not plain numbers, or one is huge or invalid.
    Declined,
}

/// The best sum of a grid that has cells, and its path if `TRACE`.
pub(super) fn best<T: Sync, W: Weight, const MAX: bool, const TRACE: bool>(
    grid: &Grid<T>,
    weights: &impl Weigh<T, Weight = W>,
    tiling: Tiling,
) -> Result<Outcome<W>, Error> {
    if const { layout::may_be_whole::<W>() }
        && let Some((min, max)) = layout::Parts::of::<W>().integer_range()
    {
        let narrow = |sum: i64| (min..=max).contains(&sum).then(|| of_i64(sum));
        scan::<T, _, i64, MAX, TRACE>(grid, weights, tiling, as_i64, narrow)
    } else if const { layout::is_float_of::<W>(f64::MANTISSA_DIGITS) } {
        scan::<T, _, f64, MAX, TRACE>(grid, weights, tiling, as_f64, |sum| Some(of_f64(sum)))
    } else if const { layout::is_float_of::<W>(f32::MANTISSA_DIGITS) } {
        #[allow(clippy::cast_possible_truncation, reason = "the cell is an f32")]
        let number = |cell: &W| as_f64(cell) as f32;
        let narrow = |sum: f32| Some(of_f64(sum.into()));
        scan::<T, _, f32, MAX, TRACE>(grid, weights, tiling, number, narrow)
    } else {
        Ok(Outcome::Declined)
    }
}

/// Some columns, and the sums of their latest row.
struct ScanStrip<L> {
    cols: Range<usize>,
    above: Vec<L>,
}

/// Some rows on their way through the strips, and the sums of their latest column.
struct ScanBlock<'a, L> {
    first_row: usize,
    left: Vec<L>,
    turns: &'a mut [u8],
    /// Whether all its cells so far are valid, and too small to overflow a sum.
    is_tame: bool,
}

fn scan<T: Sync, By: Weigh<T>, L: Accumulator, const MAX: bool, const TRACE: bool>(
    grid: &Grid<T>,
    weights: &By,
    tiling: Tiling,
    number: impl Fn(&By::Weight) -> L + Sync,
    narrow: impl Fn(L) -> Option<By::Weight>,
) -> Result<Outcome<By::Weight>, Error> {
    let number = |cell: &T| weights.weigh(cell).map(|weight| number(weight.borrow()));
    let (rows, cols) = (grid.rows(), grid.cols());
    let tiling = Tiling { block_rows: tiling.block_rows.next_multiple_of(GROUP_ROWS), ..tiling };
    let turn_rows = if TRACE { rows.div_ceil(GROUP_ROWS) } else { 0 };
    let bytes = memory::bytes_of::<u8>(turn_rows, cols) + memory::bytes_of::<L>(1, cols);
    memory::ensure(bytes, || format!("a path across a {rows} x {cols} grid"))?;

    let unreached = L::unreached::<MAX>();
    let strip =
        |cols: Range<usize>| Ok(ScanStrip { above: memory::filled(unreached, cols.len())?, cols });
    let mut strips = tiling.strips(cols).map(strip).collect::<Result<Vec<_>, Error>>()?;
    strips[0].above[0] = L::EMPTY_SUM;
    let mut turns = memory::filled(0, turn_rows * cols)?;
    let mut block_turns = turns.chunks_mut(tiling.block_rows / GROUP_ROWS * cols);
    let block = |rows: Range<usize>| ScanBlock {
        first_row: rows.start,
        left: vec![unreached; rows.len()],
        turns: block_turns.next().unwrap_or_default(),
        is_tame: true,
    };
    let advance = |strip: &mut ScanStrip<L>, block: &mut ScanBlock<L>| {
        let tile = Tile {
            cells: &grid.as_slice()[block.first_row * cols + strip.cols.start..],
            turns: block.turns.get_mut(strip.cols.start..).unwrap_or_default(),
            stride: cols,
            above: &mut strip.above,
            left: &mut block.left,
        };
        let terms = checked_terms::<By::Weight>(rows + cols);
        block.is_tame &= if By::COMPUTES {
            tile.advance::<MAX, TRACE, true>(&number, terms)
        } else {
            tile.advance::<MAX, TRACE, false>(&number, terms)
        };
    };
    let finish = |block: ScanBlock<L>| block.is_tame.then_some(()).ok_or(());
    let blocks = &mut tiling.blocks(0..rows).map(block);
    if wavefront::run(&mut strips, blocks, &advance, finish).is_err() {
        return Ok(Outcome::Declined);
    }

    let corner = strips.pop().and_then(|mut strip| strip.above.pop());
    let Some(sum) = corner.filter(|sum| sum.is_reached()) else {
        return Ok(Outcome::Solved(None));
    };
    let total = narrow(sum).ok_or_else(|| overflow_at_corner((rows, cols)))?;
    if !TRACE {
        return Ok(Outcome::Solved(Some(GridPath::untraced(total))));
    }
    let path =
        GridPath::ending_at((rows - 1, cols - 1), rows + cols - 2, total, |_, (row, col)| {
            let turns = turns[row / GROUP_ROWS * cols + col];
            if came_from_left(turns, row) { Move::RIGHT } else { Move::DOWN }
        });
    Ok(Outcome::Solved(Some(path?)))
}

/// The length of path for which cells must be checked, or `None` if no value of their type could overflow it.
fn checked_terms<T: Weight>(terms: usize) -> Option<usize> {
    match layout::Parts::of::<T>().integer_range() {
        Some((min, max)) if i64::is_tame(min, terms) && i64::is_tame(max, terms) => None,
        _ => Some(terms),
    }
}
