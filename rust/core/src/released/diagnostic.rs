//! Diagnostics with the released codes.

use belvedere_internal::glam::DVec3;
use belvedere_internal::model::diagnostic::{self as current, Subject};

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
}

/// Each released code with today's, in the order of their declaration.
const CODES: [(Code, current::Code); 11] = [
    (Code::MissingNode, current::Code::MissingNode),
    (Code::BadCurve, current::Code::BadCurve),
    (Code::BadTexture, current::Code::BadTexture),
    (Code::BadSetting, current::Code::BadSetting),
    (Code::BadData, current::Code::BadData),
    (Code::RailRegraded, current::Code::RailRegraded),
    (Code::RailReshaped, current::Code::RailReshaped),
    (Code::DeepEarthworks, current::Code::DeepEarthworks),
    (Code::GradeUnreachable, current::Code::GradeUnreachable),
    (Code::ConstraintConflict, current::Code::ConstraintConflict),
    (Code::SlopeLimitUnreachable, current::Code::SlopeLimitUnreachable),
];

impl Code {
    /// The name that scripts match on.
    pub fn name(self) -> &'static str {
        CODES[self as usize].1.name()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub code: Code,
    /// Names the cause and the fix.
    pub message: String,
    pub position: Option<DVec3>,
    /// The one to edit first.
    pub subject: Option<Subject>,
}

impl Diagnostic {
    /// A refusal cannot be left out, and in the release every one was of a bad setting.
    pub(super) fn of_refusal(refusal: current::Diagnostic) -> Self {
        Self::new(Code::BadSetting, refusal.message)
    }

    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), position: None, subject: None }
    }

    pub fn at(self, position: DVec3) -> Self {
        Self { position: Some(position), ..self }
    }

    pub fn about(self, subject: Subject) -> Self {
        Self { subject: Some(subject), ..self }
    }
}

/// Leaves out those with a newer code. They are advice, or are about settings that the release did not have.
pub fn released(diagnostics: &[current::Diagnostic]) -> Vec<Diagnostic> {
    let convert = |found: &current::Diagnostic| {
        let &(code, _) = CODES.iter().find(|(_, current)| *current == found.code)?;
        Some(Diagnostic { code, message: found.message.clone(), position: found.position, subject: found.subject })
    };
    diagnostics.iter().filter_map(convert).collect()
}
