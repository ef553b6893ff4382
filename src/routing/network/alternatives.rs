//! [`Alternatives`]: the answers that take more than one route between two nodes.

use super::routes::Kept;
use super::{KeptCodec, Wanted};
use crate::Error;
use crate::encode::codec::Targets;
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::routing::ranked::yen::Ranking;
use crate::routing::ties::graph::{Edge, TieGraph};
use crate::routing::ties::search::Judge;
use crate::support::progress::Progress;
use crate::weight::erased::Distances;

pub(crate) trait Alternatives: Send + Sync {
    fn ranked(&self, from: usize, to: usize) -> Result<Box<dyn Ranked + '_>, Error>;

    /// See [`SearchLists::ties_between`].
    fn ties_between(&self, from: usize, to: usize) -> Result<TieGraph, Error>;

    fn betweenness(&self, progress: &Progress<'_>) -> Result<Vec<f64>, Error>;
}

/// The simple paths between two nodes, lightest first.
pub(crate) trait Ranked: Send {
    /// Appends the total of the next path, and gives its nodes.
    fn next(&mut self, totals: &mut dyn Distances) -> Result<Option<Vec<usize>>, Error>;
}

/// Its lists are [simple](SearchLists::simplified).
type Simple<C, L> = Kept<C, SearchLists<L>>;

impl<C: KeptCodec> Alternatives for Simple<C, C::Lane> {
    fn ranked(&self, from: usize, to: usize) -> Result<Box<dyn Ranked + '_>, Error> {
        let tree = self.finder.whole_search(from)?;
        self.check(&tree, Some(to))?;
        let ranking = Ranking::new(&self.finder, tree, to)?;
        let may_fall = self.codec.reaches_negative_edge(&self.finder, from)?;
        Ok(Box::new(Decoded { codec: &self.codec, ranking, from, to, may_fall }))
    }

    fn ties_between(&self, from: usize, to: usize) -> Result<TieGraph, Error> {
        self.finder.ties_between(self, from, to)
    }

    fn betweenness(&self, progress: &Progress<'_>) -> Result<Vec<f64>, Error> {
        self.finder.betweenness(self, progress)
    }
}

impl<C: KeptCodec> Judge<C::Lane> for Simple<C, C::Lane> {
    fn check(&self, search: &Search<C::Lane>, target: Option<usize>) -> Result<(), Error> {
        let wanted = target.map_or(Wanted::Within(None), |_| Wanted::Targets(target.as_slice()));
        self.codec.check_dropped_sums(&self.finder, search, wanted)
    }

    fn has_tolerance(&self) -> bool {
        self.codec.has_tolerance()
    }

    fn append_near_ties(
        &self,
        search: &Search<C::Lane>,
        ties: &mut Vec<Edge>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        self.codec.append_near_ties(&self.finder.edges, search, ties, progress)
    }
}

struct Decoded<'a, C: KeptCodec> {
    codec: &'a C,
    ranking: Ranking<'a, C::Lane>,
    from: usize,
    to: usize,
    /// Whether a sum can fall back into range after it has overflowed.
    may_fall: bool,
}

impl<C: KeptCodec> Ranked for Decoded<'_, C> {
    fn next(&mut self, totals: &mut dyn Distances) -> Result<Option<Vec<usize>>, Error> {
        let Self { codec, from, to, .. } = *self;
        let path = self.ranking.next()?;
        // Without negative edges, a path whose sum was dropped comes after all that fit.
        if self.ranking.has_dropped_sums() && (path.is_none() || self.may_fall) && from != to {
            return Err(Error::overflow(from, to));
        }
        let Some((total, nodes)) = path else { return Ok(None) };
        if !C::Lane::is_better(&total, &codec.lane().none()) || !codec.fits(from, to, &total) {
            return Err(Error::overflow(from, to));
        }
        codec.decode(from, Targets::From(to), &[total], totals);
        Ok(Some(nodes))
    }
}
