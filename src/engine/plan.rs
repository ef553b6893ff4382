//! Chooses the method by estimated cost. Every constant of the cost model is here.
//!
//! The estimates are nominal nanoseconds on one core. They depend on neither the machine nor the
//! thread count, because the method decides the order in which floats are added.

use std::fmt;

use super::eliminate::{Reduced, Step, eliminate};
use super::{Edges, Request};
use crate::bits::{self, Set};
use crate::kernel::Lane;
use crate::parallel::real;
use crate::{Error, memory};

/// Adding one shortcut to two lists and tidying it away.
const SHORTCUT_NANOS: f64 = 8.0;
/// Putting one node or edge into those lists.
const LISTING_NANOS: f64 = 40.0;
/// Elimination is serial, while the work that it saves is spread over threads.
const SERIAL_PENALTY: f64 = 2.0;
/// Relaxing a line from the cache takes this many times longer than within a register tile.
const UNTILED_PENALTY: f64 = 2.5;
/// Clearing and transposing a panel cost about as much as this many edges per node.
const PANEL_PASSES: f64 = 8.0;
/// One step of a heap, of which settling a node takes log₂ n.
const HEAP_STEP_NANOS: f64 = 6.0;
/// Looking at one edge in a search.
const SCAN_NANOS: f64 = 2.0;
/// The sources that are tried, to see how far a search gets.
const SAMPLED_SOURCES: usize = 16;
/// In a short search, settling a node costs as much as looking at this many edges.
const STEPS_PER_SETTLED_NODE: usize = 8;
/// Looking at an edge costs as much as this many nodes of a panel's row.
const NODES_PER_SHORT_SEARCH_STEP: usize = 4;

/// How a result was found. It is there to explain a timing; the contract is the same for every plan.
///
/// ```
/// use gridpaths::{Graph, Method};
///
/// let chain = Graph::from_edges(500, (1..500).map(|to| (to - 1, to, 1_i64)))?;
/// let plan = chain.floyd_warshall()?.plan();
/// assert_eq!((plan.method, plan.lane), (Method::Elimination, "u16"));
/// println!("{plan}"); // elimination to a core of 19 nodes, u16 lanes, AVX2
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// The algorithm.
    pub method: Method,
    /// The type that sums were made in: `u8`, `u16`, `u32`, `u64`, `f32`, `f64`, or `generic` for
    /// checked sums of the weight type itself.
    pub lane: &'static str,
    /// The instruction set, such as `AVX2`, `NEON` or `scalar`.
    pub simd: &'static str,
    /// The number of nodes that were closed as a dense matrix.
    pub core_size: usize,
}

/// The algorithm of a [`Plan`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Floyd–Warshall on the whole matrix.
    Dense,
    /// The sparse nodes were eliminated, and only the remaining core was closed as a matrix.
    Elimination,
    /// One search from each source.
    Search,
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.method {
            Method::Dense => write!(f, "dense matrix of {} nodes", self.core_size)?,
            Method::Elimination => write!(f, "elimination to a core of {} nodes", self.core_size)?,
            Method::Search => write!(f, "a search per source")?,
        }
        write!(f, ", {} lanes, {}", self.lane, self.simd)
    }
}

/// A method to use whatever it costs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Forced {
    #[default]
    No,
    Search,
    #[cfg(test)]
    Dense,
    #[cfg(test)]
    Elimination {
        core_size: usize,
    },
}

pub(super) enum Choice<V> {
    Dense,
    Expand(Reduced<V>),
    Search,
}

pub(super) fn choose<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    request: Request<'_, '_>,
) -> Result<Choice<L::Value>, Error> {
    match request.forced {
        Forced::No => {}
        Forced::Search => return Ok(Choice::Search),
        #[cfg(test)]
        Forced::Dense => return Ok(Choice::Dense),
        #[cfg(test)]
        Forced::Elimination { core_size } => {
            return eliminate(lane, edges, |step| step.nodes_left > core_size, request.progress)
                .map(Choice::Expand);
        }
    }
    let node_count = edges.node_count();
    let degrees: Vec<usize> = (0..node_count).map(|node| edges.out_degree(node)).collect();
    let edge_count: usize = degrees.iter().sum();
    let source_count = real(request.sources.len());
    let fits =
        |core_size: usize| memory::bytes_of::<L::Value>(core_size, core_size) <= request.core_bytes;

    let by_search = source_count * search_nanos::<L>(node_count, edge_count);
    let wants_all_rows = request.sources.iter().copied().eq(0..node_count);
    let may_be_dense = wants_all_rows && (request.keeps_rows || fits(node_count));
    let by_matrix = if may_be_dense { closure_nanos::<L>(node_count) } else { f64::INFINITY };
    let (plain, plain_nanos) = if by_matrix <= by_search {
        (Choice::Dense, by_matrix)
    } else {
        (Choice::Search, by_search)
    };

    if request.sources.len() > SAMPLED_SOURCES && searches_end_early(edges, request.sources) {
        return Ok(Choice::Search);
    }

    // At best, every node that is cheap now goes, and the graph gets no denser.
    let listing = real(node_count + edge_count) * LISTING_NANOS * SERIAL_PENALTY;
    let is_costly =
        |&&degree: &&usize| !removal_pays::<L>(degree.saturating_mul(degree), node_count);
    let least_core = degrees.iter().filter(is_costly).count();
    let entry_limit =
        usize::try_from(request.core_bytes).unwrap_or(usize::MAX) / size_of::<(u32, L::Value)>();
    let panels_fit = request.keeps_rows
        || memory::bytes_of::<L::Value>(node_count, 2 * L::WIDTH) <= request.core_bytes;
    if listing + closure_nanos::<L>(least_core) >= plain_nanos
        || 2 * edge_count > entry_limit
        || !panels_fit
    {
        return Ok(plain);
    }

    // What is spent is lost if the core stays too large, so only a part of the alternative is staked.
    let is_worthwhile = |step: &Step| {
        (removal_pays::<L>(step.shortcuts, step.nodes_left) || !fits(step.nodes_left))
            && shortcut_nanos::<L>(step.shortcuts_so_far + step.shortcuts) <= plain_nanos / 4.0
            && step.entries + 2 * step.shortcuts <= entry_limit
    };
    let reduced = eliminate(lane, edges, is_worthwhile, request.progress)?;
    let by_expansion =
        closure_nanos::<L>(reduced.core.len()) + source_count * expansion_nanos::<L>(&reduced);
    Ok(if fits(reduced.core.len()) && by_expansion < plain_nanos {
        Choice::Expand(reduced)
    } else {
        plain
    })
}

/// Whether sources reach so little that a search takes less time than clearing a panel's row.
fn searches_end_early<V>(edges: &dyn Edges<V>, sources: &[usize]) -> bool {
    let node_count = edges.node_count();
    let mut steps_left = SAMPLED_SOURCES * node_count / NODES_PER_SHORT_SEARCH_STEP;
    let (mut seen, mut list) = (Set::new(node_count), Vec::new());
    sources.iter().step_by(sources.len().div_ceil(SAMPLED_SOURCES)).all(|&source| {
        seen.fill(0);
        bits::insert(&mut seen, source);
        let mut stack = vec![source];
        while let Some(node) = stack.pop() {
            let Some(rest) =
                steps_left.checked_sub(STEPS_PER_SETTLED_NODE + edges.out_degree(node))
            else {
                return false;
            };
            steps_left = rest;
            edges.append_edges(node, &mut list);
            for (to, _) in list.drain(..) {
                if !bits::contains(&seen, to as usize) {
                    bits::insert(&mut seen, to as usize);
                    stack.push(to as usize);
                }
            }
        }
        true
    })
}

/// Whether a node's shortcuts cost less than its row, column and pivot in the core.
fn removal_pays<L: Lane>(shortcuts: usize, core_size: usize) -> bool {
    shortcut_nanos::<L>(shortcuts) <= 3.0 * real(core_size).powi(2) * L::RELAX_NANOS
}

fn shortcut_nanos<L: Lane>(shortcuts: usize) -> f64 {
    real(shortcuts) * (SHORTCUT_NANOS + 2.0 * L::RELAX_NANOS) * SERIAL_PENALTY
}

pub(super) fn closure_nanos<L: Lane>(size: usize) -> f64 {
    real(size).powi(3) * L::RELAX_NANOS
}

/// The time to fill one row.
pub(super) fn expansion_nanos<L: Lane>(reduced: &Reduced<L::Value>) -> f64 {
    let (removed, core_size) = (reduced.order.len(), reduced.core.len());
    // The last node to go has about as many edges into the core as a climb finds entrances.
    let entrances = removed.checked_sub(1).map_or(1, |last| reduced.upward.get(last).len().max(1));
    let lines = real(reduced.downward.entry_count())
        + real(entrances) * real(core_size)
        + PANEL_PASSES * real(removed + core_size);
    lines * L::RELAX_NANOS * UNTILED_PENALTY
}

/// The time of one search that reaches every node.
pub(super) fn search_nanos<L: Lane>(node_count: usize, edge_count: usize) -> f64 {
    let heap_steps = real(node_count) * f64::from(node_count.max(2).ilog2());
    heap_steps * (HEAP_STEP_NANOS + L::RELAX_NANOS)
        + real(edge_count) * (SCAN_NANOS + L::RELAX_NANOS)
}
