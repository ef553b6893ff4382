//! The calls beside `floyd_warshall`.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::mpsc::channel;
use std::time::{Duration, Instant};

use fastrand::Rng;
use gridpaths::{
    Error, Graph, SparseGraph, Weight, floyd_warshall_with_cycles, floyd_warshall_with_progress,
    transitive_closure, widest_paths,
};

use crate::all_pairs::{DENSE, LARGE, with_fractions};
use crate::inputs::{complete, real, streets, towns};
use crate::race::{Race, readable};

pub fn cycles(race: &mut Race, data: Option<&Path>) {
    let mut inputs = vec![(
        "cycles, 64 x 64 streets",
        streets(64, 0..1000).map(|from, _, &weight| if from == 0 { -2000 } else { weight }),
    )];
    inputs.extend(data.map(|data| ("cycles, bitcoin", real(data, "soc-sign-bitcoinotc.csv", 0))));
    for (case, input) in inputs {
        if race.wants(case) {
            let (graph, unsigned) = (input.graph(), input.map(|_, _, weight| weight.abs()).graph());
            race.duel(
                case,
                || floyd_warshall_with_cycles(&graph).unwrap(),
                "no negative edges",
                || unsigned.floyd_warshall(),
            );
        }
    }
}

pub fn widest(race: &mut Race) {
    fn run<W: Weight>(race: &mut Race, lane: &str, graph: impl Fn() -> Graph<W>) {
        let case = &format!("widest 2048, {lane}");
        if race.wants(case) {
            let graph = graph();
            race.duel(case, || widest_paths(&graph), "distances", || graph.floyd_warshall());
        }
    }
    run(race, "u8", || complete(DENSE, 1..100).graph());
    run(race, "u16", || complete(DENSE, 1000..60_000).graph());
    run(race, "u32", || complete(DENSE, LARGE).graph());
    run(race, "f32", || complete(DENSE, LARGE).map(|_, _, &weight| weight as f32 / 7.0).graph());
    run(race, "f64", || with_fractions(&complete(DENSE, LARGE)).graph());
}

pub fn closure(race: &mut Race) {
    let case = "closure 4096, complete";
    if race.wants(case) {
        let graph = complete(4096, 1..100).graph();
        race.duel(case, || transitive_closure(&graph), "distances, u8", || graph.floyd_warshall());
    }
}

pub fn updates(race: &mut Race) {
    let case = "add_edge 2048, complete";
    if race.wants(case) {
        let graph = complete(DENSE, LARGE).graph();
        let solved = graph.floyd_warshall().unwrap();
        let mut random = Rng::with_seed(6);
        // A free edge changes the most pairs. Each batch starts from the solved graph.
        let ours = race.time_custom(case, "gridpaths", |runs| {
            let mut paths = solved.clone();
            let start = Instant::now();
            (0..runs).for_each(|_| {
                paths.add_edge(random.usize(..DENSE), random.usize(..DENSE), 0).unwrap();
            });
            start.elapsed()
        });
        race.against(case, ours, "solving again", || graph.floyd_warshall());
    }
}

pub fn progress(race: &mut Race) {
    for (case, input) in [
        ("progress 4096, complete", complete as fn(_, _) -> _, 4096),
        ("progress, 100 x 100 streets", streets, 100),
    ]
    .map(|(case, build, size)| (case, move || build(size, LARGE)))
    {
        if race.wants(case) {
            let graph = input().graph();
            let mut longest_wait = Duration::ZERO;
            let ours = race.time(case, "gridpaths", || {
                let mut last = Instant::now();
                floyd_warshall_with_progress(&graph, |_| {
                    longest_wait =
                        longest_wait.max(std::mem::replace(&mut last, Instant::now()).elapsed());
                    ControlFlow::Continue(())
                })
            });
            println!("{case}: at most {} between callbacks", readable(longest_wait.as_secs_f64()));
            race.against(case, ours, "no callback", || graph.floyd_warshall());
        }
    }
}

/// A call is stopped at its next callback, so the longest wait for one is how long that can take.
pub fn waits(race: &Race) {
    type Call = fn(&SparseGraph<i32>) -> Option<Error>;
    /// By then each call is well into its main loop.
    const STOP_AFTER: Duration = Duration::from_secs(3);
    let calls: [(&str, Call); 3] = [
        ("for_each_row", |graph| graph.for_each_row(0..graph.node_count(), |_, _| {}).err()),
        ("router", |graph| graph.router().err()),
        ("betweenness", |graph| graph.betweenness().err()),
    ];
    for (name, call) in calls {
        let case = format!("progress, towns of 10^6 nodes, {name}");
        if race.wants(&case) {
            let (graph, (sender, turns), start) = (towns().sparse(), channel(), Instant::now());
            let graph = graph.with_progress(move |_| {
                sender.send(Instant::now()).unwrap();
                if start.elapsed() < STOP_AFTER {
                    ControlFlow::Continue(())
                } else {
                    ControlFlow::Break(())
                }
            });
            assert!(matches!(call(&graph), None | Some(Error::Cancelled)));
            let times: Vec<Instant> =
                [start].into_iter().chain(turns.try_iter()).chain([Instant::now()]).collect();
            let longest = times.windows(2).map(|pair| pair[1] - pair[0]).max().unwrap();
            println!("{case}: at most {} between callbacks", readable(longest.as_secs_f64()));
        }
    }
}
