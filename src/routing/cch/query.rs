//! One pair: a best path climbs from each end to a common ancestor, so no heap is needed.

use prefetch_index::prefetch_index;

use super::frontier::{DIRECT, Frontier, RUN};
use super::topology::NO_PARENT;
use super::{DOWN, Metric, UP};
use crate::Error;
use crate::kernel::Lane;
use crate::routing::bidirectional::erase_loops;
use crate::support::lists::id;
use crate::support::memory;

/// Enough for most routes, so that they are allocated once.
const USUAL_ROUTE_NODES: usize = 128;

/// The climbs from both ends of a pair, by way.
struct Meeting<L: Lane> {
    frontiers: [Frontier<L>; 2],
    best: L::Value,
    /// The highest node of the best path.
    summit: u32,
}

/// An arc, as a part of a route. The ends are ranks.
#[derive(Clone, Copy)]
struct Leg {
    from: u32,
    to: u32,
    via: u32,
    /// The position of the leg after it.
    next: u32,
}

impl<L: Lane> Metric<L> {
    /// The distance, and the nodes of its route if there is one and it is wanted.
    pub(crate) fn query(
        &self,
        from: usize,
        to: usize,
        wants_route: bool,
    ) -> Result<(L::Value, Vec<usize>), Error> {
        let meeting = self.meet(from, to)?;
        if !wants_route || meeting.summit == NO_PARENT {
            return Ok((meeting.best, Vec::new()));
        }
        let mut legs = memory::with_capacity(USUAL_ROUTE_NODES)?;
        self.append_legs(&meeting, UP, &mut legs)?;
        legs.reverse();
        self.append_legs(&meeting, DOWN, &mut legs)?;
        let mut route = self.unpack(from, legs)?;
        erase_loops(&mut route, self.topology.nodes.len())?;
        Ok((meeting.best, route))
    }

    /// The lower climb goes first, so that what they find together bounds the rest of both.
    fn meet(&self, from: usize, to: usize) -> Result<Meeting<L>, Error> {
        let nodes = &self.topology.nodes;
        let mut cursors = [from, to].map(|end| self.topology.ranks[end]);
        let [up, down] = cursors.map(|rank| -> Result<_, Error> {
            let depth = nodes[rank as usize].depth as usize;
            let mut frontier = Frontier::new(self.lane, depth)?;
            frontier.by_depth[depth].value = self.lane.unit();
            Ok(frontier)
        });
        let mut meeting =
            Meeting { frontiers: [up?, down?], best: self.lane.none(), summit: NO_PARENT };
        // No label of a node that both climbs have yet to reach will be better than its way's floor.
        let (mut floors, mut floors_depth) = ([self.lane.unit(), self.lane.unit()], usize::MAX);
        let mut last_left = NO_PARENT;
        while cursors != [NO_PARENT; 2] {
            let way = if cursors[UP] <= cursors[DOWN] { UP } else { DOWN };
            let first = cursors[way];
            let last = first + u32::from(nodes[first as usize].later);
            let may_win = |start: &L::Value| {
                L::is_better(&self.lane.combine(start, &floors[UP + DOWN - way]), &meeting.best)
            };
            self.climb_block(&mut meeting.frontiers[way], way, first, may_win);
            if last == last_left {
                let depth = nodes[last as usize].depth as usize;
                for (rank, depth) in
                    (first..=last).zip((depth..=nodes[first as usize].depth as usize).rev())
                {
                    let [up, down] = meeting
                        .frontiers
                        .each_ref()
                        .map(|frontier| &frontier.by_depth[depth].value);
                    let total = self.lane.combine(up, down);
                    if L::is_better(&total, &meeting.best) {
                        (meeting.best, meeting.summit) = (total, rank);
                    }
                }
                // Seldom enough that all floors together take linear time.
                if depth < floors_depth - floors_depth / 4 {
                    floors =
                        meeting.frontiers.each_ref().map(|frontier| frontier.best_above(depth));
                    floors_depth = depth;
                    if !L::is_better(&self.lane.combine(&floors[UP], &floors[DOWN]), &meeting.best)
                    {
                        break;
                    }
                }
            }
            (last_left, cursors[way]) = (last, nodes[last as usize].parent);
        }
        Ok(meeting)
    }

    /// Follows the arcs of a node and the later ones of its block, from those whose label `may_win`.
    #[inline(always)]
    fn climb_block(
        &self,
        frontier: &mut Frontier<L>,
        way: usize,
        first: u32,
        may_win: impl Fn(&L::Value) -> bool,
    ) {
        let (topology, values) = (&*self.topology, &self.ways[way].values);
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

    /// Appends the arcs between the summit and one end, from the summit down.
    fn append_legs(
        &self,
        meeting: &Meeting<L>,
        way: usize,
        legs: &mut Vec<Leg>,
    ) -> Result<(), Error> {
        let (topology, mut high) = (&*self.topology, meeting.summit);
        let label = |rank: u32| {
            &meeting.frontiers[way].by_depth[topology.nodes[rank as usize].depth as usize]
        };
        while label(high).via != DIRECT {
            let low = label(high).via;
            let (from, to) = if way == UP { (low, high) } else { (high, low) };
            let leg = Leg { from, to, via: self.via(way, low, high), next: 0 };
            memory::push(legs, leg)?;
            high = low;
        }
        Ok(())
    }

    /// The nodes along some legs. Splitting them breadth first lets their cache misses overlap.
    fn unpack(&self, first: usize, mut legs: Vec<Leg>) -> Result<Vec<usize>, Error> {
        let mut shortcuts = memory::with_capacity(legs.capacity())?;
        for (index, leg) in (0..).zip(&mut legs) {
            leg.next = index + 1;
            shortcuts.extend((leg.via != DIRECT).then_some(index));
        }
        let mut done = 0;
        while done < shortcuts.len() {
            let level = done..shortcuts.len();
            for &index in &shortcuts[level.clone()] {
                let via = &self.topology.nodes[legs[index as usize].via as usize];
                prefetch_index(self.topology.heads(via), 0);
                self.ways.iter().for_each(|way| prefetch_index(&way.vias, via.arcs().start));
            }
            memory::reserve(&mut legs, level.len())?;
            memory::reserve(&mut shortcuts, 2 * level.len())?;
            done = level.end;
            for place in level {
                let (index, second) = (shortcuts[place], id(legs.len()));
                let Leg { from, to, via, next } = legs[index as usize];
                let vias = [self.via(DOWN, via, from), self.via(UP, via, to)];
                legs[index as usize] = Leg { from, to: via, via: vias[0], next: second };
                legs.push(Leg { from: via, to, via: vias[1], next });
                for (half, via) in [index, second].into_iter().zip(vias) {
                    shortcuts.push(half);
                    shortcuts.truncate(shortcuts.len() - usize::from(via == DIRECT));
                }
            }
        }
        let (mut route, mut index) = (memory::with_capacity(legs.len() + 1)?, 0);
        route.push(first);
        for _ in 0..legs.len() {
            route.push(self.topology.numbers[legs[index].to as usize] as usize);
            index = legs[index].next as usize;
        }
        Ok(route)
    }

    /// The highest node within the path of an arc, or [`DIRECT`] for an edge.
    #[inline(always)]
    fn via(&self, way: usize, low: u32, high: u32) -> u32 {
        let (low, high) = (&self.topology.nodes[low as usize], &self.topology.nodes[high as usize]);
        self.ways[way].vias[low.arcs().start + self.topology.place_of(low, high.depth)]
    }
}
