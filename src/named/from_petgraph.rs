//! Conversion from petgraph's graph types.

use std::fmt::Debug;
use std::hash::Hash;

use petgraph::visit::{EdgeRef, GraphProp, IntoEdgeReferences, IntoNodeIdentifiers};

use super::NamedGraph;
use super::graph::both_ways;
use crate::{Error, Weight};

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
        mut edge_weight: impl FnMut(G::EdgeRef) -> W,
    ) -> Result<Self, Error>
    where
        G: IntoNodeIdentifiers<NodeId = L> + IntoEdgeReferences + GraphProp,
    {
        let directions = if graph.is_directed() { 1 } else { 2 };
        let edges = graph.edge_references().flat_map(|edge| {
            both_ways((edge.source(), edge.target(), edge_weight(edge)))
                .into_iter()
                .take(directions)
        });
        Self::from_nodes_and_edges(graph.node_identifiers(), edges)
    }
}
