//! What a file says about which way its edges lead.

use super::heading::has;
use super::sheet::Sheet;
use super::{ReadOptions, input};
use crate::Error;
use crate::grid::text::{self, quoted};

/// Words are compared without their spaces, hyphens and underscores.
const BOTH_WAYS: &str = "undirected undirectedgraph nondirected bidirectional bidirected bidir twoway 2way bothways \
    bothdirections ungerichtet ungerichteter";
const ONE_WAY: &str = "directed oneway 1way unidirectional";
const TRUE: &str = "true t yes y 1 1.0";
const FALSE: &str = "false f no n 0 0.0";
/// What a remark may have around its word for the direction, and still be about the whole graph.
const PLAIN: &str = "this the a an is graph network edges type simple weighted unweighted";

/// Whether the titles and comments above a line say that every edge leads both ways. The `header` is none of them.
pub(super) fn is_undirected(
    sheet: &Sheet<'_>,
    header: usize,
    end: usize,
    options: &ReadOptions,
) -> Result<bool, Error> {
    let mut is_undirected = false;
    for (line, remark) in input::lines(sheet.text)
        .take_while(|&(line, _)| line < end)
        .filter(|&(line, _)| line != header)
    {
        let words: Vec<&str> = remark
            .split(|symbol: char| !symbol.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .collect();
        let find = |list: &str| {
            (0..words.len()).find(|&at| {
                has(list, words[at]) || has(list, &words[at..words.len().min(at + 2)].concat())
            })
        };
        let is_denied = |at: usize| {
            words[at.saturating_sub(2)..at].iter().any(|word| has("no not", word))
                || words.get(at + 1).is_some_and(|word| has(FALSE, word))
        };
        let is_plain = |at: usize| {
            let (before, after) = (&words[..at], &words[at + 1..]);
            let ends_title = after.is_empty()
                && remark
                    .rfind(words[at])
                    .is_some_and(|start| remark[..start].trim_end().ends_with([',', '(', ':']));
            let goes_on_plainly = has("undirected", words[at])
                || after.iter().all(|word| has(PLAIN, word) || has(TRUE, word));
            ends_title || before.iter().all(|word| has(PLAIN, word)) && goes_on_plainly
        };
        match (find(BOTH_WAYS), find("directed")) {
            (Some(at), _) if is_denied(at) => {}
            (Some(at), _) if is_plain(at) => is_undirected = true,
            (Some(_), _) if options.undirected.is_none() => {
                return Err(text::error(line, question("this line may call the graph undirected")));
            }
            (None, Some(at)) => is_undirected |= is_denied(at),
            _ => {}
        }
    }
    Ok(is_undirected)
}

pub(super) fn question(doubt: &str) -> String {
    format!("{doubt}; say with the option `undirected` whether every edge leads both ways")
}

/// The column or attribute whose name is about direction, and whether "true" there means both ways.
pub(super) fn find_flag<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Option<(usize, bool)> {
    // OSMnx lists both ways of a street, so its `oneway` only describes that.
    let has_name = |list: &str| names.clone().any(|name| has(list, name));
    let is_osmnx = has_name("osmid reversed") || has_name("key") && has_name("u");
    (0..).zip(names.clone()).find_map(|(place, name)| {
        let name = joined(name.split('(').next()?);
        match name.strip_prefix("is").unwrap_or(&name) {
            "oneway" if is_osmnx => None,
            "direct" if name == "isdirect" => Some((place, false)),
            "symmetric" | "reciprocal" => Some((place, true)),
            name => Some((place, plain_meaning(name)?)),
        }
    })
}

/// Whether a word means that an edge leads both ways, wherever it stands.
pub(super) fn plain_meaning(word: &str) -> Option<bool> {
    let word = joined(word);
    [(ONE_WAY, false), (BOTH_WAYS, true)]
        .into_iter()
        .find(|(words, _)| has(words, &word))
        .map(|(_, both)| both)
}

/// The same for a value in a column that is about direction.
pub(super) fn parse(value: &str, if_true: Option<bool>) -> Result<bool, String> {
    let meanings = [
        ("forward -> →", Some(false)),
        ("both mutual <-> ↔", Some(true)),
        (TRUE, if_true),
        (FALSE, if_true.map(|both| !both)),
    ];
    let meaning = plain_meaning(value)
        .or_else(|| meanings.into_iter().find(|(words, _)| has(words, value))?.1);
    meaning.ok_or_else(|| format!(
        "the type {} is neither Directed nor Undirected, nor true or false; if its column is not about direction, rename that",
        quoted(value)
    ))
}

fn joined(words: &str) -> String {
    words.replace([' ', '-', '_', '?'], "").to_lowercase()
}
