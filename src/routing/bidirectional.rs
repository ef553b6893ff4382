//! One pair, by searches from both ends that meet.

use super::index::NodeIndex;
use super::lists::TwoWayLists;
use crate::Error;
use crate::kernel::Lane;
use crate::support::memory;
use crate::support::progress::Progress;

impl<L: Lane> TwoWayLists<L> {
    /// The distance, and the nodes of its route if there is one and it is wanted. No edge may be negative.
    pub(crate) fn search_pair(
        &self,
        from: usize,
        to: usize,
        wants_route: bool,
        progress: &Progress<'_>,
    ) -> Result<(L::Value, Vec<usize>), Error> {
        let (lane, sides) = (self.forward.lane, [&self.forward, self.backward(progress)?]);
        let mut searches = [sides[0].take_search()?, sides[1].take_search()?];
        self.forward.ensure_room_for_searches(2)?;
        for (search, end) in searches.iter_mut().zip([from, to]) {
            search.start(end, lane.unit());
        }
        let (mut best, mut meeting) =
            if from == to { (lane.unit(), Some(to)) } else { (lane.none(), None) };
        let (mut radii, mut work) = ([lane.unit(), lane.unit()], [0, 0]);
        let mut ticker = progress.ticker();
        loop {
            let side = usize::from(work[1] < work[0]);
            let Some(node) = searches[side].settle() else { break };
            radii[side] = searches[side].distances()[node].clone();
            if !L::is_better(&lane.combine(&radii[0], &radii[1]), &best) {
                break;
            }
            let (lists, [own, other]) = (
                &sides[side].edges,
                searches.get_disjoint_mut([side, 1 - side]).expect("two sides"),
            );
            own.relax(node, lists.get(node), |reached, distance| {
                lists.prefetch(reached);
                let total = lane.combine(distance, &other.distances()[reached]);
                if L::is_better(&total, &best) {
                    (best, meeting) = (total, Some(reached));
                }
            });
            work[side] += 1 + lists.get(node).len();
            ticker.tick(1 + lists.get(node).len())?;
        }

        let mut route = Vec::new();
        if let Some(meeting) = meeting.filter(|_| wants_route) {
            memory::extend(&mut route, searches[0].ancestry(meeting))?;
            route.reverse();
            memory::extend(&mut route, searches[1].ancestry(meeting).skip(1))?;
            erase_loops(&mut route, self.forward.edges.len())?;
        }
        sides.into_iter().zip(searches).for_each(|(side, search)| side.spares.put(search));
        Ok((best, route))
    }
}

/// A best walk can come back to a node, around a cycle that is zero or that rounding swallows.
pub(crate) fn erase_loops(route: &mut Vec<usize>, node_count: usize) -> Result<(), Error> {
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
