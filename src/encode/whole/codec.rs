//! [`Whole`], the codec for weights that [`whole`](crate::encode::whole) has converted to integer counts.

use std::sync::Arc;

use num_traits::AsPrimitive;

use crate::Error;
use crate::encode::codec::{Codec, LaneRow, Targets, in_blocks};
use crate::encode::edge_values::{EdgeValues, ErasedGraph};
use crate::encode::rung::Encoded;
use crate::engine::{BUCKETS, Engine, WeightClass};
use crate::kernel::{Lane, Simd};
use crate::support::lists::Lists;
use crate::weight::erased::{Distances, Plain};
use crate::weight::layout::as_i64;
use crate::weight::scale::Scale;

/// Potentials of up to this many bits, and distances shifted by them, stay well inside `i64`.
pub(crate) const REWEIGHTING_BITS: u32 = 60;

/// The count of an edge between nodes of these potentials.
#[inline(always)]
pub(crate) fn reweight(count: i64, tail: i64, head: i64) -> i64 {
    // The cap is far above what any lane holds, yet low enough that the sum cannot overflow.
    count.min(4 << REWEIGHTING_BITS) + tail - head
}

pub(crate) fn ceiling<L: Lane<Value: AsPrimitive<i64>>>(lane: L) -> i64 {
    lane.none().as_()
}

/// The value of a lane for counts.
pub(crate) trait Unsigned: AsPrimitive<i64> + PartialOrd {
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
pub(crate) struct Counting {
    pub(crate) scale: Option<Scale>,
    pub(super) potentials: Option<Vec<i64>>,
    /// The range of the weight type, if it is an integer.
    pub(super) range: Option<(i64, i64)>,
    /// After reweighting: the least and greatest edge, and an upper bound on any distance.
    pub(super) lightest: i64,
    pub(super) heaviest: i64,
    pub(crate) longest: i64,
    pub(super) simd: Simd,
}

impl Counting {
    #[inline]
    pub(crate) fn potential(&self, node: usize) -> i64 {
        self.potentials.as_ref().map_or(0, |potentials| potentials[node])
    }

    /// Takes the potentials out of some distances, and appends them as weights.
    fn decode(
        &self,
        from: usize,
        targets: Targets<'_>,
        totals: &mut [i64],
        distances: &mut dyn Distances,
    ) {
        match (&self.potentials, targets) {
            (Some(potentials), Targets::From(first)) => {
                totals
                    .iter_mut()
                    .zip(&potentials[first..])
                    .for_each(|(total, end)| *total += end - potentials[from]);
            }
            (Some(potentials), Targets::These(nodes)) => {
                totals
                    .iter_mut()
                    .zip(nodes)
                    .for_each(|(total, &to)| *total += potentials[to as usize] - potentials[from]);
            }
            (None, _) => {}
        }
        distances.push_counts(totals, self.scale.as_ref());
    }
}

#[derive(Clone)]
pub(crate) struct Whole<L> {
    lane: L,
    pub(crate) units: Arc<Counting>,
    may_overflow: bool,
}

impl<L: Engine<Value: Unsigned>> Whole<L>
where
    i64: AsPrimitive<L::Value>,
{
    pub(super) fn rung<'a>(
        graph: ErasedGraph<'a>,
        lane: L,
        units: &Arc<Counting>,
    ) -> Encoded<'a, Self> {
        Encoded::new(graph, Self::new(lane, units, 0))
    }

    /// `slack` is how much later edits may add to the longest path.
    pub(crate) fn new(lane: L, units: &Arc<Counting>, slack: i64) -> Self {
        let lowest = units.potentials.iter().flatten().copied().min().unwrap_or(0);
        let highest = units.longest.min(ceiling(lane) - 1) + slack - lowest;
        let may_overflow = match &units.scale {
            Some(scale) => scale.may_overflow(),
            // Only the maximum needs a test: a potential below the type's minimum puts `highest` above it.
            None => units.range.is_some_and(|(_, max)| highest > max),
        };
        Self { lane, units: Arc::clone(units), may_overflow }
    }
}

impl<L: Engine<Value: Unsigned>> Codec for Whole<L>
where
    i64: AsPrimitive<L::Value>,
{
    type Lane = L;
    type Graph<'a> = ErasedGraph<'a>;

    fn lane(&self) -> L {
        self.lane
    }

    fn append_edges(
        &self,
        graph: ErasedGraph<'_>,
        from: usize,
        list: &mut Vec<(u32, L::Value)>,
    ) -> Result<(), Error> {
        let Counting { scale, potentials, .. } = &*self.units;
        graph.counts(scale.as_ref()).append(from, list, |to, count| {
            let count = potentials
                .as_ref()
                .map_or(count, |potentials| reweight(count, potentials[from], potentials[to]));
            count.min(ceiling(self.lane)).as_()
        })
    }

    fn all_at_once(&self, graph: ErasedGraph<'_>) -> Result<Option<Lists<L::Value>>, Error> {
        if self.units.potentials.is_some() {
            return Ok(None);
        }
        graph
            .counts(self.units.scale.as_ref())
            .to_lists(|count: i64| count.min(ceiling(self.lane)).as_())
    }

    fn write_matrix_row(&self, graph: ErasedGraph<'_>, from: usize, row: &mut [L::Value]) -> bool {
        let counts = graph.counts(self.units.scale.as_ref());
        let narrow = |count: i64| count.min(ceiling(self.lane)).as_();
        self.units.simd.run(
            #[inline(always)]
            || match self.units.potentials.as_deref() {
                Some(potentials) => {
                    let tail = potentials[from];
                    counts.write_row(from, row, self.lane.none(), |to, count| {
                        narrow(reweight(count, tail, potentials[to]))
                    })
                }
                None => counts.write_row(from, row, self.lane.none(), |_, count| narrow(count)),
            },
        )
    }

    fn decode(
        &self,
        from: usize,
        targets: Targets<'_>,
        values: &[L::Value],
        distances: &mut dyn Distances,
    ) {
        if self.units.scale.is_none() && self.units.potentials.is_none() {
            return distances.push_plain(L::Value::plain(values));
        }
        in_blocks(values, |offset, values, totals| {
            totals.iter_mut().zip(values).for_each(|(total, value)| *total = value.as_());
            self.units.decode(from, targets.skip(offset), totals, distances);
        });
    }

    fn weight_class(&self) -> WeightClass {
        match self.units.heaviest {
            heaviest if heaviest == self.units.lightest => WeightClass::Equal,
            heaviest if heaviest < as_i64(&BUCKETS) => WeightClass::Light,
            _ => WeightClass::Any,
        }
    }

    fn may_overflow(&self) -> bool {
        self.may_overflow
    }

    #[inline]
    fn fits(&self, from: usize, to: usize, value: &L::Value) -> bool {
        let Counting { scale, range, .. } = &*self.units;
        let total = value.as_() + self.units.potential(to) - self.units.potential(from);
        match scale {
            Some(scale) => scale.split(total, |_, _| {}),
            None => range.is_none_or(|(min, max)| (min..=max).contains(&total)),
        }
    }

    fn find_lost(&self, graph: ErasedGraph<'_>, row: &LaneRow<'_, L::Value>) -> Option<usize> {
        let ceiling = ceiling(self.lane);
        let safe_below =
            (self.units.longest >= ceiling).then_some(ceiling - self.units.heaviest)?;
        row.find_saturated(self.lane, &safe_below.max(0).as_(), graph.shape)
    }
}
