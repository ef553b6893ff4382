//! Decides whether an edge list starts with an edge, a header or counts.
//!
//! [`find_header`] decides from the top rows. [`turns_out_to_be_counts`] and [`check_titles`] check
//! that against the whole file.

use super::header::could_name_column;
use super::{Columns, Header, Reader};
use crate::Error;
use crate::io::heading;
use crate::io::number::{is_digits, is_number};
use crate::io::sheet::{Record, Sheet};

pub(super) fn find_header<'a>(sheet: &'a Sheet<'a>) -> Result<Header<'a>, Error> {
    if sheet.options.header == Some(false) {
        return Ok(Header::none(sheet, 0));
    }
    match (Header::named(sheet), count_rows(sheet)) {
        (Ok(Some(header)), count_rows @ 1..) if header.body > count_rows => {
            Ok(Header { count_rows, ..header })
        }
        (_, count_rows @ 1..) => Ok(Header::none(sheet, count_rows)),
        (Ok(None), _) if sheet.options.header.is_some() => {
            Ok(Header::at(sheet, sheet.first_full()))
        }
        (Ok(None), _) if looks_like_header(sheet) => Err(header_or_edge(&Header::none(sheet, 0))),
        (named, _) => Ok(named?.unwrap_or_else(|| Header::none(sheet, 0))),
    }
}

/// How many rows at the top count the nodes and edges, as in programming contests: 0, 1 or 2.
fn count_rows(sheet: &Sheet<'_>) -> usize {
    let [top, below @ ..] = &sheet.top[..] else { return 0 };
    let (Some(next), Ok(nodes)) = (below.first(), top.cell(0).parse::<u128>()) else { return 0 };
    let is_node = |cell: &str| cell.parse().is_ok_and(|node: u128| node <= nodes);
    let counts_edges = !sheet.is_whole || top.cell(1).parse() == Ok(below.len());
    let has_only_names = !below.iter().flat_map(Record::texts).any(is_digits);
    let counts_nodes = nodes > 0 && (0..2).all(|end| sheet.column(end, 1).all(is_node));
    match (top.width, next.width) {
        _ if !top.texts().all(is_digits) => 0,
        // `5 / 3 / ...`, where `/` ends a row.
        (1, 1) => 2 * usize::from(is_digits(next.cell(0))),
        // `5 / 1 2`. Above a header, a lone number is a title.
        (1, _) => usize::from(next.texts().any(is_number)),
        // `5 3 / 1 2 7` and `5 1 / a b`.
        (2, width) if width > 2 || nodes > 1 && counts_edges && has_only_names => 1,
        // The caller says that there is a header, and no node is past its first number.
        _ => usize::from(sheet.options.header == Some(true) && counts_nodes),
    }
}

/// Whether the first full row is unlike the edges below it, though its names are not the usual ones.
fn looks_like_header(sheet: &Sheet<'_>) -> bool {
    let body = sheet.first_full() + 1;
    let (row, below) = (&sheet.top[body - 1], &sheet.top[body..]);
    let names: Vec<&str> = row.texts().collect();
    let is_text_above_numbers = |column: usize| {
        let name = row.cell(column);
        !name.is_empty() && could_name_column(name) && sheet.holds_numbers(column, body)
    };
    let mut later_ends = below.iter().flat_map(|edge| edge.texts().take(2));
    let is_linked = later_ends.any(|end| names.iter().take(2).any(|&own| own == end));
    let names_ends = row.texts().all(could_name_column) && !heading::ends(&names).is_empty();
    // pandas calls columns without names `0,1,2`. Between spaces and above numbers, that is an edge.
    let is_numbering = (0..).zip(&names).all(|(column, name)| name.parse() == Ok(column))
        && !(sheet.is_spaced() && below.iter().flat_map(Record::texts).all(is_number));
    // An end that a later edge has too is a node, whatever stands below it.
    let has_text = (if is_linked { 2 } else { 0 }..row.width).any(is_text_above_numbers);
    !below.is_empty() && (has_text || row.width > 2 && (names_ends || is_numbering))
}

/// Whether the whole file shows that the first row, which was read as an edge, counts the nodes and
/// edges. Fails if it puts the reading of the first row in doubt.
pub(super) fn turns_out_to_be_counts(reader: &Reader<'_>) -> Result<bool, Error> {
    let Reader { header, columns, tally, .. } = reader;
    // The caller has decided, or else the counts will be checked against the rows.
    if header.sheet.options.header.is_some() || reader.declared.counts.is_some() {
        return Ok(false);
    }
    let ends = columns.ends.map(|end| header.sheet.top[0].cell(end));
    let is_edge = header.names.is_empty() && tally.rows > 1;
    let (is_pair, below) = (header.width == 2, tally.rows.saturating_sub(1));
    match as_counts(reader, ends).filter(|_| is_edge) {
        // `3 4` above four edges is no edge, as there is no node 4. `4 3` above three may be one.
        Some([nodes @ (1..), edges]) if is_pair && edges == below && edges > nodes => Ok(true),
        Some([nodes, edges]) if edges == below || is_pair && edges > nodes.min(below) => {
            Err(ask(header, "an edge or the counts of nodes and edges"))
        }
        _ if names_occur_as_nodes(reader) || is_edge && may_be_names(reader, ends) => {
            Err(header_or_edge(header))
        }
        _ => Ok(false),
    }
}

/// The ends of the first edge as counts of nodes and edges, if no other node is past that count.
fn as_counts(reader: &Reader<'_>, ends: [&str; 2]) -> Option<[usize; 2]> {
    let (nodes, edges) = (ends[0].parse().ok()?, ends[1].parse().ok()?);
    // The second name is the count of edges, and is a node only if another row has it too.
    let is_counted = |(index, name): (usize, &str)| {
        index == 1 && !reader.tally.recurs[1] || name.parse().is_ok_and(|node: usize| node <= nodes)
    };
    reader.names.list.iter().enumerate().all(is_counted).then_some([nodes, edges])
}

/// Whether a header such as `start,end` could be an edge, since one of its names is also a node. It
/// could not if it names a weight, or if the caller chose the columns.
fn names_occur_as_nodes(Reader { header, columns, names, .. }: &Reader<'_>) -> bool {
    let occurs = |end: usize| header.names.get(end).is_some_and(|name| names.find(name).is_some());
    let has_weight = columns.weight.is_some() || columns.has_dictionaries;
    let could_be_edge = !has_weight && header.sheet.options.columns.is_none();
    could_be_edge && header.body > 0 && columns.ends.into_iter().any(occurs)
}

/// Whether the `ends` of the first edge could be names of columns. Mostly that is because they never
/// occur again, while other names do or while they sound like such names.
fn may_be_names(reader: &Reader<'_>, ends: [&str; 2]) -> bool {
    let Reader { header, columns, names, tally, .. } = reader;
    let (top, never_recur) = (&header.sheet.top, tally.recurs == [false; 2]);
    // pandas calls two columns without names `0,1`.
    if ends == ["0", "1"] {
        let is_csv_pair = header.width == 2 && !header.sheet.is_spaced();
        return is_csv_pair && (never_recur || tally.is_repeated);
    }
    let others_recur = 2 * tally.rows > names.list.len()
        && columns.weight.is_none_or(|column| top[0].cell(column) == "0")
        && !columns.has_dictionaries;
    let is_longer = |next: &Record<'_>| next.cell(0).len() > ends[0].len();
    let is_telling = top[0].texts().any(heading::may_name_nodes)
        || !heading::ends(&ends).is_empty() && top.get(1).is_some_and(is_longer);
    never_recur && ends.into_iter().all(could_name_column) && (others_recur || is_telling)
}

/// Refuses to skip a row above the header that could be an edge, as in a file that was sorted.
pub(super) fn check_titles(header: &Header<'_>, columns: &Columns) -> Result<(), Error> {
    let titles = &header.sheet.top[..header.body.saturating_sub(1)];
    let Some(last) = titles.last().filter(|_| !header.names.is_empty()) else { return Ok(()) };
    let is_edge = |row: &Record<'_>| {
        row.width == header.width
            && columns.ends.iter().all(|&end| !row.cell(end).is_empty())
            && columns.weight.is_none_or(|column| is_number(row.cell(column)))
    };
    // A blank line below them marks titles, unless there are several and all look like edges.
    let line = header.line;
    let is_set_apart = last.line + 1 < line && (titles.len() == 1 || !titles.iter().all(is_edge));
    let Some(row) = titles.iter().find(|row| !is_set_apart && is_edge(row)) else { return Ok(()) };
    Err(row.error(format!(
        "this is either an edge or a title above the header on line {line}; start a title with #, \
         or put a header on the first line"
    )))
}

fn header_or_edge(header: &Header<'_>) -> Error {
    ask(header, &format!("a header or an edge: {}", header.list()))
}

fn ask(header: &Header<'_>, choice: &str) -> Error {
    let advice = "say with the option `header` whether it is a header";
    header.error(format!("this is either {choice}; {advice}"))
}
