//! Conversion from each of petgraph's graph types.

use gridpaths::{Error, NamedGraph};
use petgraph::algo::dijkstra;
use petgraph::csr::Csr;
use petgraph::graph::{DiGraph, NodeIndex, UnGraph};
use petgraph::graphmap::UnGraphMap;
use petgraph::matrix_graph::DiMatrix;
use petgraph::stable_graph::StableDiGraph;
use petgraph::visit::{EdgeRef, Reversed};
use proptest::prelude::*;

#[test]
fn direction_follows_the_graph() -> Result<(), Error> {
    let edges = [(0, 1, 5), (0, 1, 3), (1, 2, 4)];
    let (first, last) = (NodeIndex::new(0), NodeIndex::new(2));
    let directed = DiGraph::<(), i32>::from_edges(edges);
    let undirected = UnGraph::<(), i32>::from_edges(edges);
    let expected = [(Some(7), None), (None, Some(7)), (Some(7), Some(7))];
    let graphs = [
        NamedGraph::from_petgraph(&directed, |edge| *edge.weight())?,
        NamedGraph::from_petgraph(Reversed(&directed), |edge| *edge.weight())?,
        NamedGraph::from_petgraph(&undirected, |edge| *edge.weight())?,
    ];
    for (graph, expected) in graphs.iter().zip(expected) {
        let paths = graph.floyd_warshall()?;
        assert_eq!((paths.distance(&first, &last)?, paths.distance(&last, &first)?), expected);
    }
    Ok(())
}

#[test]
fn a_graph_map_answers_by_its_own_keys() -> Result<(), Error> {
    let mut map = UnGraphMap::<&str, f64>::from_edges([("a", "b", 0.5), ("c", "b", 0.25)]);
    map.add_node("alone");
    let paths = NamedGraph::from_petgraph(&map, |edge| *edge.weight())?.floyd_warshall()?;
    assert_eq!(paths.path("a", "c")?, Some(vec!["a", "b", "c"]));
    assert_eq!(paths.distance("a", "alone")?, None);
    Ok(())
}

#[test]
fn csr_and_matrix_graphs_convert() -> Result<(), Error> {
    let csr = Csr::<(), u8>::from_sorted_edges(&[(0, 1, 2), (1, 2, 3)]).unwrap();
    let paths = NamedGraph::from_petgraph(&csr, |edge| *edge.weight())?.floyd_warshall()?;
    assert_eq!(paths.distance(&0, &2)?, Some(5));

    let mut matrix = DiMatrix::<(), u8>::new();
    let [gone, a, b] = [(); 3].map(|()| matrix.add_node(()));
    matrix.add_edge(a, b, 6);
    matrix.remove_node(gone);
    let paths = NamedGraph::from_petgraph(&matrix, |edge| *edge.weight())?.floyd_warshall()?;
    assert_eq!((paths.labels().len(), paths.distance(&a, &b)?), (2, Some(6)));
    Ok(())
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn a_stable_graph_with_holes_agrees_with_dijkstra(
        edges in prop::collection::vec((0..10_u32, 0..10_u32, 0..50_u32), 1..40),
        removed in prop::collection::vec(0..10_usize, 1..4),
    ) {
        let mut graph = StableDiGraph::<(), u32>::from_edges(edges);
        for &node in &removed {
            graph.remove_node(NodeIndex::new(node));
        }
        let paths = NamedGraph::from_petgraph(&graph, |edge| *edge.weight())?.floyd_warshall()?;
        prop_assert_eq!(paths.labels().len(), graph.node_count());
        prop_assert!(paths.labels().node(&NodeIndex::new(removed[0])).is_err());
        for from in graph.node_indices() {
            let expected = dijkstra(&graph, from, None, |edge| *edge.weight());
            for to in graph.node_indices() {
                prop_assert_eq!(paths.distance(&from, &to)?, expected.get(&to).copied());
            }
        }
    }
}
