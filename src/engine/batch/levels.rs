//! [`Levels`], a breadth-first search from up to 256 sources at once, for graphs whose edges all weigh the
//! same.
//!
//! Each node has a bit for each source, and passes its newly set bits to its successors. The level at which a
//! source reaches a node is recorded as a small *code*. Each binary digit of the codes is stored in a
//! separate bit set, called a *plane*. The planes are converted to rows of distances only at the end.

use std::mem::swap;

use crate::Error;
use crate::engine::NODES_PER_TURN;
use crate::kernel::bit_lines::{self, CODES, Level, MOST_WORDS};
use crate::kernel::{Aligned, LINE_BYTES, Simd};
use crate::support::lists::Lists;
use crate::support::progress::Progress;
use crate::support::{bits, memory};

/// The deepest level that a search can record. A code is a byte: one more than the level, or zero for no
/// path. The last code is needed for the round that finds nothing new.
pub(crate) const MOST_DEPTH: usize = CODES - 3;

pub(crate) struct Levels<'a> {
    simd: Simd,
    heads: &'a Lists<()>,
    /// The words of a line: one, or [`MOST_WORDS`].
    words: usize,
    /// A line of bits for each node.
    seen: Aligned<u64>,
    arrived: Aligned<u64>,
    arriving: Aligned<u64>,
    /// A line for each node during the search, and a run of words for each source after it.
    planes: Vec<Aligned<u64>>,
    last_code: usize,
    codes: Vec<u8>,
}

impl<'a> Levels<'a> {
    pub(crate) fn new(simd: Simd, heads: &'a Lists<()>, words: usize) -> Result<Self, Error> {
        // An odd number of words for each source, so that they spread over all sets of the cache.
        let padded = 64 * (bits::words_for(heads.len().next_multiple_of(LINE_BYTES)) | 1);
        let lines = || Aligned::new(0, padded * words);
        Ok(Self {
            simd,
            heads,
            words,
            seen: lines()?,
            arrived: lines()?,
            arriving: lines()?,
            planes: Vec::new(),
            last_code: 0,
            codes: memory::filled(0, padded)?,
        })
    }

    /// Finds the levels from the sources. It returns false if that needs more than `steps` steps, or more
    /// levels than there are codes. After that it must not be run again.
    pub(crate) fn run(
        &mut self,
        sources: &[usize],
        steps: usize,
        progress: &Progress<'_>,
    ) -> Result<bool, Error> {
        let (simd, words, node_count) = (self.simd, self.words, self.heads.len());
        let (mut taken, mut ticker) = (0, progress.ticker());
        self.seen.fill(0);
        for (slot, &source) in sources.iter().enumerate() {
            bits::insert(&mut self.arrived[source * words..], slot);
        }
        for code in 1..CODES {
            if code.is_power_of_two() {
                self.clear_plane(code.ilog2() as usize)?;
            }
            let planes = self.planes.iter_mut().enumerate();
            let mut level = Level {
                seen: &mut self.seen,
                arrived: &mut self.arrived,
                arriving: &mut self.arriving,
                marks: planes
                    .filter(|(bit, _)| code >> bit & 1 == 1)
                    .map(|(_, plane)| &mut plane[..])
                    .collect(),
            };
            let before = taken;
            for first in (0..node_count).step_by(NODES_PER_TURN) {
                let nodes = first..node_count.min(first + NODES_PER_TURN);
                let spread =
                    if words == 1 { Level::spread::<1> } else { Level::spread::<MOST_WORDS> };
                let work = spread(&mut level, simd, self.heads, nodes);
                ticker.tick(NODES_PER_TURN + work)?;
                taken += work;
            }
            if taken == before {
                self.last_code = code - 1;
                for plane in &mut self.planes[..=self.last_code.ilog2() as usize] {
                    let transpose = if words == 1 {
                        bit_lines::transpose::<1>
                    } else {
                        bit_lines::transpose::<MOST_WORDS>
                    };
                    transpose(simd, &mut self.seen, plane);
                    swap(&mut self.seen, plane);
                }
                return Ok(true);
            }
            taken += node_count;
            if taken > steps {
                break;
            }
            swap(&mut self.arrived, &mut self.arriving);
        }
        Ok(false)
    }

    fn clear_plane(&mut self, bit: usize) -> Result<(), Error> {
        match self.planes.get_mut(bit) {
            Some(plane) => plane.fill(0),
            None => self.planes.push(Aligned::new(0, self.seen.len())?),
        }
        Ok(())
    }

    /// Each node's code from one source of a finished run, and the greatest that any source has.
    pub(super) fn codes(&mut self, slot: usize) -> (&[u8], usize) {
        let planes = &self.planes[..=self.last_code.ilog2() as usize];
        bit_lines::read_codes(self.simd, &mut self.codes, planes, slot);
        (&self.codes, self.last_code)
    }
}
