//! Reports of bad input and of constraints that cannot all hold.

use crate::setting::Setting;
use glam::DVec3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    MissingNode,
    BadCurve,
    BadTexture,
    BadSetting,
    BadData,
    RailRegraded,
    RailReshaped,
    DeepEarthworks,
    GradeUnreachable,
    ConstraintConflict,
    SlopeLimitUnreachable,
    RadiusUnreachable,
    StopUnserved,
    StationOffGround,
    TunnelInOpenAir,
    BadStyle,
    StructureLeftOut,
    BadLandform,
    ErosionStale,
    BadWater,
    LakeSpills,
    RiverUphill,
    RiverBlocked,
    UnderWater,
    BadProp,
    BadImpostor,
    TooManyBodies,
}

impl Code {
    /// The name that scripts match on.
    pub fn name(self) -> &'static str {
        match self {
            Self::MissingNode => "missing_node",
            Self::BadCurve => "bad_curve",
            Self::BadTexture => "bad_texture",
            Self::BadSetting => "bad_setting",
            Self::BadData => "bad_data",
            Self::RailRegraded => "rail_regraded",
            Self::RailReshaped => "rail_reshaped",
            Self::DeepEarthworks => "deep_earthworks",
            Self::GradeUnreachable => "grade_unreachable",
            Self::ConstraintConflict => "constraint_conflict",
            Self::SlopeLimitUnreachable => "slope_limit_unreachable",
            Self::RadiusUnreachable => "radius_unreachable",
            Self::StationOffGround => "station_off_ground",
            Self::StopUnserved => "stop_unserved",
            Self::TunnelInOpenAir => "tunnel_in_open_air",
            Self::BadStyle => "bad_style",
            Self::StructureLeftOut => "structure_left_out",
            Self::BadLandform => "bad_landform",
            Self::ErosionStale => "erosion_stale",
            Self::BadWater => "bad_water",
            Self::LakeSpills => "lake_spills",
            Self::RiverUphill => "river_uphill",
            Self::RiverBlocked => "river_blocked",
            Self::UnderWater => "under_water",
            Self::BadProp => "bad_prop",
            Self::BadImpostor => "bad_impostor",
            Self::TooManyBodies => "too_many_bodies",
        }
    }
}

/// A rail or a station, by the `index` it was given in the inputs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Station(usize),
    Rail(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub code: Code,
    /// Names the cause and the fix.
    pub message: String,
    pub position: Option<DVec3>,
    /// The one to edit first.
    pub subject: Option<Subject>,
    /// The landform, the river or the lake that it is about, by its `index`. They are numbered together.
    pub feature: Option<usize>,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), position: None, subject: None, feature: None }
    }

    pub fn at(self, position: DVec3) -> Self {
        Self { position: Some(position), ..self }
    }

    pub fn about(self, subject: Subject) -> Self {
        Self { subject: Some(subject), ..self }
    }

    pub fn about_feature(self, index: usize) -> Self {
        Self { feature: Some(index), ..self }
    }
}

/// A place as messages give it: local X and Z.
pub(crate) fn place(position: DVec3) -> String {
    format!("({}, {})", position.x.round() as i64, position.z.round() as i64)
}

/// Replaces settings that are out of range, and reports each.
pub(crate) struct Checker<'a> {
    pub found: &'a mut Vec<Diagnostic>,
    /// The node whose settings these are, and its name.
    pub owner: Option<(Subject, &'a str)>,
}

impl Checker<'_> {
    pub fn setting(&mut self, setting: Setting, value: &mut f32) {
        self.named(setting.name, setting, value);
    }

    /// Checks a setting that several things have, under a name that says whose it is.
    pub fn named(&mut self, name: impl std::fmt::Display, setting: Setting, value: &mut f32) {
        let [low, high] = setting.allowed;
        if (low..=high).contains(value) {
            return;
        }
        let used = if *value > high && value.is_finite() { high } else { setting.fallback };
        let owner = self.owner.map(|(_, name)| format!(" for \"{name}\"")).unwrap_or_default();
        let message = format!("{name} is {value}{owner}, so {used} is used. Set it between {low} and {high}.");
        let subject = self.owner.map(|(subject, _)| subject);
        self.found.push(Diagnostic { subject, ..Diagnostic::new(Code::BadSetting, message) });
        *value = used;
    }
}
