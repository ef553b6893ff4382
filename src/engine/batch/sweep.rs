//! [`LineSweep`], Bellman–Ford for as many sources at once as a line has values. The weights may differ.
//!
//! Each node holds a line with its distance from each source. A node whose line has changed relaxes its
//! edges, until no line changes. That takes about eight passes over a graph in which all nodes are a few
//! edges apart, and hundreds over a street grid.

use crate::Error;
use crate::engine::plan::cost::IDLE_NODES_PER_STEP;
use crate::engine::{NODES_PER_TURN, SearchLists};
use crate::kernel::{Aligned, Lane};
use crate::support::lists::Lists;
use crate::support::memory;
use crate::support::progress::Progress;

pub(crate) struct LineSweep<'a, L: Lane> {
    graph: &'a SearchLists<L>,
    /// One for each node, holding its distances from a batch of sources.
    lines: Aligned<L::Value>,
    is_dirty: Vec<bool>,
}

impl<'a, L: Lane> LineSweep<'a, L> {
    pub(crate) fn new(graph: &'a SearchLists<L>) -> Result<Self, Error> {
        let node_count = graph.edges.len();
        let len = node_count.next_multiple_of(L::WIDTH) * L::WIDTH;
        let lines = Aligned::new(graph.lane.none(), len)?;
        Ok(Self { graph, lines, is_dirty: memory::filled(false, node_count)? })
    }

    pub(crate) fn lines(&self) -> &[L::Value] {
        &self.lines
    }

    /// Finds the distances from each list of `starts`. It returns false if that takes more than `steps`
    /// steps.
    pub(crate) fn run(
        &mut self,
        starts: &Lists<L::Value>,
        steps: usize,
        progress: &Progress<'_>,
    ) -> Result<bool, Error> {
        let (lane, edges) = (self.graph.lane, &self.graph.edges);
        self.lines.fill(lane.none());
        for (slot, node, value) in starts.edges() {
            self.lines[node as usize * L::WIDTH + slot as usize].clone_from(value);
            self.is_dirty[node as usize] = true;
        }
        let (turns, mut taken, mut ticker) =
            (edges.len().div_ceil(NODES_PER_TURN), 0, progress.ticker());
        // Alternating the direction carries an improvement far in one pass, if neighbouring nodes have nearby
        // numbers.
        let mut is_backward = false;
        while self.is_dirty.contains(&true) {
            for turn in 0..turns {
                let first = NODES_PER_TURN * if is_backward { turns - 1 - turn } else { turn };
                let nodes = first..edges.len().min(first + NODES_PER_TURN);
                let work = nodes.len() / IDLE_NODES_PER_STEP
                    + lane.sweep(&mut self.lines, edges, nodes, is_backward, &mut self.is_dirty);
                ticker.tick(work)?;
                taken += work;
                if taken > steps {
                    return Ok(false);
                }
            }
            is_backward = !is_backward;
        }
        Ok(true)
    }

    /// The same lines, by a search for each list.
    pub(crate) fn search(
        &mut self,
        starts: &Lists<L::Value>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        self.graph.search_each(starts, progress, &mut |slot, row| {
            for (line, value) in self.lines.chunks_exact_mut(L::WIDTH).zip(row) {
                line[slot].clone_from(value);
            }
            Ok(())
        })
    }
}
