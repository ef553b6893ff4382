//! [`RoutingCodec`] for the weights that the library knows.

use num_traits::{AsPrimitive, Signed};

use super::{Headroom, Limit, NewWeight, RoutingCodec};
use crate::Error;
use crate::encode::codec::Codec;
use crate::encode::exact::codec::{Exact, ExactLane};
use crate::encode::float::{Float, FloatValue, may_saturate};
use crate::encode::whole::codec::{REWEIGHTING_BITS, Unsigned, Whole, ceiling, reweight};
use crate::engine::Engine;
use crate::routing::ties::graph::TieGraph;
use crate::routing::ties::search::TieSearch;
use crate::routing::ties::tolerance;
use crate::support::memory;
use crate::weight::layout::{Family, Number};

/// A lane is kept only if edits have room to lengthen its longest path by one part in this many.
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

    /// Bisects with `is_past`, so that it needs no rule of its own for rounding a limit to a count.
    fn reach(&self, limit: Limit<'_>, to: usize) -> Option<L::Value> {
        let (mut within, mut past) = (-1, ceiling(self.lane()));
        while past - within > 1 {
            let middle = i64::midpoint(within, past);
            *if self.is_past(limit, to, &middle.as_()) { &mut past } else { &mut within } = middle;
        }
        (within >= 0).then(|| within.as_())
    }

    fn admit(&self, room: &mut Headroom, new: NewWeight<'_>) -> Option<L::Value> {
        let (NewWeight { from, to, .. }, number) = (new, |part| new.weights.number(new.slot, part));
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

    fn admit(&self, _: &mut Headroom, new: NewWeight<'_>) -> Option<L::Value> {
        let size = new.weights.number(new.slot, 0).to_f64();
        (size >= 0.0 && !may_saturate(new.weights.parts(), size, self.node_count))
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

    fn ties(&self, request: TieSearch<'_, '_, L>) -> Result<TieGraph, Error> {
        match self.parts.family {
            Family::Float { digits } => tolerance::near_ties(self, digits, request),
            _ => request.exact(),
        }
    }

    fn admit(&self, _: &mut Headroom, new: NewWeight<'_>) -> Option<L::Value> {
        let number = |part: usize| new.weights.number(new.slot, part);
        let count = self.scale.has_place_for(number).then(|| self.scale.count(number))?;
        let count = self.shift(count, new.from, new.to);
        (!count.is_negative()).then(|| self.lane.value(count))
    }
}
