//! How calls identify the nodes of a graph: by number, or by label.

use std::borrow::Cow;
use std::fmt::Debug;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use super::{Labels, check_node};
use crate::Error;
use crate::support::memory;

/// The [`Naming`] of nodes that are just `0..node_count`.
///
/// ```
/// # #[cfg(feature = "routing")] {
/// use gridpaths::{Numbers, SparseGraph};
///
/// let graph: SparseGraph<u32, Numbers> = SparseGraph::from_edges(2, [(0, 1, 4)])?;
/// assert_eq!(graph.path(0, 1)?, Some(vec![0, 1]));
/// # }
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers;

mod sealed {
    pub trait Sealed {}

    impl Sealed for super::Numbers {}

    impl<L> Sealed for super::Labels<L> {}

    /// `Key` is sealed because an impl in another crate could return a node number that is out of range.
    pub trait SealedKey<N> {}

    impl<K, N: super::Finds<K>> SealedKey<N> for K {}
}

/// What a [`SparseGraph`](crate::SparseGraph) calls its nodes: [`Numbers`] or [`Labels`].
///
/// A graph's search trees and its router use the same naming as the graph. They have the same methods with
/// either naming, and differ as follows:
///
/// | | `Numbers` | `Labels<L>` |
/// |---|---|---|
/// | A call takes a [`Key`] | `usize` | `L` |
/// | A route holds | `usize` | `L` |
/// | An error prints | numbers | labels |
/// | A lookup in a finished result gives | `T` | `Result<T, Error>` |
///
/// ```
/// # #[cfg(feature = "routing")] {
/// use gridpaths::SparseGraph;
///
/// let numbered = SparseGraph::from_edges(2, [(0, 1, 56)])?;
/// assert_eq!(numbered.router()?.path(0, 1)?, Some(vec![0, 1]));
///
/// let named = numbered.with_labels(["Zurich", "Bern"])?;
/// assert_eq!(named.router()?.path("Zurich", "Bern")?, Some(vec!["Zurich", "Bern"]));
/// # }
/// # Ok::<(), gridpaths::Error>(())
/// ```
pub trait Naming: sealed::Sealed {
    /// A node in an answer.
    type Node;

    /// What a lookup returns if it can fail only on a bad node: `T` for numbers, and a `Result` for labels.
    type Lookup<T>;

    #[doc(hidden)]
    fn name(&self, node: usize) -> Self::Node;

    #[doc(hidden)]
    fn explain(&self, error: Error) -> Error;

    #[doc(hidden)]
    #[track_caller]
    fn lookup<T>(outcome: Result<T, Error>) -> Self::Lookup<T>;
}

/// A value that identifies a node: a number or a label. `N` is the graph's [`Naming`].
///
/// Every call on a graph or result that can have labels takes its nodes as keys. A [`Graph`](crate::Graph)
/// has only numbers, so it and its distances take a plain `usize`.
///
/// | Nodes | Keys, each also by reference |
/// |---|---|
/// | [`Numbers`] | `usize` |
/// | [`Labels<L>`] | `L` and `&L`; `&str` and `&String` for any string type; `&[T]` for a `Vec<T>`; `&Path` for a `PathBuf` |
///
/// To edit a graph of `&'static str` labels using a string that is not `'static`, pass a `&String`.
///
/// Generic code needs a bound for each form of key that it uses: `for<'a> &'a K: Key<N>` to pass a key by
/// reference, and `N::Node: Key<N>` to pass a node taken from a route.
///
/// If a key matches no node, a call that returns a `Result` gives [`Error::NodeOutOfRange`] or
/// [`Error::UnknownLabel`]. Every call that takes a label returns a `Result`. A call that takes a number and
/// has no other way to fail returns a plain value, and panics as indexing a slice does.
///
/// ```
/// use gridpaths::{Error, Key, Naming, SparseGraph};
///
/// fn is_one_way<N: Naming>(graph: &SparseGraph<u32, N>, a: impl Key<N> + Copy, b: impl Key<N> + Copy) -> Result<bool, Error> {
///     Ok(graph.edge(a, b)?.is_some() != graph.edge(b, a)?.is_some())
/// }
///
/// let numbered = SparseGraph::from_edges(2, [(0, 1, 56)])?;
/// assert!(is_one_way(&numbered, 0, 1)?);
/// assert!(is_one_way(&numbered.with_labels(["Zurich", "Bern"])?, "Zurich", "Bern")?);
/// # Ok::<(), Error>(())
/// ```
pub trait Key<N>: sealed::SealedKey<N> {
    #[doc(hidden)]
    fn number(&self, naming: &N, node_count: usize) -> Result<usize, Error>;
}

/// The converse of [`Key`]: `N: Finds<K>` gives `K: Key<N>`. The impls are on this trait so that the compiler
/// can infer the type of a literal key.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{K}` does not name a node of a graph with `{Self}`",
    note = "a node is a `usize`, or else a label; the labels of a file are strings, also if they look like numbers"
)]
pub trait Finds<K>: Naming {
    fn find_key(&self, key: &K, node_count: usize) -> Result<usize, Error>;
}

impl<K, N: Finds<K>> Key<N> for K {
    #[inline]
    fn number(&self, naming: &N, node_count: usize) -> Result<usize, Error> {
        naming.find_key(self, node_count)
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
    fn find_key(&self, &node: &usize, node_count: usize) -> Result<usize, Error> {
        check_node(node, node_count).map(|()| node)
    }
}

impl Finds<&usize> for Numbers {
    #[inline]
    fn find_key(&self, node: &&usize, node_count: usize) -> Result<usize, Error> {
        self.find_key(*node, node_count)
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
    fn find_key(&self, label: &L, _: usize) -> Result<usize, Error> {
        self.node(label)
    }
}

/// Implements `Finds` for the borrowed forms of labels, one by one. A blanket impl over `Borrow` would
/// overlap with the impl for the label itself.
macro_rules! borrowed_keys {
    (@one [$($item:ident)?] $key:ty, $borrowed:ty, $label:ty) => {
        impl$(<$item: Hash + Eq + Clone + Debug>)? Finds<$key> for Labels<$label> {
            fn find_key(&self, label: &$key, _: usize) -> Result<usize, Error> {
                self.node::<$borrowed>(label)
            }
        }
    };
    ($($borrowed:ty => $label:ty $(, any $item:ident)?;)*) => {$(
        borrowed_keys!(@one [$($item)?] &$borrowed, $borrowed, $label);
        borrowed_keys!(@one [$($item)?] &&$borrowed, $borrowed, $label);
    )*};
}

borrowed_keys! {
    L => L, any L;
    [T] => Vec<T>, any T;
    str => String;
    str => Box<str>;
    str => Rc<str>;
    str => Arc<str>;
    str => Cow<'_, str>;
    Path => PathBuf;
}

borrowed_keys!(@one [] &String, str, &str);
borrowed_keys!(@one [] &String, str, Box<str>);
borrowed_keys!(@one [] &String, str, Rc<str>);
borrowed_keys!(@one [] &String, str, Arc<str>);
borrowed_keys!(@one [] &String, str, Cow<'_, str>);

/// Runs a call on the numbers of two nodes, and has its error name nodes as the user does.
#[inline]
pub(crate) fn between<N: Naming, T>(
    naming: &N,
    node_count: usize,
    from: &impl Key<N>,
    to: &impl Key<N>,
    call: impl FnOnce(usize, usize) -> Result<T, Error>,
) -> Result<T, Error> {
    let (from, to) = (from.number(naming, node_count)?, to.number(naming, node_count)?);
    call(from, to).map_err(|error| naming.explain(error))
}

/// The numbers of some nodes.
pub(crate) fn numbers<N>(
    naming: &N,
    keys: impl IntoIterator<Item = impl Key<N>>,
    node_count: usize,
) -> Result<Vec<usize>, Error> {
    let mut nodes = Vec::new();
    for key in keys {
        memory::push(&mut nodes, key.number(naming, node_count)?)?;
    }
    Ok(nodes)
}

/// Converts a route of node numbers to the graph's naming. An empty route means no path, and gives `None`.
pub(crate) fn named_path<N: Naming>(
    naming: &N,
    path: &[usize],
) -> Result<Option<Vec<N::Node>>, Error> {
    let names = memory::collect_owning(path.iter().map(|&node| naming.name(node)))?;
    Ok((!path.is_empty()).then_some(names))
}
