//! A [`Graph`] is stored as its edges, so a sparse one stays small.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Sequence, Version};
use crate::{Graph, Weight};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Graph", deny_unknown_fields)]
struct Form<Edges> {
    version: Version,
    node_count: usize,
    edges: Edges,
}

impl<W: Weight + Serialize> Serialize for Graph<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let edges = Sequence { len: self.edge_count(), items: || self.edges() };
        Form { version: Version, node_count: self.node_count(), edges }.serialize(serializer)
    }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for Graph<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = Form::<Vec<(usize, usize, W)>>::deserialize(deserializer)?;
        Self::from_edges(form.node_count, form.edges).map_err(D::Error::custom)
    }
}
