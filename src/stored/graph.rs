//! A [`Graph`] is stored as its edges, so a sparse one stays small.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::extended::{self, Fields};
use super::load::Lossless;
use super::save::lossless;
use super::{Items, Sequence, Version};
use crate::graph::check_node;
use crate::{Error, Graph, Weight};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Graph", deny_unknown_fields)]
struct Form<Edges, Pairs> {
    version: Version<2>,
    node_count: usize,
    edges: Edges,
    #[serde(skip_serializing_if = "Option::is_none")]
    infinite_edges: Option<Pairs>,
}

type Loaded<W> = Form<Lossless<Items<(usize, usize, W)>>, Items<(usize, usize)>>;

impl<W: Weight + Serialize> Serialize for Graph<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let saved = |(from, to, weight): (usize, usize, W)| {
            (from, to, lossless::<W>(weight, move || format!("the weight of edge {from} -> {to}")))
        };
        let edges = Sequence {
            len: self.edges_with_wider().count(),
            items: || self.edges_with_wider().map(saved),
        };
        let infinite =
            Sequence { len: self.infinite_edges().count(), items: || self.infinite_edges() };
        let infinite_edges = (infinite.len > 0).then_some(infinite);
        let version = Version::with_extra(infinite_edges.is_some());
        Form { version, node_count: self.node_count(), edges, infinite_edges }.serialize(serializer)
    }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for Graph<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &["version", "node_count", "edges", "infinite_edges"];
        build(extended::load(deserializer, "Graph", FIELDS)?).map_err(D::Error::custom)
    }
}

fn build<W: Weight>(form: Loaded<W>) -> Result<Graph<W>, Error> {
    form.version.check("infinite_edges", form.infinite_edges.is_some())?;
    let Lossless(Items(edges)) = form.edges;
    let mut graph = Graph::from_edges(form.node_count, edges)?;
    for (from, to) in form.infinite_edges.into_iter().flat_map(|Items(pairs)| pairs) {
        check_node(from.max(to), form.node_count)?;
        graph.mark_infinite(from, to)?;
    }
    Ok(graph)
}

impl<Edges, Pairs> From<Fields<usize, Edges, Pairs>> for Form<Edges, Pairs> {
    fn from((version, node_count, edges, infinite_edges): Fields<usize, Edges, Pairs>) -> Self {
        Self { version, node_count, edges, infinite_edges }
    }
}
