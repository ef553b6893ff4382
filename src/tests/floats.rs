//! The float rules, checked in exact arithmetic.

use std::fmt::Debug;

use num_bigint::BigInt;
use num_traits::Signed;
use num_traits::float::FloatCore;
use proptest::prelude::*;

use super::oracle::{distances, route, sum, weights_along};
use super::{
    Asker, ask_all_pairs, askers, config, graphs, numbers, solve, tunings, vector_tunings,
};
use crate::{Distance, Error, Graph, Place, ShortestPaths, Weight};

/// The value in units so small that it, times ε, is still whole.
fn exact<F: FloatCore>(value: &F) -> BigInt {
    let (mantissa, exponent, sign) = value.integer_decode();
    (BigInt::from(mantissa) * sign) << (exponent + 1200)
}

/// ε·|value|, exactly.
fn noise<F: FloatCore>(value: &F) -> BigInt {
    (exact(value).abs() * exact(&F::epsilon())) >> 1200
}

/// The weights of every simple path that starts with `nodes`, by last node, and of every such cycle.
fn enumerate<F: Weight>(
    graph: &Graph<F>,
    nodes: &mut Vec<usize>,
    paths: &mut [Vec<Vec<F>>],
    cycles: &mut Vec<Vec<F>>,
) {
    let last = nodes[nodes.len() - 1];
    paths[last].push(weights_along(graph, nodes, false));
    for next in (0..graph.node_count()).filter(|&next| graph.edge(last, next).is_some()) {
        if next == nodes[0] {
            cycles.push(weights_along(graph, nodes, true));
        } else if !nodes.contains(&next) {
            nodes.push(next);
            enumerate(graph, nodes, paths, cycles);
            nodes.pop();
        }
    }
}

pub(super) fn assert_float_rules<F: Weight + FloatCore + Debug>(
    graph: &Graph<F>,
    result: &Result<ShortestPaths<F>, Error>,
) {
    assert_answers(
        graph,
        &result.as_ref().map(|paths| ask_all_pairs(graph, paths)).map_err(Error::clone),
    );
}

fn assert_answers<F: Weight + FloatCore + Debug>(
    graph: &Graph<F>,
    result: &Result<Asker<F>, Error>,
) {
    let size = graph.node_count();
    let (mut all_paths, mut cycles) = (vec![vec![Vec::new(); size]; size], Vec::new());
    for (from, paths) in all_paths.iter_mut().enumerate() {
        enumerate(graph, &mut vec![from], paths, &mut cycles);
    }
    let band = |cycle: &[F]| sum(cycle, noise) * (8 * cycle.len());
    let shortest =
        |from: usize, to: usize| all_paths[from][to].iter().min_by_key(|path| sum(path, exact));
    if let Err(Error::NegativeCycle { cycle, .. }) = result {
        let weights = weights_along(graph, cycle, true);
        return assert!(sum(&weights, exact) < -sum(&weights, noise), "rounding made a cycle");
    }
    assert!(cycles.iter().all(|cycle| sum(cycle, exact) >= -band(cycle)), "a cycle was missed");

    let is_signed = |cycle: &[F]| cycle.iter().any(|weight| exact(weight).is_negative());
    let has_zero_cycle =
        cycles.iter().any(|cycle| is_signed(cycle) && sum(cycle, exact) <= band(cycle));
    let largest_noise = graph.edges().map(|(.., weight)| noise(&weight)).max().unwrap_or_default();
    let tolerance = |path: &[F]| {
        size * if has_zero_cycle { &largest_noise * path.len() } else { sum(path, noise) }
    };
    let assert_overflow = |error: &Error| {
        let &Error::Overflow { at: Place::Pair { from, to }, .. } = error else {
            panic!("{error}")
        };
        let path = shortest(from, to).unwrap();
        assert!(
            sum(path, exact).abs() + tolerance(path) >= exact(&F::max_value()),
            "{from} -> {to} fits"
        );
    };
    let Ok(ask) = result.as_ref().inspect_err(|error| assert_overflow(error)) else { return };
    for (from, to) in (0..size).flat_map(|from| (0..size).map(move |to| (from, to))) {
        let Ok(answer) = ask(from, to).inspect_err(assert_overflow) else { continue };
        assert_eq!(answer.is_some(), shortest(from, to).is_some());
        if let (Some((found, nodes)), Some(best)) = (answer, shortest(from, to)) {
            let taken = weights_along(graph, &nodes, false);
            assert!(
                (exact(&found) - sum(best, exact)).abs() <= tolerance(best),
                "{from} -> {to} is {found:?}, by {best:?}"
            );
            assert!(
                sum(&taken, exact) - sum(best, exact) <= tolerance(best) + tolerance(&taken),
                "{taken:?} is not {best:?}"
            );
        }
    }
}

/// Decimals that cancel as typed, whole numbers, and magnitudes that swallow the others.
pub(super) fn awkward<F: FloatCore + Debug + 'static>() -> impl Strategy<Value = F> + Clone {
    let cast = |value: f64| F::from(value).unwrap();
    let tiny = F::min_positive_value() * F::epsilon();
    let extremes = vec![
        cast(1e20),
        cast(-1e20),
        cast(1e-20),
        cast(-0.0),
        tiny,
        -tiny,
        F::max_value(),
        F::max_value() / cast(-1.5),
    ];
    prop_oneof![6 => (-3..10).prop_map(move |tenths| cast(f64::from(tenths) / 10.0)), 2 => (0..300_i32).prop_map(move |whole| cast(whole.into())), 2 => prop::sample::select(extremes)]
}

macro_rules! float_tests {
    ($($module:ident: $float:ident)*) => {$(
        mod $module {
            use super::*;

            proptest! {
                #![proptest_config(config(600))]

                #[test]
                fn searches_and_routers(graph in graphs(6, awkward::<$float>())) {
                    for asker in askers(&graph) {
                        assert_answers(&graph, &asker);
                    }
                }

                #[test]
                fn awkward_weights(graph in graphs(6, awkward::<$float>()), tuning in tunings()) {
                    assert_float_rules(&graph, &solve(&graph, tuning));
                    assert_float_rules(&graph, &graph.floyd_warshall());
                }

                #[test]
                fn non_negative_weights(graph in graphs(7, awkward::<$float>().prop_map($float::abs)), tuning in tunings()) {
                    assert_float_rules(&graph, &solve(&graph, tuning));
                }

                #[test]
                fn cycles_that_are_zero_up_to_rounding(shape in graphs(6, 0..2_u8), heights in any::<[u16; 6]>(), tuning in tunings()) {
                    let height = |node: usize| $float::from(heights[node]).powi(2) / 7.0;
                    let edges = shape.edges().map(|(from, to, extra)| (from, to, height(to) - height(from) + $float::from(extra)));
                    let graph = Graph::from_edges(6, edges).unwrap();
                    let result = solve(&graph, tuning);
                    prop_assert!(result.is_ok());
                    assert_float_rules(&graph, &result);
                }

                #[test]
                fn sums_that_need_no_rounding_get_none(quarters in graphs(9, prop_oneof![9 => 0..200_i16, 1 => -50..0_i16, 1 => 0..i16::MAX]), step in prop::sample::select(vec![0.25, 1.0]), tuning in tunings()) {
                    let graph = Graph::from_edges(quarters.node_count(), quarters.edges().map(|(from, to, count)| (from, to, $float::from(count) * step))).unwrap();
                    crate::tests::oracle::assert_exact(&graph, &solve(&graph, tuning), exact, |_| true);
                }
            }

            #[test]
            fn every_level_gives_the_same_bits_within_the_bound() {
                // Unoptimised vector code is too slow for more.
                let large = if cfg!(debug_assertions) { 70 } else { 140 };
                for (size, tilt) in [(17, 0.0), (17, 1.0), (large, 0.0), (large, 1.0)] {
                    let mut random = numbers(3);
                    let mut fraction = || $float::from(u16::try_from(random(60_000)).unwrap()) / 60_001.0 + 0.01;
                    let heights: Vec<$float> = (0..size).map(|_| fraction() * tilt).collect();
                    let mut node = numbers(4);
                    let pairs = (0..4 * size).map(|_| (node(size), node(size)));
                    let graph = Graph::from_edges(size, pairs.map(|(from, to)| (from, to, fraction() + heights[to] - heights[from]))).unwrap();
                    assert_within_bound(&graph);
                }
            }
        }
    )*};
}

float_tests!(single: f32 double: f64);

/// For graphs too large to enumerate, whose weights are of like size.
fn assert_within_bound<F: Weight + FloatCore + Debug>(graph: &Graph<F>) {
    let size = graph.node_count();
    let fixed = |weight: &F| i128::try_from(exact(weight) >> 1100).unwrap();
    let truth = distances(graph, fixed);
    let results: Vec<_> =
        vector_tunings(size / 2).map(|tuning| solve(graph, tuning).unwrap()).collect();
    assert!(results.iter().zip(&results[2..]).all(|(a, b)| a == b));
    for paths in &results[..2] {
        for (from, to) in (0..size).flat_map(|from| (0..size).map(move |to| (from, to))) {
            let Distance::Finite(truth) = truth[from][to] else {
                assert_eq!(paths.distance(from, to), None);
                continue;
            };
            let taken = weights_along(graph, &paths.path(from, to).unwrap(), false);
            let tolerance = (fixed(&F::epsilon())
                * i128::try_from(size).unwrap()
                * (sum(&taken, |weight| fixed(weight).abs()) >> 80))
                >> 20;
            assert!((fixed(&paths.distance(from, to).unwrap()) - truth).abs() <= tolerance);
            assert!(sum(&taken, fixed) - truth <= tolerance);
        }
    }
}

#[test]
fn huge_terms_that_cancel_do_not_beat_a_small_edge() {
    let graph =
        Graph::from_edges(4, [(0, 1, 1e20), (1, 2, 5.0), (2, 3, -1e20), (0, 3, 1.0)]).unwrap();
    for tuning in vector_tunings(0) {
        let paths = solve(&graph, tuning).unwrap();
        assert_eq!((paths.distance(0, 3), paths.path(0, 3)), (Some(1.0), Some(vec![0, 3])));
    }
}

#[test]
fn a_huge_negative_edge_does_not_hide_a_tiny_cycle() {
    let graph = Graph::from_edges(3, [(0, 1, -1e300), (1, 2, 1e-300), (2, 1, -2e-300)]).unwrap();
    assert_eq!(graph.floyd_warshall(), Err(Error::negative_cycle(vec![1, 2])));
}

#[test]
fn floats_in_pairs_follow_the_cycle_rule() {
    let with_closing = |closing: f64| {
        Graph::from_edges(3, [(0, 1, (0.2, 1)), (1, 2, (0.7, 1)), (2, 0, (closing, 1_u8))]).unwrap()
    };
    assert_eq!(with_closing(-0.9).floyd_warshall().unwrap().distance(0, 1), Some((0.2, 1)));
    assert_eq!(
        with_closing(-0.900_001).floyd_warshall(),
        Err(Error::negative_cycle(vec![0, 1, 2]))
    );
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn pairs_are_exact_in_their_whole_part(graph in graphs(7, (awkward::<f32>().prop_map(f32::abs), -2..100_i8)), tuning in tunings()) {
        let key = |(fare, legs): &(f32, i8)| (exact(fare) << 16_u8) + BigInt::from(*legs);
        let truth = distances(&graph, key);
        let split = |from: usize, to: usize| match &truth[from][to] {
            Distance::Finite(key) => {
                let fare: BigInt = (key + 0x8000) >> 16;
                Some((fare.clone(), i32::try_from(key - (fare << 16)).unwrap()))
            }
            _ => None,
        };
        match solve(&graph, tuning) {
            Err(Error::NegativeCycle { cycle, .. }) => prop_assert!(sum(&weights_along(&graph, &cycle, true), key).is_negative()),
            Err(Error::Overflow { at: Place::Pair { from, to }, .. }) => {
                let (fare, legs) = split(from, to).unwrap();
                prop_assert!(fare > exact(&f32::MAX) || legs > 127);
            }
            result => {
                let (paths, size) = (result.unwrap(), graph.node_count());
                for (from, to) in (0..size * size).map(|pair| (pair / size, pair % size)) {
                    let found = paths.distance(from, to);
                    prop_assert_eq!(found.map(|(_, legs)| legs.into()), split(from, to).map(|(_, legs)| legs));
                    if let Some(((fare, legs), (true_fare, _))) = found.zip(split(from, to)) {
                        let taken = route(&graph, &paths, from, to);
                        prop_assert!((exact(&fare) - true_fare).abs() <= noise(&fare));
                        prop_assert!((sum(&taken, |edge| exact(&edge.0)) - exact(&fare)).abs() <= noise(&fare) * size);
                        prop_assert_eq!(sum(&taken, |edge| i32::from(edge.1)), legs.into());
                    }
                }
            }
        }
    }
}

#[test]
fn a_swallowed_first_part_does_not_make_a_cycle_pay() {
    let graph =
        Graph::from_edges(30, [(0, 1, (1e9_f32, 0_i8)), (1, 2, (1.0, -1)), (2, 1, (1.0, -1))])
            .unwrap();
    let paths = graph.floyd_warshall().unwrap();
    assert_eq!((paths.distance(0, 2), paths.path(0, 2)), (Some((1e9, -1)), Some(vec![0, 1, 2])));
}

#[test]
fn exact_sums_stay_exact_beside_other_weights() {
    for (size, other) in [(5, 0.1), (300, 1e15)] {
        let graph = Graph::from_edges(size, [(0, 1, 3.0), (1, 2, -1.0), (3, 4, other)]).unwrap();
        assert_eq!(graph.floyd_warshall().unwrap().distance(0, 2), Some(2.0));
    }
}

#[test]
fn whole_distances_past_the_mantissa_are_rounded_up() {
    let edges = [(0, 1, 16_777_215_f32), (1, 2, 2.0), (3, 4, -16_777_215.0), (4, 5, -2.0)];
    let paths = Graph::from_edges(6, edges).unwrap().floyd_warshall().unwrap();
    assert_eq!(
        (paths.distance(0, 2), paths.distance(3, 5)),
        (Some(16_777_218.0), Some(-16_777_216.0))
    );
    let cycle = Graph::from_edges(2, [(0, 1, 16_777_214_f32), (1, 0, -16_777_215.0)]).unwrap();
    assert_float_rules(&cycle, &cycle.floyd_warshall());
}

#[test]
fn an_update_allows_for_a_hidden_way_back() {
    let mut graph =
        Graph::from_edges(4, [(1, 3, 12.200_000_000_000_001), (0, 3, 0.0), (2, 1, -100.4)])
            .unwrap();
    let mut paths = graph.floyd_warshall().unwrap();
    for (from, to, weight) in [(0, 2, 88.2), (3, 0, 0.0)] {
        graph.add_edge(from, to, weight).unwrap();
        paths.add_edge(from, to, weight).unwrap();
    }
    assert_eq!(paths.distance(1, 1), Some(0.0));
    assert_float_rules(&graph, &Ok(paths));
}
