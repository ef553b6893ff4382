//! A [`Graph`] is stored as its edges, so a sparse one stays small. A [`SparseGraph`] has the same form.

use std::fmt::Debug;
use std::hash::Hash;
use std::rc::Rc;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use super::extended::FormVisitor;
use super::load::Lossless;
use super::save::Placed;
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

/// The form of a [`SparseGraph`] with labels.
#[derive(Serialize, Deserialize)]
#[serde(rename = "SparseGraph", deny_unknown_fields)]
struct NamedForm<Names, Edges, Pairs> {
    version: Version<2>,
    labels: Names,
    edges: Edges,
    #[serde(skip_serializing_if = "Option::is_none")]
    unused_numbers: Option<Pairs>,
}

type Edges<W> = Lossless<Items<(usize, usize, W)>>;
type Pairs = Items<(usize, usize)>;
/// Runs of edge numbers that have no edge, each as its first number and its length.
type Runs = Vec<(usize, usize)>;

impl<W: Weight + Serialize> Serialize for Graph<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (node_count, edges) = (self.node_count(), saved_edges(|| self.edges_with_wider()));
        let infinite_edges =
            self.infinite_edges().next().map(|_| Sequence(|| self.infinite_edges()));
        let version = Version::with_extra(2, infinite_edges.is_some());
        Form { version, node_count, edges, infinite_edges, unused_numbers: None }
            .serialize(serializer)
    }
}

impl<W: Weight + Serialize> Serialize for SparseGraph<W> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (edges, unused_numbers) = saved_in_order(self).map_err(ser::Error::custom)?;
        let version = Version::with_extra(3, unused_numbers.is_some());
        Form { version, node_count: self.node_count(), edges, infinite_edges: None, unused_numbers }
            .serialize(serializer)
    }
}

impl<W: Weight + Serialize, L: Serialize> Serialize for SparseGraph<W, Labels<L>> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (edges, unused_numbers) = saved_in_order(self).map_err(ser::Error::custom)?;
        let saved = |(node, label)| Placed(label, move || format!("the label of node {node}"));
        let labels = Sequence(|| self.labels().iter().enumerate().map(saved));
        let version = Version::with_extra(2, unused_numbers.is_some());
        NamedForm { version, labels, edges, unused_numbers }.serialize(serializer)
    }
}

pub(super) fn saved_edges<W: Serialize, I: Iterator<Item = (usize, usize, W)>>(
    edges: impl Fn() -> I,
) -> impl Serialize {
    let place = |from: usize, to: usize| move || format!("the weight of edge {from} -> {to}");
    Sequence(move || edges().map(move |(from, to, it)| (from, to, Placed(it, place(from, to)))))
}

/// The edges in the order of their numbers, and the runs of numbers that they skip, if any.
fn saved_in_order<W: Weight + Serialize, N>(
    graph: &SparseGraph<W, N>,
) -> Result<(impl Serialize, Option<Runs>), Error> {
    let order = Rc::new(graph.edge_numbers().in_order()?);
    let used = order.iter().map(|&(number, ..)| number as usize);
    let firsts = [0].into_iter().chain(used.clone().map(|number| number + 1));
    let gaps = firsts.zip(used.chain([graph.edge_numbers().count])).filter(|(at, end)| at < end);
    let runs = memory::collect(gaps.map(|(first, end)| (first, end - first)))?;
    let edges = move || {
        let order = Rc::clone(&order);
        (0..order.len()).map(move |place| graph.edge_in(order[place].1 as usize, order[place].2))
    };
    Ok((saved_edges(edges), (!runs.is_empty()).then_some(runs)))
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for Graph<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        build(load(deserializer)?).map_err(D::Error::custom)
    }
}

impl<'de, W: Weight + Deserialize<'de>> Deserialize<'de> for SparseGraph<W> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Form { node_count, edges, unused_numbers, .. } = load(deserializer)?;
        build_sparse(node_count, edges, unused_numbers).map_err(D::Error::custom)
    }
}

impl<'de, W, L> Deserialize<'de> for SparseGraph<W, Labels<L>>
where
    W: Weight + Deserialize<'de>,
    L: Hash + Eq + Clone + Debug + Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        const FIELDS: &[&str] = &["version", "labels", "edges", "unused_numbers"];
        let assemble = |version, labels, edges, unused_numbers| NamedForm {
            version,
            labels,
            edges,
            unused_numbers,
        };
        let NamedForm { version, labels: Lossless(Items(labels)), edges, unused_numbers } =
            deserializer.deserialize_struct("SparseGraph", FIELDS, FormVisitor(assemble))?;
        version.check(2, "unused_numbers", unused_numbers.is_some())?;
        let graph = build_sparse(labels.len(), edges, unused_numbers);
        graph.and_then(|graph| graph.with_labels(labels)).map_err(D::Error::custom)
    }
}

fn load<'de, W: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Form<Edges<W>, Pairs>, D::Error> {
    const FIELDS: &[&str] = &["version", "node_count", "edges", "infinite_edges", "unused_numbers"];
    let visitor = FormVisitor(|version, node_count, edges, extra| match version {
        Version(2) => {
            Form { version, node_count, edges, infinite_edges: extra, unused_numbers: None }
        }
        _ => Form { version, node_count, edges, infinite_edges: None, unused_numbers: extra },
    });
    let form = deserializer.deserialize_struct("Graph", FIELDS, visitor)?;
    form.version.check(2, "infinite_edges", form.infinite_edges.is_some())?;
    form.version.check(3, "unused_numbers", form.unused_numbers.is_some())?;
    Ok(form)
}

fn build<W: Weight>(form: Form<Edges<W>, Pairs>) -> Result<Graph<W>, Error> {
    let Lossless(Items(edges)) = form.edges;
    let mut graph = Graph::from_edges(form.node_count, edges)?;
    for (from, to) in form.infinite_edges.into_iter().flat_map(|Items(pairs)| pairs) {
        check_node(from.max(to), form.node_count)?;
        graph.mark_infinite(from, to)?;
    }
    Ok(graph)
}

/// Numbers the edges in their order, skipping the `unused` numbers.
fn build_sparse<W: Weight>(
    node_count: usize,
    Lossless(Items(edges)): Edges<W>,
    unused: Option<Pairs>,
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
    let reason = "the `unused_numbers` do not fit the edges".to_owned();
    if take_number() == count { Ok(graph) } else { Err(Error::InvalidArgument { reason }) }
}
