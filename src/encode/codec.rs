//! [`Codec`], which converts a graph's weights to the values of one lane, and distances back to weights.

use super::edge_values::BLOCK;
use crate::Error;
use crate::engine::{Engine, WeightClass};
use crate::graph::Shape;
use crate::kernel::Lane;
use crate::support::bits;
use crate::support::lists::Lists;
use crate::weight::erased::Distances;

pub(crate) type Value<C> = <<C as Codec>::Lane as Lane>::Value;

/// A codec owns whatever it has prepared, such as potentials, so it can outlive the call that made it.
pub(crate) trait Codec: Send + Sync + 'static {
    type Lane: Engine;
    type Graph<'a>: Copy + Sync;

    fn lane(&self) -> Self::Lane;

    /// Appends the edges that leave `from`.
    fn append_edges(
        &self,
        graph: Self::Graph<'_>,
        from: usize,
        list: &mut Vec<(u32, Value<Self>)>,
    ) -> Result<(), Error>;

    /// See [`Edges::all_at_once`](crate::engine::Edges::all_at_once).
    fn all_at_once(&self, _: Self::Graph<'_>) -> Result<Option<Lists<Value<Self>>>, Error> {
        Ok(None)
    }

    /// See [`Edges::write_matrix_row`](crate::engine::Edges::write_matrix_row).
    fn write_matrix_row(&self, _: Self::Graph<'_>, _from: usize, _: &mut [Value<Self>]) -> bool {
        false
    }

    /// Appends the distances from one node to some others. The distance appended is arbitrary if the value is
    /// "no path", or does not [fit](Self::fits) the weight type.
    fn decode(
        &self,
        from: usize,
        targets: Targets<'_>,
        values: &[Value<Self>],
        distances: &mut dyn Distances,
    );

    /// See [`Rung::is_padded`](super::rung::Rung::is_padded).
    fn is_padded(&self) -> bool {
        false
    }

    /// False if every distance fits.
    fn may_overflow(&self) -> bool {
        false
    }

    fn fits(&self, _from: usize, _to: usize, _value: &Value<Self>) -> bool {
        true
    }

    /// A node whose distance in this row may be wrong, because a sum saturated or overflowed in the lane.
    fn find_lost(&self, _: Self::Graph<'_>, _: &LaneRow<'_, Value<Self>>) -> Option<usize> {
        None
    }

    /// See [`LaneRules::needs_search`](crate::engine::LaneRules::needs_search).
    fn needs_search(&self) -> bool {
        false
    }

    fn weight_class(&self) -> WeightClass {
        WeightClass::Any
    }

    /// See [`LaneRules::lookahead`](crate::engine::LaneRules::lookahead).
    fn lookahead(&self) -> Option<&[Value<Self>]> {
        None
    }
}

/// The nodes that a run of values belongs to.
#[derive(Clone, Copy)]
pub(crate) enum Targets<'a> {
    /// This one and those after it.
    From(usize),
    These(&'a [u32]),
}

impl Targets<'_> {
    pub(super) fn skip(self, count: usize) -> Self {
        match self {
            Self::From(first) => Self::From(first + count),
            Self::These(nodes) => Self::These(&nodes[count..]),
        }
    }

    #[inline(always)]
    pub(super) fn get(self, position: usize) -> usize {
        match self {
            Self::From(first) => first + position,
            Self::These(nodes) => nodes[position] as usize,
        }
    }
}

/// Converts values in blocks that stay in the nearest cache. `convert` gets each block's offset.
#[inline(always)]
pub(super) fn in_blocks<V, T: Copy + Default>(
    values: &[V],
    mut convert: impl FnMut(usize, &[V], &mut [T]),
) {
    // Clearing a whole block would take longer than converting so few.
    const FEW: usize = BLOCK / 4;
    if values.len() <= FEW {
        return convert(0, values, &mut [T::default(); FEW][..values.len()]);
    }
    let mut block = [T::default(); BLOCK];
    for (index, values) in values.chunks(BLOCK).enumerate() {
        convert(index * BLOCK, values, &mut block[..values.len()]);
    }
}

/// The values from one node, as the engine leaves them.
pub(crate) struct LaneRow<'a, V> {
    pub(super) from: usize,
    /// Padded to whole lines.
    pub(super) values: &'a [V],
    pub(super) reached: &'a [u64],
    /// The nodes whose distances the caller does not need, and which may therefore overflow.
    pub(super) unwanted: Option<&'a [u64]>,
}

impl<V> LaneRow<'_, V> {
    pub(super) fn is_wanted(&self, to: usize) -> bool {
        self.unwanted.is_none_or(|nodes| !bits::contains(nodes, to))
    }

    /// Finds a node whose distance saturated. Such a sum reads as "no path", so it shows as an edge from a
    /// reached node to an unreached one. Nodes whose value is better than `safe_below` are skipped, because
    /// adding one edge to that cannot saturate.
    pub(super) fn find_saturated<L: Lane<Value = V>>(
        &self,
        lane: L,
        safe_below: &V,
        shape: Shape<'_>,
    ) -> Option<usize> {
        const WORDS_AT_ONCE: usize = 64;
        let count = bits::count(self.reached);
        if count == shape.node_count() {
            return None;
        }
        if count <= self.reached.len() {
            let at_risk = |&node: &usize| !L::is_better(&self.values[node], safe_below);
            let mut nodes = bits::members(self.reached).filter(at_risk);
            return nodes.find_map(|node| shape.successor_outside(node, self.reached));
        }
        let mut safe = [0; WORDS_AT_ONCE];
        let runs = self.reached.chunks(WORDS_AT_ONCE).zip(self.values.chunks(64 * WORDS_AT_ONCE));
        (0..).step_by(64 * WORDS_AT_ONCE).zip(runs).find_map(|(first, (reached, values))| {
            lane.mark_better(&mut safe[..reached.len()], values, safe_below);
            bits::difference(reached, &safe)
                .find_map(|node| shape.successor_outside(first + node, self.reached))
        })
    }
}
