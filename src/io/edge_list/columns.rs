//! Decides which columns of an edge list hold the ends and the weight.

use super::header::{Header, same_name};
use crate::Error;
use crate::io::number::is_number;
use crate::io::sheet::{Heading, Row, Sheet, is_plain_end};
use crate::io::text::{self, quoted};

pub(super) struct Columns {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) weight: Option<usize>,
    /// Gephi's `Type`.
    direction: Option<usize>,
}

impl Columns {
    /// The columns that the caller names or numbers.
    pub(super) fn choose(
        sheet: &Sheet,
        header: &Header<'_>,
        chosen: &[String],
    ) -> Result<Self, Error> {
        let found = chosen.iter().map(|column| locate(sheet, header, column));
        let (from, to, weight) = match found.collect::<Result<Vec<usize>, Error>>()?[..] {
            [from, to] if from != to => (from, to, None),
            [from, to, weight] if from != to && ![from, to].contains(&weight) => {
                (from, to, Some(weight))
            }
            _ => {
                let reason = format!(
                    "the option `columns` needs two or three different columns, FROM,TO[,WEIGHT], \
                     but is {}",
                    quoted(&chosen.join(","))
                );
                return Err(Error::InvalidArgument { reason });
            }
        };
        Ok(Self { from, to, weight, direction: direction_column(sheet, header) })
    }

    /// The columns that the file leaves no doubt about.
    pub(super) fn infer(sheet: &Sheet, header: &Header<'_>) -> Result<Self, Error> {
        if header.width < 2 {
            let expected = "two or more columns, set apart by commas, semicolons, tabs or spaces";
            let first = header.names.first().copied().unwrap_or(sheet.row(0).cell(0));
            return Err(text::unexpected(header.line, expected, first));
        }
        let roles = match header.width {
            _ if !header.names.is_empty() => by_names(sheet, header),
            2 => Some((0, 1, None)),
            3 => Some((0, 1, Some(2))),
            _ => None,
        };
        let (from, to, weight) = roles.ok_or_else(|| {
            let reason = format!(
                "the columns are ambiguous: {}; choose FROM,TO[,WEIGHT] by name or number with \
                 the option `columns`",
                header.list(sheet)
            );
            text::error(header.line, reason)
        })?;
        Ok(Self { from, to, weight, direction: direction_column(sheet, header) })
    }

    /// Whether the row's `Type` says that its edge leads both ways.
    pub(super) fn is_undirected(&self, row: Row<'_>) -> Result<bool, Error> {
        let Some(column) = self.direction.filter(|&column| !row.cell(column).is_empty()) else {
            return Ok(false);
        };
        parse_direction(row.cell(column)).ok_or_else(|| {
            let found = quoted(row.cell(column));
            row.cell_error(column, format!("the type {found} is neither Directed nor Undirected"))
        })
    }
}

/// The columns `(from, to, weight)`, if the header's names allow only one reading.
fn by_names(sheet: &Sheet, header: &Header<'_>) -> Option<(usize, usize, Option<usize>)> {
    let headings = Heading::of_all(&header.names);
    let all = |wanted: Heading| -> Vec<usize> {
        (0..header.width).filter(|&column| headings[column] == wanted).collect()
    };
    let (&[from], &[to]) = (&all(Heading::From)[..], &all(Heading::To)[..]) else { return None };
    // In `caller,callee,start,end` the ends are the two columns with unknown names.
    let are_plain = is_plain_end(header.names[from]) && is_plain_end(header.names[to]);
    if !are_plain && all(Heading::Unknown).len() > 1 {
        return None;
    }
    let any_cell = |wanted: &[Heading], test: fn(&str) -> bool| {
        let mut cells = sheet.rows_from(header.body).flat_map(|row| row.cells().zip(&headings));
        cells.any(|(cell, heading)| wanted.contains(heading) && test(cell))
    };
    // A column with any digit could be meant as the weight, however badly that is typed.
    let has_digit = |cell: &str| cell.contains(char::is_numeric);
    let weight = match (&all(Heading::Weight)[..], &all(Heading::Measure)[..]) {
        (&[weight], _) => Some(weight),
        ([], &[measure]) if !any_cell(&[Heading::Unknown], is_number) => Some(measure),
        ([], []) if !any_cell(&[Heading::Unknown, Heading::Moment], has_digit) => None,
        _ => return None,
    };
    Some((from, to, weight))
}

/// A column named `Type`, unless it holds types of some other kind, such as road and rail.
fn direction_column(sheet: &Sheet, header: &Header<'_>) -> Option<usize> {
    let column = header.names.iter().position(|name| Heading::of(name) == Heading::Type)?;
    let mut rows = sheet.rows_from(header.body);
    rows.any(|row| parse_direction(row.cell(column)).is_some()).then_some(column)
}

/// Whether a type means "undirected".
fn parse_direction(cell: &str) -> Option<bool> {
    let meanings = [("directed", false), ("undirected", true), ("mutual", true)];
    meanings.into_iter().find(|(word, _)| cell.eq_ignore_ascii_case(word)).map(|(_, both)| both)
}

/// The column with this number or name.
fn locate(sheet: &Sheet, header: &Header<'_>, column: &str) -> Result<usize, Error> {
    let matches: Vec<usize> = match column.parse::<usize>() {
        Ok(number) => {
            (0..header.width).filter(|index| sheet.margin() + index + 1 == number).collect()
        }
        Err(_) => (0..header.names.len())
            .filter(|&index| same_name(header.names[index], column))
            .collect(),
    };
    let problem = match matches[..] {
        [index] => return Ok(index),
        [] => "there is no column",
        _ => "several columns are called",
    };
    let reason = format!("{problem} {}; the columns are {}", quoted(column), header.list(sheet));
    Err(text::error(header.line, reason))
}
