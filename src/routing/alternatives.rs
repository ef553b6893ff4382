//! [`Alternatives`]: the answers that take more than one route between two nodes.

use super::codec::{RoutingCodec, Wanted};
use super::lists::TwoWayLists;
use super::ranked::marks::Marks;
use super::ranked::yen::Ranking;
use super::ties::brandes;
use super::ties::graph::TieGraph;
use super::ties::search::Ties;
use crate::encode::codec::Targets;
use crate::encode::edge_values::ErasedGraph;
use crate::encode::rung::Encoded;
use crate::encode::{self, Encoding, Tuning, custom};
use crate::engine::Stop;
use crate::graph::Adjacency;
use crate::kernel::Lane;
use crate::support::parallel::Spares;
use crate::support::progress::Progress;
use crate::weight::erased::Distances;
use crate::weight::layout;
use crate::{Error, Weight};

/// A [`SimpleGraph`] in any lane.
pub(super) trait Alternatives: Send + Sync {
    fn ranked(&self, from: usize, to: usize) -> Result<Box<Ranked<'_>>, Error>;

    /// Has the edges on best paths between two nodes `read`.
    fn ties_between(
        &self,
        from: usize,
        to: usize,
        read: &mut dyn FnMut(&TieGraph),
    ) -> Result<(), Error>;

    fn betweenness(&self, progress: &Progress<'_>) -> Result<Vec<f64>, Error>;
}

/// Appends the total of the next simple path between two nodes, and gives its nodes.
pub(super) type Ranked<'a> =
    dyn FnMut(&mut dyn Distances) -> Result<Option<Vec<usize>>, Error> + Send + 'a;

/// Puts a graph in a lane where no sum is rounded, so that their order cannot decide a tie.
pub(super) fn prepare<W: Weight>(
    graph: Adjacency<'_, W>,
    progress: &Progress<'_>,
) -> Result<Box<dyn Alternatives>, Error> {
    if const { layout::may_be_custom::<W>() } && layout::is_custom::<W>() {
        return SimpleGraph::of(&custom::searched(graph, progress)?, progress)
            .map_err(Stop::into_error);
    }
    prepare_built_in(ErasedGraph::new(graph.shape, &graph.weights), progress)
}

fn prepare_built_in(
    graph: ErasedGraph<'_>,
    progress: &Progress<'_>,
) -> Result<Box<dyn Alternatives>, Error> {
    encode::prepare_for_queries(
        graph,
        true,
        Tuning::default(),
        progress,
        &|encoding| match encoding {
            Encoding::Whole32(rung) => SimpleGraph::of(rung, progress),
            Encoding::Whole64(rung) => SimpleGraph::of(rung, progress),
            Encoding::Exact128(rung) => SimpleGraph::of(rung, progress),
            Encoding::ExactBig(rung) => SimpleGraph::of(rung, progress),
            _ => Err(Stop::Unfit),
        },
    )
}

/// A graph without self-loops or parallel edges.
struct SimpleGraph<C: RoutingCodec> {
    codec: C,
    lists: TwoWayLists<C::Lane>,
    /// They spare a call between near nodes the cost of a buffer for every node.
    spare_marks: Spares<Marks>,
    spare_ties: Spares<TieGraph>,
}

/// A ranking that gives its buffers back when the user is done with it.
struct Lent<'a, L: Lane>(Option<Ranking<'a, L>>, &'a Spares<Marks>);

impl<L: Lane> Drop for Lent<'_, L> {
    fn drop(&mut self) {
        if let Some(ranking) = self.0.take().filter(|_| !std::thread::panicking()) {
            ranking.give_back(self.1);
        }
    }
}

impl<C: RoutingCodec> SimpleGraph<C> {
    fn of(rung: &Encoded<'_, C>, progress: &Progress<'_>) -> Result<Box<dyn Alternatives>, Stop> {
        let (codec, _) = rung.codec.for_queries().ok_or(Stop::Unfit)?;
        let mut lists = rung.to_lists(&[], progress)?;
        lists.simplify(progress)?;
        Ok(Box::new(Self {
            codec,
            lists: TwoWayLists::new(lists),
            spare_marks: Spares::new(),
            spare_ties: Spares::new(),
        }))
    }
}

impl<C: RoutingCodec> Alternatives for SimpleGraph<C> {
    fn ranked(&self, from: usize, to: usize) -> Result<Box<Ranked<'_>>, Error> {
        let (codec, lists, progress) = (&self.codec, &self.lists.forward, Progress::default());
        let ranking =
            Ranking::new([lists, self.lists.backward(&progress)?], from, to, &self.spare_marks)?;
        codec.check_dropped_sums(lists, ranking.tree(), Wanted::Targets(&[to]))?;
        let mut lent = Lent(Some(ranking), &self.spare_marks);
        // Without negative edges, a path whose sum was dropped comes after all that fit.
        let may_fall = codec.reaches_negative_edge(lists, from)?;
        Ok(Box::new(move |totals| {
            let Lent(Some(ranking), _) = &mut lent else { return Ok(None) };
            let path = ranking.next()?;
            if ranking.has_dropped_sums() && (path.is_none() || may_fall) && from != to {
                return Err(Error::overflow(from, to));
            }
            let Some((total, nodes)) = path else { return Ok(None) };
            if !C::Lane::is_better(&total, &codec.lane().none()) || !codec.fits(from, to, &total) {
                return Err(Error::overflow(from, to));
            }
            codec.decode(from, Targets::From(to), &[total], totals);
            Ok(Some(nodes))
        }))
    }

    fn ties_between(
        &self,
        from: usize,
        to: usize,
        read: &mut dyn FnMut(&TieGraph),
    ) -> Result<(), Error> {
        let mut ties = Ties::new(&self.lists.forward, &self.codec, None, self.spare_ties.take())?;
        ties.find(from, Some(to), &Progress::default())?;
        read(&ties.found);
        self.spare_ties.put(ties.give_back());
        Ok(())
    }

    fn betweenness(&self, progress: &Progress<'_>) -> Result<Vec<f64>, Error> {
        brandes::betweenness(&self.codec, &self.lists.forward, progress)
    }
}
