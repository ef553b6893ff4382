//! The top rung for built-in weights: counts as wide as they need to be, made non-negative by
//! potentials. Nothing overflows or rounds until a finished distance is decoded.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::{CheckedAdd, Signed, Zero};

use super::codec::{Codec, Targets, Value};
use super::kept::{self, KeptCodec, Limit, Searcher};
use super::potentials::potentials;
use super::rung::Encoded;
use super::source::{BuiltIn, BySlot, Source};
use super::{Ladder, survey};
use crate::engine::{Edges, Engine, Search, Stop};
use crate::kernel::{SumBig, SumU128};
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::erased::{Distances, Weights};
use crate::weight::layout::{Family, Number};
use crate::weight::rounding::padded;
use crate::weight::scale::{Count, Places, Scale};
use crate::{Checked, Error};

/// A reweighted distance is the sum of three paths, and an `i128` must hold it with its sign.
const MAX_I128_SUM_BITS: u32 = i128::BITS - 3;

impl Ladder<'_, '_> {
    pub(super) fn exact(&mut self, graph: BuiltIn<'_>) -> Result<(), Error> {
        let (scale, BuiltIn { shape, is_padded, .. }) =
            (survey::scale(graph, self.progress)?, graph);
        if scale.sum_bits() <= MAX_I128_SUM_BITS {
            self.offer_last(&Encoded {
                shape,
                graph,
                is_padded,
                codec: Exact::new(SumU128, graph, scale, self.progress)?,
            })
        } else {
            self.offer_last(&Encoded {
                shape,
                graph,
                is_padded,
                codec: Exact::new(SumBig, graph, scale, self.progress)?,
            })
        }
    }
}

/// Returns a negative cycle as an error, if exact sums show one.
pub(super) fn check_cycles(graph: BuiltIn<'_>, progress: &Progress<'_>) -> Result<(), Error> {
    Ladder {
        shape: graph.shape,
        task: &mut |_: &dyn super::Rung| Ok(()),
        tuning: super::Tuning::default(),
        progress,
    }
    .exact(graph)
}

/// Whether a negative cycle stops being one when its floats are padded.
pub(super) fn is_due_to_rounding(graph: BuiltIn<'_>, cycle: &[usize]) -> Result<bool, Error> {
    if graph.parts.float_part().is_none() {
        return Ok(false);
    }
    let graph = BuiltIn { is_padded: true, ..graph };
    let scale =
        Scale::new(graph.parts, cycle.len(), |part| {
            let places = BySlot {
                shape: graph.shape,
                value: |slot| Places::of(graph.parts.kind(part), graph.number(slot, part)),
            };
            Ok::<_, Error>(cycle.iter().fold(Places::EMPTY, |all, &from| {
                places.fold(from, all, |all, _, one| all.union(one))
            }))
        })?;
    Ok(counts::<BigInt>(graph, &scale).around(cycle).sum::<BigInt>() >= BigInt::ZERO)
}

fn counts<N: Count>(graph: BuiltIn<'_>, scale: &Scale) -> impl Source<N> {
    BySlot {
        shape: graph.shape,
        value: move |slot: usize| scale.count(|part| graph.number(slot, part)),
    }
}

/// A lane for the non-negative values of a signed count.
trait ExactLane: Engine {
    type Count: Count + CheckedAdd + PartialOrd + Send + Sync + 'static;

    fn value(count: Self::Count) -> Self::Value;

    /// Zero for "no path".
    fn count(value: &Self::Value) -> Self::Count;
}

impl ExactLane for SumU128 {
    type Count = i128;

    #[inline]
    fn value(count: i128) -> u128 {
        count.cast_unsigned()
    }

    #[inline]
    fn count(value: &u128) -> i128 {
        i128::try_from(*value).unwrap_or(0)
    }
}

impl ExactLane for SumBig {
    type Count = BigInt;

    fn value(count: BigInt) -> Option<BigInt> {
        Some(count)
    }

    fn count(value: &Option<BigInt>) -> BigInt {
        value.clone().unwrap_or_default()
    }
}

#[derive(Clone)]
struct Exact<L: ExactLane> {
    lane: L,
    is_padded: bool,
    family: Family,
    scale: Scale,
    /// Only if a weight is negative.
    heights: Option<Arc<Vec<Checked<L::Count>>>>,
    may_overflow: bool,
}

impl<L: ExactLane> Exact<L> {
    fn new(
        lane: L,
        graph: BuiltIn<'_>,
        scale: Scale,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let mut heights = None;
        if scale.is_signed() {
            let mut found = potentials(&counts(graph, &scale).map(Checked), progress)?;
            memory::push(&mut found, Checked(L::Count::zero()))?;
            heights = Some(Arc::new(found));
        }
        Ok(Self {
            lane,
            is_padded: graph.is_padded,
            family: graph.parts.family,
            may_overflow: scale.may_overflow(),
            scale,
            heights,
        })
    }

    fn height(&self, node: usize) -> L::Count {
        self.heights.as_ref().map_or_else(L::Count::zero, |heights| heights[node].0.clone())
    }

    /// Adds the height of one node to a count, and takes off that of another.
    #[inline]
    fn shift(&self, count: L::Count, added: usize, taken: usize) -> L::Count {
        match &self.heights {
            Some(heights) => count + heights[added].0.clone() - heights[taken].0.clone(),
            None => count,
        }
    }

    /// Hands over the parts of a distance, and says whether they are in range.
    fn split(
        &self,
        from: usize,
        to: usize,
        value: &L::Value,
        set: impl FnMut(usize, Number),
    ) -> bool {
        self.scale.split(self.shift(L::count(value), to, from), set)
    }
}

impl<L: ExactLane> Codec for Exact<L> {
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
        counts(graph, &self.scale)
            .append(from, list, |to, count| L::value(self.shift(count, from, to)))
    }

    fn decode(
        &self,
        from: usize,
        targets: Targets<'_>,
        values: &[L::Value],
        distances: &mut dyn Distances,
    ) {
        for (position, value) in values.iter().enumerate() {
            distances.push_zero();
            self.split(from, targets.get(position), value, |part, number| {
                distances.set_part(part, number);
            });
        }
    }

    fn may_overflow(&self) -> bool {
        self.may_overflow
    }

    fn fits(&self, from: usize, to: usize, value: &L::Value) -> bool {
        self.split(from, to, value, |_, _| {})
    }

    fn keep(
        &self,
        edges: &dyn Edges<Value<Self>>,
        closed: &[(u32, u32)],
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Searcher>, Stop> {
        Ok(kept::searcher(self.clone(), edges, closed, progress)?)
    }
}

impl<L: ExactLane> KeptCodec for Exact<L> {
    fn head_start(&self, node: usize) -> L::Value {
        L::value(-self.height(node))
    }

    fn is_past(&self, limit: Limit<'_>, to: usize, value: &L::Value) -> bool {
        self.scale.exceeds(L::count(value) + self.height(to), |part| limit.number(part))
    }

    fn has_blur(&self) -> bool {
        matches!(self.family, Family::Float { .. })
    }

    fn stalls(&self, search: &Search<L>, from: usize, (to, value): &(u32, L::Value)) -> bool {
        let (to, distances) = (*to as usize, search.distances());
        let gain = L::count(&distances[to]) - L::count(&distances[from]);
        !self.shift(gain, to, from).is_positive()
            && self.shift(L::count(value), to, from).is_positive()
    }

    /// A margin is 2ε times the sizes of the weights along the tree, or 8ε to cover their padding.
    fn write_margins(&self, search: &Search<L>, margins: &mut [L::Value]) {
        let Family::Float { digits } = self.family else { return };
        let dropped = digits - if self.is_padded { 4 } else { 2 };
        let (nodes, count) = (search.settled().iter().map(|&node| node as usize), |node: usize| {
            L::count(&search.distances()[node])
        });
        for node in nodes.clone() {
            let parent = search.parents()[node] as usize;
            let weight = self.shift(count(node) - count(parent), node, parent);
            let before = if parent == node { L::Count::zero() } else { L::count(&margins[parent]) };
            margins[node] = L::value(before + weight.abs());
        }
        nodes.for_each(|node| margins[node] = L::value(L::count(&margins[node]) >> dropped));
    }

    fn admit(&mut self, from: usize, to: usize, weight: &dyn Weights) -> Option<L::Value> {
        let number = |part: usize| match weight.number(0, part) {
            number if self.is_padded => padded(weight.parts().kind(part), number),
            number => number,
        };
        let count = self.scale.has_place_for(number).then(|| self.scale.count(number))?;
        Some(self.shift(count, from, to)).filter(|count| !count.is_negative()).map(L::value)
    }
}
