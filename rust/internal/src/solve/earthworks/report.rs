//! Words the conflicts that the ground shows: one diagnostic for each pair of nodes, at its worst place.

use super::Earthworks;
use super::blend::Clash;
use crate::grid::Grid;
use crate::math::slope_degrees;
use crate::model::diagnostic::{Code, Diagnostic, Subject, place};
use crate::model::inputs::Inputs;
use crate::solve::rail::Network;
use crate::solve::slope::Audit;
use glam::{DVec3, Vec3Swizzles};
use std::collections::BTreeMap;

fn name(inputs: &Inputs, network: &Network, subject: Subject) -> String {
    match subject {
        Subject::Rail(index) => format!("rail \"{}\"", network.line_of(index).map_or("", |line| &line.name)),
        Subject::Station(index) => {
            let station = inputs.stations.iter().find(|station| station.index == index);
            format!("station \"{}\"", station.map_or("", |station| &station.name))
        }
    }
}

pub fn report_clashes(works: &Earthworks, inputs: &Inputs, network: &Network) -> Vec<Diagnostic> {
    let mut worst: BTreeMap<_, Clash> = BTreeMap::new();
    for &clash in works.clashes.values().flatten() {
        let known = worst.entry((clash.winner, clash.loser)).or_insert(clash);
        if clash.gap > known.gap {
            *known = clash;
        }
    }
    let report = |clash: Clash| {
        let [winner, loser] = [clash.winner, clash.loser].map(|subject| name(inputs, network, subject));
        let message = format!(
            "Near {}, {winner} and {loser} need the same ground at heights {:.2} m apart, and {winner} keeps it. \
             Move them apart, or to one height.",
            place(clash.position),
            clash.gap
        );
        Diagnostic::new(Code::ConstraintConflict, message).at(clash.position).about(clash.loser)
    };
    worst.into_values().map(report).collect()
}

pub fn report_breaches(audit: &Audit, ground: &Grid<f32>, inputs: &Inputs, network: &Network) -> Vec<Diagnostic> {
    let mut worst = BTreeMap::new();
    for breach in audit.breaches() {
        let at = inputs.lattice().position(breach.sample);
        let platforms =
            network.platforms.iter().map(|platform| (platform.distance(at), Subject::Station(platform.station)));
        let lines = network.lines.iter().filter(|line| line.settings.strength == 1.0).map(|line| {
            let nearest =
                line.points.iter().step_by(2).map(|point| point.xz().distance_squared(at)).fold(f64::MAX, f64::min);
            (nearest.sqrt() - line.half_bed(), Subject::Rail(line.members[0]))
        });
        let mut near: Vec<_> = platforms.chain(lines).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        // A second node is to blame only if it is close enough to matter.
        let reach = near.first().map_or(0.0, |first| first.0.max(0.0) * 3.0 + 100.0);
        let mut subjects: Vec<_> = near.iter().take(2).filter(|node| node.0 <= reach).map(|node| node.1).collect();
        subjects.sort();
        let known = worst.entry(subjects).or_insert(breach);
        if breach.gradient - breach.limit > known.gradient - known.limit {
            *known = breach;
        }
    }
    let report = worst.into_iter().map(|(subjects, breach)| {
        let at = inputs.lattice().position(breach.sample);
        let position = DVec3::new(at.x, ground.get(breach.sample).into(), at.y);
        let names: Vec<_> = subjects.iter().map(|&subject| name(inputs, network, subject)).collect();
        let message = format!(
            "Near {}, the ground held by {} needs {:.1}°, limit {:.1}°. Give it more room, or raise the slope limit there.",
            place(position),
            names.join(" and "),
            slope_degrees(breach.gradient),
            slope_degrees(breach.limit)
        );
        Diagnostic { subject: subjects.last().copied(), ..Diagnostic::new(Code::SlopeLimitUnreachable, message).at(position) }
    });
    report.collect()
}
