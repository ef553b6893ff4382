//! [`LaneNetwork`], a graph that is kept in one lane, for a [`pair`], a [`tree`], a [`table`] or an edit.
//!
//! Its callers see only the trait [`Routes`], which hides the lane.

mod pair;
pub(super) mod table;
mod tree;

pub(super) use tree::Branches;

use std::sync::Arc;

use super::cch::{Metric, Topology};
use super::codec::{Headroom, NewWeight, RoutingCodec};
use super::index::NodeIndex;
use super::lists::TwoWayLists;
use crate::encode::edge_values::ErasedGraph;
use crate::encode::rung::Encoded;
use crate::encode::{self, Encoding, Tuning, custom};
use crate::engine::Stop;
use crate::graph::Adjacency;
use crate::kernel::Lane;
use crate::support::lists::Lists;
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::erased::{Distances, Weights};
use crate::weight::layout;
use crate::{Error, Weight};

/// The ends of an edge, and the slot of its new weight, or `None` to close it.
pub(crate) type Change = (u32, u32, Option<u32>);

/// A [`LaneNetwork`] in any lane.
pub(crate) trait Routes: table::Tables + tree::Trees + Send + Sync {
    /// If there is a path, it appends the distance, and fills `walk` with nodes that may repeat.
    fn pair(
        &self,
        ends: (usize, usize),
        distances: &mut dyn Distances,
        walk: Option<&mut Vec<usize>>,
        progress: &Progress<'_>,
    ) -> Result<(), Error>;

    /// Gets ready for edits. Given a topology, which needs a built-in weight, it answers from that
    /// contraction hierarchy. After this call it must not be asked for a tree.
    fn customize(&mut self, _: Option<Arc<Topology>>, _: &Progress<'_>) -> Result<(), Error>;

    /// Changes or closes some edges that exist. If a weight needs another lane or other potentials,
    /// it changes no edge and returns `false`.
    fn set_edges(&mut self, changes: &[Change], weights: &dyn Weights) -> Result<bool, Error>;

    fn boxed_clone(&self) -> Box<dyn Routes>;
}

impl dyn Routes {
    pub(super) fn distance<W: Weight>(
        &self,
        ends: (usize, usize),
        progress: &Progress<'_>,
    ) -> Result<Option<W>, Error> {
        let mut distances = Vec::<W>::new();
        self.pair(ends, &mut distances, None, progress).map(|()| distances.pop())
    }

    /// The nodes of a shortest path, or no nodes if there is no path.
    pub(super) fn path<W: Weight>(&self, from: usize, to: usize) -> Result<Vec<usize>, Error> {
        let mut walk = Vec::new();
        self.pair((from, to), &mut Vec::<W>::new(), Some(&mut walk), &Progress::default())?;
        erase_loops(&mut walk).map(|()| walk)
    }
}

/// A best walk can visit a node twice, if the cycle between the visits weighs zero or is lost to rounding.
pub(super) fn erase_loops(walk: &mut Vec<usize>) -> Result<(), Error> {
    let node_count = walk.iter().max().map_or(0, |last| last + 1);
    let mut last_visits = NodeIndex::new(walk.len(), node_count)?;
    if (0..walk.len()).filter(|&step| last_visits.insert(walk[step], step)).count() > 0 {
        let (mut kept, mut step) = (0, 0);
        while let Some(&node) = walk.get(step) {
            walk[kept] = node;
            (kept, step) = (kept + 1, last_visits.get(node).unwrap_or(step) + 1);
        }
        walk.truncate(kept);
    }
    Ok(())
}

/// Puts a graph in the narrowest lane that holds all its paths, or returns a negative cycle. Each of
/// the sorted `closed` pairs gets a slot without an edge, which an edit can open.
pub(crate) fn prepare<W: Weight>(
    graph: Adjacency<'_, W>,
    closed: &[(u32, u32)],
    tuning: Tuning,
    progress: &Progress<'_>,
) -> Result<Box<dyn Routes>, Error> {
    if const { layout::may_be_custom::<W>() } && layout::is_custom::<W>() {
        let rung = custom::searched(graph, progress)?;
        return LaneNetwork::of(&rung, closed, progress).map_err(Stop::into_error);
    }
    prepare_built_in(ErasedGraph::new(graph.shape, &graph.weights), closed, tuning, progress)
}

/// Not generic, so that the lanes are compiled once, in this crate.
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
    /// The node with the lowest potential, if any is negative. A lane value decodes to a smaller
    /// distance at this node than at any other.
    lowest: Option<usize>,
    /// Empty once there is a hierarchy, which holds the edges itself.
    lists: TwoWayLists<C::Lane>,
    /// Only in a lane that [can regroup](Lane::CAN_REGROUP) its sums.
    hierarchy: Option<Metric<C::Lane>>,
}

impl<C: RoutingCodec> LaneNetwork<C> {
    fn of(
        rung: &Encoded<'_, C>,
        closed: &[(u32, u32)],
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Routes>, Stop> {
        let (codec, headroom) = rung.codec.for_queries().ok_or(Stop::Unfit)?;
        let lists = TwoWayLists::new(rung.to_lists(closed, progress)?);
        let (mut lowest, mut greatest) = (None, codec.lane().unit());
        for node in 0..lists.forward.edges.len() {
            let start = codec.head_start(node);
            if C::Lane::is_better(&greatest, &start) {
                (lowest, greatest) = (Some(node), start);
            }
        }
        Ok(Box::new(Self { codec, headroom, lowest, lists, hierarchy: None }))
    }
}

impl<C: RoutingCodec> Routes for LaneNetwork<C> {
    fn pair(
        &self,
        (from, to): (usize, usize),
        distances: &mut dyn Distances,
        walk: Option<&mut Vec<usize>>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let value = self.find_pair((from, to), walk, progress)?;
        self.codec.append_distance(from, to, value, distances)
    }

    fn customize(
        &mut self,
        topology: Option<Arc<Topology>>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let lists = &mut self.lists.forward;
        match topology {
            Some(topology) if const { C::Lane::CAN_REGROUP } => {
                let edges = std::mem::replace(&mut lists.edges, Lists::new());
                self.hierarchy = Some(Metric::new(lists.lane, topology, edges, progress)?);
                Ok(())
            }
            _ => lists.simplify(progress),
        }
    }

    fn set_edges(&mut self, changes: &[Change], weights: &dyn Weights) -> Result<bool, Error> {
        let Self { codec, headroom, .. } = self;
        codec.lane().ensure_room(changes.len())?;
        let mut edges = memory::with_capacity(changes.len())?;
        for &(from, to, slot) in changes {
            let value = match slot {
                Some(slot) => {
                    let (from, to, slot) = (from as usize, to as usize, slot as usize);
                    codec.admit(headroom, NewWeight { from, to, weights, slot })
                }
                // A lookahead that still counted on a closed edge would report overflows that do no harm.
                None => codec.lookahead().is_none().then(|| codec.lane().none()),
            };
            let Some(value) = value else { return Ok(false) };
            edges.push((from, to, value));
        }
        match &mut self.hierarchy {
            Some(hierarchy) if const { C::Lane::CAN_REGROUP } => hierarchy.set_edges(&edges)?,
            _ => edges.iter().for_each(|(from, to, value)| self.lists.set_edge(*from, *to, value)),
        }
        Ok(true)
    }

    fn boxed_clone(&self) -> Box<dyn Routes> {
        Box::new(self.clone())
    }
}
