//! Keeps a scatter's placements up to date with what is asked of them, in the background or at once.

use crate::workers::{self, Job, Lane, Progress};
use belvedere_internal::model::diagnostic::{Code, Diagnostic};
use belvedere_internal::scatter::{Placements, Request};
use std::sync::Arc;

/// The most places that one job tries, so that the nearest props show soon and a newer request is not held up.
const CANDIDATES_IN_JOB: f64 = 65_536.0;

type Outcome = Result<Placements, Diagnostic>;

#[derive(Default)]
pub struct Placing {
    /// `None` while there is no built terrain.
    pub wanted: Option<Request>,
    pub current: Option<Arc<Placements>>,
    job: Option<(Request, Job<Outcome>)>,
    /// Why a request gave nothing. It is not tried again.
    refused: Option<(Request, Diagnostic)>,
}

impl Placing {
    pub fn refusal(&self) -> Option<&Diagnostic> {
        self.refused.as_ref().map(|(_, diagnostic)| diagnostic)
    }

    pub fn is_due(&self) -> bool {
        let Some(wanted) = &self.wanted else { return self.current.is_some() || self.refused.is_some() };
        let is_met = self.current.as_ref().is_some_and(|current| current.request == *wanted && current.is_complete());
        !is_met && self.refused.as_ref().is_none_or(|(request, _)| request != wanted)
    }

    /// Does all that is due now.
    pub fn finish(&mut self) {
        self.job = None;
        match self.wanted.clone().filter(|_| self.is_due()) {
            Some(request) => {
                let outcome =
                    workers::run(|| Placements::advance(self.current.as_deref(), request.clone(), f64::INFINITY));
                self.accept(request, outcome);
            }
            None if self.wanted.is_none() => *self = Self::default(),
            None => {}
        }
    }

    /// Takes the result of a job if there is one, and starts the next.
    pub fn advance(&mut self) {
        if let Some((request, job)) = self.job.take() {
            match job.poll() {
                Progress::Running => self.job = Some((request, job)),
                Progress::Done(outcome) => self.accept(request, outcome),
                Progress::Failed => {
                    let message = "Placing the props failed, and the log says where. Please report it.";
                    self.accept(request, Err(Diagnostic::new(Code::BadData, message)));
                }
            }
        }
        if self.job.is_none() && self.is_due() {
            let Some(request) = self.wanted.clone() else { return self.finish() };
            let previous = self.current.clone();
            let sent = request.clone();
            let work = move |_: &_| Placements::advance(previous.as_deref(), sent, CANDIDATES_IN_JOB);
            self.job = Some((request, Job::start(Lane::Props, work)));
        }
    }

    fn accept(&mut self, request: Request, outcome: Outcome) {
        self.refused = outcome.as_ref().err().map(|diagnostic| (request, diagnostic.clone()));
        self.current = outcome.ok().map(Arc::new);
    }
}
