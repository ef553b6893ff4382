//! [`TieGraph`]: the edges on best paths from one source, in an order in which paths can be counted.
//!
//! Without cycles of weight zero that is a topological order. Such cycles tie nodes into *knots*, the
//! strongly connected components of these edges. A simple path passes each knot at most once, so only
//! its ways through a knot have to be listed one by one.

use std::ops::Range;

use crate::Error;
use crate::error::MOST_PATHS_IN_KNOT;
use crate::support::bits::{self, Set};
use crate::support::lists::{Lists, id};
use crate::support::progress::Progress;
use crate::support::{memory, order};

pub(crate) type Edge = (u32, u32);

pub(crate) struct TieGraph {
    /// Grouped by tail. None leads back to the source.
    pub(crate) edges: Vec<Edge>,
    /// The runs of those that lie within one knot, each sorted.
    knots: Vec<Range<usize>>,
    /// The turn of each settled node in the search.
    turns: Vec<u32>,
    turn_count: usize,
}

impl TieGraph {
    pub(super) fn new(node_count: usize) -> Result<Self, Error> {
        Ok(Self {
            edges: Vec::new(),
            knots: Vec::new(),
            turns: memory::filled(0, node_count)?,
            turn_count: 0,
        })
    }

    pub(super) fn clear(&mut self) {
        self.edges.clear();
        self.knots.clear();
    }

    pub(crate) fn has_edges(&self) -> bool {
        !self.edges.is_empty()
    }

    pub(crate) fn turn_count(&self) -> usize {
        self.turn_count
    }

    /// The edges in topological order, in stages. Each stage has some edges that lie in no knot, and
    /// then one knot. The knot of the last stage is empty.
    #[allow(clippy::range_plus_one, reason = "an inclusive range has no exact size")]
    pub(crate) fn stages(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&[Edge], Knot<'_>)> + ExactSizeIterator {
        (0..self.knots.len() + 1).map(|index| {
            let first = index.checked_sub(1).map_or(0, |before| self.knots[before].end);
            let knot = self.knots.get(index).cloned().unwrap_or(self.edges.len()..self.edges.len());
            (&self.edges[first..knot.start], Knot::new(&self.edges[knot]))
        })
    }

    pub(super) fn note_turns(&mut self, settled: &[u32]) {
        (0..).zip(settled).for_each(|(turn, &node)| self.turns[node as usize] = turn);
        self.turn_count = settled.len();
    }

    pub(crate) fn turn(&self, node: u32) -> u32 {
        self.turns[node as usize]
    }

    /// The turn of a node, if it is among those that were noted.
    pub(super) fn turn_among(&self, node: u32, settled: &[u32]) -> Option<u32> {
        turn_among(&self.turns, node, settled)
    }

    /// Keeps the edges by which a simple path may get to `target`. The turns must be noted.
    pub(super) fn keep_toward(&mut self, target: u32, settled: &[u32]) -> Result<(), Error> {
        let turns = &self.turns;
        let turn = |node: u32| turn_among(turns, node, settled);
        self.edges.retain(|&(from, to)| from != target && turn(to).is_some());
        let reversed =
            self.edges.iter().filter_map(|&(from, to)| Some((turn(to)?, turn(from)?, ())));
        let into = Lists::from_edges(settled.len(), memory::collect(reversed)?)?;
        let mut leading = Set::try_new(settled.len())?;
        if let Some(last) = turn(target) {
            order::append_postorder(
                &mut Vec::new(),
                last as usize,
                &mut leading,
                |turn, cursor, seen| Ok(order::next_unseen(into.get(turn), cursor, seen)),
            )?;
        }
        self.edges.retain(|&(_, to)| bits::contains(&leading, turns[to as usize] as usize));
        let Some(last) =
            turn(target).filter(|_| self.edges.iter().any(|&(from, to)| turn(to) < turn(from)))
        else {
            return Ok(());
        };
        // Cycles that hang on one node are a dead end too. A simple path and an edge back make a cycle.
        let ends = self.edges.iter().map(|&(from, to)| (turns[from as usize], turns[to as usize]));
        let mut components = order::biconnected_components(
            settled.len(),
            &memory::collect(ends.chain([(last, 0)]))?,
        )?
        .into_iter();
        let of_paths = components.next_back();
        self.edges.retain(|_| components.next() == of_paths);
        Ok(())
    }

    /// Orders the edges for [`stages`](Self::stages). They must come by the noted turns of their tails,
    /// which is right already but where an edge leads back to an earlier turn.
    pub(super) fn sort(&mut self) -> Result<(), Error> {
        let spans = self.disordered_spans()?;
        if spans.is_empty() {
            return Ok(());
        }
        let Self { edges, knots, turns, .. } = self;
        let (mut inner, mut node_count) = (Vec::new(), 0);
        for span in &spans {
            let within = edges[span.edges.clone()].iter().filter_map(|&(from, to)| {
                Some((span.place(turns, from)?, span.place(turns, to)?, ()))
            });
            memory::extend(&mut inner, within)?;
            node_count = span.first_place as usize + span.turns.len();
        }
        let inner = Lists::from_edges(node_count, inner)?;
        let ranks = order::component_ranks(&inner, &Progress::default())?;

        for span in &spans {
            let rank = |node: u32| span.place(turns, node).map(|place| ranks[place as usize]);
            let stage = |&(from, to): &Edge| (rank(from), rank(from) != rank(to));
            let (mut first, edges) = (span.edges.start, &mut edges[span.edges.clone()]);
            edges.sort_unstable_by_key(|edge| (stage(edge), *edge));
            for run in edges.chunk_by(|a, b| stage(a) == stage(b)) {
                if let (_, false) = stage(&run[0]) {
                    memory::push(knots, first..first + run.len())?;
                }
                first += run.len();
            }
        }
        Ok(())
    }

    /// The turns that edges lead back over, in order, and merged where they overlap.
    fn disordered_spans(&self) -> Result<Vec<Span>, Error> {
        let mut merged: Vec<Range<u32>> = Vec::new();
        for (from, to) in
            self.edges.iter().rev().map(|&(from, to)| (self.turn(from), self.turn(to)))
        {
            match merged.last_mut() {
                _ if from < to => {}
                Some(last) if last.start <= from => last.start = last.start.min(to),
                _ => memory::push(&mut merged, to..from + 1)?,
            }
        }
        let first_edge =
            |turn: u32| self.edges.partition_point(|&(from, _)| self.turn(from) < turn);
        let mut places = 0;
        memory::collect(merged.into_iter().rev().map(|turns| {
            let first_place = places;
            places += turns.end - turns.start;
            Span { edges: first_edge(turns.start)..first_edge(turns.end), turns, first_place }
        }))
    }
}

fn turn_among(turns: &[u32], node: u32, settled: &[u32]) -> Option<u32> {
    Some(turns[node as usize]).filter(|&turn| settled.get(turn as usize) == Some(&node))
}

/// Some turns in a row, and the edges that leave their nodes.
struct Span {
    turns: Range<u32>,
    edges: Range<usize>,
    /// The nodes of all spans are numbered together, from 0.
    first_place: u32,
}

impl Span {
    fn place(&self, turns: &[u32], node: u32) -> Option<u32> {
        let turn = turns[node as usize];
        self.turns.contains(&turn).then(|| self.first_place + turn - self.turns.start)
    }
}

/// The last node of a simple path in a knot, and the position of the path that is one step shorter.
#[derive(Clone, Copy)]
pub(crate) struct Step {
    pub(crate) node: usize,
    pub(crate) before: usize,
}

/// What listing the paths of a knot needs, kept from one knot to the next.
#[derive(Default)]
pub(crate) struct KnotPaths {
    steps: Vec<Step>,
    /// For each node of the current path: the position of its step, its first edge and its next one.
    stack: Vec<(usize, usize, usize)>,
    /// By a node's first edge.
    is_on_path: Vec<bool>,
}

pub(crate) struct Knot<'a> {
    edges: &'a [Edge],
    paths_left: usize,
}

impl<'a> Knot<'a> {
    fn new(edges: &'a [Edge]) -> Self {
        Self { edges, paths_left: MOST_PATHS_IN_KNOT + edges.len() }
    }

    pub(crate) fn nodes(&self) -> impl Iterator<Item = usize> + use<'a> {
        self.edges.chunk_by(|a, b| a.0 == b.0).map(|edges| edges[0].0 as usize)
    }

    /// Every simple path from one of its nodes, each after the shorter ones that it extends. The first has no edge.
    pub(crate) fn paths_from<'p>(
        &mut self,
        entry: usize,
        KnotPaths { steps, stack, is_on_path }: &'p mut KnotPaths,
    ) -> Result<&'p [Step], Error> {
        steps.clear();
        stack.clear();
        let missing = self.edges.len().saturating_sub(is_on_path.len());
        memory::extend(is_on_path, std::iter::repeat_n(false, missing))?;
        let mut next = Some(Step { node: entry, before: 0 });
        loop {
            if let Some(step) = next.take() {
                let first = self.first_edge(step.node);
                if !std::mem::replace(&mut is_on_path[first], true) {
                    self.paths_left =
                        self.paths_left.checked_sub(1).ok_or_else(|| self.refusal())?;
                    memory::push(stack, (steps.len(), first, first))?;
                    memory::push(steps, step)?;
                }
            }
            let Some((before, first, edge)) = stack.last_mut() else { return Ok(steps) };
            match self.edges.get(*edge) {
                Some(&(from, to)) if from == self.edges[*first].0 => {
                    next = Some(Step { node: to as usize, before: *before });
                    *edge += 1;
                }
                _ => {
                    is_on_path[*first] = false;
                    stack.pop();
                }
            }
        }
    }

    fn first_edge(&self, node: usize) -> usize {
        self.edges.partition_point(|&(from, _)| from < id(node))
    }

    /// Names the cycle that following each node's first edge runs into.
    #[cold]
    fn refusal(&self) -> Error {
        let onward = |&node: &usize| Some(self.edges[self.first_edge(node)].1 as usize);
        let mut walk = std::iter::successors(self.nodes().next(), onward).skip(self.edges.len());
        let first = walk.next();
        let cycle = first.into_iter().chain(walk.take_while(|&node| Some(node) != first));
        memory::collect(cycle).map_or_else(|error| error, Error::zero_cycle)
    }
}
