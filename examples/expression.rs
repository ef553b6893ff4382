//! Baekjoon 17265: the greatest and the least expression on a walk across a board.
//!
//! The input is an odd N, then N rows in which digits and `+ - *` alternate like the squares of a
//! chessboard. The walk goes right or down from corner to corner, and is evaluated left to right.
//!
//!     cargo run --example expression < input.txt

mod board;

use std::process::ExitCode;

use gridpaths::{Grid, Lattice};
use num_bigint::BigInt;

const SAMPLE: &str = "5
5 + 5 - 3
* 3 - 1 -
4 + 5 + 2
- 2 * 3 -
1 * 5 + 2";

/// The extreme values of the walks to one square, and the operator that waits for its digit.
#[derive(Clone, PartialEq)]
struct Walks {
    greatest: BigInt,
    least: BigInt,
    operator: char,
}

impl Walks {
    /// No digit is negative, so no step turns the greatest value into the least.
    fn step(&self, square: char) -> Self {
        let Some(digit) = square.to_digit(10) else {
            return Self { operator: square, ..self.clone() };
        };
        let apply = |value: &BigInt| match self.operator {
            '+' => value + digit,
            '-' => value - digit,
            _ => value * digit,
        };
        Self { greatest: apply(&self.greatest), least: apply(&self.least), ..*self }
    }

    fn merge(self, other: Self) -> Self {
        Self {
            greatest: self.greatest.max(other.greatest),
            least: self.least.min(other.least),
            ..self
        }
    }
}

fn solve(board: &Grid<char>) -> board::Result<String> {
    check(board)?;
    let zero_plus = Walks { greatest: BigInt::ZERO, least: BigInt::ZERO, operator: '+' };
    let walks = board.right_down(
        |&digit| Some(zero_plus.step(digit)),
        |walks, _, &square| Some(walks.step(square)),
    );
    let walks = walks.fold_paths(Walks::merge)?.ok_or("the board is empty")?;
    Ok(format!("{} {}", walks.greatest, walks.least))
}

fn check(board: &Grid<char>) -> board::Result<()> {
    if board.rows().is_multiple_of(2) {
        return Err(format!("N must be odd, not {}", board.rows()).into());
    }
    // With an odd side, the squares also alternate from the end of one row to the next.
    for (index, &square) in board.as_slice().iter().enumerate() {
        let allowed = if index.is_multiple_of(2) { "0123456789" } else { "+-*" };
        if !allowed.contains(square) {
            let (row, col) = (index / board.cols() + 1, index % board.cols() + 1);
            let place = format!("row {row}, column {col} of the board");
            return Err(format!("{place} must be one of {allowed}, not {square:?}").into());
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    board::run(SAMPLE, solve)
}
