//! All the rivers of a terrain, each solved after those that it flows into or out of.

use super::Settings;
use super::channel::{Channel, Section};
use super::course::{Course, touching_gap};
use super::river::{self, CONFLUENCE_SLACK, Finding, Surroundings};
use super::still::Still;
use crate::geometry::{Area, AreaIndex};
use crate::grid::{Dirty, Lattice};
use crate::model::diagnostic::{Code, Diagnostic, place};
use crate::model::water::{Body, RiverShape};
use crate::solve::memo::{Memo, Stamp, pair_up};
use glam::{DVec2, DVec3};
use rustc_hash::FxHashMap;
use std::sync::Arc;

#[derive(Default)]
pub struct Rivers {
    /// These have an entry for each river of the inputs.
    laid: Vec<Laid>,
    solved: Vec<Solved>,
    /// Of the ground that each shapes.
    index: AreaIndex,
    /// Ends that lie in another river, and not at its level.
    steps: Vec<Diagnostic>,
}

#[derive(Clone)]
struct Laid {
    body: Arc<Body<RiverShape>>,
    course: Arc<Course>,
}

#[derive(Clone)]
struct Solved {
    channel: Memo<Option<Channel>>,
    findings: Arc<[Finding]>,
    /// What it was solved among.
    neighbours: Vec<Stamp>,
    awaited_ends: [bool; 2],
}

impl Rivers {
    /// Returns the rivers on ground and still water that have `changed`. They are these very ones if nothing reaches them.
    pub fn updated(
        self: &Arc<Self>,
        bodies: &[Body<RiverShape>],
        still: &Still,
        changed: &Dirty,
        settings: &Settings,
    ) -> Arc<Self> {
        let lattice = &settings.lattice;
        let changed: Vec<_> = changed.rects().iter().map(|&rect| lattice.area_reading(rect)).collect();
        let is_on_new_ground = |course: &Course| {
            let margin = f64::from(course.widest) + touching_gap(lattice);
            let mut near = changed.iter().filter(|area| area.overlaps(course.area(lattice)));
            near.any(|area| course.plan.any_segments_near(area.grow(margin)).next().is_some())
        };
        let is_same_list = self.laid.iter().map(|laid| &*laid.body).eq(bodies);
        if is_same_list && !self.laid.iter().any(|laid| is_on_new_ground(&laid.course)) {
            return self.clone();
        }

        let old_names: Vec<_> = self.laid.iter().map(|laid| &laid.body.name).collect();
        let former = pair_up(&old_names, &bodies.iter().map(|body| &body.name).collect::<Vec<_>>());
        let lay = |(body, former): (&Body<RiverShape>, &Option<usize>)| match former.map(|place| &self.laid[place]) {
            Some(known) if *known.body == *body => known.clone(),
            Some(known) if known.body.shape == body.shape => {
                Laid { body: body.clone().into(), course: known.course.clone() }
            }
            _ => Laid { body: body.clone().into(), course: Course::lay(&body.shape, lattice).into() },
        };
        let laid: Vec<_> = bodies.iter().zip(&former).map(lay).collect();
        let courses = AreaIndex::new(laid.iter().map(|laid| laid.course.area(lattice)).collect());
        let met: Vec<_> = (0..laid.len()).map(|river| met_at_ends(river, &laid, &courses, lattice)).collect();

        let mut solved: Vec<Option<Solved>> = vec![None; laid.len()];
        for river in in_order(&met) {
            let Laid { body, course } = &laid[river];
            let near = courses.overlapping_in_order(course.area(lattice)).into_iter();
            let channels: Vec<_> = near.filter_map(|other| Some(&solved[other].as_ref()?.channel)).collect();
            let neighbours: Vec<_> = channels.iter().map(|channel| channel.stamp()).collect();
            let awaited_ends = met[river].each_ref().map(|others| others.iter().any(|&other| solved[other].is_none()));
            let old = former[river].map(|place| (&self.laid[place], &self.solved[place]));
            solved[river] = Some(match old {
                Some((old_laid, old))
                    if Arc::ptr_eq(&old_laid.course, course)
                        && old.neighbours == neighbours
                        && old.awaited_ends == awaited_ends
                        && !is_on_new_ground(course) =>
                {
                    old.clone()
                }
                _ => {
                    let rivers = channels.iter().filter_map(|channel| channel.as_ref()).collect();
                    let around = Surroundings {
                        settings,
                        land: &still.ground,
                        still_levels: &still.levels,
                        rivers,
                        awaited_ends,
                    };
                    let (channel, findings) = river::solve(&body.shape, course, &around);
                    let channel = Memo::new(channel, old.map(|(_, old)| &old.channel));
                    Solved { channel, findings: findings.into(), neighbours, awaited_ends }
                }
            });
        }
        let solved: Vec<_> = solved.into_iter().flatten().collect();
        let area_of =
            |(laid, solved): (&Laid, &Solved)| solved.channel.as_ref().map_or(laid.course.plan.area, Channel::area);
        let index = self.index.updated(laid.iter().zip(&solved).map(area_of).collect());
        let mut rivers = Self { index, laid, solved, steps: Vec::new() };
        rivers.steps = (0..bodies.len()).filter_map(|river| rivers.step_at_an_end(river)).collect();
        Arc::new(rivers)
    }

    /// A river is held only by those that were solved before it, so where several meet the result is measured.
    fn step_at_an_end(&self, river: usize) -> Option<Diagnostic> {
        let sections = &self.solved[river].channel.as_ref()?.sections;
        let step_to = |end: &Section, other: usize| {
            let channel = self.solved[other].channel.as_ref()?;
            let foot = channel.plan.nearest(end.at, f64::from(channel.widest) * 0.5, |_| true)?;
            let step = (foot.interpolate(|point| channel.sections[point].level.into()) as f32 - end.level).abs();
            let is_within = foot.distance <= f64::from(channel.sections[foot.segment].half_width) * 0.5;
            let position = DVec3::new(end.at.x, end.level.into(), end.at.y);
            let body = &self.laid[river].body;
            let other_body = &self.laid[other].body;
            (is_within && step > CONFLUENCE_SLACK).then(|| {
                let message = format!(
                    "The river \"{}\" meets \"{}\" near {} with a step of {step:.1} m, since other water holds their levels. \
                     Join them at one place, away from the rest.",
                    body.name,
                    other_body.name,
                    place(position)
                );
                Diagnostic::new(Code::RiverUphill, message).at(position).about_feature(body.index)
            })
        };
        [&sections[0], &sections[sections.len() - 1]].into_iter().find_map(|end| {
            let near = self.index.overlapping_in_order(Area::at(end.at)).into_iter();
            near.filter(|&other| other != river).find_map(|other| step_to(end, other))
        })
    }

    /// Returns the channels that may shape the ground in an area, in no fixed order.
    pub fn near(&self, area: Area) -> impl Iterator<Item = &Channel> {
        self.index.overlapping(area).filter_map(|river| self.solved[river].channel.as_ref())
    }

    /// Returns a river's channel, by its `index`.
    pub fn channel_of(&self, index: usize) -> Option<&Channel> {
        self.solved[self.laid.iter().position(|laid| laid.body.index == index)?].channel.as_ref()
    }

    /// Returns the river whose water is nearest to a place, among those that shape the ground near it.
    pub fn nearest(&self, position: DVec2) -> Option<&Body<RiverShape>> {
        let distance = |river: usize| {
            let channel = self.solved[river].channel.as_ref()?;
            let foot = channel.plan.nearest(position, channel.furthest.into(), |_| true)?;
            Some((foot.distance - f64::from(channel.sections[foot.segment].half_width), river))
        };
        let near = self.index.overlapping_in_order(Area::at(position)).into_iter().filter_map(distance);
        near.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, river)| &*self.laid[river].body)
    }

    /// Returns the samples that are shaped by a part of a river which is not what it was.
    pub fn differing_samples(&self, old: &Self, lattice: &Lattice) -> Dirty {
        if std::ptr::eq(self, old) {
            return Dirty::default();
        }
        let stamps = |rivers: &Self| rivers.solved.iter().map(|solved| solved.channel.stamp()).collect::<Vec<_>>();
        let mut unpaired: FxHashMap<_, _> =
            old.solved.iter().map(|solved| solved.channel.as_ref()).enumerate().collect();
        let mut pairs = Vec::new();
        for (solved, former) in self.solved.iter().zip(pair_up(&stamps(old), &stamps(self))) {
            pairs.push([solved.channel.as_ref(), former.and_then(|former| unpaired.remove(&former)?)]);
        }
        pairs.extend(unpaired.into_values().map(|gone| [None, gone]));
        pairs.into_iter().fold(Dirty::default(), |all, pair| all.with(&Channel::differing_samples(pair, lattice)))
    }

    pub fn report(&self) -> impl Iterator<Item = Diagnostic> {
        let found = self.laid.iter().zip(&self.solved).flat_map(|(Laid { body, .. }, solved)| {
            solved.findings.iter().map(|Finding { code, position, what }| {
                Diagnostic::new(*code, format!("The river \"{}\" {what}", body.name))
                    .at(*position)
                    .about_feature(body.index)
            })
        });
        found.chain(self.steps.iter().cloned())
    }
}

/// Returns the other rivers that a river's source touches, and those that its mouth does.
fn met_at_ends(river: usize, laid: &[Laid], courses: &AreaIndex, lattice: &Lattice) -> [Vec<usize>; 2] {
    let points = &laid[river].course.points;
    [points[0], points[points.len() - 1]].map(|end| {
        let near = courses.overlapping_in_order(Area::at(end.at).grow(end.half_width.into())).into_iter();
        near.filter(|&other| other != river && laid[other].course.touches(&end, lattice)).collect()
    })
}

/// Returns the rivers with each after those that it leaves or joins, by a search in depth. A ring of them is opened at
/// the first in the list.
fn in_order(met: &[[Vec<usize>; 2]]) -> Vec<usize> {
    let leaders_of = |river: usize| {
        // A river that starts at this one's mouth takes its level from this one.
        let joined = met[river][1].iter().filter(move |&&other| !met[other][0].contains(&river));
        // Of two that start together or end together, the earlier in the list leads.
        let leads = move |end: usize, other: usize| other < river || !met[other][end].contains(&river);
        let left = met[river][0].iter().filter(move |&&other| leads(0, other));
        left.chain(joined.filter(move |&&other| leads(1, other))).copied()
    };
    let mut order = Vec::new();
    let mut is_seen = vec![false; met.len()];
    let mut open: Vec<_> = (0..met.len()).rev().map(|river| (river, false)).collect();
    while let Some((river, is_ready)) = open.pop() {
        if is_ready {
            order.push(river);
        } else if !std::mem::replace(&mut is_seen[river], true) {
            open.push((river, true));
            open.extend(leaders_of(river).map(|leader| (leader, false)));
        }
    }
    order
}
