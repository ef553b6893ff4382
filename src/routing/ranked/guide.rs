//! [`Guide`], the tree of best paths from the source. It gives lower bounds on the paths through a fork.

use crate::Error;
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::support::progress::Progress;

/// It grows only as far as the routes that are asked for.
pub(super) struct Guide<'a, L: Lane> {
    pub(super) graph: &'a SearchLists<L>,
    pub(super) search: Search<L>,
    /// All distances up to this are final, and all other nodes are at least this far.
    radius: L::Value,
}

impl<'a, L: Lane> Guide<'a, L> {
    /// A tree that holds the target, if there is a path to it.
    pub(super) fn new(graph: &'a SearchLists<L>, from: usize, to: usize) -> Result<Self, Error> {
        let mut guide = Self { graph, search: graph.take_search()?, radius: graph.lane.none() };
        if const { L::CAN_REGROUP } {
            guide.search.start(from, graph.lane.unit());
            guide.grow(&|search| search.distances()[to].clone());
        } else {
            // With custom weights, rounding can improve any node later on, so the search runs to its end.
            graph.explore(
                &mut guide.search,
                &graph.source(from),
                None,
                None,
                &Progress::default(),
            )?;
        }
        Ok(guide)
    }

    /// Grows the tree until it holds all nodes that a route of this value can pass.
    pub(super) fn cover(&mut self, value: &L::Value) {
        if const { L::CAN_REGROUP } && L::is_better(&self.radius, value) {
            self.grow(&|_| value.clone());
        }
    }

    fn grow(&mut self, wanted_radius: &dyn Fn(&Search<L>) -> L::Value) {
        let edges = &self.graph.edges;
        while let Some(node) = self.search.settle_next() {
            self.radius = self.search.distances()[node].clone();
            self.search.relax(node, edges.get(node), |reached, _| edges.prefetch(reached));
            if !L::is_better(&self.radius, &wanted_radius(&self.search)) {
                return;
            }
        }
        self.radius = self.graph.lane.none();
    }

    /// Whether the path to a node is final.
    pub(super) fn holds(&self, node: usize) -> bool {
        !L::is_better(&self.radius, &self.search.distances()[node])
    }

    /// A lower bound on the distance to a node. Along an edge, it grows by no more than the edge's value.
    pub(super) fn bound(&self, node: usize) -> &L::Value {
        if self.holds(node) { &self.search.distances()[node] } else { &self.radius }
    }
}
