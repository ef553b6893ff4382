//! The tree of best paths from some sources of a [`LaneNetwork`].

use super::LaneNetwork;
use crate::Error;
use crate::encode::codec::{Targets, Value};
use crate::engine::Search;
use crate::routing::codec::{Limit, RoutingCodec, Wanted};
use crate::support::lists::id;
use crate::support::progress::Progress;
use crate::support::{bits, memory};
use crate::weight::erased::{Distances, Weights};

/// What a search has settled.
#[derive(Clone)]
pub(crate) struct Settled {
    /// Each after its parent.
    pub(crate) nodes: Vec<u32>,
    /// One for each of the nodes. A source is its own.
    pub(crate) parents: Vec<u32>,
    /// The place of the edge to each of the nodes, in the list of its parent.
    pub(crate) places: Vec<u32>,
    /// The positions of the nodes that are past the limit, and are there only because one within
    /// it may follow. It is empty where that cannot happen.
    pub(crate) past_limit: Vec<u64>,
}

impl<C: RoutingCodec> LaneNetwork<C> {
    pub(super) fn grow_tree(
        &self,
        sources: &[usize],
        limit: Option<&dyn Weights>,
        distances: &mut dyn Distances,
    ) -> Result<Settled, Error> {
        let (codec, lowest) = (&self.codec, self.lowest.unwrap_or(0));
        let starts =
            memory::collect(sources.iter().map(|&source| (id(source), codec.head_start(source))))?;
        let (limit, loose) = (limit.map(Limit::new), limit.map(Limit::loose));
        let reach = loose.and_then(|limit| codec.reach(limit, lowest));
        let mut is_last = loose
            .filter(|_| reach.is_none())
            .map(|limit| move |_: usize, value: &Value<C>| codec.is_past(limit, lowest, value));
        let is_last = is_last.as_mut().map(|is_last| is_last as _);
        self.lists().forward.search(&starts, reach, is_last, &Progress::default(), |search| {
            self.read_tree(search, limit, distances)
        })
    }

    fn read_tree(
        &self,
        search: &Search<C::Lane>,
        limit: Option<Limit<'_>>,
        distances: &mut dyn Distances,
    ) -> Result<Settled, Error> {
        let (codec, lists) = (&self.codec, &self.lists().forward);
        codec.check_dropped_sums(lists, search, Wanted::Within(limit))?;
        let (origin, mut nodes) = (lists.edges.len(), search.settled());
        let is_past = |&node: &u32| {
            limit.is_some_and(|limit| {
                codec.is_past(limit, node as usize, &search.distances()[node as usize])
            })
        };
        let mut past_limit = Vec::new();
        let is_signed = self.lowest.is_some() || codec.lookahead().is_some();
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
        let of_nodes = |all: &[u32]| memory::collect(nodes.iter().map(|&node| all[node as usize]));
        let (parents, places) = (of_nodes(search.parents())?, of_nodes(search.places())?);
        Ok(Settled { nodes: memory::collect(nodes.iter().copied())?, parents, places, past_limit })
    }
}
