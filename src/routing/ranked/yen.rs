//! [`Ranking`]: the simple paths between two nodes, best first, by a lazy form of Yen's algorithm.
//!
//! Paths are built backward, from the target. Each new path follows a found one up to a *fork*, takes a
//! *detour* from there, and then follows the [`Guide`], a tree of best paths, to the source. The tree also
//! gives a lower bound for each fork, so most forks are never searched, and it guides those searches as in A*.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use super::guide::Guide;
use super::marks::Marks;
use crate::Error;
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::routing::alternatives::{Ranked, SimpleGraph};
use crate::routing::codec::{RoutingCodec, Wanted};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::parallel::Spares;
use crate::support::progress::Progress;

/// A fork's first search may settle this many nodes, even if another fork has a better bound by then.
const FIRST_EFFORT: usize = 16;

pub(in crate::routing) fn rank<C: RoutingCodec>(
    SimpleGraph { codec, lists, spare_marks, .. }: &SimpleGraph<C>,
    from: usize,
    to: usize,
) -> Result<Box<Ranked<'_>>, Error> {
    let (forward, backward) = (&lists.forward, lists.backward(&Progress::default())?);
    let guide = Guide::new(forward, from, to)?;
    codec.check_dropped_sums(forward, &guide.search, Wanted::Targets(&[to]))?;
    // Without negative edges, a path whose sum overflowed comes after all that fit, and so can wait.
    let may_fall = codec.reaches_negative_edge(forward, from)?;
    let ranking = Ranking {
        lane: forward.lane,
        backward,
        first: codec.is_path(guide.bound(to)).then_some(to),
        has_dropped_sums: guide.search.has_dropped_sums,
        guide,
        detour: backward.take_search()?,
        found: Vec::new(),
        forks: BinaryHeap::new(),
        marks: spare_marks.take().map_or_else(|| Marks::new(forward.edges.len()), Ok)?,
        marked: None,
        steps: Vec::new(),
    };
    let mut lent = Lent(Some(ranking), spare_marks);
    Ok(Box::new(move |totals| {
        let Lent(Some(ranking), _) = &mut lent else { return Ok(Vec::new()) };
        let (lane, path) = (ranking.lane, ranking.next()?);
        let edges = path.windows(2).map(|ends| forward.edge(id(ends[0]), id(ends[1])));
        let total = edges.fold(lane.unit(), |total, edge| lane.combine(&total, edge));
        let may_miss_path = ranking.has_dropped_sums && (path.is_empty() || may_fall) && from != to;
        if may_miss_path || !codec.is_path(&total) {
            return Err(Error::overflow(from, to));
        } else if !path.is_empty() {
            codec.append_distance(from, to, total, totals)?;
        }
        Ok(path)
    }))
}

/// Gives a ranking's buffers back when the user is done with it.
struct Lent<'a, L: Lane>(Option<Ranking<'a, L>>, &'a Spares<Marks>);

impl<L: Lane> Drop for Lent<'_, L> {
    fn drop(&mut self) {
        if let Some(ranking) = self.0.take().filter(|_| !std::thread::panicking()) {
            ranking.guide.graph.spares.put(ranking.guide.search);
            ranking.backward.spares.put(ranking.detour);
            self.1.put(ranking.marks);
        }
    }
}

/// A path from the target back to the source.
struct FoundPath {
    nodes: Vec<u32>,
    /// The place at which it left an earlier path.
    fork: usize,
    /// The nodes to which earlier paths went from that place, sorted.
    taken: Vec<u32>,
}

impl FoundPath {
    /// The nodes to which found paths go from a place of this one, if they came there the same way. Sorted.
    fn taken_from(&self, place: usize) -> Result<Vec<u32>, Error> {
        let earlier = if place == self.fork { &self.taken[..] } else { &[] };
        let mut taken = memory::collect(earlier.iter().copied().chain([self.nodes[place + 1]]))?;
        taken.sort_unstable();
        Ok(taken)
    }

    /// The path that follows this one up to a place, then a detour, and then the tree of these parents.
    fn branch(&self, place: usize, detour: &[u32], parents: &[u32]) -> Result<Self, Error> {
        let before = self.nodes[..=place].iter().chain(&detour[..detour.len() - 1]).copied();
        let nodes = memory::collect(before.chain(ancestry(parents, detour[detour.len() - 1])))?;
        Ok(Self { nodes, fork: place, taken: self.taken_from(place)? })
    }
}

/// A node, its parent, and so on to the root. Unlike that of a [`Search`], it is compiled once for all lanes.
fn ancestry(parents: &[u32], node: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(node), |&node| Some(parents[node as usize]).filter(|&up| up != node))
}

struct Fork<L: Lane> {
    /// No path through this fork is better.
    bound: L::Value,
    /// The found path that it is on, its place there, and the value of that path up to the place.
    path: usize,
    place: usize,
    so_far: L::Value,
    /// The number of nodes that its next search may settle.
    effort: usize,
    /// The nodes after the fork, up to one from which the tree leads on. It is empty until a search has
    /// found them, and from then on `bound` is exact.
    detour: Vec<u32>,
}

struct Ranking<'a, L: Lane> {
    lane: L,
    /// The edges into each node.
    backward: &'a SearchLists<L>,
    guide: Guide<'a, L>,
    detour: Search<L>,
    found: Vec<FoundPath>,
    forks: BinaryHeap<Fork<L>>,
    marks: Marks,
    /// The found path that the marks are for.
    marked: Option<usize>,
    /// What [`list_steps`](Self::list_steps) has listed.
    steps: Vec<(u32, L::Value)>,
    /// The target, until the tree's own path to it has been given.
    first: Option<usize>,
    /// Whether a sum of custom weights has overflowed, so that paths may be missing.
    has_dropped_sums: bool,
}

impl<L: Lane> Ranking<'_, L> {
    /// The nodes of the next path, from the source on. After the last path there are none.
    fn next(&mut self) -> Result<Vec<usize>, Error> {
        // The tree, a search from a fork, and the bounds of a path's forks.
        self.lane.ensure_room(6 * self.backward.edges.len())?;
        let Some(path) = self.find_next()? else {
            self.found.clear();
            return Ok(Vec::new());
        };
        let nodes = memory::collect(path.nodes.iter().rev().copied().map(|node| node as usize))?;
        memory::push(&mut self.found, path).map(|()| nodes)
    }

    fn find_next(&mut self) -> Result<Option<FoundPath>, Error> {
        if let Some(target) = self.first.take() {
            let nodes = memory::collect(ancestry(self.guide.search.parents(), id(target)))?;
            return Ok(Some(FoundPath { nodes, fork: 0, taken: Vec::new() }));
        }
        let Some(last) = self.found.len().checked_sub(1) else { return Ok(None) };
        self.queue_forks(last)?;
        while let Some(fork) = self.forks.pop() {
            if !fork.detour.is_empty() {
                let parents = self.guide.search.parents();
                return self.found[fork.path].branch(fork.place, &fork.detour, parents).map(Some);
            }
            self.search_detour(fork)?;
        }
        Ok(None)
    }

    /// Gets the marks ready for a new search from a found path.
    fn mark(&mut self, path: usize) {
        self.marks.detour += 1;
        if self.marked.replace(path) != Some(path) {
            self.marks.mark(&self.found[path].nodes);
        }
    }

    /// Queues each fork of a path, with the bound that its best first step gives.
    fn queue_forks(&mut self, path: usize) -> Result<(), Error> {
        let (lane, mut so_far) = (self.lane, self.lane.unit());
        self.mark(path);
        for place in 0..self.found[path].nodes.len() - 1 {
            let (node, next) = (self.found[path].nodes[place], self.found[path].nodes[place + 1]);
            if place >= self.found[path].fork {
                let bound = self.list_steps(node as usize, &so_far, path, place)?;
                if !self.steps.is_empty() {
                    let (so_far, effort) = (so_far.clone(), FIRST_EFFORT);
                    self.queue(Fork { bound, path, place, so_far, effort, detour: Vec::new() })?;
                }
            }
            so_far = lane.combine(&so_far, self.backward.edge(node, next));
        }
        Ok(())
    }

    /// Searches from a fork for the first node from which the tree leads to the source without a loop.
    /// There may be no such node, so it breaks off and queues the fork again once another has a better bound.
    ///
    /// The tree's path cannot cross the detour, because the search would have ended at the crossing.
    fn search_detour(&mut self, mut fork: Fork<L>) -> Result<(), Error> {
        let (lane, start) = (self.lane, self.found[fork.path].nodes[fork.place] as usize);
        self.mark(fork.path);
        self.guide.cover(&fork.bound);
        self.detour.start(start, fork.so_far.clone());
        while let Some(node) = self.detour.settle_next() {
            let so_far = self.detour.distances()[node].clone();
            if node != start {
                fork.bound = lane.combine(&so_far, self.guide.bound(node));
                let parents = self.guide.search.parents();
                if self.guide.holds(node) && self.marks.is_clear(parents, node, fork.place) {
                    fork.detour = memory::collect(ancestry(self.detour.parents(), id(node)))?;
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
            self.marks.settled_by[node] = self.marks.detour;
            self.list_steps(node, &so_far, fork.path, fork.place)?;
            let key = &mut |to, value: &_| lane.combine(value, self.guide.bound(to));
            self.detour.follow(node, &self.steps, key);
        }
        Ok(())
    }

    /// Lists the edges into a node that a detour from a place of the marked path may take, and returns the
    /// best bound that one of them gives. At the fork itself, it leaves out those that found paths take.
    fn list_steps(
        &mut self,
        node: usize,
        so_far: &L::Value,
        path: usize,
        place: usize,
    ) -> Result<L::Value, Error> {
        let (lane, none, found) = (self.lane, self.lane.none(), &self.found[path]);
        let taken =
            if found.nodes[place] == id(node) { found.taken_from(place)? } else { Vec::new() };
        let mut best = lane.none();
        self.steps.clear();
        for (tail, value) in self.backward.edges.get(node) {
            let onward = self.guide.bound(*tail as usize);
            let is_open = self.marks.is_open(*tail as usize, place) && L::is_better(onward, &none);
            if !is_open || taken.binary_search(tail).is_ok() {
                continue;
            }
            let bound = lane.combine(&lane.combine(so_far, value), onward);
            if L::is_better(&bound, &none) {
                memory::push(&mut self.steps, (*tail, value.clone()))?;
                lane.keep_better(&mut best, bound);
            } else {
                // The lane of a built-in weight holds every simple path, so there this walk has a loop.
                self.has_dropped_sums |= !L::CAN_REGROUP;
            }
        }
        Ok(best)
    }

    fn queue(&mut self, fork: Fork<L>) -> Result<(), Error> {
        self.forks.try_reserve(1).map_err(|_| memory::refusal::<Fork<L>>(self.forks.len() + 1))?;
        self.forks.push(fork);
        Ok(())
    }
}

/// The heap gives the greatest first, which is the fork with the best bound. Among equal bounds, a fork
/// whose detour is known comes first, and then the earliest.
impl<L: Lane> Ord for Fork<L> {
    fn cmp(&self, other: &Self) -> Ordering {
        let key = |fork: &Self, rival: &Self| {
            let is_better = L::is_better(&fork.bound, &rival.bound);
            (is_better, !fork.detour.is_empty(), rival.path, rival.place)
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
