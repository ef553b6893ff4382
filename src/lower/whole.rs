//! Weights that can be counted in 64 bits, in the narrowest unsigned lane that holds their distances.
//!
//! Negative counts are first made non-negative by potentials, as in Johnson's algorithm.

use std::collections::HashMap;
use std::sync::Arc;

use num_traits::AsPrimitive;

use super::codec::{Codec, LaneRow, Targets, Value, in_blocks};
use super::kept::{self, KeptCodec, Limit, Searcher};
use super::potentials::count_potentials;
use super::rung::Encoded;
use super::source::{BuiltIn, Source};
use super::survey::{self, Extremes};
use super::{Ladder, diameter};
use crate::Error;
use crate::engine::{BUCKETS, Edges, Engine, Spread, Stop};
use crate::kernel::{Lane, Simd, SumU8, SumU16, SumU32, SumU64};
use crate::support::lists::Lists;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::erased::{Distances, Plain, Weights};
use crate::weight::layout::{Number, as_i64};
use crate::weight::scale::Scale;

/// Potentials of up to this many bits, and distances shifted by them, stay well inside `i64`.
pub(super) const REWEIGHTING_BITS: u32 = 60;

/// With fewer rows, estimating the diameter costs more than a narrower lane saves.
const ROWS_WORTH_AN_ESTIMATE: usize = 256;

/// A kept lane has at least this much room for edits, as a part of its longest path.
const LEAST_SLACK_ONE_IN: i64 = 8;

impl Ladder<'_, '_> {
    pub(super) fn integers(&mut self, graph: BuiltIn<'_>) -> Result<bool, Error> {
        let counts = self.survey_counts(graph, None)?;
        self.whole(graph, None, counts, size_of::<u64>())
    }

    pub(super) fn compounds(&mut self, graph: BuiltIn<'_>) -> Result<bool, Error> {
        let scale = survey::scale(graph, self.progress)?;
        if graph.is_padded || scale.weight_bits() > REWEIGHTING_BITS {
            return Ok(false);
        }
        let counts = self.survey_counts(graph, Some(&scale))?;
        self.whole(graph, Some(scale), counts, size_of::<u64>())
    }

    /// Tries the lanes of up to `widest` bytes. Without a scale, each weight is its own count.
    pub(super) fn whole(
        &mut self,
        graph: BuiltIn<'_>,
        scale: Option<Scale>,
        mut counts: Extremes<i64>,
        widest: usize,
    ) -> Result<bool, Error> {
        let (node_count, simd) = (self.shape.node_count(), self.tuning.simd);
        let mut heights = None;
        if counts.least < 0 {
            if u128::from(counts.least.unsigned_abs()) * node_count as u128 > 1 << REWEIGHTING_BITS
            {
                return Ok(false);
            }
            let source = graph.counts(scale.as_ref());
            let heights =
                heights.insert(count_potentials(graph.counts(scale.as_ref()), self.progress)?);
            memory::push(heights, 0)?;
            let include = |all: Extremes<i64>, from: usize, to: usize, count| {
                all.with(reweight(count, heights[from], heights[to]))
            };
            counts = source.summarise(self.progress, Extremes::EMPTY, include, Extremes::union)?;
        }
        let heaviest = counts.greatest.max(0);
        let hops = if self.shape.is_complete() { 1 } else { node_count.saturating_sub(1) };
        let longest = if self.task.keeps_lane() {
            longest_from_origin(&graph.counts(scale.as_ref()), heights.as_deref())
        } else {
            heaviest.saturating_mul(as_i64(&hops))
        };
        let units = Arc::new(Units {
            scale,
            heights,
            range: graph.parts.integer_range(),
            lightest: counts.least.min(heaviest),
            heaviest,
            longest,
            simd,
        });

        let first = self.first_lane(graph, &units, widest)?;
        for bytes in [1, 2, 4, 8].into_iter().filter(|bytes| (first..=widest).contains(bytes)) {
            let is_done = match bytes {
                1 => self.try_rung(graph, Whole::new(SumU8(simd), &units)),
                2 => self.try_rung(graph, Whole::new(SumU16(simd), &units)),
                4 => self.try_rung(graph, Whole::new(SumU32(simd), &units)),
                _ => self.try_rung(graph, Whole::new(SumU64(simd), &units)),
            }?;
            if is_done {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The size in bytes of the narrowest lane that is likely to hold every distance.
    fn first_lane(
        &self,
        graph: BuiltIn<'_>,
        units: &Arc<Units>,
        widest: usize,
    ) -> Result<usize, Error> {
        let simd = self.tuning.simd;
        let ceilings = [ceiling(SumU8(simd)), ceiling(SumU16(simd)), ceiling(SumU32(simd))];
        let lane_for =
            |distance: i64| 1 << ceilings.iter().filter(|&&ceiling| distance >= ceiling).count();
        let (narrowest, safest) = (lane_for(units.lightest), lane_for(units.longest));
        if let Some(bytes) = self.tuning.first_lane {
            return Ok(bytes);
        }
        if narrowest == safest || narrowest > widest || self.task.keeps_lane() {
            return Ok(safest);
        }
        if self.task.row_count() < ROWS_WORTH_AN_ESTIMATE {
            // Few large graphs are deeper than a square grid, and a wrong guess fails at its first row.
            let hops = as_i64(&(2 * self.shape.node_count().isqrt()));
            return Ok(lane_for(units.heaviest.saturating_mul(hops)).max(4).min(safest));
        }
        let edges = Encoded {
            shape: graph.shape,
            graph,
            is_padded: false,
            codec: Whole::new(SumU64(simd), units),
        };
        let lane_for = |distance: u64| lane_for(distance.cast_signed()).clamp(narrowest, safest);
        let step = (units.lightest == units.heaviest).then_some(units.heaviest.cast_unsigned());
        diameter::guess_lane(SumU64(simd), &edges, step, &lane_for, self.progress)
    }
}

/// The count of an edge between nodes of these heights.
#[inline(always)]
fn reweight(count: i64, tail: i64, head: i64) -> i64 {
    // Far past every lane's ceiling, and far from overflow.
    count.min(4 << REWEIGHTING_BITS) + tail - head
}

/// A bound that takes a pass over the edges: a path leaves each node at most once.
fn longest_from_origin(counts: &impl Source<i64>, heights: Option<&[i64]>) -> i64 {
    let height = |node: usize| heights.map_or(0, |heights| heights[node]);
    let nodes = 0..counts.shape().node_count();
    let heaviest_from = |from: usize| {
        counts.fold(from, 0, |heaviest, to, count| {
            reweight(count, height(from), height(to)).max(heaviest)
        })
    };
    let head_start = nodes.clone().map(|node| -height(node)).max().unwrap_or(0);
    nodes.map(heaviest_from).fold(head_start, i64::saturating_add)
}

fn ceiling<L: Lane<Value: AsPrimitive<i64>>>(lane: L) -> i64 {
    lane.none().as_()
}

/// The value of a lane for counts.
trait Unsigned: AsPrimitive<i64> + PartialOrd {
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
struct Units {
    scale: Option<Scale>,
    heights: Option<Vec<i64>>,
    /// That of the weight type, if it is an integer.
    range: Option<(i64, i64)>,
    /// Bounds on an edge, and an upper one on a distance, after reweighting.
    lightest: i64,
    heaviest: i64,
    longest: i64,
    simd: Simd,
}

impl Units {
    #[inline]
    fn height(&self, node: usize) -> i64 {
        self.heights.as_ref().map_or(0, |heights| heights[node])
    }
}

#[derive(Clone)]
struct Whole<L> {
    lane: L,
    units: Arc<Units>,
    /// What edits may add to the paths of a kept lane.
    slack: i64,
    /// The heaviest edge that each node has been given, which has been taken off the slack.
    admitted: HashMap<usize, i64>,
    may_overflow: bool,
}

impl<L: Lane<Value: AsPrimitive<i64>>> Whole<L> {
    fn new(lane: L, units: &Arc<Units>) -> Self {
        Self::with_slack(lane, units, 0)
    }

    fn with_slack(lane: L, units: &Arc<Units>, slack: i64) -> Self {
        let lowest = units.heights.iter().flatten().copied().min().unwrap_or(0);
        let highest = units.longest.min(ceiling(lane) - 1) + slack - lowest;
        let may_overflow = match &units.scale {
            Some(scale) => scale.may_overflow(),
            None => units.range.is_some_and(|(min, max)| lowest < min || highest > max),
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
                return Ok(kept::searcher(codec, edges, closed, progress)?);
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
