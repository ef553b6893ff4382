//! Tells a table from an edge list, and finds its layout.
//!
//! Each possible layout is held against one ordered list of rules, and the best verdict wins.

use std::collections::HashSet;

use super::cells::{is_blank_or_zero, is_gap, is_weight, is_zero, loose};
use crate::Error;
use crate::io::heading::{self, Likeness};
use crate::io::input::HEADER_REACH;
use crate::io::number::{is_infinity, is_number};
use crate::io::sheet::{Record, Sheet};
use crate::io::{Format, ReadOptions};

/// An edge list may well have this many columns of numbers, and as many rows.
const EDGE_LIST_COLUMNS: usize = 3;
/// A wider square is a matrix, whatever is on its diagonal.
const MAX_CHANCE_SQUARE: usize = 8;

#[derive(Clone, Copy)]
pub(in crate::io) struct TableLayout {
    /// The index among the top rows of the first row of weights.
    pub(super) body: usize,
    pub(super) size: usize,
    /// The index of the row that names the columns, and the cell of its first name.
    pub(super) header: Option<(usize, usize)>,
    /// Whether each row starts with a name.
    pub(super) has_labels: bool,
    /// Whether those names only number the rows, as R and pandas do beside other names for the columns.
    pub(super) is_in_order: bool,
}

/// From the weakest to the strongest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    No,
    /// Reading it will name the fault.
    Damaged,
    TableOrEdges,
    Table,
    /// Its names may also be the first row and column of a symmetric matrix.
    NamesOrWeights,
    Named,
}

/// What the names along one side look like.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Absent,
    /// From 0 or from 1.
    Counting,
    Numbers,
    Words,
    /// One occurs twice, or is empty.
    Faulty,
}

#[allow(clippy::struct_excessive_bools, reason = "each is a fact of its own")]
struct Evidence<'a> {
    size: usize,
    /// The option `format` names a table.
    is_told: bool,
    wants_header: Option<bool>,
    top: Side,
    left: Side,
    /// The cell above the rows' names.
    corner: Option<&'a str>,
    names_agree: bool,
    /// The rows of the whole file, up to a few more than a table could have.
    rows: usize,
    /// The top rows hold as many weights as the size.
    fits: bool,
    /// Their diagonal has only zeros and gaps, or else one value throughout.
    is_hollow: bool,
    is_even: bool,
    /// The corner is like that diagonal, so that it may be a weight too.
    corner_is_even: bool,
    is_symmetric: bool,
    /// What a line just above it gives as the size, and whether that line has only the one number.
    size_line: Option<(usize, bool)>,
    has_titles: bool,
    /// A row above it could be data or a header, and would be dropped.
    drops_a_row: bool,
    /// Its header is one for an edge list.
    names_ends: bool,
    /// Its header and first row show all but one of the signs of a table.
    has_signs: bool,
}

type Rule = (fn(&Evidence<'_>) -> bool, Verdict);

/// The first that applies gives the verdict. In the examples, `/` ends a row.
const RULES: &[Rule] = &[
    // Header ruled out by the caller.
    (|it| it.wants_header == Some(false) && it.top != Side::Absent, Verdict::No),
    // Weights below the real header: the last three rows of `a,b,c / 0,5,9 / 5,0,2 / 9,2,0`.
    (|it| it.may_be_symmetric() && it.drops_a_row && it.corner != Some(""), Verdict::No),
    // Weights below their size: `3 / ,5,9 / 5,,2 / 9,2,`.
    (
        |it| it.may_be_symmetric() && it.size_line.is_some_and(|line| line.0 == it.size + 1),
        Verdict::No,
    ),
    // Edges whose names agree by chance: `a,b / b,c`, the end of a longer list, or `0 1 2 / 1 2 3 / 2 0 5`.
    (
        |it| it.may_be_edges() && (it.size == 1 || it.has_titles || it.has_weight_for_corner()),
        Verdict::No,
    ),
    // Two numbered nodes: `id,1,2 / 1,0,3 / 2,4,0`.
    (|it| it.may_be_edges(), Verdict::TableOrEdges),
    // The same names on both sides: `,a,b / a,0,3 / b,4,0`.
    (|it| it.names_agree && (it.wants_header.is_some() || !it.may_be_symmetric()), Verdict::Named),
    // Numbers beside an empty corner, which is no part of the diagonal: `,5,7 / 5,0,3 / 7,4,0`.
    (
        |it| it.names_agree && it.corner == Some("") && (it.counts() || !it.corner_is_even),
        Verdict::Named,
    ),
    // Numbering beside a corner that is unlike the diagonal: `0,1,2 / 1,,5 / 2,6,`.
    (|it| it.names_agree && it.counts() && it.is_hollow && !it.corner_is_even, Verdict::Named),
    // Names or a symmetric matrix: `,5,7 / 5,,3 / 7,3,` and `0,1,2,3 / 1,0,5,9 / ...`.
    (
        |it| it.names_agree && (it.corner == Some("") || it.has_odd_first_row()),
        Verdict::NamesOrWeights,
    ),
    // A symmetric matrix, which has a layout without names too.
    (|it| it.names_agree, Verdict::No),
    // The header of an edge list: `from,to / 0,1 / 1,0`.
    (|it| it.names_ends && !it.is_told, Verdict::No),
    // A named table with a fault: `,a,b / x,0,3 / b,4,0`.
    (|it| !it.is_plain_square() && it.has_signs, Verdict::Damaged),
    (|it| !it.is_plain_square(), Verdict::No),
    // A matrix that is cut short: `0 1 2 4 / 1 0 3 5 / 2 3 0 6`, or in doubt, `3 / 0 1 2 / 1 0 3`.
    (
        |it| it.rows != it.size && it.is_hollow && (it.is_told || it.is_wide() && it.rows > 2),
        Verdict::Damaged,
    ),
    (
        |it| it.rows != it.size && it.is_hollow && it.is_below_lone_size() && it.rows > 1,
        Verdict::TableOrEdges,
    ),
    (|it| it.rows != it.size, Verdict::No),
    // Ids on one side, or a matrix that has lost a row: `7,4,2 / 9,5,1`.
    (|it| it.has_doubtful_ids() && !it.is_told, Verdict::No),
    (|it| it.has_doubtful_ids() && it.wants_header.is_none(), Verdict::NamesOrWeights),
    // A square that cannot be chance.
    (|it| it.is_told || it.size > MAX_CHANCE_SQUARE, Verdict::Table),
    (|it| it.size < 2, Verdict::No),
    // Two signs among width, an empty diagonal, a size line, a corner and names: `a,b,c / 0,5,2 / 5,0,3 / 2,3,0`.
    (|it| it.is_wide() && (it.is_hollow || it.has_size()), Verdict::Table),
    (|it| it.is_hollow && (it.has_size() || it.corner.is_some()), Verdict::Table),
    (|it| it.is_hollow && it.has(Side::Words) && it.size > 2, Verdict::Table),
    // One sign: four rows of four, `1 5 2 / 5 1 3 / 2 3 1`, or `0 5 / 7 0`.
    (|it| it.is_wide() && !it.has_titles && it.top == Side::Absent, Verdict::TableOrEdges),
    (
        |it| it.size == EDGE_LIST_COLUMNS && it.is_even || it.is_below_lone_size(),
        Verdict::TableOrEdges,
    ),
    (
        |it| it.is_hollow && (it.size > 2 || !it.has(Side::Counting) && !it.has(Side::Numbers)),
        Verdict::TableOrEdges,
    ),
];

impl Evidence<'_> {
    fn verdict(&self) -> Verdict {
        RULES.iter().find(|(applies, _)| applies(self)).map_or(Verdict::No, |rule| rule.1)
    }

    fn has(&self, side: Side) -> bool {
        self.top == side || self.left == side
    }

    fn counts(&self) -> bool {
        self.top == Side::Counting
    }

    fn is_wide(&self) -> bool {
        self.size > EDGE_LIST_COLUMNS
    }

    fn has_size(&self) -> bool {
        self.size_line.is_some_and(|(size, _)| size == self.size)
    }

    fn is_below_lone_size(&self) -> bool {
        self.size > 2 && self.size_line == Some((self.size, true))
    }

    fn has_weight_for_corner(&self) -> bool {
        self.corner.is_some_and(|corner| is_number(corner) || is_gap(corner))
    }

    /// With its names it has no more columns than a list of edges, and a number where that has its first weight.
    fn may_be_edges(&self) -> bool {
        let is_filled = self.corner.is_some_and(|corner| !corner.is_empty());
        self.names_agree
            && is_filled
            && !self.is_told
            && (self.size == 1 || self.size == 2 && self.top != Side::Words)
    }

    fn may_be_symmetric(&self) -> bool {
        self.names_agree && self.top != Side::Words && self.has_weight_for_corner()
    }

    fn has_doubtful_ids(&self) -> bool {
        self.has(Side::Numbers) && !self.is_hollow
    }

    /// As weights, the first row would count, be the only symmetric one, or have the only loop.
    fn has_odd_first_row(&self) -> bool {
        let is_finite = self.corner.is_some_and(|corner| is_number(corner) && !is_infinity(corner));
        let is_alone = !self.is_symmetric && self.size > 2 || self.is_even && !self.corner_is_even;
        is_finite && self.top != Side::Faulty && (self.counts() || is_alone)
    }

    /// Beside a header, the rows can only be numbered.
    fn is_plain_square(&self) -> bool {
        let is_corner = |corner: &str| !is_number(corner) || self.top == Side::Words;
        let is_one_sided = self.has(Side::Absent)
            || self.left == Side::Counting && self.corner.is_none_or(is_corner);
        self.fits && is_one_sided && !self.has(Side::Faulty) && !self.drops_a_row
    }
}

impl TableLayout {
    /// The layout of a sheet that is a table, even a damaged one, and not an edge list.
    pub(in crate::io) fn find(
        sheet: &Sheet<'_>,
        options: &ReadOptions,
    ) -> Result<Option<Self>, Error> {
        let top = &sheet.top[0];
        if sheet.top.len() == 1 && top.margin > 0 && !top.texts().any(is_number) {
            return Err(
                top.error("this is the header of a table, but the file ends before its rows")
            );
        }
        let widest = sheet.top.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let labels = sheet.first_column(widest + HEADER_REACH + 2, options)?;
        let list_header = sheet.top.iter().take(HEADER_REACH).position(names_ends);
        let is_data = |row: &Record<'_>| {
            row.width > 2 && row.texts().skip(1).all(|cell| is_weight(cell, options))
        };
        let first_data = sheet.top.iter().position(is_data).unwrap_or(sheet.top.len());
        // No rule takes any other, and gathering their evidence would take longer than reading a small file.
        let is_possible = |layout: &Self| {
            let rows = labels.len() - layout.body;
            let drops_no_data =
                layout.first_row() <= first_data && sheet.top.len() - layout.body <= layout.size;
            rows == layout.size || drops_no_data || layout.has_signs(sheet, rows, options)
        };
        let judge = |layout: Self| {
            let evidence = layout.evidence(sheet, &labels[layout.body..], list_header, options);
            let is_in_order = !evidence.names_agree
                && (evidence.left == Side::Counting || layout.header.is_none());
            (evidence.verdict(), Self { is_in_order, ..layout })
        };
        let judged: Vec<(Verdict, Self)> =
            Self::all(sheet, labels.len()).filter(is_possible).map(judge).collect();
        let best = judged.iter().map(|&(verdict, _)| verdict).max().unwrap_or(Verdict::No);
        let is_wanted = |layout: &Self| {
            best != Verdict::Table || options.header != Some(true) || layout.header.is_some()
        };
        let mut left: Vec<Self> = judged
            .iter()
            .filter(|(verdict, _)| *verdict == best)
            .map(|&(_, layout)| layout)
            .collect();
        if left.iter().any(is_wanted) {
            left.retain(is_wanted);
        }
        let error =
            |layout: &Self, reason: String| Err(sheet.top[layout.first_row()].error(reason));
        match (best, &left[..]) {
            (Verdict::No, _) if options.format == Some(Format::Table) => {
                Ok(Self::all(sheet, 0).find(|layout| layout.has_labels && layout.body > sheet.first_full()))
            }
            (Verdict::No, _) | (_, []) => Ok(None),
            (Verdict::TableOrEdges, [layout @ Self { size, has_labels, .. }, ..]) => {
                let kinds = if *has_labels { format!("an edge list or a table of {size} nodes") } else { format!("a {size} x {size} matrix without names for its rows, or a list of edges") };
                error(layout, format!("this is either {kinds}; say which with the option `format`"))
            }
            (Verdict::NamesOrWeights, [layout, ..]) | (Verdict::Table, [layout, _, ..]) => error(layout,
                "these are either names or the first weights of a matrix; say with the option `header` whether they are a header".to_owned(),
            ),
            (_, [layout, ..]) => Ok(Some(*layout)),
        }
    }

    /// Every layout that starts in the top rows of a file of so many rows.
    fn all(sheet: &Sheet<'_>, row_count: usize) -> impl Iterator<Item = Self> {
        (0..sheet.top.len().min(HEADER_REACH + 1)).flat_map(move |body| {
            let (rows, layout) = (
                &sheet.top[body..],
                Self { body, size: 0, header: None, has_labels: true, is_in_order: false },
            );
            // R and files with spaces leave out the corner, and pandas may put the name of the rows below the header.
            let is_axis = body > 1 && sheet.top[body - 1].width == 1;
            let headers = body.checked_sub(1).into_iter().chain(is_axis.then(|| body - 2));
            let named = headers.flat_map(move |row| {
                let header = &sheet.top[row];
                let is_short = rows[0].cells.len() > header.cells.len();
                let layouts = [Some((1, true)), is_short.then_some((0, true)), Some((0, false))];
                layouts.into_iter().flatten().map(move |(first, has_labels)| Self {
                    size: header.width - first,
                    header: Some((row, first)),
                    has_labels,
                    ..layout
                })
            });
            // Empty cells at the end of all rows are padding, unless the square needs them.
            let width = rows.iter().map(|row| row.width).max().unwrap_or(0);
            let unnamed = [false, true].map(|has_labels| {
                let first = usize::from(has_labels);
                let size = (width - first)
                    .max(row_count.saturating_sub(body).min(rows[0].cells.len() - first));
                Self { size, has_labels, ..layout }
            });
            named.chain(unnamed).filter(|layout| layout.size > 0)
        })
    }

    fn evidence<'s>(
        self,
        sheet: &'s Sheet<'_>,
        labels: &[String],
        list_header: Option<usize>,
        options: &ReadOptions,
    ) -> Evidence<'s> {
        let (rows, titles, first) =
            (&sheet.top[self.body..], &sheet.top[..self.first_row()], usize::from(self.has_labels));
        let is_weight = |cell: &str| is_weight(cell, options);
        let cell = |from: usize, to: usize| rows[from].cell(first + to);
        let is_square = labels.len() == self.size;
        let sample = 0..rows.len().min(self.size);
        let is_like = |other: &str| {
            sample.clone().all(|node| {
                cell(node, node) == other
                    || [cell(node, node), other].iter().all(|cell| is_zero(cell))
            })
        };
        let corner =
            self.header.filter(|&(_, first)| first == 1).map(|(row, _)| sheet.top[row].cell(0));
        let names: HashSet<String> =
            self.names(sheet).filter(|_| is_square && self.has_labels).map(loose).collect();
        let size_line = size_line(titles);
        let is_data = |row: &Record<'_>| {
            row.texts().skip(1).all(is_weight) && (row.width > 2 || is_weight(row.cell(0)))
        };
        let could_head = |row: &Record<'_>| {
            (self.size..=self.size + first).contains(&row.width) || row.cell(0).is_empty()
        };
        let unexplained = &titles
            [..titles.len() - usize::from(size_line.is_some_and(|line| line.0 == self.size))];
        let nearest = unexplained.iter().rfind(|row| row.width > 1).filter(|_| {
            (self.header.is_none() || corner.is_some_and(is_number))
                && options.header != Some(false)
        });
        let fits = |row: &Record<'_>| {
            (row.width..=row.cells.len()).contains(&(first + self.size))
                && row.texts().skip(first).all(is_weight)
        };
        Evidence {
            size: self.size,
            is_told: options.format == Some(Format::Table),
            wants_header: options.header,
            top: side(self.names(sheet), options),
            left: side(labels.iter().map(String::as_str).filter(|_| self.has_labels), options),
            corner,
            names_agree: !names.is_empty()
                && labels.iter().map(|label| loose(label)).collect::<HashSet<_>>() == names,
            rows: labels.len(),
            fits: rows.len() <= self.size && rows.iter().all(fits),
            is_hollow: sample.clone().all(|node| is_blank_or_zero(cell(node, node), options)),
            is_even: is_like(cell(0, 0)),
            corner_is_even: corner.is_some_and(is_like),
            is_symmetric: sample
                .clone()
                .all(|from| (0..from).all(|to| cell(from, to) == cell(to, from))),
            size_line,
            has_titles: !titles.is_empty(),
            drops_a_row: unexplained.iter().any(|row| row.width > 1 && is_data(row))
                || unexplained.last().is_some_and(|row| row.texts().all(is_number))
                || nearest.is_some_and(could_head),
            names_ends: list_header.is_some_and(|row| row < self.body),
            has_signs: self.has_signs(sheet, labels.len(), options),
        }
    }

    fn has_signs(self, sheet: &Sheet<'_>, row_count: usize, options: &ReadOptions) -> bool {
        let (Some((header, _)), true, next) = (self.header, self.has_labels, &sheet.top[self.body])
        else {
            return false;
        };
        let has_corner = sheet.top[header].cell(0).is_empty();
        let is_named = self.names(sheet).any(|column| column == next.cell(0));
        let has_words = || !is_number(next.cell(0)) && !self.names(sheet).any(is_number);
        let has_weights = || next.texts().skip(1).all(|cell| is_weight(cell, options));
        // pandas numbers both the rows and the columns of an edge list.
        let is_list = sheet.numbers_rows(self.body) && row_count > self.size;
        let has_three = has_corner && is_named && (has_words() || has_weights())
            || (has_corner || is_named) && has_words() && has_weights();
        (2..next.cells.len()).contains(&self.size) && has_three && !is_list
    }

    /// The index among the top rows of the header, or else of the first weights.
    pub(super) fn first_row(self) -> usize {
        self.header.map_or(self.body, |(row, _)| row)
    }

    pub(super) fn names<'s>(self, sheet: &'s Sheet<'_>) -> impl Iterator<Item = &'s str> + Clone {
        self.header.into_iter().flat_map(|(row, first)| sheet.top[row].texts().skip(first))
    }
}

fn side<'a>(mut names: impl Iterator<Item = &'a str> + Clone, options: &ReadOptions) -> Side {
    let counts_from = |start: usize| {
        (start..).zip(names.clone()).all(|(number, name)| name.parse() == Ok(number))
    };
    let mut seen = HashSet::from([""]);
    match names.clone().last() {
        None => Side::Absent,
        _ if counts_from(0) || counts_from(1) => Side::Counting,
        Some(last)
            if !is_weight(last, options)
                || names.clone().count() > 2
                    && !names.clone().all(|name| is_weight(name, options)) =>
        {
            Side::Words
        }
        _ if names.all(|name| seen.insert(name)) => Side::Numbers,
        _ => Side::Faulty,
    }
}

/// A line such as `4` or `4 4`, unless it is below another number and so counts edges.
fn size_line(titles: &[Record<'_>]) -> Option<(usize, bool)> {
    let (line, above) = titles.split_last()?;
    let is_second_count = above.last().is_some_and(|row| row.texts().all(is_number));
    let is_size =
        !is_second_count && line.width <= 2 && line.texts().all(|cell| cell == line.cell(0));
    Some((line.cell(0).parse().ok().filter(|_| is_size)?, line.width == 1))
}

fn names_ends(row: &Record<'_>) -> bool {
    let names: Vec<&str> = row.texts().take(HEADER_REACH).collect();
    heading::ends(&names).iter().any(|ends| ends.likeness <= Likeness::Alike)
        || names.len() > 1
            && names.iter().any(|name| name.len() > 1 && heading::Heading::of(name).is_weight())
}
