//! Dynamic time warping: the cheapest way to pair up the samples of two series, in order.
//!
//!     cargo run --release --example dtw -- first.csv second.csv --band 50

use std::error::Error;
use std::fs;
use std::io::{self, BufWriter, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use gridpaths::{Grid, Lattice, Move};

/// Prints the warping distance of two series, with cost |x - y|, and the samples that it pairs.
#[derive(Parser)]
struct Arguments {
    /// A file with one row or one column of numbers. Without files, a sample is solved.
    #[arg(requires = "second")]
    first: Option<PathBuf>,
    /// The series to align with the first.
    second: Option<PathBuf>,
    /// Pair only samples at most this far apart, beyond the difference in length.
    #[arg(long, value_name = "RADIUS")]
    band: Option<usize>,
}

/// Cell `(i, j)` pairs `x[i]` with `y[j]`.
pub(crate) struct Warp<'a> {
    pub(crate) x: &'a [f64],
    pub(crate) y: &'a [f64],
    pub(crate) radius: usize,
}

impl Lattice for Warp<'_> {
    type Value = f64;

    fn size(&self) -> (usize, usize) {
        (self.x.len(), self.y.len())
    }

    fn moves(&self) -> &[Move] {
        &[Move::DIAGONAL, Move::DOWN, Move::RIGHT]
    }

    fn start(&self, cell: (usize, usize)) -> Option<f64> {
        (cell == (0, 0)).then(|| (self.x[0] - self.y[0]).abs())
    }

    fn step(&self, total: &f64, _: Move, (i, j): (usize, usize)) -> Option<f64> {
        Some(total + (self.x[i] - self.y[j]).abs())
    }

    /// Widened by the difference in length, so that it always holds the last corner.
    fn band(&self, i: usize) -> Range<usize> {
        let (rows, cols) = self.size();
        let first = i.saturating_sub(rows.saturating_sub(cols)).saturating_sub(self.radius);
        first..(i + 1 + cols.saturating_sub(rows)).saturating_add(self.radius)
    }
}

fn read_series(path: &Path) -> Result<Vec<f64>, String> {
    let read = || -> Result<Vec<f64>, Box<dyn Error>> {
        let grid: Grid<f64> = fs::read_to_string(path)?.parse()?;
        let (rows, cols) = (grid.rows(), grid.cols());
        if rows > 1 && cols > 1 {
            return Err(format!("expected one row or one column, found {rows} x {cols}").into());
        }
        match grid.as_slice().iter().position(|sample| !sample.is_finite()) {
            Some(index) => Err(format!("sample {} is not a finite number", index + 1).into()),
            None => Ok(grid.as_slice().to_vec()),
        }
    };
    read().map_err(|error| format!("{}: {error}", path.display()))
}

fn run(arguments: Arguments) -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(io::stdout());
    let (x, y) = if let (Some(first), Some(second)) = (arguments.first, arguments.second) {
        (read_series(&first)?, read_series(&second)?)
    } else {
        let (x, y) = (vec![0.0, 1.0, 3.0, 4.0, 2.0, 0.0], vec![0.0, 0.0, 1.0, 4.0, 3.0, 2.0, 0.0]);
        writeln!(out, "No files, so here is a sample:\n\nx = {x:?}\ny = {y:?}\n")?;
        (x, y)
    };

    let warp = Warp { x: &x, y: &y, radius: arguments.band.unwrap_or(usize::MAX) };
    let path = warp.trace_min()?.best_path().filter(|path| path.total.is_finite());
    let path = path.ok_or("the distance is too large for an f64")?;
    writeln!(out, "distance: {}\nalignment:", path.total)?;
    for (i, j) in path.cells {
        writeln!(out, "{i} {j}")?;
    }
    Ok(out.flush()?)
}

fn main() -> ExitCode {
    if let Err(error) = run(Arguments::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
