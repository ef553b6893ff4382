//! Compact lists of names, and the numbering of distinct names.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use crate::Error;
use crate::support::lists::id;
use crate::support::memory;

/// Names, end to end in one string.
#[derive(Clone, Debug, Default)]
pub(super) struct NameList {
    text: String,
    ends: Vec<u32>,
}

impl NameList {
    pub(super) fn of<'a>(names: impl IntoIterator<Item = &'a str>) -> Result<Self, Error> {
        let mut list = Self::default();
        names.into_iter().try_for_each(|name| list.push(name)).map(|()| list)
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub(super) fn get(&self, node: usize) -> &str {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start as usize..self.ends[node] as usize]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len()).map(|node| self.get(node))
    }

    fn push(&mut self, name: &str) -> Result<(), Error> {
        let end = self.text.len() + name.len();
        if u32::try_from(end).is_err() || self.text.try_reserve(name.len()).is_err() {
            return Err(memory::refusal::<u8>(end));
        }
        self.text.push_str(name);
        memory::push(&mut self.ends, id(end))
    }
}

/// Numbers distinct names in order of first appearance.
#[derive(Default)]
pub(super) struct Interner {
    pub(super) list: NameList,
    nodes: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// At each small number that is a name, its node plus one. This takes one cache miss, not three.
    by_number: Vec<u32>,
}

impl Interner {
    #[inline]
    pub(super) fn find(&self, name: &str) -> Option<usize> {
        let is_it = |&node: &u32| self.list.get(node as usize) == name;
        self.nodes.find(self.hasher.hash_one(name), is_it).map(|&node| node as usize)
    }

    /// The number of a name, which is added if it is new.
    #[inline(always)]
    pub(super) fn intern(&mut self, name: &str) -> Result<usize, Error> {
        let is_small = |&number: &usize| number < 2 * self.list.len() + 1024;
        let number = name.parse().ok().filter(is_small).filter(|_| !name.starts_with(['0', '+']));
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
        let node = self.list.len();
        self.list.push(name)?;
        let hash = |&node: &u32| self.hasher.hash_one(self.list.get(node as usize));
        self.nodes.try_reserve(1, hash).map_err(|_| memory::refusal::<u32>(node))?;
        self.nodes.insert_unique(hash(&id(node)), id(node), hash);
        Ok(node)
    }
}
