//! Building a grid and reaching its cells.

use std::ops::{Index, IndexMut};

use crate::Error;
use crate::support::memory;

/// A rectangle of cells, stored flat in row-major order and indexed by `(row, col)`.
///
/// ```
/// use gridpaths::Grid;
///
/// let mut grid: Grid<i32> = "1 3 1\n1 5 1\n4 2 1".parse()?;
/// grid[(2, 0)] = 9;
/// assert_eq!(grid.row(2), [9, 2, 1]);
/// # Ok::<(), gridpaths::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Grid<T> {
    rows: usize,
    cols: usize,
    cells: Vec<T>,
}

impl<T> Grid<T> {
    /// Builds a grid from its rows, top to bottom.
    ///
    /// # Errors
    ///
    /// [`Error::RaggedRows`] names the first row that is not as long as the top one.
    /// [`Error::TooLarge`] if the memory is not available.
    ///
    /// ```
    /// let grid = gridpaths::Grid::from_rows([[1, 2, 3], [4, 5, 6]])?;
    /// assert_eq!(grid[(1, 0)], 4);
    ///
    /// let maze = gridpaths::Grid::from_rows("..#\n.#.".lines().map(str::chars))?;
    /// assert_eq!(maze[(0, 2)], '#');
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn from_rows(
        rows: impl IntoIterator<Item = impl IntoIterator<Item = T>>,
    ) -> Result<Self, Error> {
        let mut grid = Self { rows: 0, cols: 0, cells: Vec::new() };
        for row in rows {
            memory::extend(&mut grid.cells, row)?;
            let found = grid.cells.len() - grid.rows * grid.cols;
            if grid.rows > 0 && found != grid.cols {
                return Err(Error::RaggedRows { row: grid.rows, expected: grid.cols, found });
            }
            (grid.rows, grid.cols) = (grid.rows + 1, found);
        }
        Ok(grid)
    }

    /// Wraps `cells`, which hold one row after another, without copying them.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] unless there are exactly `rows * cols` cells, and
    /// [`Error::TooLarge`] if that product overflows.
    ///
    /// ```
    /// let grid = gridpaths::Grid::from_vec(2, 3, vec![1, 2, 3, 4, 5, 6])?;
    /// assert_eq!(grid[(1, 0)], 4);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn from_vec(rows: usize, cols: usize, cells: Vec<T>) -> Result<Self, Error> {
        let (needed, given) = (Self::cell_count(rows, cols)?, cells.len());
        if given != needed {
            let reason = format!("{} needs {needed} cells, not {given}", describe(rows, cols));
            return Err(Error::InvalidArgument { reason });
        }
        Ok(Self { rows, cols, cells })
    }

    /// Builds a grid by calling `cell(row, col)` for each cell, in row-major order.
    ///
    /// # Errors
    ///
    /// [`Error::TooLarge`], before any call, if the memory is not available.
    ///
    /// ```
    /// let grid = gridpaths::Grid::from_fn(2, 3, |row, col| 10 * row + col)?;
    /// assert_eq!(grid.row(1), [10, 11, 12]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn from_fn(
        rows: usize,
        cols: usize,
        mut cell: impl FnMut(usize, usize) -> T,
    ) -> Result<Self, Error> {
        let count = Self::cell_count(rows, cols)?;
        let mut cells = memory::with_capacity(count).map_err(|_| Self::too_large(rows, cols))?;
        for row in 0..rows.min(count) {
            cells.extend((0..cols).map(|col| cell(row, col)));
        }
        Ok(Self { rows, cols, cells })
    }

    fn cell_count(rows: usize, cols: usize) -> Result<usize, Error> {
        rows.checked_mul(cols).ok_or_else(|| Self::too_large(rows, cols))
    }

    fn too_large(rows: usize, cols: usize) -> Error {
        Error::TooLarge { what: describe(rows, cols), bytes: memory::bytes_of::<T>(rows, cols) }
    }

    /// The number of rows.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::from_rows([[1, 2, 3], [4, 5, 6]])?.rows(), 2);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of columns.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::from_rows([[1, 2, 3], [4, 5, 6]])?.cols(), 3);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn cols(&self) -> usize {
        self.cols
    }

    /// The cells of one row.
    ///
    /// # Panics
    ///
    /// If there is no such row.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::from_rows([[1, 2], [3, 4]])?.row(1), [3, 4]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[inline]
    #[track_caller]
    pub fn row(&self, row: usize) -> &[T] {
        assert!(row < self.rows, "row {row} is out of range for a grid of {} rows", self.rows);
        &self.cells[row * self.cols..][..self.cols]
    }

    /// The cell at `(row, col)`, or `None` outside the grid.
    ///
    /// ```
    /// let grid = gridpaths::Grid::from_rows([[1, 2], [3, 4]])?;
    /// assert_eq!((grid.get((1, 0)), grid.get((0, 2))), (Some(&3), None));
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    #[inline]
    pub fn get(&self, cell: (usize, usize)) -> Option<&T> {
        self.cells.get(self.position(cell)?)
    }

    /// All cells, one row after another.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::from_rows([[1, 2], [3, 4]])?.as_slice(), [1, 2, 3, 4]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn as_slice(&self) -> &[T] {
        &self.cells
    }

    /// The cells in row-major order.
    ///
    /// ```
    /// let grid = gridpaths::Grid::from_rows([[1, 2], [3, 4]])?;
    /// assert_eq!(grid.iter().sum::<i32>(), 10);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn iter(&self) -> std::slice::Iter<'_, T> {
        self.cells.iter()
    }

    /// The cells in row-major order, without a copy.
    ///
    /// ```
    /// assert_eq!(gridpaths::Grid::from_rows([[1, 2], [3, 4]])?.into_vec(), [1, 2, 3, 4]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn into_vec(self) -> Vec<T> {
        self.cells
    }

    /// A grid of the same shape with `convert` applied to each cell.
    ///
    /// ```
    /// let heights = gridpaths::Grid::from_rows([[3, -1], [0, 2]])?;
    /// assert_eq!(heights.map(|&height| height > 0).row(0), [true, false]);
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn map<U>(&self, convert: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { rows: self.rows, cols: self.cols, cells: self.cells.iter().map(convert).collect() }
    }

    #[inline]
    fn position(&self, (row, col): (usize, usize)) -> Option<usize> {
        (row < self.rows && col < self.cols).then(|| row * self.cols + col)
    }

    /// The one way for a look-up to fail, which keeps callers small enough to inline.
    #[cold]
    #[inline(never)]
    #[track_caller]
    fn out_of_range(&self, cell: (usize, usize)) -> ! {
        panic!("cell {cell:?} is out of range for {}", describe(self.rows, self.cols))
    }
}

impl<'a, T> IntoIterator for &'a Grid<T> {
    type Item = &'a T;
    type IntoIter = std::slice::Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// Looks up `(row, col)`, and panics outside the grid as slices do.
impl<T> Index<(usize, usize)> for Grid<T> {
    type Output = T;

    #[inline]
    #[track_caller]
    fn index(&self, cell: (usize, usize)) -> &T {
        let Some(found) = self.get(cell) else { self.out_of_range(cell) };
        found
    }
}

impl<T> IndexMut<(usize, usize)> for Grid<T> {
    #[inline]
    #[track_caller]
    fn index_mut(&mut self, cell: (usize, usize)) -> &mut T {
        let Some(position) = self.position(cell) else { self.out_of_range(cell) };
        &mut self.cells[position]
    }
}

fn describe(rows: usize, cols: usize) -> String {
    format!("a {rows} x {cols} grid")
}
