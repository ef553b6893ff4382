//! Gathers what a reader finds into a [`Network`], under the rules that all formats share.

use super::network::{Edge, Nodes};
use super::number::{Number, is_digits};
use super::text::{self, quoted};
use super::{Network, ReadOptions, Zeros};
use crate::support::memory;
use crate::{Error, SparseGraph};

pub(super) struct Collector<'a> {
    options: &'a ReadOptions,
    edges: Vec<Edge>,
    weights: String,
    whole_weights: bool,
    infinite: Vec<(usize, usize)>,
    /// The first line on which a full matrix has a zero off its diagonal.
    first_zero: Option<usize>,
    /// Whether a full matrix says "no edge" off its diagonal in some other way.
    marks_gaps: bool,
}

/// One weight of a file, with the nodes that it lies between.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) line: usize,
    /// Whether the file says that it leads both ways.
    pub(super) undirected: bool,
}

impl<'a> Collector<'a> {
    pub(super) fn new(options: &'a ReadOptions) -> Self {
        Self {
            options,
            edges: Vec::new(),
            weights: String::new(),
            whole_weights: true,
            infinite: Vec::new(),
            first_zero: None,
            marks_gaps: false,
        }
    }

    /// Adds an edge that the file lists, unless its weight says that there is none.
    pub(super) fn add_edge(
        &mut self,
        entry: Entry,
        weight: Option<&Number<'_>>,
    ) -> Result<(), Error> {
        let Some(number) = weight else {
            return memory::push(&mut self.infinite, (entry.from, entry.to));
        };
        if self.options.zeros == Some(Zeros::NoEdge) && number.is_zero() {
            return Ok(());
        }
        let start = self.weights.len();
        self.weights
            .try_reserve(number.magnitude.len() + 1)
            .map_err(|_| memory::refusal::<u8>(start))?;
        memory::reserve(&mut self.edges, 2)?;
        self.weights.extend(number.negative.then_some('-'));
        self.weights.push_str(&number.magnitude);
        self.whole_weights &= number.whole;

        let Entry { from, to, line, undirected } = entry;
        let weight = start..self.weights.len();
        self.edges.push(Edge { from, to, line, weight: weight.clone() });
        if (undirected || self.options.undirected) && from != to {
            self.edges.push(Edge { from: to, to: from, line, weight });
        }
        Ok(())
    }

    /// Notes a cell that says "no edge" without a number.
    pub(super) fn add_gap(&mut self, entry: Entry) {
        self.marks_gaps |= entry.from != entry.to;
    }

    /// Adds a cell of a full matrix, which has to hold something even where there is no edge.
    pub(super) fn add_cell(
        &mut self,
        entry: Entry,
        weight: Option<&Number<'_>>,
    ) -> Result<(), Error> {
        let is_zero = weight.is_some_and(Number::is_zero);
        if entry.from != entry.to {
            self.marks_gaps |= weight.is_none();
            self.first_zero = self.first_zero.or(is_zero.then_some(entry.line));
        } else if is_zero {
            return Ok(());
        }
        self.add_edge(entry, weight)
    }

    pub(super) fn finish(self, nodes: Nodes) -> Result<Network, Error> {
        if let Some(line) = self.first_zero.filter(|_| !self.marks_gaps)
            && self.options.zeros.is_none()
        {
            return Err(text::error(
                line,
                "a zero off the diagonal is ambiguous, as nothing else in this matrix marks a \
                 missing edge; say with the option `zeros` whether 0 is an edge or no edge",
            ));
        }
        let Self { edges, weights, whole_weights, infinite, .. } = self;
        let network = Network { nodes, edges, weights, whole_weights, infinite };
        check_node_count(network.node_count() as u128)?;
        Ok(network)
    }
}

/// Reads a count from a header. It saturates, since a count that large is refused anyway.
pub(super) fn parse_count(line: usize, word: &str) -> Result<u128, Error> {
    if !is_digits(word) {
        return Err(text::unexpected(line, "a count", word));
    }
    Ok(word.parse().unwrap_or(u128::MAX))
}

/// Refuses a number of nodes that no graph of this crate can have.
pub(super) fn check_node_count(count: u128) -> Result<usize, Error> {
    const LIMIT: usize = SparseGraph::<()>::MAX_NODES;
    usize::try_from(count).ok().filter(|&count| count <= LIMIT).ok_or_else(|| Error::TooLarge {
        what: format!("a file of {count} nodes, past the limit of {LIMIT},"),
        bytes: count.saturating_mul(memory::bytes_of::<usize>(1, 1)),
    })
}

/// Reads a node that is numbered from 1, and numbers it from 0.
pub(super) fn parse_node(line: usize, word: &str, node_count: usize) -> Result<usize, Error> {
    match word.parse::<usize>() {
        Ok(number) if (1..=node_count).contains(&number) => Ok(number - 1),
        _ => Err(text::error(
            line,
            format!("the node {} is not a number from 1 to {node_count}", quoted(word)),
        )),
    }
}

/// Checks that a file holds as many `items` as its header promises.
pub(super) fn check_length(
    last_line: usize,
    items: &str,
    promised: u128,
    found: u128,
) -> Result<(), Error> {
    if found == promised {
        return Ok(());
    }
    let verdict = if found < promised { "ends after" } else { "has" };
    let reason = format!("the header promises {promised} {items}, but the file {verdict} {found}");
    Err(text::error(last_line, reason))
}
