//! The facts about one layout of a sheet that the rules look at.

use std::collections::HashSet;

use super::cells::{holds_weights, is_blank_or_zero, is_weight, is_zero, loose};
use super::layout::Layout;
use crate::io::heading::{self, Heading, Likeness};
use crate::io::input::HEADER_REACH;
use crate::io::number::{is_counting, is_number};
use crate::io::sheet::Record;
use crate::io::{Format, ReadOptions};

/// What the names along one side look like.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Absent,
    /// They count up from 0 or from 1.
    Counting,
    Numbers,
    Words,
    /// They look like weights, and one occurs twice or is empty.
    Faulty,
}

#[allow(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
pub(super) struct Evidence<'a> {
    pub(super) layout: Layout<'a>,
    pub(super) size: usize,
    /// The option `header`.
    pub(super) wants_header: Option<bool>,
    /// The option `format` names a table.
    pub(super) is_told: bool,
    pub(super) top: Side,
    pub(super) left: Side,
    /// The cell above the rows' names.
    pub(super) corner: Option<&'a str>,
    /// The rows have the same names as the columns, in any order.
    pub(super) names_agree: bool,
    /// How many rows the file has from the first weights on, up to a few more than a table could have.
    pub(super) rows: usize,
    /// The size that a line such as `4` or `4 4` just above the table gives, and that line's width.
    pub(super) size_line: Option<(usize, usize)>,
    /// A row above the weights is the header of an edge list.
    pub(super) has_list_header: bool,
    /// In the top rows, the diagonal has only zeros and gaps.
    pub(super) is_hollow: bool,
}

impl<'a> Evidence<'a> {
    /// `labels` are the first cells of the layout's rows.
    pub(super) fn gather(layout: Layout<'a>, labels: &[String], has_list_header: bool) -> Self {
        let Layout { sheet, header, size, first, .. } = layout;
        let left = labels.iter().map(String::as_str).filter(|_| first == 1);
        let columns = || layout.names().map(loose).collect::<HashSet<_>>();
        let has_both_sides = header.is_some() && first == 1 && labels.len() == size;
        Self {
            layout,
            size,
            wants_header: sheet.options.header,
            is_told: sheet.options.format == Some(Format::Table),
            top: side(layout.names(), sheet.options),
            left: side(left.clone(), sheet.options),
            corner: header.filter(|&(_, first)| first == 1).map(|(row, _)| sheet.top[row].cell(0)),
            names_agree: has_both_sides && columns() == left.clone().map(loose).collect(),
            rows: labels.len(),
            size_line: size_line(layout.titles()),
            has_list_header,
            is_hollow: diagonal(layout).all(|cell| is_blank_or_zero(cell, sheet.options)),
        }
    }

    /// Whether the top or the left side is of this kind.
    pub(super) fn has(&self, side: Side) -> bool {
        self.top == side || self.left == side
    }

    /// Whether a line above the table gives this size.
    pub(super) fn is_below(&self, size: usize) -> bool {
        self.size_line.is_some_and(|(given, _)| given == size)
    }

    /// See [`Layout::is_in_order`].
    pub(super) fn is_in_order(&self) -> bool {
        !self.names_agree && (self.left == Side::Counting || self.top == Side::Absent)
    }

    /// Whether the diagonal has one value throughout.
    pub(super) fn is_even(&self) -> bool {
        diagonal(self.layout).next().is_some_and(|first| self.is_diagonal_all(first))
    }

    /// Whether the corner has the one value of the diagonal, so that it may be a weight too.
    pub(super) fn corner_fits_diagonal(&self) -> bool {
        self.corner.is_some_and(|corner| self.is_diagonal_all(corner))
    }

    fn is_diagonal_all(&self, value: &str) -> bool {
        diagonal(self.layout).all(|cell| cell == value || is_zero(cell) && is_zero(value))
    }

    pub(super) fn is_symmetric(&self) -> bool {
        let Layout { sheet, body, size, first, .. } = self.layout;
        let cell = |from: usize, to: usize| sheet.top[body + from].cell(first + to);
        let mut nodes = 0..size.min(sheet.top.len() - body);
        nodes.all(|from| (0..from).all(|to| cell(from, to) == cell(to, from)))
    }

    /// Whether the top rows are no more than the size, and each holds that many weights.
    pub(super) fn rows_fit(&self) -> bool {
        let Layout { sheet, body, size, first, .. } = self.layout;
        let fits = |row: &Record<'_>| {
            (row.width..=row.cells.len()).contains(&(first + size))
                && row.texts().skip(first).all(|cell| is_weight(cell, sheet.options))
        };
        sheet.top.len() - body <= size && sheet.top[body..].iter().all(fits)
    }

    /// Whether a row above the table, which would be skipped as a title, could be data or a header.
    pub(super) fn drops_a_row(&self) -> bool {
        let Layout { sheet, size, first, header, .. } = self.layout;
        let (titles, options) = (self.layout.titles(), sheet.options);
        let titles = &titles[..titles.len() - usize::from(self.is_below(size))];
        let is_pair =
            |row: &Record<'_>| row.width == 2 && row.texts().all(|it| is_weight(it, options));
        let may_lack_header = (header.is_none() || self.corner.is_some_and(is_number))
            && options.header != Some(false);
        let could_be_header =
            |row: &Record<'_>| (size..=size + first).contains(&row.width) || row.cell(0).is_empty();
        titles.iter().any(|row| holds_weights(row, options) || is_pair(row))
            || titles.last().is_some_and(|row| row.texts().all(is_number))
            || may_lack_header
                && titles.iter().rfind(|row| row.width > 1).is_some_and(could_be_header)
    }
}

/// The part of the diagonal that is in the top rows.
fn diagonal(layout: Layout<'_>) -> impl Iterator<Item = &str> {
    let rows = layout.sheet.top[layout.body..].iter().take(layout.size);
    rows.zip(layout.first..).map(|(row, column)| row.cell(column))
}

fn side<'a>(mut names: impl Iterator<Item = &'a str> + Clone, options: &ReadOptions) -> Side {
    let is_word = |name: &str| !is_weight(name, options);
    let mut seen = HashSet::from([""]);
    match names.clone().enumerate().last() {
        None => Side::Absent,
        _ if is_counting(names.clone()) => Side::Counting,
        // Of one or two names only the last counts.
        Some((index, last)) if is_word(last) || index > 1 && names.clone().any(is_word) => {
            Side::Words
        }
        _ if names.all(|name| seen.insert(name)) => Side::Numbers,
        _ => Side::Faulty,
    }
}

/// Below another line of numbers, a number counts edges and is no size.
fn size_line(titles: &[Record<'_>]) -> Option<(usize, usize)> {
    let (line, above) = titles.split_last()?;
    let is_second_count = above.last().is_some_and(|row| row.texts().all(is_number));
    let is_size = !is_second_count && line.width <= 2 && line.texts().all(|it| it == line.cell(0));
    Some((line.cell(0).parse().ok().filter(|_| is_size)?, line.width))
}

/// Whether a row has the usual names for the ends of an edge, or for its weight.
pub(super) fn names_ends(row: &Record<'_>) -> bool {
    let names: Vec<&str> = row.texts().take(HEADER_REACH).collect();
    heading::ends(&names).iter().any(|(_, likeness)| *likeness <= Likeness::Alike)
        || names.len() > 1 && names.iter().any(|it| it.len() > 1 && Heading::of(it).is_weight())
}
