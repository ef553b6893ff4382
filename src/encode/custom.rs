//! Weights that offer only their own addition.
//!
//! A sum that overflows is harmless if every true distance fits, because each part of a shortest
//! path is itself one. So after an overflow the rows are found again by a search that drops such
//! sums, where it is easy to check that each was a loser.

use std::any::Any;
use std::sync::Arc;

use super::Ladder;
use super::codec::{Codec, LaneRow, Targets, Value};
use super::potentials::potentials;
use super::rung::Encoded;
use super::source::{BySlot, Source};
use crate::engine::{Edges, Search, SearchLists, Stop};
use crate::graph::Adjacency;
use crate::kernel::{CheckedSum, Sum};
use crate::routing::network::{self, KeptCodec, Limit, Searcher, Wanted};
use crate::support::bits::{self, Set};
use crate::support::memory;
use crate::support::progress::Progress;
use crate::weight::erased::{Distances, Weights};
use crate::weight::layout::Parts;
use crate::weight::overflow::improve;
use crate::{Error, Weight};

type Onward<W> = Option<Arc<Vec<Sum<W>>>>;

impl Ladder<'_, '_> {
    pub(super) fn opaque<W: Weight>(&mut self, graph: Adjacency<'_, W>) -> Result<(), Error> {
        if Parts::of::<W>().float_part().is_some() {
            let reason =
                "a float can be paired only with built-in numbers, whose sums can be made exact";
            return Err(Error::InvalidArgument { reason: reason.to_owned() });
        }
        let lookahead = lookahead(graph, self.progress)?;
        if self.offer(&rung(graph, false, lookahead.clone()))? {
            return Ok(());
        }
        self.offer_last(&rung(graph, true, lookahead))
    }

    /// The top rung, for a graph that has been solved. Adding in another order can make up a cycle or
    /// an overflow, and a search is right without its lookahead.
    pub(super) fn opaque_again<W: Weight>(&mut self, graph: Adjacency<'_, W>) -> Result<(), Error> {
        let lookahead = match lookahead(graph, self.progress) {
            Err(Error::NegativeCycle { .. } | Error::Overflow { .. }) => None,
            result => result?,
        };
        self.offer_last(&rung(graph, true, lookahead))
    }
}

fn rung<W: Weight>(
    graph: Adjacency<'_, W>,
    drops_overflow: bool,
    lookahead: Onward<W>,
) -> Encoded<'_, Opaque<W>> {
    let codec = Opaque { lane: CheckedSum::new(drops_overflow), lookahead };
    Encoded { shape: graph.shape, graph, codec }
}

fn weights<W: Sync>(graph: Adjacency<'_, W>) -> impl Source<&W> {
    BySlot { shape: graph.shape, value: move |slot: usize| &graph.weights[slot] }
}

/// With negative edges, the least weight of any path out of each node. Those are the potentials of
/// the reversed graph.
fn lookahead<W: Weight>(
    graph: Adjacency<'_, W>,
    progress: &Progress<'_>,
) -> Result<Onward<W>, Error> {
    let zero = W::zero();
    if !weights(graph).summarise(
        progress,
        false,
        |found, _, _, weight| found || *weight < zero,
        |a, b| a || b,
    )? {
        return Ok(None);
    }
    let reversed = graph.reversed(|weight| weight)?;
    let costs = weights(reversed.adjacency()).map(|&weight| W::clone(weight));
    let onward = potentials(&costs, progress).map_err(Error::reversed)?;
    Ok(Some(Arc::new(memory::collect(onward.into_iter().map(Sum::Fits))?)))
}

#[derive(Clone)]
struct Opaque<W> {
    lane: CheckedSum<W>,
    lookahead: Onward<W>,
}

impl<W: Weight> Codec for Opaque<W> {
    type Lane = CheckedSum<W>;
    type Graph<'a> = Adjacency<'a, W>;

    fn lane(&self) -> Self::Lane {
        self.lane
    }

    fn append_edges(
        &self,
        graph: Adjacency<'_, W>,
        from: usize,
        list: &mut Vec<(u32, Sum<W>)>,
    ) -> Result<(), Error> {
        weights(graph).append(from, list, |_, weight| Sum::Fits(weight.clone()))
    }

    fn decode(&self, _: usize, _: Targets<'_>, values: &[Sum<W>], distances: &mut dyn Distances) {
        let distances: &mut Vec<W> =
            (distances as &mut dyn Any).downcast_mut().expect("a task asks for its graph's type");
        distances.extend(values.iter().map(|value| value.get().cloned().unwrap_or_else(W::zero)));
    }

    fn find_lost(&self, graph: Adjacency<'_, W>, row: &LaneRow<'_, Sum<W>>) -> Option<usize> {
        if !self.lane.drops_overflow {
            // Rounding around a cycle wears distances down, which a search does not let it do.
            let is_worn = row.values[row.from].get() != Some(&W::zero());
            let overflowed = row.values.iter().position(|sum| matches!(sum, Sum::Overflowed));
            return overflowed.or(is_worn.then_some(row.from));
        }
        bits::members(row.reached).find_map(|node| {
            let start = row.values[node].get()?;
            weights(graph).fold(node, None, |found, to, weight| {
                let is_lost =
                    row.is_wanted(to) && improve(row.values[to].get(), start, weight).is_err();
                found.or(is_lost.then_some(to))
            })
        })
    }

    fn needs_search(&self) -> bool {
        self.lane.drops_overflow
    }

    fn lookahead(&self) -> Option<&[Sum<W>]> {
        self.lookahead.as_ref().map(|onward| &onward[..])
    }

    fn keep(
        &self,
        edges: &dyn Edges<Value<Self>>,
        closed: &[(u32, u32)],
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Searcher>, Stop> {
        if !self.lane.drops_overflow {
            return Err(Stop::Unfit);
        }
        Ok(network::searcher(self.clone(), edges, closed, progress)?)
    }
}

fn only<W: Weight>(weights: &dyn Weights) -> &W {
    weights.any(0).downcast_ref().expect("a task passes its graph's type")
}

impl<W: Weight> KeptCodec for Opaque<W> {
    fn is_past(&self, limit: Limit<'_>, _: usize, value: &Sum<W>) -> bool {
        value.get().is_none_or(|distance| distance > only(limit.weight))
    }

    fn admit(&mut self, _: usize, _: usize, weight: &dyn Weights) -> Option<Sum<W>> {
        let weight: &W = only(weight);
        (self.lookahead.is_none() && *weight >= W::zero()).then(|| Sum::Fits(weight.clone()))
    }

    fn reaches_negative_edge(
        &self,
        lists: &SearchLists<Self::Lane>,
        from: usize,
    ) -> Result<bool, Error> {
        let Some(onward) = &self.lookahead else { return Ok(false) };
        let falls = |node: usize| onward[node].get().is_some_and(|onward| *onward < W::zero());
        Ok(bits::members(&reached_from(lists, std::iter::once(from))?).any(falls))
    }

    fn check_dropped_sums(
        &self,
        lists: &SearchLists<Self::Lane>,
        search: &Search<Self::Lane>,
        wanted: Wanted<'_>,
    ) -> Result<(), Error> {
        if !search.has_dropped_sums() {
            return Ok(());
        }
        let dropped = dropped_sums(lists, search)?;
        // One that may beat the bound, or may do so further on.
        let beating = |bound: Option<&W>| {
            dropped.iter().find(|sum| {
                let onward = self.lookahead.as_ref().and_then(|onward| onward[sum.to].get());
                improve(bound, sum.start, sum.weight).is_err()
                    || onward.is_some_and(|onward| *onward < W::zero())
            })
        };
        let lost = match wanted {
            Wanted::Within(limit) => {
                beating(limit.map(|limit| only(limit.weight))).map(|sum| (sum.from, sum.to))
            }
            Wanted::Targets(targets) => {
                let beyond = reached_from(lists, dropped.iter().map(|sum| sum.to))?;
                let mut doubtful = targets.iter().filter(|&&to| bits::contains(&beyond, to));
                doubtful.find_map(|&to| Some((beating(search.distances()[to].get())?.from, to)))
            }
        };
        lost.map_or(Ok(()), |(node, to)| {
            Err(Error::overflow(search.ancestry(node).last().unwrap_or(node), to))
        })
    }
}

/// The sum along an edge, which overflowed and is not known to lose at its head.
struct Dropped<'a, W> {
    from: usize,
    to: usize,
    start: &'a W,
    weight: &'a W,
}

fn dropped_sums<'a, W: Weight>(
    lists: &'a SearchLists<CheckedSum<W>>,
    search: &'a Search<CheckedSum<W>>,
) -> Result<Vec<Dropped<'a, W>>, Error> {
    let distance = |node: usize| search.distances()[node].get();
    let sums = search.settled().iter().map(|&from| from as usize).flat_map(|from| {
        lists.edges.get(from).iter().filter_map(move |(to, weight)| {
            Some(Dropped { from, to: *to as usize, start: distance(from)?, weight: weight.get()? })
        })
    });
    memory::collect(sums.filter(|sum| improve(distance(sum.to), sum.start, sum.weight).is_err()))
}

fn reached_from<W: Weight>(
    lists: &SearchLists<CheckedSum<W>>,
    nodes: impl Iterator<Item = usize>,
) -> Result<Set, Error> {
    let (mut reached, mut stack) = (Set::try_new(lists.edges.len())?, memory::collect(nodes)?);
    while let Some(node) = stack.pop() {
        if !bits::contains(&reached, node) {
            bits::insert(&mut reached, node);
            let open = lists.edges.get(node).iter().filter(|(_, weight)| weight.get().is_some());
            memory::extend(&mut stack, open.map(|&(to, _)| to as usize))?;
        }
    }
    Ok(reached)
}
