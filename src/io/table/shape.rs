//! Finds a table's header, and tells a table from an edge list.

use std::collections::HashSet;

use crate::Error;
use crate::io::number::is_number;
use crate::io::sheet::{Row, Sheet, names_both_ends};

const ADD_NAMES: &str =
    "a table needs the nodes' names along the top and down the left, around an empty corner";

/// The row of a sheet that names a table's columns.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    pub(super) header: Row<'a>,
    /// The index of the first row below it.
    pub(super) body: usize,
    /// Whether it has a cell above the rows' names. R and files with spaces leave that out.
    has_corner: bool,
}

/// Whether a sheet is a table, even a damaged one, and not an edge list.
pub(in crate::io) fn recognise(sheet: &Sheet) -> Result<bool, Error> {
    if let Some(size) = bare_matrix(sheet) {
        return Err(sheet.row(0).error(format!(
            "this is either a {size} x {size} matrix without names for its rows, or {size} edges; \
             {ADD_NAMES}, and for edges say so with the option `format`"
        )));
    }
    let top = sheet.row(0);
    if sheet.len() == 1 && sheet.margin() > 0 && !top.cells().any(is_number) {
        return Err(top.error("this is the header of a table, but the file ends before its rows"));
    }
    let Some(shape) = Shape::complete(sheet) else {
        let is_edge_list = sheet.top_rows().any(|(_, row)| names_both_ends(row.cells()));
        return Ok(!is_edge_list && Shape::damaged(sheet).is_some());
    };
    let corner = shape.has_corner.then(|| shape.header.cell(0));
    match (corner, shape.names().count()) {
        (Some(""), _) => Ok(true),
        (_, 1) => Ok(false),
        // The edges `0 1 2`, `1 2 3` and `2 0 5` have the form of a table.
        (Some(corner), _) if is_number(corner) => Ok(false),
        (_, 2) if shape.names().last().is_some_and(is_number) => match shape.body {
            1 => Err(shape.header.error(
                "this is either an edge list or a table of two nodes; say which with the option \
                 `format`",
            )),
            _ => Ok(false),
        },
        _ => Ok(true),
    }
}

impl<'a> Shape<'a> {
    /// The likeliest header of a sheet that is known to be a table.
    pub(super) fn find(sheet: &'a Sheet) -> Result<Self, Error> {
        let complete = Self::complete(sheet);
        // The first row and column of a symmetric matrix agree, just as names do.
        let is_zero = |row: Row<'_>, column: usize| row.cell(column).parse() == Ok(0.0);
        let has_zeros = sheet.rows_from(0).enumerate().all(|(index, row)| is_zero(row, index));
        if let Some(size) = bare_matrix(sheet).filter(|_| complete.is_none() || has_zeros) {
            let reason =
                format!("this {size} x {size} matrix has no names for its rows; {ADD_NAMES}");
            return Err(sheet.row(0).error(reason));
        }
        Ok(complete.or_else(|| Self::damaged(sheet)).unwrap_or_else(|| {
            let width = sheet.usual_width();
            let mut shapes = Self::candidates(sheet).filter(|shape| shape.has_corner);
            let first = Self { header: sheet.row(0), body: 1, has_corner: true };
            shapes.find(|shape| shape.header.width() >= width).unwrap_or(first)
        }))
    }

    /// A header whose names are those of all the rows below it.
    fn complete(sheet: &'a Sheet) -> Option<Self> {
        Self::candidates(sheet).find(|shape| {
            let rows = sheet.rows_from(shape.body).map(|row| row.cell(0).to_lowercase());
            shape.body < sheet.len()
                && shape.names().count() == sheet.len() - shape.body
                && shape.names().map(str::to_lowercase).collect::<HashSet<_>>() == rows.collect()
        })
    }

    /// A header that, with the row below it, shows all but one of the signs of a table.
    fn damaged(sheet: &'a Sheet) -> Option<Self> {
        Self::candidates(sheet).filter(|shape| shape.body < sheet.len()).find(|shape| {
            let next = sheet.row(shape.body);
            let name = next.cell(0);
            let signs = [
                shape.header.cell(0).is_empty(),
                shape.names().any(|column| column == name),
                !is_number(name) && !shape.names().any(is_number),
                next.cells().skip(1).all(|cell| is_gap(cell) || is_number(cell)),
            ];
            (2..next.len()).contains(&shape.names().count())
                && signs.into_iter().filter(|&sign| !sign).count() <= 1
        })
    }

    fn candidates(sheet: &'a Sheet) -> impl Iterator<Item = Self> {
        sheet.top_rows().flat_map(move |(index, header)| {
            let is_short = sheet.rows_from(index + 1).take(1).any(|row| row.len() > header.len());
            let shape = |has_corner: bool| Self { header, body: index + 1, has_corner };
            [Some(shape(true)), is_short.then(|| shape(false))].into_iter().flatten()
        })
    }

    pub(super) fn names(self) -> impl Iterator<Item = &'a str> {
        self.header.cells().skip(self.first_column())
    }

    /// The column of the header's first name.
    pub(super) fn first_column(self) -> usize {
        usize::from(self.has_corner)
    }
}

/// Whether a cell that is not a number says "no edge".
pub(super) fn is_gap(cell: &str) -> bool {
    matches!(cell, "" | "-" | "–" | "—")
}

/// The size of the square of weights that the sheet is, at most with a title or names above it.
fn bare_matrix(sheet: &Sheet) -> Option<usize> {
    let top = sheet.row(0);
    let has_names = !top.cells().any(is_number);
    let rows = sheet.rows_from(usize::from(has_names));
    let size = sheet.len() - usize::from(has_names);
    let is_square = rows.clone().map(Row::width).max() == Some(size)
        && rows.clone().all(|row| {
            row.len() >= size && row.cells().all(|cell| is_gap(cell) || is_number(cell))
        });
    let has_no_loops = rows
        .enumerate()
        .all(|(index, row)| is_gap(row.cell(index)) || row.cell(index).parse() == Ok(0.0));
    // Up to three columns of numbers are an ordinary edge list, unless their diagonal stands out.
    let is_likely = if has_names {
        size > 1 && has_no_loops && !names_both_ends(top.cells())
    } else {
        size > 3 || size == 3 && has_no_loops
    };
    (is_square && is_likely && !top.cell(0).is_empty()).then_some(size)
}
