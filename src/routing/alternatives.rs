//! [`Alternatives`]: a graph that is kept for the answers that involve more than one route between two nodes.

use super::codec::RoutingCodec;
use super::lists::TwoWayLists;
use super::ranked::marks::Marks;
use super::ranked::yen;
use super::ties::graph::TieGraph;
use super::ties::search::{TieSearch, Uniform};
use crate::encode::edge_values::ErasedGraph;
use crate::encode::rung::Encoded;
use crate::encode::{self, Encoding, Tuning, custom};
use crate::engine::Stop;
use crate::graph::Adjacency;
use crate::support::parallel::Spares;
use crate::support::progress::Progress;
use crate::weight::erased::Distances;
use crate::weight::layout;
use crate::{Error, Weight};

/// A [`SimpleGraph`] in any lane.
pub(super) trait Alternatives: Send + Sync {
    fn ranked(&self, from: usize, to: usize) -> Result<Box<Ranked<'_>>, Error>;

    /// The edges on best paths.
    fn ties(&self, ends: Ends, progress: &Progress<'_>) -> Result<TieGraph, Error>;

    /// The number of threads for a search from every node. It fails if they would not fit in memory.
    fn workers(&self) -> Result<usize, Error>;
}

/// A source, and a target or `None` for all nodes.
type Ends = (usize, Option<usize>);

/// Appends the total of the next simple path, and returns its nodes. After the last it returns no nodes.
pub(super) type Ranked<'a> = dyn FnMut(&mut dyn Distances) -> Result<Vec<usize>, Error> + Send + 'a;

/// Puts a graph in a lane where no sum is rounded, so that the order of additions cannot decide a tie.
pub(super) fn prepare<W: Weight>(
    graph: Adjacency<'_, W>,
    progress: &Progress<'_>,
) -> Result<Box<dyn Alternatives>, Error> {
    if const { layout::may_be_custom::<W>() } && layout::is_custom::<W>() {
        let rung = custom::searched(graph, progress)?;
        return SimpleGraph::of(&rung, progress).map_err(Stop::into_error);
    }
    prepare_built_in(ErasedGraph::new(graph.shape, &graph.weights), progress)
}

/// Not generic, so that the lanes are compiled once, in this crate.
fn prepare_built_in(
    graph: ErasedGraph<'_>,
    progress: &Progress<'_>,
) -> Result<Box<dyn Alternatives>, Error> {
    encode::prepare_for_queries(graph, true, Tuning::default(), progress, &|rung| match rung {
        Encoding::Whole32(rung) => SimpleGraph::of(rung, progress),
        Encoding::Whole64(rung) => SimpleGraph::of(rung, progress),
        Encoding::Exact128(rung) => SimpleGraph::of(rung, progress),
        Encoding::ExactBig(rung) => SimpleGraph::of(rung, progress),
        _ => Err(Stop::Unfit),
    })
}

/// A graph without self-loops or parallel edges.
pub(super) struct SimpleGraph<C: RoutingCodec> {
    pub(super) codec: C,
    pub(super) lists: TwoWayLists<C::Lane>,
    uniform: Option<Uniform<C::Lane>>,
    /// Reused, so that ranking routes between near nodes does not clear a buffer for every node.
    pub(super) spare_marks: Spares<Marks>,
}

impl<C: RoutingCodec> SimpleGraph<C> {
    fn of(rung: &Encoded<'_, C>, progress: &Progress<'_>) -> Result<Box<dyn Alternatives>, Stop> {
        let (codec, _) = rung.codec.for_queries().ok_or(Stop::Unfit)?;
        let mut lists = rung.to_lists(&[], progress)?;
        lists.simplify(progress)?;
        let uniform = match lists.common_value() {
            Some(step) => Some((step.clone(), lists.edges.without_values()?)),
            None => None,
        };
        Ok(Box::new(Self {
            codec,
            uniform,
            lists: TwoWayLists::new(lists),
            spare_marks: Spares::new(),
        }))
    }
}

impl<C: RoutingCodec> Alternatives for SimpleGraph<C> {
    fn ranked(&self, from: usize, to: usize) -> Result<Box<Ranked<'_>>, Error> {
        yen::rank(self, from, to)
    }

    fn ties(&self, (source, target): Ends, progress: &Progress<'_>) -> Result<TieGraph, Error> {
        let (lists, uniform) = (&self.lists.forward, self.uniform.as_ref());
        self.codec.ties(TieSearch { lists, uniform, source, target, progress })
    }

    fn workers(&self) -> Result<usize, Error> {
        let lists = &self.lists.forward;
        let workers = lists.workers_for(lists.edges.len());
        lists.ensure_room_for_searches(2 * workers).map(|()| workers)
    }
}
