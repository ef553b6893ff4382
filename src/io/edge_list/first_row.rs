//! Decides whether an edge list starts with an edge, a header or counts.
//!
//! The rules are applied to the top rows, and again once the whole file has been read by that verdict.

use super::Tally;
use super::columns::Columns;
use super::header::{Header, could_name_column};
use crate::io::ReadOptions;
use crate::io::heading;
use crate::io::names::Interner;
use crate::io::number::{is_digits, is_number};
use crate::io::sheet::{Record, Sheet};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum FirstRow {
    Edge,
    Header,
    /// Of the nodes and perhaps the edges, on so many rows.
    Counts(usize),
    HeaderOrEdge,
    CountsOrEdge,
}

pub(super) struct Evidence<'a> {
    pub(super) sheet: &'a Sheet<'a>,
    pub(super) options: &'a ReadOptions,
    /// Whether a row or a comment has names that are sure to be those of columns.
    pub(super) has_names: bool,
    pub(super) whole: Option<Whole<'a>>,
}

/// What reading all rows has shown.
#[derive(Clone, Copy)]
pub(super) struct Whole<'a> {
    pub(super) header: &'a Header,
    pub(super) columns: &'a Columns,
    pub(super) nodes: &'a Interner,
    pub(super) tally: &'a Tally,
}

type Rule = (fn(&Evidence<'_>) -> bool, FirstRow);

/// The first that applies gives the verdict. If none does, it is an edge.
const RULES: &[Rule] = &[
    (|it| it.options.header == Some(false), FirstRow::Edge),
    (two_lone_numbers, FirstRow::Counts(2)),
    (lone_number_above_numbers, FirstRow::Counts(1)),
    (two_numbers_unlike_the_rows, FirstRow::Counts(1)),
    (told_of_header_that_counts_the_nodes, FirstRow::Counts(1)),
    (header_names_occur_as_nodes, FirstRow::HeaderOrEdge),
    (|it| it.has_names || it.options.header.is_some(), FirstRow::Header),
    (text_above_numbers, FirstRow::HeaderOrEdge),
    // `3 4` above four edges is no edge, as there is no node 4. `4 3` above three may be one.
    (
        |it| {
            it.counts().is_some_and(|(nodes, edges, below)| {
                edges == below && edges > nodes && it.first().width == 2
            })
        },
        FirstRow::Counts(1),
    ),
    (
        |it| {
            it.counts().is_some_and(|(nodes, edges, below)| {
                edges == below || it.first().width == 2 && edges > nodes.min(below)
            })
        },
        FirstRow::CountsOrEdge,
    ),
    (numbers_its_columns, FirstRow::HeaderOrEdge),
    (names_never_recur, FirstRow::HeaderOrEdge),
];

impl Evidence<'_> {
    pub(super) fn verdict(&self) -> FirstRow {
        RULES.iter().find(|(applies, _)| applies(self)).map_or(FirstRow::Edge, |rule| rule.1)
    }

    /// The first row that has all columns.
    fn first(&self) -> &Record<'_> {
        &self.sheet.top[self.sheet.first_full()]
    }

    /// The top row if it has only whole numbers, with the first of those and the rows below.
    fn numbers(&self) -> Option<(&Record<'_>, u128, &[Record<'_>])> {
        let (top, below @ [_, ..]) = self.sheet.top.split_first()? else { return None };
        Some((top, top.cell(0).parse().ok().filter(|_| top.texts().all(is_digits))?, below))
    }

    /// What the whole file shows, if it was read as several edges and nothing else, and the ends of the first.
    fn as_edges(&self) -> Option<(Whole<'_>, [&str; 2])> {
        let whole = self.whole.filter(|whole| whole.header.body == 0 && whole.tally.rows > 1)?;
        Some((whole, whole.columns.ends.map(|end| self.sheet.top[0].cell(end))))
    }

    /// The first edge as counts of nodes and edges, if no node is past that count, and the rows below it.
    fn counts(&self) -> Option<(usize, usize, usize)> {
        let (Whole { nodes, tally, .. }, ends) = self.as_edges()?;
        let (count, edges) = (ends[0].parse().ok()?, ends[1].parse().ok()?);
        // Node 1 is the count of edges, unless another row has it too.
        let is_counted = |(node, name): (usize, &str)| {
            node == 1 && !tally.recurs[1] || name.parse().is_ok_and(|number: usize| number <= count)
        };
        nodes.list.iter().enumerate().all(is_counted).then_some((count, edges, tally.rows - 1))
    }
}

fn two_lone_numbers(it: &Evidence<'_>) -> bool {
    it.numbers().is_some_and(|(top, _, below)| {
        top.width == 1 && below[0].width == 1 && is_digits(below[0].cell(0))
    })
}

/// Above a header, a number is a title.
fn lone_number_above_numbers(it: &Evidence<'_>) -> bool {
    it.numbers().is_some_and(|(top, _, below)| {
        top.width == 1 && below[0].width > 1 && below[0].texts().any(is_number)
    })
}

/// The rows have weights, or else only names and as many as it says.
fn two_numbers_unlike_the_rows(it: &Evidence<'_>) -> bool {
    let Some((top @ Record { width: 2, .. }, nodes, below)) = it.numbers() else { return false };
    let is_count = nodes > 1 && (!it.sheet.is_whole || top.cell(1).parse() == Ok(below.len()));
    below[0].width > 2 || is_count && !below.iter().flat_map(Record::texts).any(is_digits)
}

fn told_of_header_that_counts_the_nodes(it: &Evidence<'_>) -> bool {
    let Some((top, nodes @ 1.., below)) = it.numbers() else { return false };
    let is_counted = |row: &Record<'_>| {
        (0..2).all(|end| row.cell(end).parse().is_ok_and(|node: u128| node <= nodes))
    };
    it.options.header == Some(true) && top.width > 1 && below.iter().all(is_counted)
}

/// With a weight in that row, or with names from the caller, it could not be an edge.
fn header_names_occur_as_nodes(it: &Evidence<'_>) -> bool {
    let Some(Whole { header, columns, nodes, .. }) = it.whole else { return false };
    let is_left_open = it.options.header.is_none() && it.options.columns.is_none();
    let occurs =
        |&end: &usize| header.names.get(end).is_some_and(|name| nodes.find(name).is_some());
    is_left_open && header.body > 0 && columns.weight.is_none() && columns.ends.iter().any(occurs)
}

/// Where an edge has its weight, or in place of ends that nothing links to. Names for ends count too, and so
/// do the numbers of the columns.
fn text_above_numbers(it: &Evidence<'_>) -> bool {
    let (row, body) = (it.first(), it.sheet.first_full() + 1);
    let (names, below): (Vec<&str>, _) = (row.texts().collect(), &it.sheet.top[body..]);
    let is_odd = |column: usize| {
        !row.cell(column).is_empty()
            && could_name_column(row.cell(column))
            && it.sheet.holds_numbers(column, body)
    };
    let is_linked = below
        .iter()
        .flat_map(|edge| edge.texts().take(2))
        .any(|end| names.iter().take(2).any(|&own| own == end));
    let names_ends =
        names.iter().all(|name| could_name_column(name)) && !heading::ends(&names).is_empty();
    let is_all_numbers =
        it.sheet.is_spaced() && below.iter().flat_map(Record::texts).all(is_number);
    let is_numbering =
        (0..).zip(&names).all(|(column, name)| name.parse() == Ok(column)) && !is_all_numbers;
    !below.is_empty()
        && ((2..row.width).any(is_odd)
            || !is_linked && (0..2).any(is_odd)
            || row.width > 2 && (names_ends || is_numbering))
}

/// pandas calls two columns without names `0,1`.
fn numbers_its_columns(it: &Evidence<'_>) -> bool {
    let Some((Whole { header, tally, .. }, ["0", "1"])) = it.as_edges() else { return false };
    header.width == 2 && !it.sheet.is_spaced() && (tally.recurs == [false; 2] || tally.is_repeated)
}

/// While other names do, or while these are like the names of columns.
fn names_never_recur(it: &Evidence<'_>) -> bool {
    let Some((Whole { columns, nodes, tally, .. }, ends)) = it.as_edges() else { return false };
    let (first, second) = (&it.sheet.top[0], &it.sheet.top[1]);
    let others_recur = 2 * tally.rows > nodes.list.len()
        && columns.weight.is_none_or(|column| first.cell(column) == "0");
    let is_telling = first.texts().any(heading::may_name_nodes)
        || !heading::ends(&ends).is_empty() && second.cell(0).len() > ends[0].len();
    tally.recurs == [false; 2]
        && ends.into_iter().all(could_name_column)
        && (others_recur || is_telling)
}
