//! A weight with its own addition, which rounds in the first of two parts.

use std::sync::atomic::{AtomicUsize, Ordering};

use gridpaths::{Graph, ShortestPaths, SparseGraph, Weight};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

const MANY: u64 = if cfg!(debug_assertions) { 2500 } else { 10_000 };

/// A length and a number of legs.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Trip(pub f64, pub u32);

impl Weight for Trip {
    fn zero() -> Self {
        Self(0.0, 0)
    }

    fn checked_add(&self, other: &Self) -> Option<Self> {
        Some(Self(self.0 + other.0, self.1 + other.1))
    }
}

/// Small graphs in tenths, where many routes tie up to rounding. Every cycle is clearly positive.
fn solved_graphs(count: u64) -> impl Iterator<Item = (Graph<Trip>, ShortestPaths<Trip>)> {
    let mut runner = TestRunner::deterministic();
    let parts = (
        3..9_usize,
        any::<bool>(),
        prop::array::uniform8(0..9),
        prop::collection::vec((0..840_usize, 0..840_usize, 1..9), 4..24),
    );
    (0..count).map(move |_| {
        let (size, is_signed, heights, edges) = parts.new_tree(&mut runner).unwrap().current();
        let edges = edges.into_iter().map(|(from, to, tenths)| {
            let (from, to) = (from % size, to % size);
            let climb = if is_signed { heights[from] - heights[to] } else { 0 };
            (from, to, Trip(f64::from(tenths + climb) / 10.0, 1))
        });
        let graph = Graph::from_edges(size, edges).unwrap();
        let paths = graph.floyd_warshall().unwrap();
        (graph, paths)
    })
}

fn assert_routes_weigh_their_distances(graph: &Graph<Trip>, paths: &ShortestPaths<Trip>) {
    for from in 0..graph.node_count() {
        for (to, distance) in paths.row(from).reachable() {
            let route = paths.path(from, to).unwrap();
            let legs = route.windows(2).rev().map(|ends| graph.edge(ends[0], ends[1]).unwrap());
            let sum = legs.fold(Trip::zero(), |rest, leg| leg.checked_add(&rest).unwrap());
            assert_eq!(sum, distance, "{route:?} in {:?}", graph.edges().collect::<Vec<_>>());
        }
    }
}

#[test]
fn a_route_has_the_legs_that_its_distance_counts() {
    let edges = [(0, 2, -0.3), (2, 1, -0.1), (3, 1, 0.3), (2, 3, -0.4)];
    let graph = Graph::from_edges(4, edges.map(|(from, to, km)| (from, to, Trip(km, 1)))).unwrap();
    assert_routes_weigh_their_distances(&graph, &graph.floyd_warshall().unwrap());
    solved_graphs(MANY)
        .for_each(|(graph, paths)| assert_routes_weigh_their_distances(&graph, &paths));
}

#[cfg(feature = "serde")]
#[test]
fn a_result_loads_back_with_the_same_distances_and_with_routes_that_weigh_them() {
    for (graph, paths) in solved_graphs(MANY) {
        let json = serde_json::to_string(&paths).unwrap();
        let loaded: ShortestPaths<Trip> = serde_json::from_str(&json).expect(&json);
        assert_eq!(
            serde_json::to_value(&loaded).unwrap()["distances"],
            serde_json::to_value(&paths).unwrap()["distances"]
        );
        assert_routes_weigh_their_distances(&graph, &loaded);
        let binary: ShortestPaths<Trip> =
            postcard::from_bytes(&postcard::to_allocvec(&paths).unwrap()).unwrap();
        assert_eq!(
            serde_json::to_string(&binary).unwrap(),
            serde_json::to_string(&loaded).unwrap()
        );
    }
}

#[cfg(feature = "serde")]
#[test]
fn a_result_that_was_added_up_in_another_order_loads_whole_unless_it_is_damaged() {
    let json = r#"{"version":1,"distances":[[[0.0,0],null,null,null],
        [[0.8999999999999999,2],[0.0,0],[0.6,1],null],[[0.3,1],null,[0.0,0],null],
        [[1.0,3],[0.1,1],[0.7,2],[0.0,0]]],"route_edges":[[1,2],[2,0],[3,1]]}"#;
    let paths: ShortestPaths<Trip> = serde_json::from_str(json).unwrap();
    assert_eq!(
        (paths.distance(3, 0), paths.path(3, 0)),
        (Some(Trip(1.0, 3)), Some(vec![3, 1, 2, 0]))
    );
    for damage in ["[1.1,3]", "[1.0,4]"] {
        assert!(
            serde_json::from_str::<ShortestPaths<Trip>>(&json.replace("[1.0,3]", damage)).is_err()
        );
    }
}

#[cfg(feature = "serde")]
#[test]
fn version_2_of_a_stored_result_loads() {
    let json = include_str!("../files/fixtures/shortest_paths_v2.json");
    let paths: ShortestPaths<Trip> = serde_json::from_str(json).unwrap();
    assert_eq!(paths.distance(0, 3), Some(Trip(0.6 - 0.4, 3)));
    assert_eq!(paths.path(0, 3), Some(vec![0, 1, 2, 3]));
    let stored: serde_json::Value = serde_json::from_str(json).unwrap();
    assert_eq!(serde_json::to_value(&paths).unwrap()["distances"], stored["distances"]);
}

#[test]
fn of_parallel_edges_a_search_adds_up_the_lightest() {
    for (graph, paths) in solved_graphs(3000) {
        let heavier =
            graph.edges().map(|(from, to, Trip(km, legs))| (from, to, Trip(km + 1.0, legs)));
        let sparse =
            SparseGraph::from_edges(graph.node_count(), graph.edges().chain(heavier)).unwrap();
        let is_right = |from: usize, row: &gridpaths::Row<Trip>| {
            for (to, Trip(km, _)) in row.reachable() {
                assert!((km - paths.distance(from, to).unwrap().0).abs() < 1e-9);
            }
        };
        sparse.for_each_row(0..graph.node_count(), is_right).unwrap();
    }
}

#[test]
fn one_source_of_an_acyclic_graph_takes_a_few_steps_for_each_edge() {
    static STEPS: AtomicUsize = AtomicUsize::new(0);

    #[derive(Clone, Debug, PartialEq, PartialOrd)]
    struct Counted(f64);

    impl Weight for Counted {
        fn zero() -> Self {
            Self(0.0)
        }

        fn checked_add(&self, other: &Self) -> Option<Self> {
            STEPS.fetch_add(1, Ordering::Relaxed);
            Some(Self(self.0 + other.0))
        }
    }

    // All routes tie, so only the last places tell them apart.
    let size = 5000;
    let edges = (0..size - 3).flat_map(|from| {
        [(1, -0.1), (2, -0.2), (3, -0.3)].map(|(ahead, km)| (from, from + ahead, Counted(km)))
    });
    let graph = SparseGraph::from_edges(size, edges).unwrap();
    graph
        .for_each_row([0], |_, row| assert!((row.get(4000).unwrap().0 + 400.0).abs() < 1e-9))
        .unwrap();
    let steps = STEPS.load(Ordering::Relaxed);
    assert!(steps < 20 * 3 * size, "{steps}");
}
