//! Finds a table's header, and tells a table from an edge list.

use std::collections::HashSet;

use crate::Error;
use crate::io::heading::{self, Likeness, has};
use crate::io::input::HEADER_REACH;
use crate::io::names::composed;
use crate::io::number::{Numeral, is_number};
use crate::io::sheet::{Record, Sheet};
use crate::io::{Format, ReadOptions};

/// An edge list may well have this many columns of numbers, and as many rows.
const EDGE_LIST_COLUMNS: usize = 3;
/// A wider square is a matrix, whatever is on its diagonal.
const MAX_CHANCE_SQUARE: usize = 8;

#[derive(Clone, Copy)]
pub(in crate::io) struct TableShape {
    /// The index among the top rows of the first row of weights.
    pub(super) body: usize,
    pub(super) size: usize,
    /// If the row above that names the columns, the cell of its first name.
    pub(super) first_name: Option<usize>,
    pub(super) labels: RowNames,
}

/// What stands to the left of the weights.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum RowNames {
    None,
    Names,
    /// The numbers that R and pandas give rows without names.
    Numbers,
}

impl TableShape {
    /// The shape of a sheet that is a table, even a damaged one, and not an edge list.
    pub(in crate::io) fn find(
        sheet: &Sheet<'_>,
        options: &ReadOptions,
    ) -> Result<Option<Self>, Error> {
        let (is_told, top) = (options.format == Some(Format::Table), &sheet.top[0]);
        if sheet.top.len() == 1 && top.margin > 0 && !top.texts().any(is_number) {
            return Err(
                top.error("this is the header of a table, but the file ends before its rows")
            );
        }
        let complete = Self::labelled(sheet)
            .find(|shape| shape.is_complete(sheet))
            .filter(|_| options.header != Some(false));
        let has_names = complete.map(|shape| shape.has_names(sheet, options)).transpose()?;
        if has_names != Some(true)
            && let Some(bare) = Self::bare(sheet, options, is_told)?
        {
            return Ok(Some(bare));
        }
        if let Some(shape) = complete {
            let corner =
                Some(sheet.top[shape.body - 1].cell(0)).filter(|_| shape.first_name == Some(1));
            return match (corner, shape.size) {
                _ if is_told || corner == Some("") => Ok(Some(shape)),
                // The edges `0 1 2`, `1 2 3` and `2 0 5` have the form of a table.
                _ if shape.size == 1 || corner.is_some_and(is_number) => Ok(None),
                (_, 2) if shape.names(sheet).last().is_some_and(is_number) && shape.body > 1 => Ok(None),
                (_, 2) if shape.names(sheet).last().is_some_and(is_number) => Err(top.error(
                    "this is either an edge list or a table of two nodes; say which with the option `format`",
                )),
                _ => Ok(Some(shape)),
            };
        }
        if !is_told && sheet.top.iter().take(HEADER_REACH).any(names_ends) {
            return Ok(None);
        }
        let numbered = Self::labelled(sheet)
            .map(|shape| Self { labels: RowNames::Numbers, ..shape })
            .find(|shape| {
                shape.size > 1
                    && sheet.numbers_rows(shape.body)
                    && (is_told || !is_number(sheet.top[shape.body - 1].cell(0)))
                    && shape.is_square(sheet, options)
                    && (is_told || shape.has_no_loops(sheet, options))
            });
        let first = || Self::labelled(sheet).find(|shape| shape.body > sheet.first_full());
        Ok(numbered
            .or_else(|| Self::labelled(sheet).find(|shape| shape.is_damaged(sheet, options)))
            .or_else(|| first().filter(|_| is_told)))
    }

    /// Each top row as a header. R and files with spaces leave out the cell above the rows' names.
    fn labelled(sheet: &Sheet<'_>) -> impl Iterator<Item = Self> {
        sheet.top.iter().take(HEADER_REACH).enumerate().flat_map(|(index, header)| {
            let is_short =
                sheet.top.get(index + 1).is_some_and(|row| row.cells.len() > header.cells.len());
            let shape = move |first: usize| Self {
                body: index + 1,
                size: header.width - first,
                first_name: Some(first),
                labels: RowNames::Names,
            };
            [Some(shape(1)), is_short.then(|| shape(0))].into_iter().flatten()
        })
    }

    /// Whether the header's names are those of all the rows below it, as far as they are known.
    fn is_complete(self, sheet: &Sheet<'_>) -> bool {
        let rows = &sheet.top[self.body..];
        if rows.is_empty()
            || (if sheet.is_whole { self.size != rows.len() } else { self.size < rows.len() })
        {
            return false;
        }
        let names: HashSet<String> = self.names(sheet).map(loose).collect();
        let labels: HashSet<String> = rows.iter().map(|row| loose(row.cell(0))).collect();
        labels.is_subset(&names) && (!sheet.is_whole || labels.len() == names.len())
    }

    /// The first row and column of a symmetric matrix agree, just as names do. But then the corner is
    /// a weight like the rest of the diagonal, or the matrix has its size above it.
    fn has_names(self, sheet: &Sheet<'_>, options: &ReadOptions) -> Result<bool, Error> {
        let (header, whole) = (
            &sheet.top[self.body - 1],
            Self {
                body: self.body - 1,
                size: self.size + 1,
                first_name: None,
                labels: RowNames::None,
            },
        );
        let counts_from = |start: usize| {
            (start..).zip(self.names(sheet)).all(|(number, name)| name.parse() == Ok(number))
        };
        if options.header.is_some()
            || !header.texts().all(|cell| is_weight(cell, options))
            || self.first_name == Some(0)
        {
            Ok(true)
        } else if !header.cell(0).is_empty() {
            let is_bare = whole.has_even_diagonal(sheet)
                || whole.body > 0 && sheet.top[whole.body - 1].cell(0).parse() == Ok(whole.size);
            Ok(!is_bare && options.format.is_some())
        } else if whole.has_even_diagonal(sheet) && !counts_from(0) && !counts_from(1) {
            Err(header.error("these are either names or the first weights of a matrix; say with the option `header` whether they are a header"))
        } else {
            Ok(true)
        }
    }

    /// Whether the header, with the row below it, shows all but one of the signs of a table.
    fn is_damaged(self, sheet: &Sheet<'_>, options: &ReadOptions) -> bool {
        let Some(next) = sheet.top.get(self.body) else { return false };
        let signs = [
            sheet.top[self.body - 1].cell(0).is_empty(),
            self.names(sheet).any(|column| column == next.cell(0)),
            !is_number(next.cell(0)) && !self.names(sheet).any(is_number),
            next.texts().skip(1).all(|cell| is_weight(cell, options)),
        ];
        // pandas numbers both the rows and the columns of an edge list.
        let is_list = sheet.numbers_rows(self.body) && sheet.top.len() - self.body > self.size;
        (2..next.cells.len()).contains(&self.size)
            && signs.into_iter().filter(|&sign| !sign).count() <= 1
            && !is_list
    }

    /// A square of weights, at most with titles, its size or the names of its columns above it.
    fn bare(
        sheet: &Sheet<'_>,
        options: &ReadOptions,
        is_told: bool,
    ) -> Result<Option<Self>, Error> {
        let is_data = |row: &Record<'_>| {
            row.cells.len() > 1 && row.texts().all(|cell| is_weight(cell, options))
        };
        let Some(start) = sheet.top.iter().position(is_data) else { return Ok(None) };
        for body in (start..sheet.top.len()).take(2) {
            let (rows, above) =
                (&sheet.top[body..], body.checked_sub(1).map(|index| &sheet.top[index]));
            let size = rows
                .iter()
                .map(|row| row.width)
                .max()
                .unwrap_or(0)
                .max(rows.len().min(rows[0].cells.len()));
            // Below a count of nodes, a number counts the edges.
            let is_second_count = body > 1 && sheet.top[body - 2].texts().all(is_number);
            let has_size = above.is_some_and(|row| {
                !is_second_count
                    && row.width <= 2
                    && row.texts().all(|cell| cell.parse() == Ok(size))
            });
            let header =
                above.filter(|row| row.width == size && !has_size && !row.cell(0).is_empty());
            let is_numbering = header.is_some_and(|row| {
                row.texts().enumerate().all(|(column, cell)| cell.parse() == Ok(column))
            });
            let shape = Self { body, size, first_name: header.map(|_| 0), labels: RowNames::None };
            let is_list = above.is_some_and(|row| {
                !is_told && names_ends(row)
                    || row.cell(0).is_empty()
                    || !has_size && !is_numbering && row.texts().all(is_number)
            });
            if is_list || !shape.is_square(sheet, options) || size < 2 && !is_told {
                continue;
            }
            let (is_hollow, is_full) =
                (shape.has_no_loops(sheet, options), rows.len() == size || !sheet.is_whole);
            let has_names = header.is_some() && !is_numbering;
            if is_told && (is_full || is_hollow)
                || is_hollow
                    && (size > EDGE_LIST_COLUMNS && rows.len() > 2
                        || is_full && (has_size || has_names && size > 2))
                || is_full && (size > MAX_CHANCE_SQUARE || has_size && size > EDGE_LIST_COLUMNS)
            {
                return Ok(Some(shape));
            } else if is_full
                && (size > EDGE_LIST_COLUMNS && above.is_none()
                    || is_hollow && has_names
                    || size == EDGE_LIST_COLUMNS && (is_hollow || shape.has_even_diagonal(sheet)))
                || has_size
                    && above.is_some_and(|row| row.width == 1)
                    && size > 2
                    && (is_full || is_hollow && rows.len() > 1)
            {
                return Err(sheet.top[start].error(format!(
                    "this is either a {size} x {size} matrix without names for its rows, or a list of edges; say which with the option `format`"
                )));
            }
        }
        Ok(None)
    }

    /// Whether the top rows of weights are as wide as the size, and no more in number.
    fn is_square(self, sheet: &Sheet<'_>, options: &ReadOptions) -> bool {
        let (rows, first) = (&sheet.top[self.body..], self.first_weight());
        let fits = |row: &Record<'_>| {
            row.cells.len() >= first + self.size
                && row.texts().skip(first).all(|cell| is_weight(cell, options))
        };
        let has_enough =
            self.labels == RowNames::None || !sheet.is_whole || rows.len() == self.size;
        rows.len() <= self.size && has_enough && rows.iter().all(fits)
    }

    fn has_even_diagonal(self, sheet: &Sheet<'_>) -> bool {
        let rows = &sheet.top[self.body..];
        let corner = rows[0].cell(0);
        rows.iter().enumerate().all(|(index, row)| {
            row.cell(index) == corner || is_zero(corner) && is_zero(row.cell(index))
        })
    }

    fn has_no_loops(self, sheet: &Sheet<'_>, options: &ReadOptions) -> bool {
        let mut diagonal = sheet.top[self.body..]
            .iter()
            .enumerate()
            .map(|(index, row)| row.cell(self.first_weight() + index));
        diagonal.all(|cell| {
            is_zero(cell)
                || is_weight(cell, options)
                    && (Numeral::parse(cell).is_none() || Some(cell) == options.no_edge.as_deref())
        })
    }

    pub(super) fn names<'s>(self, sheet: &'s Sheet<'_>) -> impl Iterator<Item = &'s str> {
        self.first_name
            .into_iter()
            .flat_map(move |first| sheet.top[self.body - 1].texts().skip(first))
    }

    /// The column of the first weight in a row.
    pub(super) fn first_weight(self) -> usize {
        usize::from(self.labels != RowNames::None)
    }
}

/// A name without what a header loses: its letter case, and the marks that R replaces or prefixes.
pub(super) fn loose(name: &str) -> String {
    let lower =
        composed(name).to_lowercase().replace(|symbol: char| !symbol.is_alphanumeric(), ".");
    lower
        .strip_prefix('x')
        .filter(|rest| rest.starts_with(char::is_numeric))
        .unwrap_or(&lower)
        .to_owned()
}

/// Whether a cell that is not a number says "no edge".
#[inline(always)]
pub(super) fn is_gap(cell: &str) -> bool {
    !cell.starts_with(|symbol: char| symbol.is_ascii_digit())
        && (cell.is_empty() || has("- – — NA NaN", cell))
}

fn is_weight(cell: &str, options: &ReadOptions) -> bool {
    is_gap(cell) || is_number(cell) || Some(cell) == options.no_edge.as_deref()
}

pub(super) fn is_zero(cell: &str) -> bool {
    Numeral::parse(&cell.replace(',', ".")).is_some_and(|number| number.is_zero())
}

fn names_ends(row: &Record<'_>) -> bool {
    let names: Vec<&str> = row.texts().take(HEADER_REACH).collect();
    heading::ends(&names).iter().any(|ends| ends.likeness <= Likeness::Alike)
        || names.iter().any(|name| name.len() > 1 && heading::Heading::of(name).is_weight())
}
