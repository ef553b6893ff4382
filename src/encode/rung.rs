//! [`Rung`], a graph in one lane, as a task sees it: with the lane's type hidden.

use super::codec::{Codec, LaneRow, Targets, Value};
use crate::engine::{Edges, Engine, LaneRules, Request, Stop};
use crate::graph::Shape;
use crate::kernel::Lane;
use crate::routing::network::Searcher;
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

    /// A copy of the graph that outlives the call, if the lane holds every path. The pairs that are
    /// `closed`, in order, have no edge yet, but a place for one.
    fn keep(
        &self,
        closed: &[(u32, u32)],
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Searcher>, Stop>;
}

/// A finished row, still in its lane.
pub(crate) trait EncodedRow {
    /// Sets `reached` to the wanted nodes that there is a path to, unless the lane has lost one of
    /// those paths or its distance overflows.
    fn check(&self, reached: &mut [u64], unwanted: Option<&[u64]>) -> Result<(), Stop>;

    /// Appends the distances to these nodes, or to all.
    fn decode(&self, nodes: Option<&[u32]>, distances: &mut dyn Distances);
}

pub(super) struct Encoded<'a, C: Codec> {
    pub(super) shape: Shape<'a>,
    pub(super) graph: C::Graph<'a>,
    pub(super) codec: C,
}

impl<C: Codec> Rung for Encoded<'_, C> {
    fn is_padded(&self) -> bool {
        self.codec.is_padded()
    }

    fn write_rows(&self, request: Request<'_, '_>, sink: &RowSink<'_>) -> Result<Plan, Stop> {
        let codec = &self.codec;
        let rules = LaneRules {
            needs_search: codec.needs_search(),
            spread: codec.spread(),
            lookahead: codec.lookahead(),
        };
        codec.lane().write_rows(self, rules, request, &|index, values| {
            sink(index, &Finished { rung: self, from: request.sources[index], values })
        })
    }

    fn keep(
        &self,
        closed: &[(u32, u32)],
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Searcher>, Stop> {
        self.codec.keep(self, closed, progress)
    }
}

impl<C: Codec> Edges<Value<C>> for Encoded<'_, C> {
    fn node_count(&self) -> usize {
        self.shape.node_count()
    }

    fn edge_count(&self) -> usize {
        self.shape.edge_count()
    }

    fn all_at_once(&self) -> Result<Option<Lists<Value<C>>>, Error> {
        self.codec.all_at_once(self.graph)
    }

    fn out_degree(&self, from: usize) -> usize {
        self.shape.out_degree(from)
    }

    fn write_row(&self, from: usize, row: &mut [Value<C>]) -> Result<(), Error> {
        self.codec.write_row(self.graph, from, row)
    }

    fn append_edges(&self, from: usize, list: &mut Vec<(u32, Value<C>)>) -> Result<(), Error> {
        self.codec.append_edges(self.graph, from, list)
    }

    fn append_successors(&self, from: usize, list: &mut Vec<(u32, ())>) -> Result<(), Error> {
        self.shape.append_successors(from, list)
    }
}

/// The scattered values that are decoded in one call.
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
