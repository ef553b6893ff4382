//! Loops on lines that hold one bit for each source of a batch.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, mask8x64, u8x64};

use super::{Aligned, STEPS_PER_NODE, Simd};
use crate::support::bits::transpose_squares;
use crate::support::lists::Lists;

/// The words of a line. Twice as many would put a large graph out of the cache.
pub(crate) const WORDS: usize = 4;
pub(crate) const SLOTS: usize = 64 * WORDS;

/// The values that a byte can stand for.
pub(crate) const CODES: usize = 256;

/// One level of a breadth-first search. Each slice has a line for each node.
pub(crate) struct Level<'a> {
    pub(crate) seen: &'a mut [u64],
    /// What the level before has sent. It is cleared as it is read.
    pub(crate) arrived: &'a mut [u64],
    pub(crate) arriving: &'a mut [u64],
    /// Each of them gets the bits that are new.
    pub(crate) marks: Vec<&'a mut [u64]>,
}

impl Level<'_> {
    /// Sends the new bits of some nodes along their edges, and returns the steps that this took.
    pub(crate) fn spread(&mut self, simd: Simd, heads: &Lists<()>, nodes: Range<usize>) -> usize {
        let [seen, arrived, arriving] = [&mut *self.seen, self.arrived, self.arriving]
            .map(|lines| lines.as_chunks_mut::<WORDS>().0);
        let marks = &mut self.marks[..];
        dispatch!(simd.0, simd => {
            let line = |words: [u64; WORDS]| fearless_simd::u64x4::simd_from(simd, words);
            let mut steps = 0;
            for node in nodes {
                let new = line(std::mem::take(&mut arrived[node])) & !line(seen[node]);
                if new.simd_eq(0).all_true() {
                    continue;
                }
                seen[node] = (line(seen[node]) | new).into();
                for lines in &mut *marks {
                    let marked = &mut lines.as_chunks_mut::<WORDS>().0[node];
                    *marked = (line(*marked) | new).into();
                }
                for &(to, ()) in heads.get(node) {
                    arriving[to as usize] = (line(arriving[to as usize]) | new).into();
                }
                steps += STEPS_PER_NODE + heads.get(node).len();
            }
            steps
        })
    }
}

/// Turns a line for each node into a run of words for each slot.
pub(crate) fn transpose(simd: Simd, runs: &mut [u64], lines: &[u64]) {
    let run_len = runs.len() / SLOTS;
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
    dispatch!(simd.0, simd => {
        for (bit, plane) in planes.iter().enumerate() {
            let (value, run) = (u8x64::splat(simd, 1 << bit), &plane[slot * codes.len()..]);
            for (codes, &word) in codes.iter_mut().zip(run) {
                let lower = u8x64::simd_from(simd, if bit == 0 { [0; 64] } else { *codes });
                *codes = mask8x64::from_bitmask(simd, word).select(lower | value, lower).into();
            }
        }
    });
}
