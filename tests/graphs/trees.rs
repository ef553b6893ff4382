//! The edges of a search tree, and their numbers.

use gridpaths::{Error, SearchTree, SparseGraph, Weight};

use crate::scramble;

/// Asserts that each node comes after its parent, by the numbered edge, which adds up to its distance.
fn assert_edges(tree: &SearchTree<i64>, edges: &[(usize, usize, i64)], is_toward: bool) {
    let mut seen = Vec::new();
    for (node, distance) in tree.reached() {
        assert_eq!(tree.parent(node).is_some(), tree.parent_edge(node).is_some());
        if let Some((parent, edge)) = tree.parent(node).zip(tree.parent_edge(node)) {
            let (from, to) = if is_toward { (node, parent) } else { (parent, node) };
            assert_eq!(edges[edge], (from, to, distance - tree.distance(parent).unwrap()));
            assert!(seen.contains(&parent));
        } else {
            assert_eq!((tree.source(node), distance), (Some(node), 0));
        }
        seen.push(node);
    }
}

#[test]
fn each_node_has_the_edge_that_it_was_reached_by() -> Result<(), Error> {
    for seed in 0..60 {
        let pick =
            |edge: usize, field: usize, bound: u32| scramble(seed * 100 + edge, field) % bound;
        let tilt = |node: usize| i64::from(pick(node, 3, 9)) * i64::from(seed % 2 == 1);
        let edge = |edge: usize| {
            let (from, to) = (pick(edge, 0, 9) as usize, pick(edge, 1, 9) as usize);
            (from, to, i64::from(pick(edge, 2, 4)) + tilt(from) - tilt(to))
        };
        let edges: Vec<_> = (0..30).map(edge).collect();
        let graph = SparseGraph::from_edges(10, &edges)?;
        let tree = graph.search([0, 1])?;
        assert_eq!((tree.parent(9), tree.parent_edge(9)), (None, None));
        assert_edges(&tree, &edges, false);
        assert_edges(&graph.search_toward([2])?, &edges, true);
        if seed % 2 == 0 {
            let back = edges.iter().map(|&(from, to, weight)| (to, from, weight));
            let both: Vec<_> = edges.iter().copied().chain(back).collect();
            assert_edges(&graph.to_undirected()?.search([3])?, &both, false);
        }
    }
    Ok(())
}

#[test]
fn a_custom_weight_has_its_edges_too() -> Result<(), Error> {
    #[derive(Clone, PartialEq, PartialOrd)]
    struct Toll(i8);

    impl Weight for Toll {
        fn zero() -> Self {
            Self(0)
        }

        fn checked_add(&self, other: &Self) -> Option<Self> {
            self.0.checked_add(other.0).map(Self)
        }
    }

    let edges = [("b", "c", 3), ("a", "b", 9), ("b", "c", -2), ("a", "c", 5), ("a", "b", 4)];
    let tree = SparseGraph::from_named_edges(edges.map(|(from, to, toll)| (from, to, Toll(toll))))?
        .search(["a"])?;
    assert_eq!(
        (tree.parent("c")?, tree.parent_edge("c")?, tree.parent_edge("b")?),
        (Some("b"), Some(2), Some(4))
    );
    assert!(tree.parent_edge("d").is_err());
    Ok(())
}

#[test]
fn an_infinite_edge_takes_up_a_number() -> Result<(), Error> {
    let graph =
        SparseGraph::from_edges(3, [(0, 2, f64::INFINITY), (1, 0, 2.0), (1, 2, f64::INFINITY)])?;
    assert_eq!(graph.search([1])?.parent_edge(0), Some(1));
    assert_eq!(graph.to_undirected()?.search([0])?.parent_edge(1), Some(3 + 1));
    Ok(())
}
