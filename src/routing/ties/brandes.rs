//! Brandes's algorithm: counts the best paths from each source along its [`Ties`], and then shares out
//! each target among the nodes before it.

use super::graph::{Knot, KnotPaths, TieGraph};
use super::search::Ties;
use crate::Error;
use crate::engine::SearchLists;
use crate::routing::codec::RoutingCodec;
use crate::support::memory;
use crate::support::parallel::{self, Spares, real};
use crate::support::progress::Progress;

/// The sources are cut into at most this many jobs, whatever the threads, and their sums are added in
/// order. That fixes every bit of the result.
const MOST_JOBS: usize = 1024;
const LEAST_SOURCES_PER_JOB: usize = 4;
/// The jobs of each thread whose sums are held at one time.
const JOBS_HELD: usize = 16;

/// The graph must be [simple](SearchLists::simplify).
pub(crate) fn betweenness<C: RoutingCodec>(
    codec: &C,
    graph: &SearchLists<C::Lane>,
    progress: &Progress<'_>,
) -> Result<Vec<f64>, Error> {
    let node_count = graph.edges.len();
    let (workers, job) =
        (graph.workers_for(node_count), node_count.div_ceil(MOST_JOBS).max(LEAST_SOURCES_PER_JOB));
    let mut total = memory::filled(0.0, node_count)?;
    let mut held: Vec<Vec<f64>> = vec![Vec::new(); JOBS_HELD * workers];
    let step = graph.common_value();
    let heads = step.map(|_| graph.edges.without_values()).transpose()?;
    let spares = Spares::new();
    graph.ensure_room_for_searches(2 * workers)?;
    progress.expect(real(node_count));
    for first in (0..node_count).step_by(job * held.len()) {
        let jobs = (first..node_count).step_by(job).zip(&mut held);
        parallel::try_each(workers, jobs, |(first, sums)| {
            let new = || {
                Ok::<_, Error>((
                    Ties::new(graph, codec, heads.as_ref().zip(step), None)?,
                    Shares::new(node_count)?,
                ))
            };
            let (mut ties, mut shares) = spares.take().map_or_else(new, Ok)?;
            memory::extend(sums, std::iter::repeat_n(0.0, node_count))?;
            for source in first..node_count.min(first + job) {
                ties.find(source, None, progress)?;
                shares.add_to(sums, ties.nodes(), &ties.found, progress)?;
                progress.advance(1.0)?;
            }
            spares.put((ties, shares));
            Ok::<(), Error>(())
        })?;
        for sums in &mut held {
            total.iter_mut().zip(sums.drain(..)).for_each(|(total, sum)| *total += sum);
        }
    }
    Ok(total)
}

/// What one source finds at each node.
#[derive(Clone, Copy)]
struct Share {
    paths: Huge,
    /// What one of those paths earns as the node's own, and from the nodes after it. Both are to be
    /// divided by [`STEP`] to the power of the `scale` of `paths`.
    own: f64,
    onward: f64,
}

impl Share {
    const NONE: Self = Self { paths: Huge { digits: 0.0, scale: 0 }, own: 0.0, onward: 0.0 };

    /// All that one path to the node earns, on the inverse scale of some of those paths.
    #[inline]
    fn earned_by(self, paths: Huge) -> f64 {
        lowered(self.own + self.onward, self.paths.scale - paths.scale)
    }
}

/// The scratch space of one thread.
struct Shares {
    /// All are [`Share::NONE`] between sources.
    by_node: Vec<Share>,
    /// Each node by which paths enter a knot: the knot's stage, the node, and the number of those paths.
    entries: Vec<(usize, usize, Huge)>,
    knot_paths: KnotPaths,
    /// For each path in a knot, what one path earns by going on from it within the knot.
    earnings: Vec<f64>,
}

impl Shares {
    fn new(node_count: usize) -> Result<Self, Error> {
        Ok(Self {
            by_node: memory::filled(Share::NONE, node_count)?,
            entries: Vec::new(),
            knot_paths: KnotPaths::default(),
            earnings: Vec::new(),
        })
    }

    /// Adds the shares of one source to the sums. It is the first of the nodes that it reaches.
    fn add_to(
        &mut self,
        sums: &mut [f64],
        nodes: &[u32],
        ties: &TieGraph,
        progress: &Progress<'_>,
    ) -> Result<(), Error> {
        let mut nodes = nodes.iter().map(|&node| node as usize);
        let Some(source) = nodes.next() else { return Ok(()) };
        let mut ticker = progress.ticker();
        self.by_node[source].paths.digits = 1.0;
        for (stage, (edges, knot)) in ties.stages().enumerate() {
            for &(from, to) in edges {
                let paths = self.by_node[from as usize].paths;
                self.by_node[to as usize].paths.add(paths);
            }
            ticker.tick(self.count_through(knot, stage)?)?;
        }
        for node in nodes.clone() {
            self.by_node[node].own = self.by_node[node].paths.digits.recip();
        }
        for (stage, (edges, knot)) in ties.stages().enumerate().rev() {
            ticker.tick(self.share_within(knot, stage, sums)?)?;
            for &(from, to) in edges.iter().rev() {
                let (head, tail) = (self.by_node[to as usize], &mut self.by_node[from as usize]);
                tail.onward += head.earned_by(tail.paths);
            }
        }
        for node in nodes {
            let Share { paths, onward, .. } =
                std::mem::replace(&mut self.by_node[node], Share::NONE);
            sums[node] += paths.digits * onward;
        }
        self.by_node[source] = Share::NONE;
        Ok(())
    }

    /// Carries the paths that have entered a knot on to all its nodes. It returns its steps.
    fn count_through(&mut self, mut knot: Knot<'_>, stage: usize) -> Result<usize, Error> {
        let (first, mut steps) = (self.entries.len(), 0);
        let entries = knot.nodes().map(|node| (stage, node, self.by_node[node].paths));
        memory::extend(&mut self.entries, entries.filter(|(.., paths)| paths.digits > 0.0))?;
        for &(_, entry, entering) in &self.entries[first..] {
            let paths = knot.paths_from(entry, &mut self.knot_paths)?;
            paths[1..].iter().for_each(|step| self.by_node[step.node].paths.add(entering));
            steps += paths.len();
        }
        Ok(steps)
    }

    /// Adds the shares of a knot's nodes to the sums. Each entry is left with the paths that enter
    /// there and all that one of them earns, as the edges into the knot expect. It returns its steps.
    fn share_within(
        &mut self,
        mut knot: Knot<'_>,
        stage: usize,
        sums: &mut [f64],
    ) -> Result<usize, Error> {
        let (mut entered, mut steps) = (Vec::new(), 0);
        while let Some((_, entry, entering)) = self.entries.pop_if(|entry| entry.0 == stage) {
            let paths = knot.paths_from(entry, &mut self.knot_paths)?;
            self.earnings.clear();
            memory::extend(&mut self.earnings, std::iter::repeat_n(0.0, paths.len()))?;
            for (position, step) in paths.iter().enumerate().rev() {
                let earned = self.earnings[position] + self.by_node[step.node].earned_by(entering);
                sums[step.node] += entering.digits * self.earnings[position];
                if position > 0 {
                    self.earnings[step.before] += earned;
                } else {
                    memory::push(
                        &mut entered,
                        (entry, Share { paths: entering, own: earned, onward: 0.0 }),
                    )?;
                }
            }
            steps += paths.len();
        }
        for node in knot.nodes() {
            let share = &mut self.by_node[node];
            sums[node] += share.paths.digits * std::mem::take(&mut share.onward);
        }
        for (entry, share) in entered {
            self.by_node[entry] = share;
        }
        Ok(steps)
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
