//! Rebuilds a result from stored parts, trusting none of them.

use crate::graph::check_node;
use crate::weight::{Kind, Validity};
use crate::{Error, Graph, ShortestPaths, Weight, bits};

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
        let agrees = agreement(&graph);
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

/// Whether two distances can differ by rounding alone, as floats added in another order do.
fn agreement<W: Weight>(graph: &Graph<W>) -> impl Fn(&W, &W) -> bool {
    let nodes = f64::of_i64(usize::as_i64(&graph.node_count()));
    // Terms that cancel can be far larger than their sum.
    let is_signed = graph.edges().any(|(.., weight)| weight < W::zero());
    let cancelled = match W::KIND {
        Kind::Float { .. } if is_signed => {
            graph.edges().map(|(.., weight)| W::as_f64(&weight).abs() * nodes).fold(0.0, f64::max)
        }
        _ => 0.0,
    };
    move |solved, stored| {
        W::validity(stored) == Validity::Finite
            && match W::KIND {
                Kind::Float { digits } => {
                    let epsilon = 2_f64.powi(1 - digits.cast_signed());
                    W::rounding_gap(solved, stored)
                        <= 2.0 * nodes * epsilon * W::as_f64(solved).abs().max(cancelled)
                }
                // Rounding in a pair's first part can change which path wins, and so all of the second.
                kind => kind.rounds(),
            }
    }
}

fn mismatch(from: usize, to: usize) -> Error {
    Error::InvalidArgument {
        reason: format!("the stored distance from {from} to {to} does not match the stored routes"),
    }
}
