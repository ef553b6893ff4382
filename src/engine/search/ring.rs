//! [`Ring`], a circular array with a bucket for each of the next 4,096 whole-number keys, as in Dial's
//! algorithm.

use std::mem::replace;

use crate::Error;
use crate::support::lists::id;
use crate::support::memory;

/// The buckets in use are marked in 64 words of 64 bits, so one more word can mark which words are not zero.
pub(crate) const BUCKETS: usize = 64 * 64;

const END: u32 = u32::MAX;

pub(crate) struct Ring {
    /// Every key in the ring is at least `floor`, and less than `floor + BUCKETS`.
    pub(super) floor: u64,
    firsts: Box<[u32; BUCKETS]>,
    in_use: [u64; 64],
    words_in_use: u64,
    /// Linked-list cells: a node, and the next cell of its bucket or of the free list. The vector never grows
    /// past its first capacity.
    links: Vec<(u32, u32)>,
    free: u32,
}

impl Ring {
    pub(crate) fn new(capacity: usize) -> Result<Self, Error> {
        let (firsts, links) = (Box::new([END; BUCKETS]), memory::with_capacity(capacity)?);
        Ok(Self { floor: 0, firsts, in_use: [0; 64], words_in_use: 0, links, free: END })
    }

    pub(super) fn clear(&mut self) {
        while let Some(key) = self.least() {
            self.pop(key);
        }
        self.links.clear();
        (self.floor, self.free) = (0, END);
    }

    /// All that it holds, and some that it has held.
    pub(super) fn nodes(&self) -> impl Iterator<Item = u32> {
        self.links.iter().map(|&(node, _)| node)
    }

    /// Adds a node. It returns false if the key is out of the ring's range, or the ring is full.
    #[inline(always)]
    pub(crate) fn push(&mut self, key: u64, node: u32) -> bool {
        if key.wrapping_sub(self.floor) >= BUCKETS as u64 {
            return false;
        }
        let (bucket, link) = (bucket_of(key), self.free);
        let entry = (node, self.firsts[bucket]);
        if let Some(free) = self.links.get_mut(link as usize) {
            (self.firsts[bucket], self.free) = (link, replace(free, entry).1);
        } else if self.links.len() < self.links.capacity() {
            self.firsts[bucket] = id(self.links.len());
            self.links.push(entry);
        } else {
            return false;
        }
        self.in_use[bucket / 64] |= 1 << (bucket % 64);
        self.words_in_use |= 1 << (bucket / 64);
        true
    }

    #[inline(always)]
    pub(crate) fn least(&self) -> Option<u64> {
        let first = bucket_of(self.floor);
        let near = self.in_use[first / 64] >> (first % 64);
        if near != 0 {
            return Some(self.floor + u64::from(near.trailing_zeros()));
        } else if self.words_in_use == 0 {
            return None;
        }
        let after = first / 64 + 1;
        let words = self.words_in_use.rotate_right(id(after)).trailing_zeros() as usize;
        let bucket =
            64 * (after + words) + self.in_use[(after + words) % 64].trailing_zeros() as usize;
        Some(self.floor + (bucket - first) as u64)
    }

    #[inline(always)]
    pub(crate) fn upcoming(&self) -> Option<u32> {
        Some(self.links[self.firsts[bucket_of(self.least()?)] as usize].0)
    }

    /// Takes out a node with the [`least`](Self::least) key.
    #[inline(always)]
    pub(crate) fn pop(&mut self, key: u64) -> u32 {
        let bucket = bucket_of(key);
        let link = self.firsts[bucket];
        let (node, next) = &mut self.links[link as usize];
        self.firsts[bucket] = replace(next, replace(&mut self.free, link));
        self.in_use[bucket / 64] &= !(u64::from(self.firsts[bucket] == END) << (bucket % 64));
        self.words_in_use &= !(u64::from(self.in_use[bucket / 64] == 0) << (bucket / 64));
        self.floor = key;
        *node
    }
}

#[inline(always)]
#[allow(clippy::cast_possible_truncation, reason = "only the low bits count")]
fn bucket_of(key: u64) -> usize {
    key as usize % BUCKETS
}
