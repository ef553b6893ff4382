//! [`ShortestPaths`] are stored as their distances and the edges that routes are made of.

use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::extended::{self, Fields};
use super::graph::saved_edges;
use super::load::Lossless;
use super::save::lossless;
use super::{Items, Sequence, Version};
use crate::support::memory;
use crate::{Error, ShortestPaths, Weight};

#[derive(Serialize, Deserialize)]
#[serde(rename = "ShortestPaths", deny_unknown_fields)]
struct PathsForm<Rows, Pairs, Edges> {
    version: Version<2>,
    distances: Rows,
    route_edges: Pairs,
    /// Where a type of the user's rounds, a route may use an edge that weighs more than its distance.
    #[serde(skip_serializing_if = "Option::is_none")]
    rounded_edges: Option<Edges>,
}

type LoadedPaths<W> = PathsForm<
    Lossless<Items<Items<Option<W>>>>,
    Items<(usize, usize)>,
    Lossless<Items<(usize, usize, W)>>,
>;

impl<Rows, Pairs, Edges> From<Fields<2, Rows, Pairs, Edges>> for PathsForm<Rows, Pairs, Edges> {
    fn from(
        (version, distances, route_edges, rounded_edges): Fields<2, Rows, Pairs, Edges>,
    ) -> Self {
        Self { version, distances, route_edges, rounded_edges }
    }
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
        let rounded = self.rounded_edges().map_err(S::Error::custom)?;
        let rounded_edges =
            (!rounded.is_empty()).then(|| saved_edges(rounded.len(), || rounded.iter().cloned()));
        let version = Version::with_extra(2, rounded_edges.is_some());
        PathsForm { version, distances, route_edges, rounded_edges }.serialize(serializer)
    }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for ShortestPaths<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &["version", "distances", "route_edges", "rounded_edges"];
        build(extended::load(deserializer, "ShortestPaths", FIELDS)?).map_err(D::Error::custom)
    }
}

fn build<W: Weight>(form: LoadedPaths<W>) -> Result<ShortestPaths<W>, Error> {
    form.version.check(2, "rounded_edges", form.rounded_edges.is_some())?;
    let (Lossless(Items(rows)), Items(route_edges)) = (form.distances, form.route_edges);
    let distances = memory::collect(rows.into_iter().map(|Items(row)| row))?;
    let rounded_edges = form.rounded_edges.map_or_else(Vec::new, |Lossless(Items(edges))| edges);
    ShortestPaths::from_parts(&distances, &route_edges, rounded_edges)
}
