//! Square tables with the nodes' names above and to the left, as a spreadsheet saves them.

mod guard;
mod read;
mod shape;
mod write;

pub(super) use read::read;
pub(super) use shape::recognise;
pub use write::write_table;
