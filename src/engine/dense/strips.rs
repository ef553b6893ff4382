//! A square matrix laid out for the product kernel, and the way between it and plain rows.

use std::ops::Range;

use crate::Error;
use crate::kernel::{Aligned, Lane, TILE_ROWS};
use crate::support::{memory, parallel};

/// A matrix cut into strips that are one line wide.
///
/// The rows of a strip lie end to end. So the pivot rows of a strip are already the packed right
/// factor of a product, its other rows stream through the cache, and threads share no memory.
pub(crate) struct Strips<L: Lane> {
    /// The rows and columns in use. The rest is padding that holds "no path".
    pub(crate) size: usize,
    pub(crate) strips: Vec<Aligned<L::Value>>,
}

impl<L: Lane> Strips<L> {
    /// A copy of the square of some rows of `strips`, from a column on.
    pub(super) fn square(
        lane: L,
        strips: &[Aligned<L::Value>],
        rows: &Range<usize>,
        column: usize,
    ) -> Result<Self, Error> {
        let size = rows.len();
        let strip = |first: usize| {
            let mut strip = Aligned::new(lane.none(), size.next_multiple_of(TILE_ROWS) * L::WIDTH)?;
            for (row, line) in rows.clone().zip(strip.chunks_exact_mut(L::WIDTH)) {
                read::<L>(strips, row, column + first, &mut line[..L::WIDTH.min(size - first)]);
            }
            Ok(strip)
        };
        let strips = (0..size).step_by(L::WIDTH).map(strip).collect::<Result<_, Error>>()?;
        Ok(Self { size, strips })
    }

    /// Its strips must be padded to whole lines of rows.
    pub(super) fn is_symmetric(&self, lane: L, workers: usize) -> Result<bool, Error> {
        // One row settles it for nearly every other matrix, without waking a thread.
        let at =
            |row: usize, col: usize| &self.strips[col / L::WIDTH][row * L::WIDTH + col % L::WIDTH];
        if !(0..self.size).all(|node| L::ties(at(0, node), at(node, 0))) {
            return Ok(false);
        }
        let area = L::WIDTH * L::WIDTH;
        let tile = |strip: usize, index: usize| &self.strips[strip][index * area..][..area];
        let outcome = parallel::try_for_each(
            workers,
            0..self.strips.len(),
            || Aligned::new(lane.none(), area).map_err(Some),
            |turned, strip| {
                (strip..self.strips.len()).try_for_each(|other| {
                    lane.transpose(turned, L::WIDTH, tile(strip, other), L::WIDTH, L::WIDTH);
                    let pairs = turned.iter().zip(tile(other, strip));
                    if pairs.fold(true, |all, (a, b)| all & L::ties(a, b)) {
                        Ok(())
                    } else {
                        Err(None)
                    }
                })
            },
        );
        outcome.map(|()| true).or_else(|error| error.map_or(Ok(false), Err))
    }

    /// Overwrites all that is above the diagonal with what is below.
    pub(super) fn mirror(&mut self, lane: L, workers: usize) -> Result<(), Error> {
        let (size, area) = (self.size, L::WIDTH * L::WIDTH);
        let (mut uppers, mut lowers) = (Vec::new(), Vec::new());
        for (index, strip) in self.strips.iter_mut().enumerate() {
            let (upper, lower) = strip.split_at_mut(index * area);
            for col in 0..L::WIDTH.min(size - index * L::WIDTH) {
                for row in 0..col {
                    lower[row * L::WIDTH + col] = lower[col * L::WIDTH + row].clone();
                }
            }
            memory::push(&mut uppers, upper)?;
            memory::push(&mut lowers, &*lower)?;
        }
        parallel::try_for_each(
            workers,
            uppers.into_iter().enumerate().rev(),
            || Ok(()),
            |(), (index, upper)| {
                let rows = L::WIDTH.min(size - index * L::WIDTH);
                for (other, tile) in upper.chunks_exact_mut(area).enumerate() {
                    let lower = &lowers[other][(index - other) * area..];
                    transpose(lane, (tile, L::WIDTH), (lower, L::WIDTH), rows, L::WIDTH);
                }
                Ok(())
            },
        )
    }
}

/// Copies `out.len()` values of a row of some strips, from column `first` on.
pub(super) fn read<L: Lane>(
    strips: &[Aligned<L::Value>],
    row: usize,
    first: usize,
    out: &mut [L::Value],
) {
    let mut done = 0;
    while done < out.len() {
        let (strip, offset) = ((first + done) / L::WIDTH, (first + done) % L::WIDTH);
        let count = (L::WIDTH - offset).min(out.len() - done);
        out[done..][..count].clone_from_slice(&strips[strip][row * L::WIDTH + offset..][..count]);
        done += count;
    }
}

/// Transposes `rows` by `cols` values. Each side is a slice with the stride of its rows.
pub(super) fn transpose<L: Lane>(
    lane: L,
    (out, out_stride): (&mut [L::Value], usize),
    (values, stride): (&[L::Value], usize),
    rows: usize,
    cols: usize,
) {
    let tiled_rows = if cols.is_multiple_of(L::WIDTH) { rows - rows % L::WIDTH } else { 0 };
    if tiled_rows > 0 {
        for col in (0..cols).step_by(L::WIDTH) {
            lane.transpose(
                &mut out[col * out_stride..],
                out_stride,
                &values[col..],
                stride,
                tiled_rows,
            );
        }
    }
    for row in tiled_rows..rows {
        for col in 0..cols {
            out[col * out_stride + row].clone_from(&values[row * stride + col]);
        }
    }
}

/// As many plain rows as a line has values: one strip, transposed.
pub(crate) struct Band<L: Lane> {
    lane: L,
    /// The length of a row, in whole lines.
    len: usize,
    stride: usize,
    values: Aligned<L::Value>,
}

impl<L: Lane> Band<L> {
    pub(crate) fn new(lane: L, size: usize) -> Result<Self, Error> {
        let len = size.next_multiple_of(L::WIDTH);
        // An odd number of cache lines, so that a column spreads over all sets of the cache.
        let stride = len + L::WIDTH / 2;
        Ok(Self { lane, len, stride, values: Aligned::new(lane.none(), stride * L::WIDTH)? })
    }

    pub(crate) fn row(&self, index: usize) -> &[L::Value] {
        &self.values[index * self.stride..][..self.len]
    }

    /// Resets a row to "no path" and returns it.
    pub(super) fn cleared_row(&mut self, index: usize) -> &mut [L::Value] {
        let row = &mut self.values[index * self.stride..][..self.len];
        row.fill(self.lane.none());
        row
    }

    pub(crate) fn load(&mut self, strip: &[L::Value]) {
        /// Enough that each row is written in long runs, and few enough to stay in the L2 cache.
        const LINES_AT_ONCE: usize = 1024;
        for (index, lines) in strip.chunks(LINES_AT_ONCE * L::WIDTH).enumerate() {
            let out = &mut self.values[index * LINES_AT_ONCE..];
            self.lane.transpose(out, self.stride, lines, L::WIDTH, lines.len() / L::WIDTH);
        }
    }

    pub(super) fn to_strip(&self) -> Result<Aligned<L::Value>, Error> {
        let mut strip = Aligned::new(self.lane.none(), self.len * L::WIDTH)?;
        for first in (0..self.len).step_by(L::WIDTH) {
            self.lane.transpose(
                &mut strip[first * L::WIDTH..],
                L::WIDTH,
                &self.values[first..],
                self.stride,
                L::WIDTH,
            );
        }
        Ok(strip)
    }
}
