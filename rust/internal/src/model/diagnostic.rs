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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// Something was done as designed, and may be worth a look.
    Note,
    /// The result is sound, but not what was asked for.
    Warning,
    /// A guarantee does not hold, or something is left out whole.
    Error,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        }
    }
}

impl Code {
    /// The name that scripts match on.
    pub fn name(self) -> &'static str {
        self.row().0
    }

    pub fn severity(self) -> Severity {
        self.row().1
    }

    /// A few words for a list.
    pub fn title(self) -> &'static str {
        self.row().2
    }

    fn row(self) -> (&'static str, Severity, &'static str) {
        use Severity::{Error, Note, Warning};
        match self {
            Self::MissingNode => ("missing_node", Error, "A node is missing"),
            Self::BadCurve => ("bad_curve", Error, "Unusable curve"),
            Self::BadTexture => ("bad_texture", Error, "Unusable texture"),
            Self::BadSetting => ("bad_setting", Warning, "A setting is not used"),
            Self::BadData => ("bad_data", Error, "Stored work cannot be read"),
            Self::RailRegraded => ("rail_regraded", Note, "Regraded"),
            Self::RailReshaped => ("rail_reshaped", Note, "Swings wide"),
            Self::DeepEarthworks => ("deep_earthworks", Note, "Deep earthworks"),
            Self::GradeUnreachable => ("grade_unreachable", Error, "Too steep"),
            Self::ConstraintConflict => ("constraint_conflict", Error, "In conflict"),
            Self::SlopeLimitUnreachable => ("slope_limit_unreachable", Warning, "Steeper than its limit"),
            Self::RadiusUnreachable => ("radius_unreachable", Warning, "Too tight"),
            Self::StationOffGround => ("station_off_ground", Warning, "Far from the ground"),
            Self::StopUnserved => ("stop_unserved", Note, "No line stops here"),
            Self::TunnelInOpenAir => ("tunnel_in_open_air", Warning, "Tunnel in the open"),
            Self::BadStyle => ("bad_style", Warning, "Part of a style is not built"),
            Self::StructureLeftOut => ("structure_left_out", Warning, "A structure is left out"),
            Self::BadLandform => ("bad_landform", Error, "Unusable landform"),
            Self::ErosionStale => ("erosion_stale", Warning, "Erosion is out of date"),
            Self::BadWater => ("bad_water", Error, "Unusable water"),
            Self::LakeSpills => ("lake_spills", Warning, "Spills over"),
            Self::RiverUphill => ("river_uphill", Warning, "Runs uphill"),
            Self::RiverBlocked => ("river_blocked", Error, "A river is blocked"),
            Self::UnderWater => ("under_water", Error, "Under water"),
            Self::BadProp => ("bad_prop", Warning, "Part of a prop is not drawn"),
            Self::BadImpostor => ("bad_impostor", Warning, "Impostor is out of date"),
            Self::TooManyBodies => ("too_many_bodies", Warning, "Too many colliders"),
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
    /// A setting of the subject, and a value of it that would let the constraint hold.
    pub remedy: Option<(&'static str, f64)>,
}

impl Diagnostic {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), position: None, subject: None, feature: None, remedy: None }
    }

    pub fn at(self, position: DVec3) -> Self {
        Self { position: Some(position), ..self }
    }

    pub fn about(self, subject: Subject) -> Self {
        Self { subject: Some(subject), ..self }
    }

    /// `grade` is rounded up to a tenth of a percent, with room for the vertical curves at both ends.
    pub(crate) fn needing_grade(self, grade: f64) -> Self {
        const ROOM: f64 = 1.15;
        Self { remedy: (grade < 1.0).then(|| ("rail_max_grade", (grade * ROOM * 1000.0).ceil() / 1000.0)), ..self }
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
