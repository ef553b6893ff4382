//! [`Ranking`]: the simple paths between two nodes, best first, by Yen's algorithm made lazy.
//!
//! Paths grow backward from the target. Each that is not yet found ends as a found one does, and leaves
//! it at a *fork*. One tree from the source bounds what any fork can offer, so most are never looked
//! into, and guides the search from those that are.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use crate::Error;
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::support::lists::{Lists, id};
use crate::support::memory;

/// The nodes that a fork's first search may settle, even if another fork has become more promising.
const FIRST_EFFORT: usize = 16;

type Summed<V> = (V, Vec<usize>);

/// A path from the target back to the source.
struct RankedPath {
    nodes: Vec<u32>,
    /// Where it left an earlier one, and the nodes to which those have gone from there.
    fork: usize,
    taken: Vec<u32>,
}

struct Fork<L: Lane> {
    /// No path by way of it is better.
    bound: L::Value,
    /// The path that it is on, its place there, and the value of the part up to it.
    path: usize,
    place: usize,
    so_far: L::Value,
    /// The nodes that its next search may settle.
    effort: usize,
    /// Once the bound is met, the nodes past the fork.
    rest: Vec<u32>,
}

pub(crate) struct Ranking<'a, L: Lane> {
    lane: L,
    /// The edges into each node, in order of their tails.
    into: &'a Lists<L::Value>,
    tree: Search<L>,
    detour: Search<L>,
    found: Vec<RankedPath>,
    /// The found paths whose forks have been queued.
    expanded: usize,
    forks: BinaryHeap<Fork<L>>,
    marks: Marks,
    edges: Vec<(u32, L::Value)>,
    first: Option<usize>,
    has_dropped_sums: bool,
}

impl<'a, L: Lane> Ranking<'a, L> {
    /// `backward` must be a [simple](SearchLists::simplify) graph turned round, and `tree` a whole search from the source.
    pub(crate) fn new(
        backward: &'a SearchLists<L>,
        tree: Search<L>,
        target: usize,
    ) -> Result<Self, Error> {
        let (lane, node_count) = (backward.lane, backward.edges.len());
        Ok(Self {
            lane,
            into: &backward.edges,
            first: L::is_better(&tree.distances()[target], &lane.none()).then_some(target),
            has_dropped_sums: tree.has_dropped_sums,
            tree,
            detour: Search::new(lane, node_count)?,
            found: Vec::new(),
            expanded: 0,
            forks: BinaryHeap::new(),
            marks: Marks { round: 0, stamps: memory::filled(0, node_count)? },
            edges: Vec::new(),
        })
    }

    /// The nodes of the next path from the source on, and their sum in that order.
    pub(crate) fn next(&mut self) -> Result<Option<Summed<L::Value>>, Error> {
        // A search from a fork, and the bounds of a path's forks.
        self.lane.ensure_room(4 * self.into.len())?;
        let Some(path) = self.find_next()? else { return Ok(None) };
        let steps = path.nodes.windows(2).rev().map(|pair| self.edge(pair[1], pair[0]));
        let total = steps.fold(self.lane.unit(), |total, step| self.lane.combine(&total, step));
        let nodes = memory::collect(path.nodes.iter().rev().map(|&node| node as usize))?;
        memory::push(&mut self.found, path)?;
        Ok(Some((total, nodes)))
    }

    /// Whether a sum of custom weights has overflowed, so that paths may be missing.
    pub(crate) fn has_dropped_sums(&self) -> bool {
        self.has_dropped_sums
    }

    fn find_next(&mut self) -> Result<Option<RankedPath>, Error> {
        if let Some(target) = self.first.take() {
            let nodes = memory::collect(self.tree.ancestry(target).map(id))?;
            return Ok(Some(RankedPath { nodes, fork: 0, taken: Vec::new() }));
        }
        if self.expanded < self.found.len() {
            self.queue_forks(self.expanded)?;
            self.expanded += 1;
        }
        while let Some(fork) = self.forks.pop() {
            if fork.rest.is_empty() {
                self.look_into(fork)?;
                continue;
            }
            let before = &self.found[fork.path];
            let nodes =
                memory::collect(before.nodes[..=fork.place].iter().copied().chain(fork.rest))?;
            let taken = memory::collect(before.taken_from(fork.place))?;
            return Ok(Some(RankedPath { nodes, fork: fork.place, taken }));
        }
        Ok(None)
    }

    /// Bounds each fork of a path by the best first step from it.
    fn queue_forks(&mut self, path: usize) -> Result<(), Error> {
        let (lane, mut so_far) = (self.lane, self.lane.unit());
        self.marks.clear();
        for place in 0..self.found[path].nodes.len() - 1 {
            let (node, next) = (self.found[path].nodes[place], self.found[path].nodes[place + 1]);
            self.marks.close(node as usize);
            if place >= self.found[path].fork {
                self.list_steps(node as usize, &so_far, Some((path, place)))?;
                let mut bound = lane.none();
                for (to, value) in &self.edges {
                    let onward = &self.tree.distances()[*to as usize];
                    lane.keep_better(
                        &mut bound,
                        lane.combine(&lane.combine(&so_far, value), onward),
                    );
                }
                if !self.edges.is_empty() {
                    let so_far = so_far.clone();
                    self.queue(Fork {
                        bound,
                        path,
                        place,
                        so_far,
                        effort: FIRST_EFFORT,
                        rest: Vec::new(),
                    })?;
                }
            }
            so_far = lane.combine(&so_far, self.edge(next, node));
        }
        Ok(())
    }

    /// Searches from a fork, as A* does, to the first node from which the tree may be followed. It
    /// breaks off if the fork turns out worse than the next, since there may be no way at all.
    fn look_into(&mut self, mut fork: Fork<L>) -> Result<(), Error> {
        let (lane, nodes) = (self.lane, &self.found[fork.path].nodes[..=fork.place]);
        let start = nodes[fork.place] as usize;
        self.marks.clear();
        for &node in nodes {
            self.marks.close(node as usize);
        }
        self.detour.start(start, fork.so_far.clone());
        while let Some(node) = self.detour.settle() {
            let so_far = self.detour.distances()[node].clone();
            if node != start {
                fork.bound = lane.combine(&so_far, &self.tree.distances()[node]);
                if self.marks.is_clear_to_source(node, &self.tree) {
                    fork.rest = memory::collect(self.detour.ancestry(node).map(id))?;
                    fork.rest.pop();
                    fork.rest.reverse();
                    memory::extend(&mut fork.rest, self.tree.ancestry(node).skip(1).map(id))?;
                    return self.queue(fork);
                }
                if self.detour.settled().len() > fork.effort
                    && self.forks.peek().is_some_and(|next| L::is_better(&next.bound, &fork.bound))
                {
                    fork.effort = 2 * self.detour.settled().len();
                    return self.queue(fork);
                }
            }
            self.marks.close(node);
            self.list_steps(node, &so_far, (node == start).then_some((fork.path, fork.place)))?;
            let onward = self.tree.distances();
            self.detour
                .relax_by_keys(node, &self.edges, |to, value| lane.combine(value, &onward[to]));
        }
        Ok(())
    }

    /// Lists the edges into a node by which a path may go on. At a fork, those must be new.
    fn list_steps(
        &mut self,
        node: usize,
        so_far: &L::Value,
        fork: Option<(usize, usize)>,
    ) -> Result<(), Error> {
        let (lane, none) = (self.lane, self.lane.none());
        let mut taken = match fork {
            Some((path, place)) => memory::collect(self.found[path].taken_from(place))?,
            None => Vec::new(),
        };
        taken.sort_unstable();
        self.edges.clear();
        for (tail, value) in self.into.get(node) {
            let onward = &self.tree.distances()[*tail as usize];
            if self.marks.is_closed(*tail as usize)
                || !L::is_better(onward, &none)
                || taken.binary_search(tail).is_ok()
            {
                continue;
            }
            // A lane of counts holds every simple path, so there a sum that it loses is not one.
            if L::is_better(&lane.combine(&lane.combine(so_far, value), onward), &none) {
                memory::push(&mut self.edges, (*tail, value.clone()))?;
            } else {
                self.has_dropped_sums |= !L::CAN_REGROUP;
            }
        }
        Ok(())
    }

    fn queue(&mut self, fork: Fork<L>) -> Result<(), Error> {
        self.forks.try_reserve(1).map_err(|_| memory::refusal::<Fork<L>>(self.forks.len() + 1))?;
        self.forks.push(fork);
        Ok(())
    }

    fn edge(&self, from: u32, to: u32) -> &'a L::Value {
        let edges = self.into.get(to as usize);
        &edges[edges.partition_point(|&(tail, _)| tail < from)].1
    }
}

impl RankedPath {
    /// The nodes to which found paths go from a place of this one, having come the same way.
    fn taken_from(&self, place: usize) -> impl Iterator<Item = u32> {
        let earlier = if place == self.fork { &self.taken[..] } else { &[] };
        earlier.iter().copied().chain([self.nodes[place + 1]])
    }
}

/// What is known of each node for one fork, and is forgotten at once for the next.
struct Marks {
    /// A node whose stamp is this may be entered, but not left by the tree. One more, and it is closed.
    round: u64,
    stamps: Vec<u64>,
}

impl Marks {
    fn clear(&mut self) {
        self.round += 2;
    }

    fn close(&mut self, node: usize) {
        self.stamps[node] = self.round + 1;
    }

    fn is_closed(&self, node: usize) -> bool {
        self.stamps[node] > self.round
    }

    /// Whether the tree's path to a node avoids all that are closed.
    fn is_clear_to_source<L: Lane>(&mut self, node: usize, tree: &Search<L>) -> bool {
        let blocked = tree.ancestry(node).position(|node| self.stamps[node] >= self.round);
        tree.ancestry(node)
            .take(blocked.unwrap_or(0))
            .for_each(|node| self.stamps[node] = self.round);
        blocked.is_none()
    }
}

/// The greatest has the best bound. Among ties, one that is met comes first.
impl<L: Lane> Ord for Fork<L> {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |fork: &Self, rival: &Self| {
            (
                L::is_better(&fork.bound, &rival.bound),
                !fork.rest.is_empty(),
                rival.path,
                rival.place,
            )
        };
        key(self, other).cmp(&key(other, self))
    }
}

impl<L: Lane> PartialOrd for Fork<L> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<L: Lane> PartialEq for Fork<L> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<L: Lane> Eq for Fork<L> {}
