//! What a file says about which way its edges lead.

use super::heading::{has, pieces};
use super::input;
use super::sheet::Sheet;
use crate::Error;
use crate::grid::text::{self, quoted};

pub(super) const ASK: &str = "say with the option `undirected` whether every edge leads both ways";

/// Words are compared without their spaces, hyphens and underscores.
const BOTH_WAYS: &str = "undirected undirectedgraph nondirected bidirectional bidirected bidir twoway 2way bothways \
    bothdirections ungerichtet ungerichteter";
const ONE_WAY: &str = "directed oneway 1way unidirectional";
const TRUE: &str = "true t yes y 1 1.0";
const FALSE: &str = "false f no n 0 0.0";
/// A remark with only these words around its word for the direction is about the whole graph.
const PLAIN: &str = "this the a an is graph network edges type simple weighted unweighted";

/// Whether the titles and comments above the line `end` say that every edge leads both ways. The
/// line `header` is left out.
pub(super) fn is_undirected(sheet: &Sheet<'_>, header: usize, end: usize) -> Result<bool, Error> {
    let mut is_undirected = false;
    let above = input::lines(sheet.text).take_while(|&(line, _)| line < end);
    for (line, remark) in above.filter(|&(line, _)| line != header) {
        let says = says_undirected(remark).or(sheet.options.undirected.map(|_| false));
        let doubt = || text::error(line, format!("this line may call the graph undirected; {ASK}"));
        is_undirected |= says.ok_or_else(doubt)?;
    }
    Ok(is_undirected)
}

/// `None` if the remark mentions edges that lead both ways, but may not mean the whole graph.
fn says_undirected(remark: &str) -> Option<bool> {
    let words: Vec<&str> = pieces(remark).collect();
    let pair = |at: usize| words[at..words.len().min(at + 2)].concat();
    let find = |list| (0..words.len()).find(|&at| has(list, words[at]) || has(list, &pair(at)));
    let is_denied = |at: usize| {
        words[at.saturating_sub(2)..at].iter().any(|word| has("no not", word))
            || words.get(at + 1).is_some_and(|word| has(FALSE, word))
    };
    let Some(at) = find(BOTH_WAYS) else { return Some(find("directed").is_some_and(is_denied)) };
    let (before, after) = (&words[..at], &words[at + 1..]);
    let lead = remark[..remark.rfind(words[at])?].trim_end();
    let ends_title = after.is_empty() && lead.ends_with([',', '(', ':']);
    let goes_on_plainly = has("undirected", words[at])
        || after.iter().all(|word| has(PLAIN, word) || has(TRUE, word));
    let is_plain = ends_title || before.iter().all(|word| has(PLAIN, word)) && goes_on_plainly;
    if is_denied(at) { Some(false) } else { is_plain.then_some(true) }
}

/// The column or attribute whose name is about direction, and whether "true" there means both ways.
pub(super) fn find_flag(names: &[&str]) -> Option<(usize, bool)> {
    // OSMnx lists both ways of a street as edges, so its `oneway` must not add any.
    let has_name = |list: &str| names.iter().any(|name| has(list, name));
    let is_osmnx = has_name("osmid reversed") || has_name("key") && has_name("u");
    (0..).zip(names).find_map(|(place, name)| {
        let name = joined(name.split('(').next()?);
        match name.strip_prefix("is").unwrap_or(&name) {
            "oneway" if is_osmnx => None,
            "direct" if name == "isdirect" => Some((place, false)),
            "symmetric" | "reciprocal" => Some((place, true)),
            name => Some((place, plain_meaning(name)?)),
        }
    })
}

/// Whether a word such as `two-way` or `directed` means both ways. These need no column name.
pub(super) fn plain_meaning(word: &str) -> Option<bool> {
    let word = joined(word);
    has(BOTH_WAYS, &word).then_some(true).or(has(ONE_WAY, &word).then_some(false))
}

/// Whether a value in a column that is about direction means both ways. `if_true` is what "true"
/// means in that column, if anything.
pub(super) fn parse(value: &str, if_true: Option<bool>) -> Result<bool, String> {
    match (plain_meaning(value), if_true) {
        (Some(meaning), _) => Ok(meaning),
        _ if has("forward -> →", value) => Ok(false),
        _ if has("both mutual <-> ↔", value) => Ok(true),
        (_, Some(both)) if has(TRUE, value) || has(FALSE, value) => Ok(both == has(TRUE, value)),
        _ => Err(format!(
            "the type {} is neither Directed nor Undirected, nor true or false; if its column is \
             not about direction, rename that",
            quoted(value)
        )),
    }
}

fn joined(words: &str) -> String {
    words.replace([' ', '-', '_', '?'], "").to_lowercase()
}
