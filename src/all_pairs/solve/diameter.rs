//! Guesses the largest distance, so that a lane can be chosen before solving.
//!
//! A low guess costs an attempt that saturates, never a wrong result.

use crate::Error;
use crate::all_pairs::engine::{Edges, Search};
use crate::kernel::{Lane, SumU64};
use crate::support::parallel;
use crate::support::progress::Progress;

/// No two nodes of a symmetric graph are farther apart than twice the farthest from a third, and
/// searching again from that farthest node nearly always finds the diameter itself.
const ONE_SEARCH_MARGIN_QUARTERS: u64 = 8;
const TWO_SEARCH_MARGIN_QUARTERS: u64 = 5;

/// Searches from a hub, which is likely to reach far, and from an outlier, which is likely to be far.
pub(super) fn estimate(
    lane: SumU64,
    edges: &dyn Edges<u64>,
    progress: &Progress<'_>,
) -> Result<u64, Error> {
    let node_count = edges.node_count();
    let mut by_degree: Vec<(usize, usize)> = (0..node_count)
        .map(|node| (edges.out_degree(node), node))
        .filter(|&(degree, _)| degree > 0)
        .collect();
    let Some(&(_, hub)) = by_degree.iter().max() else { return Ok(0) };
    let edge_count: usize = by_degree.iter().map(|&(degree, _)| degree).sum();
    let low_rank = by_degree.len() / 32;
    let (_, &mut (_, outlier), _) = by_degree.select_nth_unstable(low_rank);

    let is_dense = edge_count / node_count > node_count / 32;
    let mut guesses = [0; 2];
    let workers = parallel::workers_for(parallel::real(edge_count) * 10.0);
    parallel::try_for_each(
        workers,
        guesses.iter_mut().zip([hub, outlier]),
        || (),
        |(), (guess, source)| {
            *guess = if is_dense {
                farthest_by_rows(lane, edges, source, progress)? * ONE_SEARCH_MARGIN_QUARTERS / 4
            } else {
                let mut search = Search::new(lane, node_count);
                let (far, first) = farthest_by_heap(&mut search, lane, edges, source, progress)?;
                first.max(farthest_by_heap(&mut search, lane, edges, far, progress)?.1)
                    * TWO_SEARCH_MARGIN_QUARTERS
                    / 4
            };
            Ok::<(), Error>(())
        },
    )?;
    let remoteness = if is_dense { longest_first_step(lane, edges) } else { 0 };
    Ok(guesses[0].max(guesses[1]).max(remoteness))
}

/// The largest distance from a node to its nearest neighbour, over a sample of nodes. Reweighting
/// leaves many nodes at distance zero from all others, so two searches alone can be far off.
fn longest_first_step(lane: SumU64, edges: &dyn Edges<u64>) -> u64 {
    const SAMPLED_NODES: usize = 32;
    let node_count = edges.node_count();
    let first_step = |from: usize| {
        let mut row = vec![lane.none(); node_count];
        edges.write_row(from, &mut row);
        row[from] = lane.none();
        row.into_iter().min().filter(|&step| step < lane.none())
    };
    (0..node_count)
        .step_by(node_count.div_ceil(SAMPLED_NODES))
        .filter_map(first_step)
        .max()
        .unwrap_or(0)
}

/// The farthest node that leads on, and the largest distance.
fn farthest_by_heap(
    search: &mut Search<SumU64>,
    lane: SumU64,
    edges: &dyn Edges<u64>,
    source: usize,
    progress: &Progress<'_>,
) -> Result<(usize, u64), Error> {
    let (mut farthest, mut list, mut ticker) = ((source, 0), Vec::new(), progress.ticker());
    search.start(source);
    while let Some((node, distance)) = search.settle() {
        list.clear();
        edges.append_edges(node, &mut list);
        for (to, weight) in &list {
            search.offer(*to as usize, lane.combine(&distance, weight));
        }
        farthest = (if list.is_empty() { farthest.0 } else { node }, distance);
        ticker.tick(1 + list.len())?;
    }
    Ok(farthest)
}

/// Dijkstra's algorithm without a heap, which a dense graph could fill with all of its edges.
fn farthest_by_rows(
    lane: SumU64,
    edges: &dyn Edges<u64>,
    source: usize,
    progress: &Progress<'_>,
) -> Result<u64, Error> {
    let mut open: Vec<(usize, u64)> =
        (0..edges.node_count()).map(|node| (node, lane.none())).collect();
    let (mut row, mut ticker) = (vec![lane.none(); open.len()], progress.ticker());
    let (mut nearest, mut distance) = (source, 0);
    loop {
        row.fill(lane.none());
        edges.write_row(open.swap_remove(nearest).0, &mut row);
        let mut least = lane.none();
        for (position, (node, held)) in open.iter_mut().enumerate() {
            *held = (*held).min(distance + row[*node]);
            if *held < least {
                (nearest, least) = (position, *held);
            }
        }
        if least == lane.none() {
            return Ok(distance);
        }
        distance = least;
        ticker.tick(row.len())?;
    }
}
