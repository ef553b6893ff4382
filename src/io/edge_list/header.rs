//! Finds an edge list's header, and makes sure that no edge is taken for one or for a title.

use super::{Columns, Declared, Tally};
use crate::Error;
use crate::grid::text::{self, Cells, Separator, quoted};
use crate::io::ReadOptions;
use crate::io::heading::{self, Heading, Likeness, has};
use crate::io::input::{COMMENT_MARKS, HEADER_REACH};
use crate::io::names::{Interner, MISSING};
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
    pub(super) fn find(
        sheet: &Sheet<'_>,
        declared: &Declared,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let body = declared.counts.map_or(0, |counts| counts.rows);
        let full = sheet.first_full().max(body).min(sheet.top.len() - 1);
        let first = &sheet.top[full];
        let bare = Self {
            names: Vec::new(),
            line: first.line,
            width: first.width,
            margin: first.margin,
            body,
        };
        if options.header == Some(false)
            || body > 0 && (options.header.is_some() || first.texts().any(is_number))
        {
            return Ok(bare);
        }
        let chosen = options.columns.as_deref().unwrap_or_default();
        let is_header = |&index: &usize| {
            let row = &sheet.top[index];
            // Split at its spaces, a title such as "Fares from city to city" names both ends too.
            let fits = !sheet.is_spaced() || (first.width - 1..=first.width).contains(&row.width);
            let cells: Vec<&str> = row.texts().collect();
            fits && (has_chosen(&cells, chosen)
                || names_columns(sheet, &cells, index + 1, index == full))
        };
        if let Some(index) = (body..sheet.top.len().min(HEADER_REACH)).find(is_header) {
            return Ok(Self::at(sheet, index));
        }
        match (bare.in_comment(sheet, chosen)?, options.header) {
            (Some(commented), _) => Ok(commented),
            (None, Some(_)) => Ok(Self::at(sheet, full)),
            (None, None) if may_be_header(sheet, full) => Err(bare.doubt(sheet)),
            (None, None) => Ok(bare),
        }
    }

    fn at(sheet: &Sheet<'_>, index: usize) -> Self {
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

    fn doubt(&self, sheet: &Sheet<'_>) -> Error {
        let columns = self.list(sheet);
        text::error(
            self.line,
            format!(
                "this is either a header or an edge: {columns}; say with the option `header` whether it is a header"
            ),
        )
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

    /// Holds the reading of the top rows against the whole file. True if the first was a line of counts.
    pub(super) fn check_guess(
        &self,
        sheet: &Sheet<'_>,
        columns: &Columns,
        nodes: &Interner,
        tally: &Tally,
        options: &ReadOptions,
    ) -> Result<bool, Error> {
        if !self.names.is_empty() {
            self.check_titles(sheet, columns)?;
            let recurs = columns.ends.iter().any(|&end| nodes.find(&self.names[end]).is_some());
            let could_be_edge = self.body > 0
                && columns.weight.is_none()
                && options.header.is_none()
                && options.columns.is_none();
            return if recurs && could_be_edge { Err(self.doubt(sheet)) } else { Ok(false) };
        }
        if options.header.is_some() || self.body > 0 || tally.rows < 2 {
            return Ok(false);
        }
        let (first, below) = (&sheet.top[0], tally.rows - 1);
        let ends = columns.ends.map(|end| first.cell(end));
        let is_alone = tally.recurs == [false; 2];
        if let [Ok(count), Ok(edges)] = ends.map(str::parse::<usize>)
            && (0..nodes.list.len()).all(|node| {
                node == 1 && !tally.recurs[1]
                    || nodes.list.get(node).parse().is_ok_and(|number: usize| number <= count)
            })
            && (edges == below || self.width == 2 && edges > count.min(below))
        {
            let reason = "this is either an edge or the counts of nodes and edges; say with the option `header` whether it is a header";
            return if edges == below && edges > count && self.width == 2 {
                Ok(true)
            } else {
                Err(first.error(reason))
            };
        }
        // pandas numbers the columns that have no names.
        let is_numbering = ends == ["0", "1"]
            && self.width == 2
            && !sheet.is_spaced()
            && (is_alone || tally.is_repeated);
        let could_name = ends.into_iter().all(could_name_column)
            && columns.weight.is_none_or(|column| first.cell(column) == "0");
        let others_recur = 2 * tally.rows > nodes.list.len();
        let is_telling = first.texts().any(heading::may_name_nodes)
            || !heading::ends(&ends).is_empty() && sheet.top[1].cell(0).len() > ends[0].len();
        if is_numbering
            || is_alone
                && (could_name && others_recur
                    || ends.into_iter().all(could_name_column) && is_telling)
        {
            return Err(self.doubt(sheet));
        }
        Ok(false)
    }

    /// Refuses to skip a row above the header that could be an edge, as in a file that was sorted.
    fn check_titles(&self, sheet: &Sheet<'_>, columns: &Columns) -> Result<(), Error> {
        let titles @ [.., last] = &sheet.top[..self.body.saturating_sub(1)] else { return Ok(()) };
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

/// Whether a row has text above numbers where an edge has its weight, or counts its columns.
fn may_be_header(sheet: &Sheet<'_>, index: usize) -> bool {
    let (row, below) = (&sheet.top[index], &sheet.top[index + 1..]);
    let is_odd = |column: usize| {
        !row.cell(column).is_empty()
            && could_name_column(row.cell(column))
            && sheet.holds_numbers(column, index + 1)
    };
    let is_numbering = row.texts().enumerate().all(|(column, cell)| cell.parse() == Ok(column));
    let is_linked = below
        .iter()
        .any(|edge| edge.texts().take(2).any(|end| row.texts().take(2).any(|own| own == end)));
    let is_all_numbers = sheet.is_spaced() && below.iter().flat_map(Record::texts).all(is_number);
    let names: Vec<&str> = row.texts().collect();
    !below.is_empty()
        && ((2..row.width).any(is_odd)
            || row.width > 2
                && names.iter().all(|name| could_name_column(name))
                && !heading::ends(&names).is_empty()
            || !is_linked && (0..2).any(is_odd)
            || is_numbering && row.width > 2 && !is_all_numbers)
}

fn could_name_column(cell: &str) -> bool {
    cell.is_empty()
        || cell.starts_with(char::is_alphabetic) && !has(MISSING, cell) && !is_number(cell)
}
