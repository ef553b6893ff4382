//! One route by A*, on maps of many tiles. Fields are the oracle, and have one of their own.

use std::cell::Cell as Counter;
use std::f64::consts::SQRT_2;
use std::time::Duration;

use gridpaths::{Error, Grid, Neighbors, Place};
use proptest::prelude::*;

type Cell = (usize, usize);

pub fn octile(a: Cell, b: Cell) -> f64 {
    let [down, across] =
        [a.0.abs_diff(b.0), a.1.abs_diff(b.1)].map(|gap| f64::from(u32::try_from(gap).unwrap()));
    (down - across).abs() + SQRT_2 * down.min(across)
}

fn manhattan(a: Cell, b: Cell) -> usize {
    a.0.abs_diff(b.0) + a.1.abs_diff(b.1)
}

proptest! {
    #![proptest_config(crate::seeded(60))]

    /// Heavy steps go past the buckets, and an estimate that jumps about falls below them.
    #[test]
    fn any_estimate_that_is_not_too_high_gives_the_best_route(
        (rows, cols) in (1..70_usize, 1..70_usize),
        heaviest in prop::sample::select(vec![1, 9, 5000_u32]),
        seed: u64,
    ) {
        let mut random = fastrand::Rng::with_seed(seed);
        let costs = Grid::from_fn(rows, cols, |_, _| (random.u8(..5) > 0).then(|| random.u32(0..=heaviest))).unwrap();
        let [from, goal] = [(); 2].map(|()| (random.usize(..rows), random.usize(..cols)));
        let cost = |from: Cell, to: Cell| costs[from].zip(costs[to]).map(|(a, b)| a + b);
        for neighbors in [Neighbors::Four, Neighbors::Eight] {
            let rest = costs.distance_field([goal], neighbors, cost).unwrap();
            let exact = Grid::from_fn(rows, cols, |row, col| rest.distance((row, col)).unwrap_or(u32::MAX)).unwrap();
            for estimates in [exact.map(|_| 0), exact.map(|&rest| random.u32(..=rest)), exact] {
                let route = costs.route(from, goal, neighbors, cost, |cell| estimates[cell]).unwrap();
                prop_assert_eq!(route.as_ref().map(|route| route.total), rest.distance(from));
                for route in route.iter().map(|route| &route.cells) {
                    prop_assert!(route.starts_with(&[from]) && route.ends_with(&[goal]));
                    prop_assert!(route.windows(2).all(|step| octile(step[0], step[1]) < 1.5));
                    prop_assert_eq!(route.windows(2).map(|step| cost(step[0], step[1])).sum::<Option<u32>>(), rest.distance(from));
                }

                let third = |from, to| Some(f64::from(cost(from, to)?) / 3.0);
                let route = costs.route(from, goal, neighbors, third, |cell| f64::from(estimates[cell]) / 3.0).unwrap();
                let thrice = route.map(|route| (3.0 * route.total * 1e6).round() / 1e6);
                prop_assert_eq!(thrice, rest.distance(from).map(f64::from));
            }
        }
    }
}

#[test]
fn an_open_map_costs_only_the_cells_along_the_route() {
    let plain = Grid::from_vec(60_000, 60_000, vec![(); 60_000 * 60_000]).unwrap();
    let (from, goal, asked) = ((30_000, 30_000), (30_400, 29_100), Counter::new(0));
    let count = || Some(asked.replace(asked.get() + 1));
    let steps = plain.route(
        from,
        goal,
        Neighbors::Four,
        |_, _| count().map(|_| 1),
        |cell| manhattan(cell, goal),
    );
    assert_eq!((steps.unwrap().unwrap().total, asked.replace(0)), (1300, 5 * 1300));

    let length = |from, to| count().map(|_| octile(from, to));
    let route = plain
        .route(from, goal, Neighbors::Eight, length, |cell| octile(cell, goal))
        .unwrap()
        .unwrap();
    assert!(
        (route.total - octile(from, goal)).abs() < 1e-9 && asked.get() < 30 * route.cells.len()
    );
}

#[test]
fn whole_floats_never_tie_with_their_neighbours() {
    let costs = Grid::from_rows([[0.0_f32, 0.0], [1.0, 5e6]]).unwrap();
    for costs in [costs, Grid::from_rows([[0.0, 1.0], [0.0, 5e6]]).unwrap()] {
        let estimate = |cell: Cell| if cell == (1, 1) { 0.0 } else { 5e6 };
        let route = costs.route((0, 0), (1, 1), Neighbors::Four, |_, to| Some(costs[to]), estimate);
        assert_eq!(route.unwrap().map(|route| route.total), Some(5e6));
    }
}

#[test]
fn a_negative_estimate_does_not_end_the_search_early() {
    let costs = Grid::from_rows([[0, 1], [0, 0]]).unwrap();
    let cost =
        |from: Cell, to: Cell| Some(if (from, to) == ((0, 0), (0, 1)) { 9 } else { costs[to] });
    let route = costs.route((0, 0), (0, 1), Neighbors::Four, cost, |cell| -100 * costs[cell]);
    assert_eq!(route.unwrap().map(|route| route.total), Some(1));
}

#[test]
fn bad_input_is_named() {
    let road = Grid::from_rows([[1.0, 2.0, -3.0]]).unwrap();
    let route = |goal: Cell, estimate: f64| {
        road.route((0, 0), goal, Neighbors::Four, |_, to| Some(road[to]), |_| estimate)
    };
    let message = |goal: Cell, estimate: f64| route(goal, estimate).unwrap_err().to_string();
    assert!(message((1, 0), 0.0).contains("the goal (1, 0) is out of range for a 1 x 3 grid"));
    assert!(message((0, 1), f64::NAN).contains("the estimate for cell (0, 0) is NaN"));
    assert!(matches!(
        route((0, 2), 0.0),
        Err(Error::InvalidWeight { at: Place::Cell { row: 0, col: 2 }, .. })
    ));
}

#[test]
fn neither_a_huge_cost_nor_an_uneven_estimate_floods_the_map() {
    let (plain, goal, asked) =
        (Grid::from_fn(150, 150, |_, _| ()).unwrap(), (149, 149), Counter::new(0));
    let count = || Some(asked.replace(asked.get() + 1));
    let seconds = |count: usize| Duration::from_secs(count as u64);
    let cost = |_, to| {
        count().map(|_| if to == (2, 0) || to == (0, 2) { Duration::MAX } else { seconds(1) })
    };
    let route =
        plain.route((0, 0), goal, Neighbors::Four, cost, |cell| seconds(manhattan(cell, goal)));
    assert!(route.unwrap().unwrap().total == seconds(298) && asked.replace(0) < 2000);

    let mut random = fastrand::Rng::with_seed(1);
    let costs = plain.map(|()| random.u32(1..100));
    let cost = |from, to| count().map(|_| costs[from] + costs[to]);
    let rest = costs.distance_field([goal], Neighbors::Four, cost).unwrap();
    let estimates =
        Grid::from_fn(150, 150, |row, col| random.u32(..=rest.distance((row, col)).unwrap()))
            .unwrap();
    let (for_a_field, route) = (
        asked.replace(0),
        costs.route((0, 0), goal, Neighbors::Four, cost, |cell| estimates[cell]),
    );
    assert!(
        Some(route.unwrap().unwrap().total) == rest.distance((0, 0))
            && asked.get() < 4 * for_a_field
    );
}
