//! Text in right-aligned columns.

use std::fmt::Display;

/// A value as text, with the precision that a format such as `{:.2}` asks for.
pub(crate) fn text(value: impl Display, precision: Option<usize>) -> String {
    match precision {
        Some(digits) => format!("{value:.digits$}"),
        None => value.to_string(),
    }
}

/// The lines of a table, with each `cell(row, col)` between the two parts of its `frame`.
pub(crate) fn lines(
    (rows, cols): (usize, usize),
    cell: impl Fn(usize, usize) -> String,
    frame: impl Fn(usize, usize) -> (&'static str, &'static str),
) -> impl Iterator<Item = String> {
    let mut widths = vec![0; cols];
    for row in 0..rows {
        for (col, width) in widths.iter_mut().enumerate() {
            *width = cell(row, col).chars().count().max(*width);
        }
    }
    (0..rows).map(move |row| {
        let mut line = String::new();
        for (col, width) in widths.iter().enumerate() {
            let (text, (open, close)) = (cell(row, col), frame(row, col));
            line.extend([open, &" ".repeat(width - text.chars().count()), &text, close]);
        }
        line.truncate(line.trim_end_matches(' ').len());
        line
    })
}
