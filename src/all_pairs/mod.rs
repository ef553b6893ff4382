//! Paths between all pairs of nodes.
//!
//! [`shortest`], [`widest`] and [`reach`] are what users call. [`solve`] carries their weights into
//! a lane, once [`cycles`] has ruled out negative ones, and [`engine`] finds the rows. [`routes`]
//! walks a path through the finished rows.

mod cycles;
mod engine;
mod reach;
mod routes;
mod row;
mod shortest;
mod solve;
#[cfg(test)]
mod tests;
mod widest;

pub use engine::{Method, Plan};
pub use reach::{Reachability, transitive_closure};
pub use row::Row;
pub use shortest::{
    Distance, PathsWithCycles, ShortestPaths, floyd_warshall, floyd_warshall_with_cycles,
    floyd_warshall_with_progress,
};
pub use widest::{WidestPaths, widest_paths};
