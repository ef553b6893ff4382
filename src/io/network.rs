//! [`Network`], a graph as a file gave it.

use std::any::type_name;
use std::borrow::Cow;
use std::collections::HashMap;
use std::str::FromStr;

use super::Reading;
use super::names::NameList;
use super::number::is_digits;
use super::packed::{Entries, Mirror};
use crate::grid::text::{self, quoted};
use crate::support::memory;
use crate::weight::layout::{Validity, as_float, is_custom, validity};
use crate::{Error, Graph, Labels, NamedGraph, SparseGraph, Weight, graph};

/// The nodes and edges of a file, before a type is chosen for its weights.
///
/// It takes memory in proportion to the file. [`to_graph`](Self::to_graph) makes the matrix, and
/// [`to_sparse`](Self::to_sparse) a graph of any size.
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
    pub(super) entries: Entries,
    pub(super) whole_weights: bool,
    pub(super) reading: Reading,
    pub(super) labels: HashMap<usize, String>,
}

/// The nodes, and for each end in the entries its node, if that is another number.
#[derive(Clone, Debug)]
pub(super) enum Nodes {
    /// A header may claim any count without the file being any longer.
    Numbered {
        first: usize,
        count: usize,
        renumbered: Option<Vec<u32>>,
    },
    Named {
        names: NameList,
        renumbered: Option<Vec<u32>>,
    },
}

impl Nodes {
    pub(super) fn from_one(count: usize) -> Self {
        Self::Numbered { first: 1, count, renumbered: None }
    }

    pub(super) fn count(&self) -> usize {
        match self {
            Self::Numbered { count, .. } => *count,
            Self::Named { names, .. } => names.len(),
        }
    }

    pub(super) fn of(&self, end: usize) -> usize {
        let (Self::Numbered { renumbered, .. } | Self::Named { renumbered, .. }) = self;
        renumbered.as_ref().map_or(end, |nodes| nodes[end] as usize)
    }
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
        self.for_each_edge(|_, from, to, line, written| match written {
            "" => graph.mark_infinite(from, to),
            _ => graph.add_edge(from, to, self.weight(line, written)?),
        })?;
        let labels = (0..self.node_count()).map(|node| self.name(node).into_owned()).collect();
        Ok(NamedGraph::from_parts(labels, graph))
    }

    /// The graph as lists, with weights of type `W` and its nodes labelled by their names, in
    /// O(n + m) time.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// let roads = ReadOptions::new().parse("Bern,Olten,27\nOlten,Basel,26")?.to_sparse::<u32>()?;
    /// assert_eq!(roads.path("Bern", "Basel")?.unwrap(), ["Bern", "Olten", "Basel"]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Parse`] if `W` cannot hold a weight, or [`Error::TooLarge`].
    pub fn to_sparse<W: Weight + FromStr>(&self) -> Result<SparseGraph<W, Labels<String>>, Error> {
        /// A label is kept twice, and the allocation of its text cannot be refused politely.
        const LABEL_BYTES: usize = 192;
        let nodes = self.node_count();
        memory::ensure(memory::bytes_of::<u8>(nodes, LABEL_BYTES), || {
            format!("naming {nodes} nodes")
        })?;
        let (mut edges, rows) =
            (memory::with_capacity(self.edge_count())?, self.entries.iter().count());
        self.for_each_weight(|number, edge| edges.push((number, edge)))?;
        let has_ways_back = self.entries.iter().any(|(entry, _)| entry.mirror != Mirror::None);
        SparseGraph::from_numbered_edges(nodes, edges.into_iter(), rows << u8::from(has_ways_back))?
            .with_labels((0..nodes).map(|node| self.name(node).into_owned()))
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
    /// [`Error::Parse`] if `W` cannot hold a weight, or [`Error::TooLarge`].
    pub fn edges<W: Weight + FromStr>(&self) -> Result<Vec<(usize, usize, W)>, Error> {
        let mut edges = memory::with_capacity(self.edge_count())?;
        self.for_each_weight(|_, edge| edges.push(edge)).map(|()| edges)
    }

    /// Visits each edge that has a weight, after its number.
    fn for_each_weight<W: Weight + FromStr>(
        &self,
        mut visit: impl FnMut(usize, (usize, usize, W)),
    ) -> Result<(), Error> {
        self.for_each_edge(|number, from, to, line, written| {
            if !written.is_empty() {
                visit(number, (from, to, self.weight(line, written)?));
            }
            Ok(())
        })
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
        self.nodes.count()
    }

    /// The number of directed edges that [`edges`](Self::edges) gives, in O(m) time.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// assert_eq!(ReadOptions::new().parse("10 20\n20 70\n")?.edge_count(), 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn edge_count(&self) -> usize {
        let ways = self.entries.iter().filter(|(_, weight)| !weight.is_empty());
        ways.map(|(entry, _)| {
            1 + usize::from(
                entry.mirror != Mirror::None
                    && self.nodes.of(entry.from) != self.nodes.of(entry.to),
            )
        })
        .sum()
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

    /// What the file calls a node. A format without names calls node 0 `"1"`.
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
            Nodes::Numbered { first, .. } => (first + node).to_string().into(),
            Nodes::Named { names, .. } => names.get(node).into(),
        }
    }

    /// The `name` or `label` that a GraphML file gives a node besides its id, if any. It need not be unique.
    ///
    /// ```
    /// # use gridpaths::io::ReadOptions;
    /// let file = r#"<graphml><key id="k" for="node" attr.name="name"/>
    ///     <graph><node id="n0"><data key="k">Bern</data></node></graph></graphml>"#;
    /// let network = ReadOptions::new().parse(file)?;
    /// assert_eq!((&*network.name(0), network.label(0)), ("n0", Some("Bern")));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn label(&self, node: usize) -> Option<&str> {
        self.labels.get(&node).map(String::as_str)
    }

    /// How the file was understood. See [`Reading`] for an example.
    #[must_use]
    pub fn reading(&self) -> &Reading {
        &self.reading
    }

    /// Visits the ends, the line and the weight of each directed edge. An empty weight is infinity.
    fn for_each_edge(
        &self,
        mut visit: impl FnMut(usize, usize, usize, usize, &str) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let rows = self.entries.iter().count();
        self.entries.iter().enumerate().try_for_each(|(number, (entry, weight))| {
            let (from, to) = (self.nodes.of(entry.from), self.nodes.of(entry.to));
            visit(number, from, to, entry.line, weight)?;
            let mut visit_back = |weight: &str| visit(rows + number, to, from, entry.line, weight);
            match (entry.mirror, weight.strip_prefix('-')) {
                _ if from == to || entry.mirror == Mirror::None => Ok(()),
                (Mirror::Negated, None) if weight != "0" => visit_back(&format!("-{weight}")),
                (Mirror::Negated, Some(positive)) => visit_back(positive),
                _ => visit_back(weight),
            }
        })
    }

    fn weight<W: Weight + FromStr>(&self, line: usize, written: &str) -> Result<W, Error> {
        let weight = written.parse().ok().filter(|weight| self.is_faithful(weight, written));
        weight.ok_or_else(|| {
            let (written, name) = (quoted(written), type_name::<W>());
            text::error(line, format!("the weight {written} does not fit the type {name}"))
        })
    }

    /// A float type parses any number: as infinity, as zero or as a whole number nearby if it must.
    fn is_faithful<W: Weight + FromStr>(&self, weight: &W, written: &str) -> bool {
        if validity(weight) != Validity::Finite || *weight == W::zero() && written != "0" {
            return false;
        }
        let magnitude = written.trim_start_matches('-');
        let Some(value) = as_float(weight).map(f64::abs) else {
            return !is_custom::<W>() || keeps_last_digit(weight, written);
        };
        if !is_digits(magnitude) || value < f64::from(f32::MANTISSA_DIGITS).exp2() {
            return true;
        }
        // Among fractions, `1.5e25` is a measurement, and only the digits before its zeros count.
        let kept = if self.whole_weights { magnitude } else { magnitude.trim_end_matches('0') };
        let rounded = format!("{value:.*e}", kept.len() - 1).replace('.', "");
        rounded == format!("{kept}e{}", magnitude.len() - 1)
    }
}

/// A type that is finer than a float, such as `Decimal`, must not round. It has, if it reads the same
/// with another last digit.
fn keeps_last_digit<W: Weight + FromStr>(weight: &W, written: &str) -> bool {
    const F64_DIGITS: usize = 17;
    let parse = |text: &str| text.parse::<W>().ok();
    let kept = if written.contains('.') { written.trim_end_matches('0') } else { written };
    if kept.len() <= F64_DIGITS
        || written.contains(['e', 'E'])
        || parse("1.00000000000000000001") == parse("1")
    {
        return true;
    }
    let (start, last) = (&kept[..kept.len() - 1], kept.as_bytes()[kept.len() - 1]);
    let mut neighbours = [last - 1, last + 1].into_iter().filter(u8::is_ascii_digit);
    neighbours.all(|digit| parse(&format!("{start}{}", char::from(digit))).as_ref() != Some(weight))
}
