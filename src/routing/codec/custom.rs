//! [`RoutingCodec`] for custom weights. A search drops the sums that overflow, so each answer needs a check
//! that none of those could have changed it.

use super::{Headroom, Limit, NewWeight, RoutingCodec, Search, SearchLists, Wanted};
use crate::encode::codec::Codec;
use crate::encode::custom::Custom;
use crate::kernel::{CheckedSum, Lane, Simd, SumU32, Total};
use crate::routing::ties::graph::{Edge, TieGraph};
use crate::routing::ties::search::TieSearch;
use crate::support::bits::{self, Set};
use crate::support::lists::Lists;
use crate::support::memory;
use crate::weight::erased::Weights;
use crate::weight::overflow::improve;
use crate::{Error, Weight};

fn typed<W: Weight>(weights: &dyn Weights, slot: usize) -> &W {
    weights.any(slot).downcast_ref().expect("a task passes its graph's type")
}

impl<W: Weight> RoutingCodec for Custom<W> {
    fn is_past(&self, limit: Limit<'_>, _: usize, value: &Total<W>) -> bool {
        value.get().is_none_or(|distance| distance > typed(limit.weight, 0))
    }

    fn admit(&self, _: &mut Headroom, new: NewWeight<'_>) -> Option<Total<W>> {
        let weight: &W = typed(new.weights, new.slot);
        (self.lookahead.is_none() && *weight >= W::zero()).then(|| Total::Fits(weight.clone()))
    }

    /// A positive weight is *swallowed* if adding it does not change the sum. Its edge would tie both ways,
    /// as if it were zero. So it ties only toward a node that takes more swallowed weights to reach.
    fn ties(&self, request: TieSearch<'_, '_, Self::Lane>) -> Result<TieGraph, Error> {
        let (TieSearch { lists, source, target, progress, .. }, lane) = (request, self.lane());
        let wanted = target.map_or(Wanted::Within(None), |_| Wanted::Targets(target.as_slice()));
        // Nothing tells how far these sums may round, so the search cannot stop at the target.
        request.inexact(None, |search| {
            self.check_dropped_sums(lists, search, wanted)?;
            let distances = search.distances();
            let mut ties = request.edges_where(search, |from, to, value| {
                !CheckedSum::is_better(&distances[to], &lane.combine(&distances[from], value))
            })?;
            let is_swallowed = |&(from, to): &Edge| {
                let (start, value) = (&distances[from as usize], lists.edge(from, to));
                CheckedSum::is_better(&lane.unit(), value)
                    && !CheckedSum::is_better(start, &lane.combine(start, value))
            };
            if ties.iter().any(is_swallowed) {
                let steps = ties.iter().map(|edge| (edge.0, edge.1, u32::from(is_swallowed(edge))));
                let steps = Lists::from_edges(lists.edges.len(), memory::collect(steps)?)?;
                let steps = SearchLists::of(SumU32::lane(Simd::detect()), steps);
                let mut counted = steps.take_search()?;
                steps.explore(&mut counted, &steps.source(source), None, None, progress)?;
                let count = |node: u32| counted.distances()[node as usize];
                ties.retain(|edge| count(edge.0) < count(edge.1) || !is_swallowed(edge));
            }
            Ok(ties)
        })
    }

    fn reaches_negative_edge(
        &self,
        lists: &SearchLists<Self::Lane>,
        from: usize,
    ) -> Result<bool, Error> {
        let falls = |node: usize| self.has_negative_path_from(node);
        Ok(self.lookahead.is_some() && bits::members(&reached_from(lists, vec![from])?).any(falls))
    }

    fn check_dropped_sums(
        &self,
        lists: &SearchLists<Self::Lane>,
        search: &Search<Self::Lane>,
        wanted: Wanted<'_>,
    ) -> Result<(), Error> {
        if !search.has_dropped_sums {
            return Ok(());
        }
        let distance = |node: usize| search.distances()[node].get();
        // The edges whose sum overflowed, and is not known to be worse than the distance of their head.
        let mut dropped = Vec::new();
        for from in search.settled().iter().map(|&from| from as usize) {
            for (to, weight) in lists.edges.get(from) {
                if let Some((start, weight)) = distance(from).zip(weight.get())
                    && improve(distance(*to as usize), start, weight).is_err()
                {
                    memory::push(&mut dropped, (from, *to as usize, start, weight))?;
                }
            }
        }
        // One of them whose sum may be below a bound, or may fall below it by negative edges further on.
        let beating = |bound: Option<&W>| {
            let sum = dropped.iter().find(|&&(_, to, start, weight)| {
                improve(bound, start, weight).is_err() || self.has_negative_path_from(to)
            });
            sum.map(|&(from, to, ..)| (from, to))
        };
        let lost = match wanted {
            Wanted::Within(limit) => beating(limit.map(|limit| typed(limit.weight, 0))),
            Wanted::Targets(targets) => {
                let beyond =
                    reached_from(lists, memory::collect(dropped.iter().map(|sum| sum.1))?)?;
                let mut doubtful = targets.iter().filter(|&&to| bits::contains(&beyond, to));
                doubtful.find_map(|&to| Some((beating(distance(to))?.0, to)))
            }
        };
        let Some((node, to)) = lost else { return Ok(()) };
        Err(Error::overflow(search.ancestry(node).last().unwrap_or(node), to))
    }
}

impl<W: Weight> Custom<W> {
    fn has_negative_path_from(&self, node: usize) -> bool {
        let best = self.lookahead.as_ref().and_then(|onward| onward[node].get());
        best.is_some_and(|best| *best < W::zero())
    }
}

/// The nodes that can be reached by open edges from those on the stack.
fn reached_from<W: Weight>(
    lists: &SearchLists<CheckedSum<W>>,
    mut stack: Vec<usize>,
) -> Result<Set, Error> {
    let mut reached = Set::try_new(lists.edges.len())?;
    while let Some(node) = stack.pop() {
        if !bits::contains(&reached, node) {
            bits::insert(&mut reached, node);
            let open = lists.edges.get(node).iter().filter(|(_, weight)| weight.get().is_some());
            memory::extend(&mut stack, open.map(|&(to, _)| to as usize))?;
        }
    }
    Ok(reached)
}
