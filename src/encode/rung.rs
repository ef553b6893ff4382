//! [`Rung`], a graph encoded in one lane. The trait hides the lane's type, so that tasks are not generic.

use super::ErasedGraph;
use super::codec::{Codec, LaneRow, Targets, Value};
use super::exact::codec::Exact;
use super::float::Float;
use super::whole::codec::Whole;
use crate::engine::search::lists::Forest;
use crate::engine::{Edges, Engine, LaneRules, Request, SearchLists, Stop, Unweighted};
use crate::graph::Shape;
use crate::kernel::{Lane, SumBig, SumU128, SumU256, VectorLane};
use crate::support::bits;
use crate::support::lists::Lists;
use crate::support::progress::Progress;
use crate::weight::erased::Distances;
use crate::{Error, Plan};

/// Takes each row, from any thread, with its position in [`Request::sources`].
pub(crate) type RowSink<'a> = dyn Fn(usize, &dyn EncodedRow) -> Result<(), Stop> + Sync + 'a;

pub(crate) trait Rung {
    /// Whether the distances are those of [padded](super::exact::Padding) weights.
    fn is_padded(&self) -> bool;

    fn write_rows(&self, request: Request<'_, '_>, sink: &RowSink<'_>) -> Result<Plan, Stop>;

    /// A copy of the graph to search for routes, if the lane is one of the top rungs.
    fn to_forest(&self, progress: &Progress<'_>) -> Result<Box<dyn Forest>, Stop>;
}

/// A rung with its concrete type, for the lanes that routing can keep for later calls. Any other is `Other`.
pub(crate) enum Encoding<'a> {
    Whole32(&'a Encoded<'a, Whole<VectorLane<u32>>>),
    Whole64(&'a Encoded<'a, Whole<VectorLane<u64>>>),
    Float32(&'a Encoded<'a, Float<VectorLane<u32>>>),
    Float64(&'a Encoded<'a, Float<VectorLane<u64>>>),
    Exact128(&'a Encoded<'a, Exact<SumU128>>),
    Exact256(&'a Encoded<'a, Exact<SumU256>>),
    ExactBig(&'a Encoded<'a, Exact<SumBig>>),
    Other,
}

/// A finished row, still in its lane.
pub(crate) trait EncodedRow {
    /// Sets `reached` to the wanted nodes that have a path. It fails if the lane was too narrow for one of
    /// those paths, or if a distance overflows the weight type.
    fn check(&self, reached: &mut [u64], unwanted: Option<&[u64]>) -> Result<(), Stop>;

    /// Appends the distances to these nodes, or to all.
    fn decode(&self, nodes: Option<&[u32]>, distances: &mut dyn Distances);
}

pub(crate) struct Encoded<'a, C: Codec> {
    pub(super) shape: Shape<'a>,
    pub(super) graph: C::Graph<'a>,
    pub(crate) codec: C,
}

impl<'a, C: Codec<Graph<'a> = ErasedGraph<'a>>> Encoded<'a, C> {
    pub(super) fn new(graph: ErasedGraph<'a>, codec: C) -> Self {
        Self { shape: graph.shape, graph, codec }
    }
}

impl<C: Codec> Rung for Encoded<'_, C> {
    fn is_padded(&self) -> bool {
        self.codec.is_padded()
    }

    fn write_rows(&self, request: Request<'_, '_>, sink: &RowSink<'_>) -> Result<Plan, Stop> {
        let codec = &self.codec;
        let rules = LaneRules {
            needs_search: codec.needs_search(),
            weight_class: codec.weight_class(),
            lookahead: codec.lookahead(),
        };
        codec.lane().write_rows(self, rules, request, &|index, values| {
            sink(index, &Finished { rung: self, from: request.sources[index], values })
        })
    }

    fn to_forest(&self, progress: &Progress<'_>) -> Result<Box<dyn Forest>, Stop> {
        if const { C::Lane::IS_VECTOR } {
            return Err(Stop::Unfit);
        }
        Ok(Box::new(self.to_lists(&[], progress)?))
    }
}

impl<C: Codec> Encoded<'_, C> {
    /// See [`SearchLists::new`].
    pub(crate) fn to_lists(
        &self,
        closed: &[(u32, u32)],
        progress: &Progress<'_>,
    ) -> Result<SearchLists<C::Lane>, Error> {
        SearchLists::new(self.codec.lane(), self, closed, self.codec.lookahead(), progress)
    }
}

impl<C: Codec> Edges<Value<C>> for Encoded<'_, C> {
    fn unweighted(&self) -> &dyn Unweighted {
        &self.shape
    }

    fn all_at_once(&self) -> Result<Option<Lists<Value<C>>>, Error> {
        self.codec.all_at_once(self.graph)
    }

    fn write_matrix_row(&self, from: usize, row: &mut [Value<C>]) -> bool {
        self.codec.write_matrix_row(self.graph, from, row)
    }

    fn append_edges(&self, from: usize, list: &mut Vec<(u32, Value<C>)>) -> Result<(), Error> {
        self.codec.append_edges(self.graph, from, list)
    }
}

/// How many values of a packed row are decoded in one call.
const FEW: usize = 8;

struct Finished<'r, 'a, C: Codec> {
    rung: &'r Encoded<'a, C>,
    from: usize,
    values: &'r [Value<C>],
}

impl<C: Codec> EncodedRow for Finished<'_, '_, C> {
    fn check(&self, reached: &mut [u64], unwanted: Option<&[u64]>) -> Result<(), Stop> {
        let Self { rung: Encoded { codec, graph, .. }, from, values } = *self;
        codec.lane().mark_better(reached, values, &codec.lane().none());
        if let Some(to) = codec.find_lost(*graph, &LaneRow { from, values, reached, unwanted }) {
            return Err(Stop::Lost { from, to });
        }
        bits::subtract(reached, unwanted.unwrap_or_default());
        if codec.may_overflow()
            && let Some(to) = bits::members(reached).find(|&to| !codec.fits(from, to, &values[to]))
        {
            return Err(Error::overflow(from, to).into());
        }
        Ok(())
    }

    fn decode(&self, nodes: Option<&[u32]>, distances: &mut dyn Distances) {
        let Self { rung: Encoded { codec, shape, .. }, from, values } = *self;
        let Some(nodes) = nodes else {
            return codec.decode(from, Targets::From(0), &values[..shape.node_count()], distances);
        };
        for nodes in nodes.chunks(FEW) {
            let at = |place: usize| values[nodes[place.min(nodes.len() - 1)] as usize].clone();
            let values: [_; FEW] = std::array::from_fn(at);
            codec.decode(from, Targets::These(nodes), &values[..nodes.len()], distances);
        }
    }
}
