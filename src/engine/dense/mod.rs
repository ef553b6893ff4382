//! Blocked Floyd–Warshall, written once for every lane.
//!
//! To *close* a matrix is to replace each entry by the best path between its two nodes.

mod order;
pub(super) mod strips;

use std::mem::swap;
use std::ops::Range;

use super::edges::write_row;
use super::plan::cost::LaneCosts;
use super::{Edges, Sink, Stop};
use crate::Error;
use crate::kernel::{Aligned, Lane, MOST_TILE_ROWS};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;
use order::Point;
use strips::{PlainRows, Strips};

/// The rows of a strip between two turns of the progress callback.
const ROWS_PER_TURN: usize = 2048;

/// Closes the whole matrix and writes every row. If `skips` is set, it first reorders the nodes so that more
/// steps can be skipped.
///
/// The matrix is held transposed, so that a strip is all the rows of some sources and can be freed
/// as soon as they are written.
pub(super) fn solve<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    skips: bool,
    sink: &Sink<'_, L::Value>,
    progress: &Progress<'_>,
) -> Result<(), Stop> {
    let size = edges.unweighted().size().nodes;
    memory::ensure(memory::bytes_of::<L::Value>(size, size), || {
        format!("the working matrix for {size} nodes")
    })?;
    let workers = parallel::workers_for(LaneCosts::of::<L>().closure_nanos(size));
    progress.expect(LaneCosts::of::<L>().closure_nanos(size));
    let order = if const { L::IS_VECTOR } && skips { order_nodes(lane, edges)? } else { None };
    let order = order.as_deref();
    let mut matrix = load_transposed(lane, edges, order, workers, progress)?;
    close(lane, &mut matrix, skips, workers, progress)?;
    parallel::try_for_each(
        workers,
        matrix.strips.into_iter().enumerate(),
        || Ok(PlainRows::new(lane, size)?),
        |plain, (index, strip)| {
            plain.load_ordered(&strip, order)?;
            drop(strip);
            for place in (index * L::WIDTH..size).take(L::WIDTH) {
                sink(order.map_or(place, |order| order[place]), plain.row(place % L::WIDTH))?;
            }
            Ok(progress.advance(0.0)?)
        },
    )
}

/// The node at each place of the matrix, if an order helps.
fn order_nodes<L: Lane>(lane: L, edges: &dyn Edges<L::Value>) -> Result<Option<Vec<usize>>, Error> {
    let (graph, size) = (edges.unweighted(), edges.unweighted().size());
    if graph.is_lopsided() {
        return order::by_degree(graph).map(Some);
    }
    // Nearness is judged from edge weights, so it cannot be judged if many edges are missing.
    if size.edges < size.nodes * size.nodes / 4 * 3 {
        return Ok(None);
    }
    let mut row = memory::filled(lane.none(), size.nodes)?;
    order::by_nearness(size.nodes, &mut |from, points: &mut [Point]| {
        write_row(lane, edges, from, &mut row)?;
        for point in points {
            let weight = lane.to_real(&row[point.node]);
            point.weight = if weight.is_finite() { weight } else { 0.0 };
        }
        Ok(())
    })
}

/// Checks that there is memory for the values of a matrix, its packed pivots and each thread's plain rows.
pub(super) fn ensure_room<L: Lane>(lane: L, size: usize) -> Result<(), Error> {
    lane.ensure_room(
        size * (size + 2 * L::BAND_LEN / L::WIDTH + L::WIDTH * parallel::thread_count()),
    )
}

fn load_transposed<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    order: Option<&[usize]>,
    workers: usize,
    progress: &Progress<'_>,
) -> Result<Strips<L>, Error> {
    let size = edges.unweighted().size().nodes;
    ensure_room(lane, size)?;
    let mut strips: Vec<_> = memory::collect((0..size.div_ceil(L::WIDTH)).map(|_| None))?;
    parallel::try_for_each(
        workers,
        strips.iter_mut().enumerate(),
        || PlainRows::new(lane, size),
        |plain, (index, strip)| {
            for place in index * L::WIDTH..(index + 1) * L::WIDTH {
                let row = plain.row_mut(place % L::WIDTH);
                if place < size {
                    let from = order.map_or(place, |order| order[place]);
                    write_row(lane, edges, from, row)?;
                    row[from] = lane.unit();
                } else {
                    row.fill(lane.none());
                }
            }
            *strip = Some(plain.make_strip(order)?);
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
    skips: bool,
    workers: usize,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let is_symmetric =
        L::CAN_REGROUP && matrix.size > L::WIDTH && matrix.is_symmetric(lane, workers)?;
    close_in_rounds(lane, matrix, is_symmetric, skips, workers, progress)?;
    if is_symmetric { matrix.mirror(lane, workers) } else { Ok(()) }
}

fn close_in_rounds<L: Lane>(
    lane: L,
    matrix: &mut Strips<L>,
    is_halved: bool,
    skips: bool,
    workers: usize,
    progress: &Progress<'_>,
) -> Result<(), Error> {
    let size = matrix.size;
    // In a signed lane the product rounds every sum up, even an exact one. The textbook loop does not, so it
    // is used up to a larger size there.
    if size <= if lane.is_signed() { L::DEPTH } else { L::WIDTH } {
        close_pivot_by_pivot(lane, matrix)?;
        return progress.advance(LaneCosts::of::<L>().closure_nanos(size));
    }
    let depth = if size > L::DEPTH { L::DEPTH } else { L::WIDTH };
    let buffer = || Aligned::new(lane.none(), matrix.strips.len() * L::BAND_LEN);
    let (mut columns, mut next_columns) = (buffer()?, buffer()?);
    let block = |first: usize| {
        let pivots = size.min(first)..size.min(first + depth);
        PivotBlock { lane, size, is_halved, skips, pivots }
    };
    block(0).pack(&matrix.strips[block(0).strips()], &mut columns)?;
    for start in (0..size).step_by(depth) {
        let (now, next) = (block(start), block(start + depth));
        round(matrix, (&now, &columns), (&next, &mut next_columns), workers, progress)?;
        swap(&mut columns, &mut next_columns);
    }
    Ok(())
}

/// The textbook loop, for the smallest blocks.
fn close_pivot_by_pivot<L: Lane>(lane: L, matrix: &mut Strips<L>) -> Result<(), Error> {
    let mut column = memory::with_capacity(matrix.size)?;
    for pivot in 0..matrix.size {
        let lines = matrix.strips[pivot / L::WIDTH].chunks_exact(L::WIDTH);
        column.clear();
        column.extend((0..id(matrix.size)).zip(lines.map(|line| line[pivot % L::WIDTH].clone())));
        column.swap_remove(pivot);
        for strip in &mut matrix.strips {
            lane.push(strip, id(pivot), &column);
        }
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
    // A halved matrix stores nothing above the diagonal, so that part of a column is taken from the matching
    // row of the strips to the left.
    let (above, below) = next_columns.split_at_mut(next.first_packed_band() * L::BAND_LEN);
    let mut above = above.chunks_exact_mut(L::BAND_LEN);
    let mut jobs = memory::with_capacity(count + 1)?;
    jobs.push(StripJob::Leading(leading, below));
    for (index, strip) in (0..).zip(left).chain((ahead.end..).zip(right)) {
        jobs.push(StripJob::Strip(index, strip, above.next()));
    }
    parallel::try_for_each(workers, jobs.into_iter(), scratch, |own, job| match job {
        StripJob::Leading([], _) => Ok(()),
        StripJob::Leading(strips, bands) => {
            parallel::try_for_each(
                1 + workers * ahead.len() / count.max(2 * ahead.len() + 1),
                ahead.clone().zip(strips.iter_mut()),
                scratch,
                |own, (index, strip)| now.relax(index, strip, columns, own, report),
            )?;
            next.pack(strips, bands)
        }
        StripJob::Strip(index, strip, band) => {
            now.relax(index, strip, columns, own, report)?;
            if let Some(band) = band {
                band[..next.lines().len()].clone_from_slice(&strip[next.lines()]);
                next.finish_band(band);
            }
            Ok(())
        }
    })
}

/// Strips to relax, with the bands of the next round's pivot columns that are filled from them.
enum StripJob<'a, V> {
    Leading(&'a mut [Aligned<V>], &'a mut [V]),
    Strip(usize, &'a mut Aligned<V>, Option<&'a mut [V]>),
}

/// The pivots of one round.
struct PivotBlock<L> {
    lane: L,
    /// The number of nodes in the matrix.
    size: usize,
    /// Whether a strip holds only the rows from its diagonal down.
    is_halved: bool,
    skips: bool,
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

    /// The values of a strip that are the pivots' rows.
    fn lines(&self) -> Range<usize> {
        self.pivots.start * L::WIDTH..self.pivots.end * L::WIDTH
    }

    fn first_packed_band(&self) -> usize {
        if self.is_halved { self.strips().start } else { 0 }
    }

    /// Packs the pivots' columns from their strips, with the closed block in place of the pivots' rows.
    fn pack(&self, strips: &[Aligned<L::Value>], bands: &mut [L::Value]) -> Result<(), Error> {
        let (lane, own, area) = (self.lane, self.strips(), L::WIDTH * L::WIDTH);
        let mut block = Strips { size: self.pivots.len(), strips: Vec::new() };
        for strip in strips {
            let mut square = Aligned::new(lane.none(), own.len() * area)?;
            square.clone_from_slice(&strip[own.start * area..own.end * area]);
            block.strips.push(square);
        }
        if self.is_halved {
            block.mirror(lane, 1)?;
        }
        close_in_rounds(lane, &mut block, false, false, 1, &Progress::default())?;
        for (index, band) in (self.first_packed_band()..).zip(bands.chunks_exact_mut(L::BAND_LEN)) {
            let (strips, tile) = if own.contains(&index) {
                (&block.strips[..], index - own.start)
            } else {
                (strips, index)
            };
            for (strip, out) in strips.iter().zip(band.chunks_exact_mut(area)) {
                lane.transpose(out, L::WIDTH, &strip[tile * area..], L::WIDTH, L::WIDTH);
            }
            self.finish_band(band);
        }
        Ok(())
    }

    fn finish_band(&self, band: &mut [L::Value]) {
        if self.skips {
            self.lane.find_floors(band, self.pivots.len());
        }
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
        let Self { lane, size, skips, ref pivots, .. } = *self;
        let top = if self.is_halved { index * L::WIDTH } else { 0 };
        let bands_from = |row: usize| &columns[row / L::WIDTH * L::BAND_LEN..];
        let relax = |strip: &mut [L::Value], rows: Range<usize>, pivot_rows: &[L::Value]| {
            let lines = &mut strip[rows.start * L::WIDTH..rows.end * L::WIDTH];
            lane.product(lines, bands_from(rows.start), pivot_rows, skips);
            report(rows.len())
        };
        if top > pivots.start {
            strip[self.lines()].clone_from_slice(&bands_from(top)[..pivot_rows.len()]);
        }
        let past_pivots = pivots.end.next_multiple_of(MOST_TILE_ROWS);
        pivot_rows.clone_from_slice(&strip[self.lines()]);
        relax(strip, pivots.start..past_pivots, pivot_rows)?;
        pivot_rows.clone_from_slice(&strip[self.lines()]);
        for span in [top..pivots.start, past_pivots.max(top)..size.next_multiple_of(MOST_TILE_ROWS)]
        {
            for first in span.clone().step_by(ROWS_PER_TURN) {
                relax(strip, first..span.end.min(first + ROWS_PER_TURN), pivot_rows)?;
            }
        }
        Ok(())
    }
}
