//! The graph types that users build, and [`Adjacency`], through which the solvers read all of them.

mod adjacency;
pub(crate) mod components;
mod edge_numbers;
mod labels;
mod matrix;
mod named;
mod naming;
mod sparse;
mod widths;

pub(crate) use adjacency::{Adjacency, Shape};
pub(crate) use edge_numbers::EdgeNumbers;
pub use labels::Labels;
pub use matrix::Graph;
pub use named::NamedGraph;
pub use naming::{Finds, Key, Naming, Numbers};
pub(crate) use naming::{between, named_path, numbers};
pub use sparse::SparseGraph;

use crate::weight::layout::{Validity, validity};
use crate::{Error, Place, Weight};

pub(crate) fn check_node(node: usize, node_count: usize) -> Result<(), Error> {
    if node < node_count { Ok(()) } else { Err(Error::NodeOutOfRange { node, node_count }) }
}

/// Checks an edge about to be added, and says whether it is one: positive infinity is not.
pub(crate) fn check_edge<W: Weight>(
    node_count: usize,
    from: usize,
    to: usize,
    weight: &W,
) -> Result<bool, Error> {
    check_node(from, node_count)?;
    check_node(to, node_count)?;
    match validity(weight) {
        Validity::Finite => Ok(true),
        Validity::Infinite => Ok(false),
        Validity::Invalid => Err(Error::invalid_weight(Place::Edge { from, to })),
    }
}

/// The weight that counts, of some parallel edges.
pub(crate) fn lightest<'a, W: Weight>(parallel: impl Iterator<Item = &'a W>) -> Option<W> {
    parallel.reduce(|held, weight| if weight < held { weight } else { held }).cloned()
}

/// Panics, as a slice does, when a lookup names a node that is not there.
#[inline]
#[track_caller]
pub(crate) fn assert_node(node: usize, node_count: usize) {
    assert!(node < node_count, "{}", Error::NodeOutOfRange { node, node_count });
}

/// Advice that is appended to the error message when a graph is too large for n² memory.
pub(crate) const USE_SPARSE: &str = " (a SparseGraph needs no matrix)";

/// Refuses a graph past its type's node limit, or one whose `bytes` cannot be allocated.
fn check_size(node_count: usize, limit: usize, bytes: u128, advice: &str) -> Result<(), Error> {
    if node_count > limit {
        let what = format!("a graph of {node_count} nodes, past the limit of {limit}{advice},");
        return Err(Error::TooLarge { what, bytes });
    }
    crate::support::memory::ensure(bytes, || format!("a graph of {node_count} nodes{advice}"))
}
