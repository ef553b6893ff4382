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
    /// A file with one row of numbers, or one column that may have a header. Without files, a sample is solved.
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
    /// No cost is negative, so a total that overflows stays infinite and loses to any that fits.
    type Value = f64;

    fn size(&self) -> (usize, usize) {
        (self.x.len(), self.y.len())
    }

    fn moves(&self) -> &[Move] {
        &[Move::DIAGONAL, Move::DOWN, Move::RIGHT]
    }

    fn start(&self, cell: (usize, usize), _: usize) -> Option<f64> {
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

/// Whether `line` names a column, rather than standing for a missing sample.
fn is_header(line: &str) -> bool {
    const MISSING: [&str; 7] = ["na", "n/a", "nan", "null", "none", "nil", "missing"];
    let name = line.trim_matches(|symbol: char| !symbol.is_alphanumeric() && symbol != '#');
    name.starts_with(char::is_alphabetic) && !MISSING.contains(&name.to_lowercase().as_str())
}

/// `Grid` refuses a header, which could be a damaged row. Above a single column it is expected.
fn parse_below_header(text: &str) -> Result<Grid<f64>, gridpaths::Error> {
    let parsed = text.parse();
    let Err(gridpaths::Error::Parse { line, .. }) = parsed else { return parsed };
    let mut lines: Vec<_> = text.lines().flat_map(|line| line.split('\r')).collect();
    let has_samples = |lines: &[&str]| lines.join("\n").parse::<Grid<f64>>().is_ok();
    if !lines.get(line - 1).is_some_and(|line| is_header(line)) || has_samples(&lines[..line - 1]) {
        return parsed;
    }
    // An empty line in its place keeps the line numbers of errors right.
    lines[line - 1] = "";
    let below: Grid<f64> = lines.join("\n").parse()?;
    if below.rows() == 1 && below.cols() > 1 { parsed } else { Ok(below) }
}

fn read_series(path: &Path) -> Result<Vec<f64>, String> {
    let read = || -> Result<Vec<f64>, Box<dyn Error>> {
        let grid = parse_below_header(&fs::read_to_string(path)?)?;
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
    let path = warp.min_path()?.filter(|path| path.total.is_finite());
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
