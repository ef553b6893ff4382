//! The DIMACS challenge formats: `p sp` with arcs, and `p edge` with undirected edges.

use super::collector::{Collector, Entry, check_length, check_node_count, parse_count, parse_node};
use super::network::Nodes;
use super::number::{Number, is_digits};
use super::text::{self, HEADER_REACH, quoted, words};
use super::{Network, ReadOptions};
use crate::Error;

/// What the line `p sp NODES EDGES` says.
struct Problem {
    undirected: bool,
    node_count: usize,
    edge_count: u128,
}

pub(super) fn recognise(text: &str) -> bool {
    content(text).take(HEADER_REACH).any(|(_, line)| {
        matches!(words(line), Some(["p" | "P", kind, nodes, edges])
            if kind.len() > 1 && !is_digits(kind) && is_digits(nodes) && is_digits(edges))
    })
}

pub(super) fn read(text: &str, options: &ReadOptions) -> Result<Network, Error> {
    let mut lines = content(text);
    let (number, line) = lines.next().unwrap_or_else(|| (text::last_line(text), ""));
    let problem = Problem::parse(number, line)?;

    let mut collector = Collector::new(options);
    let mut found = 0;
    for (number, line) in lines {
        let (entry, weight) = problem.parse_edge(number, line)?;
        collector.add_edge(entry, weight.as_ref())?;
        found += 1;
    }
    check_length(text::last_line(text), "edges", problem.edge_count, found)?;
    collector.finish(Nodes::Numbered(problem.node_count))
}

fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text::lines(text).filter(|(_, line)| !line.starts_with(['c', 'C']) && !text::is_comment(line))
}

impl Problem {
    fn parse(number: usize, line: &str) -> Result<Self, Error> {
        let Some(["p" | "P", kind, nodes, edges]) = words(line) else {
            return Err(text::unexpected(number, "the DIMACS line \"p sp NODES EDGES\"", line));
        };
        let undirected = match kind.to_ascii_lowercase().as_str() {
            "sp" => false,
            "edge" | "col" => true,
            _ => {
                let reason = format!("the DIMACS problem {} is not sp, edge or col", quoted(kind));
                return Err(text::error(number, reason));
            }
        };
        let node_count = check_node_count(parse_count(number, nodes)?)?;
        Ok(Self { undirected, node_count, edge_count: parse_count(number, edges)? })
    }

    fn parse_edge<'a>(
        &self,
        number: usize,
        line: &'a str,
    ) -> Result<(Entry, Option<Number<'a>>), Error> {
        let Self { undirected, node_count, .. } = *self;
        let fields = words(line).or_else(|| {
            let [letter, from, to] = words(line).filter(|_| undirected)?;
            Some([letter, from, to, "1"])
        });
        let (letter, form) = if undirected {
            ("e", "\"e FROM TO [WEIGHT]\"")
        } else {
            ("a", "\"a FROM TO WEIGHT\"")
        };
        let [_, from, to, weight] = fields
            .filter(|fields| fields[0].eq_ignore_ascii_case(letter))
            .ok_or_else(|| text::unexpected(number, form, line))?;

        let from = parse_node(number, from, node_count)?;
        let to = parse_node(number, to, node_count)?;
        let weight = Number::parse(weight).map_err(|reason| text::error(number, reason))?;
        Ok((Entry { from, to, line: number, undirected }, weight))
    }
}
