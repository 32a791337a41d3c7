//! Bakes the tiles that an order changes, a few at a time in the background or all at once.

use super::order::Order;
use crate::workers::{self, Job, Lane, Progress};
use belvedere_internal::monitor::{Cancelled, Monitor};
use belvedere_internal::navigation::{Navigation, Step};
use glam::DVec2;
use std::sync::Arc;

/// A job has so many tiles for each thread, so that the nearest show soon and a newer order is not held up.
const TILES_IN_JOB: usize = 8;

#[derive(Default)]
pub struct Baking {
    /// The newest order, and whether a job has been started for it.
    order: Option<Order>,
    is_begun: bool,
    is_stopped: bool,
    job: Option<Job<Result<Step, Cancelled>>>,
    pub current: Option<Arc<Navigation>>,
    /// The tiles that have been baked since there were last none due.
    done_count: usize,
}

impl Baking {
    pub fn order(&self) -> Option<&Order> {
        self.order.as_ref()
    }

    /// Returns whether the order is a new one.
    pub fn ask_for(&mut self, order: Order) -> bool {
        let is_new = self.order.as_ref().is_none_or(|known| !known.is_same_as(&order));
        if is_new {
            workers::discard(self.order.replace(order), false);
            self.is_begun = false;
            self.is_stopped = false;
        }
        is_new
    }

    fn due_count(&self) -> usize {
        self.current.as_ref().map_or(0, |current| current.due_count())
    }

    pub fn is_busy(&self) -> bool {
        !self.is_stopped && self.order.is_some() && (!self.is_begun || self.job.is_some() || self.due_count() > 0)
    }

    pub fn fraction(&self) -> f32 {
        self.done_count as f32 / (self.done_count + self.due_count()).max(1) as f32
    }

    /// What is baked stays. The rest waits for a new order, or for [`Self::go_on`].
    pub fn stop(&mut self) {
        self.is_begun &= self.job.take().is_none();
        self.is_stopped = true;
    }

    pub fn go_on(&mut self) {
        self.is_stopped = false;
    }

    /// Returns the work of the next step.
    fn work(
        &mut self,
        places: Vec<DVec2>,
        tiles_each: usize,
    ) -> Option<impl FnOnce(&Monitor) -> Result<Step, Cancelled> + use<>> {
        let order = self.order.clone().filter(|_| self.is_busy())?;
        let previous = self.current.clone();
        let is_begun = std::mem::replace(&mut self.is_begun, true);
        Some(move |monitor: &Monitor| {
            let known = previous.as_ref().filter(|_| is_begun).map(|previous| previous.scene.clone());
            let most_tiles = tiles_each.saturating_mul(rayon::current_num_threads());
            Navigation::advance(
                previous.as_deref(),
                known.unwrap_or_else(|| order.scene()),
                &places,
                most_tiles,
                monitor,
            )
        })
    }

    fn accept(&mut self, step: Step) -> Step {
        self.done_count = if step.navigation.due_count() > 0 { self.done_count + step.baked_count } else { 0 };
        workers::discard(self.current.replace(step.navigation.clone()), false);
        step
    }

    /// Does all that is due now.
    pub fn finish(&mut self) -> Option<Step> {
        self.stop();
        self.go_on();
        let work = self.work(Vec::new(), usize::MAX)?;
        workers::run(|| work(&Monitor::default())).ok().map(|step| self.accept(step))
    }

    /// Returns the result of a job if there is one, and starts the next. Tiles near `places` come first.
    pub fn advance(&mut self, places: Vec<DVec2>) -> Option<Step> {
        let step = match self.job.as_ref().map(Job::poll) {
            Some(Progress::Running) => return None,
            Some(Progress::Done(Ok(step))) => Some(self.accept(step)),
            Some(_) => {
                self.stop();
                None
            }
            None => None,
        };
        self.job = None;
        self.job = self.work(places, TILES_IN_JOB).map(|work| Job::start(Lane::Navigation, work));
        step
    }
}
