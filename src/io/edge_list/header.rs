//! Finds the names of an edge list's columns, in a row or in a comment.

use crate::Error;
use crate::grid::text::{self, Cells, Separator, quoted};
use crate::io::heading::{self, Heading, Likeness, has};
use crate::io::input::{COMMENT_MARKS, HEADER_REACH};
use crate::io::nodes::MISSING;
use crate::io::number::is_number;
use crate::io::sheet::{Record, Sheet};

/// How many columns a message lists.
const MAX_LISTED: usize = 20;

/// What stands above the first edge of a sheet.
pub(super) struct Header<'a> {
    pub(super) sheet: &'a Sheet<'a>,
    /// The names of the columns. A file without a header has none.
    pub(super) names: Vec<String>,
    /// The line of the names, or else of the first row that has all columns.
    pub(super) line: usize,
    pub(super) width: usize,
    /// How many rows at the very top count the nodes and edges.
    pub(super) count_rows: usize,
    /// The index among the top rows of the first edge.
    pub(super) body: usize,
}

impl<'a> Header<'a> {
    /// No names: the edges start right below so many rows of counts.
    pub(super) fn none(sheet: &'a Sheet<'a>, count_rows: usize) -> Self {
        let first = &sheet.top[sheet.first_full().max(count_rows).min(sheet.top.len() - 1)];
        let (line, width) = (first.line, first.width);
        Self { sheet, names: Vec::new(), line, width, count_rows, body: count_rows }
    }

    /// The names in one of the top rows.
    pub(super) fn at(sheet: &'a Sheet<'a>, index: usize) -> Self {
        let (row, body, below) = (&sheet.top[index], index + 1, &sheet.top[index + 1..]);
        let mut names: Vec<String> = row.texts().map(str::to_owned).collect();
        // R leaves out the name of the column that numbers the rows.
        let is_counted = below.len() > 1 && sheet.is_spaced() && sheet.numbers_rows(body);
        let has_number = |edge: &Record<'_>| {
            edge.cells.len() == row.cells.len() + 1 && (edge.cells[0].is_quoted || is_counted)
        };
        if below.iter().all(has_number) && below.iter().any(|edge| edge.width > row.width) {
            names.insert(0, String::new());
        }
        Self { sheet, width: names.len(), names, line: row.line, count_rows: 0, body }
    }

    /// The row or comment, if any, whose names are sure to be those of columns.
    pub(super) fn named(sheet: &'a Sheet<'a>) -> Result<Option<Self>, Error> {
        let (full, bare) = (sheet.first_full(), Self::none(sheet, 0));
        for (index, row) in sheet.top.iter().enumerate().take(HEADER_REACH) {
            // Split at its spaces, a title such as "Fares from city to city" names both ends too.
            let fits = !sheet.is_spaced() || (bare.width - 1..=bare.width).contains(&row.width);
            let (cells, is_first) = (row.texts().collect::<Vec<_>>(), index == full);
            if fits && (has_chosen(sheet, &cells) || are_names(sheet, &cells, index + 1, is_first))
            {
                return Ok(Some(Self::at(sheet, index)));
            }
        }
        // A comment such as `# source -> target` describes the edges, and names no columns.
        let comments = sheet.preamble().filter(|(_, text)| !text.contains("->"));
        // The comment nearest to the rows counts.
        comments.filter_map(|(line, text)| bare.in_comment(line, text)).last().transpose()
    }

    /// The header in a comment such as `# source target weight`, or an error if it does not fit the rows.
    fn in_comment(&self, line: usize, comment: &str) -> Option<Result<Self, Error>> {
        let (sheet, width) = (self.sheet, self.width);
        let text = comment.trim_start_matches(COMMENT_MARKS).trim_start();
        // It need not use the separator of the rows.
        let mut separators = [Separator::COMMA, Separator::SEMICOLON, sheet.separator].into_iter();
        let separator =
            separators.find(|it| text.contains(it.symbol())).unwrap_or(Separator::BLANKS);
        let cells = Cells::new(text, separator).take(width + MAX_LISTED);
        let mut names: Vec<String> = cells.map(|cell| cell.text.into_owned()).collect();
        while names.pop_if(|name| name.is_empty()).is_some() {}
        let (cells, count) = (names.iter().map(String::as_str).collect::<Vec<_>>(), names.len());
        let is_usual = |cell: &&str| {
            cell.is_empty() || Heading::of(cell).is_weight() || heading::named_end(cell).is_some()
        };
        // Prose such as `# travel time` has a usual name too, but does not start with one.
        let is_prose = !cells.first().is_some_and(is_usual) && heading::ends(&cells).is_empty();
        let is_header = has_chosen(sheet, &cells) || !is_prose && are_names(sheet, &cells, 0, true);
        let is_misfit = (count < width || cells.iter().all(is_usual))
            && sheet.options.columns.as_ref().is_none_or(Vec::is_empty)
            && are_names(sheet, &cells, 0, false);
        if count == width && is_header {
            return Some(Ok(Self { names, line, ..*self }));
        }
        let cause = format!(", as this comment names {count} but the rows have {width}");
        is_misfit.then(|| Err(text::error(line, self.ambiguity(&cause))))
    }

    /// The top rows that are edges.
    pub(super) fn edges(&self) -> &'a [Record<'a>] {
        &self.sheet.top[self.body..]
    }

    /// The columns' numbers, each with its name or else its first value.
    pub(super) fn list(&self) -> String {
        let sample = self.sheet.top.iter().find(|row| row.line >= self.line);
        let describe = |column: usize| {
            let value = sample.map_or("", |row| row.cell(column));
            let name = self.names.get(column).map_or(value, String::as_str);
            format!("{} {}", self.sheet.margin + column + 1, quoted(name))
        };
        let more =
            (self.width > MAX_LISTED).then(|| format!("and {} more", self.width - MAX_LISTED));
        (0..self.width.min(MAX_LISTED)).map(describe).chain(more).collect::<Vec<_>>().join(", ")
    }

    /// The reason for refusing columns that can be read in several ways, with a `cause` inserted.
    pub(super) fn ambiguity(&self, cause: &str) -> String {
        let how = if self.names.is_empty() { "number" } else { "name or number" };
        let advice = format!("choose FROM,TO[,WEIGHT] by {how} with the option `columns`");
        format!("the columns are ambiguous{cause}: {}; {advice}", self.list())
    }

    pub(super) fn error(&self, reason: String) -> Error {
        text::error(self.line, reason)
    }

    /// Refuses a row of another width, if its cells may have slipped into other columns.
    #[cold]
    pub(super) fn check_width(&self, row: &Record<'_>) -> Result<(), Error> {
        let Self { sheet, width, line, .. } = *self;
        let (is_bare, has_chosen) = (self.names.is_empty(), sheet.options.columns.is_some());
        let may_be_short =
            (has_chosen || !is_bare) && !sheet.is_spaced() || row.cells.len() >= width;
        // Without a header, a last column that is mostly empty shows only by its separator.
        let has_first_length = |first: &Record<'_>| row.cells.len() == first.cells.len();
        let may_be_long =
            has_chosen && is_bare && self.edges().first().is_some_and(has_first_length);
        let hint = match row.width > width {
            true if !may_be_long => "put quotes around a cell that holds the separator",
            false if !may_be_short => "if the line is not an edge, start it with #",
            _ => return Ok(()),
        };
        let (found, first) = (row.width, quoted(row.cell(0)));
        let may_be_lists = is_bare && sheet.is_spaced();
        let note = if may_be_lists { " (an adjacency list or METIS file is not read)" } else { "" };
        Err(row.error(format!(
            "expected {width} columns as on line {line}, but found {found}, the first being \
             {first}{note}; {hint}"
        )))
    }
}

/// Whether the caller chose any columns by name, and the cells hold all those names.
fn has_chosen(sheet: &Sheet<'_>, cells: &[&str]) -> bool {
    let is_name = |column: &&String| !column.parse().is_ok_and(|number: usize| number > 0);
    let mut names = sheet.options.columns.iter().flatten().filter(is_name).peekable();
    names.peek().is_some()
        && names.all(|name| cells.iter().any(|cell| cell.to_lowercase() == name.to_lowercase()))
}

/// Whether cells are surely the header of the top rows from `body` on.
///
/// Usual names for both ends count anywhere. Weaker signs count only where a header is expected,
/// which `is_first` tells: in the first full row, or in a comment of the same width.
fn are_names(sheet: &Sheet<'_>, cells: &[&str], body: usize, is_first: bool) -> bool {
    let below = &sheet.top[body..];
    let could_be_names = is_first && cells.iter().all(|cell| could_name_column(cell));
    let heads_numbers = |column| sheet.holds_numbers(column, body);
    // `node1,node2` is an edge among names like `node3`.
    let is_unlike_nodes = |stem: &str| {
        let mut later = below.iter().flat_map(Record::texts);
        !below.is_empty() && !later.any(|cell| cell.to_lowercase().starts_with(stem))
    };
    let are_sure = |(ends, likeness): ([usize; 2], Likeness)| match likeness {
        Likeness::Plain | Likeness::Alike => !cells.iter().any(|cell| is_number(cell)),
        Likeness::Twins(stem) if !ends.into_iter().all(heads_numbers) => {
            let is_telling = stem.len() > 2 || cells.starts_with(&["V1", "V2"]);
            could_be_names && is_telling && is_unlike_nodes(&stem)
        }
        _ => could_be_names && ends.into_iter().all(heads_numbers),
    };
    let names_weight =
        |column: usize| Heading::of(cells[column]).is_weight() && heads_numbers(column);
    // pandas leaves the cell above its row numbers empty.
    let has_index =
        matches!(cells, ["", _, _, ..]) && !below.is_empty() && sheet.numbers_rows(body);
    is_first && has_index
        || could_be_names && (0..cells.len()).any(names_weight)
        || heading::ends(cells).into_iter().any(are_sure)
}

pub(super) fn could_name_column(cell: &str) -> bool {
    cell.is_empty()
        || cell.starts_with(char::is_alphabetic) && !has(MISSING, cell) && !is_number(cell)
}
