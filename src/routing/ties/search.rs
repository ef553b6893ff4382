//! [`TieSearch`] finds all edges on best paths from one source, of which a search keeps only a tree.

use std::hint::select_unpredictable;

use super::graph::{Edge, TieGraph};
use crate::Error;
use crate::engine::search::lists::IsLast;
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::support::bits::Ones;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::progress::Progress;

/// The one value of all edges, and their lists without it.
pub(crate) type Uniform<L> = (<L as Lane>::Value, Lists<()>);

/// A request for the ties on the way to a target, or to all nodes.
#[derive(Clone, Copy)]
pub(crate) struct TieSearch<'a, 'p, L: Lane> {
    /// A [simple](SearchLists::simplify) graph.
    pub(crate) lists: &'a SearchLists<L>,
    /// Where it applies, it halves what a search reads.
    pub(crate) uniform: Option<&'a Uniform<L>>,
    pub(crate) source: usize,
    pub(crate) target: Option<usize>,
    pub(crate) progress: &'a Progress<'p>,
}

impl<'a, L: Lane> TieSearch<'a, '_, L> {
    /// For sums that tie only if they are equal. The search notes each edge that is no worse than the best so
    /// far. Most edges lose at once, so only a few need a second look at the end.
    pub(crate) fn exact(self) -> Result<TieGraph, Error> {
        match self.uniform {
            Some((step, heads)) if const { L::IS_VECTOR } => self.exact_along(heads, |()| step),
            _ => self.exact_along(&self.lists.edges, |value| value),
        }
    }

    fn exact_along<V>(
        self,
        graph: &'a Lists<V>,
        value_of: impl Fn(&'a V) -> &'a L::Value,
    ) -> Result<TieGraph, Error> {
        let (Self { lists, source, target, progress, .. }, lane) = (self, self.lists.lane);
        let (mut search, mut offers, mut ticker) =
            (lists.take_search()?, Vec::new(), progress.ticker());
        search.start(source, lane.unit());
        while let Some(from) = search.settle_next() {
            let (start, edges) = (search.distances()[from].clone(), graph.get(from));
            // A node that is as far as the target may still lead to it.
            if target.is_some_and(|target| L::is_better(&search.distances()[target], &start)) {
                break;
            }
            memory::reserve(&mut offers, edges.len())?;
            for edges in edges.chunks(64) {
                for place in not_worse(lane, &start, edges, &value_of, search.distances()) {
                    let (to, sum) =
                        (edges[place].0, lane.combine(&start, value_of(&edges[place].1)));
                    offers.push((id(from), to, sum.clone()));
                    if search.offer(from, to as usize, sum) {
                        graph.prefetch(to as usize);
                    }
                }
            }
            ticker.tick(1 + edges.len())?;
        }
        // An offer that was beaten later becomes an edge to the source, which is dropped. That needs no branch.
        let edges = memory::collect(offers.into_iter().map(|(from, to, sum)| {
            let is_tie = L::ties(&sum, &search.distances()[to as usize]);
            (from, select_unpredictable(is_tie, to, id(source)))
        }))?;
        let ties = TieGraph::new(search.settled(), lists.edges.len(), edges, target);
        lists.spares.put(search);
        ties
    }

    /// For other sums: it searches until a node `is_last`, and then `pick` finds the edges that tie.
    pub(crate) fn inexact(
        self,
        is_last: Option<&mut IsLast<'_, L::Value>>,
        pick: impl FnOnce(&Search<L>) -> Result<Vec<Edge>, Error>,
    ) -> Result<TieGraph, Error> {
        let Self { lists, source, target, progress, .. } = self;
        lists.search(&lists.source(source), None, is_last, progress, |search| {
            TieGraph::new(search.settled(), lists.edges.len(), pick(search)?, target)
        })
    }

    /// The edges out of the settled nodes that pass a test, which gets the tail, the head and the value.
    pub(crate) fn edges_where(
        self,
        search: &Search<L>,
        is_tie: impl Fn(usize, usize, &L::Value) -> bool,
    ) -> Result<Vec<Edge>, Error> {
        let (mut found, mut ticker) = (Vec::new(), self.progress.ticker());
        for &from in search.settled() {
            let edges = self.lists.edges.get(from as usize);
            for (to, value) in edges {
                if is_tie(from as usize, *to as usize, value) {
                    memory::push(&mut found, (from, *to))?;
                }
            }
            ticker.tick(1 + edges.len())?;
        }
        Ok(found)
    }
}

/// The places of those of 1 to 64 edges whose sum is no worse than the distance of their head. A branch on
/// that would often be mispredicted, so the answers are gathered as bits.
#[inline(always)]
fn not_worse<'a, L: Lane, V>(
    lane: L,
    start: &L::Value,
    edges: &'a [(u32, V)],
    value_of: impl Fn(&'a V) -> &'a L::Value,
    distances: &[L::Value],
) -> Ones {
    let worse = lane.specialize(
        #[inline(always)]
        |lane| {
            edges.iter().fold(0, |word: u64, (to, value)| {
                let sum = lane.combine(start, value_of(value));
                2 * word + u64::from(L::is_better(&distances[*to as usize], &sum))
            })
        },
    );
    Ones::of(!worse.reverse_bits() >> (64 - edges.len()))
}
