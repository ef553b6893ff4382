//! Graphs whose nodes have labels instead of numbers.

#[cfg(feature = "petgraph")]
mod from_petgraph;
mod graph;
mod sparse;

pub use graph::NamedGraph;
