//! Walks routes on demand, along the edges that are themselves best paths.
//!
//! No next-hop table is kept: it would slow the kernel, and it loops around zero-weight cycles.

use std::collections::VecDeque;

use crate::support::bits::{self, Set};
use crate::{Row, Weight};

/// A simple shortest route between two nodes that have one, unless rounding hides it.
///
/// Each node's first step depends on that node and the target alone, and is progress towards it, so
/// following first steps from different queries cannot loop either.
pub(super) fn shortest<W: Weight>(rows: &[Row<W>], from: usize, to: usize) -> Option<Vec<usize>> {
    let walker = Walker { rows, target: to };
    let mut trapped = Set::new(rows.len());
    walker.walk(from, &mut trapped).or_else(|| {
        // The walk went round a zero-weight cycle. Find the nearest node from which it does not.
        let is_tight =
            |node: usize, next: usize| walker.total_via(node, next).as_ref() == rows[node].at(to);
        breadth_first(rows, from, is_tight, |node| walker.walk(node, &mut trapped))
    })
}

/// The fewest admitted direct edges from `from` to another node that has a `finish`, and then that.
pub(super) fn breadth_first<W>(
    rows: &[Row<W>],
    from: usize,
    admit: impl Fn(usize, usize) -> bool,
    mut finish: impl FnMut(usize) -> Option<Vec<usize>>,
) -> Option<Vec<usize>> {
    let mut parents = vec![from; rows.len()];
    let mut seen = Set::new(rows.len());
    bits::insert(&mut seen, from);
    let mut queue = VecDeque::from([from]);
    while let Some(node) = queue.pop_front() {
        let found: Vec<usize> =
            bits::difference(&rows[node].direct, &seen).filter(|&next| admit(node, next)).collect();
        for next in found {
            if let Some(rest) = finish(next) {
                let mut route: Vec<usize> = std::iter::successors(Some(node), |&node| {
                    (node != from).then(|| parents[node])
                })
                .collect();
                route.reverse();
                route.extend(rest);
                return Some(route);
            }
            bits::insert(&mut seen, next);
            parents[next] = node;
            queue.push_back(next);
        }
    }
    None
}

struct Walker<'a, W> {
    rows: &'a [Row<W>],
    target: usize,
}

impl<W: Weight> Walker<'_, W> {
    /// Follows best steps to the target. If they go round in a circle instead, the nodes on the way
    /// stay marked as `trapped`.
    fn walk(&self, from: usize, trapped: &mut [u64]) -> Option<Vec<usize>> {
        let mut route = vec![from];
        let mut node = from;
        while node != self.target {
            if bits::contains(trapped, node) {
                return None;
            }
            bits::insert(trapped, node);
            node = self.best_step(node)?;
            route.push(node);
        }
        Some(route)
    }

    /// The first step that adds up to the distance or, where rounding leaves none, to the least.
    fn best_step(&self, node: usize) -> Option<usize> {
        let row = &self.rows[node];
        if bits::contains(&row.direct, self.target) {
            return Some(self.target);
        }
        let (distance, mut best) = (row.at(self.target)?, None::<(usize, W)>);
        for next in bits::members(&row.direct) {
            match self.total_via(node, next) {
                Some(total) if total == *distance => return Some(next),
                Some(total) if best.as_ref().is_none_or(|(_, least)| total < *least) => {
                    best = Some((next, total));
                }
                // A float sum at the very top of the range can overflow in one order only.
                None if self.may_round_into_overflow(next) => return None,
                _ => {}
            }
        }
        best.map(|(next, _)| next)
    }

    /// A direct edge and the distance after it, unless there is none or the sum overflows.
    #[inline]
    fn total_via(&self, node: usize, next: usize) -> Option<W> {
        self.rows[node].value(next).checked_add(self.rows[next].at(self.target)?)
    }

    #[inline]
    fn may_round_into_overflow(&self, next: usize) -> bool {
        crate::weight::rounding::epsilon::<W>().is_some()
            && self.rows[next].at(self.target).is_some()
    }
}
