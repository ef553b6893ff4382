//! [`Network`], a graph as a file gave it.

use std::any::type_name;
use std::borrow::Cow;
use std::collections::HashMap;
use std::str::FromStr;

use super::Reading;
use super::nodes::Nodes;
use super::number::is_digits;
use super::packed::{Entries, Entry, Mirror};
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
        self.for_each_edge(|_, from, to, weight| match weight {
            Some(weight) => graph.add_edge(from, to, weight),
            None => graph.mark_infinite(from, to),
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
        /// A label is kept twice. Allocating its text would abort if memory ran out, so this much
        /// room for each is checked in advance.
        const LABEL_BYTES: usize = 192;
        let nodes = self.node_count();
        let bytes = memory::bytes_of::<u8>(nodes, LABEL_BYTES);
        memory::ensure(bytes, || format!("naming {nodes} nodes"))?;
        let edges = self.collect_edges(|number, edge| (number, edge))?;
        let has_ways_back = self.entries.iter().any(|(entry, _)| entry.mirror != Mirror::None);
        let number_count = self.entries.iter().count() << u8::from(has_ways_back);
        SparseGraph::from_numbered_edges(nodes, edges.into_iter(), number_count)?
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
        self.collect_edges(|_, edge| edge)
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
        let finite = self.entries.iter().filter(|(_, weight)| !weight.is_empty());
        let is_loop = |entry: Entry| self.nodes.of(entry.from) == self.nodes.of(entry.to);
        finite
            .map(|(entry, _)| 1 + usize::from(entry.mirror != Mirror::None && !is_loop(entry)))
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
        self.nodes.name(node)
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

    /// Makes an item of each finite edge and its edge number.
    fn collect_edges<W: Weight + FromStr, T>(
        &self,
        item: impl Fn(usize, (usize, usize, W)) -> T,
    ) -> Result<Vec<T>, Error> {
        let mut items = memory::with_capacity(self.edge_count())?;
        self.for_each_edge(|number, from, to, weight| {
            items.extend(weight.map(|weight| item(number, (from, to, weight))));
            Ok(())
        })?;
        Ok(items)
    }

    /// Visits the edge number, the ends and the weight of each directed edge. `None` is infinity.
    fn for_each_edge<W: Weight + FromStr>(
        &self,
        mut visit: impl FnMut(usize, usize, usize, Option<W>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let rows = self.entries.iter().count();
        self.entries.iter().enumerate().try_for_each(|(number, (entry, written))| {
            let (from, to) = (self.nodes.of(entry.from), self.nodes.of(entry.to));
            visit(number, from, to, self.weight(entry.line, written)?)?;
            let back = match (entry.mirror, written.strip_prefix('-')) {
                _ if from == to || entry.mirror == Mirror::None => return Ok(()),
                (Mirror::Negated, None) if written != "0" => &format!("-{written}"),
                (Mirror::Negated, Some(positive)) => positive,
                _ => written,
            };
            visit(rows + number, to, from, self.weight(entry.line, back)?)
        })
    }

    fn weight<W: Weight + FromStr>(&self, line: usize, written: &str) -> Result<Option<W>, Error> {
        let parsed = Some(written).filter(|text| !text.is_empty()).and_then(|it| it.parse().ok());
        if written.is_empty() || parsed.as_ref().is_some_and(|it| self.is_faithful(it, written)) {
            return Ok(parsed);
        }
        let (written, name) = (quoted(written), type_name::<W>());
        Err(text::error(line, format!("the weight {written} does not fit the type {name}")))
    }

    /// Whether parsing kept the value. A float type accepts any number, and may turn it into
    /// infinity, zero or another whole number.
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
        // In a file that has fractions, `1.5e25` is taken as a measurement, so only the digits before
        // its trailing zeros must be kept.
        let kept = if self.whole_weights { magnitude } else { magnitude.trim_end_matches('0') };
        let rounded = format!("{value:.*e}", kept.len() - 1).replace('.', "");
        rounded == format!("{kept}e{}", magnitude.len() - 1)
    }
}

/// Whether a type that is finer than a float, such as `Decimal`, read a number without rounding. It
/// rounded if the text with another last digit gives the same value.
fn keeps_last_digit<W: Weight + FromStr>(weight: &W, written: &str) -> bool {
    const F64_DIGITS: usize = 17;
    let parse = |text: &str| text.parse::<W>().ok();
    let kept = if written.contains('.') { written.trim_end_matches('0') } else { written };
    let is_coarse = || parse("1.00000000000000000001") == parse("1");
    if kept.len() <= F64_DIGITS || written.contains(['e', 'E']) || is_coarse() {
        return true;
    }
    let (start, last) = (&kept[..kept.len() - 1], kept.as_bytes()[kept.len() - 1]);
    let mut neighbours = [last - 1, last + 1].into_iter().filter(u8::is_ascii_digit);
    neighbours.all(|digit| parse(&format!("{start}{}", char::from(digit))).as_ref() != Some(weight))
}
