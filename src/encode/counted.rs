//! [`Whole`], the codec for weights that [`whole`](super::whole) has counted.

use std::collections::HashMap;
use std::sync::Arc;

use num_traits::AsPrimitive;

use super::codec::{Codec, LaneRow, Targets, Value, in_blocks};
use super::source::{BuiltIn, Source};
use super::whole::REWEIGHTING_BITS;
use crate::Error;
use crate::engine::{BUCKETS, Edges, Engine, Spread, Stop};
use crate::kernel::{Lane, Simd};
use crate::routing::network::{self, KeptCodec, Limit, Searcher};
use crate::support::lists::Lists;
use crate::support::progress::Progress;
use crate::weight::erased::{Distances, Plain, Weights};
use crate::weight::layout::{Number, as_i64};
use crate::weight::scale::Scale;

/// A kept lane has at least this much room for edits, as a part of its longest path.
const LEAST_SLACK_ONE_IN: i64 = 8;

/// The count of an edge between nodes of these heights.
#[inline(always)]
pub(super) fn reweight(count: i64, tail: i64, head: i64) -> i64 {
    // Far past every lane's ceiling, and far from overflow.
    count.min(4 << REWEIGHTING_BITS) + tail - head
}

pub(super) fn ceiling<L: Lane<Value: AsPrimitive<i64>>>(lane: L) -> i64 {
    lane.none().as_()
}

/// The value of a lane for counts.
pub(super) trait Unsigned: AsPrimitive<i64> + PartialOrd {
    fn plain(values: &[Self]) -> Plain<'_>;
}

macro_rules! unsigned {
    ($($int:ty => $variant:ident),*) => {$(
        impl Unsigned for $int {
            fn plain(values: &[Self]) -> Plain<'_> {
                Plain::$variant(values)
            }
        }
    )*};
}

unsigned!(u8 => U8, u16 => U16, u32 => U32, u64 => U64);

/// What the lanes of one graph share.
pub(super) struct Units {
    pub(super) scale: Option<Scale>,
    pub(super) heights: Option<Vec<i64>>,
    /// That of the weight type, if it is an integer.
    pub(super) range: Option<(i64, i64)>,
    /// Bounds on an edge, and an upper one on a distance, after reweighting.
    pub(super) lightest: i64,
    pub(super) heaviest: i64,
    pub(super) longest: i64,
    pub(super) simd: Simd,
}

impl Units {
    #[inline]
    fn height(&self, node: usize) -> i64 {
        self.heights.as_ref().map_or(0, |heights| heights[node])
    }
}

#[derive(Clone)]
pub(super) struct Whole<L> {
    lane: L,
    units: Arc<Units>,
    /// What edits may add to the paths of a kept lane.
    slack: i64,
    /// The heaviest edge that each node has been given, which has been taken off the slack.
    admitted: HashMap<usize, i64>,
    may_overflow: bool,
}

impl<L: Lane<Value: AsPrimitive<i64>>> Whole<L> {
    pub(super) fn new(lane: L, units: &Arc<Units>) -> Self {
        Self::with_slack(lane, units, 0)
    }

    fn with_slack(lane: L, units: &Arc<Units>, slack: i64) -> Self {
        let lowest = units.heights.iter().flatten().copied().min().unwrap_or(0);
        let highest = units.longest.min(ceiling(lane) - 1) + slack - lowest;
        let may_overflow = match &units.scale {
            Some(scale) => scale.may_overflow(),
            // A height below the range puts this above it.
            None => units.range.is_some_and(|(_, max)| highest > max),
        };
        Self { lane, units: Arc::clone(units), slack, admitted: HashMap::new(), may_overflow }
    }
}

impl<L: Engine<Value: Unsigned>> Codec for Whole<L>
where
    i64: AsPrimitive<L::Value>,
{
    type Lane = L;
    type Graph<'a> = BuiltIn<'a>;

    fn lane(&self) -> L {
        self.lane
    }

    fn append_edges(
        &self,
        graph: BuiltIn<'_>,
        from: usize,
        list: &mut Vec<(u32, L::Value)>,
    ) -> Result<(), Error> {
        let Units { scale, heights, .. } = &*self.units;
        graph.counts(scale.as_ref()).append(from, list, |to, count| {
            let count = heights
                .as_ref()
                .map_or(count, |heights| reweight(count, heights[from], heights[to]));
            count.min(ceiling(self.lane)).as_()
        })
    }

    fn all_at_once(&self, graph: BuiltIn<'_>) -> Result<Option<Lists<L::Value>>, Error> {
        if self.units.heights.is_some() {
            return Ok(None);
        }
        graph
            .counts(self.units.scale.as_ref())
            .to_lists(|count: i64| count.min(ceiling(self.lane)).as_())
    }

    fn write_row(
        &self,
        graph: BuiltIn<'_>,
        from: usize,
        row: &mut [L::Value],
    ) -> Result<(), Error> {
        let (counts, none) = (graph.counts(self.units.scale.as_ref()), self.lane.none());
        let narrow = |count: i64| count.min(ceiling(self.lane)).as_();
        self.units.simd.run(
            #[inline(always)]
            || match self.units.heights.as_deref() {
                Some(heights) => {
                    let tail = heights[from];
                    counts.write_row(from, row, none, |to, count| {
                        narrow(reweight(count, tail, heights[to]))
                    });
                }
                None => counts.write_row(from, row, none, |_, count| narrow(count)),
            },
        );
        Ok(())
    }

    fn decode(
        &self,
        from: usize,
        targets: Targets<'_>,
        values: &[L::Value],
        distances: &mut dyn Distances,
    ) {
        let Units { scale, heights, simd, .. } = &*self.units;
        if scale.is_none() && heights.is_none() {
            return distances.push_plain(L::Value::plain(values));
        }
        simd.run(
            #[inline(always)]
            || {
                in_blocks(
                    values,
                    #[inline(always)]
                    |offset, values, totals| {
                        totals
                            .iter_mut()
                            .zip(values)
                            .for_each(|(total, value)| *total = value.as_());
                        if let Some(heights) = heights {
                            let start = heights[from];
                            if let Targets::From(first) = targets {
                                totals
                                    .iter_mut()
                                    .zip(&heights[first + offset..])
                                    .for_each(|(total, end)| *total += end - start);
                            } else {
                                for (position, total) in (offset..).zip(&mut *totals) {
                                    *total += heights[targets.get(position)] - start;
                                }
                            }
                        }
                        distances.push_counts(totals, scale.as_ref());
                    },
                );
            },
        );
    }

    fn spread(&self) -> Spread {
        match self.units.heaviest {
            heaviest if heaviest == self.units.lightest => Spread::Equal,
            heaviest if heaviest < as_i64(&BUCKETS) => Spread::Light,
            _ => Spread::Any,
        }
    }

    fn may_overflow(&self) -> bool {
        self.may_overflow
    }

    #[inline]
    fn fits(&self, from: usize, to: usize, value: &L::Value) -> bool {
        let Units { scale, range, .. } = &*self.units;
        let total = value.as_() + self.units.height(to) - self.units.height(from);
        match scale {
            Some(scale) => scale.split(total, |_, _| {}),
            None => range.is_none_or(|(min, max)| (min..=max).contains(&total)),
        }
    }

    fn find_lost(&self, graph: BuiltIn<'_>, row: &LaneRow<'_, L::Value>) -> Option<usize> {
        let ceiling = ceiling(self.lane);
        let safe_below =
            (self.units.longest >= ceiling).then_some(ceiling - self.units.heaviest)?;
        row.find_saturated(self.lane, &safe_below.max(0).as_(), graph.shape)
    }

    fn keep(
        &self,
        edges: &dyn Edges<Value<Self>>,
        closed: &[(u32, u32)],
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Searcher>, Stop> {
        // Narrower lanes would only add code: a graph that fits them is small.
        if const { size_of::<L::Value>() >= size_of::<u32>() } {
            let slack = ceiling(self.lane) - 1 - self.units.longest;
            if slack >= self.units.longest / LEAST_SLACK_ONE_IN {
                let codec = Self::with_slack(self.lane, &self.units, slack);
                return Ok(network::searcher(codec, edges, closed, progress)?);
            }
        }
        Err(Stop::Unfit)
    }
}

impl<L: Engine<Value: Unsigned>> KeptCodec for Whole<L>
where
    i64: AsPrimitive<L::Value>,
{
    fn head_start(&self, node: usize) -> L::Value {
        (-self.units.height(node)).as_()
    }

    #[inline]
    fn is_past(&self, limit: Limit<'_>, to: usize, value: &L::Value) -> bool {
        let total = value.as_() + self.units.height(to);
        match &self.units.scale {
            Some(scale) => scale.exceeds(total, |part| limit.number(part)),
            None => Number::Signed(total.into()).compare(limit.number(0)).is_gt(),
        }
    }

    /// By bisection, which needs no rule for how a limit rounds to a count.
    fn reach(&self, limit: Limit<'_>, to: usize) -> Option<L::Value> {
        let (mut within, mut past) = (-1, ceiling(self.lane));
        while past - within > 1 {
            let middle = i64::midpoint(within, past);
            *if self.is_past(limit, to, &middle.as_()) { &mut past } else { &mut within } = middle;
        }
        (within >= 0).then(|| within.as_())
    }

    fn admit(&mut self, from: usize, to: usize, weight: &dyn Weights) -> Option<L::Value> {
        let number = |part: usize| weight.number(0, part);
        let count = match &self.units.scale {
            Some(scale) => scale.has_place_for(number).then(|| scale.count(number))?,
            None => (number(0).to_f64().fract() == 0.0).then(|| number(0).to_i64())?,
        };
        let count = count.max(-4 << REWEIGHTING_BITS);
        let value = reweight(count, self.units.height(from), self.units.height(to));
        self.admitted.try_reserve(1).ok()?;
        let admitted = self.admitted.entry(from).or_default();
        (0..=self.slack + *admitted).contains(&value).then(|| {
            self.slack -= (value - *admitted).max(0);
            *admitted = value.max(*admitted);
            value.as_()
        })
    }
}
