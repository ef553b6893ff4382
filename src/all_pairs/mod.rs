//! The public all-pairs calls and their result types.
//!
//! [`solve`], [`stream`], [`cycles`] and [`widest`] each pass a task to [`encode`](crate::encode), and
//! receive the finished rows of distances through [`sink`]. Routes are derived from those rows on demand:
//! [`routes`] walks one path, [`hops`] caches next hops, and [`trees`] searches for the routes that rounding
//! makes impossible to derive.
//!
//! A *direct* edge is an edge that is itself a shortest path. Routes are made of direct edges.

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
