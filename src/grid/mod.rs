//! `Grid`: storage, parsing and display.

mod display;
mod field;
mod lattice;
mod parse;
mod storage;
pub(crate) mod text;

pub use field::{DistanceField, GridRoute, Neighbors};
pub use lattice::{GridPath, Lattice, Move, Table, Traceback};
pub use storage::Grid;
