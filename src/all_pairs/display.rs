//! Prints distances as a table.

use std::fmt::{self, Display};

use crate::support::columns;
use crate::{Error, Grid, NamedPaths, ShortestPaths, Weight};

/// A table with a row for each source and `-` for no path. A precision, as in `{:.2}`, applies to
/// each distance.
impl<W: Weight + Display> Display for ShortestPaths<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let nodes: Vec<usize> = (0..self.node_count()).collect();
        let distance = |from: usize, to: usize| self.distance(from, to);
        Headed { sources: &nodes, targets: &nodes, distance }.fmt(f)
    }
}

/// The table of a [`ShortestPaths`], with labels for headings.
impl<L: Display, W: Weight + Display> Display for NamedPaths<L, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let distance = |from: usize, to: usize| self.numbered().distance(from, to);
        Headed { sources: self.labels(), targets: self.labels(), distance }.fmt(f)
    }
}

impl<W: Display> Grid<Option<W>> {
    /// Displays a [`Router::table`](crate::Router::table) in the same layout as a [`ShortestPaths`], with the
    /// sources down the side and the targets along the top.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidArgument`] unless the table has a row for each source and a column for each target.
    ///
    /// ```
    /// # #[cfg(feature = "routing")] {
    /// let router = gridpaths::SparseGraph::from_named_edges([("a", "b", 1), ("b", "c", 12)])?.router()?;
    /// let (depots, stops) = (["b"], ["a", "c"]);
    /// let table = router.table(&depots, &stops)?;
    /// assert_eq!(table.display_between(&depots, &stops)?.to_string(), "  | a  c\n--+-----\nb | - 12");
    /// # }
    /// # Ok::<(), gridpaths::Error>(())
    /// ```
    pub fn display_between<'a>(
        &'a self,
        sources: &'a [impl Display],
        targets: &'a [impl Display],
    ) -> Result<impl Display, Error> {
        self.check_is_between(sources.len(), targets.len())?;
        Ok(Headed { sources, targets, distance: move |row, col| self[(row, col)].as_ref() })
    }

    pub(crate) fn check_is_between(&self, sources: usize, targets: usize) -> Result<(), Error> {
        let (rows, cols) = (self.rows(), self.cols());
        if (rows, cols) == (sources, targets) {
            return Ok(());
        }
        let reason = format!(
            "a table of {rows} x {cols} is not one from {sources} sources to {targets} targets"
        );
        Err(Error::InvalidArgument { reason })
    }
}

struct Headed<'a, A, B, F> {
    sources: &'a [A],
    targets: &'a [B],
    distance: F,
}

impl<A: Display, B: Display, W: Display, F: Fn(usize, usize) -> Option<W>> Display
    for Headed<'_, A, B, F>
{
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.sources.is_empty() || self.targets.is_empty() {
            return Ok(());
        }
        let (size, precision) = ((self.sources.len() + 1, self.targets.len() + 1), f.precision());
        let text = |row: usize, col: usize| match (row.checked_sub(1), col.checked_sub(1)) {
            (None, None) => String::new(),
            (Some(from), None) => self.sources[from].to_string(),
            (None, Some(to)) => self.targets[to].to_string(),
            (Some(from), Some(to)) => (self.distance)(from, to)
                .map_or_else(|| "-".to_owned(), |distance| columns::text(distance, precision)),
        };
        let mut lines =
            columns::lines(size, text, |_, col| ("", if col == 0 { " | " } else { " " }));
        let header = lines.next().unwrap_or_default();
        let (corner, names) = header.split_once('|').unwrap_or_default();
        let [left, right] = [corner, names].map(|part| "-".repeat(part.chars().count()));
        write!(f, "{header}\n{left}+{right}")?;
        lines.try_for_each(|line| write!(f, "\n{line}"))
    }
}
