//! Edge lists: one edge a row, with or without a header.
//!
//! The top rows decide where the edges start and which columns they use. Once all rows are read,
//! the decision about the first row is checked against the whole file.

mod columns;
mod declared;
mod first_row;
mod header;
mod notation;

use super::collector::{Cells, Collector};
use super::input::COMMENT_MARKS;
use super::names::Interner;
use super::nodes::{self, Nodes};
use super::number::{is_digits, is_number};
use super::packed::{Entry, Mirror};
use super::sheet::{Record, Sheet};
use super::{Format, Names, Network};
use crate::Error;
use crate::grid::text::quoted;
use columns::Columns;
use declared::Declared;
use header::Header;

pub(super) fn read(sheet: &Sheet<'_>) -> Result<Network, Error> {
    let mut reader = Reader::read(first_row::find_header(sheet)?)?;
    if first_row::turns_out_to_be_counts(&reader)? {
        reader = Reader::read(Header::none(sheet, 1))?;
    }
    reader.finish()
}

struct Reader<'a> {
    header: Header<'a>,
    columns: Columns,
    declared: Declared,
    collector: Collector<'a>,
    names: Interner,
    tally: Tally,
    /// Whether the file puts words in quotes, as R does. A bare `NA` is then a missing value.
    quotes_text: bool,
}

/// What the rows read so far show about the first of them.
#[derive(Default)]
struct Tally {
    rows: usize,
    /// Whether each of the first two names occurs in a later row.
    recurs: [bool; 2],
    /// Whether a later row is the edge from the first name to the second.
    is_repeated: bool,
    /// The node at which the last row starts.
    last_from: Option<usize>,
}

impl<'a> Reader<'a> {
    /// Reads all rows below the header.
    fn read(header: Header<'a>) -> Result<Self, Error> {
        let (sheet, declared) = (header.sheet, Declared::find(&header)?);
        notation::check(&header)?;
        let columns = Columns::find(&header, &declared)?;
        let weights = columns.weight.map_or(0..0, |column| column..column + 1);
        let mut collector = Collector::new(sheet.options, Cells::EdgesOnly);
        collector.seek_mark(sheet.rows_from(header.body), weights);
        let is_word = |text: &str| !text.is_empty() && text.chars().all(char::is_alphabetic);
        let mut cells = sheet.top.iter().flat_map(|row| &row.cells);
        let quotes_text = cells.any(|cell| cell.is_quoted && is_word(&cell.text));

        let mut rows = sheet.rows_from(header.body);
        rows.keeps_marked = sheet.options.comments != Some(true);
        let (names, tally) = Default::default();
        let mut reader = Self { header, columns, declared, collector, names, tally, quotes_text };
        while let Some(row) = rows.next()? {
            if !row.is_marked || reader.is_edge_despite_mark(row)? {
                reader.add(row)?;
            }
        }
        first_row::check_titles(&reader.header, &reader.columns)?;
        Ok(reader)
    }

    #[inline(always)]
    fn add(&mut self, row: &Record<'_>) -> Result<(), Error> {
        let sheet = self.header.sheet;
        if row.width != self.header.width {
            self.header.check_width(row)?;
        }
        let (from, to, tally) = (self.node(row, 0)?, self.node(row, 1)?, &mut self.tally);
        if tally.rows > 0 && from.min(to) < 2 {
            tally.recurs = [0, 1].map(|node| tally.recurs[node] || from == node || to == node);
            tally.is_repeated |= (from, to) == (0, 1);
        }
        (tally.rows, tally.last_from) = (tally.rows + 1, Some(from));
        let name = || self.names.list.get(from);
        if from == to && nodes::is_total(name()) && sheet.options.names != Some(Names::Exact) {
            return Err(row.error(nodes::total(name())));
        }
        let is_undirected = self.columns.is_undirected(row)?.unwrap_or(self.declared.is_undirected);
        let entry = Entry { from, to, line: row.line, mirror: Mirror::of(is_undirected) };
        // A weight without a column of its own is in a dictionary, or else it is 1 and cannot fail.
        let column = sheet.margin + self.columns.weight.map_or(3, |column| column + 1);
        self.collector.add(entry, self.columns.weight(&self.header, row)?, Some(column))
    }

    #[inline(always)]
    fn node(&mut self, row: &Record<'_>, end: usize) -> Result<usize, Error> {
        let column = self.columns.ends[end];
        let is_exact = self.header.sheet.options.names == Some(Names::Exact);
        let reason = match row.cell(column) {
            "" => "the name of a node is missing; start a title, total or note with #".to_owned(),
            "NA" if self.quotes_text && !row.cells[column].is_quoted && !is_exact => {
                nodes::missing_end("NA")
            }
            name if self.declared.is_bipartite => {
                return self.names.intern(&[["L", "R"][end], name].concat());
            }
            name => {
                // Most lists are sorted by their first column.
                let is_same = |&last: &usize| end == 0 && self.names.list.get(last) == name;
                let same = self.tally.last_from.filter(is_same);
                return same.map_or_else(|| self.names.intern(name), Ok);
            }
        };
        Err(row.cell_error(column, reason))
    }

    /// Whether a line that starts with a comment mark is an edge from a node such as `#rust`. If it
    /// could be, the option `comments` must say.
    fn is_edge_despite_mark(&self, row: &Record<'_>) -> Result<bool, Error> {
        let (header, [from, to]) = (&self.header, self.columns.ends);
        let is_below_header = header.names.is_empty() || row.line > header.line;
        if !is_below_header || header.sheet.options.comments.is_some() {
            return Ok(is_below_header);
        }
        let is_missing = |column: usize| row.cell(column).eq_ignore_ascii_case("#n/a");
        let could_be_weight = |column: usize| {
            is_number(row.cell(column).trim_start_matches(COMMENT_MARKS)) || is_missing(column)
        };
        let has_shape = row.width <= header.width
            && !row.cell(from.max(to)).is_empty()
            && self.columns.weight.is_none_or(could_be_weight);
        // Where nodes are numbers, `#2 1` is a remark or an edge that was commented out.
        let holds_digits = |column: usize| header.sheet.column(column, header.body).all(is_digits);
        let is_no_name =
            from.min(to) == 0 && !is_missing(0) && [from, to].into_iter().all(holds_digits);
        if !has_shape || is_no_name {
            return Ok(false);
        }
        Err(row.error(format!(
            "this is either a comment or an edge that starts with {}; say with the option \
             `comments` whether such lines are comments",
            quoted(row.cell(0))
        )))
    }

    fn finish(self) -> Result<Network, Error> {
        let Self { header, columns, declared, collector, names, tally, .. } = self;
        // The braces free the hash table before more memory is needed.
        let (sheet, names) = (header.sheet, { names }.list);
        let first_line = |node: usize| {
            let mut entries = collector.entries.iter().map(|(entry, _)| entry);
            entries.find(|entry| entry.from.max(entry.to) >= node).map_or(1, |entry| entry.line)
        };
        let nodes = match declared.number_nodes(sheet.text, &names, tally.rows, first_line)? {
            Some(nodes) => nodes,
            None => Nodes::identify(names, sheet.options.names, first_line)?,
        };
        let mut network = collector.finish(nodes, Format::EdgeList)?;
        let names_line = (!header.names.is_empty()).then_some(header.line);
        network.reading.header = names_line.or(declared.counts.map(|counts| counts.line));
        network.reading.columns = columns.describe(&header);
        Ok(network)
    }
}
