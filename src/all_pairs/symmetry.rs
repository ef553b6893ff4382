//! Makes the float distance from a to b equal that from b to a, bit for bit, in an undirected graph.
//!
//! The dense method does so by itself. The other methods add up a path starting at its source, so the two
//! directions can round differently. One half of their result is therefore copied over the other.

use std::mem::replace;

use crate::support::bits::{self, Set};
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;
use crate::weight::rounding;
use crate::{Error, Graph, Method, Plan, Row, Weight};

/// The rows that are filled together, so that they read whole cache lines of the others.
const ROWS_AT_ONCE: usize = 32;

/// A row split at the diagonal: its reached nodes if it is packed, its values before the diagonal, and its
/// values from the diagonal on.
pub(super) type Halves<'a, W> = (&'a [u32], &'a mut [W], &'a [W]);

/// Whether the two directions of a route may have been rounded differently.
pub(super) fn may_differ<W: Weight>(plan: Plan) -> bool {
    let has_rounded = rounding::epsilon::<W>().is_some() && matches!(plan.lane, "f32" | "f64");
    has_rounded && plan.method != Method::Dense
}

pub(super) fn symmetrize<W: Weight>(
    rows: &mut [Row<W>],
    graph: &Graph<W>,
    plan: Plan,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    // Routes use only direct edges, so only those need a reverse edge of the same weight.
    let has_ways_back = |(from, row): (usize, &Row<W>)| {
        bits::members(&row.direct).all(|to| graph.edge(to, from).as_ref() == Some(row.value(to)))
    };
    if !may_differ::<W>(plan) || !rows.iter().enumerate().all(has_ways_back) {
        return Ok(());
    }
    mirror(rows.iter_mut().enumerate().map(|(from, row)| row.split_at(from)), progress)?;
    let workers = parallel::workers_for(real(graph.edge_count()));
    parallel::try_each(workers, rows.iter_mut().enumerate(), |(from, row)| {
        let mut direct = replace(&mut row.direct, Set::new(0));
        direct.fill(0);
        row.mark_direct_edges(from, graph.row(from), direct);
        Ok(())
    })
}

/// Copies each distance above the diagonal to its mirror image below. All rows of one component reach the
/// same nodes, so they are packed in the same way.
pub(super) fn mirror<'a, W: Weight>(
    rows: impl ExactSizeIterator<Item = Halves<'a, W>>,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let size = rows.len();
    let (mut lowers, mut uppers) = (memory::with_capacity(size)?, memory::with_capacity(size)?);
    for (nodes, lower, upper) in rows {
        uppers.push((nodes.is_empty(), upper));
        lowers.push((nodes, lower));
    }
    let workers = parallel::workers_for(real(size * size));
    parallel::try_each(workers, lowers.chunks_mut(ROWS_AT_ONCE).rev(), |lowers| {
        let longest = lowers.iter().map(|(_, lower)| lower.len()).max().unwrap_or(0);
        for first in (0..longest).step_by(ROWS_AT_ONCE) {
            for (nodes, lower) in &mut *lowers {
                let own_slot = lower.len();
                for slot in first..own_slot.min(first + ROWS_AT_ONCE) {
                    let (is_full, upper) = uppers[nodes.get(slot).map_or(slot, |&to| to as usize)];
                    if is_full == nodes.is_empty() {
                        lower[slot].clone_from(&upper[own_slot - slot]);
                    }
                }
            }
        }
        progress.advance(0.0)
    })
}
