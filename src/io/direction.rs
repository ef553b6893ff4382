//! What a file says about which way its edges lead.

use super::heading::has;
use super::sheet::Sheet;
use super::{ReadOptions, input};
use crate::Error;
use crate::grid::text::{self, quoted};

/// Words are compared without their spaces, hyphens and underscores.
const BOTH_WAYS: &str =
    "undirected nondirected bidirectional bidirected bidir twoway bothways bothdirections";
const ONE_WAY: &str = "directed direct oneway unidirectional";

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
        let is_plain = |at: usize| {
            words[..at].iter().all(|word| {
                has("this the a an is not graph network type weighted unweighted", word)
            })
        };
        let is_denied = find("no not false").is_some();
        match (find(BOTH_WAYS), find("directed")) {
            (Some(at), _) if is_plain(at) && (!is_denied || words.len() <= at + 2) => {
                is_undirected |= !is_denied
            }
            (None, Some(at)) if is_plain(at) && words.len() <= at + 2 => is_undirected |= is_denied,
            (Some(_), _) if options.undirected.is_none() => {
                return Err(text::error(line, question("this line may call the graph undirected")));
            }
            _ => {}
        }
    }
    Ok(is_undirected)
}

pub(super) fn question(doubt: &str) -> String {
    format!("{doubt}; say with the option `undirected` whether every edge leads both ways")
}

/// The column or attribute whose name is about direction, and whether "true" there means both ways.
pub(super) fn find_flag<'a>(
    mut names: impl Iterator<Item = &'a str> + Clone,
) -> Option<(usize, bool)> {
    // OSMnx lists both ways of a street, so its `oneway` only describes that.
    let is_listed = names.clone().any(|name| has("osmid key reversed", name));
    (0..).zip(&mut names).find_map(|(place, name)| {
        let name = joined(name);
        let name = name.strip_prefix("is").unwrap_or(&name);
        Some((place, meaning(name, None)?))
            .filter(|_| !(is_listed && name == "oneway") && !has("both mutual forward", name))
    })
}

/// Whether a value means that its edge leads both ways.
pub(super) fn meaning(value: &str, if_true: Option<bool>) -> Option<bool> {
    let meanings = [
        (ONE_WAY, Some(false)),
        (BOTH_WAYS, Some(true)),
        ("forward", Some(false)),
        ("both mutual", Some(true)),
        ("true t yes y 1 1.0", if_true),
        ("false f no n 0 0.0", if_true.map(|both| !both)),
    ];
    let value = joined(value);
    meanings.into_iter().find(|(words, _)| has(words, &value))?.1
}

/// The same, with the reason if it means neither.
pub(super) fn parse(value: &str, if_true: bool) -> Result<bool, String> {
    meaning(value, Some(if_true)).ok_or_else(|| {
        format!("the type {} is neither Directed nor Undirected, nor true or false", quoted(value))
    })
}

fn joined(words: &str) -> String {
    if words.starts_with(char::is_alphabetic) {
        words.replace([' ', '-', '_', '?'], "").to_lowercase()
    } else {
        words.to_owned()
    }
}
