//! Reads a table: the cell in row A and column B is the edge from A to B.

use super::cells::{holds_weights, is_gap, is_zero, loose};
use super::guard::unprotect;
use super::layout::Layout;
use crate::Error;
use crate::grid::text::quoted;
use crate::io::collector::{Cells, Collector};
use crate::io::counts::check_count;
use crate::io::names::{Interner, NameList};
use crate::io::nodes::{Nodes, is_total, total};
use crate::io::packed::{Entry, Mirror};
use crate::io::sheet::Record;
use crate::io::{Format, Names, Network, direction};
use crate::support::memory;

pub(in crate::io) fn read(layout: Layout<'_>) -> Result<Network, Error> {
    let Layout { sheet, body, size, first, .. } = layout;
    let (options, top) = (sheet.options, &sheet.top[layout.first_row()]);
    if let Some(row) = layout.titles().iter().find(|row| holds_weights(row, options)) {
        let (line, advice) = (top.line, "remove them, or start the line with #");
        return Err(
            row.error(format!("these numbers stand above the table on line {line}; {advice}"))
        );
    }
    let mirror = Mirror::of(direction::is_undirected(sheet, top.line, top.line)?);

    // In a triangle of two-way edges, the empty cells say nothing about the zeros.
    let is_one_way = mirror == Mirror::None && options.undirected != Some(true);
    let looks_written = is_one_way && layout.header == Some((0, 1)) && top.cell(0).is_empty();
    let mut collector =
        Collector::new(options, if looks_written { Cells::AsWritten } else { Cells::AllPairs });
    collector.seek_mark(sheet.rows_from(body), first..first + size);
    let (mut columns, mut rows, mut found) = (ColumnNames::new(layout)?, sheet.rows_from(body), 0);
    while let Some(row) = rows.next()? {
        let from = if first == 1 { columns.claim(row, found)? } else { found };
        found += 1;
        check_width(row, first, size)?;
        if row.cell(first + from) != "0" {
            collector.cells = Cells::AllPairs;
        }
        if first == 1
            && from + 1 == size
            && options.names != Some(Names::Exact)
            && is_sums(row, size)
        {
            return Err(row.error(total(row.cell(0))));
        }
        for to in 0..size {
            let (entry, cell) = (Entry { from, to, line: row.line, mirror }, row.cell(first + to));
            if is_gap(cell) {
                collector.gaps += usize::from(from != to);
            } else {
                let cell = if cell.eq_ignore_ascii_case("true") { "1" } else { cell };
                collector.add(entry, cell, Some(sheet.margin + first + to + 1))?;
            }
        }
    }
    check_count(sheet.text, "rows", size as u128, found)?;
    let mut network = collector.finish(columns.into_nodes()?, Format::Table)?;
    if options.undirected.is_none() && mirror == Mirror::None && fills_one_triangle(&network) {
        let doubt = "this table fills just one triangle, as a mileage chart does";
        return Err(top.error(format!("{doubt}; {}", direction::ASK)));
    }
    network.reading.header = layout.header.map(|_| top.line);
    Ok(network)
}

fn check_width(row: &Record<'_>, first: usize, size: usize) -> Result<(), Error> {
    // Empty cells count up to the last column, and are padding beyond it.
    let found = row.cells.len().min(first + size).max(row.width) - first;
    if found == size {
        return Ok(());
    }
    let place = if first > 0 { "after a row's name" } else { "in a row" };
    Err(row.error(format!("the header promises {size} cells {place}, but this row has {found}")))
}

/// Whether the last row holds the sums of a pivot table. Then its cell on the diagonal is not zero,
/// as a node's would be, and the row is called like a total or that cell is the sum of the others.
fn is_sums(row: &Record<'_>, size: usize) -> bool {
    let number = |column: usize| row.cell(column).replace(',', ".").parse::<f64>().ok();
    let sum = (1..size).map(number).sum::<Option<f64>>().filter(|_| size > 2);
    let adds_up =
        sum.zip(number(size)).is_some_and(|(sum, last)| (sum - last).abs() <= 1e-6 * last.abs());
    !is_zero(row.cell(size)) && (is_total(row.cell(0)) || adds_up && row.cell(size) != "1")
}

/// Whether one side of the diagonal is full and the other empty. With two nodes that is just one
/// edge, and no sign of anything.
fn fills_one_triangle(network: &Network) -> bool {
    let edges =
        network.entries.iter().filter(|(it, weight)| it.from != it.to && !weight.is_empty());
    let (size, mut sides) = (network.node_count(), edges.map(|(entry, _)| entry.from < entry.to));
    let first = sides.next();
    let count = sides.try_fold(1, |count, side| (Some(side) == first).then_some(count + 1));
    size > 2 && count == Some(size * (size - 1) / 2)
}

/// The names along the top, and the name of the row that belongs to each.
struct ColumnNames<'a> {
    layout: Layout<'a>,
    exact: Interner,
    /// The [`loose`] forms of the names, or nothing if two of those are the same.
    loose: Interner,
    rows: Vec<Option<String>>,
}

impl<'a> ColumnNames<'a> {
    fn new(layout: Layout<'a>) -> Result<Self, Error> {
        let (mut exact, mut loosely) = (Interner::default(), Interner::default());
        for (node, name) in layout.names().map(unprotect).enumerate() {
            loosely.intern(&loose(name))?;
            let reason = match exact.intern(name)? {
                _ if name.is_empty() => "a column of the table has no name".to_owned(),
                known if known == node => continue,
                _ => format!("the table has two columns called {}", quoted(name)),
            };
            let (row, first) = layout.header.unwrap_or_default();
            return Err(layout.sheet.top[row].cell_error(first + node, reason));
        }
        let loose = if loosely.list.len() == layout.size { loosely } else { Interner::default() };
        Ok(Self { layout, exact, loose, rows: memory::filled(None, layout.size)? })
    }

    /// Finds the column that belongs to the row at this `place`, and returns its node.
    fn claim(&mut self, row: &Record<'_>, place: usize) -> Result<usize, Error> {
        let name = unprotect(row.cell(0));
        if name.is_empty() {
            return Err(row.cell_error(0, "a row of the table has no name"));
        } else if self.layout.header.is_none() && place < self.layout.size {
            // Without a header, the columns are called like the rows.
            self.exact.intern(name)?;
        } else if self.layout.is_in_order {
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

    /// A node is spelled as its row has it, because programs change the names in a header.
    fn into_nodes(self) -> Result<Nodes, Error> {
        if self.exact.list.len() == 0 {
            return Ok(Nodes::numbered(1..self.layout.size + 1, Vec::new()));
        }
        let spellings = self.rows.iter().zip(self.exact.list.iter());
        let names = NameList::of(spellings.map(|(row, column)| row.as_deref().unwrap_or(column)))?;
        Ok(Nodes::named(names, Vec::new()))
    }
}
