//! Graphs whose nodes have labels instead of numbers.

#[cfg(feature = "petgraph")]
mod from_petgraph;
mod graph;
mod labels;
mod paths;

pub use graph::NamedGraph;
pub use labels::Labels;
pub use paths::NamedPaths;
