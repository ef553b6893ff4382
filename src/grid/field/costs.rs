//! [`StepCosts`], the edges of a grid, which are made as a search asks for them.

use super::{Cell, Neighbors};
use crate::kernel::{CappedSum, CheckedSum, Lane, Total};
use crate::support::memory;
use crate::weight::layout::{Validity, validity};
use crate::{Error, Place, Weight};

/// A lane whose values are the user's own weights.
pub(super) trait WeightLane<W>: Lane {
    /// Whether the search should start again in another lane if a sum overflows this one.
    const HAS_WIDER_LANE: bool;

    fn wrap(weight: W) -> Self::Value;

    fn weight(value: &Self::Value) -> Option<&W>;

    /// Whether the lane can hold a sum, which must be below its value for "no path".
    #[inline(always)]
    fn holds(self, sum: &Self::Value) -> bool {
        Self::is_better(sum, &self.none())
    }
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

pub(super) struct StepCosts<'a, F> {
    pub(super) size: Cell,
    pub(super) neighbors: Neighbors,
    pub(super) cost: &'a F,
}

/// Negative, or NaN.
struct InvalidCost;

impl<W: Weight, F: Fn(Cell, Cell) -> Option<W>> StepCosts<'_, F> {
    /// Goes through the allowed steps from a cell, and returns the first error.
    ///
    /// `if_useful` sees where each step leads and what it costs. If it returns a `Step`, and the step's detours are
    /// allowed, that goes to `take`. The order saves checking the detours of the other steps, which is slow.
    #[inline(always)]
    pub(super) fn follow<S, Step>(
        &self,
        from: Cell,
        state: &mut S,
        if_useful: impl Fn(&S, Cell, W) -> Option<Step>,
        mut take: impl FnMut(&mut S, Step) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let mut fault = None;
        self.neighbors.offer_steps(
            from,
            self.size,
            // It says whether a straight step is allowed, as the diagonals beside it depend on that.
            #[inline(always)]
            |to, beside| {
                let Some(cost) = self.step(from, to) else { return false };
                let Some(mut step) = cost.map(|cost| if_useful(state, to, cost)).transpose() else {
                    return true;
                };
                if let Some([first, second]) = beside {
                    let (Some(first), Some(second)) = (self.step(first, to), self.step(second, to))
                    else {
                        return false;
                    };
                    step = first.and(second).and(step);
                }
                let outcome = match step {
                    Ok(step) => take(state, step),
                    Err(InvalidCost) => {
                        Err(Error::invalid_cost(Place::Cell { row: to.0, col: to.1 }))
                    }
                };
                if let Err(error) = outcome {
                    fault.get_or_insert(error);
                }
                true
            },
        );
        fault.map_or(Ok(()), Err)
    }

    /// The allowed steps from a cell, with their costs.
    pub(super) fn all_from(&self, from: Cell) -> Result<Vec<(Cell, W)>, Error> {
        let mut steps = Vec::new();
        self.follow(from, &mut steps, |_, to, cost| Some((to, cost)), memory::push)?;
        Ok(steps)
    }

    /// The cost of a step, unless it is forbidden.
    #[inline(always)]
    fn step(&self, from: Cell, to: Cell) -> Option<Result<W, InvalidCost>> {
        match (self.cost)(from, to)? {
            cost if cost >= W::zero() && validity(&cost) == Validity::Finite => Some(Ok(cost)),
            cost => (validity(&cost) != Validity::Infinite).then_some(Err(InvalidCost)),
        }
    }
}
