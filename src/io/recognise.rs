//! Tells a file's format from its first lines and its extension, and names those that are not read.

use super::heading::has;
use super::input::{self, HEADER_REACH, words};
use super::number::is_digits;
use super::{Format, dimacs, graphml, matrix_market};
use crate::Error;
use crate::grid::text;

/// `None` for an edge list or a table, which only their cells tell apart.
pub(super) fn format(text: &str, extension: &str) -> Result<Option<Format>, Error> {
    let top: Vec<(usize, &str)> = input::lines(text)
        .filter(|(_, line)| !input::is_comment(line))
        .take(HEADER_REACH)
        .collect();
    let (line, first) = top.first().copied().unwrap_or((1, ""));
    let any = |test: &dyn Fn(&str) -> bool| top.iter().any(|(_, line)| test(line));
    let starts = |line: &str, start: &str| {
        line.get(..start.len()).is_some_and(|own| own.eq_ignore_ascii_case(start))
    };
    // The empty corner of a table is in no other format, whatever its names look like.
    if first.starts_with(',') {
        return Ok(None);
    }
    // Without their first lines these two would pass for an edge list, of another graph.
    if matrix_market::recognise(text) || extension == "mtx" && !dimacs::recognise(text) {
        return Ok(Some(Format::MatrixMarket));
    } else if dimacs::recognise(text) || extension == "gr" {
        return Ok(Some(Format::Dimacs));
    } else if ["% sym ", "% asym ", "% bip "].iter().any(|konect| text.starts_with(konect)) {
        return Ok(Some(Format::EdgeList));
    } else if first.starts_with('<') && graphml::recognise(text) {
        return Ok(Some(Format::GraphMl));
    }
    let opens = |keyword: &str, bracket: char| {
        let next =
            |index: usize| top.get(index + 1).is_some_and(|(_, next)| next.starts_with(bracket));
        top.iter().take(4).enumerate().any(|(index, (_, line))| {
            starts(line, keyword)
                && (line.ends_with(bracket)
                    || line.contains(&format!(" {bracket} "))
                    || next(index))
        })
    };
    let is_interaction =
        |line: &str| words(line).is_some_and(|[_, kind, _]| has("pp pd pr rc cr gl pm mp", kind));
    let name = match extension {
        _ if starts(first, "*vertices ") || starts(first, "*network") => "Pajek",
        _ if opens("graph", '[') => "GML",
        _ if ["digraph", "graph", "strict"].iter().any(|keyword| opens(keyword, '{')) => "DOT",
        _ if first.contains(':')
            && any(&|line| starts(line, "dimension") && line.contains(':')) =>
        {
            "TSPLIB"
        }
        _ if starts(first, "<?xml") || starts(first, "<gexf") => "XML other than GraphML",
        _ if first == "{" || first.starts_with("{\"") || first.starts_with("[{") => "JSON",
        "graph" | "metis" if first.split_whitespace().all(is_digits) => "METIS",
        "adjlist" | "adj" | "lgl" => "an adjacency list",
        _ if top.iter().all(|(_, line)| {
            line.split_whitespace()
                .next()
                .is_some_and(|node| node.ends_with(':') && !node.contains('{'))
        }) && top.len() > 1 =>
        {
            "an adjacency list"
        }
        _ if extension == "sif"
            || top.len() > 1 && top.iter().all(|(_, line)| is_interaction(line)) =>
        {
            "SIF"
        }
        _ => return Ok(None),
    };
    let reason = format!(
        "this looks like {name}, which is not read; export it as GraphML or an edge list, or name another format with the option `format`"
    );
    Err(text::error(line, reason))
}
