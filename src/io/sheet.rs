//! Delimited text as rows of cells, which edge lists and tables are both read from.
//!
//! A reader looks at the first few rows, the *top rows*, to find the layout. Then it reads all rows.

use super::input::{self, COMMENT_MARKS, HEADER_REACH};
use super::number::{is_counting, is_number};
use super::{ReadOptions, separator};
use crate::Error;
use crate::grid::text::{self, Cells, Separator, TextCell};
use crate::support::memory;

/// So many top rows hold more rows of data than there can be titles above the header.
const TOP_ROWS: usize = 2 * HEADER_REACH;
/// In a wide table the top ends sooner, after so many cells.
const TOP_CELLS: usize = 1 << 12;

const OPEN_QUOTE: &str =
    "a quote is not closed at the end of its cell; inside quotes, write a quote as \"\"";

/// A text with at least one row that holds something, and the options for reading it.
pub(super) struct Sheet<'a> {
    pub(super) text: &'a str,
    pub(super) options: &'a ReadOptions,
    pub(super) separator: Separator,
    /// 1 if the first line only declares the separator, and else 0.
    skipped: usize,
    /// How many columns on the left are empty in all top rows. Rows leave them out.
    pub(super) margin: usize,
    /// The first rows that are not comments.
    pub(super) top: Vec<Record<'a>>,
    /// Whether the top rows are the whole file.
    pub(super) is_whole: bool,
}

/// Reads rows one after another into the same buffer.
pub(super) struct Records<'a> {
    rest: &'a str,
    line: usize,
    /// Rows up to this line are passed over.
    skipped: usize,
    pub(super) separator: Separator,
    /// Whether a line such as `#go,ann` is a row. Other comments never are.
    pub(super) keeps_marked: bool,
    row: Record<'a>,
}

#[derive(Default)]
pub(super) struct Record<'a> {
    pub(super) line: usize,
    pub(super) cells: Vec<TextCell<'a>>,
    /// The number of cells up to the last one that is not empty.
    pub(super) width: usize,
    margin: usize,
    /// Whether it starts with a comment mark.
    pub(super) is_marked: bool,
}

impl<'a> Sheet<'a> {
    pub(super) fn new(text: &'a str, options: &'a ReadOptions) -> Result<Self, Error> {
        let (separator, skipped) = separator::find(text, options)?;
        let mut sheet =
            Self { text, options, separator, skipped, margin: 0, top: Vec::new(), is_whole: true };
        let (mut rows, mut cells, mut wide_rows) = (sheet.rows_from(0), 0, 0);
        while sheet.is_whole && rows.next()?.is_some() {
            cells += rows.row.cells.len();
            wide_rows += usize::from(rows.row.width > 2);
            sheet.top.push(std::mem::take(&mut rows.row));
            sheet.is_whole = sheet.top.len() < TOP_ROWS && (cells < TOP_CELLS || wide_rows < 4);
        }
        let indents = sheet.top.iter().filter_map(|row| row.texts().position(|it| !it.is_empty()));
        sheet.margin = indents.min().ok_or_else(|| {
            text::error(input::last_line(text), "the file has only comments and empty cells")
        })?;
        sheet.top.iter_mut().try_for_each(|row| row.drop_margin(sheet.margin))?;
        Ok(sheet)
    }

    /// All rows but the first `index` of the top rows.
    pub(super) fn rows_from(&self, index: usize) -> Records<'a> {
        let skipped = self.top[..index].last().map_or(self.skipped, |row| row.line);
        let keeps_marked = self.options.comments == Some(false);
        let row = Record { margin: self.margin, ..Record::default() };
        Records { rest: self.text, line: 0, skipped, separator: self.separator, keeps_marked, row }
    }

    /// Whether spaces part the cells. Then no cell can be empty, and a title has several cells.
    pub(super) fn is_spaced(&self) -> bool {
        self.separator == Separator::BLANKS
    }

    /// The comments above the first row, with the number of each line.
    pub(super) fn preamble(&self) -> impl Iterator<Item = (usize, &'a str)> {
        let above = input::lines(self.text).take_while(|&(line, _)| line < self.top[0].line);
        above.filter(|(_, line)| line.starts_with(COMMENT_MARKS))
    }

    /// The index of the first top row of the most common width. On a tie the widest wins, as titles
    /// are mostly narrow.
    pub(super) fn first_full(&self) -> usize {
        let count = |width: usize| self.top.iter().filter(|row| row.width == width).count();
        let rank = |&index: &usize| (count(self.top[index].width), self.top[index].width);
        (0..self.top.len()).rev().max_by_key(rank).unwrap_or(0)
    }

    /// The cells of a column, in the top rows from `first` on.
    pub(super) fn column(&self, column: usize, first: usize) -> impl Iterator<Item = &str> + Clone {
        self.top[first..].iter().map(move |row| row.cell(column))
    }

    /// Whether most of a column's cells are numbers, in the top rows from `first` on.
    pub(super) fn holds_numbers(&self, column: usize, first: usize) -> bool {
        let filled = self.column(column, first).filter(|cell| !cell.is_empty());
        2 * filled.clone().filter(|cell| is_number(cell)).count() > filled.count()
    }

    /// Whether the first column counts the top rows from `first` on, starting at 0 or 1.
    pub(super) fn numbers_rows(&self, first: usize) -> bool {
        is_counting(self.column(0, first))
    }
}

impl<'a> Records<'a> {
    /// The next row that holds something.
    #[inline(always)]
    pub(super) fn next(&mut self) -> Result<Option<&Record<'a>>, Error> {
        while !self.rest.is_empty() {
            self.line += 1;
            let mut cells = Cells::new(self.rest, self.separator);
            (self.row.line, self.row.is_marked) =
                (self.line, cells.rest.starts_with(COMMENT_MARKS));
            let is_row = if self.row.is_marked {
                let comment = Cells::new(take_line(&mut cells), self.separator);
                self.keeps_marked && self.may_be_row(comment)
            } else {
                self.split(&mut cells)?;
                self.row.width > 0
            };
            self.rest = &cells.rest[text::first_line(cells.rest).1..];
            if is_row && self.row.line > self.skipped {
                if self.row.margin > 0 && !self.row.is_marked {
                    self.row.drop_margin(self.row.margin)?;
                }
                return Ok(Some(&self.row));
            }
        }
        Ok(None)
    }

    /// Splits a line that starts with a comment mark. It may be a row whose first name starts with
    /// the mark, if it has several cells and no space follows the mark.
    #[cold]
    fn may_be_row(&mut self, mut comment: Cells<'a>) -> bool {
        let is_split = self.split(&mut comment).is_ok() && self.row.width > 1;
        let name = self.row.cell(0).trim_start_matches(COMMENT_MARKS);
        is_split && name.starts_with(|symbol: char| !symbol.is_whitespace())
    }

    #[inline(always)]
    fn split(&mut self, cells: &mut Cells<'a>) -> Result<(), Error> {
        let row = &mut self.row;
        row.cells.clear();
        row.width = 0;
        loop {
            let before = cells.rest;
            if row.width > 0 && matches!(before.as_bytes(), [b'{' | b'#' | b'%', ..]) {
                // Separators do not count inside a Python dictionary, or a comment after the cells.
                if separator::starts_dictionary(before) && !row.cell(0).is_empty() {
                    let text = take_line(cells).trim_end().into();
                    return row.push(TextCell { text, is_quoted: false });
                } else if self.separator == Separator::BLANKS && starts_remark(before) {
                    take_line(cells);
                    return Ok(());
                }
            }
            let Some(cell) = cells.next() else { return Ok(()) };
            if cell.is_quoted {
                self.line += text::lines(&before[..before.len() - cells.rest.len()]).count() - 1;
            } else if cell.text.starts_with('"') {
                return Err(text::error(self.line, OPEN_QUOTE));
            }
            row.push(cell)?;
        }
    }
}

fn starts_remark(text: &str) -> bool {
    text.strip_prefix(COMMENT_MARKS).is_some_and(|rest| rest.starts_with(char::is_whitespace))
}

/// Takes the rest of the line without splitting it.
fn take_line<'a>(cells: &mut Cells<'a>) -> &'a str {
    let (line, rest) = cells.rest.split_at(text::first_line(cells.rest).0);
    cells.rest = rest;
    line
}

impl<'a> Record<'a> {
    /// The cell in a column, which is empty past the end of the row.
    #[inline]
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", |cell| &cell.text)
    }

    /// The first [`width`](Self::width) cells.
    pub(super) fn texts(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells[..self.width].iter().map(|cell| &*cell.text)
    }

    #[inline(always)]
    fn push(&mut self, cell: TextCell<'a>) -> Result<(), Error> {
        self.width = if cell.text.is_empty() { self.width } else { self.cells.len() + 1 };
        memory::push(&mut self.cells, cell)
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
