//! Progress reports and cancellation.

use std::ops::ControlFlow;

use gridpaths::{Error, Graph, floyd_warshall_with_progress};

use crate::{complete, islands, streets};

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
