//! [`Hierarchy`], which fills rows around a closed core, as many at a time as a line has values.

use std::mem::{replace, take};

use super::cost::{closure_nanos, expansion_nanos};
use super::eliminate::Reduced;
use super::panel::{Panel, Pass};
use super::strips::{Band, Strips};
use super::{Sink, Stop, dense};
use crate::Error;
use crate::kernel::{Aligned, Lane};
use crate::support::lists::{Lists, id};
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;
use crate::support::{memory, order};

/// A reduced graph with its core closed. It owns all that it needs, and serves any sources.
pub(super) struct Hierarchy<L: Lane> {
    lane: L,
    /// The removed nodes, first to last, with their edges to later ones.
    ascent: Pass<L::Value>,
    /// The removed nodes, each after those that it has edges from, with those edges.
    descent: Pass<L::Value>,
    core_nodes: Vec<u32>,
    core: Strips<L>,
    row_nanos: f64,
}

impl<L: Lane> Hierarchy<L> {
    pub(super) fn new(
        lane: L,
        mut reduced: Reduced<L::Value>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let row_nanos = expansion_nanos::<L>(&reduced);
        let descent = descent(&mut reduced, progress)?;
        let mut core = load_core(lane, &mut reduced, progress)?;
        let workers = parallel::workers_for(closure_nanos::<L>(core.size));
        dense::close(lane, &mut core, workers, progress)?;
        let ascent = Pass { nodes: reduced.order, edges: reduced.upward };
        Ok(Self { lane, ascent, descent, core_nodes: reduced.core, core, row_nanos })
    }

    pub(super) fn core_size(&self) -> usize {
        self.core.size
    }

    pub(super) fn write_rows(
        &self,
        sources: &[usize],
        sink: &Sink<'_, L::Value>,
        progress: &Progress<'_>,
    ) -> Result<(), Stop> {
        let node_count = self.ascent.nodes.len() + self.core.size;
        parallel::try_for_each(
            parallel::workers_for(self.row_nanos * real(sources.len())),
            sources.chunks(L::WIDTH).enumerate(),
            || Ok((Panel::new(self.lane, node_count)?, Band::new(self.lane, node_count)?)),
            |(panel, band), (index, sources)| {
                let mut ticker = progress.ticker();
                panel.start(sources.iter().copied());
                panel.climb(&self.ascent, &mut ticker)?;
                panel.cross(&self.core_nodes, &self.core, sources.len(), &mut ticker)?;
                panel.descend(&self.descent, &mut ticker)?;
                band.load(panel.lines());
                (0..sources.len()).try_for_each(|row| {
                    sink(index * L::WIDTH + row, band.row(row))?;
                    Ok(progress.advance(self.row_nanos)?)
                })
            },
        )
    }
}

/// Moves the edges within the core into a matrix.
fn load_core<L: Lane>(
    lane: L,
    reduced: &mut Reduced<L::Value>,
    progress: &Progress<'_>,
) -> Result<Strips<L>, Error> {
    let size = reduced.core.len();
    let mut ticker = progress.ticker();
    let mut columns = memory::filled(0, reduced.order.len() + size)?;
    for (column, &node) in reduced.core.iter().enumerate() {
        columns[node as usize] = column;
    }
    let mut strips = memory::with_capacity(size.div_ceil(L::WIDTH))?;
    for _ in 0..size.div_ceil(L::WIDTH) {
        strips.push(Aligned::new(lane.none(), size.next_multiple_of(L::WIDTH) * L::WIDTH)?);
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

/// The reverse order of removal would do, but it jumps all over the graph. Going depth first
/// finishes one region while the lines around it are in cache.
fn descent<V: Clone>(reduced: &mut Reduced<V>, progress: &Progress<'_>) -> Result<Pass<V>, Error> {
    let downward = replace(&mut reduced.downward, Lists::new());
    let (removed, mut ticker) = (reduced.order.len(), progress.ticker());
    let mut ranks = memory::filled(None, removed + reduced.core.len())?;
    for (rank, &node) in reduced.order.iter().enumerate() {
        ranks[node as usize] = Some(id(rank));
    }
    let mut links = memory::with_capacity(downward.entry_count())?;
    // From the last down, so that the search meets a node's nearest dependant first.
    for rank in (0..removed).rev() {
        let tails = downward.get(rank).iter().filter_map(|&(tail, _)| ranks[tail as usize]);
        links.extend(tails.map(|tail| (tail, id(rank), ())));
        ticker.tick(1 + downward.get(rank).len())?;
    }
    let mut nodes = order::topological(&Lists::from_edges(removed, links)?, progress)?;
    let mut edges = Lists::with_capacity(removed, downward.entry_count())?;
    for rank in &mut nodes {
        edges.push(downward.get(*rank as usize).iter().cloned())?;
        *rank = reduced.order[*rank as usize];
    }
    Ok(Pass { nodes, edges })
}
