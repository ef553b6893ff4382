//! Rows and tables for many sources, beside a search from each.

use std::hint::black_box;
use std::path::Path;

use gridpaths::Row;

use crate::inputs::{Input, random, real, social, streets, undirected};
use crate::race::Race;
use crate::rivals::Dijkstra;

/// The rival does about this many steps, on a sample of the sources, and its time is scaled up.
const SAMPLED_EDGES: usize = 30_000_000;

#[derive(Clone, Copy, PartialEq)]
enum Rival {
    Dijkstra,
    BreadthFirst,
}

/// Both sides add up each row.
pub fn rows(race: &mut Race, data: Option<&Path>) {
    use Rival::{BreadthFirst, Dijkstra};
    let mut run = |name: &str, counts: &[usize], rival: Rival, input: &dyn Fn() -> Input<i32>| {
        if race.wants(&format!("rows, {name}")) {
            let input = input();
            for &count in counts {
                compare(race, name, &input, count, rival);
            }
        }
    };
    run("social 100000, weights 1", &[1, 8, 64, 1024], BreadthFirst, &|| social(100_000, 1..2));
    if let Some(data) = data {
        run("facebook", &[4039], BreadthFirst, &|| {
            undirected(&real(data, "facebook_combined.txt", 0))
        });
    }
    run("social 100000, weights to 10^6", &[512], Dijkstra, &|| social(100_000, 1..1_000_000));
    run("random 50000, degree 8", &[512], Dijkstra, &|| random(50_000, 8, 1..1000));
    run("448 x 448 streets", &[1, 2, 4, 10, 30, 100, 300, 1000], Dijkstra, &|| {
        streets(448, 1..1000)
    });
    run("265 x 265 streets, weights 1", &[265 * 265], BreadthFirst, &|| streets(265, 1..2));
}

fn spread(count: usize, nodes: usize) -> Vec<usize> {
    (0..count).map(|index| (2 * index + 1) * nodes / count / 2).collect()
}

fn compare(race: &mut Race, name: &str, input: &Input<i32>, count: usize, rival: Rival) {
    let (graph, searcher, sources) =
        (input.sparse(), Dijkstra::new(input), spread(count, input.nodes));
    let sample =
        spread(count.min((SAMPLED_EDGES / input.edges.len()).next_multiple_of(2)), input.nodes);
    let our_total = |_, row: &Row<i32>| {
        black_box(row.reachable().map(|(_, distance)| i64::from(distance)).sum::<i64>());
    };
    let total =
        |row: &[u32]| _ = black_box(row.iter().map(|&distance| i64::from(distance)).sum::<i64>());
    let mut theirs = || match rival {
        Rival::Dijkstra => searcher.for_each_row(&sample, total),
        Rival::BreadthFirst => searcher.for_each_row_of_hops(&sample, total),
    };
    race.by_turns(
        &format!("rows, {name}, {count}"),
        (&mut || graph.for_each_row(sources.iter().copied(), our_total).unwrap(), 1.0),
        if rival == Rival::Dijkstra { "Dijkstra" } else { "breadth-first search" },
        (&mut theirs, sample.len() as f64 / count as f64),
    );
}

pub fn table(race: &mut Race) {
    let case = "rows, social 100000, a router's 256 x 256 table";
    if race.wants(case) {
        let input = social(100_000, 1..1000);
        let (router, searcher) = (input.sparse().router().unwrap(), Dijkstra::new(&input));
        let stops = spread(256, input.nodes);
        race.by_turns(
            case,
            (&mut || drop(router.table(&stops, &stops)), 1.0),
            "Dijkstra",
            (&mut || searcher.for_each_row(&stops[..32], |row| _ = black_box(row)), 32.0 / 256.0),
        );
    }
}
