//! Prints distances as a table.

use std::fmt;

use crate::{ShortestPaths, Weight};

/// A table with a row for each source and `-` for no path. A precision, as in `{:.2}`, applies to
/// each distance.
impl<W: Weight + fmt::Display> fmt::Display for ShortestPaths<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let precision = f.precision();
        let text = |distance: Option<W>| match (distance, precision) {
            (None, _) => "-".to_owned(),
            (Some(distance), None) => distance.to_string(),
            (Some(distance), Some(precision)) => format!("{distance:.precision$}"),
        };
        let mut widths: Vec<usize> =
            (0..self.node_count()).map(|node| node.to_string().len()).collect();
        let Some(&margin) = widths.last() else { return Ok(()) };
        for row in self.rows() {
            for (width, distance) in widths.iter_mut().zip(row.iter()) {
                *width = text(distance).chars().count().max(*width);
            }
        }

        write!(f, "{:margin$} |", "")?;
        for (to, width) in widths.iter().enumerate() {
            write!(f, " {to:>width$}")?;
        }
        write!(
            f,
            "\n{}-+{}",
            "-".repeat(margin),
            "-".repeat(widths.iter().map(|width| width + 1).sum())
        )?;
        for (from, row) in self.rows().enumerate() {
            write!(f, "\n{from:>margin$} |")?;
            for (width, distance) in widths.iter().zip(row.iter()) {
                write!(f, " {:>width$}", text(distance))?;
            }
        }
        Ok(())
    }
}
