//! Updates a result for one more edge.

use std::cmp::Ordering;

use crate::all_pairs::cycles::Rounding;
use crate::graph::check_edge;
use crate::support::bits;
use crate::support::parallel::real;
use crate::weight::{Kind, cmp_sum};
use crate::{Error, Graph, Row, ShortestPaths, Weight};

impl<W: Weight> ShortestPaths<W> {
    /// Adds an edge, or lightens one, and updates every distance and route.
    ///
    /// # Errors
    ///
    /// [`Error::NegativeCycle`] if the edge closes one, [`Error::Overflow`] if a new distance does
    /// not fit, and those of [`Graph::add_edge`]. After an error the result is unchanged.
    ///
    /// # Complexity
    ///
    /// At most O(n²), as only pairs whose ends both get nearer to the edge are visited. Floats are solved
    /// afresh where an update could not keep their accuracy: at the first negative edge among
    /// fractions, while a cycle through a negative edge is zero up to rounding, and within pairs.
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
        if W::KIND.rounds() && !self.keeps_accuracy(from, to, &weight) {
            let edges = self.route_edges().chain([(from, to, weight)]);
            *self = Graph::from_edges(self.node_count(), edges)?.floyd_warshall()?;
            return Ok(());
        }
        if let Some(back) = self.rows[to].at(from) {
            match cmp_sum(&weight, back, &W::zero()) {
                Some(Ordering::Less) => {
                    return Err(Error::negative_cycle(self.path(to, from).unwrap_or_default()));
                }
                Some(_) => {}
                None => return Err(Error::overflow(from, from)),
            }
        }

        let Gainers { sources, targets } = self.gainers(from, to, &weight)?;
        // A first pass looks for overflow, so that an error leaves nothing half done.
        for (source, start) in &sources {
            for (target, rest) in &targets {
                if self.sum(start, rest).is_none() {
                    self.improvement(*source, *target, start, rest)?;
                }
            }
        }
        for (source, start) in &sources {
            for (target, rest) in &targets {
                if let Ok(Some(distance)) = self.improvement(*source, *target, start, rest) {
                    let row = &mut self.rows[*source];
                    row.set(*target, distance);
                    bits::remove(&mut row.direct, *target);
                }
            }
        }
        bits::insert(&mut self.rows[from].direct, to);
        Ok(())
    }

    /// A pair gains from the edge only if its source gets nearer to the edge's head, and its target
    /// nearer to the edge's tail.
    fn gainers(&self, from: usize, to: usize, weight: &W) -> Result<Gainers<W>, Error> {
        let mut gainers = Gainers { sources: Vec::new(), targets: Vec::new() };
        for node in 0..self.node_count() {
            if let Some(start) = self.rows[node].at(from) {
                gainers.sources.extend(
                    self.improvement(node, to, start, weight)?.map(|distance| (node, distance)),
                );
            }
            if let Some(rest) = self.rows[to].at(node)
                && self.improvement(from, node, weight, rest)?.is_some()
            {
                gainers.targets.push((node, rest.clone()));
            }
        }
        Ok(gainers)
    }

    /// The sum, if it is less than the pair's distance.
    #[inline]
    fn improvement(&self, from: usize, to: usize, a: &W, b: &W) -> Result<Option<W>, Error> {
        let held = self.rows[from].at(to);
        match self.sum(a, b) {
            Some(sum) => Ok(held.is_none_or(|held| sum < *held).then_some(sum)),
            None if held
                .is_some_and(|held| a.cmp_overflowed_sum(b, held).is_some_and(Ordering::is_ge)) =>
            {
                Ok(None)
            }
            None => Err(Error::overflow(from, to)),
        }
    }

    #[inline]
    fn sum(&self, a: &W, b: &W) -> Option<W> {
        if self.solved.rounding == Rounding::Nearest {
            a.checked_add(b)
        } else {
            W::sum_upward(a, b)
        }
    }

    /// Whether float distances can be updated as if they were exact.
    fn keeps_accuracy(&self, from: usize, to: usize, weight: &W) -> bool {
        let Kind::Float { digits } = W::KIND else { return false };
        match self.solved.rounding {
            Rounding::Nearest => *weight >= W::zero(),
            Rounding::Padded => false,
            Rounding::Upward => self.rows[to].at(from).map(W::as_f64).is_none_or(|back| {
                // The true way back may be any route, so its terms are bounded over all of them.
                let size = back.abs() + 2.0 * self.greatest_descent();
                let epsilon = 2_f64.powi(1 - digits.cast_signed());
                W::as_f64(weight) + back >= 2.0 * real(self.node_count()) * epsilon * size
            }),
        }
    }

    /// At least the total size of the negative edges on any one route.
    fn greatest_descent(&self) -> f64 {
        let steepest = |row: &Row<W>| {
            bits::members(&row.direct).map(|to| -W::as_f64(row.value(to))).fold(0.0, f64::max)
        };
        self.rows.iter().map(steepest).sum()
    }
}

struct Gainers<W> {
    /// With their new distances to the edge's head.
    sources: Vec<(usize, W)>,
    /// With their distances from the edge's head.
    targets: Vec<(usize, W)>,
}
