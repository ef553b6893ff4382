//! A kept graph that answers by searching.

use std::sync::Arc;

use super::routes::{Finder, Kept, ValueSink};
use super::{Alternatives, KeptCodec, Limit, Routes, Searcher, Tree, Wanted};
use crate::Error;
use crate::encode::codec::{Targets, Value};
use crate::engine::{Edges, Search, SearchLists};
use crate::kernel::Lane;
use crate::routing::cch::{Shortcuts, Skeleton};
use crate::support::bits::{self, Set};
use crate::support::progress::Progress;
use crate::support::{memory, parallel};
use crate::weight::erased::{Distances, Weights};

pub(crate) fn searcher<C: KeptCodec>(
    codec: C,
    edges: &dyn Edges<Value<C>>,
    closed: &[(u32, u32)],
    progress: &Progress<'_>,
) -> Result<Box<dyn Searcher>, Error> {
    let lists = SearchLists::new(codec.lane(), edges, closed, codec.lookahead(), progress)?;
    let (mut lowest, mut greatest) = (None, codec.lane().unit());
    for node in 0..edges.node_count() {
        let start = codec.head_start(node);
        if C::Lane::is_better(&greatest, &start) {
            (lowest, greatest) = (Some(node), start);
        }
    }
    Ok(Box::new(Kept { codec, finder: Searches { lists, lowest } }))
}

#[derive(Clone)]
struct Searches<L: Lane> {
    lists: SearchLists<L>,
    /// The node of the lowest potential, if any is negative. A value is the least distance there.
    lowest: Option<usize>,
}

impl<C: KeptCodec> Finder<C> for Searches<C::Lane> {
    /// Searches from both ends are far quicker than from one on a graph without separators.
    const FEW_PAIRS: usize = if C::Lane::IS_OPAQUE { 1 } else { 4 };

    fn pair(
        &self,
        codec: &C,
        from: usize,
        to: usize,
        wants_path: bool,
        progress: &Progress<'_>,
    ) -> Result<(Value<C>, Vec<usize>), Error> {
        if const { !C::Lane::IS_OPAQUE } {
            return self.lists.search_pair(from, to, wants_path, progress);
        }
        let start = [(from, codec.lane().unit())];
        self.lists.search(
            start,
            None,
            |node, _| node == to,
            progress,
            |search| {
                codec.check_dropped_sums(&self.lists, search, Wanted::Targets(&[to]))?;
                let (value, mut path) = (search.distances()[to].clone(), Vec::new());
                if wants_path && C::Lane::is_better(&value, &codec.lane().none()) {
                    memory::extend(&mut path, search.ancestry(to))?;
                    path.reverse();
                }
                Ok((value, path))
            },
        )
    }

    /// Batches of sources, or else a search from each until it has settled all targets.
    fn table(
        &self,
        codec: &C,
        sources: &[usize],
        targets: &[usize],
        is_reversed: bool,
        progress: &Progress<'_>,
        sink: &ValueSink<'_, C>,
    ) -> Result<(), Error> {
        let lists = if is_reversed { self.lists.reversed(progress)? } else { &self.lists };
        let (lane, mut wanted) = (codec.lane(), Set::try_new(lists.edges.len())?);
        for &to in targets {
            bits::insert(&mut wanted, to);
        }
        let target_count = bits::count(&wanted);
        let countdown = || {
            let (wanted, mut left) = (&wanted, target_count);
            move |node: usize| {
                left -= usize::from(bits::contains(wanted, node));
                left == 0
            }
        };
        let new_row =
            || memory::filled(lane.none(), targets.len().next_multiple_of(C::Lane::WIDTH));
        let pick = |row: &mut [Value<C>], all: &[Value<C>]| {
            row.iter_mut().zip(targets).for_each(|(value, &to)| value.clone_from(&all[to]));
        };
        if const { C::Lane::HAS_BATCHES }
            && lists.write_rows_in_batches(sources, countdown(), progress, &|index, all| {
                let mut row = new_row()?;
                pick(&mut row, all);
                sink(index, &row)
            })?
        {
            return Ok(());
        }
        let workers = lists.workers_for(sources.len());
        lists.ensure_room_for_searches(workers.min(sources.len()))?;
        parallel::try_for_each(
            workers,
            sources.iter().enumerate(),
            new_row,
            |row, (index, &from)| {
                let mut is_last = countdown();
                lists.search(
                    [(from, lane.unit())],
                    None,
                    |node, _| is_last(node),
                    progress,
                    |search| {
                        pick(row, search.distances());
                        codec.check_dropped_sums(lists, search, Wanted::Targets(targets))
                    },
                )?;
                sink(index, row)
            },
        )
    }

    fn set_edges(&mut self, edges: &[(usize, usize, Value<C>)]) -> Result<(), Error> {
        for (from, to, value) in edges {
            self.lists.set_edge(*from, *to, value);
        }
        Ok(())
    }
}

impl<C: KeptCodec> Kept<C, Searches<C::Lane>> {
    fn read_tree(
        &self,
        search: &Search<C::Lane>,
        limit: Option<Limit<'_>>,
        distances: &mut dyn Distances,
    ) -> Result<Tree, Error> {
        let Self { codec, finder: Searches { lists, lowest } } = self;
        codec.check_dropped_sums(lists, search, Wanted::Within(limit))?;
        let (origin, mut nodes) = (lists.edges.len(), search.settled());
        let is_past = |&node: &u32| {
            limit.is_some_and(|limit| {
                codec.is_past(limit, node as usize, &search.distances()[node as usize])
            })
        };
        let mut past_limit = Vec::new();
        let is_signed = lowest.is_some() || codec.lookahead().is_some();
        if limit.is_some_and(|limit| is_signed || limit.upsets_order()) {
            past_limit = memory::filled(0, bits::words_for(nodes.len()))?;
            for position in (0..nodes.len()).filter(|&position| is_past(&nodes[position])) {
                bits::insert(&mut past_limit, position);
            }
        } else if nodes.last().is_some_and(is_past) {
            nodes = &nodes[..nodes.len() - 1];
        }

        let values =
            memory::collect(nodes.iter().map(|&node| search.distances()[node as usize].clone()))?;
        let overflows = |&(node, value): &(&u32, &Value<C>)| {
            !codec.fits(origin, *node as usize, value) && !is_past(node)
        };
        if codec.may_overflow()
            && let Some((&node, _)) = nodes.iter().zip(&values).find(overflows)
        {
            let to = node as usize;
            return Err(Error::overflow(search.ancestry(to).last().unwrap_or(to), to));
        }
        distances.reserve(nodes.len())?;
        codec.decode(origin, Targets::These(nodes), &values, distances);
        let parents = memory::collect(nodes.iter().map(|&node| search.parents()[node as usize]))?;
        Ok(Tree { nodes: memory::collect(nodes.iter().copied())?, parents, past_limit })
    }
}

impl<C: KeptCodec> Searcher for Kept<C, Searches<C::Lane>> {
    fn tree(
        &self,
        sources: &[usize],
        limit: Option<&dyn Weights>,
        distances: &mut dyn Distances,
    ) -> Result<Tree, Error> {
        let Self { codec, finder: Searches { lists, lowest } } = self;
        let starts = sources.iter().map(|&source| (source, codec.head_start(source)));
        let lowest = lowest.unwrap_or(0);
        let (limit, loose) = (limit.map(Limit::new), limit.map(Limit::loose));
        let reach = loose.and_then(|limit| codec.reach(limit, lowest));
        let unmet = loose.filter(|_| reach.is_none());
        let is_last = |_: usize, value: &Value<C>| {
            unmet.is_some_and(|limit| codec.is_past(limit, lowest, value))
        };
        lists.search(starts, reach, is_last, &Progress::default(), |search| {
            self.read_tree(search, limit, distances)
        })
    }

    fn parents(&self, root: usize) -> Result<Vec<u32>, Error> {
        let start = [(root, self.codec.lane().unit())];
        self.finder.lists.search(
            start,
            None,
            |_, _| false,
            &Progress::default(),
            |search| memory::collect(search.parents().iter().copied()),
        )
    }

    fn into_alternatives(
        self: Box<Self>,
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Alternatives>, Error> {
        if const { C::ROUNDS } {
            unreachable!("the ladder offers exact sums to a task that needs them");
        }
        Ok(Box::new(Kept { codec: self.codec, finder: self.finder.lists.simplified(progress)? }))
    }

    fn with_shortcuts(
        self: Box<Self>,
        skeleton: Arc<Skeleton>,
        progress: &Progress<'_>,
    ) -> Result<Box<dyn Routes>, Error> {
        if const { !C::Lane::IS_OPAQUE } {
            let finder =
                Shortcuts::new(self.codec.lane(), skeleton, &self.finder.lists.edges, progress)?;
            Ok(Box::new(Kept { codec: self.codec, finder }))
        } else {
            Ok(self)
        }
    }
}
