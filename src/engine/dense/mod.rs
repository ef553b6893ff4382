//! Blocked Floyd–Warshall: the one driver for every lane.

pub(super) mod strips;

use std::mem::swap;
use std::ops::Range;

use super::plan::cost::LaneCosts;
use super::{Edges, Sink, Stop};
use crate::Error;
use crate::kernel::{Aligned, Lane, TILE_ROWS};
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;
use strips::{Band, Strips, read, transpose};

/// Blocks this small are closed by squaring: four products, which is less than a scalar loop costs.
const BASE_DEPTH: usize = 16;

/// The rows of a strip between two turns of the progress callback.
const ROWS_PER_TURN: usize = 2048;

/// Closes the whole matrix and writes every row.
///
/// The matrix is held transposed, so that a strip is all the rows of some sources and can be freed
/// as soon as they are written.
pub(super) fn solve<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    sink: &Sink<'_, L::Value>,
    progress: &Progress<'_>,
) -> Result<(), Stop> {
    let size = edges.unweighted().size().nodes;
    memory::ensure(memory::bytes_of::<L::Value>(size, size), || {
        format!("the working matrix for {size} nodes")
    })?;
    let workers = parallel::workers_for(LaneCosts::of::<L>().closure_nanos(size));
    progress.expect(LaneCosts::of::<L>().closure_nanos(size));
    let mut matrix = load_transposed(lane, edges, workers, progress)?;
    close(lane, &mut matrix, workers, progress)?;
    parallel::try_for_each(
        workers,
        matrix.strips.into_iter().enumerate(),
        || Ok(Band::new(lane, size)?),
        |band, (index, strip)| {
            band.load(&strip);
            drop(strip);
            (index * L::WIDTH..size)
                .take(L::WIDTH)
                .try_for_each(|from| sink(from, band.row(from % L::WIDTH)))?;
            Ok(progress.advance(0.0)?)
        },
    )
}

/// For a matrix, and for the packed pivots and the band of each thread.
pub(super) fn ensure_room<L: Lane>(lane: L, size: usize) -> Result<(), Error> {
    lane.ensure_room(size * (size + 2 * L::DEPTH + L::WIDTH * parallel::thread_count()))
}

fn load_transposed<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    workers: usize,
    progress: &Progress<'_>,
) -> Result<Strips<L>, Error> {
    let size = edges.unweighted().size().nodes;
    ensure_room(lane, size)?;
    let mut strips: Vec<_> = memory::collect((0..size.div_ceil(L::WIDTH)).map(|_| None))?;
    parallel::try_for_each(
        workers,
        strips.iter_mut().enumerate(),
        || Band::new(lane, size),
        |band, (index, strip)| {
            for from in index * L::WIDTH..(index + 1) * L::WIDTH {
                let row = band.cleared_row(from % L::WIDTH);
                if from < size {
                    edges.write_row(from, row)?;
                    row[from] = lane.unit();
                }
            }
            *strip = Some(band.to_strip()?);
            progress.advance(0.0)
        },
    )?;
    Ok(Strips { size, strips: memory::collect(strips.into_iter().flatten())? })
}

/// Replaces each entry by the best path between its two nodes. The diagonal must hold the unit.
///
/// A symmetric matrix stays so bit for bit, and only its lower half is worked on.
pub(super) fn close<L: Lane>(
    lane: L,
    matrix: &mut Strips<L>,
    workers: usize,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let is_symmetric =
        L::CAN_REGROUP && matrix.size > BASE_DEPTH && matrix.is_symmetric(lane, workers)?;
    close_in_rounds(lane, matrix, is_symmetric && matrix.size > L::DEPTH, workers, progress)?;
    if is_symmetric { matrix.mirror(lane, workers) } else { Ok(()) }
}

fn close_in_rounds<L: Lane>(
    lane: L,
    matrix: &mut Strips<L>,
    is_halved: bool,
    workers: usize,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let size = matrix.size;
    if size <= BASE_DEPTH {
        close_by_squaring(lane, matrix)?;
        return progress.advance(LaneCosts::of::<L>().closure_nanos(size));
    }
    let depth = if size > L::DEPTH { L::DEPTH } else { BASE_DEPTH };
    let buffer = || memory::filled(lane.none(), size.next_multiple_of(TILE_ROWS) * depth);
    let (mut columns, mut next_columns) = (buffer()?, buffer()?);
    let block = |first: usize| size.min(first)..size.min(first + depth);
    let first = PivotBlock { lane, size, is_halved, pivots: block(0) };
    first.pack(&matrix.strips, &mut columns)?;
    for start in (0..size).step_by(depth) {
        let [now, next] =
            [start, start + depth].map(|at| PivotBlock { pivots: block(at), ..first });
        round(matrix, (&now, &columns), (&next, &mut next_columns), workers, progress)?;
        swap(&mut columns, &mut next_columns);
    }
    Ok(())
}

/// Lets all paths pass through one block of pivots. The strips of the next block go first, so that
/// one thread closes and packs it while the others are still busy.
fn round<L: Lane>(
    matrix: &mut Strips<L>,
    (now, columns): (&PivotBlock<L>, &[L::Value]),
    (next, next_columns): (&PivotBlock<L>, &mut [L::Value]),
    workers: usize,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let (count, ahead) = (matrix.strips.len(), next.strips());
    let share = if now.is_halved { 2.0 } else { 1.0 } * real(now.pivots.len()) / real(now.size);
    let row_nanos = LaneCosts::of::<L>().closure_nanos(now.size) * share / real(now.size * count);
    let report = |rows: usize| progress.advance(real(rows) * row_nanos);
    let scratch = || Aligned::new(now.lane.none(), now.pivots.len() * L::WIDTH);

    let (left, rest) = matrix.strips.split_at_mut(ahead.start);
    let (leading, right) = rest.split_at_mut(ahead.len());
    // Above the diagonal, a column is known only as a row of the strips to the left.
    let (above, below) = next_columns.split_at_mut(next.first_packed_row() * next.pivots.len());
    let mut above = above.chunks_mut((L::WIDTH * next.pivots.len()).max(1));
    let mut jobs = memory::with_capacity(count + 1)?;
    jobs.push(StripJob::Leading(leading, below));
    for (index, strip) in (0..).zip(left).chain((ahead.end..).zip(right)) {
        jobs.push(StripJob::Strip(index, strip, above.next()));
    }
    parallel::try_for_each(workers, jobs.into_iter(), scratch, |own, job| match job {
        StripJob::Leading([], _) => Ok(()),
        StripJob::Leading(strips, packed) => {
            parallel::try_for_each(
                1 + workers * ahead.len() / count.max(2 * ahead.len() + 1),
                ahead.clone().zip(strips.iter_mut()),
                scratch,
                |own, (index, strip)| now.relax(index, strip, columns, own, report),
            )?;
            next.pack(strips, packed)
        }
        StripJob::Strip(index, strip, packed) => {
            now.relax(index, strip, columns, own, report)?;
            if let Some(packed) = packed {
                next.pack_above(strip, packed);
            }
            Ok(())
        }
    })
}

/// Strips, with the part of the next columns that they give.
enum StripJob<'a, V> {
    Leading(&'a mut [Aligned<V>], &'a mut [V]),
    Strip(usize, &'a mut Aligned<V>, Option<&'a mut [V]>),
}

/// The pivots of one round.
struct PivotBlock<L> {
    lane: L,
    /// That of the matrix.
    size: usize,
    /// Whether a strip holds only the rows from its diagonal down. The pivots then start a strip.
    is_halved: bool,
    pivots: Range<usize>,
}

impl<L: Lane> PivotBlock<L> {
    /// The strips that hold the pivots' columns.
    fn strips(&self) -> Range<usize> {
        if self.pivots.is_empty() {
            return 0..0;
        }
        self.pivots.start / L::WIDTH..self.pivots.end.div_ceil(L::WIDTH)
    }

    fn first_packed_row(&self) -> usize {
        if self.is_halved { self.pivots.start } else { 0 }
    }

    /// Packs the pivots' columns from their strips, row by row, with the closed block in place of the
    /// pivots' rows.
    fn pack(&self, strips: &[Aligned<L::Value>], packed: &mut [L::Value]) -> Result<(), Error> {
        let Self { lane, size, ref pivots, .. } = *self;
        let column = pivots.start % L::WIDTH;
        let mut block = Strips::square(lane, strips, pivots, column)?;
        if self.is_halved {
            block.mirror(lane, 1)?;
        }
        close_in_rounds(lane, &mut block, false, 1, &Progress::default())?;
        let rows = self.first_packed_row()..size.next_multiple_of(TILE_ROWS);
        for (row, out) in rows.zip(packed.chunks_exact_mut(pivots.len())) {
            if pivots.contains(&row) {
                read::<L>(&block.strips, row - pivots.start, 0, out);
            } else if row < size {
                read::<L>(strips, row, column, out);
            } else {
                out.fill(lane.none());
            }
        }
        Ok(())
    }

    /// Packs the pivots' rows of a strip to their left, as the columns that mirror them.
    fn pack_above(&self, strip: &[L::Value], packed: &mut [L::Value]) {
        let (depth, rows) = (self.pivots.len(), &strip[self.pivots.start * L::WIDTH..]);
        transpose(self.lane, (packed, depth), (rows, L::WIDTH), depth, L::WIDTH);
    }

    /// Lets the paths of one strip pass through the pivots: first the pivots' rows, then all others
    /// through those.
    fn relax(
        &self,
        index: usize,
        strip: &mut [L::Value],
        columns: &[L::Value],
        pivot_rows: &mut [L::Value],
        report: impl Fn(usize) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let Self { lane, size, ref pivots, .. } = *self;
        let (depth, top) = (pivots.len(), if self.is_halved { index * L::WIDTH } else { 0 });
        let lines = |rows: &Range<usize>| rows.start * L::WIDTH..rows.end * L::WIDTH;
        let relax = |strip: &mut [L::Value], rows: Range<usize>, pivot_rows: &[L::Value]| {
            let factors = &columns[rows.start * depth..rows.end * depth];
            lane.product(&mut strip[lines(&rows)], factors, pivot_rows);
            report(rows.len())
        };
        if top > pivots.start {
            let (mirrored, rows) = (&columns[top * depth..], L::WIDTH.min(size - top));
            transpose(lane, (&mut strip[lines(pivots)], L::WIDTH), (mirrored, depth), rows, depth);
        }
        let past_pivots = pivots.end.next_multiple_of(TILE_ROWS);
        pivot_rows.clone_from_slice(&strip[lines(pivots)]);
        relax(strip, pivots.start..past_pivots, pivot_rows)?;
        pivot_rows.clone_from_slice(&strip[lines(pivots)]);
        for span in [top..pivots.start, past_pivots.max(top)..size.next_multiple_of(TILE_ROWS)] {
            for first in span.clone().step_by(ROWS_PER_TURN) {
                relax(strip, first..span.end.min(first + ROWS_PER_TURN), pivot_rows)?;
            }
        }
        Ok(())
    }
}

/// Each squaring doubles the number of edges that a path may have.
fn close_by_squaring<L: Lane>(lane: L, matrix: &mut Strips<L>) -> Result<(), Error> {
    let size = matrix.size;
    if size <= 2 {
        return Ok(());
    }
    let rows = size.next_multiple_of(TILE_ROWS);
    let mut left = memory::filled(lane.none(), rows * size)?;
    let mut right = Aligned::new(lane.none(), size * L::WIDTH)?;
    let strip = &mut matrix.strips[0][..rows * L::WIDTH];
    for _ in 0..(size - 1).next_power_of_two().ilog2() {
        right.clone_from_slice(&strip[..size * L::WIDTH]);
        for (out, line) in left.chunks_exact_mut(size).zip(right.chunks_exact(L::WIDTH)) {
            out.clone_from_slice(&line[..size]);
        }
        lane.product(strip, &left, &right);
    }
    Ok(())
}
