//! Exact, fast shortest paths on graphs and grids.
//!
//! ```
//! use gridpaths::{Graph, Grid, floyd_warshall};
//!
//! let graph = Graph::from_edges(3, [(0, 1, 5), (1, 2, -2), (0, 2, 4)])?;
//! let paths = floyd_warshall(&graph)?;
//! assert_eq!((paths.distance(0, 2), paths.path(0, 2)), (Some(3), Some(vec![0, 1, 2])));
//!
//! let grid = Grid::from_rows([[1, 3, 1], [1, 5, 1], [4, 2, 1]])?;
//! assert_eq!(grid.min_path_sum()?, Some(7));
//! # Ok::<(), gridpaths::Error>(())
//! ```
//!
//! | To find | Start at |
//! |---|---|
//! | Distances and routes between all pairs | [`floyd_warshall`] |
//! | The same, by node name or petgraph id | [`NamedGraph`] |
//! | The distances alone, as a plain matrix | [`SparseGraph::distance_matrix`] |
//! | Sums and counts of right/down paths | [`Grid`] |
//! | The same around walls | [`Grid::min_path_by`] |
//! | All pairs despite negative cycles | [`floyd_warshall_with_cycles`] |
//! | One route, the nodes within a distance, or the nearest source, in a graph too big for a matrix | [`SparseGraph`] |
//! | Distance tables between chosen nodes, many routes, or road closures in such a graph | [`Router`] |
//! | The k shortest routes, or how many routes tie for shortest | [`SparseGraph::simple_paths`], [`SparseGraph::count_shortest_paths`] |
//! | The most central nodes | [`SparseGraph::betweenness`] |
//! | The effect of one more edge | [`ShortestPaths::add_edge`] |
//! | Best bottlenecks | [`widest_paths`] |
//! | Which nodes reach which | [`transitive_closure`] |
//! | Routes through a maze or over terrain, in any direction | [`Grid::distance_field`] |
//! | Alignments, seams and other monotone paths | [`Lattice`] |
//!
//! Edges and cells can hold any [`Weight`]. No value of the type is reserved to mean "no path", and an answer
//! that does not fit the type is an [`Error`], never a wrong number.
//!
//! | Feature | Adds |
//! |---|---|
//! | `parallel` (default) | Work on rayon's current thread pool |
//! | `routing` (default) | Searches, routers, ranked routes and betweenness on a `SparseGraph` |
//! | `io` | The module `io`: edge lists, tables, GraphML, DIMACS and Matrix Market |
//! | `petgraph` | `from_petgraph`, on `NamedGraph` and `SparseGraph` |
//! | `serde` | Storing `Graph`, `SparseGraph`, `Grid` and `ShortestPaths` |
#![cfg_attr(docsrs, feature(doc_cfg))]
// Only routing calls some helpers, and the docs link to its items.
#![cfg_attr(not(feature = "routing"), allow(dead_code, rustdoc::broken_intra_doc_links))]

mod all_pairs;
mod encode;
mod engine;
mod error;
mod graph;
mod grid;
#[cfg(feature = "io")]
pub mod io;
mod kernel;
#[cfg(feature = "routing")]
mod routing;
#[cfg(feature = "serde")]
mod stored;
mod support;
#[cfg(all(test, feature = "routing"))]
mod tests;
mod weight;

pub use all_pairs::{
    Distance, NamedPaths, PathsWithCycles, Reachability, Row, RowWithCycles, ShortestPaths,
    WidestPaths, floyd_warshall, floyd_warshall_with_cycles, floyd_warshall_with_progress,
    transitive_closure, widest_paths,
};
pub use engine::{Method, Plan};
pub use error::{Error, Place};
#[doc(hidden)]
pub use graph::Finds;
pub use graph::{Graph, Key, Labels, NamedGraph, Naming, Numbers, SparseGraph};
pub use grid::{
    DistanceField, Grid, GridPath, GridRoute, Lattice, Move, Neighbors, Table, Traceback,
};
#[cfg(feature = "routing")]
pub use routing::{Route, Router, SearchTree};
pub use weight::{Checked, Floating, Weight};

/// What [`newtype_weight!`] needs. It is not part of the public API.
#[doc(hidden)]
pub mod __private {
    pub use crate::weight::Layout;
}

#[cfg(all(doctest, feature = "io", feature = "routing"))]
#[doc = include_str!("../README.md")]
struct Readme;
