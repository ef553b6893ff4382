//! Spreads jobs over rayon's current pool, or runs them in order without the `parallel` feature.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, ThreadId};

/// The number of threads that work may be spread over.
pub(crate) fn thread_count() -> usize {
    #[cfg(feature = "parallel")]
    return rayon_core::current_num_threads();
    #[cfg(not(feature = "parallel"))]
    1
}

/// A count as an `f64`, for use in cost estimates.
#[allow(clippy::cast_precision_loss, reason = "estimates need no precision")]
pub(crate) fn real(count: usize) -> f64 {
    count as f64
}

/// The threads worth waking for about `nanos` nanoseconds of work.
pub(crate) fn workers_for(nanos: f64) -> usize {
    /// Waking a sleeping thread and waiting for it costs a fraction of this.
    const WORTH_SHARING_NANOS: f64 = 150_000.0;
    if nanos < WORTH_SHARING_NANOS { 1 } else { thread_count() }
}

/// Runs `job` on every item, on up to `workers` threads that each own one `scratch()`.
///
/// Items start in order and none starts after a failure or a panic, so the error returned is that
/// of the first failing item, whatever the thread count.
pub(crate) fn try_for_each<I, S, E>(
    workers: usize,
    items: I,
    scratch: impl Fn() -> Result<S, E> + Sync,
    job: impl Fn(&mut S, I::Item) -> Result<(), E> + Sync,
) -> Result<(), E>
where
    I: ExactSizeIterator + Send,
    E: Send,
{
    let workers = workers.min(items.len());
    let queue = Mutex::new(items.enumerate());
    first_failure(workers, &|alarm, position| {
        let take = || if alarm.is_raised() { None } else { lock(&queue).next() };
        let Some(mut next) = take() else { return Ok(()) };
        *position = next.0;
        let mut own = scratch()?;
        loop {
            job(&mut own, next.1)?;
            match take() {
                Some(item) => (*position, next) = (item.0, item),
                None => return Ok(()),
            }
        }
    })
}

/// [`try_for_each`] for a job that needs no scratch space.
pub(crate) fn try_each<I: ExactSizeIterator + Send, E: Send>(
    workers: usize,
    items: I,
    job: impl Fn(I::Item) -> Result<(), E> + Sync,
) -> Result<(), E> {
    try_for_each(workers, items, || Ok(()), |(), item| job(item))
}

/// Takes items until the alarm is raised, and notes the position of the one that it is working on.
type Worker<'a, E> = dyn Fn(&Alarm, &mut usize) -> Result<(), E> + Sync + 'a;

/// Runs copies of a worker, and gives the error with the least position. It is apart from
/// [`try_for_each`] so that it is not compiled again for each caller.
fn first_failure<E: Send>(copies: usize, worker: &Worker<'_, E>) -> Result<(), E> {
    let (alarm, first) = (Alarm::default(), Mutex::new((usize::MAX, Ok(()))));
    run_copies(copies, &|| {
        let mut position = 0;
        if let Err(error) = alarm.watch(|| worker(&alarm, &mut position)) {
            alarm.raise();
            let first = &mut *lock(&first);
            if position < first.0 {
                *first = (position, Err(error));
            }
        }
    });
    first.into_inner().unwrap_or_else(PoisonError::into_inner).1
}

/// Tells the other threads that one has panicked or failed, so that they do not work on for nothing.
#[derive(Default)]
pub(crate) struct Alarm(AtomicBool);

impl Alarm {
    pub(crate) fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Runs `work`, and raises the alarm if that unwinds.
    #[inline]
    pub(crate) fn watch<T>(&self, work: impl FnOnce() -> T) -> T {
        struct Raise<'a>(&'a Alarm);

        impl Drop for Raise<'_> {
            fn drop(&mut self) {
                self.0.raise();
            }
        }

        let on_unwind = Raise(self);
        let result = work();
        std::mem::forget(on_unwind);
        result
    }
}

/// A pool of buffers for reuse. A thread gets back the buffer that it used last if that is still free,
/// because it may still be in that thread's cache.
pub(crate) struct Spares<T>(Mutex<Vec<(ThreadId, T)>>);

/// A copy starts without any.
impl<T> Clone for Spares<T> {
    fn clone(&self) -> Self {
        Self::new()
    }
}

impl<T> Spares<T> {
    pub(crate) fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub(crate) fn take(&self) -> Option<T> {
        let (thread, spares) = (thread::current().id(), &mut *lock(&self.0));
        let own = spares.iter().position(|&(owner, _)| owner == thread);
        (!spares.is_empty()).then(|| spares.swap_remove(own.unwrap_or(0)).1)
    }

    pub(crate) fn put(&self, spare: T) {
        lock(&self.0).push((thread::current().id(), spare));
    }
}

/// Runs `worker` on `copies` threads, the calling one included.
///
/// The pool may be busy and run the copies one after another, so they must not wait for each other
/// to start.
fn run_copies(copies: usize, worker: &(dyn Fn() + Sync)) {
    #[cfg(feature = "parallel")]
    if copies > 1 {
        return rayon_core::in_place_scope(|scope| {
            for _ in 1..copies {
                scope.spawn(|_| worker());
            }
            worker();
        });
    }
    (0..copies).for_each(|_| worker());
}

/// Locks `mutex`. Poison is ignored, because the panic behind it reaches the caller anyway.
pub(crate) fn lock<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
