//! Finds a negative cycle, or proves that there is none, before any distance is computed.

mod exact;
mod potentials;

use std::cmp::Ordering;

use num_bigint::BigInt;

pub(crate) use exact::{FixedPoint, Scale};
pub(crate) use potentials::potentials;

use crate::graph::Adjacency;
use crate::support::parallel::real;
use crate::support::progress::Progress;
use crate::weight::cmp_sum;
use crate::{Error, Weight};

/// Potentials of up to this many bits, and distances shifted by them, stay well inside `i64`.
pub(crate) const REWEIGHTING_BITS: i32 = 60;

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

/// A quick proof that floats no lower than `least` make no negative cycle: they make none even when
/// rounded down to whole multiples of a coarse unit.
pub(crate) fn has_clearly_none<W: Weight>(
    graph: Adjacency<'_, W>,
    least: f64,
    progress: &Progress<'_>,
) -> Result<bool, Error> {
    let most_units = 2_f64.powi(REWEIGHTING_BITS) / real(graph.node_count()) / -least;
    // Clearing the mantissa leaves a power of two, by which multiplying is exact.
    let per_unit = f64::from_bits(most_units.to_bits() & f64::INFINITY.to_bits());
    let floor = |weight: &W| {
        f64::as_i64(&(W::as_f64(weight) * per_unit)) - i64::from(W::as_f64(weight) < 0.0)
    };
    match per_unit.is_normal().then(|| potentials(graph, floor, progress)) {
        None | Some(Err(Error::NegativeCycle { .. })) => Ok(false),
        Some(result) => result.map(|_| true),
    }
}

/// For weights that offer only their own addition. If that overflows, a cycle may have been missed.
fn rule_out_by_checked_sums<W: Weight>(
    graph: Adjacency<'_, W>,
    progress: &Progress<'_>,
) -> Result<(), Error> {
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
