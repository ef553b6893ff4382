//! [`RoutingCodec`]: what a codec must know for its graph to stay in its lane, for searches and edits.

mod built_in;
mod custom;

use super::ties::graph::TieGraph;
use crate::Error;
use crate::encode::codec::{Codec, Value};
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::support::progress::Progress;
use crate::weight::erased::Weights;
use crate::weight::layout::{Family, Number};

/// The greatest distance that a search keeps.
#[derive(Clone, Copy)]
pub(super) struct Limit<'a> {
    pub(super) weight: &'a dyn Weights,
    /// The parts after this one are infinite.
    last_part: usize,
}

impl<'a> Limit<'a> {
    pub(super) fn new(weight: &'a dyn Weights) -> Self {
        Self { weight, last_part: usize::MAX }
    }

    /// Once a sum is past this, so is every greater one. Past the limit itself that does not hold if a
    /// float can round to a tie, which the next part decides.
    pub(super) fn loose(weight: &'a dyn Weights) -> Self {
        Self { weight, last_part: weight.parts().float_part().unwrap_or(usize::MAX) }
    }

    pub(super) fn upsets_order(self) -> bool {
        let parts = self.weight.parts();
        parts.float_part().is_some() && parts.family == Family::Compound
    }

    #[inline]
    pub(super) fn number(self, part: usize) -> Number {
        if part > self.last_part {
            Number::Float(f64::INFINITY)
        } else {
            self.weight.number(0, part)
        }
    }
}

/// The distances that a search has to be right about.
#[derive(Clone, Copy)]
pub(super) enum Wanted<'a> {
    Within(Option<Limit<'a>>),
    Targets(&'a [usize]),
}

/// What edits may still add to the paths in a lane of whole numbers.
#[derive(Clone, Default)]
pub(super) struct Headroom {
    slack: i64,
    /// The heaviest edge that each node has been given, which has been taken off the slack.
    admitted: Vec<i64>,
}

/// Its potentials end with a zero for the *origin*, a node after the last with an edge to each source.
pub(super) trait RoutingCodec: Codec + Clone {
    /// The codec for later calls, unless its lane could lose a path. No wider one can be tried then.
    fn for_queries(&self) -> Option<(Self, Headroom)> {
        Some((self.clone(), Headroom::default()))
    }

    /// The value of the edge from the origin to a node.
    fn head_start(&self, _node: usize) -> Value<Self> {
        self.lane().unit()
    }

    /// Whether a distance from the origin is greater than the limit, even if it does not fit.
    fn is_past(&self, limit: Limit<'_>, to: usize, value: &Value<Self>) -> bool;

    /// The worst value that is not past the limit at a node, if there is one and it is quick to find.
    fn reach(&self, _limit: Limit<'_>, _to: usize) -> Option<Value<Self>> {
        None
    }

    /// The value for a new weight of an edge, if all that has been prepared holds for it too.
    fn admit(
        &self,
        room: &mut Headroom,
        ends: (usize, usize),
        weights: &dyn Weights,
        slot: usize,
    ) -> Option<Value<Self>>;

    /// Whether routes tie just where their values are equal, so that a search finds ties as it goes.
    fn has_exact_ties(&self) -> bool {
        true
    }

    /// Whether no step can tie that leads from a distance of `far` or more to one of `near` or less.
    fn is_gap(&self, _near: &Value<Self>, _far: &Value<Self>) -> bool {
        false
    }

    /// Without exact ties, this appends the edges that tie among the nodes that a search has settled, by the turns of their tails.
    fn append_ties(
        &self,
        _: &SearchLists<Self::Lane>,
        _: &Search<Self::Lane>,
        _ties: &mut TieGraph,
        _: &Progress<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Whether a path from a node can meet an edge whose value is negative.
    fn reaches_negative_edge(
        &self,
        _: &SearchLists<Self::Lane>,
        _from: usize,
    ) -> Result<bool, Error> {
        Ok(false)
    }

    /// Fails if a sum that a finished search has dropped could change what is wanted.
    fn check_dropped_sums(
        &self,
        _: &SearchLists<Self::Lane>,
        _: &Search<Self::Lane>,
        _: Wanted<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }
}
