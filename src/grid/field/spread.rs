//! Runs the one search on a grid, whose edges are made as each cell is settled.

use std::array;

use prefetch_index::prefetch_index;

use super::result::FieldDistances;
use super::steps::Steps;
use super::{Cell, DistanceField, Neighbors};
use crate::engine::Search;
use crate::kernel::{CappedSum, CheckedSum, Lane, Total};
use crate::support::bits::{self, Set};
use crate::support::lists::id;
use crate::support::memory;
use crate::weight::layout::{self, Validity, validity};
use crate::weight::overflow::improve;
use crate::weight::widened::Widened;
use crate::{Error, Grid, Place, Weight};

/// The search numbers its nodes in 32 bits.
const MAX_CELLS: usize = u32::MAX as usize;

/// Pairs that are nested deeper are treated like a custom weight.
const MOST_WIDENED_PARTS: usize = 8;

/// Plain numbers are tried as they are. Only if a sum gets to the top of their range, or for another
/// type, does each distance carry a tag. Only if a pair then overflows are its parts widened.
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
    let job = FieldRequest { grid, sources: nodes, neighbors, cost, limit, goal };

    let only_source =
        job.sources.first().filter(|&first| job.sources.iter().all(|source| source == first));
    let finish =
        |distances, steps| Ok(DistanceField::new(distances, steps, rows, only_source.copied()));
    if CappedSum::<W>::APPLIES
        && let Some((distances, steps)) = job.search(CappedSum::new())?
    {
        return finish(FieldDistances::Plain(distances), steps);
    }
    let (distances, steps) = match job.search_tagged() {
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

fn node_at<T>(grid: &Grid<T>, cell: Cell, role: &str) -> Result<usize, Error> {
    let (rows, cols) = (grid.rows(), grid.cols());
    grid.get(cell).map(|_| cell.0 * cols + cell.1).ok_or_else(|| Error::InvalidArgument {
        reason: format!("the {role} {cell:?} is out of range for a {rows} x {cols} grid"),
    })
}

/// A lane whose values are the user's own weights.
trait WeightLane<W>: Lane {
    /// Whether a sum that overflows is left to another lane.
    const HAS_WIDER_LANE: bool;

    fn wrap(weight: W) -> Self::Value;

    fn weight(value: &Self::Value) -> Option<&W>;
}

impl<W: Weight> WeightLane<W> for CappedSum<W> {
    const HAS_WIDER_LANE: bool = true;

    #[inline(always)]
    fn wrap(weight: W) -> W {
        weight
    }

    #[inline(always)]
    fn weight(value: &W) -> Option<&W> {
        Some(value)
    }
}

impl<W: Weight> WeightLane<W> for CheckedSum<W> {
    const HAS_WIDER_LANE: bool = false;

    fn wrap(weight: W) -> Total<W> {
        Total::Fits(weight)
    }

    fn weight(value: &Total<W>) -> Option<&W> {
        value.get()
    }
}

struct FieldRequest<'a, T, W, F> {
    grid: &'a Grid<T>,
    sources: Vec<usize>,
    neighbors: Neighbors,
    cost: &'a F,
    limit: Option<&'a W>,
    goal: Option<usize>,
}

type Flooded<V> = (Vec<V>, Steps);

/// Negative, or NaN.
struct InvalidCost;

impl<T, W: Weight, F: Fn(Cell, Cell) -> Option<W>> FieldRequest<'_, T, W, F> {
    fn search_tagged(&self) -> Result<Flooded<Total<W>>, Error> {
        Ok(self.search(CheckedSum::new(true))?.expect("this lane holds every sum that fits"))
    }

    /// A pair can overflow in a later part and still win by the first, so such a sum cannot be dropped.
    #[cold]
    fn search_widened<const PARTS: usize>(&self) -> Result<Flooded<Total<W>>, Error> {
        let Self { grid, neighbors, goal, .. } = *self;
        let cost = &|from: Cell, to: Cell| {
            let cost = (self.cost)(from, to).filter(|cost| validity(cost) != Validity::Infinite)?;
            Some(Widened::<W, PARTS>::of(&cost))
        };
        let (sources, limit) =
            (memory::collect(self.sources.iter().copied())?, self.limit.map(Widened::of));
        let job = FieldRequest { grid, sources, neighbors, cost, limit: limit.as_ref(), goal };
        let (wide, steps) = job.search_tagged()?;

        let narrowed = |sum: &Total<Widened<W, PARTS>>| sum.get()?.narrowed();
        let distances = memory::collect(
            wide.iter().map(|sum| narrowed(sum).map_or(Total::NoPath, Total::Fits)),
        )?;
        let mut wanted = goal.map_or(0..grid.as_slice().len(), |goal| goal..goal + 1);
        match wanted.find(|&node| steps.is_settled(node) && distances[node].get().is_none()) {
            Some(node) => Err(self.overflow(node)),
            None => Ok((distances, steps)),
        }
    }

    fn overflow(&self, node: usize) -> Error {
        Error::overflow_at(Place::Cell {
            row: node / self.grid.cols(),
            col: node % self.grid.cols(),
        })
    }

    /// The field, unless a sum is too much for a lane that has another above it.
    fn search<L: WeightLane<W>>(&self, lane: L) -> Result<Option<Flooded<L::Value>>, Error> {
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
            let is_useless = |to: usize, cost: &L::Value| {
                let sum = lane.combine(&start, cost);
                L::is_better(&sum, &lane.none()) && !L::is_better(&sum, &search.distances()[to])
            };
            let edges = self.edges::<L>(node, &mut edges, is_useless)?;
            if edges
                .iter()
                .any(|(_, cost)| !L::is_better(&lane.combine(&start, cost), &lane.none()))
            {
                if L::HAS_WIDER_LANE {
                    return Ok(None);
                }
                memory::push(&mut overflowing, node)?;
            }
            search.reserve(edges.len())?;
            search.relax(node, edges, |_, _| {});
        }
        let found = search.into_parts();
        if !overflowing.is_empty() {
            self.check_overflows::<L>(&overflowing, &found, &mut edges)?;
        }
        Ok(Some(found))
    }

    /// The allowed steps from a cell. A diagonal that `is_useless` may be left out, which saves asking
    /// about its detours.
    #[inline(always)]
    fn edges<'a, L: WeightLane<W>>(
        &self,
        node: usize,
        room: &'a mut [(u32, L::Value); 8],
        is_useless: impl Fn(usize, &L::Value) -> bool,
    ) -> Result<&'a [(u32, L::Value)], Error> {
        let (size, cols) = ((self.grid.rows(), self.grid.cols()), self.grid.cols());
        let (from, mut count, mut fault) = ((node / cols, node % cols), 0, None);
        self.neighbors.offer_steps(
            from,
            size,
            #[inline(always)]
            |to, beside| {
                let (head, Some(cost)) = (to.0 * cols + to.1, self.step(from, to)) else {
                    return false;
                };
                let mut cost = cost.map(L::wrap);
                if let Some([first, second]) = beside {
                    if cost.as_ref().is_ok_and(|cost| is_useless(head, cost)) {
                        return false;
                    }
                    let (Some(first), Some(second)) = (self.step(first, to), self.step(second, to))
                    else {
                        return false;
                    };
                    cost = first.and(second).and(cost);
                }
                let Ok(cost) = cost else {
                    fault.get_or_insert(to);
                    return false;
                };
                room[count] = (id(head), cost);
                count += 1;
                true
            },
        );
        fault.map_or(Ok(&room[..count]), |(row, col)| {
            Err(Error::invalid_cost(Place::Cell { row, col }))
        })
    }

    /// The cost of a step, unless it is forbidden.
    #[inline(always)]
    fn step(&self, from: Cell, to: Cell) -> Option<Result<W, InvalidCost>> {
        match (self.cost)(from, to)? {
            cost if cost >= W::zero() && validity(&cost) == Validity::Finite => Some(Ok(cost)),
            cost => (validity(&cost) != Validity::Infinite).then_some(Err(InvalidCost)),
        }
    }

    /// Whether any steps lead to a cell, whatever they cost.
    fn reaches<L: WeightLane<W>>(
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
                    self.edges::<L>(node, room, |_, _| false)?.iter().map(|&(to, _)| to as usize),
                )?;
            }
        }
        Ok(bits::contains(&seen, goal))
    }

    /// Each sum that overflowed on a step from these cells must lose, either at its cell or to where
    /// the field ends.
    fn check_overflows<L: WeightLane<W>>(
        &self,
        overflowing: &[usize],
        (distances, steps): &Flooded<L::Value>,
        room: &mut [(u32, L::Value); 8],
    ) -> Result<(), Error> {
        let distance = |node: usize| L::weight(&distances[node]).filter(|_| steps.is_settled(node));
        let rim = match self.goal {
            Some(goal) if steps.is_settled(goal) => distance(goal),
            Some(goal) if self.reaches::<L>(goal, room)? => return Err(self.overflow(goal)),
            // The goal is walled off. Past a cell whose pair does not fit may be one whose pair does.
            Some(_) if can_widen::<W>() => None,
            // Otherwise only the cells that the field has must be right.
            Some(_) => (0..self.grid.as_slice().len())
                .filter_map(distance)
                .reduce(|farthest, other| if other > farthest { other } else { farthest }),
            None => self.limit.filter(|limit| validity(*limit) == Validity::Finite),
        };
        for &node in overflowing {
            for (to, cost) in self.edges::<L>(node, room, |_, _| false)? {
                if let Some((start, cost)) = distance(node).zip(L::weight(cost))
                    && improve(distance(*to as usize).or(rim), start, cost).is_err()
                {
                    return Err(self.overflow(*to as usize));
                }
            }
        }
        Ok(())
    }
}
