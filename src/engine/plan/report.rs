//! [`Plan`], the account of how a result was found.

use std::fmt;

/// How a result was found. It is there to explain a timing; the contract is the same for every plan.
///
/// A dense graph with few useful edges reports the plan for those that are left.
///
/// ```
/// use gridpaths::{Graph, Method};
///
/// let chain = Graph::from_edges(500, (1..500).map(|to| (to - 1, to, 1_i64)))?;
/// let plan = chain.floyd_warshall()?.plan();
/// assert_eq!((plan.method, plan.lane), (Method::Sweep, "u16"));
/// println!("{plan}"); // sweeps of many sources, u16 lanes, AVX2
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The algorithm.
    pub method: Method,
    /// The type that sums were made in: `u8`, `u16`, `u32`, `u64`, `f32`, `f64`, `i32` in a small
    /// graph, or `generic` for one that no vector holds.
    pub lane: &'static str,
    /// The instruction set, such as `AVX2`, `NEON` or `scalar`.
    pub simd: &'static str,
    /// The most nodes that were closed as one dense matrix, or that an elimination left.
    pub core_size: usize,
}

/// The algorithm of a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Floyd–Warshall on the whole matrix.
    Dense,
    /// The sparse nodes were eliminated, and only the remaining core was closed as a matrix, or swept.
    Elimination,
    /// One search from each source.
    Search,
    /// Sweeps over the nodes, for 16 to 128 sources at once. Searches took over if the graph turned
    /// out to be deep.
    Sweep,
    /// Breadth-first search from 256 sources at once, as all weights are equal. Searches may have
    /// taken over here too.
    BreadthFirst,
    /// The graph is in unconnected pieces, and each was solved by a plan of its own.
    Pieces,
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.method {
            Method::Dense => write!(f, "dense matrix of {} nodes", self.core_size)?,
            Method::Elimination => write!(f, "elimination to a core of {} nodes", self.core_size)?,
            Method::Pieces => {
                write!(f, "separate pieces with cores of up to {} nodes", self.core_size)?;
            }
            Method::Search => write!(f, "a search per source")?,
            Method::Sweep => write!(f, "sweeps of many sources")?,
            Method::BreadthFirst => write!(f, "breadth-first search of many sources")?,
        }
        write!(f, ", {} lanes, {}", self.lane, self.simd)
    }
}
