//! Searches and routers as users call them.

use gridpaths::{Error, Graph, NamedGraph, Router, SearchTree, SparseGraph};
use rayon::prelude::*;

use crate::{scramble, stopping_at, street_edges};

fn streets<W: gridpaths::Weight>(side: usize, weight: impl Fn(u32) -> W) -> SparseGraph<W> {
    SparseGraph::from_edges(side * side, street_edges(side, |from, to| weight(scramble(from, to))))
        .unwrap()
}

fn message<T>(result: Result<T, Error>) -> String {
    result.err().expect("an error").to_string()
}

#[test]
fn repeated_sources_with_a_limit() -> Result<(), Error> {
    let edges = [(0, 1, 2), (1, 2, 2), (4, 3, 1), (3, 2, 4), (2, 5, 1), (2, 6, 0), (0, 3, 3)];
    let graph = SparseGraph::from_edges(7, edges)?;
    let tree = graph.search_within([0, 4, 0, 4], 4)?;
    let found: Vec<_> =
        (0..7).filter_map(|node| Some((node, tree.distance(node)?, tree.source(node)?))).collect();
    assert_eq!(found, [(0, 0, 0), (1, 2, 0), (2, 4, 0), (3, 1, 4), (4, 0, 4), (6, 4, 0)]);
    assert_eq!(graph.search(0..0)?.reached().count(), 0);
    assert_eq!(graph.search_within([0], -1)?.reached().count(), 0);
    Ok(())
}

#[test]
fn zero_cycles_loops_and_parallel_edges() -> Result<(), Error> {
    let edges = [
        (0, 1, 9),
        (0, 1, 2),
        (0, 1, 5),
        (1, 1, 0),
        (1, 2, 0),
        (2, 1, 0),
        (2, 2, 0),
        (2, 3, 3),
        (3, 4, 0),
        (4, 0, 1),
        (0, 4, 6),
    ];
    let router = SparseGraph::from_edges(6, edges)?.router()?;
    let table = router.table(&[0, 2, 0], &[4, 0, 5, 1])?;
    let (first, second) = ([Some(5), Some(0), None, Some(2)], [Some(3), Some(4), None, Some(0)]);
    assert_eq!([0, 1, 2].map(|row| table.row(row)), [first, second, first]);
    assert_eq!(router.path(0, 4)?, Some(vec![0, 1, 2, 3, 4]));
    let empty = router.table(&[], &[1, 2])?;
    assert_eq!((empty.rows(), empty.cols()), (0, 2));
    Ok(())
}

#[test]
fn an_edit_brings_out_the_route_that_a_shortcut_hid() -> Result<(), Error> {
    let mut router =
        SparseGraph::from_edges(4, [(0, 1, 1), (1, 3, 1), (0, 2, 3), (2, 3, 4)])?.router()?;
    let (before, mut distances) = (router.clone(), Vec::new());
    for (from, to, weight) in [(1, 3, Some(10)), (2, 3, None), (0, 1, None), (0, 3, Some(2))] {
        match weight {
            Some(weight) => router.set_edge(from, to, weight)?,
            None => _ = router.remove_edge(from, to)?,
        }
        distances.push(router.distance(0, 3)?);
    }
    assert_eq!(distances, [Some(7), Some(11), None, Some(2)]);
    assert_eq!(before.path(0, 3)?, Some(vec![0, 1, 3]));
    Ok(())
}

#[test]
fn threads_share_a_graph_and_a_router_and_do_not_change_a_bit() -> Result<(), Error> {
    fn is_shareable<T: Send + Sync + std::panic::RefUnwindSafe + 'static>() {}
    is_shareable::<(SparseGraph<f64>, Router<f64>, SearchTree<f64>)>();

    let graph = streets(40, |random| f64::from(random % 1000) / 7.0);
    let (router, stops) = (graph.router()?, (0..1600).step_by(7).collect::<Vec<_>>());
    let [alone, shared] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| router.table(&stops, &stops).unwrap())
    });
    assert_eq!(alone, shared);
    stops.par_iter().enumerate().for_each(|(row, &from)| {
        let tree = graph.search([from]).unwrap();
        for (col, &to) in stops.iter().enumerate().step_by(20) {
            for found in [alone[(row, col)], router.distance(from, to).unwrap()] {
                assert!((found.unwrap() - tree.distance(to).unwrap()).abs() < 1e-9);
            }
        }
    });
    Ok(())
}

#[test]
fn a_graph_without_small_separators_is_searched() -> Result<(), Error> {
    let size = 3000;
    let edges = (0..6 * size)
        .map(|edge| (edge % size, scramble(edge, 1) as usize % size, scramble(edge, 2) % 99));
    let graph = SparseGraph::from_edges(size, edges)?;
    let mut router = graph.router()?;
    assert!(format!("{router:?}").contains("has_hierarchy: false"));
    let tree = graph.search([5])?;
    assert_eq!(router.table(&[5], &[17, 2900])?.row(0), [tree.distance(17), tree.distance(2900)]);
    router.set_edge(5, 17, 0)?;
    assert_eq!(router.path(5, 17)?, Some(vec![5, 17]));
    Ok(())
}

#[test]
fn chains_stars_and_empty_graphs_get_a_hierarchy() -> Result<(), Error> {
    let size = 50_000;
    for (tail, distance) in [((|to| to - 1) as fn(usize) -> usize, size - 2), (|_| 0, 2)] {
        let edges = (1..size).map(|to| (tail(to), to, 1));
        let router = SparseGraph::from_edges(size, edges)?.to_undirected()?.router()?;
        assert!(format!("{router:?}").contains("has_hierarchy: true"));
        assert_eq!(router.distance(size - 1, 1)?, Some(distance));
        assert_eq!(router.path(size - 1, 1)?.unwrap().len(), distance + 1);
    }
    assert_eq!(SparseGraph::<u8>::from_edges(0, None::<(_, _, u8)>)?.router()?.node_count(), 0);
    Ok(())
}

#[test]
fn preparation_reports_its_progress_and_stops_when_asked() {
    let (graph, (note, seen)) = (streets(100, |random| random % 99), stopping_at(2.0));
    graph.clone().with_progress(note).router().unwrap();
    let seen: Vec<f64> = seen.try_iter().collect();
    assert!(seen.is_sorted() && seen.last() == Some(&1.0), "{seen:?}");
    for share in [0.1, 0.6] {
        assert!(seen.iter().any(|done| (share..share + 0.35).contains(done)), "{seen:?}");
        assert_eq!(
            graph.clone().with_progress(stopping_at(share).0).router().err(),
            Some(Error::Cancelled)
        );
    }
}

#[test]
fn a_limit_keeps_each_distance_that_rounds_to_it() -> Result<(), Error> {
    let graph = streets(12, |random| (f64::from(random % 9) / 10.0, 1_u32));
    let whole: Vec<_> = graph.search([0])?.reached().collect();
    for &(_, limit) in &whole {
        let mut expected: Vec<_> = whole
            .iter()
            .filter(|(_, distance)| *distance <= limit)
            .map(|&(node, _)| node)
            .collect();
        let mut found: Vec<_> =
            graph.search_within([0], limit)?.reached().map(|(node, _)| node).collect();
        expected.sort_unstable();
        found.sort_unstable();
        assert_eq!(found, expected, "{limit:?}");
    }
    Ok(())
}

#[test]
fn a_negative_edge_that_is_closed_again_casts_no_doubt() -> Result<(), Error> {
    let weight = |whole: i8| gridpaths::Checked(num_rational::Ratio::from(whole));
    let edges = [(0, 1, 100), (1, 2, 100), (2, 3, 1), (0, 3, 5), (2, 4, -1)];
    let mut router =
        SparseGraph::from_edges(5, edges.map(|(from, to, whole)| (from, to, weight(whole))))?
            .router()?;
    router.remove_edge(2, 4)?;
    assert_eq!(router.distance(0, 3)?, Some(weight(5)));
    Ok(())
}

#[test]
fn names_may_be_given_in_any_form() -> Result<(), Error> {
    let graph = SparseGraph::from_named_edges([("a".to_owned(), "b".to_owned(), 2)])?;
    let (router, owned, borrowed) = (graph.router()?, vec!["b".to_owned()], vec!["a"]);
    assert_eq!(router.table(&borrowed, &owned)?[(0, 0)], Some(2));
    assert_eq!(router.distance("a", &owned[0])?, Some(2));
    assert_eq!(graph.search(&borrowed)?.distance(owned[0].clone())?, Some(2));
    Ok(())
}

#[test]
fn errors_show_the_names() -> Result<(), Error> {
    let named = |edges: &[(&str, &str, i8)]| {
        SparseGraph::from_named_edges(
            edges.iter().map(|&(from, to, weight)| (from.to_owned(), to.to_owned(), weight)),
        )
    };
    let graph = named(&[("a", "b", 100), ("b", "c", 100)])?;
    let mut router = graph.router()?;
    let overflows = [
        message(graph.search(["a"])),
        message(graph.search_toward(["c"])),
        message(graph.path("a", "c")),
        message(router.table(&["a"], &["c"])),
        message(graph.for_each_row(["a"], |_, _| {})),
    ];
    assert!(overflows.iter().all(|message| message.contains(r#""a" -> "c""#)), "{overflows:?}");
    assert_eq!(message(router.set_edge("b", "a", -101)), r#"negative cycle: "a" -> "b" -> "a""#);
    assert_eq!(message(router.distance("a", "z")), r#"no node is labelled "z""#);
    assert_eq!(message(graph.search_within(["a"], 5)?.path("z")), r#"no node is labelled "z""#);
    let cyclic = named(&[("a", "b", 1), ("b", "c", 1), ("c", "a", -3)])?;
    for error in [message(cyclic.router()), message(cyclic.search_toward(["b"]))] {
        assert_eq!(error, r#"negative cycle: "a" -> "b" -> "c" -> "a""#);
    }
    Ok(())
}

#[test]
fn bad_arguments_are_named() -> Result<(), Error> {
    let graph = SparseGraph::from_edges(2, [(0, 1, 1.5)])?;
    let mut router = graph.router()?;
    for error in [
        message(graph.search([2])),
        message(router.table(&[0], &[2])),
        message(router.remove_edge(2, 0)),
    ] {
        assert_eq!(error, "node 2 is out of range for a graph of 2 nodes");
    }
    assert!(message(graph.search_within([0], f64::NAN)).contains("NaN"));
    assert!(message(router.set_edge(0, 1, f64::NAN)).contains("edge 0 -> 1"));
    assert_eq!(graph.search_within([0], f64::INFINITY)?.distance(1), Some(1.5));
    router.set_edge(0, 1, f64::INFINITY)?;
    assert_eq!(router.distance(0, 1)?, None);
    for (labels, cause) in [
        (&["a"][..], "only 1 of 2"),
        (&["a", "a"], "both labelled"),
        (&["a", "b", "c"], "more labels"),
    ] {
        assert!(message(graph.clone().with_labels(labels)).contains(cause));
    }
    Ok(())
}

#[test]
#[should_panic(expected = "node 2 is out of range for a graph of 2 nodes")]
fn a_lookup_of_a_bad_number_panics() {
    _ = SparseGraph::from_edges(2, [(0, 1, 1)]).unwrap().search([0]).unwrap().distance(2);
}

#[test]
fn a_sparse_graph_converts_and_compares() -> Result<(), Error> {
    let edges = [(0, 1, 4), (0, 1, 9), (2, 2, 1), (0, 2, 3)];
    let (sparse, graph) = (SparseGraph::from_edges(4, edges)?, Graph::from_edges(4, edges)?);
    assert_eq!((&graph.to_sparse()?, &sparse.to_graph()?), (&sparse, &graph));
    assert_eq!(sparse, SparseGraph::from_edges(4, edges.into_iter().rev())?);
    assert_ne!(sparse, SparseGraph::from_edges(5, edges)?);
    assert_ne!(sparse, SparseGraph::from_edges(4, edges.into_iter().skip(1))?);
    assert_eq!(sparse.to_undirected()?.edge_count(), 7);

    let named = NamedGraph::from_edges([("a", "b", 4)])?;
    assert_eq!(named.to_sparse()?.to_graph()?, named);
    assert_ne!(named.to_sparse()?, SparseGraph::from_named_edges([("a", "c", 4)])?);
    Ok(())
}

#[test]
fn a_table_reports_its_progress_and_stops_when_asked() -> Result<(), Error> {
    let (router, stops) =
        (streets(10, |random| random % 99).router()?, (0..100).collect::<Vec<_>>());
    for targets in [&stops[..], &stops[..20]] {
        let (note, seen) = stopping_at(2.0);
        assert_eq!(
            router.clone().with_progress(note).table(&stops, targets),
            router.table(&stops, targets)
        );
        let seen: Vec<f64> = seen.try_iter().collect();
        assert!(seen.is_sorted() && seen.last() == Some(&1.0));
        assert!(seen.iter().any(|done| (0.25..0.75).contains(done)), "{seen:?}");
        let stopped = router.clone().with_progress(stopping_at(0.5).0).table(&stops, targets);
        assert_eq!(stopped, Err(Error::Cancelled));
    }
    Ok(())
}

#[test]
fn a_two_way_edit_is_judged_as_a_whole() -> Result<(), Error> {
    for (a, b) in [(0, 1), (1, 0)] {
        let mut router = SparseGraph::from_edges(3, [(0, 1, -5), (1, 0, 7)])?.router()?;
        router.set_undirected_edge(a, b, 2)?;
        assert!(router.edges().eq([(0, 1, 2), (1, 0, 2)]));

        let mut router =
            SparseGraph::from_edges(3, [(0, 2, -5), (2, 1, 0), (0, 1, 9)])?.router()?;
        let before = router.to_sparse()?;
        assert!(matches!(router.set_undirected_edge(a, b, 2), Err(Error::NegativeCycle { .. })));
        assert_eq!(router.to_sparse()?, before);
    }
    Ok(())
}

#[test]
fn a_two_way_edit_that_fails_keeps_parallel_edges() -> Result<(), Error> {
    let graph = SparseGraph::from_edges(2, [(0, 1, 3), (0, 1, 5), (1, 0, 4), (1, 0, 6)])?;
    let mut router = graph.router()?;
    assert!(matches!(router.set_undirected_edge(0, 1, -1), Err(Error::NegativeCycle { .. })));
    assert!(router.edges().eq(graph.edges()));
    assert_eq!((router.distance(0, 1)?, router.distance(1, 0)?), (Some(3), Some(4)));
    Ok(())
}

#[test]
fn a_table_prints_under_its_own_headings_only() -> Result<(), Error> {
    let router = SparseGraph::from_named_edges([("a|b", "Zürich", 1.25)])?.router()?;
    let stops = ["a|b", "Zürich"];
    let table = router.table(&stops[..1], &stops)?;
    let shown = format!("{:.1}", table.display_between(&stops[..1], &stops)?);
    assert_eq!(shown, "    | a|b Zürich\n----+-----------\na|b | 0.0    1.2");
    let refusal = table.display_between(&stops, &stops).err().map(|error| error.to_string());
    assert_eq!(refusal.unwrap(), "a table of 1 x 2 is not one from 2 sources to 2 targets");
    Ok(())
}

#[test]
fn a_tree_and_a_router_show_their_labels() -> Result<(), Error> {
    let graph = SparseGraph::from_named_edges([("b", "a", 4)])?;
    assert_eq!(format!("{:?}", graph.search(["b"])?), r#"{"b": 0, "a": 4}"#);
    assert_eq!(graph.router()?.labels(), graph.labels());
    Ok(())
}
