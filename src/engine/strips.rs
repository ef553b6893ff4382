//! A square matrix laid out for the product kernel, and the way between it and plain rows.

use std::ops::Range;

use crate::Error;
use crate::kernel::{Aligned, Lane};

/// A matrix cut into strips that are one line wide.
///
/// The rows of a strip lie end to end. So the pivot rows of a strip are already the packed right
/// factor of a product, its other rows stream through the cache, and threads share no memory.
pub(super) struct Strips<L: Lane> {
    /// The rows and columns in use. The rest is padding that holds "no path".
    pub(super) size: usize,
    pub(super) strips: Vec<Aligned<L::Value>>,
}

impl<L: Lane> Strips<L> {
    /// Copies `out.len()` values of a row, from column `first` on.
    pub(super) fn read(&self, row: usize, first: usize, out: &mut [L::Value]) {
        let mut done = 0;
        while done < out.len() {
            let (strip, offset) = ((first + done) / L::WIDTH, (first + done) % L::WIDTH);
            let count = (L::WIDTH - offset).min(out.len() - done);
            out[done..][..count]
                .clone_from_slice(&self.strips[strip][row * L::WIDTH + offset..][..count]);
            done += count;
        }
    }

    /// A copy of the square on the diagonal at `span`, padded to `rows` rows.
    pub(super) fn diagonal_block(
        &self,
        lane: L,
        span: &Range<usize>,
        rows: usize,
    ) -> Result<Self, Error> {
        let strip = |first: usize| {
            let mut strip = Aligned::new(lane.none(), rows * L::WIDTH)?;
            let count = L::WIDTH.min(span.end - first);
            for (row, line) in span.clone().zip(strip.chunks_exact_mut(L::WIDTH)) {
                self.read(row, first, &mut line[..count]);
            }
            Ok(strip)
        };
        let strips = span.clone().step_by(L::WIDTH).map(strip).collect::<Result<_, Error>>()?;
        Ok(Self { size: span.len(), strips })
    }
}

/// As many plain rows as a line has values: one strip, transposed.
pub(super) struct Band<L: Lane> {
    lane: L,
    /// The length of a row, in whole lines.
    len: usize,
    stride: usize,
    values: Aligned<L::Value>,
}

impl<L: Lane> Band<L> {
    pub(super) fn new(lane: L, size: usize) -> Result<Self, Error> {
        let len = size.next_multiple_of(L::WIDTH);
        // An odd number of cache lines, so that a column spreads over all sets of the cache.
        let stride = len + L::WIDTH / 2;
        Ok(Self { lane, len, stride, values: Aligned::new(lane.none(), stride * L::WIDTH)? })
    }

    pub(super) fn row(&self, index: usize) -> &[L::Value] {
        &self.values[index * self.stride..][..self.len]
    }

    /// Resets a row to "no path" and returns it.
    pub(super) fn cleared_row(&mut self, index: usize) -> &mut [L::Value] {
        let row = &mut self.values[index * self.stride..][..self.len];
        row.fill(self.lane.none());
        row
    }

    pub(super) fn load(&mut self, strip: &[L::Value]) {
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
