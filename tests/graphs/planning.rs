//! What the planner picks, and that threads change nothing.

use std::sync::atomic::{AtomicUsize, Ordering};

use gridpaths::Distance::{Finite, Unbounded, Unreachable};
use gridpaths::{Graph, Method, SparseGraph, Weight};

use crate::{complete, islands, scramble, street_edges, streets};

fn plan_of<W: Weight>(graph: &Graph<W>) -> (Method, &'static str) {
    let plan = graph.floyd_warshall().unwrap().plan();
    (plan.method, plan.lane)
}

fn below(bound: u32) -> impl Fn(usize, usize) -> i32 {
    move |from, to| (scramble(from, to) % bound).cast_signed() + 1
}

#[test]
fn the_lane_comes_from_the_data() {
    assert_eq!(plan_of(&complete(130, below(254))), (Method::Dense, "u8"));
    assert_eq!(
        plan_of(&complete(130, |from, to| f64::from(below(254)(from, to)))),
        (Method::Dense, "u8")
    );
    assert_eq!(plan_of(&complete(130, |_, _| 255)), (Method::Dense, "u16"));
    assert_eq!(plan_of(&complete(130, |_, _| 65_535)), (Method::Dense, "u32"));
    assert_eq!(plan_of(&complete(130, |_, _| 1e10)), (Method::Dense, "f64"));
    assert_eq!(plan_of(&complete(130, |_, _| 0.5)), (Method::Dense, "f64"));
    assert_eq!(
        plan_of(&complete(130, |from, to| if (from, to) == (0, 1) { -0.25 } else { 1.5 })),
        (Method::Dense, "u8")
    );
    let tilt = |node: usize| below(1_000_000)(node, 0);
    assert_eq!(
        plan_of(&complete(130, |from, to| below(100)(from, to) + tilt(to) - tilt(from))),
        (Method::Dense, "u8")
    );
}

#[test]
fn heavy_edges_that_no_path_uses_do_not_widen_the_lane() {
    assert_eq!(plan_of(&complete(256, below(500_000))), (Method::Dense, "u16"));
    let signed = complete(256, |from, to| match (from, to) {
        (0, 1) => -1,
        (5, 9) => i64::MAX,
        _ => 7,
    });
    assert_eq!(plan_of(&signed).1, "u8");
    assert_eq!(plan_of(&streets(30, |_, _| 1)).1, "u8");
    assert_eq!(plan_of(&streets(30, |_, _| 5)).1, "u16");
}

#[test]
fn the_method_comes_from_the_shape() {
    let roads = streets(30, below(1000)).floyd_warshall().unwrap().plan();
    assert!(roads.method == Method::Elimination && roads.core_size < 450, "{roads}");
    let couples = Graph::from_edges(900, (0..900).map(|node| (node, node ^ 1, 1))).unwrap();
    assert_eq!(plan_of(&couples).0, Method::Search);
    assert_eq!(plan_of(&islands(600, 20)).0, Method::Pieces);
}

#[test]
fn streamed_rows_of_a_street_grid_are_its_city_block_distances() {
    let side = 40;
    let graph = SparseGraph::from_edges(side * side, street_edges(side, |_, _| 1)).unwrap();
    for sources in [0..3, 700..1100] {
        let rows = AtomicUsize::new(0);
        let check = |from: usize, row: &gridpaths::Row<i32>| {
            let blocks = |to: usize| {
                i32::try_from((from / side).abs_diff(to / side) + (from % side).abs_diff(to % side))
                    .ok()
            };
            assert!(row.iter().eq((0..side * side).map(blocks)));
            rows.fetch_add(1, Ordering::Relaxed);
        };
        graph.for_each_row(sources.clone(), check).unwrap();
        assert_eq!(rows.into_inner(), sources.len());
    }
}

#[test]
fn any_thread_count_gives_the_same_bits_and_paths() {
    let weight = |from: usize, to: usize| f64::from(scramble(from, to)) / 7.0;
    for graph in [complete(160, weight), streets(20, weight)] {
        let [one, five] = [1, 5].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| graph.floyd_warshall().unwrap())
        });
        assert!(one == five);
        assert!((0..graph.node_count()).all(|to| one.path(7, to) == five.path(7, to)));
    }
}

#[test]
fn islands_can_be_bridged_later_and_flooded_by_a_cycle() {
    let mut graph = islands(600, 20);
    let mut paths = graph.floyd_warshall().unwrap();
    assert!(
        paths
            .row(45)
            .reachable()
            .eq((5..600).step_by(20).map(|to| (to, if to == 45 { 0 } else { 1000 })))
    );
    paths.add_edge(25, 7, 3).unwrap();
    graph.add_edge(25, 7, 3).unwrap();
    assert!(paths == graph.floyd_warshall().unwrap());
    assert_eq!(
        (paths.distance(45, 587), paths.path(45, 587)),
        (Some(2003), Some(vec![45, 25, 7, 587]))
    );

    // 1 leads to 2 both past a cycle at 0 and around it, and to 4 only around it.
    let edges = [(0, 0, -1), (1, 0, 5), (0, 2, 5), (1, 3, 5), (3, 2, 5), (3, 4, 7)];
    let paths =
        gridpaths::floyd_warshall_with_cycles(&Graph::from_edges(100, edges).unwrap()).unwrap();
    assert_eq!(
        [2, 3, 4, 5].map(|to| paths.distance(1, to)),
        [Unbounded, Finite(5), Finite(12), Unreachable]
    );
}
