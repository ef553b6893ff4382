//! Reads graphs from files and writes distance tables.
//!
//! ```
//! use gridpaths::io;
//!
//! # let folder = tempfile::tempdir()?;
//! # let file = folder.path().join("flights.csv");
//! # std::fs::write(&file, "source,target,km\nICN,DXB,6728\nDXB,GRU,12217\n")?;
//! let flights = io::read(file)?.to_graph::<u32>()?;
//! let routes = flights.floyd_warshall()?;
//! assert_eq!(routes.distance("ICN", "GRU")?, Some(18945));
//! assert_eq!(routes.path("ICN", "GRU")?.unwrap(), ["ICN", "DXB", "GRU"]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`read`] recognises each [`Format`] by its content. Where a file can be read in two ways, it
//! returns an error that names the line and the setting of [`ReadOptions`] that decides. The page
//! `docs/file-formats.md` has the full rules.

mod attributes;
mod collector;
mod counts;
mod dimacs;
mod direction;
mod edge_list;
mod graphml;
mod heading;
mod input;
mod matrix_market;
mod names;
mod network;
mod nodes;
mod number;
mod options;
mod packed;
mod reader;
mod reading;
mod recognise;
mod separator;
mod sheet;
mod table;

pub use network::Network;
pub use options::{DecimalMark, Format, Names, ReadOptions, Zeros};
pub use reader::read;
pub use reading::{Direction, Reading};
pub use table::{write_table, write_table_between};
