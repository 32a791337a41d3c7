//! The numbers that the sculpting brushes take.

use crate::model::inputs::HEIGHTS;
use crate::setting::Setting;

pub const TARGET_HEIGHT: Setting = Setting::new("target_height", 32.0, HEIGHTS).slider(-100.0, 500.0, 0.1).unit("m");
pub const TERRACE_STEPS: Setting = Setting::new("terrace_steps", 12.0, [1.0, 10_000.0]).slider(1.0, 64.0, 1.0);
pub const TALUS: Setting = Setting::new("talus_degrees", 30.0, [0.0, 89.0]).slider(0.0, 89.0, 0.1).unit("°");
pub const NOISE_SCALE: Setting =
    Setting::new("noise_scale", 24.0, [0.1, 1e5]).slider(1.0, 500.0, 0.1).exponential().unit("m");
pub const NOISE_OCTAVES: Setting = Setting::new("noise_octaves", 3.0, [1.0, 16.0]).slider(1.0, 16.0, 1.0);
pub const NOISE_LACUNARITY: Setting = Setting::new("noise_lacunarity", 2.0, [1.0, 4.0]);
pub const NOISE_WARP_SHARE: Setting = Setting::new("noise_warp_share", 0.6, [0.0, 10.0]).slider(0.0, 2.0, 0.01);
pub const STAMP_HEIGHT: Setting = Setting::new("stamp_height", 10.0, HEIGHTS).slider(0.0, 200.0, 0.1).unit("m");
pub const STAMP_ROTATION: Setting =
    Setting::new("stamp_rotation_degrees", 0.0, [-1e6, 1e6]).slider(-180.0, 180.0, 1.0).unit("°");
