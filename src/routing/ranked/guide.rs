//! [`Guide`], the tree of best paths from the source, which bounds what a fork can offer.

use crate::Error;
use crate::engine::{Search, SearchLists};
use crate::kernel::Lane;
use crate::support::progress::Progress;

/// It grows only as far as the routes that are asked for.
pub(super) struct Guide<'a, L: Lane> {
    graph: &'a SearchLists<L>,
    pub(super) search: Search<L>,
    /// A distance up to this is final, and no other node is nearer.
    radius: L::Value,
}

impl<'a, L: Lane> Guide<'a, L> {
    /// A tree that holds the target, if there is a path to it.
    pub(super) fn new(
        graph: &'a SearchLists<L>,
        source: usize,
        target: usize,
    ) -> Result<Self, Error> {
        let mut guide = Self { graph, search: graph.take_search()?, radius: graph.lane.none() };
        if const { L::CAN_REGROUP } {
            guide.search.start(source, graph.lane.unit());
            guide.grow(&|search| search.distances()[target].clone());
        } else {
            // Rounding can reopen any node of a search in custom weights.
            graph.explore(
                &mut guide.search,
                &graph.source(source),
                None,
                None,
                &Progress::default(),
            )?;
        }
        Ok(guide)
    }

    /// Takes in all nodes that a route of this value can pass.
    pub(super) fn cover(&mut self, value: &L::Value) {
        if const { L::CAN_REGROUP } && L::is_better(&self.radius, value) {
            self.grow(&|_| value.clone());
        }
    }

    fn grow(&mut self, wanted: &dyn Fn(&Search<L>) -> L::Value) {
        let edges = &self.graph.edges;
        while let Some(node) = self.search.settle() {
            self.radius = self.search.distances()[node].clone();
            self.search.relax(node, edges.get(node), |reached, _| edges.prefetch(reached));
            if !L::is_better(&self.radius, &wanted(&self.search)) {
                return;
            }
        }
        self.radius = self.graph.lane.none();
    }

    /// Whether the path to a node is final.
    pub(super) fn holds(&self, node: usize) -> bool {
        !L::is_better(&self.radius, &self.search.distances()[node])
    }

    /// At most the distance to a node. Along an edge, it grows by no more than the edge's value.
    pub(super) fn bound(&self, node: usize) -> &L::Value {
        if self.holds(node) { &self.search.distances()[node] } else { &self.radius }
    }

    pub(super) fn give_back(self) {
        self.graph.spares.put(self.search);
    }
}
