//! Finds an edge list's header, and makes sure that no edge is taken for one or for a title.

use super::Columns;
use crate::io::number::is_number;
use crate::io::sheet::{Heading, Row, Sheet, names_both_ends};
use crate::io::text::{self, quoted};
use crate::{Error, Labels};

/// What programs write where a number is missing. Above numbers it is a bad weight, not a name.
const MISSING: &[&str] = &["na", "n/a", "nan", "null", "none", "nil", "missing", "unknown"];

/// What stands above the first edge.
pub(super) struct Header<'a> {
    /// The names of the columns. A file without a header has none.
    pub(super) names: Vec<&'a str>,
    /// The line of the names, or else of the first row that has all columns.
    pub(super) line: usize,
    /// The number of columns.
    pub(super) width: usize,
    /// The index of the first row that is an edge.
    pub(super) body: usize,
}

impl<'a> Header<'a> {
    /// `chosen` holds the caller's choice of columns, if there is one.
    pub(super) fn find(sheet: &'a Sheet, chosen: &[String]) -> Self {
        let width = sheet.usual_width();
        let wanted = chosen.iter().filter(|column| column.parse::<usize>().is_err());
        let has_wanted = |row: Row<'_>| {
            let has = |name: &String| row.cells().any(|cell| same_name(cell, name));
            wanted.clone().next().is_some() && wanted.clone().all(has)
        };
        let first_full = sheet.top_rows().find(|(_, row)| row.width() == width);
        // Split at its spaces, a title such as "Fares from city to city" names both ends too.
        let mut rows =
            sheet.top_rows().filter(|(_, row)| !sheet.is_spaced() || row.width() == width);

        let found = (rows.clone().find(|&(_, row)| has_wanted(row)))
            .or_else(|| rows.find(|(_, row)| names_both_ends(row.cells())))
            .or_else(|| first_full.filter(|&(index, _)| stands_out(sheet, index)));
        if let Some((index, row)) = found {
            let names = row.cells().collect();
            return Self { names, line: row.line(), width: row.width(), body: index + 1 };
        }
        let line = first_full.map_or(sheet.row(0), |(_, row)| row).line();
        Self::in_comment(sheet, width).unwrap_or(Self { names: Vec::new(), line, width, body: 0 })
    }

    /// A header such as `# source target weight`, in the last comment above the first row.
    fn in_comment(sheet: &'a Sheet, width: usize) -> Option<Self> {
        let (line, cells) =
            sheet.comments().take_while(|(line, _)| *line < sheet.row(0).line()).last()?;
        let mut names: Vec<&str> = cells.collect();
        names[0] = names[0].trim_start_matches(['#', '%', ' ']);
        if names[0].is_empty() && names.len() > width {
            names.remove(0);
        }
        // Prose such as `# from -> to` or `# edges from to` does not name columns.
        let is_header = names.len() == width
            && names_both_ends(names.iter().copied())
            && names.iter().all(|name| could_name_column(name))
            && Heading::of(names[0]) != Heading::Unknown;
        is_header.then_some(Self { names, line, width, body: 0 })
    }

    /// Refuses to skip a row above the header that could be an edge, as in a file that was sorted.
    pub(super) fn check_titles(&self, sheet: &Sheet, columns: &Columns) -> Result<(), Error> {
        let Some(last_title) = self.body.checked_sub(2).map(|index| sheet.row(index)) else {
            return Ok(());
        };
        let is_set_apart = last_title.line() + 1 < self.line;
        let is_edge = |row: &Row<'_>| {
            row.width() == self.width
                && !row.cell(columns.from).is_empty()
                && !row.cell(columns.to).is_empty()
                && columns.weight.is_none_or(|column| is_number(row.cell(column)))
        };
        let titles = sheet.rows_from(0).take(self.body - 1);
        let all_edges = self.body > 2 && titles.clone().all(|row| is_edge(&row));
        match titles.clone().find(is_edge).filter(|_| all_edges || !is_set_apart) {
            Some(row) => Err(row.error(format!(
                "this is either an edge or a title above the header on line {}; start a title \
                 with #, or put a header on the first line",
                self.line
            ))),
            None => Ok(()),
        }
    }

    /// Refuses a row whose cells may have slipped into other columns.
    pub(super) fn check_width(
        &self,
        sheet: &Sheet,
        row: Row<'_>,
        chosen: bool,
    ) -> Result<(), Error> {
        let is_explained = chosen || !self.names.is_empty();
        let may_be_short = is_explained && !sheet.is_spaced() || row.len() >= self.width;
        // Without a header, columns that are mostly empty show only in the separators.
        let may_be_long = chosen && self.names.is_empty() && row.len() == sheet.row(0).len();
        let hint = match row.width() {
            width if width > self.width && !may_be_long => {
                "put quotes around a cell that holds the separator"
            }
            width if width < self.width && !may_be_short => {
                "if the line is not an edge, start it with #"
            }
            _ => return Ok(()),
        };
        Err(row.error(format!(
            "expected {} columns as on line {}, but found {}, the first being {}; {hint}",
            self.width,
            self.line,
            row.width(),
            quoted(row.cell(0))
        )))
    }

    /// Refuses a header such as `start,end` that may be an edge between two nodes of the file.
    pub(super) fn check_is_no_edge(
        &self,
        columns: &Columns,
        nodes: &Labels<String>,
    ) -> Result<(), Error> {
        let mut ends = [columns.from, columns.to].into_iter().filter_map(|end| self.names.get(end));
        let could_be_edge = self.body > 0 && self.width == 2;
        match ends.find(|&&name| could_be_edge && nodes.find(name).is_some()) {
            Some(name) => Err(text::error(
                self.line,
                format!(
                    "this is either a header or an edge, as {} is also a node; if it is a header, \
                     name its columns with the option `columns`, and if not, add one above it",
                    quoted(name)
                ),
            )),
            None => Ok(()),
        }
    }
}

pub(super) fn same_name(cell: &str, name: &str) -> bool {
    cell.to_lowercase() == name.to_lowercase()
}

/// Whether a row without the usual names is a header all the same, by contrast with those below.
fn stands_out(sheet: &Sheet, index: usize) -> bool {
    let (row, below) = (sheet.row(index), sheet.rows_from(index + 1));
    if !row.cells().all(could_name_column) {
        return false;
    }
    let names_weight = row.cells().any(|cell| Heading::of(cell).is_weight());
    if names_weight && row.width() > 2 {
        return true;
    }
    let mut ends_below = below.clone().flat_map(|other| [other.cell(0), other.cell(1)]);
    let names_node = ends_below.clone().any(|end| end == row.cell(0) || end == row.cell(1));
    let Some(next) = below.clone().next().filter(|_| !names_node) else { return false };

    if row.width() != 2 {
        // `station 1` names an end, but `about 12` is a badly typed weight.
        return next.cells().any(is_number) && !row.cell(2).split_whitespace().any(is_number);
    }
    let is_numeric = |column: usize| below.clone().all(|other| is_number(other.cell(column)));
    let stem = twin_stem(row.cell(0), row.cell(1));
    stem.is_some_and(|stem| !ends_below.any(|end| end.starts_with(stem)))
        || is_numeric(1) && (names_weight || is_numeric(0))
}

fn could_name_column(cell: &str) -> bool {
    let is_missing = MISSING.iter().any(|mark| cell.eq_ignore_ascii_case(mark));
    cell.is_empty() || cell.starts_with(char::is_alphabetic) && !is_missing && !is_number(cell)
}

/// What names such as `station1` and `station2`, or `city_a` and `city_b`, have in common.
fn twin_stem<'a>(first: &'a str, second: &str) -> Option<&'a str> {
    [('1', '2'), ('a', 'b'), ('A', 'B')].into_iter().find_map(|(one, other)| {
        let stem = first.strip_suffix(one)?;
        (stem.len() > 2 && second.strip_suffix(other) == Some(stem)).then_some(stem)
    })
}
