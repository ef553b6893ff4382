//! Decides which columns of an edge list hold the ends and the weight.

use super::header::{Header, same_name};
use crate::Error;
use crate::io::sheet::{Heading, Row, Sheet};
use crate::io::text::{self, quoted};

/// How many columns a message lists.
const MAX_LISTED: usize = 20;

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
                list(sheet, header)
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
    let headings: Vec<Heading> = header.names.iter().map(|name| Heading::of(name)).collect();
    let all = |wanted: &[Heading]| -> Vec<usize> {
        (0..header.width).filter(|&column| wanted.contains(&headings[column])).collect()
    };
    let named_weights = Some(all(&[Heading::Weight]))
        .filter(|columns| !columns.is_empty())
        .unwrap_or_else(|| all(&[Heading::Measure]));
    let named_weight = at_most_one(&named_weights).ok()?;
    let from = at_most_one(&all(&[Heading::From])).ok()?;
    let to = at_most_one(&all(&[Heading::To])).ok()?;

    if let (Some(from), Some(to)) = (from, to) {
        let others = all(&[Heading::Unknown, Heading::Moment]);
        if named_weight.is_some() {
            return Some((from, to, named_weight));
        }
        let has_digits = columns_with_digits(sheet, header);
        return match others.into_iter().filter(|&column| has_digits[column]).collect::<Vec<_>>()[..]
        {
            [] => Some((from, to, None)),
            [weight] if headings[weight] == Heading::Unknown => Some((from, to, Some(weight))),
            _ => None,
        };
    }

    // Columns without a usual name fill the open roles in order. An id may or may not be an end.
    let open = if header.width == 2 {
        all(&[Heading::Unknown, Heading::Bookkeeping])
    } else {
        all(&[Heading::Unknown])
    };
    let taken =
        [from, to, named_weight].into_iter().flatten().count() + all(&[Heading::Type]).len();
    if open.len() + taken != header.width {
        return None;
    }
    let mut open = open.into_iter();
    let from = from.or_else(|| open.next())?;
    let to = to.or_else(|| open.next())?;
    let weight = named_weight.or_else(|| open.next());
    open.next().is_none().then_some((from, to, weight))
}

/// Fails if there are several.
fn at_most_one(columns: &[usize]) -> Result<Option<usize>, ()> {
    if columns.len() > 1 { Err(()) } else { Ok(columns.first().copied()) }
}

/// Which columns could be meant as numbers, however badly these are typed.
fn columns_with_digits(sheet: &Sheet, header: &Header<'_>) -> Vec<bool> {
    let mut has_digits = vec![false; header.width];
    for row in sheet.rows_from(header.body) {
        for (has_digit, cell) in has_digits.iter_mut().zip(row.cells()) {
            *has_digit |= cell.contains(char::is_numeric);
        }
    }
    has_digits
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
    let reason = format!("{problem} {}; the columns are {}", quoted(column), list(sheet, header));
    Err(text::error(header.line, reason))
}

/// The columns' numbers, each with its name or else its first value.
fn list(sheet: &Sheet, header: &Header<'_>) -> String {
    let describe = |column: usize| {
        let sample = || {
            sheet
                .top_rows()
                .find(|(_, row)| row.line() == header.line)
                .map(|(_, row)| row.cell(column))
        };
        let name = header.names.get(column).copied().or_else(sample).unwrap_or_default();
        format!("{} {}", sheet.margin() + column + 1, quoted(name))
    };
    let mut listed: Vec<String> = (0..header.width.min(MAX_LISTED)).map(describe).collect();
    if header.width > MAX_LISTED {
        listed.push(format!("and {} more", header.width - MAX_LISTED));
    }
    listed.join(", ")
}
