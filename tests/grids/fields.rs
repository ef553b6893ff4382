//! Routes in any direction, against Bellman–Ford on the same steps.

use std::fmt::Debug;

use gridpaths::{Checked, DistanceField, Error, Grid, Neighbors, Place, Weight};
use num_bigint::BigInt;
use proptest::collection::vec;
use proptest::prelude::*;

type Cell = (usize, usize);

#[derive(Debug)]
struct Case {
    /// The cost of a step is that of the cell it enters, and one more upward. `None` is a wall.
    costs: Grid<Option<u32>>,
    neighbors: Neighbors,
    sources: Vec<Cell>,
    goal: Cell,
    limit: u32,
}

fn cases(costs: impl Strategy<Value = u32> + Clone) -> impl Strategy<Value = Case> {
    (1..6_usize, 1..6_usize).prop_flat_map(move |(rows, cols)| {
        let neighbors = prop::sample::select(vec![
            Neighbors::Four,
            Neighbors::Eight,
            Neighbors::EightCuttingCorners,
        ]);
        let cells = vec(prop::option::weighted(0.8, costs.clone()), rows * cols);
        (cells, neighbors, vec((0..rows, 0..cols), 0..4), (0..rows, 0..cols), costs.clone())
            .prop_map(move |(cells, neighbors, sources, goal, limit)| Case {
                costs: Grid::from_vec(rows, cols, cells).unwrap(),
                neighbors,
                sources,
                goal,
                limit: 2 * limit,
            })
    })
}

impl Case {
    fn cells(&self) -> impl Iterator<Item = Cell> + Clone + use<> {
        let cols = self.costs.cols();
        (0..self.costs.rows() * cols).map(move |index| (index / cols, index % cols))
    }

    /// Some steps between open cells are forbidden too, in one direction.
    fn cost(&self, from: Cell, to: Cell) -> Option<u32> {
        let is_cliff = self.costs[from] == Some(0) && self.costs[to] == Some(4);
        Some(self.costs[to].filter(|_| !is_cliff)? + u32::from(to.0 < from.0))
    }

    fn step(&self, from: Cell, to: Cell) -> Option<u32> {
        let has_detour = |via: Cell| self.cost(from, via).and(self.cost(via, to)).is_some();
        let has_room = || has_detour((from.0, to.1)) && has_detour((to.0, from.1));
        let is_allowed = match (from.0.abs_diff(to.0), from.1.abs_diff(to.1), self.neighbors) {
            (0, 1, _) | (1, 0, _) | (1, 1, Neighbors::EightCuttingCorners) => true,
            (1, 1, Neighbors::Eight) => has_room(),
            _ => false,
        };
        self.cost(from, to).filter(|_| is_allowed)
    }

    fn truth(&self) -> Grid<Option<u32>> {
        let mut truth = self.costs.map(|_| None);
        self.sources.iter().for_each(|&source| truth[source] = Some(0));
        for _ in self.cells() {
            for (from, to) in self.cells().flat_map(|from| self.cells().map(move |to| (from, to))) {
                let sum = truth[from].zip(self.step(from, to)).map(|(start, step)| start + step);
                truth[to] = truth[to].into_iter().chain(sum).min();
            }
        }
        truth
    }

    /// The field must have each cell that it `needs`, and no other but those that it `may` have.
    fn assert_field<W: Weight + Debug>(
        &self,
        field: Result<DistanceField<W>, Error>,
        weigh: impl Fn(u32) -> Option<W>,
        (needs, may): (impl Fn(Cell, u32) -> bool, impl Fn(u32) -> bool),
    ) {
        let truth = self.truth();
        let field = match field {
            Err(Error::Overflow { at: Place::Cell { row, col }, .. }) => {
                let distance = truth[(row, col)].unwrap();
                return assert!(may(distance) && weigh(distance).is_none());
            }
            field => field.unwrap(),
        };
        for cell in self.cells() {
            let Some(found) = field.distance(cell) else {
                assert!(
                    truth[cell].is_none_or(|distance| !needs(cell, distance)),
                    "{cell:?} is missing"
                );
                assert_eq!((field.source(cell), field.path(cell)), (None, None));
                continue;
            };
            let (distance, path) = (truth[cell].unwrap(), field.path(cell).unwrap());
            assert!(may(distance) && weigh(distance) == Some(found), "at {cell:?}");
            assert!(self.sources.contains(&path[0]) && path.ends_with(&[cell]));
            assert_eq!(field.source(cell), Some(path[0]));
            assert_eq!(
                path.windows(2).map(|step| self.step(step[0], step[1])).sum::<Option<u32>>(),
                Some(distance)
            );
        }
        assert!(
            field.reached().eq(self.cells().filter_map(|cell| Some((cell, field.distance(cell)?))))
        );
    }

    /// From the first cell, with an estimate that is exact in some cells and zero in the others.
    fn assert_route<W: Weight + Debug>(&self, weigh: impl Fn(u32) -> Option<W>) {
        let rest = |from: Cell| {
            Self { sources: vec![from], costs: self.costs.clone(), ..*self }.truth()[self.goal]
        };
        let known =
            [(0, 1), (1, 1)].map(|cell| (cell, self.costs.get(cell).and_then(|_| rest(cell))));
        let estimate = |cell: Cell| {
            known.iter().find(|known| known.0 == cell).and_then(|known| weigh(known.1?))
        };
        let (cost, estimate) =
            (|from, to| weigh(self.cost(from, to)?), |cell| estimate(cell).unwrap_or_else(W::zero));
        match (self.costs.route((0, 0), self.goal, self.neighbors, cost, estimate), rest((0, 0))) {
            (Err(Error::Overflow { .. }), Some(truth)) => assert_eq!(weigh(truth), None),
            (Ok(Some(route)), Some(truth)) => {
                assert_eq!(Some(route.total), weigh(truth));
                assert!(route.cells.starts_with(&[(0, 0)]) && route.cells.ends_with(&[self.goal]));
                assert_eq!(
                    route
                        .cells
                        .windows(2)
                        .map(|step| self.step(step[0], step[1]))
                        .sum::<Option<u32>>(),
                    Some(truth)
                );
            }
            outcome => assert_eq!(outcome, (Ok(None), None)),
        }
    }

    fn assert_all<W: Weight + Debug>(&self, weigh: impl Fn(u32) -> Option<W> + Copy) {
        let Self { costs, neighbors, goal, limit, .. } = self;
        let (sources, cost) =
            (|| self.sources.iter().copied(), |from, to| weigh(self.cost(from, to)?));
        self.assert_field(
            costs.distance_field(sources(), *neighbors, cost),
            weigh,
            (|_, _| true, |_| true),
        );
        let within =
            costs.distance_field_within(sources(), weigh(*limit).unwrap(), *neighbors, cost);
        self.assert_field(
            within,
            weigh,
            (|_, distance| distance <= *limit, |distance| distance <= *limit),
        );
        self.assert_route(weigh);
        let (until, radius) = (
            costs.distance_field_until(sources(), *goal, *neighbors, cost),
            self.truth()[*goal].unwrap_or(u32::MAX),
        );
        self.assert_field(
            until,
            weigh,
            (
                |cell, distance| cell == *goal || (distance < radius && weigh(distance).is_some()),
                |distance| distance <= radius,
            ),
        );
    }
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn any_weight_type(case in cases(0..5_u32)) {
        case.assert_all(Some);
        case.assert_all(|cost| Some(f64::from(cost) / 4.0));
        case.assert_all(|cost| Some(u128::from(cost) << 61));
        case.assert_all(|cost| Some(Checked(BigInt::from(cost))));
    }

    #[test]
    fn distances_at_and_past_the_top_of_their_type(case in cases(prop::sample::select(vec![0, 1, 84, 85, 127]))) {
        case.assert_all(|cost| u8::try_from(cost).ok());
    }
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn costs_that_are_the_same_both_ways_give_distances_that_are(heights in vec(0..4_u32, 16)) {
        let heights = Grid::from_vec(4, 4, heights).unwrap();
        let climb = |from: Cell, to: Cell| Some(1 + heights[from].abs_diff(heights[to])).filter(|&cost| cost < 3);
        let cells: Vec<Cell> = (0..16).map(|index| (index / 4, index % 4)).collect();
        let fields: Vec<_> = cells.iter().map(|&cell| heights.distance_field([cell], Neighbors::Eight, climb).unwrap()).collect();
        for (a, b) in (0..256).map(|pair| (pair / 16, pair % 16)) {
            prop_assert_eq!(fields[a].distance(cells[b]), fields[b].distance(cells[a]));
        }
    }

    /// The same costs in a wider pair are the oracle.
    #[test]
    fn a_pair_that_overflows_in_its_second_part_still_wins_by_its_first(case in cases(0..12_u32)) {
        let Case { costs, neighbors, sources, goal, .. } = &case;
        let narrow = |from, to| {
            let cost = case.cost(from, to)?;
            Some((1 + cost / 4, [0, 100, 120, -100_i8][cost as usize % 4]))
        };
        let wide = |from, to| narrow(from, to).map(|(first, second)| (first, i32::from(second)));
        let truth = costs.distance_field(sources.clone(), *neighbors, wide).unwrap();
        let fitting = |cell: Cell| truth.distance(cell).and_then(|(first, second)| Some((first, i8::try_from(second).ok()?)));
        let overflows = |cell: Cell| truth.distance(cell).is_some() && fitting(cell).is_none();

        match costs.distance_field(sources.clone(), *neighbors, narrow) {
            Err(Error::Overflow { at: Place::Cell { row, col }, .. }) => prop_assert!(overflows((row, col))),
            field => {
                let field = field.unwrap();
                prop_assert!(case.cells().all(|cell| !overflows(cell) && field.distance(cell) == fitting(cell)));
            }
        }
        let until = costs.distance_field_until(sources.clone(), *goal, *neighbors, narrow);
        prop_assert_eq!(until.is_err(), overflows(*goal));
        if let [source] = sources[..] {
            let route = costs.route(source, *goal, *neighbors, narrow, |_| (0, 0));
            prop_assert_eq!(route.ok().map(|route| Some(route?.total)), (!overflows(*goal)).then(|| fitting(*goal)));
        }
        for (field, cell) in until.iter().flat_map(|field| case.cells().map(move |cell| (field, cell))) {
            let is_needed = cell == *goal || truth.distance(*goal).is_none_or(|radius| truth.distance(cell) < Some(radius));
            prop_assert!(field.distance(cell) == fitting(cell) || (!is_needed && field.distance(cell).is_none()));
            prop_assert_eq!(field.path(cell).is_some(), field.distance(cell).is_some());
        }
    }
}

#[test]
fn a_diagonal_needs_both_steps_of_both_detours() -> Result<(), Error> {
    let heights = Grid::from_rows([[1_u8, 0], [0, 2]])?;
    let gentle = |from: Cell, to: Cell| (heights[from].abs_diff(heights[to]) <= 1).then_some(1);
    for (from, to) in [((0, 0), (1, 1)), ((1, 1), (0, 0))] {
        assert_eq!(heights.distance_field([from], Neighbors::Eight, gentle)?.distance(to), None);
    }
    Ok(())
}

#[test]
fn a_cell_whose_pair_overflows_has_no_distance_and_does_not_stop_the_goal() -> Result<(), Error> {
    let ring = Grid::from_fn(2, 3, |_, _| ())?;
    let until = |last: Option<(u32, u8)>| {
        ring.distance_field_until([(0, 0)], (1, 2), Neighbors::Four, |from, to| match (from, to) {
            ((0, 0), (0, 1)) | ((0, 1), (1, 1)) => Some((1, 200)),
            ((0, 0), (1, 0)) | ((1, 0), (1, 1)) => Some((5, 0)),
            ((0, 1), (0, 2)) => Some((20, 0)),
            ((0, 2), (1, 2)) => last,
            _ => None,
        })
    };
    for (last, goal) in [(None, None), (Some((1, 5)), Some((22, 205)))] {
        let field = until(last)?;
        assert_eq!((field.distance((1, 1)), field.path((1, 1))), (None, None));
        assert_eq!((field.distance((1, 0)), field.distance((1, 2))), (Some((5, 0)), goal));
    }
    Ok(())
}

/// Large enough for buckets, with costs on both sides of their range.
#[test]
fn a_large_field_equals_a_search_of_floats() {
    for heaviest in [1, 7, 4000, 9000] {
        let costs = Grid::from_fn(70, 90, |row, col| {
            u32::try_from((row * 7919 + col * col * 104_729) % heaviest).unwrap()
        })
        .unwrap();
        let sources = [(3, 80), (60, 2)];
        let whole =
            costs.distance_field(sources, Neighbors::Eight, |_, to| Some(costs[to])).unwrap();
        let floats = costs
            .distance_field(sources, Neighbors::Eight, |_, to| Some(f64::from(costs[to])))
            .unwrap();
        assert!(
            whole
                .reached()
                .map(|(cell, distance)| (cell, f64::from(distance)))
                .eq(floats.reached())
        );
    }
}

#[test]
fn a_diagonal_between_two_walls_needs_its_own_variant() -> Result<(), Error> {
    let wall = f64::INFINITY;
    let grid = Grid::from_rows([[1.0, 1.0, wall], [1.0, wall, 3.0], [wall, 1.0, 3.0]])?;
    let cost = |from: Cell, to: Cell| {
        let length = if from.0 == to.0 || from.1 == to.1 { 1.0 } else { 2_f64.sqrt() };
        Some(length * f64::midpoint(grid[from], grid[to]))
    };
    let across = |neighbors| {
        grid.distance_field([(0, 0)], neighbors, cost).map(|field| field.distance((2, 2)))
    };
    assert_eq!(across(Neighbors::EightCuttingCorners)?, Some(4.414_213_562_373_095));
    assert_eq!(across(Neighbors::Eight)?, None);
    Ok(())
}

#[test]
fn an_overflow_counts_exactly_where_its_distance_is_asked_for() -> Result<(), Error> {
    let road = Grid::from_rows([[200_u8, 200, 200, 200, 0, 1]])?;
    let until = |goal| {
        road.distance_field_until([(0, 0)], goal, Neighbors::Four, |_, to| {
            Some(road[to]).filter(|&toll| toll > 0)
        })
    };
    assert_eq!(until((0, 5))?.distance((0, 5)), None);
    assert!(matches!(
        until((0, 3)),
        Err(Error::Overflow { at: Place::Cell { row: 0, col: 3 }, .. })
    ));
    let within =
        |limit| road.distance_field_within([(0, 0)], limit, Neighbors::Four, |_, _| Some(1e308));
    assert!(matches!(within(f64::INFINITY), Err(Error::Overflow { .. })));
    assert_eq!(within(f64::MAX)?.reached().count(), 2);
    Ok(())
}

#[test]
fn bad_costs_cells_and_limits_are_named() {
    let grid = Grid::from_fn(2, 3, |_, _| ()).unwrap();
    let message = |field: Result<DistanceField<f64>, Error>| field.unwrap_err().to_string();
    for bad in [-0.5, f64::NAN, f64::NEG_INFINITY] {
        // The step leads back to a cell that is settled.
        let cost = |from, to| Some(if (from, to) == ((1, 2), (1, 1)) { bad } else { 1.0 });
        let found = message(grid.distance_field([(0, 0)], Neighbors::Four, cost));
        assert_eq!(found, "the weight of cell (1, 1) is negative or NaN, for a step into it");
    }
    let free = |_, _| Some(0.0);
    assert_eq!(
        message(grid.distance_field([(0, 3)], Neighbors::Four, free)),
        "the source (0, 3) is out of range for a 2 x 3 grid"
    );
    assert!(
        message(grid.distance_field_until([], (2, 0), Neighbors::Four, free))
            .contains("goal (2, 0)")
    );
    assert!(
        message(grid.distance_field_within([], f64::NAN, Neighbors::Four, free)).contains("NaN")
    );
    assert_eq!(
        grid.distance_field_within([(0, 0)], -1.0, Neighbors::Four, free)
            .unwrap()
            .reached()
            .count(),
        0
    );
    let empty = Grid::from_fn(3, 0, |_, _| ()).unwrap();
    assert_eq!(empty.distance_field([], Neighbors::Eight, free).unwrap().reached().count(), 0);
}

#[test]
#[should_panic = "cell (0, 3) is out of range for a 2 x 3 grid"]
fn a_lookup_outside_the_grid_panics() {
    let grid = Grid::from_fn(2, 3, |_, _| ()).unwrap();
    _ = grid.distance_field([(0, 0)], Neighbors::Four, |_, _| Some(1)).unwrap().distance((0, 3));
}
