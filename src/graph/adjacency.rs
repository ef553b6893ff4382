//! Read access to the edges of either kind of graph.

use super::Graph;
use crate::Error;
use crate::support::lists::Lists;
use crate::support::progress::Progress;
use crate::support::{bits, parallel};

/// A borrowed graph. Self-loops may occur in both forms, and parallel edges in the second.
pub(crate) enum Adjacency<'a, W> {
    Matrix(&'a Graph<W>),
    Lists(&'a Lists<W>),
}

impl<W> Clone for Adjacency<'_, W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for Adjacency<'_, W> {}

impl<'a, W> Adjacency<'a, W> {
    pub(crate) fn node_count(self) -> usize {
        match self {
            Self::Matrix(graph) => graph.node_count(),
            Self::Lists(lists) => lists.len(),
        }
    }

    pub(crate) fn edge_count(self) -> usize {
        match self {
            Self::Matrix(graph) => graph.edge_count(),
            Self::Lists(lists) => lists.entry_count(),
        }
    }

    pub(crate) fn out_degree(self, from: usize) -> usize {
        match self {
            Self::Matrix(graph) => graph.out_degree(from),
            Self::Lists(lists) => lists.get(from).len(),
        }
    }

    /// Folds over the `(to, weight)` of the edges that leave `from`.
    #[inline]
    pub(crate) fn fold_edges<A>(
        self,
        from: usize,
        start: A,
        mut step: impl FnMut(A, usize, &'a W) -> A,
    ) -> A {
        match self {
            Self::Matrix(graph) => {
                let (present, weights) = graph.row(from);
                bits::present(present, weights)
                    .fold(start, |state, (to, weight)| step(state, to, weight))
            }
            Self::Lists(lists) => lists
                .get(from)
                .iter()
                .fold(start, |state, (to, weight)| step(state, *to as usize, weight)),
        }
    }

    #[inline]
    pub(crate) fn for_each_edge(self, from: usize, mut visit: impl FnMut(usize, &'a W)) {
        self.fold_edges(from, (), |(), to, weight| visit(to, weight));
    }

    /// A successor of `from` that is not in `set`.
    pub(crate) fn successor_outside(self, from: usize, set: &[u64]) -> Option<usize> {
        match self {
            Self::Matrix(graph) => bits::difference(graph.row(from).0, set).next(),
            Self::Lists(lists) => lists
                .get(from)
                .iter()
                .map(|&(to, _)| to as usize)
                .find(|&to| !bits::contains(set, to)),
        }
    }

    /// Whether each node is known to have an edge to every other.
    pub(crate) fn is_complete(self) -> bool {
        let Self::Matrix(graph) = self else { return false };
        let size = graph.node_count();
        let loops = (0..size).filter(|&node| bits::contains(graph.row(node).0, node)).count();
        graph.edge_count() - loops == size * size - size
    }

    /// Folds over every `(from, to, weight)`, in parallel. The order of merging must not matter.
    pub(crate) fn summarise<A: Clone + Send + Sync>(
        self,
        progress: &Progress<'_>,
        empty: A,
        step: impl Fn(A, usize, usize, &'a W) -> A + Sync,
        merge: impl Fn(A, A) -> A,
    ) -> Result<A, Error>
    where
        W: Sync,
    {
        const ROWS_PER_JOB: usize = 64;
        let node_count = self.node_count();
        let mut parts = vec![empty.clone(); node_count.div_ceil(ROWS_PER_JOB)];
        let workers = parallel::workers_for(parallel::real(self.edge_count()));
        parallel::try_for_each(
            workers,
            parts.iter_mut().enumerate(),
            || (),
            |(), (index, part)| {
                *part = (index * ROWS_PER_JOB..node_count).take(ROWS_PER_JOB).fold(
                    empty.clone(),
                    |state, from| {
                        self.fold_edges(from, state, |state, to, weight| {
                            step(state, from, to, weight)
                        })
                    },
                );
                progress.advance(0.0)
            },
        )?;
        Ok(parts.into_iter().fold(empty, merge))
    }
}
