//! The quickest walk across hills, drawn over a map of the walking time to every place.
//!
//!     cargo run --release --example terrain -- heights.txt --spacing 30 --from 0 0 --to 200 350

use std::error::Error;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{ArgAction, Parser};
use gridpaths::{DistanceField, Grid, Neighbors};

type Cell = (usize, usize);

/// Prints the time of the quickest walk between two cells, and draws it. Below zero is water.
#[derive(Parser)]
struct Arguments {
    /// Heights in metres, a row to a line. Without a file, hills are generated.
    heights: Option<PathBuf>,
    /// The metres from one cell to the next.
    #[arg(long, default_value_t = 20.0, value_name = "METRES")]
    spacing: f64,
    /// Where to start, counted from 0. By default the dry land nearest the middle of the west edge.
    #[arg(long, num_args = 2, action = ArgAction::Set, value_names = ["ROW", "COL"])]
    from: Option<Vec<usize>>,
    /// Where to go. By default the place that takes longest to reach.
    #[arg(long, num_args = 2, action = ArgAction::Set, value_names = ["ROW", "COL"])]
    to: Option<Vec<usize>>,
    /// The PNG file to write.
    #[arg(long, default_value = "terrain.png", value_name = "FILE")]
    out: PathBuf,
}

fn hills() -> Result<Grid<f64>, gridpaths::Error> {
    Grid::from_fn(360, 600, |row, col| {
        let [y, x] = [row, col].map(|index| f64::from(u16::try_from(index).unwrap_or(0)) / 60.0);
        // Each wave is shorter and lower than the last, and runs another way.
        let wave = |turn: f64| {
            let (pace, (sin, cos)) = (1.35_f64.powf(turn), (2.4 * turn).sin_cos());
            (pace * (x * cos + y * sin) + turn * turn).sin() / pace
        };
        200.0 + 190.0 * (1..11).map(|turn| wave(turn.into())).sum::<f64>()
    })
}

/// By Tobler's rule: 6 km/h on a gentle way down, and less on any other slope. Cliffs are walls.
fn hours(heights: &Grid<f64>, spacing: f64, from: Cell, to: Cell) -> Option<f64> {
    let metres = if from.0 == to.0 || from.1 == to.1 { spacing } else { spacing * 2_f64.sqrt() };
    let slope = (heights[to] - heights[from]) / metres;
    (heights[to] >= 0.0 && slope.abs() <= 1.0)
        .then(|| metres / 6000.0 * (3.5 * (slope + 0.05).abs()).exp())
}

/// Shaded relief, in bands of equal time that go from green to brown, under a red route.
fn draw(
    heights: &Grid<f64>,
    spacing: f64,
    field: &DistanceField<f64>,
    route: &[Cell],
    file: &Path,
) -> Result<(), Box<dyn Error>> {
    let longest = field.reached().map(|(_, time)| time).fold(f64::MIN_POSITIVE, f64::max);
    let mut pixels = Grid::from_fn(heights.rows(), heights.cols(), |row, col| {
        let height = heights[(row, col)];
        let rise = heights.get((row + 1, col + 1)).map_or(0.0, |beyond| beyond - height);
        let light = 0.85 + 0.2 * (2.0 * rise / spacing).tanh();
        let band =
            |cell: Cell| field.distance(cell).map(|time| (12.0 * time / longest).floor() / 12.0);
        let before = [(row.saturating_sub(1), col), (row, col.saturating_sub(1))].map(band);
        let colour = match band((row, col)) {
            _ if height < 0.0 => return [150, 190, 225],
            Some(band) if before.iter().flatten().any(|&other| other != band) => [255.0; 3],
            Some(band) => [130.0 + 110.0 * band, 225.0 - 55.0 * band, 140.0 - 30.0 * band],
            None => [200.0; 3],
        };
        colour.map(|part: f64| num_traits::cast(part * light).unwrap_or(u8::MAX))
    })?;
    for &(row, col) in route {
        for cell in [(row, col), (row.saturating_sub(1), col), (row, col.saturating_sub(1))] {
            pixels[cell] = [200, 20, 20];
        }
    }
    let (width, height) = (pixels.cols().try_into()?, pixels.rows().try_into()?);
    let mut picture = png::Encoder::new(File::create(file)?, width, height);
    picture.set_color(png::ColorType::Rgb);
    let mut picture = picture.write_header()?;
    picture.write_image_data(pixels.as_slice().as_flattened())?;
    Ok(picture.finish()?)
}

fn read(file: &Path) -> Result<Grid<f64>, Box<dyn Error>> {
    Ok(fs::read_to_string(file)?.parse()?)
}

fn run(Arguments { heights, spacing, from, to, out }: Arguments) -> Result<(), Box<dyn Error>> {
    if !(spacing > 0.0 && spacing.is_finite()) {
        return Err("the spacing must be a positive number of metres".into());
    }
    let heights = match heights {
        Some(file) => read(&file).map_err(|error| format!("{}: {error}", file.display()))?,
        None => hills()?,
    };
    let dry = |cell: Cell| match heights.get(cell) {
        Some(&height) if height >= 0.0 => Ok(cell),
        Some(_) => Err(format!("cell {cell:?} is not dry land")),
        None => {
            Err(format!("cell {cell:?} is outside the {} x {} map", heights.rows(), heights.cols()))
        }
    };
    let [from, to] = [from, to].map(|cell| cell.map(|cell| dry((cell[0], cell[1]))).transpose());
    let cells = (0..heights.rows()).flat_map(|row| (0..heights.cols()).map(move |col| (row, col)));
    let offside = |&(row, col): &Cell| row.abs_diff(heights.rows() / 2) + col;
    let land = cells.filter(|&cell| heights[cell] >= 0.0);
    let from = from?.or_else(|| land.min_by_key(offside)).ok_or("there is no dry land")?;

    let field = heights
        .distance_field([from], Neighbors::Eight, |from, to| hours(&heights, spacing, from, to))?;
    let farthest =
        || field.reached().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(from, |(cell, _)| cell);
    if field.reached().nth(1).is_none() {
        return Err(
            format!("water and cliffs surround {from:?}; check --spacing, or give --from").into()
        );
    }
    let to = to?.unwrap_or_else(farthest);
    let (time, route) = field
        .distance(to)
        .zip(field.path(to))
        .ok_or(format!("no walk leads from {from:?} to {to:?}"))?;

    draw(&heights, spacing, &field, &route, &out)
        .map_err(|error| format!("{}: {error}", out.display()))?;
    println!(
        "{from:?} to {to:?}: {time:.2} hours in {} steps, drawn in {}",
        route.len() - 1,
        out.display()
    );
    Ok(())
}

fn main() -> ExitCode {
    if let Err(error) = run(Arguments::parse()) {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
