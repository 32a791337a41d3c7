//! Terrain solved from noise, paint, rails and stations. Knows nothing of any engine.
//!
//! This crate promises nothing between releases. Programs use `belvedere-core`, which is a stable front over it.
//!
//! The modules are layers. Each imports only those declared above it, which `cargo xtask lint` checks.
//!
//! `IVec2` counts samples or pixels. `DVec2` and `DVec3` are metres in the terrain's local space, where the grid
//! is centred on the origin. The `y` of a 2D vector runs along local Z.

mod math;
pub mod monitor;
pub mod setting;
pub mod simd;

pub mod geometry;
pub mod grid;

pub mod noise;

pub mod model;

pub mod land;

pub mod solve;

pub mod terrain;

pub mod query;

pub mod scatter;
pub mod structures;

pub mod navigation;
pub mod view;

pub mod tools;

pub mod schedule;

pub use glam;
