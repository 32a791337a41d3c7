//! The `TerrainFileJob` class: an import or an export that runs in the background.

use crate::files;
use crate::workers::{self, Job, Lane, Progress};
use belvedere_files::{Error as FileError, Result};
use belvedere_internal::monitor::Monitor;
use godot::global::Error;
use godot::prelude::*;
use std::any::Any;

/// An import or an export that runs in the background, such as [method TerrainGenerator.export_terrain_async] starts.
///
/// Ask [method is_done] once a frame, and then call [method finish]. A job that nothing refers to is cancelled.
#[derive(GodotClass)]
#[class(tool, no_init, base = RefCounted)]
pub struct TerrainFileJob {
    /// What is being done, such as "import", and to which path.
    action: &'static str,
    path: GString,
    state: State,
    apply: Option<Apply>,
}

type Product = Box<dyn Any + Send>;
type Apply = Box<dyn FnOnce(Product) -> Result<()>>;

enum State {
    Running(Job<Result<Product>>),
    Done(Result<Product>),
    Finished(Error),
}

/// Notes how much is done, and fails if the job has been cancelled.
pub fn proceed(monitor: &Monitor, fraction: f32) -> Result<()> {
    monitor.reach(fraction);
    monitor.check().map_err(|_| FileError::Cancelled)
}

#[godot_api]
impl TerrainFileJob {
    /// Returns how much is done, from 0 to 1.
    #[func]
    fn get_progress(&self) -> f64 {
        if let State::Running(job) = &self.state { job.monitor.fraction().into() } else { 1.0 }
    }

    /// Whether [method finish] would return at once.
    #[func]
    fn is_done(&mut self) -> bool {
        let State::Running(job) = &self.state else { return true };
        self.state = State::Done(match job.poll() {
            Progress::Running => return false,
            Progress::Done(result) => result,
            Progress::Failed => Err(FileError::Refused("It failed, and the log says where. Please report it.".into())),
        });
        true
    }

    /// Stops the job at its next step, and leaves all as it was. An export whose files are in place already stays.
    #[func]
    fn cancel(&mut self) {
        if let State::Running(job) = &self.state {
            job.monitor.cancel();
        }
        if self.apply.take().is_some() {
            self.state = State::Done(Err(FileError::Cancelled));
        }
    }

    /// Waits for the job, makes an import take effect, and logs any error. A cancelled job gives `ERR_SKIP`.
    #[func(gd_self)]
    fn finish(mut this: Gd<Self>) -> Error {
        while !this.bind_mut().is_done() {
            workers::pause();
        }
        let mut job = this.bind_mut();
        let result = match std::mem::replace(&mut job.state, State::Finished(Error::ERR_BUSY)) {
            State::Done(result) => result,
            State::Finished(error) => {
                job.state = State::Finished(error);
                return error;
            }
            State::Running(_) => return Error::ERR_BUSY,
        };
        let apply = job.apply.take();
        let action = job.action;
        let path = job.path.clone();
        // An import runs the handlers of `changed`, which may call this job.
        drop(job);
        let error = files::report(action, &path, result.and_then(|made| apply.map_or(Ok(()), |apply| apply(made))));
        this.bind_mut().state = State::Finished(error);
        error
    }
}

impl TerrainFileJob {
    /// Starts some work, unless its preparation has failed. [method finish] then reports that.
    pub fn start<T: Send + 'static>(
        action: &'static str,
        path: &GString,
        work: Result<impl FnOnce(&Monitor) -> Result<T> + Send + 'static>,
    ) -> Gd<Self> {
        let state = match work {
            Ok(work) => State::Running(Job::start(Lane::Files, |monitor| Ok(Box::new(work(monitor)?) as Product))),
            Err(error) => State::Done(Err(error)),
        };
        Gd::from_object(Self { action, path: path.clone(), state, apply: None })
    }

    /// Starts reading a file. What `work` returns is given to `apply` by [method finish].
    pub fn import<T: Send + 'static>(
        path: &GString,
        work: Result<impl FnOnce(&Monitor) -> Result<T> + Send + 'static>,
        apply: impl FnOnce(T) -> Result<()> + 'static,
    ) -> Gd<Self> {
        let mut job = Self::start("import", path, work);
        job.bind_mut().apply = Some(Box::new(|made| made.downcast().map_or(Ok(()), |made| apply(*made))));
        job
    }
}
