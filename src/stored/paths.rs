//! [`ShortestPaths`] are stored as their distances and the edges that routes are made of.

use serde::de::Error as _;
use serde::ser::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::extended::FormVisitor;
use super::graph::saved_edges;
use super::load::Lossless;
use super::save::Placed;
use super::{Items, Sequence, Version};
use crate::support::memory;
use crate::{ShortestPaths, Weight};

#[derive(Serialize, Deserialize)]
#[serde(rename = "ShortestPaths", deny_unknown_fields)]
struct PathsForm<Rows, Pairs, Edges> {
    version: Version<2>,
    distances: Rows,
    route_edges: Pairs,
    /// If sums of a custom weight round, a route may use an edge that weighs more than the distance
    /// between its ends. Those edges need their weights.
    #[serde(skip_serializing_if = "Option::is_none")]
    rounded_edges: Option<Edges>,
}

impl<W: Weight + Serialize> Serialize for ShortestPaths<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let row = |from: usize| {
            let place = move |to: usize| move || format!("the distance from {from} to {to}");
            let saved = move |(to, distance)| Placed(distance, place(to));
            Sequence(move || self.row(from).iter().enumerate().map(saved))
        };
        let distances = Sequence(|| (0..self.node_count()).map(row));
        let route_edges = Sequence(|| self.route_edges().map(|(from, to, _)| (from, to)));
        let rounded = self.rounded_edges().map_err(S::Error::custom)?;
        let rounded_edges = (!rounded.is_empty()).then(|| saved_edges(|| rounded.iter().cloned()));
        let version = Version::with_extra(2, rounded_edges.is_some());
        PathsForm { version, distances, route_edges, rounded_edges }.serialize(serializer)
    }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for ShortestPaths<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &["version", "distances", "route_edges", "rounded_edges"];
        let visitor = FormVisitor(|version, distances, route_edges, rounded_edges| PathsForm {
            version,
            distances,
            route_edges,
            rounded_edges,
        });
        let form = deserializer.deserialize_struct("ShortestPaths", FIELDS, visitor)?;
        form.version.check(2, "rounded_edges", form.rounded_edges.is_some())?;
        let (Lossless(Items(rows)), Items(route_edges)) = (form.distances, form.route_edges);
        let rounded = form.rounded_edges.map_or_else(Vec::new, |Lossless(Items(edges))| edges);
        memory::collect(rows.into_iter().map(|Items(row)| row))
            .and_then(|distances| Self::from_parts(&distances, &route_edges, rounded))
            .map_err(D::Error::custom)
    }
}
