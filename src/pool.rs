//! The one pool of threads: numbered jobs run in parallel, and their results come out in order.
//!
//! It is a reorder buffer. Each thread claims the next job when it is free, and queues what that gives. The
//! caller's thread consumes the oldest job's queue, and runs jobs too, so without threads it does them all.
//!
//! ```text
//! job 4  [a b]  running    consumed now
//! job 5  [c]    finished   waits for job 4
//! job 6  []     running    blocks once its queue is full
//! ```

use std::collections::VecDeque;
#[cfg(feature = "cli")]
use std::io::{self, Write};
use std::num::NonZero;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::{panic, thread};

/// How far work may run ahead of the consumer: in jobs for each thread, and in results for each job.
const JOBS_AHEAD: usize = 4;
const RESULTS_AHEAD: usize = 256;
/// As much as the main thread has, for jobs that recurse.
const LARGE_STACK: usize = 8 << 20;

fn cores() -> usize {
    if cfg!(feature = "threads") { thread::available_parallelism().map_or(1, NonZero::get) } else { 1 }
}

/// Runs `other` on a thread of its own, while this one runs `own`.
pub(crate) fn join<A: Send, B>(other: impl FnOnce() -> A + Send, own: impl FnOnce() -> B) -> (A, B) {
    let other = Mutex::new(Some(other));
    let run = || other.lock().unwrap_or_else(PoisonError::into_inner).take().expect("it runs once")();
    thread::scope(|scope| {
        let spawn = || thread::Builder::new().stack_size(LARGE_STACK).spawn_scoped(scope, run).ok();
        let (thread, own) = (cfg!(feature = "threads").then(spawn).flatten(), own());
        (thread.map_or_else(run, |thread| thread.join().unwrap_or_else(|why| panic::resume_unwind(why))), own)
    })
}

/// Runs `count` short jobs, and gives their results to `take` until that returns false.
pub(crate) fn in_order<T: Send, E>(
    count: u64,
    make: impl Fn(u64) -> T + Sync,
    mut take: impl FnMut(T) -> Result<bool, E>,
) -> Result<(), E> {
    // A few are not worth a thread, and one consumer cannot keep up with many threads.
    let threads = if count < 5 { 1 } else { cores().min(8) };
    run(count, threads, 2 << 20, |job, emit| _ = emit(make(job)), |_, result| take(result))
}

/// Runs `work` on each item, and gives the results to `take` until that fails.
#[cfg(feature = "cli")]
pub(crate) fn map<I: Sync, T: Send, E>(
    items: &[I],
    work: impl Fn(&I) -> T + Sync,
    mut take: impl FnMut(&I, T) -> Result<(), E>,
) -> Result<(), E> {
    stream(
        items,
        |item, _| work(item),
        |item, event| if let Event::End(result) = event { take(item, result) } else { Ok(()) },
    )
}

/// What comes of one item of a [`stream`].
#[cfg(feature = "cli")]
pub(crate) enum Event<T> {
    Start,
    Text(Vec<u8>),
    End(T),
}

/// Like [`map`], and `take` also gets what `work` writes, as it comes. After a failure, writes fail as to a closed pipe.
#[cfg(feature = "cli")]
pub(crate) fn stream<I: Sync, T: Send, E>(
    items: &[I],
    work: impl Fn(&I, &mut dyn Write) -> T + Sync,
    mut take: impl FnMut(&I, Event<T>) -> Result<(), E>,
) -> Result<(), E> {
    let work = |job: u64, emit: Emit<Event<T>>| {
        emit(Event::Start);
        let result = work(&items[job as usize], &mut Pipe(&mut *emit));
        emit(Event::End(result));
    };
    let take = |job: u64, event| take(&items[job as usize], event).map(|()| true);
    run(items.len() as u64, cores().min(items.len()), LARGE_STACK, work, take)
}

/// Queues a result. False once no more are wanted.
type Emit<'e, T> = &'e mut dyn FnMut(T) -> bool;

#[cfg(feature = "cli")]
struct Pipe<'e, T>(Emit<'e, Event<T>>);

#[cfg(feature = "cli")]
impl<T> Write for Pipe<'_, T> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.0(Event::Text(bytes.to_vec())) { Ok(bytes.len()) } else { Err(io::ErrorKind::BrokenPipe.into()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

struct Job<T> {
    results: VecDeque<T>,
    is_finished: bool,
}

struct State<T> {
    /// The jobs that are claimed and not yet consumed, and the number of the oldest.
    jobs: VecDeque<Job<T>>,
    oldest: u64,
    is_stopped: bool,
}

struct Pool<T> {
    count: u64,
    most_jobs: usize,
    state: Mutex<State<T>>,
    changed: Condvar,
}

type Locked<'p, T> = MutexGuard<'p, State<T>>;

fn run<T: Send, E>(
    count: u64,
    threads: usize,
    stack: usize,
    work: impl Fn(u64, Emit<T>) + Sync,
    mut take: impl FnMut(u64, T) -> Result<bool, E>,
) -> Result<(), E> {
    let state = Mutex::new(State { jobs: VecDeque::new(), oldest: 0, is_stopped: false });
    let pool = Pool { count, most_jobs: (threads * JOBS_AHEAD).max(16), state, changed: Condvar::new() };
    let mut outcome = Ok(true);
    thread::scope(|scope| {
        for _ in 1..threads {
            // With no thread to be had, the caller's does all the work.
            _ = thread::Builder::new().stack_size(stack).spawn_scoped(scope, || pool.serve(&work, None));
        }
        let mut consume = |job, result| {
            outcome = take(job, result);
            matches!(outcome, Ok(true))
        };
        pool.serve(&work, Some(&mut consume));
    });
    outcome.map(drop)
}

/// What the caller's thread does with a job's result; the others have none. False stops the pool.
type Consumer<'c, T> = Option<&'c mut dyn FnMut(u64, T) -> bool>;

impl<T> Pool<T> {
    fn lock(&self) -> Locked<'_, T> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Runs jobs until all are consumed.
    fn serve(&self, work: &impl Fn(u64, Emit<T>), mut consumer: Consumer<T>) {
        // A thread that leaves, even by a panic, must not be waited for.
        let _stop = Stop(self);
        let next = |state: &State<T>| state.oldest + state.jobs.len() as u64;
        let may_claim = |state: &State<T>| next(state) < self.count && state.jobs.len() < self.most_jobs;
        while let Some(mut state) = self.wait_until(self.lock(), &mut consumer, may_claim) {
            let job = next(&state);
            state.jobs.push_back(Job { results: VecDeque::new(), is_finished: false });
            drop(state);
            let index = |state: &State<T>| (job - state.oldest) as usize;
            work(job, &mut |result| {
                let state = self.update(|state| {
                    let index = index(state);
                    state.jobs[index].results.push_back(result);
                });
                self.wait_until(state, &mut consumer, |state| state.jobs[index(state)].results.len() < RESULTS_AHEAD)
                    .is_some()
            });
            drop(self.update(|state| {
                let index = index(state);
                state.jobs[index].is_finished = true;
            }));
        }
    }

    fn update(&self, change: impl FnOnce(&mut State<T>)) -> Locked<'_, T> {
        let mut state = self.lock();
        change(&mut state);
        self.changed.notify_all();
        state
    }

    /// Waits for `is_ready`. Before and meanwhile, a consumer takes all that is due. None once all is over.
    fn wait_until<'p>(
        &'p self,
        mut state: Locked<'p, T>,
        consumer: &mut Consumer<T>,
        is_ready: impl Fn(&State<T>) -> bool,
    ) -> Option<Locked<'p, T>> {
        while !state.is_stopped && state.oldest < self.count {
            let number = state.oldest;
            if let (Some(consume), Some(oldest)) = (consumer.as_mut(), state.jobs.front_mut()) {
                if let Some(result) = oldest.results.pop_front() {
                    drop(state);
                    let goes_on = consume(number, result);
                    state = self.update(|state| state.is_stopped |= !goes_on);
                    continue;
                } else if oldest.is_finished {
                    state.jobs.pop_front();
                    state.oldest += 1;
                    self.changed.notify_all();
                    continue;
                }
            }
            if is_ready(&state) {
                return Some(state);
            }
            state = self.changed.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }
}

struct Stop<'p, T>(&'p Pool<T>);

impl<T> Drop for Stop<'_, T> {
    fn drop(&mut self) {
        drop(self.0.update(|state| state.is_stopped = true));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

    use super::*;

    #[test]
    fn results_come_in_order_with_any_number_of_threads() {
        // Some jobs give nothing, and some more than their queue holds.
        let results = |job: u64| (0..job % 3 * 200).map(move |index| (job, index));
        for threads in [1, 2, 7] {
            let mut taken = Vec::new();
            let take = |_, result| {
                taken.push(result);
                Ok::<_, ()>(true)
            };
            run(60, threads, LARGE_STACK, |job, emit| results(job).for_each(|result| _ = emit(result)), take).unwrap();
            assert!(taken.into_iter().eq((0..60).flat_map(results)));
        }
    }

    #[test]
    fn a_failure_ends_endless_work() {
        let started = AtomicU64::new(0);
        let work = |job, emit: Emit<u64>| {
            started.fetch_add(1, Relaxed);
            while emit(job) && job >= 100 {}
        };
        assert_eq!(run(1 << 40, 4, LARGE_STACK, work, |_, job| if job < 100 { Ok(true) } else { Err(job) }), Err(100));
        assert!(started.into_inner() <= 116);
    }
}
