//! Many pairs: a panel climbs the ancestors of its sources, and descends those of the targets.

use super::topology::NO_PARENT;
use super::{DOWN, Metric, UP};
use crate::Error;
use crate::engine::Sink;
use crate::engine::eliminate::panel::{Panel, Pass};
use crate::kernel::Lane;
use crate::routing::index::NodeIndex;
use crate::support::bits::{self, Set};
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;

/// The nominal time to follow an arc with a whole line.
const LINE_NANOS: f64 = 2.0;

/// The ancestors of a table's nodes, which are all that it needs lines for.
struct Ancestors {
    /// Ascending.
    ranks: Vec<u32>,
    lines: NodeIndex,
}

impl Ancestors {
    fn line(&self, rank: u32) -> usize {
        self.lines.get(rank as usize).expect("the part has all ancestors")
    }
}

impl<L: Lane> Metric<L> {
    /// Hands the sink each source's position, with a value for each target, padded to whole lines.
    /// If it `is_reversed`, the paths lead from the targets to the sources.
    pub(crate) fn table(
        &self,
        sources: &[usize],
        targets: &[usize],
        is_reversed: bool,
        progress: &Progress<'_>,
        sink: &Sink<'_, L::Value, Error>,
    ) -> Result<(), Error> {
        let new_row = || memory::filled(self.lane.none(), targets.len().next_multiple_of(L::WIDTH));
        let (climb, descent) = if is_reversed { (DOWN, UP) } else { (UP, DOWN) };
        let (climbed, descended) = (self.ancestors(sources)?, self.ancestors(targets)?);
        let part = self.part(&climbed, &descended)?;
        let ascent = self.pass(&part, climb, memory::collect(bits::members(&climbed))?)?;
        let mut from_the_top = memory::collect(bits::members(&descended))?;
        from_the_top.reverse();
        let descent = self.pass(&part, descent, from_the_top)?;

        let line = |&node: &usize| part.line(self.topology.ranks[node]);
        let columns = memory::collect(targets.iter().map(line))?;
        // Sources of near ranks share most of their climb.
        let mut rows = memory::collect(sources.iter().map(line).zip(0..))?;
        rows.sort_unstable();
        let lines_per_panel = descent.edges.entry_count() + L::WIDTH * targets.len();
        let workers = parallel::workers_for(
            real(sources.len() / L::WIDTH) * real(lines_per_panel) * LINE_NANOS,
        );
        self.lane.ensure_room(workers * L::WIDTH * part.ranks.len())?;
        parallel::try_for_each(
            workers,
            rows.chunks(L::WIDTH),
            || Ok((Panel::new(self.lane, part.ranks.len())?, new_row()?)),
            |(panel, row), rows| {
                // The sink reports the rows.
                let pulse = progress.part(0.0);
                panel.start(rows.iter().map(|&(line, _)| line));
                panel.climb(&ascent, &mut pulse.ticker())?;
                panel.descend(&descent, &mut pulse.ticker())?;
                let lines = panel.lines();
                rows.iter().enumerate().try_for_each(|(slot, &(_, index))| {
                    for (value, &column) in row.iter_mut().zip(&columns) {
                        value.clone_from(&lines[column * L::WIDTH + slot]);
                    }
                    sink(index, row)
                })
            },
        )
    }

    /// The ranks of some nodes, and of all above them.
    fn ancestors(&self, nodes: &[usize]) -> Result<Set, Error> {
        let mut ranks = Set::try_new(self.topology.nodes.len())?;
        for &node in nodes {
            for rank in self.topology.ancestry(self.topology.ranks[node]) {
                if bits::contains(&ranks, rank as usize) {
                    break;
                }
                bits::insert(&mut ranks, rank as usize);
            }
        }
        Ok(ranks)
    }

    fn part(&self, climbed: &[u64], descended: &[u64]) -> Result<Ancestors, Error> {
        let mut both = memory::collect(climbed.iter().copied())?;
        bits::unite(&mut both, descended);
        let ranks = memory::collect(bits::members(&both).map(id))?;
        let lines = NodeIndex::of(&ranks, self.topology.nodes.len())?;
        Ok(Ancestors { ranks, lines })
    }

    /// The arcs of some nodes, between lines.
    fn pass(
        &self,
        part: &Ancestors,
        way: usize,
        ranks: Vec<usize>,
    ) -> Result<Pass<L::Value>, Error> {
        let topology = &*self.topology;
        let arc_count = ranks.iter().map(|&rank| topology.nodes[rank].arcs().len()).sum();
        self.lane.ensure_room(arc_count)?;
        let mut edges = Lists::with_capacity(ranks.len(), arc_count)?;
        let mut nodes = memory::with_capacity(ranks.len())?;
        // The rank and the line at each depth, above the last node.
        let mut above = memory::filled((NO_PARENT, 0), topology.height)?;
        for rank in ranks {
            let node = &topology.nodes[rank];
            let depths = (0..=node.depth as usize).rev();
            for (depth, ancestor) in depths.zip(topology.ancestry(id(rank))) {
                if above[depth].0 == ancestor {
                    break;
                }
                above[depth] = (ancestor, id(part.line(ancestor)));
            }
            nodes.push(above[node.depth as usize].1);
            let arcs = topology.heads(node).iter().zip(&self.ways[way].values[node.arcs()]);
            edges.push(arcs.map(|(&depth, value)| (above[depth as usize].1, value.clone())))?;
        }
        Ok(Pass { nodes, edges })
    }
}
