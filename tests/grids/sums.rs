//! Least and greatest sums on a grid, against a list of all paths.

use std::fmt::Debug;
use std::time::Duration;

use gridpaths::{Checked, Error, Floating, Grid, GridPath, Move, Place, Weight};
use num_bigint::BigInt;
use ordered_float::OrderedFloat;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::enumerated::{all_paths, last_cell};
use crate::weighted::{Cell, Weighted, from_corner};

const WALL: f64 = f64::INFINITY;

pub fn grids<T: Debug>(cell: impl Strategy<Value = T> + Clone) -> impl Strategy<Value = Grid<T>> {
    (1..7_usize, 1..5_usize).prop_flat_map(move |(rows, cols)| {
        vec(cell.clone(), rows * cols)
            .prop_map(move |cells| Grid::from_vec(rows, cols, cells).unwrap())
    })
}

/// The cells of every path from corner to corner, those that go right first coming first.
pub fn routes<T>(grid: &Grid<T>) -> Vec<Vec<Cell>> {
    let (size, cost) = ((grid.rows(), grid.cols()), from_corner(|_, _| 0));
    let lattice = Weighted::new(size, &[Move::RIGHT, Move::DOWN], &cost, &|_, _| true).stateless();
    let paths = all_paths(&lattice).into_iter().map(|(path, _)| path);
    let complete = paths.filter(|path| last_cell(path) == (size.0 - 1, size.1 - 1));
    let mut routes: Vec<_> = complete.map(|path| path.cells).collect();
    routes.sort();
    routes
}

/// The least and then the greatest path, each checked against its sum alone.
fn extremes<T: Weight + Debug>(grid: &Grid<T>) -> [Result<Option<GridPath<T>>, Error>; 2] {
    [(grid.min_path(), grid.min_path_sum()), (grid.max_path(), grid.max_path_sum())].map(
        |(path, sum)| {
            assert_eq!(path.clone().map(|path| path.map(|path| path.total)), sum);
            path
        },
    )
}

/// With `may_refuse`, an overflow error is also right, but a wrong value never is.
fn check_integers<T, W>(grid: &Grid<T>, weight: fn(T) -> W, may_refuse: bool)
where
    T: Copy + Into<BigInt> + TryFrom<BigInt>,
    W: Weight + Debug,
{
    let total = |route: &[Cell]| route.iter().map(|&cell| grid[cell].into()).sum::<BigInt>();
    for (found, sign) in extremes(&grid.map(|&cell| weight(cell))).into_iter().zip([1, -1]) {
        let best = routes(grid).into_iter().min_by_key(|route| total(route) * sign).unwrap();
        match (found, T::try_from(total(&best)).ok()) {
            (Ok(Some(path)), Some(sum)) => {
                assert_eq!((path.total, path.cells), (weight(sum), best));
            }
            (Err(Error::Overflow { .. }), sum) => assert!(sum.is_none() || may_refuse),
            (found, _) => panic!("{found:?} instead of {}", total(&best)),
        }
    }
}

macro_rules! integer_tests {
    ($($name:ident: $int:ty),*) => {proptest! {
        #![proptest_config(crate::seeded(60))]
        $(#[test]
        fn $name(
            small in grids::<$int>(0..3 as $int),
            extreme in grids(select(&[<$int>::MIN, <$int>::MIN / 2, 0, 1, <$int>::MAX / 16, <$int>::MAX])),
        ) {
            check_integers(&small, |cell| cell, false);
            check_integers(&extreme, |cell| cell, false);
            check_integers(&extreme, Checked, true);
        })*
    }};
}

integer_tests!(exact_u8: u8, exact_i16: i16, exact_i32: i32, exact_u64: u64, exact_i64: i64);
integer_tests!(exact_u128: u128, exact_i128: i128);

macro_rules! float_test {
    ($name:ident: $float:ty) => {proptest! {
        #![proptest_config(crate::seeded(200))]
        #[test]
        fn $name(
            mut grid in grids(prop_oneof![6 => -9.0..9.0 as $float, 1 => Just(<$float>::INFINITY)]),
            has_huge_cell: bool,
        ) {
            if has_huge_cell {
                let middle = grid.rows() / 2;
                grid[(middle, 0)] = <$float>::MAX / 2.0;
            }
            let total = |route: &[Cell]| route.iter().map(|&cell| grid[cell]).sum::<$float>();
            let totals = routes(&grid).into_iter().map(|route| total(&route)).filter(|sum| sum.is_finite());
            let expected = [totals.clone().reduce(<$float>::min), totals.reduce(<$float>::max)];
            for (found, expected) in extremes(&grid).into_iter().zip(expected) {
                let found = found.unwrap();
                assert_eq!(found.as_ref().map(|path| path.total.to_bits()), expected.map(<$float>::to_bits));
                assert_eq!(found.map(|path| total(&path.cells)), expected);
            }
        }
    }};
}

float_test!(f32_sums_have_the_bits_of_path_order: f32);
float_test!(f64_sums_have_the_bits_of_path_order: f64);

fn least<T: Weight, const COLS: usize>(rows: &[[T; COLS]]) -> Result<Option<T>, Error> {
    Grid::from_rows(rows.iter().cloned())?.min_path_sum()
}

#[test]
fn an_overflow_on_a_losing_path_is_harmless() {
    assert_eq!(least(&[[20_000_i16, 20_000], [5, 1]]), Ok(Some(20_006)));
    assert_eq!(least(&[[1e308, 1e308], [5e307, 0.0]]), Ok(Some(1.5e308)));
    assert_eq!(least(&[[1.0, f64::MAX, f64::MAX], [2.0, 3.0, -4.0]]), Ok(Some(2.0)));
    assert_eq!(least(&[[1, u8::MAX], [2, 3]].map(|row| row.map(Checked))), Ok(Some(Checked(6))));
    let dead_end = [[-1e308, -1e308, WALL], [1e308, WALL, WALL], [1.0, 1.0, 1.0]];
    assert_eq!(least(&dead_end), Ok(Some(3.0)));
}

#[test]
fn a_float_path_that_overflows_and_may_still_win_is_an_error() {
    let huge = f64::MAX;
    let comes_back = [[0.0, huge, huge, -huge, -huge, -huge], [0.0, 0.0, 0.0, WALL, WALL, 0.0]];
    assert!(matches!(least(&comes_back), Err(Error::Overflow { .. })));
}

#[test]
fn no_path_nan_and_overflow_are_three_results() {
    assert_eq!(least(&[[1.0, WALL], [WALL, 1.0]]), Ok(None));
    assert_eq!(least(&[[1e308, 1e308, WALL]]), Ok(None));
    assert_eq!(least::<i32, 0>(&[[], []]), Ok(None));
    for huge in [f32::MAX, f32::MIN] {
        for found in extremes(&Grid::from_rows([[huge, huge]]).unwrap()) {
            assert!(matches!(
                found,
                Err(Error::Overflow { at: Place::Cell { row: 0, col: 1 }, .. })
            ));
        }
    }
    for invalid in [f64::NAN, f64::NEG_INFINITY] {
        let behind_walls = [[1.0, WALL, invalid], [invalid, 1.0, 1.0]];
        for found in extremes(&Grid::from_rows(behind_walls).unwrap()) {
            let at = Place::Cell { row: 0, col: 2 };
            assert!(matches!(found, Err(Error::InvalidWeight { at: named, .. }) if named == at));
        }
    }
}

#[test]
fn every_kind_of_weight_is_summed() {
    fn check<W: Weight + Debug>(weight: impl Fn(u8) -> W) {
        let rows = [[1, 3, 1], [1, 5, 1], [4, 2, 1]].map(|row| row.map(&weight));
        let totals =
            extremes(&Grid::from_rows(rows).unwrap()).map(|path| path.unwrap().unwrap().total);
        assert_eq!(totals, [weight(7), weight(12)]);
    }
    check(|cell| Duration::from_secs(cell.into()));
    check(|cell| Duration::from_secs(u64::from(cell) << 59));
    check(|cell| Checked(BigInt::from(cell) << 200_u8));
    check(|cell| Floating(OrderedFloat(f32::from(cell))));
    check(|cell| (0_u8, f64::from(cell)));
}

#[test]
fn a_large_grid_has_the_plain_loops_sum_and_one_path_on_any_threads() {
    let cell = |row: usize, col: usize| f64::from(u8::try_from(row * col % 251).unwrap()) / 7.0;
    let grid = Grid::from_fn(603, 1001, cell).unwrap();
    let mut sums = vec![WALL; grid.cols() + 1];
    sums[1] = 0.0;
    for (index, cell) in grid.as_slice().iter().enumerate() {
        let col = index % grid.cols();
        sums[col + 1] = sums[col].min(sums[col + 1]) + cell;
    }
    let [alone, shared] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| grid.min_path().unwrap().unwrap())
    });
    assert_eq!(alone.total, sums[grid.cols()]);
    assert_eq!(alone.cells.iter().map(|&cell| grid[cell]).sum::<f64>(), alone.total);
    assert_eq!(alone, shared);
}

#[test]
fn a_float_sum_past_the_range_loses_to_any_that_fits() {
    let (term, winner) = (f32::MAX * 0.6, f32::MAX * 0.9);
    let grid = |sign: f32| {
        let (term, winner) = (sign * term, sign * winner);
        Grid::from_rows([[0.0, term, term], [winner, f32::INFINITY, 0.0], [0.0; 3]]).unwrap()
    };
    assert_eq!(grid(1.0).min_path_sum(), Ok(Some(winner)));
    assert_eq!(grid(-1.0).max_path_sum(), Ok(Some(-winner)));
}
