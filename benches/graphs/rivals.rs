//! What users would run instead. Building each rival's own graph is not timed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hint::black_box;
use std::ops::Add;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use petgraph::algo::BoundedMeasure;
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;

use crate::inputs::Input;

fn to_petgraph<W: Copy>(input: &Input<W>) -> DiGraph<(), W> {
    let mut graph = DiGraph::with_capacity(input.nodes, input.edges.len());
    (0..input.nodes).for_each(|_| _ = graph.add_node(()));
    graph.extend_with_edges(
        input
            .edges
            .iter()
            .map(|&(from, to, weight)| (NodeIndex::new(from), NodeIndex::new(to), weight)),
    );
    graph
}

pub fn petgraph_floyd_warshall<W: BoundedMeasure + Copy>(input: &Input<W>) -> impl Fn() {
    let graph = to_petgraph(input);
    move || drop(black_box(petgraph::algo::floyd_warshall(&graph, |edge| *edge.weight()).unwrap()))
}

pub fn petgraph_johnson(input: &Input<i32>) -> impl Fn() {
    let graph = to_petgraph(input);
    move || {
        drop(black_box(petgraph::algo::parallel_johnson(&graph, |edge| *edge.weight()).unwrap()));
    }
}

/// The triple loop over slices, in the form that the compiler vectorises.
pub fn textbook<W: Copy + Default + PartialOrd + Add<Output = W>>(
    input: &Input<W>,
    far: W,
) -> impl Fn() -> Vec<W> {
    let size = input.nodes;
    let mut matrix = vec![far; size * size];
    input.edges.iter().for_each(|&(from, to, weight)| matrix[from * size + to] = weight);
    (0..size).for_each(|node| matrix[node * size + node] = W::default());
    move || {
        let mut distances = matrix.clone();
        let mut onward = vec![far; size];
        for pivot in 0..size {
            onward.copy_from_slice(&distances[pivot * size..][..size]);
            for row in distances.chunks_exact_mut(size) {
                let start = row[pivot];
                for (held, &rest) in row.iter_mut().zip(&onward) {
                    let sum = start + rest;
                    *held = if sum < *held { sum } else { *held };
                }
            }
        }
        distances
    }
}

/// Dijkstra's algorithm on packed adjacency lists, with a binary heap of single words.
pub struct Dijkstra {
    starts: Vec<usize>,
    edges: Vec<(u32, u32)>,
    heads: Vec<u32>,
}

type Heap = BinaryHeap<Reverse<u64>>;

impl Dijkstra {
    pub fn new(input: &Input<i32>) -> Self {
        let mut sorted = input.edges.clone();
        sorted.sort_unstable();
        Self {
            starts: (0..=input.nodes)
                .map(|node| sorted.partition_point(|edge| edge.0 < node))
                .collect(),
            edges: sorted.iter().map(|&(_, to, weight)| (to as u32, weight as u32)).collect(),
            heads: sorted.iter().map(|&(_, to, _)| to as u32).collect(),
        }
    }

    pub fn all_pairs(&self) -> Vec<u32> {
        let size = self.starts.len() - 1;
        let mut matrix = vec![0; size * size];
        matrix
            .par_chunks_mut(size)
            .enumerate()
            .for_each_init(Heap::new, |heap, (source, row)| self.fill(source, row, heap));
        matrix
    }

    pub fn for_each_row(&self, sources: &[usize], visit: impl Fn(&[u32]) + Sync) {
        let scratch = || (Heap::new(), vec![0; self.starts.len() - 1]);
        sources.par_iter().for_each_init(scratch, |(heap, row), &source| {
            self.fill(source, row, heap);
            visit(row);
        });
    }

    /// The same by breadth-first search, for weights of 1.
    pub fn for_each_row_of_hops(&self, sources: &[usize], visit: impl Fn(&[u32]) + Sync) {
        let scratch = || (Vec::new(), vec![0; self.starts.len() - 1]);
        sources.par_iter().for_each_init(scratch, |(queue, row), &source| {
            row.fill(u32::MAX);
            row[source] = 0;
            queue.clear();
            queue.push(source as u32);
            let mut next = 0;
            while let Some(&node) = queue.get(next) {
                let (node, hops) = (node as usize, row[node as usize] + 1);
                for &to in &self.heads[self.starts[node]..self.starts[node + 1]] {
                    if row[to as usize] == u32::MAX {
                        row[to as usize] = hops;
                        queue.push(to);
                    }
                }
                next += 1;
            }
            visit(row);
        });
    }

    pub fn successors(&self, node: usize) -> impl Iterator<Item = (usize, u32)> + use<'_> {
        let edges = &self.edges[self.starts[node]..self.starts[node + 1]];
        edges.iter().map(|&(to, weight)| (to as usize, weight))
    }

    pub fn row(&self, source: usize) -> Vec<u32> {
        let mut row = vec![u32::MAX; self.starts.len() - 1];
        self.explore(source, u32::MAX, &mut row, &mut Heap::new(), |_| {});
        row
    }

    /// Counts the nodes within a limit of a source, and clears only those for the next time.
    pub fn areas(&self) -> impl FnMut(usize, u32) -> usize {
        let (mut row, mut heap, mut area) =
            (vec![u32::MAX; self.starts.len() - 1], Heap::new(), Vec::new());
        move |source, limit| {
            area.drain(..).for_each(|node: usize| row[node] = u32::MAX);
            self.explore(source, limit, &mut row, &mut heap, |node| area.push(node));
            area.len()
        }
    }

    fn fill(&self, source: usize, row: &mut [u32], heap: &mut Heap) {
        row.fill(u32::MAX);
        self.explore(source, u32::MAX, row, heap, |_| {});
    }

    #[inline(always)]
    fn explore(
        &self,
        source: usize,
        limit: u32,
        row: &mut [u32],
        heap: &mut Heap,
        mut settle: impl FnMut(usize),
    ) {
        row[source] = 0;
        heap.push(Reverse(source as u64));
        while let Some(Reverse(entry)) = heap.pop() {
            let (distance, node) = ((entry >> 32) as u32, entry as u32 as usize);
            if distance > row[node] {
                continue;
            }
            settle(node);
            for &(to, weight) in &self.edges[self.starts[node]..self.starts[node + 1]] {
                if distance + weight < row[to as usize] && distance + weight <= limit {
                    row[to as usize] = distance + weight;
                    heap.push(Reverse(u64::from(distance + weight) << 32 | u64::from(to)));
                }
            }
        }
    }
}

/// Does `count` 32-bit add+min steps without touching memory: the most that one core could do.
pub fn relax_in_registers(count: usize) -> u32 {
    dispatch!(Level::new(), simd => relax_chains(simd, count))
}

#[inline(always)]
fn relax_chains<S: Simd>(simd: S, count: usize) -> u32 {
    // Enough independent chains to hide the latency of both instructions.
    const CHAINS: usize = 12;
    let (step, limit) =
        (S::u32s::splat(simd, black_box(3)), S::u32s::splat(simd, black_box(1 << 30)));
    let mut chains = [step; CHAINS];
    for chain in &mut chains {
        *chain = black_box(step);
    }
    for _ in 0..count / (CHAINS * S::u32s::LEN) {
        for chain in &mut chains {
            *chain = (*chain + step).min(limit);
        }
    }
    let mut total = step;
    for chain in chains {
        total ^= chain;
    }
    total.reduce_max()
}
