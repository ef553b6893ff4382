//! One pair. A best path climbs from each end to a common ancestor, so no heap is needed.

use std::iter::{repeat, successors};
use std::mem::replace;

use prefetch_index::prefetch_index;

use super::frontier::{DIRECT, Frontier, RUN};
use super::topology::NO_PARENT;
use super::{DOWN, Metric, Topology, UP};
use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::id;
use crate::support::memory;

/// Enough for most routes, so that they are allocated once.
const USUAL_ROUTE_NODES: usize = 128;
/// The arcs that split a shortcut are prefetched this many shortcuts before its turn.
const PREFETCHED_AHEAD: usize = 4;

impl<L: Lane> Metric<L> {
    /// The value of the best path. If there is one, its nodes are appended to `walk`, and may have loops.
    pub(crate) fn query(
        &self,
        from: usize,
        to: usize,
        walk: Option<&mut Vec<usize>>,
    ) -> Result<L::Value, Error> {
        let (topology, ends) = (&*self.topology, [from, to].map(|end| self.topology.ranks[end]));
        let depth = |rank: u32| topology.nodes[rank as usize].depth as usize;
        let start_at = |rank: u32| -> Result<_, Error> {
            let mut frontier = Frontier::new(self.lane, depth(rank))?;
            frontier.by_depth[depth(rank)].value = self.lane.unit();
            Ok(frontier)
        };
        let mut frontiers = [start_at(ends[UP])?, start_at(ends[DOWN])?];
        let (best, summit) = self.meet(ends, &mut frontiers);
        if let Some(walk) = walk.filter(|_| summit != NO_PARENT) {
            let below = &|way: usize, rank: u32| frontiers[way].by_depth[depth(rank)].via;
            topology.unpack(summit, below, &self.vias, walk)?;
        }
        Ok(best)
    }

    /// Climbs from both ends, and returns the value and the highest node of the best path. The lower climb
    /// always goes on first, so that the two meet early, and the best path so far can prune the rest.
    fn meet(&self, mut cursors: [u32; 2], frontiers: &mut [Frontier<L>; 2]) -> (L::Value, u32) {
        let (lane, nodes) = (self.lane, &self.topology.nodes);
        let (mut best, mut summit, mut last_left) = (lane.none(), NO_PARENT, NO_PARENT);
        // For each way, a lower bound on the labels of the nodes that both climbs have yet to reach.
        let (mut floors, mut floors_depth) = ([lane.unit(), lane.unit()], usize::MAX);
        while cursors != [NO_PARENT; 2] {
            let way = if cursors[UP] <= cursors[DOWN] { UP } else { DOWN };
            let first = cursors[way];
            let last = first + u32::from(nodes[first as usize].later);
            let floor = &floors[UP + DOWN - way];
            let may_win = |start: &L::Value| L::is_better(&lane.combine(start, floor), &best);
            self.climb_block(&mut frontiers[way], way, first, may_win);
            // Both climbs have now passed this block.
            if last == last_left {
                let [up, down] = &*frontiers;
                for rank in first..=last {
                    let depth = nodes[rank as usize].depth as usize;
                    let total =
                        lane.combine(&up.by_depth[depth].value, &down.by_depth[depth].value);
                    if L::is_better(&total, &best) {
                        (best, summit) = (total, rank);
                    }
                }
                // The floors are renewed only when the depth has shrunk by a quarter, which takes linear time in all.
                let depth = nodes[last as usize].depth as usize;
                if depth < floors_depth - floors_depth / 4 {
                    (floors, floors_depth) =
                        ([up.best_above(depth), down.best_above(depth)], depth);
                    if !L::is_better(&lane.combine(&floors[UP], &floors[DOWN]), &best) {
                        break;
                    }
                }
            }
            (last_left, cursors[way]) = (last, nodes[last as usize].parent);
        }
        (best, summit)
    }

    /// Follows the arcs of a node and of the later nodes in its block, but only if their label `may_win`.
    #[inline(always)]
    fn climb_block(
        &self,
        frontier: &mut Frontier<L>,
        way: usize,
        first: u32,
        may_win: impl Fn(&L::Value) -> bool,
    ) {
        let (topology, values) = (&*self.topology, &self.values[way]);
        let start = |frontier: &Frontier<L>, depth: u32, _| {
            Some(frontier.by_depth[depth as usize].value.clone()).filter(&may_win)
        };
        let last = first + u32::from(topology.nodes[first as usize].later);
        if first < last {
            for node in &topology.nodes[first as usize..=last as usize] {
                (0..3).for_each(|run| prefetch_index(values, node.arcs().start + run * RUN));
            }
        }
        for rank in first..last {
            let node = &topology.nodes[rank as usize];
            if let Some(start) = start(frontier, node.depth, 0) {
                let within = &topology.heads(node)[..node.later.into()];
                frontier.leave_node(rank, &start, within, &values[node.arcs()]);
            }
        }
        frontier.leave_block(topology, values, first..=last, 0, start);
    }
}

impl Topology {
    /// Appends the graph's nodes along a path that a query has found. For each way, `below` gives the node
    /// from which the climb came to a rank.
    fn unpack(
        &self,
        summit: u32,
        below: &dyn Fn(usize, u32) -> u32,
        vias: &[Vec<u32>; 2],
        walk: &mut Vec<usize>,
    ) -> Result<(), Error> {
        let descent = |way: usize| {
            let lower = move |&rank: &u32| Some(below(way, rank)).filter(|&via| via != DIRECT);
            successors(Some(summit), lower)
        };
        let via = |from: u32, to: u32| {
            let (way, arc) = self.arc(from, to);
            vias[way][arc]
        };
        // The route is a linked list of stops, each with its rank and the position of the next.
        let mut stops = memory::with_capacity(USUAL_ROUTE_NODES)?;
        memory::extend(&mut stops, descent(UP).zip(repeat(0)))?;
        stops.reverse();
        memory::extend(&mut stops, descent(DOWN).skip(1).zip(repeat(0)))?;
        // A shortcut is the stop that it leaves, and the rank that splits it.
        let mut shortcuts = memory::with_capacity(USUAL_ROUTE_NODES)?;
        for next in 1..stops.len() {
            stops[next - 1].1 = id(next);
            push_shortcut(&mut shortcuts, next - 1, via(stops[next - 1].0, stops[next].0))?;
        }
        // Splitting them breadth first lets their cache misses overlap.
        let mut done = 0;
        while let Some(&(stop, middle)) = shortcuts.get(done) {
            let added = stops.len();
            let (from, next) = (stops[stop].0, replace(&mut stops[stop].1, id(added)));
            memory::push(&mut stops, (middle, next))?;
            push_shortcut(&mut shortcuts, stop, via(from, middle))?;
            push_shortcut(&mut shortcuts, added, via(middle, stops[next as usize].0))?;
            done += 1;
            if let Some(&(_, soon)) = shortcuts.get(done + PREFETCHED_AHEAD) {
                let soon = &self.nodes[soon as usize];
                prefetch_index(self.heads(soon), 0);
                prefetch_index(&vias[UP], soon.arcs().start);
                prefetch_index(&vias[DOWN], soon.arcs().start);
            }
        }
        let in_order = successors(stops.first(), |stop| stops.get(stop.1 as usize));
        memory::reserve(walk, stops.len())?;
        walk.extend(in_order.take(stops.len()).map(|stop| self.numbers[stop.0 as usize] as usize));
        Ok(())
    }
}

/// Pushes an arc unless it is an edge of the graph. A branch on that would often be mispredicted.
#[inline(always)]
fn push_shortcut(shortcuts: &mut Vec<(usize, u32)>, stop: usize, via: u32) -> Result<(), Error> {
    memory::push(shortcuts, (stop, via))?;
    shortcuts.truncate(shortcuts.len() - usize::from(via == DIRECT));
    Ok(())
}
