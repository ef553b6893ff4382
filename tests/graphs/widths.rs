//! Which edges count as widths.

use gridpaths::{Graph, NamedGraph, widest_paths};

fn weight_and_width(graph: &Graph<f64>) -> (Option<f64>, Option<f64>) {
    (graph.floyd_warshall().unwrap().distance(0, 1), widest_paths(graph).unwrap().width(0, 1))
}

#[test]
fn of_parallel_edges_the_lightest_is_the_weight_and_the_greatest_the_width() {
    for widths in [[10.0, 100.0, 50.0], [100.0, 50.0, 10.0], [50.0, 10.0, 100.0]] {
        let graph = Graph::from_edges(2, widths.map(|width| (0, 1, width))).unwrap();
        assert_eq!(weight_and_width(&graph), (Some(10.0), Some(100.0)));
        assert_ne!(graph, Graph::from_edges(2, graph.edges()).unwrap());
        let named =
            NamedGraph::from_undirected_edges(widths.map(|width| ("a", "b", width))).unwrap();
        assert_eq!(widest_paths(named.numbered()).unwrap().width(1, 0), Some(100.0));
    }
}

#[test]
fn an_edit_replaces_all_parallel_edges() {
    let parallel = || Graph::from_edges(2, [(0, 1, 10.0), (0, 1, 100.0)]).unwrap();
    let [mut set, mut widened, mut removed] = [(); 3].map(|()| parallel());
    set.set_edge(0, 1, 20.0).unwrap();
    widened.widen_edge(0, 1, 20.0).unwrap();
    removed.remove_edge(0, 1);
    removed.add_edge(0, 1, 5.0).unwrap();
    assert_eq!(
        [set, widened, removed].map(|graph| weight_and_width(&graph)),
        [20.0, 100.0, 5.0].map(|only| (Some(only), Some(only)))
    );
}

#[test]
fn an_infinite_width_is_refused_not_dropped() {
    assert!(Graph::new(2).unwrap().widen_edge(0, 1, f64::INFINITY).is_err());
    let mut graph = Graph::from_edges(2, [(0, 0, f64::INFINITY), (0, 1, f64::INFINITY)]).unwrap();
    assert_eq!(
        widest_paths(&graph).unwrap_err().to_string(),
        "edge 0 -> 1 has an infinite width, which may mean no limit or no edge; give it the type's maximum, or leave it out"
    );
    graph.set_edge(0, 1, f64::MAX).unwrap();
    assert_eq!(widest_paths(&graph).unwrap().width(0, 1), Some(f64::MAX));
    graph.set_edge(1, 0, f64::INFINITY).unwrap();
    assert!(widest_paths(&graph).is_err());
}

#[test]
fn graphs_that_differ_in_their_widest_paths_are_not_equal() {
    let plain = Graph::from_edges(2, [(0, 1, 2.0)]).unwrap();
    let mut other = plain.clone();
    other.add_edge(1, 0, f64::INFINITY).unwrap();
    assert_ne!(plain, other);
    other.remove_edge(1, 0);
    assert_eq!(plain, other);
}
