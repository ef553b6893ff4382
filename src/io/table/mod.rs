//! Square tables, with or without the nodes' names above and to the left.

mod guard;
mod read;
mod shape;
mod write;

pub(super) use read::read;
pub(super) use shape::TableShape;
pub use write::{write_table, write_table_between};
