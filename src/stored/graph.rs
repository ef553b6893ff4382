//! A [`Graph`] is stored as its edges, so a sparse one stays small. A [`SparseGraph`] has the same form.

use std::fmt::Debug;
use std::hash::Hash;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::extended::{self, Fields};
use super::load::Lossless;
use super::save::lossless;
use super::{Items, Sequence, Version};
use crate::graph::check_node;
use crate::{Error, Graph, Labels, SparseGraph, Weight};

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
        let edges = saved_edges(self.edges_with_wider().count(), || self.edges_with_wider());
        let infinite =
            Sequence { len: self.infinite_edges().count(), items: || self.infinite_edges() };
        let infinite_edges = (infinite.len > 0).then_some(infinite);
        let version = Version::with_extra(infinite_edges.is_some());
        Form { version, node_count: self.node_count(), edges, infinite_edges }.serialize(serializer)
    }
}

pub(super) fn saved_edges<W: Serialize, I: Iterator<Item = (usize, usize, W)>>(
    len: usize,
    edges: impl Fn() -> I,
) -> impl Serialize {
    let saved = |(from, to, weight): (usize, usize, W)| {
        (from, to, lossless::<W>(weight, move || format!("the weight of edge {from} -> {to}")))
    };
    Sequence { len, items: move || edges().map(saved) }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for Graph<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        build(load(deserializer)?).map_err(D::Error::custom)
    }
}

fn load<'de, W: Weight + Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Loaded<W>, D::Error> {
    const FIELDS: &[&str] = &["version", "node_count", "edges", "infinite_edges"];
    let form: Loaded<W> = extended::load(deserializer, "Graph", FIELDS)?;
    form.version
        .check("infinite_edges", form.infinite_edges.is_some())
        .map_err(D::Error::custom)?;
    Ok(form)
}

fn build<W: Weight>(form: Loaded<W>) -> Result<Graph<W>, Error> {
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

impl<W: Weight + Serialize> Serialize for SparseGraph<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let edges = saved_edges(self.edge_count(), || self.numbered_edges());
        Form {
            version: Version(1),
            node_count: self.node_count(),
            edges,
            infinite_edges: None::<()>,
        }
        .serialize(serializer)
    }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for SparseGraph<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Form { node_count, edges: Lossless(Items(edges)), .. } = load(deserializer)?;
        Self::from_edges(node_count, edges).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SparseGraph", deny_unknown_fields)]
struct NamedForm<Names, Edges> {
    version: Version,
    labels: Names,
    edges: Edges,
}

impl<W: Weight + Serialize, L: Serialize> Serialize for SparseGraph<W, Labels<L>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let edges = saved_edges(self.edge_count(), || self.numbered_edges());
        let saved =
            |(node, label)| lossless::<L>(label, move || format!("the label of node {node}"));
        let items = || self.labels().iter().enumerate().map(saved);
        let labels = Sequence { len: self.node_count(), items };
        NamedForm { version: Version(1), labels, edges }.serialize(serializer)
    }
}

impl<'de, W, L> Deserialize<'de> for SparseGraph<W, Labels<L>>
where
    W: Weight + Deserialize<'de>,
    L: Hash + Eq + Clone + Debug + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let NamedForm { labels: Lossless(Items(labels)), edges: Lossless(Items(edges)), .. } =
            NamedForm::deserialize(deserializer)?;
        let graph = SparseGraph::from_edges(labels.len(), edges as Vec<(usize, usize, W)>);
        graph.and_then(|graph| graph.with_labels(labels)).map_err(D::Error::custom)
    }
}
