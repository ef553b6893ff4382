//! [`Plan`], the account of how a result was found.

use std::fmt;

/// How a result was found. It is there to explain a timing; the contract is the same for every plan.
///
/// If a dense graph was first pruned to the few edges that can lie on shortest paths, this is the plan for
/// the pruned graph.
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
    /// The number type in which the sums were computed: `u8`, `u16`, `u32`, `u64`, `f32` or `f64`, or also
    /// `i32` in a small graph. It is `generic` for a type that was added without SIMD, such as a custom
    /// weight.
    pub lane: &'static str,
    /// The instruction set, such as `AVX2`, `NEON` or `scalar`.
    pub simd: &'static str,
    /// The number of nodes in the largest matrix that Floyd–Warshall ran on, or in the core that an
    /// elimination left. It is 0 if there was neither.
    pub core_size: usize,
}

/// The algorithm of a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Floyd–Warshall on the whole matrix.
    Dense,
    /// Nodes with few edges were replaced by shortcuts, as in a contraction hierarchy. The remaining nodes,
    /// the *core*, were solved by Floyd–Warshall or by [sweeps](Self::Sweep).
    Elimination,
    /// One search from each source.
    Search,
    /// Bellman–Ford passes over the nodes, for 16 to 128 sources at once. If that needed too many passes, the
    /// remaining sources were searched one by one.
    Sweep,
    /// Breadth-first search from up to 256 sources at once, because all weights are equal. If the graph had
    /// too many levels, the remaining sources were searched one by one.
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
