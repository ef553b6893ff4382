//! A [`Graph`] is stored as its edges, so a sparse one stays small.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::MapAccessDeserializer;
use serde::de::{Error as _, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::load::Lossless;
use super::save::lossless;
use super::{Items, Sequence, Version};
use crate::graph::check_node;
use crate::{Error, Graph, Weight};

/// The version that adds `infinite_edges`. A graph without any is still stored as the first.
const WITH_INFINITE_EDGES: u32 = 2;

#[derive(Serialize, Deserialize)]
#[serde(rename = "Graph", deny_unknown_fields)]
struct Form<Edges, Pairs> {
    version: Version<WITH_INFINITE_EDGES>,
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
        let version = Version(if infinite_edges.is_some() { WITH_INFINITE_EDGES } else { 1 });
        Form { version, node_count: self.node_count(), edges, infinite_edges }.serialize(serializer)
    }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for Graph<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &["version", "node_count", "edges", "infinite_edges"];
        build(deserializer.deserialize_struct("Graph", FIELDS, FormVisitor(PhantomData))?)
            .map_err(D::Error::custom)
    }
}

fn build<W: Weight>(form: Loaded<W>) -> Result<Graph<W>, Error> {
    if (form.version.0 == WITH_INFINITE_EDGES) != form.infinite_edges.is_some() {
        let reason = format!(
            "a graph has `infinite_edges` in format version {WITH_INFINITE_EDGES}, and only there"
        );
        return Err(Error::InvalidArgument { reason });
    }
    let Lossless(Items(edges)) = form.edges;
    let mut graph = Graph::from_edges(form.node_count, edges)?;
    for (from, to) in form.infinite_edges.into_iter().flat_map(|Items(pairs)| pairs) {
        check_node(from.max(to), form.node_count)?;
        graph.mark_infinite(from, to)?;
    }
    Ok(graph)
}

/// A binary format does not name its fields, so only the version tells how many there are.
struct FormVisitor<W>(PhantomData<W>);

impl<'de, W: Deserialize<'de>> Visitor<'de> for FormVisitor<W> {
    type Value = Loaded<W>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a stored graph")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Loaded<W>, A::Error> {
        Form::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Loaded<W>, A::Error> {
        let missing = |found: usize| A::Error::invalid_length(found, &self);
        let version: Version<WITH_INFINITE_EDGES> =
            fields.next_element()?.ok_or_else(|| missing(0))?;
        let node_count = fields.next_element()?.ok_or_else(|| missing(1))?;
        let edges = fields.next_element()?.ok_or_else(|| missing(2))?;
        let infinite_edges =
            if version.0 == WITH_INFINITE_EDGES { fields.next_element()?.flatten() } else { None };
        Ok(Form { version, node_count, edges, infinite_edges })
    }
}
