//! Read access to the edges of either kind of graph.

use super::Graph;
use crate::bits;

/// Lists of `(node, value)`, packed end to end.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    /// List `i` is `entries[starts[i]..starts[i + 1]]`.
    starts: Vec<usize>,
    entries: Vec<(u32, T)>,
}

impl<T> Lists<T> {
    pub(crate) fn new() -> Self {
        Self { starts: vec![0], entries: Vec::new() }
    }

    /// Groups `edges` by their first node, keeping their order.
    pub(crate) fn from_edges(node_count: usize, edges: Vec<(u32, u32, T)>, filler: &T) -> Self
    where
        T: Clone,
    {
        let mut starts = vec![0; node_count + 1];
        for &(from, ..) in &edges {
            starts[from as usize] += 1;
        }
        for node in 0..node_count {
            starts[node + 1] += starts[node];
        }
        let mut entries = vec![(0, filler.clone()); edges.len()];
        for (from, to, value) in edges.into_iter().rev() {
            starts[from as usize] -= 1;
            entries[starts[from as usize]] = (to, value);
        }
        Self { starts, entries }
    }

    /// A node as it is stored.
    #[inline]
    #[allow(clippy::cast_possible_truncation, reason = "both node limits are below 2^32")]
    pub(crate) fn id(node: usize) -> u32 {
        node as u32
    }

    pub(crate) fn push(&mut self, list: impl IntoIterator<Item = (u32, T)>) {
        self.entries.extend(list);
        self.starts.push(self.entries.len());
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &[(u32, T)] {
        &self.entries[self.starts[index]..self.starts[index + 1]]
    }

    pub(crate) fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub(crate) fn entry_count(&self) -> usize {
        self.entries.len()
    }
}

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
            Self::Matrix(graph) => bits::count(graph.row(from).0),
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
                bits::fold_present(present, weights, start, step)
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
}
