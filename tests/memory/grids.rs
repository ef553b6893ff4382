//! Long alignments and fields.

use gridpaths::{Grid, Lattice, Move, Neighbors};

use crate::{alone, peak_of};

const LETTERS: usize = 25_000;
const SIDE: usize = 2048;

struct Edits(Vec<u8>, Vec<u8>);

impl Lattice for Edits {
    type Value = usize;

    fn size(&self) -> (usize, usize) {
        (self.0.len() + 1, self.1.len() + 1)
    }

    fn moves(&self) -> &[Move] {
        &[Move::DIAGONAL, Move::DOWN, Move::RIGHT]
    }

    fn start(&self, cell: (usize, usize), _: usize) -> Option<usize> {
        (cell == (0, 0)).then_some(0)
    }

    fn step(&self, edits: &usize, step: Move, (i, j): (usize, usize)) -> Option<usize> {
        Some(edits + usize::from(step != Move::DIAGONAL || self.0[i - 1] != self.1[j - 1]))
    }
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn long_alignments_and_fields_need_little_memory() {
    let _turn = alone();
    let mut random = fastrand::Rng::with_seed(1);
    let mut word = || (0..LETTERS).map(|_| random.u8(..4)).collect();
    let edits = Edits(word(), word());
    let (path, bytes) = peak_of(|| edits.min_path().unwrap().unwrap());
    println!("min_path: {bytes} bytes");
    assert!(bytes < 50_000_000);
    assert_eq!(Some(path), edits.trace_min().unwrap().path_to((LETTERS, LETTERS), 0));

    for heaviest in [1, 250] {
        let costs = Grid::from_fn(SIDE, SIDE, |_, _| random.u8(1..=heaviest)).unwrap();
        let cost = |_, to| Some(u32::from(costs[to]));
        let (_, bytes) =
            peak_of(|| costs.distance_field([(900, 900)], Neighbors::Four, cost).unwrap());
        // A weight and a byte for each cell, 2 MiB of buckets, and the queue.
        assert!(bytes < 5 * SIDE * SIDE + (5 << 19));
    }
}
