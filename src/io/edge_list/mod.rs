//! Edge lists: one edge a row, with or without a header.

mod columns;
mod declared;
mod first_row;
mod header;

use super::collector::Collector;
use super::input::{COMMENT_MARKS, HEADER_REACH};
use super::names::{self, Interner};
use super::number::{is_digits, is_number};
use super::packed::{Entry, Mirror};
use super::sheet::{Record, Sheet};
use super::{Format, Names, Network, ReadOptions, Reading, direction};
use crate::Error;
use crate::grid::text::{self, quoted};
use columns::Columns;
use declared::Declared;
use first_row::{Evidence, FirstRow, Whole};
use header::Header;

pub(super) fn read(sheet: &Sheet<'_>, options: &ReadOptions) -> Result<Network, Error> {
    let named = Header::named(sheet, options);
    let evidence = Evidence { sheet, options, has_names: !matches!(named, Ok(None)), whole: None };
    let verdict = check_doubt(evidence.verdict(), sheet, &Header::none(sheet, 0))?;
    let count_rows = if let FirstRow::Counts(rows) = verdict { rows } else { 0 };
    let header = match (verdict, named) {
        (FirstRow::Header, named) => {
            named?.unwrap_or_else(|| Header::at(sheet, sheet.first_full()))
        }
        (FirstRow::Counts(rows), Ok(Some(header))) if header.body > rows => header,
        _ => Header::none(sheet, count_rows),
    };
    let mut declared = Declared::find(sheet, count_rows);
    let first_edge = sheet.top.get(header.body).map_or(header.line, |row| row.line);
    declared.is_undirected |= direction::is_undirected(sheet, header.line, first_edge, options)?;
    check_notation(sheet, &header, options.columns.is_some())?;
    let columns = Columns::find(sheet, &header, &declared, options)?;
    let mut reader = Reader::new(sheet, &header, &columns, &declared, options);
    let (mut rows, mut row) = (sheet.rows_from(header.body)?, Record::default());
    let weights =
        columns.weight.filter(|_| columns.key.is_none()).map_or(0..0, |column| column..column + 1);
    while rows.next(&mut row)? {
        if !row.is_comment || reader.is_edge_after_all(&row)? {
            reader.collector.settle_mark(&row, &rows, sheet.separator(), &weights)?;
            reader.add(&row)?;
        }
    }

    let Reader { collector, names, tally, .. } = reader;
    header.check_titles(sheet, &columns)?;
    let whole = Some(Whole { header: &header, columns: &columns, nodes: &names, tally: &tally });
    // The rows have been held against any counts, which settles it.
    if declared.counts.is_none()
        && check_doubt(Evidence { whole, ..evidence }.verdict(), sheet, &header)? != verdict
    {
        return read(sheet, &options.clone().header(true));
    }
    let names = { names }.list;
    let first_line = |node: usize| {
        collector
            .entries
            .iter()
            .find(|(entry, _)| entry.from.max(entry.to) >= node)
            .map_or(1, |(entry, _)| entry.line)
    };
    let nodes = declared
        .number_nodes(sheet, &names, tally.rows, first_line)?
        .map_or_else(|| names::identify(names, options, first_line), Ok)?;
    let mut network = collector.finish(nodes, Format::EdgeList)?;
    let header_line = Some(header.line)
        .filter(|_| !header.names.is_empty())
        .or(declared.counts.map(|counts| counts.line));
    network.reading =
        Reading { header: header_line, columns: columns.describe(&header), ..network.reading };
    Ok(network)
}

fn check_doubt(verdict: FirstRow, sheet: &Sheet<'_>, header: &Header) -> Result<FirstRow, Error> {
    let doubt = match verdict {
        FirstRow::HeaderOrEdge => format!("a header or an edge: {}", header.list(sheet)),
        FirstRow::CountsOrEdge => "an edge or the counts of nodes and edges".to_owned(),
        _ => return Ok(verdict),
    };
    Err(text::error(
        header.line,
        format!("this is either {doubt}; say with the option `header` whether it is a header"),
    ))
}

/// What the rows show about the first of them.
#[derive(Default)]
struct Tally {
    rows: usize,
    /// Whether each of the first two names occurs in a later row, and whether they do as an edge.
    recurs: [bool; 2],
    is_repeated: bool,
}

struct Reader<'a> {
    sheet: &'a Sheet<'a>,
    header: &'a Header,
    columns: &'a Columns,
    declared: &'a Declared,
    collector: Collector<'a>,
    names: Interner,
    last_from: usize,
    tally: Tally,
    /// R quotes all text, so a bare `NA` is none.
    quotes_text: bool,
    /// Whether the ends in the top rows are all whole numbers.
    is_numbered: bool,
}

impl<'a> Reader<'a> {
    fn new(
        sheet: &'a Sheet<'a>,
        header: &'a Header,
        columns: &'a Columns,
        declared: &'a Declared,
        options: &'a ReadOptions,
    ) -> Self {
        let mut cells = sheet.top.iter().flat_map(|row| &row.cells);
        let quotes_text = cells.any(|cell| {
            cell.is_quoted && !cell.text.is_empty() && cell.text.chars().all(char::is_alphabetic)
        });
        let is_numbered = sheet.top[header.body..]
            .iter()
            .all(|row| columns.ends.iter().all(|&end| is_digits(row.cell(end))));
        let collector = Collector::new(options, options.decimal);
        Self {
            sheet,
            header,
            columns,
            declared,
            collector,
            names: Interner::default(),
            last_from: 0,
            tally: Tally::default(),
            quotes_text,
            is_numbered,
        }
    }

    #[inline(always)]
    fn add(&mut self, row: &Record<'_>) -> Result<(), Error> {
        if row.width != self.header.width {
            self.header.check_width(self.sheet, row, self.collector.options.columns.is_some())?;
        }
        let (from, to) = (self.node(row, 0)?, self.node(row, 1)?);
        if self.tally.rows > 0 && from.min(to) < 2 {
            self.tally.recurs =
                [0, 1].map(|node| self.tally.recurs[node] || from == node || to == node);
            self.tally.is_repeated |= (from, to) == (0, 1);
        }
        (self.tally.rows, self.last_from) = (self.tally.rows + 1, from);
        if from == to
            && names::is_total(self.names.list.get(from))
            && self.collector.options.names != Some(Names::Exact)
        {
            return Err(row.error(names::total(self.names.list.get(from))));
        }
        let is_undirected = self.columns.is_undirected(row)?.unwrap_or(self.declared.is_undirected);
        let entry = Entry {
            from,
            to,
            line: row.line,
            mirror: if is_undirected { Mirror::Same } else { Mirror::None },
        };
        let weight = self.columns.weight(self.sheet, self.header, row)?;
        self.collector.add(entry, weight, false, |reason| {
            row.cell_error(self.columns.weight.unwrap_or(0), reason)
        })
    }

    #[inline(always)]
    fn node(&mut self, row: &Record<'_>, end: usize) -> Result<usize, Error> {
        let column = self.columns.ends[end];
        match row.cell(column) {
            "" => Err(row.cell_error(
                column,
                "the name of a node is missing; start a title, total or note with #",
            )),
            "NA" if self.quotes_text
                && !row.cells[column].is_quoted
                && self.collector.options.names != Some(Names::Exact) =>
            {
                Err(row.cell_error(
                    column,
                    names::missing_end("NA") + "; say with the option `names` that names are exact",
                ))
            }
            name if self.declared.is_bipartite => {
                self.names.intern(&format!("{}{name}", ["L", "R"][end]))
            }
            // Most lists are sorted by their first column.
            name if end == 0
                && self.tally.rows > 0
                && self.names.list.get(self.last_from) == name =>
            {
                Ok(self.last_from)
            }
            name => self.names.intern(name),
        }
    }

    /// Whether a line that starts with a comment mark is an edge from a node such as `#rust`.
    fn is_edge_after_all(&self, row: &Record<'_>) -> Result<bool, Error> {
        let could_be_number = |column: usize| {
            is_number(row.cell(column).trim_start_matches(COMMENT_MARKS))
                || row.cell(column).eq_ignore_ascii_case("#n/a")
        };
        let [from, to] = self.columns.ends;
        let has_shape = row.may_be_data()
            && row.width <= self.header.width
            && (self.header.names.is_empty() || row.line > self.header.line)
            && !row.cell(from.max(to)).is_empty()
            && self
                .columns
                .weight
                .is_none_or(|column| self.columns.key.is_some() || could_be_number(column));
        // Among numbered nodes it is a remark, or an edge that was commented out.
        let is_no_name =
            self.is_numbered && from.min(to) == 0 && !row.cell(0).eq_ignore_ascii_case("#n/a");
        match self.collector.options.comments {
            None if has_shape && !is_no_name => Err(row.error(format!(
                "this is either a comment or an edge that starts with {}; say with the option `comments` whether such lines are comments",
                quoted(row.cell(0))
            ))),
            comments => Ok(comments == Some(false) && row.may_be_data() && (self.header.names.is_empty() || row.line > self.header.line)),
        }
    }
}

/// Refuses `1 -> 2` and `(1, 2)`, whose punctuation would end up in the names of nodes.
fn check_notation(sheet: &Sheet<'_>, header: &Header, has_chosen: bool) -> Result<(), Error> {
    let is_bare = header.names.is_empty();
    let is_link =
        |cell: &str| !cell.is_empty() && cell.chars().all(|symbol| "<->=~:|–—←→↔".contains(symbol));
    let holds_arrow =
        |cell: &str| ["->", "<-", "--", "=>", "→"].iter().any(|arrow| cell.contains(arrow));
    let balance = |cell: &str| {
        cell.matches(['(', '[', '{']).count().cmp(&cell.matches([')', ']', '}']).count())
    };
    let rows = &sheet.top[header.body..];
    let all = |test: &dyn Fn(&Record<'_>) -> bool| rows.len() > 1 && rows.iter().all(test);
    // `A-B 5`, `A B: 5`, `New York|Troy|5` and `A,B 5`.
    let joins_ends = |row: &Record<'_>| {
        row.width == 2
            && row.cell(0).contains('-')
            && !is_number(row.cell(0))
            && is_number(row.cell(1))
    };
    let splits_names = |row: &Record<'_>| {
        row.width > 1 && row.texts().take(2).any(|cell| cell.ends_with(':') || cell.contains('|'))
    };
    let has_weight = |row: &Record<'_>| {
        row.width == 2
            && row.cell(1).rsplit_once(' ').is_some_and(|(_, last)| is_number(last))
            && !row.cell(0).contains(' ')
    };
    let recurs = |row: &Record<'_>| {
        rows.iter().any(|other| row.cell(1).split(' ').next() == Some(other.cell(0)))
    };
    if is_bare
        && !has_chosen
        && (sheet.is_spaced() && (all(&joins_ends) || all(&splits_names))
            || all(&has_weight) && rows.iter().any(recurs))
    {
        return Err(rows[0].error(
            "the cells seem to have separators of two kinds; use one, and name it with the option `separator`, \
             or confirm these names with the option `columns`",
        ));
    }
    for row in rows.iter().take(HEADER_REACH) {
        let stands_between =
            row.width > 2 && is_link(row.cell(1)) && (is_bare || sheet.is_spaced());
        if !has_chosen && (stands_between || is_bare && row.texts().take(2).any(holds_arrow)) {
            return Err(row.error(
                "an arrow or dash would be read as a node's name; remove it, or choose the columns around it with the \
                 option `columns`, and for edges that lead both ways add the option `undirected`",
            ));
        }
        if (is_bare || !has_chosen)
            && balance(row.cell(0)).is_gt()
            && row.texts().any(|cell| balance(cell).is_lt())
        {
            return Err(row.error(format!(
                "the bracket in {} closes in another column; remove brackets around an edge, and put quotes around a name that holds the separator",
                quoted(row.cell(0))
            )));
        }
    }
    Ok(())
}
