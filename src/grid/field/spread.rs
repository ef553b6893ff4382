//! Runs the engine's `Search` on a grid, whose edges are made as each cell is settled.

use std::sync::OnceLock;

use prefetch_index::prefetch_index;

use super::costs::{StepCosts, WeightLane};
use super::result::FieldDistances;
use super::steps::{MOST_STEPS, Steps};
use super::{Cell, DistanceField, MAX_CELLS, Neighbors};
use crate::engine::Search;
use crate::kernel::{CappedSum, CheckedSum, Total};
use crate::support::bits::{self, Set};
use crate::support::memory;
use crate::weight::layout::{self, Validity, validity};
use crate::weight::overflow::improve;
use crate::weight::widened::Widened;
use crate::{Error, Grid, Place, Weight};

/// Nested pairs with more parts than this are treated like a custom weight.
const MOST_WIDENED_PARTS: usize = 8;

/// The cost of a step, with the type of its closure hidden.
pub(super) type AnyCost<'a, W> = dyn Fn(Cell, Cell) -> Option<W> + 'a;

/// Finds a field, in up to three searches. Each runs only if the one before cannot give the answer.
///
/// 1. Plain numbers are added as they are, and the top of their range stands for "no path".
/// 2. Each distance carries a tag that says whether there is a path and whether its sum fits.
/// 3. If a pair overflows, its parts are added in a wider type.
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
    let costs = StepCosts { size: (rows, cols), neighbors, cost };
    let job = FieldRequest { cells: grid.as_slice(), costs, sources: &nodes, limit, goal };

    let only_source =
        nodes.first().copied().filter(|&first| nodes.iter().all(|&node| node == first));
    let finish = |distances, steps| {
        Ok(DistanceField { distances, steps, rows, only_source, sources: OnceLock::new() })
    };
    if CappedSum::<W>::APPLIES
        && let Some((distances, steps)) = job.search(CappedSum::new())?
    {
        return finish(FieldDistances::Plain(distances), steps);
    }
    let tagged = if CappedSum::<W>::APPLIES {
        // Only distances near the top of their type get here, so all closures share one copy of this search.
        let costs = StepCosts { size: (rows, cols), neighbors, cost: &(cost as &AnyCost<'_, W>) };
        FieldRequest { cells: job.cells, costs, sources: &nodes, limit, goal }.search_tagged()
    } else {
        job.search_tagged()
    };
    let (distances, steps) = match tagged {
        Err(Error::Overflow { .. })
            if const { layout::part_count::<W>() > 1 } && can_widen::<W>() =>
        {
            if const { layout::part_count::<W>() == 2 } {
                job.search_widened::<2>()
            } else {
                job.search_widened::<MOST_WIDENED_PARTS>()
            }
        }
        outcome => outcome,
    }?;
    finish(FieldDistances::Tagged(distances), steps)
}

fn can_widen<W: Weight>() -> bool {
    (2..=MOST_WIDENED_PARTS).contains(&layout::part_count::<W>()) && !layout::is_custom::<W>()
}

pub(super) fn node_at<T>(grid: &Grid<T>, cell: Cell, role: &str) -> Result<usize, Error> {
    let (rows, cols) = (grid.rows(), grid.cols());
    grid.get(cell).map(|_| cell.0 * cols + cell.1).ok_or_else(|| Error::InvalidArgument {
        reason: format!("the {role} {cell:?} is out of range for a {rows} x {cols} grid"),
    })
}

struct FieldRequest<'a, T, W, F> {
    cells: &'a [T],
    costs: StepCosts<'a, F>,
    sources: &'a [usize],
    limit: Option<&'a W>,
    goal: Option<usize>,
}

type Flooded<V> = (Vec<V>, Steps);

impl<T, W: Weight, F: Fn(Cell, Cell) -> Option<W>> FieldRequest<'_, T, W, F> {
    fn search_tagged(&self) -> Result<Flooded<Total<W>>, Error> {
        Ok(self.search(CheckedSum::new(true))?.expect("this lane holds every sum that fits"))
    }

    /// A pair can overflow in a later part and still win by the first, so such a sum cannot be dropped.
    #[cold]
    fn search_widened<const PARTS: usize>(&self) -> Result<Flooded<Total<W>>, Error> {
        let Self { cells, sources, goal, costs: StepCosts { size, neighbors, cost }, .. } = *self;
        let cost = &|from: Cell, to: Cell| {
            let cost = cost(from, to).filter(|cost| validity(cost) != Validity::Infinite)?;
            Some(Widened::<W, PARTS>::of(&cost))
        };
        let (costs, limit) = (StepCosts { size, neighbors, cost }, self.limit.map(Widened::of));
        let job = FieldRequest { cells, costs, sources, limit: limit.as_ref(), goal };
        let (wide, steps) = job.search_tagged()?;

        let narrowed = |sum: &Total<Widened<W, PARTS>>| sum.get()?.narrowed();
        let distances = memory::collect(
            wide.iter().map(|sum| narrowed(sum).map_or(Total::NoPath, Total::Fits)),
        )?;
        let mut wanted = goal.map_or(0..cells.len(), |goal| goal..goal + 1);
        match wanted.find(|&node| steps.is_settled(node) && distances[node].get().is_none()) {
            Some(node) => Err(self.overflow(node)),
            None => Ok((distances, steps)),
        }
    }

    fn overflow(&self, node: usize) -> Error {
        let (row, col) = self.cell(node);
        Error::overflow_at(Place::Cell { row, col })
    }

    #[inline(always)]
    fn cell(&self, node: usize) -> Cell {
        (node / self.costs.size.1, node % self.costs.size.1)
    }

    #[inline(always)]
    fn node(&self, (row, col): Cell) -> usize {
        row * self.costs.size.1 + col
    }

    /// The field, or `None` if a sum overflows and the search should start again in a wider lane.
    fn search<L: WeightLane<W>>(&self, lane: L) -> Result<Option<Flooded<L::Value>>, Error> {
        let (cells, cols) = (self.cells, self.costs.size.1);
        let mut search = Search::with_trail(lane, cells.len(), Steps::new(cells.len(), cols)?)?;
        search.expect_light_edges()?;
        search.reserve(self.sources.len())?;
        self.sources.iter().for_each(|&source| search.seed(source, lane.unit()));
        let mut overflowing = Vec::new();
        while let Some(node) = search.settle() {
            if self.limit.is_some_and(|limit| L::weight(&search.distances()[node]) > Some(limit)) {
                search.trail_mut().unsettle(node);
                break;
            }
            if Some(node) == self.goal {
                break;
            }
            // The next cell may be anywhere on the grid, so its rows are fetched while this one is worked on.
            let next = search.upcoming().unwrap_or(node);
            for near in [next, next.wrapping_sub(cols), next + cols] {
                prefetch_index(search.distances(), near);
                prefetch_index(&search.trail().marks, near);
                // The cost most likely reads the grid.
                prefetch_index(cells, near);
            }
            search.reserve(MOST_STEPS)?;
            let (start, mut overflows) = (search.distances()[node].clone(), false);
            self.costs.follow(
                self.cell(node),
                &mut search,
                #[inline(always)]
                |search, to, cost| {
                    let (to, sum) = (self.node(to), lane.combine(&start, &L::wrap(cost)));
                    (L::is_better(&sum, &search.distances()[to]) || !lane.holds(&sum))
                        .then_some((to, sum))
                },
                #[inline(always)]
                |search, (to, sum)| {
                    overflows |= !search.offer(node, to, sum);
                    Ok(())
                },
            )?;
            if overflows && L::HAS_WIDER_LANE {
                return Ok(None);
            } else if overflows {
                memory::push(&mut overflowing, node)?;
            }
        }
        let found = search.into_parts();
        if !overflowing.is_empty() {
            self.check_overflows::<L>(&overflowing, &found)?;
        }
        Ok(Some(found))
    }

    /// Whether any steps lead to a cell, whatever they cost.
    fn reaches(&self, goal: usize) -> Result<bool, Error> {
        let mut seen = Set::try_new(self.cells.len())?;
        let mut stack = memory::copied(self.sources)?;
        while let Some(node) = stack.pop().filter(|_| !bits::contains(&seen, goal)) {
            if !bits::contains(&seen, node) {
                bits::insert(&mut seen, node);
                let steps = self.costs.all_from(self.cell(node))?;
                memory::extend(&mut stack, steps.iter().map(|&(to, _)| self.node(to)))?;
            }
        }
        Ok(bits::contains(&seen, goal))
    }

    /// Fails unless each sum that overflowed on a step from these cells is known not to matter. It must be worse than
    /// the distance of the cell that the step enters. If that has none, it must be worse than the `rim`, which is the
    /// distance at which the field ends.
    fn check_overflows<L: WeightLane<W>>(
        &self,
        overflowing: &[usize],
        (distances, steps): &Flooded<L::Value>,
    ) -> Result<(), Error> {
        let distance = |node: usize| L::weight(&distances[node]).filter(|_| steps.is_settled(node));
        let rim = match self.goal {
            Some(goal) if steps.is_settled(goal) => distance(goal),
            Some(goal) if self.reaches(goal)? => return Err(self.overflow(goal)),
            // The goal is walled off. A pair that overflows may lead to one that fits, so it needs the wider search.
            Some(_) if can_widen::<W>() => None,
            // Otherwise only the cells that the field has must be right.
            Some(_) => (0..self.cells.len())
                .filter_map(distance)
                .reduce(|farthest, other| if other > farthest { other } else { farthest }),
            None => self.limit.filter(|limit| validity(*limit) == Validity::Finite),
        };
        for &node in overflowing {
            for (to, cost) in self.costs.all_from(self.cell(node))? {
                if let Some(start) = distance(node)
                    && improve(distance(self.node(to)).or(rim), start, &cost).is_err()
                {
                    return Err(self.overflow(self.node(to)));
                }
            }
        }
        Ok(())
    }
}
