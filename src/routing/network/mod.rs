//! A graph that stays in its lane after the call, for searches, queries and edits.
//!
//! Nothing can climb the ladder later, so only a lane that holds every path is kept.

mod alternatives;
mod routes;
mod searches;

pub(crate) use alternatives::Alternatives;
pub(crate) use searches::searcher;

use std::sync::Arc;

use super::cch::Skeleton;
use super::ties::graph::Edge;
use crate::Error;
use crate::encode::codec::{Codec, Value};
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::support::lists::Lists;
use crate::support::progress::Progress;
use crate::weight::erased::{Distances, Weights};
use crate::weight::layout::{Family, Number};

/// Takes each row of a table, from any thread: its position, the columns that have a path, and a way
/// to get their distances.
pub(crate) type TableSink<'a> =
    dyn Fn(usize, &[u64], &dyn Fn(&mut dyn Distances)) -> Result<(), Error> + Sync + 'a;

/// Answers for chosen pairs. A weight that is passed in is the only one of its [`Weights`].
pub(crate) trait Routes: Send + Sync {
    /// Appends the distance, if there is a path.
    fn distance(&self, from: usize, to: usize, distances: &mut dyn Distances) -> Result<(), Error>;

    /// Empty if there is no path.
    fn path(&self, from: usize, to: usize) -> Result<Vec<usize>, Error>;

    fn table(
        &self,
        sources: &[usize],
        targets: &[usize],
        progress: &Progress<'_>,
        sink: &TableSink<'_>,
    ) -> Result<(), Error>;

    /// Changes or closes the edges between some pairs, which must be there, unless the weight calls for
    /// another lane or other potentials. It says whether it did, and otherwise has changed none.
    fn set_edges(
        &mut self,
        pairs: &[(usize, usize)],
        weight: Option<&dyn Weights>,
    ) -> Result<bool, Error>;

    fn boxed_clone(&self) -> Box<dyn Routes>;
}

/// [`Routes`] that come from searches.
pub(crate) trait Searcher: Routes {
    /// The tree from the nearest of `sources`. It appends a distance for each of its nodes.
    fn tree(
        &self,
        sources: &[usize],
        limit: Option<&dyn Weights>,
        distances: &mut dyn Distances,
    ) -> Result<Tree, Error>;

    /// For each node that `root` reaches, the one before it, whether or not its distance fits.
    fn parents(&self, root: usize) -> Result<Vec<u32>, Error>;

    /// The graph must be in a lane whose sums are exact, if its weights have one.
    fn into_alternatives(
        self: Box<Self>,
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Alternatives>, Error>;

    /// The same routes from a hierarchy, if the lane's sums may be regrouped.
    fn with_shortcuts(
        self: Box<Self>,
        skeleton: Arc<Skeleton>,
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Routes>, Error>;
}

/// What a search has settled.
#[derive(Clone)]
pub(crate) struct Tree {
    /// Each after its parent.
    pub(crate) nodes: Vec<u32>,
    /// One for each of the nodes. A source is its own.
    pub(crate) parents: Vec<u32>,
    /// The positions of the nodes that are past the limit, and are there only because one within
    /// it may follow. It is empty where that cannot happen.
    pub(crate) past_limit: Vec<u64>,
}

/// The greatest distance that a search keeps.
#[derive(Clone, Copy)]
pub(crate) struct Limit<'a> {
    pub(crate) weight: &'a dyn Weights,
    /// The parts after this one are infinite.
    last_part: usize,
}

impl<'a> Limit<'a> {
    fn new(weight: &'a dyn Weights) -> Self {
        Self { weight, last_part: usize::MAX }
    }

    /// Once a sum is past this, so is every greater one. Past the limit itself that does not hold if a
    /// float can round to a tie, which the next part decides.
    fn loose(weight: &'a dyn Weights) -> Self {
        Self { weight, last_part: weight.parts().float_part().unwrap_or(usize::MAX) }
    }

    fn upsets_order(self) -> bool {
        let parts = self.weight.parts();
        parts.float_part().is_some() && parts.family == Family::Compound
    }

    #[inline]
    pub(crate) fn number(self, part: usize) -> Number {
        if part > self.last_part {
            Number::Float(f64::INFINITY)
        } else {
            self.weight.number(0, part)
        }
    }
}

/// The distances that a search has to be right about.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    Within(Option<Limit<'a>>),
    Targets(&'a [usize]),
}

/// A codec whose lane holds every path.
///
/// Its potentials end with a zero for the *origin*, a node after the last with an edge to each source.
pub(crate) trait KeptCodec: Codec + Clone {
    /// Whether its lane is known to round, so that it is never asked for [`Alternatives`].
    const ROUNDS: bool = false;

    /// The value of the edge from the origin to a node.
    fn head_start(&self, _node: usize) -> Value<Self> {
        self.lane().unit()
    }

    /// Whether a distance from the origin is greater than the limit, even if it does not fit.
    fn is_past(&self, limit: Limit<'_>, to: usize, value: &Value<Self>) -> bool;

    /// The worst value that is not past the limit at a node, if there is one and it is quick to find.
    fn reach(&self, _limit: Limit<'_>, _to: usize) -> Option<Value<Self>> {
        None
    }

    /// The value for a new weight of an edge, if all that has been prepared holds for it too.
    fn admit(&mut self, from: usize, to: usize, weight: &dyn Weights) -> Option<Value<Self>>;

    /// See [`Judge::has_tolerance`](super::ties::search::Judge::has_tolerance).
    fn has_tolerance(&self) -> bool {
        false
    }

    /// See [`Judge::append_near_ties`](super::ties::search::Judge::append_near_ties).
    fn append_near_ties(
        &self,
        _edges: &Lists<Value<Self>>,
        _: &Search<Self::Lane>,
        _ties: &mut Vec<Edge>,
        _: &Progress<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }

    /// Whether a path from a node can meet an edge whose value is negative.
    fn reaches_negative_edge(
        &self,
        _: &SearchLists<Self::Lane>,
        _from: usize,
    ) -> Result<bool, Error> {
        Ok(false)
    }

    /// Fails if a sum that a finished search has dropped could change what is wanted.
    fn check_dropped_sums(
        &self,
        _: &SearchLists<Self::Lane>,
        _: &Search<Self::Lane>,
        _: Wanted<'_>,
    ) -> Result<(), Error> {
        Ok(())
    }
}
