//! The names of a file's nodes, and which of them stand for the same node.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};
use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::heading::has;
use super::network::Nodes;
use super::number::{Numeral, is_digits};
use super::{Names, ReadOptions};
use crate::Error;
use crate::grid::text::{self, quoted};
use crate::support::lists::id;
use crate::support::memory;

/// What programs write where a value is missing.
pub(super) const MISSING: &str = "na n/a #n/a nan null none nil missing unknown ?";

/// Names, end to end.
#[derive(Clone, Debug, Default)]
pub(super) struct NameList {
    text: String,
    ends: Vec<u32>,
}

impl NameList {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn get(&self, node: usize) -> &str {
        &self.text[node.checked_sub(1).map_or(0, |before| self.ends[before] as usize)
            ..self.ends[node] as usize]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|node| self.get(node))
    }

    pub(super) fn push(&mut self, name: &str) -> Result<(), Error> {
        let end = self.text.len() + name.len();
        let end = u32::try_from(end)
            .ok()
            .filter(|_| self.text.try_reserve(name.len()).is_ok())
            .ok_or_else(|| memory::refusal::<u8>(end))?;
        self.text.push_str(name);
        memory::push(&mut self.ends, end)
    }
}

/// Numbers distinct names in order of first appearance.
#[derive(Default)]
pub(super) struct Interner {
    pub(super) list: NameList,
    /// With where its name starts, so that reading the name need not wait for its end.
    nodes: HashTable<(u32, u32)>,
    hasher: DefaultHashBuilder,
    /// For names that are small numbers, one more than the node. It takes one cache miss, not three.
    by_number: Vec<u32>,
}

impl Interner {
    #[inline]
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let is_it = |&(node, start): &(u32, u32)| {
            let end = start as usize + name.len();
            self.list.text.as_bytes().get(start as usize..end) == Some(name.as_bytes())
                && self.list.ends[node as usize] as usize == end
        };
        self.nodes.find(self.hasher.hash_one(name), is_it).map(|&(node, _)| node as usize)
    }

    #[inline(always)]
    pub(super) fn intern(&mut self, name: &str) -> Result<usize, Error> {
        let number = small_number(name).filter(|&number| number < 2 * self.list.len() + 1024);
        if let Some(&known @ 1..) = number.and_then(|number| self.by_number.get(number)) {
            return Ok(known as usize - 1);
        }
        let node = self.find(name).map_or_else(|| self.insert(name), Ok)?;
        if let Some(number) = number {
            let len = self.by_number.len().max(number + 1);
            memory::resize(&mut self.by_number, len, 0)?;
            self.by_number[number] = id(node + 1);
        }
        Ok(node)
    }

    fn insert(&mut self, name: &str) -> Result<usize, Error> {
        let (node, start) = (self.list.len(), id(self.list.text.len()));
        self.list.push(name)?;
        let hash = |&(node, _): &(u32, u32)| self.hasher.hash_one(self.list.get(node as usize));
        self.nodes.try_reserve(1, hash).map_err(|_| memory::refusal::<(u32, u32)>(node))?;
        self.nodes.insert_unique(hash(&(id(node), start)), (id(node), start), hash);
        Ok(node)
    }
}

/// The value of a name that is a number in its shortest spelling.
#[inline(always)]
fn small_number(name: &str) -> Option<usize> {
    let digit = |value: usize, byte: u8| {
        byte.is_ascii_digit().then(|| 10 * value + usize::from(byte - b'0'))
    };
    if name.len() > 9 || name.starts_with('0') || name.is_empty() {
        None
    } else {
        name.bytes().try_fold(0, digit)
    }
}

/// The nodes that an edge list's names stand for. `line_of` tells where a name first appears.
///
/// If all are whole numbers they keep their order, so that a matrix of the nodes is in the order that is expected.
pub(super) fn identify(
    names: NameList,
    options: &ReadOptions,
    line_of: impl Fn(usize) -> usize,
) -> Result<Nodes, Error> {
    let (names, merged) = merge(names, options, line_of)?;
    let numbers = names
        .iter()
        .zip(0..)
        .map_while(|(name, node): (_, u32)| Some((name.parse::<i128>().ok()?, node)));
    let mut order = memory::collect(numbers)?;
    if order.len() < names.len() || order.is_sorted() {
        return Ok(Nodes::Named { names, renumbered: merged });
    }
    order.sort_unstable();
    let (mut sorted, mut places) = (NameList::default(), memory::filled(0, names.len())?);
    for (place, &(_, node)) in (0..).zip(&order) {
        sorted.push(names.get(node as usize))?;
        places[node as usize] = place;
    }
    let merged = merged.map(|nodes| nodes.into_iter().map(|node| places[node as usize]).collect());
    Ok(Nodes::Named { names: sorted, renumbered: merged.or(Some(places)) })
}

/// The distinct names, and each name's node if some are the same.
fn merge(
    names: NameList,
    options: &ReadOptions,
    line_of: impl Fn(usize) -> usize,
) -> Result<(NameList, Option<Vec<u32>>), Error> {
    let ask = |node: usize, problem: String| {
        text::error(
            line_of(node),
            format!("{problem}; say with the option `names` whether names are exact"),
        )
    };
    // Among numbers any such word is missing, and so is R's `NA` unless names are codes like Namibia's.
    let is_code = |name: &str| {
        (2..4).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_uppercase())
    };
    let is_number = |name: &str| is_digits(without_zero_fraction(name));
    let missing = if names.iter().any(is_number)
        && names.iter().all(|name| is_number(name) || has(MISSING, name))
    {
        names.iter().position(|name| !is_number(name))
    } else {
        names.iter().position(|name| name == "NA").filter(|_| !names.iter().all(is_code))
    };
    if let Some(node) = missing.filter(|_| options.names != Some(Names::Exact)) {
        return Err(ask(node, missing_end(names.get(node))));
    }
    let key: fn(&str) -> Cow<'_, str> =
        if options.names == Some(Names::Exact) { composed } else { folded };
    if names.iter().all(|name| key(name) == name) {
        return Ok((names, None));
    }
    // For each key, the name that its node is called by.
    let (hasher, mut table) = (DefaultHashBuilder::default(), HashTable::<u32>::new());
    let (mut called, mut nodes) = (Vec::<u32>::new(), memory::with_capacity(names.len())?);
    table.try_reserve(names.len(), |_| 0).map_err(|_| memory::refusal::<u32>(names.len()))?;
    for (index, name) in names.iter().enumerate() {
        let (own, next) = (key(name), id(called.len()));
        let is_it = |&node: &u32| key(names.get(called[node as usize] as usize)) == own;
        let node = *table
            .entry(hasher.hash_one(&*own), is_it, |_| unreachable!("there is room"))
            .or_insert(next)
            .get();
        nodes.push(node);
        let Some(first) = called.get_mut(node as usize) else {
            memory::push(&mut called, id(index))?;
            continue;
        };
        let other = names.get(*first as usize);
        if options.names.is_none() && composed(name) != composed(other) {
            return Err(ask(
                index,
                format!(
                    "{} and {} may be one node, to be merged, or two",
                    quoted(other),
                    quoted(name)
                ),
            ));
        }
        // The plainest spelling names the node.
        let oddity = |name: &str| (without_comment(name) != name, !is_nfc(name));
        *first = if oddity(name) < oddity(other) { id(index) } else { *first };
    }
    if called.len() == names.len() && options.names != Some(Names::Merge) {
        return Ok((names, None));
    }
    let mut merged = NameList::default();
    for name in called.into_iter().map(|name| names.get(name as usize)) {
        merged.push(&Some(key(name)).filter(|key| is_digits(key)).unwrap_or(name.into()))?;
    }
    Ok((merged, Some(nodes)))
}

/// Whether a name is what pandas, spreadsheets and R call the margins of a pivot table.
pub(super) fn is_total(name: &str) -> bool {
    name.split(' ').any(|word| has("total totals", word)) || has("all sum", name)
}

pub(super) fn total(name: &str) -> String {
    format!(
        "{} looks like a total, which would join all nodes; remove it, or say with the option `names` that names are exact",
        quoted(name)
    )
}

pub(super) fn missing_end(name: &str) -> String {
    format!(
        "{} looks like a missing value, which would join all rows that lack a node; remove those rows, or else it is a name",
        quoted(name)
    )
}

/// One form for all Unicode spellings of a name.
pub(super) fn composed(name: &str) -> Cow<'_, str> {
    if name.is_ascii() || is_nfc(name) {
        name.into()
    } else {
        name.nfc().collect::<String>().into()
    }
}

/// One form for the names that may be the same node.
fn folded(name: &str) -> Cow<'_, str> {
    let name = without_comment(name);
    match Numeral::parse(name) {
        Some(number) if number.is_whole => number.text,
        Some(number) if !name.contains(['e', 'E']) => {
            number.text.trim_end_matches('0').to_owned().into()
        }
        _ if name.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) => name.into(),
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

/// pandas writes a column of whole numbers as floats if one is missing.
fn without_zero_fraction(name: &str) -> &str {
    name.strip_suffix(".0").unwrap_or(name)
}
