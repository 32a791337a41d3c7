//! Spans as scripts and metadata hold them: `{kind, start, end}`.

use belvedere_internal::solve::rail::{Span, SpanKind};
use godot::prelude::*;

pub const METADATA: &str = "rail_forced_spans";

pub fn kind_named(name: &str) -> Option<SpanKind> {
    SpanKind::ALL.into_iter().find(|kind| kind.name() == name)
}

pub fn to_dictionary(span: Span) -> VarDictionary {
    vdict! { "kind" => span.kind.name(), "start" => span.start, "end" => span.end }
}

/// Returns `None` for an entry that is malformed.
pub fn from_variant(entry: &Variant) -> Option<Span> {
    let entry = entry.try_to::<AnyDictionary>().ok()?;
    let offset = |key: &str| entry.get(key)?.try_to_relaxed().ok();
    Some(Span { kind: kind_named(&entry.get("kind")?.to_string())?, start: offset("start")?, end: offset("end")? })
}

/// Returns the spans that a rail's metadata forces, without any that are malformed.
pub fn forced_on(rail: &Node) -> Vec<Span> {
    let entries = rail.has_meta(METADATA).then(|| rail.get_meta(METADATA).try_to::<AnyArray>().ok()).flatten();
    entries.map(|entries| entries.iter_shared().filter_map(|entry| from_variant(&entry)).collect()).unwrap_or_default()
}
