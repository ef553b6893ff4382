//! Runs the one search on a grid, whose edges are made as each cell is settled.

use std::array;

use prefetch_index::prefetch_index;

use super::result::Distances;
use super::steps::Steps;
use super::{Cell, DistanceField, Neighbors};
use crate::engine::Search;
use crate::kernel::{CappedSum, CheckedSum, Lane, Sum};
use crate::support::bits::{self, Set};
use crate::support::lists::id;
use crate::support::memory;
use crate::weight::layout::{Validity, validity};
use crate::weight::overflow::improve;
use crate::{Error, Grid, Place, Weight};

/// The search numbers its nodes in 32 bits.
const MAX_CELLS: usize = u32::MAX as usize;

/// Plain numbers are tried as they are. Only if a sum gets to the top of their range, or for another
/// type, does each distance carry a tag.
pub(super) fn spread<T, W: Weight>(
    grid: &Grid<T>,
    sources: impl IntoIterator<Item = Cell>,
    neighbors: Neighbors,
    cost: &impl Fn(Cell, Cell) -> Option<W>,
    limit: Option<&W>,
    goal: Option<Cell>,
) -> Result<DistanceField<W>, Error> {
    let (rows, cols) = (grid.rows(), grid.cols());
    if grid.as_slice().len() > MAX_CELLS {
        let what = format!("a field of {rows} x {cols} cells, past the limit of {MAX_CELLS},");
        return Err(Error::TooLarge { what, bytes: memory::bytes_of::<(W, u8)>(rows, cols) });
    }
    let mut nodes = Vec::new();
    for source in sources {
        memory::push(&mut nodes, node_at(grid, source, "source")?)?;
    }
    let limit = limit.map(Error::unless_nan).transpose()?;
    let goal = goal.map(|goal| node_at(grid, goal, "goal")).transpose()?;
    let job = Job { grid, sources: nodes, neighbors, cost, limit, goal };

    let only_source =
        job.sources.first().filter(|&first| job.sources.iter().all(|source| source == first));
    let finish =
        |distances, steps| Ok(DistanceField::new(distances, steps, rows, only_source.copied()));
    if CappedSum::<W>::APPLIES
        && let Some((distances, steps)) = job.search(CappedSum::new())?
    {
        return finish(Distances::Plain(distances), steps);
    }
    let (distances, steps) =
        job.search(CheckedSum::new(true))?.expect("this lane holds every sum that fits");
    finish(Distances::Tagged(distances), steps)
}

fn node_at<T>(grid: &Grid<T>, cell: Cell, role: &str) -> Result<usize, Error> {
    let (rows, cols) = (grid.rows(), grid.cols());
    grid.get(cell).map(|_| cell.0 * cols + cell.1).ok_or_else(|| Error::InvalidArgument {
        reason: format!("the {role} {cell:?} is out of range for a {rows} x {cols} grid"),
    })
}

/// A lane whose values are the user's own weights.
trait OwnLane<W>: Lane {
    fn wrap(weight: W) -> Self::Value;

    fn weight(value: &Self::Value) -> Option<&W>;
}

impl<W: Weight> OwnLane<W> for CappedSum<W> {
    #[inline(always)]
    fn wrap(weight: W) -> W {
        weight
    }

    #[inline(always)]
    fn weight(value: &W) -> Option<&W> {
        Some(value)
    }
}

impl<W: Weight> OwnLane<W> for CheckedSum<W> {
    fn wrap(weight: W) -> Sum<W> {
        Sum::Fits(weight)
    }

    fn weight(value: &Sum<W>) -> Option<&W> {
        value.get()
    }
}

struct Job<'a, T, W, F> {
    grid: &'a Grid<T>,
    sources: Vec<usize>,
    neighbors: Neighbors,
    cost: &'a F,
    limit: Option<&'a W>,
    goal: Option<usize>,
}

type Found<V> = (Vec<V>, Steps);

impl<T, W: Weight, F: Fn(Cell, Cell) -> Option<W>> Job<'_, T, W, F> {
    /// The field, unless a sum is too much for a lane that has another above it.
    fn search<L: OwnLane<W>>(&self, lane: L) -> Result<Option<Found<L::Value>>, Error> {
        let (cells, cols) = (self.grid.as_slice(), self.grid.cols());
        let mut search = Search::with_trail(lane, cells.len(), Steps::new(cells.len(), cols)?)?;
        search.expect_light_edges()?;
        search.reserve(self.sources.len())?;
        self.sources.iter().for_each(|&source| search.seed(source, lane.unit()));
        let (mut edges, mut overflowing) = (array::from_fn(|_| (0, lane.unit())), Vec::new());
        while let Some(node) = search.settle() {
            // Cells take their turns all over the grid, and the cost most likely reads the grid too.
            let next = search.upcoming().unwrap_or(node);
            for near in [next, next.wrapping_sub(cols), next + cols] {
                prefetch_index(search.distances(), near);
                prefetch_index(cells, near);
                search.trail_mut().prefetch(near);
            }
            let start = search.distances()[node].clone();
            if self.limit.is_some_and(|limit| L::weight(&start) > Some(limit)) {
                search.trail_mut().unsettle(node);
                break;
            } else if Some(node) == self.goal {
                break;
            }
            let edges = self.edges::<L>(node, &mut edges)?;
            if edges
                .iter()
                .any(|(_, cost)| !L::is_better(&lane.combine(&start, cost), &lane.none()))
            {
                if !L::IS_OPAQUE {
                    return Ok(None);
                }
                memory::push(&mut overflowing, node)?;
            }
            search.reserve(edges.len())?;
            search.relax(node, edges, |_, _| {});
        }
        let found = search.into_parts();
        let verdict = overflowing
            .into_iter()
            .try_for_each(|node| self.check_overflow::<L>(node, &found, &mut edges));
        match self.goal {
            // The goal's distance does not fit either, if it has one.
            Some(goal) if verdict.is_err() && !found.1.is_settled(goal) => {
                if self.reaches::<L>(goal, &mut edges)? {
                    return Err(Error::overflow_at(Place::Cell {
                        row: goal / cols,
                        col: goal % cols,
                    }));
                }
            }
            _ => verdict?,
        }
        Ok(Some(found))
    }

    /// The allowed steps from a cell.
    #[inline(always)]
    fn edges<'a, L: OwnLane<W>>(
        &self,
        node: usize,
        room: &'a mut [(u32, L::Value); 8],
    ) -> Result<&'a [(u32, L::Value)], Error> {
        let (size, cols) = ((self.grid.rows(), self.grid.cols()), self.grid.cols());
        let (from, mut count, mut fault) = ((node / cols, node % cols), 0, None);
        self.neighbors.offer_steps(
            from,
            size,
            #[inline(always)]
            |to| match (self.cost)(from, to) {
                Some(cost) if cost >= W::zero() && validity(&cost) == Validity::Finite => {
                    room[count] = (id(to.0 * cols + to.1), L::wrap(cost));
                    count += 1;
                    true
                }
                Some(cost) if validity(&cost) != Validity::Infinite => {
                    fault.get_or_insert(to);
                    false
                }
                _ => false,
            },
        );
        fault.map_or(Ok(&room[..count]), |(row, col)| {
            Err(Error::invalid_cost(Place::Cell { row, col }))
        })
    }

    /// Whether any steps lead to a cell, whatever they cost.
    fn reaches<L: OwnLane<W>>(
        &self,
        goal: usize,
        room: &mut [(u32, L::Value); 8],
    ) -> Result<bool, Error> {
        let mut seen = Set::try_new(self.grid.as_slice().len())?;
        let mut stack = memory::collect(self.sources.iter().copied())?;
        while let Some(node) = stack.pop().filter(|_| !bits::contains(&seen, goal)) {
            if !bits::contains(&seen, node) {
                bits::insert(&mut seen, node);
                memory::extend(
                    &mut stack,
                    self.edges::<L>(node, room)?.iter().map(|&(to, _)| to as usize),
                )?;
            }
        }
        Ok(bits::contains(&seen, goal))
    }

    /// A sum that overflowed must lose, either at its cell or to where the field ends.
    fn check_overflow<L: OwnLane<W>>(
        &self,
        node: usize,
        (distances, steps): &Found<L::Value>,
        room: &mut [(u32, L::Value); 8],
    ) -> Result<(), Error> {
        let distance = |node: usize| L::weight(&distances[node]).filter(|_| steps.is_settled(node));
        let rim = self
            .limit
            .filter(|limit| validity(*limit) == Validity::Finite)
            .or_else(|| distance(self.goal?));
        for (to, cost) in self.edges::<L>(node, room)? {
            let (to, cols) = (*to as usize, self.grid.cols());
            if let Some((start, cost)) = distance(node).zip(L::weight(cost))
                && improve(distance(to).or(rim), start, cost).is_err()
            {
                return Err(Error::overflow_at(Place::Cell { row: to / cols, col: to % cols }));
            }
        }
        Ok(())
    }
}
