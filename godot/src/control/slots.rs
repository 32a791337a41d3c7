//! All the slots of one control layers resource, and their stored form.

use super::masks::Masks;
use super::slot::Slot;
use belvedere_internal::model::controls::MapKind;
use belvedere_internal::model::dressing::TINT_MAPS;
use godot::classes::Texture2D;
use godot::prelude::*;

/// Of the `maps` dictionary.
const VERSION: i64 = 1;

/// What the maps of the tint are called, in that dictionary and as files.
const TINT_NAMES: [&str; TINT_MAPS] = ["tint_red", "tint_green", "tint_blue", "wetness"];

pub type Textures = Array<Option<Gd<Texture2D>>>;

/// Which map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Address {
    Biome,
    /// The biomes that lie under those which are cover alone.
    UnderCover,
    SlopeLimit,
    Mask(usize),
    Tint(usize),
}

impl Address {
    pub fn kind(self) -> MapKind {
        match self {
            Self::Biome | Self::UnderCover => MapKind::Biome,
            Self::SlopeLimit => MapKind::SlopeLimit,
            Self::Mask(_) | Self::Tint(_) => MapKind::Mask,
        }
    }

    pub fn file_name(self) -> String {
        match self {
            Self::Biome => "biome".into(),
            Self::UnderCover => "under_cover".into(),
            Self::SlopeLimit => "slope_limit".into(),
            Self::Mask(index) => format!("mask_{index}"),
            Self::Tint(index) => TINT_NAMES[index].into(),
        }
    }

    /// As the inspector has it.
    pub fn name(self) -> String {
        match self {
            Self::Biome => "biome_map".into(),
            Self::UnderCover => "the biomes under cover".into(),
            Self::SlopeLimit => "slope_limit_map".into(),
            Self::Mask(index) => format!("mask_layers[{index}]"),
            Self::Tint(_) => "the tint".into(),
        }
    }
}

#[derive(Default)]
pub struct Slots {
    pub biome: Slot,
    pub under_cover: Slot,
    pub slope_limit: Slot,
    pub masks: Vec<Slot>,
    pub tint: [Slot; TINT_MAPS],
    /// Which mask each of `masks` is. It lags behind them until [`Self::settle`] is called.
    pub roll: Masks,
    /// `mask_layers` as it was handed out. A script can change it without a setter, so it is read back before use.
    shared: Option<Textures>,
    /// Stored data of a newer format. It is saved again untouched.
    newer: Option<VarDictionary>,
}

impl Slots {
    pub fn get(&mut self, address: Address) -> Option<&mut Slot> {
        match address {
            Address::Biome => Some(&mut self.biome),
            Address::UnderCover => Some(&mut self.under_cover),
            Address::SlopeLimit => Some(&mut self.slope_limit),
            Address::Mask(index) => self.masks.get_mut(index),
            Address::Tint(index) => self.tint.get_mut(index),
        }
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Address, &mut Slot)> {
        let masks = self.masks.iter_mut().enumerate().map(|(index, slot)| (Address::Mask(index), slot));
        let under_cover = Some((Address::UnderCover, &mut self.under_cover)).filter(|(_, slot)| !slot.is_empty());
        let tint = self.tint.iter_mut().enumerate().map(|(index, slot)| (Address::Tint(index), slot));
        [(Address::Biome, &mut self.biome), (Address::SlopeLimit, &mut self.slope_limit)]
            .into_iter()
            .chain(under_cover)
            .chain(masks)
            .chain(tint.filter(|(_, slot)| !slot.is_empty()))
    }

    pub fn mask_textures(&mut self) -> Textures {
        self.shared.get_or_insert_default();
        self.publish();
        self.shared.clone().unwrap_or_default()
    }

    pub fn set_mask_textures(&mut self, textures: Textures, owner: InstanceId) {
        self.mask_textures();
        self.shared = Some(textures);
        self.read_back(owner);
    }

    /// Writes the masks into the shared array. Call it after changing them.
    pub fn publish(&mut self) {
        if let Some(shared) = self.shared.as_mut().filter(|shared| !shared.is_read_only()) {
            shared.clear();
            shared.extend(self.masks.iter_mut().map(Slot::texture));
        }
    }

    /// Makes the masks match the shared array.
    pub fn read_back(&mut self, owner: InstanceId) {
        let Some(mut textures) = self.shared.as_ref().map(|shared| shared.iter_shared().collect::<Vec<_>>()) else {
            return;
        };
        if textures.len() == self.masks.len()
            && textures.iter().zip(&self.masks).all(|(texture, slot)| slot.is(texture.as_ref()))
        {
            return;
        }
        for (texture, slot) in
            textures.iter_mut().zip(&mut self.masks).filter(|(texture, slot)| slot.outlasts(texture.as_ref()))
        {
            *texture = slot.texture();
        }
        let mut old = std::mem::take(&mut self.masks);
        let keep = |texture: Option<Gd<Texture2D>>| match old.iter().position(|slot| slot.is(texture.as_ref())) {
            Some(index) => old.remove(index),
            None => Slot::assigned(texture, owner),
        };
        self.masks = textures.into_iter().map(keep).collect();
        self.publish();
    }

    /// Makes the masks' keys, names, colours and offsets follow whatever a script has done to their order.
    pub fn settle(&mut self) {
        self.roll.follow(&self.masks.iter().map(Slot::content).collect::<Vec<_>>());
    }

    /// Puts a slot in a place, which for a mask may lie past the last.
    pub fn put(&mut self, address: Address, slot: Slot) {
        if let Address::Mask(index) = address {
            self.masks.resize_with(self.masks.len().max(index + 1), Slot::vacant);
        }
        if let Some(place) = self.get(address) {
            *place = slot;
        }
        self.publish();
        self.settle();
    }

    /// Why nothing may be edited.
    pub fn refusal(&self) -> Option<String> {
        let version = self.newer.as_ref()?.get_or_nil("version");
        Some(format!(
            "The control layers have format version {version}, and this Belvedere reads up to {VERSION}, so their maps cannot be used or edited. Update the add-on."
        ))
    }

    pub fn store(&self) -> VarDictionary {
        if let Some(newer) = &self.newer {
            return newer.clone();
        }
        let store_mask = |(index, slot): (usize, &Slot)| {
            let mut stored = slot.store();
            self.roll.store_mask(index, &mut stored);
            stored.to_variant()
        };
        let masks: VarArray = self.masks.iter().enumerate().map(store_mask).collect();
        let mut stored = vdict! {
            "version" => VERSION,
            "biome" => &self.biome.store(),
            "slope_limit" => &self.slope_limit.store(),
            "masks" => &masks,
        };
        if !self.under_cover.is_empty() {
            stored.set("under_cover", &self.under_cover.store());
        }
        for (name, slot) in TINT_NAMES.into_iter().zip(&self.tint).filter(|(_, slot)| !slot.is_empty()) {
            stored.set(name, &slot.store());
        }
        self.roll.store(&mut stored);
        stored
    }

    pub fn restore(&mut self, stored: &VarDictionary, owner: InstanceId, is_copy: bool) {
        let is_readable = stored.get_or_nil("version").try_to::<i64>().ok() == Some(VERSION);
        self.newer = (!is_readable && !stored.is_empty()).then(|| stored.clone());
        let readable = if is_readable { stored.clone() } else { VarDictionary::new() };
        let masks: Vec<_> =
            readable.get_or_nil("masks").try_to::<VarArray>().unwrap_or_default().iter_shared().collect();
        self.biome = Slot::restore(&readable.get_or_nil("biome"), owner, is_copy);
        self.under_cover = Slot::restore(&readable.get_or_nil("under_cover"), owner, is_copy);
        self.slope_limit = Slot::restore(&readable.get_or_nil("slope_limit"), owner, is_copy);
        self.tint = TINT_NAMES.map(|name| Slot::restore(&readable.get_or_nil(name), owner, is_copy));
        self.masks = masks.iter().map(|slot| Slot::restore(slot, owner, is_copy)).collect();
        self.roll.restore(&readable, masks.iter().zip(self.masks.iter().map(Slot::content)));
        self.publish();
        self.settle();
    }
}
