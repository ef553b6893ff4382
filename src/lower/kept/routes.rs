//! [`Routes`], decoded from the values that either a hierarchy or searches find.

use super::{KeptCodec, Routes, TableSink};
use crate::Error;
use crate::engine::{Shortcuts, Sink};
use crate::kernel::Lane;
use crate::lower::codec::{Codec, Targets, Value};
use crate::support::bits::Set;
use crate::support::lists::id;
use crate::support::memory;
use crate::weight::erased::{Distances, Weights};

#[derive(Clone)]
pub(super) struct Kept<C, F> {
    pub(super) codec: C,
    pub(super) finder: F,
}

/// A way to find the lane values that [`Routes`] decode.
pub(super) trait Finder<C: Codec>: Clone + Send + Sync + 'static {
    /// The value, and if `wants_path` and there is one, its nodes.
    fn pair(
        &self,
        codec: &C,
        from: usize,
        to: usize,
        wants_path: bool,
    ) -> Result<(Value<C>, Vec<usize>), Error>;

    /// Rows are padded to whole lines.
    fn table(
        &self,
        codec: &C,
        sources: &[usize],
        targets: &[usize],
        sink: &ValueSink<'_, C>,
    ) -> Result<(), Error>;

    fn set_edge(&mut self, from: usize, to: usize, value: &Value<C>) -> Result<(), Error>;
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
}

impl<C: KeptCodec, F: Finder<C>> Routes for Kept<C, F> {
    fn distance(&self, from: usize, to: usize, distances: &mut dyn Distances) -> Result<(), Error> {
        let (value, _) = self.finder.pair(&self.codec, from, to, false)?;
        if self.is_path(from, to, &value)? {
            self.codec.decode(from, Targets::From(to), &[value], distances);
        }
        Ok(())
    }

    fn path(&self, from: usize, to: usize) -> Result<Vec<usize>, Error> {
        let (value, path) = self.finder.pair(&self.codec, from, to, true)?;
        self.is_path(from, to, &value).map(|_| path)
    }

    fn table(
        &self,
        sources: &[usize],
        targets: &[usize],
        sink: &TableSink<'_>,
    ) -> Result<(), Error> {
        let (lane, ids) = (self.codec.lane(), memory::collect(targets.iter().map(|&to| id(to)))?);
        self.finder.table(&self.codec, sources, targets, &|row, values| {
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

    fn set_edge(
        &mut self,
        from: usize,
        to: usize,
        weight: Option<&dyn Weights>,
    ) -> Result<bool, Error> {
        let none = self.codec.lane().none();
        let value = weight.map_or(Some(none), |weight| self.codec.admit(from, to, weight));
        value.map_or(Ok(false), |value| self.finder.set_edge(from, to, &value).map(|()| true))
    }

    fn boxed_clone(&self) -> Box<dyn Routes> {
        Box::new(self.clone())
    }
}

impl<C: Codec> Finder<C> for Shortcuts<C::Lane> {
    fn pair(
        &self,
        _: &C,
        from: usize,
        to: usize,
        wants_path: bool,
    ) -> Result<(Value<C>, Vec<usize>), Error> {
        if wants_path { self.route(from, to) } else { Ok((self.distance(from, to)?, Vec::new())) }
    }

    fn table(
        &self,
        _: &C,
        sources: &[usize],
        targets: &[usize],
        sink: &ValueSink<'_, C>,
    ) -> Result<(), Error> {
        self.table(sources, targets, sink)
    }

    fn set_edge(&mut self, from: usize, to: usize, value: &Value<C>) -> Result<(), Error> {
        self.set_edge(from, to, value)
    }
}
