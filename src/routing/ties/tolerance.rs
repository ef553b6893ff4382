//! Which routes of floats tie, although their exact sums differ.
//!
//! A weight that is not a whole number may have been rounded before it was given. So a step ties with
//! the best way into its node if it is within 2ε times the sizes of such weights: its own, and those on
//! the tree's routes to its two ends. Padded edges on those routes widen that tolerance. No other edge
//! affects it.

use num_traits::{One, Signed, Zero};

use super::graph::TieGraph;
use super::search::TieSearch;
use crate::Error;
use crate::encode::exact::codec::{Exact, ExactLane};
use crate::routing::index::NodeIndex;
use crate::support::lists::id;
use crate::support::memory;
use crate::weight::rounding::PaddingLevel;
use crate::weight::scale::Count;

/// The weights along a route that may have been rounded.
#[derive(Clone)]
struct Inexact<N> {
    /// The sum of their sizes.
    size: N,
    /// The most that one of them was padded.
    level: PaddingLevel,
}

impl<N: Count> Inexact<N> {
    fn and(self, other: Self) -> Self {
        Self { size: self.size + other.size, level: self.level.max(other.level) }
    }

    fn tolerance(self, digits: u32) -> N {
        self.size >> (digits - 1).saturating_sub(self.level.error_bits())
    }
}

/// The ties between routes of floats that have so many binary `digits`.
pub(crate) fn near_ties<L: ExactLane>(
    codec: &Exact<L>,
    digits: u32,
    request: TieSearch<'_, '_, L>,
) -> Result<TieGraph, Error> {
    let padded = codec.padded.as_deref().map_or(&[][..], Vec::as_slice);
    let level = padded.iter().map(|&(.., level)| level).max().unwrap_or(PaddingLevel::NONE);
    // An upper bound on the tolerance between two routes, if the sizes on each add up to at most `size`.
    let loosest_for = |size: L::Count| Inexact { size: size << 1, level }.tolerance(digits);
    let loosest = loosest_for(L::Count::one() << codec.scale.sum_bits());

    // A node that is settled after the target may still lead to it, so the search goes on to a gap between
    // distances that no tie can cross. Without negative edges, the sizes on a route add up to its distance.
    let mut farthest = None;
    let mut is_last = |node: usize, distance: &L::Value| {
        let far = L::count(distance);
        let is_gap = farthest.clone().is_some_and(|near: L::Count| {
            let is_signed = codec.scale.is_signed();
            far.clone() - near > if is_signed { loosest.clone() } else { loosest_for(far.clone()) }
        });
        farthest = (farthest.is_some() || Some(node) == request.target).then_some(far);
        is_gap
    };
    let inexact = |weight: &L::Count, from: usize, to: usize| {
        let edge = padded.binary_search_by_key(&(id(from), id(to)), |&(from, to, _)| (from, to));
        let level = edge.map_or(PaddingLevel::NONE, |edge| padded[edge].2);
        let is_exact = codec.scale.is_whole(weight) && level.keeps_whole_numbers();
        Inexact { size: if is_exact { L::Count::zero() } else { weight.abs() }, level }
    };

    request.inexact(request.target.and(Some(&mut is_last as _)), |search| {
        let distance = |node: usize| L::count(&search.distances()[node]);
        // What is inexact on the tree's route to each settled node, by its turn.
        let turns = NodeIndex::of(search.settled(), request.lists.edges.len())?;
        let none = Inexact { size: L::Count::zero(), level: PaddingLevel::NONE };
        let mut routes = memory::filled(none, search.settled().len())?;
        for (turn, node) in search.settled().iter().map(|&node| node as usize).enumerate() {
            let parent = search.parents()[node] as usize;
            let weight = codec.shift(distance(node) - distance(parent), node, parent);
            let before = routes[turns.get(parent).unwrap_or(0)].clone();
            routes[turn] = before.and(inexact(&weight, parent, node));
        }
        let route = |node: usize| turns.get(node).map(|turn| routes[turn].clone());

        request.edges_where(search, |from, to, value| {
            let excess = distance(from) + L::count(value) - distance(to);
            // Most edges lose by far more than any tolerance.
            if excess > loosest {
                return false;
            }
            let Some((to_tail, to_head)) = route(from).zip(route(to)) else { return false };
            let weight = codec.shift(L::count(value), to, from);
            let tolerance = to_tail.and(to_head).and(inexact(&weight, from, to)).tolerance(digits);
            // A positive edge ties only toward a farther node. Otherwise a tiny one would tie both ways.
            excess <= tolerance && (!weight.is_positive() || excess < weight)
        })
    })
}
