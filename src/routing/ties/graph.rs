//! [`TieGraph`]: the edges on best paths from one source, in an order in which paths can be counted.
//!
//! Without cycles of weight zero that is a topological order. Such cycles tie nodes into *knots*, the
//! strongly connected components of these edges. A simple path passes each knot at most once, so only
//! its ways through a knot have to be listed one by one.

use std::ops::Range;

use crate::Error;
use crate::error::MOST_PATHS_IN_KNOT;
use crate::routing::index::NodeIndex;
use crate::support::bits::{self, Set};
use crate::support::lists::{Lists, id};
use crate::support::progress::Progress;
use crate::support::{memory, order};

pub(crate) type Edge = (u32, u32);

/// It numbers its nodes by their *turn*, the order in which the search settled them. The source is 0.
pub(crate) struct TieGraph {
    /// The graph's own number for each turn.
    pub(super) nodes: Vec<u32>,
    /// Grouped by tail. No edge leads back to the source.
    edges: Vec<Edge>,
    /// For each knot, the run of `edges` that lie within it. Each run is sorted by tail.
    knots: Vec<Range<usize>>,
}

impl TieGraph {
    /// From the settled nodes of a search, and the edges that tie, in the order of their tails' turns. Given
    /// a target, it keeps only the edges that lead there.
    pub(super) fn new(
        settled: &[u32],
        node_count: usize,
        mut edges: Vec<Edge>,
        target: Option<usize>,
    ) -> Result<Self, Error> {
        let turns = NodeIndex::of(settled, node_count)?;
        // A node that was not settled counts as the source. So an edge to it is dropped, and as a target it keeps none.
        let turn = |node: usize| turns.get(node).map_or(0, id);
        let mut kept = 0;
        for at in 0..edges.len() {
            edges[kept] = (turn(edges[at].0 as usize), turn(edges[at].1 as usize));
            kept += usize::from(edges[kept].1 != 0);
        }
        edges.truncate(kept);
        let nodes = memory::copied(settled)?;
        let mut ties = Self { nodes, edges, knots: Vec::new() };
        target.map_or(Ok(()), |target| ties.keep_toward(turn(target)))?;
        ties.sort().map(|()| ties)
    }

    /// The edges in topological order, in stages. Each stage has some edges that lie in no knot, and
    /// then one knot. The knot of the last stage is empty.
    #[allow(clippy::range_plus_one, reason = "an inclusive range has no exact size")]
    pub(super) fn stages(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&[Edge], Knot<'_>)> + ExactSizeIterator {
        (0..self.knots.len() + 1).map(|index| {
            let first = index.checked_sub(1).map_or(0, |before| self.knots[before].end);
            let knot = self.knots.get(index).cloned().unwrap_or(self.edges.len()..self.edges.len());
            let (before, edges) = (&self.edges[first..knot.start], &self.edges[knot]);
            (before, Knot { ties: self, edges, paths_left: MOST_PATHS_IN_KNOT + edges.len() })
        })
    }

    /// Whether every edge leads to a later turn. Then there is no cycle, and the order is topological.
    fn is_in_order(&self) -> bool {
        self.edges.iter().all(|(from, to)| from < to)
    }

    /// Keeps the edges by which a simple path may get to `target`.
    fn keep_toward(&mut self, target: u32) -> Result<(), Error> {
        self.edges.retain(|&(from, _)| from != target);
        let reversed = memory::collect(self.edges.iter().map(|&(from, to)| (to, from, ())))?;
        let into = Lists::from_edges(self.nodes.len(), reversed)?;
        let mut leads_there = Set::try_new(self.nodes.len())?;
        let next =
            |node, cursor: &mut _, seen: &_| Ok(order::next_unseen(into.get(node), cursor, seen));
        order::append_postorder(&mut Vec::new(), target as usize, &mut leads_there, next)?;
        self.edges.retain(|&(_, to)| bits::contains(&leads_there, to as usize));
        if !self.is_in_order() {
            // Cycles that are joined to the rest by a single node are a dead end too. With an edge back
            // from the target, every simple path lies on a cycle, and so in that edge's component.
            memory::push(&mut self.edges, (target, 0))?;
            let mut components =
                order::biconnected_components(self.nodes.len(), &self.edges)?.into_iter();
            let of_paths = components.next_back();
            self.edges.retain(|_| components.next() == of_paths);
        }
        Ok(())
    }

    /// Finds the knots, and orders the edges for [`stages`](Self::stages).
    fn sort(&mut self) -> Result<(), Error> {
        if self.is_in_order() {
            return Ok(());
        }
        let (count, edges) = (self.nodes.len(), self.edges.iter());
        let lists = Lists::from_edges(
            count,
            memory::collect(edges.clone().map(|&(from, to)| (from, to, ())))?,
        )?;
        let ranks = order::component_ranks(&lists, &Progress::default())?;
        // Each component gets two groups: the edges within it, and then those that leave it.
        let grouped = edges.map(|&(from, to)| {
            let rank = ranks[from as usize];
            (2 * rank + u32::from(rank != ranks[to as usize]), from, to)
        });
        let groups = Lists::from_edges(2 * count, memory::collect(grouped)?)?;
        self.edges.copy_from_slice(groups.entries());
        let within = (0..count).map(|rank| groups.span(2 * rank));
        self.knots = memory::collect(within.filter(|edges| !edges.is_empty()))?;
        Ok(())
    }
}

/// A simple path in a knot: its last node, and the position of the path that is one edge shorter.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) node: usize,
    pub(super) before: usize,
}

/// The buffers for listing the paths of a knot, which are reused for the next.
#[derive(Default)]
pub(super) struct KnotPaths {
    steps: Vec<Step>,
    /// The steps that are yet to be taken, each with the number of nodes before it.
    pending: Vec<(Step, usize)>,
    /// The nodes of the current path.
    path: Vec<usize>,
    /// The index of each node in `path`. It is stale for a node that is not there.
    places: Vec<usize>,
}

pub(super) struct Knot<'a> {
    ties: &'a TieGraph,
    edges: &'a [Edge],
    /// How many more paths may be listed before the knot is refused.
    paths_left: usize,
}

impl<'a> Knot<'a> {
    pub(super) fn nodes(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.edges.chunk_by(|a, b| a.0 == b.0).map(|edges| edges[0].0 as usize)
    }

    /// Every simple path from one of its nodes, each after the shorter ones that it extends. The first has no edge.
    pub(super) fn paths_from<'p>(
        &mut self,
        entry: usize,
        KnotPaths { steps, pending, path, places }: &'p mut KnotPaths,
    ) -> Result<&'p [Step], Error> {
        memory::resize(places, self.ties.nodes.len(), 0)?;
        steps.clear();
        pending.clear();
        memory::push(pending, (Step { node: entry, before: 0 }, 0))?;
        while let Some((step, place)) = pending.pop() {
            self.paths_left = self.paths_left.checked_sub(1).ok_or_else(|| self.refusal())?;
            path.truncate(place);
            memory::push(path, step.node)?;
            places[step.node] = place;
            for node in self.heads(step.node).filter(|&node| path.get(places[node]) != Some(&node))
            {
                memory::push(pending, (Step { node, before: steps.len() }, place + 1))?;
            }
            memory::push(steps, step)?;
        }
        Ok(steps)
    }

    fn heads(&self, node: usize) -> impl Iterator<Item = usize> {
        let edges = &self.edges[self.edges.partition_point(|&(from, _)| from < id(node))..];
        edges.iter().take_while(move |&&(from, _)| from == id(node)).map(|&(_, to)| to as usize)
    }

    /// The error for too many paths. It finds a cycle to name by following each node's first edge.
    #[cold]
    fn refusal(&self) -> Error {
        let onward = |&node: &usize| self.heads(node).next();
        let mut walk = std::iter::successors(self.nodes().next(), onward).skip(self.edges.len());
        let first = walk.next();
        let cycle = first.into_iter().chain(walk.take_while(|&node| Some(node) != first));
        let cycle = memory::collect(cycle.map(|node| self.ties.nodes[node] as usize));
        cycle.map_or_else(|error| error, Error::zero_cycle)
    }
}
