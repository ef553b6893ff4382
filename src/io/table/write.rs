//! Writes distances as a table.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, Write};

use super::guard::protect;
use crate::weight::layout::as_float;
use crate::{Error, Grid, NamedPaths, Row, Weight};

/// Writes all distances as a square CSV table in UTF-8, in O(n²) time.
///
/// The cell in row A and column B is the distance from A to B, and is empty if there is no path.
/// A name that a spreadsheet would run or change, such as `=SUM(A1)` or `007`, gets a leading
/// apostrophe, which [`read`](crate::io::read) removes again. If a name is not ASCII, a byte-order
/// mark tells Excel the encoding. The output is buffered and flushed.
///
/// To read any such table back, set [`zeros`](crate::io::ReadOptions::zeros) to `Zeros::Edge` and
/// [`undirected`](crate::io::ReadOptions::undirected) to `false`. Without them, reading fails where the
/// table could also be an adjacency matrix or a mileage chart, as the one below could.
///
/// ```
/// use gridpaths::{NamedGraph, io};
///
/// let paths = NamedGraph::from_edges([("a", "b", 1), ("b", "=c", 2)])?.floyd_warshall()?;
/// let mut table = Vec::new();
/// io::write_table(&mut table, &paths)?;
/// assert_eq!(table, b",a,b,'=c\na,0,1,3\nb,,0,2\n'=c,,,0\n");
/// # Ok::<(), gridpaths::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Io`] if the writer fails.
pub fn write_table<L: Display, W: Weight + Display>(
    writer: impl Write,
    paths: &NamedPaths<L, W>,
) -> Result<(), Error> {
    let rows = paths.rows().map(Row::iter);
    write_rows(writer, paths.labels(), paths.labels(), rows).map_err(|cause| failure(&cause))
}

/// Writes a [`Router::table`](crate::Router::table) as [`write_table`] does, with the sources down the
/// side and the targets along the top.
///
/// ```
/// use gridpaths::{SparseGraph, io};
///
/// let router = SparseGraph::from_named_edges([("a", "b", 1), ("b", "c", 2)])?.router()?;
/// let (depots, stops) = (["b"], ["a", "c"]);
/// let mut file = Vec::new();
/// io::write_table_between(&mut file, &depots, &stops, &router.table(&depots, &stops)?)?;
/// assert_eq!(file, b",a,c\nb,,2\n");
/// # Ok::<(), gridpaths::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::InvalidArgument`] if the table is not of that size, and [`Error::Io`] if the writer fails.
pub fn write_table_between<W: Weight + Display>(
    writer: impl Write,
    sources: &[impl Display],
    targets: &[impl Display],
    table: &Grid<Option<W>>,
) -> Result<(), Error> {
    table.check_is_between(sources.len(), targets.len())?;
    let rows = (0..table.rows()).map(|row| table.row(row).iter().cloned());
    write_rows(writer, sources, targets, rows).map_err(|cause| failure(&cause))
}

fn failure(cause: &io::Error) -> Error {
    Error::Io { kind: cause.kind(), message: format!("cannot write the table: {cause}") }
}

fn write_rows<W: Weight + Display>(
    writer: impl Write,
    sources: &[impl Display],
    targets: &[impl Display],
    rows: impl Iterator<Item = impl Iterator<Item = Option<W>>>,
) -> io::Result<()> {
    let (sources, targets) = (cells(sources), cells(targets));
    let mut writer = io::BufWriter::new(writer);
    // Without this mark, Excel reads a CSV file in the machine's own code page.
    if !sources.iter().chain(&targets).all(|name| name.is_ascii()) {
        write!(writer, "\u{feff}")?;
    }
    for name in &targets {
        write!(writer, ",{name}")?;
    }
    writeln!(writer)?;
    let mut cell = String::new();
    for (name, row) in sources.iter().zip(rows) {
        write!(writer, "{name}")?;
        for distance in row {
            writer.write_all(b",")?;
            if let Some(distance) = distance {
                cell.clear();
                // `Display` ends a large float in zeros, so it would be read back as another whole
                // number. With a precision, it prints the exact digits.
                if let Some(whole) = as_float(&distance).filter(|value| value.fract() == 0.0) {
                    write!(cell, "{whole:.0}")
                } else {
                    write!(cell, "{distance}")
                }
                .map_err(io::Error::other)?;
                writer.write_all(quote(&cell).as_bytes())?;
            }
        }
        writeln!(writer)?;
    }
    writer.flush()
}

fn cells(labels: &[impl Display]) -> Vec<String> {
    labels.iter().map(|label| quote(&protect(&label.to_string())).into_owned()).collect()
}

/// Quotes more than CSV needs: a spreadsheet set to semicolons or tabs splits a bare
/// `a;=b` and runs the second half.
fn quote(cell: &str) -> Cow<'_, str> {
    if cell.contains([',', ';', '\t', '"', '\n', '\r', '\u{feff}']) {
        format!("\"{}\"", cell.replace('"', "\"\"")).into()
    } else {
        cell.into()
    }
}
