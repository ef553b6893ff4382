//! The sweep that answers every question about a [`Lattice`], and the path methods of `Grid`.
//!
//! From the outside in:
//!
//! - `problem` has the public trait, whose methods start a `sweep`.
//! - `wavefront` cuts the lattice into tiles, and spreads them over threads.
//! - `tile` takes the rows of one tile in turn, and holds the latest of them as `segment`s.
//! - `row` computes a row. It hands long stretches of ordinary cells to the fast loops in `run`.
//! - `narrow` is a shortcut past `row`, for rows that are too short to pay for its bookkeeping.
//! - `cell` merges the paths into one cell, by a rule from `merge`.
//!
//! `traceback` and `stages` recover a path, and `count` and `table` give the other answers. `right_down` has the
//! methods of `Grid`. Their sums try the kernel in `scan` first, and otherwise run the sweep in `sum`.

mod banded;
mod cell;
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
mod stages;
mod sum;
mod sweep;
mod table;
#[cfg(test)]
mod tests;
mod tile;
mod traceback;
mod wavefront;
mod weigh;

pub use moves::Move;
pub use problem::Lattice;
pub use table::Table;
pub use traceback::{GridPath, Traceback};
