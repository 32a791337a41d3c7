//! Reads each style once in a frame, however many rails have it.

use crate::style::{Assets, RailValues, TerrainLineStyle};
use crate::texture::TerrainTexture;
use crate::{lost, threads};
use belvedere_internal::model::controls::{MAX_TEXTURES, TextureSlot};
use belvedere_internal::model::diagnostic::{Code, Diagnostic, Subject};
use belvedere_internal::model::inputs::Inputs;
use belvedere_internal::model::style::LineStyle;
use godot::prelude::*;
use std::rc::Rc;
use std::sync::Arc;

#[derive(Clone)]
pub struct ReadStyle {
    id: InstanceId,
    pub look: Arc<LineStyle>,
    pub values: Rc<RailValues>,
    /// The group that its rails are in, which gives it masks and distance maps of its own.
    pub group: String,
    ground_texture: Option<Gd<TerrainTexture>>,
}

#[derive(Default)]
pub struct Styles {
    /// In order of first use, in this reading and in the last.
    current: Vec<ReadStyle>,
    former: Vec<ReadStyle>,
    assets: Assets,
}

/// What a snapshot keeps of its styles.
#[derive(Clone, Default, PartialEq)]
pub struct StyleResources {
    pub assets: Assets,
    /// For the texture slots that follow the terrain's own.
    pub ground_textures: Vec<Gd<TerrainTexture>>,
}

impl Styles {
    /// What is wrong with a style is reported of the first rail that has it.
    pub fn read(&mut self, style: &Gd<TerrainLineStyle>, rail: Subject, found: &mut Vec<Diagnostic>) -> &ReadStyle {
        let id = style.instance_id();
        let known = self.current.iter().position(|read| read.id == id);
        let place = known.unwrap_or_else(|| {
            let mut problems = Vec::new();
            let (look, values, ground_texture) = threads::alone(style, |style| {
                (style.read(&mut self.assets, &mut problems), style.values.clone(), style.ground_texture.clone())
            });
            let missing = lost::diagnose(style.upcast_ref(), || "rail_style".into());
            let problems = missing.map_or(problems, |missing| vec![missing]);
            found.extend(problems.into_iter().map(|problem| problem.about(rail)));
            let mut group =
                format!("style_{}", look.name.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "_"));
            while self.current.iter().any(|read| read.group == group) {
                group += "_2";
            }
            // The same allocation lets every later comparison be skipped.
            let same = self.former.iter().find(|read| read.id == id && *read.look == look);
            let look = same.map_or_else(|| Arc::new(look), |read| read.look.clone());
            self.current.push(ReadStyle { id, look, values: Rc::new(values), group, ground_texture });
            self.current.len() - 1
        });
        &self.current[place]
    }

    /// Ends a reading. Each ground texture gets a slot, if the terrain has textures at all.
    pub fn finish(&mut self, inputs: &mut Inputs, found: &mut Vec<Diagnostic>) -> StyleResources {
        let mut ground_textures = Vec::new();
        let slots = &mut inputs.controls.textures;
        for read in &self.current {
            let Some(texture) = read.ground_texture.as_ref().filter(|_| !slots.is_empty()) else { continue };
            if slots.len() >= MAX_TEXTURES {
                let message = format!(
                    "The ground_texture of the style \"{}\" is left out, as all {MAX_TEXTURES} texture slots are taken. Free one, \
                     or clear it.",
                    read.look.name
                );
                found.push(Diagnostic::new(Code::BadStyle, message));
                continue;
            }
            slots.push(TextureSlot { map: format!("mask:rail:{}", read.group), ..TextureSlot::default() });
            inputs.dressing.placings.push(texture.bind().placing_under_line());
            ground_textures.push(texture.clone());
        }
        self.former = std::mem::take(&mut self.current);
        StyleResources { assets: std::mem::take(&mut self.assets), ground_textures }
    }
}
