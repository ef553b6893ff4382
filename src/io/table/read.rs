//! Reads a table: the cell in row A and column B is the edge from A to B.

use super::guard::unprotect;
use super::shape::{RowNames, TableShape, is_gap, is_zero, loose};
use crate::Error;
use crate::grid::text::quoted;
use crate::io::collector::{Collector, check_length};
use crate::io::names::{Interner, NameList, is_total, total};
use crate::io::network::Nodes;
use crate::io::number::is_number;
use crate::io::packed::{Entry, Mirror};
use crate::io::sheet::{Record, Sheet};
use crate::io::{Format, Names, Network, ReadOptions};
use crate::support::memory;

pub(in crate::io) fn read(
    sheet: &Sheet<'_>,
    shape: TableShape,
    options: &ReadOptions,
) -> Result<Network, Error> {
    check_titles(sheet, shape)?;
    let (size, mut loops) = (shape.size, 0);
    let mut columns = ColumnNames::new(sheet, shape)?;
    let (mut collector, first) = (Collector::new(options, options.decimal), shape.first_weight());
    let (mut rows, mut row, mut found) = (sheet.rows_from(shape.body)?, Record::default(), 0);
    while rows.next_data(&mut row, options)? {
        let from = if shape.labels == RowNames::Names { columns.claim(&row)? } else { found };
        // R calls a column without a name `V1`, and its row `1`.
        if shape.labels == RowNames::Numbers
            && columns.exact.find(&format!("V{}", row.cell(0))) == Some(from)
        {
            columns.rows[from] = Some(row.cell(0).to_owned());
        }
        found += 1;
        check_width(&row, first, shape.size)?;
        let has_loop = !is_gap(row.cell(first + from)) && !is_zero(row.cell(first + from));
        loops += usize::from(has_loop);
        // A node has no distance to itself, and a margin has its name or the only total on the diagonal.
        if from + 1 == size
            && shape.labels == RowNames::Names
            && options.names != Some(Names::Exact)
            && !is_zero(row.cell(size))
            && (is_total(row.cell(0))
                || has_loop && loops == 1 && size > 2 && !row.texts().any(str::is_empty))
        {
            return Err(row.error(total(row.cell(0))));
        }
        collector.settle_mark(&row, &rows, sheet.separator(), &(first..first + size))?;
        for to in 0..size {
            let (entry, cell) =
                (Entry { from, to, line: row.line, mirror: Mirror::None }, row.cell(first + to));
            if is_gap(cell) {
                collector.marks_gaps |= from != to;
            } else {
                collector.add(entry, cell, true, |reason| row.cell_error(first + to, reason))?;
            }
        }
    }
    check_length(sheet.text, "rows", shape.size as u128, found as u128)?;
    let mut network = collector.finish(columns.into_nodes(shape)?, Format::Table)?;
    network.reading.header = shape.first_name.map(|_| sheet.top[shape.body - 1].line);
    Ok(network)
}

/// The names along the top, and the rows that have claimed them.
struct ColumnNames {
    exact: Interner,
    /// Empty unless it tells all columns apart.
    loose: Interner,
    rows: Vec<Option<String>>,
}

impl ColumnNames {
    fn new(sheet: &Sheet<'_>, shape: TableShape) -> Result<Self, Error> {
        let mut columns = Self {
            exact: Interner::default(),
            loose: Interner::default(),
            rows: memory::filled(None, shape.size)?,
        };
        for (node, name) in shape.names(sheet).map(unprotect).enumerate() {
            columns.loose.intern(&loose(name))?;
            let reason = match columns.exact.intern(name)? {
                _ if name.is_empty() => "a column of the table has no name".to_owned(),
                known if known == node => continue,
                _ => format!("the table has two columns called {}", quoted(name)),
            };
            return Err(
                sheet.top[shape.body - 1].cell_error(shape.first_name.unwrap_or(0) + node, reason)
            );
        }
        if columns.loose.list.len() < shape.size {
            columns.loose = Interner::default();
        }
        Ok(columns)
    }

    fn claim(&mut self, row: &Record<'_>) -> Result<usize, Error> {
        let name = unprotect(row.cell(0));
        let problem = match self.exact.find(name).or_else(|| self.loose.find(&loose(name))) {
            Some(node) if self.rows[node].replace(name.to_owned()).is_none() => return Ok(node),
            Some(_) => format!("the table has two rows called {}", quoted(name)),
            None => format!("the row {} has no column of the same name", quoted(name)),
        };
        Err(row.cell_error(0, problem))
    }

    /// The rows' spelling of a name is the one that programs leave alone.
    fn into_nodes(self, shape: TableShape) -> Result<Nodes, Error> {
        if shape.first_name.is_none() {
            return Ok(Nodes::from_one(shape.size));
        }
        let mut names = NameList::default();
        self.rows
            .iter()
            .zip(self.exact.list.iter())
            .try_for_each(|(row, column)| names.push(row.as_deref().unwrap_or(column)))?;
        Ok(Nodes::Named { names, renumbered: None })
    }
}

/// Refuses to skip rows of numbers, such as another table, as if they were a title.
fn check_titles(sheet: &Sheet<'_>, shape: TableShape) -> Result<(), Error> {
    let is_data = |row: &&Record<'_>| {
        let mut weights = row.texts().skip(1).filter(|cell| !is_gap(cell));
        weights.clone().count() > 1 && weights.all(is_number)
    };
    let titles = &sheet.top[..shape.body - usize::from(shape.first_name.is_some())];
    titles.iter().find(is_data).map_or(Ok(()), |row| {
        let start = sheet.top[titles.len()].line;
        Err(row.error(format!("these numbers stand above the table on line {start}; remove them, or start the line with #")))
    })
}

fn check_width(row: &Record<'_>, first: usize, promised: usize) -> Result<(), Error> {
    // Empty cells count up to the last column, and are padding beyond it.
    let found = row.cells.len().min(first + promised).max(row.width) - first;
    let place = if first > 0 { "after a row's name" } else { "in a row" };
    if found == promised {
        Ok(())
    } else {
        Err(row.error(format!(
            "the header promises {promised} cells {place}, but this row has {found}"
        )))
    }
}
