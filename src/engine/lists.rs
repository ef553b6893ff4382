//! A graph that is kept for searches: for a few sources, or where elimination cannot shrink it.

use super::cost::search_nanos;
use super::search::Lookahead;
use super::{Edges, Search, Sink, Stop};
use crate::Error;
use crate::kernel::Lane;
use crate::support::lists::Lists;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;
use crate::support::{memory, order};

/// [`SearchLists`] of any lane.
pub(crate) trait Searchable: Send + Sync {
    /// For each node that `root` reaches, the one before it on a best path. No node is its own
    /// ancestor, except that the root is its own parent.
    fn parents(&self, root: usize) -> Result<Vec<u32>, Error>;
}

pub(super) struct SearchLists<L: Lane> {
    lane: L,
    edges: Lists<L::Value>,
    lookahead: Option<Lookahead<L::Value>>,
}

impl<L: Lane> SearchLists<L> {
    pub(super) fn new(
        lane: L,
        graph: &dyn Edges<L::Value>,
        lookahead: Option<&[L::Value]>,
        progress: &Progress<'_>,
    ) -> Result<Self, Error> {
        let (nodes, mut ticker) = (0..graph.node_count(), progress.ticker());
        let edge_count = nodes.clone().map(|from| graph.out_degree(from)).sum();
        let mut edges = Lists::with_capacity(nodes.len(), edge_count)?;
        for from in nodes {
            edges.push_with(|entries| graph.append_edges(from, entries))?;
            ticker.tick(1 + edges.get(from).len())?;
        }
        let prepare = |onward: &[L::Value]| -> Result<_, Error> {
            let ranks = order::component_ranks(&edges.without_values()?, progress)?;
            Ok(Lookahead { onward: memory::collect(onward.iter().cloned())?, ranks })
        };
        let lookahead = lookahead.map(prepare).transpose()?;
        Ok(Self { lane, edges, lookahead })
    }

    pub(super) fn write_rows(
        &self,
        sources: &[usize],
        sink: &Sink<'_, L::Value>,
        progress: &Progress<'_>,
    ) -> Result<(), Stop> {
        let nanos = search_nanos::<L>(self.edges.len(), self.edges.entry_count());
        progress.expect(real(sources.len()));
        parallel::try_for_each(
            parallel::workers_for(real(sources.len()) * nanos),
            sources.iter().enumerate(),
            || Ok(Search::new(self.lane, self.edges.len(), self.lookahead.as_ref())?),
            |search, (index, &source)| {
                self.explore(search, source, progress)?;
                sink(index, search.distances())?;
                Ok(progress.advance(1.0)?)
            },
        )
    }

    fn explore(
        &self,
        search: &mut Search<'_, L>,
        source: usize,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let mut ticker = progress.ticker();
        search.start([source]);
        while let Some(node) = search.settle() {
            search.relax(node, self.edges.get(node));
            ticker.tick(1 + self.edges.get(node).len())?;
        }
        search.add_up_along_tree(source, &self.edges)
    }
}

impl<L: Lane> Searchable for SearchLists<L> {
    fn parents(&self, root: usize) -> Result<Vec<u32>, Error> {
        let mut search = Search::new(self.lane, self.edges.len(), self.lookahead.as_ref())?;
        self.explore(&mut search, root, &Progress::default())?;
        Ok(search.parents())
    }
}
