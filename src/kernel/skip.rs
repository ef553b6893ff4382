//! Finds the steps of a min-plus product that cannot change a tile, so that the product can skip them.
//!
//! The product computes each cell `(i, j)` as the least of `left[i][k] + right[k][j]`, and *step* `k` is one
//! such term for a whole tile. Each row of `left` and each column of `right` has a *base*, its least value.
//! The *excess* of a factor is how far it is above its base, and that of a cell is how far it is above the
//! sum of its row's and column's bases.
//!
//! Step `k` has two *floors*: the least excess at `k` among the tile's rows, and the least among its columns.
//! Every sum of the step has at least the two floors as its excess. So the step can be skipped if its floors
//! add up to at least the greatest excess of any cell in the tile.
//!
//! Comparing excesses skips more than comparing distances would. Among nearby nodes they vary far less, and
//! potentials cancel out of them.
#![allow(clippy::needless_range_loop, reason = "code in closures can lose the instruction set")]

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use num_traits::Zero;

use super::SKIP_ROWS;
use super::semiring::{Semiring, Vector};
use super::vector::{LINE_BYTES, LINE_VECTORS, depth, load, store, width};

/// Skipping changes no result, so its code is left out where it is of little use: for bytes, and for the
/// few processors that have only SSE2.
pub(super) const fn is_built<S: Simd, R: Semiring>() -> bool {
    size_of::<R::Element>() > 1 && (S::u8s::LEN > 16 || !cfg!(target_arch = "x86_64"))
}

/// See [`Lane::find_floors`](super::Lane::find_floors).
#[inline(always)]
pub(super) fn find_row_floors<S: Simd, R: Semiring>(
    simd: S,
    band: &mut [R::Element],
    steps: usize,
) {
    if const { is_built::<S, R>() } {
        let (lines, bounds) = band.split_at_mut(depth::<R>() * width::<R>());
        find_bases_and_floors::<S, R>(simd, bounds, &lines[..steps * width::<R>()], SKIP_ROWS);
    }
}

/// Writes the base of each place in a line. Then, for each `group` of places, the floor of each line.
#[inline(always)]
pub(super) fn find_bases_and_floors<S: Simd, R: Semiring>(
    simd: S,
    bounds: &mut [R::Element],
    lines: &[R::Element],
    group: usize,
) {
    let (width, lanes) = (width::<R>(), Vector::<S, R>::LEN);
    let zero = Vector::<S, R>::splat(simd, R::Element::zero());
    let mut bases = [R::lift::<S>(Vector::<S, R>::splat(simd, R::GREATEST_BASE)); LINE_VECTORS];
    for line in lines.chunks_exact(width) {
        for col in 0..width / lanes {
            bases[col] = R::choose::<S>(bases[col], R::lift::<S>(load(simd, line, col * lanes)));
        }
    }
    for col in 0..width / lanes {
        bases[col] = R::unlift::<S>(bases[col]);
        store(R::lowered::<S>(bases[col]), bounds, col * lanes);
    }
    let floors = &mut bounds[width..][..width / group * depth::<R>()];
    for (step, line) in (0..depth::<R>()).zip(lines.chunks_exact(width)) {
        let mut excesses = [R::NONE; LINE_BYTES];
        for col in 0..width / lanes {
            let excess = R::greater_excess::<S>(zero, load(simd, line, col * lanes), bases[col]);
            store(R::lowered::<S>(excess), &mut excesses, col * lanes);
        }
        for index in 0..width / group {
            let mut floor = excesses[index * group];
            for place in 1..group {
                floor = Ord::min(floor, excesses[index * group + place]);
            }
            floors[index * depth::<R>() + step] = floor;
        }
    }
}

/// A bit for each step that may change a tile of `SKIP_ROWS` lines. `rows` holds the bases and floors of the
/// tile's band, and `first` is the tile's first row within that band.
#[inline(always)]
pub(super) fn useful_steps<S: Simd, R: Semiring>(
    simd: S,
    tile: &[R::Element],
    (rows, first): (&[R::Element], usize),
    columns: &[R::Element],
) -> u128 {
    let (width, depth, lanes) = (width::<R>(), depth::<R>(), Vector::<S, R>::LEN);
    let mut greatest = [Vector::<S, R>::splat(simd, R::Element::zero()); LINE_VECTORS];
    for (row, &base) in rows[first..][..SKIP_ROWS].iter().enumerate() {
        let base = Vector::<S, R>::splat(simd, base);
        for col in 0..width / lanes {
            let held = load(simd, tile, row * width + col * lanes);
            let bases = R::combine_roughly::<S>(base, load(simd, columns, col * lanes));
            greatest[col] = R::greater_excess::<S>(greatest[col], held, bases);
        }
    }
    for col in 1..width / lanes {
        greatest[0] = greatest[0].max(greatest[col]);
    }
    let (greatest, mut steps) = (greatest[0].reduce_max(), 0);
    let floors = &rows[width + first / SKIP_ROWS * depth..][..depth];
    for index in 0..depth / lanes {
        let (left, right) =
            (load(simd, floors, index * lanes), load(simd, columns, width + index * lanes));
        let is_useful = R::combine_roughly::<S>(left, right).simd_lt(greatest);
        steps |= u128::from(is_useful.to_bitmask()) << (index * lanes);
    }
    steps
}
