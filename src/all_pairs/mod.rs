//! The answers for all pairs, with a file for each.
//!
//! [`solve`], [`stream`], [`cycles`] and [`widest`] each hand a task to [`encode`](crate::encode), and get
//! their rows through [`sink`]. [`routes`] walks a path through finished rows, [`hops`] keeps first steps,
//! and [`trees`] searches for those that the rows cannot tell.

mod audit;
mod closure;
pub(crate) mod cycles;
mod display;
mod hops;
mod matrix;
mod named;
#[cfg(feature = "serde")]
mod restore;
mod routes;
mod row;
mod shortest;
mod sink;
pub(crate) mod small;
pub(crate) mod solve;
mod stream;
mod symmetry;
mod trees;
mod update;
pub(crate) mod widest;

pub use closure::{Reachability, transitive_closure};
pub use cycles::{Distance, PathsWithCycles, RowWithCycles, floyd_warshall_with_cycles};
pub use named::NamedPaths;
pub use row::Row;
pub use shortest::ShortestPaths;
pub use solve::{floyd_warshall, floyd_warshall_with_progress};
pub use widest::{WidestPaths, widest_paths};
