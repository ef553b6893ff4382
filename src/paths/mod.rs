//! What users call on a graph, with a file for each answer.
//!
//! [`all_pairs`], [`stream`], [`unbounded`] and [`widest`] each hand a task to the ladder in `lower`,
//! and get their rows through [`sink`]. [`routes`] walks a path through finished rows, [`hops`]
//! keeps first steps, and [`trees`] searches for those that the rows cannot tell. [`search`], [`router`],
//! [`ranked`] and [`ties`] keep a lane for later calls.

mod all_pairs;
mod audit;
mod display;
mod hops;
mod ranked;
mod reach;
#[cfg(feature = "serde")]
mod restore;
mod router;
mod routes;
mod row;
mod search;
mod search_tree;
mod shortest;
mod sink;
mod stream;
mod symmetry;
#[cfg(test)]
mod tests;
mod ties;
mod tiny;
mod trees;
mod unbounded;
mod update;
mod widest;

pub use all_pairs::{floyd_warshall, floyd_warshall_with_progress};
pub use ranked::Route;
pub use reach::{Reachability, transitive_closure};
pub use router::Router;
pub use row::Row;
pub use search_tree::SearchTree;
pub use shortest::ShortestPaths;
pub use unbounded::{Distance, PathsWithCycles, RowWithCycles, floyd_warshall_with_cycles};
pub use widest::{WidestPaths, widest_paths};
