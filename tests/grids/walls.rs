//! `min_path_by` and `max_path_by`, against a list of all paths.

use std::fmt::Debug;
use std::time::Duration;

use gridpaths::{Checked, Error, Grid, GridPath, Place, Weight};
use num_bigint::BigInt;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;

use crate::sums::{grids, routes};
use crate::weighted::Cell;

/// Grids with few walls, or with many.
fn walled<T: Debug + Clone>(
    cell: impl Strategy<Value = T> + Clone,
) -> impl Strategy<Value = Grid<Option<T>>> {
    prop_oneof![grids(weighted(0.95, cell.clone())), grids(weighted(0.75, cell))]
}

fn extremes<T: Sync, W: Weight>(
    grid: &Grid<T>,
    weight: impl Fn(&T) -> Option<W> + Sync,
) -> [Result<Option<GridPath<W>>, Error>; 2] {
    [grid.min_path_by(&weight), grid.max_path_by(&weight)]
}

fn check_integers<T>(grid: &Grid<Option<T>>)
where
    T: Weight + Debug + Copy + Into<BigInt> + TryFrom<BigInt>,
{
    let total =
        |route: &[Cell]| route.iter().map(|&cell| grid[cell].map(T::into)).sum::<Option<BigInt>>();
    let open = routes(grid).into_iter().filter_map(|route| Some((total(&route)?, route)));
    let open: Vec<_> = open.collect();
    for (found, sign) in extremes(grid, |&cell| cell).into_iter().zip([1, -1]) {
        let best = open.iter().min_by_key(|(total, _)| total * sign).cloned();
        match best.map(|(total, route)| T::try_from(total).map(|total| (total, route))).transpose()
        {
            Ok(best) => assert_eq!(found.unwrap().map(|path| (path.total, path.cells)), best),
            Err(_) => assert!(matches!(found, Err(Error::Overflow { .. })), "{found:?}"),
        }
    }
}

macro_rules! integer_tests {
    ($($name:ident: $int:ty),*) => {proptest! {
        #![proptest_config(crate::seeded(100))]
        $(#[test]
        fn $name(
            small in walled::<$int>(0..3 as $int),
            extreme in walled(select(&[<$int>::MIN, <$int>::MIN / 2, 0, 1, <$int>::MAX / 16, <$int>::MAX])),
        ) {
            check_integers(&small);
            check_integers(&extreme);
        })*
    }};
}

integer_tests!(exact_u8: u8, exact_i8: i8, exact_i32: i32, exact_u64: u64, exact_i64: i64);
integer_tests!(exact_u128: u128, exact_i128: i128);

macro_rules! float_test {
    ($name:ident: $float:ty) => {proptest! {
        #![proptest_config(crate::seeded(300))]
        #[test]
        fn $name(grid in walled(prop_oneof![
            60 => -9.0..9.0 as $float,
            20 => select(&[0.0, -0.0, 1.0, <$float>::INFINITY]),
            4 => select(&[<$float>::MAX, <$float>::MIN]),
            1 => select(&[<$float>::NAN, <$float>::NEG_INFINITY]),
        ])) {
            let plain = grid.map(|cell| cell.unwrap_or(<$float>::INFINITY));
            let found = extremes(&grid, |&cell| cell);
            // Text tells the two zeros apart.
            assert_eq!(format!("{found:?}"), format!("{:?}", [plain.min_path(), plain.max_path()]));

            let total = |route: &[Cell]| route.iter().map(|&cell| plain[cell]).sum::<$float>();
            let totals = routes(&grid).into_iter().map(|route| total(&route)).filter(|sum| sum.is_finite());
            let expected = [totals.clone().reduce(<$float>::min), totals.reduce(<$float>::max)];
            for (found, expected) in found.into_iter().zip(expected) {
                if let Ok(found) = found {
                    assert_eq!(found.map(|path| path.total), expected);
                }
            }
        }
    }};
}

float_test!(an_f32_wall_is_infinity: f32);
float_test!(an_f64_wall_is_infinity: f64);

#[test]
fn a_losing_path_around_a_wall_does_not_wrap() {
    const BIG: i32 = 1_000_000_000;
    let tolls = Grid::from_rows([[1, BIG, BIG], [1, 0, BIG], [1, 1, 1]]).unwrap();
    let [least, greatest] = extremes(&tolls, |&toll| (toll != 0).then_some(toll));
    assert_eq!(least.unwrap().unwrap().total, 5);
    assert!(matches!(greatest, Err(Error::Overflow { at: Place::Cell { row: 2, col: 2 }, .. })));
}

#[test]
fn no_cells_make_up_for_a_wall() {
    for (cols, bits) in
        [2, 6, 14, 126].into_iter().flat_map(|cols| (50..63).map(move |bits| (cols, bits)))
    {
        for cell in [(1_i64 << bits) - 1, -1 << bits] {
            for wall in [None, Some(0), Some(cols - 1)] {
                let row = Grid::from_fn(1, cols, |_, col| (Some(col) != wall).then_some(cell));
                check_integers(&row.unwrap());
            }
        }
    }
}

#[test]
fn every_kind_of_weight_goes_around_walls() {
    fn check<W: Weight + Debug>(weight: impl Fn(u32) -> W + Sync) {
        let maze = Grid::from_rows("1#0\n251\n431".lines().map(str::chars)).unwrap();
        let found = extremes(&maze, |cell| cell.to_digit(10).map(&weight));
        assert_eq!(found.map(|path| path.unwrap().unwrap().total), [weight(10), weight(12)]);
    }
    check(|cell| Duration::from_secs(cell.into()));
    check(|cell| Checked(BigInt::from(cell) << 200_u8));
    check(|cell| (0_u8, f64::from(cell)));
}
