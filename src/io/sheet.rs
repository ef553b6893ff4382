//! Delimited text as rows of cells, which edge lists and tables are both read from.
//!
//! A reader decides on the first few rows, and then goes through all of them once.

use super::input::{self, COMMENT_MARKS, HEADER_REACH};
use super::number::is_number;
use super::{ReadOptions, separator};
use crate::Error;
use crate::grid::text::{self, Cells, Separator, TextCell};
use crate::support::memory;

/// Enough for the data to outnumber what stands above its header. A wide table needs fewer rows.
const TOP_ROWS: usize = 2 * HEADER_REACH;
const TOP_CELLS: usize = 1 << 12;

/// A text with at least one row that holds something.
pub(super) struct Sheet<'a> {
    pub(super) text: &'a str,
    start: Records<'a>,
    /// The first rows that are not comments.
    pub(super) top: Vec<Record<'a>>,
    /// Whether those are all.
    pub(super) is_whole: bool,
}

#[derive(Clone)]
pub(super) struct Records<'a> {
    rest: &'a str,
    line: usize,
    separator: Separator,
    /// How many columns on the left are empty in all top rows. Rows leave them out.
    margin: usize,
}

#[derive(Default)]
pub(super) struct Record<'a> {
    pub(super) line: usize,
    /// As the file has it.
    pub(super) source: &'a str,
    pub(super) cells: Vec<TextCell<'a>>,
    /// The number of cells up to the last one that is not empty.
    pub(super) width: usize,
    pub(super) margin: usize,
    /// If it starts with a comment mark, it has cells only where it splits well.
    pub(super) is_comment: bool,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(text: &'a str, options: &ReadOptions) -> Result<Self, Error> {
        let (separator, skipped) = separator::find(text, options)?;
        let mut start = Records {
            rest: &text[skipped..],
            line: usize::from(skipped > 0),
            separator,
            margin: 0,
        };
        let (mut rows, mut top, mut row, mut cell_count) =
            (start.clone(), Vec::new(), Record::default(), 0);
        let mut is_whole = true;
        while is_whole && rows.next_data(&mut row, options)? {
            cell_count += row.cells.len();
            top.push(std::mem::take(&mut row));
            is_whole = top.len() < TOP_ROWS
                && (cell_count < TOP_CELLS || top.iter().filter(|row| row.width > 2).count() < 4);
        }
        let indent =
            |row: &Record<'_>| row.cells.iter().take_while(|cell| cell.text.is_empty()).count();
        let Some(margin) = top.iter().map(indent).min() else {
            return Err(text::error(
                input::last_line(text),
                "the file has only comments and empty cells",
            ));
        };
        start.margin = margin;
        top.iter_mut().try_for_each(|row| row.drop_margin(margin))?;
        Ok(Self { text, start, top, is_whole })
    }

    /// The rows from one of the top ones on, or from below them all.
    pub(super) fn rows_from(&self, index: usize) -> Result<Records<'a>, Error> {
        let (mut rows, mut row) = (self.start.clone(), Record::default());
        let last_skipped = index.checked_sub(1).map_or(0, |last| self.top[last].line);
        while row.line < last_skipped && rows.next(&mut row)? {}
        Ok(rows)
    }

    /// The first cell of each row, up to a `limit` or else all that are in the top.
    pub(super) fn first_column(
        &self,
        limit: usize,
        options: &ReadOptions,
    ) -> Result<Vec<String>, Error> {
        let mut cells: Vec<String> = self.top.iter().map(|row| row.cell(0).to_owned()).collect();
        let (mut rows, mut row) = (self.rows_from(cells.len())?, Record::default());
        while cells.len() < limit && rows.next_data(&mut row, options)? {
            memory::push(&mut cells, row.cell(0).to_owned())?;
        }
        Ok(cells)
    }

    pub(super) fn separator(&self) -> Separator {
        self.start.separator
    }

    /// Whether spaces part the cells, so that an empty one leaves no trace and a title has several.
    pub(super) fn is_spaced(&self) -> bool {
        self.separator() == Separator::BLANKS
    }

    /// The comments above the first row.
    pub(super) fn preamble(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let above = input::lines(self.text).take_while(|&(line, _)| line < self.top[0].line);
        above.filter(|(_, line)| input::is_comment(line))
    }

    /// The index of the first row of the most common width. On a tie the widest wins, as titles are
    /// mostly narrow.
    pub(super) fn first_full(&self) -> usize {
        let count = |width: usize| self.top.iter().filter(|row| row.width == width).count();
        let rank = |&index: &usize| (count(self.top[index].width), self.top[index].width);
        (0..self.top.len()).rev().max_by_key(rank).unwrap_or(0)
    }

    /// Whether most of a column's cells are numbers, in the top rows from `first` on.
    pub(super) fn holds_numbers(&self, column: usize, first: usize) -> bool {
        let filled =
            self.top[first..].iter().map(|row| row.cell(column)).filter(|cell| !cell.is_empty());
        2 * filled.clone().filter(|cell| is_number(cell)).count() > filled.count()
    }

    /// Whether the first column numbers the top rows from `first` on, from 0 or from 1.
    pub(super) fn numbers_rows(&self, first: usize) -> bool {
        let counts_from = |start: usize| {
            (start..).zip(&self.top[first..]).all(|(number, row)| row.cell(0).parse() == Ok(number))
        };
        counts_from(0) || counts_from(1)
    }
}

impl<'a> Records<'a> {
    /// Reads the next row that holds something, and says whether there was one.
    #[inline(always)]
    pub(super) fn next(&mut self, row: &mut Record<'a>) -> Result<bool, Error> {
        while !self.rest.is_empty() {
            self.line += 1;
            let mut cells = Cells::new(self.rest, self.separator);
            let is_comment = input::is_comment(cells.rest);
            (row.line, row.is_comment) = (self.line, is_comment);
            if is_comment {
                let (comment, rest) = cells.rest.split_at(text::first_line(cells.rest).0);
                cells.rest = rest;
                if self.split(&mut Cells::new(comment, self.separator), row).is_err() {
                    row.width = 0;
                }
            } else {
                self.split(&mut cells, row)?;
            }
            row.source = &self.rest[..self.rest.len() - cells.rest.len()];
            self.rest = &cells.rest[text::first_line(cells.rest).1..];
            if is_comment || row.width > 0 {
                return if self.margin == 0 || is_comment {
                    Ok(true)
                } else {
                    row.drop_margin(self.margin).map(|()| true)
                };
            }
        }
        Ok(false)
    }

    /// [`next`](Self::next), past comments.
    pub(super) fn next_data(
        &mut self,
        row: &mut Record<'a>,
        options: &ReadOptions,
    ) -> Result<bool, Error> {
        while self.next(row)? {
            if !row.is_comment || options.comments == Some(false) && row.may_be_data() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    #[inline(always)]
    fn split(&mut self, cells: &mut Cells<'a>, row: &mut Record<'a>) -> Result<(), Error> {
        row.cells.clear();
        row.width = 0;
        loop {
            let before = cells.rest;
            if let [b'{' | b'#' | b'%', ..] = before.as_bytes()
                && row.width > 0
                && self.take_tail(cells, row)
            {
                return Ok(());
            }
            let Some(cell) = cells.next() else { return Ok(()) };
            if cell.is_quoted {
                self.line += text::lines(&before[..before.len() - cells.rest.len()]).count() - 1;
            } else if cell.text.starts_with('"') {
                let reason = "a quote is not closed at the end of its cell; inside quotes, write a quote as \"\"";
                return Err(text::error(self.line, reason));
            }
            row.width = if cell.text.is_empty() { row.width } else { row.cells.len() + 1 };
            memory::push(&mut row.cells, cell)?;
        }
    }

    /// Takes the rest of a line whole, if it is a comment between spaces or a Python dictionary.
    #[cold]
    fn take_tail(&self, cells: &mut Cells<'a>, row: &mut Record<'a>) -> bool {
        let after_mark =
            cells.rest.strip_prefix(COMMENT_MARKS).filter(|_| self.separator == Separator::BLANKS);
        let is_data = !row.cell(0).is_empty() && separator::starts_dictionary(cells.rest);
        if !is_data && !after_mark.is_some_and(|rest| rest.starts_with(char::is_whitespace)) {
            return false;
        }
        let (tail, rest) = cells.rest.split_at(text::first_line(cells.rest).0);
        if is_data {
            row.cells.push(TextCell { text: tail.trim_end().into(), is_quoted: false });
            row.width = row.cells.len();
        }
        cells.rest = rest;
        true
    }
}

impl Record<'_> {
    /// The cell in a column, which is empty past the end of the row.
    #[inline]
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The first [`width`](Self::width) cells.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells[..self.width].iter().map(|cell| &*cell.text)
    }

    /// Whether a comment could be a row whose first name starts with the mark: no space follows that.
    pub(super) fn may_be_data(&self) -> bool {
        self.width > 1
            && self
                .cell(0)
                .trim_start_matches(COMMENT_MARKS)
                .starts_with(|symbol: char| !symbol.is_whitespace())
    }

    fn drop_margin(&mut self, margin: usize) -> Result<(), Error> {
        if self.texts().take(margin).any(|cell| !cell.is_empty()) {
            return Err(self.error("this row has a cell to the left of those above it"));
        }
        self.cells.drain(..margin);
        (self.width, self.margin) = (self.width - margin, margin);
        Ok(())
    }

    pub(super) fn error(&self, reason: impl Into<String>) -> Error {
        text::error(self.line, reason)
    }

    pub(super) fn cell_error(&self, column: usize, reason: impl Into<String>) -> Error {
        text::field_error(self.line, self.margin + column, reason)
    }
}
