//! The threads that the core runs on. They are joined before the library unloads, which rayon's global pool
//! cannot be, so every call into the core that may run in parallel goes through here.

use belvedere_internal::monitor::Monitor;
use belvedere_internal::schedule;
use godot::classes::RenderingServer;
use godot::obj::Singleton;
use rayon::{ThreadPool, ThreadPoolBuilder};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// Each has a pool of its own, or a brush would wait behind a long build, and a build behind erosion.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    /// The caller waits.
    Waiting,
    Builds,
    Tools,
    Props,
    Navigation,
    Files,
}

const LANE_COUNT: usize = Lane::Files as usize + 1;
/// The size of each worker's stack.
const STACK_BYTES: usize = 8 << 20;
/// How long a thread that waits for a worker sleeps at a time.
const PAUSE: Duration = Duration::from_micros(200);

struct Workers {
    pools: [Option<Arc<ThreadPool>>; LANE_COUNT],
    threads: Vec<JoinHandle<()>>,
    running: Vec<Weak<Monitor>>,
}

static WORKERS: Mutex<Workers> =
    Mutex::new(Workers { pools: [const { None }; LANE_COUNT], threads: Vec::new(), running: Vec::new() });

fn workers() -> MutexGuard<'static, Workers> {
    crate::threads::lock(&WORKERS)
}

fn pool(lane: Lane) -> Arc<ThreadPool> {
    let Workers { pools, threads, .. } = &mut *workers();
    let start = || {
        // In the background one core is left to the main thread, so that frames are not held up.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let builder = ThreadPoolBuilder::new()
            .num_threads((cores - usize::from(lane != Lane::Waiting)).max(1))
            .spawn_handler(|worker| {
                let thread = std::thread::Builder::new().name("Belvedere".into()).stack_size(STACK_BYTES);
                threads.push(thread.spawn(|| worker.run())?);
                Ok(())
            });
        Arc::new(builder.build().expect("the system refused to start a thread"))
    };
    pools[lane as usize].get_or_insert_with(start).clone()
}

/// Runs `work` on all cores, and waits for it.
pub fn run<R: Send>(work: impl FnOnce() -> R + Send) -> R {
    pool(Lane::Waiting).install(work)
}

/// Frees something without holding up the frame. `huge` also hands the memory back to the system.
pub fn discard(value: impl Send + 'static, huge: bool) {
    pool(Lane::Builds).spawn(move || {
        drop(value);
        if huge {
            return_free_memory();
        }
    });
}

/// glibc keeps freed tiles for reuse, which after a whole rebuild is as much memory again as the terrain takes.
#[allow(unsafe_code, reason = "declares a C function that takes no pointers")]
fn return_free_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        unsafe extern "C" {
            safe fn malloc_trim(pad: usize) -> i32;
        }
        malloc_trim(0);
    }
}

pub fn shut_down() {
    let threads = {
        let mut workers = workers();
        workers.running.drain(..).filter_map(|monitor| monitor.upgrade()).for_each(|monitor| monitor.cancel());
        workers.pools = Default::default();
        std::mem::take(&mut workers.threads)
    };
    // A worker that panicked has already reported it.
    for thread in threads {
        while !thread.is_finished() {
            pause();
        }
        drop(thread.join());
    }
}

/// Waits a moment for a worker. One that exports a texture waits in turn for the main thread to read it from the renderer.
pub fn pause() {
    if crate::threads::is_main() {
        RenderingServer::singleton().force_sync();
    }
    std::thread::sleep(PAUSE);
}

/// Work in the background. Dropping it cancels it.
pub struct Job<R> {
    pub monitor: Arc<Monitor>,
    started: Instant,
    result: Receiver<R>,
}

pub enum Progress<R> {
    Running,
    Done(R),
    /// It panicked, and the panic has been logged.
    Failed,
}

impl<R: Send + 'static> Job<R> {
    pub fn start(lane: Lane, work: impl FnOnce(&Monitor) -> R + Send + 'static) -> Self {
        let monitor = Arc::new(Monitor::default());
        let (sender, result) = channel();
        let mut workers = workers();
        workers.running.retain(|monitor| monitor.strong_count() > 0);
        workers.running.push(Arc::downgrade(&monitor));
        drop(workers);
        let shared = monitor.clone();
        pool(lane).spawn(move || drop(catch_unwind(AssertUnwindSafe(|| sender.send(work(&shared)).is_ok()))));
        Self { monitor, started: Instant::now(), result }
    }

    pub fn poll(&self) -> Progress<R> {
        match self.result.try_recv() {
            Ok(result) => Progress::Done(result),
            Err(TryRecvError::Empty) => Progress::Running,
            Err(TryRecvError::Disconnected) => Progress::Failed,
        }
    }
}

impl<R> schedule::Job for Job<R> {
    fn age(&self) -> Duration {
        self.started.elapsed()
    }

    fn fraction(&self) -> f32 {
        self.monitor.fraction()
    }
}

impl<R> Drop for Job<R> {
    fn drop(&mut self) {
        self.monitor.cancel();
    }
}
