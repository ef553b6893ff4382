//! [`Levels`], a breadth-first search from hundreds of sources at once, for edges of one value.
//!
//! A node has a bit for each source, and sends on those that are new to it. The level at which each
//! arrived is kept as a *code* of a few bit planes, which turn into rows only at the end.

use std::mem::swap;

use crate::Error;
use crate::engine::NODES_PER_TURN;
use crate::kernel::bit_lines::{self, CODES, Level};
use crate::kernel::{Aligned, Lane};
use crate::support::lists::Lists;
use crate::support::progress::Progress;
use crate::support::{bits, memory};

/// A code is a byte: one more than the level, or zero for no path. The last finds nothing new.
pub(super) const MOST_DEPTH: usize = CODES - 3;

pub(crate) struct Levels<'a, L: Lane, const WORDS: usize> {
    lane: L,
    heads: &'a Lists<()>,
    /// A line of bits for each node.
    seen: Aligned<u64>,
    arrived: Aligned<u64>,
    arriving: Aligned<u64>,
    /// A line for each node during the search, and a run of words for each source after it.
    planes: Vec<Aligned<u64>>,
    last_code: usize,
    /// The distance that each code stands for.
    distances: [L::Value; CODES],
    codes: Vec<u8>,
    row: Vec<L::Value>,
}

impl<'a, L: Lane, const WORDS: usize> Levels<'a, L, WORDS> {
    pub(crate) fn new(lane: L, heads: &'a Lists<()>, step: &L::Value) -> Result<Self, Error> {
        // An odd number of words for each source, so that they spread over all sets of the cache.
        let padded = 64 * (bits::words_for(heads.len().next_multiple_of(L::WIDTH)) | 1);
        let mut distances = std::array::from_fn(|_| lane.none());
        distances[1] = lane.unit();
        for code in 2..CODES {
            distances[code] = lane.combine(&distances[code - 1], step);
        }
        let lines = || Aligned::new(0, padded * WORDS);
        Ok(Self {
            lane,
            heads,
            seen: lines()?,
            arrived: lines()?,
            arriving: lines()?,
            planes: Vec::new(),
            last_code: 0,
            distances,
            codes: memory::filled(0, padded)?,
            row: memory::filled(lane.none(), heads.len().next_multiple_of(L::WIDTH))?,
        })
    }

    /// Finds the levels from the sources. If that takes more `steps` or codes, it cannot run again.
    pub(crate) fn run(
        &mut self,
        sources: &[usize],
        steps: usize,
        progress: &Progress<'_>,
    ) -> Result<bool, Error> {
        let (simd, node_count) = (self.lane.simd(), self.heads.len());
        let (mut taken, mut ticker) = (0, progress.ticker());
        self.seen.fill(0);
        for (slot, &source) in sources.iter().enumerate() {
            bits::insert(&mut self.arrived[source * WORDS..], slot);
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
                let work = level.spread::<WORDS>(
                    simd,
                    self.heads,
                    first..node_count.min(first + NODES_PER_TURN),
                );
                ticker.tick(NODES_PER_TURN + work)?;
                taken += work;
            }
            if taken == before {
                self.last_code = code - 1;
                for plane in &mut self.planes[..=self.last_code.ilog2() as usize] {
                    bit_lines::transpose::<WORDS>(simd, &mut self.seen, plane);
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

    /// The distances from one source of a finished run.
    pub(super) fn row(&mut self, slot: usize) -> &[L::Value] {
        let planes = &self.planes[..=self.last_code.ilog2() as usize];
        bit_lines::read_codes(self.lane.simd(), &mut self.codes, planes, slot);
        self.lane.look_up(&mut self.row, &self.codes, &self.distances, self.last_code);
        &self.row
    }
}
