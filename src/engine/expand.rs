//! Fills the rows of a reduced graph, as many sources at a time as a line has values.

use std::mem::take;

use super::eliminate::Reduced;
use super::plan::{closure_nanos, expansion_nanos};
use super::strips::{Band, Strips};
use super::{Output, Stop, dense};
use crate::Error;
use crate::kernel::{Aligned, Lane};
use crate::lists::{Lists, id};
use crate::parallel::{self, real};
use crate::progress::{Progress, Ticker};

/// The nodes of the downward pass between two turns of the progress callback.
const NODES_PER_TURN: usize = 1024;

pub(super) fn solve<L: Lane>(
    mut reduced: Reduced<L::Value>,
    output: &Output<'_, '_, L>,
    progress: &Progress<'_>,
) -> Result<(), Stop> {
    let lane = output.lane;
    let node_count = reduced.order.len() + reduced.core.len();
    let (core_nanos, row_nanos) =
        (closure_nanos::<L>(reduced.core.len()), expansion_nanos::<L>(&reduced));
    let rows_nanos = row_nanos * real(output.sources.len());
    progress.expect(core_nanos + rows_nanos);

    let mut core = load_core(lane, &mut reduced, progress)?;
    dense::close(lane, &mut core, parallel::workers_for(core_nanos), progress)?;
    parallel::try_for_each(
        parallel::workers_for(rows_nanos),
        output.sources.chunks(L::WIDTH).enumerate(),
        || (Panel::new(lane, node_count), Band::new(lane, node_count), output.open()),
        |(panel, band, write), (index, sources)| {
            let mut ticker = progress.ticker();
            panel.start(sources);
            panel.climb(&reduced, &mut ticker)?;
            panel.cross(&reduced.core, &core, sources.len(), &mut ticker)?;
            panel.descend(&reduced, &mut ticker)?;
            band.load(&panel.lines);
            (0..sources.len()).try_for_each(|row| {
                write(index * L::WIDTH + row, band.row(row))?;
                Ok(progress.advance(row_nanos)?)
            })
        },
    )
}

/// Moves the edges within the core into a matrix.
fn load_core<L: Lane>(
    lane: L,
    reduced: &mut Reduced<L::Value>,
    progress: &Progress<'_>,
) -> Result<Strips<L>, Error> {
    let size = reduced.core.len();
    let mut ticker = progress.ticker();
    let mut columns = vec![0; reduced.order.len() + size];
    for (column, &node) in reduced.core.iter().enumerate() {
        columns[node as usize] = column;
    }
    let mut strips = Vec::new();
    for _ in 0..size.div_ceil(L::WIDTH) {
        strips.push(Aligned::new(lane.none(), size.next_multiple_of(L::WIDTH) * L::WIDTH));
        ticker.tick(size)?;
    }
    for (row, edges) in take(&mut reduced.core_edges).into_iter().enumerate() {
        ticker.tick(edges.len())?;
        for (to, value) in edges.into_iter().chain([(reduced.core[row], lane.unit())]) {
            let column = columns[to as usize];
            L::keep_better(
                &mut strips[column / L::WIDTH][row * L::WIDTH + column % L::WIDTH],
                value,
            );
        }
    }
    Ok(Strips { size, strips })
}

/// One line for each node, holding its distances from a batch of sources.
struct Panel<L: Lane> {
    lane: L,
    lines: Aligned<L::Value>,
    /// The nodes that the climb has reached from any source of the batch.
    is_climbed: Vec<bool>,
    squares: [Aligned<L::Value>; 2],
}

impl<L: Lane> Panel<L> {
    fn new(lane: L, node_count: usize) -> Self {
        let lines = |count: usize| Aligned::new(lane.none(), count * L::WIDTH);
        Self {
            lane,
            lines: lines(node_count.next_multiple_of(L::WIDTH)),
            is_climbed: vec![false; node_count],
            squares: [lines(L::WIDTH), lines(L::WIDTH)],
        }
    }

    fn start(&mut self, sources: &[usize]) {
        self.lines.fill(self.lane.none());
        self.is_climbed.fill(false);
        for (slot, &source) in sources.iter().enumerate() {
            self.lines[source * L::WIDTH + slot] = self.lane.unit();
            self.is_climbed[source] = true;
        }
    }

    fn climb(
        &mut self,
        reduced: &Reduced<L::Value>,
        ticker: &mut Ticker<'_, '_>,
    ) -> Result<(), Error> {
        for (index, &node) in reduced.order.iter().enumerate() {
            if self.is_climbed[node as usize] {
                let edges = reduced.upward.get(index);
                self.lane.push(&mut self.lines, node, edges);
                for &(to, _) in edges {
                    self.is_climbed[to as usize] = true;
                }
                ticker.tick(edges.len())?;
            }
        }
        Ok(())
    }

    /// Each source enters the core at few nodes, so this runs along the targets, and is transposed.
    fn cross(
        &mut self,
        nodes: &[u32],
        core: &Strips<L>,
        source_count: usize,
        ticker: &mut Ticker<'_, '_>,
    ) -> Result<(), Error> {
        let entrances = self.entrances(nodes, source_count);
        let [by_source, by_target] = &mut self.squares;
        for (strip, nodes) in core.strips.iter().zip(nodes.chunks(L::WIDTH)) {
            self.lane.gather(by_source, &entrances, strip);
            self.lane.transpose(by_target, L::WIDTH, by_source, L::WIDTH);
            for (&node, line) in nodes.iter().zip(by_target.chunks_exact(L::WIDTH)) {
                self.lines[node as usize * L::WIDTH..][..L::WIDTH].clone_from_slice(line);
            }
            ticker.tick(entrances.entry_count())?;
        }
        Ok(())
    }

    /// For each source, the rows of the core that its climb reached, and at what distance.
    fn entrances(&self, nodes: &[u32], source_count: usize) -> Lists<L::Value> {
        let none = self.lane.none();
        let mut marks = vec![0; crate::bits::words_for(L::WIDTH)];
        let mut found = Vec::new();
        for (row, &node) in
            nodes.iter().enumerate().filter(|&(_, &node)| self.is_climbed[node as usize])
        {
            let line = &self.lines[node as usize * L::WIDTH..][..L::WIDTH];
            self.lane.mark_better(&mut marks, line, &none);
            found.extend(
                crate::bits::members(&marks).map(|slot| (id(slot), id(row), line[slot].clone())),
            );
        }
        Lists::from_edges(source_count, found, &none)
    }

    fn descend(
        &mut self,
        reduced: &Reduced<L::Value>,
        ticker: &mut Ticker<'_, '_>,
    ) -> Result<(), Error> {
        for (index, nodes) in reduced.order.chunks(NODES_PER_TURN).enumerate().rev() {
            self.lane.pull(&mut self.lines, nodes, &reduced.downward, index * NODES_PER_TURN);
            ticker.tick(nodes.len() * L::WIDTH)?;
        }
        Ok(())
    }
}
