//! A customizable contraction hierarchy, after Dibbelt, Strasser and Wagner: for routes between chosen
//! nodes, and for edits.
//!
//! It has three parts with three lifetimes. The [`Topology`] has the [`order`] and the arcs, and serves any
//! weights. The [`Metric`] is the weights on those arcs, which [`customize`] finds and mends. A [`query`] or
//! a [`table`] has only scratch space of its own.

mod customize;
mod frontier;
mod order;
mod query;
mod table;
mod topology;

pub(crate) use topology::Topology;

use std::sync::Arc;

use crate::kernel::Lane;
use crate::support::lists::Lists;

/// For each arc and each way, the best path between its ends that passes only nodes below both.
#[derive(Clone)]
pub(crate) struct Metric<L: Lane> {
    lane: L,
    topology: Arc<Topology>,
    /// [`UP`] and [`DOWN`].
    ways: [Way<L::Value>; 2],
}

/// From an arc's lower end to its higher one, and back.
const UP: usize = 0;
const DOWN: usize = 1;

#[derive(Clone)]
struct Way<V> {
    /// The graph's own edges, by the rank of their lower end, with the depth of the higher one.
    edges: Lists<V>,
    /// One for each arc, and a run more, so that a vector may read past the last.
    values: Vec<V>,
    /// For each arc, the [`via`](frontier::Label::via) of its value.
    vias: Vec<u32>,
}
