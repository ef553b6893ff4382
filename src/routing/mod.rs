//! The feature `routing`: answers for chosen nodes of a [`SparseGraph`](crate::SparseGraph).

mod alternatives;
mod bidirectional;
mod cch;
mod codec;
mod index;
mod lists;
pub(crate) mod network;
mod ranked;
pub(crate) mod router;
mod search;
mod search_tree;
#[cfg(test)]
mod tests;
mod ties;

pub use ranked::Route;
pub use router::Router;
pub(crate) use search::Networks;
pub use search_tree::SearchTree;
