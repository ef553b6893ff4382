//! The kinds of weight that users bring.

use gridpaths::{Checked, Error, Floating, Graph, Place};
use num_rational::Ratio;
use ordered_float::OrderedFloat;
use rust_decimal::Decimal;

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
    #[derive(Clone, Debug, PartialEq, PartialOrd)]
    struct Cents(u8);

    impl gridpaths::Weight for Cents {
        fn zero() -> Self {
            Self(0)
        }

        fn checked_add(&self, other: &Self) -> Option<Self> {
            self.0.checked_add(other.0).map(Self)
        }
    }

    let solve = |direct: u8| {
        let edges = [(0, 1, Cents(200)), (1, 2, Cents(100)), (0, 2, Cents(direct))];
        Graph::from_edges(3, edges).unwrap().floyd_warshall().ok()?.path(0, 2)
    };
    assert_eq!([solve(200), solve(201)], [Some(vec![0, 2]), None]);
}

#[test]
fn floats_pair_with_built_in_numbers_only() {
    let time = std::time::Duration::from_millis;
    let legs = Graph::from_edges(3, [(0, 1, (time(700), 0.5)), (1, 2, (time(800), 0.25))]).unwrap();
    assert_eq!(legs.floyd_warshall().unwrap().distance(0, 2), Some((time(1500), 0.75)));
    let foreign = Graph::from_edges(2, [(0, 1, (0.5, Checked(Decimal::ONE)))]).unwrap();
    assert!(matches!(foreign.floyd_warshall(), Err(Error::InvalidArgument { .. })));
}

#[test]
fn an_infinite_width_is_refused_not_dropped() {
    assert!(Graph::new(2).unwrap().widen_edge(0, 1, f64::INFINITY).is_err());
}
