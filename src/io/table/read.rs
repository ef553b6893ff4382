//! Reads a table: the cell in row A and column B is the edge from A to B.

use super::guard::unprotect;
use super::shape::{Shape, is_gap};
use crate::io::collector::{Collector, Entry, check_length};
use crate::io::network::Nodes;
use crate::io::number::{Number, is_number};
use crate::io::sheet::{Row, Sheet};
use crate::io::text::quoted;
use crate::io::{Network, ReadOptions};
use crate::{Error, Labels};

pub(in crate::io) fn read(sheet: &Sheet, options: &ReadOptions) -> Result<Network, Error> {
    let shape = Shape::find(sheet)?;
    let names = column_names(shape)?;
    check_titles(sheet, shape)?;
    let rows = sheet.rows_from(shape.body);
    let weights = rows.clone().flat_map(|row| (1..row.width()).map(move |column| (row, column)));
    let mark = options.decimal.map_or_else(|| sheet.decimal_mark(weights), Ok)?;

    // A header is often capitalised, so letter case counts only where it tells two columns apart.
    let folded: Labels<String> = names.iter().map(|name| name.to_lowercase()).collect();
    let find_column = |name: &str| {
        if folded.len() == names.len() {
            folded.find(&name.to_lowercase())
        } else {
            names.find(name)
        }
    };

    let mut collector = Collector::new(options);
    let mut row_names = vec![None; names.len()];
    for row in rows {
        let name = unprotect(row.cell(0));
        let from = find_column(name).ok_or_else(|| {
            row.cell_error(0, format!("the row {} has no column of the same name", quoted(name)))
        })?;
        if row_names[from].replace(name).is_some() {
            return Err(
                row.cell_error(0, format!("the table has two rows called {}", quoted(name)))
            );
        }
        check_width(row, names.len())?;
        for to in 0..names.len() {
            let entry = Entry { from, to, line: row.line(), undirected: false };
            if is_gap(row.cell(to + 1)) {
                collector.add_gap(entry);
                continue;
            }
            let weight = Number::parse_with(row.cell(to + 1), mark)
                .map_err(|reason| row.cell_error(to + 1, reason))?;
            collector.add_cell(entry, weight.as_ref())?;
        }
    }
    let (promised, found) = (names.len() as u128, (sheet.len() - shape.body) as u128);
    check_length(sheet.row(sheet.len() - 1).line(), "rows", promised, found)?;
    collector.finish(Nodes::Named(row_names.into_iter().flatten().map(str::to_owned).collect()))
}

/// Refuses to skip rows of numbers, such as another table, as if they were a title.
fn check_titles(sheet: &Sheet, shape: Shape<'_>) -> Result<(), Error> {
    let is_data = |row: &Row<'_>| {
        let mut weights = row.cells().skip(1).filter(|cell| !is_gap(cell));
        weights.clone().count() > 1 && weights.all(is_number)
    };
    sheet.rows_from(0).take(shape.body - 1).find(is_data).map_or(Ok(()), |row| {
        Err(row.error(format!(
            "these numbers stand above the table's header on line {}; remove them, or start the \
             line with #",
            shape.header.line()
        )))
    })
}

fn column_names(shape: Shape<'_>) -> Result<Labels<String>, Error> {
    let mut names = Labels::default();
    for (node, name) in shape.names().map(unprotect).enumerate() {
        let reason = if name.is_empty() {
            "a column of the table has no name".to_owned()
        } else if names.intern(name.to_owned()) != node {
            format!("the table has two columns called {}", quoted(name))
        } else {
            continue;
        };
        return Err(shape.header.cell_error(shape.first_column() + node, reason));
    }
    if names.is_empty() {
        return Err(shape.header.error("expected the names of the table's columns"));
    }
    Ok(names)
}

fn check_width(row: Row<'_>, promised: usize) -> Result<(), Error> {
    // Empty cells count up to the last column, and are padding beyond it.
    let found = row.len().min(promised + 1).max(row.width()) - 1;
    if found == promised {
        return Ok(());
    }
    Err(row.error(format!(
        "the header promises {promised} cells after a row's name, but this row has {found}"
    )))
}
