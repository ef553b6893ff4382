//! Brandes's algorithm: counts the best paths from each source along its [`Ties`], and then shares out
//! each target among the nodes before it.

use super::SearchLists;
use super::ties::{Judge, Ties};
use crate::Error;
use crate::kernel::Lane;
use crate::support::memory;
use crate::support::parallel::{self, Spares, real};
use crate::support::progress::Progress;

/// The sources are cut into at most this many jobs, whatever the threads, and their sums are added in
/// order. That fixes every bit of the result.
const MOST_JOBS: usize = 1024;
const LEAST_SOURCES_PER_JOB: usize = 4;
/// The jobs of each thread whose sums are held at one time.
const JOBS_HELD: usize = 16;

impl<L: Lane> SearchLists<L> {
    /// The graph must be [simple](Self::simplified).
    pub(crate) fn betweenness(
        &self,
        judge: &dyn Judge<L>,
        progress: &Progress<'_>,
    ) -> Result<Vec<f64>, Error> {
        let node_count = self.edges.len();
        let (workers, job) = (
            self.workers_for(node_count),
            node_count.div_ceil(MOST_JOBS).max(LEAST_SOURCES_PER_JOB),
        );
        let mut total = memory::filled(0.0, node_count)?;
        let mut held: Vec<Vec<f64>> = vec![Vec::new(); JOBS_HELD * workers];
        let spares = Spares::new();
        progress.expect(real(node_count));
        for first in (0..node_count).step_by(job * held.len()) {
            let jobs = (first..node_count).step_by(job).zip(&mut held);
            parallel::try_for_each(
                workers,
                jobs,
                || Ok(()),
                |(), (first, sums)| {
                    let new = || Ok::<_, Error>((Ties::new(self, judge)?, Shares::default()));
                    let (mut ties, mut shares) = spares.take().map_or_else(new, Ok)?;
                    refill(sums, 0.0, node_count)?;
                    for source in first..node_count.min(first + job) {
                        ties.find(source, None, progress)?;
                        shares.add_to(sums, &ties)?;
                        progress.advance(1.0)?;
                    }
                    spares.put((ties, shares));
                    Ok::<(), Error>(())
                },
            )?;
            for sums in &mut held {
                total.iter_mut().zip(sums.drain(..)).for_each(|(total, sum)| *total += sum);
            }
        }
        Ok(total)
    }
}

fn refill<T: Clone>(values: &mut Vec<T>, value: T, len: usize) -> Result<(), Error> {
    values.clear();
    memory::extend(values, std::iter::repeat_n(value, len))
}

#[derive(Default)]
struct Shares {
    order: Vec<u32>,
    /// For each place, the best paths to it. On the way back, each gives way to what one such path
    /// earns from that place and those after it, on the inverse scale.
    counts: Vec<Huge>,
}

impl Shares {
    fn add_to<L: Lane>(&mut self, sums: &mut [f64], ties: &Ties<'_, L>) -> Result<(), Error> {
        let Self { order, counts } = self;
        ties.sort(order)?;
        refill(counts, Huge { digits: 0.0, scale: 0 }, order.len())?;
        counts[0].digits = 1.0;
        for place in order.iter().map(|&place| place as usize) {
            let count = counts[place].normalised();
            counts[place] = count;
            for &(head, ()) in ties.edges.get(place) {
                counts[head as usize].add(count);
            }
        }
        for place in order[1..].iter().rev().map(|&place| place as usize) {
            let Huge { digits, scale } = counts[place];
            let heads = ties.edges.get(place).iter().map(|&(head, ())| counts[head as usize]);
            let onward =
                heads.fold(0.0, |sum, head| sum + lowered(head.digits, head.scale - scale));
            sums[ties.nodes()[place] as usize] += digits * onward;
            counts[place].digits = onward + digits.recip();
        }
        Ok(())
    }
}

/// A count past the range of a float: `digits` times [`STEP`] to the power of `scale`.
#[derive(Clone, Copy)]
struct Huge {
    digits: f64,
    scale: u32,
}

/// 2²⁵⁶, so that the inverse of a count can be lowered twice and keep its digits.
const STEP: f64 = f64::from_bits((1023 + 256) << 52);

impl Huge {
    #[inline]
    fn normalised(self) -> Self {
        if self.digits < STEP {
            self
        } else {
            Self { digits: self.digits / STEP, scale: self.scale + 1 }
        }
    }

    #[inline]
    fn add(&mut self, other: Self) {
        if self.scale == other.scale {
            self.digits += other.digits;
        } else {
            let scale = self.scale.max(other.scale);
            let digits = lowered(self.digits, scale - self.scale)
                + lowered(other.digits, scale - other.scale);
            *self = Self { digits, scale };
        }
    }
}

#[inline]
fn lowered(digits: f64, steps: u32) -> f64 {
    /// No float outlasts more.
    const MOST_STEPS: u32 = 6;
    if steps == 0 {
        digits
    } else {
        (0..steps.min(MOST_STEPS)).fold(digits, |digits, _| digits / STEP)
    }
}
