//! One pair: a best path climbs from each end to a common ancestor, so no heap is needed.

use super::labels::{DIRECT, Labels};
use super::skeleton::NO_PARENT;
use super::{DOWN, Shortcuts, UP};
use crate::Error;
use crate::kernel::Lane;
use crate::support::index::NodeIndex;
use crate::support::memory;

/// Enough for most routes, so that they are allocated once.
const USUAL_ROUTE_NODES: usize = 128;

/// The climbs from both ends of a pair, by way.
struct Meeting<L: Lane> {
    labels: [Labels<L>; 2],
    best: L::Value,
    /// The highest node of the best path.
    summit: u32,
}

/// An arc, as a part of a route. The ends are ranks.
#[derive(Clone, Copy)]
struct Leg {
    from: u32,
    to: u32,
    arc: usize,
}

impl<L: Lane> Shortcuts<L> {
    pub(crate) fn distance(&self, from: usize, to: usize) -> Result<L::Value, Error> {
        Ok(self.meet(from, to)?.best)
    }

    /// The distance, and the nodes of its route if there is one.
    pub(crate) fn route(&self, from: usize, to: usize) -> Result<(L::Value, Vec<usize>), Error> {
        let meeting = self.meet(from, to)?;
        if meeting.summit == NO_PARENT {
            return Ok((meeting.best, Vec::new()));
        }
        // The next leg is on top.
        let mut legs = memory::with_capacity(USUAL_ROUTE_NODES / 2)?;
        self.append_legs(&meeting, DOWN, &mut legs)?;
        legs.reverse();
        self.append_legs(&meeting, UP, &mut legs)?;

        let mut route = memory::with_capacity(USUAL_ROUTE_NODES)?;
        route.push(from);
        while let Some(mut leg) = legs.pop() {
            while let Some([first, second]) = self.split(leg) {
                memory::push(&mut legs, second)?;
                leg = first;
            }
            memory::push(&mut route, self.skeleton.numbers[leg.to as usize] as usize)?;
        }
        erase_loops(&mut route, self.skeleton.nodes.len())?;
        Ok((meeting.best, route))
    }

    /// The lower climb goes first, so that what they find together bounds the rest of both.
    fn meet(&self, from: usize, to: usize) -> Result<Meeting<L>, Error> {
        let nodes = &self.skeleton.nodes;
        let mut cursors = [from, to].map(|end| self.skeleton.ranks[end]);
        let [up, down] = cursors.map(|rank| -> Result<_, Error> {
            let depth = nodes[rank as usize].depth as usize;
            let mut labels = Labels::new(self.lane, depth)?;
            labels.by_depth[depth].value = self.lane.unit();
            Ok(labels)
        });
        let mut meeting =
            Meeting { labels: [up?, down?], best: self.lane.none(), summit: NO_PARENT };
        let mut last_left = NO_PARENT;
        while cursors != [NO_PARENT; 2] {
            let way = if cursors[UP] <= cursors[DOWN] { UP } else { DOWN };
            let first = cursors[way];
            let last = first + u32::from(nodes[first as usize].later);
            self.climb_block(&mut meeting.labels[way], way, first, &meeting.best);
            if last == last_left {
                for rank in first..=last {
                    let depth = nodes[rank as usize].depth as usize;
                    let [up, down] =
                        meeting.labels.each_ref().map(|labels| &labels.by_depth[depth].value);
                    let total = self.lane.combine(up, down);
                    if L::is_better(&total, &meeting.best) {
                        (meeting.best, meeting.summit) = (total, rank);
                    }
                }
            }
            (last_left, cursors[way]) = (last, nodes[last as usize].parent);
        }
        Ok(meeting)
    }

    /// Follows the arcs of a node and the later ones of its block, except from those past `bound`.
    #[inline(always)]
    fn climb_block(&self, labels: &mut Labels<L>, way: usize, first: u32, bound: &L::Value) {
        let (skeleton, values) = (&*self.skeleton, &self.ways[way].values);
        let start = |labels: &Labels<L>, depth: u32, _| {
            Some(labels.by_depth[depth as usize].value.clone())
                .filter(|start| L::is_better(start, bound))
        };
        let last = first + u32::from(skeleton.nodes[first as usize].later);
        for rank in first..last {
            let node = &skeleton.nodes[rank as usize];
            if let Some(start) = start(labels, node.depth, 0) {
                let within = &skeleton.heads(node)[..node.later.into()];
                labels.leave_node(rank, &start, within, &values[node.arcs()]);
            }
        }
        labels.leave_block(skeleton, values, first..=last, 0, start);
    }

    /// Appends the arcs between the summit and one end, from the summit down.
    fn append_legs(
        &self,
        meeting: &Meeting<L>,
        way: usize,
        legs: &mut Vec<Leg>,
    ) -> Result<(), Error> {
        let (skeleton, mut high) = (&*self.skeleton, meeting.summit);
        let label =
            |rank: u32| &meeting.labels[way].by_depth[skeleton.nodes[rank as usize].depth as usize];
        while label(high).via != DIRECT {
            let mut low = label(high).via;
            let mut place = skeleton
                .place_of(&skeleton.nodes[low as usize], skeleton.nodes[high as usize].depth);
            let arc = loop {
                let arc = skeleton.nodes[low as usize].arcs().start + place;
                if self.adds_up(&label(low).value, &self.ways[way].values[arc], &label(high).value)
                {
                    break arc;
                }
                (low, place) = (low + 1, place - 1);
            };
            let (from, to) = if way == UP { (low, high) } else { (high, low) };
            memory::push(legs, Leg { from, to, arc })?;
            high = low;
        }
        Ok(())
    }

    /// The two arcs that a shortcut stands for, or `None` for an edge.
    #[inline(always)]
    fn split(&self, Leg { from, to, arc }: Leg) -> Option<[Leg; 2]> {
        let (skeleton, way) = (&*self.skeleton, &self.ways[if from < to { UP } else { DOWN }]);
        let mut middle = Some(way.vias[arc]).filter(|&via| via != DIRECT)?;
        let mut node = &skeleton.nodes[middle as usize];
        let mut places =
            [from, to].map(|end| skeleton.place_of(node, skeleton.nodes[end as usize].depth));
        loop {
            let [first, second] = places.map(|place| node.arcs().start + place);
            if node.later == 0
                || self.adds_up(
                    &self.ways[DOWN].values[first],
                    &self.ways[UP].values[second],
                    &way.values[arc],
                )
            {
                return Some([
                    Leg { from, to: middle, arc: first },
                    Leg { from: middle, to, arc: second },
                ]);
            }
            (middle, places) = (middle + 1, places.map(|place| place - 1));
            node = &skeleton.nodes[middle as usize];
        }
    }

    #[inline(always)]
    fn adds_up(&self, a: &L::Value, b: &L::Value, best: &L::Value) -> bool {
        !L::is_better(best, &self.lane.combine(a, b))
    }
}

/// A best walk can come back to a node, around a cycle that is zero or that rounding swallows.
fn erase_loops(route: &mut Vec<usize>, node_count: usize) -> Result<(), Error> {
    let mut last_visits = NodeIndex::new(route.len(), node_count)?;
    let mut has_loop = false;
    for (step, &node) in route.iter().enumerate() {
        has_loop |= last_visits.insert(node, step).is_some();
    }
    if has_loop {
        let (mut kept, mut step) = (0, 0);
        while let Some(&node) = route.get(step) {
            route[kept] = node;
            (kept, step) = (kept + 1, last_visits.get(node).unwrap_or(step) + 1);
        }
        route.truncate(kept);
    }
    Ok(())
}
