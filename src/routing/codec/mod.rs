//! [`RoutingCodec`]: what searches and edits need from a codec, when its graph is kept in one lane.

mod built_in;
mod custom;

use super::ties::graph::TieGraph;
use super::ties::search::TieSearch;
use crate::Error;
use crate::encode::codec::{Codec, Targets, Value};
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::weight::erased::{Distances, Weights};
use crate::weight::layout::Number;

/// The greatest distance that a search keeps.
#[derive(Clone, Copy)]
pub(super) struct Limit<'a> {
    /// The limit is in slot 0.
    pub(super) weight: &'a dyn Weights,
    /// The parts after this one count as infinite.
    last_part: usize,
}

impl<'a> Limit<'a> {
    pub(super) fn new(weight: &'a dyn Weights) -> Self {
        Self { weight, last_part: usize::MAX }
    }

    /// The limit at which a search may stop: it ignores the parts after a float. Two sums can round to
    /// the same float, and then the next part could put the greater one back within the true limit.
    pub(super) fn loose(weight: &'a dyn Weights) -> Self {
        Self { weight, last_part: weight.parts().float_part().unwrap_or(usize::MAX) }
    }

    #[inline]
    fn number(self, part: usize) -> Number {
        let is_ignored = part > self.last_part;
        if is_ignored { Number::Float(f64::INFINITY) } else { self.weight.number(0, part) }
    }
}

/// The distances that a search has to get right.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Within(Option<Limit<'a>>),
    Targets(&'a [usize]),
}

/// The weight that an edit gives to an edge.
#[derive(Clone, Copy)]
pub(super) struct NewWeight<'a> {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) weights: &'a dyn Weights,
    pub(super) slot: usize,
}

/// How much longer edits may still make the paths in a lane of whole numbers.
#[derive(Clone, Default)]
pub(super) struct Headroom {
    slack: i64,
    /// The heaviest edge that edits have given each node. A simple path leaves a node once, so only that
    /// edge has been subtracted from the slack.
    admitted: Vec<i64>,
}

/// A search from several sources starts at the *origin*, an imaginary node with an edge to each of them.
/// Its number follows that of the last node, and its potential is zero.
pub(super) trait RoutingCodec: Codec + Clone {
    /// The codec to keep for later calls, or `None` if some path might not fit its lane. Those calls
    /// cannot move to a wider lane.
    fn for_queries(&self) -> Option<(Self, Headroom)> {
        Some((self.clone(), Headroom::default()))
    }

    /// The value of the edge from the origin to a node.
    fn head_start(&self, _node: usize) -> Value<Self> {
        self.lane().unit()
    }

    /// Whether a distance from the origin is greater than the limit, even if it does not fit the weight type.
    fn is_past(&self, limit: Limit<'_>, to: usize, value: &Value<Self>) -> bool;

    /// The worst value that is within the limit at a node, if there is one and it is quick to find.
    fn reach(&self, _limit: Limit<'_>, _to: usize) -> Option<Value<Self>> {
        None
    }

    /// The lane value of a new weight, or `None` if it needs another lane, unit or potentials.
    fn admit(&self, room: &mut Headroom, new: NewWeight<'_>) -> Option<Value<Self>>;

    /// Finds the edges that tie. A codec whose sums may be inexact has a rule of its own for that.
    fn ties(&self, request: TieSearch<'_, '_, Self::Lane>) -> Result<TieGraph, Error> {
        request.exact()
    }

    /// Whether a path from a node can meet an edge whose lane value is negative.
    fn reaches_negative_edge(&self, _: &SearchLists<Self::Lane>, _: usize) -> Result<bool, Error> {
        Ok(false)
    }

    /// Fails if a finished search has dropped an overflowing sum that could change a wanted distance.
    fn check_dropped_sums(
        &self,
        _: &SearchLists<Self::Lane>,
        _: &Search<Self::Lane>,
        _: Wanted<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }

    fn is_path(&self, value: &Value<Self>) -> bool {
        Self::Lane::is_better(value, &self.lane().none())
    }

    /// Fails if a value is that of a path whose distance does not fit the weight type.
    fn check(&self, from: usize, to: usize, value: &Value<Self>) -> Result<(), Error> {
        let overflows = self.may_overflow() && self.is_path(value) && !self.fits(from, to, value);
        if overflows { Err(Error::overflow(from, to)) } else { Ok(()) }
    }

    /// Checks and decodes one value. For "no path" it appends nothing.
    fn append_distance(
        &self,
        from: usize,
        to: usize,
        value: Value<Self>,
        distances: &mut dyn Distances,
    ) -> Result<(), Error> {
        self.check(from, to, &value)?;
        if self.is_path(&value) {
            self.decode(from, Targets::From(to), &[value], distances);
        }
        Ok(())
    }
}
