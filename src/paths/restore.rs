//! Rebuilds a result from stored parts, trusting none of them.

use crate::graph::check_node;
use crate::support::bits;
use crate::weight::layout::{Validity, validity};
use crate::weight::rounding::Tolerance;
use crate::{Error, Graph, ShortestPaths, Weight};

impl<W: Weight> ShortestPaths<W> {
    /// The result with these distances and route edges, if the edges do give the distances.
    pub(crate) fn from_parts(
        distances: Vec<Vec<Option<W>>>,
        route_edges: &[(usize, usize)],
    ) -> Result<Self, Error> {
        let size = distances.len();
        if let Some((row, cells)) =
            distances.iter().enumerate().find(|(_, cells)| cells.len() != size)
        {
            return Err(Error::RaggedRows { row, expected: size, found: cells.len() });
        }
        let mut graph = Graph::new(size)?;
        for &(from, to) in route_edges {
            check_node(from, size)?;
            check_node(to, size)?;
            let weight = distances[from][to].clone().filter(|_| from != to);
            graph.add_edge(from, to, weight.ok_or_else(|| mismatch(from, to))?)?;
        }

        let mut paths = graph.floyd_warshall()?;
        let tolerance = Tolerance::new(size, graph.edges().map(|(.., weight)| weight));
        let agrees = |solved: &W, stored: &W| {
            validity(stored) == Validity::Finite && tolerance.allows(solved, stored)
        };
        for (from, (row, stored)) in paths.rows.iter_mut().zip(distances).enumerate() {
            for (to, stored) in stored.into_iter().enumerate() {
                match (row.at(to), stored) {
                    (None, None) => {}
                    (Some(solved), Some(stored))
                        if *solved == stored || (from != to && agrees(solved, &stored)) =>
                    {
                        row.set(to, stored);
                    }
                    _ => return Err(mismatch(from, to)),
                }
            }
            row.direct.fill(0);
            bits::unite(&mut row.direct, graph.row(from).0);
        }
        Ok(paths)
    }
}

fn mismatch(from: usize, to: usize) -> Error {
    Error::InvalidArgument {
        reason: format!("the stored distance from {from} to {to} does not match the stored routes"),
    }
}
