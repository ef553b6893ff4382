//! How the calls on a sparse graph know its nodes: by number, or by label.

use std::fmt::Debug;
use std::hash::Hash;

use super::{Labels, check_node};
use crate::Error;
use crate::support::memory;

/// The [`Naming`] of nodes that are just `0..node_count`.
///
/// ```
/// use gridpaths::{Numbers, SparseGraph};
///
/// let graph: SparseGraph<u32, Numbers> = SparseGraph::from_edges(2, [(0, 1, 4)])?;
/// assert_eq!(graph.path(0, 1)?, Some(vec![0, 1]));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers;

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Numbers {}

    impl<L> Sealed for super::Labels<L> {}
}

/// What a [`SparseGraph`](crate::SparseGraph) calls its nodes: [`Numbers`] or [`Labels`].
///
/// The graph hands it on to its searches and its router. Their calls are the same for both.
///
/// | | `Numbers` | `Labels<L>` |
/// |---|---|---|
/// | A call takes | `usize` | `L` or `&L`, and `&str` for a `String` |
/// | A route holds | `usize` | `L` |
/// | An error prints | numbers | labels |
/// | A lookup in a [`SearchTree`](crate::SearchTree) gives | `T`, or panics on a bad node | `Result<T, Error>` |
///
/// ```
/// use gridpaths::SparseGraph;
///
/// let numbered = SparseGraph::from_edges(2, [(0, 1, 56)])?;
/// assert_eq!(numbered.router()?.path(0, 1)?, Some(vec![0, 1]));
///
/// let named = numbered.with_labels(["Zurich", "Bern"])?;
/// assert_eq!(named.router()?.path("Zurich", "Bern")?, Some(vec!["Zurich", "Bern"]));
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub trait Naming: sealed::Sealed {
    /// A node in an answer.
    type Node;

    /// The outcome of a lookup that only a bad node can fail.
    type Lookup<T>;

    #[doc(hidden)]
    fn name(&self, node: usize) -> Self::Node;

    #[doc(hidden)]
    fn explain(&self, error: Error) -> Error;

    #[doc(hidden)]
    #[track_caller]
    fn lookup<T>(outcome: Result<T, Error>) -> Self::Lookup<T>;
}

/// A [`Naming`] that finds a node by a `K`. See there for the keys and an example.
#[diagnostic::on_unimplemented(
    message = "`{K}` does not name a node of a graph with `{Self}`",
    note = "a node is a `usize`, or else a label; the labels of a file are strings, also if they look like numbers"
)]
pub trait Finds<K>: Naming {
    #[doc(hidden)]
    fn number(&self, key: &K, node_count: usize) -> Result<usize, Error>;
}

/// [`Finds`] as a bound on the key, so that a call can have another type to be named, and only that.
pub trait Key<N> {
    fn number(&self, naming: &N, node_count: usize) -> Result<usize, Error>;
}

impl<K, N: Finds<K>> Key<N> for K {
    fn number(&self, naming: &N, node_count: usize) -> Result<usize, Error> {
        naming.number(self, node_count)
    }
}

impl Naming for Numbers {
    type Node = usize;
    type Lookup<T> = T;

    #[inline]
    fn name(&self, node: usize) -> usize {
        node
    }

    #[inline]
    fn explain(&self, error: Error) -> Error {
        error
    }

    #[inline]
    fn lookup<T>(outcome: Result<T, Error>) -> T {
        match outcome {
            Ok(answer) => answer,
            Err(error) => panic!("{error}"),
        }
    }
}

impl Finds<usize> for Numbers {
    #[inline]
    fn number(&self, &node: &usize, node_count: usize) -> Result<usize, Error> {
        check_node(node, node_count).map(|()| node)
    }
}

impl<L: Clone + Debug> Naming for Labels<L> {
    type Node = L;
    type Lookup<T> = Result<T, Error>;

    fn name(&self, node: usize) -> L {
        self[node].clone()
    }

    fn explain(&self, error: Error) -> Error {
        error.with_labels(self)
    }

    fn lookup<T>(outcome: Result<T, Error>) -> Result<T, Error> {
        outcome
    }
}

impl<L: Hash + Eq + Clone + Debug> Finds<L> for Labels<L> {
    fn number(&self, label: &L, _: usize) -> Result<usize, Error> {
        self.node(label)
    }
}

impl<L: Hash + Eq + Clone + Debug> Finds<&L> for Labels<L> {
    fn number(&self, label: &&L, _: usize) -> Result<usize, Error> {
        self.node(*label)
    }
}

impl Finds<&str> for Labels<String> {
    fn number(&self, label: &&str, _: usize) -> Result<usize, Error> {
        self.node(*label)
    }
}

impl Finds<&&str> for Labels<String> {
    fn number(&self, label: &&&str, _: usize) -> Result<usize, Error> {
        self.node(**label)
    }
}

/// The numbers of a pair of nodes.
#[inline]
pub(crate) fn ends<A, B, N: Finds<A> + Finds<B>>(
    naming: &N,
    from: &A,
    to: &B,
    node_count: usize,
) -> Result<(usize, usize), Error> {
    Ok((naming.number(from, node_count)?, naming.number(to, node_count)?))
}

/// The numbers of some nodes.
pub(crate) fn numbers<K, N: Finds<K>>(
    naming: &N,
    keys: impl IntoIterator<Item = impl std::borrow::Borrow<K>>,
    node_count: usize,
) -> Result<Vec<usize>, Error> {
    let mut nodes = Vec::new();
    for key in keys {
        memory::push(&mut nodes, naming.number(key.borrow(), node_count)?)?;
    }
    Ok(nodes)
}

/// A route as the user knows it. An empty one is none.
pub(crate) fn named_path<N: Naming>(
    naming: &N,
    path: &[usize],
) -> Result<Option<Vec<N::Node>>, Error> {
    let names = memory::collect_owning(path.iter().map(|&node| naming.name(node)))?;
    Ok((!path.is_empty()).then_some(names))
}
