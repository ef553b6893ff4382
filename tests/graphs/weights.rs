//! The kinds of weight that users bring.

use std::time::Duration;

use gridpaths::{Checked, Error, Floating, Graph, Grid, Place, Weight, newtype_weight};
use num_rational::Ratio;
use ordered_float::OrderedFloat;
use rust_decimal::Decimal;

use crate::overflow::Foreign;
use crate::{complete, scramble, streets};

#[test]
fn decimals_are_exact() {
    let tenths = |count: i64| Checked(Decimal::new(count, 1));
    let graph =
        Graph::from_edges(3, [(0, 1, tenths(2)), (1, 2, tenths(7)), (2, 0, tenths(-9))]).unwrap();
    assert_eq!(graph.floyd_warshall().unwrap().distance(2, 1), Some(tenths(-7)));
    assert_eq!((tenths(-7).to_string(), "-0.7".parse()), ("-0.7".to_owned(), Ok(tenths(-7))));
}

#[test]
fn a_small_fraction_that_overflows_is_not_taken_for_a_loser() {
    let with_direct = |direct: Ratio<i32>| {
        let edges = [(0, 1, Ratio::new(1, 65_537)), (1, 2, Ratio::new(1, 65_539)), (0, 2, direct)];
        Graph::from_edges(3, edges.map(|(from, to, ratio)| (from, to, Checked(ratio))))
            .unwrap()
            .floyd_warshall()
    };
    assert!(matches!(
        with_direct(1.into()),
        Err(Error::Overflow { at: Place::Pair { from: 0, to: 2 }, .. })
    ));
    assert_eq!(with_direct(0.into()).unwrap().distance(0, 2), Some(Checked(0.into())));
}

#[test]
fn ordered_floats_run_as_the_float_inside() {
    let weight = |from: usize, to: usize| f64::from(scramble(from, to)) / 7.0;
    let plain = streets(6, weight).floyd_warshall().unwrap();
    let wrapped =
        streets(6, |from, to| Floating(OrderedFloat(weight(from, to)))).floyd_warshall().unwrap();
    assert_eq!(wrapped.plan(), plain.plan());
    assert!(
        wrapped
            .to_flat(Floating::default())
            .iter()
            .map(|distance| distance.0.0)
            .eq(plain.to_flat(0.0))
    );
    assert!(Graph::from_edges(2, [(0, 1, Floating(OrderedFloat(f64::NAN)))]).is_err());
}

#[test]
fn rounding_alone_never_makes_a_cycle() {
    let height = |node: usize| f64::from(scramble(node, 0)) / 4_294_967_291.0 * 100.0;
    let mut graph = complete(200, |from, to| height(to) - height(from));
    let paths = graph.floyd_warshall().unwrap();
    for (from, row) in paths.rows().enumerate() {
        for (to, distance) in row.reachable() {
            assert!((distance - (height(to) - height(from))).abs() <= 200.0 * f64::EPSILON * 100.0);
        }
        assert_eq!(row.reachable().count(), 200);
    }

    graph.set_edge(17, 140, height(140) - height(17) - 1e-6).unwrap();
    let Err(Error::NegativeCycle { cycle, .. }) = graph.floyd_warshall() else {
        panic!("the cycle was missed")
    };
    let tail = cycle.iter().position(|&node| node == 17).unwrap();
    assert_eq!(cycle[(tail + 1) % cycle.len()], 140);
}

#[test]
fn a_float_distance_too_large_is_an_overflow() {
    let solve = |direct: f64| {
        Graph::from_edges(3, [(0, 1, f64::MAX), (1, 2, f64::MAX), (0, 2, direct)])
            .unwrap()
            .floyd_warshall()
    };
    assert!(matches!(
        solve(f64::INFINITY),
        Err(Error::Overflow { at: Place::Pair { from: 0, to: 2 }, .. })
    ));
    assert_eq!(solve(1.5).unwrap().distance(0, 2), Some(1.5));
}

#[test]
fn a_type_of_ones_own_overflows_only_where_the_sum_might_win() {
    let solve = |direct: i8| {
        let edges = [(0, 1, Foreign(100)), (1, 2, Foreign(50)), (0, 2, Foreign(direct))];
        Graph::from_edges(3, edges).unwrap().floyd_warshall().ok()?.path(0, 2)
    };
    assert_eq!([solve(100), solve(101)], [Some(vec![0, 2]), None]);
}

#[test]
fn floats_pair_with_built_in_numbers_only() {
    let time = Duration::from_millis;
    let legs = Graph::from_edges(3, [(0, 1, (time(700), 0.5)), (1, 2, (time(800), 0.25))]).unwrap();
    assert_eq!(legs.floyd_warshall().unwrap().distance(0, 2), Some((time(1500), 0.75)));
    let foreign = Graph::from_edges(2, [(0, 1, (0.5, Checked(Decimal::ONE)))]).unwrap();
    assert!(matches!(foreign.floyd_warshall(), Err(Error::InvalidArgument { .. })));
}

#[test]
fn wrapped_numbers_get_the_plans_results_and_errors_of_bare_ones() {
    #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
    struct Cents(i16);
    newtype_weight!(Cents, i16);

    #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
    struct Km(f64);
    newtype_weight!(Km, f64);

    #[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
    struct Trip((Km, Cents));
    newtype_weight!(Trip, (Km, Cents));

    fn assert_same<B: Weight, W: Weight>(bare: impl Fn(usize, usize) -> B, wrap: impl Fn(B) -> W) {
        let wrapped = streets(6, |from, to| wrap(bare(from, to))).floyd_warshall();
        match (streets(6, &bare).floyd_warshall(), wrapped) {
            (Ok(bare), Ok(wrapped)) => {
                assert_eq!(wrapped.plan(), bare.plan());
                assert!(
                    bare.to_flat(B::zero()).into_iter().map(&wrap).eq(wrapped.to_flat(W::zero()))
                );
                assert_eq!(wrapped.path(0, 35), bare.path(0, 35));
            }
            (bare, wrapped) => assert_eq!(bare.err(), wrapped.err()),
        }
        let grid = Grid::from_fn(5, 5, &bare).unwrap();
        let sum = grid.map(|cell| wrap(cell.clone())).min_path_sum();
        assert!(sum == grid.min_path_sum().map(|sum| sum.map(&wrap)));
    }

    // Plain, with negative edges, with a negative cycle, and overflowing.
    for (offset, tilt) in [(0, 0), (0, 200), (-60, 0), (9000, 0)] {
        let whole = |from: usize, to: usize| {
            i16::try_from(scramble(from, to) % 100).unwrap()
                + offset
                + if from < to { -tilt } else { tilt }
        };
        let fraction = |from: usize, to: usize| f64::from(whole(from, to)) / 7.0;
        assert_same(whole, Cents);
        assert_same(whole, Checked);
        assert_same(fraction, Km);
        assert_same(|from, to| (fraction(from, to), 1), |(km, cents)| Trip((Km(km), Cents(cents))));
    }
    assert!(Graph::from_edges(2, [(0, 1, Km(f64::NAN))]).is_err());
    assert_eq!(Graph::from_edges(2, [(0, 1, Km(f64::INFINITY))]).unwrap().edge_count(), 0);
}

#[test]
fn durations_and_pairs_run_on_vector_lanes() {
    fn lane<W: Weight>(weight: impl Fn(u32) -> W) -> &'static str {
        complete(40, |from, to| weight(scramble(from, to) % 100 + 1))
            .floyd_warshall()
            .unwrap()
            .plan()
            .lane
    }
    assert_eq!(lane(|count| Duration::from_secs(count.into())), "u8");
    assert_eq!(lane(|count| Duration::from_millis(u64::from(count) * 7)), "u16");
    assert_eq!(lane(|count| Duration::new(count.into(), 1)), "u64");
    assert_eq!(lane(|km| (km, 1_u32)), "u16");
    assert_eq!(lane(|km| (f64::from(km) / 4.0, -1_i32)), "u16");
}
