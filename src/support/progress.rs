//! Reports to the caller's callback how much of a call is done, and lets the callback stop the call.

use std::ops::ControlFlow;
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex};

use super::parallel::lock;
use crate::Error;

type Callback<'a> = dyn FnMut(f64) -> ControlFlow<()> + Send + 'a;

type SharedCallback = dyn Fn(f64) -> ControlFlow<()> + Send + Sync;

/// The callback that a graph has for all its long calls. Asserting unwind safety is right, because a panic in
/// the callback discards all of the call's state.
#[derive(Clone, Default)]
pub(crate) struct Watcher(Option<Arc<AssertUnwindSafe<Box<SharedCallback>>>>);

impl Watcher {
    pub(crate) fn new(callback: impl Fn(f64) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(AssertUnwindSafe(Box::new(callback)))))
    }

    /// The progress of one call.
    #[inline]
    pub(crate) fn progress(&self) -> Progress<'_> {
        self.0.as_ref().map_or_else(Progress::default, |callback| Progress::new(&*callback.0))
    }
}

/// Shared by the threads of one solve. Without a callback, each method is one untaken branch.
#[derive(Default)]
pub(crate) struct Progress<'a>(Option<Mutex<State<'a>>>);

struct State<'a> {
    /// It is taken out while it runs, because it must not run under the lock. If it uses rayon, its thread
    /// may pick up more of the solve and report again, which would deadlock.
    callback: Option<Box<Callback<'a>>>,
    is_cancelled: bool,
    done: f64,
    per_unit: f64,
}

impl<'a> Progress<'a> {
    pub(crate) fn new(callback: impl FnMut(f64) -> ControlFlow<()> + Send + 'a) -> Self {
        Self(Some(Mutex::new(State {
            callback: Some(Box::new(callback)),
            is_cancelled: false,
            done: 0.0,
            per_unit: 0.0,
        })))
    }

    /// Declares that `units` of work are left. They share the fraction that is not yet done, so the reported
    /// fraction never falls.
    pub(crate) fn expect(&self, units: f64) {
        if let Some(state) = &self.0 {
            let state = &mut *lock(state);
            state.per_unit = (1.0 - state.done) / units.max(f64::MIN_POSITIVE);
        }
    }

    /// Reports that `units` of the expected work are done.
    pub(crate) fn advance(&self, units: f64) -> Result<(), Error> {
        self.report(|state| (state.done + units * state.per_unit).min(1_f64.next_down()))
    }

    /// Runs a whole call, and then reports that all is done.
    #[inline]
    pub(crate) fn follow<T>(
        &self,
        call: impl FnOnce(&Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let outcome = call(self)?;
        self.finish().map(|()| outcome)
    }

    fn finish(&self) -> Result<(), Error> {
        self.report(|_| 1.0)
    }

    /// The progress of a subtask that counts its own units of work. The whole subtask stands for `units` of
    /// this call's expected work.
    pub(crate) fn part(&self, units: f64) -> Progress<'_> {
        if self.0.is_none() {
            return Progress(None);
        }
        let mut reported = 0.0;
        Progress::new(move |done| {
            match self.advance(units * (done - std::mem::replace(&mut reported, done))) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        })
    }

    /// For loops whose steps are too small to report one by one.
    pub(crate) fn ticker(&self) -> Ticker<'_, 'a> {
        Ticker { progress: self, steps: 0, units: 0.0 }
    }

    fn report(&self, done: impl FnOnce(&State<'a>) -> f64) -> Result<(), Error> {
        let Some(shared) = &self.0 else { return Ok(()) };
        let mut state = lock(shared);
        state.done = done(&state);
        if !state.is_cancelled
            && let Some(mut callback) = state.callback.take()
        {
            let done = state.done;
            drop(state);
            let verdict = callback(done);
            state = lock(shared);
            (state.callback, state.is_cancelled) = (Some(callback), verdict.is_break());
        }
        if state.is_cancelled { Err(Error::Cancelled) } else { Ok(()) }
    }
}

/// Gives the callback a turn every so many steps.
pub(crate) struct Ticker<'p, 'a> {
    progress: &'p Progress<'a>,
    steps: usize,
    /// The work that has not been reported yet.
    units: f64,
}

impl Ticker<'_, '_> {
    /// A few milliseconds even if every step misses the cache or adds big integers.
    const STEPS_PER_TURN: usize = 1 << 15;

    #[inline]
    pub(crate) fn tick(&mut self, steps: usize) -> Result<(), Error> {
        self.advance(steps, 0.0)
    }

    /// Steps that stand for `units` of the expected work.
    #[inline]
    pub(crate) fn advance(&mut self, steps: usize, units: f64) -> Result<(), Error> {
        self.steps += steps;
        self.units += units;
        if self.steps < Self::STEPS_PER_TURN {
            return Ok(());
        }
        self.steps = 0;
        self.progress.advance(std::mem::take(&mut self.units))
    }
}
