//! Finds a negative cycle, or proves that there is none, before any distance is computed.

mod exact;
mod potentials;

use std::cmp::Ordering;

use num_bigint::BigInt;

pub(crate) use exact::Scale;
pub(crate) use potentials::potentials;

use crate::graph::Adjacency;
use crate::support::progress::Progress;
use crate::weight::cmp_sum;
use crate::{Error, Weight};

/// How float sums were rounded, which later updates must respect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rounding {
    /// To nearest, which is safe only without negative edges.
    Nearest,
    /// Not at all, or upward: no distance is below the true weight of its path.
    Upward,
    /// Upward, and with every weight padded, because a cycle is negative by rounding alone.
    Padded,
}

/// Returns a negative cycle as an error, or else says how the graph's sums must be rounded.
pub(crate) fn rule_out<W: Weight>(
    graph: Adjacency<'_, W>,
    progress: &Progress<'_>,
) -> Result<Rounding, Error> {
    if W::KIND.parts() == 0 {
        rule_out_by_checked_sums(graph, progress).map(|()| Rounding::Upward)
    } else {
        rule_out_at_scale(graph, &Scale::of(graph, progress)?, progress)
    }
}

/// For built-in weights, whose sums can be made without overflow or rounding.
pub(crate) fn rule_out_at_scale<W: Weight>(
    graph: Adjacency<'_, W>,
    scale: &Scale,
    progress: &Progress<'_>,
) -> Result<Rounding, Error> {
    let check = |is_padded: bool| {
        if scale.fits_i128() {
            potentials(graph, |weight| scale.value::<W, i128>(weight, is_padded), progress)
                .map(drop)
        } else {
            potentials(graph, |weight| scale.value::<W, BigInt>(weight, is_padded), progress)
                .map(drop)
        }
    };
    match check(false) {
        Err(Error::NegativeCycle { .. }) if W::KIND.rounds() => {
            check(true).map(|()| Rounding::Padded)
        }
        result => result.map(|()| Rounding::Upward),
    }
}

/// For weights that offer only their own addition. If that overflows, a cycle may have been missed.
fn rule_out_by_checked_sums<W: Weight>(
    graph: Adjacency<'_, W>,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    if W::KIND.rounds() {
        let reason = "negative edges need exact cycle sums, which a pair of a float and a foreign type cannot give";
        return Err(Error::InvalidArgument { reason: reason.to_owned() });
    }
    let found = potentials(graph, W::clone, progress)?;
    let mut ticker = progress.ticker();
    for (from, height) in found.heights.iter().enumerate() {
        let unsettled = graph.fold_edges(from, None, |unsettled, to, weight| {
            let is_settled =
                cmp_sum(height, weight, &found.heights[to]).is_some_and(Ordering::is_ge);
            unsettled.or((!is_settled).then_some(to))
        });
        if let Some(to) = unsettled {
            return Err(Error::overflow(found.origin(from), to));
        }
        ticker.tick(1 + graph.out_degree(from))?;
    }
    Ok(())
}
