//! Printing a grid in aligned columns, with or without a path on it.

use std::collections::HashSet;
use std::fmt::{self, Display};

use super::Grid;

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
        let text = |cell: &T| match precision {
            Some(digits) => format!("{cell:.digits$}"),
            None => cell.to_string(),
        };
        let mut widths = vec![0; self.grid.cols()];
        for (index, cell) in self.grid.as_slice().iter().enumerate() {
            let width = &mut widths[index % self.grid.cols()];
            *width = text(cell).chars().count().max(*width);
        }
        for row in 0..self.grid.rows() {
            let mut line = String::from(if row == 0 { "" } else { "\n" });
            for (col, (cell, width)) in self.grid.row(row).iter().zip(&widths).enumerate() {
                let (open, close) = match &self.marked {
                    None => ("", " "),
                    Some(marked) if marked.contains(&(row, col)) => ("[", "] "),
                    Some(_) => (" ", "  "),
                };
                let cell = text(cell);
                line.extend([open, &" ".repeat(width - cell.chars().count()), &cell, close]);
            }
            f.write_str(line.trim_end_matches(' '))?;
        }
        Ok(())
    }
}
