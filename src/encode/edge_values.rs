//! The edges of a graph as plain numbers, whatever the user's weight type.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::Mutex;

use crate::Error;
use crate::graph::Shape;
use crate::support::bits::Ones;
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::{self, lock};
use crate::support::progress::Progress;
use crate::weight::erased::Weights;
use crate::weight::layout::Parts;
use crate::weight::scale::Scale;

/// A graph of built-in weights.
#[derive(Clone, Copy)]
pub(crate) struct ErasedGraph<'a> {
    pub(super) shape: Shape<'a>,
    pub(super) weights: &'a dyn Weights,
    pub(super) parts: Parts,
}

impl<'a> ErasedGraph<'a> {
    pub(crate) fn new(shape: Shape<'a>, weights: &'a dyn Weights) -> Self {
        Self { shape, weights, parts: weights.parts() }
    }

    pub(super) fn counts(
        self,
        scale: Option<&'a Scale>,
    ) -> InBlocks<'a, impl Fn(usize, &mut [i64]) + Sync> {
        let read =
            move |first: usize, counts: &mut [i64]| self.weights.read_counts(first, scale, counts);
        InBlocks { shape: self.shape, read }
    }

    pub(super) fn floats(self) -> InBlocks<'a, impl Fn(usize, &mut [f64]) + Sync> {
        let read = move |first: usize, floats: &mut [f64]| self.weights.read_floats(first, floats);
        InBlocks { shape: self.shape, read }
    }
}

/// A `T` for each edge of a graph.
pub(super) trait EdgeValues<T>: Sync {
    fn shape(&self) -> Shape<'_>;

    /// Folds over the `(to, value)` of the edges that leave `from`.
    fn fold<A: Copy>(&self, from: usize, start: A, step: impl FnMut(A, usize, T) -> A) -> A;

    #[inline]
    fn for_each(&self, from: usize, mut visit: impl FnMut(usize, T)) {
        self.fold(from, (), |(), to, value| visit(to, value));
    }

    fn map<U>(self, convert: impl Fn(T) -> U + Sync) -> impl EdgeValues<U>
    where
        Self: Sized,
    {
        Mapped { source: self, convert, input: PhantomData }
    }

    /// Appends the edges that leave `from`, with `encode(to, value)` for their values.
    #[inline]
    fn append<V>(
        &self,
        from: usize,
        list: &mut Vec<(u32, V)>,
        encode: impl Fn(usize, T) -> V,
    ) -> Result<(), Error> {
        memory::reserve(list, self.shape().out_degree(from))?;
        self.for_each(from, |to, value| list.push((id(to), encode(to, value))));
        Ok(())
    }

    /// The least value of each step around a cycle of the graph.
    fn around(&self, cycle: &[usize], is_less: impl Fn(&T, &T) -> bool) -> impl Iterator<Item = T> {
        cycle.iter().zip(cycle.iter().cycle().skip(1)).filter_map(move |(&from, &next)| {
            let mut least = None;
            self.for_each(from, |to, value| {
                if to == next && least.as_ref().is_none_or(|held| is_less(&value, held)) {
                    least = Some(value);
                }
            });
            least
        })
    }

    /// Folds over every `(from, to, value)`, in parallel. The order of merging must not matter.
    fn summarise<A: Copy + Send + Sync>(
        &self,
        progress: &Progress<'_>,
        empty: A,
        step: impl Fn(A, usize, usize, T) -> A + Sync,
        merge: impl Fn(A, A) -> A + Sync,
    ) -> Result<A, Error> {
        let of_node = |part: A, from: usize| {
            self.fold(from, part, |part, to, value| step(part, from, to, value))
        };
        summarise_runs(self.shape(), progress, empty, |nodes| nodes.fold(empty, of_node), merge)
    }
}

/// Merges the summaries of runs of nodes, which are made in parallel.
pub(super) fn summarise_runs<A: Copy + Send>(
    shape: Shape<'_>,
    progress: &Progress<'_>,
    empty: A,
    of_run: impl Fn(Range<usize>) -> A + Sync,
    merge: impl Fn(A, A) -> A + Sync,
) -> Result<A, Error> {
    /// Enough to hide the cost of taking a job, and few enough to cancel promptly.
    const EDGES_PER_JOB: usize = 1 << 15;
    let (node_count, total) = (shape.node_count(), Mutex::new(empty));
    let run = EDGES_PER_JOB.div_ceil(1 + shape.edge_count() / node_count.max(1));
    let workers = parallel::workers_for(parallel::real(shape.edge_count()));
    parallel::try_for_each(
        workers,
        (0..node_count).step_by(run),
        || Ok(()),
        |(), first| {
            let part = of_run(first..node_count.min(first + run));
            let mut total = lock(&total);
            *total = merge(*total, part);
            drop(total);
            progress.advance(0.0)
        },
    )?;
    Ok(*lock(&total))
}

struct Mapped<S, F, T> {
    source: S,
    convert: F,
    input: PhantomData<fn(T)>,
}

impl<T, U, S: EdgeValues<T>, F: Fn(T) -> U + Sync> EdgeValues<U> for Mapped<S, F, T> {
    fn shape(&self) -> Shape<'_> {
        self.source.shape()
    }

    #[inline]
    fn fold<A: Copy>(&self, from: usize, start: A, mut step: impl FnMut(A, usize, U) -> A) -> A {
        self.source.fold(from, start, |state, to, value| step(state, to, (self.convert)(value)))
    }
}

/// Values that are made one slot at a time.
pub(super) struct BySlot<'a, F> {
    pub(super) shape: Shape<'a>,
    pub(super) value: F,
}

impl<T, F: Fn(usize) -> T + Sync> EdgeValues<T> for BySlot<'_, F> {
    fn shape(&self) -> Shape<'_> {
        self.shape
    }

    #[inline]
    fn fold<A: Copy>(&self, from: usize, start: A, mut step: impl FnMut(A, usize, T) -> A) -> A {
        let mut state = start;
        self.shape.for_each_slot(from, |to, slot| state = step(state, to, (self.value)(slot)));
        state
    }
}

/// Values that are read a run of slots at a time, which spreads the cost of the call.
pub(super) struct InBlocks<'a, F> {
    pub(super) shape: Shape<'a>,
    pub(super) read: F,
}

/// Enough values to spread the cost of a call, and few enough to stay in the nearest cache.
pub(super) const BLOCK: usize = 128;
/// A 64-cell word of a matrix row is read whole if it has at least this many edges. With fewer, reading each
/// edge separately touches less memory.
const READ_WHOLE_FROM: u32 = 4;
/// The block size for adjacency lists. Most lists are no longer than this, and a larger buffer would take
/// longer to clear than to use.
const LIST_BLOCK: usize = 8;

impl<T: Copy + Default, F: Fn(usize, &mut [T]) + Sync> EdgeValues<T> for InBlocks<'_, F> {
    fn shape(&self) -> Shape<'_> {
        self.shape
    }

    #[inline(always)]
    fn fold<A: Copy>(
        &self,
        from: usize,
        mut state: A,
        mut step: impl FnMut(A, usize, T) -> A,
    ) -> A {
        match self.shape {
            Shape::Matrix { present, .. } => {
                let (mut block, size) = ([T::default(); 64], present.size());
                for (first, &word) in
                    (0..).step_by(64).zip(present.row(from)).filter(|&(_, &word)| word != 0)
                {
                    self.read_word(from * size + first, word, &mut block[..(size - first).min(64)]);
                    state = if word == u64::MAX {
                        // This loop vectorises.
                        (first..first + 64)
                            .zip(&block)
                            .fold(state, |state, (to, &value)| step(state, to, value))
                    } else {
                        Ones::of(word)
                            .fold(state, |state, offset| step(state, first + offset, block[offset]))
                    };
                }
            }
            Shape::Lists(heads) => {
                let mut block = [T::default(); LIST_BLOCK];
                for (first, heads) in
                    heads.span(from).step_by(LIST_BLOCK).zip(heads.get(from).chunks(LIST_BLOCK))
                {
                    (self.read)(first, &mut block[..heads.len()]);
                    for (&(to, ()), &value) in heads.iter().zip(&block) {
                        state = step(state, to as usize, value);
                    }
                }
            }
        }
        state
    }
}

impl<F> InBlocks<'_, F> {
    /// Visits the values of all edges from some nodes, a few at a time. Some may come twice.
    #[inline(always)]
    pub(super) fn for_each_block<T: Copy + Default>(
        &self,
        nodes: Range<usize>,
        mut visit: impl FnMut(&[T]),
    ) where
        F: Fn(usize, &mut [T]) + Sync,
    {
        let mut block = [T::default(); BLOCK];
        match self.shape {
            Shape::Lists(heads) => {
                let slots = heads.span(nodes.start).start..heads.span(nodes.end - 1).end;
                for first in slots.clone().step_by(BLOCK) {
                    let block = &mut block[..BLOCK.min(slots.end - first)];
                    (self.read)(first, block);
                    visit(block);
                }
            }
            Shape::Matrix { present, .. } => {
                let (size, mut held) = (present.size(), 0);
                for from in nodes {
                    for (first, &word) in
                        (0..).step_by(64).zip(present.row(from)).filter(|&(_, &word)| word != 0)
                    {
                        if held + 64 > BLOCK {
                            visit(&block[..std::mem::take(&mut held)]);
                        }
                        let run = &mut block[held..][..(size - first).min(64)];
                        self.read_word(from * size + first, word, run);
                        // If the word is nearly full, filling its gaps with a repeat of one edge is quicker
                        // than moving its edges together.
                        if word.count_ones() > 48 {
                            let filler = run[word.trailing_zeros() as usize];
                            gaps(word, run.len()).for_each(|gap| run[gap] = filler);
                            held += run.len();
                        } else {
                            Ones::of(word)
                                .enumerate()
                                .for_each(|(packed, offset)| run[packed] = run[offset]);
                            held += word.count_ones() as usize;
                        }
                    }
                }
                visit(&block[..held]);
            }
        }
    }

    /// The graph's lists with `encode(value)` for their values, unless it is a matrix.
    pub(super) fn to_lists<T: Copy + Default, V>(
        &self,
        encode: impl Fn(T) -> V,
    ) -> Result<Option<Lists<V>>, Error>
    where
        F: Fn(usize, &mut [T]) + Sync,
    {
        let Shape::Lists(heads) = self.shape else { return Ok(None) };
        let (mut entries, mut block) =
            (memory::with_capacity(heads.entry_count())?, [T::default(); BLOCK]);
        for heads in heads.entries().chunks(BLOCK) {
            (self.read)(entries.len(), &mut block[..heads.len()]);
            entries.extend(heads.iter().zip(&block).map(|(&(to, ()), &value)| (to, encode(value))));
        }
        heads.with_entries(entries).map(Some)
    }

    /// Reads at least those of a run of slots that are in `word`.
    #[inline(always)]
    fn read_word<T>(&self, first: usize, word: u64, run: &mut [T])
    where
        F: Fn(usize, &mut [T]),
    {
        if word.count_ones() >= READ_WHOLE_FROM {
            (self.read)(first, run);
        } else {
            Ones::of(word)
                .for_each(|offset| (self.read)(first + offset, &mut run[offset..=offset]));
        }
    }

    /// Writes `encode(to, value)` for the edges from a node of a matrix into `row`, which holds "no path".
    /// It says whether the graph is a matrix.
    #[inline(always)]
    pub(super) fn write_row<T: Copy + Default, V: Copy>(
        &self,
        from: usize,
        row: &mut [V],
        none: V,
        encode: impl Fn(usize, T) -> V,
    ) -> bool
    where
        F: Fn(usize, &mut [T]) + Sync,
    {
        let Shape::Matrix { present, .. } = self.shape else { return false };
        let (mut block, size) = ([T::default(); 64], present.size());
        for (index, (&word, row)) in
            present.row(from).iter().zip(row[..size].chunks_mut(64)).enumerate()
        {
            if word != 0 {
                // Encoding the zeros of absent edges too gives a loop that vectorises.
                let block = &mut block[..row.len()];
                (self.read)(from * size + 64 * index, block);
                for (offset, (held, &value)) in row.iter_mut().zip(&*block).enumerate() {
                    *held = encode(64 * index + offset, value);
                }
                gaps(word, row.len()).for_each(|offset| row[offset] = none);
            }
        }
        true
    }
}

/// The places below `len` that `word` lacks.
#[inline(always)]
fn gaps(word: u64, len: usize) -> Ones {
    Ones::of(!word & u64::MAX >> (64 - len))
}
