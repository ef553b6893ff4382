//! Ranked routes, counts and betweenness, against listing every simple path.

use std::fmt::Debug;

use num_rational::Ratio;
use proptest::collection::vec;
use proptest::prelude::*;

use super::config;
use super::oracle::distances;
use crate::{Checked, Distance, Error, Graph, SparseGraph, Weight};

type Edges = Vec<(usize, usize, i32)>;

/// Parallel edges and self-loops occur, and heights make edges negative without making cycles so.
fn cases(weights: impl Strategy<Value = i32> + Clone) -> impl Strategy<Value = (usize, Edges)> {
    (1..8_usize, prop_oneof![Just(1), Just(4)]).prop_flat_map(move |(size, relief)| {
        (vec((0..size, 0..size, weights.clone()), 0..=4 * size), vec(0..relief, size)).prop_map(
            move |(edges, heights)| {
                let tilt = |(from, to, weight): (usize, usize, i32)| {
                    (from, to, weight + heights[to] - heights[from])
                };
                (size, edges.into_iter().map(tilt).collect())
            },
        )
    })
}

/// With their totals, lightest first.
fn all_simple_paths(graph: &Graph<i32>, from: usize, to: usize) -> Vec<(i32, Vec<usize>)> {
    let (mut open, mut paths) = (vec![(0, vec![from])], Vec::new());
    while let Some((total, nodes)) = open.pop() {
        let last = nodes[nodes.len() - 1];
        if last == to {
            paths.push((total, nodes));
            continue;
        }
        for next in (0..graph.node_count()).filter(|next| !nodes.contains(next)) {
            open.extend(
                graph
                    .edge(last, next)
                    .map(|weight| (total + weight, [&nodes[..], &[next]].concat())),
            );
        }
    }
    paths.sort_unstable();
    paths
}

/// A weight type that stands for whole numbers.
struct Scale<W> {
    of: fn(i32) -> W,
    back: fn(&W) -> i32,
    fits: fn(i32) -> bool,
}

fn assert_alternatives<W: Weight + Debug>((size, edges): &(usize, Edges), scale: &Scale<W>) {
    let graph = Graph::from_edges(*size, edges.clone()).unwrap();
    let scaled = edges.iter().map(|&(from, to, weight)| (from, to, (scale.of)(weight)));
    let sparse = SparseGraph::from_edges(*size, scaled.clone()).unwrap();
    if distances(&graph, |&weight| weight)
        .iter()
        .flatten()
        .any(|distance| *distance == Distance::Unbounded)
    {
        let errors = [
            sparse.simple_paths(0, 0).err(),
            sparse.count_shortest_paths::<u8>(0, 0).err(),
            sparse.betweenness().err(),
        ];
        return assert!(
            errors.iter().all(|error| matches!(error, Some(Error::NegativeCycle { .. })))
        );
    }

    let mut shares = vec![0.0; *size];
    for (from, to) in (0..*size).flat_map(|from| (0..*size).map(move |to| (from, to))) {
        let paths = all_simple_paths(&graph, from, to);
        assert_ranking(&sparse, from, to, &paths, scale);
        let tied = &paths[..paths.partition_point(|path| path.0 == paths[0].0)];
        let count = u32::try_from(tied.len()).unwrap();
        assert_eq!(sparse.count_shortest_paths::<u32>(from, to), Ok(count));
        for &node in
            tied.iter().flat_map(|(_, nodes)| nodes).filter(|&&node| node != from && node != to)
        {
            shares[node] += 1.0 / f64::from(count);
        }
    }
    assert_eq!(
        sparse.betweenness(),
        SparseGraph::from_edges(*size, scaled.rev()).unwrap().betweenness()
    );
    let found = sparse.betweenness().unwrap();
    assert!(
        found.iter().zip(&shares).all(|(found, share)| (found - share).abs() < 1e-9),
        "{found:?}, not {shares:?}"
    );
}

fn assert_ranking<W: Weight + Debug>(
    sparse: &SparseGraph<W>,
    from: usize,
    to: usize,
    paths: &[(i32, Vec<usize>)],
    scale: &Scale<W>,
) {
    let fitting = paths.iter().take_while(|path| (scale.fits)(path.0)).count();
    let mut routes: Vec<_> = sparse.simple_paths(from, to).unwrap().collect();
    if fitting < paths.len() {
        assert_eq!(routes.pop(), Some(Err(Error::overflow(from, to))));
    }
    let routes: Vec<_> = routes.into_iter().map(Result::unwrap).collect();
    assert!(routes.is_sorted_by(|a, b| a.total <= b.total));
    let mut found: Vec<_> =
        routes.into_iter().map(|route| ((scale.back)(&route.total), route.nodes)).collect();
    found.sort_unstable();
    assert_eq!(found, paths[..fitting]);
}

fn rounded(value: f64) -> i32 {
    num_traits::cast(value.round()).unwrap()
}

fn small() -> impl Strategy<Value = i32> + Clone {
    prop_oneof![20 => 1..4, 12 => Just(0), 1 => Just(-1)]
}

proptest! {
    #![proptest_config(config(250))]

    #[test]
    fn integers(case in cases(small())) {
        assert_alternatives(&case, &Scale { of: |whole| whole, back: |&whole| whole, fits: |_| true });
        assert_alternatives(&case, &Scale { of: |whole| i128::from(whole) << 100, back: |wide| (wide >> 100).try_into().unwrap(), fits: |_| true });
    }

    #[test]
    fn equal_weights((size, edges) in cases(Just(0)), weight in 0..3) {
        let edges = edges.into_iter().map(|(from, to, _)| (from, to, weight)).collect();
        assert_alternatives(&(size, edges), &Scale { of: |whole| whole, back: |&whole| whole, fits: |_| true });
    }

    #[test]
    fn totals_that_overflow(case in cases(prop_oneof![1..4, 60..120])) {
        assert_alternatives(&case, &Scale { of: |whole| i8::try_from(whole).unwrap(), back: |&byte| byte.into(), fits: |total| total < 128 });
    }

    #[test]
    fn sums_near_the_ceiling_of_their_lane(case in cases(1..4)) {
        assert_alternatives(&case, &Scale { of: |whole| i64::from(whole) * 90_000_000, back: |long| (long / 90_000_000).try_into().unwrap(), fits: |_| true });
    }

    #[test]
    fn floats_tie_as_the_decimals_that_they_stand_for(case in cases(small())) {
        assert_alternatives(&case, &Scale { of: |whole| f64::from(whole) * 0.1, back: |tenths| rounded(tenths * 10.0), fits: |_| true });
        assert_alternatives(&case, &Scale { of: |whole| f32::from(i8::try_from(whole).unwrap()) / 7.0, back: |&part| rounded(f64::from(part) * 7.0), fits: |_| true });
        assert_alternatives(&case, &Scale { of: f64::from, back: |&whole| rounded(whole), fits: |_| true });
    }

    #[test]
    fn a_type_with_only_its_own_addition(case in cases(small())) {
        assert_alternatives(&case, &Scale { of: |whole| Checked(Ratio::from(i64::from(whole))), back: |ratio| ratio.0.to_integer().try_into().unwrap(), fits: |_| true });
    }
}

/// Large enough that a search from a fork breaks off, and is taken up again.
#[test]
fn long_rankings_around_dead_ends() {
    for seed in 0..20 {
        let (mut below, size) = (super::numbers(seed), 60);
        let tree = (1..size).map(|node| (node - 1 - below(node.min(4)), node)).collect::<Vec<_>>();
        let links =
            tree.into_iter().chain((0..9).map(|_| (below(size), below(size)))).collect::<Vec<_>>();
        let edges = links.into_iter().flat_map(|(a, b)| [(a, b), (b, a)]);
        let graph = Graph::from_edges(
            size,
            edges.map(|(from, to)| (from, to, i32::try_from(below(30)).unwrap())),
        )
        .unwrap();
        let scale = Scale { of: |whole| whole, back: |&whole| whole, fits: |_| true };
        assert_ranking(
            &graph.to_sparse().unwrap(),
            1,
            size - 1,
            &all_simple_paths(&graph, 1, size - 1),
            &scale,
        );
    }
}
