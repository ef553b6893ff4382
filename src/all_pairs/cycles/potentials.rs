//! Bellman–Ford from all nodes at once, with Tarjan's subtree disassembly.
//!
//! When a node improves, the labels below it in the tree of best paths are outdated, so they are
//! not passed on until they improve too. That saves most of the work, and finds a negative cycle as
//! soon as a node improves on one of its own ancestors.

use std::cmp::Ordering;
use std::collections::VecDeque;

use crate::graph::Adjacency;
use crate::support::progress::Progress;
use crate::{Error, Weight};

/// Random graphs settle within this many passes over the edges. Deep acyclic ones need a better order.
const PASSES_BEFORE_SORTING: usize = 4;

pub(crate) struct Potentials<P> {
    /// The least weight of any path into each node. Adding the tail's and subtracting the head's
    /// makes every edge non-negative.
    pub(crate) heights: Vec<P>,
    tree: Tree,
}

impl<P> Potentials<P> {
    /// Where the path behind a node's height starts.
    pub(super) fn origin(&self, node: usize) -> usize {
        self.tree.ancestry(node).last().unwrap_or(node)
    }
}

/// The potentials under `cost`, or a negative cycle. A sum that overflows is skipped.
pub(crate) fn potentials<W, P: Weight>(
    graph: Adjacency<'_, W>,
    cost: impl Fn(&W) -> P,
    progress: &Progress<'_>,
) -> Result<Potentials<P>, Error> {
    let node_count = graph.node_count();
    let mut queue: VecDeque<usize> = (0..node_count).collect();
    let mut is_queued = vec![true; node_count];
    let mut found =
        Potentials { heights: vec![P::zero(); node_count], tree: Tree::new(node_count) };
    let mut improved = Vec::new();
    let (mut scans, mut ticker) = (0, progress.ticker());

    while let Some(from) = queue.pop_front() {
        is_queued[from] = false;
        if !found.tree.holds(from) {
            continue;
        }
        let (height, heights) = (found.heights[from].clone(), &found.heights[..]);
        graph.for_each_edge(from, |to, weight| {
            let cost = cost(weight);
            match height.checked_add(&cost) {
                Some(sum) if sum < heights[to] => improved.push((to, Some(sum))),
                None if height.cmp_overflowed_sum(&cost, &heights[to]) == Some(Ordering::Less) => {
                    improved.push((to, None));
                }
                _ => {}
            }
        });
        for (to, sum) in improved.drain(..) {
            match sum {
                // A parallel edge may have got there first.
                Some(sum) if sum < found.heights[to] => {
                    found.tree.graft(to, from)?;
                    found.heights[to] = sum;
                    if !std::mem::replace(&mut is_queued[to], true) {
                        queue.push_back(to);
                    }
                }
                Some(_) => {}
                None => found.tree.forbid_cycle(from, to)?,
            }
        }
        ticker.tick(1 + graph.out_degree(from))?;
        scans += 1;
        if scans == PASSES_BEFORE_SORTING * node_count {
            queue = along_negative_edges(graph, &cost, progress)?.into();
            is_queued.fill(true);
        }
    }
    Ok(found)
}

/// All nodes, with the tail of each negative edge before its head wherever that is possible.
fn along_negative_edges<W, P: Weight>(
    graph: Adjacency<'_, W>,
    cost: impl Fn(&W) -> P,
    progress: &Progress<'_>,
) -> Result<Vec<usize>, Error> {
    let nodes = 0..graph.node_count();
    let (zero, mut ticker) = (P::zero(), progress.ticker());
    let mut waiting = vec![0_usize; nodes.len()];
    for from in nodes.clone() {
        graph.for_each_edge(from, |to, weight| waiting[to] += usize::from(cost(weight) < zero));
        ticker.tick(1 + graph.out_degree(from))?;
    }
    let mut order: Vec<usize> = nodes.clone().filter(|&node| waiting[node] == 0).collect();
    let mut done = 0;
    while let Some(&from) = order.get(done) {
        graph.for_each_edge(from, |to, weight| {
            if cost(weight) < zero {
                waiting[to] -= 1;
                order.extend((waiting[to] == 0).then_some(to));
            }
        });
        ticker.tick(1 + graph.out_degree(from))?;
        done += 1;
    }
    order.extend(nodes.filter(|&node| waiting[node] > 0));
    Ok(order)
}

/// The tree of best paths, threaded in preorder so that a subtree is a run of deeper nodes. The
/// root is an extra node, after the last.
struct Tree {
    parents: Vec<usize>,
    next: Vec<usize>,
    previous: Vec<usize>,
    /// 0 for the root, and for the nodes that are out of the tree.
    depths: Vec<usize>,
}

impl Tree {
    fn new(node_count: usize) -> Self {
        let ring = node_count + 1;
        Self {
            parents: vec![node_count; node_count],
            next: (0..ring).map(|node| (node + 1) % ring).collect(),
            previous: (0..ring).map(|node| (node + node_count) % ring).collect(),
            depths: (0..ring).map(|node| usize::from(node < node_count)).collect(),
        }
    }

    fn holds(&self, node: usize) -> bool {
        self.depths[node] > 0
    }

    /// A node, its parent, and so on, short of the root.
    fn ancestry(&self, node: usize) -> impl Iterator<Item = usize> {
        let parents = &self.parents;
        std::iter::successors(Some(node), |&node| {
            Some(parents[node]).filter(|&parent| parent < parents.len())
        })
    }

    /// Fails if an improving edge leads back to an ancestor.
    fn forbid_cycle(&self, from: usize, to: usize) -> Result<(), Error> {
        let Some(steps) = self.ancestry(from).position(|node| node == to) else { return Ok(()) };
        let mut cycle: Vec<usize> = self.ancestry(from).take(steps + 1).collect();
        cycle.reverse();
        Err(Error::negative_cycle(cycle))
    }

    /// Makes `node` a leaf under `parent`, and takes its descendants out of the tree.
    fn graft(&mut self, node: usize, parent: usize) -> Result<(), Error> {
        if self.holds(node) {
            let (depth, mut after) = (self.depths[node], node);
            while after == node || self.depths[after] > depth {
                if after == parent {
                    return self.forbid_cycle(parent, node);
                }
                self.depths[after] = 0;
                after = self.next[after];
            }
            self.join(self.previous[node], after);
        }
        self.join(node, self.next[parent]);
        self.join(parent, node);
        self.parents[node] = parent;
        self.depths[node] = self.depths[parent] + 1;
        Ok(())
    }

    fn join(&mut self, first: usize, second: usize) {
        self.next[first] = second;
        self.previous[second] = first;
    }
}
