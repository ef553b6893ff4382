//! Reads a table: the cell in row A and column B is the edge from A to B.

use super::cells::{is_gap, is_zero, loose};
use super::guard::unprotect;
use super::layout::TableLayout;
use crate::Error;
use crate::grid::text::quoted;
use crate::io::collector::{Collector, check_length};
use crate::io::names::{Interner, NameList, is_total, total};
use crate::io::network::Nodes;
use crate::io::number::is_number;
use crate::io::packed::{Entry, Mirror};
use crate::io::sheet::{Record, Sheet};
use crate::io::{Format, Names, Network, ReadOptions, direction};
use crate::support::memory;

pub(in crate::io) fn read(
    sheet: &Sheet<'_>,
    layout: TableLayout,
    options: &ReadOptions,
) -> Result<Network, Error> {
    check_titles(sheet, layout)?;
    let (size, first, top) =
        (layout.size, usize::from(layout.has_labels), &sheet.top[layout.first_row()]);
    let is_undirected = direction::is_undirected(sheet, top.line, top.line, options)?;
    let mirror = if is_undirected { Mirror::Same } else { Mirror::None };
    let (mut columns, mut collector) =
        (ColumnNames::new(sheet, layout)?, Collector::new(options, options.decimal));
    let (mut rows, mut row, mut found) = (sheet.rows_from(layout.body)?, Record::default(), 0);
    while rows.next_data(&mut row, options)? {
        let from = if layout.has_labels { columns.claim(&row, layout, found)? } else { found };
        found += 1;
        check_width(&row, first, size)?;
        if from + 1 == size
            && layout.has_labels
            && options.names != Some(Names::Exact)
            && is_margin(&row, size)
        {
            return Err(row.error(total(row.cell(0))));
        }
        collector.settle_mark(&row, &rows, sheet.separator(), &(first..first + size))?;
        for to in 0..size {
            let (entry, cell) = (Entry { from, to, line: row.line, mirror }, row.cell(first + to));
            if is_gap(cell) {
                collector.gaps += usize::from(from != to);
            } else {
                let cell = if cell.eq_ignore_ascii_case("true") { "1" } else { cell };
                collector.add(entry, cell, true, |reason| row.cell_error(first + to, reason))?;
            }
        }
    }
    check_length(sheet.text, "rows", size as u128, found as u128)?;
    let mut network = collector.finish(columns.into_nodes(layout)?, Format::Table)?;
    if options.undirected.is_none() && !is_undirected && fills_one_triangle(&network) {
        return Err(top.error(direction::question(
            "this table fills just one triangle, as a mileage chart does",
        )));
    }
    network.reading.header = layout.header.map(|_| top.line);
    Ok(network)
}

/// A node has no distance to itself. A pivot table's margin has its name, or the sum of its row on the diagonal.
fn is_margin(row: &Record<'_>, size: usize) -> bool {
    let number = |column: usize| row.cell(column).replace(',', ".").parse::<f64>().ok();
    let is_sum = |(sum, last): (f64, f64)| {
        size > 2 && (sum - last).abs() <= 1e-6 * last.abs() && row.cell(size) != "1"
    };
    !is_zero(row.cell(size))
        && (is_total(row.cell(0))
            || (1..size).map(number).sum::<Option<f64>>().zip(number(size)).is_some_and(is_sum))
}

/// Of two nodes, a single edge shows nothing.
fn fills_one_triangle(network: &Network) -> bool {
    let (size, mut sides) = (network.node_count(), [0, 0]);
    for (entry, _) in network
        .entries
        .iter()
        .filter(|(entry, weight)| entry.from != entry.to && !weight.is_empty())
    {
        sides[usize::from(entry.from < entry.to)] += 1;
        if !sides.contains(&0) {
            return false;
        }
    }
    size > 2 && sides.contains(&(size * (size - 1) / 2))
}

/// The names along the top, and the rows that have claimed them.
struct ColumnNames {
    exact: Interner,
    /// Empty unless it tells all columns apart.
    loose: Interner,
    rows: Vec<Option<String>>,
}

impl ColumnNames {
    fn new(sheet: &Sheet<'_>, layout: TableLayout) -> Result<Self, Error> {
        let mut columns = Self {
            exact: Interner::default(),
            loose: Interner::default(),
            rows: memory::filled(None, layout.size)?,
        };
        for (node, name) in layout.names(sheet).map(unprotect).enumerate() {
            columns.loose.intern(&loose(name))?;
            let reason = match columns.exact.intern(name)? {
                _ if name.is_empty() => "a column of the table has no name".to_owned(),
                known if known == node => continue,
                _ => format!("the table has two columns called {}", quoted(name)),
            };
            return Err(sheet.top[layout.first_row()]
                .cell_error(layout.header.map_or(0, |(_, first)| first) + node, reason));
        }
        if columns.loose.list.len() < layout.size {
            columns.loose = Interner::default();
        }
        Ok(columns)
    }

    /// The node of the row at a `place`.
    fn claim(
        &mut self,
        row: &Record<'_>,
        layout: TableLayout,
        place: usize,
    ) -> Result<usize, Error> {
        let name = unprotect(row.cell(0));
        if name.is_empty() {
            return Err(row.cell_error(0, "a row of the table has no name"));
        } else if layout.header.is_none() && place < layout.size {
            // Without a header the rows' names are the columns'.
            self.exact.intern(name)?;
        } else if layout.is_in_order {
            // R calls a column without a name `V1`, and its row `1`.
            if self.exact.find(&format!("V{name}")) == Some(place) {
                self.rows[place] = Some(name.to_owned());
            }
            return Ok(place);
        }
        let problem = match self.exact.find(name).or_else(|| self.loose.find(&loose(name))) {
            Some(node) if self.rows[node].replace(name.to_owned()).is_none() => return Ok(node),
            Some(_) => format!("the table has two rows called {}", quoted(name)),
            None => format!("the row {} has no column of the same name", quoted(name)),
        };
        Err(row.cell_error(0, problem))
    }

    /// The rows' spelling of a name is the one that programs leave alone.
    fn into_nodes(self, layout: TableLayout) -> Result<Nodes, Error> {
        if layout.header.is_none() && !layout.has_labels {
            return Ok(Nodes::from_one(layout.size));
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
fn check_titles(sheet: &Sheet<'_>, layout: TableLayout) -> Result<(), Error> {
    let is_data = |row: &&Record<'_>| {
        let mut weights = row.texts().skip(1).filter(|cell| !is_gap(cell));
        weights.clone().count() > 1 && weights.all(is_number)
    };
    let titles = &sheet.top[..layout.first_row()];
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
