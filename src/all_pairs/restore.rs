//! Rebuilds a [`ShortestPaths`] from its stored form, and checks the stored distances by solving again.

use super::audit;
use super::trees::Trees;
use crate::graph::check_node;
use crate::support::progress::Progress;
use crate::support::{bits, memory};
use crate::weight::layout::{Validity, is_custom, validity};
use crate::weight::rounding::Tolerance;
use crate::{Error, Graph, Row, ShortestPaths, Weight};

impl<W: Weight> ShortestPaths<W> {
    /// The result with these distances and route edges. It fails unless the edges do give the distances.
    pub(crate) fn from_parts(
        distances: &[Vec<Option<W>>],
        route_edges: &[(usize, usize)],
        rounded_edges: Vec<(usize, usize, W)>,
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

        for (from, to, weight) in rounded_edges {
            graph.add_edge(from, to, weight)?;
        }

        let mut paths = Self::solve_like(&graph, distances)?;
        let tolerance = Tolerance::new(size, graph.edges().map(|(.., weight)| weight));
        let is_plausible = |from: usize, to: usize, solved: &W, stored: &W| {
            let is_split_at = |via: usize| {
                let parts = distances[from][via].as_ref().zip(distances[via][to].as_ref());
                let sum = parts.and_then(|(start, rest)| start.checked_add(rest));
                via != from
                    && via != to
                    && sum.is_some_and(|sum| sum == *stored || tolerance.allows(&sum, stored))
            };
            // If the type rounds, solving again may pick another route, which can differ in the later parts
            // of the weight too. So a stored distance need only be plausible, and not equal.
            tolerance.allows(solved, stored)
                || (tolerance.shows_rounding(solved, stored)
                    && (graph.edge(from, to).as_ref() == Some(stored)
                        || (0..size).any(is_split_at)))
        };
        for (from, (row, stored)) in paths.rows.iter_mut().zip(distances).enumerate() {
            for (to, stored) in stored.iter().enumerate() {
                match (row.at(to), stored) {
                    (None, None) => {}
                    (Some(solved), Some(stored))
                        if solved == stored
                            || (from != to
                                && validity(stored) == Validity::Finite
                                && is_plausible(from, to, solved, stored)) =>
                    {
                        row.set(to, stored.clone());
                    }
                    _ => return Err(mismatch(from, to)),
                }
            }
            row.direct.fill(0);
        }
        for &(from, to) in route_edges {
            bits::insert(&mut paths.rows[from].direct, to);
        }
        if is_custom::<W>()
            && paths.trees.searched_edges().is_some()
            && audit::are_sums_of_routes(&paths.rows, 0..size, &Progress::default())?
        {
            paths.trees = Trees::default();
        }
        Ok(paths)
    }

    /// Solves a graph in the way that `distances` were probably found. For a custom type that rounds, that is
    /// a search along all its edges.
    fn solve_like(graph: &Graph<W>, distances: &[Vec<Option<W>>]) -> Result<Self, Error> {
        let mut paths = graph.floyd_warshall()?;
        let agrees = |(row, stored): (&Row<W>, &Vec<Option<W>>)| {
            stored.iter().enumerate().all(|(to, stored)| row.at(to) == stored.as_ref())
        };
        if is_custom::<W>()
            && (paths.trees.has_all_routes() || !paths.rows.iter().zip(distances).all(agrees))
        {
            let reversed = graph.adjacency().reversed(W::clone)?;
            paths.trees =
                Trees::search(&mut paths.rows, graph, reversed, None, &Progress::default())?;
        }
        Ok(paths)
    }

    /// The edges that routes may use but that are not direct, because rounding makes another way look
    /// shorter.
    pub(crate) fn rounded_edges(&self) -> Result<Vec<(usize, usize, W)>, Error> {
        let Some(reversed) = self.trees.searched_edges() else { return Ok(Vec::new()) };
        let edges = reversed.edges(W::clone)?.into_iter();
        let edges = edges.map(|(to, from, weight)| (from as usize, to as usize, weight));
        memory::collect(edges.filter(|&(from, to, _)| !bits::contains(&self.rows[from].direct, to)))
    }
}

fn mismatch(from: usize, to: usize) -> Error {
    Error::InvalidArgument {
        reason: format!("the stored distance from {from} to {to} does not match the stored routes"),
    }
}
