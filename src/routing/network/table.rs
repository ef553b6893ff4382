//! The distances between some sources and some targets of a [`LaneNetwork`].

use std::sync::Mutex;

use super::{LaneNetwork, Prepared, TableSink};
use crate::Error;
use crate::encode::codec::{Targets, Value};
use crate::engine::plan::Traversal;
use crate::engine::plan::cost::{LaneCosts, SCAN_NANOS};
use crate::engine::plan::sample::Sample;
use crate::engine::search::lists::IsLast;
use crate::engine::{Method, SearchLists, Sink, Stop, Unweighted, WeightClass, batch};
use crate::kernel::Lane;
use crate::routing::codec::{RoutingCodec, Wanted};
use crate::support::bits::{self, Set};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::parallel::{self, lock, real};
use crate::support::progress::Progress;

/// A table of up to so many cells is found pair by pair. In a hierarchy, listing the arcs above one
/// node takes about as long as that many queries.
const FEW_QUERIES: usize = 32;
/// Searches from both ends are far quicker than from one on a graph without separators.
const FEW_SEARCHES: usize = 4;
/// Batches are tried only up to this many nodes, where they take 512 MiB.
const MOST_BATCHED_NODES: usize = 1 << 21;

impl<C: RoutingCodec> LaneNetwork<C> {
    pub(super) fn decode_table(
        &self,
        sources: &[usize],
        targets: &[usize],
        progress: &Progress<'_>,
        sink: &TableSink<'_>,
    ) -> Result<(), Error> {
        let (lane, ids) = (self.codec.lane(), memory::collect(targets.iter().map(|&to| id(to)))?);
        self.find_rows(sources, targets, progress, &|row, values| {
            let (from, mut reached) = (sources[row], Set::try_new(values.len())?);
            lane.mark_better(&mut reached, values, &lane.none());
            if self.codec.may_overflow() {
                for (&to, value) in targets.iter().zip(values) {
                    self.is_path(from, to, value)?;
                }
            }
            sink(row, &reached, &|distances| {
                self.codec.decode(from, Targets::These(&ids), &values[..ids.len()], distances);
            })
        })
    }

    /// Each source costs far more than each target, so where they outnumber those, the two change places.
    fn find_rows(
        &self,
        sources: &[usize],
        targets: &[usize],
        progress: &Progress<'_>,
        sink: &Sink<'_, Value<C>, Error>,
    ) -> Result<(), Error> {
        let codec = &self.codec;
        let few_pairs = match self.edges {
            Prepared::Hierarchy(_) => FEW_QUERIES,
            Prepared::Lists(_) if C::Lane::CAN_REGROUP => FEW_SEARCHES,
            Prepared::Lists(_) => 1,
        };
        progress.advance(0.0)?;
        let fill_rows = |cell: &dyn Fn(usize, usize) -> Result<Value<C>, Error>| {
            let mut values = memory::filled(
                codec.lane().none(),
                targets.len().next_multiple_of(C::Lane::WIDTH),
            )?;
            (0..sources.len()).try_for_each(|row| {
                for (col, value) in values[..targets.len()].iter_mut().enumerate() {
                    *value = cell(row, col)?;
                }
                sink(row, &values)
            })
        };
        if sources.len().saturating_mul(targets.len()) <= few_pairs {
            return fill_rows(&|row, col| {
                Ok(self.find_pair(sources[row], targets[col], false, progress)?.0)
            });
        } else if sources.len() < 2 * targets.len() || codec.lookahead().is_some() {
            progress.expect(real(sources.len()));
            return self.write_rows(sources, targets, false, progress, &|row, values| {
                sink(row, values)?;
                progress.advance(1.0)
            });
        }
        progress.expect(real(targets.len()));
        codec.lane().ensure_room(sources.len() * targets.len())?;
        let columns = Mutex::new(memory::filled(Vec::new(), targets.len())?);
        let keep = |col: usize, values: &[Value<C>]| {
            lock(&columns)[col] = memory::collect(values.iter().cloned())?;
            progress.advance(1.0)
        };
        self.write_rows(targets, sources, true, progress, &keep).map_err(Error::reversed)?;
        let columns = lock(&columns);
        fill_rows(&|row, col| Ok(columns[col][row].clone()))
    }

    /// Rows are padded to whole lines. If it `is_reversed`, which needs a codec without a lookahead,
    /// the paths lead from the targets to the sources.
    fn write_rows(
        &self,
        sources: &[usize],
        targets: &[usize],
        is_reversed: bool,
        progress: &Progress<'_>,
        sink: &Sink<'_, Value<C>, Error>,
    ) -> Result<(), Error> {
        let lists = match &self.edges {
            Prepared::Hierarchy(metric) if const { C::Lane::CAN_REGROUP } => {
                return metric.table(sources, targets, is_reversed, progress, sink);
            }
            _ if is_reversed => self.lists().backward(progress)?,
            _ => &self.lists().forward,
        };
        let (lane, mut wanted) = (lists.lane, Set::try_new(lists.edges.len())?);
        for &to in targets {
            bits::insert(&mut wanted, to);
        }
        let target_count = bits::count(&wanted);
        let countdown = || {
            let (wanted, mut left) = (&wanted, target_count);
            move |node: usize, _: &Value<C>| {
                left -= usize::from(bits::contains(wanted, node));
                left == 0
            }
        };
        let new_row =
            || memory::filled(lane.none(), targets.len().next_multiple_of(C::Lane::WIDTH));
        let pick = |row: &mut [Value<C>], all: &[Value<C>]| {
            row.iter_mut().zip(targets).for_each(|(value, &to)| value.clone_from(&all[to]));
        };
        // The sink reports the rows.
        let pulse = progress.part(0.0);
        if const { C::Lane::IS_VECTOR }
            && let Some(batches) = plan_batches(lists, sources, &mut countdown(), &pulse)?
        {
            let written = batch::write_rows(lists, batches, sources, &pulse, &|index, all| {
                let mut row = new_row()?;
                pick(&mut row, all);
                Ok(sink(index, &row)?)
            });
            return written.map_err(Stop::into_error);
        }
        let workers = lists.workers_for(sources.len());
        lists.ensure_room_for_searches(workers.min(sources.len()))?;
        parallel::try_for_each(
            workers,
            sources.iter().enumerate(),
            new_row,
            |row, (index, &from)| {
                lists.search(
                    &lists.source(from),
                    None,
                    Some(&mut countdown()),
                    progress,
                    |search| {
                        pick(row, search.distances());
                        self.codec.check_dropped_sums(lists, search, Wanted::Targets(targets))
                    },
                )?;
                sink(index, row)
            },
        )
    }
}

/// Batches of whole rows, if they are quicker than searches that stop at a node that `is_last`.
pub(crate) fn plan_batches<L: Lane>(
    lists: &SearchLists<L>,
    sources: &[usize],
    is_last: &mut IsLast<'_, L::Value>,
    progress: &Progress<'_>,
) -> Result<Option<Traversal>, Error> {
    let (lane, whole) = (LaneCosts::of::<L>(), lists.edges.size());
    let best = |sample: Sample| {
        Some(Traversal::best(lane, sample, sources.len(), whole.nodes <= MOST_BATCHED_NODES))
            .filter(|best| best.method != Method::Search)
    };
    let weight_class = match lists.common_value() {
        Some(_) => WeightClass::Equal,
        None if lists.seem_light() => WeightClass::Light,
        None => WeightClass::Any,
    };
    let sample = Sample::shallow(whole, weight_class);
    let Some(at_best) = best(sample) else { return Ok(None) };

    // One search tells whether the targets are so near that each would stop in time to win.
    let share = at_best.nanos / (real(sources.len()) * lane.search_nanos(sample));
    let (mut settled, mut is_near) = (0, false);
    let mut has_seen_enough = |node: usize, distance: &L::Value| {
        (settled, is_near) = (settled + 1, is_last(node, distance));
        is_near || real(settled) > share * real(whole.nodes)
    };
    lists.search(&lists.source(sources[0]), None, Some(&mut has_seen_enough), progress, |_| {
        Ok(())
    })?;
    if is_near {
        return Ok(None);
    }
    let steps = lane.search_nanos(sample) / SCAN_NANOS / 16.0;
    Ok(best(sample.explored(&lists.edges, sources, steps)?))
}
