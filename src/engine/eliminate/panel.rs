//! [`Panel`], the distances from a batch of sources during their three passes through an eliminated graph: up
//! the order of removal, across the core, and down again.

use std::mem::replace;

use crate::Error;
use crate::engine::NODES_PER_TURN;
use crate::engine::dense::strips::Strips;
use crate::kernel::{Aligned, Lane};
use crate::support::lists::{Lists, id};
use crate::support::progress::Ticker;
use crate::support::{bits, memory};

/// Nodes in the order of their turns, each with its edges to or from higher ones.
pub(crate) struct Pass<V> {
    pub(crate) nodes: Vec<u32>,
    pub(crate) edges: Lists<V>,
}

/// One line for each node, holding its distances from a batch of sources.
pub(crate) struct Panel<L: Lane> {
    lane: L,
    lines: Aligned<L::Value>,
    /// The nodes that the climb has reached from any source of the batch. The lines of the others
    /// are stale until the crossing or the descent overwrites them, which saves clearing the panel.
    is_climbed: Vec<bool>,
    squares: [Aligned<L::Value>; 2],
}

impl<L: Lane> Panel<L> {
    pub(crate) fn new(lane: L, node_count: usize) -> Result<Self, Error> {
        let lines = |count: usize| Aligned::new(lane.none(), count * L::WIDTH);
        Ok(Self {
            lane,
            lines: lines(node_count.next_multiple_of(L::WIDTH))?,
            is_climbed: memory::filled(false, node_count)?,
            squares: [lines(L::WIDTH)?, lines(L::WIDTH)?],
        })
    }

    pub(crate) fn lines(&self) -> &[L::Value] {
        &self.lines
    }

    pub(crate) fn start(&mut self, sources: impl Iterator<Item = usize>) {
        self.is_climbed.fill(false);
        for (slot, source) in sources.enumerate() {
            self.reach(source);
            self.lines[source * L::WIDTH + slot] = self.lane.unit();
        }
    }

    #[inline]
    fn reach(&mut self, node: usize) {
        if !replace(&mut self.is_climbed[node], true) {
            self.lines[node * L::WIDTH..][..L::WIDTH].fill(self.lane.none());
        }
    }

    pub(crate) fn climb(
        &mut self,
        ascent: &Pass<L::Value>,
        ticker: &mut Ticker<'_, '_>,
    ) -> Result<(), Error> {
        for (index, &node) in ascent.nodes.iter().enumerate() {
            if self.is_climbed[node as usize] {
                let edges = ascent.edges.get(index);
                for &(to, _) in edges {
                    self.reach(to as usize);
                }
                self.lane.push(&mut self.lines, node, edges);
                ticker.tick(edges.len())?;
            }
        }
        Ok(())
    }

    /// Fills the lines of the core's nodes. Each source enters the core at few nodes, so this works one
    /// source at a time, with vectors along the targets, and then transposes the result.
    pub(super) fn cross(
        &mut self,
        nodes: &[u32],
        core: &Strips<L>,
        entrances: &Lists<L::Value>,
        ticker: &mut Ticker<'_, '_>,
    ) -> Result<(), Error> {
        let [by_source, by_target] = &mut self.squares;
        for (strip, nodes) in core.strips.iter().zip(nodes.chunks(L::WIDTH)) {
            self.lane.gather(by_source, entrances, strip);
            self.lane.transpose(by_target, L::WIDTH, by_source, L::WIDTH, L::WIDTH);
            scatter::<L>(&mut self.lines, nodes, by_target);
            ticker.tick(entrances.entry_count())?;
        }
        Ok(())
    }

    pub(super) fn set_lines(&mut self, nodes: &[u32], lines: &[L::Value]) {
        scatter::<L>(&mut self.lines, nodes, lines);
    }

    /// For each source, the rows of the core that its climb reached, and at what distance.
    pub(super) fn entrances(
        &self,
        nodes: &[u32],
        source_count: usize,
    ) -> Result<Lists<L::Value>, Error> {
        let none = self.lane.none();
        let mut marks = vec![0; bits::words_for(L::WIDTH)];
        let mut found = Vec::new();
        for (row, &node) in
            nodes.iter().enumerate().filter(|&(_, &node)| self.is_climbed[node as usize])
        {
            let line = &self.lines[node as usize * L::WIDTH..][..L::WIDTH];
            self.lane.mark_better(&mut marks, line, &none);
            memory::extend(
                &mut found,
                bits::members(&marks).map(|slot| (id(slot), id(row), line[slot].clone())),
            )?;
        }
        Lists::from_edges(source_count, found)
    }

    pub(crate) fn descend(
        &mut self,
        descent: &Pass<L::Value>,
        ticker: &mut Ticker<'_, '_>,
    ) -> Result<(), Error> {
        for (index, nodes) in descent.nodes.chunks(NODES_PER_TURN).enumerate() {
            self.lane.pull(
                &mut self.lines,
                nodes,
                &descent.edges,
                index * NODES_PER_TURN,
                &self.is_climbed,
            );
            ticker.tick(nodes.len() * L::WIDTH)?;
        }
        Ok(())
    }
}

fn scatter<L: Lane>(all: &mut [L::Value], nodes: &[u32], lines: &[L::Value]) {
    for (&node, line) in nodes.iter().zip(lines.chunks_exact(L::WIDTH)) {
        all[node as usize * L::WIDTH..][..L::WIDTH].clone_from_slice(line);
    }
}
