//! [`RoutingCodec`] for custom weights. A search drops their sums that overflow, so each answer has to
//! be checked against those.

use super::{Headroom, Limit, RoutingCodec, Search, SearchLists, Wanted};
use crate::encode::codec::Codec;
use crate::encode::custom::Custom;
use crate::kernel::{CheckedSum, Lane, Simd, SumU32, Total};
use crate::routing::ties::graph::TieGraph;
use crate::support::bits::{self, Set};
use crate::support::lists::Lists;
use crate::support::memory;
use crate::support::progress::Progress;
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

    fn admit(
        &self,
        _: &mut Headroom,
        _: (usize, usize),
        weights: &dyn Weights,
        slot: usize,
    ) -> Option<Total<W>> {
        let weight: &W = typed(weights, slot);
        (self.lookahead.is_none() && *weight >= W::zero()).then(|| Total::Fits(weight.clone()))
    }

    fn has_exact_ties(&self) -> bool {
        false
    }

    fn append_ties(
        &self,
        lists: &SearchLists<Self::Lane>,
        search: &Search<Self::Lane>,
        ties: &mut TieGraph,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let (lane, distances, mut ticker) = (self.lane(), search.distances(), progress.ticker());
        // The edges on best paths, each with whether its sum has swallowed a positive weight.
        let mut best = Vec::new();
        for &from in search.settled() {
            let (start, onward) = (&distances[from as usize], lists.edges.get(from as usize));
            for (to, value) in onward {
                let sum = lane.combine(start, value);
                if sum.get().is_some() && !CheckedSum::is_better(&distances[*to as usize], &sum) {
                    let is_swallowed = CheckedSum::is_better(&lane.unit(), value)
                        && !CheckedSum::is_better(start, &sum);
                    memory::push(&mut best, (from, *to, is_swallowed))?;
                }
            }
            ticker.tick(1 + onward.len())?;
        }
        // Such a weight would tie both ways, as if it were zero. So it ties only toward a node that
        // takes more swallowed weights to reach.
        let mut swallowed = Vec::new();
        if best.iter().any(|&(.., is_swallowed)| is_swallowed) {
            let steps =
                best.iter().map(|&(from, to, is_swallowed)| (from, to, u32::from(is_swallowed)));
            let steps = SearchLists::of(
                SumU32::lane(Simd::detect()),
                Lists::from_edges(lists.edges.len(), memory::collect(steps)?)?,
            );
            let copy = |search: &Search<_>| memory::collect(search.distances().iter().copied());
            swallowed = steps.search(
                &steps.source(search.settled()[0] as usize),
                None,
                None,
                progress,
                copy,
            )?;
        }
        best.retain(|&(from, to, is_swallowed)| {
            !is_swallowed || swallowed[from as usize] < swallowed[to as usize]
        });
        memory::extend(&mut ties.edges, best.into_iter().map(|(from, to, _)| (from, to)))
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
        if !search.has_dropped_sums {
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
                beating(limit.map(|limit| typed(limit.weight, 0))).map(|sum| (sum.from, sum.to))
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
