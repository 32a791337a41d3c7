//! A railway and a road like the shipped ones, and random scenes of them.

use crate::scenes::*;
use belvedere_internal::glam::{DVec3, Vec2};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::rail::{Crossing, Rail, TunnelProfile, TunnelShape};
use belvedere_internal::model::style::*;
use proptest::prelude::*;
use std::sync::Arc;

fn section(points: &[[f32; 2]], role: Role) -> Section {
    Section { points: points.iter().copied().map(Vec2::from).collect(), role, collides: true, ..Section::default() }
}

fn with_works(sections: Vec<Section>, kind: BridgeKind, bay_length: f32) -> Arc<LineStyle> {
    let parapet = section(&[[3.0, 0.0], [3.0, 0.95], [3.4, 0.95], [3.4, 0.0]], Role::Barrier);
    let bridge = Bridge {
        kind,
        bay_length,
        pier_thickness: 2.0,
        deck_depth: 1.5,
        material: None,
        trim_material: None,
        girder_material: None,
        pier: None,
        sections: vec![Section { mirrored: true, bed_width: 6.0, ..parapet }],
    };
    let masonry = Some(Masonry::default());
    Arc::new(LineStyle {
        sections,
        bridge: Some(bridge),
        portal: masonry,
        wall: masonry,
        is_lined: true,
        ..LineStyle::default()
    })
}

fn styled(mut line: Rail, style: Arc<LineStyle>) -> Rail {
    line.style = Some(style);
    line.settings.follows_terrain = true;
    line.settings.fill_gaps = false;
    line.settings.side_slope_degrees = 35.0;
    line.settings.max_bank_degrees = 4.0;
    line.settings.design_speed = 45.0;
    line.settings.clearance = 7.5;
    line.settings.bridge_height = 6.0;
    line.settings.tunnel_depth = 10.5;
    line
}

pub fn railway(index: usize, points: &[[f64; 3]]) -> Rail {
    let ballast = section(&[[-2.85, -0.02], [-1.9, 0.27], [1.9, 0.27], [2.85, -0.02]], Role::Base);
    let rails = section(&[[0.7, 0.25], [0.72, 0.46], [0.79, 0.46], [0.81, 0.25]], Role::Rail);
    let panels = section(&[[-1.45, 0.435], [1.45, 0.435]], Role::Crossing);
    let sections = vec![ballast, Section { mirrored: true, details: Details(0b0011), ..rails }, panels];
    let mut line = styled(rail(index, points), with_works(sections, BridgeKind::Viaduct, 16.0));
    line.settings.influence_radius = 28.0;
    line.settings.bed_width = 6.0;
    line.settings.max_grade = 0.05;
    line.settings.min_radius = 70.0;
    line.settings.tunnel = TunnelShape { profile: TunnelProfile::Arch, width: 8.0, height: 7.5 };
    line
}

pub fn road(index: usize, points: &[[f64; 3]]) -> Rail {
    let way = section(&[[-3.3, 0.08], [0.0, 0.14], [3.3, 0.08]], Role::Way);
    let verges = Section { mirrored: true, ..section(&[[3.3, 0.08], [4.4, -0.03]], Role::Base) };
    let sections = [way, verges].map(|section| Section { bed_width: 9.0, ..section }).to_vec();
    let mut line = styled(rail(index, points), with_works(sections, BridgeKind::Girder, 26.0));
    line.settings.influence_radius = 18.0;
    line.settings.bed_width = 9.0;
    line.settings.max_grade = 0.1;
    line.settings.min_radius = 15.0;
    line.settings.crossing = Crossing::Match;
    line.settings.tunnel = TunnelShape { profile: TunnelProfile::Arch, width: 11.0, height: 7.0 };
    line
}

/// A railway across ridges and valleys, perhaps with a branch or a second track, and a road that crosses it in any way
/// and has a side road.
pub fn any_railway() -> impl Strategy<Value = Inputs> {
    let land = (prop::sample::select(vec![1.0f32, 1.5, 2.0]), 4.0..30.0, 0.0..6.3f64, 0.0..0.25);
    let crossings = prop::sample::select(vec![Crossing::Match, Crossing::Over, Crossing::Under]);
    let profiles = prop::sample::select(vec![TunnelProfile::Arch, TunnelProfile::Round, TunnelProfile::Box]);
    let lines = (-40.0..40.0, 0..3, -150.0..-60.0, -50.0..50.0, crossings, profiles);
    (land, lines).prop_map(|((cell, relief, phase, tilt), (bend, second, road_x, skew, crossing, profile))| {
        let mut inputs = shaped((480.0 / cell) as i32 + 1, cell, |at| {
            60.0 + tilt * at.y + relief * (at.x / 42.0 + phase).sin() * (0.8 + 0.2 * (at.y / 50.0).cos())
        });
        let mut main = railway(0, &[[-210.0, 0.0, 0.0], [0.0, 0.0, bend], [210.0, 0.0, -10.0]]);
        main.settings.tunnel.profile = profile;
        let mut across = road(1, &[[road_x, 0.0, -200.0], [road_x + skew, 0.0, 200.0]]);
        across.settings.crossing = crossing;
        let mut side_road = road(2, &[[road_x, 0.0, -140.0], [40.0, 0.0, -150.0], [150.0, 0.0, -110.0]]);
        side_road.anchors.ends[0] = Some(1);
        inputs.rails = vec![main, across, side_road];
        if second == 1 {
            let mut branch = railway(3, &[[40.0, 0.0, 0.0], [190.0, 0.0, 130.0]]);
            branch.knots[0].handle_in = DVec3::NEG_X;
            branch.anchors.ends[0] = Some(0);
            inputs.rails.push(branch);
        } else if second == 2 {
            let mut parallel = railway(3, &[[-210.0, 0.0, 20.0], [210.0, 0.0, 10.0]]);
            parallel.anchors.beside = Some((0, 5.0));
            parallel.settings.min_radius = 55.0;
            inputs.rails.push(parallel);
        }
        inputs
    })
}
