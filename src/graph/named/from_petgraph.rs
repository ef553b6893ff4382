//! Conversion from petgraph's graph types.

use std::fmt::Debug;
use std::hash::Hash;

use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, IntoNodeIdentifiers};

use super::NamedGraph;
use super::graph::both_ways;
use crate::{Error, Labels, SparseGraph, Weight};

impl<L: Hash + Eq + Clone + Debug, W: Weight> NamedGraph<L, W> {
    /// Converts any petgraph graph or graph adapter, labelling each node with its own id.
    ///
    /// `edge_weight` is called once for each edge that the graph lists. An undirected edge leads
    /// both ways, and parallel edges count as in a [`Graph`](crate::Graph). The holes that removed nodes leave in a
    /// `StableGraph` take no room. It takes O(n² + m) time.
    ///
    /// ```
    /// use gridpaths::NamedGraph;
    /// use petgraph::stable_graph::StableGraph;
    ///
    /// let mut roads = StableGraph::new();
    /// let [closed, home, work] = ["closed", "home", "work"].map(|place| roads.add_node(place));
    /// roads.extend_with_edges([(home, closed, 1), (closed, work, 1), (home, work, 9)]);
    /// roads.remove_node(closed);
    ///
    /// let paths = NamedGraph::from_petgraph(&roads, |road| *road.weight())?.floyd_warshall()?;
    /// assert_eq!(paths.distance(&home, &work)?, Some(9));
    /// assert_eq!(paths.path(&home, &work)?, Some(vec![home, work]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::InvalidWeight`] and [`Error::TooLarge`], as for
    /// [`Graph::from_edges`](crate::Graph::from_edges).
    pub fn from_petgraph<G>(
        graph: G,
        edge_weight: impl FnMut(G::EdgeRef) -> W,
    ) -> Result<Self, Error>
    where
        G: IntoNodeIdentifiers<NodeId = L> + IntoEdgeReferences + GraphProp,
    {
        let edges = edges(graph, edge_weight).flat_map(|edge| {
            let directions = if graph.is_directed() || edge.0 == edge.1 { 1 } else { 2 };
            both_ways(edge).into_iter().take(directions)
        });
        Self::from_nodes_and_edges(graph.node_identifiers(), edges)
    }
}

impl<L: Hash + Eq + Clone + Debug, W: Weight> SparseGraph<W, Labels<L>> {
    /// Converts a petgraph graph as [`NamedGraph::from_petgraph`] does, in O(nodes + edges).
    ///
    /// ```
    /// let mut roads = petgraph::graph::UnGraph::new_undirected();
    /// let [home, shop, work] = ["home", "shop", "work"].map(|place| roads.add_node(place));
    /// roads.extend_with_edges([(home, shop, 2), (shop, work, 3)]);
    ///
    /// let router = gridpaths::SparseGraph::from_petgraph(&roads, |road| *road.weight())?.router()?;
    /// assert_eq!(router.path(work, home)?, Some(vec![work, shop, home]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::InvalidWeight`] and [`Error::TooLarge`], as for [`SparseGraph::from_edges`].
    pub fn from_petgraph<G>(
        graph: G,
        edge_weight: impl FnMut(G::EdgeRef) -> W,
    ) -> Result<Self, Error>
    where
        G: IntoNodeIdentifiers<NodeId = L> + IntoEdgeReferences + GraphProp,
    {
        let sparse =
            Self::from_nodes_and_edges(graph.node_identifiers(), edges(graph, edge_weight))?;
        if graph.is_directed() { Ok(sparse) } else { sparse.to_undirected() }
    }
}

fn edges<G: IntoEdgeReferences, W>(
    graph: G,
    mut edge_weight: impl FnMut(G::EdgeRef) -> W,
) -> impl Iterator<Item = (G::NodeId, G::NodeId, W)> {
    graph.edge_references().map(move |edge| (edge.source(), edge.target(), edge_weight(edge)))
}
