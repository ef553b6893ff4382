//! What an edge list says about itself above its rows: its counts, and KONECT's kind of graph.

use crate::Error;
use crate::grid::text;
use crate::io::collector::{check_length, check_node_count, parse_node};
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
    nodes: Option<u128>,
    edges: Option<u128>,
}

impl Declared {
    /// So many of the top rows hold counts, as programming contests write them.
    pub(super) fn find(sheet: &Sheet<'_>, count_rows: usize) -> Self {
        let mut numbers = sheet.top[..count_rows]
            .iter()
            .flat_map(Record::texts)
            .map(|count| count.parse().unwrap_or(u128::MAX));
        let counts = numbers.next().map(|nodes| Counts {
            line: sheet.top[0].line,
            nodes: Some(nodes),
            edges: numbers.next(),
        });
        let mut declared = Self { counts, ..Self::default() };
        for (line, comment) in sheet.preamble() {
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
                    declared.counts =
                        Some(Counts { line, nodes: nodes.parse().ok(), edges: edges.parse().ok() });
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
        let Some(Counts { line, nodes, edges }) = self.counts else { return Ok(None) };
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
