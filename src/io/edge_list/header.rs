//! Finds the names of an edge list's columns, and makes sure that no edge is taken for a title.

use super::Columns;
use crate::Error;
use crate::grid::text::{self, Cells, Separator, quoted};
use crate::io::ReadOptions;
use crate::io::heading::{self, Heading, Likeness, has};
use crate::io::input::{COMMENT_MARKS, HEADER_REACH};
use crate::io::names::MISSING;
use crate::io::number::is_number;
use crate::io::sheet::{Record, Sheet};

/// How many columns a message lists.
const MAX_LISTED: usize = 20;

/// What stands above the first edge.
pub(super) struct Header {
    /// The names of the columns. A file without a header has none.
    pub(super) names: Vec<String>,
    /// The line of the names, or else of the first row that has all columns.
    pub(super) line: usize,
    pub(super) width: usize,
    pub(super) margin: usize,
    /// The index among the top rows of the first edge.
    pub(super) body: usize,
}

impl Header {
    /// The top rows as edges, from one of them on.
    pub(super) fn none(sheet: &Sheet<'_>, body: usize) -> Self {
        let first = &sheet.top[sheet.first_full().max(body).min(sheet.top.len() - 1)];
        Self { names: Vec::new(), line: first.line, width: first.width, margin: first.margin, body }
    }

    /// The row or comment, if any, whose names are sure to be those of columns.
    pub(super) fn named(sheet: &Sheet<'_>, options: &ReadOptions) -> Result<Option<Self>, Error> {
        let (chosen, full, bare) = (
            options.columns.as_deref().unwrap_or_default(),
            sheet.first_full(),
            Self::none(sheet, 0),
        );
        let is_header = |&index: &usize| {
            let row = &sheet.top[index];
            // Split at its spaces, a title such as "Fares from city to city" names both ends too.
            let fits = !sheet.is_spaced() || (bare.width - 1..=bare.width).contains(&row.width);
            let cells: Vec<&str> = row.texts().collect();
            fits && (has_chosen(&cells, chosen)
                || names_columns(sheet, &cells, index + 1, index == full))
        };
        let row = (0..sheet.top.len().min(HEADER_REACH)).find(is_header);
        row.map_or_else(|| bare.in_comment(sheet, chosen), |index| Ok(Some(Self::at(sheet, index))))
    }

    pub(super) fn at(sheet: &Sheet<'_>, index: usize) -> Self {
        let (row, below) = (&sheet.top[index], &sheet.top[index + 1..]);
        let mut names: Vec<String> = row.texts().map(str::to_owned).collect();
        // R leaves out the name of the column that numbers the rows.
        let is_counted = below.len() > 1 && sheet.is_spaced() && sheet.numbers_rows(index + 1);
        let is_one_more = |edge: &Record<'_>| {
            edge.cells.len() == row.cells.len() + 1 && (edge.cells[0].is_quoted || is_counted)
        };
        if !below.is_empty()
            && below.iter().all(is_one_more)
            && below.iter().any(|edge| edge.width > row.width)
        {
            names.insert(0, String::new());
        }
        Self { width: names.len(), names, line: row.line, margin: row.margin, body: index + 1 }
    }

    /// A header such as `# source target weight`, in a comment above the first row.
    fn in_comment(&self, sheet: &Sheet<'_>, chosen: &[String]) -> Result<Option<Self>, Error> {
        let mut found = Ok(None);
        for (line, comment) in sheet.preamble().filter(|(_, comment)| !comment.contains("->")) {
            let text = comment.trim_start_matches(COMMENT_MARKS).trim_start();
            // It need not use the separator of the rows.
            let separator = [Separator::COMMA, Separator::SEMICOLON, sheet.separator()]
                .into_iter()
                .find(|one| text.contains(one.symbol()));
            let cells = Cells::new(text, separator.unwrap_or(Separator::BLANKS))
                .take(self.width + MAX_LISTED);
            let mut names: Vec<String> = cells.map(|cell| cell.text.into_owned()).collect();
            while names.pop_if(|name| name.is_empty()).is_some() {}
            let cells: Vec<&str> = names.iter().map(String::as_str).collect();
            let is_titled = |cell: &&str| {
                cell.is_empty()
                    || Heading::of(cell).is_weight()
                    || heading::names_start(cell).is_some()
            };
            // Prose such as `# travel time` has a usual name too, but does not start with one.
            let is_prose =
                !cells.first().is_some_and(is_titled) && heading::ends(&cells).is_empty();
            if cells.len() == self.width
                && (has_chosen(&cells, chosen)
                    || !is_prose && names_columns(sheet, &cells, self.body, true))
            {
                found = Ok(Some(Self { names, line, ..*self }));
            } else if chosen.is_empty()
                && (cells.len() < self.width || cells.iter().all(is_titled))
                && names_columns(sheet, &cells, self.body, false)
            {
                found = Err(text::error(
                    line,
                    format!(
                        "the columns are ambiguous, as this comment names {} but the rows have {}: {}; choose FROM,TO[,WEIGHT] by number with the option `columns`",
                        cells.len(),
                        self.width,
                        self.list(sheet)
                    ),
                ));
            }
        }
        found
    }

    /// The columns' numbers, each with its name or else its first value.
    pub(super) fn list(&self, sheet: &Sheet<'_>) -> String {
        let sample = sheet.top.iter().find(|row| row.line >= self.line);
        let describe = |column: usize| {
            let name =
                self.names.get(column).map(String::as_str).or(sample.map(|row| row.cell(column)));
            format!("{} {}", self.margin + column + 1, quoted(name.unwrap_or_default()))
        };
        let more =
            self.width.checked_sub(MAX_LISTED + 1).map(|more| format!("and {} more", more + 1));
        (0..self.width.min(MAX_LISTED)).map(describe).chain(more).collect::<Vec<_>>().join(", ")
    }

    /// Refuses a row whose cells may have slipped into other columns.
    #[cold]
    pub(super) fn check_width(
        &self,
        sheet: &Sheet<'_>,
        row: &Record<'_>,
        has_chosen: bool,
    ) -> Result<(), Error> {
        let may_be_short = (has_chosen || !self.names.is_empty()) && !sheet.is_spaced()
            || row.cells.len() >= self.width;
        // Without a header, columns that are mostly empty show only in the separators.
        let may_be_long = has_chosen
            && self.names.is_empty()
            && row.cells.len() == sheet.top[self.body].cells.len();
        let hint = match row.width > self.width {
            true if !may_be_long => "put quotes around a cell that holds the separator",
            false if !may_be_short => "if the line is not an edge, start it with #",
            _ => return Ok(()),
        };
        let kind = if self.names.is_empty() && sheet.is_spaced() {
            " (an adjacency list or METIS file is not read)"
        } else {
            ""
        };
        Err(row.error(format!(
            "expected {} columns as on line {}, but found {}, the first being {}{kind}; {hint}",
            self.width,
            self.line,
            row.width,
            quoted(row.cell(0))
        )))
    }

    /// Refuses to skip a row above the header that could be an edge, as in a file that was sorted.
    pub(super) fn check_titles(&self, sheet: &Sheet<'_>, columns: &Columns) -> Result<(), Error> {
        let (titles @ [.., last], [_, ..]) =
            (&sheet.top[..self.body.saturating_sub(1)], &self.names[..])
        else {
            return Ok(());
        };
        let is_edge = |row: &&Record<'_>| {
            row.width == self.width
                && columns.ends.iter().all(|&end| !row.cell(end).is_empty())
                && columns.weight.is_none_or(|column| is_number(row.cell(column)))
        };
        let is_set_apart = last.line + 1 < self.line
            && (titles.len() == 1 || !titles.iter().all(|row| is_edge(&row)));
        titles.iter().find(is_edge).filter(|_| !is_set_apart).map_or(Ok(()), |row| {
            Err(row.error(format!(
                "this is either an edge or a title above the header on line {}; start a title with #, or put a header on the first line",
                self.line
            )))
        })
    }
}

/// Whether the cells hold all the names that the caller chose, if there are any.
fn has_chosen(cells: &[&str], chosen: &[String]) -> bool {
    let mut names = chosen
        .iter()
        .filter(|column| !column.parse().is_ok_and(|number: usize| number > 0))
        .peekable();
    names.peek().is_some()
        && names.all(|name| cells.iter().any(|cell| cell.to_lowercase() == name.to_lowercase()))
}

/// Whether cells are a header of the top rows from `body` on. Only in the `first` full row does it
/// suffice that they differ from the rows below.
fn names_columns(sheet: &Sheet<'_>, cells: &[&str], body: usize, first: bool) -> bool {
    let below = &sheet.top[body..];
    if first
        && cells.first() == Some(&"")
        && cells.len() > 2
        && sheet.numbers_rows(body)
        && !below.is_empty()
    {
        return true;
    }
    let heads_numbers =
        |column: usize| !cells[column].is_empty() && sheet.holds_numbers(column, body);
    let is_sure = |ends: &heading::Ends| match &ends.likeness {
        Likeness::Plain | Likeness::Alike => !cells.iter().any(|cell| is_number(cell)),
        _ if !first || !cells.iter().all(|cell| could_name_column(cell)) => false,
        _ if heads_numbers(ends.from) && heads_numbers(ends.to) => true,
        // `node1,node2` is an edge among names like `node3`.
        Likeness::Twins(stem) => {
            (stem.len() > 2 || cells.starts_with(&["V1", "V2"]))
                && !below.is_empty()
                && !below
                    .iter()
                    .flat_map(Record::texts)
                    .any(|cell| cell.to_lowercase().starts_with(stem))
        }
        Likeness::Unlike => false,
    };
    let names_weight = (0..cells.len())
        .any(|column| Heading::of(cells[column]).is_weight() && heads_numbers(column));
    heading::ends(cells).iter().any(is_sure)
        || first && names_weight && cells.iter().all(|cell| could_name_column(cell))
}

pub(super) fn could_name_column(cell: &str) -> bool {
    cell.is_empty()
        || cell.starts_with(char::is_alphabetic) && !has(MISSING, cell) && !is_number(cell)
}
