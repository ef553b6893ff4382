//! [`RoutingCodec`] for the weights that the library knows.

use num_traits::{AsPrimitive, Signed};

use super::{Headroom, Limit, RoutingCodec, Search, SearchLists};
use crate::Error;
use crate::encode::codec::Codec;
use crate::encode::exact::codec::{Exact, ExactLane};
use crate::encode::float::{Float, FloatValue, may_saturate};
use crate::encode::whole::codec::{REWEIGHTING_BITS, Unsigned, Whole, ceiling, reweight};
use crate::engine::Engine;
use crate::routing::ties::graph::TieGraph;
use crate::routing::ties::tolerance;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::erased::Weights;
use crate::weight::layout::{Family, Number};

/// A lane for queries has at least this much room for edits, as a part of its longest path.
const LEAST_SLACK_ONE_IN: i64 = 8;

impl<L: Engine<Value: Unsigned>> RoutingCodec for Whole<L>
where
    i64: AsPrimitive<L::Value>,
{
    fn for_queries(&self) -> Option<(Self, Headroom)> {
        let slack = ceiling(self.lane()) - 1 - self.units.longest;
        (slack >= self.units.longest / LEAST_SLACK_ONE_IN).then(|| {
            (Self::new(self.lane(), &self.units, slack), Headroom { slack, ..Headroom::default() })
        })
    }

    fn head_start(&self, node: usize) -> L::Value {
        (-self.units.potential(node)).as_()
    }

    #[inline]
    fn is_past(&self, limit: Limit<'_>, to: usize, value: &L::Value) -> bool {
        let total = value.as_() + self.units.potential(to);
        match &self.units.scale {
            Some(scale) => scale.exceeds(total, |part| limit.number(part)),
            None => Number::Signed(total.into()).compare(limit.number(0)).is_gt(),
        }
    }

    /// By bisection, which needs no rule for how a limit rounds to a count.
    fn reach(&self, limit: Limit<'_>, to: usize) -> Option<L::Value> {
        let (mut within, mut past) = (-1, ceiling(self.lane()));
        while past - within > 1 {
            let middle = i64::midpoint(within, past);
            *if self.is_past(limit, to, &middle.as_()) { &mut past } else { &mut within } = middle;
        }
        (within >= 0).then(|| within.as_())
    }

    fn admit(
        &self,
        room: &mut Headroom,
        (from, to): (usize, usize),
        weights: &dyn Weights,
        slot: usize,
    ) -> Option<L::Value> {
        let number = |part: usize| weights.number(slot, part);
        let count = match &self.units.scale {
            Some(scale) => scale.has_place_for(number).then(|| scale.count(number))?,
            None => (number(0).to_f64().fract() == 0.0).then(|| number(0).to_i64())?,
        };
        let count = count.max(-4 << REWEIGHTING_BITS);
        let value = reweight(count, self.units.potential(from), self.units.potential(to));
        if room.admitted.len() <= from {
            memory::resize(&mut room.admitted, from + 1, 0).ok()?;
        }
        let admitted = &mut room.admitted[from];
        (0..=room.slack + *admitted).contains(&value).then(|| {
            room.slack -= (value - *admitted).max(0);
            *admitted = value.max(*admitted);
            value.as_()
        })
    }
}

impl<L: Engine<Value: FloatValue>> RoutingCodec for Float<L> {
    fn for_queries(&self) -> Option<(Self, Headroom)> {
        (!self.may_saturate).then(|| (self.clone(), Headroom::default()))
    }

    #[inline]
    fn is_past(&self, limit: Limit<'_>, _: usize, value: &L::Value) -> bool {
        value.get() > limit.number(0).to_f64()
    }

    fn reach(&self, limit: Limit<'_>, _: usize) -> Option<L::Value> {
        let limit = limit.number(0).to_f64();
        (limit >= 0.0).then(|| FloatValue::of(limit))
    }

    fn admit(
        &self,
        _: &mut Headroom,
        _: (usize, usize),
        weights: &dyn Weights,
        slot: usize,
    ) -> Option<L::Value> {
        let size = weights.number(slot, 0).to_f64();
        (size >= 0.0 && !may_saturate(weights.parts(), size, self.node_count))
            .then(|| FloatValue::of(size))
    }
}

impl<L: ExactLane> RoutingCodec for Exact<L> {
    fn head_start(&self, node: usize) -> L::Value {
        self.lane.value(-self.potential(node))
    }

    fn is_past(&self, limit: Limit<'_>, to: usize, value: &L::Value) -> bool {
        self.scale.exceeds(L::count(value) + self.potential(to), |part| limit.number(part))
    }

    fn has_exact_ties(&self) -> bool {
        !matches!(self.parts.family, Family::Float { .. })
    }

    fn is_gap(&self, near: &L::Value, far: &L::Value) -> bool {
        tolerance::is_gap(self, L::count(near), L::count(far))
    }

    fn append_ties(
        &self,
        lists: &SearchLists<L>,
        search: &Search<L>,
        ties: &mut TieGraph,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        tolerance::append_near_ties(self, &lists.edges, search, ties, progress)
    }

    fn admit(
        &self,
        _: &mut Headroom,
        (from, to): (usize, usize),
        weights: &dyn Weights,
        slot: usize,
    ) -> Option<L::Value> {
        let number = |part: usize| weights.number(slot, part);
        let count = self.scale.has_place_for(number).then(|| self.scale.count(number))?;
        Some(self.shift(count, from, to))
            .filter(|count| !count.is_negative())
            .map(|count| self.lane.value(count))
    }
}
