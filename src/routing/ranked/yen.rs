//! [`Ranking`]: the simple paths between two nodes, best first, by Yen's algorithm made lazy.
//!
//! Paths grow backward from the target. Each that is not yet found ends as a found one does, and leaves
//! it at a *fork*. One tree from the source bounds what any fork can offer, so most are never looked
//! into, and guides the search from those that are.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::guide::Guide;
use super::marks::Marks;
use crate::Error;
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::support::lists::id;
use crate::support::memory;
use crate::support::parallel::Spares;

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
    /// Once the bound is met, the nodes past the fork up to one from which the tree leads on.
    detour: Vec<u32>,
}

pub(crate) struct Ranking<'a, L: Lane> {
    lane: L,
    /// The edges into each node, in order of their tails.
    backward: &'a SearchLists<L>,
    guide: Guide<'a, L>,
    detour: Search<L>,
    found: Vec<RankedPath>,
    /// The found paths whose forks have been queued.
    expanded: usize,
    forks: BinaryHeap<Fork<L>>,
    marks: Marks,
    /// The found path that the marks are of.
    marked: Option<usize>,
    edges: Vec<(u32, L::Value)>,
    first: Option<usize>,
    has_dropped_sums: bool,
}

impl<'a, L: Lane> Ranking<'a, L> {
    /// The two must be a [simple](SearchLists::simplify) graph, and the same turned round.
    pub(crate) fn new(
        [forward, backward]: [&'a SearchLists<L>; 2],
        source: usize,
        target: usize,
        spare_marks: &Spares<Marks>,
    ) -> Result<Self, Error> {
        let (lane, guide) = (forward.lane, Guide::new(forward, source, target)?);
        Ok(Self {
            lane,
            backward,
            first: L::is_better(guide.bound(target), &lane.none()).then_some(target),
            has_dropped_sums: guide.search.has_dropped_sums,
            guide,
            detour: backward.take_search()?,
            found: Vec::new(),
            expanded: 0,
            forks: BinaryHeap::new(),
            marks: spare_marks.take().map_or_else(|| Marks::new(forward.edges.len()), Ok)?,
            marked: None,
            edges: Vec::new(),
        })
    }

    /// The search from the source.
    pub(crate) fn tree(&self) -> &Search<L> {
        &self.guide.search
    }

    /// Leaves its buffers for the next, which then need not clear one for every node.
    pub(crate) fn give_back(self, spare_marks: &Spares<Marks>) {
        self.guide.give_back();
        self.backward.spares.put(self.detour);
        spare_marks.put(self.marks);
    }

    /// The nodes of the next path from the source on, and their sum in that order.
    pub(crate) fn next(&mut self) -> Result<Option<Summed<L::Value>>, Error> {
        // The tree, a search from a fork, and the bounds of a path's forks.
        self.lane.ensure_room(6 * self.backward.edges.len())?;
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
            let nodes = memory::collect(self.tree().ancestry(target).map(id))?;
            return Ok(Some(RankedPath { nodes, fork: 0, taken: Vec::new() }));
        }
        if self.expanded < self.found.len() {
            self.queue_forks(self.expanded)?;
            self.expanded += 1;
        }
        while let Some(fork) = self.forks.pop() {
            let Some(&joint) = fork.detour.last() else {
                self.look_into(fork)?;
                continue;
            };
            let (before, rest) =
                (&self.found[fork.path], self.tree().ancestry(joint as usize).skip(1));
            let nodes = before.nodes[..=fork.place].iter().copied().chain(fork.detour);
            let nodes = memory::collect(nodes.chain(rest.map(id)))?;
            let taken = memory::collect(before.taken_from(fork.place))?;
            return Ok(Some(RankedPath { nodes, fork: fork.place, taken }));
        }
        Ok(None)
    }

    fn mark(&mut self, path: usize) {
        self.marks.reopen_all();
        if self.marked.replace(path) != Some(path) {
            self.marks.mark(&self.found[path].nodes);
        }
    }

    /// Bounds each fork of a path by the best first step from it.
    fn queue_forks(&mut self, path: usize) -> Result<(), Error> {
        let (lane, mut so_far) = (self.lane, self.lane.unit());
        self.mark(path);
        for place in 0..self.found[path].nodes.len() - 1 {
            let (node, next) = (self.found[path].nodes[place], self.found[path].nodes[place + 1]);
            if place >= self.found[path].fork {
                self.list_steps(node as usize, &so_far, path, place)?;
                let mut bound = lane.none();
                for (to, value) in &self.edges {
                    let onward = self.guide.bound(*to as usize);
                    lane.keep_better(
                        &mut bound,
                        lane.combine(&lane.combine(&so_far, value), onward),
                    );
                }
                if !self.edges.is_empty() {
                    let (so_far, effort) = (so_far.clone(), FIRST_EFFORT);
                    self.queue(Fork { bound, path, place, so_far, effort, detour: Vec::new() })?;
                }
            }
            so_far = lane.combine(&so_far, self.edge(next, node));
        }
        Ok(())
    }

    /// Searches from a fork, as A* does, to the first node from which the tree may be followed. It
    /// breaks off if the fork turns out worse than the next, since there may be no way at all.
    ///
    /// The tree's path cannot cross the detour: it would then have been clear from the crossing too.
    fn look_into(&mut self, mut fork: Fork<L>) -> Result<(), Error> {
        let (lane, start) = (self.lane, self.found[fork.path].nodes[fork.place] as usize);
        self.mark(fork.path);
        self.guide.cover(&fork.bound);
        self.detour.start(start, fork.so_far.clone());
        while let Some(node) = self.detour.settle() {
            let so_far = self.detour.distances()[node].clone();
            if node != start {
                fork.bound = lane.combine(&so_far, self.guide.bound(node));
                if self.guide.holds(node)
                    && self.marks.is_clear(self.guide.search.ancestry(node), fork.place)
                {
                    fork.detour = memory::collect(self.detour.ancestry(node).map(id))?;
                    fork.detour.pop();
                    fork.detour.reverse();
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
            self.list_steps(node, &so_far, fork.path, fork.place)?;
            let guide = &self.guide;
            self.detour
                .relax_by_keys(node, &self.edges, |to, value| lane.combine(value, guide.bound(to)));
        }
        Ok(())
    }

    /// Lists the edges into a node by which a path may go on, having followed the marked one up to a
    /// place. At that fork itself, they must be new.
    fn list_steps(
        &mut self,
        node: usize,
        so_far: &L::Value,
        path: usize,
        place: usize,
    ) -> Result<(), Error> {
        let (lane, none) = (self.lane, self.lane.none());
        let (found, mut taken) = (&self.found[path], Vec::new());
        if found.nodes[place] == id(node) {
            taken = memory::collect(found.taken_from(place))?;
        }
        taken.sort_unstable();
        self.edges.clear();
        for (tail, value) in self.backward.edges.get(node) {
            let onward = self.guide.bound(*tail as usize);
            if self.marks.is_passed(*tail as usize, place)
                || self.marks.is_closed(*tail as usize)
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
        let edges = self.backward.edges.get(to as usize);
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

/// The greatest has the best bound. Among ties, one that is met comes first.
impl<L: Lane> Ord for Fork<L> {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |fork: &Self, rival: &Self| {
            (
                L::is_better(&fork.bound, &rival.bound),
                !fork.detour.is_empty(),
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
