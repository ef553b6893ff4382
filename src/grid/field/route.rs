//! One route, by A* on the one search.

use super::costs::{StepCosts, WeightLane};
use super::spread::{node_at, spread};
use super::steps::MOST_STEPS;
use super::tiles::{Tiles, Vicinity};
use super::{Cell, MAX_CELLS, Neighbors};
use crate::engine::{Search, Trail};
use crate::kernel::{CappedSum, CheckedSum, Lane};
use crate::support::lists::id;
use crate::support::memory;
use crate::weight::layout::{self, Family};
use crate::weight::overflow::improve;
use crate::{Error, Grid, Place, Weight};

/// Enough for a short route, which then grows nothing.
const FIRST_NODES: usize = 1 << 10;
/// A search of fewer cells would take longer to set up buckets than they save. Debug builds lower it, so that tests get there.
const NODES_WORTH_BUCKETS: usize = if cfg!(debug_assertions) { FIRST_NODES } else { 1 << 12 };

/// Past this, it starts again without the estimate.
const MOST_TURNS_PER_NODE: usize = 2;

/// A route across a grid, from [`Grid::route`].
///
/// ```
/// use gridpaths::{Grid, Neighbors};
///
/// let effort = Grid::from_rows([[1, 9], [2, 3]])?;
/// let route = effort.route((0, 0), (1, 1), Neighbors::Four, |_, to| Some(effort[to]), |_| 0)?.unwrap();
/// assert_eq!((route.total, route.cells), (5, vec![(0, 0), (1, 0), (1, 1)]));
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GridRoute<W> {
    /// The costs of its steps, added in their order.
    pub total: W,
    /// Its cells as `(row, col)`, both ends included.
    pub cells: Vec<(usize, usize)>,
}

enum Outcome {
    Cells(Vec<Cell>),
    NoRoute,
    /// A sum that overflowed may matter.
    Undecided,
    /// The estimate is so uneven that it costs more visits than it saves.
    Misled,
}

pub(super) fn route<T, W: Weight>(
    grid: &Grid<T>,
    (from, to): (Cell, Cell),
    neighbors: Neighbors,
    cost: &impl Fn(Cell, Cell) -> Option<W>,
    estimate: &impl Fn(Cell) -> W,
) -> Result<Option<GridRoute<W>>, Error> {
    node_at(grid, from, "source").and(node_at(grid, to, "goal"))?;
    let costs = StepCosts { size: (grid.rows(), grid.cols()), neighbors, cost };
    let search = |estimate| {
        if CappedSum::<W>::APPLIES {
            search(CappedSum::new(), &costs, (from, to), estimate)
        } else {
            search(CheckedSum::new(true), &costs, (from, to), estimate)
        }
    };
    let outcome = match search(Some(estimate))? {
        Outcome::Misled => search(None)?,
        outcome => outcome,
    };
    match outcome {
        Outcome::Cells(cells) => {
            let add = |total: W, step: &[Cell]| total.checked_add(&cost(step[0], step[1])?);
            let total = cells.windows(2).try_fold(W::zero(), add);
            let overflow = || Error::overflow_at(Place::Cell { row: to.0, col: to.1 });
            Ok(Some(GridRoute { total: total.ok_or_else(overflow)?, cells }))
        }
        Outcome::NoRoute => Ok(None),
        // A field knows what each kind of overflow means.
        Outcome::Undecided | Outcome::Misled => {
            let field = spread(grid, [from], neighbors, cost, None, Some(to))?;
            let route = field.distance(to).zip(field.path(to));
            Ok(route.map(|(total, cells)| GridRoute { total, cells }))
        }
    }
}

/// A cell's *bound* is its distance plus its estimate, and the least bound has its turn first. If the estimate
/// falls by more than a step costs, a cell can improve after its turn, and then has another.
struct Steered<'a, W, L: Lane, E> {
    lane: L,
    search: Search<L, Turns>,
    estimate: Option<&'a E>,
    /// Cells whose bound is that of the one before them. Taking the last first heads for the goal, where the
    /// heap would visit all cells of all equally good routes.
    tied: Vec<u32>,
    /// The terms of each sum that did not fit the lane, unless there was no memory to list it.
    dropped: Result<Vec<[W; 2]>, Error>,
    nan_estimate_at: Option<Cell>,
}

fn search<W: Weight, L: WeightLane<W>>(
    lane: L,
    costs: &StepCosts<'_, impl Fn(Cell, Cell) -> Option<W>>,
    (from, goal): (Cell, Cell),
    estimate: Option<&impl Fn(Cell) -> W>,
) -> Result<Outcome, Error> {
    let (mut tiles, mut steered, mut turns) =
        (Tiles::new(costs.size)?, Steered::new(lane, estimate)?, 0);
    steered.search.seed(tiles.node(from)?, lane.unit());
    while let Some(node) = steered.next_turn() {
        if tiles.cell(node) == goal {
            let total = L::weight(&steered.search.distances()[node]);
            let may_win = |[a, b]: &[W; 2]| improve(total, a, b).is_err();
            // A plain number that was too large for the lane has lost to any that was not.
            if !CappedSum::<W>::APPLIES && steered.dropped?.iter().any(may_win) {
                return Ok(Outcome::Undecided);
            }
            let mut cells = memory::with_capacity(steered.search.ancestry(node).count())?;
            cells.extend(steered.search.ancestry(node).map(|node| tiles.cell(node)));
            cells.reverse();
            return Ok(Outcome::Cells(cells));
        }
        let vicinity = tiles.visit(node)?;
        turns += 1;
        if turns > MOST_TURNS_PER_NODE * vicinity.node_count {
            return Ok(Outcome::Misled);
        }
        steered.make_room(vicinity.node_count)?;
        steered.follow(node, &vicinity, costs)?;
        if let Some(cell) = steered.nan_estimate_at {
            let reason = format!("the estimate for cell {cell:?} is NaN");
            return Err(Error::InvalidArgument { reason });
        }
    }
    Ok(if steered.dropped?.is_empty() { Outcome::NoRoute } else { Outcome::Undecided })
}

impl<'a, W: Weight, L: WeightLane<W>, E: Fn(Cell) -> W> Steered<'a, W, L, E> {
    fn new(lane: L, estimate: Option<&'a E>) -> Result<Self, Error> {
        let mut search = Search::with_trail(lane, FIRST_NODES, Turns::new(FIRST_NODES)?)?;
        search.reserve(FIRST_NODES / MOST_STEPS)?;
        let tied = memory::with_capacity(FIRST_NODES / MOST_STEPS)?;
        Ok(Self { lane, search, estimate, tied, dropped: Ok(Vec::new()), nan_estimate_at: None })
    }

    #[inline(always)]
    fn next_turn(&mut self) -> Option<usize> {
        while let Some(node) = self.tied.pop() {
            if self.search.trail_mut().settle(node as usize) {
                return Some(node as usize);
            }
        }
        self.search.settle()
    }

    /// For so many nodes, and the steps from one more.
    #[inline(always)]
    fn make_room(&mut self, node_count: usize) -> Result<(), Error> {
        if node_count > self.search.distances().len() {
            self.grow(node_count.next_multiple_of(FIRST_NODES).min(MAX_CELLS))?;
        }
        self.search.reserve(MOST_STEPS)?;
        memory::reserve(&mut self.tied, MOST_STEPS)
    }

    #[cold]
    fn grow(&mut self, node_count: usize) -> Result<(), Error> {
        let gains_buckets =
            (self.search.distances().len()..node_count).contains(&NODES_WORTH_BUCKETS);
        self.search.trail_mut().grow(node_count)?;
        self.search.grow(node_count)?;
        if gains_buckets { self.search.expect_light_edges() } else { Ok(()) }
    }

    /// Gives a turn to each neighbour that a node improves.
    #[inline(always)]
    fn follow(
        &mut self,
        node: usize,
        vicinity: &Vicinity<'_>,
        costs: &StepCosts<'_, impl Fn(Cell, Cell) -> Option<W>>,
    ) -> Result<(), Error> {
        let (lane, start) = (self.lane, self.search.distances()[node].clone());
        let own_bound = lane.combine(&start, &L::wrap(self.rest(vicinity.cell)));
        costs.follow(
            vicinity.cell,
            self,
            #[inline(always)]
            |Self { search, .. }, cell, cost| {
                let (to, sum) = (vicinity.node(cell), lane.combine(&start, &L::wrap(cost.clone())));
                let held = &search.distances()[to];
                // Equally good routes differ in their last places, which is not worth a second turn.
                let gains = L::is_better(&sum, held)
                    && !(search.trail().had_turn[to] && ties::<W, L>(&sum, held));
                (gains || !lane.holds(&sum)).then_some((cell, to, sum, cost))
            },
            #[inline(always)]
            |steered, (cell, to, sum, cost)| {
                if !lane.holds(&sum) {
                    return steered.drop_sum(&start, cost);
                }
                let rest = steered.rest(cell);
                let bound = lane.combine(&sum, &L::wrap(rest.clone()));
                if !lane.holds(&bound) {
                    return steered.drop_sum(&sum, rest);
                }
                steered.search.set_path(node, to, sum);
                if ties::<W, L>(&bound, &own_bound) {
                    steered.tied.push(id(to));
                } else {
                    steered.search.queue(to, bound);
                }
            },
        )
    }

    /// A cell's estimate. A negative one counts as zero, or the goal could have its turn too soon.
    #[inline(always)]
    fn rest(&mut self, cell: Cell) -> W {
        let rest = self.estimate.map_or_else(W::zero, |estimate| estimate(cell));
        if rest.partial_cmp(&rest).is_none() {
            self.nan_estimate_at.get_or_insert(cell);
        }
        if rest > W::zero() { rest } else { W::zero() }
    }

    #[cold]
    fn drop_sum(&mut self, distance: &L::Value, term: W) {
        if let (Ok(dropped), Some(distance)) = (&mut self.dropped, L::weight(distance))
            && let Err(error) = memory::push(dropped, [distance.clone(), term])
        {
            self.dropped = Err(error);
        }
    }
}

/// Whether two sums are equal, or plain floats within 2ε of each other. Whole floats are taken to be exact.
#[inline(always)]
#[allow(clippy::cast_precision_loss, reason = "it is a power of two")]
fn ties<W: Weight, L: WeightLane<W>>(a: &L::Value, b: &L::Value) -> bool {
    match (const { layout::built_in_family::<W>() }, L::weight(a).zip(L::weight(b))) {
        (Family::Float { digits }, Some((a, b))) if CappedSum::<W>::APPLIES => {
            let (a, b, epsilon) =
                (layout::as_f64(a), layout::as_f64(b), 2.0 / (1_u64 << digits) as f64);
            let gap = (a - b).abs();
            gap <= 2.0 * epsilon * a && gap < 1.0
        }
        _ => !L::is_better(a, b) && !L::is_better(b, a),
    }
}

/// The trail of a search in which a node that improves has another turn.
struct Turns {
    parents: Vec<u32>,
    had_turn: Vec<bool>,
}

impl Turns {
    fn new(node_count: usize) -> Result<Self, Error> {
        Ok(Self {
            parents: memory::filled(0, node_count)?,
            had_turn: memory::filled(false, node_count)?,
        })
    }

    fn grow(&mut self, node_count: usize) -> Result<(), Error> {
        memory::resize(&mut self.parents, node_count, 0)?;
        memory::resize(&mut self.had_turn, node_count, false)
    }
}

impl Trail for Turns {
    const TRACKS_HEAP: bool = false;

    #[inline(always)]
    fn link(&mut self, from: usize, _: usize, to: usize) {
        (self.parents[to], self.had_turn[to]) = (id(from), false);
    }

    #[inline(always)]
    fn settle(&mut self, node: usize) -> bool {
        !std::mem::replace(&mut self.had_turn[node], true)
    }

    #[inline]
    fn parent(&self, node: usize) -> usize {
        self.parents[node] as usize
    }
}
