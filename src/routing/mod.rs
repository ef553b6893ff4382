//! The feature `routing`: answers for chosen nodes of a [`SparseGraph`](crate::SparseGraph).
//!
//! A graph's first call copies it into one lane, and keeps the copy for later calls. That is a [`network`],
//! or for answers with more than one route between two nodes, its [`alternatives`]. From then on, the
//! lane's [`codec`] only decodes answers, and encodes the weights of edits.
//!
//! | Calls | From |
//! |---|---|
//! | [`search`], with its [`search_tree`] | The engine's search. A pair is searched from both ends. |
//! | [`router`] | A [`cch`], or else those searches |
//! | [`ranked`] | Yen's algorithm |
//! | [`ties`] | Brandes's algorithm |

mod alternatives;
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
