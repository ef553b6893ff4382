//! [`LaneNetwork`], a graph that stays in its lane after the call, for searches, queries and edits.

pub(super) mod table;
mod tree;

pub(super) use tree::Settled;

use std::sync::Arc;

use super::cch::{Metric, Topology};
use super::codec::{Headroom, RoutingCodec, Wanted};
use super::lists::TwoWayLists;
use crate::encode::codec::{Targets, Value};
use crate::encode::edge_values::ErasedGraph;
use crate::encode::rung::Encoded;
use crate::encode::{self, Encoding, Tuning, custom};
use crate::engine::Stop;
use crate::graph::Adjacency;
use crate::kernel::Lane;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::erased::{Distances, Weights};
use crate::weight::layout;
use crate::{Error, Weight};

/// Takes each row of a table, from any thread: its position, the columns that have a path, and a way
/// to get their distances.
pub(crate) type TableSink<'a> =
    dyn Fn(usize, &[u64], &dyn Fn(&mut dyn Distances)) -> Result<(), Error> + Sync + 'a;

/// A pair of nodes, and the slot of the new weight of its edge unless that is closed.
pub(crate) type Change = (u32, u32, Option<u32>);

/// A [`LaneNetwork`] in any lane. A limit is the only one of its [`Weights`].
pub(crate) trait Routes: Send + Sync {
    /// Appends the distance if there is a path. Without a place for that, it gives the nodes instead.
    fn pair(
        &self,
        from: usize,
        to: usize,
        distances: Option<&mut dyn Distances>,
    ) -> Result<Vec<usize>, Error>;

    fn table(
        &self,
        sources: &[usize],
        targets: &[usize],
        progress: &Progress<'_>,
        sink: &TableSink<'_>,
    ) -> Result<(), Error>;

    /// The tree from the nearest of `sources`. It appends a distance for each of its nodes.
    fn tree(
        &self,
        sources: &[usize],
        limit: Option<&dyn Weights>,
        distances: &mut dyn Distances,
    ) -> Result<Settled, Error>;

    /// Whether it can be [customized](Self::customize).
    fn can_regroup(&self) -> bool;

    /// Makes it take edits, and answer from a contraction hierarchy if there is one. It has no trees after that.
    fn customize(
        &mut self,
        topology: Option<Arc<Topology>>,
        progress: &Progress<'_>,
    ) -> Result<(), Error>;

    /// Changes or closes some edges, which must be there, unless a weight calls for another lane or other
    /// potentials. It says whether it did, and otherwise has changed none.
    fn set_edges(&mut self, changes: &[Change], weights: &dyn Weights) -> Result<bool, Error>;

    fn boxed_clone(&self) -> Box<dyn Routes>;
}

impl dyn Routes {
    pub(super) fn distance<W: Weight>(&self, from: usize, to: usize) -> Result<Option<W>, Error> {
        let mut distances = Vec::<W>::new();
        self.pair(from, to, Some(&mut distances)).map(|_| distances.pop())
    }

    /// It is empty if there is none.
    pub(super) fn path(&self, from: usize, to: usize) -> Result<Vec<usize>, Error> {
        self.pair(from, to, None)
    }
}

/// Puts a graph in a lane for good, or returns a negative cycle. The pairs that are `closed`, in order,
/// have no edge yet, but a place for one.
pub(crate) fn prepare<W: Weight>(
    graph: Adjacency<'_, W>,
    closed: &[(u32, u32)],
    tuning: Tuning,
    progress: &Progress<'_>,
) -> Result<Box<dyn Routes>, Error> {
    if const { layout::may_be_custom::<W>() } && layout::is_custom::<W>() {
        let rung = custom::searched(graph, progress)?;
        return LaneNetwork::boxed(
            &rung,
            (rung.codec.clone(), Headroom::default()),
            closed,
            progress,
        );
    }
    prepare_built_in(ErasedGraph::new(graph.shape, &graph.weights), closed, tuning, progress)
}

fn prepare_built_in(
    graph: ErasedGraph<'_>,
    closed: &[(u32, u32)],
    tuning: Tuning,
    progress: &Progress<'_>,
) -> Result<Box<dyn Routes>, Error> {
    encode::prepare_for_queries(graph, false, tuning, progress, &|encoding| match encoding {
        Encoding::Whole32(rung) => LaneNetwork::of(rung, closed, progress),
        Encoding::Whole64(rung) => LaneNetwork::of(rung, closed, progress),
        Encoding::Float32(rung) => LaneNetwork::of(rung, closed, progress),
        Encoding::Float64(rung) => LaneNetwork::of(rung, closed, progress),
        Encoding::Exact128(rung) => LaneNetwork::of(rung, closed, progress),
        Encoding::Exact256(rung) => LaneNetwork::of(rung, closed, progress),
        Encoding::ExactBig(rung) => LaneNetwork::of(rung, closed, progress),
        Encoding::Other => Err(Stop::Unfit),
    })
}

#[derive(Clone)]
struct LaneNetwork<C: RoutingCodec> {
    codec: C,
    headroom: Headroom,
    /// The node of the lowest potential, if any is negative. A value is the least distance there.
    lowest: Option<usize>,
    edges: Prepared<C::Lane>,
}

#[derive(Clone)]
enum Prepared<L: Lane> {
    Lists(TwoWayLists<L>),
    Hierarchy(Metric<L>),
}

impl<C: RoutingCodec> LaneNetwork<C> {
    fn of(
        rung: &Encoded<'_, C>,
        closed: &[(u32, u32)],
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Routes>, Stop> {
        Ok(Self::boxed(rung, rung.codec.for_queries().ok_or(Stop::Unfit)?, closed, progress)?)
    }

    fn boxed(
        rung: &Encoded<'_, C>,
        (codec, headroom): (C, Headroom),
        closed: &[(u32, u32)],
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Routes>, Error> {
        let lists = rung.to_lists(closed, progress)?;
        let (mut lowest, mut greatest) = (None, codec.lane().unit());
        for node in 0..lists.edges.len() {
            let start = codec.head_start(node);
            if C::Lane::is_better(&greatest, &start) {
                (lowest, greatest) = (Some(node), start);
            }
        }
        Ok(Box::new(Self {
            codec,
            headroom,
            lowest,
            edges: Prepared::Lists(TwoWayLists::new(lists)),
        }))
    }

    /// The value of a pair, and if `wants_path` and there is one, its nodes.
    #[inline]
    fn find_pair(
        &self,
        from: usize,
        to: usize,
        wants_path: bool,
        progress: &Progress<'_>,
    ) -> Result<(Value<C>, Vec<usize>), Error> {
        let lists = match &self.edges {
            Prepared::Hierarchy(metric) if const { C::Lane::CAN_REGROUP } => {
                return metric.query(from, to, wants_path);
            }
            _ => self.lists(),
        };
        if const { C::Lane::CAN_REGROUP } {
            return lists.search_pair(from, to, wants_path, progress);
        }
        let lists = &lists.forward;
        lists.search(
            &lists.source(from),
            None,
            Some(&mut |node, _| node == to),
            progress,
            |search| {
                self.codec.check_dropped_sums(lists, search, Wanted::Targets(&[to]))?;
                let (value, mut path) = (search.distances()[to].clone(), Vec::new());
                if wants_path && C::Lane::is_better(&value, &lists.lane.none()) {
                    memory::extend(&mut path, search.ancestry(to))?;
                    path.reverse();
                }
                Ok((value, path))
            },
        )
    }

    fn lists(&self) -> &TwoWayLists<C::Lane> {
        match &self.edges {
            Prepared::Lists(lists) => lists,
            Prepared::Hierarchy(_) => unreachable!("a hierarchy answers only pairs and tables"),
        }
    }

    /// Whether a value stands for a path, which then has to fit.
    #[inline]
    fn is_path(&self, from: usize, to: usize, value: &Value<C>) -> Result<bool, Error> {
        let is_path = C::Lane::is_better(value, &self.codec.lane().none());
        if is_path && self.codec.may_overflow() && !self.codec.fits(from, to, value) {
            return Err(Error::overflow(from, to));
        }
        Ok(is_path)
    }
}

impl<C: RoutingCodec> Routes for LaneNetwork<C> {
    fn pair(
        &self,
        from: usize,
        to: usize,
        distances: Option<&mut dyn Distances>,
    ) -> Result<Vec<usize>, Error> {
        let (value, path) = self.find_pair(from, to, distances.is_none(), &Progress::default())?;
        if self.is_path(from, to, &value)?
            && let Some(distances) = distances
        {
            self.codec.decode(from, Targets::From(to), &[value], distances);
        }
        Ok(path)
    }

    fn table(
        &self,
        sources: &[usize],
        targets: &[usize],
        progress: &Progress<'_>,
        sink: &TableSink<'_>,
    ) -> Result<(), Error> {
        self.decode_table(sources, targets, progress, sink)
    }

    fn tree(
        &self,
        sources: &[usize],
        limit: Option<&dyn Weights>,
        distances: &mut dyn Distances,
    ) -> Result<Settled, Error> {
        self.grow_tree(sources, limit, distances)
    }

    fn can_regroup(&self) -> bool {
        C::Lane::CAN_REGROUP
    }

    fn customize(
        &mut self,
        topology: Option<Arc<Topology>>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let Prepared::Lists(lists) = &mut self.edges else { return Ok(()) };
        match topology {
            Some(topology) if const { C::Lane::CAN_REGROUP } => {
                let metric =
                    Metric::new(self.codec.lane(), topology, &lists.forward.edges, progress)?;
                self.edges = Prepared::Hierarchy(metric);
            }
            _ => lists.forward.simplify(progress)?,
        }
        Ok(())
    }

    fn set_edges(&mut self, changes: &[Change], weights: &dyn Weights) -> Result<bool, Error> {
        let Self { codec, headroom, .. } = self;
        // A lookahead that counts on a closed edge would take harmless sums for doubtful.
        let closed = codec.lookahead().is_none().then(|| codec.lane().none());
        codec.lane().ensure_room(changes.len())?;
        let mut edges = memory::with_capacity(changes.len())?;
        for &(from, to, slot) in changes {
            let (from, to) = (from as usize, to as usize);
            let admit = |slot: u32| codec.admit(headroom, (from, to), weights, slot as usize);
            let Some(value) = slot.map_or_else(|| closed.clone(), admit) else { return Ok(false) };
            edges.push((from, to, value));
        }
        match &mut self.edges {
            Prepared::Hierarchy(metric) if const { C::Lane::CAN_REGROUP } => {
                metric.set_edges(&edges)?;
            }
            Prepared::Hierarchy(_) => unreachable!("this lane has no hierarchy"),
            Prepared::Lists(lists) => {
                for (from, to, value) in &edges {
                    lists.set_edge(*from, *to, value);
                }
            }
        }
        Ok(true)
    }

    fn boxed_clone(&self) -> Box<dyn Routes> {
        Box::new(self.clone())
    }
}
