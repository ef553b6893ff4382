//! Small graphs, each of which shows a fault that users have met in another library.

use gridpaths::Distance::{Finite, Unbounded, Unreachable};
use gridpaths::{Error, Graph, Place, Weight, floyd_warshall_with_cycles, widest_paths};

fn graph<W: Weight, const EDGES: usize>(
    nodes: usize,
    edges: [(usize, usize, W); EDGES],
) -> Graph<W> {
    Graph::from_edges(nodes, edges).unwrap()
}

/// Asserts the distances, written as rows with `-` for no path, and that each path adds up to them.
fn assert_distances<W: Weight + Copy + Into<f64>>(graph: &Graph<W>, table: &str) {
    let paths = graph.floyd_warshall().unwrap();
    let cells: Vec<&str> = table.split_whitespace().filter(|&cell| cell != "/").collect();
    let size = graph.node_count();
    assert_eq!((paths.node_count(), cells.len()), (size, size * size));
    for (index, cell) in cells.into_iter().enumerate() {
        let (from, to) = (index / size, index % size);
        let weigh = |path: Vec<usize>| {
            path.windows(2).map(|edge| graph.edge(edge[0], edge[1]).unwrap().into()).sum()
        };
        for found in [paths.distance(from, to).map(W::into), paths.path(from, to).map(weigh)] {
            match (found, cell.parse::<f64>()) {
                (Some(found), Ok(expected)) => {
                    assert!((found - expected).abs() < 1e-14, "{from} -> {to} is {found}");
                }
                (found, _) => assert_eq!((found, cell), (None, "-")),
            }
        }
    }
}

fn cycle_of(graph: &Graph<i32>) -> Vec<usize> {
    match graph.floyd_warshall() {
        Err(Error::NegativeCycle { cycle, .. }) => cycle,
        other => panic!("expected a cycle, got {other:?}"),
    }
}

#[test]
fn neg_edge_unreachable() {
    assert_distances(&graph(4, [(2, 3, -7), (0, 1, 4)]), "0 4 - - / - 0 - - / - - 0 -7 / - - - 0");
}

#[test]
fn sentinel_plus_positive() {
    assert_distances(&graph(3, [(1, 2, 6)]), "0 - - / - 0 6 / - - 0");
}

#[test]
fn true_overflow() {
    let error = graph::<u8, _>(3, [(0, 1, 200), (1, 2, 100)]).floyd_warshall().unwrap_err();
    assert!(matches!(error, Error::Overflow { at: Place::Pair { from: 0, to: 2 }, .. }));
}

#[test]
fn harmless_overflow() {
    assert_distances(
        &graph(3, [(0, 1, 2_147_483_642), (1, 2, 2_147_483_642), (0, 2, 9)]),
        "0 2147483642 9 / - 0 2147483642 / - - 0",
    );
}

#[test]
fn weight_equals_max() {
    assert_distances(&graph::<u8, _>(2, [(0, 1, 255)]), "0 255 / - 0");
}

#[test]
fn neg_self_loop() {
    let graph = graph(4, [(0, 1, 900), (1, 1, -2), (1, 2, 3), (0, 2, 1), (3, 0, 5)]);
    assert_eq!(cycle_of(&graph), [1]);
    let paths = floyd_warshall_with_cycles(&graph).unwrap();
    let nodes = [0, 1, 2, 3];
    let expected = [
        [Finite(0), Unbounded, Unbounded, Unreachable],
        [Unreachable, Unbounded, Unbounded, Unreachable],
        [Unreachable, Unreachable, Finite(0), Unreachable],
        [Finite(5), Unbounded, Unbounded, Finite(0)],
    ];
    assert_eq!(nodes.map(|from| nodes.map(|to| paths.distance(from, to))), expected);
}

#[test]
fn pos_self_loop() {
    assert_distances(&graph(3, [(0, 1, 4), (1, 1, 9), (1, 2, 2)]), "0 4 6 / - 0 2 / - - 0");
}

#[test]
fn self_distance_no_edges() {
    assert_distances(&graph::<i32, _>(2, []), "0 - / - 0");
}

#[test]
fn parallel_edges() {
    assert_distances(
        &graph(3, [(0, 1, 3), (0, 1, 11), (1, 2, 8), (1, 2, 2)]),
        "0 3 5 / - 0 2 / - - 0",
    );
}

#[test]
fn undirected() {
    assert_distances(
        &graph(3, [(1, 0, 4), (1, 2, 6), (0, 1, 4), (2, 1, 6)]),
        "0 4 10 / 4 0 6 / 10 6 0",
    );
}

#[test]
fn asymmetric() {
    assert_distances(&graph(3, [(0, 1, 2), (1, 2, 5)]), "0 2 7 / - 0 5 / - - 0");
}

#[test]
fn zero_weight_edge() {
    assert_distances(&graph(3, [(0, 1, 0.0), (1, 2, 4.0), (0, 2, 9.0)]), "0 0 4 / - 0 4 / - - 0");
}

#[test]
fn zero_cycle_not_negative() {
    assert_distances(&graph(3, [(0, 1, 4), (1, 2, -1), (2, 0, -3)]), "0 4 3 / -4 0 -1 / -3 1 0");
}

#[test]
fn float_false_cycle() {
    assert_distances(
        &graph(4, [(0, 1, 0.3), (1, 2, 0.6), (2, 3, -0.3), (3, 0, -0.6)]),
        "0 0.3 0.9 0.6 / -0.3 0 0.6 0.3 / -0.9 -0.6 0 -0.3 / -0.6 -0.3 0.3 0",
    );
}

#[test]
fn decimal_zero_binary_negative() {
    assert_distances(
        &graph(3, [(0, 1, 0.2), (1, 2, 0.7), (2, 0, -0.9)]),
        "0 0.2 0.9 / -0.2 0 0.7 / -0.9 -0.7 0",
    );
}

#[test]
fn nan_weight() {
    let error = Graph::from_edges(3, [(0, 1, f64::NAN), (1, 2, 1.0)]).unwrap_err();
    assert!(matches!(error, Error::InvalidWeight { at: Place::Edge { from: 0, to: 1 }, .. }));
}

#[test]
fn neg_cycle_partial() {
    let graph = graph(6, [(0, 1, 3), (1, 2, 1), (2, 1, -4), (2, 3, 2), (0, 4, 7), (5, 4, 1)]);
    assert_eq!(cycle_of(&graph), [1, 2]);
    let paths = floyd_warshall_with_cycles(&graph).unwrap();
    let nodes = [0, 1, 2, 3, 4, 5];
    let expected = [
        [Finite(0), Unbounded, Unbounded, Unbounded, Finite(7), Unreachable],
        [Unreachable, Unbounded, Unbounded, Unbounded, Unreachable, Unreachable],
        [Unreachable, Unbounded, Unbounded, Unbounded, Unreachable, Unreachable],
        [Unreachable, Unreachable, Unreachable, Finite(0), Unreachable, Unreachable],
        [Unreachable, Unreachable, Unreachable, Unreachable, Finite(0), Unreachable],
        [Unreachable, Unreachable, Unreachable, Unreachable, Finite(1), Finite(0)],
    ];
    assert_eq!(nodes.map(|from| nodes.map(|to| paths.distance(from, to))), expected);
}

#[test]
fn long_path_order() {
    assert_distances(
        &graph(5, [(3, 0, 1), (0, 4, 1), (4, 1, 1), (1, 2, 1), (3, 2, 9), (0, 1, 5)]),
        "0 2 3 - 1 / - 0 1 - - / - - 0 - - / 1 3 4 0 2 / - 1 2 - 0",
    );
}

#[test]
fn disconnected_not_zero() {
    assert_distances(
        &graph(4, [(0, 1, 2), (2, 3, 5), (1, 0, 2), (3, 2, 5)]),
        "0 2 - - / 2 0 - - / - - 0 5 / - - 5 0",
    );
}

#[test]
fn widest() {
    let paths =
        widest_paths(&graph(4, [(0, 1, 9), (1, 3, 4), (0, 2, 6), (2, 3, 7), (0, 3, 2)])).unwrap();
    let nodes = [0, 1, 2, 3];
    assert_eq!(
        nodes.map(|from| nodes.map(|to| paths.width(from, to))),
        [
            [None, Some(9), Some(6), Some(6)],
            [None, None, None, Some(4)],
            [None, None, None, Some(7)],
            [None, None, None, None]
        ]
    );
}

#[test]
fn incremental() {
    let graph = graph(4, [(0, 1, 5), (1, 2, 5), (2, 3, 5)]);
    assert_distances(&graph, "0 5 10 15 / - 0 5 10 / - - 0 5 / - - - 0");
    let mut paths = graph.floyd_warshall().unwrap();
    paths.add_edge(0, 2, 1).unwrap();
    assert_eq!(paths.to_flat(-1), [0, 5, 1, 6, -1, 0, 5, 10, -1, -1, 0, 5, -1, -1, -1, 0]);
}

#[test]
fn empty_graph() {
    assert_distances(&graph::<i32, _>(0, []), "");
}

#[test]
fn blocked_zero_cycle_next_hop() {
    assert_distances(
        &graph(5, [(1, 3, 0), (1, 4, 1), (3, 1, 0), (4, 2, 0)]),
        "0 - - - - / - 0 1 0 1 / - - 0 - - / - 0 1 0 1 / - - 0 - 0",
    );
}
