//! The DIMACS challenge formats: `p sp` with arcs, and `p edge` with undirected edges.

use super::collector::{Collector, check_length, check_node_count, parse_count, parse_node};
use super::input::{self, HEADER_REACH, words};
use super::network::Nodes;
use super::number::is_digits;
use super::packed::{Entry, Mirror};
use super::{DecimalMark, Format, Network, ReadOptions};
use crate::Error;
use crate::grid::text::{self, quoted};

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
    let (number, line) = lines.next().unwrap_or_else(|| (input::last_line(text), ""));
    let problem = Problem::parse(number, line)?;

    let mut collector = Collector::new(options, Some(DecimalMark::Point));
    let mut found = 0;
    // The weights of nodes, which colouring problems have, are no part of any path.
    for (number, line) in
        lines.filter(|(_, line)| !(problem.undirected && line.starts_with(['n', 'N'])))
    {
        let (entry, weight) = problem.parse_edge(number, line)?;
        collector.add(entry, weight, false, |reason| text::error(number, reason))?;
        found += 1;
    }
    check_length(text, "edges", problem.edge_count, found)?;
    collector.finish(Nodes::from_one(problem.node_count), Format::Dimacs)
}

fn content(text: &str) -> impl Iterator<Item = (usize, &str)> {
    input::lines(text).filter(|(_, line)| !line.starts_with(['c', 'C']) && !input::is_comment(line))
}

impl Problem {
    fn parse(number: usize, line: &str) -> Result<Self, Error> {
        let Some(["p" | "P", kind, nodes, edges]) = words(line) else {
            return Err(input::unexpected(number, "the DIMACS line \"p sp NODES EDGES\"", line));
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

    fn parse_edge<'a>(&self, number: usize, line: &'a str) -> Result<(Entry, &'a str), Error> {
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
            .ok_or_else(|| input::unexpected(number, form, line))?;

        let node = |word: &str| {
            parse_node(word, 1, node_count).map_err(|reason| text::error(number, reason))
        };
        let mirror = if undirected { Mirror::Same } else { Mirror::None };
        Ok((Entry { from: node(from)?, to: node(to)?, line: number, mirror }, weight))
    }
}
