//! The cross-slope of a bed. A positive tilt lowers the right side, as it does for a `PathFollow3D`.

use super::plan::{Plan, PlanPoint};
use crate::model::rail::{MAX_BANK, RailSettings};

/// This is in metres a second squared.
const GRAVITY: f64 = 9.81;
/// A cross-slope comes and goes over at least this many metres.
const RUN_OFF: f64 = 24.0;
/// A metre a second is this many kilometres an hour.
const KMH_PER_METRE_A_SECOND: f64 = 3.6;

/// Returns the cross-slope that the settings ask for at each point, before any stop or junction has its say.
pub fn wanted(plan: &Plan, settings: &RailSettings) -> Vec<f32> {
    let count = plan.points.len();
    let mut angles = vec![0.0; count];
    if settings.design_speed > 0.0 {
        // At this angle the weight and the centripetal force together are square to the bed.
        let speed = f64::from(settings.design_speed) / KMH_PER_METRE_A_SECOND;
        let most = f64::from(settings.max_bank_degrees).to_radians();
        let balanced = |point: usize| libm::atan(speed * speed * plan.curvature(point) / GRAVITY).clamp(-most, most);
        let sudden: Vec<_> = (0..count).map(balanced).collect();
        let reach = (RUN_OFF * 0.5) as isize;
        for (point, angle) in (0..).zip(&mut angles) {
            let wrap = |near: isize| {
                if plan.is_closed() { near.rem_euclid(count as isize - 1) } else { near.clamp(0, count as isize - 1) }
            };
            *angle = (point - reach..=point + reach).map(|near| sudden[wrap(near) as usize]).sum::<f64>()
                / (2 * reach + 1) as f64;
        }
    }
    let steepest = f64::from(MAX_BANK.allowed[1]).to_radians();
    let cross_slope = |(angle, point): (f64, &PlanPoint)| {
        let angle = angle + if settings.uses_tilt { point.tilt.into() } else { 0.0 };
        if angle == 0.0 { 0.0 } else { -libm::tan(angle.clamp(-steepest, steepest)) as f32 }
    };
    angles.into_iter().zip(&plan.points).map(cross_slope).collect()
}

/// Returns the cross-slopes with some points held to given ones, and the rest eased toward those.
pub fn held(plan: &Plan, wanted: &[f32], given: &[Option<f32>]) -> Vec<f32> {
    if wanted.iter().chain(given.iter().flatten()).all(|&slope| slope == 0.0) {
        return vec![0.0; wanted.len()];
    }
    // Each point finds the nearest held one behind it, and then the nearest ahead. A closed line is gone round twice.
    let laps = if plan.is_closed() { 2 } else { 1 };
    let pulls_from = |is_behind: bool| {
        let mut pulls = vec![(0.0, 0.0); wanted.len()];
        let mut last: Option<(f32, f64)> = None;
        for step in 0..wanted.len() * laps {
            let point = if is_behind { step % wanted.len() } else { wanted.len() - 1 - step % wanted.len() };
            let distance = plan.points[point].distance;
            last = given[point].map(|slope| (slope, distance)).or(last);
            if let Some((slope, held_at)) = last {
                let gone = crate::math::smoothstep((plan.separation(distance, held_at) / RUN_OFF) as f32);
                // The weight is infinite at the held point, so that it counts alone there.
                pulls[point] = (slope, (1.0 - gone) / gone.max(1e-9));
            }
        }
        pulls
    };
    let pulls_behind = pulls_from(true);
    let pulls_ahead = pulls_from(false);
    let ease = |point: usize| {
        let (behind, behind_weight) = pulls_behind[point];
        let (ahead, ahead_weight) = pulls_ahead[point];
        let mean =
            (wanted[point] + behind * behind_weight + ahead * ahead_weight) / (1.0 + behind_weight + ahead_weight);
        given[point].unwrap_or(mean)
    };
    (0..wanted.len()).map(ease).collect()
}

pub fn tilt_of(cross_slope: f32) -> f32 {
    0.0 - libm::atanf(cross_slope)
}
