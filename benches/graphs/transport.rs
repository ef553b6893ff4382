//! The second steps of a transport model: loading trips, two measures, new weights, and near calls.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;

use fastrand::Rng;
use gridpaths::{Router, SparseGraph};
use ordered_float::OrderedFloat;
use rayon::ThreadPoolBuilder;

use crate::all_pairs::with_fractions;
use crate::inputs::{Input, streets, towns, towns_of, undirected, weighted};
use crate::race::Race;

/// Dijkstra's algorithm as a modeller would write it, with the edge to each node.
struct Tracer<W> {
    starts: Vec<usize>,
    /// The head, the weight and the number of each edge.
    edges: Vec<(u32, W, u32)>,
}

struct Trace<W> {
    distances: Vec<W>,
    /// The parent of each node, and the number of the edge from it.
    parents: Vec<(u32, u32)>,
    order: Vec<u32>,
}

impl<W: Copy + Default + Ord> Tracer<W> {
    fn new<V>(input: &Input<V>, convert: impl Fn(&V) -> W) -> Self {
        let mut sorted: Vec<_> = input.edges.iter().enumerate().collect();
        sorted.sort_by_key(|(_, edge)| edge.0);
        Self {
            starts: (0..=input.nodes)
                .map(|node| sorted.partition_point(|(_, edge)| edge.0 < node))
                .collect(),
            edges: sorted
                .iter()
                .map(|(number, edge)| (edge.1 as u32, convert(&edge.2), *number as u32))
                .collect(),
        }
    }

    fn trace(&self, source: usize, far: W, add: impl Fn(W, W) -> W) -> Trace<W> {
        let size = self.starts.len() - 1;
        let (mut distances, mut parents) = (vec![far; size], vec![(0, 0); size]);
        let (mut heap, mut order) =
            (BinaryHeap::from([Reverse((W::default(), source as u32))]), Vec::with_capacity(size));
        distances[source] = W::default();
        while let Some(Reverse((distance, node))) = heap.pop() {
            if distance > distances[node as usize] {
                continue;
            }
            order.push(node);
            for &(to, weight, number) in
                &self.edges[self.starts[node as usize]..self.starts[node as usize + 1]]
            {
                let offer = add(distance, weight);
                if offer < distances[to as usize] {
                    (distances[to as usize], parents[to as usize]) = (offer, (node, number));
                    heap.push(Reverse((offer, to)));
                }
            }
        }
        Trace { distances, parents, order }
    }
}

/// About 13,000 nodes: 36 squares of streets, joined by highways.
fn region() -> Input<i32> {
    towns_of(6, 19)
}

pub fn loading(race: &mut Race) {
    for (case, input) in [
        ("loading trips, 30 x 30 streets", streets(30, 1..1000)),
        ("loading trips, towns of 13000 nodes", region()),
    ] {
        if !race.wants(case) {
            continue;
        }
        let input = with_fractions(&input);
        // Floats that are not negative order as their bits do, which is quicker.
        let (graph, tracer) = (input.sparse(), Tracer::new(&input, |weight| weight.to_bits()));
        let zones = || (0..input.nodes).step_by(input.nodes / 20);
        let ours = || {
            let mut flows = vec![0.0; input.edges.len()];
            for zone in zones() {
                let (tree, mut trips) = (graph.search([zone]).unwrap(), vec![1.0; input.nodes]);
                for (node, _) in tree.reached().rev() {
                    if let (Some(parent), Some(edge)) = (tree.parent(node), tree.parent_edge(node))
                    {
                        flows[edge] += trips[node];
                        trips[parent] += trips[node];
                    }
                }
            }
            flows
        };
        let rival = || {
            let (mut flows, add) = (vec![0.0; input.edges.len()], |a, b| {
                (f64::from_bits(a) + f64::from_bits(b)).to_bits()
            });
            for zone in zones() {
                let (trace, mut trips) =
                    (tracer.trace(zone, u64::MAX, add), vec![1.0; input.nodes]);
                for &node in trace.order[1..].iter().rev() {
                    let (parent, edge) = trace.parents[node as usize];
                    flows[edge as usize] += trips[node as usize];
                    trips[parent as usize] += trips[node as usize];
                }
            }
            flows
        };
        let cost = |flows: Vec<f64>| {
            flows.iter().zip(&input.edges).map(|(flow, edge)| flow * edge.2).sum::<f64>()
        };
        assert!((cost(ours()) / cost(rival()) - 1.0).abs() < 1e-9);
        race.duel(case, ours, "Dijkstra with parents", rival);
    }
}

pub fn two_measures(race: &mut Race) {
    let case = "minutes and miles, towns of 13000 nodes";
    if !race.wants(case) {
        return;
    }
    let input = region()
        .map(|from, to, &weight| (f64::from(weight) / 70.0, ((from ^ to) % 997) as f64 / 300.0));
    let tracer =
        Tracer::new(&input, |&(minutes, miles)| (OrderedFloat(minutes), OrderedFloat(miles)));
    let far = (OrderedFloat(f64::INFINITY), OrderedFloat(0.0));
    let trace = |source: usize| tracer.trace(source, far, |a, b| (a.0 + b.0, a.1 + b.1)).distances;
    let (graph, zones) = (input.sparse(), (0..1790).map(|zone| zone * 7).collect::<Vec<_>>());
    race.duel(&format!("{case}, search"), || graph.search([5000]), "Dijkstra", || trace(5000));
    let one_thread = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let table = &mut || {
        drop(black_box(one_thread.install(|| graph.router().unwrap().table(&zones, &zones))));
    };
    let some_rows = &mut || zones.iter().step_by(20).for_each(|&zone| drop(black_box(trace(zone))));
    race.by_turns(
        &format!("{case}, prepare and table of 1790"),
        (table, 1.0),
        "Dijkstra",
        (some_rows, 1.0 / 20.0),
    );
}

pub fn edits(race: &mut Race) {
    let mut random = Rng::with_seed(7);
    for (name, input) in
        [("60 x 60 streets", streets(60, 1..1000)), ("towns of 13000 nodes", region())]
    {
        for (share, one_in) in [("all edges", 1), ("1% of the edges", 100)] {
            let case = &format!("set_edges, {name}, {share}");
            if race.wants(case) {
                let (graph, mut round) = (input.sparse(), 0);
                let mut router = graph.router().unwrap();
                let edit = || {
                    round += 1;
                    let edges = input.edges.iter().step_by(one_in);
                    router.set_edges(edges.map(|&(from, to, weight)| {
                        (from, to, weight + weight * (round % 3) / 2 + (from as i32 + round) % 9)
                    }))
                };
                race.duel(case, edit, "preparing again", || graph.router());
            }
        }
    }
    let case = "set_edge, 50 x 50 streets, a route after 500 edges came and went";
    if race.wants(case) {
        let fresh = streets(50, 1..1000).sparse().router().unwrap();
        let mut worn = fresh.clone();
        for (from, to) in (0..500).map(|_| (random.usize(..1200), random.usize(1300..2500))) {
            worn.set_edge(from, to, 5).and_then(|()| worn.remove_edge(from, to)).unwrap();
        }
        let routes = |router: &Router<i32>| {
            (0..100).for_each(|stop| drop(black_box(router.path(stop * 23, 2499 - stop * 7))));
        };
        race.by_turns(
            case,
            (&mut || routes(&worn), 100.0),
            "a new router",
            (&mut || routes(&fresh), 100.0),
        );
    }
    let case = "set_edge, each edge out of a hub of 100000";
    if race.wants(case) {
        let star =
            undirected(&weighted(100_001, (1..=100_000).map(|leaf| (0, leaf)), 1..1000)).sparse();
        let mut router = star.router().unwrap();
        let edit =
            || (1..=100_000).try_for_each(|leaf| router.set_edge(0, leaf, random.i32(1..1000)));
        race.duel(case, edit, "preparing again", || star.router());
    }
}

pub fn second_routes(race: &mut Race) {
    for (case, len, has_bypasses) in [
        ("second route, 20000 stretches with bypasses", 20_000, true),
        ("second route, none of 100000 stretches", 100_000, false),
    ] {
        if race.wants(case) {
            let (dead_end, bypass) = (|at: usize| len + 1 + at, |at: usize| 2 * len + 1 + at);
            let road = (0..len).flat_map(|at| [(at, at + 1, 10), (at, dead_end(at), 1)]);
            let bypasses = (0..len)
                .filter(|_| has_bypasses)
                .flat_map(|at| [(at, bypass(at), 50), (bypass(at), at + 1, 50)]);
            let graph = SparseGraph::from_edges(3 * len + 1, road.chain(bypasses))
                .unwrap()
                .to_undirected()
                .unwrap();
            let two = || graph.simple_paths(0, len).unwrap().take(2).count();
            assert_eq!(two(), 1 + usize::from(has_bypasses));
            race.duel(case, two, "one search", || graph.search([0]));
        }
    }
}

pub fn near_calls(race: &mut Race) {
    let case = "neighbours among 10^6 nodes, f64";
    if race.wants(case) {
        let input = with_fractions(&towns());
        let (graph, (from, to, _)) = (input.sparse(), input.edges[input.edges.len() / 3]);
        let distance = || graph.distance(from, to);
        race.duel(
            &format!("{case}, 3 ranked routes"),
            || graph.simple_paths(from, to).unwrap().take(3).count(),
            "distance",
            distance,
        );
        race.duel(
            &format!("{case}, count"),
            || graph.count_shortest_paths::<u64>(from, to),
            "distance",
            distance,
        );
    }
}
