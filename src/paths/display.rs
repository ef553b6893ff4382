//! Prints distances as a table.

use std::fmt;

use crate::support::columns;
use crate::{ShortestPaths, Weight};

/// A table with a row for each source and `-` for no path. A precision, as in `{:.2}`, applies to
/// each distance.
impl<W: Weight + fmt::Display> fmt::Display for ShortestPaths<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, precision) = (self.node_count() + 1, f.precision());
        let text = |row: usize, col: usize| match (row.checked_sub(1), col.checked_sub(1)) {
            (None, None) => String::new(),
            (Some(node), None) | (None, Some(node)) => node.to_string(),
            (Some(from), Some(to)) => self
                .distance(from, to)
                .map_or_else(|| "-".to_owned(), |distance| columns::text(distance, precision)),
        };
        let mut lines =
            columns::lines((size, size), text, |_, col| ("", if col == 0 { " | " } else { " " }));
        let Some(header) = lines.next().filter(|_| size > 1) else { return Ok(()) };
        let rule: String =
            header.chars().map(|symbol| if symbol == '|' { '+' } else { '-' }).collect();
        write!(f, "{header}\n{rule}")?;
        lines.try_for_each(|line| write!(f, "\n{line}"))
    }
}
