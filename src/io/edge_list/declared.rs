//! What an edge list says about itself above its rows: its direction and its counts.

use crate::Error;
use crate::grid::text;
use crate::io::ReadOptions;
use crate::io::collector::{check_length, check_node_count, parse_node};
use crate::io::heading::has;
use crate::io::input::COMMENT_MARKS;
use crate::io::names::NameList;
use crate::io::network::Nodes;
use crate::io::number::is_digits;
use crate::io::sheet::{Record, Sheet};
use crate::support::lists::id;
use crate::support::memory;

#[derive(Default)]
pub(super) struct Declared {
    pub(super) is_undirected: bool,
    /// Whether the two columns number their nodes apart.
    pub(super) is_bipartite: bool,
    /// For KONECT, whether the third column is a weight. Its fourth is a time.
    pub(super) is_weighted: Option<bool>,
    pub(super) counts: Option<Counts>,
}

#[derive(Clone, Copy)]
pub(super) struct Counts {
    pub(super) line: usize,
    /// The top rows that they take up.
    pub(super) rows: usize,
    nodes: Option<u128>,
    edges: Option<u128>,
}

impl Declared {
    pub(super) fn find(sheet: &Sheet<'_>, options: &ReadOptions) -> Self {
        let mut declared = Self { counts: contest_counts(sheet, options), ..Self::default() };
        for (line, comment) in sheet.preamble() {
            declared.is_undirected |= says_undirected(comment);
            let lower = comment.trim_start_matches(COMMENT_MARKS).to_lowercase();
            match lower
                .split(|symbol: char| !symbol.is_alphanumeric())
                .filter(|word| !word.is_empty())
                .take(4)
                .collect::<Vec<_>>()[..]
            {
                [kind @ ("sym" | "asym" | "bip"), ref weights @ ..]
                    if comment.starts_with('%') && weights.len() < 3 =>
                {
                    (declared.is_undirected, declared.is_bipartite) =
                        (kind != "asym", kind == "bip");
                    declared.is_weighted = Some(weights.first() != Some(&"unweighted"));
                }
                [edges, nodes, _] if declared.is_weighted.is_some() && is_digits(edges) => {
                    declared.counts = Some(Counts {
                        line,
                        rows: 0,
                        nodes: nodes.parse().ok(),
                        edges: edges.parse().ok(),
                    });
                }
                _ => {}
            }
        }
        declared
    }

    /// Checks the counts. If the nodes are numbers, those without an edge are nodes too.
    pub(super) fn number_nodes(
        &self,
        sheet: &Sheet<'_>,
        names: &NameList,
        rows: usize,
        line_of: impl Fn(usize) -> usize,
    ) -> Result<Option<Nodes>, Error> {
        let Some(Counts { line, nodes, edges, .. }) = self.counts else { return Ok(None) };
        if let Some(edges) = edges {
            check_length(sheet.text, "edges", edges, rows as u128)?;
        }
        // A lone count that fits the rows may be that of the edges, so it adds no nodes.
        let nodes = nodes.filter(|&nodes| edges.is_some() || nodes != rows as u128);
        let Some(count) = nodes.filter(|_| !self.is_bipartite).map(check_node_count).transpose()?
        else {
            return Ok(None);
        };
        if !names.iter().all(is_digits) {
            return check_length(
                sheet.text,
                "nodes",
                count as u128,
                names.len().max(count) as u128,
            )
            .map(|()| None);
        }
        let first = usize::from(!names.iter().any(|name| name.parse() == Ok(0)));
        let mut renumbered = memory::with_capacity(names.len())?;
        for (node, name) in names.iter().enumerate() {
            renumbered.push(id(parse_node(name, first, count)
                .map_err(|reason| text::error(line_of(node), format!("{reason}, as counted on line {line}; if that is an edge, say so with the option `header`")))?));
        }
        Ok(Some(Nodes::Numbered { first, count, renumbered: Some(renumbered) }))
    }
}

/// Whether a comment calls the graph undirected, and has no word that might take that back.
pub(in crate::io) fn says_undirected(comment: &str) -> bool {
    let words = || comment.split(|symbol: char| !symbol.is_alphanumeric());
    let mut before = words().take_while(|word| !word.eq_ignore_ascii_case("undirected"));
    words().any(|word| word.eq_ignore_ascii_case("undirected"))
        && before.all(|word| has(" this the an is graph network type weighted unweighted", word))
        && !words().any(|word| has("no false", word))
}

/// The counts of nodes and edges, as programming contests write them: on one line, or on two.
fn contest_counts(sheet: &Sheet<'_>, options: &ReadOptions) -> Option<Counts> {
    let count = |row: &Record<'_>, column: usize| {
        row.cell(column).parse::<u128>().ok().filter(|_| row.texts().all(is_digits))
    };
    let ([top, next, ..], false) = (&sheet.top[..], options.header == Some(false)) else {
        return None;
    };
    let (line, nodes) = (top.line, Some(count(top, 0)?));
    let holds_all = |row: &Record<'_>| {
        (0..2).all(|end| row.cell(end).parse().is_ok_and(|node| Some(node) <= nodes))
    };
    let counts_names = || {
        let below = &sheet.top[1..];
        nodes > Some(1)
            && (!sheet.is_whole || count(top, 1) == Some(below.len() as u128))
            && !below.iter().flat_map(Record::texts).any(is_digits)
    };
    match (top.width, next.width) {
        (1, 1) => Some(Counts { line, rows: 2, nodes, edges: Some(count(next, 0)?) }),
        // Above a header, a number is a title.
        (1, _) => Some(Counts { line, rows: 1, nodes, edges: None })
            .filter(|_| next.texts().any(crate::io::number::is_number)),
        (own, below)
            if own == 2 && (below > 2 || counts_names())
                || options.header == Some(true)
                    && sheet.top[1..].iter().all(holds_all)
                    && top.cell(0) != "0" =>
        {
            Some(Counts { line, rows: 1, nodes, edges: count(top, 1) })
        }
        _ => None,
    }
}
