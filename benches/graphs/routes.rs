//! Searches and the router, on one thread, beside Dijkstra's algorithm and `fast_paths`.

use std::hint::black_box;
use std::path::Path;
use std::time::{Duration, Instant};

use fast_paths::{FastGraph, InputGraph};
use gridpaths::{Router, SparseGraph};
use rayon::ThreadPoolBuilder;

use crate::inputs::{self, Input, Random};
use crate::race::Race;
use crate::rivals::Dijkstra;

#[path = "../../tests/common/roads.rs"]
mod roads;

const STOPS: usize = 1000;
/// The sources that a search is timed on. For a table, its time is scaled up.
const SEARCHES: usize = 20;
const AREA_NODES: usize = 200;

type Maker<'a> = &'a dyn Fn() -> Option<Input<i32>>;

pub fn routes(race: &mut Race, data: Option<&Path>) {
    let towns = || {
        let mut random = Random(7);
        Input { nodes: 1_000_000, edges: roads::towns(40, 25, |bound| random.below(bound)) }
    };
    let networks: [(&str, Maker<'_>); 4] = [
        ("Bremen", &|| data.map(|folder| inputs::real(folder, "bremen_time.gr", 2))),
        ("300 x 300 streets", &|| Some(inputs::streets(300, 1..1000))),
        ("towns of 10^6 nodes", &|| Some(towns())),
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
        let mut random = Random(3);
        let [sources, targets] =
            [(); 2].map(|()| (0..STOPS).map(|_| random.below(input.nodes)).collect());
        let graph = SparseGraph::from_edges(input.nodes, input.edges.iter().copied()).unwrap();
        Self { case, dijkstra: Dijkstra::new(&input), input, graph, sources, targets }
    }

    /// The mean time of a call, over the first so many stops.
    fn time_each<T>(
        &self,
        race: &mut Race,
        job: &str,
        who: &str,
        count: usize,
        mut call: impl FnMut(usize) -> T,
    ) -> f64 {
        let all = || (0..count).for_each(|stop| drop(black_box(call(stop))));
        race.time(&format!("{}, {job}", self.case), who, all) / count as f64
    }

    fn record(&self, race: &mut Race, job: &str, ours: f64, rival: &str, theirs: f64) {
        race.record(&format!("{}, {job}", self.case), ours, rival, theirs);
    }

    fn time_dijkstra(&self, race: &mut Race, job: &str) -> f64 {
        self.time_each(race, job, "Dijkstra", SEARCHES, |stop| {
            self.dijkstra.row(self.sources[stop])
        })
    }

    fn searches(&self, race: &mut Race) {
        let search = |stop: usize| self.graph.search([self.sources[stop]]).unwrap();
        let ours = self.time_each(race, "search", "gridpaths", SEARCHES, search);
        let theirs = self.time_dijkstra(race, "search");
        self.record(race, "search", ours, "Dijkstra", theirs);

        let limit = |stop: usize| search(stop).reached().take(AREA_NODES).last().unwrap().1;
        let limits: Vec<i32> = (0..100).map(limit).collect();
        let area =
            |stop: usize| self.graph.search_within([self.sources[stop]], limits[stop]).unwrap();
        let ours = self.time_each(race, "area", "gridpaths", limits.len(), area);
        let mut area = self.dijkstra.areas();
        let area = |stop: usize| area(self.sources[stop], limits[stop] as u32);
        let theirs = self.time_each(race, "area", "Dijkstra", limits.len(), area);
        self.record(race, "area", ours, "Dijkstra, buffers reused", theirs);
    }

    /// `fast_paths` would not finish on a graph without small separators.
    fn router(&self, race: &mut Race, has_separators: bool) {
        let one_thread = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
        let prepare = || one_thread.install(|| self.graph.router().unwrap());
        let preparation = self.time_each(race, "prepare", "gridpaths", 1, |_| prepare());
        let mut router = prepare();
        let pairs = if has_separators { STOPS } else { SEARCHES };
        let path = |stop: usize| router.path(self.sources[stop], self.targets[stop]).unwrap();
        let route = self.time_each(race, "route", "gridpaths", pairs, path);
        let search = self.time_dijkstra(race, "table");
        if !has_separators {
            self.record(race, "prepare", preparation, "one Dijkstra", search);
            return self.record(race, "route", route, "one Dijkstra", search);
        }

        let mut prepared = None;
        let input = self.for_fast_paths();
        let theirs = self.time_each(race, "prepare", "fast_paths", 1, |_| {
            prepared = Some(fast_paths::prepare(&input));
        });
        self.record(race, "prepare", preparation, "fast_paths", theirs);
        let theirs = self.time_fast_paths(race, &prepared.unwrap());
        self.record(race, "route", route, "fast_paths", theirs);

        let table = || router.table(&self.sources, &self.targets).unwrap();
        let alone = self.time_each(race, "table", "gridpaths", 1, |_| one_thread.install(table));
        let whole = self.time_each(race, "prepare and table", "gridpaths", 1, |_| {
            one_thread.install(|| self.graph.router()?.table(&self.sources, &self.targets)).unwrap()
        });
        self.record(race, "prepare and table", whole, "Dijkstra", search * STOPS as f64);
        let shared = self.time_each(race, "table", "all threads", 1, |_| table());
        self.record(race, "table, all threads", shared, "one thread", alone);
        self.record(race, "edit", self.median_edit(&mut router), "preparing again", preparation);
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

    fn time_fast_paths(&self, race: &mut Race, graph: &FastGraph) -> f64 {
        let mut calculator = fast_paths::create_calculator(graph);
        let path =
            |stop: usize| calculator.calc_path(graph, self.sources[stop], self.targets[stop]);
        self.time_each(race, "route", "fast_paths", STOPS, path)
    }

    /// Edges at random are made heavier, lighter and closed, and each is put back.
    fn median_edit(&self, router: &mut Router<i32>) -> f64 {
        let (mut random, mut times) = (Random(5), Vec::<Duration>::new());
        for round in 0..300 {
            let (from, to, weight) = self.input.edges[random.below(self.input.edges.len())];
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
