//! Decides when builds start, give way and are announced. It has no clock and runs nothing, so it can be tested alone.
//!
//! One job runs at a time, and the newest request waits behind it. A result is staged until the renderer has all of
//! it, swapped in, given colliders, and only then announced.

use std::time::Duration;

/// A job that has run this long and is not half done gives way to a newer request, but never twice in a row.
const PATIENCE: Duration = Duration::from_millis(300);

/// Work under way. Dropping it must cancel it.
pub trait Job {
    fn age(&self) -> Duration;

    /// How much is done, from 0 to 1.
    fn fraction(&self) -> f32;
}

/// A phase has no request when only the view of the last terrain is being updated.
enum Phase<Request, J, Staged> {
    Idle,
    Running { job: J, request: Option<Request>, has_replaced_another: bool },
    Staging { result: Staged, request: Option<Request> },
}

pub struct Scheduler<Request, J, Staged> {
    waiting: Option<Request>,
    phase: Phase<Request, J, Staged>,
    /// Whether a build has been swapped in and is still to be announced.
    awaits_colliders: bool,
}

impl<Request, J, Staged> Default for Scheduler<Request, J, Staged> {
    fn default() -> Self {
        Self { waiting: None, phase: Phase::Idle, awaits_colliders: false }
    }
}

impl<Request, J: Job, Staged> Scheduler<Request, J, Staged> {
    /// Replaces whichever request was waiting.
    pub fn request(&mut self, request: Request) {
        self.waiting = Some(request);
    }

    /// Whether a request has been made and is still to be announced.
    pub fn is_building(&self) -> bool {
        self.waiting.is_some() || self.awaits_colliders || self.is_running_a_build() || self.is_staging_a_build()
    }

    pub fn is_running_a_build(&self) -> bool {
        matches!(self.phase, Phase::Running { request: Some(_), .. })
    }

    pub fn is_staging_a_build(&self) -> bool {
        matches!(self.phase, Phase::Staging { request: Some(_), .. })
    }

    /// Starts a job if one is due: for the waiting request, or else for a stale view.
    pub fn launch(&mut self, is_view_stale: impl FnOnce() -> bool, start: impl FnOnce(Option<&Request>) -> J) {
        let has_replaced_another = match &self.phase {
            Phase::Idle => false,
            Phase::Running { job, has_replaced_another: false, .. }
                if self.waiting.is_some() && job.age() > PATIENCE && job.fraction() < 0.5 =>
            {
                true
            }
            _ => return,
        };
        self.phase = Phase::Idle;
        // The next build waits for the last one's colliders, or a steady stream of them would leave none current.
        let request = self.waiting.take_if(|_| !self.awaits_colliders);
        if request.is_some() || is_view_stale() {
            self.phase = Phase::Running { job: start(request.as_ref()), request, has_replaced_another };
        }
    }

    pub fn running_job(&self) -> Option<&J> {
        if let Phase::Running { job, .. } = &self.phase { Some(job) } else { None }
    }

    /// Ends the running job, and stages its result if it has one.
    pub fn finish_job(&mut self, result: Option<Staged>) {
        if let Phase::Running { request, .. } = &mut self.phase {
            let request = request.take();
            self.phase = result.map_or(Phase::Idle, |result| Phase::Staging { result, request });
        }
    }

    /// Stages the result of a build that the caller has waited for. Nothing else may be staged.
    pub fn stage(&mut self, result: Staged, request: Request) {
        self.phase = Phase::Staging { result, request: Some(request) };
    }

    pub fn staged(&mut self) -> Option<&mut Staged> {
        if let Phase::Staging { result, .. } = &mut self.phase { Some(result) } else { None }
    }

    /// Hands over the staged result to be shown, with the request that it answers.
    pub fn swap(&mut self) -> Option<(Staged, Option<Request>)> {
        match std::mem::replace(&mut self.phase, Phase::Idle) {
            Phase::Staging { result, request } => {
                self.awaits_colliders |= request.is_some();
                Some((result, request))
            }
            other => {
                self.phase = other;
                None
            }
        }
    }

    /// Has the last build announced again, once its colliders are made.
    pub fn await_colliders(&mut self) {
        self.awaits_colliders = true;
    }

    /// Notes that the last build has been announced, so that the next may start.
    pub fn announce(&mut self) {
        self.awaits_colliders = false;
    }

    /// Drops the waiting request and the running job. A staged result stays, since part of it may be shown already.
    pub fn drop_jobs(&mut self) {
        self.waiting = None;
        self.finish_job(None);
    }

    /// Drops every build that has not been swapped in. Returns whether one was partly sent to the renderer.
    pub fn cancel(&mut self) -> bool {
        self.drop_jobs();
        let was_staging = self.is_staging_a_build();
        if was_staging {
            self.phase = Phase::Idle;
        }
        was_staging
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A job that is always as old and as far on as it was made.
    struct Frozen {
        request: Option<u32>,
        seconds: f64,
        fraction: f32,
    }

    impl Job for Frozen {
        fn age(&self) -> Duration {
            Duration::from_secs_f64(self.seconds)
        }

        fn fraction(&self) -> f32 {
            self.fraction
        }
    }

    type Subject = Scheduler<u32, Frozen, &'static str>;

    /// Makes a request, and returns the one that is running afterwards.
    fn ask(scheduler: &mut Subject, request: u32, seconds: f64, fraction: f32) -> Option<u32> {
        scheduler.request(request);
        scheduler.launch(|| false, |request| Frozen { request: request.copied(), seconds, fraction });
        scheduler.running_job().and_then(|job| job.request)
    }

    #[test]
    fn the_newest_request_runs_once_the_last_build_is_announced() {
        let mut scheduler = Subject::default();
        assert_eq!([1, 2, 3].map(|request| ask(&mut scheduler, request, 0.0, 0.0)), [Some(1); 3]);
        scheduler.finish_job(Some("first"));
        assert_eq!(ask(&mut scheduler, 4, 0.0, 0.0), None);
        assert_eq!(scheduler.swap(), Some(("first", Some(1))));
        assert_eq!(ask(&mut scheduler, 5, 0.0, 0.0), None);
        scheduler.announce();
        assert_eq!(ask(&mut scheduler, 6, 0.0, 0.0), Some(6));
    }

    #[test]
    fn a_slow_build_gives_way_but_never_twice_in_a_row() {
        let mut scheduler = Subject::default();
        assert_eq!([1, 2, 3].map(|request| ask(&mut scheduler, request, 1.0, 0.2)), [Some(1), Some(2), Some(2)]);
    }

    #[test]
    fn a_slow_build_that_is_half_done_is_finished() {
        let mut scheduler = Subject::default();
        assert_eq!([1, 2].map(|request| ask(&mut scheduler, request, 1.0, 0.6)), [Some(1); 2]);
    }

    #[test]
    fn it_is_building_from_the_request_to_the_announcement() {
        let mut scheduler = Subject::default();
        ask(&mut scheduler, 1, 0.0, 0.0);
        assert!(scheduler.is_building());
        scheduler.finish_job(Some("result"));
        assert!(scheduler.is_building());
        scheduler.swap();
        assert!(scheduler.is_building());
        scheduler.announce();
        assert!(!scheduler.is_building());
    }

    #[test]
    fn a_view_update_is_no_build_and_outlives_a_cancel_once_staged() {
        let mut scheduler = Subject::default();
        scheduler.launch(|| true, |request| Frozen { request: request.copied(), seconds: 0.0, fraction: 0.0 });
        assert!(scheduler.running_job().is_some() && !scheduler.is_building());
        scheduler.finish_job(Some("view"));
        assert!(!scheduler.cancel());
        assert_eq!(scheduler.swap(), Some(("view", None)));
        assert!(!scheduler.is_building());
    }

    #[test]
    fn a_cancel_drops_a_staged_build_and_the_request_behind_it() {
        let mut scheduler = Subject::default();
        scheduler.stage("result", 1);
        scheduler.request(2);
        assert!(scheduler.cancel());
        assert!(scheduler.swap().is_none() && !scheduler.is_building());
    }
}
