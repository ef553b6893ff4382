//! Receives the engine's finished rows, decodes them into the user's weights, and stores them in a table or
//! passes them to a visitor.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::encode::{EncodedRow, Encoding, Purpose, Rung, Task, Tuning};
use crate::engine::plan::Planner;
use crate::engine::{Request, Stop};
use crate::graph::{Adjacency, USE_SPARSE};
use crate::support::bits::{BitMatrix, Set};
use crate::support::memory;
use crate::support::parallel::{Alarm, Spares, lock};
use crate::support::progress::Progress;
use crate::{Error, Graph, Plan, Row, Weight};

/// The most memory for the core of a graph whose rows are streamed.
const STREAMED_CORE_BYTES: u128 = 512 << 20;

/// A place for every row of a graph.
pub(super) struct RowTable<'a, W> {
    graph: &'a Graph<W>,
    slots: Vec<Mutex<Option<Row<W>>>>,
}

impl<'a, W: Weight> RowTable<'a, W> {
    pub(super) fn new(graph: &'a Graph<W>) -> Result<Self, Error> {
        let size = graph.node_count();
        let bytes = memory::bytes_of::<W>(size, size) + 2 * BitMatrix::bytes(size);
        memory::ensure(bytes, || format!("the result for {size} nodes{USE_SPARSE}"))?;
        Ok(Self { graph, slots: memory::collect((0..size).map(|_| Mutex::new(None)))? })
    }

    /// The rows of a finished task, with their direct edges marked.
    pub(super) fn into_rows(self) -> Result<Vec<Row<W>>, Error> {
        let row = |slot: Mutex<Option<Row<W>>>| {
            slot.into_inner().ok().flatten().expect("the task is finished")
        };
        memory::collect(self.slots.into_iter().map(row))
    }
}

enum Destination<'a, W> {
    Table(&'a RowTable<'a, W>),
    Visitor(&'a (dyn Fn(usize, &Row<W>) + Sync)),
}

/// The task of delivering the row of each source, once.
pub(super) struct FindRows<'a, 'p, W> {
    graph: Adjacency<'a, W>,
    /// The sources whose rows are still to be delivered.
    sources: Vec<usize>,
    destination: Destination<'a, W>,
    /// Pairs that may overflow, and are left out of the rows.
    pub(super) unwanted: Option<&'a BitMatrix>,
    /// Whether the caller keeps every row, in which case there is also room for a working matrix. The next
    /// field is the most memory that an elimination's core may take.
    pub(super) keeps_rows: bool,
    pub(super) core_bytes: u128,
    planner: &'static dyn Planner,
    progress: &'a Progress<'p>,
    spare_rows: Spares<Row<W>>,
    alarm: Alarm,
    plan: Option<Plan>,
    /// Whether the rows of a finished task are those of padded weights.
    pub(super) is_padded: bool,
}

impl<'a, 'p, W: Weight> FindRows<'a, 'p, W> {
    pub(super) fn all(
        table: &'a RowTable<'a, W>,
        tuning: Tuning,
        progress: &'a Progress<'p>,
    ) -> Result<Self, Error> {
        let (graph, size) = (table.graph.adjacency(), table.graph.node_count());
        let sources = memory::collect(0..size)?;
        Ok(Self {
            keeps_rows: true,
            // Together with the result, its bit sets and the panels, this keeps the peak within 2.3 matrices.
            core_bytes: memory::bytes_of::<W>(size, size) / 4 * 3,
            destination: Destination::Table(table),
            ..Self::streamed(graph, sources, &|_, _| {}, tuning, progress)
        })
    }

    pub(super) fn streamed(
        graph: Adjacency<'a, W>,
        sources: Vec<usize>,
        visit: &'a (dyn Fn(usize, &Row<W>) + Sync),
        Tuning { planner, .. }: Tuning,
        progress: &'a Progress<'p>,
    ) -> Self {
        Self {
            graph,
            sources,
            destination: Destination::Visitor(visit),
            unwanted: None,
            keeps_rows: false,
            core_bytes: STREAMED_CORE_BYTES,
            planner,
            progress,
            spare_rows: Spares::new(),
            alarm: Alarm::default(),
            plan: None,
            is_padded: false,
        }
    }

    /// How the rows of a finished task were found.
    pub(super) fn plan(&self) -> Plan {
        self.plan.expect("the task is finished")
    }

    fn deliver(&self, from: usize, encoded: &dyn EncodedRow) -> Result<(), Stop> {
        let size = self.graph.shape.node_count();
        let spare =
            matches!(self.destination, Destination::Visitor(_)).then(|| self.spare_rows.take());
        let mut row = match spare.flatten() {
            Some(row) => row,
            None => Row::unfilled(size, Set::try_new(size)?),
        };
        encoded.check(&mut row.reached, self.unwanted.map(|pairs| pairs.row(from)))?;
        row.fill(|nodes, distances| encoded.decode(nodes, distances))?;
        if self.is_padded {
            // A distance that is a single edge needs no padding.
            self.graph.for_each_edge(from, |to, weight| {
                if to != from && row.at(to).is_some_and(|padded| weight < padded) {
                    row.set(to, weight.clone());
                }
            });
        }
        match self.destination {
            Destination::Table(table) => {
                row.mark_direct_edges(from, table.graph.row(from), Set::try_new(size)?);
                *lock(&table.slots[from]) = Some(row);
            }
            // The visitor has panicked on another thread. The caller gets that panic, and not this error.
            Destination::Visitor(_) if self.alarm.is_raised() => {
                return Err(Error::Cancelled.into());
            }
            Destination::Visitor(visit) => {
                self.alarm.watch(|| visit(from, &row));
                self.spare_rows.put(row);
            }
        }
        Ok(())
    }

    fn prepare_retry(&mut self, delivered: Vec<AtomicBool>) {
        match self.destination {
            // Free the rows, because the next lane's wider matrix needs the memory.
            Destination::Table(table) => table.slots.iter().for_each(|slot| *lock(slot) = None),
            // Keep all sources: some methods can only find all rows at once, and a stored row can safely be
            // written twice.
            Destination::Visitor(_) if self.keeps_rows => {}
            Destination::Visitor(_) => {
                let mut delivered = delivered.into_iter().map(AtomicBool::into_inner);
                self.sources.retain(|_| delivered.next() == Some(false));
            }
        }
    }
}

impl<W: Weight> Task for FindRows<'_, '_, W> {
    fn purpose(&self) -> Purpose {
        Purpose::Rows(self.sources.len())
    }

    fn attempt(&mut self, rung: &dyn Rung, _: Encoding<'_>) -> Result<(), Stop> {
        let Self { keeps_rows, core_bytes, planner, progress, .. } = *self;
        let request = Request { sources: &self.sources, keeps_rows, core_bytes, planner, progress };
        self.is_padded = rung.is_padded();
        let delivered = flags(self.sources.len())?;
        let outcome = rung.write_rows(request, &|index, row| {
            self.deliver(self.sources[index], row)?;
            delivered[index].store(true, Ordering::Relaxed);
            Ok(())
        });
        self.plan = Some(outcome.inspect_err(|_| self.prepare_retry(delivered))?);
        Ok(())
    }
}

fn flags(count: usize) -> Result<Vec<AtomicBool>, Error> {
    memory::collect((0..count).map(|_| AtomicBool::new(false)))
}
