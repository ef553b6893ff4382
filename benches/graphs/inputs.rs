//! The graphs that are timed.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use fastrand::Rng;
use gridpaths::{Graph, SparseGraph, Weight};

#[path = "../../tests/common/roads.rs"]
mod roads;

pub struct Input<W> {
    pub nodes: usize,
    pub edges: Vec<(usize, usize, W)>,
}

impl<W: Weight> Input<W> {
    pub fn graph(&self) -> Graph<W> {
        Graph::from_edges(self.nodes, self.edges.iter().cloned()).unwrap()
    }

    pub fn sparse(&self) -> SparseGraph<W> {
        SparseGraph::from_edges(self.nodes, self.edges.iter().cloned()).unwrap()
    }

    pub fn map<V>(&self, weigh: impl Fn(usize, usize, &W) -> V) -> Input<V> {
        let edges =
            self.edges.iter().map(|(from, to, weight)| (*from, *to, weigh(*from, *to, weight)));
        Input { nodes: self.nodes, edges: edges.collect() }
    }
}

/// Builds a graph, unless it needs the data folder and there is none.
pub type Maker<'a> = &'a dyn Fn() -> Option<Input<i32>>;

/// The numbers below `count`, in random order.
pub fn shuffled(count: usize, random: &mut Rng) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    random.shuffle(&mut order);
    order
}

/// An edge for each of `pairs`, with a random weight.
pub fn weighted(
    nodes: usize,
    pairs: impl Iterator<Item = (usize, usize)>,
    weights: Range<i32>,
) -> Input<i32> {
    let mut random = Rng::with_seed(1);
    Input {
        nodes,
        edges: pairs.map(|(from, to)| (from, to, random.i32(weights.clone()))).collect(),
    }
}

pub fn all_pairs(nodes: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..nodes)
        .flat_map(move |from| (0..nodes).filter(move |&to| to != from).map(move |to| (from, to)))
}

pub fn complete(nodes: usize, weights: Range<i32>) -> Input<i32> {
    weighted(nodes, all_pairs(nodes), weights)
}

pub fn undirected(input: &Input<i32>) -> Input<i32> {
    let edges = input.edges.iter().flat_map(|&(a, b, weight)| [(a, b, weight), (b, a, weight)]);
    Input { nodes: input.nodes, edges: edges.collect() }
}

/// A square of two-way streets.
pub fn streets(side: usize, weights: Range<i32>) -> Input<i32> {
    let east = (0..side * side).filter(|node| node % side > 0).map(|node| (node - 1, node));
    let south = (side..side * side).map(|node| (node - side, node));
    undirected(&weighted(side * side, east.chain(south), weights))
}

/// A million nodes: 1,600 squares of streets, joined by highways.
pub fn towns() -> Input<i32> {
    towns_of(40, 25)
}

/// A square of so many towns a side, each a square of streets.
pub fn towns_of(towns: usize, side: usize) -> Input<i32> {
    Input { nodes: (towns * side).pow(2), edges: roads::towns(towns, side) }
}

/// Each node has edges to `degree` others, picked at random.
pub fn random(nodes: usize, degree: usize, weights: Range<i32>) -> Input<i32> {
    let mut random = Rng::with_seed(2);
    weighted(nodes, (0..nodes * degree).map(|edge| (edge / degree, random.usize(..nodes))), weights)
}

/// Each node links to four earlier ones, which it picks in proportion to their links.
pub fn social(nodes: usize, weights: Range<i32>) -> Input<i32> {
    let (mut random, mut ends) = (Rng::with_seed(2), vec![0, 1]);
    for node in 2..nodes {
        let known = ends.len();
        (0..4).for_each(|_| ends.extend([node, ends[random.usize(..known)]]));
    }
    undirected(&weighted(nodes, ends.chunks(2).map(|link| (link[0], link[1])), weights))
}

/// A file of the data folder, each of which is a few header lines and then an edge a line.
pub fn real(folder: &Path, file: &str, header_lines: usize) -> Input<i32> {
    let text = std::fs::read_to_string(folder.join("graphs").join(file))
        .expect("the data folder has this graph");
    let mut numbers = HashMap::new();
    let mut edges = Vec::new();
    for line in text.lines().skip(header_lines) {
        let fields: Vec<&str> = line.trim_start_matches("a ").split([' ', ',']).collect();
        let [from, to] = [fields[0], fields[1]].map(|name| {
            let next = numbers.len();
            *numbers.entry(name).or_insert(next)
        });
        edges.push((
            from,
            to,
            fields.get(2).map_or(1, |weight| weight.parse().expect("a whole weight")),
        ));
    }
    Input { nodes: numbers.len(), edges }
}

/// The complete graph of some points, with a weight made from each squared distance.
fn between_points(points: &[Vec<f64>], mut weigh: impl FnMut(f64) -> f64) -> Input<i32> {
    let square = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum();
    let edges = all_pairs(points.len())
        .map(|(from, to)| (from, to, weigh(square(&points[from], &points[to])) as i32));
    Input { nodes: points.len(), edges: edges.collect() }
}

/// Random points of a plane, whose edges are up to 30% longer than the straight line.
pub fn points_with_detours(nodes: usize) -> Input<i32> {
    let mut random = Rng::with_seed(6);
    let points: Vec<_> = (0..nodes).map(|_| vec![1e6 * random.f64(), 1e6 * random.f64()]).collect();
    between_points(&points, |square| square.sqrt() * (1.0 + 0.3 * random.f64()))
}

/// A file of the data folder with the coordinates of a point on each line.
pub fn real_points(folder: &Path, file: &str, weigh: &dyn Fn(f64) -> f64) -> Input<i32> {
    let text = std::fs::read_to_string(folder.join("graphs").join(file))
        .expect("the data folder has these points");
    let point = |line: &str| line.split(' ').map(|word| word.parse().expect("a number")).collect();
    between_points(&text.lines().map(point).collect::<Vec<_>>(), weigh)
}
