//! Preparing a router.

#[path = "../common/roads.rs"]
mod roads;

use gridpaths::SparseGraph;

use crate::{alone, peak_of};

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn a_million_nodes_of_roads_take_under_a_gibibyte_with_their_graph() {
    let _turn = alone();
    let ((router, graph), bytes) = peak_of(|| {
        let graph = SparseGraph::from_edges(1_000_000, roads::towns(40, 25)).unwrap();
        (graph.router().unwrap(), graph)
    });
    println!("{} MiB at the peak", bytes >> 20);
    assert!(bytes < 1 << 30);
    assert!(format!("{router:?}").contains("has_hierarchy: true"));
    let tree = graph.search([500_300]).unwrap();
    assert!(tree.reached().count() > 900_000);
    for (to, distance) in tree.reached().step_by(997) {
        assert_eq!(router.distance(500_300, to), Ok(Some(distance)));
    }
}
