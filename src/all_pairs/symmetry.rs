//! Gives both directions of an undirected graph the same bits.
//!
//! The dense method does so by itself. The others add up a path from its source on, and so round
//! differently from its two ends.

use std::mem::replace;

use crate::support::bits::{self, Set};
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;
use crate::weight::rounding;
use crate::{Error, Graph, Method, Plan, Row, Weight};

/// The rows that are filled together, so that they read whole cache lines of the others.
const ROWS_AT_ONCE: usize = 32;

pub(super) fn restore<W: Weight>(
    rows: &mut [Row<W>],
    graph: &Graph<W>,
    plan: Plan,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let has_rounded = rounding::epsilon::<W>().is_some() && matches!(plan.lane, "f32" | "f64");
    if !has_rounded || plan.method == Method::Dense || !is_symmetric(graph) {
        return Ok(());
    }
    mirror(rows, progress)?;
    for (from, row) in rows.iter_mut().enumerate() {
        let mut direct = replace(&mut row.direct, Set::new(0));
        direct.fill(0);
        row.mark_direct_edges(from, graph.row(from), direct);
    }
    Ok(())
}

fn is_symmetric<W: Weight>(graph: &Graph<W>) -> bool {
    (0..graph.node_count()).all(|from| {
        let (present, weights) = graph.row(from);
        bits::present(present, weights)
            .all(|(to, weight)| graph.edge(to, from).as_ref() == Some(weight))
    })
}

/// Copies each distance to a higher node over that of the way back. The rows of one component reach
/// the same nodes, so they are packed alike.
fn mirror<W: Weight>(rows: &mut [Row<W>], progress: &Progress<'_>) -> Result<(), Error> {
    let size = rows.len();
    let (mut lowers, mut uppers) = (memory::with_capacity(size)?, memory::with_capacity(size)?);
    for (from, row) in rows.iter_mut().enumerate() {
        let (nodes, lower, upper) = row.split_at(from);
        uppers.push((nodes.is_empty(), upper));
        lowers.push((nodes, lower));
    }
    parallel::try_for_each(
        parallel::workers_for(real(size * size)),
        lowers.chunks_mut(ROWS_AT_ONCE).rev(),
        || Ok(()),
        |(), lowers| {
            let longest = lowers.iter().map(|(_, lower)| lower.len()).max().unwrap_or(0);
            for first in (0..longest).step_by(ROWS_AT_ONCE) {
                for (nodes, lower) in &mut *lowers {
                    let own_slot = lower.len();
                    for slot in first..own_slot.min(first + ROWS_AT_ONCE) {
                        let (is_full, upper) =
                            uppers[nodes.get(slot).map_or(slot, |&to| to as usize)];
                        if is_full == nodes.is_empty() {
                            lower[slot].clone_from(&upper[own_slot - slot]);
                        }
                    }
                }
            }
            progress.advance(0.0)
        },
    )
}
