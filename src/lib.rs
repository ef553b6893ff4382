//! Exact, fast all-pairs shortest paths on graphs and monotone path DP on grids.

mod bits;
mod error;
mod graph;
mod grid;
#[cfg(feature = "io")]
pub mod io;
mod kernel;
mod lattice;
mod memory;
mod named;
mod parallel;
#[cfg(feature = "serde")]
mod stored;
mod weight;

pub use error::{Error, Place};
pub use graph::{Graph, SparseGraph};
pub use grid::*;
pub use lattice::*;
pub use named::*;
pub use weight::{Checked, Floating, Weight};
