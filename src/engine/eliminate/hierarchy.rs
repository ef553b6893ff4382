//! [`Hierarchy`], which computes rows of distances from an eliminated graph and its core, for as many sources
//! at a time as a line has values.

use std::mem::{replace, take};

use super::Reduced;
use super::panel::{Panel, Pass};
use crate::Error;
use crate::engine::batch::sweep::LineSweep;
use crate::engine::batch::{Patience, batch_size};
use crate::engine::dense::strips::{PlainRows, Strips};
use crate::engine::plan::Crossing;
use crate::engine::plan::cost::LaneCosts;
use crate::engine::{SearchLists, Sink, Stop, dense};
use crate::kernel::{Aligned, Lane};
use crate::support::lists::{Lists, id};
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;
use crate::support::{memory, order};

/// A reduced graph, with its core prepared for crossing. It borrows nothing, and works for any sources.
pub(crate) struct Hierarchy<L: Lane> {
    lane: L,
    /// The removed nodes, first to last, with their edges to later ones.
    ascent: Pass<L::Value>,
    /// The removed nodes, each after those that it has edges from, with those edges.
    descent: Pass<L::Value>,
    core_nodes: Vec<u32>,
    core: Core<L>,
    row_nanos: f64,
}

/// Its nodes are numbered from 0.
enum Core<L: Lane> {
    Closed(Strips<L>),
    Swept(SearchLists<L>, Patience),
}

impl<L: Lane> Hierarchy<L> {
    pub(crate) fn new(
        lane: L,
        mut reduced: Reduced<L::Value>,
        crossing: Crossing,
        source_count: usize,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let (costs, reduction) = (LaneCosts::of::<L>(), reduced.reduction());
        let row_nanos = costs.descent_nanos(reduction.descent) + costs.crossing_nanos(reduction);
        let (closing, filling) =
            (costs.closure_nanos(reduced.core.len()), real(source_count) * row_nanos);
        lane.ensure_room(reduced.downward.entry_count())?;
        let descent = descent(&mut reduced, progress)?;
        let edges = core_edges(&mut reduced, progress)?;
        let core = if let Crossing::Swept { patience } = crossing {
            progress.expect(filling);
            Core::Swept(SearchLists::of(lane, edges), Patience::new(patience))
        } else {
            progress.expect(closing + filling);
            dense::ensure_room(lane, edges.len())?;
            let mut matrix = load_core(lane, edges, progress)?;
            let skips = costs.skipping_pays(matrix.size);
            dense::close(lane, &mut matrix, skips, parallel::workers_for(closing), progress)?;
            Core::Closed(matrix)
        };
        let ascent = Pass { nodes: reduced.order, edges: reduced.upward };
        Ok(Self { lane, ascent, descent, core_nodes: reduced.core, core, row_nanos })
    }

    pub(crate) fn core_size(&self) -> usize {
        self.core_nodes.len()
    }

    pub(crate) fn write_rows(
        &self,
        sources: &[usize],
        progress: &Progress<'_>,
        sink: &Sink<'_, L::Value>,
    ) -> Result<(), Stop> {
        let node_count = self.ascent.nodes.len() + self.core_size();
        let workers = parallel::workers_for(self.row_nanos * real(sources.len()));
        let size = batch_size(sources.len(), L::WIDTH, workers);
        self.lane.ensure_room(workers * 2 * L::WIDTH * node_count)?;
        parallel::try_for_each(
            workers,
            sources.chunks(size).enumerate(),
            || {
                Ok((
                    Panel::new(self.lane, node_count)?,
                    PlainRows::new(self.lane, node_count)?,
                    None,
                ))
            },
            |(panel, plain, sweep), (index, sources)| {
                let mut ticker = progress.ticker();
                panel.start(sources.iter().copied());
                panel.climb(&self.ascent, &mut ticker)?;
                self.cross(panel, sweep, sources.len(), progress)?;
                panel.descend(&self.descent, &mut ticker)?;
                plain.load(panel.lines());
                (0..sources.len()).try_for_each(|row| {
                    sink(index * size + row, plain.row(row))?;
                    Ok(progress.advance(self.row_nanos)?)
                })
            },
        )
    }

    fn cross<'a>(
        &'a self,
        panel: &mut Panel<L>,
        spare: &mut Option<LineSweep<'a, L>>,
        source_count: usize,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let entrances = panel.entrances(&self.core_nodes, source_count)?;
        match &self.core {
            Core::Closed(matrix) => {
                panel.cross(&self.core_nodes, matrix, &entrances, &mut progress.ticker())?;
            }
            Core::Swept(..) if const { !L::IS_VECTOR } => {
                unreachable!("no plan sweeps this lane")
            }
            Core::Swept(lists, patience) => {
                let sweep = spare.take().map_or_else(|| LineSweep::new(lists), Ok)?;
                let sweep = spare.insert(sweep);
                if !patience.lasts(|steps| sweep.run(&entrances, steps, progress))? {
                    sweep.search(&entrances, progress)?;
                }
                panel.set_lines(&self.core_nodes, sweep.lines());
            }
        }
        Ok(())
    }
}

/// Takes the edges within the core, with its nodes numbered from 0.
fn core_edges<V>(reduced: &mut Reduced<V>, progress: &Progress<'_>) -> Result<Lists<V>, Error> {
    let (size, mut ticker) = (reduced.reduction().core, progress.ticker());
    let mut numbers = memory::filled(0, reduced.order.len() + size.nodes)?;
    for (number, &node) in reduced.core.iter().enumerate() {
        numbers[node as usize] = id(number);
    }
    let mut lists = Lists::with_capacity(size.nodes, size.edges)?;
    for edges in take(&mut reduced.core_edges) {
        ticker.tick(1 + edges.len())?;
        lists.push(edges.into_iter().map(|(to, value)| (numbers[to as usize], value)))?;
    }
    Ok(lists)
}

fn load_core<L: Lane>(
    lane: L,
    edges: Lists<L::Value>,
    progress: &Progress<'_>,
) -> Result<Strips<L>, Error> {
    let (size, mut ticker) = (edges.len(), progress.ticker());
    let mut strips = memory::with_capacity(size.div_ceil(L::WIDTH))?;
    for _ in 0..size.div_ceil(L::WIDTH) {
        strips.push(Aligned::new(lane.none(), size.next_multiple_of(L::WIDTH) * L::WIDTH)?);
        ticker.tick(size)?;
    }
    for row in 0..size {
        ticker.tick(edges.get(row).len())?;
        for (column, value) in edges.get(row).iter().cloned().chain([(id(row), lane.unit())]) {
            let column = column as usize;
            strips[column / L::WIDTH][row * L::WIDTH + column % L::WIDTH] = value;
        }
    }
    Ok(Strips { size, strips })
}

/// Orders the removed nodes for the downward pass. The reverse order of removal would be correct, but it
/// jumps all over the graph. Going depth first finishes one region while its lines are in cache.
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
