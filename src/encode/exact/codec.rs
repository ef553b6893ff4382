//! [`Exact`], the codec for counts of any width.

use std::sync::Arc;

use i256::{I256, U256};
use num_bigint::BigInt;
use num_traits::{CheckedAdd, Zero};

use super::PaddedEdges;
use super::graph::ExactGraph;
use crate::encode::codec::{Codec, Targets, in_blocks};
use crate::encode::edge_values::EdgeValues;
use crate::encode::potentials::find_potentials;
use crate::engine::Engine;
use crate::kernel::{Lane, SumBig, SumU128, SumU256};
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::erased::Distances;
use crate::weight::layout::{Family, Number, Parts};
use crate::weight::scale::{Count, Scale};
use crate::{Checked, Error};

/// A lane for the non-negative values of a signed count.
pub(crate) trait ExactLane: Engine {
    type Count: Count + CheckedAdd + PartialOrd + Send + Sync + 'static;

    fn value(self, count: Self::Count) -> Self::Value;

    /// Arbitrary for "no path".
    fn count(value: &Self::Value) -> Self::Count;
}

impl ExactLane for SumU128 {
    type Count = i128;

    #[inline]
    fn value(self, count: i128) -> u128 {
        count.cast_unsigned()
    }

    #[inline]
    fn count(value: &u128) -> i128 {
        i128::try_from(*value).unwrap_or(0)
    }
}

impl ExactLane for SumU256 {
    type Count = I256;

    #[inline]
    fn value(self, count: I256) -> U256 {
        count.as_unsigned()
    }

    #[inline]
    fn count(value: &U256) -> I256 {
        if Self::is_better(value, &Self.none()) { value.as_signed() } else { I256::zero() }
    }
}

impl ExactLane for SumBig {
    type Count = BigInt;

    fn value(self, count: BigInt) -> Option<BigInt> {
        Some(count)
    }

    fn count(value: &Option<BigInt>) -> BigInt {
        value.clone().unwrap_or_default()
    }
}

#[derive(Clone)]
pub(crate) struct Exact<L: ExactLane> {
    pub(crate) lane: L,
    pub(crate) parts: Parts,
    pub(crate) padded: Option<Arc<PaddedEdges>>,
    pub(crate) scale: Scale,
    /// Only if a weight is negative.
    pub(super) potentials: Option<Arc<Vec<Checked<L::Count>>>>,
    pub(super) may_overflow: bool,
}

impl<L: ExactLane> Exact<L> {
    pub(super) fn new(
        lane: L,
        graph: ExactGraph<'_>,
        scale: Scale,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let mut potentials = None;
        if scale.is_signed() {
            lane.ensure_room(2 * graph.shape.node_count())?;
            let mut found = find_potentials(&graph.counts(&scale).map(Checked), progress)?;
            memory::push(&mut found, Checked(L::Count::zero()))?;
            potentials = Some(Arc::new(found));
        }
        Ok(Self {
            lane,
            parts: graph.parts,
            padded: None,
            may_overflow: scale.may_overflow(),
            scale,
            potentials,
        })
    }

    pub(crate) fn potential(&self, node: usize) -> L::Count {
        self.potentials
            .as_ref()
            .map_or_else(L::Count::zero, |potentials| potentials[node].0.clone())
    }

    /// Adds the potential of one node to a count, and takes off that of another.
    #[inline]
    pub(crate) fn shift(&self, count: L::Count, added: usize, taken: usize) -> L::Count {
        match &self.potentials {
            Some(potentials) => count + potentials[added].0.clone() - potentials[taken].0.clone(),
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
    type Graph<'a> = ExactGraph<'a>;

    fn lane(&self) -> L {
        self.lane
    }

    fn append_edges(
        &self,
        graph: ExactGraph<'_>,
        from: usize,
        list: &mut Vec<(u32, L::Value)>,
    ) -> Result<(), Error> {
        graph
            .counts(&self.scale)
            .append(from, list, |to, count| self.lane.value(self.shift(count, from, to)))
    }

    fn decode(
        &self,
        from: usize,
        targets: Targets<'_>,
        values: &[L::Value],
        distances: &mut dyn Distances,
    ) {
        if matches!(self.parts.family, Family::Float { .. }) {
            return in_blocks(values, |offset, values, floats| {
                for ((position, value), float) in (offset..).zip(values).zip(&mut *floats) {
                    *float = self
                        .scale
                        .part(self.shift(L::count(value), targets.get(position), from), 0)
                        .0;
                }
                distances.push_floats(floats);
            });
        }
        for (position, value) in values.iter().enumerate() {
            distances.push_zero();
            self.split(from, targets.get(position), value, |part, number| {
                distances.set_part(part, number);
            });
        }
    }

    fn is_padded(&self) -> bool {
        self.padded.is_some()
    }

    fn may_overflow(&self) -> bool {
        self.may_overflow
    }

    fn fits(&self, from: usize, to: usize, value: &L::Value) -> bool {
        self.split(from, to, value, |_, _| {})
    }
}
