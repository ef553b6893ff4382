//! The path methods of `Grid`: right and down, from corner to corner.

use num_traits::{CheckedAdd, One, Zero};

use super::weigh::Itself;
use super::{GridPath, Lattice, Move, sum};
use crate::{Error, Grid, Weight};

impl<T: Weight> Grid<T> {
    /// The least sum of the cells on a path that goes right and down from the top left corner to the
    /// bottom right one, or `None` if there is no path.
    ///
    /// Negative cells are allowed. Floats are added in path order, and a cell of positive infinity is
    /// a wall; for other walls, see [`min_path_by`](Self::min_path_by). O(rows × cols) time and
    /// O(cols) memory. With the `parallel` feature, a large grid is swept on rayon's current thread pool.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidWeight`] names the first cell that is NaN or negative infinity.
    ///
    /// [`Error::Overflow`] if the sum does not fit `T`. For built-in integers that is the only cause.
    /// Other types also get it if the sum of some other path overflows and might have been the best.
    ///
    /// [`Error::TooLarge`] if the memory is not available.
    ///
    /// ```
    /// use gridpaths::Grid;
    ///
    /// let tolls = Grid::from_rows([[1, 3, 1], [1, 5, 1], [4, 2, 1]])?;
    /// assert_eq!(tolls.min_path_sum()?, Some(7));
    ///
    /// let walled = Grid::from_rows([[1.0, f64::INFINITY], [f64::INFINITY, 1.0]])?;
    /// assert_eq!(walled.min_path_sum()?, None);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn min_path_sum(&self) -> Result<Option<T>, Error> {
        Ok(sum::best::<T, T, false, false>(self, &Itself)?.map(|path| path.total))
    }

    /// Like [`min_path_sum`](Self::min_path_sum), but the greatest sum. Positive infinity is still a
    /// wall.
    ///
    /// # Errors
    ///
    /// Those of [`min_path_sum`](Self::min_path_sum).
    ///
    /// ```
    /// let coins = gridpaths::Grid::from_rows([[1, 3, 1], [1, 5, 1], [4, 2, 1]])?;
    /// assert_eq!(coins.max_path_sum()?, Some(12));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn max_path_sum(&self) -> Result<Option<T>, Error> {
        Ok(sum::best::<T, T, true, false>(self, &Itself)?.map(|path| path.total))
    }

    /// The path that has the [`min_path_sum`](Self::min_path_sum). Of equal paths it is the one that
    /// goes right first. Besides the path and a few rows of sums, it needs at most one byte for each
    /// cell. A large grid is swept on rayon's current thread pool.
    ///
    /// # Errors
    ///
    /// Those of [`min_path_sum`](Self::min_path_sum).
    ///
    /// ```
    /// let tolls = gridpaths::Grid::from_rows([[1, 3, 1], [1, 5, 1]])?;
    /// let path = tolls.min_path()?.unwrap();
    /// assert_eq!((path.total, path.cells), (6, vec![(0, 0), (0, 1), (0, 2), (1, 2)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn min_path(&self) -> Result<Option<GridPath<T>>, Error> {
        sum::best::<T, T, false, true>(self, &Itself)
    }

    /// Like [`min_path`](Self::min_path), but the path with the greatest sum.
    ///
    /// # Errors
    ///
    /// Those of [`min_path`](Self::min_path).
    ///
    /// ```
    /// let coins = gridpaths::Grid::from_rows([[1, 3, 1], [1, 5, 1]])?;
    /// let path = coins.max_path()?.unwrap();
    /// assert_eq!((path.total, path.cells), (10, vec![(0, 0), (0, 1), (1, 1), (1, 2)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn max_path(&self) -> Result<Option<GridPath<T>>, Error> {
        sum::best::<T, T, true, true>(self, &Itself)
    }
}

impl<T: Sync> Grid<T> {
    /// Like [`min_path`](Self::min_path), but `weight` says what each cell weighs, or `None` for a wall.
    ///
    /// The sums, the order of ties and the memory are those of `min_path`, and positive infinity is a
    /// wall too. O(rows × cols) time, with no copy of the grid. `weight` may be called more than once
    /// for a cell, reachable or not, and from several threads, so it must depend on the cell only.
    ///
    /// # Errors
    ///
    /// Those of [`min_path_sum`](Self::min_path_sum), for the weights and their type `W`.
    ///
    /// ```
    /// // The cheapest path around walls, which are written as 0.
    /// let tolls = gridpaths::Grid::from_rows([[1, 0, 1], [2, 5, 1], [4, 3, 1]])?;
    /// let path = tolls.min_path_by(|&toll| (toll != 0).then_some(toll))?.unwrap();
    /// assert_eq!((path.total, path.cells), (10, vec![(0, 0), (1, 0), (1, 1), (1, 2), (2, 2)]));
    ///
    /// // A total that is too large for the type of the cells.
    /// let pixels = gridpaths::Grid::from_rows([[200_u8, 250], [100, 200]])?;
    /// assert_eq!(pixels.min_path_by(|&pixel| Some(u64::from(pixel)))?.unwrap().total, 500);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn min_path_by<W: Weight>(
        &self,
        weight: impl Fn(&T) -> Option<W> + Sync,
    ) -> Result<Option<GridPath<W>>, Error> {
        sum::best::<T, W, false, true>(self, &weight)
    }

    /// Like [`min_path_by`](Self::min_path_by), but the path with the greatest sum, in the same time
    /// and memory. Positive infinity is still a wall.
    ///
    /// # Errors
    ///
    /// Those of [`min_path_by`](Self::min_path_by).
    ///
    /// ```
    /// let mine = gridpaths::Grid::from_rows("1#9\n251\n431".lines().map(str::chars))?;
    /// let path = mine.max_path_by(|cell| cell.to_digit(10))?.unwrap();
    /// assert_eq!((path.total, path.cells), (12, vec![(0, 0), (1, 0), (1, 1), (2, 1), (2, 2)]));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn max_path_by<W: Weight>(
        &self,
        weight: impl Fn(&T) -> Option<W> + Sync,
    ) -> Result<Option<GridPath<W>>, Error> {
        sum::best::<T, W, true, true>(self, &weight)
    }

    /// The number of paths that go right and down from corner to corner on open cells only, as a
    /// `u64`, `u128`, `BigUint` or the like. O(rows × cols) additions, and O(cols) counts in memory.
    /// A large grid is swept on rayon's current thread pool.
    ///
    /// # Errors
    ///
    /// [`Error::Overflow`] if the number does not fit `C`. A larger count in a dead end is harmless.
    /// [`Error::TooLarge`] if the memory is not available.
    ///
    /// ```
    /// let maze = gridpaths::Grid::from_rows("...\n.#.\n...".lines().map(str::chars))?;
    /// assert_eq!(maze.count_paths::<u64>(|&cell| cell == '.')?, 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn count_paths<C>(&self, is_open: impl Fn(&T) -> bool + Sync) -> Result<C, Error>
    where
        C: Zero + One + CheckedAdd + Clone + PartialEq + Send + Sync,
    {
        self.open_paths(&is_open).count_paths()
    }

    /// Like [`count_paths`](Self::count_paths), but modulo `modulus`.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] if `modulus` is zero, and [`Error::TooLarge`] if the memory is not
    /// available.
    ///
    /// ```
    /// let field = gridpaths::Grid::from_fn(100, 100, |_, _| true)?;
    /// assert_eq!(field.count_paths_mod(1_000_000_007, |&open| open)?, 690_285_631);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn count_paths_mod(
        &self,
        modulus: u64,
        is_open: impl Fn(&T) -> bool + Sync,
    ) -> Result<u64, Error> {
        self.open_paths(&is_open).count_paths_mod(modulus)
    }

    /// Any other problem about paths that go right and down from corner to corner, as a [`Lattice`]
    /// to ask for the best value, the best path, a fold or a table.
    ///
    /// `start` gives a path's value on the top left cell, and `step` its value after a move into a
    /// cell; either may refuse with `None`. Where two paths meet, the one from above comes first and
    /// wins a tie. A large grid is swept on rayon's current thread pool.
    ///
    /// Their arithmetic is not checked, so choose a type that holds it. The `None` of a `checked_add` would
    /// forbid the move, so an overflow would pass for a wall. For sums, [`min_path_by`](Self::min_path_by) is exact in any type.
    ///
    /// ```
    /// use gridpaths::{Grid, Lattice};
    /// use num_bigint::BigInt;
    ///
    /// // The path whose highest cell is lowest.
    /// let heights = Grid::from_rows([[1, 7, 1], [2, 5, 1], [4, 6, 1]])?;
    /// let climbs = heights.right_down(|&first| Some(first), |&peak: &u32, _, &cell| Some(peak.max(cell)));
    /// assert_eq!(climbs.min_value()?, Some(5));
    ///
    /// // The least and the greatest product, which soon outgrow any fixed width.
    /// let factors = Grid::from_rows([[1, -2, 1], [1, -2, 1], [3, -4, 1]])?;
    /// let products = factors.right_down(
    ///     |&first| Some((BigInt::from(first), BigInt::from(first))),
    ///     |(low, high), _, &by| Some(if by < 0 { (high * by, low * by) } else { (low * by, high * by) }),
    /// );
    /// let range = products.fold_paths(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    /// assert_eq!(range, Some((BigInt::from(-16), BigInt::from(8))));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn right_down<V: Clone + PartialEq + Send + Sync>(
        &self,
        start: impl Fn(&T) -> Option<V> + Sync,
        step: impl Fn(&V, Move, &T) -> Option<V> + Sync,
    ) -> impl Lattice<Value = V> {
        RightDown { grid: self, start, step }
    }

    fn open_paths(&self, is_open: &(impl Fn(&T) -> bool + Sync)) -> impl Lattice<Value = ()> {
        self.right_down(
            |cell| is_open(cell).then_some(()),
            |(), _, cell| is_open(cell).then_some(()),
        )
    }
}

struct RightDown<'a, T, Start, Step> {
    grid: &'a Grid<T>,
    start: Start,
    step: Step,
}

impl<T, V, Start, Step> Lattice for RightDown<'_, T, Start, Step>
where
    T: Sync,
    V: Clone + PartialEq + Send + Sync,
    Start: Fn(&T) -> Option<V> + Sync,
    Step: Fn(&V, Move, &T) -> Option<V> + Sync,
{
    type Value = V;

    #[inline(always)]
    fn size(&self) -> (usize, usize) {
        (self.grid.rows(), self.grid.cols())
    }

    /// Arriving from above wins a tie, which leaves the path that went right first.
    #[inline(always)]
    fn moves(&self) -> &[Move] {
        &[Move::DOWN, Move::RIGHT]
    }

    #[inline(always)]
    fn start(&self, cell: (usize, usize), _: usize) -> Option<V> {
        if cell == (0, 0) { (self.start)(&self.grid[cell]) } else { None }
    }

    #[inline(always)]
    fn step(&self, value: &V, step: Move, cell: (usize, usize)) -> Option<V> {
        (self.step)(value, step, &self.grid[cell])
    }
}
