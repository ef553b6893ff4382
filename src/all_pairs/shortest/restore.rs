//! Rebuilds a result from stored parts, trusting none of them.

use crate::graph::check_node;
use crate::support::bits;
use crate::support::parallel::real;
use crate::weight::Validity;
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
    let nodes = real(graph.node_count());
    let part = |weight: &W, index: usize| W::exact_part(weight, index);
    // Rounding there can change which path wins, and so all the later parts of a pair.
    let first_float = (0..W::KIND.parts()).find(|&index| part(&W::zero(), index).rounds);
    // Terms that cancel can be far larger than their sum.
    let is_signed = graph.edges().any(|(.., weight)| weight < W::zero());
    let cancelled_ulps = first_float.filter(|_| is_signed).map_or(0.0, |index| {
        graph
            .edges()
            .map(|(.., weight)| part(&weight, index).last_place() * nodes)
            .fold(0.0, f64::max)
    });
    move |solved, stored| {
        let is_close = |index: usize| {
            let (a, b) = (part(solved, index), part(stored, index));
            let are_earlier_parts_equal =
                (0..index).all(|index| part(solved, index) == part(stored, index));
            are_earlier_parts_equal
                && (a.to_f64() - b.to_f64()).abs()
                    <= 4.0 * nodes * a.last_place().max(cancelled_ulps)
        };
        W::validity(stored) == Validity::Finite && first_float.is_some_and(is_close)
    }
}

fn mismatch(from: usize, to: usize) -> Error {
    Error::InvalidArgument {
        reason: format!("the stored distance from {from} to {to} does not match the stored routes"),
    }
}
