//! One route, by A* on the engine's `Search`.

use super::costs::{StepCosts, WeightLane};
use super::spread::{AnyCost, node_at, spread};
use super::tiles::Tiles;
use super::{Cell, MAX_CELLS, Neighbors};
use crate::engine::{Search, Trail};
use crate::kernel::{CappedSum, CheckedSum, Lane};
use crate::support::lists::id;
use crate::support::memory;
use crate::weight::layout::{self, Family};
use crate::weight::overflow::improve;
use crate::{Error, Grid, Place, Weight};

/// So many nodes, and so many of them in a queue, are enough for a short route, which then grows nothing.
const FIRST_NODES: usize = 1 << 10;
const FIRST_QUEUED: usize = 1 << 7;
/// For fewer nodes, setting up the queue's buckets takes longer than they save. Debug builds lower it, so that
/// tests use them.
const NODES_WORTH_BUCKETS: usize = if cfg!(debug_assertions) { FIRST_NODES } else { 1 << 12 };
/// A search that visits its nodes more often than this, on average, starts again without the estimate.
const MOST_VISITS_PER_NODE: usize = 2;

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
            AStar::new(CappedSum::new(), estimate)?.run(&costs, from, to)
        } else {
            AStar::new(CheckedSum::new(true), estimate)?.run(&costs, from, to)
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
        // The search for a field can tell whether an overflow matters.
        Outcome::Undecided | Outcome::Misled => {
            let field =
                spread(grid, [from], neighbors, &(cost as &AnyCost<'_, W>), None, Some(to))?;
            let route = field.distance(to).zip(field.path(to));
            Ok(route.map(|(total, cells)| GridRoute { total, cells }))
        }
    }
}

/// A cell's *bound* is its distance plus its estimate. Cells are visited in the order of their bounds. If the
/// estimate falls by more than a step costs, a cell's distance can improve after its visit, and it is visited again.
struct AStar<'a, W, L: Lane, E> {
    lane: L,
    search: Search<L, Visits>,
    tiles: Tiles,
    estimate: Option<&'a E>,
    /// Cells whose bound equals that of the cell before them. They bypass the heap, and the latest goes first. That
    /// heads for the goal, where the heap would visit all cells of all equally good routes.
    tied: Vec<u32>,
    /// The two terms of each sum that did not fit the lane.
    dropped: Vec<[W; 2]>,
}

impl<'a, W: Weight, L: WeightLane<W>, E: Fn(Cell) -> W> AStar<'a, W, L, E> {
    fn new(lane: L, estimate: Option<&'a E>) -> Result<Self, Error> {
        let visits = Visits(memory::filled(Visit::default(), FIRST_NODES)?);
        let mut search = Search::with_trail(lane, FIRST_NODES, visits)?;
        search.reserve(FIRST_QUEUED)?;
        let (tiles, tied) = (Tiles::new()?, memory::with_capacity(FIRST_QUEUED)?);
        Ok(Self { lane, search, tiles, estimate, tied, dropped: Vec::new() })
    }

    fn run(
        &mut self,
        costs: &StepCosts<'_, impl Fn(Cell, Cell) -> Option<W>>,
        from: Cell,
        goal: Cell,
    ) -> Result<Outcome, Error> {
        let (source, mut visits) = (self.add_tile(from)?, 0);
        self.search.seed(source, self.lane.unit());
        while let Some(node) = self.next_node() {
            if self.tiles.cell(node) == goal {
                return self.route_to(node);
            }
            visits += 1;
            if visits > MOST_VISITS_PER_NODE * self.tiles.node_count() {
                return Ok(Outcome::Misled);
            }
            self.visit(node, costs)?;
        }
        Ok(if self.dropped.is_empty() { Outcome::NoRoute } else { Outcome::Undecided })
    }

    #[inline(always)]
    fn next_node(&mut self) -> Option<usize> {
        while let Some(node) = self.tied.pop() {
            if self.search.trail_mut().settle(node as usize) {
                return Some(node as usize);
            }
        }
        self.search.settle()
    }

    /// Queues each neighbour whose distance a node improves.
    #[inline(always)]
    fn visit(
        &mut self,
        node: usize,
        costs: &StepCosts<'_, impl Fn(Cell, Cell) -> Option<W>>,
    ) -> Result<(), Error> {
        let (lane, from, start) =
            (self.lane, self.tiles.cell(node), self.search.distances()[node].clone());
        let own_bound = lane.combine(&start, &L::wrap(self.estimate(from)?));
        costs.follow(
            from,
            self,
            #[inline(always)]
            |this, cell, cost| {
                let (to, sum) =
                    (this.tiles.node(cell, node), lane.combine(&start, &L::wrap(cost.clone())));
                let gains = to.is_none_or(|to| this.improves(to, &sum));
                (gains || !lane.holds(&sum)).then_some((cell, to, sum, cost))
            },
            #[inline(always)]
            |this, (cell, to, sum, cost)| {
                if !lane.holds(&sum) {
                    return this.drop_sum(&start, cost);
                }
                let rest = this.estimate(cell)?;
                let bound = lane.combine(&sum, &L::wrap(rest.clone()));
                if !lane.holds(&bound) {
                    return this.drop_sum(&sum, rest);
                }
                let to = to.map_or_else(|| this.add_tile(cell), Ok)?;
                this.search.set_path(node, to, sum);
                if ties::<W, L>(&bound, &own_bound) {
                    return memory::push(&mut this.tied, id(to));
                }
                this.search.reserve(1)?;
                this.search.queue(to, bound);
                Ok(())
            },
        )
    }

    /// Equally good routes can differ in the last places of a float, which is not worth a second visit.
    #[inline(always)]
    fn improves(&self, node: usize, distance: &L::Value) -> bool {
        let held = &self.search.distances()[node];
        L::is_better(distance, held)
            && !(self.search.trail().0[node].is_done && ties::<W, L>(distance, held))
    }

    /// A cell's estimate. A negative one counts as zero, or the goal could be visited too soon.
    #[inline(always)]
    fn estimate(&self, cell: Cell) -> Result<W, Error> {
        let rest = self.estimate.map_or_else(W::zero, |estimate| estimate(cell));
        if rest.partial_cmp(&rest).is_none() {
            return Err(nan_estimate(cell));
        }
        Ok(if rest > W::zero() { rest } else { W::zero() })
    }

    /// Makes room for the tile of a cell that has no node yet, and returns that node.
    #[cold]
    fn add_tile(&mut self, cell: Cell) -> Result<usize, Error> {
        let (node, held) = (self.tiles.add(cell)?, self.search.distances().len());
        let node_count = self.tiles.node_count().next_multiple_of(FIRST_NODES).min(MAX_CELLS);
        memory::resize(&mut self.search.trail_mut().0, node_count, Visit::default())?;
        self.search.grow(node_count)?;
        if (held..node_count).contains(&NODES_WORTH_BUCKETS) {
            self.search.expect_light_edges()?;
        }
        Ok(node)
    }

    #[cold]
    fn drop_sum(&mut self, distance: &L::Value, term: W) -> Result<(), Error> {
        memory::extend(
            &mut self.dropped,
            L::weight(distance).map(|distance| [distance.clone(), term]),
        )
    }

    fn route_to(&self, goal: usize) -> Result<Outcome, Error> {
        let total = L::weight(&self.search.distances()[goal]);
        let may_win = |[a, b]: &[W; 2]| improve(total, a, b).is_err();
        // A sum of plain numbers that did not fit is greater than any that did.
        if !CappedSum::<W>::APPLIES && self.dropped.iter().any(may_win) {
            return Ok(Outcome::Undecided);
        }
        let mut cells = memory::with_capacity(self.search.ancestry(goal).count())?;
        cells.extend(self.search.ancestry(goal).map(|node| self.tiles.cell(node)));
        cells.reverse();
        Ok(Outcome::Cells(cells))
    }
}

#[cold]
fn nan_estimate(cell: Cell) -> Error {
    Error::InvalidArgument { reason: format!("the estimate for cell {cell:?} is NaN") }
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

#[derive(Clone, Copy, Default)]
struct Visit {
    parent: u32,
    /// Whether the node has been visited since its distance last improved.
    is_done: bool,
}

/// The trail of a search that may visit a node more than once.
struct Visits(Vec<Visit>);

impl Trail for Visits {
    const TRACKS_HEAP: bool = false;

    #[inline(always)]
    fn link(&mut self, from: usize, _: usize, to: usize) {
        self.0[to] = Visit { parent: id(from), is_done: false };
    }

    #[inline(always)]
    fn settle(&mut self, node: usize) -> bool {
        !std::mem::replace(&mut self.0[node].is_done, true)
    }

    #[inline]
    fn parent(&self, node: usize) -> usize {
        self.0[node].parent as usize
    }
}
