//! What an edge list says about itself above its rows: its counts, its direction, and the kind of
//! graph that KONECT names in a comment such as `% sym unweighted`.

use super::Header;
use crate::Error;
use crate::grid::text;
use crate::io::counts::{check_count, check_node_count, parse_node};
use crate::io::names::NameList;
use crate::io::nodes::Nodes;
use crate::io::number::is_digits;
use crate::io::sheet::Record;
use crate::io::{direction, heading};
use crate::support::lists::id;
use crate::support::memory;

#[derive(Default)]
pub(super) struct Declared {
    pub(super) is_undirected: bool,
    /// Whether the same number means one node in the first column and another in the second.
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
    pub(super) fn find(header: &Header<'_>) -> Result<Self, Error> {
        let (sheet, line) = (header.sheet, header.sheet.top[0].line);
        let cells = sheet.top[..header.count_rows].iter().flat_map(Record::texts);
        let mut numbers = cells.map(|count| count.parse().unwrap_or(u128::MAX));
        let (nodes, edges) = (numbers.next(), numbers.next());
        let mut found =
            Self { counts: nodes.map(|_| Counts { line, nodes, edges }), ..Self::default() };
        for (line, comment) in sheet.preamble() {
            let (lower, is_konect) = (comment.to_lowercase(), comment.starts_with('%'));
            match heading::pieces(&lower).take(4).collect::<Vec<_>>()[..] {
                [kind @ ("sym" | "asym" | "bip"), ref rest @ ..] if is_konect && rest.len() < 3 => {
                    (found.is_undirected, found.is_bipartite) = (kind != "asym", kind == "bip");
                    found.is_weighted = Some(rest.first() != Some(&"unweighted"));
                }
                [edges, nodes, _] if found.is_weighted.is_some() && is_digits(edges) => {
                    let (nodes, edges) = (nodes.parse().ok(), edges.parse().ok());
                    found.counts = Some(Counts { line, nodes, edges });
                }
                _ => {}
            }
        }
        let first_edge = header.edges().first().map_or(header.line, |row| row.line);
        found.is_undirected |= direction::is_undirected(sheet, header.line, first_edge)?;
        Ok(found)
    }

    /// Checks any counts against the `names` and `rows` of the text. If the nodes are counted and
    /// their names are numbers, it returns them all, also those without an edge.
    pub(super) fn number_nodes(
        &self,
        text: &str,
        names: &NameList,
        rows: usize,
        line_of: impl Fn(usize) -> usize,
    ) -> Result<Option<Nodes>, Error> {
        let Some(Counts { line, nodes, edges }) = self.counts else { return Ok(None) };
        edges.map_or(Ok(()), |edges| check_count(text, "edges", edges, rows))?;
        // A lone count that fits the rows may be that of the edges, so it adds no nodes.
        let nodes = nodes.filter(|&nodes| edges.is_some() || nodes != rows as u128);
        let Some(nodes) = nodes.filter(|_| !self.is_bipartite) else { return Ok(None) };
        let count = check_node_count(nodes)?;
        if !names.iter().all(is_digits) {
            return check_count(text, "nodes", nodes, names.len().max(count)).map(|()| None);
        }
        let first = usize::from(!names.iter().any(|name| name.parse() == Ok(0)));
        let mut renumbered = memory::with_capacity(names.len())?;
        for (node, name) in names.iter().enumerate() {
            let number = parse_node(name, first..first + count).map_err(|reason| {
                let advice = "if that is an edge, say so with the option `header`";
                text::error(line_of(node), format!("{reason}, as counted on line {line}; {advice}"))
            })?;
            renumbered.push(id(number));
        }
        Ok(Some(Nodes::numbered(first..first + count, renumbered)))
    }
}
