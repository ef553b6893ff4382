//! A customizable contraction hierarchy, after Dibbelt, Strasser and Wagner: for routes between chosen
//! nodes, and for edits.
//!
//! It has three parts, each kept for a different time. The [`Topology`] has the [`order`] of the nodes and the
//! arcs between them, and serves any weights. The [`Metric`] is the weights on those arcs, which [`customize`]
//! finds and mends. A [`query`] or a [`table`] has only scratch space of its own.

mod customize;
mod frontier;
mod order;
mod query;
mod table;
mod topology;

pub(crate) use topology::Topology;

use std::sync::Arc;

use crate::kernel::Lane;

/// The two *ways* along an arc: from its lower end to its higher one, and back.
const UP: usize = 0;
const DOWN: usize = 1;

/// The weights of a hierarchy. Each array has a vector for [`UP`] and one for [`DOWN`], indexed by arc.
#[derive(Clone)]
pub(crate) struct Metric<L: Lane> {
    lane: L,
    topology: Arc<Topology>,
    /// The graph's best edge between the ends of the arc, or "no path".
    edges: [Vec<L::Value>; 2],
    /// The best path between the ends that passes only nodes below both. One [run](frontier::RUN) of
    /// padding lets the vector loop read past the last arc.
    values: [Vec<L::Value>; 2],
    /// The highest node within that path, or [`DIRECT`](frontier::DIRECT) if it is an edge.
    vias: [Vec<u32>; 2],
}
