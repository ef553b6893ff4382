//! Baekjoon 17070 and 17069: in how many ways can a pipe be pushed to the far corner of a house?
//!
//! The input is N, then N rows of 0 (free) or 1 (wall). The pipe starts on the first two cells of the
//! top row. Its head moves right, down or diagonally, and turns by at most 45 degrees a move.
//!
//!     cargo run --example pipe < input.txt

mod board;

use std::process::ExitCode;

use gridpaths::{Grid, Lattice, Move};
use num_bigint::BigUint;

const SAMPLE: &str = "6
0 0 0 0 0 0
0 1 0 0 0 0
0 0 0 0 0 0
0 0 0 0 0 0
0 0 0 0 0 0
0 0 0 0 0 0";

// The states: how the pipe lies.
const FLAT: usize = 0;
const UPRIGHT: usize = 1;
const SLANTED: usize = 2;

const MOVES: [Move; 7] = [
    Move::DIAGONAL.between(FLAT, SLANTED),
    Move::DIAGONAL.between(UPRIGHT, SLANTED),
    Move::DIAGONAL.between(SLANTED, SLANTED),
    Move::DOWN.between(UPRIGHT, UPRIGHT),
    Move::DOWN.between(SLANTED, UPRIGHT),
    Move::RIGHT.between(SLANTED, FLAT),
    Move::RIGHT.between(FLAT, FLAT),
];

/// The paths of the pipe's head through a house.
pub(crate) struct Pipe<'a>(pub(crate) &'a Grid<u8>);

impl Lattice<3> for Pipe<'_> {
    type Value = ();

    fn size(&self) -> (usize, usize) {
        (self.0.rows(), self.0.cols())
    }

    fn moves(&self) -> &[Move] {
        &MOVES
    }

    fn start(&self, cell: (usize, usize), state: usize) -> Option<()> {
        (cell == (0, 1) && state == FLAT).then_some(())
    }

    #[inline]
    fn step(&self, (): &(), step: Move, (row, col): (usize, usize)) -> Option<()> {
        let is_free = |row, col| self.0[(row, col)] == 0;
        // `&` reads both cells without a branch, so the three diagonal moves can share the answer.
        let has_room = step.to != SLANTED || is_free(row - 1, col) & is_free(row, col - 1);
        (is_free(row, col) & has_room).then_some(())
    }
}

fn solve(house: &Grid<u8>) -> board::Result<String> {
    if let Some(index) = house.as_slice().iter().position(|&cell| cell > 1) {
        let (row, col) = (index / house.cols() + 1, index % house.cols() + 1);
        return Err(format!("row {row}, column {col} of the board must be 0 or 1").into());
    }
    if !house.row(0).starts_with(&[0, 0]) {
        return Err("the pipe needs two free cells at the start of the top row".into());
    }
    Ok(Pipe(house).count_paths::<BigUint>()?.to_string())
}

fn main() -> ExitCode {
    board::run(SAMPLE, solve)
}
