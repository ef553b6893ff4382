//! Walks routes on demand, along the edges that are themselves best paths.
//!
//! The solver keeps no next hops: that would slow its kernel, and they loop around zero-weight cycles.

use crate::support::bits::{self, Set};
use crate::support::parallel::real;
use crate::weight::layout::as_f64;
use crate::weight::rounding;
use crate::{Row, Weight};

/// The route of [best steps](best_step) between two nodes, unless they go round in a circle or
/// rounding hides one.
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

/// The first of the `steps` that adds up to the distance with the `rest` after it or, where rounding
/// leaves none, to the least. Large terms that cancel can round the best step so far up that the least is
/// another, whose own rounding does not explain its excess. Then there is no answer.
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
            // Exact sums always leave one that adds up.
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

/// A direct edge and the distance after it, unless there is none or the sum overflows.
pub(super) fn total_via<W: Weight>(
    rows: &[Row<W>],
    node: usize,
    next: usize,
    to: usize,
) -> Option<W> {
    rows[node].value(next).checked_add(rows[next].at(to)?)
}
