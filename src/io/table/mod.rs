//! Square tables, with or without the nodes' names above and to the left.
//!
//! To tell a table from an edge list, each possible [`layout`] is judged by the [`rules`], which look
//! at the [`evidence`] for it. The layout with the best verdict is read.

mod cells;
mod evidence;
mod guard;
mod layout;
mod read;
mod rules;
mod write;

pub(super) use layout::find;
pub(super) use read::read;
pub use write::{write_table, write_table_between};
