//! [`Strips`], a square matrix laid out for the product kernel, and its conversion to and from plain rows.

use crate::Error;
use crate::kernel::{Aligned, Lane};
use crate::support::{memory, parallel};

/// A matrix cut into strips that are one line wide.
///
/// The rows of a strip lie end to end. So the pivot rows of a strip are already the packed right
/// factor of a product, its other rows stream through the cache, and threads share no memory.
pub(crate) struct Strips<L: Lane> {
    /// The rows and columns in use. The rest, up to whole lines, is padding that holds "no path".
    pub(crate) size: usize,
    pub(crate) strips: Vec<Aligned<L::Value>>,
}

impl<L: Lane> Strips<L> {
    pub(super) fn is_symmetric(&self, lane: L, workers: usize) -> Result<bool, Error> {
        // Nearly every asymmetric matrix shows it in the first row, so test that before waking any thread.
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
        parallel::try_each(workers, uppers.into_iter().enumerate().rev(), |(index, upper)| {
            for (other, tile) in upper.chunks_exact_mut(area).enumerate() {
                let lower = &lowers[other][(index - other) * area..];
                lane.transpose(tile, L::WIDTH, lower, L::WIDTH, L::WIDTH);
            }
            Ok(())
        })
    }
}

/// As many plain rows as a line has values: one strip, transposed.
pub(crate) struct PlainRows<L: Lane> {
    lane: L,
    /// The length of a row, in whole lines.
    len: usize,
    stride: usize,
    values: Aligned<L::Value>,
    /// A spare strip with its lines in node order, used when converting to or from another order.
    by_node: Option<Aligned<L::Value>>,
}

impl<L: Lane> PlainRows<L> {
    pub(crate) fn new(lane: L, size: usize) -> Result<Self, Error> {
        let len = size.next_multiple_of(L::WIDTH);
        // An odd number of cache lines, so that a column spreads over all sets of the cache.
        let stride = len + L::WIDTH / 2;
        let values = Aligned::new(lane.none(), stride * L::WIDTH)?;
        Ok(Self { lane, len, stride, values, by_node: None })
    }

    pub(crate) fn row(&self, index: usize) -> &[L::Value] {
        &self.values[index * self.stride..][..self.len]
    }

    pub(super) fn row_mut(&mut self, index: usize) -> &mut [L::Value] {
        &mut self.values[index * self.stride..][..self.len]
    }

    pub(crate) fn load(&mut self, strip: &[L::Value]) {
        /// Enough that each row is written in long runs, and few enough to stay in the L2 cache.
        const LINES_AT_ONCE: usize = 1024;
        for (index, lines) in strip.chunks(LINES_AT_ONCE * L::WIDTH).enumerate() {
            let out = &mut self.values[index * LINES_AT_ONCE..];
            self.lane.transpose(out, self.stride, lines, L::WIDTH, lines.len() / L::WIDTH);
        }
    }

    /// [`load`](Self::load), from a strip that has the nodes in this `order`.
    pub(super) fn load_ordered(
        &mut self,
        strip: &[L::Value],
        order: Option<&[usize]>,
    ) -> Result<(), Error> {
        let Some(order) = order else {
            self.load(strip);
            return Ok(());
        };
        let mut by_node = self.take_strip()?;
        for (line, node) in strip.chunks_exact(L::WIDTH).zip(order) {
            by_node[node * L::WIDTH..][..L::WIDTH].clone_from_slice(line);
        }
        self.load(&by_node);
        self.by_node = Some(by_node);
        Ok(())
    }

    pub(super) fn make_strip(
        &mut self,
        order: Option<&[usize]>,
    ) -> Result<Aligned<L::Value>, Error> {
        let mut by_node = self.take_strip()?;
        for first in (0..self.len).step_by(L::WIDTH) {
            let (out, rows) = (&mut by_node[first * L::WIDTH..], &self.values[first..]);
            self.lane.transpose(out, L::WIDTH, rows, self.stride, L::WIDTH);
        }
        let Some(order) = order else { return Ok(by_node) };
        let mut strip = self.take_strip()?;
        for (line, node) in strip.chunks_exact_mut(L::WIDTH).zip(order) {
            line.clone_from_slice(&by_node[node * L::WIDTH..][..L::WIDTH]);
        }
        self.by_node = Some(by_node);
        Ok(strip)
    }

    fn take_strip(&mut self) -> Result<Aligned<L::Value>, Error> {
        self.by_node.take().map_or_else(|| Aligned::new(self.lane.none(), self.len * L::WIDTH), Ok)
    }
}
