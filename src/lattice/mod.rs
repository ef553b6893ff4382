//! The monotone sweep, and the path methods of `Grid`.
//!
//! `problem` is the public face. It calls `sweep`, which `wavefront` spreads over threads and `row`
//! carries out. `right_down` and `sum` are `Grid`'s methods on top, and `scan` is their fast path.

mod banded;
mod count;
mod merge;
mod moves;
mod problem;
mod right_down;
mod row;
mod scan;
mod sum;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod traceback;
mod wavefront;
mod weigh;

pub use moves::Move;
pub use problem::Lattice;
pub use table::Table;
pub use traceback::{GridPath, Traceback};
