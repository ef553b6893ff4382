//! Finds the nodes that the user names, on the command line or in a file of stops.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use gridpaths::io::Network;
use unicode_normalization::UnicodeNormalization;

use super::Failure;

/// Only a count in a header declares more nodes than this without an edge, and those are numbered.
const MOST_UNLINKED_NAMES: usize = 1 << 22;

const SEPARATORS: [char; 3] = [',', ';', '\t'];

/// The node of each name: the one that is spelled just so, or else the only one whose name or label is nearly.
pub fn find(network: &Network, names: &[&str]) -> Vec<Result<usize, String>> {
    // Where names count the nodes from 0 or 1, there is no need to look at them all.
    let by_number = |name: &str| {
        let number = name.parse::<usize>().ok()?;
        (number.saturating_sub(1)..=number)
            .find(|&node| node < network.node_count() && network.name(node) == name)
    };
    let others = names.iter().filter(|name| by_number(name).is_none());
    let mut candidates: HashMap<String, Vec<usize>> =
        others.map(|name| (loose(name), Vec::new())).collect();
    let scanned =
        if candidates.is_empty() { 0 } else { 2 * network.edge_count() + MOST_UNLINKED_NAMES };
    for node in 0..network.node_count().min(scanned) {
        let name = loose(&network.name(node));
        for name in
            network.label(node).map(loose).filter(|label| *label != name).iter().chain([&name])
        {
            if let Some(nodes) = candidates.get_mut(name) {
                nodes.push(node);
            }
        }
    }
    let choose = |name: &str| {
        let nodes = &candidates[&loose(name)][..];
        let labelled: Vec<usize> =
            nodes.iter().copied().filter(|&node| network.label(node) == Some(name)).collect();
        let nodes_left = if labelled.is_empty() { nodes } else { &labelled };
        match (nodes.iter().find(|&&node| network.name(node).nfc().eq(name.nfc())), nodes_left) {
            (Some(&node), _) | (None, &[node]) => Ok(node),
            (None, []) => Err(format!("no node is labelled {name:?}")),
            (None, &[a, b, ..]) => {
                Err(format!("{name:?} may be {:?} or {:?}", network.name(a), network.name(b)))
            }
        }
    };
    names.iter().map(|name| by_number(name).map_or_else(|| choose(name), Ok)).collect()
}

/// Without what typing or a spreadsheet changes in a name.
fn loose(name: &str) -> String {
    name.trim()
        .trim_start_matches('\'')
        .trim_end_matches(".0")
        .nfc()
        .collect::<String>()
        .to_lowercase()
}

/// The distinct nodes of a file that has one on each line, or all on one.
pub fn read_stops(
    network: &Network,
    file: &Path,
    encoding: Option<&str>,
) -> Result<Vec<usize>, Failure> {
    let bytes =
        fs::read(file).map_err(|cause| format!("cannot read {}: {cause}", file.display()))?;
    let encoding =
        encoding.and_then(|label| Encoding::for_label(label.as_bytes())).unwrap_or(UTF_8);
    let text = encoding.decode(&bytes).0.replace("\r\n", "\n");
    let is_padding = |symbol: char| symbol.is_whitespace() || SEPARATORS.contains(&symbol);
    let lines = (1..).zip(text.split(['\n', '\r']).map(|line| line.trim_matches(is_padding)));
    let mut rows: Vec<(usize, &str)> = lines.filter(|(_, row)| !row.is_empty()).collect();
    if let [(line, row)] = rows[..]
        && find(network, &[&unquoted(row)])[0].is_err()
    {
        let cells = row.split(if row.contains(SEPARATORS) { &SEPARATORS[..] } else { &[' '] });
        rows = cells.map(|cell| (line, cell.trim())).filter(|(_, cell)| !cell.is_empty()).collect();
    }

    let names: Vec<String> = rows.iter().map(|(_, row)| unquoted(row)).collect();
    let found = find(network, &names.iter().map(String::as_str).collect::<Vec<_>>());
    let (mut stops, mut seen) = (Vec::new(), HashSet::new());
    for ((line, row), node) in rows.into_iter().zip(found) {
        match node {
            Ok(node) => stops.extend(seen.insert(node).then_some(node)),
            Err(_) if row.starts_with('#') => {}
            Err(problem) => {
                let advice = "list one node on each line, and start any other line with #";
                return Err(format!("{}, line {line}: {problem}; {advice}", file.display()).into());
            }
        }
    }
    if stops.is_empty() {
        return Err(format!("{} lists no node", file.display()).into());
    }
    Ok(stops)
}

fn unquoted(cell: &str) -> String {
    let inside = cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.map_or_else(|| cell.to_owned(), |inside| inside.replace("\"\"", "\""))
}
