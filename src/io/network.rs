//! [`Network`], a graph as a file gave it.

use std::any::type_name;
use std::borrow::Cow;
use std::ops::Range;
use std::str::FromStr;

use super::number::is_digits;
use super::text::{self, quoted};
use crate::support::memory;
use crate::weight::layout::{Validity, as_float, validity};
use crate::{Error, Graph, Labels, NamedGraph, Weight, graph};

/// The nodes and edges of a file, before a type is chosen for its weights.
///
/// It takes memory in proportion to the file. [`to_graph`](Self::to_graph) makes the matrix, and
/// [`edges`](Self::edges) feeds a [`SparseGraph`](crate::SparseGraph) where that would be too big.
///
/// ```
/// use gridpaths::io::ReadOptions;
///
/// let network = ReadOptions::new().parse("from;to;km\nBern;Basel;95,5\n")?;
/// let paths = network.to_graph::<f64>()?.floyd_warshall()?;
/// assert_eq!(paths.distance("Bern", "Basel")?, Some(95.5));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Network {
    pub(super) nodes: Nodes,
    pub(super) edges: Vec<Edge>,
    /// The text of all weights, end to end.
    pub(super) weights: String,
    pub(super) whole_weights: bool,
    /// The pairs whose weight is written as infinity.
    pub(super) infinite: Vec<(usize, usize)>,
}

#[derive(Clone, Debug)]
pub(super) enum Nodes {
    /// Named `1` to this count, which a header may claim without the file being any longer.
    Numbered(usize),
    Named(Labels<String>),
}

#[derive(Clone, Debug)]
pub(super) struct Edge {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) line: usize,
    /// Its place in [`Network::weights`].
    pub(super) weight: Range<usize>,
}

impl Network {
    /// The graph with weights of type `W`, its nodes labelled by their names, in O(n² + m) time.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// let network = ReadOptions::new().parse("a,b,300")?;
    /// assert_eq!(network.to_graph::<u16>()?.numbered().edge(0, 1), Some(300));
    /// let too_narrow = network.to_graph::<u8>().unwrap_err();
    /// assert_eq!(too_narrow.to_string(), "line 1: the weight \"300\" does not fit the type u8");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Parse`] if `W` cannot hold a weight, and [`Error::TooLarge`] as for [`Graph::new`].
    pub fn to_graph<W: Weight + FromStr>(&self) -> Result<NamedGraph<String, W>, Error> {
        let mut graph = Graph::new(self.node_count())?;
        for edge in &self.edges {
            graph.add_edge(edge.from, edge.to, self.weight(edge)?)?;
        }
        for &(from, to) in &self.infinite {
            graph.mark_infinite(from, to)?;
        }
        let labels = (0..self.node_count()).map(|node| self.name(node).into_owned()).collect();
        Ok(NamedGraph::from_parts(labels, graph))
    }

    /// The directed edges `(from, to, weight)` in the file's order, parallel ones included, in O(m)
    /// time. An undirected edge gives two.
    ///
    /// ```
    /// # use gridpaths::{SparseGraph, io::ReadOptions};
    /// let network = ReadOptions::new().parse("p sp 500000 1\na 1 500000 9\n")?;
    /// let graph = SparseGraph::from_edges(network.node_count(), network.edges::<u32>()?)?;
    /// assert_eq!(graph.edge_count(), 1);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Parse`] if `W` cannot hold a weight.
    pub fn edges<W: Weight + FromStr>(&self) -> Result<Vec<(usize, usize, W)>, Error> {
        let mut edges = memory::with_capacity(self.edges.len())?;
        for edge in &self.edges {
            edges.push((edge.from, edge.to, self.weight(edge)?));
        }
        Ok(edges)
    }

    /// The number of nodes.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// assert_eq!(ReadOptions::new().parse("10 20\n20 70\n")?.node_count(), 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn node_count(&self) -> usize {
        match &self.nodes {
            Nodes::Numbered(count) => *count,
            Nodes::Named(labels) => labels.len(),
        }
    }

    /// The number of directed edges that [`edges`](Self::edges) gives.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// assert_eq!(ReadOptions::new().parse("10 20\n20 70\n")?.edge_count(), 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn edge_count(&self) -> usize {
        self.edges.len()
    }

    /// Whether every weight is a whole number, so that a wide enough integer type holds it exactly.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// assert!(ReadOptions::new().parse("a b 12.0\nb c 1.5e3\n")?.has_whole_weights());
    /// assert!(!ReadOptions::new().parse("a b 0.5\n")?.has_whole_weights());
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn has_whole_weights(&self) -> bool {
        self.whole_weights
    }

    /// What the file calls a node. DIMACS and Matrix Market call node 0 `"1"`.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// assert_eq!(ReadOptions::new().parse("Bern,Basel")?.name(1), "Basel");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Panics
    ///
    /// If the node is out of range.
    #[must_use]
    #[track_caller]
    pub fn name(&self, node: usize) -> Cow<'_, str> {
        graph::assert_node(node, self.node_count());
        match &self.nodes {
            Nodes::Numbered(_) => (node + 1).to_string().into(),
            Nodes::Named(labels) => labels[node].as_str().into(),
        }
    }

    fn weight<W: Weight + FromStr>(&self, edge: &Edge) -> Result<W, Error> {
        let written = &self.weights[edge.weight.clone()];
        let weight = written.parse().ok().filter(|weight| self.is_faithful(weight, written));
        weight.ok_or_else(|| {
            let (written, name) = (quoted(written), type_name::<W>());
            text::error(edge.line, format!("the weight {written} does not fit the type {name}"))
        })
    }

    /// A float type parses any number: as infinity, as zero or as a whole number nearby if it must.
    fn is_faithful<W: Weight>(&self, weight: &W, written: &str) -> bool {
        if validity(weight) != Validity::Finite || *weight == W::zero() && written != "0" {
            return false;
        }
        let magnitude = written.trim_start_matches('-');
        let Some(value) = as_float(weight).map(f64::abs) else { return true };
        if !is_digits(magnitude) || value < f64::from(f32::MANTISSA_DIGITS).exp2() {
            return true;
        }
        // Among fractions, `1.5e25` is a measurement, and only the digits before its zeros count.
        let kept = if self.whole_weights { magnitude } else { magnitude.trim_end_matches('0') };
        let rounded = format!("{value:.*e}", kept.len() - 1).replace('.', "");
        rounded == format!("{kept}e{}", magnitude.len() - 1)
    }
}
