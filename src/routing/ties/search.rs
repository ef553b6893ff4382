//! [`Ties`]: all edges on best paths from one source, of which a search keeps only a tree.

use super::graph::TieGraph;
use crate::Error;
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::routing::codec::{RoutingCodec, Wanted};
use crate::support::bits::Ones;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::progress::Progress;

pub(crate) struct Ties<'a, C, L: Lane> {
    graph: &'a SearchLists<L>,
    codec: &'a C,
    /// The graph without its values if they are all this one, which halves what a search reads.
    uniform: Option<(&'a Lists<()>, &'a L::Value)>,
    search: Search<L>,
    /// The edges that were no worse than any before them, each with its sum.
    offers: Vec<(u32, u32, L::Value)>,
    pub(crate) found: TieGraph,
}

impl<'a, C: RoutingCodec<Lane = L>, L: Lane> Ties<'a, C, L> {
    /// The graph must be [simple](SearchLists::simplify).
    pub(crate) fn new(
        graph: &'a SearchLists<L>,
        codec: &'a C,
        uniform: Option<(&'a Lists<()>, &'a L::Value)>,
        spare: Option<TieGraph>,
    ) -> Result<Self, Error> {
        Ok(Self {
            graph,
            codec,
            uniform,
            search: graph.take_search()?,
            offers: Vec::new(),
            found: spare.map_or_else(|| TieGraph::new(graph.edges.len()), Ok)?,
        })
    }

    /// Leaves its search for the next call, and returns its other buffer.
    pub(crate) fn give_back(self) -> TieGraph {
        self.graph.spares.put(self.search);
        self.found
    }

    /// Those that the source reaches, itself first.
    pub(super) fn nodes(&self) -> &[u32] {
        self.search.settled()
    }

    /// Finds the ties on the way to a target, or to all nodes.
    pub(crate) fn find(
        &mut self,
        source: usize,
        target: Option<usize>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let (graph, codec) = (self.graph, self.codec);
        self.found.clear();
        if codec.has_exact_ties() {
            self.search.start(source, graph.lane.unit());
            match self.uniform {
                Some((heads, step)) if const { L::IS_VECTOR } => {
                    self.search_with_offers(heads, |()| step, target, progress)
                }
                _ => self.search_with_offers(&graph.edges, |value| value, target, progress),
            }?;
            self.found.note_turns(self.search.settled());
            self.keep_best_offers(id(source))?;
        } else {
            // Past the target, a tied step could still lead back toward it, but not across a gap.
            let mut farthest = None;
            let mut is_last = |node: usize, distance: &L::Value| {
                let is_last =
                    farthest.as_ref().is_some_and(|before| codec.is_gap(before, distance));
                farthest = (farthest.is_some() || Some(node) == target).then(|| distance.clone());
                is_last
            };
            let is_last = target.and(Some(&mut is_last as _));
            graph.explore(&mut self.search, &graph.source(source), None, is_last, progress)?;
            let wanted =
                target.map_or(Wanted::Within(None), |_| Wanted::Targets(target.as_slice()));
            codec.check_dropped_sums(graph, &self.search, wanted)?;
            self.found.note_turns(self.search.settled());
            codec.append_ties(graph, &self.search, &mut self.found, progress)?;
            self.found.edges.retain(|&(_, to)| to != id(source));
        }
        if let Some(target) = target {
            self.found.keep_toward(id(target), self.search.settled())?;
        }
        self.found.sort()
    }

    fn keep_best_offers(&mut self, source: u32) -> Result<(), Error> {
        let (distances, edges) = (self.search.distances(), &mut self.found.edges);
        memory::extend(edges, std::iter::repeat_n((0, 0), self.offers.len()))?;
        let mut count = 0;
        for (from, to, sum) in self.offers.drain(..) {
            edges[count] = (from, to);
            count +=
                usize::from(L::ties(&sum, &distances[to as usize])) & usize::from(to != source);
        }
        edges.truncate(count);
        Ok(())
    }

    /// Most edges lose at once, so only the others need a second look.
    #[inline(never)]
    fn search_with_offers<V>(
        &mut self,
        lists: &'a Lists<V>,
        value_of: impl Fn(&'a V) -> &'a L::Value,
        target: Option<usize>,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let Self { graph, search, offers, .. } = self;
        let (lane, mut ticker) = (graph.lane, progress.ticker());
        while let Some(from) = search.settle() {
            let (distances, edges) = (search.distances(), lists.get(from));
            let start = distances[from].clone();
            // A node as far as the target may still lead to it.
            if target.is_some_and(|target| L::is_better(&distances[target], &start)) {
                break;
            }
            memory::reserve(offers, edges.len())?;
            for edges in edges.chunks(64) {
                let distances = search.distances();
                let picked = lane.specialize(
                    #[inline(always)]
                    |lane| {
                        pick(edges, |to, value| {
                            !L::is_better(&distances[to], &lane.combine(&start, value_of(value)))
                        })
                    },
                );
                for place in picked {
                    let (to, value) = &edges[place];
                    let sum = lane.combine(&start, value_of(value));
                    offers.push((id(from), *to, sum.clone()));
                    if search.offer(from, *to as usize, sum) {
                        lists.prefetch(*to as usize);
                    }
                }
            }
            ticker.tick(1 + edges.len())?;
        }
        Ok(())
    }
}

/// The places of the edges that are `wanted`, of 1 to 64. Whether one is cannot be foreseen, so nothing branches on it.
#[inline(always)]
fn pick<'a, V>(edges: &'a [(u32, V)], wanted: impl Fn(usize, &'a V) -> bool) -> Ones {
    let picked = edges
        .iter()
        .fold(0, |word: u64, (to, value)| 2 * word + u64::from(wanted(*to as usize, value)));
    Ones::of(picked.reverse_bits() >> (64 - edges.len()))
}
