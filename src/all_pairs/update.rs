//! Updates a result for one more edge.

use std::cmp::Ordering;

use super::audit;
use super::hops::Hops;
use super::trees::Trees;
use crate::graph::check_edge;
use crate::support::parallel::real;
use crate::support::progress::Progress;
use crate::support::{bits, memory};
use crate::weight::layout::{self, as_f64};
use crate::weight::overflow::{Overflow, cmp_sum, improve_by};
use crate::weight::rounding::{self, Rounding};
use crate::{Error, Graph, Row, ShortestPaths, Weight};

impl<W: Weight> ShortestPaths<W> {
    /// Adds an edge, or lowers the weight of an existing one, and updates every distance and route.
    ///
    /// You can pin the distance from `to` to `from` by adding an edge that weighs minus that distance, as for
    /// a task that must start at its earliest time. Such an edge never closes a negative cycle, however
    /// floats have rounded.
    ///
    /// # Errors
    ///
    /// [`Error::NegativeCycle`] if the edge closes one, [`Error::Overflow`] if a new distance does
    /// not fit, and those of [`Graph::add_edge`]. After an error the result is unchanged.
    ///
    /// # Complexity
    ///
    /// At most O(n²). It visits only the pairs in which the source gets closer to `to`, and `from` gets
    /// closer to the target.
    ///
    /// Where such an update could lose accuracy, it solves the whole graph again:
    ///
    /// - For floats, when the edge is the first negative one. In a graph that already has negative edges,
    ///   when the edge closes a cycle whose weight is about zero or less.
    /// - For floats with negative edges, when the result was found with exact sums. That is the case if a
    ///   cycle is negative by rounding alone, and for some sparse graphs.
    /// - For a pair with a float, always.
    /// - For a custom weight, once a check of the routes shows that its addition rounds.
    ///
    /// # Example
    ///
    /// What a new bridge would save:
    ///
    /// ```
    /// let roads = gridpaths::Graph::from_edges(4, [(0, 1, 5), (1, 2, 5), (2, 3, 5)])?;
    /// let mut paths = roads.floyd_warshall()?;
    /// paths.add_edge(0, 2, 1)?;
    /// assert_eq!(paths.distance(0, 3), Some(6));
    /// assert_eq!(paths.path(0, 3), Some(vec![0, 2, 3]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn add_edge(&mut self, from: usize, to: usize, weight: W) -> Result<(), Error> {
        let is_edge = check_edge(self.node_count(), from, to, &weight)?;
        if !is_edge || self.rows[from].at(to).is_some_and(|held| *held <= weight) {
            return Ok(());
        }
        if !self.keeps_accuracy(from, to, &weight) {
            *self = solve_afresh(self.node_count(), self.edges_with(from, to, weight)?)?;
            return Ok(());
        }
        self.forbid_cycle(from, to, &weight)?;
        let gainers = self.gainers(from, to, &weight)?;
        let edges =
            layout::is_custom::<W>().then(|| self.edges_with(from, to, weight)).transpose()?;
        self.improve_all(&gainers)?;
        bits::insert(&mut self.rows[from].direct, to);
        (self.trees, self.hops) = (Trees::default(), Hops::default());

        // Past this point nothing may fail, and the update is already right up to rounding.
        if let Some(edges) = edges
            && audit::are_sums_of_routes(&self.rows, gainers.targets, &Progress::default())
                == Ok(false)
            && let Ok(fresh) = solve_afresh(self.node_count(), edges)
        {
            *self = fresh;
        }
        Ok(())
    }

    /// Edges that give the same distances as the graph, and one more.
    fn edges_with(
        &self,
        from: usize,
        to: usize,
        weight: W,
    ) -> Result<Vec<(usize, usize, W)>, Error> {
        let mut edges = match self.trees.searched_edges() {
            Some(edges) => memory::collect(
                edges
                    .edges(W::clone)?
                    .into_iter()
                    .map(|(to, from, weight)| (from as usize, to as usize, weight)),
            ),
            None => memory::collect(self.route_edges()),
        }?;
        memory::push(&mut edges, (from, to, weight))?;
        Ok(edges)
    }

    fn forbid_cycle(&self, from: usize, to: usize, weight: &W) -> Result<(), Error> {
        match self.rows[to].at(from).map(|back| cmp_sum(weight, back, &W::zero())) {
            Some(Some(Ordering::Less)) => {
                Err(Error::negative_cycle(self.path(to, from).unwrap_or_default()))
            }
            Some(None) => Err(Error::overflow(from, from)),
            _ => Ok(()),
        }
    }

    /// A pair gains from the edge only if its source gets nearer to the edge's head, and its target
    /// nearer to the edge's tail.
    fn gainers(&self, from: usize, to: usize, weight: &W) -> Result<Gainers<W>, Error> {
        let mut gainers = Gainers { sources: Vec::new(), targets: Vec::new(), rests: Vec::new() };
        for node in 0..self.node_count() {
            if let Some(start) = self.rows[node].at(from)
                && let Some(distance) = self.improvement(node, to, start, weight)?
            {
                memory::push(&mut gainers.sources, (node, distance))?;
            }
            if let Some(rest) = self.rows[to].at(node)
                && self.improvement(from, node, weight, rest)?.is_some()
            {
                memory::push(&mut gainers.targets, node)?;
                memory::push(&mut gainers.rests, rest.clone())?;
            }
        }
        Ok(gainers)
    }

    fn improve_all(
        &mut self,
        Gainers { sources, targets, rests }: &Gainers<W>,
    ) -> Result<(), Error> {
        // A first pass does all that can fail, so that an error leaves nothing half done.
        for (source, start) in sources {
            for (&target, rest) in targets.iter().zip(rests) {
                if self.rounding.add(start, rest).is_none() {
                    self.improvement(*source, target, start, rest)?;
                }
            }
            self.rows[*source].unpack(start)?;
        }
        for (source, start) in sources {
            for (&target, rest) in targets.iter().zip(rests) {
                if let Ok(Some(distance)) = self.improvement(*source, target, start, rest) {
                    let row = &mut self.rows[*source];
                    row.set(target, distance);
                    bits::remove(&mut row.direct, target);
                }
            }
        }
        Ok(())
    }

    /// The sum, if it is less than the pair's distance.
    #[inline]
    fn improvement(&self, from: usize, to: usize, a: &W, b: &W) -> Result<Option<W>, Error> {
        improve_by(|a, b| self.rounding.add(a, b), self.rows[from].at(to), a, b)
            .map_err(|Overflow| Error::overflow(from, to))
    }

    /// Whether the distances can be updated as if they were exact.
    fn keeps_accuracy(&self, from: usize, to: usize, weight: &W) -> bool {
        let Some(epsilon) = rounding::epsilon::<W>() else { return !self.trees.has_all_routes() };
        match self.rounding {
            Rounding::Nearest => *weight >= W::zero(),
            Rounding::Once => false,
            Rounding::Upward => self.rows[to].at(from).map(as_f64).is_none_or(|back| {
                // The true path back from `to` may be any route, so bound the size of its terms over all
                // routes.
                let size = back.abs() + 2.0 * self.greatest_descent();
                as_f64(weight) + back >= 2.0 * real(self.node_count()) * epsilon * size
            }),
        }
    }

    /// An upper bound on the total size of the negative edges on any one route.
    fn greatest_descent(&self) -> f64 {
        let steepest = |row: &Row<W>| {
            bits::members(&row.direct).map(|to| -as_f64(row.value(to))).fold(0.0, f64::max)
        };
        self.rows.iter().map(steepest).sum()
    }
}

fn solve_afresh<W: Weight>(
    node_count: usize,
    edges: Vec<(usize, usize, W)>,
) -> Result<ShortestPaths<W>, Error> {
    Graph::from_edges(node_count, edges)?.floyd_warshall()
}

struct Gainers<W> {
    /// The sources that get closer to the edge's head, each with its new distance to that head.
    sources: Vec<(usize, W)>,
    targets: Vec<usize>,
    /// The distance from the edge's head to each target.
    rests: Vec<W>,
}
