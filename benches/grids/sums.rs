//! Right/down sums and paths, beside the textbook loop.

use std::hint::black_box;

use gridpaths::Grid;

use crate::race::Race;
use crate::{SIDE, clear_corners, random_grid};

/// Dijkstra's algorithm would take many seconds at the full size.
const DIJKSTRA_SIDE: usize = 512;

/// The textbook loop. `step` takes the sums above and to the left, and the cell.
pub fn rolling_row<T: Copy + Default>(
    grid: &Grid<T>,
    infinity: T,
    step: impl Fn(T, T, T) -> T,
) -> T {
    let mut sums = vec![infinity; grid.cols()];
    sums[0] = T::default();
    for row in 0..grid.rows() {
        let mut left = infinity;
        for (sum, &cell) in sums.iter_mut().zip(black_box(grid).row(row)) {
            left = step(*sum, left, cell);
            *sum = left;
        }
    }
    sums[grid.cols() - 1]
}

pub fn sums(race: &mut Race) {
    if !race.wants("min_path_sum") {
        return;
    }
    let grid = random_grid(SIDE);
    let sum = || grid.min_path_sum().unwrap().unwrap();
    race.agree("min_path_sum, i32", sum, "rolling row", || {
        rolling_row(&grid, i32::MAX, |up, left, cell| up.min(left) + cell)
    });
    race.duel("min_path_sum, i32", sum, "reading the grid", || {
        black_box(&grid).as_slice().iter().fold(0, |all, cell| all ^ cell)
    });
    race.agree("min_path, i32", || grid.min_path().unwrap().unwrap().total, "min_path_sum", sum);

    let grid = grid.map(|&cell| f64::from(cell) / 7.0);
    let sum = || grid.min_path_sum().unwrap().unwrap();
    // A comparison is faster than `f64::min`, which has to look for NaN.
    race.agree("min_path_sum, f64", sum, "rolling row", || {
        rolling_row(&grid, f64::INFINITY, |up, left, cell| cell + if up < left { up } else { left })
    });
    race.duel("min_path_sum, f64", sum, "reading the grid", || {
        black_box(&grid).as_slice().iter().fold(0, |all, cell| all ^ cell.to_bits())
    });
    race.agree("min_path, f64", || grid.min_path().unwrap().unwrap().total, "min_path_sum", sum);
}

/// `min_path` has walls only among floats, so for integers it is timed without them.
pub fn walls(race: &mut Race) {
    if !race.wants("min_path_by") {
        return;
    }
    let mut grid = random_grid(SIDE);
    clear_corners(&mut grid, 999);
    for wall_percent in [5, 25] {
        let toll = |&cell: &i32| (cell >= 10 * wall_percent).then_some(cell);
        let floats = grid.map(|cell| toll(cell).map_or(f64::INFINITY, f64::from));
        let case = |kind: &str| format!("min_path_by, {kind}, {wall_percent}% walls");
        race.duel(&case("i32"), || grid.min_path_by(toll), "min_path", || grid.min_path());
        race.agree(
            &case("f64"),
            || grid.min_path_by(|cell| toll(cell).map(f64::from)),
            "min_path",
            || floats.min_path(),
        );
    }
}

pub fn small_paths(race: &mut Race) {
    let case = "min_path, 512 x 512";
    if !race.wants(case) {
        return;
    }
    let (grid, corner) = (random_grid(DIJKSTRA_SIDE), (DIJKSTRA_SIDE - 1, DIJKSTRA_SIDE - 1));
    race.agree(
        case,
        || grid.min_path().unwrap().unwrap().total,
        "pathfinding's Dijkstra",
        || {
            let successors = |&(row, col): &(usize, usize)| {
                let cells = [(row + 1, col), (row, col + 1)];
                cells.into_iter().filter_map(|cell| Some((cell, *grid.get(cell)?)))
            };
            let found = pathfinding::prelude::dijkstra(&(0, 0), successors, |&cell| cell == corner);
            grid[(0, 0)] + found.unwrap().1
        },
    );
}
