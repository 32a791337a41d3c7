//! Lets a rule that names a mask or a channel follow it when it is renamed.

/// How many of its earlier names a mask or a channel remembers.
const MAX_FORMER_NAMES: usize = 8;

/// What a mask or a channel is, whatever it is called.
#[derive(Clone, Copy, PartialEq)]
pub enum MapId {
    /// By the caller's number for its control layers, and its key there.
    Mask(i64, u8),
    Channel(i64),
}

/// The name that a mask or a channel was last seen with, and those before it, oldest first.
#[derive(Clone, Default, PartialEq)]
pub struct NameHistory {
    pub current: String,
    pub former: Vec<String>,
}

impl NameHistory {
    pub fn with_former(former: Vec<String>) -> Self {
        Self { current: String::new(), former }
    }

    pub fn notice(&mut self, name: &str) {
        if name == self.current {
            return;
        }
        let last = std::mem::replace(&mut self.current, name.into());
        if !last.is_empty() {
            self.former.push(last);
        }
        self.former.retain(|former| former != name);
        self.former.drain(..self.former.len().saturating_sub(MAX_FORMER_NAMES));
    }
}

/// The masks and channels of one terrain, with their names.
#[derive(Clone, Default, PartialEq)]
pub struct MapNames(pub Vec<(MapId, NameHistory)>);

impl MapId {
    fn prefix(self) -> &'static str {
        match self {
            Self::Mask(..) => "mask:",
            Self::Channel(_) => "channel:",
        }
    }
}

impl MapNames {
    /// The map that has a name, or else the one that used to.
    fn find(&self, map: &str) -> Option<MapId> {
        let among = |matches: fn(&NameHistory, &str) -> bool| {
            self.0.iter().find(|(id, names)| map.strip_prefix(id.prefix()).is_some_and(|name| matches(names, name)))
        };
        let named = among(|names, name| names.current == name);
        named.or_else(|| among(|names, name| names.former.iter().any(|former| former == name))).map(|entry| entry.0)
    }

    fn name_of(&self, id: MapId) -> Option<String> {
        let (_, names) = self.0.iter().find(|entry| entry.0 == id)?;
        Some(format!("{}{}", id.prefix(), names.current))
    }
}

/// Remembers which map a name stood for, so that it is followed even when another takes over its old name.
#[derive(Default)]
pub struct MapReference {
    bound: Option<(String, MapId)>,
}

impl MapReference {
    /// The name that the map called `written` has now. Any other name is returned as it is.
    pub fn follow(&mut self, written: &str, names: &MapNames) -> String {
        let bound = self.bound.take().filter(|(name, id)| name == written && names.name_of(*id).is_some());
        self.bound = bound.or_else(|| Some((written.into(), names.find(written)?)));
        self.bound.as_ref().and_then(|(_, id)| names.name_of(*id)).unwrap_or_else(|| written.into())
    }
}
