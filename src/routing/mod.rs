//! The feature `routing`: answers for chosen nodes of a [`SparseGraph`](crate::SparseGraph).

pub(crate) mod bidirectional;
mod cch;
pub(crate) mod network;
mod ranked;
pub(crate) mod router;
pub(crate) mod search;
mod search_tree;
pub(crate) mod ties;

pub use ranked::Route;
pub use router::Router;
pub use search_tree::SearchTree;
