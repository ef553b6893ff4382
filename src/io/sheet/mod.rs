//! Delimited text as rows of trimmed cells, which edge lists and tables are both read from.

mod decimal;
mod heading;
mod records;
mod separator;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

pub(super) use heading::{Heading, is_plain_end, is_word_for_node, names_both_ends, twin_stem};
use separator::Separator;

use super::text::{self, HEADER_REACH};
use crate::Error;

/// The rows of a file that hold something. There is at least one.
pub(super) struct Sheet {
    separator: Separator,
    /// The cells of all rows, end to end.
    cells: csv::StringRecord,
    spans: Vec<Span>,
    /// How many columns on the left are empty throughout. Rows leave them out.
    margin: usize,
    /// The comment lines that are not blank, with their line numbers.
    comments: Vec<(usize, String)>,
}

/// Where a row's cells are.
#[derive(Clone)]
struct Span {
    line: usize,
    cells: Range<usize>,
    /// The end of the last cell that is not empty.
    filled_end: usize,
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    sheet: &'a Sheet,
    span: &'a Span,
}

impl Sheet {
    pub(super) fn new(text: &str) -> Result<Self, Error> {
        let separator = Separator::detect(text);
        let records = records::scan(text, separator)?;
        let mut sheet = Self {
            separator,
            cells: csv::StringRecord::new(),
            spans: Vec::new(),
            margin: usize::MAX,
            comments: records.comments,
        };
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(separator.byte())
            .has_headers(false)
            .flexible(true)
            .from_reader(records.text.as_bytes());
        let mut record = csv::StringRecord::new();
        for line in records.lines {
            reader
                .read_record(&mut record)
                .map_err(|cause| text::error(line, cause.to_string()))?;
            sheet.push(line, &record);
        }
        if sheet.spans.is_empty() {
            return Err(text::error(
                text::last_line(text),
                "the file has only comments and empty cells",
            ));
        }
        Ok(sheet)
    }

    fn push(&mut self, line: usize, record: &csv::StringRecord) {
        let start = self.cells.len();
        let mut filled_end = start;
        for (index, cell) in record.iter().map(str::trim).enumerate() {
            self.cells.push_field(cell);
            if !cell.is_empty() {
                self.margin = self.margin.min(index);
                filled_end = self.cells.len();
            }
        }
        if filled_end > start {
            self.spans.push(Span { line, cells: start..self.cells.len(), filled_end });
        }
    }

    pub(super) fn len(&self) -> usize {
        self.spans.len()
    }

    pub(super) fn row(&self, index: usize) -> Row<'_> {
        Row { sheet: self, span: &self.spans[index] }
    }

    pub(super) fn rows_from(&self, start: usize) -> impl Iterator<Item = Row<'_>> + Clone {
        self.spans[start..].iter().map(|span| Row { sheet: self, span })
    }

    /// The rows that may be a header, with their indices.
    pub(super) fn top_rows(&self) -> impl Iterator<Item = (usize, Row<'_>)> + Clone {
        self.rows_from(0).enumerate().take(HEADER_REACH)
    }

    /// The most common [`Row::width`]. On a tie the widest wins, as titles are mostly narrow.
    pub(super) fn usual_width(&self) -> usize {
        let mut counts = BTreeMap::new();
        for row in self.rows_from(0) {
            *counts.entry(row.width()).or_insert(0_usize) += 1;
        }
        counts
            .into_iter()
            .min_by_key(|&(width, count)| Reverse((count, width)))
            .map_or(0, |(width, _)| width)
    }

    pub(super) fn margin(&self) -> usize {
        self.margin
    }

    /// Whether spaces part the cells, so that an empty one leaves no trace and a title has several.
    pub(super) fn is_spaced(&self) -> bool {
        self.separator == Separator::Spaces
    }

    /// Each comment's line number and its text, which starts with its mark.
    pub(super) fn comments(&self) -> impl DoubleEndedIterator<Item = (usize, &str)> {
        self.comments.iter().map(|(line, comment)| (*line, comment.as_str()))
    }

    /// The cells that a comment would have as a row.
    pub(super) fn split<'a>(&self, comment: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
        self.separator.split(comment)
    }
}

impl<'a> Row<'a> {
    pub(super) fn line(self) -> usize {
        self.span.line
    }

    /// The number of cells, empty ones included.
    pub(super) fn len(self) -> usize {
        self.span.cells.len() - self.sheet.margin
    }

    /// The number of cells up to the last one that is not empty.
    pub(super) fn width(self) -> usize {
        self.span.filled_end - self.span.cells.start - self.sheet.margin
    }

    /// The cell in a column, which is empty past the end of the row.
    pub(super) fn cell(self, column: usize) -> &'a str {
        if column >= self.width() {
            return "";
        }
        &self.sheet.cells[self.span.cells.start + self.sheet.margin + column]
    }

    /// The first [`width`](Self::width) cells.
    pub(super) fn cells(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.width()).map(move |column| self.cell(column))
    }

    pub(super) fn error(self, reason: impl Into<String>) -> Error {
        text::error(self.line(), reason)
    }

    pub(super) fn cell_error(self, column: usize, reason: impl Into<String>) -> Error {
        text::field_error(self.line(), self.sheet.margin + column, reason)
    }
}
