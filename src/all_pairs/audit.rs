//! Checks whether a custom weight type has rounded, by testing that each distance is the sum along a route.

use std::sync::Mutex;

use super::trees::reversed_direct_edges;
use crate::graph::Adjacency;
use crate::support::bits::{self, Set};
use crate::support::memory;
use crate::support::parallel::{self, lock, real};
use crate::support::progress::Progress;
use crate::{Error, Row, Weight};

/// Whether each distance to one of `targets` is, to the last digit, the sum along some route of direct edges.
/// This is always true for a type whose sums are exact.
pub(super) fn are_sums_of_routes<W: Weight>(
    rows: &[Row<W>],
    targets: impl IntoIterator<Item = usize>,
    progress: &Progress<'_>,
) -> Result<bool, Error> {
    let mut wanted = Set::try_new(rows.len())?;
    targets.into_iter().for_each(|target| bits::insert(&mut wanted, target));
    let workers = parallel::workers_for(real(rows.len()) * real(bits::count(&wanted)) * 4.0);

    // Checking row by row is ten times faster than target by target, and settles every target if all edges
    // are positive. Only the targets that it leaves in doubt get the slower check.
    let doubtful = Mutex::new(Set::try_new(rows.len())?);
    parallel::try_for_each(
        workers,
        0..rows.len(),
        || Set::try_new(rows.len()),
        |left, from| {
            left.copy_from_slice(&wanted);
            keep_without_descent(rows, from, left);
            bits::unite(&mut lock(&doubtful), left);
            progress.advance(0.0)
        },
    )?;
    let doubtful = memory::collect(bits::members(&lock(&doubtful)))?;
    if doubtful.is_empty() {
        return Ok(true);
    }

    let into = reversed_direct_edges(rows, |weight| weight)?;
    let outcome = parallel::try_for_each(
        workers,
        doubtful.into_iter(),
        || Ok(()),
        |(), target| {
            progress.advance(0.0)?;
            if all_lead_to(rows, into.adjacency(), target)? { Ok(()) } else { Err(None) }
        },
    );
    outcome.map_or_else(|error: Option<Error>| error.map_or(Ok(false), Err), |()| Ok(true))
}

/// Removes from `targets` each one that `from` provably gets closer to: some direct edge, plus a strictly
/// smaller remaining distance, adds up to the distance. Unreached and directly reached targets go too.
fn keep_without_descent<W: Weight>(rows: &[Row<W>], from: usize, targets: &mut [u64]) {
    let row = &rows[from];
    bits::remove(targets, from);
    for (index, word) in targets.iter_mut().enumerate() {
        *word &= row.reached[index] & !row.direct[index];
    }
    for next in bits::members(&row.direct) {
        let (weight, onward) = (row.value(next), &rows[next]);
        for (index, word) in targets.iter_mut().enumerate() {
            for bit in bits::members(&[*word & onward.reached[index]]) {
                let (distance, rest) =
                    (row.value(64 * index + bit), onward.value(64 * index + bit));
                let descends =
                    (rest < distance) & (weight.checked_add(rest).as_ref() == Some(distance));
                *word &= !(u64::from(descends) << bit);
            }
        }
    }
}

/// Whether every node that has a distance to `target` can get there along edges that add up to it.
fn all_lead_to<W: Weight>(
    rows: &[Row<W>],
    into: Adjacency<'_, &W>,
    target: usize,
) -> Result<bool, Error> {
    let mut left = memory::collect(rows.iter().map(|row| row.at(target)))?;
    let mut stack = memory::with_capacity(rows.len())?;
    stack.extend(left[target].take().map(|zero| (target, zero)));
    while let Some((next, rest)) = stack.pop() {
        into.for_each_edge(next, |node, weight| {
            let adds_up = |distance: &mut &W| weight.checked_add(rest).as_ref() == Some(distance);
            stack.extend(left[node].take_if(adds_up).map(|distance| (node, distance)));
        });
    }
    Ok(left.iter().all(Option::is_none))
}
