//! The one error type of the crate.

use std::fmt;

use crate::support::memory;

/// The limit on the simple paths that are listed in one knot, in addition to one path for each of its edges.
/// Their number can grow as a factorial, and no quick way to count them is known.
pub(crate) const MOST_PATHS_IN_KNOT: usize = 1_000_000;

/// Why a graph or grid could not be built, read or solved.
///
/// ```
/// use gridpaths::{Error, Graph};
///
/// let graph = Graph::from_edges(3, [(0, 1, 2), (1, 0, -3), (1, 2, 5)])?;
/// match graph.floyd_warshall() {
///     Err(Error::NegativeCycle { cycle, .. }) => assert_eq!(cycle, [0, 1]),
///     other => panic!("expected a cycle, got {other:?}"),
/// }
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A cycle has a negative total, so paths through it have no least weight.
    #[error("negative cycle: {}", Lap(cycle, labels))]
    #[non_exhaustive]
    NegativeCycle {
        /// Each node once, in edge order, starting at the lowest.
        cycle: Vec<usize>,
        /// The labels of those nodes as `Debug` prints them. It is empty if the graph has no labels, or if
        /// there was no memory to copy them.
        labels: Vec<String>,
    },

    /// Tied routes pass through a *knot* that has too many simple routes to count.
    ///
    /// A knot is a set of nodes that all reach each other by cycles of weight zero. Its simple routes can
    /// only be counted one by one, and the limit is about a million.
    #[error(
        "tied routes have over {} ways through a knot of cycles of weight zero, too many to count; \
         one of its cycles is {}",
        MOST_PATHS_IN_KNOT,
        Lap(cycle, labels)
    )]
    #[non_exhaustive]
    ZeroCycle {
        /// One cycle of the knot: each node once, in edge order, starting at the lowest.
        cycle: Vec<usize>,
        /// In a graph with labels, the labels of those nodes as `Debug` prints them.
        labels: Vec<String>,
    },

    /// An answer does not fit the number type.
    #[error("the result for {} overflows its number type; use a wider one", at.describe(labels))]
    #[non_exhaustive]
    Overflow {
        /// The pair or cell whose answer does not fit.
        at: Place,
        /// In a graph with labels, the labels of the pair's two nodes as `Debug` prints them.
        labels: Vec<String>,
    },

    /// A weight is NaN, negative infinity or otherwise not comparable, or the cost of a step in a grid's
    /// distance field is negative.
    #[error("the weight of {} {fault}", at.describe(labels))]
    #[non_exhaustive]
    InvalidWeight {
        /// The edge or cell that holds it.
        at: Place,
        /// What is wrong with it.
        fault: &'static str,
        /// In a graph with labels, the labels of the edge's two nodes as `Debug` prints them.
        labels: Vec<String>,
    },

    /// The input is past a stated limit, or its memory could not be allocated.
    #[error("{what} is too large: it needs {bytes} bytes")]
    #[non_exhaustive]
    TooLarge {
        /// What was asked for, with its size.
        what: String,
        /// The memory that it needs.
        bytes: u128,
    },

    /// A call was given a node number that the graph does not have.
    #[error("node {node} is out of range for a graph of {node_count} nodes")]
    #[non_exhaustive]
    NodeOutOfRange {
        /// The node that was named.
        node: usize,
        /// The number of nodes in the graph.
        node_count: usize,
    },

    /// A row has another length than the matrix or grid needs.
    #[error("row {row} has length {found}, but should have length {expected}")]
    #[non_exhaustive]
    RaggedRows {
        /// The row, counted from 0.
        row: usize,
        /// The length that it should have.
        expected: usize,
        /// The length that it has.
        found: usize,
    },

    /// No node has this label.
    #[error("no node is labelled {label}")]
    #[non_exhaustive]
    UnknownLabel {
        /// The label, as `Debug` prints it.
        label: String,
    },

    /// Text is malformed or ambiguous.
    #[error("line {line}{}: {reason}", column.map(|at| format!(", column {at}")).unwrap_or_default())]
    #[non_exhaustive]
    Parse {
        /// The line, counted from 1.
        line: usize,
        /// The field within the line, counted from 1, if one field is at fault.
        column: Option<usize>,
        /// What is wrong there.
        reason: String,
    },

    /// A file could not be read or written.
    #[error("{message}")]
    #[non_exhaustive]
    Io {
        /// The operating system's category for the failure.
        kind: std::io::ErrorKind,
        /// What failed, and why.
        message: String,
    },

    /// Arguments contradict each other or break a documented rule.
    #[error("{reason}")]
    #[non_exhaustive]
    InvalidArgument {
        /// Which argument, and which rule.
        reason: String,
    },

    /// The progress callback stopped the run.
    #[error("cancelled by the progress callback")]
    Cancelled,
}

impl Error {
    pub(crate) fn negative_cycle(cycle: Vec<usize>) -> Self {
        Self::NegativeCycle { cycle: from_lowest(cycle), labels: Vec::new() }
    }

    pub(crate) fn zero_cycle(cycle: Vec<usize>) -> Self {
        Self::ZeroCycle { cycle: from_lowest(cycle), labels: Vec::new() }
    }

    pub(crate) fn overflow(from: usize, to: usize) -> Self {
        Self::overflow_at(Place::Pair { from, to })
    }

    pub(crate) fn overflow_at(at: Place) -> Self {
        Self::Overflow { at, labels: Vec::new() }
    }

    pub(crate) fn invalid_weight(at: Place) -> Self {
        Self::InvalidWeight { at, fault: "is NaN or negative infinity", labels: Vec::new() }
    }

    /// The error for a negative or NaN cost of a step into a cell.
    pub(crate) fn invalid_cost(at: Place) -> Self {
        Self::InvalidWeight {
            at,
            fault: "is negative or NaN, for a step into it",
            labels: Vec::new(),
        }
    }

    /// Returns the limit of a search, or an error if it is NaN.
    pub(crate) fn unless_nan<W: PartialOrd>(limit: &W) -> Result<&W, Self> {
        let reason = || "the limit of a search is NaN".to_owned();
        limit
            .partial_cmp(limit)
            .map(|_| limit)
            .ok_or_else(|| Self::InvalidArgument { reason: reason() })
    }

    /// The same failure in the graph with every edge turned round.
    pub(crate) fn reversed(self) -> Self {
        match self {
            Self::NegativeCycle { mut cycle, .. } => {
                cycle.reverse();
                Self::negative_cycle(cycle)
            }
            Self::Overflow { at: Place::Pair { from, to }, .. } => Self::overflow(to, from),
            other => other,
        }
    }

    /// Makes the message call nodes by their labels.
    pub(crate) fn with_labels<L: fmt::Debug>(mut self, all: &[L]) -> Self {
        let label = |&node: &usize| format!("{:?}", all[node]);
        match &mut self {
            Self::NegativeCycle { cycle, labels } | Self::ZeroCycle { cycle, labels } => {
                // Without the memory for them, the message has numbers.
                *labels = memory::collect_owning(cycle.iter().map(label)).unwrap_or_default();
            }
            Self::Overflow { at: Place::Pair { from, to }, labels }
            | Self::InvalidWeight { at: Place::Edge { from, to }, labels, .. } => {
                *labels = vec![label(from), label(to)];
            }
            _ => {}
        }
        self
    }
}

/// Where in a graph or grid an [`Error`] arose.
///
/// ```
/// use gridpaths::{Error, Graph, Place};
///
/// let graph = Graph::from_edges(3, [(0, 1, 200_u8), (1, 2, 100)])?;
/// let Err(Error::Overflow { at, .. }) = graph.floyd_warshall() else { panic!() };
/// assert_eq!(at, Place::Pair { from: 0, to: 2 });
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// One edge of a graph.
    Edge {
        /// Its tail.
        from: usize,
        /// Its head.
        to: usize,
    },
    /// The shortest path between two nodes.
    Pair {
        /// Its first node.
        from: usize,
        /// Its last node.
        to: usize,
    },
    /// One cell of a grid.
    Cell {
        /// Its row, counted from 0.
        row: usize,
        /// Its column, counted from 0.
        col: usize,
    },
}

impl Place {
    fn describe(self, labels: &[String]) -> String {
        match self {
            Self::Edge { from, to } => format!("edge {}", names(&[from, to], labels).join(" -> ")),
            Self::Pair { from, to } => {
                format!("the pair {}", names(&[from, to], labels).join(" -> "))
            }
            Self::Cell { row, col } => format!("cell ({row}, {col})"),
        }
    }
}

fn from_lowest(mut cycle: Vec<usize>) -> Vec<usize> {
    let lowest = (0..cycle.len()).min_by_key(|&step| cycle[step]);
    cycle.rotate_left(lowest.unwrap_or(0));
    cycle
}

/// Prints a cycle back to its first node, using labels if there are any. It borrows the cycle, which may be
/// too long to copy.
struct Lap<'a>(&'a [usize], &'a [String]);

impl fmt::Display for Lap<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(cycle, labels) = *self;
        for (position, step) in (0..cycle.len()).cycle().take(cycle.len() + 1).enumerate() {
            let arrow = if position == 0 { "" } else { " -> " };
            match labels.get(step) {
                Some(label) => write!(f, "{arrow}{label}"),
                None => write!(f, "{arrow}{}", cycle[step]),
            }?;
        }
        Ok(())
    }
}

fn names(nodes: &[usize], labels: &[String]) -> Vec<String> {
    if labels.is_empty() { nodes.iter().map(usize::to_string).collect() } else { labels.to_vec() }
}
