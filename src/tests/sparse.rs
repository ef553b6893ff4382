//! Searches and routers on exact weights, before and after edits.

use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;

use super::integers::Custom;
use super::sparse_oracle::{Exact, Oracle, assert_cycle};
use super::{config, numbers, tunings};
use crate::encode::Tuning;
use crate::kernel::Simd;
use crate::routing::router::TopologyChoice;
use crate::support::progress::Progress;
use crate::{Checked, SparseGraph};

/// An edge, other ends to take in place of its own, and the new weight.
type Edit<W> = (usize, Option<(usize, usize)>, Option<W>);

#[derive(Clone, Debug)]
struct Case<W> {
    size: usize,
    edges: Vec<(usize, usize, W)>,
    edits: Vec<Edit<W>>,
    sources: Vec<usize>,
    limit: W,
}

/// A third are acyclic, so that negative edges survive.
fn cases<W: Exact>(weights: impl Strategy<Value = W> + Clone) -> impl Strategy<Value = Case<W>> {
    (1..12_usize, 0..3).prop_flat_map(move |(size, shape)| {
        let edit = (
            0..99_usize,
            prop::option::weighted(0.3, (0..size, 0..size)),
            prop::option::weighted(0.7, weights.clone()),
        );
        let edges = vec((0..size, 0..size, weights.clone()), 0..=3 * size);
        (edges, vec(edit, 0..6), vec(0..size, 0..4), weights.clone()).prop_map(
            move |(mut edges, edits, sources, limit)| {
                edges.retain(|(from, to, _)| shape > 0 || from * 5 % 13 < to * 5 % 13);
                Case { size, edges, edits, sources, limit }
            },
        )
    })
}

fn assert_searches<W: Exact>(Case { size, edges, sources, limit, .. }: &Case<W>) {
    let sparse = SparseGraph::from_edges(*size, edges.clone()).unwrap();
    let (graph, from) = (sparse.to_graph().unwrap(), || sources.iter().copied());
    assert!(edges.iter().all(|&(from, to, _)| sparse.edge(to, from) == Ok(graph.edge(to, from))));
    let Some(oracle) = Oracle::new(graph.clone()) else {
        let errors = [
            sparse.search(from()).err(),
            sparse.search_toward(from()).err(),
            sparse.path(0, 0).err(),
        ];
        return errors.into_iter().for_each(|error| assert_cycle(&graph, &error.unwrap()));
    };
    let (along, against) = (|source, node| (source, node), |source, node| (node, source));
    oracle.assert_tree(sparse.search(from()), sources, None, along);
    oracle.assert_tree(sparse.search_within(from(), limit.clone()), sources, Some(limit), along);
    oracle.assert_tree(sparse.search_toward(from()), sources, None, against);
    oracle.assert_tree(
        sparse.search_toward_within(from(), limit.clone()),
        sources,
        Some(limit),
        against,
    );
    if !W::MAY_DOUBT || sparse.search(0..0).is_ok() {
        for (from, to) in from().flat_map(|from| (0..*size).map(move |to| (from, to))) {
            oracle.assert_pair(from, to, sparse.distance(from, to), sparse.path(from, to));
        }
    }
}

fn assert_routers<W: Exact>(
    case: &Case<W>,
    stops: &[usize],
    hierarchy: TopologyChoice,
    tuning: Tuning,
) {
    let sparse = SparseGraph::from_edges(case.size, case.edges.clone()).unwrap();
    let graph = sparse.to_graph().unwrap();
    let (mut router, mut oracle) =
        match sparse.tuned_router(hierarchy, tuning, &Progress::default()) {
            Ok(router) => (router, Oracle::new(graph).expect("a negative cycle")),
            Err(error) => return assert_cycle(&graph, &error),
        };
    oracle.assert_router(&router, stops);
    for (edge, ends, weight) in case.edits.iter().cloned() {
        let is_two_way = edge.is_multiple_of(4);
        let of_edge =
            case.edges.get(edge % case.edges.len().max(1)).map(|&(from, to, _)| (from, to));
        let ((from, to), mut graph) = (ends.or(of_edge).unwrap_or_default(), oracle.graph.clone());
        let outcome = match weight {
            Some(weight) if is_two_way => {
                graph.set_edge(from, to, weight.clone()).unwrap();
                graph.set_edge(to, from, weight.clone()).unwrap();
                router.set_undirected_edge(from, to, weight)
            }
            Some(weight) => {
                graph.set_edge(from, to, weight.clone()).unwrap();
                router.set_edge(from, to, weight)
            }
            None if is_two_way => {
                let former = [graph.edge(from, to), graph.edge(to, from)];
                _ = (graph.remove_edge(from, to), graph.remove_edge(to, from));
                router.remove_undirected_edge(from, to).map(|old| assert_eq!(old, former))
            }
            None => {
                router.remove_edge(from, to).map(|old| assert_eq!(old, graph.remove_edge(from, to)))
            }
        };
        match outcome {
            Ok(()) => {
                assert!(router.edges().filter(|edge| (edge.0, edge.1) == (from, to)).count() <= 1);
                oracle = Oracle::new(graph).expect("a negative cycle");
            }
            Err(error) => assert_cycle(&graph, &error),
        }
        assert_eq!(router.edge(from, to), Ok(oracle.graph.edge(from, to)));
        let edited = router.to_sparse().unwrap();
        assert!(edited.edges().eq(router.edges()) && edited.edge_count() == router.edge_count());
        assert!(edited.to_graph().unwrap().edges().eq(oracle.graph.edges()));
        oracle.assert_router(&router, stops);
    }
}

macro_rules! exact_tests {
    ($($name:ident: $weights:expr;)*) => {
        proptest! {
            #![proptest_config(config(300))]
            $(
                #[test]
                fn $name(case in cases($weights), tuning in tunings()) {
                    assert_searches(&case);
                    let stops: Vec<usize> = (0..case.size).chain([0]).collect();
                    assert_routers(&case, &stops, TopologyChoice::IfCheap, tuning);
                    assert_routers(&case, &stops, TopologyChoice::Without, tuning);
                }
            )*
        }
    };
}

fn bytes() -> impl Strategy<Value = u8> + Clone {
    prop_oneof![0..3_u8, 0..100_u8, 250..=255_u8]
}

fn signed_bytes() -> impl Strategy<Value = i8> + Clone {
    prop_oneof![4 => -1..4_i8, 2 => -20..100_i8, 1 => Just(i8::MAX), 1 => Just(i8::MIN)]
}

exact_tests! {
    unsigned_bytes: bytes();
    bytes_with_signs: signed_bytes();
    words_near_the_ceiling_of_their_lane: prop_oneof![0..3_u32, (0..9_u32).prop_map(|eighths| eighths << 27), Just(u32::MAX)];
    long_words: prop_oneof![6 => -1..5_i64, 2 => (-2..9_i64).prop_map(|parts| parts << 57), 1 => Just(i64::MAX), 1 => Just(i64::MIN)];
    pairs: (prop_oneof![3 => 0..3_i8, 1 => signed_bytes()], signed_bytes());
    durations: (0..9_u32, prop::sample::select(vec![1, 1000, 1_000_000_000, 1 << 62])).prop_map(|(count, unit)| Duration::from_nanos(unit) * count);
    whole_floats_and_quarters: prop_oneof![5 => (0..9).prop_map(f64::from), 1 => (-4..99).prop_map(|quarters| f64::from(quarters) / 4.0)];
    own_type: bytes().prop_map(Custom);
    foreign_type: signed_bytes().prop_map(|whole| Checked(num_rational::Ratio::from(whole)));
}

/// Large enough for several blocks, vectors, hubs and more than one panel.
#[test]
fn graphs_with_large_cliques() {
    let shapes = [(1, 2, 1), (2, 3, 50), (3, 4, 1), (4, 9, 50)];
    for ((seed, degree, relief), simd) in shapes.into_iter().zip(Simd::all().into_iter().cycle()) {
        let (mut below, size) = (numbers(seed), 100);
        let heights: Vec<usize> = (0..size).map(|_| below(relief)).collect();
        let weigh = |from: usize, to: usize, cost: usize| {
            (cost + heights[from]).cast_signed() as i64 - heights[to].cast_signed() as i64
        };
        let hub = (0..size)
            .flat_map(|node| [(7, node), (node, 7)])
            .map(|(from, to)| (from, to, weigh(from, to, 30)));
        let ends: Vec<_> =
            (0..degree * size).map(|_| (below(size), below(size), below(9))).collect();
        let edges: Vec<_> = ends
            .iter()
            .map(|&(from, to, cost)| (from, to, weigh(from, to, cost)))
            .chain(hub)
            .collect();
        let edit = |round: usize| {
            let edge = below(ends.len());
            (
                edge,
                None,
                (!round.is_multiple_of(3)).then(|| weigh(ends[edge].0, ends[edge].1, below(5))),
            )
        };
        let case =
            Case { size, edits: (0..6).map(edit).collect(), edges, sources: vec![3, 50], limit: 6 };
        let stops: Vec<usize> = (0..40).map(|_| below(size)).collect();
        let router = SparseGraph::from_edges(size, case.edges.clone()).unwrap().router().unwrap();
        assert!(format!("{router:?}").contains("has_hierarchy: true"));
        assert_searches(&case);
        assert_routers(
            &case,
            &stops,
            TopologyChoice::IfCheap,
            Tuning { simd, ..Tuning::default() },
        );
    }
}
