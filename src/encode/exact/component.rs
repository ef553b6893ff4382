//! [`Component`], a biconnected part of a graph. Every simple cycle lies within one component.

use super::graph::ExactGraph;
use crate::graph::Shape;
use crate::support::lists::{Lists, id};
use crate::support::progress::Progress;
use crate::support::{memory, order};
use crate::{Error, SparseGraph};

/// A biconnected component of a strongly connected one. Its nodes are numbered anew, in the same order.
pub(super) struct Component {
    /// The number that each has in the graph.
    pub(super) nodes: Vec<usize>,
    /// Its edges. The "weight" of each is the slot that the edge has in the whole graph.
    edges: SparseGraph<usize>,
}

impl Component {
    /// The components of a graph. Each edge that is on a cycle is in exactly one of them.
    pub(super) fn all_of(shape: Shape<'_>) -> Result<Vec<Self>, Error> {
        components(shape, &|node| node, &Some)
    }

    /// The components that remain if only the edges for which `is_kept` holds are kept.
    pub(super) fn split(&self, is_kept: impl Fn(usize) -> bool) -> Result<Vec<Self>, Error> {
        components(self.shape(), &|node| self.nodes[node], &|edge| {
            is_kept(edge).then(|| self.slots()[edge])
        })
    }

    pub(super) fn shape(&self) -> Shape<'_> {
        self.edges.adjacency().shape
    }

    /// The slot that each edge has in the graph.
    pub(super) fn slots(&self) -> &[usize] {
        self.edges.adjacency().weights
    }

    /// Calls `read` with this component as a separate graph, which takes its weights from `graph`.
    pub(super) fn view<T>(
        &self,
        graph: ExactGraph<'_>,
        read: impl FnOnce(ExactGraph<'_>) -> T,
    ) -> T {
        let numbers = &|edge: usize, part: usize| graph.number(self.slots()[edge], part);
        read(ExactGraph { shape: self.shape(), parts: graph.parts, numbers })
    }
}

/// Splits `shape` into components. `number` and `slot` map its nodes and edges to those of the whole graph.
/// An edge for which `slot` gives `None` is left out.
fn components(
    shape: Shape<'_>,
    number: &dyn Fn(usize) -> usize,
    slot: &dyn Fn(usize) -> Option<usize>,
) -> Result<Vec<Component>, Error> {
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
    let on_cycles =
        kept.edges().filter(|&(from, to, _)| ranks[from as usize] == ranks[to as usize]);
    let (ends, slots): (Vec<_>, Vec<_>) = (
        memory::collect(on_cycles.clone().map(|(from, to, _)| (from, to)))?,
        memory::collect(on_cycles.map(|(.., &slot)| slot))?,
    );
    let numbers = order::biconnected_components(node_count, &ends)?;
    let members = numbers.into_iter().zip(0..).map(|(number, edge)| (number, edge, ()));
    let members = Lists::from_edges(node_count, memory::collect(members)?)?;

    let (mut components, mut positions) = (Vec::new(), memory::filled(0, node_count)?);
    for members in
        (0..node_count).map(|number| members.get(number)).filter(|edges| !edges.is_empty())
    {
        let edges = members.iter().map(|&(edge, ())| (ends[edge as usize], slots[edge as usize]));
        // The edges are sorted by tail, and every node is the tail of some edge, so this lists all nodes.
        let mut nodes = memory::collect(edges.clone().map(|((from, _), _)| from as usize))?;
        nodes.dedup();
        (0..).zip(&nodes).for_each(|(position, &node)| positions[node] = position);
        let edges = edges
            .map(|((from, to), slot)| (positions[from as usize], positions[to as usize], slot));
        let edges = SparseGraph::from_checked_edges(nodes.len(), memory::collect(edges)?)?;
        let nodes = memory::collect(nodes.into_iter().map(number))?;
        memory::push(&mut components, Component { nodes, edges })?;
    }
    Ok(components)
}
