//! The nodes of a file: which names are the same node, which are no node, and their order.

use std::borrow::Cow;
use std::cmp::min_by_key;
use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::Names;
use super::heading::has;
use super::names::{Interner, NameList};
use super::number::{Numeral, is_digits};
use crate::Error;
use crate::grid::text::{self, quoted};
use crate::support::lists::id;
use crate::support::memory;

/// What programs write where a value is missing.
pub(super) const MISSING: &str = "na n/a #n/a nan null none nil missing unknown ?";

const ASK: &str = "say with the option `names` whether names are exact";

/// Nodes have either `names` or `numbers`, and the other is empty.
#[derive(Clone, Debug, Default)]
pub(super) struct Nodes {
    names: NameList,
    /// These take no memory, as a short file may claim any count in its header.
    numbers: Range<usize>,
    /// The node for each end that the entries hold. If this is empty, the ends are the nodes.
    renumbered: Vec<u32>,
}

impl Nodes {
    pub(super) fn named(names: NameList, renumbered: Vec<u32>) -> Self {
        Self { names, renumbered, ..Self::default() }
    }

    pub(super) fn numbered(numbers: Range<usize>, renumbered: Vec<u32>) -> Self {
        Self { numbers, renumbered, ..Self::default() }
    }

    /// The nodes that an edge list's names stand for. `line_of` tells where a name first appears.
    pub(super) fn identify(
        names: NameList,
        rule: Option<Names>,
        line_of: impl Fn(usize) -> usize,
    ) -> Result<Self, Error> {
        if let Some(node) = find_missing(&names).filter(|_| rule != Some(Names::Exact)) {
            return Err(text::error(line_of(node), missing_end(names.get(node))));
        }
        let key = if rule == Some(Names::Exact) { composed } else { folded };
        if names.iter().all(|name| key(name) == name) {
            return Self::named(names, Vec::new()).sorted();
        }
        // Names with the same key are one node, which is called by the plainest of them.
        let oddity = |name: &&str| (without_comment(name) != *name, !is_nfc(name));
        let (mut keys, mut plainest, mut nodes) = (Interner::default(), Vec::new(), Vec::new());
        for (index, name) in names.iter().enumerate() {
            let node = keys.intern(&key(name))?;
            memory::push(&mut nodes, id(node))?;
            match plainest.get(node).copied() {
                None => memory::push(&mut plainest, name)?,
                Some(other) if rule.is_none() && composed(name) != composed(other) => {
                    let both = format!("{} and {}", quoted(other), quoted(name));
                    let reason = format!("{both} may be one node, to be merged, or two; {ASK}");
                    return Err(text::error(line_of(index), reason));
                }
                Some(other) => plainest[node] = min_by_key(other, name, oddity),
            }
        }
        let spelled = plainest.into_iter().zip(keys.list.iter());
        let merged =
            spelled.map(|(name, key)| if rule.is_some() && is_digits(key) { key } else { name });
        Self::named(NameList::of(merged)?, nodes).sorted()
    }

    /// Orders the nodes by value if all names are whole numbers, as a matrix of them is expected to be.
    fn sorted(mut self) -> Result<Self, Error> {
        let value = |(name, node): (&str, usize)| Some((name.parse::<i128>().ok()?, node));
        let mut order = memory::collect(self.names.iter().zip(0..).map_while(value))?;
        if order.len() < self.names.len() || order.is_sorted() {
            return Ok(self);
        }
        order.sort_unstable();
        let mut places = memory::filled(0, order.len())?;
        (0..).zip(&order).for_each(|(place, &(_, node))| places[node] = place);
        let names = NameList::of(order.iter().map(|&(_, node)| self.names.get(node)))?;
        self.renumbered.iter_mut().for_each(|node| *node = places[*node as usize]);
        Ok(Self::named(names, if self.renumbered.is_empty() { places } else { self.renumbered }))
    }

    pub(super) fn count(&self) -> usize {
        self.names.len() + self.numbers.len()
    }

    /// The node at the end of an entry.
    pub(super) fn of(&self, end: usize) -> usize {
        self.renumbered.get(end).map_or(end, |&node| node as usize)
    }

    pub(super) fn name(&self, node: usize) -> Cow<'_, str> {
        let number = self.numbers.clone().nth(node);
        number.map_or_else(|| self.names.get(node).into(), |number| number.to_string().into())
    }
}

/// A name that stands for a missing value. Among numbers, any word of [`MISSING`] does. Among other
/// names only R's `NA` does, unless all are codes such as `ZA`, where it is Namibia's.
fn find_missing(names: &NameList) -> Option<usize> {
    // pandas writes a column of whole numbers as floats if one is missing.
    let is_number = |name: &str| is_digits(name.strip_suffix(".0").unwrap_or(name));
    let is_code =
        |name: &str| matches!(name.len(), 2 | 3) && name.bytes().all(|it| it.is_ascii_uppercase());
    if names.iter().any(is_number) && names.iter().all(|it| is_number(it) || has(MISSING, it)) {
        return names.iter().position(|name| !is_number(name));
    }
    names.iter().position(|name| name == "NA").filter(|_| !names.iter().all(is_code))
}

/// Whether a name is what pandas, spreadsheets and R call the row and column of sums in a pivot table.
pub(super) fn is_total(name: &str) -> bool {
    name.split(' ').any(|word| has("total totals", word)) || has("all sum", name)
}

/// The reason for refusing a total.
pub(super) fn total(name: &str) -> String {
    format!("{} looks like a total, which would join all nodes; remove it, or {ASK}", quoted(name))
}

/// The reason for refusing a missing value.
pub(super) fn missing_end(name: &str) -> String {
    let harm = "would join all rows that lack a node";
    format!("{} looks like a missing value, which {harm}; remove those, or {ASK}", quoted(name))
}

/// One form for all Unicode spellings of a name.
pub(super) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) { name.into() } else { name.nfc().collect() }
}

/// One form for the names that may be the same node.
fn folded(name: &str) -> Cow<'_, str> {
    let name = without_comment(name);
    match Numeral::parse(name) {
        Some(number) if number.is_whole => number.text,
        Some(number) if !name.contains(['e', 'E']) => {
            number.text.trim_end_matches('0').to_owned().into()
        }
        _ if name.is_ascii() => name.to_ascii_lowercase().into(),
        _ => name.nfkc().collect::<String>().to_lowercase().into(),
    }
}

/// `Dock #2` is a name, and `2 # bridge` has a comment.
fn without_comment(name: &str) -> &str {
    let starts_comment = |&(at, _): &(usize, &str)| {
        name[..at].ends_with([' ', '\t'])
            && !name[at + 1..].starts_with(|symbol: char| symbol.is_ascii_digit())
    };
    name.match_indices('#').find(starts_comment).map_or(name, |(at, _)| name[..at].trim_end())
}
