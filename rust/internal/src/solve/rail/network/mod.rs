//! All the lines of a terrain, solved against the stops, the land and each other.

mod layout;
mod steps;

pub use steps::Lines;

use super::Line;
use super::junctions::{self, Junction};
use super::station_findings;
use crate::grid::{Dirty, Grid, Lattice};
use crate::model::diagnostic::{Diagnostic, Subject};
use crate::model::inputs::Inputs;
use crate::model::rail::Rail;
use crate::solve::footprint::{Footprint, Footprints, Pad, Shape};
use crate::solve::water::{FREEBOARD, Water};
use layout::Layout;
use std::sync::Arc;
use steps::Solved;

/// A change to any of these reaches every line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub lattice: Lattice,
    /// The least height of a fitted line.
    pub floor: f64,
}

impl Settings {
    pub fn of(inputs: &Inputs) -> Self {
        let floor = inputs.island.map_or(f64::NEG_INFINITY, |_| f64::from(inputs.sea_level) + FREEBOARD);
        Self { lattice: inputs.lattice(), floor }
    }
}

/// All that lines are solved from.
pub struct Given<'a> {
    pub settings: Settings,
    pub rails: &'a [Rail],
    pub platforms: &'a Arc<Footprints>,
    pub land: &'a Grid<f32>,
    pub water: &'a Water,
    /// Only diagnostics depend on this.
    pub has_slope_limits: bool,
    /// The samples of the land that are not what the last network was solved on.
    pub land_changed: &'a Dirty,
    /// Those among them at which the water is not.
    pub water_changed: &'a Dirty,
}

/// The hard constraints, solved.
#[derive(Debug, Default)]
pub struct Network {
    /// In order of precedence.
    pub lines: Vec<Arc<Line>>,
    /// The stations' footprints alone.
    pub platforms: Arc<Footprints>,
    /// The stations' footprints, and then the lines'.
    pub footprints: Arc<Footprints>,
    pub(crate) diagnostics: Vec<Diagnostic>,
    settings: Option<Settings>,
    layout: Layout,
    /// For each of `lines`.
    solved: Arc<Vec<Solved>>,
}

impl Network {
    /// Solves the lines, redoing only what differs from this network.
    pub(crate) fn updated(&self, given: &Given) -> Self {
        if self.settings.is_some_and(|settings| settings != given.settings) {
            return Self::default().updated(given);
        }
        let groups = layout::group(given.rails);
        let (layout, former_places) = self.layout.updated(&groups, given, &self.platforms);
        let former_lines = self.former_lines(&layout, &former_places);

        let stamps = layout.lines.iter().filter_map(|laid| Some(laid.course.as_ref().ok()?.stamp()));
        let solved = match stamps.eq(self.solved.iter().map(|solved| solved.course.stamp())) {
            true => self.solved.clone(),
            false => {
                let old: Vec<_> = former_lines.iter().map(|former| former.map(|line| &self.solved[line])).collect();
                Arc::new(steps::solve(&layout, &old, &given.settings))
            }
        };

        let mut lines = Vec::new();
        let mut ranked = given.platforms.all().to_vec();
        let mut diagnostics = Vec::new();
        for (members, laid) in groups.iter().zip(&layout.lines) {
            let subject = Subject::Rail(members[0].index);
            if let Err(refusal) = &laid.course {
                diagnostics.push(refusal.clone().about(subject));
                continue;
            }
            let result = &solved[lines.len()];
            diagnostics.extend(result.findings.diagnostics.iter().map(|finding| finding.clone().about(subject)));
            let (line, footprint) = self.label(members, result, former_lines[lines.len()]);
            lines.push(line);
            ranked.push(footprint);
        }
        let served = solved.iter().flat_map(|solved| &solved.course.stops).map(|stop| stop.platform);
        diagnostics.extend(station_findings::of_all(given, (!lines.is_empty()).then(|| served.collect())));
        let footprints = Footprints::replacing(&self.footprints, ranked, &given.settings.lattice);
        Self {
            lines,
            platforms: given.platforms.clone(),
            footprints,
            diagnostics,
            settings: Some(given.settings),
            layout,
            solved,
        }
    }

    /// Returns, for each line of a new layout that has a course, the place that it had among this network's lines.
    fn former_lines(&self, layout: &Layout, former_places: &[Option<usize>]) -> Vec<Option<usize>> {
        let mut counter = 0..;
        let lines: Vec<_> =
            self.layout.lines.iter().map(|laid| laid.course.as_ref().ok().and_then(|_| counter.next())).collect();
        let with_course = layout.lines.iter().zip(former_places).filter(|(laid, _)| laid.course.is_ok());
        with_course.map(|(_, &former)| lines[former?]).collect()
    }

    /// Gives a solved line its rails' indexes and groups. The former line and its footprint are kept if they are right.
    fn label(&self, rails: &[&Rail], solved: &Solved, former: Option<usize>) -> (Arc<Line>, Arc<Footprint>) {
        let members = rails.iter().map(|rail| rail.index);
        let groups = rails.iter().flat_map(|rail| &rail.groups);
        if let Some(former) = former {
            let line = &self.lines[former];
            let is_same_shape = self.solved[former].course.stamp() == solved.course.stamp()
                && line.ribbon.stamp() == solved.ribbon.stamp();
            if is_same_shape
                && line.style == rails[0].style
                && line.members.iter().copied().eq(members.clone())
                && line.groups.iter().eq(groups.clone())
            {
                return (line.clone(), self.footprints.all()[self.platforms.all().len() + former].clone());
            }
        }
        let line = Line {
            members: members.collect(),
            name: solved.course.name.clone(),
            groups: groups.cloned().collect(),
            settings: solved.course.settings,
            tilts: solved.heights.profile.tilts(&solved.course),
            ribbon: solved.ribbon.clone(),
            style: rails[0].style.clone(),
        };
        let footprint = Footprint {
            subject: Subject::Rail(line.members[0]),
            name: line.name.clone(),
            groups: line.groups.clone(),
            shape: Shape::Ribbon(line.ribbon.clone()),
        };
        (Arc::new(line), Arc::new(footprint))
    }

    /// Returns the line that a rail is part of.
    pub fn line_of(&self, rail: usize) -> Option<&Line> {
        // Rails are mostly lines of their own, in order, so the one in the rail's place is tried first.
        let mut candidates = self.lines.get(rail).into_iter().chain(&self.lines);
        candidates.find(|line| line.members.contains(&rail)).map(Arc::as_ref)
    }

    /// Returns each station's `index` with its platform, in order of precedence.
    pub fn pads(&self) -> impl Iterator<Item = (usize, &Pad)> {
        self.platforms.all().iter().filter_map(|platform| match platform.subject {
            Subject::Station(index) => Some((index, &**platform.pad()?)),
            Subject::Rail(_) => None,
        })
    }

    /// Returns the places at which lines meet on one surface.
    pub fn junctions(&self) -> Vec<Junction> {
        junctions::gather(
            &self.lines,
            self.solved.iter().map(|solved| solved.findings.junctions.as_slice()),
            self.solved.iter().map(|solved| solved.course.stamp()),
        )
    }
}
