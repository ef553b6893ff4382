//! The grid benchmarks, against the loops and crates that a user would otherwise run.
//!
//! `cargo bench --bench grids -- WORD...` runs the cases whose names hold one of the words. A real
//! map joins if `GRIDPATHS_DATA` names the data folder.
#![allow(
    clippy::cast_possible_truncation,
    clippy::cast_possible_wrap,
    clippy::cast_precision_loss,
    clippy::cast_sign_loss,
    reason = "the inputs are generated, and small"
)]

#[allow(dead_code, reason = "only the lattice is measured")]
#[path = "../../examples/dtw.rs"]
mod dtw;
mod fields;
mod lattices;
#[allow(dead_code, reason = "only the lattice is measured")]
#[path = "../../examples/pipe.rs"]
mod pipe;
#[allow(dead_code, reason = "the graph benchmarks use the rest")]
#[path = "../graphs/race.rs"]
mod race;
mod routes;
mod small;
mod sums;

use std::iter;

use gridpaths::Grid;

use race::Race;

const SIDE: usize = 4096;

fn main() {
    let Some(race) = &mut Race::from_arguments() else { return };
    sums::sums(race);
    sums::walls(race);
    sums::small_paths(race);
    lattices::seam(race);
    lattices::edit_distance(race);
    lattices::affine_gaps(race);
    lattices::warping(race);
    lattices::counts(race);
    small::many_series(race);
    small::small_problems(race);
    fields::fields(race);
    routes::routes(race);
    println!("\n{}", race.table());
}

impl Race {
    /// A [`duel`](Self::duel) of two calls that must give the same answer.
    fn agree<T: PartialEq>(
        &mut self,
        case: &str,
        ours: impl Fn() -> T,
        name: &str,
        rival: impl Fn() -> T,
    ) {
        assert!(ours() == rival(), "{case}: {name} disagrees");
        self.duel(case, ours, name, rival);
    }
}

fn on_one_thread(work: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(work);
}

/// Repeatable numbers in `0..1000`.
fn noise(seed: u64) -> impl Iterator<Item = i32> {
    let mut random = fastrand::Rng::with_seed(seed);
    iter::repeat_with(move || random.i32(0..1000))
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
