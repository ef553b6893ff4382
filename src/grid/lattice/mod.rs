//! The monotone sweep, and the path methods of `Grid`.
//!
//! `problem` is the public face. It calls `sweep`, which `wavefront` spreads over threads and `row`
//! carries out, by `cell` or by `run`, or in one go if it is `narrow`. `traceback` and `checkpoints` recover a path.
//! `right_down` and `sum` are `Grid`'s methods on top, and `scan` is their fast path.

mod banded;
mod cell;
mod checkpoints;
mod count;
mod merge;
mod moves;
mod narrow;
mod problem;
mod right_down;
mod row;
mod run;
mod scan;
mod segment;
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
