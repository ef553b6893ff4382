//! `Grid::route`, beside pathfinding's `astar`.

use std::f64::consts::SQRT_2;
use std::fs;
use std::path::Path;

use gridpaths::{Grid, Neighbors};
use ordered_float::OrderedFloat;
use pathfinding::prelude::astar;

use crate::race::Race;

type Cell = (usize, usize);

fn octile(a: Cell, b: Cell) -> f64 {
    let (down, across) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    down.abs_diff(across) as f64 + SQRT_2 * down.min(across) as f64
}

fn manhattan(a: Cell, b: Cell) -> usize {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}

/// The open cells among the first `count` neighbours, and whether each lies diagonally. No corner is cut.
fn steps(map: &Grid<bool>, (row, col): Cell, count: usize) -> impl Iterator<Item = (Cell, bool)> {
    const STEPS: [(isize, isize); 8] =
        [(-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (-1, 1), (1, -1), (1, 1)];
    let is_open = move |cell: Cell| map.get(cell) == Some(&true);
    STEPS[..count].iter().filter_map(move |&(down, right)| {
        let (to, is_diagonal) =
            ((row.wrapping_add_signed(down), col.wrapping_add_signed(right)), down * right != 0);
        (is_open(to) && (!is_diagonal || is_open((to.0, col)) && is_open((row, to.1))))
            .then_some((to, is_diagonal))
    })
}

fn race_on(race: &mut Race, name: &str, map: &Grid<bool>, trips: &[(Cell, Cell)]) {
    let (case, length) =
        (format!("route, {name}"), |is_diagonal: bool| if is_diagonal { SQRT_2 } else { 1.0 });
    if !race.wants(&case) {
        return;
    }
    let rounded = |total: f64| (total * 1e6).round();
    let ours = |&(from, goal): &(Cell, Cell)| {
        let cost = |a: Cell, b: Cell| map[b].then(|| length(a.0 != b.0 && a.1 != b.1));
        Some(rounded(
            map.route(from, goal, Neighbors::Eight, cost, |cell| octile(cell, goal))
                .unwrap()?
                .total,
        ))
    };
    let theirs = |&(from, goal): &(Cell, Cell)| {
        let next = |&cell: &Cell| {
            steps(map, cell, 8).map(|(to, is_diagonal)| (to, OrderedFloat(length(is_diagonal))))
        };
        Some(rounded(
            astar(&from, next, |&cell| OrderedFloat(octile(cell, goal)), |&cell| cell == goal)?.1.0,
        ))
    };
    let all =
        |route: &dyn Fn(&(Cell, Cell)) -> Option<f64>| trips.iter().map(route).collect::<Vec<_>>();
    race.agree(&format!("{case}, octile"), || all(&ours), "pathfinding's astar", || all(&theirs));

    let ours = |&(from, goal): &(Cell, Cell)| {
        let route = map.route(
            from,
            goal,
            Neighbors::Four,
            |_, to| map[to].then_some(1),
            |cell| manhattan(cell, goal),
        );
        Some(route.unwrap()?.total as f64)
    };
    let theirs = |&(from, goal): &(Cell, Cell)| {
        let next = |&cell: &Cell| steps(map, cell, 4).map(|(to, _)| (to, 1));
        Some(astar(&from, next, |&cell| manhattan(cell, goal), |&cell| cell == goal)?.1 as f64)
    };
    race.agree(
        &format!("{case}, Manhattan"),
        || all(&ours),
        "pathfinding's astar",
        || all(&theirs),
    );
}

/// Twenty trips between open cells, on a map with so many percent of walls.
fn scattered(side: usize, wall_percent: u8, farthest: usize) -> (Grid<bool>, Vec<(Cell, Cell)>) {
    let mut random = fastrand::Rng::with_seed(3);
    let map = Grid::from_fn(side, side, |_, _| random.u8(..100) >= wall_percent).unwrap();
    let trip = || {
        let corner = [(); 2].map(|()| random.usize(..=side - farthest));
        let [from, goal] =
            [(); 2].map(|()| corner.map(|first| first + random.usize(..farthest)).into());
        (from, goal)
    };
    let trips = std::iter::repeat_with(trip)
        .filter(|&(from, goal)| map[from] && map[goal])
        .take(20)
        .collect();
    (map, trips)
}

pub fn routes(race: &mut Race) {
    if let Some(data) = std::env::var_os("GRIDPATHS_DATA") {
        let read =
            |name: &str| fs::read_to_string(Path::new(&data).join("grids").join(name)).unwrap();
        let map = Grid::from_rows(read("Aftershock.map").lines().skip(4).map(str::chars)).unwrap();
        let trip = |line: &str| {
            let numbers: Vec<usize> =
                line.split('\t').skip(4).take(4).map(|word| word.parse().unwrap()).collect();
            ((numbers[1], numbers[0]), (numbers[3], numbers[2]))
        };
        let trips: Vec<_> =
            read("Aftershock.map.scen").lines().skip(1).step_by(20).map(trip).collect();
        race_on(race, "Aftershock, each 20th scenario", &map.map(|&cell| cell == '.'), &trips);
    }
    for (name, side, wall_percent, farthest) in [
        ("20 on 700 x 700 with 25% walls", 700, 25, 700),
        ("20 short ones on 8192 x 8192", 8192, 5, 20),
    ] {
        let (map, trips) = scattered(side, wall_percent, farthest);
        race_on(race, name, &map, &trips);
    }
}
