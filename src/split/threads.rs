//! The one way to use threads. One that cannot be started only leaves more work for the others.

use std::num::NonZero;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;

/// More threads than this gain nothing, and their stacks can use up a limited address space.
const THREADS_PER_CORE: usize = 4;

pub fn cores() -> usize {
    static CORES: LazyLock<usize> = LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get));
    *CORES
}

/// How many threads to use when this many are asked for.
pub fn usable(threads: usize) -> usize {
    if threads > 1 { threads.min(THREADS_PER_CORE * cores()) } else { 1 }
}

/// A panic elsewhere is passed on when its thread is joined, so poison tells nothing new.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on up to `helpers` new threads, and here `own`, which is told how many started.
pub fn beside<T, R: Send>(
    helpers: usize,
    work: impl Fn() -> R + Sync,
    own: impl FnOnce(usize) -> T,
) -> (T, Vec<R>) {
    // A page has no threads, and is smaller without the code for them.
    if cfg!(target_family = "wasm") {
        return (own(0), Vec::new());
    }
    thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, &work).ok();
        let started: Vec<_> = (0..helpers).map_while(spawn).collect();
        let own = own(started.len());
        let joined = started.into_iter().map(|helper| helper.join());
        (own, joined.map(|result| result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect())
    })
}

/// Runs `work` on up to this many threads, the calling one among them.
pub fn together<R: Send>(threads: usize, work: impl Fn() -> R + Sync) -> Vec<R> {
    let (own, mut results) = beside(threads.saturating_sub(1), &work, |_| work());
    results.push(own);
    results
}

/// Does `work` on each of some tasks, and returns the results in their order. The first error ends it.
pub fn map_in_order<T: Sync, R: Send, E: Send>(
    threads: usize,
    tasks: &[T],
    work: &(dyn Fn(&T) -> Result<R, E> + Sync),
) -> Result<Vec<R>, E> {
    let (next, slots) = (AtomicUsize::new(0), Vec::from_iter(tasks.iter().map(|_| Mutex::new(None))));
    let take_tasks: &(dyn Fn() + Sync) = &|| {
        while let place = next.fetch_add(1, Relaxed)
            && let Some(task) = tasks.get(place)
        {
            *lock(&slots[place]) = Some(work(task).inspect_err(|_| next.store(tasks.len(), Relaxed)));
        }
    };
    together(threads.min(tasks.len()), take_tasks);
    slots.iter().filter_map(|slot| lock(slot).take()).collect()
}

/// Calls a function when it is dropped, so also if the thread panics.
pub struct OnExit<F: FnMut()>(pub F);

impl<F: FnMut()> Drop for OnExit<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}
