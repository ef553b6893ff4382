//! A [`Graph`] is stored as its edges, so a sparse one stays small. A [`SparseGraph`] has the same form.

use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::extended::{self, Fields};
use super::load::Lossless;
use super::save::lossless;
use super::{Items, Sequence, Version};
use crate::graph::check_node;
use crate::support::memory;
use crate::{Error, Graph, Labels, SparseGraph, Weight};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Graph", deny_unknown_fields)]
struct Form<Edges, Pairs> {
    version: Version<3>,
    node_count: usize,
    edges: Edges,
    #[serde(skip_serializing_if = "Option::is_none")]
    infinite_edges: Option<Pairs>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unused_numbers: Option<Pairs>,
}

type Edges<W> = Lossless<Items<(usize, usize, W)>>;
type Loaded<W> = Form<Edges<W>, Items<(usize, usize)>>;

impl<W: Weight + Serialize> Serialize for Graph<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let edges = saved_edges(self.edges_with_wider().count(), || self.edges_with_wider());
        let infinite =
            Sequence { len: self.infinite_edges().count(), items: || self.infinite_edges() };
        let infinite_edges = (infinite.len > 0).then_some(infinite);
        let version = Version::with_extra(2, infinite_edges.is_some());
        Form { version, node_count: self.node_count(), edges, infinite_edges, unused_numbers: None }
            .serialize(serializer)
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
    const FIELDS: &[&str] = &["version", "node_count", "edges", "infinite_edges", "unused_numbers"];
    let form: Loaded<W> = extended::load(deserializer, "Graph", FIELDS)?;
    form.version
        .check(2, "infinite_edges", form.infinite_edges.is_some())
        .and(form.version.check(3, "unused_numbers", form.unused_numbers.is_some()))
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

impl<Edges, Pairs> From<Fields<3, usize, Edges, Pairs>> for Form<Edges, Pairs> {
    fn from((version, node_count, edges, extra): Fields<3, usize, Edges, Pairs>) -> Self {
        let (infinite_edges, unused_numbers) =
            if version.0 == 2 { (extra, None) } else { (None, extra) };
        Self { version, node_count, edges, infinite_edges, unused_numbers }
    }
}

/// The first of some edge numbers that have no edge, and how many they are.
type Runs = Vec<(usize, usize)>;

/// Has the edges saved in the order of their numbers, with the numbers that they skip if there are any.
fn saved_in_order<W: Weight + Serialize, N>(
    graph: &SparseGraph<W, N>,
) -> Result<(impl Serialize, Option<Runs>), Error> {
    let order = Rc::new(graph.edge_numbers().in_order()?);
    let used = order.iter().map(|&(number, ..)| number as usize);
    let firsts = [0].into_iter().chain(used.clone().map(|number| number + 1));
    let runs = firsts
        .zip(used.chain([graph.edge_numbers().count]))
        .map(|(first, end)| (first, end - first));
    let runs = memory::collect(runs.filter(|&(_, len)| len > 0))?;
    let edges = move || {
        let order = Rc::clone(&order);
        (0..order.len()).map(move |place| graph.edge_in(order[place].1 as usize, order[place].2))
    };
    Ok((saved_edges(graph.edge_count(), edges), (!runs.is_empty()).then_some(runs)))
}

fn build_sparse<W: Weight>(
    node_count: usize,
    Lossless(Items(edges)): Edges<W>,
    unused: Option<Items<(usize, usize)>>,
) -> Result<SparseGraph<W>, Error> {
    let runs = unused.map_or_else(Vec::new, |Items(runs)| runs);
    let count = runs.iter().fold(edges.len(), |count, &(_, len)| count.saturating_add(len));
    let (mut runs, mut next) = (runs.into_iter().peekable(), 0_usize);
    let mut take_number = || {
        let skipped = runs.next_if(|&(first, _)| first == next).map_or(0, |(_, len)| len);
        let number = next.saturating_add(skipped);
        next = number.saturating_add(1);
        number
    };
    let edges = edges.into_iter().map(|edge| (take_number(), edge));
    let graph = SparseGraph::from_numbered_edges(node_count, edges, count)?;
    if take_number() != count {
        return Err(Error::InvalidArgument {
            reason: "the `unused_numbers` do not fit the edges".to_owned(),
        });
    }
    Ok(graph)
}

impl<W: Weight + Serialize> Serialize for SparseGraph<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (edges, unused_numbers) = saved_in_order(self).map_err(ser::Error::custom)?;
        let version = Version::with_extra(3, unused_numbers.is_some());
        Form { version, node_count: self.node_count(), edges, infinite_edges: None, unused_numbers }
            .serialize(serializer)
    }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for SparseGraph<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Form { node_count, edges, unused_numbers, .. } = load(deserializer)?;
        build_sparse(node_count, edges, unused_numbers).map_err(D::Error::custom)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "SparseGraph", deny_unknown_fields)]
struct NamedForm<Names, Edges, Pairs> {
    version: Version<2>,
    labels: Names,
    edges: Edges,
    #[serde(skip_serializing_if = "Option::is_none")]
    unused_numbers: Option<Pairs>,
}

impl<Names, Edges, Pairs> From<Fields<2, Names, Edges, Pairs>> for NamedForm<Names, Edges, Pairs> {
    fn from((version, labels, edges, unused_numbers): Fields<2, Names, Edges, Pairs>) -> Self {
        Self { version, labels, edges, unused_numbers }
    }
}

impl<W: Weight + Serialize, L: Serialize> Serialize for SparseGraph<W, Labels<L>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (edges, unused_numbers) = saved_in_order(self).map_err(ser::Error::custom)?;
        let saved =
            |(node, label)| lossless::<L>(label, move || format!("the label of node {node}"));
        let items = || self.labels().iter().enumerate().map(saved);
        let labels = Sequence { len: self.node_count(), items };
        let version = Version::with_extra(2, unused_numbers.is_some());
        NamedForm { version, labels, edges, unused_numbers }.serialize(serializer)
    }
}

impl<'de, W, L> Deserialize<'de> for SparseGraph<W, Labels<L>>
where
    W: Weight + Deserialize<'de>,
    L: Hash + Eq + Clone + Debug + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &["version", "labels", "edges", "unused_numbers"];
        let NamedForm { version, labels: Lossless(Items(labels)), edges, unused_numbers } =
            extended::load(deserializer, "SparseGraph", FIELDS)?;
        version
            .check(2, "unused_numbers", unused_numbers.is_some())
            .and_then(|()| build_sparse(labels.len(), edges, unused_numbers)?.with_labels(labels))
            .map_err(D::Error::custom)
    }
}
