//! Ranked routes, betweenness and next hops.

use std::hint::black_box;
use std::path::Path;

use fastrand::Rng;

use crate::all_pairs::with_fractions;
use crate::inputs::{Maker, real, streets, undirected};
use crate::race::Race;
use crate::rivals::Dijkstra;

const PAIRS: usize = 20;
/// pathfinding's `yen` takes seconds for these.
const YEN_PAIRS: usize = 2;
const YEN_ROUTES: usize = 20;

pub fn ranked(race: &mut Race, data: Option<&Path>) {
    let networks: [(&str, Maker<'_>); 2] = [
        ("Bremen", &|| data.map(|folder| real(folder, "bremen_time.gr", 2))),
        ("100 x 100 streets", &|| Some(streets(100, 1..1000))),
    ];
    for (name, input) in networks {
        let case = &format!("alternatives, {name}");
        let Some(input) = race.wants(case).then(input).flatten() else { continue };
        let (graph, dijkstra, mut random) =
            (input.sparse(), Dijkstra::new(&input), Rng::with_seed(9));
        let pairs: Vec<_> =
            std::iter::repeat_with(|| (random.usize(..input.nodes), random.usize(..input.nodes)))
                .filter(|&(from, to)| graph.distance(from, to).unwrap().is_some())
                .take(PAIRS)
                .collect();
        let first = |count: usize, pairs: &[(usize, usize)]| {
            for &(from, to) in pairs {
                graph
                    .simple_paths(from, to)
                    .unwrap()
                    .take(count)
                    .for_each(|route| drop(black_box(route)));
            }
        };
        let mut search = || pairs.iter().for_each(|&(from, _)| drop(black_box(dijkstra.row(from))));
        let mut yen = || {
            for (from, to) in &pairs[..YEN_PAIRS] {
                black_box(pathfinding::prelude::yen(
                    from,
                    |&node| dijkstra.successors(node),
                    |node| node == to,
                    YEN_ROUTES,
                ));
            }
        };
        let (all, few) = (PAIRS as f64, YEN_PAIRS as f64);
        race.by_turns(
            &format!("{case}, 100 routes"),
            (&mut || first(100, &pairs), all),
            "one Dijkstra",
            (&mut search, all),
        );
        race.by_turns(
            &format!("{case}, 20 routes"),
            (&mut || first(YEN_ROUTES, &pairs[..YEN_PAIRS]), few),
            "pathfinding's yen",
            (&mut yen, few),
        );
        let mut count = || {
            for &(from, to) in &pairs {
                drop(black_box(graph.count_shortest_paths::<u64>(from, to)));
            }
        };
        race.by_turns(
            &format!("{case}, count"),
            (&mut count, all),
            "one Dijkstra",
            (&mut search, all),
        );
    }
}

pub fn betweenness(race: &mut Race, data: Option<&Path>) {
    let networks: [(&str, Maker<'_>); 4] = [
        ("facebook", &|| data.map(|folder| undirected(&real(folder, "facebook_combined.txt", 0)))),
        ("flights", &|| data.map(|folder| real(folder, "flights.csv", 1))),
        ("48 x 48 streets", &|| Some(streets(48, 1..1000))),
        ("48 x 48 streets, 10% of length zero", &|| {
            let is_free = |from: usize, to: usize| {
                fastrand::Rng::with_seed((from * to) as u64).fork().u8(..10) == 0
            };
            Some(
                streets(48, 1..1000)
                    .map(|from, to, &weight| if is_free(from, to) { 0 } else { weight }),
            )
        }),
    ];
    for (name, input) in networks {
        let case = &format!("betweenness, {name}");
        let Some(input) = race.wants(case).then(input).flatten() else { continue };
        let (dijkstra, sources) = (Dijkstra::new(&input), (0..input.nodes).collect::<Vec<_>>());
        let rival = || dijkstra.for_each_row(&sources, |row| _ = black_box(row));
        let (graph, fractions) = (input.sparse(), with_fractions(&input).sparse());
        race.duel(case, || graph.betweenness().unwrap(), "Dijkstra from each node", rival);
        if name == "flights" {
            race.duel(
                &format!("{case}, f64"),
                || fractions.betweenness().unwrap(),
                "Dijkstra from each node",
                rival,
            );
        }
    }
}

pub fn next_hops(race: &mut Race) {
    let case = "next hops, all of 48 x 48 streets, with the solve";
    if race.wants(case) {
        let graph = streets(48, 1..1000).graph();
        let nodes = 0..graph.node_count();
        let ask_all = || {
            let paths = graph.floyd_warshall().unwrap();
            for from in nodes.clone() {
                nodes.clone().for_each(|to| _ = black_box(paths.next_hop(from, to)));
            }
        };
        race.duel(case, ask_all, "the solve", || graph.floyd_warshall());
    }
}
