//! Cuts a lattice into tiles and runs each after the tiles above it and to its left.
//!
//! A strip of columns owns the rows that it last computed. A block of rows travels through the
//! strips from left to right and carries its right-hand edge along. Nothing else is shared.

use std::iter;
use std::ops::Range;

use crate::support::parallel;

/// A narrower strip spends too much of each row on starting it.
const MIN_STRIP_COLS: usize = 256;
/// Large enough to hide the cost of a handover, small enough to fill the pipeline early.
const TILE_CELLS: usize = 1 << 16;
/// A block has at least one in so many of the rows, up to [`TALL_BLOCK_ROWS`]. Where paths reach few cells of
/// a wide row, handing over shorter blocks would take far longer than computing them.
const ENOUGH_BLOCKS: usize = 1024;
const TALL_BLOCK_ROWS: usize = 256;
/// Every strip looks at every row, which is waste where a band is far narrower than the lattice.
const MAX_STRIPS_PER_THREAD: usize = 16;

/// The size of the tiles.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tiling {
    pub(super) block_rows: usize,
    pub(super) strip_cols: usize,
}

impl Tiling {
    /// Tiles for a lattice with about `width` cells to compute in each row.
    #[inline]
    pub(super) fn new((rows, cols): (usize, usize), width: usize) -> Self {
        let is_small = width < 2 * MIN_STRIP_COLS || rows.saturating_mul(width) < 8 * TILE_CELLS;
        let threads = if is_small { 1 } else { parallel::thread_count() };
        let strip_cols = width.div_ceil(threads).max(MIN_STRIP_COLS);
        let least_rows = (rows / ENOUGH_BLOCKS).clamp(1, TALL_BLOCK_ROWS);
        // An even number, as rows may be computed in pairs.
        let block_rows = (TILE_CELLS / strip_cols).max(least_rows).next_multiple_of(2);
        let is_shared = threads > 1 && cols / strip_cols <= MAX_STRIPS_PER_THREAD * threads;
        Self { block_rows, strip_cols: if is_shared { strip_cols } else { usize::MAX } }
    }

    #[inline]
    pub(super) fn strips(self, cols: usize) -> impl Iterator<Item = Range<usize>> {
        cut(0..cols, self.strip_cols)
    }

    #[inline]
    pub(super) fn blocks(self, rows: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        cut(rows, self.block_rows)
    }
}

#[inline]
fn cut(mut rest: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    iter::from_fn(move || {
        let piece = rest.start..rest.start + most.min(rest.len());
        rest.start = piece.end;
        (!piece.is_empty()).then_some(piece)
    })
}

/// Takes each block through every strip with `advance` and then hands it to `finish`.
///
/// Each strip, and `finish`, meets the blocks in order. The first error from `finish` ends the run.
#[inline]
pub(super) fn run<S: Send, B: Send, E: Send>(
    strips: &mut [S],
    blocks: &mut (dyn Iterator<Item = B> + Send),
    advance: &(dyn Fn(&mut S, &mut B) + Sync),
    finish: fn(B) -> Result<(), E>,
) -> Result<(), E> {
    #[cfg(feature = "parallel")]
    if strips.len() > 1 {
        return pipeline::run(strips, blocks, advance, finish);
    }
    for mut block in blocks {
        for strip in &mut *strips {
            advance(strip, &mut block);
        }
        finish(block)?;
    }
    Ok(())
}

/// No thread waits for a tile. A task that finds none ready ends, and one that finds two spawns another
/// task. So a nested pool or a panic cannot deadlock the run. Like any rayon scope, it returns only once
/// the pool has run every task, so a pool that is busy with other work delays it.
#[cfg(feature = "parallel")]
mod pipeline {
    use std::collections::VecDeque;
    use std::sync::Mutex;

    use crate::support::parallel::lock;

    /// Lets a strip run ahead of a neighbour that is briefly slow, without holding every block.
    const BLOCKS_PER_STRIP: usize = 8;

    struct Stage<'a, S, B> {
        /// `None` while a thread has it.
        strip: Option<&'a mut S>,
        waiting: VecDeque<B>,
    }

    struct Pipeline<'a, S, B, E> {
        stages: Vec<Stage<'a, S, B>>,
        blocks: &'a mut (dyn Iterator<Item = B> + Send),
        finish: fn(B) -> Result<(), E>,
        failure: Option<E>,
    }

    impl<'a, S, B, E> Pipeline<'a, S, B, E> {
        /// The first stage from `near` on that has a tile to run.
        fn ready(&self, near: usize) -> Option<usize> {
            (near..self.stages.len()).chain(0..near).find(|&index| {
                let stage = &self.stages[index];
                self.failure.is_none() && stage.strip.is_some() && !stage.waiting.is_empty()
            })
        }

        fn claim(&mut self, near: usize) -> Option<(usize, &'a mut S, B)> {
            let index = self.ready(near)?;
            let stage = &mut self.stages[index];
            Some((index, stage.strip.take()?, stage.waiting.pop_front()?))
        }

        fn pass_on(&mut self, index: usize, strip: &'a mut S, block: B) {
            self.stages[index].strip = Some(strip);
            if let Some(next) = self.stages.get_mut(index + 1) {
                next.waiting.push_back(block);
            } else {
                self.failure = (self.finish)(block).err();
                self.stages[0].waiting.extend(self.blocks.next());
            }
        }
    }

    pub(super) fn run<'a, S: Send, B: Send, E: Send>(
        strips: &'a mut [S],
        blocks: &'a mut (dyn Iterator<Item = B> + Send),
        advance: &(dyn Fn(&mut S, &mut B) + Sync),
        finish: fn(B) -> Result<(), E>,
    ) -> Result<(), E> {
        let stage = |strip| Stage { strip: Some(strip), waiting: VecDeque::new() };
        let mut stages: Vec<_> = strips.iter_mut().map(stage).collect();
        stages[0].waiting = blocks.take(BLOCKS_PER_STRIP * stages.len()).collect();
        let pipeline = Mutex::new(Pipeline { stages, blocks, finish, failure: None });
        rayon_core::in_place_scope(|scope| work(scope, &pipeline, advance, 0));
        lock(&pipeline).failure.take().map_or(Ok(()), Err)
    }

    fn work<'s, S: Send, B: Send, E: Send>(
        scope: &rayon_core::Scope<'s>,
        pipeline: &'s Mutex<Pipeline<'_, S, B, E>>,
        advance: &'s (dyn Fn(&mut S, &mut B) + Sync),
        mut near: usize,
    ) {
        let mut shared = lock(pipeline);
        while let Some((index, strip, mut block)) = shared.claim(near) {
            let other = shared.ready(index);
            drop(shared);
            if let Some(other) = other {
                scope.spawn(move |scope| work(scope, pipeline, advance, other));
            }
            advance(strip, &mut block);
            shared = lock(pipeline);
            shared.pass_on(index, strip, block);
            // Staying with a strip keeps its rows in this core's cache.
            near = index;
        }
    }
}
