//! Brandes's algorithm. For each source, a forward pass over its [`TieGraph`] counts the best paths to each
//! node. Each target is worth 1, split evenly among its paths. A backward pass adds up what the paths
//! through each node *earn* in that way.

use super::graph::{Knot, KnotPaths, TieGraph};
use crate::Error;
use crate::routing::alternatives::Alternatives;
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;

/// The sources are split into at most this many jobs, for any number of threads, and the sums of the jobs
/// are added in order. So the result always has the same bits.
const MOST_JOBS: usize = 1024;
const LEAST_SOURCES_PER_JOB: usize = 4;
/// The sums of this many jobs for each thread are held in memory at one time.
const JOBS_HELD: usize = 16;

pub(super) fn betweenness(
    graph: &dyn Alternatives,
    node_count: usize,
    progress: &Progress<'_>,
) -> Result<Vec<f64>, Error> {
    let (workers, job) =
        (graph.workers()?, node_count.div_ceil(MOST_JOBS).max(LEAST_SOURCES_PER_JOB));
    let mut total = memory::filled(0.0, node_count)?;
    let mut held: Vec<Vec<f64>> = vec![Vec::new(); JOBS_HELD * workers];
    progress.expect(real(node_count));
    for first in (0..node_count).step_by(job * held.len()) {
        let jobs = (first..node_count).step_by(job).zip(&mut held);
        parallel::try_for_each(
            workers,
            jobs,
            || Ok(Shares::default()),
            |shares, (first, sums)| {
                memory::resize(sums, node_count, 0.0)?;
                (first..node_count.min(first + job)).try_for_each(|source| {
                    shares.add_to(sums, &graph.ties((source, None), progress)?, progress)?;
                    progress.advance(1.0)
                })
            },
        )?;
        for sums in &mut held {
            total.iter_mut().zip(sums.drain(..)).for_each(|(total, sum)| *total += sum);
        }
    }
    Ok(total)
}

/// What one source finds at a node.
#[derive(Clone, Copy, Default)]
struct Share {
    paths: Huge,
    /// What one of those paths earns from this node as its target, and from the targets beyond it. Both
    /// have yet to be divided by [`STEP`] to the power of `paths.scale`.
    own: f64,
    onward: f64,
}

impl Share {
    /// All that one path to the node earns. It has yet to be divided by the scale of `some_paths`, a part
    /// of the paths to the node.
    #[inline]
    fn earned_by(self, some_paths: Huge) -> f64 {
        lowered(self.own + self.onward, self.paths.scale - some_paths.scale)
    }
}

/// The buffers of one thread.
#[derive(Default)]
struct Shares {
    by_turn: Vec<Share>,
    /// Each node by which paths enter a knot: the knot's stage, the node, and the number of those paths.
    entries: Vec<(usize, usize, Huge)>,
    knot_paths: KnotPaths,
    /// For each path in a knot, what one path earns by extending it within the knot.
    earnings: Vec<f64>,
}

impl Shares {
    /// Adds to each node's sum what the paths from one source earn beyond that node.
    fn add_to(
        &mut self,
        sums: &mut [f64],
        ties: &TieGraph,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let mut ticker = progress.ticker();
        let mut credit = |turn: usize, earned: f64| sums[ties.nodes[turn] as usize] += earned;
        self.by_turn.clear();
        memory::resize(&mut self.by_turn, ties.nodes.len(), Share::default())?;
        self.by_turn[0].paths.digits = 1.0;
        for (stage, (edges, knot)) in ties.stages().enumerate() {
            for &(from, to) in edges {
                let paths = self.by_turn[from as usize].paths;
                self.by_turn[to as usize].paths.add(paths);
            }
            ticker.tick(self.count_through(knot, stage)?)?;
        }
        for share in &mut self.by_turn {
            share.own = share.paths.digits.recip();
        }
        for (stage, (edges, knot)) in ties.stages().enumerate().rev() {
            ticker.tick(self.share_within(knot, stage, &mut credit)?)?;
            for &(from, to) in edges.iter().rev() {
                let (head, tail) = (self.by_turn[to as usize], &mut self.by_turn[from as usize]);
                tail.onward += head.earned_by(tail.paths);
            }
        }
        for (turn, share) in self.by_turn.iter().enumerate().skip(1) {
            credit(turn, share.paths.digits * share.onward);
        }
        Ok(())
    }

    /// Extends the paths that have entered a knot to all its nodes. It returns how many paths it listed.
    fn count_through(&mut self, mut knot: Knot<'_>, stage: usize) -> Result<usize, Error> {
        let (first, mut listed) = (self.entries.len(), 0);
        let entries = knot.nodes().map(|node| (stage, node, self.by_turn[node].paths));
        memory::extend(&mut self.entries, entries.filter(|(.., paths)| paths.digits > 0.0))?;
        for &(_, entry, entering) in &self.entries[first..] {
            let paths = knot.paths_from(entry, &mut self.knot_paths)?;
            paths[1..].iter().for_each(|step| self.by_turn[step.node].paths.add(entering));
            listed += paths.len();
        }
        Ok(listed)
    }

    /// Credits the nodes of a knot, and returns how many paths it listed. For the edges into the knot, the
    /// share of each entry then has only the paths that enter there, and all that one of them earns.
    fn share_within(
        &mut self,
        mut knot: Knot<'_>,
        stage: usize,
        mut credit: impl FnMut(usize, f64),
    ) -> Result<usize, Error> {
        let (mut entered, mut listed) = (Vec::new(), 0);
        while let Some((_, entry, entering)) = self.entries.pop_if(|entry| entry.0 == stage) {
            let paths = knot.paths_from(entry, &mut self.knot_paths)?;
            self.earnings.clear();
            memory::resize(&mut self.earnings, paths.len(), 0.0)?;
            // The first path is its own `before`, so it ends up with all that is earned.
            for (position, step) in paths.iter().enumerate().rev() {
                let beyond = std::mem::take(&mut self.earnings[position]);
                credit(step.node, entering.digits * beyond);
                self.earnings[step.before] += beyond + self.by_turn[step.node].earned_by(entering);
            }
            let share = Share { paths: entering, own: self.earnings[0], onward: 0.0 };
            memory::push(&mut entered, (entry, share))?;
            listed += paths.len();
        }
        for node in knot.nodes() {
            let share = &mut self.by_turn[node];
            credit(node, share.paths.digits * std::mem::take(&mut share.onward));
        }
        for (entry, share) in entered {
            self.by_turn[entry] = share;
        }
        Ok(listed)
    }
}

/// A count that may be past the range of a float: `digits` times [`STEP`] to the power of `scale`.
#[derive(Clone, Copy, Default)]
struct Huge {
    digits: f64,
    scale: u32,
}

/// 2²⁵⁶, so that the inverse of `digits` can be divided by it twice and keep its precision.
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

/// Divides by [`STEP`] so many times.
#[inline]
fn lowered(digits: f64, steps: u32) -> f64 {
    /// After this many, any value here is zero.
    const MOST_STEPS: u32 = 6;
    (0..steps.min(MOST_STEPS)).fold(digits, |digits, _| digits / STEP)
}
