//! The other calls on the same engine, against brute force.

use std::fmt::Debug;
use std::sync::Mutex;

use proptest::prelude::*;

use super::floats::{assert_float_rules, awkward};
use super::forced::Forced;
use super::oracle::{assert_exact, distances, sum, weights_along};
use super::{config, graphs, numbers, tunings, vector_tunings};
use crate::all_pairs::widest;
use crate::encode::Tuning;
use crate::support::progress::Progress;
use crate::{
    Checked, Distance, Error, Graph, Place, ShortestPaths, SparseGraph, Weight,
    floyd_warshall_with_cycles, transitive_closure,
};

fn pairs(size: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..size).flat_map(move |from| (0..size).map(move |to| (from, to)))
}

fn small_or_extreme() -> impl Strategy<Value = i8> + Clone {
    prop_oneof![6 => 0..9_i8, 1 => -3..0_i8, 2 => any::<i8>()]
}

fn is_out_of_range(distance: Distance<i128>) -> bool {
    matches!(distance, Distance::Finite(distance) if i8::try_from(distance).is_err())
}

fn assert_widest<W: Weight + Debug>(graph: &Graph<W>, tunings: impl IntoIterator<Item = Tuning>) {
    let size = graph.node_count();
    let mut widths = Graph::new(size).unwrap();
    for (from, to, width) in graph.edges_with_wider() {
        widths.set_edge(from, to, width).unwrap();
    }
    let mut truth: Vec<Vec<Option<W>>> =
        (0..size).map(|from| (0..size).map(|to| widths.edge(from, to)).collect()).collect();
    for pivot in 0..size {
        for (from, to) in pairs(size) {
            let (a, b) = (&truth[from][pivot], &truth[pivot][to]);
            let narrower = if a < b { a } else { b };
            if *narrower > truth[from][to] {
                let narrower = narrower.clone();
                truth[from][to] = narrower;
            }
        }
    }
    for tuning in tunings {
        let paths = widest::solve(graph, tuning).unwrap();
        for (from, to) in pairs(size).filter(|(from, to)| from != to) {
            assert_eq!(paths.width(from, to), truth[from][to]);
            if size < 32 || from == 0 {
                let taken = paths.path(from, to).map(|path| {
                    assert_eq!((path[0], path[path.len() - 1]), (from, to));
                    weights_along(&widths, &path, false)
                });
                assert_eq!(
                    taken.and_then(|widths| widths.into_iter().reduce(|a, b| if a < b {
                        a
                    } else {
                        b
                    })),
                    truth[from][to]
                );
            }
        }
        assert_eq!(paths.rows().len(), size);
        for (from, row) in paths.rows().enumerate() {
            let others = truth[from].iter().enumerate().filter(|&(to, _)| to != from);
            assert!(
                row.reachable().eq(others.filter_map(|(to, width)| Some((to, width.clone()?))))
            );
            assert_eq!(row.get(from), None);
        }
        assert_eq!((paths.width(0, 0), paths.path(0, 0)), (None, Some(vec![0])));
    }
}

/// Adds the edges one by one, and has `check` compare each outcome with the graph so far.
fn assert_updates<W: Weight + Debug>(
    graph: &Graph<W>,
    seed: u64,
    check: impl Fn(&Graph<W>, &Result<ShortestPaths<W>, Error>),
) {
    let mut so_far = Graph::new(graph.node_count()).unwrap();
    let mut paths = super::solve(&so_far, Tuning::default()).unwrap();
    let (mut edges, mut random) = (graph.edges().collect::<Vec<_>>(), numbers(seed));
    while !edges.is_empty() {
        let (from, to, weight) = edges.swap_remove(random(edges.len()));
        let (mut grown, before) = (so_far.clone(), paths.clone());
        grown.add_edge(from, to, weight.clone()).unwrap();
        let outcome = paths.add_edge(from, to, weight).map(|()| paths.clone());
        check(&grown, &outcome);
        if outcome.is_ok() {
            so_far = grown;
        } else {
            assert!(paths == before && paths.route_edges().eq(before.route_edges()));
        }
    }
}

proptest! {
    #![proptest_config(config(400))]

    #[test]
    fn unbounded_pairs(graph in graphs(9, small_or_extreme())) {
        let exact = |&weight: &i8| i128::from(weight);
        let truth = distances(&graph, exact);
        match floyd_warshall_with_cycles(&graph) {
            Err(Error::Overflow { at: Place::Pair { from, to }, .. }) => prop_assert!(is_out_of_range(truth[from][to])),
            result => {
                let paths = result.unwrap();
                prop_assert_eq!(paths.rows().len(), graph.node_count());
                for (from, row) in paths.rows().enumerate() {
                    prop_assert!(row.iter().eq((0..graph.node_count()).map(|to| paths.distance(from, to))));
                    let reached = (0..graph.node_count()).filter(|&to| truth[from][to] != Distance::Unreachable);
                    prop_assert!(row.reachable().eq(reached.map(|to| (to, row.get(to)))));
                }
                for (from, to) in pairs(graph.node_count()) {
                    let total = paths.path(from, to).map(|path| sum(&weights_along(&graph, &path, false), exact));
                    let found = match paths.distance(from, to) {
                        Distance::Finite(distance) => Distance::Finite(exact(&distance)),
                        Distance::Unbounded => Distance::Unbounded,
                        Distance::Unreachable => Distance::Unreachable,
                    };
                    prop_assert_eq!(found, truth[from][to]);
                    prop_assert_eq!(total.map(Distance::Finite), Some(found).filter(|found| matches!(found, Distance::Finite(_))));
                }
            }
        }
    }

    #[test]
    fn streamed_rows(graph in graphs(9, small_or_extreme()), picks in prop::collection::vec(0..9_usize, 0..12), (forced, tuning) in super::forced_tunings()) {
        let size = graph.node_count();
        let needs_all = matches!(forced, Forced::Dense | Forced::Pruned | Forced::Pieces);
        let mut sources: Vec<usize> = if needs_all { (0..size).collect() } else { picks.iter().map(|pick| pick % size).collect() };
        let with_parallels = graph.edges().flat_map(|(from, to, weight)| [(from, to, weight.saturating_add(1)), (from, to, weight)]);
        let rows = Mutex::new(Vec::new());
        let keep = |from: usize, row: &crate::Row<i8>| rows.lock().unwrap().push((from, row.clone()));
        let outcome = SparseGraph::from_edges(size, with_parallels).unwrap().stream(sources.clone(), &keep, &Progress::default(), tuning);

        let truth = distances(&graph, |&weight| i128::from(weight));
        let mut visited = Vec::new();
        for (from, row) in rows.into_inner().unwrap() {
            prop_assert!(row.iter().map(|found| found.map_or(Distance::Unreachable, |found| Distance::Finite(found.into()))).eq(truth[from].clone()));
            visited.push(from);
        }
        match outcome {
            Err(Error::NegativeCycle { cycle, .. }) => prop_assert!(sum(&weights_along(&graph, &cycle, true), |&weight| i128::from(weight)) < 0),
            Err(Error::Overflow { at: Place::Pair { from, to }, .. }) => prop_assert!(sources.contains(&from) && is_out_of_range(truth[from][to])),
            outcome => {
                sources.sort_unstable();
                visited.sort_unstable();
                prop_assert_eq!((outcome, visited), (Ok(()), sources));
            }
        }
    }

    #[test]
    fn integer_updates(graph in graphs(7, small_or_extreme()), seed in any::<u64>()) {
        assert_updates(&graph, seed, |graph, result| assert_exact(graph, result, |&weight| i128::from(weight), |&distance| i8::try_from(distance).is_ok()));
    }

    #[test]
    fn float_updates(graph in graphs(5, awkward::<f64>()), seed in any::<u64>()) {
        assert_updates(&graph, seed, assert_float_rules);
    }

    #[test]
    fn widest_integers(graph in graphs(8, any::<i64>()), shift in prop::sample::select(vec![0, 32, 33, 48, 56, 62]), tuning in tunings()) {
        let narrowed = graph.edges().map(|(from, to, width)| (from, to, width >> shift));
        assert_widest(&Graph::from_edges(graph.node_count(), narrowed).unwrap(), [tuning]);
    }

    #[test]
    fn widest_extremes(bytes in graphs(5, prop::sample::select(vec![0, 1, 254, 255_u8])), huge in graphs(5, (0..3_u64).prop_map(|gap| u64::MAX - gap)), tuning in tunings()) {
        assert_widest(&bytes, [tuning]);
        assert_widest(&huge, [tuning]);
    }

    #[test]
    fn widest_others(single in graphs(7, awkward::<f32>()), double in graphs(7, awkward::<f64>()), foreign in graphs(7, (0..4).prop_map(|width| Checked(num_bigint::BigInt::from(width)))), tuning in tunings()) {
        assert_widest(&single, [tuning]);
        assert_widest(&double, [tuning]);
        assert_widest(&foreign, [tuning]);
    }
}

proptest! {
    #![proptest_config(config(25))]

    #[test]
    fn reachability(graph in graphs(140, Just(0_i8))) {
        let (closure, truth) = (transitive_closure(&graph).unwrap(), distances(&graph, |&weight| weight));
        for (from, to) in pairs(graph.node_count()) {
            prop_assert_eq!(closure.reaches(from, to), truth[from][to] != Distance::Unreachable);
        }
    }
}

#[test]
fn widest_on_every_lane_and_level_past_one_block() {
    for span in [200, 60_000, 1 << 30] {
        let mut random = numbers(5);
        let edges: Vec<_> = (0..500).map(|_| (random(131), random(131), random(span))).collect();
        assert_widest(&Graph::from_edges(131, edges).unwrap(), vector_tunings(70));
    }
}

#[test]
fn rows_are_streamed_once_although_a_lane_saturates_halfway() {
    let size = 600;
    let chain =
        SparseGraph::from_edges(size, (1..size).map(|from| (from, from - 1, 1_usize))).unwrap();
    for tuning in vector_tunings(5).skip(1).take(1) {
        let seen = Mutex::new(Vec::new());
        let note =
            |from: usize, row: &crate::Row<usize>| seen.lock().unwrap().push((from, row.get(0)));
        chain
            .stream(0..size, &note, &Progress::default(), Tuning { first_lane: Some(1), ..tuning })
            .unwrap();
        let mut seen = seen.into_inner().unwrap();
        seen.sort_unstable();
        assert!(seen.into_iter().eq((0..size).map(|from| (from, Some(from)))));
    }
}
