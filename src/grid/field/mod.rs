//! Routes across a grid in any direction.
//!
//! [`steps`] lists a cell's neighbours, and [`costs`] turns them into edges for the engine's `Search`. [`mod@spread`]
//! runs that search for a field, which [`result`] holds. [`mod@route`] runs it as A*, and gives node numbers only to
//! the [`tiles`] that it reaches.

mod costs;
mod result;
mod route;
mod spread;
mod steps;
mod tiles;

pub use result::DistanceField;
pub use route::GridRoute;
pub use steps::Neighbors;

use crate::{Error, Grid, Weight};
use spread::spread;

/// A `(row, col)`.
type Cell = (usize, usize);

/// The search numbers its nodes in 32 bits.
const MAX_CELLS: usize = u32::MAX as usize;

impl<T> Grid<T> {
    /// The cheapest route between two cells, in any direction, or `None` if there is none. It is found by A*.
    ///
    /// `cost(from, to)` is as in [`distance_field`](Self::distance_field). `estimate(cell)` guesses the cost from a cell
    /// to the goal. The route is the best one if that guess is never too high, apart from rounding, and the
    /// closer the guess is, the fewer cells are visited. Zero is always safe. A guess that is too high can give a
    /// worse route.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidWeight`] for a cost that is negative or NaN, out of a cell that is visited.
    /// - [`Error::Overflow`] if the total does not fit `W`.
    /// - [`Error::InvalidArgument`] for an end outside the grid, or an estimate of NaN.
    /// - [`Error::TooLarge`] if the memory is not available.
    ///
    /// # Complexity
    ///
    /// O(v log v) time and O(v) memory for the v cells that it visits, whatever the size of the grid. If there is no
    /// route, it visits every cell that `from` reaches.
    ///
    /// If the estimate falls from one cell to the next by more than that step costs, a cell may be visited again. If
    /// that happens too often, the search starts over without the estimate. If a cost is a pair, estimate both its
    /// parts, or the search visits all routes that tie in the first.
    ///
    /// If a sum overflows and might have been part of the best route, the call also runs a
    /// [`distance_field_until`](Self::distance_field_until).
    ///
    /// # Examples
    ///
    /// For four neighbours, the estimate is the *Manhattan* distance, times the least cost of a step:
    ///
    /// ```
    /// use gridpaths::{Grid, Neighbors};
    ///
    /// let maze = Grid::from_rows(".#.\n.#.\n...".lines().map(str::chars))?;
    /// let goal: (usize, usize) = (0, 2);
    /// let manhattan = |(row, col): (usize, usize)| row.abs_diff(goal.0) + col.abs_diff(goal.1);
    /// let cost = |_, to| (maze[to] == '.').then_some(1);
    /// let route = maze.route((0, 0), goal, Neighbors::Four, cost, manhattan)?.unwrap();
    /// assert_eq!(route.total, 6);
    /// assert_eq!(maze.display_path(&route.cells).to_string(), "[.]  #  [.]\n[.]  #  [.]\n[.] [.] [.]");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    ///
    /// For eight, it is the *octile* distance:
    ///
    /// ```
    /// use std::f64::consts::SQRT_2;
    /// use gridpaths::{Grid, Neighbors};
    ///
    /// fn octile(a: (usize, usize), b: (usize, usize)) -> f64 {
    ///     let (down, across) = (a.0.abs_diff(b.0), a.1.abs_diff(b.1));
    ///     down.abs_diff(across) as f64 + SQRT_2 * down.min(across) as f64
    /// }
    ///
    /// let (map, goal) = (Grid::from_rows(["....", ".#..", "...."].map(str::chars))?, (2, 3));
    /// let cost = |from, to| (map[to] == '.').then(|| octile(from, to));
    /// let route = map.route((0, 0), goal, Neighbors::Eight, cost, |cell| octile(cell, goal))?.unwrap();
    /// assert_eq!(route.total, 3.0 + SQRT_2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn route<W: Weight>(
        &self,
        from: (usize, usize),
        to: (usize, usize),
        neighbors: Neighbors,
        cost: impl Fn((usize, usize), (usize, usize)) -> Option<W>,
        estimate: impl Fn((usize, usize)) -> W,
    ) -> Result<Option<GridRoute<W>>, Error> {
        route::route(self, (from, to), neighbors, &cost, &estimate)
    }

    /// The distance and the route to each cell from the nearest of `sources`, in any direction.
    ///
    /// `cost(from, to)` gives the cost of a step between two neighbouring cells, each a `(row, col)`
    /// inside the grid. `None` and positive infinity forbid the step. It is asked about the steps out
    /// of each cell that is reached. With [`Neighbors::Eight`] it is also asked about the detours of each diagonal.
    /// It may be asked more than once, and must give the same answer each time. A source has
    /// distance zero, even on a wall. Costs are added in the order of the route.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidWeight`] for a cost that is negative or NaN, naming the cell that it leads to.
    /// - [`Error::Overflow`], naming a cell whose distance does not fit `W`.
    /// - [`Error::InvalidArgument`] for a source outside the grid.
    /// - [`Error::TooLarge`] for more than 2³² − 1 cells, or if the memory is not available.
    ///
    /// # Complexity
    ///
    /// O(n log n) for n cells, on one thread. It takes one `W` and one byte for each cell, and a queue
    /// for the rim of the search. If `W` is not a plain number, it takes an `Option<W>` in place of each `W`. If a sum
    /// of plain numbers reaches the top of their range, the search starts again in that form. If `W` is a pair and a
    /// sum overflows, the search runs once more, with about 50 bytes for each part of each cell's distance.
    ///
    /// # Example
    ///
    /// ```
    /// use gridpaths::{Grid, Neighbors};
    ///
    /// let maze = Grid::from_rows(".#.\n.#.\n...".lines().map(str::chars))?;
    /// let field = maze.distance_field([(0, 0)], Neighbors::Four, |_, to| (maze[to] == '.').then_some(1))?;
    /// assert_eq!((field.distance((0, 2)), field.distance((0, 1))), (Some(6), None));
    ///
    /// let route = field.path((1, 2)).unwrap();
    /// assert_eq!(maze.display_path(&route).to_string(), "[.]  #   .\n[.]  #  [.]\n[.] [.] [.]");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn distance_field<W: Weight>(
        &self,
        sources: impl IntoIterator<Item = (usize, usize)>,
        neighbors: Neighbors,
        cost: impl Fn((usize, usize), (usize, usize)) -> Option<W>,
    ) -> Result<DistanceField<W>, Error> {
        spread(self, sources, neighbors, &cost, None, None)
    }

    /// [`distance_field`](Self::distance_field), for only the cells at a distance of at most `limit`.
    ///
    /// Apart from clearing memory for the whole grid, its time depends only on the number of those cells.
    ///
    /// # Errors
    ///
    /// Those of `distance_field`, though a distance past the limit cannot overflow, and
    /// [`Error::InvalidArgument`] if the limit is NaN.
    ///
    /// ```
    /// use gridpaths::{Grid, Neighbors};
    ///
    /// let effort = Grid::from_rows([[1, 1, 9], [1, 5, 1]])?;
    /// let range = effort.distance_field_within([(0, 0)], 3, Neighbors::Four, |_, to| Some(effort[to]))?;
    /// assert!(range.reached().eq([((0, 0), 0), ((0, 1), 1), ((1, 0), 1)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn distance_field_within<W: Weight>(
        &self,
        sources: impl IntoIterator<Item = (usize, usize)>,
        limit: W,
        neighbors: Neighbors,
        cost: impl Fn((usize, usize), (usize, usize)) -> Option<W>,
    ) -> Result<DistanceField<W>, Error> {
        spread(self, sources, neighbors, &cost, Some(&limit), None)
    }

    /// [`distance_field`](Self::distance_field), which stops when it has the route to `goal`.
    ///
    /// It then has every cell that is nearer, if its distance fits, and perhaps some that are as near. With a good
    /// estimate of the remaining cost, [`route`](Self::route) finds that route alone much sooner.
    ///
    /// # Errors
    ///
    /// Those of `distance_field`, for the goal's distance only, and [`Error::InvalidArgument`] for a goal
    /// outside the grid.
    ///
    /// ```
    /// use gridpaths::{Grid, Neighbors};
    ///
    /// let plain = Grid::from_fn(1000, 1000, |_, _| ())?;
    /// let length = |from: (usize, usize), to: (usize, usize)| {
    ///     Some(if from.0 == to.0 || from.1 == to.1 { 10 } else { 14 })
    /// };
    /// let field = plain.distance_field_until([(0, 0)], (2, 3), Neighbors::Eight, length)?;
    /// assert_eq!((field.distance((2, 3)), field.distance((9, 9))), (Some(38), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn distance_field_until<W: Weight>(
        &self,
        sources: impl IntoIterator<Item = (usize, usize)>,
        goal: (usize, usize),
        neighbors: Neighbors,
        cost: impl Fn((usize, usize), (usize, usize)) -> Option<W>,
    ) -> Result<DistanceField<W>, Error> {
        spread(self, sources, neighbors, &cost, None, Some(goal))
    }
}
