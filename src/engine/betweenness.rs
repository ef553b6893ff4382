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
        let step = self.common_value();
        let heads = step.map(|_| self.edges.without_values()).transpose()?;
        let spares = Spares::new();
        progress.expect(real(node_count));
        for first in (0..node_count).step_by(job * held.len()) {
            let jobs = (first..node_count).step_by(job).zip(&mut held);
            parallel::try_for_each(
                workers,
                jobs,
                || Ok(()),
                |(), (first, sums)| {
                    let new = || {
                        Ok::<_, Error>((
                            Ties::new(self, judge, heads.as_ref().zip(step))?,
                            memory::filled(Share::NONE, node_count)?,
                        ))
                    };
                    let (mut ties, mut shares) = spares.take().map_or_else(new, Ok)?;
                    memory::extend(sums, std::iter::repeat_n(0.0, node_count))?;
                    for source in first..node_count.min(first + job) {
                        ties.find(source, None, progress)?;
                        ties.sort()?;
                        share_out(sums, &mut shares, ties.nodes(), &ties.edges);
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

/// What one source finds at each node.
#[derive(Clone, Copy)]
struct Share {
    paths: Huge,
    /// What one of those paths earns as the node's own, and from the nodes after it. Both are on the
    /// inverse of their scale.
    own: f64,
    onward: f64,
}

impl Share {
    const NONE: Self = Self { paths: Huge { digits: 0.0, scale: 0 }, own: 0.0, onward: 0.0 };
}

/// Adds the shares of one source to the sums. They are [`Share::NONE`] before and after.
fn share_out(sums: &mut [f64], shares: &mut [Share], nodes: &[u32], edges: &[(u32, u32)]) {
    let mut nodes = nodes.iter().map(|&node| node as usize);
    let Some(source) = nodes.next() else { return };
    shares[source].paths.digits = 1.0;
    for &(from, to) in edges {
        let paths = shares[from as usize].paths;
        shares[to as usize].paths.add(paths);
    }
    for node in nodes.clone() {
        shares[node].own = shares[node].paths.digits.recip();
    }
    for &(from, to) in edges.iter().rev() {
        let (Share { paths, own, onward }, tail) =
            (shares[to as usize], &mut shares[from as usize]);
        tail.onward += lowered(own + onward, paths.scale - tail.paths.scale);
    }
    for node in nodes {
        let Share { paths, onward, .. } = std::mem::replace(&mut shares[node], Share::NONE);
        sums[node] += paths.digits * onward;
    }
    shares[source] = Share::NONE;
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
    fn add(&mut self, other: Self) {
        if self.scale == other.scale && self.digits + other.digits < STEP {
            self.digits += other.digits;
        } else {
            *self = self.rescaled_sum(other);
        }
    }

    #[cold]
    fn rescaled_sum(self, other: Self) -> Self {
        let scale = self.scale.max(other.scale);
        let digits =
            lowered(self.digits, scale - self.scale) + lowered(other.digits, scale - other.scale);
        if digits < STEP {
            Self { digits, scale }
        } else {
            Self { digits: digits / STEP, scale: scale + 1 }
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
