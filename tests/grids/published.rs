//! Published answers for other people's data, which is read from the folder in `GRIDPATHS_DATA`.

use std::path::Path;
use std::str::FromStr;
use std::{env, fs};

use gridpaths::{Error, Grid, Lattice, Move, Neighbors};

use crate::problems::Seam;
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
fn arena_routes() {
    let [map, scenarios] =
        ["arena.map", "arena.map.scen"].map(|name| String::from_utf8(read(name)).unwrap());
    let arena = Grid::from_rows(map.lines().skip(4).map(str::chars)).unwrap();
    let length = |from: (usize, usize), to: (usize, usize)| {
        (arena[to] == '.')
            .then(|| if from.0 == to.0 || from.1 == to.1 { 1.0 } else { 2_f64.sqrt() })
    };
    assert_eq!(scenarios.lines().skip(1).count(), 160);
    for scenario in scenarios.lines().skip(1) {
        let fields: Vec<&str> = scenario.split('\t').collect();
        let [start, goal] =
            [4, 6].map(|x| (fields[x + 1].parse().unwrap(), fields[x].parse().unwrap()));
        let field = arena.distance_field_until([start], goal, Neighbors::Eight, length).unwrap();
        assert!(
            (field.distance(goal).unwrap() - fields[8].parse::<f64>().unwrap()).abs() < 1e-4,
            "{scenario}"
        );
    }
}
