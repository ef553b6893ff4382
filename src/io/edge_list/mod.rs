//! Edge lists: one edge a row, with or without a header.

mod columns;
mod doubts;
mod header;

use columns::Columns;
use header::Header;

use super::collector::{Collector, Entry};
use super::network::Nodes;
use super::number::Number;
use super::sheet::{Row, Sheet};
use super::{DecimalMark, Network, ReadOptions};
use crate::{Error, Labels};

pub(super) fn read(sheet: &Sheet, options: &ReadOptions) -> Result<Network, Error> {
    let chosen = options.columns.as_deref();
    let header = Header::find(sheet, options)?;
    doubts::check_notation(sheet, &header, chosen.is_some())?;
    let columns = match chosen {
        Some(chosen) => Columns::choose(sheet, &header, chosen)?,
        None => Columns::infer(sheet, &header)?,
    };
    header.check_titles(sheet, &columns)?;

    let rows = sheet.rows_from(header.body);
    let mark = match (options.decimal, columns.weight) {
        (Some(mark), _) => mark,
        (None, Some(column)) => sheet.decimal_mark(rows.clone().map(|row| (row, column)))?,
        (None, None) => DecimalMark::Point,
    };
    let mut names = Labels::default();
    let mut collector = Collector::new(options);
    for row in rows {
        header.check_width(sheet, row, chosen.is_some())?;
        let entry = Entry {
            from: node(&mut names, row, columns.from)?,
            to: node(&mut names, row, columns.to)?,
            line: row.line(),
            undirected: columns.is_undirected(row)?,
        };
        collector.add_edge(entry, weight(row, columns.weight, mark)?.as_ref())?;
    }
    if chosen.is_none() && options.header.is_none() {
        header.check_is_no_edge(&columns, &names)?;
    }
    doubts::check_comments(sheet, &header, &columns, &names)?;
    collector.finish(Nodes::Named(names))
}

fn node(names: &mut Labels<String>, row: Row<'_>, column: usize) -> Result<usize, Error> {
    match row.cell(column) {
        "" => Err(row.cell_error(
            column,
            "the name of a node is missing; start a title, total or note with #",
        )),
        name => Ok(names.find(name).unwrap_or_else(|| names.intern(name.to_owned()))),
    }
}

fn weight(
    row: Row<'_>,
    column: Option<usize>,
    mark: DecimalMark,
) -> Result<Option<Number<'_>>, Error> {
    let Some(column) = column else { return Ok(Some(Number::ONE)) };
    match row.cell(column) {
        "" => Err(row.cell_error(column, "the weight is missing")),
        cell => Number::parse_with(cell, mark).map_err(|reason| row.cell_error(column, reason)),
    }
}
