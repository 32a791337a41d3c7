//! Measures the beds and pads that another footprint may have taken ground from.

use super::{Fault, Finished, Kind, TileFaults};
use crate::geometry::Area;
use crate::grid::triangles::height_at;
use crate::grid::{Lattice, Rect};
use crate::model::rail::Structure;
use crate::solve::footprint::{BED_TOLERANCE, Footprint, PAD_TOLERANCE, Pad, Ribbon, Shape};
use crate::solve::rail::headroom_needed;
use glam::{DVec3, IVec2, Vec3Swizzles};

/// Footprints are measured at this many places in a cell's width.
const PROBES_PER_CELL: f64 = 4.0;
/// A tunnel's floor is built up from this many cells below, so it would stand on a pad that is any nearer.
const FLOOR_CELLS: f64 = 3.5;

pub(super) fn inspect(finished: &Finished, key: IVec2, tile: &mut TileFaults) {
    let lattice = &finished.limits.settings.lattice;
    // A contested sample shapes the cells all round it, so those are measured too.
    let cells = Rect::of_tile(key).grow(1).intersect(lattice.rect());
    let area = lattice.area_of(cells);
    let contests: Vec<_> = finished.works.contests(key).collect();
    for footprint in finished.footprints.near(area) {
        let winners = contests.iter().filter(|[_, loser]| *loser == footprint.stamp());
        let winners: Vec<_> = winners.filter_map(|&[winner, _]| finished.footprints.with_stamp(winner)).collect();
        if !winners.is_empty() {
            measure(finished, footprint, &winners, area, tile);
        }
        if let Some(pad) = footprint.pad().filter(|pad| pad.gives_way) {
            check_tunnels_under(finished, footprint, pad, area, tile);
        }
    }
}

fn measure(finished: &Finished, loser: &Footprint, winners: &[&Footprint], area: Area, tile: &mut TileFaults) {
    let lattice = &finished.limits.settings.lattice;
    let (probes, tolerance) = match &loser.shape {
        Shape::Pad(pad) => (pad_probes(pad, area, lattice), PAD_TOLERANCE),
        Shape::Ribbon(ribbon) => (bed_probes(ribbon, area, lattice), BED_TOLERANCE),
    };
    for probe in probes.into_iter().filter(|probe| area.contains(probe.xz())) {
        let ground = f64::from(height_at(finished.ground, lattice, probe.xz()));
        let gap = (ground - probe.y).abs();
        if gap <= tolerance.into() {
            continue;
        }
        let nearer = |a: &&&Footprint, b: &&&Footprint| a.distance(probe.xz()).total_cmp(&b.distance(probe.xz()));
        let second = winners.iter().min_by(nearer).map(|winner| winner.stamp());
        tile.add(Fault {
            kind: Kind::GroundTaken { gap },
            first: loser.stamp(),
            second,
            position: probe.with_y(ground),
        });
    }
}

/// Returns the samples on a pad and points along its rim, where the ground's triangles are furthest from it if anywhere.
fn pad_probes(pad: &Pad, area: Area, lattice: &Lattice) -> Vec<DVec3> {
    let samples = lattice.points_in(area).intersect(lattice.points_in(pad.area(0.0)));
    let inside = samples.points().map(|sample| lattice.position(sample)).filter(|&at| pad.distance(at) <= 0.0);
    let rim = pad.rim(lattice.spacing.x / PROBES_PER_CELL, area);
    inside.chain(rim).map(|at| DVec3::new(at.x, pad.height.into(), at.y)).collect()
}

fn bed_probes(ribbon: &Ribbon, area: Area, lattice: &Lattice) -> Vec<DVec3> {
    let step = lattice.spacing.x / PROBES_PER_CELL;
    let on_ground = ribbon.plan.segments_near(area.grow(ribbon.widest)).filter(|&segment| ribbon.is_on_ground(segment));
    on_ground
        .flat_map(|segment| {
            [0.0, 0.5, 1.0].into_iter().flat_map(move |across| ribbon.cross_section(segment, across, step))
        })
        .collect()
}

/// A pad that gives way has no say in a line's height, so it can lie in the way of a tunnel.
fn check_tunnels_under(finished: &Finished, platform: &Footprint, pad: &Pad, area: Area, tile: &mut TileFaults) {
    let lattice = &finished.limits.settings.lattice;
    for line in finished.footprints.near(area) {
        let Some(ribbon) = line.ribbon() else { continue };
        let width = ribbon.pinned_width(lattice);
        let needed = headroom_needed(ribbon.tunnel.height, lattice);
        let near = ribbon.plan.segments_near(pad.area(width));
        for segment in near.filter(|&segment| ribbon.structures[segment] == Structure::Tunnel) {
            let position = ribbon.points[segment];
            let gap = f64::from(pad.height) - position.y;
            if area.contains(position.xz())
                && pad.distance(position.xz()) <= width
                && gap.abs() > BED_TOLERANCE.into()
                && gap > -FLOOR_CELLS * lattice.spacing.x
                && gap < needed
            {
                tile.add(Fault {
                    kind: Kind::NoHeadroom { gap, needed },
                    first: line.stamp(),
                    second: Some(platform.stamp()),
                    position,
                });
            }
        }
    }
}
