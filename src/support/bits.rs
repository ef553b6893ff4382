//! Sets of nodes as rows of 64-bit words.

use super::memory;
use crate::Error;

/// 2⁶⁴ over the golden ratio. As the factor of a hash, it spreads numbers of any stride.
pub(crate) const HASH_SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// The words that hold `bits` bits.
pub(crate) const fn words_for(bits: usize) -> usize {
    bits.div_ceil(64)
}

#[inline]
pub(crate) fn contains(words: &[u64], bit: usize) -> bool {
    words[bit / 64] >> (bit % 64) & 1 == 1
}

#[inline]
pub(crate) fn insert(words: &mut [u64], bit: usize) {
    words[bit / 64] |= 1 << (bit % 64);
}

#[inline]
pub(crate) fn remove(words: &mut [u64], bit: usize) {
    words[bit / 64] &= !(1 << (bit % 64));
}

/// Adds every member of `other` to `words`.
#[inline]
pub(crate) fn unite(words: &mut [u64], other: &[u64]) {
    for (word, other) in words.iter_mut().zip(other) {
        *word |= other;
    }
}

/// Takes every member of `other` out of `words`.
#[inline]
pub(crate) fn subtract(words: &mut [u64], other: &[u64]) {
    for (word, other) in words.iter_mut().zip(other) {
        *word &= !other;
    }
}

#[inline]
pub(crate) fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

/// The two words of a set of 128 bits.
#[inline]
#[allow(clippy::cast_possible_truncation, reason = "it is split in two")]
pub(crate) fn halves(set: u128) -> [u64; 2] {
    [set as u64, (set >> 64) as u64]
}

/// The members of a set, in increasing order.
#[inline]
pub(crate) fn members(words: &[u64]) -> impl Iterator<Item = usize> {
    ones(words.iter().copied())
}

/// The members of `words` that `excluded` lacks, in increasing order.
#[inline]
pub(crate) fn difference(words: &[u64], excluded: &[u64]) -> impl Iterator<Item = usize> {
    ones(words.iter().zip(excluded).map(|(word, excluded)| word & !excluded))
}

/// The members of both sets, in increasing order.
#[inline]
pub(crate) fn intersection(words: &[u64], other: &[u64]) -> impl Iterator<Item = usize> {
    ones(words.iter().zip(other).map(|(word, other)| word & other))
}

#[inline]
fn ones(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(index, word)| Ones { word, base: index * 64 })
}

/// The members of one word.
pub(crate) struct Ones {
    word: u64,
    base: usize,
}

impl Ones {
    #[inline]
    pub(crate) fn of(word: u64) -> Self {
        Self { word, base: 0 }
    }
}

impl Iterator for Ones {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        (self.word != 0).then(|| {
            let bit = self.word.trailing_zeros() as usize;
            self.word &= self.word - 1;
            self.base + bit
        })
    }
}

/// The members of `words`, each with its entry in `values`.
#[inline]
pub(crate) fn present<'a, T>(
    words: &'a [u64],
    values: &'a [T],
) -> impl Iterator<Item = (usize, &'a T)> {
    let occupied = words.iter().enumerate().filter(|&(_, &word)| word != 0);
    occupied.flat_map(move |(index, &word)| Run { ones: Ones { word, base: index * 64 }, values })
}

/// What [`present`] yields for one word.
struct Run<'a, T> {
    ones: Ones,
    values: &'a [T],
}

impl<'a, T> Iterator for Run<'a, T> {
    type Item = (usize, &'a T);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.ones.next().map(|bit| (bit, &self.values[bit]))
    }

    /// A full word takes a plain loop, which vectorises.
    #[inline]
    fn fold<A, F: FnMut(A, Self::Item) -> A>(self, start: A, mut step: F) -> A {
        let Ones { word, base } = self.ones;
        if word == u64::MAX {
            let run = self.values[base..base + 64].iter().enumerate();
            run.fold(start, |state, (offset, value)| step(state, (base + offset, value)))
        } else {
            self.ones.fold(start, |state, bit| step(state, (bit, &self.values[bit])))
        }
    }
}

/// The members of `word` at which two runs of up to 64 values are equal.
#[inline]
pub(crate) fn where_equal<T: PartialEq>(word: u64, a: &[T], b: &[T]) -> u64 {
    /// Multiplying by it gathers the lowest bit of each byte in the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    if word.count_ones() < 16 {
        return Ones::of(word).fold(0, |equal, bit| equal | u64::from(a[bit] == b[bit]) << bit);
    }
    let mut flags = [0; 64];
    for (flag, (a, b)) in flags.iter_mut().zip(a.iter().zip(b)) {
        *flag = u8::from(a == b);
    }
    let bytes = flags
        .as_chunks()
        .0
        .iter()
        .map(|&flags| u64::from_le_bytes(flags).wrapping_mul(GATHER) >> 56);
    word & bytes.rev().fold(0, |equal, byte| equal << 8 | byte)
}

/// A set of nodes. With room for up to 64 it does not allocate, because that would slow small graphs.
#[derive(Clone, Debug)]
pub(crate) enum Set {
    Small([u64; 1]),
    Large(Vec<u64>),
}

impl Set {
    #[inline]
    pub(crate) fn new(bits: usize) -> Self {
        if bits <= 64 { Self::Small([0]) } else { Self::Large(vec![0; words_for(bits)]) }
    }

    /// Like [`new`](Self::new), for a caller that can report a lack of memory.
    #[inline]
    pub(crate) fn try_new(bits: usize) -> Result<Self, Error> {
        Ok(if bits <= 64 {
            Self::new(bits)
        } else {
            Self::Large(memory::filled(0, words_for(bits))?)
        })
    }

    /// A set of up to 128 `bits`.
    #[inline]
    pub(crate) fn of(members: u128, bits: usize) -> Self {
        let [low, high] = halves(members);
        if bits <= 64 { Self::Small([low]) } else { Self::Large(vec![low, high]) }
    }
}

impl std::ops::Deref for Set {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match self {
            Self::Small(word) => word,
            Self::Large(words) => words,
        }
    }
}

impl std::ops::DerefMut for Set {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        match self {
            Self::Small(word) => word,
            Self::Large(words) => words,
        }
    }
}

/// One bit for each ordered pair of nodes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct BitMatrix {
    size: usize,
    words: Vec<u64>,
}

impl BitMatrix {
    /// Its pages stay untouched until a bit is set in them.
    pub(crate) fn new(size: usize) -> Result<Self, Error> {
        let what = || format!("a bit for each pair of {size} nodes");
        Ok(Self { size, words: memory::zeroed(0, size * words_for(size), what)? })
    }

    pub(crate) fn try_clone(&self) -> Result<Self, Error> {
        Ok(Self { size: self.size, words: memory::copied(&self.words)? })
    }

    pub(crate) fn bytes(size: usize) -> u128 {
        size as u128 * words_for(size) as u128 * 8
    }

    #[inline]
    pub(crate) fn size(&self) -> usize {
        self.size
    }

    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[u64] {
        &self.words[row * words_for(self.size)..][..words_for(self.size)]
    }

    /// A row of a matrix of up to 128 nodes.
    #[inline]
    pub(crate) fn short_row(&self, row: usize) -> u128 {
        let words = self.row(row);
        u128::from(words[0]) | u128::from(*words.get(1).unwrap_or(&0)) << 64
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [u64] {
        &mut self.words[row * words_for(self.size)..][..words_for(self.size)]
    }

    pub(crate) fn transposed(&self) -> Result<Self, Error> {
        let mut result = Self::new(self.size)?;
        for top in (0..self.size).step_by(64) {
            for left in (0..self.size).step_by(64) {
                let mut square = [[0]; 64];
                for ([word], row) in square.iter_mut().zip(top..self.size) {
                    *word = self.row(row)[left / 64];
                }
                if square != [[0]; 64] {
                    transpose_squares(&mut square);
                    for ([word], row) in square.into_iter().zip(left..self.size) {
                        result.row_mut(row)[top / 64] = word;
                    }
                }
            }
        }
        Ok(result)
    }
}

/// Transposes `N` squares that lie side by side: it swaps the off-diagonal quarters of each, then of
/// each quarter, down to single bits.
#[inline(always)]
pub(crate) fn transpose_squares<const N: usize>(rows: &mut [[u64; N]; 64]) {
    #[inline(always)]
    fn swap_quarters<const N: usize, const HALF: usize>(rows: &mut [[u64; N]; 64]) {
        let low_halves = u64::MAX / ((1 << HALF) + 1);
        for rows in rows.chunks_exact_mut(2 * HALF) {
            let (upper, lower) = rows.split_at_mut(HALF);
            for (upper, lower) in upper.as_flattened_mut().iter_mut().zip(lower.as_flattened_mut())
            {
                let differing = (*upper >> HALF ^ *lower) & low_halves;
                *upper ^= differing << HALF;
                *lower ^= differing;
            }
        }
    }
    swap_quarters::<N, 32>(rows);
    swap_quarters::<N, 16>(rows);
    swap_quarters::<N, 8>(rows);
    swap_quarters::<N, 4>(rows);
    swap_quarters::<N, 2>(rows);
    swap_quarters::<N, 1>(rows);
}
