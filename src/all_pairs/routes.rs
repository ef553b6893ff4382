//! Derives a route from the distances on demand, by walking along edges that are themselves shortest paths.
//!
//! The solver stores no next hops. Updating them would slow its kernel, and they can form a loop around a
//! zero-weight cycle.

use crate::support::bits::{self, Set};
use crate::support::parallel::real;
use crate::weight::layout::as_f64;
use crate::weight::rounding;
use crate::{Row, Weight};

/// The route of [best steps](best_step) between two nodes. It is `None` if the steps go round in a circle, or
/// if rounding leaves a node without a best step.
pub(super) fn walk<W: Weight>(rows: &[Row<W>], from: usize, to: usize) -> Option<Vec<usize>> {
    let (mut route, mut seen, mut node) = (vec![from], Set::new(rows.len()), from);
    while node != to {
        if bits::contains(&seen, node) {
            return None;
        }
        bits::insert(&mut seen, node);
        let row = &rows[node];
        node = if bits::contains(&row.direct, to) {
            to
        } else {
            let steps = bits::members(&row.direct).map(|next| (next, row.value(next)));
            best_step(rows.len(), row.at(to)?, steps, |next| rows[next].at(to))?
        };
        route.push(node);
    }
    Some(route)
}

/// The first of `steps` whose weight, plus the `rest` of the way from its head, equals `distance`.
///
/// If rounding leaves no such step, it takes the step with the least total, provided that rounding can
/// explain the excess. Otherwise it returns `None`: large terms that cancel may have rounded the truly best
/// step so far up that another one has the least total.
#[inline]
pub(super) fn best_step<'a, W: Weight>(
    node_count: usize,
    distance: &W,
    steps: impl Iterator<Item = (usize, &'a W)>,
    rest: impl Fn(usize) -> Option<&'a W>,
) -> Option<usize> {
    let mut best = None::<(usize, W, f64)>;
    for (next, weight) in steps {
        let Some(rest) = rest(next) else { continue };
        match weight.checked_add(rest) {
            Some(total) if total == *distance => return Some(next),
            // With exact sums some step matches the distance, so the least total need not be tracked.
            Some(_) if rounding::epsilon::<W>().is_none() => {}
            Some(total) if best.as_ref().is_none_or(|(_, least, _)| total < *least) => {
                best = Some((next, total, as_f64(weight).abs().max(as_f64(rest).abs())));
            }
            // A float sum at the very top of the range can overflow in one order only.
            None if rounding::epsilon::<W>().is_some() => return None,
            _ => {}
        }
    }
    let (next, total, size) = best?;
    let allowed = 2.0 * real(node_count) * rounding::epsilon::<W>()? * size;
    (as_f64(&total) - as_f64(distance) <= allowed).then_some(next)
}

/// The weight of the direct edge from `node` to `next`, plus the distance from `next` to `to`. It is `None`
/// if there is no such distance, or if the sum overflows.
pub(super) fn total_via<W: Weight>(
    rows: &[Row<W>],
    node: usize,
    next: usize,
    to: usize,
) -> Option<W> {
    rows[node].value(next).checked_add(rows[next].at(to)?)
}
