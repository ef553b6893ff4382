//! Building graphs, and what bad input is told.

use gridpaths::{Error, Graph, SparseGraph};

fn message<T: std::fmt::Debug>(result: Result<T, Error>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn edges_can_be_lightened_overwritten_and_removed() {
    let mut graph =
        Graph::from_edges(3, [(0, 1, 5.0), (0, 1, 7.0), (1, 1, 0.0), (2, 0, f64::INFINITY)])
            .unwrap();
    assert!(graph.edges().eq([(0, 1, 5.0), (1, 1, 0.0)]));
    graph.add_edge(0, 1, f64::INFINITY).unwrap();
    assert!(graph.set_edge(0, 1, f64::NAN).is_err());
    assert_eq!(graph.edge(0, 1), Some(5.0));
    graph.set_edge(0, 1, 9.0).unwrap();
    assert_eq!((graph.edge(0, 1), graph.edge_count()), (Some(9.0), 2));
    graph.set_edge(0, 1, f64::INFINITY).unwrap();
    assert_eq!((graph.remove_edge(1, 1), graph.edge_count()), (Some(0.0), 0));
    assert_eq!((graph.edge_count(), graph.edges().next()), (0, None));
    assert_ne!(graph, Graph::default());
}

#[test]
fn a_removed_edge_leaves_no_trace_in_the_result() {
    let mut graph = Graph::from_edges(2, [(0, 1, -4), (1, 1, -1)]).unwrap();
    graph.remove_edge(1, 1);
    assert_eq!(graph.floyd_warshall().unwrap().to_flat(99), [0, -4, 99, 0]);
}

#[test]
fn errors_name_their_cause() {
    assert_eq!(
        message(Graph::from_edges(2, [(0, 5, 1)])),
        "node 5 is out of range for a graph of 2 nodes"
    );
    assert_eq!(
        message(Graph::from_edges(2, [(1, 0, f64::NEG_INFINITY)])),
        "the weight of edge 1 -> 0 is NaN or negative infinity"
    );
    assert_eq!(
        message(Graph::from_rows([vec![None, Some(1)], vec![Some(1)]])),
        "row 1 has length 1, but should have length 2"
    );
    assert_eq!(
        message(Graph::from_rows([[Some(1), Some(2)]])),
        "row 0 has length 2, but should have length 1"
    );
    let solve = |edges: [(usize, usize, i32); 2]| {
        message(Graph::from_edges(3, edges).unwrap().floyd_warshall())
    };
    assert_eq!(solve([(2, 1, 1), (1, 2, -2)]), "negative cycle: 1 -> 2 -> 1");
    assert_eq!(
        solve([(0, 1, i32::MAX), (1, 2, 1)]),
        "the result for the pair 0 -> 2 overflows its number type; use a wider one"
    );
    let sparse = SparseGraph::from_edges(2, [(0, 1, 1)]).unwrap();
    assert_eq!(
        message(sparse.for_each_row([0, 2], |_, _| panic!("no row comes first"))),
        "node 2 is out of range for a graph of 2 nodes"
    );
}

#[test]
fn sizes_past_the_limits_are_refused_with_their_bytes() {
    const { assert!(Graph::<u8>::MAX_NODES >= 65_536 && SparseGraph::<u8>::MAX_NODES >= 10_000_000) };
    assert_eq!(
        message(Graph::<u8>::new(1_000_000)),
        "a graph of 1000000 nodes, past the limit of 131072 (a SparseGraph needs no matrix), is too large: it needs 1125000000000 bytes"
    );
    assert!(matches!(Graph::<i128>::new(usize::MAX), Err(Error::TooLarge { .. })));
    assert!(matches!(SparseGraph::<i32>::from_edges(usize::MAX, []), Err(Error::TooLarge { .. })));
    assert!(matches!(Graph::<i32>::from_rows(std::iter::repeat([])), Err(Error::TooLarge { .. })));
}

#[test]
#[should_panic(expected = "node 2 is out of range for a graph of 2 nodes")]
fn looking_up_a_missing_node_panics() {
    let _ = Graph::<i32>::new(2).unwrap().floyd_warshall().unwrap().distance(0, 2);
}

#[test]
fn the_table_takes_a_precision() {
    let paths = Graph::from_edges(2, [(0, 1, 1.0 / 3.0)]).unwrap().floyd_warshall().unwrap();
    assert_eq!(format!("{paths:.2}"), "  |    0    1\n--+----------\n0 | 0.00 0.33\n1 |    - 0.00");
}
