//! Published answers for other people's data, which is read from the folder in `GRIDPATHS_DATA`.

use std::path::Path;
use std::str::FromStr;
use std::{array, env, fs};

use gridpaths::{Error, Grid, Lattice, Move, Neighbors};

use crate::problems::Seam;
use crate::routes::octile;
use crate::warping::{below_cutoff, of_eight};
use crate::weighted::{Weighted, from_corner};

fn read(name: &str) -> Vec<u8> {
    let folder = env::var_os("GRIDPATHS_DATA").expect("GRIDPATHS_DATA names the data folder");
    fs::read(Path::new(&folder).join("grids").join(name)).unwrap()
}

fn parse<T: FromStr<Err = Error>>(text: &[u8]) -> T {
    str::from_utf8(text).unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn right_down_sums() {
    for (name, least, greatest) in
        [("p081_matrix.txt", 427_337, 1_185_980), ("etopo20_asia_210x360.txt", -1_175_656, 843_479)]
    {
        let grid: Grid<i32> = parse(&read(name));
        assert_eq!(
            (grid.min_path_sum(), grid.max_path_sum()),
            (Ok(Some(least)), Ok(Some(greatest)))
        );
        let path = grid.min_path().unwrap().unwrap();
        assert_eq!(path.cells.iter().map(|&cell| grid[cell]).sum::<i32>(), least);
    }
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn triangle() {
    let text = read("p067_triangle.txt");
    let rows: Vec<Grid<u32>> = text.trim_ascii().split(|&byte| byte == b'\n').map(parse).collect();
    let (side, cost) = (rows.len(), from_corner(|_, (row, col)| rows[row][(0, col)]));
    let is_end = |(row, _), _| row == side - 1;
    let paths = Weighted::new((side, side), &[Move::DOWN, Move::DIAGONAL], &cost, &is_end);
    assert_eq!(
        Weighted { band: &|row| 0..row + 1, ..paths }.stateless().max_value(),
        Ok(Some(7273))
    );
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn heartbeat_warping() {
    let samples: Grid<f64> = parse(&read("aami3a.csv"));
    let (x, y) = (&samples.as_slice()[1944..=3600], &samples.as_slice()[..=1440]);
    let is_end = |cell, _| cell == (x.len() - 1, y.len() - 1);
    for (moves, diagonal_weight, distance) in [
        ([Move::DIAGONAL, Move::DOWN, Move::RIGHT], 2.0, 15.824),
        ([Move::DIAGONAL, Move::DOWN, Move::new(1, 2)], 1.0, 11.497),
    ] {
        let cost = from_corner(|step, (i, j)| {
            (x[i] - y[j]).abs() * if step == Some(Move::DIAGONAL) { diagonal_weight } else { 1.0 }
        });
        let found =
            Weighted::new((x.len(), y.len()), &moves, &cost, &is_end).stateless().min_value();
        assert!((found.unwrap().unwrap() - distance).abs() < 1e-9);
    }
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn camera_seam() {
    const SIDE: usize = 512;
    let file = read("camera.pgm");
    let image = Grid::from_vec(SIDE, SIDE, file[file.len() - SIDE * SIDE..].to_vec()).unwrap();
    let energy = Grid::from_fn(SIDE, SIDE, |row, col| {
        let step_to = |cell| image.get(cell).map_or(0, |other| other.abs_diff(image[(row, col)]));
        u32::from(step_to((row, col + 1))) + u32::from(step_to((row + 1, col)))
    });
    assert_eq!(Seam(energy.unwrap()).min_value(), Ok(Some(480)));
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn game_map_routes() {
    for (name, count) in [("arena.map", 160), ("Aftershock.map", 1810)] {
        let [map, scenarios] =
            [name, &format!("{name}.scen")].map(|name| String::from_utf8(read(name)).unwrap());
        let map = Grid::from_rows(map.lines().skip(4).map(str::chars)).unwrap();
        let length = |from, to| (map[to] == '.').then(|| octile(from, to));
        assert_eq!(scenarios.lines().skip(1).count(), count);
        for (number, scenario) in scenarios.lines().skip(1).enumerate() {
            let fields: Vec<&str> = scenario.split('\t').collect();
            let [start, goal] =
                [4, 6].map(|x| (fields[x + 1].parse().unwrap(), fields[x].parse().unwrap()));
            let route = map.route(start, goal, Neighbors::Eight, length, |cell| octile(cell, goal));
            let (total, published) =
                (route.unwrap().unwrap().total, fields[8].parse::<f64>().unwrap());
            // The published lengths have six digits.
            assert!((total - published).abs() < 1e-5 * published, "{scenario}");
            if number < 160 || number % 50 == 0 {
                let field =
                    map.distance_field_until([start], goal, Neighbors::Eight, length).unwrap();
                assert!((field.distance(goal).unwrap() - total).abs() < 1e-9, "{scenario}");
            }
        }
    }
}

#[test]
#[ignore = "needs GRIDPATHS_DATA"]
fn nearest_neighbours_of_gun_point() {
    let [train, test] =
        ["GunPoint_TRAIN.txt", "GunPoint_TEST.txt"].map(|name| parse::<Grid<f64>>(&read(name)));
    let series = |row: usize| &train.row(row.min(train.rows() - 1))[1..];
    let by_cutoff = |x: &[f64], radius: usize| {
        let closer = |best: (f64, usize), row| {
            below_cutoff(x, series(row), radius, best.0).map_or(best, |total| (total, row))
        };
        (0..train.rows()).fold((f64::INFINITY, 0), closer).1
    };
    let by_arrays = |x: &[f64], radius: usize| {
        let eight = |first: usize| {
            of_eight(x, array::from_fn(|k| series(first + k)), radius).unwrap().unwrap()
        };
        let totals = (0..train.rows()).step_by(8).flat_map(eight);
        totals.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).unwrap().0
    };
    for nearest in [&by_cutoff as &dyn Fn(&[f64], usize) -> usize, &by_arrays] {
        let is_wrong = |row: usize, radius| {
            train[(nearest(&test.row(row)[1..], radius), 0)].total_cmp(&test[(row, 0)]).is_ne()
        };
        assert_eq!(
            [0, 150].map(|radius| (0..test.rows()).filter(|&row| is_wrong(row, radius)).count()),
            [13, 14]
        );
    }
}
