//! [`Knot`], a strongly connected part of a graph.

use super::graph::ExactGraph;
use crate::graph::Shape;
use crate::support::lists::{Lists, id};
use crate::support::progress::Progress;
use crate::support::{memory, order};
use crate::weight::layout::Number;
use crate::{Error, SparseGraph};

/// Some nodes of a graph, numbered anew in the same order, and edges by which they all reach each other.
pub(super) struct Knot {
    /// The number that each has in the graph.
    pub(super) nodes: Vec<usize>,
    /// Each holds its slot in the graph.
    edges: SparseGraph<usize>,
}

impl Knot {
    /// The strongly connected components of a graph that have any edge.
    pub(super) fn all_of(shape: Shape<'_>) -> Result<Vec<Self>, Error> {
        components(shape, |node| node, Some)
    }

    /// The same for those of its own edges that are `kept`.
    pub(super) fn split(&self, is_kept: impl Fn(usize) -> bool) -> Result<Vec<Self>, Error> {
        components(
            self.shape(),
            |node| self.nodes[node],
            |edge| is_kept(edge).then(|| self.slots()[edge]),
        )
    }

    pub(super) fn shape(&self) -> Shape<'_> {
        self.edges.adjacency().shape
    }

    /// The slot that each edge has in the graph.
    pub(super) fn slots(&self) -> &[usize] {
        self.edges.adjacency().weights
    }

    /// Has it `read` as a graph of its own, with `change(part, number)` for each number.
    pub(super) fn view<T>(
        &self,
        graph: ExactGraph<'_>,
        change: impl Fn(usize, Number) -> Number + Sync,
        read: impl FnOnce(ExactGraph<'_>) -> T,
    ) -> T {
        let numbers =
            &|edge: usize, part: usize| change(part, graph.number(self.slots()[edge], part));
        read(ExactGraph { shape: self.shape(), parts: graph.parts, numbers })
    }
}

/// `number` and `slot` give what a node and an edge are in the graph. An edge without a slot is left out.
fn components(
    shape: Shape<'_>,
    number: impl Fn(usize) -> usize,
    slot: impl Fn(usize) -> Option<usize>,
) -> Result<Vec<Knot>, Error> {
    let node_count = shape.node_count();
    let mut kept = Lists::with_capacity(node_count, shape.edge_count())?;
    for from in 0..node_count {
        kept.push_with(|list| {
            shape
                .for_each_slot(from, |to, edge| list.extend(slot(edge).map(|slot| (id(to), slot))));
            Ok(())
        })?;
    }
    let ranks = order::component_ranks(&kept.without_values()?, &Progress::default())?;
    let mut by_rank = memory::collect(0..node_count)?;
    by_rank.sort_unstable_by_key(|&node| (ranks[node], node));

    let (mut knots, mut positions) = (Vec::new(), memory::filled(0, node_count)?);
    for members in by_rank.chunk_by(|&a, &b| ranks[a] == ranks[b]) {
        (0..).zip(members).for_each(|(position, &node)| positions[node] = position);
        let mut edges = Vec::new();
        for &from in members {
            let inner = kept.get(from).iter().filter(|edge| ranks[edge.0 as usize] == ranks[from]);
            let renumbered =
                inner.map(|&(to, slot)| (positions[from], positions[to as usize], slot));
            memory::extend(&mut edges, renumbered)?;
        }
        if !edges.is_empty() {
            let nodes = memory::collect(members.iter().map(|&node| number(node)))?;
            let edges = SparseGraph::from_checked_edges(members.len(), edges)?;
            memory::push(&mut knots, Knot { nodes, edges })?;
        }
    }
    Ok(knots)
}
