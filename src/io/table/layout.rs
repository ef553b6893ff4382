//! Where a table may have its names and its weights, and the choice among those layouts.

use super::cells::{holds_weights, is_weight};
use super::evidence::{Evidence, names_ends};
use super::rules::{self, Verdict};
use crate::Error;
use crate::io::Format;
use crate::io::input::HEADER_REACH;
use crate::io::number::is_number;
use crate::io::sheet::{Record, Sheet};
use crate::support::memory;

const ASK: &str = "say which with the option `format`";
const NAMES_OR_WEIGHTS: &str = "these are either names or the first weights of a matrix; say with \
    the option `header` whether they are a header";

#[derive(Clone, Copy)]
pub(in crate::io) struct Layout<'a> {
    pub(super) sheet: &'a Sheet<'a>,
    /// The index among the top rows of the first row of weights.
    pub(super) body: usize,
    pub(super) size: usize,
    /// The index of the row that names the columns, and the column of its first name.
    pub(super) header: Option<(usize, usize)>,
    /// The column of the first weight: 1 if each row starts with a name, and else 0.
    pub(super) first: usize,
    /// Whether the rows' names only count them, as R's and pandas' do below a header of other names.
    pub(super) is_in_order: bool,
}

/// The layout of a sheet that is a table, even a damaged one, or `None` for an edge list.
pub(in crate::io) fn find<'a>(sheet: &'a Sheet<'a>) -> Result<Option<Layout<'a>>, Error> {
    let (top, options) = (&sheet.top, sheet.options);
    if options.columns.is_some() {
        return Ok(None);
    } else if top.len() == 1 && sheet.margin > 0 && !top[0].texts().any(is_number) {
        let reason = "this is the header of a table, but the file ends before its rows";
        return Err(top[0].error(reason));
    }
    let (best, mut layouts) = best_layouts(sheet)?;
    let has_header = |layout: &Layout<'_>| layout.header.is_some();
    if best == Verdict::Table && options.header == Some(true) && layouts.iter().any(has_header) {
        layouts.retain(has_header);
    }
    let doubt = match (best, &layouts[..]) {
        // The caller says that it is a table, so reading it as a named one will name the fault.
        (Verdict::No, _) if options.format == Some(Format::Table) => {
            return Ok(all(sheet, 0).find(|it| it.first == 1 && it.body > sheet.first_full()));
        }
        (Verdict::No, _) => return Ok(None),
        (Verdict::TableOrEdges, [Layout { size, first: 0, .. }, ..]) => format!(
            "this is either a {size} x {size} matrix without names for its rows, or edges; {ASK}"
        ),
        (Verdict::TableOrEdges, [Layout { size, .. }, ..]) => {
            format!("this is either an edge list or a table of {size} nodes; {ASK}")
        }
        (Verdict::NamesOrWeights, _) | (Verdict::Table, [_, _, ..]) => NAMES_OR_WEIGHTS.to_owned(),
        _ => return Ok(layouts.first().copied()),
    };
    Err(top[layouts[0].first_row()].error(doubt))
}

/// The best verdict on any layout, and the layouts that have it.
fn best_layouts<'a>(sheet: &'a Sheet<'a>) -> Result<(Verdict, Vec<Layout<'a>>), Error> {
    let (top, labels) = (&sheet.top, first_column(sheet)?);
    let list_header = top.iter().take(HEADER_REACH).position(names_ends);
    let first_data = top.iter().position(|row| holds_weights(row, sheet.options));
    let (mut best, mut layouts) = (Verdict::No, Vec::new());
    for layout in all(sheet, labels.len()) {
        let labels = &labels[layout.body..];
        let may_be_cut_short = first_data.is_none_or(|row| layout.first_row() <= row)
            && top.len() - layout.body <= layout.size;
        // The rules reject all others, whose evidence would take longer than reading a small file.
        if labels.len() == layout.size || may_be_cut_short || layout.seems_named(labels.len()) {
            let has_list_header = list_header.is_some_and(|row| row < layout.body);
            let evidence = Evidence::gather(layout, labels, has_list_header);
            let verdict = rules::verdict(&evidence);
            layouts.push((verdict, Layout { is_in_order: evidence.is_in_order(), ..layout }));
            best = best.max(verdict);
        }
    }
    let winners = layouts.into_iter().filter(|&(verdict, _)| verdict == best);
    Ok((best, winners.map(|(_, layout)| layout).collect()))
}

/// The first cell of each row, up to a few more rows than a table of this width could have.
fn first_column(sheet: &Sheet<'_>) -> Result<Vec<String>, Error> {
    let widest = sheet.top.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let limit = sheet.top.len().max(widest + HEADER_REACH + 2);
    let (mut rows, mut cells) = (sheet.rows_from(0), Vec::new());
    while let Some(row) = if cells.len() < limit { rows.next()? } else { None } {
        memory::push(&mut cells, row.cell(0).to_owned())?;
    }
    Ok(cells)
}

/// Every layout that starts in the top rows of a file of so many rows.
fn all<'a>(sheet: &'a Sheet<'a>, row_count: usize) -> impl Iterator<Item = Layout<'a>> {
    let mut layouts = Vec::new();
    for body in 0..sheet.top.len().min(HEADER_REACH + 1) {
        let mut add = |header, first, size| {
            layouts.push(Layout { sheet, body, size, header, first, is_in_order: false });
        };
        let length = sheet.top[body].cells.len();
        // pandas may put a line with a name for all rows between the header and the weights.
        let reach = if body > 1 && sheet.top[body - 1].width == 1 { 2 } else { 1 };
        for (index, header) in sheet.top[..body].iter().enumerate().rev().take(reach) {
            add(Some((index, 1)), 1, header.width - 1);
            // R and files with spaces leave out the corner.
            if length > header.cells.len() {
                add(Some((index, 0)), 1, header.width);
            }
            add(Some((index, 0)), 0, header.width);
        }
        // Empty cells at the end of all rows are padding, unless the square needs them.
        let width = sheet.top[body..].iter().map(|row| row.width).max().unwrap_or(0);
        for first in [0, 1] {
            let square = row_count.saturating_sub(body).min(length - first);
            add(None, first, square.max(width - first));
        }
    }
    layouts.into_iter().filter(|layout| layout.size > 0)
}

impl<'a> Layout<'a> {
    /// The index among the top rows of the header, or else of the first weights.
    pub(super) fn first_row(self) -> usize {
        self.header.map_or(self.body, |(row, _)| row)
    }

    /// The top rows above the table.
    pub(super) fn titles(self) -> &'a [Record<'a>] {
        &self.sheet.top[..self.first_row()]
    }

    /// The names along the top.
    pub(super) fn names(self) -> impl Iterator<Item = &'a str> + Clone {
        self.header.into_iter().flat_map(|(row, first)| self.sheet.top[row].texts().skip(first))
    }

    /// Whether the header and the first of so many rows show three of the four signs of a named
    /// table: an empty corner, a row called like a column, words for names, and weights beside them.
    pub(super) fn seems_named(self, row_count: usize) -> bool {
        let (sheet, next) = (self.sheet, &self.sheet.top[self.body]);
        let (Some((header, _)), 1) = (self.header, self.first) else { return false };
        let has_corner = sheet.top[header].cell(0).is_empty();
        let is_named = self.names().any(|column| column == next.cell(0));
        let has_words = || !is_number(next.cell(0)) && !self.names().any(is_number);
        let has_weights = || next.texts().skip(1).all(|cell| is_weight(cell, sheet.options));
        // pandas numbers both the rows and the columns of an edge list.
        let is_list = sheet.numbers_rows(self.body) && row_count > self.size;
        let has_three = has_corner && is_named && (has_words() || has_weights())
            || (has_corner || is_named) && has_words() && has_weights();
        (2..next.cells.len()).contains(&self.size) && has_three && !is_list
    }
}
