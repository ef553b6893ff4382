//! Guesses the largest distance, so that a lane can be chosen before solving.
//!
//! A guess that is too low only wastes an attempt in a lane that saturates. It never gives a wrong result.

use crate::Error;
use crate::engine::plan::sample::{Size, guess_depth};
use crate::engine::{Edges, Search};
use crate::kernel::{Lane, VectorLane};
use crate::support::progress::Progress;
use crate::support::{memory, parallel};

/// Safety factors for the largest distance found, in quarters. After one search the factor is 2, because in a
/// symmetric graph no two nodes are farther apart than twice the farthest distance from a third. A second
/// search from that farthest node nearly always finds the diameter itself, so then it is 1.25.
const ONE_SEARCH_MARGIN_QUARTERS: u64 = 8;
const TWO_SEARCH_MARGIN_QUARTERS: u64 = 5;

/// A search of a dense graph settles at least this many nodes before it may stop early.
const LEAST_SETTLED: usize = 16;

/// Guesses the size in bytes of the lane for the largest distance. It searches from the node with the most
/// edges, which is likely to reach many nodes, and from a node with few, which is likely to be remote. If all
/// edges weigh the same `step`, a short breadth-first search may be enough.
pub(super) fn guess_lane(
    lane: VectorLane<u64>,
    edges: &dyn Edges<u64>,
    step: Option<u64>,
    lane_for: &(dyn Fn(u64) -> usize + Sync),
    progress: &Progress<'_>,
) -> Result<usize, Error> {
    let graph = edges.unweighted();
    let Size { nodes: node_count, edges: edge_count } = graph.size();
    let degree = |node: &usize| graph.out_degree(*node);
    let tails = (0..node_count).filter(|node| degree(node) > 0);
    let Some(hub) = tails.clone().max_by_key(degree) else { return Ok(lane_for(0)) };
    if let Some(step) = step {
        let radius = step.saturating_mul(guess_depth(graph, hub)? as u64).min(lane.none());
        if lane_for(2 * radius) == lane_for(0) {
            return Ok(lane_for(0));
        }
    }
    let mut degrees = memory::collect(tails.clone().map(|node| degree(&node) as u64))?;
    let low_rank = degrees.len() / 32;
    let low = *degrees.select_nth_unstable(low_rank).1;
    let outlier = tails.clone().find(|node| degree(node) as u64 == low).unwrap_or(hub);
    let is_dense = edge_count / node_count > node_count / 32;
    let margin = if is_dense { ONE_SEARCH_MARGIN_QUARTERS } else { TWO_SEARCH_MARGIN_QUARTERS };
    let probe = Probe {
        lane,
        edges,
        is_dense,
        lane_for: &|distance| lane_for(distance * margin / 4),
        progress,
    };
    let mut guesses = [0; 2];
    parallel::try_for_each(
        parallel::workers_for(parallel::real(edge_count) * 10.0),
        guesses.iter_mut().zip([hub, outlier]),
        || Search::new(lane, node_count),
        |search, (guess, source)| {
            let (far, distance) = probe.farthest(search, source)?;
            *guess = (probe.lane_for)(distance);
            if !is_dense && *guess != lane_for(distance * ONE_SEARCH_MARGIN_QUARTERS / 4) {
                *guess = (probe.lane_for)(probe.farthest(search, far)?.1).max(*guess);
            }
            Ok(())
        },
    )?;
    let farthest_neighbour = if is_dense { longest_first_step(edges)? } else { 0 };
    Ok(guesses[0].max(guesses[1]).max(lane_for(farthest_neighbour)))
}

/// The largest distance from a node to its nearest neighbour, over a sample of nodes. Reweighting
/// leaves many nodes at distance zero from all others, so two searches alone can be far off.
fn longest_first_step(edges: &dyn Edges<u64>) -> Result<u64, Error> {
    const SAMPLED_NODES: usize = 32;
    let (node_count, mut list, mut longest) = (edges.unweighted().size().nodes, Vec::new(), 0);
    for from in (0..node_count).step_by(node_count.div_ceil(SAMPLED_NODES)) {
        edges.append_edges(from, &mut list)?;
        let steps = list.drain(..).filter(|&(to, _)| to as usize != from);
        longest = steps.map(|(_, step)| step).min().unwrap_or(0).max(longest);
    }
    Ok(longest)
}

struct Probe<'a, 'p> {
    lane: VectorLane<u64>,
    edges: &'a dyn Edges<u64>,
    is_dense: bool,
    lane_for: &'a (dyn Fn(u64) -> usize + Sync),
    progress: &'a Progress<'p>,
}

impl Probe<'_, '_> {
    /// The farthest node that has outgoing edges, and the largest distance from `source`.
    fn farthest(
        &self,
        search: &mut Search<VectorLane<u64>>,
        source: usize,
    ) -> Result<(usize, u64), Error> {
        let (mut far, mut distance, mut settled, mut reached_before) = (source, 0, 0_usize, 0);
        let (mut list, mut ticker) = (Vec::new(), self.progress.ticker());
        search.start(source, 0);
        while let Some(node) = search.settle() {
            list.clear();
            self.edges.append_edges(node, &mut list)?;
            search.relax(node, &list, |_, _| {});
            far = if list.is_empty() { far } else { node };
            (distance, settled) = (search.distances()[node], settled + 1);
            ticker.tick(1 + list.len())?;

            // Once no new nodes turn up, the answer lies between this distance and the largest so far.
            if self.is_dense && settled >= LEAST_SETTLED && settled.is_power_of_two() {
                let so_far = search.distances().iter().filter(|&&found| found < self.lane.none());
                let (reached, largest) = (so_far.clone().count(), so_far.max().unwrap_or(&0));
                if std::mem::replace(&mut reached_before, reached) == reached
                    && (self.lane_for)(*largest) == (self.lane_for)(distance)
                {
                    break;
                }
            }
        }
        Ok((far, distance))
    }
}
