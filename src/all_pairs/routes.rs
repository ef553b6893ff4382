//! Walks routes on demand, along the edges that are themselves best paths.
//!
//! No next-hop table is kept: it would slow the kernel, and it loops around zero-weight cycles.

use std::collections::VecDeque;

use crate::support::bits::{self, Set};
use crate::{Row, Weight};

/// A simple shortest route.
///
/// Each node's first step depends on that node and the target alone, and is progress towards it, so
/// following first steps from different queries cannot loop either.
pub(crate) fn shortest<W: Weight>(rows: &[Row<W>], from: usize, to: usize) -> Option<Vec<usize>> {
    rows[from].at(to)?;
    let router = Router { rows, target: to };
    let mut trapped = Set::new(rows.len());
    if let Some(route) = router.walk(from, &mut trapped) {
        return Some(route);
    }
    // The walk went round a zero-weight cycle. Find the nearest node from which it does not, and
    // allow for more and more rounding until there is one.
    let mut allowed = 0;
    loop {
        let mut least_refused = None;
        let admit = |node: usize, next: usize| {
            let Some(regret) = router.regret(node, next) else { return false };
            if regret > allowed {
                least_refused = Some(regret.min(least_refused.unwrap_or(regret)));
            }
            regret <= allowed
        };
        if let Some(route) =
            breadth_first(rows, from, admit, |node| router.walk(node, &mut trapped))
        {
            return Some(route);
        }
        allowed = least_refused?;
    }
}

/// The fewest admitted direct edges from `from` to another node that has a `finish`, and then that.
pub(crate) fn breadth_first<W>(
    rows: &[Row<W>],
    from: usize,
    mut admit: impl FnMut(usize, usize) -> bool,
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

struct Router<'a, W> {
    rows: &'a [Row<W>],
    target: usize,
}

impl<W: Weight> Router<'_, W> {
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

    /// The first step that loses nothing or, where rounding leaves none, the one that loses least.
    fn best_step(&self, node: usize) -> Option<usize> {
        let row = &self.rows[node];
        if bits::contains(&row.direct, self.target) {
            return Some(self.target);
        }
        let mut best: Option<(usize, f64)> = None;
        for next in bits::members(&row.direct) {
            match self.loss(node, next) {
                Some(0.0) => return Some(next),
                Some(loss) if best.is_none_or(|(_, least)| loss < least) => {
                    best = Some((next, loss));
                }
                _ => {}
            }
        }
        best.map(|(next, _)| next)
    }

    /// How much longer a step makes the route, which is infinite unless rounding could explain it.
    /// `None` for a dead end.
    fn loss(&self, node: usize, next: usize) -> Option<f64> {
        let (row, rest) = (&self.rows[node], self.rows[next].at(self.target)?);
        let distance = row.value(self.target);
        Some(match row.value(next).checked_add(rest) {
            // A pair that looks less can have the wrong second part.
            Some(total) if total <= *distance && !W::KIND.is_rounding_pair() => 0.0,
            Some(total) => W::rounding_gap(&total, distance),
            // A float sum at the very top of the range can overflow in one order and not in another.
            None if W::KIND.rounds() => f64::MAX,
            None => f64::INFINITY,
        })
    }

    /// The loss as a binary order of magnitude, with 0 for none.
    fn regret(&self, node: usize, next: usize) -> Option<u64> {
        self.loss(node, next).map(|loss| loss.to_bits().div_ceil(1 << (f64::MANTISSA_DIGITS - 1)))
    }
}
