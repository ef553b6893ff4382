//! The best path between two nodes of a [`LaneNetwork`].

use super::LaneNetwork;
use crate::Error;
use crate::encode::codec::Value;
use crate::engine::Search;
use crate::kernel::Lane;
use crate::routing::codec::{RoutingCodec, Wanted};
use crate::routing::lists::TwoWayLists;
use crate::support::memory;
use crate::support::progress::Progress;

impl<C: RoutingCodec> LaneNetwork<C> {
    /// The value of the best path. If there is one, its nodes are appended to the empty `walk`, which
    /// may then have loops.
    pub(super) fn find_pair(
        &self,
        (from, to): (usize, usize),
        walk: Option<&mut Vec<usize>>,
        progress: &Progress<'_>,
    ) -> Result<Value<C>, Error> {
        if const { C::Lane::CAN_REGROUP } {
            return match &self.hierarchy {
                Some(hierarchy) => hierarchy.query(from, to, walk),
                None => search_from_both_ends(&self.lists, (from, to), walk, progress),
            };
        }
        // Custom weights must be added from the source on.
        let (lists, is_target) = (&self.lists.forward, &mut |node, _: &Value<C>| node == to);
        lists.search(&lists.source(from), None, Some(is_target), progress, |search| {
            self.codec.check_dropped_sums(lists, search, Wanted::Targets(&[to]))?;
            let value = search.distances()[to].clone();
            if let Some(walk) = walk.filter(|_| self.codec.is_path(&value)) {
                memory::extend(walk, search.ancestry(to))?;
                walk.reverse();
            }
            Ok(value)
        })
    }
}

/// Bidirectional Dijkstra. The side that has followed fewer edges takes the next step.
fn search_from_both_ends<L: Lane>(
    lists: &TwoWayLists<L>,
    (from, to): (usize, usize),
    walk: Option<&mut Vec<usize>>,
    progress: &Progress<'_>,
) -> Result<L::Value, Error> {
    let (lane, sides) = (lists.forward.lane, [&lists.forward, lists.backward(progress)?]);
    let (mut ahead, mut behind) = (sides[0].take_search()?, sides[1].take_search()?);
    lists.forward.ensure_room_for_searches(2)?;
    ahead.start(from, lane.unit());
    behind.start(to, lane.unit());
    let (mut best, mut meeting) = (ahead.distances()[to].clone(), (from == to).then_some(to));
    let (mut radii, mut work, mut ticker) = ([lane.unit(), lane.unit()], [0, 0], progress.ticker());
    loop {
        let side = usize::from(work[1] < work[0]);
        let (own, other): (_, &Search<L>) =
            if side == 0 { (&mut ahead, &behind) } else { (&mut behind, &ahead) };
        let (Some(node), edges) = (own.settle_next(), &sides[side].edges) else { break };
        radii[side] = own.distances()[node].clone();
        if !L::is_better(&lane.combine(&radii[0], &radii[1]), &best) {
            break;
        }
        own.follow(node, edges.get(node), &mut |reached, distance| {
            edges.prefetch(reached);
            let total = lane.combine(distance, &other.distances()[reached]);
            if L::is_better(&total, &best) {
                (best, meeting) = (total, Some(reached));
            }
            distance.clone()
        });
        work[side] += 1 + edges.get(node).len();
        ticker.tick(1 + edges.get(node).len())?;
    }
    if let Some((walk, meeting)) = walk.zip(meeting) {
        memory::extend(walk, ahead.ancestry(meeting))?;
        walk.reverse();
        walk.pop();
        memory::extend(walk, behind.ancestry(meeting))?;
    }
    sides[0].spares.put(ahead);
    sides[1].spares.put(behind);
    Ok(best)
}
