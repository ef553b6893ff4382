//! Grid problems against the loops and crates that a user would otherwise run.
//!
//! Each group first checks that its contenders agree on the answer.

use std::fmt::Debug;
use std::hint::black_box;
use std::iter;
use std::time::Duration;

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, SamplingMode, criterion_group, criterion_main};
use gridpaths::{Grid, Lattice};

#[allow(dead_code, reason = "only the lattice is measured")]
#[path = "../examples/dtw.rs"]
mod dtw;
#[allow(dead_code, reason = "only the lattice is measured")]
#[path = "../examples/pipe.rs"]
mod pipe;

const SIDE: usize = 4096;
/// Dijkstra's algorithm would take many seconds at the full size.
const DIJKSTRA_SIDE: usize = 512;
const MODULUS: u32 = 1_000_000_007;

/// Contenders that must all give the same answer.
struct Race<'a, T> {
    group: BenchmarkGroup<'a, WallTime>,
    answer: Option<T>,
}

impl<'a, T: PartialEq + Debug> Race<'a, T> {
    fn new(criterion: &'a mut Criterion, name: &str) -> Self {
        let mut group = criterion.benchmark_group(name);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        group.warm_up_time(Duration::from_millis(300)).measurement_time(Duration::from_secs(1));
        Self { group, answer: None }
    }

    fn enter(&mut self, name: &str, contender: impl Fn() -> T) {
        let answer = contender();
        assert_eq!(&answer, self.answer.get_or_insert_with(&contender), "{name} disagrees");
        self.reference(name, contender);
    }

    /// Times something that does not solve the problem.
    fn reference<R>(&mut self, name: &str, work: impl Fn() -> R) {
        self.group.bench_function(name, |bencher| bencher.iter(&work));
    }
}

/// Repeatable numbers in `0..1000`.
fn noise(seed: u64) -> impl Iterator<Item = i32> {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    iter::successors(Some(seed), next).skip(2).map(|state| ((state >> 33) % 1000) as i32)
}

fn random_grid(side: usize) -> Grid<i32> {
    Grid::from_vec(side, side, noise(1).take(side * side).collect()).unwrap()
}

/// Free corners let paths get going and arrive.
fn clear_corners<T: Copy>(grid: &mut Grid<T>, free: T) {
    for (row, col) in (0..64).map(|index| (index / 8, index % 8)) {
        grid[(row, col)] = free;
        grid[(SIDE - 1 - row, SIDE - 1 - col)] = free;
    }
}

/// The textbook loop. `step` takes the sums above and to the left, and the cell.
fn rolling_row<T: Copy + Default>(grid: &Grid<T>, infinity: T, step: impl Fn(T, T, T) -> T) -> T {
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

fn integer_sums(criterion: &mut Criterion) {
    let grid = random_grid(SIDE);
    let mut race = Race::new(criterion, "min_path_sum_i32");
    race.enter("gridpaths", || grid.min_path_sum().unwrap().unwrap());
    race.enter("gridpaths_min_path", || grid.min_path().unwrap().unwrap().total);
    race.enter("gridpaths_min_path_by", || {
        grid.min_path_by(|&cell| Some(cell)).unwrap().unwrap().total
    });
    race.enter("rolling_row", || {
        rolling_row(&grid, i32::MAX, |up, left, cell| up.min(left) + cell)
    });
    race.reference("read_once", || {
        black_box(&grid).as_slice().iter().fold(0, |all, cell| all ^ cell)
    });
}

fn float_sums(criterion: &mut Criterion) {
    let grid = random_grid(SIDE).map(|&cell| f64::from(cell) / 7.0);
    let mut race = Race::new(criterion, "min_path_sum_f64");
    race.enter("gridpaths", || grid.min_path_sum().unwrap().unwrap());
    race.enter("gridpaths_min_path", || grid.min_path().unwrap().unwrap().total);
    race.enter("gridpaths_min_path_by", || {
        grid.min_path_by(|&cell| Some(cell)).unwrap().unwrap().total
    });
    // A comparison is faster than `f64::min`, which has to look for NaN.
    race.enter("rolling_row", || {
        rolling_row(&grid, f64::INFINITY, |up, left, cell| cell + if up < left { up } else { left })
    });
    race.reference("read_once", || {
        black_box(&grid).as_slice().iter().fold(0, |all, cell| all ^ cell.to_bits())
    });
}

/// `min_path` has walls only among floats, so for integers it is timed without them.
fn walls(criterion: &mut Criterion) {
    let mut grid = random_grid(SIDE);
    clear_corners(&mut grid, 999);
    for wall_percent in [0, 5, 25] {
        let toll = |&cell: &i32| (cell >= 10 * wall_percent).then_some(cell);
        let floats = grid.map(|cell| toll(cell).map_or(f64::INFINITY, f64::from));
        let mut race = Race::new(criterion, &format!("min_path_by_{wall_percent}_percent_walls"));
        race.enter("i32", || f64::from(grid.min_path_by(toll).unwrap().unwrap().total));
        race.reference("i32_min_path", || grid.min_path());
        race.enter("f64", || {
            grid.min_path_by(|cell| toll(cell).map(f64::from)).unwrap().unwrap().total
        });
        race.enter("f64_min_path", || floats.min_path().unwrap().unwrap().total);
    }
}

fn small_paths(criterion: &mut Criterion) {
    let grid = random_grid(DIJKSTRA_SIDE);
    let corner = (DIJKSTRA_SIDE - 1, DIJKSTRA_SIDE - 1);
    let mut race = Race::new(criterion, "min_path_512");
    race.enter("gridpaths", || grid.min_path().unwrap().unwrap().total);
    race.enter("pathfinding_dijkstra", || {
        let successors = |&(row, col): &(usize, usize)| {
            let cells = [(row + 1, col), (row, col + 1)];
            cells.into_iter().filter_map(|cell| Some((cell, *grid.get(cell)?)))
        };
        let found = pathfinding::prelude::dijkstra(&(0, 0), successors, |&cell| cell == corner);
        grid[(0, 0)] + found.unwrap().1
    });
}

fn warping(criterion: &mut Criterion) {
    let [x, y] = [2, 3].map(|seed| noise(seed).take(SIDE).map(f64::from).collect::<Vec<_>>());
    let mut race = Race::new(criterion, "dtw");
    race.enter("gridpaths", || {
        black_box(dtw::Warp { x: &x, y: &y, radius: SIDE }).min_value().unwrap().unwrap()
    });
    race.enter("augurs_dtw", || augurs_dtw::Dtw::manhattan().distance(black_box(&x), &y));
}

/// Keeps the counts of flat, upright and slanted pipes for two rows.
fn count_pipes_by_hand(house: &Grid<u8>) -> u64 {
    let add = |a: u32, b: u32| (a + b).min((a + b).wrapping_sub(MODULUS));
    let cols = house.cols();
    let (mut above, mut counts) = (vec![(0, 0, 0); cols], vec![(0, 0, 0); cols]);
    for (count, _) in iter::zip(&mut above, house.row(0)).skip(1).take_while(|pair| *pair.1 == 0) {
        count.0 = 1;
    }
    for row in 1..house.rows() {
        let (walls, walls_above) = (house.row(row), house.row(row - 1));
        let mut left = (0, 0, 0);
        for col in 1..cols {
            left = if walls[col] == 0 {
                let (up, corner) = (above[col], above[col - 1]);
                let has_room = walls_above[col] == 0 && walls[col - 1] == 0;
                let slanted = if has_room { add(add(corner.0, corner.1), corner.2) } else { 0 };
                (add(left.0, left.2), add(up.1, up.2), slanted)
            } else {
                (0, 0, 0)
            };
            counts[col] = left;
        }
        std::mem::swap(&mut above, &mut counts);
    }
    let (flat, upright, slanted) = above[cols - 1];
    add(add(flat, upright), slanted).into()
}

fn pipes(criterion: &mut Criterion) {
    for wall_percent in [0, 5] {
        let mut house = random_grid(SIDE).map(|&cell| u8::from(cell < 10 * wall_percent));
        clear_corners(&mut house, 0);
        let mut race = Race::new(criterion, &format!("pipe_mod_{wall_percent}_percent_walls"));
        race.enter("gridpaths", || {
            pipe::Pipe(&house).count_paths_mod(black_box(MODULUS.into())).unwrap()
        });
        race.enter("hand_written", || count_pipes_by_hand(black_box(&house)));
    }
}

criterion_group!(benches, integer_sums, float_sums, walls, small_paths, warping, pipes);
criterion_main!(benches);
