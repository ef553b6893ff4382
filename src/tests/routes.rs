//! Every route weighs its distance, for every family of weights and however the result was reached.

use std::fmt::Debug;
use std::time::Duration;

use num_bigint::BigInt;
use num_rational::Ratio;
use ordered_float::OrderedFloat;
use proptest::prelude::*;
use rust_decimal::Decimal;

use super::oracle::{distances, weights_along};
use super::{Asker, ask_all_pairs, askers, config, graphs, solve, tunings};
use crate::encode::Tuning;
use crate::{Checked, Distance, Error, Floating, Graph, Weight};

/// A float with the obvious implementation, so that the solver cannot know that it rounds.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Km(f64);

impl Weight for Km {
    fn zero() -> Self {
        Self(0.0)
    }

    fn checked_add(&self, other: &Self) -> Option<Self> {
        Some(Self(self.0 + other.0))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
struct Miles(f32);
crate::newtype_weight!(Miles, f32);

/// A weight made from a count of steps. Its sums may round, but never by a tenth of a step.
trait Family: Weight + Debug {
    fn of(steps: i32) -> Self;

    /// The steps, and a second part that must come out exactly.
    fn measure(&self) -> (f64, i32);
}

macro_rules! families {
    ($($name:ident: $weight:ty = |$steps:ident| $of:expr, |$value:pat_param| $measure:expr;)*) => {
        $(impl Family for $weight {
            fn of($steps: i32) -> Self {
                $of
            }

            fn measure(&self) -> (f64, i32) {
                let $value = self;
                $measure
            }
        })*

        proptest! {
            #![proptest_config(config(200))]
            $(
                #[test]
                fn $name(steps in steps(), tuning in tunings()) {
                    assert_routes::<$weight>(&steps, tuning);
                }
            )*
        }
    };
}

fn tenths(steps: i32) -> f64 {
    f64::from(steps) / 10.0
}

fn sevenths(steps: i32) -> Checked<Decimal> {
    Checked(Decimal::from(steps) / Decimal::from(7))
}

fn float(number: &impl num_traits::ToPrimitive) -> f64 {
    number.to_f64().unwrap()
}

families! {
    integer: i32 = |steps| steps, |steps| (float(steps), 0);
    double: f64 = |steps| tenths(steps), |value| (value * 10.0, 0);
    newtype: Miles = |steps| Miles(num_traits::cast(tenths(steps)).unwrap()), |Miles(value)| (float(value) * 10.0, 0);
    wrapped_float: Floating<OrderedFloat<f64>> = |steps| Floating(tenths(steps).into()), |value| (value.0.0 * 10.0, 0);
    integer_pair: (i64, i32) = |steps| (steps.into(), 1), |(steps, legs)| (float(steps), *legs);
    float_pair: (f64, i32) = |steps| (tenths(steps), 1), |(value, legs)| (value * 10.0, *legs);
    float_second: (i32, f64) = |steps| (steps, 0.1), |(steps, tenths)| (float(steps), num_traits::cast((tenths * 10.0).round()).unwrap());
    big_integer: Checked<BigInt> = |steps| Checked(steps.into()), |value| (float(&value.0), 0);
    fraction: Checked<Ratio<i64>> = |steps| Checked(Ratio::new(steps.into(), 7)), |value| (float(&value.0) * 7.0, 0);
    decimal: Checked<Decimal> = |steps| sevenths(steps), |value| (float(&value.0) * 7.0, 0);
    decimal_pair: (Checked<Decimal>, i32) = |steps| (sevenths(steps), 1), |(value, legs)| (float(&value.0) * 7.0, *legs);
    own_float: Km = |steps| Km(tenths(steps)), |Km(value)| (value * 10.0, 0);
    own_float_pair: (Km, i32) = |steps| (Km(tenths(steps)), 1), |(Km(value), legs)| (value * 10.0, *legs);
}

/// Many ties and zero cycles, half of the time tilted so that edges are negative and cycles are not.
fn steps() -> impl Strategy<Value = Graph<i32>> {
    let heights =
        prop_oneof![Just(vec![0; 12]), prop::collection::vec(prop_oneof![0..30, 0..30_000], 12)];
    (graphs(12, prop_oneof![1 => Just(0), 4 => 1..8, 1 => 1..60]), heights).prop_map(
        |(graph, heights)| {
            let edges = graph
                .edges()
                .map(|(from, to, steps)| (from, to, steps + heights[to] - heights[from]));
            Graph::from_edges(graph.node_count(), edges).unwrap()
        },
    )
}

fn assert_routes<W: Family>(steps: &Graph<i32>, tuning: Tuning) {
    let edges: Vec<_> = steps.edges().map(|(from, to, steps)| (from, to, W::of(steps))).collect();
    let size = steps.node_count();
    let graph = Graph::from_edges(size, edges.clone()).unwrap();
    let (early, late) = edges.split_at(edges.len() * 3 / 4);
    let updated =
        Graph::from_edges(size, early.to_vec()).unwrap().floyd_warshall().and_then(|mut paths| {
            late.iter()
                .try_for_each(|(from, to, weight)| paths.add_edge(*from, *to, weight.clone()))?;
            Ok(paths)
        });
    let all_pairs = [solve(&graph, tuning), graph.floyd_warshall(), updated]
        .map(|paths| Ok(ask_all_pairs(&graph, &paths?)));
    for result in all_pairs.into_iter().chain(askers(&graph)) {
        match result {
            // A custom type's own addition is all there is to go by.
            Err(Error::NegativeCycle { cycle, .. }) if crate::weight::layout::is_custom::<W>() => {
                let weights = weights_along(&graph, &cycle, true);
                let from_each_start =
                    |start: usize| total(weights.iter().cycle().skip(start).take(weights.len()));
                let backward = |start: usize| {
                    total(weights.iter().rev().cycle().skip(start).take(weights.len()))
                };
                assert!(
                    (0..weights.len())
                        .any(|start| from_each_start(start) < W::zero()
                            || backward(start) < W::zero())
                );
            }
            result => assert_paths(steps, &graph, &result.unwrap()),
        }
    }
}

fn total<'a, W: Weight>(weights: impl Iterator<Item = &'a W>) -> W {
    weights.fold(W::zero(), |sum, weight| sum.checked_add(weight).unwrap())
}

fn assert_paths<W: Family>(steps: &Graph<i32>, graph: &Graph<W>, ask: &Asker<W>) {
    for (from, truths) in distances(steps, |&steps| steps).into_iter().enumerate() {
        for (to, truth) in truths.into_iter().enumerate() {
            let Distance::Finite(truth) = truth else {
                assert_eq!(ask(from, to), Ok(None));
                continue;
            };
            let (found, route) = ask(from, to).unwrap().unwrap();
            assert_eq!((route[0], route[route.len() - 1]), (from, to));
            let (found, taken) =
                (found.measure(), total(weights_along(graph, &route, false).iter()).measure());
            let is_true = |steps: f64| (steps - f64::from(truth)).abs() < 0.1;
            assert!(
                is_true(found.0) && is_true(taken.0) && found.1 == taken.1,
                "{from} -> {to}: {found:?} by {taken:?}, for {truth}"
            );
        }
    }
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn durations(steps in graphs(9, 0..9_u32), unit in prop::sample::select(vec![1, 1000, 7_000_000, 1_000_000_000, 1 << 58]), tuning in tunings()) {
        let edges = steps.edges().map(|(from, to, steps)| (from, to, Duration::from_nanos(unit) * steps));
        let graph = Graph::from_edges(steps.node_count(), edges).unwrap();
        super::oracle::assert_exact(&graph, &solve(&graph, tuning), |time| time.as_nanos().cast_signed(), |_| true);
    }
}

#[test]
fn a_rounded_distance_does_not_send_an_own_float_astray() {
    let edges = [(3, 1, 0.4), (1, 2, 0.1), (2, 4, 0.1), (3, 0, 0.6), (0, 1, 0.4)];
    for size in [5, 40] {
        let graph =
            Graph::from_edges(size, edges.map(|(from, to, km)| (from, to, Km(km)))).unwrap();
        assert_eq!(graph.floyd_warshall().unwrap().path(3, 4), Some(vec![3, 1, 2, 4]));
    }
}

#[test]
fn a_pair_with_negative_floats_takes_the_route_of_its_distance() {
    let edges = [
        (1, 4, -2.2),
        (4, 0, 2.3),
        (4, 3, 0.6),
        (3, 0, 1.7),
        (3, 1, 1.6),
        (1, 2, -1.5),
        (2, 3, 4.9),
    ];
    let graph =
        Graph::from_edges(5, edges.map(|(from, to, fare)| (from, to, (fare, 1_u32)))).unwrap();
    assert_eq!(graph.floyd_warshall().unwrap().path(1, 0), Some(vec![1, 4, 0]));
}

#[test]
fn a_cycle_of_large_terms_does_not_wear_an_edge_away() {
    let edges = [(0, 1, 0.0), (1, 0, 0.0), (0, 2, 0.3), (2, 3, 1e3), (3, 2, -1e3)];
    let graph = Graph::from_edges(4, edges.map(|(from, to, km)| (from, to, Km(km)))).unwrap();
    let paths = graph.floyd_warshall().unwrap();
    assert_eq!((paths.distance(1, 2), paths.path(1, 2)), (Some(Km(0.3)), Some(vec![1, 0, 2])));
}

#[test]
fn heights_that_round_down_around_a_cycle_of_zero_do_not_make_it_negative() {
    for (steps, large) in (1..10).flat_map(|steps| [(steps, 1e3), (steps, -1e3)]) {
        let edges = [(0, 1, large), (1, 0, -large), (1, 2, -tenths(steps))];
        let graph =
            crate::SparseGraph::from_edges(3, edges.map(|(from, to, km)| (from, to, Km(km))));
        assert_eq!(graph.unwrap().path(0, 2), Ok(Some(vec![0, 1, 2])));
    }
}

#[test]
fn an_own_float_may_not_be_nan() {
    let refusal = Graph::from_edges(2, [(0, 1, Km(f64::NAN))]).err();
    assert!(matches!(refusal, Some(Error::InvalidWeight { .. })));
}
