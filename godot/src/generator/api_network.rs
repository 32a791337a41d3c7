//! `TerrainGenerator`'s methods for a game that builds its own network: previews, commits, junctions and indexes.

use super::api_build::describe;
use super::api_rails::describe_volumes;
use super::nodes::{self, COMMITTED, Overrides, PreviewSettings, RailCache, RailReader};
use super::{TerrainGenerator, rail_curve, spans};
use crate::convert::{Frame, Viewpoint};
use crate::{threads, workers};
use belvedere_internal::model::diagnostic::Subject;
use belvedere_internal::solve::rail::{Junction, Line};
use glam::DAffine3;
use godot::classes::{Curve3D, Path3D};
use godot::global::Error;
use godot::prelude::*;

#[godot_api(secondary)]
impl TerrainGenerator {
    /// Solves a line as if it were added last to the terrain that has been built, and changes nothing. `curve` is in
    /// the terrain's local space. `settings` holds what the rail's metadata would, such as `{"rail_min_radius": 60}`.
    ///
    /// Returns `{curve, spans, cut_m3, fill_m3, tunnel_m3, diagnostics}`. The volumes and the diagnostics are what the
    /// line adds, so it can be built if `diagnostics` is empty. `curve` is null if there is no line.
    #[func]
    fn preview_rail(
        &self,
        curve: Option<Gd<Curve3D>>,
        #[opt(default = PreviewSettings::default())] settings: PreviewSettings,
    ) -> VarDictionary {
        if threads::refuses(self.base().upcast_ref(), "preview_rail") {
            return VarDictionary::new();
        }
        if self.runtime.built.is_none() || self.runtime.terrain().is_none() {
            godot_error!("preview_rail needs a terrain to lay the line on. Call generate first.");
        }
        let Some((line, mut answer)) = self.preview(curve.as_deref(), &settings, None) else {
            return VarDictionary::new();
        };
        let solved = line.as_ref().map(|line| {
            let mut solved = Curve3D::new_gd();
            rail_curve::fill(&mut solved, line, DAffine3::IDENTITY, 0.0);
            solved
        });
        answer.set("curve", &solved.to_variant());
        answer
    }

    /// Builds the terrain, and freezes a rail's solved line with its tunnels and bridges, so that no later edit moves
    /// it. The line is kept in the metadata `rail_committed`, which is saved with the scene.
    #[func(gd_self)]
    fn commit_rail(this: Gd<Self>, path: Option<Gd<Path3D>>) -> Error {
        if threads::refuses(this.upcast_ref(), "commit_rail") {
            return Error::ERR_UNAVAILABLE;
        }
        let is_listed = this.bind().rail_index(path.as_ref()).is_some();
        let result = if is_listed { Self::generate(this.clone()) } else { Error::OK };
        if result != Error::OK {
            return result;
        }
        // A handler of that build's signals may have freed either node.
        if !this.is_instance_valid() {
            return Error::FAILED;
        }
        let frozen = this.bind().first_rail_of(path.as_ref()).zip(this.bind().frozen_line(path.as_ref()));
        let Some((mut first, bytes)) = frozen else {
            godot_error!(
                "The path has no solved line, so nothing was committed. Add it with add_rail, and see get_diagnostics."
            );
            return Error::ERR_INVALID_PARAMETER;
        };
        first.set_meta(COMMITTED, &bytes.to_variant());
        Error::OK
    }

    /// Undoes [method commit_rail], so that the line follows its curve again.
    #[func(gd_self)]
    fn release_rail(this: Gd<Self>, path: Option<Gd<Path3D>>) {
        if threads::refuses(this.upcast_ref(), "release_rail") {
            return;
        }
        let first = this.bind().first_rail_of(path.as_ref());
        for mut rail in first.into_iter().chain(path) {
            rail.remove_meta(COMMITTED);
        }
    }

    /// The place of a path in [member rail_paths], which other methods take as `index`, or -1.
    #[func]
    fn get_rail_index(&self, path: Option<Gd<Path3D>>) -> i64 {
        self.rail_index(path.as_ref()).map_or(-1, |index| index as i64)
    }

    /// The place of a node in [member station_paths], or -1.
    #[func]
    fn get_station_index(&self, node: Option<Gd<Node3D>>) -> i64 {
        let known = |id| self.runtime.built.as_ref()?.nodes.station_places.get(&id).copied();
        let index = node.and_then(|node| self.place_in(&self.station_paths, known(node.instance_id()), node.upcast()));
        index.map_or(-1, |index| index as i64)
    }

    /// The places at which lines meet on one surface, as `{position, lines}`. `position` is in world space. `lines` has
    /// an `{index, offset}` for each line there, with `offset` in metres along [method get_rail_curve].
    #[func]
    fn get_rail_junctions(&self) -> Array<VarDictionary> {
        let frame = Frame::of(&self.base());
        let describe = |junction: Junction| {
            let lines =
                junction.lines.iter().map(|&(index, offset)| vdict! { "index" => index as i64, "offset" => offset });
            vdict! { "position" => frame.world(junction.position), "lines" => &lines.collect::<Array<_>>() }
        };
        self.runtime.terrain().into_iter().flat_map(|terrain| terrain.network().junctions()).map(describe).collect()
    }
}

impl TerrainGenerator {
    /// Solves a line, and returns it with its spans, volumes and diagnostics. With a `rail` it stands in for that one.
    pub(crate) fn preview(
        &self,
        curve: Option<&Curve3D>,
        settings: &PreviewSettings,
        rail: Option<&Gd<Path3D>>,
    ) -> Option<(Option<Line>, VarDictionary)> {
        let (terrain, built) = self.runtime.terrain().zip(self.runtime.built.as_ref())?;
        let nodes = &built.nodes;
        let index =
            rail.and_then(|rail| nodes.rail_places.get(&rail.instance_id())).copied().unwrap_or(nodes.rail_count());
        let mut found = Vec::new();
        let mut overrides = Overrides::of_preview(settings, Subject::Rail(index), &mut found);
        if let Some(rail) = rail {
            overrides.node = Some(rail.upcast_ref());
            overrides.name = rail.get_name().to_string();
        }
        let space =
            rail.map_or(DAffine3::IDENTITY, |rail| Viewpoint::of(&self.base()).space_of(&rail.clone().upcast()));
        let mut cache = RailCache::default();
        let rail = RailReader::new(self, &nodes.station_places, &nodes.rail_places, &mut cache)
            .read(index, overrides, curve, space);
        let preview = workers::run(|| terrain.preview_rail(rail)).ok()?;

        let frame = Frame::of(&self.base());
        let diagnostics = found.iter().chain(&preview.diagnostics).map(|found| describe(found, Some(nodes), &frame));
        let spans = preview.line.iter().flat_map(|line| line.spans()).map(spans::to_dictionary);
        let mut answer = describe_volumes(preview.volumes);
        answer.set("spans", &spans.collect::<Array<_>>());
        answer.set("diagnostics", &diagnostics.collect::<Array<_>>());
        Some((preview.line, answer))
    }

    fn rail_index(&self, path: Option<&Gd<Path3D>>) -> Option<usize> {
        let path = path.filter(|path| path.is_instance_valid())?;
        let known = self.runtime.built.as_ref().and_then(|built| built.nodes.rail_places.get(&path.instance_id()));
        self.place_in(&self.rail_paths, known.copied(), path.clone().upcast())
    }

    /// `known` is the place that the node had in the last build, which is tried first.
    fn place_in(&self, paths: &Array<NodePath>, known: Option<usize>, node: Gd<Node>) -> Option<usize> {
        let terrain = self.base();
        let leads_to_it =
            |&place: &usize| paths.get(place).and_then(|path| nodes::lookup(&terrain, &path)).as_ref() == Some(&node);
        known.into_iter().chain(0..paths.len()).find(leads_to_it)
    }

    /// Returns the first stub of the line that a path is part of, which speaks for them all.
    fn first_rail_of(&self, path: Option<&Gd<Path3D>>) -> Option<Gd<Path3D>> {
        let line = self.line(self.rail_index(path)? as i32)?;
        nodes::find(&self.base(), &self.rail_paths.get(line.members[0])?).ok()
    }

    fn frozen_line(&self, path: Option<&Gd<Path3D>>) -> Option<PackedByteArray> {
        Some(self.line(self.rail_index(path)? as i32)?.commit().encode().into())
    }
}
