//! A file's edges in a few bytes each, so that they take about as much memory as their text.

use crate::Error;
use crate::support::memory;

/// Entries fill one block after another, so growing copies nothing. Blocks double up to this size.
const BLOCK_BYTES: usize = 1 << 16;
/// The most that the four numbers before a weight can take, at seven bits a byte.
const MAX_HEAD_BYTES: usize = 40;

/// What an entry says about the opposite edge.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mirror {
    None,
    Same,
    Negated,
}

impl Mirror {
    pub(super) fn of(is_undirected: bool) -> Self {
        if is_undirected { Self::Same } else { Self::None }
    }
}

/// One weight of a file, with the nodes that it lies between.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) from: usize,
    pub(super) to: usize,
    pub(super) line: usize,
    pub(super) mirror: Mirror,
}

/// An entry is stored as four varints and the text of its weight. Three are the differences of its
/// line and ends from those of the entry before, and the fourth is the length of the text.
#[derive(Clone, Debug, Default)]
pub(super) struct Entries {
    blocks: Vec<Vec<u8>>,
    /// The line and the ends of the last entry.
    last: [usize; 3],
}

impl Entries {
    /// An empty weight is infinity.
    #[inline(always)]
    pub(super) fn push(&mut self, entry: Entry, weight: &str) -> Result<(), Error> {
        let needed = MAX_HEAD_BYTES + weight.len();
        if self.blocks.last().is_none_or(|block| block.capacity() - block.len() < needed) {
            let size = BLOCK_BYTES.min(256 << self.blocks.len().min(16)).max(needed);
            memory::push(&mut self.blocks, memory::with_capacity(size)?)?;
        }
        let (last, block) = (self.last, self.blocks.last_mut().expect("one was added"));
        self.last = [entry.line, entry.from, entry.to];
        let [line, from, to] =
            [0, 1, 2].map(|field| zigzag(self.last[field].wrapping_sub(last[field])));
        let head = [line << 2 | entry.mirror as usize, from, to, weight.len()];
        if head.iter().fold(0, |all, number| all | number) < 0x80 {
            block.extend_from_slice(&head.map(|number| number.to_le_bytes()[0]));
        } else {
            for mut number in head {
                while number >= 0x80 {
                    block.push(number.to_le_bytes()[0] | 0x80);
                    number >>= 7;
                }
                block.push(number.to_le_bytes()[0]);
            }
        }
        block.extend_from_slice(weight.as_bytes());
        Ok(())
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Entry, &str)> {
        let (mut blocks, mut rest, mut last) = (self.blocks.iter(), &[][..], [0_usize; 3]);
        std::iter::from_fn(move || {
            if rest.is_empty() {
                rest = blocks.next()?;
            }
            let [head, from, to, len] = [(); 4].map(|()| take_number(&mut rest));
            for (field, step) in last.iter_mut().zip([head >> 2, from, to]) {
                *field = field.wrapping_add((step >> 1) ^ (step & 1).wrapping_neg());
            }
            let [line, from, to] = last;
            let mirror = [Mirror::None, Mirror::Same, Mirror::Negated][head & 3];
            Some((Entry { from, to, line, mirror }, str::from_utf8(rest.split_off(..len)?).ok()?))
        })
    }
}

/// Makes a small difference of either sign a small number.
#[inline]
fn zigzag(step: usize) -> usize {
    step << 1 ^ (step.cast_signed() >> (usize::BITS - 1)).cast_unsigned()
}

#[inline]
fn take_number(bytes: &mut &[u8]) -> usize {
    let (mut number, mut shift) = (0, 0);
    while let Some(&byte) = bytes.split_off_first() {
        number |= usize::from(byte & 0x7f) << shift;
        shift += 7;
        if byte < 0x80 {
            break;
        }
    }
    number
}
