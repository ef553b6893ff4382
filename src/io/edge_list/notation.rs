//! Refuses ways of writing an edge, such as `1 -> 2` and `(1, 2)`, whose punctuation would end up
//! in the names of nodes.

use super::Header;
use crate::Error;
use crate::grid::text::quoted;
use crate::io::input::HEADER_REACH;
use crate::io::number::is_number;
use crate::io::sheet::Record;

const TWO_SEPARATORS: &str = "the cells seem to have separators of two kinds; use one, and name it \
    with the option `separator`, or confirm these names with the option `columns`";
const ARROW: &str = "an arrow or dash would be read as a node's name; remove it, or choose the \
    columns around it with the option `columns`, and for edges that lead both ways add the option \
    `undirected`";

pub(super) fn check(header: &Header<'_>) -> Result<(), Error> {
    let (rows, is_spaced) = (header.edges(), header.sheet.is_spaced());
    let (is_bare, has_chosen) = (header.names.is_empty(), header.sheet.options.columns.is_some());
    if is_bare && !has_chosen && rows.len() > 1 && have_two_separators(rows, is_spaced) {
        return Err(rows[0].error(TWO_SEPARATORS));
    }
    let is_link =
        |cell: &str| !cell.is_empty() && cell.chars().all(|it| "<->=~:|–—←→↔".contains(it));
    let has_arrow = |cell: &str| ["->", "<-", "--", "=>", "→"].iter().any(|it| cell.contains(it));
    let opened = |cell: &str| cell.matches(['(', '[', '{']).count();
    let closed = |cell: &str| cell.matches([')', ']', '}']).count();
    for row in rows.iter().take(HEADER_REACH) {
        let stands_between = row.width > 2 && is_link(row.cell(1)) && (is_bare || is_spaced);
        if !has_chosen && (stands_between || is_bare && row.texts().take(2).any(has_arrow)) {
            return Err(row.error(ARROW));
        }
        let opens = (is_bare || !has_chosen) && opened(row.cell(0)) > closed(row.cell(0));
        if opens && row.texts().any(|cell| opened(cell) < closed(cell)) {
            return Err(row.error(format!(
                "the bracket in {} closes in another column; remove brackets around an edge, and \
                 put quotes around a name that holds the separator",
                quoted(row.cell(0))
            )));
        }
    }
    Ok(())
}

fn have_two_separators(rows: &[Record<'_>], is_spaced: bool) -> bool {
    // `A-B 5`.
    let joins_ends = |row: &Record<'_>| {
        row.width == 2
            && row.cell(0).contains('-')
            && !is_number(row.cell(0))
            && is_number(row.cell(1))
    };
    // `A B: 5` and `New York|Troy|5`.
    let splits_names = |row: &Record<'_>| {
        row.width > 1 && row.texts().take(2).any(|cell| cell.ends_with(':') || cell.contains('|'))
    };
    // `A,B 5`, where some row starts with `B`.
    let holds_weight = |row: &Record<'_>| {
        let last_word = row.cell(1).rsplit_once(' ').map(|(_, last)| last);
        row.width == 2 && !row.cell(0).contains(' ') && last_word.is_some_and(is_number)
    };
    let is_node = |name: &str| rows.iter().any(|row| row.cell(0) == name);
    let mut first_words = rows.iter().filter_map(|row| row.cell(1).split(' ').next());
    is_spaced && (rows.iter().all(joins_ends) || rows.iter().all(splits_names))
        || rows.iter().all(holds_weight) && first_words.any(is_node)
}
