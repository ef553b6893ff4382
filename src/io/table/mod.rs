//! Square tables, with or without the nodes' names above and to the left.

mod cells;
mod guard;
mod layout;
mod read;
mod write;

pub(super) use layout::TableLayout;
pub(super) use read::read;
pub use write::{write_table, write_table_between};
