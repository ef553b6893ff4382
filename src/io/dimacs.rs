//! The DIMACS challenge formats: `p sp` with arcs, and `p edge` with undirected edges.

use super::collector::{Cells, Collector};
use super::counts::{check_count, check_node_count, parse_count, parse_ends};
use super::input::{self, HEADER_REACH, unexpected, words};
use super::nodes::Nodes;
use super::number::is_digits;
use super::packed::{Entry, Mirror};
use super::{Format, Network, ReadOptions};
use crate::Error;
use crate::grid::text::{self, quoted};

pub(super) fn recognise(text: &str) -> bool {
    content(text).take(HEADER_REACH).any(|(_, line)| {
        matches!(words(line), Some(["p" | "P", kind, nodes, edges])
            if kind.len() > 1 && !is_digits(kind) && is_digits(nodes) && is_digits(edges))
    })
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Network, Error> {
    let mut lines = content(text);
    let (line, problem) = lines.next().unwrap_or_else(|| (input::last_line(text), ""));
    let Some(["p" | "P", kind, nodes, edges]) = words(problem) else {
        return Err(unexpected(line, "the DIMACS line \"p sp NODES EDGES\"", problem));
    };
    let (mirror, form) = match &*kind.to_ascii_lowercase() {
        "sp" => (Mirror::None, "\"a FROM TO WEIGHT\""),
        "edge" | "col" => (Mirror::Same, "\"e FROM TO [WEIGHT]\""),
        _ => {
            let reason = format!("the DIMACS problem {} is not sp, edge or col", quoted(kind));
            return Err(text::error(line, reason));
        }
    };
    let (size, promised) =
        (check_node_count(parse_count(line, nodes)?)?, parse_count(line, edges)?);

    let (mut collector, mut found) = (Collector::new(options, Cells::EdgesOnly), 0);
    for (line, edge) in lines {
        let (ends, weight) = match (mirror, words(edge)) {
            (Mirror::None, Some(["a" | "A", from, to, weight]))
            | (Mirror::Same, Some(["e" | "E", from, to, weight])) => ([from, to], weight),
            // The weights of nodes, which colouring problems have, are no part of any path.
            (Mirror::Same, _) if edge.starts_with(['n', 'N']) => continue,
            _ => match (mirror, words(edge)) {
                (Mirror::Same, Some(["e" | "E", from, to])) => ([from, to], "1"),
                _ => return Err(unexpected(line, form, edge)),
            },
        };
        let [from, to] = parse_ends(line, ends, size)?;
        collector.add(Entry { from, to, line, mirror }, weight, None)?;
        found += 1;
    }
    check_count(text, "edges", promised, found)?;
    collector.finish(Nodes::numbered(1..size + 1, Vec::new()), Format::Dimacs)
}

fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    input::content(text).filter(|(_, line)| !line.starts_with(['c', 'C']))
}
