//! Drops the edges of a dense graph that no best path can use, if that leaves a sparse one.
//!
//! It finds the distances to and from one *hub* node, using only the lightest edges. An edge that weighs more
//! than the detour through the hub is on no best path. With random weights, that leaves about 16 edges for
//! each node. The test is valid for widest paths too, because the worst edge of the detour is no more than
//! the detour's sum.

use std::sync::atomic::{AtomicUsize, Ordering};

use super::edges::write_row;
use super::{Edges, SearchLists};
use crate::Error;
use crate::kernel::{Lane, Simd, SumF64};
use crate::support::bits::{self, Set};
use crate::support::lists::{Lists, id};
use crate::support::memory;
use crate::support::parallel::{self, real};
use crate::support::progress::Progress;

const SAMPLED_ROWS: usize = 16;
/// The number of light edges for each node. With this many, hardly any node of a random graph is cut off.
pub(super) const LIGHT_DEGREE: usize = 12;
/// The detour through the hub is assumed to weigh as much as this many light edges.
const LIGHT_STEPS: f64 = 4.0;
/// One node in this many counts as far from the hub, and is looked at in every row.
const FAR_ONE_IN: usize = 64;
const ROWS_PER_JOB: usize = 32;

/// The edges that are left, or `None` if they would be more than `most`. No edge may be negative.
pub(super) fn prune<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    most: usize,
    progress: &Progress<'_>,
) -> Result<Option<Lists<L::Value>>, Error> {
    let size = edges.unweighted().size().nodes;
    let (mut row, mut sample) = (memory::filled(lane.none(), size)?, Vec::new());
    for from in (0..size).step_by(size.div_ceil(SAMPLED_ROWS)) {
        write_row(lane, edges, from, &mut row)?;
        memory::extend(&mut sample, row.iter().map(|value| lane.to_real(value).to_bits()))?;
    }
    let Some(light) = light_weight(&mut sample, size) else { return Ok(None) };
    let limits = Limits::new(memory::filled(light, size)?, memory::filled(0.0, size)?)?;
    let Some(lists) = edges_within(lane, edges, &limits, most, progress)? else { return Ok(None) };

    let reals = lists.entries().iter().map(|(to, value)| (*to, lane.to_real(value).to_bits()));
    let limits = by_way_of_hub(lists.with_entries(memory::collect(reals)?)?, progress)?;
    edges_within(lane, edges, &limits, most, progress)
}

/// The greatest weight that counts as light, from the `f64` bits of some sampled rows. It is `None` if so
/// many edges are only slightly heavier that pruning would drop too few.
fn light_weight(sample: &mut [u64], size: usize) -> Option<f64> {
    let rank = (sample.len() / size * LIGHT_DEGREE).min(sample.len() / 2);
    // Strictly less, as many matrices fill their gaps with one large weight.
    let (lighter, &mut past, _) = sample.select_nth_unstable(rank);
    let light = f64::from_bits(*lighter.iter().filter(|&&bits| bits < past).max()?);
    let near = sample.iter().filter(|&&bits| f64::from_bits(bits) <= LIGHT_STEPS * light).count();
    (real(near) <= 2.0 * LIGHT_STEPS * real(rank)).then_some(light)
}

/// An edge is kept if it weighs no more than the limits of its two ends together.
struct Limits {
    tails: Vec<f64>,
    heads: Vec<f64>,
    /// The limit of nearly all heads is at most this, so one vector comparison rules out most of a row. The
    /// other heads are `far`, and are tested one by one.
    near: f64,
    far: Set,
}

impl Limits {
    fn new(tails: Vec<f64>, heads: Vec<f64>) -> Result<Self, Error> {
        let mut sorted = memory::collect(heads.iter().map(|limit| limit.to_bits()))?;
        let rank = heads.len() - 1 - heads.len() / FAR_ONE_IN;
        let near = f64::from_bits(*sorted.select_nth_unstable(rank).1);
        let mut far = Set::try_new(heads.len())?;
        (0..heads.len()).filter(|&to| heads[to] > near).for_each(|to| bits::insert(&mut far, to));
        Ok(Self { tails, heads, near, far })
    }
}

/// The distances to the node with the most light edges, and from it. The weights are bits of `f64`.
fn by_way_of_hub(light: Lists<u64>, progress: &Progress<'_>) -> Result<Limits, Error> {
    let (size, reversed) = (light.len(), light.reversed(progress)?);
    let degree = |&node: &usize| light.get(node).len().min(reversed.get(node).len());
    let hub = (0..size).max_by_key(degree).unwrap_or(0);
    // The margin makes the detour beat each dropped edge in any order of summing, even in `f32`.
    let margin = 1.0 + 2.0 * real(size) * f64::from(f32::EPSILON);
    let distances = |lists: Lists<u64>| {
        let graph = SearchLists::of(SumF64::lane(Simd::detect()), lists);
        graph.search(&graph.source(hub), None, None, progress, |search| {
            let distances = search.distances()[..size].iter();
            memory::collect(distances.map(|&bits| f64::from_bits(bits) * margin))
        })
    };
    Limits::new(distances(reversed)?, distances(light)?)
}

/// `None` if there are over `most`.
fn edges_within<L: Lane>(
    lane: L,
    edges: &dyn Edges<L::Value>,
    Limits { tails, heads, near, far }: &Limits,
    most: usize,
    progress: &Progress<'_>,
) -> Result<Option<Lists<L::Value>>, Error> {
    let (size, count) = (tails.len(), AtomicUsize::new(0));
    let mut kept = memory::filled(Vec::new(), size.div_ceil(ROWS_PER_JOB))?;
    let row_len = size.next_multiple_of(L::WIDTH);
    parallel::try_for_each(
        parallel::workers_for(real(size * size)),
        (0..size).step_by(ROWS_PER_JOB).zip(&mut kept),
        || Ok((memory::filled(lane.none(), row_len)?, Set::try_new(size)?)),
        |(row, candidates), (first, kept)| {
            if count.load(Ordering::Relaxed) > most {
                return Ok(());
            }
            for (from, tail) in (first..).zip(&tails[first..]).take(ROWS_PER_JOB) {
                write_row(lane, edges, from, row)?;
                lane.mark_better(candidates, row, &lane.above(tail + near));
                bits::unite(candidates, far);
                for to in bits::members(candidates) {
                    let weight = lane.to_real(&row[to]);
                    if weight.is_finite() && weight <= tail + heads[to] {
                        memory::push(kept, (id(from), id(to), row[to].clone()))?;
                    }
                }
            }
            count.fetch_add(kept.len(), Ordering::Relaxed);
            progress.advance(0.0)
        },
    )?;
    let all = || Lists::from_edges(size, memory::collect(kept.into_iter().flatten())?);
    (count.into_inner() <= most).then(all).transpose()
}
