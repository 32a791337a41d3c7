//! The heights that a line must have, which are granted a run at a time if its grade allows.

use crate::solve::rail::course::Course;
use crate::solve::rail::heights::envelope::Envelope;
use crate::solve::rail::heights::unrolled::Unrolled;
use crate::solve::rail::series::{known_heights, running_sums};
use std::collections::BTreeMap;

/// A run is granted if it need be moved by no more than this many metres to keep the grade.
pub const NEARLY: f64 = 0.012;

pub struct Pins<'a> {
    line: &'a Unrolled,
    /// The places in one lap. An open line has only one.
    lap: usize,
    held: BTreeMap<usize, f64>,
    /// The most that the line can rise from its first place to each.
    reach: Vec<f64>,
    /// The metres from its first place to each.
    distances: Vec<f64>,
}

impl<'a> Pins<'a> {
    /// `known` gives the height of each point that already has one.
    pub fn new(course: &Course, line: &'a Unrolled, known: impl Fn(usize) -> Option<f64>) -> Self {
        let held = known_heights(line.points.iter().map(|&point| known(point))).collect();
        let lap = if course.plan.is_closed() { course.plan.last() } else { line.points.len() };
        Self {
            line,
            lap,
            held,
            reach: running_sums(line.allowed.iter().copied()),
            distances: running_sums(line.lengths.iter().copied()),
        }
    }

    /// Asks for heights at points in a row, and passes over those that are held.
    ///
    /// They are refused if they would have to move further than `slack` metres. The error is the grade that they need.
    pub fn request(&mut self, first: usize, heights: &[f64], slack: f64) -> Result<(), f64> {
        // A run that goes most of the way round a closed line must also be within reach of its own start.
        if self.lap < self.line.points.len() && heights.len() > (self.lap / 2).max(1) {
            let (early, late) = heights.split_at(heights.len() / 2);
            return self.request(first, early, slack).and_then(|()| self.request(first + early.len(), late, slack));
        }
        let start = self.line.kept.start + first;
        let places = start..start + heights.len();
        let wanted: Vec<_> = heights.iter().copied().map(Some).collect();
        let within_itself = Envelope::around(&wanted, &self.line.allowed[start..places.end - 1]);
        let mut granted = Vec::new();
        for (offset, place) in places.enumerate().filter(|(_, place)| !self.held.contains_key(place)) {
            let [low, high] = self.room_at(place);
            let height = within_itself.middle(offset).max(low).min(high);
            if (height - heights[offset]).abs() > slack {
                return Err(self.grade_needed(start, heights));
            }
            granted.push((place, height));
        }
        for (place, height) in granted {
            self.held.extend((place % self.lap..self.line.points.len()).step_by(self.lap).map(|place| (place, height)));
        }
        Ok(())
    }

    /// Returns the lowest and highest that a point can be.
    pub fn room(&self, point: usize) -> [f64; 2] {
        self.room_at(self.line.kept.start + point)
    }

    /// Returns the height of each place that has one.
    pub fn into_places(self) -> Vec<Option<f64>> {
        let mut pins = vec![None; self.line.points.len()];
        for (place, height) in self.held {
            pins[place] = Some(height);
        }
        pins
    }

    fn beside(&self, place: usize) -> impl Iterator<Item = (usize, f64)> {
        let before = self.held.range(..=place).next_back();
        before.into_iter().chain(self.held.range(place..).next()).map(|(&place, &height)| (place, height))
    }

    fn room_at(&self, place: usize) -> [f64; 2] {
        let mut room = [f64::NEG_INFINITY, f64::INFINITY];
        for (held, height) in self.beside(place) {
            let rise = (self.reach[place] - self.reach[held]).abs();
            room = [room[0].max(height - rise), room[1].min(height + rise)];
        }
        room
    }

    fn grade_needed(&self, start: usize, heights: &[f64]) -> f64 {
        let mut steepest = 0.0;
        for (place, &height) in (start..).zip(heights).filter(|(place, _)| !self.held.contains_key(place)) {
            let next = heights.get(place + 1 - start).map(|&next| (place + 1, next));
            for (other, other_height) in self.beside(place).chain(next) {
                let length = (self.distances[place] - self.distances[other]).abs();
                steepest = f64::max(steepest, (height - other_height).abs() / length);
            }
        }
        steepest
    }
}

/// Lowers the line's grades to some caps, apart from between two pins that could then not reach each other.
pub fn apply_caps(line: &mut Unrolled, cap_of: impl Fn(usize) -> f64, pins: &[Option<f64>]) {
    let mut grades: Vec<_> =
        line.grades.iter().zip(&line.points).map(|(grade, &point)| grade.min(cap_of(point))).collect();
    let held: Vec<_> = known_heights(pins.iter().copied()).collect();
    for &[(from, first_height), (to, second_height)] in held.array_windows() {
        let reach: f64 = (from..to).map(|place| grades[place] * line.lengths[place]).sum();
        let rise = (second_height - first_height).abs();
        if to == from + 1 {
            grades[from] = rise / line.lengths[from];
        } else if rise > reach + 1e-5 {
            grades[from..to].copy_from_slice(&line.grades[from..to]);
        }
    }
    line.allowed = grades.iter().zip(&line.lengths).map(|(grade, length)| grade * length).collect();
    line.grades = grades;
}
