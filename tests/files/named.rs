//! Nodes known by label.

use std::ops::ControlFlow;

use gridpaths::{Error, Graph, NamedGraph, Place};
use proptest::prelude::*;

#[test]
fn owned_labels_are_looked_up_by_str() -> Result<(), Error> {
    let edges = [("a", "b", 4), ("b", "c", -1), ("a", "c", 9), ("a", "b", 2)];
    let edges = edges.map(|(from, to, weight)| (from.to_owned(), to.to_owned(), weight));
    let paths = NamedGraph::from_edges(edges)?.floyd_warshall()?;
    assert_eq!(paths.distance("a", "c")?, Some(1));
    assert_eq!(paths.path("a", "c")?.unwrap(), ["a", "b", "c"]);
    assert_eq!(paths.path("b", "b")?.unwrap(), ["b"]);
    assert_eq!((paths.distance("c", "a")?, paths.path("c", "a")?), (None, None));
    Ok(())
}

#[test]
fn an_unknown_label_is_named_at_either_end() -> Result<(), Error> {
    let paths = NamedGraph::from_edges([((0, 0), (0, 1), 1_u8)])?.floyd_warshall()?;
    let message = "no node is labelled (7, 7)";
    assert_eq!(paths.distance(&(7, 7), &(0, 1)).unwrap_err().to_string(), message);
    assert_eq!(paths.path(&(0, 0), &(7, 7)).unwrap_err().to_string(), message);
    Ok(())
}

#[test]
fn a_cycle_resolves_to_its_labels() -> Result<(), Error> {
    let edges = [("in", "x", 1), ("x", "y", 1), ("y", "z", 1), ("z", "x", -3)];
    let graph = NamedGraph::from_edges(edges)?;
    let Err(Error::NegativeCycle { cycle, .. }) = graph.floyd_warshall() else {
        panic!("no cycle")
    };
    assert_eq!(graph.labels().resolve(&cycle), ["x", "y", "z"]);
    Ok(())
}

#[test]
fn an_invalid_weight_is_placed_by_order_of_appearance() {
    let result = NamedGraph::from_edges([("a", "b", 1.0), ("c", "a", f64::NAN)]);
    assert!(matches!(result, Err(Error::InvalidWeight { at: Place::Edge { from: 2, to: 0 }, .. })));
}

#[test]
fn the_callback_can_cancel() -> Result<(), Error> {
    let graph = NamedGraph::from_edges((0..300).map(|node| (node, (node + 1) % 300, 1_u32)))?;
    let result = graph.floyd_warshall_with_progress(|_| ControlFlow::Break(()));
    assert_eq!(result.err(), Some(Error::Cancelled));
    Ok(())
}

proptest! {
    #![proptest_config(crate::seeded(100))]

    #[test]
    fn labels_do_not_change_distances(
        edges in prop::collection::vec((0..8_usize, 0..8_usize, 0..50_u32), 0..25),
    ) {
        let mut numbered = Graph::new(8)?;
        for &(a, b, weight) in &edges {
            numbered.add_undirected_edge(a, b, weight)?;
        }
        let expected = numbered.floyd_warshall()?;
        let paths = NamedGraph::from_undirected_edges(edges)?.floyd_warshall()?;
        for from in paths.labels() {
            for to in paths.labels() {
                prop_assert_eq!(paths.distance(from, to)?, expected.distance(*from, *to));
            }
        }
    }
}

#[test]
fn errors_call_nodes_by_their_labels() {
    let message = |edges: [(&str, &str, f32); 2]| {
        NamedGraph::from_edges(edges)
            .and_then(|graph| graph.floyd_warshall())
            .unwrap_err()
            .to_string()
    };
    assert_eq!(
        message([("a", "b", 1.0), ("b", "a", -2.0)]),
        r#"negative cycle: "a" -> "b" -> "a""#
    );
    assert!(message([("a", "b", f32::MAX), ("b", "c", f32::MAX)]).contains(r#"pair "a" -> "c""#));
    assert!(message([("a", "b", 1.0), ("c", "b", f32::NAN)]).contains(r#"edge "c" -> "b""#));
}
