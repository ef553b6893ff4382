//! Input and output for problems that give a size N and then an N x N board.

use std::error::Error;
use std::fmt::Display;
use std::io::{self, IsTerminal, Read, Write};
use std::process::ExitCode;
use std::str::FromStr;

use gridpaths::Grid;

/// The answers are big integers, so the time grows with the cube of the side.
const MAX_SIDE: usize = 1000;
/// Room for the largest board, however generously it is spaced.
const MAX_INPUT_BYTES: usize = 16 << 20;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Prints the answer for the board on standard input, or for `sample` if there is none.
pub fn run<T>(sample: &str, solve: fn(&Grid<T>) -> Result<String>) -> ExitCode
where
    T: FromStr<Err: Display> + Display,
{
    let answer = || -> Result<()> {
        let input = read_input()?;
        let output = if input.trim().is_empty() {
            let board = parse(sample)?;
            format!("No input, so here is a sample:\n\n{board}\n\nAnswer: {}", solve(&board)?)
        } else {
            solve(&parse(&input)?)?
        };
        Ok(writeln!(io::stdout(), "{output}")?)
    };
    answer().map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}

fn read_input() -> Result<String> {
    let mut input = String::new();
    if !io::stdin().is_terminal() {
        io::stdin().take(MAX_INPUT_BYTES as u64 + 1).read_to_string(&mut input)?;
    }
    if input.len() > MAX_INPUT_BYTES {
        return Err(format!("the input is over the limit of {MAX_INPUT_BYTES} bytes").into());
    }
    Ok(input.trim_start_matches('\u{feff}').to_owned())
}

fn parse<T: FromStr<Err: Display>>(input: &str) -> Result<Grid<T>> {
    let header = input.trim_start().split(['\n', '\r']).next().unwrap_or_default().trim_end();
    let Ok(side @ 1..=MAX_SIDE) = header.parse() else {
        let found: String = header.chars().take(30).collect();
        return Err(format!("the first line must be N, from 1 to {MAX_SIDE}, not {found:?}").into());
    };
    // Leaving the first line in place, but empty, keeps the line numbers of errors right.
    let rows = input.replacen(header, "", 1);
    if rows.trim().is_empty() {
        return Err(format!("N is {side}, but no board follows").into());
    }
    let board: Grid<T> = rows.parse()?;
    match (board.rows(), board.cols()) {
        shape if shape == (side, side) => Ok(board),
        (rows, cols) => Err(format!("N is {side}, but the board is {rows} x {cols}").into()),
    }
}
