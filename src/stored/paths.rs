//! [`ShortestPaths`] are stored as their distances and the edges that routes are made of.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Sequence, Version};
use crate::{ShortestPaths, Weight};

#[derive(Serialize, Deserialize)]
#[serde(rename = "ShortestPaths", deny_unknown_fields)]
struct Form<Rows, Edges> {
    version: Version,
    distances: Rows,
    route_edges: Edges,
}

impl<W: Weight + Serialize> Serialize for ShortestPaths<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let len = self.node_count();
        let row = |from: usize| Sequence { len, items: move || self.row(from).iter() };
        let distances = Sequence { len, items: || (0..len).map(row) };
        let edges = || self.route_edges().map(|(from, to, _)| (from, to));
        let route_edges = Sequence { len: edges().count(), items: edges };
        Form { version: Version, distances, route_edges }.serialize(serializer)
    }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for ShortestPaths<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = Form::<Vec<Vec<Option<W>>>, Vec<(usize, usize)>>::deserialize(deserializer)?;
        Self::from_parts(form.distances, &form.route_edges).map_err(D::Error::custom)
    }
}
