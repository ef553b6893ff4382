//! [`Routes`], decoded from the values that either a hierarchy or searches find.

use std::sync::Mutex;

use super::{KeptCodec, Routes, TableSink};
use crate::Error;
use crate::encode::codec::{Codec, Targets, Value};
use crate::engine::Sink;
use crate::kernel::Lane;
use crate::routing::cch::Shortcuts;
use crate::support::bits::Set;
use crate::support::lists::id;
use crate::support::memory;
use crate::support::parallel::{lock, real};
use crate::support::progress::Progress;
use crate::weight::erased::{Distances, Weights};

#[derive(Clone)]
pub(super) struct Kept<C, F> {
    pub(super) codec: C,
    pub(super) finder: F,
}

/// A way to find the lane values that [`Routes`] decode.
pub(super) trait Finder<C: Codec>: Clone + Send + Sync + 'static {
    /// A table of up to so many cells is found pair by pair.
    const FEW_PAIRS: usize;

    /// The value, and if `wants_path` and there is one, its nodes.
    fn pair(
        &self,
        codec: &C,
        from: usize,
        to: usize,
        wants_path: bool,
        progress: &Progress<'_>,
    ) -> Result<(Value<C>, Vec<usize>), Error>;

    /// Rows are padded to whole lines. If it `is_reversed`, which needs a codec without a lookahead,
    /// the paths lead from the targets to the sources.
    fn table(
        &self,
        codec: &C,
        sources: &[usize],
        targets: &[usize],
        is_reversed: bool,
        progress: &Progress<'_>,
        sink: &ValueSink<'_, C>,
    ) -> Result<(), Error>;

    /// After an error nothing has changed.
    fn set_edges(&mut self, edges: &[(usize, usize, Value<C>)]) -> Result<(), Error>;
}

pub(super) type ValueSink<'a, C> = Sink<'a, Value<C>, Error>;

impl<C: KeptCodec, F: Finder<C>> Kept<C, F> {
    /// Whether a value stands for a path, which then has to fit.
    #[inline]
    fn is_path(&self, from: usize, to: usize, value: &Value<C>) -> Result<bool, Error> {
        let is_path = C::Lane::is_better(value, &self.codec.lane().none());
        if is_path && self.codec.may_overflow() && !self.codec.fits(from, to, value) {
            return Err(Error::overflow(from, to));
        }
        Ok(is_path)
    }

    /// Each source costs far more than each target, so where they outnumber those, the two change places.
    fn find_rows(
        &self,
        sources: &[usize],
        targets: &[usize],
        progress: &Progress<'_>,
        sink: &ValueSink<'_, C>,
    ) -> Result<(), Error> {
        let Self { codec, finder } = self;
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
        if sources.len().saturating_mul(targets.len()) <= F::FEW_PAIRS {
            return fill_rows(&|row, col| {
                Ok(finder.pair(codec, sources[row], targets[col], false, progress)?.0)
            });
        } else if sources.len() < 2 * targets.len() || codec.lookahead().is_some() {
            progress.expect(real(sources.len()));
            return finder.table(codec, sources, targets, false, progress, &|row, values| {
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
        finder.table(codec, targets, sources, true, progress, &keep).map_err(Error::reversed)?;
        let columns = lock(&columns);
        fill_rows(&|row, col| Ok(columns[col][row].clone()))
    }
}

impl<C: KeptCodec, F: Finder<C>> Routes for Kept<C, F> {
    fn distance(&self, from: usize, to: usize, distances: &mut dyn Distances) -> Result<(), Error> {
        let (value, _) = self.finder.pair(&self.codec, from, to, false, &Progress::default())?;
        if self.is_path(from, to, &value)? {
            self.codec.decode(from, Targets::From(to), &[value], distances);
        }
        Ok(())
    }

    fn path(&self, from: usize, to: usize) -> Result<Vec<usize>, Error> {
        let (value, path) = self.finder.pair(&self.codec, from, to, true, &Progress::default())?;
        self.is_path(from, to, &value).map(|_| path)
    }

    fn table(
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

    fn set_edges(
        &mut self,
        pairs: &[(usize, usize)],
        weight: Option<&dyn Weights>,
    ) -> Result<bool, Error> {
        // A lookahead that counts on a closed edge would take harmless sums for doubtful.
        let closed = self.codec.lookahead().is_none().then(|| self.codec.lane().none());
        let encode = |&(from, to): &(usize, usize)| {
            let value = weight.map_or(closed.clone(), |weight| self.codec.admit(from, to, weight));
            Some((from, to, value?))
        };
        let edges: Option<Vec<_>> = pairs.iter().map(encode).collect();
        edges.map_or(Ok(false), |edges| self.finder.set_edges(&edges).map(|()| true))
    }

    fn boxed_clone(&self) -> Box<dyn Routes> {
        Box::new(self.clone())
    }
}

impl<C: Codec> Finder<C> for Shortcuts<C::Lane> {
    /// Listing the arcs above one node takes about as long as this many queries.
    const FEW_PAIRS: usize = 32;

    fn pair(
        &self,
        _: &C,
        from: usize,
        to: usize,
        wants_path: bool,
        _: &Progress<'_>,
    ) -> Result<(Value<C>, Vec<usize>), Error> {
        if wants_path { self.route(from, to) } else { Ok((self.distance(from, to)?, Vec::new())) }
    }

    fn table(
        &self,
        _: &C,
        sources: &[usize],
        targets: &[usize],
        is_reversed: bool,
        progress: &Progress<'_>,
        sink: &ValueSink<'_, C>,
    ) -> Result<(), Error> {
        self.table(sources, targets, is_reversed, progress, sink)
    }

    fn set_edges(&mut self, edges: &[(usize, usize, Value<C>)]) -> Result<(), Error> {
        self.set_edges(edges)
    }
}
