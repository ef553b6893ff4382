//! Refuses lines that may mean something other than what they would be read as.

use super::{Columns, Header};
use crate::io::number::is_number;
use crate::io::sheet::{Row, Sheet};
use crate::io::text::{self, COMMENT_MARKS, quoted};
use crate::{Error, Labels};

/// Refuses `1 -> 2` and `(1, 2)`, whose punctuation would end up in the names of nodes.
pub(super) fn check_notation(
    sheet: &Sheet,
    header: &Header<'_>,
    chosen: bool,
) -> Result<(), Error> {
    let is_bare = header.names.is_empty();
    let is_link =
        |cell: &str| !cell.is_empty() && cell.chars().all(|symbol| "<->=~:|–—←→↔".contains(symbol));
    let holds_arrow = |cell: &str| ["->", "<-", "--", "=>", "→"].iter().any(|a| cell.contains(a));
    for row in sheet.rows_from(header.body) {
        let (first, second) = (row.cell(0), row.cell(1));
        let stands_between = row.width() > 2 && header.names.get(1).is_none_or(|n| !is_link(n));
        let has_arrow = stands_between && is_link(second) && (is_bare || sheet.is_spaced())
            || is_bare && (holds_arrow(first) || holds_arrow(second));
        if has_arrow && !chosen {
            return Err(row.error(
                "an arrow or dash would be read as a node's name; remove it, or choose the columns \
                 around it with the option `columns`, and for edges that lead both ways add the \
                 option `undirected`",
            ));
        }
        if (is_bare || !chosen) && is_bracketed(row) {
            return Err(row.error(format!(
                "the bracket in {} closes in another column; remove brackets around an edge, and \
                 put quotes around a name that holds the separator",
                quoted(first)
            )));
        }
    }
    Ok(())
}

fn is_bracketed(row: Row<'_>) -> bool {
    let balance = |cell: &str| {
        cell.matches(['(', '[', '{']).count().cmp(&cell.matches([')', ']', '}']).count())
    };
    balance(row.cell(0)).is_gt() && row.cells().any(|cell| balance(cell).is_lt())
}

/// Refuses to skip a line as a comment if it may be an edge from a node such as `#N/A`.
pub(super) fn check_comments(
    sheet: &Sheet,
    header: &Header<'_>,
    columns: &Columns,
    nodes: &Labels<String>,
) -> Result<(), Error> {
    let is_node = |name: &str| nodes.find(name).is_some();
    let are_numbered = nodes.iter().all(|name| is_number(name));
    for (line, comment) in sheet.comments() {
        let cells: Vec<&str> = sheet.split(comment).collect();
        let cell = |column: usize| cells.get(column).copied().unwrap_or_default();
        let could_be_number =
            |column: usize| is_number(cell(column)) || cell(column).starts_with('#');
        let is_comment = comment.trim_start_matches(COMMENT_MARKS).starts_with(' ')
            || sheet.is_spaced() && cell(0).trim_start_matches(COMMENT_MARKS).is_empty()
            || !header.names.is_empty() && line <= header.line
            // An edge that was commented out, as in `#Bern,Basel,95`.
            || columns.from.min(columns.to) == 0 && is_node(&cell(0)[1..]);
        let is_edge = cells.iter().skip(header.width).all(|cell| cell.is_empty())
            && [columns.from, columns.to].iter().all(|&end| !cell(end).is_empty())
            && match columns.weight {
                Some(weight) => could_be_number(weight),
                None => !are_numbered || could_be_number(columns.from.max(columns.to)),
            };
        if is_node(cell(0)) || is_edge && !is_comment {
            let reason = format!(
                "this is either a comment or an edge that starts with {}; put a name in quotes, \
                 and start a comment with \"# \"",
                quoted(cell(0))
            );
            return Err(text::error(line, reason));
        }
    }
    Ok(())
}
