//! Printing a grid in aligned columns, with or without a path on it.

use std::collections::HashSet;
use std::fmt::{self, Display};

use super::Grid;
use crate::support::columns;

impl<T: Display> Grid<T> {
    /// Displays the grid with the given cells in brackets. Cells outside the grid are ignored.
    ///
    /// ```
    /// let grid = gridpaths::Grid::from_rows([[1, 30], [2, 4]])?;
    /// let drawn = grid.display_path(&[(0, 0), (1, 0), (1, 1)]).to_string();
    /// assert_eq!(drawn, "[1]  30\n[2] [ 4]");
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    #[must_use]
    pub fn display_path(&self, cells: &[(usize, usize)]) -> impl Display + use<'_, T> {
        Drawing { grid: self, marked: Some(cells.iter().copied().collect()) }
    }
}

/// Prints right-aligned columns, with no line break after the last row. A precision, as in `{:.2}`,
/// applies to each cell.
///
/// ```
/// let grid = gridpaths::Grid::from_rows([[1.0, 2.5], [-10.0, 4.0]])?;
/// assert_eq!(format!("{grid:.1}"), "  1.0 2.5\n-10.0 4.0");
/// # Ok::<(), gridpaths::Error>(())
/// ```
impl<T: Display> Display for Grid<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Drawing { grid: self, marked: None }.fmt(f)
    }
}

struct Drawing<'a, T> {
    grid: &'a Grid<T>,
    /// `None` leaves no room for brackets.
    marked: Option<HashSet<(usize, usize)>>,
}

impl<T: Display> Display for Drawing<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.grid.as_slice().is_empty() {
            return Ok(());
        }
        let precision = f.precision();
        let text = |row: usize, col: usize| columns::text(&self.grid[(row, col)], precision);
        let frame = |row: usize, col: usize| match &self.marked {
            None => ("", " "),
            Some(marked) if marked.contains(&(row, col)) => ("[", "] "),
            Some(_) => (" ", "  "),
        };
        for (row, line) in
            columns::lines((self.grid.rows(), self.grid.cols()), text, frame).enumerate()
        {
            write!(f, "{}{line}", if row == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}
