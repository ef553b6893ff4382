//! The feature `routing`: answers for chosen nodes of a [`SparseGraph`](crate::SparseGraph).
//!
//! A graph's first call puts it in a lane for good, as a [`network`] or, for more than one route between
//! two nodes, as its [`alternatives`]. The lane's [`codec`] then only decodes answers and admits edits.
//!
//! | Calls | From |
//! |---|---|
//! | [`search`], with its [`search_tree`] | The engine's search, or two of them that are [`bidirectional`] |
//! | [`router`] | A [`cch`], or else those searches |
//! | [`ranked`] | Yen's algorithm |
//! | [`ties`] | Brandes's algorithm |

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
