//! Finds an edge list's header, and makes sure that no edge is taken for one or for a title.

use super::Columns;
use crate::io::ReadOptions;
use crate::io::collector::check_length;
use crate::io::number::is_number;
use crate::io::sheet::{
    Heading, Row, Sheet, is_plain_end, is_word_for_node, names_both_ends, twin_stem,
};
use crate::io::text::{self, COMMENT_MARKS, HEADER_REACH, quoted};
use crate::{Error, Labels};

/// How many columns a message lists.
const MAX_LISTED: usize = 20;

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
    pub(super) fn find(sheet: &'a Sheet, options: &ReadOptions) -> Result<Self, Error> {
        let width = sheet.usual_width();
        let first_full = sheet.top_rows().find(|(_, row)| row.width() == width);
        let (index, first) = first_full.unwrap_or((0, sheet.row(0)));
        let bare = Self { names: Vec::new(), line: first.line(), width, body: 0 };
        if options.header == Some(false) {
            return Ok(bare);
        }
        let chosen = options.columns.as_deref().unwrap_or_default();
        let at = |(index, row): (usize, Row<'a>)| {
            let names = row.cells().collect();
            Self { names, line: row.line(), width: row.width(), body: index + 1 }
        };
        if let Some(found) = named_row(sheet, width, chosen) {
            return Ok(at(found));
        }
        let cells: Vec<&str> = first.cells().collect();
        if is_header(sheet, &cells, index + 1) {
            return Ok(at((index, first)));
        }

        let (top, edges) = (sheet.row(0), sheet.len() as u128 - 1);
        match (options.header, promised_edges(sheet)) {
            (Some(_), Some(promised)) => {
                check_length(sheet.row(sheet.len() - 1).line(), "edges", promised, edges)?;
                let next = sheet.row(1);
                return Ok(Self { line: next.line(), width: next.width(), body: 1, ..bare });
            }
            (None, Some(promised)) if promised == edges || top.width() < width => {
                return Err(top.error(
                    "this is either an edge or the counts of nodes and edges; say with the option \
                     `header` whether it is a header, to be skipped",
                ));
            }
            _ => {}
        }
        let commented = bare.in_comment(sheet, chosen)?;
        match options.header {
            Some(_) => Ok(commented.unwrap_or_else(|| at((index, first)))),
            None if commented.is_none() && may_be_header(sheet, &cells, index + 1) => Err(first
                .error(format!(
                    "this is either a header or an edge: {}; choose FROM,TO[,WEIGHT] by name with \
                     the option `columns`, or say with the option `header` whether it is a header",
                    bare.list(sheet)
                ))),
            None => Ok(commented.unwrap_or(bare)),
        }
    }

    /// A header such as `# source target weight`, in a comment above the first row.
    fn in_comment(&self, sheet: &'a Sheet, chosen: &[String]) -> Result<Option<Self>, Error> {
        let above = sheet.comments().rev().filter(|(line, _)| *line < sheet.row(0).line());
        for (line, comment) in above.take(HEADER_REACH) {
            let names = commented_names(sheet, comment, self.width);
            if !names.iter().all(|name| could_name_column(name)) {
                continue;
            }
            let headings = Heading::of_all(&names);
            let names_ends = names_both_ends(names.iter().copied());
            // Prose such as `# travel time` has a usual name too, but does not start with one.
            let is_prose = headings.first().is_none_or(|&first| first == Heading::Unknown)
                && !headings.contains(&Heading::From);
            if names.len() == self.width {
                if names_ends
                    || has_chosen(&names, chosen)
                    || !is_prose && is_header(sheet, &names, 0)
                {
                    return Ok(Some(Self { names, line, ..*self }));
                }
            } else if chosen.is_empty()
                && names_ends
                && (names.len() < self.width || !headings.contains(&Heading::Unknown))
            {
                let reason = format!(
                    "the columns are ambiguous, as this comment names {} but the rows have {}: {}; \
                     choose FROM,TO[,WEIGHT] by number with the option `columns`",
                    names.len(),
                    self.width,
                    self.list(sheet)
                );
                return Err(text::error(line, reason));
            }
        }
        Ok(None)
    }

    /// The columns' numbers, each with its name or else its first value.
    pub(super) fn list(&self, sheet: &Sheet) -> String {
        let sample = sheet.top_rows().find(|(_, row)| row.line() == self.line);
        let describe = |column: usize| {
            let name = self.names.get(column).copied().or(sample.map(|(_, row)| row.cell(column)));
            format!("{} {}", sheet.margin() + column + 1, quoted(name.unwrap_or_default()))
        };
        let mut listed: Vec<String> = (0..self.width.min(MAX_LISTED)).map(describe).collect();
        if self.width > MAX_LISTED {
            listed.push(format!("and {} more", self.width - MAX_LISTED));
        }
        listed.join(", ")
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
                    "this is either a header or an edge, as {} is also a node; say with the \
                     option `header` whether it is a header",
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

/// Whether the cells hold all the names that the caller chose, if there are any.
fn has_chosen(cells: &[&str], chosen: &[String]) -> bool {
    let mut names = chosen.iter().filter(|column| column.parse::<usize>().is_err()).peekable();
    names.peek().is_some() && names.all(|name| cells.iter().any(|cell| same_name(cell, name)))
}

/// The row near the top that has the chosen names, or names for both ends.
fn named_row<'a>(sheet: &'a Sheet, width: usize, chosen: &[String]) -> Option<(usize, Row<'a>)> {
    // Split at its spaces, a title such as "Fares from city to city" names both ends too.
    let rows = sheet.top_rows().filter(|(_, row)| !sheet.is_spaced() || row.width() == width);
    let naming = rows.clone().filter(|(_, row)| names_both_ends(row.cells()));
    (rows.clone().find(|(_, row)| has_chosen(&row.cells().collect::<Vec<_>>(), chosen)))
        .or_else(|| {
            naming.clone().find(|(_, row)| row.cells().filter(|c| is_plain_end(c)).count() > 1)
        })
        // Of several, the earlier ones are titles, or edges that `check_titles` refuses to skip.
        .or_else(|| naming.last())
}

/// A comment's cells without its mark. It need not use the separator of the rows.
fn commented_names<'a>(sheet: &Sheet, comment: &'a str, width: usize) -> Vec<&'a str> {
    let text = comment.trim_start_matches(COMMENT_MARKS).trim();
    let mut names: Vec<&str> = sheet.split(text).collect();
    if names.len() == 1 || sheet.is_spaced() && text.contains([',', ';']) {
        let marks: &[char] = if text.contains([',', ';']) { &[',', ';'] } else { &[' ', '\t'] };
        names = text.split(marks).map(str::trim).filter(|name| !name.is_empty()).collect();
    }
    while names.pop_if(|name| name.is_empty()).is_some() {}
    // In `#,from,to` the mark may be the name of a column of row numbers.
    if names.len() > width && names[0].is_empty() {
        names.remove(0);
    }
    names
}

/// Whether cells without a usual name for each end are surely a header of the rows from `body` on.
fn is_header(sheet: &Sheet, cells: &[&str], body: usize) -> bool {
    if !cells.iter().all(|cell| could_name_column(cell)) {
        return false;
    }
    let headings = Heading::of_all(cells);
    let heads_numbers = |column: usize| holds_numbers(sheet, column, body);
    let names_numbers = |column: usize| {
        !matches!(headings[column], Heading::From | Heading::To | Heading::Unknown)
            && (column == 0 || !cells[column].is_empty())
            && heads_numbers(column)
    };
    let find = |end: Heading| headings.iter().position(|&heading| heading == end);
    let are_ends = |(from, to): (usize, usize)| {
        let stem = twin_stem(cells[from], cells[to]).filter(|stem| is_word_for_node(stem));
        heads_numbers(from) && heads_numbers(to)
            || stem.is_some_and(|stem| is_foreign(sheet, &stem, body))
    };
    (0..cells.len()).any(names_numbers)
        || find(Heading::From).zip(find(Heading::To)).is_some_and(are_ends)
}

/// Whether the first row differs so from those below that it may not be an edge.
fn may_be_header(sheet: &Sheet, cells: &[&str], body: usize) -> bool {
    let ([first, second, ..], Some(next)) = (cells, sheet.rows_from(body).next()) else {
        return false;
    };
    let mut ends_below = sheet.rows_from(body).flat_map(|row| [row.cell(0), row.cell(1)]);
    let is_linked = ends_below.any(|end| !end.is_empty() && [*first, *second].contains(&end));

    // pandas numbers columns that have no names, and leaves a gap above its index.
    let numbers = &cells[usize::from(first.is_empty())..];
    if numbers.iter().enumerate().all(|(index, cell)| cell.parse() == Ok(index)) {
        return first.is_empty()
            || !(is_linked || sheet.is_spaced() && next.cells().all(is_number));
    }
    let is_odd = |column: usize| {
        let cell = cells[column];
        !cell.is_empty() && could_name_column(cell) && holds_numbers(sheet, column, body)
    };
    let is_usual = |cell: &&str| {
        let heading = Heading::of(cell);
        !cell.is_empty() && matches!(heading, Heading::From | Heading::To | Heading::Bookkeeping)
            || is_word_for_node(&cell.to_lowercase())
    };
    let mut stems = cells.windows(2).filter_map(|pair| twin_stem(pair[0], pair[1]));
    let has_twins = stems.next().is_some_and(|stem| match stem.as_str() {
        "" => next.cell(0).len() > 1,
        stem => is_foreign(sheet, stem, body),
    });
    let looks_named =
        !cells.iter().any(|cell| is_number(cell)) && (has_twins || cells.iter().any(is_usual));
    (2..cells.len()).any(is_odd) || !is_linked && (looks_named || (0..2).any(is_odd))
}

/// The `m` of a first line `n m`, as programming contests write it, if no node is past `n`.
fn promised_edges(sheet: &Sheet) -> Option<u128> {
    let count = |row: Row<'_>, column: usize| row.cell(column).parse::<u128>().ok();
    let top = sheet.row(0);
    let (nodes, edges) = (count(top, 0)?, count(top, 1)?);
    let fits = |row| (0..2).all(|end| count(row, end).is_some_and(|node| node <= nodes));
    (sheet.len() > 1 && sheet.rows_from(1).all(fits)).then_some(edges)
}

/// Whether most of a column's first cells from the row `body` on are numbers.
fn holds_numbers(sheet: &Sheet, column: usize, body: usize) -> bool {
    let cells = sheet.rows_from(body).take(HEADER_REACH).map(|row| row.cell(column));
    let filled = cells.filter(|cell| !cell.is_empty());
    2 * filled.clone().filter(|cell| is_number(cell)).count() > filled.count()
}

/// Whether the first rows from `body` on lack names like `node3`, which `node1` would be one of.
fn is_foreign(sheet: &Sheet, stem: &str, body: usize) -> bool {
    let mut cells = sheet.rows_from(body).take(HEADER_REACH).flat_map(Row::cells);
    body < sheet.len() && !cells.any(|cell| cell.to_lowercase().starts_with(stem))
}

fn could_name_column(cell: &str) -> bool {
    let is_missing = MISSING.iter().any(|mark| cell.eq_ignore_ascii_case(mark));
    cell.is_empty() || cell.starts_with(char::is_alphabetic) && !is_missing && !is_number(cell)
}
