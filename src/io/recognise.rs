//! Tells a file's format from its first lines and its extension, and names those that are not read.

use super::heading::has;
use super::input::{self, HEADER_REACH, words};
use super::number::is_digits;
use super::{Format, dimacs, graphml, matrix_market};
use crate::Error;
use crate::grid::text;

/// The format that a file declares. Tables and most edge lists declare none.
pub(super) fn format(text: &str, extension: &str) -> Option<Format> {
    let first = input::content(text).next().map_or("", |(_, line)| line);
    let is_konect = ["% sym ", "% asym ", "% bip "].iter().any(|kind| text.starts_with(kind));
    match extension {
        // Only a table starts with an empty corner, whatever its names look like.
        _ if first.starts_with(',') => None,
        _ if matrix_market::find_banner(text).is_some() => Some(Format::MatrixMarket),
        _ if dimacs::recognise(text) => Some(Format::Dimacs),
        // Without their first lines these two would be read as the edge list of another graph.
        "mtx" => Some(Format::MatrixMarket),
        "gr" => Some(Format::Dimacs),
        _ if is_konect => Some(Format::EdgeList),
        _ => (first.starts_with('<') && graphml::recognise(text)).then_some(Format::GraphMl),
    }
}

/// Refuses by name the formats that are not read, and that could pass for an edge list.
pub(super) fn refuse_other_formats(text: &str, extension: &str) -> Result<(), Error> {
    let (numbers, top): (Vec<usize>, Vec<&str>) = input::content(text).take(HEADER_REACH).unzip();
    let Some(&first) = top.first().filter(|first| !first.starts_with(',')) else { return Ok(()) };
    let all = |test: fn(&str) -> bool| top.len() > 1 && top.iter().all(|line| test(line));
    let opens = |keyword: &str, bracket: char| {
        (0..top.len().min(4)).filter(|&index| starts(top[index], keyword)).any(|index| {
            top[index].ends_with(bracket)
                || top[index].contains(&format!(" {bracket} "))
                || top.get(index + 1).is_some_and(|next| next.starts_with(bracket))
        })
    };
    let is_dimension = |line: &&str| starts(line, "dimension") && line.contains(':');
    let name = match extension {
        _ if starts(first, "*vertices ") || starts(first, "*network") => "Pajek",
        _ if opens("graph", '[') => "GML",
        _ if ["digraph", "graph", "strict"].iter().any(|keyword| opens(keyword, '{')) => "DOT",
        _ if first.contains(':') && top.iter().any(is_dimension) => "TSPLIB",
        _ if starts(first, "<?xml") || starts(first, "<gexf") => "XML other than GraphML",
        _ if first == "{" || first.starts_with("{\"") || first.starts_with("[{") => "JSON",
        "graph" | "metis" if first.split_whitespace().all(is_digits) => "METIS",
        _ if has("adjlist adj lgl", extension) || all(lists_neighbours) => "an adjacency list",
        _ if extension == "sif" || all(is_interaction) => "SIF",
        _ => return Ok(()),
    };
    let reason = format!(
        "this looks like {name}, which is not read; export it as GraphML or an edge list, or name \
         another format with the option `format`"
    );
    Err(text::error(numbers[0], reason))
}

fn starts(line: &str, start: &str) -> bool {
    line.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
}

/// `a: b c`.
fn lists_neighbours(line: &str) -> bool {
    line.split_whitespace().next().is_some_and(|node| node.ends_with(':') && !node.contains('{'))
}

/// `a pp b`, with one of Cytoscape's usual kinds of interaction in the middle.
fn is_interaction(line: &str) -> bool {
    words(line).is_some_and(|[_, kind, _]| has("pp pd pr rc cr gl pm mp", kind))
}
