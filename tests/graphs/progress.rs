//! Progress reports and cancellation.

use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use gridpaths::{
    Error, Graph, SparseGraph, floyd_warshall_with_cycles, floyd_warshall_with_progress,
    widest_paths,
};

use crate::{complete, islands, stopping_at, street_edges, streets};

/// One graph for each method.
fn graphs() -> [Graph<i32>; 4] {
    [complete(150, |_, _| 1000), streets(20, |_, _| 1), Graph::new(300).unwrap(), islands(400, 10)]
}

#[test]
fn the_fraction_rises_in_steps_to_one() {
    for graph in graphs() {
        let mut seen = Vec::new();
        let paths = floyd_warshall_with_progress(&graph, |done| {
            seen.push(done);
            ControlFlow::Continue(())
        });
        assert!(paths == graph.floyd_warshall());
        assert_eq!(seen.pop(), Some(1.0));
        assert!(seen.is_sorted() && seen[0] >= 0.0 && (0.95..1.0).contains(&seen[seen.len() - 1]));
        assert!(seen.iter().any(|done| (0.25..0.75).contains(done)));
    }
}

#[test]
fn the_callback_is_not_called_again_after_it_stops_the_run() {
    for graph in graphs() {
        for stop_at in [0.0, 0.5, 1.0] {
            let mut stops = 0;
            let result = floyd_warshall_with_progress(&graph, |done| {
                stops += usize::from(done >= stop_at);
                if stops > 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            assert_eq!((result.err(), stops), (Some(Error::Cancelled), 1));
        }
    }
}

type Call = fn(&Graph<f64>) -> Result<(), Error>;

#[test]
fn a_graph_and_its_conversions_report_each_long_call() {
    let calls: [Call; 6] = [
        |graph| graph.floyd_warshall().map(drop),
        |graph| widest_paths(graph).map(drop),
        |graph| {
            let mut cyclic = graph.clone();
            cyclic.add_edge(0, 0, -1.0)?;
            floyd_warshall_with_cycles(&cyclic).map(drop)
        },
        |graph| graph.to_sparse()?.to_undirected()?.for_each_row(0..144, |_, _| {}),
        |graph| graph.to_sparse()?.with_labels(0..144)?.to_graph()?.floyd_warshall().map(drop),
        |graph| floyd_warshall_with_cycles(&graph.to_sparse()?.to_graph()?).map(drop),
    ];
    let graph = streets(12, |from, to| f64::from(crate::scramble(from, to)) / 7.0);
    for call in calls {
        let (note, seen) = stopping_at(2.0);
        assert_eq!(call(&graph.clone().with_progress(note)), Ok(()));
        let mut seen: Vec<f64> = seen.try_iter().collect();
        assert_eq!(seen.pop(), Some(1.0));
        assert!(seen.is_sorted() && (0.5..1.0).contains(&seen[seen.len() - 1]), "{seen:?}");
        assert_eq!(call(&graph.clone().with_progress(stopping_at(0.5).0)), Err(Error::Cancelled));
    }
}

#[test]
fn the_callback_of_a_call_takes_the_place_of_its_graphs() -> Result<(), Error> {
    let (graph, go_on) =
        (islands(40, 2).with_progress(stopping_at(0.0).0), |_| ControlFlow::Continue(()));
    assert_eq!(floyd_warshall_with_progress(&graph, go_on)?.distance(0, 2), Some(1000));
    graph.to_sparse()?.for_each_row_with_progress(
        [0],
        |_, row| assert_eq!(row.get(2), Some(1000)),
        go_on,
    )
}

#[test]
fn a_router_keeps_the_callback_of_its_graph() -> Result<(), Error> {
    let (note, seen) = stopping_at(2.0);
    let router = SparseGraph::from_edges(2, [(0, 1, 5)])?.with_progress(note).router()?;
    assert_eq!(seen.try_iter().last(), Some(1.0));
    router.table(&[0], &[1])?;
    assert_eq!(seen.try_iter().last(), Some(1.0));
    Ok(())
}

#[test]
fn a_table_without_a_hierarchy_calls_back_within_its_first_row() -> Result<(), Error> {
    let size = 20_000;
    let edges = (0..8 * size)
        .map(|edge| (edge / 8, crate::scramble(edge, 0) as usize % size, 1 + edge % 9));
    let (note, seen) = stopping_at(2.0);
    let router = SparseGraph::from_edges(size, edges)?.router()?.with_progress(note);
    assert!(format!("{router:?}").contains("has_hierarchy: false"));
    let stops: Vec<usize> = (0..64).collect();
    for (sources, targets) in [(1, 1), (1, 64), (64, 1), (64, 64)] {
        router.table(&stops[..sources], &stops[64 - targets..])?;
        assert!(seen.try_iter().filter(|&done| done == 0.0).count() > 3, "{sources} x {targets}");
    }
    Ok(())
}

fn two_threads() -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap()
}

#[test]
fn the_callback_may_use_rayon() {
    let (sender, receiver) = std::sync::mpsc::channel();
    // On a thread of its own, so that a deadlock fails the test instead of hanging it.
    std::thread::spawn(move || {
        for graph in [complete(192, |_, _| 100_000), islands(400, 10)] {
            let yielding = |_| {
                rayon::yield_now();
                ControlFlow::Continue(())
            };
            let paths = two_threads().install(|| floyd_warshall_with_progress(&graph, yielding));
            sender.send(paths == graph.floyd_warshall()).unwrap();
        }
    });
    for _ in 0..2 {
        assert_eq!(receiver.recv_timeout(Duration::from_secs(300)), Ok(true));
    }
}

#[test]
fn a_panic_in_a_visitor_stops_the_other_threads() {
    let graph = SparseGraph::from_edges(900, street_edges(30, |_, _| 1)).unwrap();
    let visits = AtomicUsize::new(0);
    let visit = |_, _: &gridpaths::Row<u8>| match visits.fetch_add(1, Ordering::Relaxed) {
        // Unlike `panic!`, this does not print first, so the other thread gains no time.
        3 => resume_unwind(Box::new("the visitor's own")),
        4.. => std::thread::sleep(Duration::from_millis(20)),
        _ => {}
    };
    let run = || two_threads().install(|| graph.for_each_row(0..900, visit));
    let payload = catch_unwind(AssertUnwindSafe(run)).unwrap_err();
    assert_eq!(payload.downcast_ref(), Some(&"the visitor's own"));
    // A thread writes 128 of these rows in one go.
    assert!(visits.into_inner() < 100);
}
