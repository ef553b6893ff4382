//! Fills the rows of a reduced graph, as many sources at a time as a line has values.

use std::mem::{replace, take};

use super::eliminate::Reduced;
use super::plan::{closure_nanos, expansion_nanos};
use super::strips::{Band, Strips};
use super::{Output, Stop, dense};
use crate::Error;
use crate::kernel::{Aligned, Lane};
use crate::support::bits;
use crate::support::lists::{Lists, id};
use crate::support::parallel::{self, real};
use crate::support::progress::{Progress, Ticker};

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

    let descent = Descent::new(&mut reduced, progress)?;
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
            panel.descend(&descent, &mut ticker)?;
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

/// The removed nodes, each after those that it has edges from, with those edges.
struct Descent<V> {
    nodes: Vec<u32>,
    edges: Lists<V>,
}

impl<V: Clone> Descent<V> {
    /// The reverse order of removal would do, but it jumps all over the graph. Going depth first
    /// finishes one region while the lines around it are in cache.
    fn new(reduced: &mut Reduced<V>, progress: &Progress<'_>) -> Result<Self, Error> {
        let downward = replace(&mut reduced.downward, Lists::new());
        let (removed, mut ticker) = (reduced.order.len(), progress.ticker());
        let mut ranks = vec![None; removed + reduced.core.len()];
        for (rank, &node) in reduced.order.iter().enumerate() {
            ranks[node as usize] = Some(id(rank));
        }
        let mut waiting = vec![0; removed];
        let mut links = Vec::new();
        for (rank, waiting) in waiting.iter_mut().enumerate() {
            for tail in downward.get(rank).iter().filter_map(|&(tail, _)| ranks[tail as usize]) {
                links.push((tail, id(rank), ()));
                *waiting += 1;
            }
            ticker.tick(1 + *waiting)?;
        }
        let dependants = Lists::from_edges(removed, links, &());

        let mut descent = Self { nodes: Vec::with_capacity(removed), edges: Lists::new() };
        let mut ready: Vec<usize> = (0..removed).filter(|&rank| waiting[rank] == 0).collect();
        while let Some(rank) = ready.pop() {
            descent.nodes.push(reduced.order[rank]);
            descent.edges.push(downward.get(rank).iter().cloned());
            for &(dependant, ()) in dependants.get(rank) {
                waiting[dependant as usize] -= 1;
                ready.extend((waiting[dependant as usize] == 0).then_some(dependant as usize));
            }
            ticker.tick(1 + dependants.get(rank).len())?;
        }
        Ok(descent)
    }
}

/// One line for each node, holding its distances from a batch of sources.
struct Panel<L: Lane> {
    lane: L,
    lines: Aligned<L::Value>,
    /// The nodes that the climb has reached from any source of the batch. The lines of the others
    /// are stale until the crossing or the descent overwrites them, which saves clearing the panel.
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
        self.is_climbed.fill(false);
        for (slot, &source) in sources.iter().enumerate() {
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

    fn climb(
        &mut self,
        reduced: &Reduced<L::Value>,
        ticker: &mut Ticker<'_, '_>,
    ) -> Result<(), Error> {
        for (index, &node) in reduced.order.iter().enumerate() {
            if self.is_climbed[node as usize] {
                let edges = reduced.upward.get(index);
                for &(to, _) in edges {
                    self.reach(to as usize);
                }
                self.lane.push(&mut self.lines, node, edges);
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
            self.lane.transpose(by_target, L::WIDTH, by_source, L::WIDTH, L::WIDTH);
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
        let mut marks = vec![0; bits::words_for(L::WIDTH)];
        let mut found = Vec::new();
        for (row, &node) in
            nodes.iter().enumerate().filter(|&(_, &node)| self.is_climbed[node as usize])
        {
            let line = &self.lines[node as usize * L::WIDTH..][..L::WIDTH];
            self.lane.mark_better(&mut marks, line, &none);
            found.extend(bits::members(&marks).map(|slot| (id(slot), id(row), line[slot].clone())));
        }
        Lists::from_edges(source_count, found, &none)
    }

    fn descend(
        &mut self,
        descent: &Descent<L::Value>,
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
