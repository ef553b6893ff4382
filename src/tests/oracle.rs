//! The textbook loop in a number type that cannot overflow, and the contract in terms of it.

use std::fmt::Debug;

use num_traits::Signed;

use crate::{Distance, Error, Graph, Place, ShortestPaths, Weight};

pub(crate) trait Exact: Signed + Ord + Clone + Debug {}

impl<N: Signed + Ord + Clone + Debug> Exact for N {}

/// The true distances. Pivots on negative cycles are skipped, which keeps the numbers small.
pub(super) fn distances<W: Weight, N: Exact>(
    graph: &Graph<W>,
    exact: impl Fn(&W) -> N,
) -> Vec<Vec<Distance<N>>> {
    let size = graph.node_count();
    let mut table = vec![vec![Distance::Unreachable; size]; size];
    for (from, to, weight) in graph.edges() {
        table[from][to] = Distance::Finite(exact(&weight));
    }
    for (node, row) in table.iter_mut().enumerate() {
        row[node] = row[node].clone().min(Distance::Finite(N::zero()));
    }
    for pivot in 0..size {
        let is_on_cycle = table[pivot][pivot] < Distance::Finite(N::zero());
        let onward = table[pivot].clone();
        for row in &mut table {
            let start = row[pivot].clone();
            for (held, rest) in row.iter_mut().zip(&onward) {
                let offer = match (&start, rest) {
                    (Distance::Unreachable, _) | (_, Distance::Unreachable) => continue,
                    (Distance::Finite(a), Distance::Finite(b)) if !is_on_cycle => {
                        Distance::Finite(a.clone() + b.clone())
                    }
                    _ => Distance::Unbounded,
                };
                if offer < *held {
                    *held = offer;
                }
            }
        }
    }
    table
}

/// The weights along `nodes`, which must be distinct and joined by edges.
pub(super) fn weights_along<W: Weight>(
    graph: &Graph<W>,
    nodes: &[usize],
    is_closed: bool,
) -> Vec<W> {
    assert!(
        nodes.iter().enumerate().all(|(step, node)| !nodes[..step].contains(node)),
        "{nodes:?} is not simple"
    );
    let heads = nodes.iter().skip(1).chain(nodes.first().filter(|_| is_closed));
    nodes.iter().zip(heads).map(|(&from, &to)| graph.edge(from, to).expect("a real edge")).collect()
}

pub(super) fn sum<W, N: Exact>(weights: &[W], exact: impl Fn(&W) -> N) -> N {
    weights.iter().map(exact).fold(N::zero(), |total, weight| total + weight)
}

/// The weights of the pair's path, once it is checked to be what next hops give too.
pub(super) fn route<W: Weight>(
    graph: &Graph<W>,
    paths: &ShortestPaths<W>,
    from: usize,
    to: usize,
) -> Vec<W> {
    let path = paths.path(from, to).expect("a reachable pair has a path");
    assert_eq!((path[0], path[path.len() - 1]), (from, to));
    assert_eq!(paths.next_hop(from, to), path.get(1).copied());
    let hops = std::iter::successors(Some(from), |&node| paths.next_hop(node, to));
    assert_eq!(hops.take(graph.node_count()).last(), Some(to), "next hops loop");
    weights_along(graph, &path, false)
}

/// Asserts the contract for an exact weight type, of which `fits` tells the range.
pub(super) fn assert_exact<W: Weight + Debug, N: Exact>(
    graph: &Graph<W>,
    result: &Result<ShortestPaths<W>, Error>,
    exact: impl Fn(&W) -> N,
    fits: impl Fn(&N) -> bool,
) {
    let truth = distances(graph, &exact);
    let has_cycle = truth.iter().flatten().any(|distance| *distance == Distance::Unbounded);
    match result {
        Err(Error::NegativeCycle { cycle, .. }) => {
            assert!(sum(&weights_along(graph, cycle, true), &exact).is_negative());
        }
        Err(Error::Overflow { at: Place::Pair { from, to }, .. }) => {
            assert!(!has_cycle, "a cycle takes priority");
            assert!(
                matches!(&truth[*from][*to], Distance::Finite(distance) if !fits(distance)),
                "{from} -> {to} fits"
            );
        }
        Err(error) => panic!("{error}"),
        Ok(paths) => {
            let size = graph.node_count();
            for (from, to) in (0..size).flat_map(|from| (0..size).map(move |to| (from, to))) {
                let found = paths
                    .distance(from, to)
                    .map_or(Distance::Unreachable, |found| Distance::Finite(exact(&found)));
                assert_eq!(found, truth[from][to], "{from} -> {to} by {}", paths.plan());
                if found == Distance::Unreachable {
                    assert_eq!(paths.path(from, to), None);
                } else if size < 32 || (from * size + to).is_multiple_of(97) {
                    assert_eq!(
                        Distance::Finite(sum(&route(graph, paths, from, to), &exact)),
                        found
                    );
                }
            }
        }
    }
}
