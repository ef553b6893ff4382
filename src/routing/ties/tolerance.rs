//! Which routes of floats tie, although their exact sums differ.
//!
//! A weight that is not a whole number may have been rounded before it was given. So a step ties with
//! the best way into its node if it is within 2ε times the sizes of such weights: its own, and those on
//! the tree's routes to its two ends. Padding on those routes widens that. No other edge has a say.

use num_traits::{One, Signed, Zero};

use super::graph::TieGraph;
use crate::Error;
use crate::encode::exact::codec::{Exact, ExactLane};
use crate::engine::Search;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::layout::Family;
use crate::weight::rounding::PaddingLevel;
use crate::weight::scale::Count;

/// The weights along a route that may be off.
#[derive(Clone)]
struct Inexact<N> {
    /// The sum of their sizes.
    size: N,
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

/// The tolerance of any step between two routes whose weights each have at most this size.
fn loosest<L: ExactLane>(codec: &Exact<L>, size: L::Count) -> L::Count {
    let Family::Float { digits } = codec.parts.family else { return L::Count::zero() };
    let levels = codec.padded.iter().flat_map(|edges| edges.iter().map(|&(.., level)| level));
    Inexact { size: size << 1, level: levels.max().unwrap_or(PaddingLevel::NONE) }.tolerance(digits)
}

/// See [`RoutingCodec::is_gap`](crate::routing::codec::RoutingCodec::is_gap).
pub(crate) fn is_gap<L: ExactLane>(codec: &Exact<L>, near: L::Count, far: L::Count) -> bool {
    // Without negative edges, only one of weight zero leads back, and no route is larger than its distance.
    let size = if codec.scale.is_signed() {
        L::Count::one() << codec.scale.sum_bits()
    } else {
        far.clone()
    };
    far - near > loosest(codec, size)
}

/// The turns must be noted.
pub(crate) fn append_near_ties<L: ExactLane>(
    codec: &Exact<L>,
    edges: &Lists<L::Value>,
    search: &Search<L>,
    ties: &mut TieGraph,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let Family::Float { digits } = codec.parts.family else { return Ok(()) };
    let distance = |node: usize| L::count(&search.distances()[node]);
    let nodes = search.settled().iter().map(|&node| node as usize);
    let padded = codec.padded.as_deref().map_or(&[][..], Vec::as_slice);
    let inexact = |weight: &L::Count, from: usize, to: usize| {
        let edge = padded.binary_search_by_key(&(id(from), id(to)), |&(from, to, _)| (from, to));
        let level = edge.map_or(PaddingLevel::NONE, |edge| padded[edge].2);
        let is_exact = codec.scale.is_whole(weight) && level.keeps_whole_numbers();
        Inexact { size: if is_exact { L::Count::zero() } else { weight.abs() }, level }
    };

    let none = Inexact { size: L::Count::zero(), level: PaddingLevel::NONE };
    let mut routes = memory::filled(none, search.settled().len())?;
    for (turn, node) in nodes.clone().enumerate() {
        let parent = search.parents()[node] as usize;
        let weight = codec.shift(distance(node) - distance(parent), node, parent);
        routes[turn] =
            routes[ties.turn(id(parent)) as usize].clone().and(inexact(&weight, parent, node));
    }

    // Most edges lose by far more than any tolerance, and so are passed quickly.
    let (loosest, mut ticker) =
        (loosest(codec, L::Count::one() << codec.scale.sum_bits()), progress.ticker());
    for (turn, from) in nodes.enumerate() {
        for (to, value) in edges.get(from).iter().map(|(to, value)| (*to as usize, value)) {
            let excess = distance(from) + L::count(value) - distance(to);
            if excess > loosest {
                continue;
            }
            let Some(head_turn) = ties.turn_among(id(to), search.settled()) else { continue };
            let weight = codec.shift(L::count(value), to, from);
            let both = routes[turn]
                .clone()
                .and(routes[head_turn as usize].clone())
                .and(inexact(&weight, from, to));
            // A positive edge ties only toward a farther node. Otherwise a tiny one would tie both ways.
            if excess <= both.tolerance(digits) && (!weight.is_positive() || excess < weight) {
                memory::push(&mut ties.edges, (id(from), id(to)))?;
            }
        }
        ticker.tick(1 + edges.get(from).len())?;
    }
    Ok(())
}
