//! Floats at the places where rounding or range decides the answer.

use gridpaths::{Distance, Error, Graph, Method, Weight, floyd_warshall_with_cycles};

use crate::{scramble, streets};

/// Enough nodes to leave the plain loop for tiny graphs.
const NODES: usize = 40;

fn chain<W: Weight>(weights: impl IntoIterator<Item = W>) -> Graph<W> {
    Graph::from_edges(NODES, (0..).zip(weights).map(|(from, weight)| (from, from + 1, weight)))
        .unwrap()
}

fn overflows<W: Weight>(graph: &Graph<W>) -> bool {
    matches!(graph.floyd_warshall(), Err(Error::Overflow { .. }))
}

#[test]
fn without_negative_edges_sums_round_to_nearest() {
    assert_eq!(chain([1.0, 1e-30_f64]).floyd_warshall().unwrap().distance(0, 2), Some(1.0));
    assert_eq!(chain([1.0, 1e-30_f32]).floyd_warshall().unwrap().distance(0, 2), Some(1.0));
}

#[test]
fn without_negative_edges_updates_round_to_nearest() {
    for size in [3, 19] {
        let mut paths = Graph::from_edges(size, [(0, 1, 1.0)]).unwrap().floyd_warshall().unwrap();
        paths.add_edge(1, 2, 0.2).unwrap();
        assert_eq!(paths.distance(0, 2), Some(1.2));
    }
}

#[test]
fn negative_zero_is_an_edge() {
    let graph = crate::complete(NODES, |from, to| if to == from + 1 { -0.0_f32 } else { 0.5 });
    assert_eq!(graph.floyd_warshall().unwrap().distance(0, NODES - 1), Some(0.0));
}

#[test]
fn many_large_weights_overflow_in_either_direction() {
    assert!(overflows(&chain([f32::MAX / 30.0; 39])));
    assert!(overflows(&chain([f32::MIN / 30.0; 39])));
    assert!(overflows(&chain([f32::MIN / 30.0; 38].into_iter().chain([0.1]))));
    assert!(!overflows(&chain([f32::MIN / 30.0; 29])));
}

#[test]
fn the_legs_of_a_route_are_those_of_its_distance() {
    let fare = |from: usize, to: usize| [0.1, 0.2, 0.3, 0.4_f32][scramble(from, to) as usize % 4];
    let paths = streets(12, |from, to| (fare(from, to), 1_usize)).floyd_warshall().unwrap();
    for (from, row) in paths.rows().enumerate() {
        for (to, (_, legs)) in row.reachable() {
            assert_eq!(paths.path(from, to).unwrap().len(), legs + 1);
        }
    }
}

#[test]
fn the_second_part_of_a_pair_has_room_for_the_longest_path() {
    for count in [127_i16, -127] {
        let graph =
            Graph::from_edges(32, (0..31).map(|from| (from, from + 1, (0.5_f32, count)))).unwrap();
        assert_eq!(graph.floyd_warshall().unwrap().distance(0, 31), Some((15.5, 31 * count)));
    }
}

#[test]
fn a_pair_may_overflow_only_where_it_is_unbounded() {
    let solve = |detour: &[(usize, usize, (f32, u8))]| {
        let edges = [(0, 1, (1.0, 200)), (1, 2, (1.0, 100)), (3, 3, (-1.0, 0))];
        floyd_warshall_with_cycles(
            &Graph::from_edges(4, edges.iter().chain(detour).copied()).unwrap(),
        )
    };
    assert!(matches!(solve(&[]), Err(Error::Overflow { .. })));
    let paths = solve(&[(0, 3, (1.0, 0)), (3, 2, (1.0, 0))]).unwrap();
    assert_eq!((paths.node_count(), paths.distance(0, 2)), (4, Distance::Unbounded));
    assert!(format!("{paths:?}").starts_with("[[Finite((0.0, 0)), Finite((1.0, 200)), Unbounded,"));
}

#[test]
fn an_update_does_not_let_huge_terms_cancel() {
    let edges = [(0, 1, 1e20), (1, 2, 5.5), (2, 3, -1e20), (0, 3, 1.0)];
    for last in 0..3 {
        let others = (0..4).filter(|&edge| edge != last).map(|edge| edges[edge]);
        let mut paths = Graph::from_edges(4, others).unwrap().floyd_warshall().unwrap();
        let (from, to, weight) = edges[last];
        paths.add_edge(from, to, weight).unwrap();
        assert_eq!(paths.distance(0, 3), Some(1.0));
    }
}

#[test]
fn an_update_allows_for_the_terms_of_every_way_back() {
    // The long way from 0 to 3 is a little below zero, which rounding its large terms hides.
    let unit = 2_f64.powi(30);
    let edges = [(1, 3, 12.200_000_000_000_001 * unit), (0, 3, 0.0), (2, 1, -100.4 * unit)];
    let mut paths = Graph::from_edges(4, edges).unwrap().floyd_warshall().unwrap();
    paths.add_edge(0, 2, 88.2 * unit).unwrap();
    paths.add_edge(3, 0, 1e-9).unwrap();
    assert!((0..4).all(|node| paths.distance(node, node) == Some(0.0)));
}

/// Solving afresh would give another plan, because the new edges join the islands.
#[test]
fn ordinary_float_updates_do_not_solve_afresh() {
    for first in [0.1, -0.1] {
        let islands = crate::islands(400, 10);
        let edges = islands
            .edges()
            .map(|(from, to, _)| (from, to, if (from, to) == (0, 10) { first } else { 0.7 }));
        let mut paths = Graph::from_edges(400, edges).unwrap().floyd_warshall().unwrap();
        for node in 0..9 {
            paths.add_edge(node, node + 1, 0.25).unwrap();
            paths.add_edge(node + 1, node, 0.25).unwrap();
        }
        assert_eq!((paths.distance(9, 0), paths.plan().method), (Some(2.25), Method::Pieces));
    }
}
