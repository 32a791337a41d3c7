//! Lays a railway between two stations through noise hills, and prints its spans.
//!
//! `cargo run --release --package belvedere-core --example railway`

use belvedere_core::glam::{dvec2, dvec3};
use belvedere_core::monitor::Monitor;
use belvedere_core::rail::{Knot, Rail, RailSettings};
use belvedere_core::station::Station;
use belvedere_core::{BuildError, Inputs, Terrain};

fn main() -> Result<(), BuildError> {
    let ends = [dvec3(-220.0, 34.0, -40.0), dvec3(220.0, 44.0, 70.0)];
    let settings = RailSettings { tunnel_depth: 10.0, bridge_height: 8.0, fill_gaps: false, ..RailSettings::default() };
    let mut inputs = Inputs {
        max_height: 120.0,
        rails: vec![Rail { name: "Main".into(), knots: ends.map(Knot::from).into(), settings, ..Rail::default() }],
        stations: (0..).zip(ends).map(|(index, position)| Station { index, position, ..Station::default() }).collect(),
        ..Inputs::default()
    };
    let terrain = Terrain::build(inputs.clone(), None, &Monitor::default())?;
    for span in terrain.network().lines[0].spans() {
        println!("{:>4.0} m to {:>4.0} m: {}", span.start, span.end, span.kind.name());
    }

    // Given the last terrain, a build redoes only what has changed.
    inputs.stations[0].position.y += 2.0;
    inputs.rails[0].knots[0] = inputs.stations[0].position.into();
    let raised = Terrain::build(inputs, Some(&terrain), &Monitor::default())?;
    println!("The first platform is now at {} m.", raised.height(dvec2(-220.0, -40.0)).unwrap_or(f32::NAN));
    raised.diagnostics().iter().for_each(|found| println!("{}", found.message));
    Ok(())
}
