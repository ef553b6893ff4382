//! `floyd_warshall` on every shape of graph.

use std::hint::black_box;
use std::ops::Add;
use std::path::Path;

use fastrand::Rng;
use gridpaths::{Graph, Weight};
use rayon::ThreadPoolBuilder;

use crate::inputs::{
    Input, all_pairs, complete, points_with_detours, random, real, real_points, shuffled, streets,
    undirected, weighted,
};
use crate::race::Race;
use crate::rivals::{
    Dijkstra, petgraph_floyd_warshall, petgraph_johnson, relax_in_registers, textbook,
};

pub const DENSE: usize = 2048;
pub const LARGE: std::ops::Range<i32> = 100_000..1_000_000;

fn time_solve<W: Weight>(race: &mut Race, case: &str, graph: &Graph<W>) -> f64 {
    race.time(case, "gridpaths", || graph.floyd_warshall().map(|paths| paths.plan()))
}

pub fn with_fractions(input: &Input<i32>) -> Input<f64> {
    input.map(|_, _, &weight| f64::from(weight) / 7.0)
}

pub fn dense(race: &mut Race) {
    for (case, weights) in
        [("complete 2048, i32 from 100000", LARGE), ("complete 2048, i32 below 100", 1..100)]
    {
        if race.wants(case) {
            let input = complete(DENSE, weights);
            let graph = input.graph();
            race.against_two(
                case,
                || graph.floyd_warshall(),
                ("petgraph", petgraph_floyd_warshall(&input)),
                ("textbook loop", textbook(&input, i32::MAX / 2)),
            );
        }
    }
    let case = "complete 2048, f64";
    if race.wants(case) {
        let input = with_fractions(&complete(DENSE, LARGE));
        let graph = input.graph();
        race.against_two(
            case,
            || graph.floyd_warshall(),
            ("petgraph", petgraph_floyd_warshall(&input)),
            ("textbook loop", textbook(&input, f64::INFINITY)),
        );
    }
}

pub fn small(race: &mut Race) {
    /// One call is too short to time.
    fn against_loop<W>(race: &mut Race, case: &str, input: &Input<W>, far: W)
    where
        W: Weight + Copy + Default + Add<Output = W>,
    {
        let (graph, plain, runs) =
            (input.graph(), textbook(input, far), 1 + 20_000 / input.nodes.pow(2));
        let ours = &mut || (0..runs).for_each(|_| drop(black_box(graph.floyd_warshall())));
        let rival = &mut || (0..runs).for_each(|_| drop(black_box(plain())));
        race.by_turns(case, (ours, runs as f64), "textbook loop", (rival, runs as f64));
    }
    for size in [8, 16, 20, 32, 64, 100, 256] {
        let case = &format!("small {size}");
        if race.wants(case) {
            let input = complete(size, LARGE);
            against_loop(race, &format!("{case}, i32"), &input, i32::MAX / 2);
            against_loop(race, &format!("{case}, f64"), &with_fractions(&input), f64::INFINITY);
        }
    }
    let case = "small 25, streets of length 1";
    if race.wants(case) {
        against_loop(race, case, &streets(5, 1..2), i32::MAX / 2);
    }
}

/// Matrices on which the solver does less than n³, and one on which it cannot.
pub fn matrices(race: &mut Race, data: Option<&Path>) {
    fn run<W>(
        race: &mut Race,
        case: &str,
        far: W,
        input: impl FnOnce() -> Input<W>,
    ) -> Option<Graph<W>>
    where
        W: Weight + Copy + Default + Add<Output = W>,
    {
        let input = race.wants(case).then(input)?;
        let graph = input.graph();
        race.duel(case, || graph.floyd_warshall(), "textbook loop", textbook(&input, far));
        Some(graph)
    }
    let far = i32::MAX / 2;
    run(race, "matrix 2048, points with detours, i32", far, || points_with_detours(DENSE));
    run(race, "matrix 2048, points with detours, f64", f64::INFINITY, || {
        with_fractions(&points_with_detours(DENSE))
    });
    run(race, "matrix 2048, uniform from 0, f64", f64::INFINITY, || {
        with_fractions(&complete(DENSE, 0..LARGE.end))
    });
    run(race, "matrix 2048, nothing to skip, i32", far, || complete(DENSE, 10_000..LARGE.end));
    let Some(data) = data else { return };
    let rounded = |square: f64| square.sqrt().round();
    for (case, file, length, diameter) in [
        ("matrix 2392, pr2392, i32", "pr2392_points.txt", &rounded as &dyn Fn(f64) -> f64, 16_867),
        ("matrix 1797, digits squared, i32", "digits_points.txt", &|square| square, 4503),
    ] {
        if let Some(graph) = run(race, case, far, || real_points(data, file, length)) {
            assert_eq!(
                graph.floyd_warshall().unwrap().to_flat(0).into_iter().max(),
                Some(diameter)
            );
        }
    }
}

pub fn plain_matrix(race: &mut Race) {
    let case = "distance_matrix, 64 x 64 streets, f64";
    if race.wants(case) {
        let input = with_fractions(&streets(64, 1..1000));
        let (sparse, graph) = (input.sparse(), input.graph());
        race.duel(
            case,
            || sparse.distance_matrix(f64::INFINITY),
            "floyd_warshall",
            || graph.floyd_warshall(),
        );
    }
}

pub fn threads(race: &mut Race) {
    let (case, size) = ("threads 4096, i32", 4096);
    if race.wants(case) {
        let graph = complete(size, LARGE).graph();
        let [one, two] =
            [1, 2].map(|count| ThreadPoolBuilder::new().num_threads(count).build().unwrap());
        let on = |pool: &rayon::ThreadPool| drop(pool.install(|| graph.floyd_warshall()));
        race.duel("threads 4096, i32, two", || on(&two), "one thread", || on(&one));
        race.duel(
            "threads 4096, i32, one",
            || on(&one),
            "registers only",
            || relax_in_registers(size.pow(3)),
        );
    }
}

pub fn symmetric(race: &mut Race) {
    let case = "undirected 2048";
    if race.wants(case) {
        let both_ways =
            undirected(&weighted(DENSE, all_pairs(DENSE).filter(|(from, to)| from < to), LARGE));
        let inputs = [both_ways, complete(DENSE, LARGE)];
        let [ours, rival] = inputs.each_ref().map(Input::graph);
        race.duel(
            &format!("{case}, i32 from 100000"),
            || ours.floyd_warshall(),
            "directed",
            || rival.floyd_warshall(),
        );
        let [ours, rival] = inputs.map(|input| with_fractions(&input).graph());
        race.duel(
            &format!("{case}, f64"),
            || ours.floyd_warshall(),
            "directed",
            || rival.floyd_warshall(),
        );
    }
}

pub fn networks(race: &mut Race, data: Option<&Path>) {
    let mut run = |case: &str, input: &dyn Fn() -> Input<i32>| {
        if race.wants(case) {
            let input = input();
            let (graph, dijkstra) = checked_pair(case, &input);
            race.against_two(
                case,
                || graph.floyd_warshall(),
                ("Dijkstra", || dijkstra.all_pairs()),
                ("petgraph Johnson", petgraph_johnson(&input)),
            );
        }
    };
    run("network, 64 x 64 streets", &|| streets(64, 1..1000));
    run("network, random 4096, degree 8", &|| random(4096, 8, 1..1000));
    if let Some(data) = data {
        run("network, Rome", &|| real(data, "rome99.gr", 15));
        run("network, power grid", &|| undirected(&real(data, "USpowerGrid_4941.mtx", 2)));
        run("network, flights", &|| real(data, "flights.csv", 1));
        run("network, facebook", &|| undirected(&real(data, "facebook_combined.txt", 0)));
    }
}

/// Our graph and the rival's, once they have agreed on a row.
fn checked_pair(case: &str, input: &Input<i32>) -> (Graph<i32>, Dijkstra) {
    let (graph, dijkstra) = (input.graph(), Dijkstra::new(input));
    let paths = graph.floyd_warshall().unwrap();
    println!("{case}: {}", paths.plan());
    let row = paths.row(input.nodes / 2);
    dijkstra.for_each_row(&[input.nodes / 2], |found| {
        assert!(row.iter().map(|ours| ours.unwrap_or(-1) as u32).eq(found.iter().copied()));
    });
    (graph, dijkstra)
}

pub fn shapes(race: &mut Race) {
    let mut run = |shape: &str, pairs: &mut dyn Iterator<Item = (usize, usize)>| {
        let case = &format!("shape 2048, {shape}");
        if race.wants(case) {
            let (graph, dijkstra) = checked_pair(case, &weighted(DENSE, pairs, 1..1000));
            race.duel(case, || graph.floyd_warshall(), "Dijkstra", || dijkstra.all_pairs());
        }
    };
    let mut random = Rng::with_seed(3);
    let place = shuffled(DENSE, &mut random);
    for (label, one_in) in
        [("0.01%", 10_000), ("0.1%", 1000), ("1%", 100), ("10%", 10), ("100%", 1)]
    {
        run(
            &format!("density {label}"),
            &mut all_pairs(DENSE).filter(|_| random.usize(..one_in) == 0),
        );
    }
    run("star", &mut (1..DENSE).flat_map(|leaf| [(0, leaf), (leaf, 0)]));
    run("chain", &mut place.windows(2).map(|pair| (pair[0], pair[1])));
    for (label, one_in) in [("sparse DAG", 250), ("dense DAG", 2)] {
        run(
            label,
            &mut all_pairs(DENSE)
                .filter(|&(from, to)| place[from] < place[to] && random.usize(..one_in) == 0),
        );
    }
    for size in [8, 64] {
        run(
            &format!("components of {size}"),
            &mut all_pairs(DENSE).filter(|&(from, to)| place[from] / size == place[to] / size),
        );
    }
}

pub fn growth(race: &mut Race) {
    let case = "growth, streets, 10^6 pairs of 20164";
    if race.wants(case) {
        let [small, large] = [45, 142].map(|side: usize| {
            time_solve(race, &format!("streets {side}"), &streets(side, 1..1000).graph()) * 1e6
                / side.pow(4) as f64
        });
        race.record(case, large, "the same of 2025", small);
    }
}

pub fn negative_edges(race: &mut Race) {
    /// Shifting by random potentials makes about half of the edges negative, and no cycle.
    fn tilted(input: &Input<i32>, height: i32) -> Input<i32> {
        let mut random = Rng::with_seed(4);
        let heights: Vec<i32> = (0..input.nodes).map(|_| random.i32(0..height)).collect();
        input.map(|from, to, weight| weight + heights[to] - heights[from])
    }
    fn run<W: Weight>(
        race: &mut Race,
        case: &str,
        plain: &Input<W>,
        signed: &Input<W>,
        closing: impl Fn(W) -> W,
    ) {
        let (plain, mut graph) = (plain.graph(), signed.graph());
        race.duel(case, || graph.floyd_warshall(), "no negative edges", || plain.floyd_warshall());

        let paths = graph.floyd_warshall().unwrap();
        let (from, to) = all_pairs(DENSE)
            .take(8 * DENSE)
            .max_by_key(|&(from, to)| paths.path(from, to).map(|path| path.len()))
            .unwrap();
        graph.set_edge(to, from, closing(paths.distance(from, to).unwrap())).unwrap();
        assert!(graph.floyd_warshall().is_err());
        let case = &format!("{case}, with a cycle");
        race.duel(case, || graph.floyd_warshall(), "no negative edges", || plain.floyd_warshall());
    }
    for (case, weights) in
        [("negative 2048, i32 from 100000", LARGE), ("negative 2048, i32 below 100", 1..100)]
    {
        if race.wants(case) {
            let plain = complete(DENSE, weights.clone());
            run(race, case, &plain, &tilted(&plain, 10 * weights.end), |distance| -distance - 1);
        }
    }
    let case = "negative 2048, f64, a cycle zero up to rounding";
    if race.wants(case) {
        let plain = with_fractions(&complete(DENSE, LARGE)).graph();
        let mut graph = plain.clone();
        for (from, to, weight) in [(0, 1, 0.3), (1, 2, -0.1), (2, 0, -0.2)] {
            graph.set_edge(from, to, weight).unwrap();
        }
        race.duel(case, || graph.floyd_warshall(), "no negative edges", || plain.floyd_warshall());
    }
    let case = "negative 2048, f64";
    if race.wants(case) {
        let plain = complete(DENSE, LARGE);
        run(
            race,
            case,
            &with_fractions(&plain),
            &with_fractions(&tilted(&plain, 10 * LARGE.end)),
            |distance| -distance - 1e-3,
        );
    }
    let case = "negative 2048, dense DAG";
    if race.wants(case) {
        let place = shuffled(DENSE, &mut Rng::with_seed(5));
        let plain =
            weighted(DENSE, all_pairs(DENSE).filter(|&(from, to)| place[from] < place[to]), LARGE);
        run(race, case, &plain, &plain.map(|_, _, weight| -weight), |distance| -distance - 1);
    }
}
