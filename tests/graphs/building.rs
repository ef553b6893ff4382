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
    assert!(matches!(
        SparseGraph::<i32>::from_edges(usize::MAX, None::<(_, _, i32)>),
        Err(Error::TooLarge { .. })
    ));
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

#[test]
fn nodes_and_edges_may_come_by_value_or_by_reference() -> Result<(), Error> {
    let (edges, nodes) = (vec![(0, 1, 5), (1, 2, 2)], vec![0, 2]);
    let graph = SparseGraph::from_edges(3, &edges)?;
    assert_eq!(graph.to_graph()?, Graph::from_edges(3, &edges)?);
    assert_eq!(graph.search(&nodes)?.source(1), Some(0));
    let router = graph.router()?;
    assert_eq!(router.table(0..3, 0..3)?[(0, 2)], Some(7));
    assert_eq!(router.table(&nodes, [2])?, router.table(nodes, &[2])?);
    Ok(())
}

#[test]
fn every_graph_with_labels_takes_the_same_keys() -> Result<(), Error> {
    let (well, tap) = ("well".to_owned(), "tap".to_owned());
    let edges = [(well.clone(), "tank".to_owned(), 9), ("tank".to_owned(), tap.clone(), 4)];
    let mut matrix = gridpaths::NamedGraph::from_edges(&edges)?;
    matrix.add_edge(&well, "tap", 6)?;
    let (paths, widest, lists) =
        (matrix.floyd_warshall()?, matrix.widest_paths()?, matrix.to_sparse()?);
    assert_eq!(
        [paths.distance("well", &tap)?, lists.distance("well", &tap)?, widest.width("well", &tap)?],
        [Some(6); 3]
    );
    assert_eq!(widest.path(well.clone(), "tap")?, Some(vec![well, tap]));
    assert_eq!(
        lists.router()?.table(lists.labels(), ["tap"])?.as_slice(),
        [Some(6), Some(4), Some(0)]
    );

    for unknown in [paths.distance("sea", "tap"), widest.width("tap", "sea")] {
        assert_eq!(unknown.unwrap_err().to_string(), r#"no node is labelled "sea""#);
    }
    Ok(())
}

#[test]
fn static_labels_are_edited_by_a_string_that_lives_less_long() {
    fn close(graph: &mut gridpaths::NamedGraph<&'static str, i32>, name: &str) -> Option<i32> {
        graph.remove_edge(&name.to_owned(), "b").unwrap()
    }
    let mut graph = gridpaths::NamedGraph::from_edges([("a", "b", 4)]).unwrap();
    assert_eq!((close(&mut graph, "a"), graph.edge_count()), (Some(4), 0));
}
