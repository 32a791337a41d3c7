//! Which mask is which.
//!
//! Scripts and the inspector see four arrays side by side, and may rearrange any of them. A mask is known by its
//! content, so its name, colour and offset can follow it. It also has a key, which never changes. Edit layers keep
//! their paint by that key, so theirs follows too, and a new mask does not inherit a removed one's.

use crate::convert;
use belvedere_internal::model::controls::default_mask_name;
use belvedere_internal::model::identity::former_places;
use belvedere_internal::model::map_names::NameHistory;
use godot::prelude::*;

/// Keys are issued in turn, and then again from the first. A layer's stored form has room for this many.
const KEY_COUNT: u32 = 255;
/// Edit layers drop a removed mask's paint when its key is among this many that are next in turn.
const KEYS_CLEARED_AHEAD: u32 = 64;
/// How many masks that have been taken out of `mask_layers` are known again when an undo puts them back.
const MAX_DEPARTED: usize = 32;
/// Hues this share of the circle apart stay distinct for longest. It is the golden angle.
pub const HUE_STEP: f64 = 0.382;

/// How edit layers' paint belongs to the masks.
#[derive(Default)]
pub struct MaskKeys {
    pub by_index: Vec<u8>,
    /// The keys of masks long removed, which are about to be issued again.
    pub expired: Vec<u8>,
}

/// One mask, as it was when the masks last settled.
#[derive(Clone)]
struct Mask {
    content: Option<InstanceId>,
    key: u8,
    names: NameHistory,
    is_named: bool,
    color: Color,
    height_offset: f32,
}

/// The three arrays that describe the masks.
#[derive(Default, PartialEq)]
struct Labels {
    names: Vec<GString>,
    colors: PackedColorArray,
    /// As bits, so that NaN equals itself.
    height_offsets: Vec<u32>,
}

#[derive(Default)]
pub struct Masks {
    pub names: Array<GString>,
    pub colors: PackedColorArray,
    pub height_offsets: PackedFloat32Array,
    /// The three as they were when the masks last settled.
    settled: Labels,
    masks: Vec<Mask>,
    departed: Vec<Mask>,
    keys_issued: u32,
}

/// The colour of a mask that has none of its own.
pub fn default_color(index: i32) -> Color {
    Color::from_hsv((0.9 + f64::from(index) * HUE_STEP).rem_euclid(1.0), 0.6, 1.0)
}

impl Mask {
    fn new(content: Option<InstanceId>, key: u8, index: usize) -> Self {
        Self {
            content,
            key,
            names: NameHistory::default(),
            is_named: false,
            color: default_color(index as i32),
            height_offset: 0.0,
        }
    }
}

impl Masks {
    /// Each mask's key and names.
    pub fn identities(&self) -> impl Iterator<Item = (u8, &NameHistory)> {
        self.masks.iter().map(|mask| (mask.key, &mask.names))
    }

    pub fn keys(&self) -> MaskKeys {
        let by_index: Vec<_> = self.masks.iter().map(|mask| mask.key).collect();
        let reissued = self.keys_issued.max(KEY_COUNT)..self.keys_issued.saturating_add(KEYS_CLEARED_AHEAD);
        let expired = reissued.map(|turn| (turn % KEY_COUNT) as u8).filter(|key| !by_index.contains(key)).collect();
        MaskKeys { by_index, expired }
    }

    /// Settles on masks with these contents, in this order.
    pub fn follow(&mut self, contents: &[Option<InstanceId>]) {
        let old_contents: Vec<_> = self.masks.iter().map(|mask| mask.content).collect();
        if old_contents != contents {
            self.rearrange(&old_contents, contents);
        }
        self.read_labels();
    }

    fn rearrange(&mut self, old_contents: &[Option<InstanceId>], contents: &[Option<InstanceId>]) {
        let places = former_places(old_contents, contents);
        let old = self.masks.clone();
        let mut has_moved = false;
        let mut masks = Vec::new();
        for (index, (&content, &place)) in contents.iter().zip(&places).enumerate() {
            let returning = || self.departed.iter().position(|mask| content.is_some() && mask.content == content);
            let mask = match (place, returning()) {
                (Some(place), _) => Mask { content, ..old[place].clone() },
                (None, Some(departed)) => {
                    has_moved = true;
                    self.departed.remove(departed)
                }
                (None, None) => Mask::new(content, self.issue_key(&masks), index),
            };
            has_moved |= place.is_some_and(|place| place != index);
            masks.push(mask);
        }
        for (_, mask) in old.into_iter().enumerate().filter(|(place, _)| !places.contains(&Some(*place))) {
            has_moved = true;
            self.departed.push(mask);
        }
        self.departed.drain(..self.departed.len().saturating_sub(MAX_DEPARTED));
        self.masks = masks;
        if has_moved {
            self.write_labels();
        }
    }

    /// Rewrites, in the masks' new order, each array that a script has not rewritten itself.
    fn write_labels(&mut self) {
        let labels = self.labels();
        // These are new arrays, since the undo history may hold the old ones.
        if labels.names == self.settled.names {
            // A mask with no name is given the one that it went by, since that would change with its index.
            let name =
                |mask: &Mask| if mask.content.is_some() || mask.is_named { &mask.names.current } else { "" }.into();
            self.names = self.masks.iter().map(name).collect();
        }
        if labels.colors == self.settled.colors {
            self.colors = self.masks.iter().map(|mask| mask.color).collect();
        }
        if labels.height_offsets == self.settled.height_offsets {
            self.height_offsets = self.masks.iter().map(|mask| mask.height_offset).collect();
        }
    }

    fn read_labels(&mut self) {
        self.settled = self.labels();
        for (index, mask) in self.masks.iter_mut().enumerate() {
            let name = self.settled.names.get(index).filter(|name| !name.is_empty());
            mask.is_named = name.is_some();
            mask.names.notice(&name.map_or_else(|| default_mask_name(index), String::from));
            mask.color = self.colors.get(index).unwrap_or_else(|| default_color(index as i32));
            mask.height_offset = self.height_offsets.get(index).unwrap_or_default();
        }
    }

    fn labels(&self) -> Labels {
        Labels {
            names: self.names.iter_shared().collect(),
            colors: self.colors.clone(),
            height_offsets: self.height_offsets.as_slice().iter().map(|offset| offset.to_bits()).collect(),
        }
    }

    /// The next key in turn that neither these masks nor `others` have.
    fn issue_key(&mut self, others: &[Mask]) -> u8 {
        let is_free = |key: &u8| !self.masks.iter().chain(others).any(|mask| mask.key == *key);
        let skipped = (0..KEY_COUNT).find(|step| is_free(&((self.keys_issued.wrapping_add(*step) % KEY_COUNT) as u8)));
        let turn = self.keys_issued.wrapping_add(skipped.unwrap_or_default());
        self.keys_issued = turn.wrapping_add(1);
        (turn % KEY_COUNT) as u8
    }

    /// Gives the mask in a place its first name, and an offset.
    pub fn name(&mut self, index: usize, name: &str, height_offset: f32) {
        let mut names: Vec<_> = self.names.iter_shared().collect();
        names.resize(names.len().max(index + 1), GString::new());
        names[index] = name.into();
        self.names = names.into_iter().collect();
        self.height_offsets.resize(self.height_offsets.len().max(self.masks.len()));
        self.height_offsets[index] = height_offset;
        self.masks[index].names = NameHistory::default();
        self.read_labels();
    }

    /// Makes the place of a removed mask ready for one that has nothing to do with it.
    pub fn retire(&mut self, index: usize) {
        self.masks[index].key = self.issue_key(&[]);
        self.name(index, "", 0.0);
    }

    /// Gives a mask the key that it had before an undo took it away, and returns the key that it has.
    pub fn rekey(&mut self, index: usize, key: Option<u8>) -> u8 {
        if let Some(key) = key.filter(|&key| self.masks.iter().all(|mask| mask.key != key)) {
            self.masks[index].key = key;
        }
        self.masks[index].key
    }

    /// Takes the last masks away, with their entries in the arrays.
    pub fn truncate(&mut self, count: usize) {
        self.masks.truncate(count);
        self.names = self.names.iter_shared().take(count).collect();
        self.height_offsets.resize(self.height_offsets.len().min(count));
        self.read_labels();
    }

    /// Adds to a mask's stored form whatever is not implied by its index.
    pub fn store_mask(&self, index: usize, stored: &mut VarDictionary) {
        let Some(mask) = self.masks.get(index) else { return };
        if usize::from(mask.key) != index {
            stored.set("key", mask.key);
        }
        if !mask.names.former.is_empty() {
            stored.set("former_names", &convert::packed_strings(&mask.names.former));
        }
    }

    pub fn store(&self, stored: &mut VarDictionary) {
        if self.keys_issued as usize > self.masks.len() {
            stored.set("keys_issued", self.keys_issued);
        }
    }

    /// `masks` are the stored form and the content of each.
    pub fn restore<'a>(
        &mut self,
        stored: &VarDictionary,
        masks: impl Iterator<Item = (&'a Variant, Option<InstanceId>)>,
    ) {
        let restore = |(index, (stored, content)): (usize, (&Variant, Option<InstanceId>))| {
            let stored = stored.try_to::<VarDictionary>().unwrap_or_default();
            let key = stored.get_or_nil("key").try_to().unwrap_or(index as u8);
            let names = NameHistory::with_former(convert::strings(
                &stored.get_or_nil("former_names").try_to().unwrap_or_default(),
            ));
            Mask { names, ..Mask::new(content, key, index) }
        };
        self.masks = masks.enumerate().map(restore).collect();
        // The count never goes back, not even in an undo, since a layer may still have paint under any key so far.
        let issued = stored.get_or_nil("keys_issued").try_to().unwrap_or(self.masks.len() as u32);
        self.keys_issued = self.keys_issued.max(issued);
    }
}
