//! The inner loops of multi-source breadth-first search. Here a node's *line* holds one bit for each source
//! of a batch.

use std::mem::replace;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64};
use prefetch_index::prefetch_index;

use super::simd::dispatch;
use super::{Aligned, Simd};
use crate::support::bits::{self, transpose_squares};
use crate::support::lists::Lists;

/// The words of a full line. Twice as many gain little, for twice the memory.
pub(crate) const MOST_WORDS: usize = 4;

/// A level counts its work in steps: one for an edge, and this many for a node that has new bits.
pub(crate) const SPREAD_NODE_STEPS: usize = 10;

/// Lines of more than this many words in all do not fit the cache, and are prefetched `LEAD` edges ahead.
const CACHED_WORDS: usize = 1 << 17;
const LEAD: usize = 24;

/// The values that a byte can stand for.
pub(crate) const CODES: usize = 256;

/// One level of a breadth-first search. Each slice has a line for each node.
pub(crate) struct Level<'a> {
    pub(crate) seen: &'a mut [u64],
    /// What the level before has sent. It is cleared as it is read.
    pub(crate) arrived: &'a mut [u64],
    pub(crate) arriving: &'a mut [u64],
    /// The planes in which this level's code has a 1. Each gets the newly set bits.
    pub(crate) marks: Vec<&'a mut [u64]>,
}

impl Level<'_> {
    /// Sends the new bits of some nodes along their edges, and returns the steps that this took.
    pub(crate) fn spread<const WORDS: usize>(
        &mut self,
        simd: Simd,
        heads: &Lists<()>,
        nodes: Range<usize>,
    ) -> usize {
        let (is_cached, entries) = (self.seen.len() <= CACHED_WORDS, heads.entries());
        let [seen, arrived, arriving] = [&mut *self.seen, self.arrived, self.arriving]
            .map(|lines| lines.as_chunks_mut::<WORDS>().0);
        let marks = &mut self.marks[..];
        simd.run(
            #[inline(always)]
            move || {
                let mut steps = 0;
                for node in nodes {
                    let mut new = replace(&mut arrived[node], [0; WORDS]);
                    bits::subtract(&mut new, &seen[node]);
                    if new == [0; WORDS] {
                        continue;
                    }
                    unite(&mut seen[node], new);
                    for lines in &mut *marks {
                        unite(&mut lines.as_chunks_mut().0[node], new);
                    }
                    for (edge, &(to, ())) in heads.span(node).zip(heads.get(node)) {
                        if !is_cached && let Some(&(soon, ())) = entries.get(edge + LEAD) {
                            prefetch_index(&*arriving, soon as usize);
                        }
                        unite(&mut arriving[to as usize], new);
                    }
                    steps += SPREAD_NODE_STEPS + heads.get(node).len();
                }
                steps
            },
        )
    }
}

/// Through a copy, which makes it one vector operation.
#[inline(always)]
fn unite<const WORDS: usize>(line: &mut [u64; WORDS], other: [u64; WORDS]) {
    let mut both = *line;
    bits::unite(&mut both, &other);
    *line = both;
}

/// Turns a line for each node into a run of words for each slot.
pub(crate) fn transpose<const WORDS: usize>(simd: Simd, runs: &mut [u64], lines: &[u64]) {
    let run_len = runs.len() / (64 * WORDS);
    simd.run(
        #[inline(always)]
        || {
            for (word, squares) in lines.as_chunks::<WORDS>().0.as_chunks().0.iter().enumerate() {
                let mut squares = *squares;
                transpose_squares(&mut squares);
                for (row, line) in squares.iter().enumerate() {
                    for (square, &bits) in line.iter().enumerate() {
                        runs[(64 * square + row) * run_len + word] = bits;
                    }
                }
            }
        },
    );
}

/// Gathers each node's bits from the runs of one slot, with the first plane as the lowest bit.
pub(crate) fn read_codes(simd: Simd, codes: &mut [u8], planes: &[Aligned<u64>], slot: usize) {
    let codes = codes.as_chunks_mut::<64>().0;
    dispatch!(simd, simd => {
        for (bit, plane) in planes.iter().enumerate() {
            let (value, run) = (u8x64::splat(simd, 1 << bit), &plane[slot * codes.len()..]);
            for (codes, &word) in codes.iter_mut().zip(run) {
                let lower = u8x64::simd_from(simd, if bit == 0 { [0; 64] } else { *codes });
                *codes = mask8x64::from_bitmask(simd, word).select(lower | value, lower).into();
            }
        }
    });
}
