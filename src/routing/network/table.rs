//! The distances between some sources and some targets of a [`LaneNetwork`].

use std::sync::Mutex;

use super::LaneNetwork;
use crate::Error;
use crate::encode::codec::{Targets, Value};
use crate::engine::plan::Traversal;
use crate::engine::plan::cost::{LaneCosts, SCAN_NANOS};
use crate::engine::plan::sample::Sample;
use crate::engine::search::lists::IsLast;
use crate::engine::{Method, Search, SearchLists, Sink, Stop, Unweighted, WeightClass, batch};
use crate::kernel::Lane;
use crate::routing::codec::{RoutingCodec, Wanted};
use crate::support::bits::{self, Set};
use crate::support::lists::id;
use crate::support::memory;
use crate::support::parallel::{self, lock, real};
use crate::support::progress::Progress;
use crate::weight::erased::Distances;

/// Batches are tried only up to this many nodes, where they take 512 MiB.
const MOST_BATCHED_NODES: usize = 1 << 21;

/// Takes each row of a table, from any thread: its position, whether each column has a path, and a
/// function that appends a distance for each column.
pub(crate) type TableSink<'a> =
    dyn Fn(usize, &[bool], &dyn Fn(&mut dyn Distances)) -> Result<(), Error> + Sync + 'a;

/// The nodes of a table's rows and columns.
#[derive(Clone, Copy)]
pub(crate) struct Table<'a, 'p> {
    pub(crate) sources: &'a [usize],
    pub(crate) targets: &'a [usize],
    pub(crate) progress: &'a Progress<'p>,
}

pub(crate) trait Tables {
    fn table(&self, table: Table<'_, '_>, sink: &TableSink<'_>) -> Result<(), Error>;
}

impl<C: RoutingCodec> Tables for LaneNetwork<C> {
    fn table(&self, table: Table<'_, '_>, sink: &TableSink<'_>) -> Result<(), Error> {
        let (codec, Table { sources, targets, progress }) = (&self.codec, table);
        let ids = memory::collect(targets.iter().copied().map(id))?;
        let decode_row = |row: usize, values: &[Value<C>]| {
            let from = sources[row];
            if codec.may_overflow() {
                (0..ids.len()).try_for_each(|col| codec.check(from, targets[col], &values[col]))?;
            }
            let has_path = memory::collect(values.iter().map(|value| codec.is_path(value)))?;
            sink(row, &has_path, &|row| codec.decode(from, Targets::These(&ids), values, row))
        };
        if sources.len() < 2 * targets.len() || codec.lookahead().is_some() {
            return self.write_rows(table, false, &decode_row);
        }
        // A source costs far more than a target, so the table is found column by column, against the edges.
        codec.lane().ensure_room(sources.len() * targets.len())?;
        let columns = Mutex::new(memory::filled(codec.lane().none(), sources.len() * ids.len())?);
        let keep = |col: usize, values: &[Value<C>]| {
            lock(&columns)[col * values.len()..][..values.len()].clone_from_slice(values);
            Ok(())
        };
        let transposed = Table { sources: targets, targets: sources, progress };
        self.write_rows(transposed, true, &keep).map_err(Error::reversed)?;
        let (columns, mut values) =
            (lock(&columns), memory::filled(codec.lane().none(), ids.len())?);
        (0..sources.len()).try_for_each(|row| {
            for (col, value) in values.iter_mut().enumerate() {
                value.clone_from(&columns[col * sources.len() + row]);
            }
            decode_row(row, &values)
        })
    }
}

impl<C: RoutingCodec> LaneNetwork<C> {
    /// Hands the sink each source's position, and a value for each target. If it `is_reversed`, the paths
    /// lead from the targets to the sources, and the codec must have no lookahead.
    fn write_rows(
        &self,
        table: Table<'_, '_>,
        is_reversed: bool,
        sink: &Sink<'_, Value<C>, Error>,
    ) -> Result<(), Error> {
        let Table { sources, targets, progress } = table;
        progress.expect(real(sources.len()));
        progress.advance(0.0)?;
        let sink =
            &|row, values: &[Value<C>]| sink(row, values).and_then(|()| progress.advance(1.0));
        // The sink reports the progress. Other steps only give the callback a chance to cancel.
        let table = Table { progress: &progress.part(0.0), ..table };
        let lists = match &self.hierarchy {
            Some(hierarchy) if const { C::Lane::CAN_REGROUP } => {
                return hierarchy.table(table, is_reversed, sink);
            }
            _ if is_reversed => self.lists.backward(progress)?,
            _ => &self.lists.forward,
        };
        let check =
            &|search: &_| self.codec.check_dropped_sums(lists, search, Wanted::Targets(targets));
        search_rows(lists, table, check, sink)
    }
}

/// Finds the rows in batches, or else by a search from each source that stops at the last target.
/// Each search has to pass `check`.
fn search_rows<L: Lane>(
    lists: &SearchLists<L>,
    Table { sources, targets, progress }: Table<'_, '_>,
    check: &(dyn Fn(&Search<L>) -> Result<(), Error> + Sync),
    sink: &Sink<'_, L::Value, Error>,
) -> Result<(), Error> {
    let mut wanted = Set::try_new(lists.edges.len())?;
    for &to in targets {
        bits::insert(&mut wanted, to);
    }
    let (wanted, mut left) = (&wanted, bits::count(&wanted));
    // Each search counts down on a copy of its own.
    let is_last_target = move |node: usize, _: &L::Value| {
        left -= usize::from(bits::contains(wanted, node));
        left == 0
    };
    let write = |row: usize, all: &[L::Value]| {
        sink(row, &memory::collect(targets.iter().map(|&to| all[to].clone()))?)
    };
    if const { L::IS_VECTOR }
        && let Some(batches) = plan_batches(lists, sources, &mut { is_last_target }, progress)?
    {
        let write = &|row, all: &[L::Value]| Ok(write(row, all)?);
        return batch::write_rows(lists, batches, sources, progress, write)
            .map_err(Stop::into_error);
    }
    let workers = lists.workers_for(sources.len());
    lists.ensure_room_for_searches(workers.min(sources.len()))?;
    // Behind `dyn`, all lanes share one copy of the code for threads.
    let search_row: &(dyn Fn(usize) -> Result<(), Error> + Sync) = &|row| {
        let source = lists.source(sources[row]);
        lists.search(&source, None, Some(&mut { is_last_target }), progress, |search| {
            check(search).and_then(|()| write(row, search.distances()))
        })
    };
    parallel::try_each(workers, 0..sources.len(), search_row)
}

/// A plan for batches of whole rows, if they are quicker than searches that stop at a node that `is_last`.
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
    let weight_class = match lists.seem_light() {
        _ if lists.common_value().is_some() => WeightClass::Equal,
        true => WeightClass::Light,
        false => WeightClass::Any,
    };
    let sample = Sample::shallow(whole, weight_class);
    let Some(at_best) = best(sample) else { return Ok(None) };

    // Searches win if each settles less than this share of the nodes. One trial search tells.
    let share = at_best.nanos / (real(sources.len()) * lane.search_nanos(sample));
    let (mut settled, mut is_near) = (0, false);
    let ends_trial = &mut |node: usize, distance: &L::Value| {
        (settled, is_near) = (settled + 1, is_last(node, distance));
        is_near || real(settled) > share * real(whole.nodes)
    };
    lists.search(&lists.source(sources[0]), None, Some(ends_trial), progress, |_| Ok(()))?;
    if is_near {
        return Ok(None);
    }
    let steps = lane.search_nanos(sample) / SCAN_NANOS / 16.0;
    Ok(best(sample.explored(&lists.edges, sources, steps)?))
}
