//! Many pairs, as in RPHAST: a panel of sources climbs their ancestors, and descends those of the targets.

use super::topology::NO_PARENT;
use super::{DOWN, Metric, Topology, UP};
use crate::Error;
use crate::engine::Sink;
use crate::engine::eliminate::panel::{Panel, Pass};
use crate::kernel::Lane;
use crate::routing::index::NodeIndex;
use crate::routing::network::table::Table;
use crate::support::bits::{self, Set};
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::{self, real};

/// The nominal time to follow an arc with a whole line.
const LINE_NANOS: f64 = 2.0;

impl<L: Lane> Metric<L> {
    /// Hands the sink each source's position, and a value for each target. If it `is_reversed`, the paths
    /// lead from the targets to the sources.
    pub(crate) fn table(
        &self,
        Table { sources, targets, progress }: Table<'_, '_>,
        is_reversed: bool,
        sink: &Sink<'_, L::Value, Error>,
    ) -> Result<(), Error> {
        let Layout { lines, line_count, rows, columns, ranks } =
            Layout::new(&self.topology, sources, targets)?;
        let (up, down) = if is_reversed { (DOWN, UP) } else { (UP, DOWN) };
        let (ascent, descent) =
            (self.pass(&ranks[0], &lines, up)?, self.pass(&ranks[1], &lines, down)?);
        let lines_per_panel = descent.edges.entry_count() + L::WIDTH * targets.len();
        let panel_nanos = real(lines_per_panel) * LINE_NANOS;
        let workers = parallel::workers_for(real(sources.len() / L::WIDTH) * panel_nanos);
        self.lane.ensure_room(workers * L::WIDTH * line_count)?;
        let new_row = || memory::filled(self.lane.none(), columns.len());
        let buffers = || Ok((Panel::new(self.lane, line_count)?, new_row()?));
        parallel::try_for_each(workers, rows.chunks(L::WIDTH), buffers, |(panel, values), rows| {
            panel.start(rows.iter().map(|&(line, _)| line));
            panel.climb(&ascent, &mut progress.ticker())?;
            panel.descend(&descent, &mut progress.ticker())?;
            for (slot, &(_, row)) in rows.iter().enumerate() {
                for (value, &line) in values.iter_mut().zip(&columns) {
                    value.clone_from(&panel.lines()[line * L::WIDTH + slot]);
                }
                sink(row, values)?;
            }
            Ok(())
        })
    }

    /// The lines of some nodes, and their arcs in one way, as edges between lines.
    fn pass(&self, ranks: &[u32], lines: &NodeIndex, way: usize) -> Result<Pass<L::Value>, Error> {
        let topology = &*self.topology;
        let arc_count = ranks.iter().map(|&rank| topology.nodes[rank as usize].arcs().len()).sum();
        self.lane.ensure_room(arc_count)?;
        let mut edges = Lists::with_capacity(ranks.len(), arc_count)?;
        let mut nodes = memory::with_capacity(ranks.len())?;
        // The rank and the line of the current node's ancestor at each depth.
        let mut above = memory::filled((NO_PARENT, 0), topology.height)?;
        for &rank in ranks {
            let node = &topology.nodes[rank as usize];
            let (mut ancestor, mut depth) = (rank, node.depth as usize);
            while ancestor != NO_PARENT && above[depth].0 != ancestor {
                above[depth] = (ancestor, id(line(lines, ancestor)));
                (ancestor, depth) =
                    (topology.nodes[ancestor as usize].parent, depth.saturating_sub(1));
            }
            nodes.push(above[node.depth as usize].1);
            let arcs = topology.heads(node).iter().zip(&self.values[way][node.arcs()]);
            edges.push(arcs.map(|(&depth, value)| (above[depth as usize].1, value.clone())))?;
        }
        Ok(Pass { nodes, edges })
    }
}

/// The part of a table's work that does not depend on the weights.
struct Layout {
    /// By rank. Only the sources, the targets and their ancestors get a line in the panel.
    lines: NodeIndex,
    line_count: usize,
    /// The line and the position of each source. They are sorted, as near ranks share most of their climb.
    rows: Vec<(usize, usize)>,
    /// The line of each target.
    columns: Vec<usize>,
    /// The nodes of the ascent from the lowest up, and those of the descent from the highest down.
    ranks: [Vec<u32>; 2],
}

impl Layout {
    fn new(topology: &Topology, sources: &[usize], targets: &[usize]) -> Result<Self, Error> {
        let all = ancestors(topology, &[sources, targets])?;
        let lines = NodeIndex::of(&all, topology.nodes.len())?;
        let line_of = |&node: &usize| line(&lines, topology.ranks[node]);
        let mut rows = memory::collect(sources.iter().map(line_of).zip(0..))?;
        rows.sort_unstable();
        let columns = memory::collect(targets.iter().map(line_of))?;
        let mut ranks = [ancestors(topology, &[sources])?, ancestors(topology, &[targets])?];
        ranks[1].reverse();
        Ok(Self { lines, line_count: all.len(), rows, columns, ranks })
    }
}

fn line(lines: &NodeIndex, rank: u32) -> usize {
    lines.get(rank as usize).expect("all ancestors have a line")
}

/// The ranks of some nodes and of all their ancestors, ascending.
fn ancestors(topology: &Topology, nodes: &[&[usize]]) -> Result<Vec<u32>, Error> {
    let mut ranks = Set::try_new(topology.nodes.len())?;
    for &node in nodes.iter().copied().flatten() {
        let mut rank = topology.ranks[node];
        while rank != NO_PARENT && !bits::contains(&ranks, rank as usize) {
            bits::insert(&mut ranks, rank as usize);
            rank = topology.nodes[rank as usize].parent;
        }
    }
    memory::collect(bits::members(&ranks).map(id))
}
