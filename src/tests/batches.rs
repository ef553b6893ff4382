//! Many sources at once, and symmetric graphs.

use std::sync::Mutex;

use proptest::prelude::*;

use super::forced::Forced;
use super::oracle::{assert_exact, route};
use super::{config, graphs, numbers, solve, tunings, vector_tunings};
use crate::encode::Tuning;
use crate::kernel::Simd;
use crate::routing::router::TopologyChoice;
use crate::support::progress::Progress;
use crate::{Graph, Method, Row, SparseGraph, Weight};

fn weighed<V: Weight, W: Weight>(graph: &Graph<V>, weigh: impl Fn(V) -> W) -> Graph<W> {
    let edges = graph.edges().map(|(from, to, weight)| (from, to, weigh(weight)));
    Graph::from_edges(graph.node_count(), edges).unwrap()
}

fn undirected<W: Weight>(graph: &Graph<W>) -> Graph<W> {
    graph.to_sparse().unwrap().to_undirected().unwrap().to_graph().unwrap()
}

/// Its edges stay within pieces of so many nodes, which are shuffled together.
fn random(size: usize, degree: usize, pieces: usize, heaviest: usize) -> Graph<u32> {
    let mut below = numbers(size as u64);
    let edges = (0..degree * size).map(|_| {
        let from = below(size);
        let to = (below(size / pieces) * pieces + from % pieces).min(size - 1);
        (from, to, u32::try_from(1 + below(heaviest)).unwrap())
    });
    Graph::from_edges(size, edges).unwrap()
}

fn assert_symmetric(graph: &Graph<f64>, tuning: Tuning) {
    let (paths, size) = (solve(graph, tuning).unwrap(), graph.node_count());
    let searched = graph.to_sparse().unwrap();
    for from in 0..size {
        let tree = searched.search([from]).unwrap();
        for to in 0..size {
            let found = paths.distance(from, to);
            assert_eq!(found.map(f64::to_bits), paths.distance(to, from).map(f64::to_bits));
            assert_eq!(found.is_some(), tree.distance(to).is_some());
            let Some((found, truth)) = found.zip(tree.distance(to)) else { continue };
            assert!((found - truth).abs() <= 1e-13 * truth, "{from} -> {to} by {}", paths.plan());
            if size < 32 || (from * size + to).is_multiple_of(97) {
                let total: f64 = route(graph, &paths, from, to).iter().sum();
                assert!((total - found).abs() <= 1e-13 * found);
            }
        }
    }
}

proptest! {
    #![proptest_config(config(300))]

    #[test]
    fn equal_weights(shape in graphs(12, Just(0_u8)), step in prop::sample::select(vec![0, 1, 85, 128, 255, 30_000, u16::MAX]), tuning in tunings(), patience in prop_oneof![Just(usize::MAX), 0..200_usize]) {
        let tuning = Tuning { planner: Forced::Batches { may_use_bits: true, patience }.tuning().planner, ..tuning };
        let graph = weighed(&shape, |_| step);
        assert_exact(&graph, &solve(&graph, tuning), |&weight| i128::from(weight), |&distance| distance < 1 << 16);
        let tenths = weighed(&shape, |_| 0.1_f32);
        prop_assert_eq!(solve(&tenths, tuning), solve(&tenths, Forced::Search.tuning()));
    }

    #[test]
    fn undirected_floats_are_the_same_both_ways(graph in graphs(24, 0..30_u8), tuning in tunings()) {
        assert_symmetric(&undirected(&weighed(&graph, |weight| f64::from(weight) / 10.0)), tuning);
    }
}

#[test]
fn several_batches_give_the_bits_of_searches() {
    let graph = random(300, 2, 1, 900);
    let (hops, fractions) =
        (weighed(&graph, |_| 3), weighed(&graph, |weight| f64::from(weight) / 7.0));
    let search = Forced::Search.tuning();
    let (by_hops, by_weight) = (solve(&hops, search).unwrap(), solve(&graph, search).unwrap());
    let by_fractions = solve(&fractions, search).unwrap();
    let lanes = [1, 2, 4, 8].into_iter().cycle();
    for ((simd, bytes), patience) in
        Simd::all().into_iter().zip(lanes).zip([usize::MAX, 9000].repeat(2))
    {
        let forced = Forced::Batches { may_use_bits: true, patience };
        let tuning = Tuning { simd, first_lane: Some(bytes), ..forced.tuning() };
        let (levels, swept) = (solve(&hops, tuning).unwrap(), solve(&graph, tuning).unwrap());
        assert_eq!(
            (levels.plan().method, swept.plan().method),
            (Method::BreadthFirst, Method::Sweep)
        );
        assert!(levels == by_hops && swept == by_weight);
        assert!(solve(&fractions, tuning).unwrap() == by_fractions);
        let forced = Forced::SweptCore { core_size: 90, patience: patience / 4 };
        assert!(
            solve(&graph, Tuning { planner: forced.tuning().planner, ..tuning }).unwrap()
                == by_weight
        );
    }
}

#[test]
fn levels_at_and_past_the_last_code() {
    let tuning = Forced::Batches { may_use_bits: true, patience: usize::MAX }.tuning();
    for size in [15, 16, 17, 254, 255, 256, 257] {
        let chain = SparseGraph::from_edges(size, (1..size).map(|to| (to - 1, to, 1))).unwrap();
        let visited = Mutex::new(Vec::new());
        let check = |from: usize, row: &Row<usize>| {
            assert!(row.iter().eq((0..size).map(|to| to.checked_sub(from))));
            visited.lock().unwrap().push(from);
        };
        for first_lane in [Some(1), Some(2)] {
            let tuning = Tuning { first_lane, ..tuning };
            chain.stream([9, 0, 9], &check, &Progress::default(), tuning).unwrap();
        }
        assert_eq!(visited.into_inner().unwrap().len(), 6);
    }
}

#[test]
fn half_a_matrix_at_sizes_around_the_blocks() {
    // Unoptimised vector code is too slow for more.
    let larger: &[usize] =
        if cfg!(debug_assertions) { &[] } else { &[128, 150, 255, 256, 257, 400] };
    for &size in [17, 65, 81].iter().chain(larger) {
        let graph = undirected(&random(size, 2, 1, 9));
        let mut nearly = graph.clone();
        nearly.set_edge(size - 1, size - 2, 0).unwrap();
        for graph in [&graph, &nearly] {
            let searched = solve(graph, Forced::Search.tuning()).unwrap();
            for (tuning, bytes) in vector_tunings(size - 9)
                .flat_map(|tuning| [tuning; 2])
                .zip([1, 4, 2, 8, 2, 8, 1, 4])
            {
                assert!(
                    solve(graph, Tuning { first_lane: Some(bytes), ..tuning }).unwrap() == searched
                );
            }
        }
        let wide = weighed(&graph, |weight| u128::from(weight) << 90 | 1);
        assert!(solve(&wide, Forced::Dense.tuning()) == solve(&wide, Forced::Search.tuning()));
        for (pieces, forced) in [(1, Forced::Dense), (1, Forced::Search), (3, Forced::Pieces)] {
            let graph = undirected(&random(size, 3, pieces, 99));
            assert_symmetric(&weighed(&graph, |weight| f64::from(weight) / 7.0), forced.tuning());
        }
    }
}

#[test]
fn a_router_without_a_hierarchy_fills_tables_in_batches() {
    for heaviest in [1, 500] {
        let mut graph = random(400, 4, 1, heaviest);
        let (tuning, progress) = (Tuning::default(), Progress::default());
        let mut router = graph
            .to_sparse()
            .unwrap()
            .tuned_router(TopologyChoice::Without, tuning, &progress)
            .unwrap();
        let stops: Vec<usize> = (0..400).step_by(3).collect();
        for _ in 0..2 {
            let paths = solve(&graph, Forced::Search.tuning()).unwrap();
            for (sources, targets) in [(&stops[..], &stops[..]), (&stops[..], &stops[..50])] {
                let pairs =
                    sources.iter().flat_map(|&from| targets.iter().map(move |&to| (from, to)));
                let table = router.table(sources, targets).unwrap();
                assert!(
                    table
                        .as_slice()
                        .iter()
                        .copied()
                        .eq(pairs.map(|(from, to)| paths.distance(from, to)))
                );
            }
            let (from, to, _) = graph.edges().next().unwrap();
            assert_eq!(router.remove_edge(from, to).unwrap(), graph.remove_edge(from, to));
        }
    }
}
