//! `SparseGraph::distance_matrix`.

use gridpaths::{Error, Graph, SparseGraph};

use crate::{complete, scramble, stopping_at, street_edges};

#[test]
fn it_has_the_distances_of_floyd_warshall() {
    let tilt = |node: usize| i64::from(scramble(node, 0) % 500);
    let weight =
        |from: usize, to: usize| i64::from(scramble(from, to) % 90) + tilt(from) - tilt(to);
    // The last nodes have no edge.
    let streets =
        |side: usize| Graph::from_edges(side * side + 3, street_edges(side, weight)).unwrap();
    for graph in [Graph::default(), streets(3), streets(14), complete(140, weight)] {
        let matrix = graph.to_sparse().unwrap().distance_matrix(i64::MAX).unwrap();
        assert_eq!((matrix.rows(), matrix.cols()), (graph.node_count(), graph.node_count()));
        assert_eq!(matrix.into_vec(), graph.floyd_warshall().unwrap().to_flat(i64::MAX));
    }
}

#[test]
fn only_an_undirected_graph_has_the_same_bits_both_ways() {
    let weight = |from: usize, to: usize| f64::from(scramble(from, to) % 90) / 7.0;
    let one_way = SparseGraph::from_edges(400, street_edges(20, weight)).unwrap();
    let is_symmetric = |graph: &SparseGraph<f64>| {
        let (matrix, paths) = (
            graph.distance_matrix(-1.0).unwrap(),
            graph.to_graph().unwrap().floyd_warshall().unwrap(),
        );
        assert!(
            matrix
                .iter()
                .zip(paths.to_flat(-1.0))
                .all(|(ours, theirs)| (ours - theirs).abs() < 1e-9)
        );
        (0..400).all(|from| (0..from).all(|to| matrix[(from, to)] == matrix[(to, from)]))
    };
    assert!(is_symmetric(&one_way.to_undirected().unwrap()));
    assert!(!is_symmetric(&one_way));
}

#[test]
fn it_fails_as_floyd_warshall_does() {
    for size in [3, 300] {
        let ring = |weight: i8| {
            let edges = (0..size).map(|from| (from, (from + 1) % size, weight));
            SparseGraph::from_edges(size, edges).unwrap()
        };
        let labelled = ring(-1).with_labels((0..size).map(|node| format!("stop {node}"))).unwrap();
        assert!(labelled.distance_matrix(0).unwrap_err().to_string().contains("stop 1"));
        assert!(matches!(ring(100).distance_matrix(0), Err(Error::Overflow { .. })));
        assert_eq!(
            ring(0).with_progress(stopping_at(0.0).0).distance_matrix(0),
            Err(Error::Cancelled)
        );
    }
    let huge = SparseGraph::<f64>::from_edges(10_000_000, [(0, 1, 1.0)]).unwrap();
    assert!(matches!(huge.distance_matrix(0.0), Err(Error::TooLarge { .. })));
}
