//! `Grid`: storage, parsing and display.

mod display;
mod parse;
mod storage;

pub use storage::Grid;
