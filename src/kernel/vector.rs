//! The loops of [`Lane`], written once for every vector lane and instruction set.
//!
//! They use index loops, not closures, because a closure that is not inlined is compiled without the selected
//! instruction set.
#![allow(clippy::needless_range_loop, reason = "see above")]

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd::prelude::*;
use prefetch_index::prefetch_index;

use super::bit_lines::CODES;
use super::element::{Element, Operation};
use super::semiring::{Semiring, Vector};
use super::{Lane, MOST_TILE_ROWS, SKIP_ROWS, SWEPT_NODE_STEPS, VectorLane, skip};
use crate::support::bits::{self, Ones};
use crate::support::lists::Lists;

/// Two cache lines: a block of 128 lines then fills half of a 32 KiB L1 cache.
pub(crate) const LINE_BYTES: usize = 128;

/// The most vectors in a line, which is with 16-byte ones.
pub(super) const LINE_VECTORS: usize = LINE_BYTES / 16;

/// The most pivots in a block: the bits of a `u128`.
pub(super) const MOST_DEPTH: usize = 128;

/// After a tile in which no step could be skipped, this many tiles are computed without testing for skips.
const UNTESTED_TILES: usize = 7;

/// How many tiles ahead to prefetch. A tile that skips most steps finishes too soon for the hardware
/// prefetcher to have loaded the next.
const TILES_AHEAD: usize = 6;

pub(super) const fn depth<R: Semiring>() -> usize {
    VectorLane::<R::Element>::DEPTH
}

pub(super) const fn width<R: Semiring>() -> usize {
    LINE_BYTES / size_of::<R::Element>()
}

#[inline(always)]
pub(super) fn load<S: Simd, V: SimdBase<S>>(simd: S, values: &[V::Element], at: usize) -> V {
    V::from_slice(simd, &values[at..at + V::LEN])
}

#[inline(always)]
pub(super) fn store<S: Simd, V: SimdBase<S>>(vector: V, values: &mut [V::Element], at: usize) {
    vector.store_slice(&mut values[at..at + V::LEN]);
}

/// Picks a tile that fits the registers, with enough accumulators to keep the vector units busy.
#[inline(always)]
pub(super) fn product<S: Simd, R: Semiring>(
    simd: S,
    out: &mut [R::Element],
    left: &[R::Element],
    right: &[R::Element],
    skips: bool,
) {
    if const { S::u8s::LEN == 64 && skip::is_built::<S, R>() } && skips {
        tiled_product::<S, R, SKIP_ROWS, 2>(simd, out, left, right, true);
    } else if const { S::u8s::LEN == 64 } {
        tiled_product::<S, R, MOST_TILE_ROWS, 2>(simd, out, left, right, false);
    } else if cfg!(target_arch = "aarch64") {
        tiled_product::<S, R, 4, 4>(simd, out, left, right, skips);
    } else {
        tiled_product::<S, R, 2, 4>(simd, out, left, right, skips);
    }
}

/// On a cache line, so that no vector load straddles two.
#[repr(align(64))]
struct Lines<T>(T);

/// Takes a few lines of `out` at a time through their useful steps.
#[inline(always)]
pub(super) fn tiled_product<S: Simd, R: Semiring, const ROWS: usize, const VECTORS: usize>(
    simd: S,
    out: &mut [R::Element],
    left: &[R::Element],
    right: &[R::Element],
    skips: bool,
) {
    let (width, lanes, band_len) =
        (width::<R>(), Vector::<S, R>::LEN, VectorLane::<R::Element>::BAND_LEN);
    let (count, mut columns) = (right.len() / width, Lines([R::NONE; LINE_BYTES + MOST_DEPTH]));
    if const { skip::is_built::<S, R>() } && skips {
        skip::find_bases_and_floors::<S, R>(simd, &mut columns.0, right, width);
    }
    // Lifting one factor ahead of time keeps that out of the inner loop.
    let mut lifted;
    let right = if R::LIFTS {
        lifted = Lines([R::NONE; MOST_DEPTH * LINE_BYTES / 8]);
        for at in (0..right.len()).step_by(lanes) {
            store(R::lift::<S>(load(simd, right, at)), &mut lifted.0, at);
        }
        &lifted.0[..right.len()]
    } else {
        right
    };
    let (all, mut next_tested) = (u128::MAX >> (MOST_DEPTH - count), 0);
    let height = SKIP_ROWS.max(ROWS);
    for (index, tile) in out.chunks_exact_mut(height * width).enumerate() {
        let band = &left[index * height / width * band_len..][..band_len];
        let ((factors, bounds), top) =
            (band.split_at(depth::<R>() * width), index * height % width);
        let mut steps = all;
        if const { skip::is_built::<S, R>() } && skips && index >= next_tested {
            for half_line in 0..2 * SKIP_ROWS {
                prefetch_index(&*tile, (TILES_AHEAD * 2 * SKIP_ROWS + half_line) * width / 2);
            }
            steps &= skip::useful_steps::<S, R>(simd, tile, (bounds, top), &columns.0);
            next_tested = if steps == all { index + 1 + UNTESTED_TILES } else { 0 };
        }
        if steps == 0 {
            continue;
        }
        // Iterating over a set of steps has a cost, so run all steps unless over an eighth can be skipped.
        let few = (steps.count_ones() as usize * 8 < count * 7).then_some(steps);
        for (part, out) in tile.chunks_exact_mut(ROWS * width).enumerate() {
            for first in (0..width).step_by(VECTORS * lanes) {
                let mut held = Tile::<S, R, ROWS, VECTORS>::load(simd, out, first);
                let factors = Factors { left: factors, top: top + part * ROWS, right, first };
                held.relax(simd, &factors, few);
                held.store(simd, out, first);
            }
        }
    }
}

/// The lines of both factors, and the places in them that a [`Tile`] starts at.
struct Factors<'a, T> {
    left: &'a [T],
    top: usize,
    right: &'a [T],
    first: usize,
}

/// `ROWS` by `VECTORS` of a strip, held in registers.
struct Tile<S: Simd, R: Semiring, const ROWS: usize, const VECTORS: usize>(
    [[Vector<S, R>; VECTORS]; ROWS],
);

impl<S: Simd, R: Semiring, const ROWS: usize, const VECTORS: usize> Tile<S, R, ROWS, VECTORS> {
    const LANES: usize = Vector::<S, R>::LEN;

    #[inline(always)]
    fn load(simd: S, lines: &[R::Element], first: usize) -> Self {
        let mut tile = [[Vector::<S, R>::splat(simd, R::NONE); VECTORS]; ROWS];
        for row in 0..ROWS {
            for col in 0..VECTORS {
                let at = row * width::<R>() + first + col * Self::LANES;
                tile[row][col] = R::lift::<S>(load(simd, lines, at));
            }
        }
        Self(tile)
    }

    /// Takes a `few` steps, or all.
    #[inline(always)]
    fn relax(&mut self, simd: S, factors: &Factors<'_, R::Element>, few: Option<u128>) {
        let (&Factors { left, top, right, first }, width) = (factors, width::<R>());
        let Some(steps) = few else {
            for (left, right) in left.chunks_exact(width).zip(right.chunks_exact(width)) {
                self.step(simd, &left[top..], &right[first..]);
            }
            return;
        };
        for (offset, word) in [0, 64].into_iter().zip(bits::halves(steps)) {
            for bit in Ones::of(word) {
                let line = (offset + bit) * width..(offset + bit + 1) * width;
                self.step(simd, &left[line.clone()][top..], &right[line][first..]);
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, simd: S, left: &[R::Element], right: &[R::Element]) {
        for (row, &factor) in left[..ROWS].iter().enumerate() {
            let factor = Vector::<S, R>::splat(simd, factor);
            for col in 0..VECTORS {
                let offer = R::combine_roughly::<S>(factor, load(simd, right, col * Self::LANES));
                self.0[row][col] = R::choose::<S>(self.0[row][col], offer);
            }
        }
    }

    #[inline(always)]
    fn store(&self, simd: S, lines: &mut [R::Element], first: usize) {
        for row in 0..ROWS {
            for col in 0..VECTORS {
                let at = row * width::<R>() + first + col * Self::LANES;
                let best = R::unlift::<S>(self.0[row][col]);
                store(R::correct::<S>(load(simd, lines, at), best), lines, at);
            }
        }
    }
}

/// One line, held in registers. It must be lifted to be relaxed or stored.
struct Line<S: Simd, R: Semiring>([Vector<S, R>; LINE_VECTORS]);

impl<S: Simd, R: Semiring> Line<S, R> {
    const LANES: usize = Vector::<S, R>::LEN;
    const VECTORS: usize = width::<R>() / Self::LANES;

    #[inline(always)]
    fn none(simd: S) -> Self {
        Self([Vector::<S, R>::splat(simd, R::NONE); LINE_VECTORS])
    }

    #[inline(always)]
    fn load(simd: S, lines: &[R::Element], index: usize) -> Self {
        let values = &lines[index * width::<R>()..][..width::<R>()];
        let mut line = Self::none(simd);
        for vector in 0..Self::VECTORS {
            line.0[vector] = load(simd, values, vector * Self::LANES);
        }
        line
    }

    #[inline(always)]
    fn lifted(mut self) -> Self {
        for vector in 0..Self::VECTORS {
            self.0[vector] = R::lift::<S>(self.0[vector]);
        }
        self
    }

    #[inline(always)]
    fn store(&self, lines: &mut [R::Element], index: usize) {
        let values = &mut lines[index * width::<R>()..][..width::<R>()];
        for vector in 0..Self::VECTORS {
            store(R::unlift::<S>(self.0[vector]), values, vector * Self::LANES);
        }
    }

    #[inline(always)]
    fn relax(&mut self, simd: S, factor: R::Element, other: &Self) {
        let factor = R::lift::<S>(Vector::<S, R>::splat(simd, factor));
        for vector in 0..Self::VECTORS {
            self.0[vector] =
                R::choose::<S>(self.0[vector], R::combine::<S>(factor, other.0[vector]));
        }
    }

    #[inline(always)]
    fn differs_from(&self, other: &Self) -> bool {
        let mut is_same = self.0[0].simd_eq(other.0[0]);
        for vector in 1..Self::VECTORS {
            is_same &= self.0[vector].simd_eq(other.0[vector]);
        }
        !is_same.all_true()
    }

    #[inline(always)]
    fn relax_by_all(&mut self, simd: S, terms: &[(u32, R::Element)], lines: &[R::Element]) {
        for &(index, factor) in terms {
            self.relax(simd, factor, &Self::load(simd, lines, index as usize));
        }
    }
}

#[inline(always)]
pub(super) fn gather<S: Simd, R: Semiring>(
    simd: S,
    out: &mut [R::Element],
    terms: &Lists<R::Element>,
    lines: &[R::Element],
) {
    for index in 0..terms.len() {
        let mut line = Line::<S, R>::none(simd).lifted();
        line.relax_by_all(simd, terms.get(index), lines);
        line.store(out, index);
    }
}

#[inline(always)]
pub(super) fn pull<S: Simd, R: Semiring>(
    simd: S,
    lines: &mut [R::Element],
    targets: &[u32],
    terms: &Lists<R::Element>,
    first: usize,
    is_started: &[bool],
) {
    for (index, &target) in targets.iter().enumerate() {
        let mut line = Line::<S, R>::none(simd).lifted();
        if is_started[target as usize] {
            line = Line::load(simd, lines, target as usize).lifted();
        }
        line.relax_by_all(simd, terms.get(first + index), lines);
        line.store(lines, target as usize);
    }
}

#[inline(always)]
pub(super) fn push<S: Simd, R: Semiring>(
    simd: S,
    lines: &mut [R::Element],
    source: u32,
    terms: &[(u32, R::Element)],
) {
    let source = Line::<S, R>::load(simd, lines, source as usize);
    for &(target, factor) in terms {
        let mut line = Line::<S, R>::load(simd, lines, target as usize).lifted();
        line.relax(simd, factor, &source);
        line.store(lines, target as usize);
    }
}

#[inline(always)]
pub(super) fn sweep<S: Simd, R: Semiring>(
    simd: S,
    lines: &mut [R::Element],
    edges: &Lists<R::Element>,
    nodes: Range<usize>,
    is_backward: bool,
    is_dirty: &mut [bool],
) -> usize {
    /// How many edges ahead a line is prefetched.
    const LEAD: usize = 16;
    if const { matches!(R::OPERATION, Operation::UpwardSum) } {
        unreachable!("no plan sweeps negative edges")
    }
    let (entries, mut steps) = (edges.entries(), 0);
    let lead = if is_backward { LEAD.wrapping_neg() } else { LEAD };
    for turn in 0..nodes.len() {
        let from = if is_backward { nodes.end - 1 - turn } else { nodes.start + turn };
        if !std::mem::take(&mut is_dirty[from]) {
            continue;
        }
        let (source, span) = (Line::<S, R>::load(simd, lines, from), edges.span(from));
        steps += SWEPT_NODE_STEPS + span.len();
        for turn in 0..span.len() {
            let edge = if is_backward { span.end - 1 - turn } else { span.start + turn };
            if let Some(&(soon, _)) = entries.get(edge.wrapping_add(lead)) {
                prefetch_index(&*lines, soon as usize * width::<R>());
                prefetch_index(&*lines, soon as usize * width::<R>() + width::<R>() / 2);
            }
            let (to, factor) = (entries[edge].0 as usize, entries[edge].1);
            let held = Line::<S, R>::load(simd, lines, to).lifted();
            let mut line = Line(held.0);
            line.relax(simd, factor, &source);
            // Whether the line changes is unpredictable, so no branch depends on it.
            is_dirty[to] |= line.differs_from(&held);
            line.store(lines, to);
        }
    }
    steps
}

/// Transposes by squares of 16-byte rows. Interleaving a square's two halves log₂(side) times
/// transposes it.
#[inline(always)]
pub(super) fn transpose<S: Simd, T: Element>(
    simd: S,
    out: &mut [T],
    out_stride: usize,
    values: &[T],
    stride: usize,
    row_count: usize,
) {
    type Block<S, T> = <<T as Element>::Vector<S> as SimdBase<S>>::Block;
    let side = Block::<S, T>::LEN;
    for left in (0..LINE_BYTES / size_of::<T>()).step_by(side) {
        for top in (0..row_count).step_by(side) {
            let mut rows = [Block::<S, T>::splat(simd, T::zero()); 16];
            for row in 0..side {
                rows[row] = load(simd, values, (top + row) * stride + left);
            }
            for _ in 0..side.ilog2() {
                let before = rows;
                for row in 0..side / 2 {
                    (rows[2 * row], rows[2 * row + 1]) =
                        before[row].interleave(before[row + side / 2]);
                }
            }
            for row in 0..side {
                store(rows[row], out, (left + row) * out_stride + top);
            }
        }
    }
}

#[inline(always)]
pub(super) fn mark_better<S: Simd, R: Semiring>(
    simd: S,
    marks: &mut [u64],
    lines: &[R::Element],
    bound: &R::Element,
) {
    let (lanes, bound) = (Vector::<S, R>::LEN, Vector::<S, R>::splat(simd, *bound));
    let (runs, rest) = lines.as_chunks::<64>();
    for (word, run) in marks.iter_mut().zip(runs) {
        *word = 0;
        for index in 0..64 / lanes {
            *word |= R::mark_better::<S>(load(simd, run, index * lanes), bound) << (index * lanes);
        }
    }
    if let Some(word) = marks.get_mut(runs.len()).filter(|_| !rest.is_empty()) {
        *word = 0;
        for (index, values) in rest.chunks_exact(lanes).enumerate() {
            *word |= R::mark_better::<S>(load(simd, values, 0), bound) << (index * lanes);
        }
    }
}

#[inline(always)]
pub(super) fn look_up<S: Simd, T: Element>(
    simd: S,
    out: &mut [T],
    codes: &[u8],
    table: &[T; CODES],
    last_code: usize,
) {
    /// One shuffle looks in a table of so many bytes.
    const SHUFFLED: usize = 16;
    if const { size_of::<T>() > 1 } || last_code >= SHUFFLED {
        return super::lane::look_up(out, codes, table);
    }
    let table = T::Vector::<S>::block_splat(load(simd, table, 0)).to_bytes();
    for (out, codes) in out.chunks_exact_mut(S::u8s::LEN).zip(codes.chunks_exact(S::u8s::LEN)) {
        let found = table
            .swizzle_dyn_within_blocks(load::<S, <T::Vector<S> as Bytes>::Bytes>(simd, codes, 0));
        T::Vector::<S>::from_bytes(found).store_slice(out);
    }
}
