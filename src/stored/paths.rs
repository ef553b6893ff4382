//! [`ShortestPaths`] are stored as their distances and the edges that routes are made of.

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::load::Lossless;
use super::save::lossless;
use super::{Items, Sequence, Version};
use crate::support::memory;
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
        let row = |from: usize| {
            let saved = move |(to, distance): (usize, Option<W>)| {
                lossless::<Option<W>>(distance, move || format!("the distance from {from} to {to}"))
            };
            Sequence { len, items: move || self.row(from).iter().enumerate().map(saved) }
        };
        let distances = Sequence { len, items: || (0..len).map(row) };
        let edges = || self.route_edges().map(|(from, to, _)| (from, to));
        let route_edges = Sequence { len: edges().count(), items: edges };
        Form { version: Version(1), distances, route_edges }.serialize(serializer)
    }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for ShortestPaths<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let form = Form::<Lossless<Items<Items<Option<W>>>>, Items<(usize, usize)>>::deserialize(
            deserializer,
        )?;
        let (Lossless(Items(rows)), Items(route_edges)) = (form.distances, form.route_edges);
        memory::collect(rows.into_iter().map(|Items(row)| row))
            .and_then(|distances| Self::from_parts(distances, &route_edges))
            .map_err(D::Error::custom)
    }
}
