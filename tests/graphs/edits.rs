//! Many edits of a router: at once, or one after another.

use gridpaths::{Error, Graph, Router, SparseGraph};

use crate::{scramble, street_edges};

fn assert_same(router: &Router<i32>, graph: &Graph<i32>) {
    let (size, paths) = (graph.node_count(), graph.floyd_warshall().unwrap());
    let table = router.table(0..size, 0..size).unwrap();
    assert!(table.iter().copied().eq(paths.rows().flat_map(gridpaths::Row::iter)));
    assert_eq!(&router.to_sparse().unwrap().to_graph().unwrap(), graph);
    assert_eq!(router.edge_count(), router.edges().count());
}

#[test]
fn a_batch_is_its_edits_in_turn_or_changes_nothing() {
    let streets: Vec<_> =
        street_edges(7, |from, to| i32::try_from(scramble(from, to) % 50).unwrap()).collect();
    // The hub has a list that is long enough for an index.
    let edges: Vec<_> =
        streets.into_iter().chain((0..49).map(|to| (24, to, 90))).chain([(0, 1, 70)]).collect();
    let mut graph = Graph::from_edges(49, &edges).unwrap();
    let (mut router, mut random) = (
        SparseGraph::from_edges(49, &edges).unwrap().router().unwrap(),
        fastrand::Rng::with_seed(1),
    );
    let mut failures = 0;
    for round in 0..120 {
        let (count, lightest) = ([1, 3, 12, 400][round % 4], if round % 5 == 4 { -9 } else { 0 });
        let mut edit = || {
            let (from, to, _) = edges[random.usize(..edges.len())];
            let to =
                if round % 7 == 6 && random.usize(..count) == 0 { random.usize(..49) } else { to };
            (from, to, random.i32(lightest..50))
        };
        let edits: Vec<_> = (0..count).map(|_| edit()).collect();
        let mut edited = graph.clone();
        for &(from, to, weight) in &edits {
            edited.set_edge(from, to, weight).unwrap();
        }
        let outcome = router.set_edges(edits);
        assert_eq!(outcome.is_ok(), edited.floyd_warshall().is_ok());
        if outcome.is_ok() {
            graph = edited;
        } else {
            failures += 1;
        }
        assert_same(&router, &graph);
    }
    assert!((1..24).contains(&failures));
}

#[test]
fn only_the_last_graph_of_a_batch_counts() -> Result<(), Error> {
    let mut router = SparseGraph::from_edges(3, [(0, 1, 5.0), (1, 0, 5.0)])?.router()?;
    router.set_edges([(0, 1, -9.0), (1, 0, 9.5), (1, 2, 1.0), (1, 2, f64::INFINITY)])?;
    assert!(router.edges().eq([(0, 1, -9.0), (1, 0, 9.5)]));
    assert!(matches!(
        router.set_edges([(0, 1, 1.0), (1, 0, f64::NAN)]),
        Err(Error::InvalidWeight { .. })
    ));
    assert!(matches!(
        router.set_edges([(0, 1, 1.0), (1, 3, 1.0)]),
        Err(Error::NodeOutOfRange { .. })
    ));
    assert_eq!(router.distance(0, 1)?, Some(-9.0));
    Ok(())
}

#[test]
#[cfg_attr(debug_assertions, ignore = "slow without --release")]
fn a_hierarchy_comes_back_when_the_edges_that_cost_it_are_gone() -> Result<(), Error> {
    let has_hierarchy =
        |router: &Router<i32>| format!("{router:?}").contains("has_hierarchy: true");
    let streets = SparseGraph::from_edges(1600, street_edges(40, |_, _| 3))?;
    let tunnels = || {
        (0..3000)
            .map(|edge| (scramble(edge, 0) as usize % 700, 900 + scramble(edge, 1) as usize % 700))
    };
    let mut router = streets.router()?;
    router.set_edges(tunnels().map(|(from, to)| (from, to, 1)))?;
    assert!(!has_hierarchy(&router));
    tunnels().try_for_each(|(from, to)| router.remove_edge(from, to).map(drop))?;
    assert!(has_hierarchy(&router));
    assert_eq!((router.to_sparse()?, router.distance(0, 1599)?), (streets, Some(3 * 78)));
    Ok(())
}
