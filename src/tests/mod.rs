//! Forces every plan onto small graphs, and compares it with a naive oracle in exact arithmetic.

mod alternatives;
mod batches;
mod dense;
mod edits;
mod floats;
mod forced;
mod integers;
mod oracle;
mod routes;
mod small;
mod sparse;
mod sparse_oracle;
mod variants;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::encode::Tuning;
use crate::kernel::Simd;
use crate::support::progress::Progress;
use crate::{Error, Graph, Router, ShortestPaths, Weight};
use forced::Forced;

/// An unoptimised build runs the first half of the cases.
fn config(cases: u32) -> Config {
    let cases = if cfg!(debug_assertions) { cases / 2 } else { cases };
    Config { cases, rng_seed: RngSeed::Fixed(1962), failure_persistence: None, ..Config::default() }
}

/// Any instruction set, method and first lane.
fn tunings() -> impl Strategy<Value = Tuning> {
    forced_tunings().prop_map(|(_, tuning)| tuning)
}

fn forced_tunings() -> impl Strategy<Value = (Forced, Tuning)> {
    let patience = || prop_oneof![3 => Just(usize::MAX), 1 => 0..60_usize];
    let forced = prop_oneof![
        Just(Forced::No),
        Just(Forced::Dense),
        Just(Forced::Pruned),
        Just(Forced::Search),
        Just(Forced::Pieces),
        (0..6_usize).prop_map(|core_size| Forced::Elimination { core_size }),
        (any::<bool>(), patience())
            .prop_map(|(may_use_bits, patience)| Forced::Batches { may_use_bits, patience }),
        (0..9_usize, patience())
            .prop_map(|(core_size, patience)| Forced::SweptCore { core_size, patience }),
    ];
    let first_lane = prop::sample::select(vec![None, Some(1), Some(1), Some(2), Some(4), Some(8)]);
    (prop::sample::select(Simd::all()), forced, first_lane).prop_map(
        |(simd, forced, first_lane)| (forced, Tuning { simd, first_lane, ..forced.tuning() }),
    )
}

/// Each instruction set with each vector method.
fn vector_tunings(core_size: usize) -> impl Iterator<Item = Tuning> {
    Simd::all().into_iter().flat_map(move |simd| {
        [Forced::Dense, Forced::Elimination { core_size }]
            .map(|forced| Tuning { simd, ..forced.tuning() })
    })
}

/// Graphs of up to `max_nodes` nodes. A third are acyclic, so that negative edges survive.
fn graphs<W: Weight + std::fmt::Debug>(
    max_nodes: usize,
    weights: impl Strategy<Value = W> + Clone,
) -> impl Strategy<Value = Graph<W>> {
    (1..=max_nodes, 0..3).prop_flat_map(move |(size, shape)| {
        let order = Just((0..size).collect::<Vec<_>>()).prop_shuffle();
        (prop::collection::vec((0..size, 0..size, weights.clone()), 0..=3 * size), order).prop_map(
            move |(edges, order)| {
                let kept = edges
                    .into_iter()
                    .filter(|(from, to, _)| shape > 0 || order[*from] < order[*to]);
                Graph::from_edges(size, kept).unwrap()
            },
        )
    })
}

fn solve<W: Weight>(graph: &Graph<W>, tuning: Tuning) -> Result<ShortestPaths<W>, Error> {
    crate::all_pairs::solve::solve_tuned(graph, None, tuning, &Progress::default())
}

/// The distance and the route of a pair, by one of the calls that a sparse graph has for it.
type Asker<W> = Box<dyn Fn(usize, usize) -> Result<Option<(W, Vec<usize>)>, Error>>;

/// A router that was prepared at once, one that was edited into the graph, and the graph's own searches.
fn askers<W: Weight>(graph: &Graph<W>) -> [Result<Asker<W>, Error>; 3] {
    let of_router = |router: Router<W>| -> Asker<W> {
        Box::new(move |from, to| Ok(router.distance(from, to)?.zip(router.path(from, to)?)))
    };
    let (sparse, edges) = (graph.to_sparse().unwrap(), graph.edges().collect::<Vec<_>>());
    let edited = sparse.router().and_then(|mut router| {
        edges
            .iter()
            .step_by(2)
            .try_for_each(|&(from, to, _)| router.remove_edge(from, to).map(drop))?;
        edges.into_iter().try_for_each(|(from, to, weight)| router.set_edge(from, to, weight))?;
        Ok(router)
    });
    let router = sparse.router();
    let searched = sparse.search(0..0).map(|_| -> Asker<W> {
        Box::new(move |from, to| Ok(sparse.distance(from, to)?.zip(sparse.path(from, to)?)))
    });
    [router.map(of_router), edited.map(of_router), searched]
}

fn ask_all_pairs<W: Weight>(graph: &Graph<W>, paths: &ShortestPaths<W>) -> Asker<W> {
    let (graph, paths) = (graph.clone(), paths.clone());
    Box::new(move |from, to| {
        let found =
            paths.distance(from, to).inspect(|_| drop(oracle::route(&graph, &paths, from, to)));
        assert_eq!(found.is_some(), paths.path(from, to).is_some());
        Ok(found.zip(paths.path(from, to)))
    })
}

/// A fixed stream of pseudo-random numbers below `bound`.
fn numbers(seed: u64) -> impl FnMut(usize) -> usize {
    let mut random = fastrand::Rng::with_seed(seed);
    move |bound| random.usize(..bound)
}
