//! Searches and the router, on one thread, beside Dijkstra's algorithm and `fast_paths`.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use fast_paths::InputGraph;
use fastrand::Rng;
use gridpaths::{Router, SparseGraph};
use rayon::ThreadPoolBuilder;

use crate::inputs::{self, Input, Maker};
use crate::race::{Race, take_turns};
use crate::rivals::Dijkstra;

const STOPS: usize = 1000;
/// The sources that a search is timed on. For a table, its time is scaled up.
const SEARCHES: usize = 20;
const AREAS: usize = 50;
const AREA_NODES: usize = 200;

pub fn routes(race: &mut Race, data: Option<&Path>) {
    let networks: [(&str, Maker<'_>); 4] = [
        ("Bremen", &|| data.map(|folder| inputs::real(folder, "bremen_time.gr", 2))),
        ("300 x 300 streets", &|| Some(inputs::streets(300, 1..1000))),
        ("towns of 10^6 nodes", &|| Some(inputs::towns())),
        ("social 100000", &|| Some(inputs::social(100_000, 1..1000))),
    ];
    for (name, input) in networks {
        let case = format!("routes, {name}");
        if let Some(input) = race.wants(&case).then(input).flatten() {
            let network = Network::new(case, input);
            network.searches(race);
            network.router(race, !name.starts_with("social"));
        }
    }
}

fn each<T>(count: usize, mut call: impl FnMut(usize) -> T) -> impl FnMut() {
    move || (0..count).for_each(|stop| drop(black_box(call(stop))))
}

struct Network {
    case: String,
    input: Input<i32>,
    graph: SparseGraph<i32>,
    dijkstra: Dijkstra,
    sources: Vec<usize>,
    targets: Vec<usize>,
}

impl Network {
    fn new(case: String, input: Input<i32>) -> Self {
        let mut random = Rng::with_seed(3);
        let [sources, targets] =
            [(); 2].map(|()| (0..STOPS).map(|_| random.usize(..input.nodes)).collect());
        let graph = input.sparse();
        Self { case, dijkstra: Dijkstra::new(&input), input, graph, sources, targets }
    }

    /// Records the mean times of two calls, over the first so many stops.
    fn compare<A, B>(
        &self,
        race: &mut Race,
        job: &str,
        count: usize,
        ours: impl FnMut(usize) -> A,
        name: &str,
        rival: impl FnMut(usize) -> B,
    ) {
        let (mut ours, mut rival) = (each(count, ours), each(count, rival));
        race.by_turns(
            &format!("{}, {job}", self.case),
            (&mut ours, count as f64),
            name,
            (&mut rival, count as f64),
        );
    }

    fn row(&self, stop: usize) -> Vec<u32> {
        self.dijkstra.row(self.sources[stop])
    }

    fn searches(&self, race: &mut Race) {
        let search = |stop: usize| self.graph.search([self.sources[stop]]).unwrap();
        let limit = |stop: usize| search(stop).reached().take(AREA_NODES).last().unwrap().1;
        let limits: Vec<i32> = (0..AREAS).map(limit).collect();
        self.compare(race, "search", SEARCHES, search, "Dijkstra", |stop| self.row(stop));

        let ours =
            |stop: usize| self.graph.search_within([self.sources[stop]], limits[stop]).unwrap();
        let mut area = self.dijkstra.areas();
        let theirs = |stop: usize| area(self.sources[stop], limits[stop] as u32);
        self.compare(race, "area", AREAS, ours, "Dijkstra, buffers reused", theirs);
    }

    /// `fast_paths` would not finish on a graph without small separators.
    fn router(&self, race: &mut Race, has_separators: bool) {
        let one_thread = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let prepare = |_| one_thread.install(|| self.graph.router().unwrap());
        let mut router = prepare(0);
        let path = |stop: usize| router.path(self.sources[stop], self.targets[stop]).unwrap();
        if !has_separators {
            self.compare(race, "prepare", 1, prepare, "one Dijkstra", |stop| self.row(stop));
            return self
                .compare(race, "route", SEARCHES, path, "one Dijkstra", |stop| self.row(stop));
        }

        let table = |router: &Router<i32>| router.table(&self.sources, &self.targets).unwrap();
        let (input, mut prepared) = (self.for_fast_paths(), None);
        let [preparation, with_table, by_fast_paths, by_dijkstra] = take_turns([
            (&mut each(1, prepare), 1.0),
            (&mut each(1, |_| one_thread.install(|| table(&self.graph.router().unwrap()))), 1.0),
            (&mut || prepared = Some(fast_paths::prepare(&input)), 1.0),
            (&mut each(SEARCHES, |stop| self.row(stop)), SEARCHES as f64 / STOPS as f64),
        ]);
        race.record(&format!("{}, prepare", self.case), preparation, "fast_paths", by_fast_paths);
        race.record(
            &format!("{}, prepare and table", self.case),
            with_table,
            "Dijkstra",
            by_dijkstra,
        );

        let prepared = prepared.unwrap();
        let mut calculator = fast_paths::create_calculator(&prepared);
        let theirs =
            |stop: usize| calculator.calc_path(&prepared, self.sources[stop], self.targets[stop]);
        self.compare(race, "route", STOPS, path, "fast_paths", theirs);
        self.compare(
            race,
            "table, all threads",
            1,
            |_| table(&router),
            "one thread",
            |_| one_thread.install(|| table(&router)),
        );
        race.record(
            &format!("{}, edit", self.case),
            self.median_edit(&mut router),
            "preparing again",
            preparation,
        );
    }

    fn for_fast_paths(&self) -> InputGraph {
        let mut input = InputGraph::new();
        for &(from, to, weight) in &self.input.edges {
            // It takes no edge of weight zero.
            input.add_edge(from, to, weight.max(1) as usize);
        }
        input.freeze();
        input
    }

    /// Edges at random are made heavier, lighter and closed, and each is put back.
    fn median_edit(&self, router: &mut Router<i32>) -> f64 {
        let (mut random, mut times) = (Rng::with_seed(5), Vec::<Duration>::new());
        for round in 0..300 {
            let (from, to, weight) = self.input.edges[random.usize(..self.input.edges.len())];
            for weight in [[Some(3 * weight + 1), Some(weight / 2), None][round % 3], Some(weight)]
            {
                let start = Instant::now();
                match weight {
                    Some(weight) => router.set_edge(from, to, weight).unwrap(),
                    None => _ = router.remove_edge(from, to).unwrap(),
                }
                times.push(start.elapsed());
            }
        }
        times.sort_unstable();
        println!("{}, edit: 9 in 10 within {:?}", self.case, times[times.len() * 9 / 10]);
        times[times.len() / 2].as_secs_f64()
    }
}
