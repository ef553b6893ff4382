//! Exact, fast all-pairs shortest paths on graphs and monotone path DP on grids.

mod bits;
mod cycles;
mod engine;
mod error;
mod graph;
mod grid;
#[cfg(feature = "io")]
pub mod io;
mod kernel;
mod lattice;
mod lists;
mod memory;
mod named;
mod parallel;
mod progress;
mod reach;
mod routes;
mod row;
mod shortest;
mod solve;
#[cfg(feature = "serde")]
mod stored;
mod weight;
mod widest;

pub use engine::{Method, Plan};
pub use error::{Error, Place};
pub use graph::{Graph, SparseGraph};
pub use grid::*;
pub use lattice::*;
pub use named::*;
pub use reach::{Reachability, transitive_closure};
pub use row::Row;
pub use shortest::{
    Distance, PathsWithCycles, ShortestPaths, floyd_warshall, floyd_warshall_with_cycles,
    floyd_warshall_with_progress,
};
pub use weight::{Checked, Floating, Weight};
pub use widest::{WidestPaths, widest_paths};
