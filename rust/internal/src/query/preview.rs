//! What one more rail would do.

use super::Volumes;
use crate::model::diagnostic::Diagnostic;
use crate::model::rail::Rail;
use crate::monitor::Monitor;
use crate::solve::Purpose;
use crate::solve::rail::Line;
use crate::terrain::{BuildError, Terrain};
use rustc_hash::FxHashSet;

pub struct Preview {
    /// `None` if the rail makes no line.
    pub line: Option<Line>,
    /// These, and the diagnostics, are what the rail adds.
    pub volumes: Volumes,
    pub diagnostics: Vec<Diagnostic>,
}

impl Terrain {
    /// Solves this terrain with a rail in place of the one with its index, or else after all the others. It is a real
    /// build, so the answer is what that edit gives.
    pub fn preview_rail(&self, rail: Rail) -> Result<Preview, BuildError> {
        let index = rail.index;
        let mut inputs = self.inputs().clone();
        match inputs.rails.iter_mut().find(|known| known.index == index) {
            Some(known) => *known = rail,
            None => inputs.rails.push(rail),
        }
        let with_rail = Self::build_for(Purpose::Preview, inputs, Some(self), &Monitor::default())?;
        let known: FxHashSet<_> = self.diagnostics().iter().map(|found| &found.message).collect();
        let added = with_rail.diagnostics().iter().filter(|found| !known.contains(&found.message));
        Ok(Preview {
            line: with_rail.network().line_of(index).cloned(),
            volumes: with_rail.earthworks_beyond(self),
            diagnostics: added.cloned().collect(),
        })
    }
}
