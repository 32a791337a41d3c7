//! Whole-terrain textures cut into square pages, so that an edit sends only the pages that it touches.

use super::far::{self, Far};
use super::splat::{self, Weight};
use super::texels::{self, Sheet};
use crate::grid::{Dirty, Lattice, Rect};
use crate::model::dressing::TINT_MAPS;
use crate::model::rule::Rule;
use crate::monitor::{Cancelled, Monitor};
use crate::query::rules::Readings;
use crate::query::{Change, Staleness};
use crate::simd::vectorized;
use crate::terrain::{Map, Measure, Terrain};
use glam::IVec2;
use rayon::prelude::*;

/// The most pages in one picture. Desktop drivers allow texture arrays of 2048 layers.
const MAX_PAGES: i32 = 1100;
/// A map is shown at no more than this many texels a side.
const MAP_TEXELS: i32 = 1025;

#[derive(Clone, Debug, PartialEq)]
pub enum Picture {
    /// At every sample, the normal's X and Z as bytes around 127, with mipmaps.
    Normals,
    /// At every pixel of the biome map, the blended sRGB colour and the main id as bytes, with mipmaps.
    Biomes,
    /// A named map as `f32`, without mipmaps.
    Map(String),
    /// These [`weights`](super::weights) of the texture slots as bytes, four to a plane, with mipmaps.
    Splat(Vec<Weight>),
    /// Like `Splat`, of [`weights_in_fours`](super::weights_in_fours).
    Slots(Vec<Weight>),
    /// The automatic ones among those, on the horizon.
    Far(Vec<Weight>),
    /// The occlusion and the wetness of shores as bytes, with mipmaps.
    Shade,
    /// The painted maps of the tint as bytes, with mipmaps.
    Tint,
    /// The share that some rules allow as a byte, with mipmaps.
    Allowed(Vec<Rule>),
}

/// Where a picture's texels lie, and how they are cut up. Pages are numbered row after row, plane after plane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paging {
    pub texels: Lattice,
    /// Texels along a page's side. Past the picture's edge, the edge repeats.
    pub side: i32,
    pub count: IVec2,
}

pub struct Page {
    pub index: usize,
    pub bytes: Vec<u8>,
}

pub struct PictureUpdate {
    pub picture: Picture,
    pub paging: Paging,
    /// Whether every page is here, and the texture has to be made anew.
    pub is_new: bool,
    pub pages: Vec<Page>,
}

fn map_stride(terrain: &Terrain) -> i32 {
    (terrain.lattice.size.max_element() - 2) / (MAP_TEXELS - 1) + 1
}

impl Picture {
    /// Returns it with the weights that a terrain needs, whichever were asked for. `None` if it would hold nothing.
    pub(super) fn for_terrain(&self, terrain: &Terrain) -> Option<Self> {
        let inputs = &terrain.inputs;
        let any = |weights: Vec<Weight>| Some(weights).filter(|weights| !weights.is_empty());
        match self {
            Self::Splat(_) => any(splat::weights(&inputs.controls)).map(Self::Splat),
            Self::Slots(_) => any(splat::weights_in_fours(inputs)).map(Self::Slots),
            Self::Far(_) => {
                let mut weights = splat::weights_in_fours(inputs);
                weights.retain(|weight| matches!(weight, Weight::Automatic(_)) && terrain.stages.horizon.is_some());
                any(weights).map(Self::Far)
            }
            Self::Tint => inputs.dressing.tint.iter().any(Option::is_some).then_some(Self::Tint),
            other => Some(other.clone()),
        }
    }

    pub(super) fn paging(&self, terrain: &Terrain) -> Paging {
        let lattice = terrain.lattice;
        let texels = match (self, &terrain.inputs.controls.biome_map) {
            (Self::Normals, _) => lattice,
            (Self::Splat(_) | Self::Slots(_) | Self::Tint, _) => splat::texels(&lattice),
            (Self::Shade | Self::Allowed(_), _) => {
                let texels = splat::texels(&lattice);
                if texels.size.x < lattice.size.x { texels } else { lattice }
            }
            (Self::Far(_), _) => terrain.stages.horizon.as_deref().map_or(lattice, far::texels),
            (Self::Biomes, None) => Lattice::spanning(IVec2::splat(2), lattice.extent()),
            (Self::Biomes, Some(map)) => map.on(&lattice).with_border(),
            (Self::Map(_), _) => {
                let stride = map_stride(terrain);
                Lattice {
                    size: (lattice.size - 1) / stride + 1,
                    spacing: lattice.spacing * f64::from(stride),
                    ..lattice
                }
            }
        };
        let count = |side| texels.rect().blocks(side).size();
        // Pages are as small as they can be without being too many. The limit is higher for larger ones.
        let most_pages = |side: i32| (MAX_PAGES / self.planes() as i32).min(side * 3);
        let are_few_enough = |&side: &i32| count(side).element_product() <= most_pages(side);
        let side = [64, 128, 256].into_iter().find(are_few_enough).unwrap_or(512);
        Paging { texels, side, count: count(side) }
    }

    /// `shown` is the terrain that the existing pages were made from.
    pub(super) fn update(
        &self,
        terrain: &Terrain,
        paging: Paging,
        shown: Option<&Terrain>,
        change: Option<&Change>,
        monitor: &Monitor,
    ) -> Result<PictureUpdate, Cancelled> {
        let all = paging.texels.rect();
        let stale = |plane: usize| match (shown, change) {
            (None, _) => all.into(),
            (Some(_), None) => Dirty::default(),
            (Some(old), Some(change)) => self.stale_texels(plane, &paging, Staleness { old, new: terrain, change }),
        };
        let pages = Rect::sized(IVec2::ZERO, paging.count);
        let mut due = vec![Vec::new(); pages.area()];
        for plane in 0..self.planes() {
            for at in stale(plane).blocks(paging.side, 0, all) {
                due[pages.index(at)].push(plane);
            }
        }
        let due: Vec<_> = pages.points().zip(due).filter(|(_, planes)| !planes.is_empty()).collect();
        if !due.is_empty() && self.may_read_shores(terrain) {
            // Each worker would otherwise trace it for itself.
            terrain.shoreline();
        }
        let make = |(at, planes): (IVec2, Vec<usize>)| {
            monitor.check()?;
            let made =
                self.page(terrain, &paging.texels, Rect::sized(at * paging.side, IVec2::splat(paging.side)), &planes);
            let page = |(plane, bytes)| Page { index: plane * pages.area() + pages.index(at), bytes };
            Ok(planes.into_iter().zip(made).map(page).collect::<Vec<_>>())
        };
        let made: Vec<_> = due.into_par_iter().map(make).collect::<Result<_, _>>()?;
        let mut pages: Vec<_> = made.into_iter().flatten().collect();
        pages.sort_unstable_by_key(|page| page.index);
        Ok(PictureUpdate { picture: self.clone(), paging, is_new: shown.is_none(), pages })
    }

    fn may_read_shores(&self, terrain: &Terrain) -> bool {
        let mut rules = terrain.inputs.dressing.placings.iter().flat_map(|placing| &placing.rules);
        let is_watery = |rule: &Rule| matches!(terrain.map_named(&rule.map), Some(Map::Wetness | Map::WaterDistance));
        *self == Self::Shade || matches!(self, Self::Slots(_)) && rules.any(is_watery)
    }

    /// Returns the bytes of some planes of one page. They are made together, since their rules share maps.
    fn page(&self, terrain: &Terrain, lattice: &Lattice, page: Rect, planes: &[usize]) -> Vec<Vec<u8>> {
        match self {
            Self::Normals => vec![vectorized!(texels::normals(terrain, page))],
            Self::Biomes => vec![texels::biomes(terrain, lattice, page)],
            Self::Map(name) => vec![texels::map(terrain, name, page, lattice.rect(), map_stride(terrain))],
            Self::Splat(_) | Self::Slots(_) => {
                texels::planes::<4>(terrain, lattice, page, planes.len(), |index, readings| {
                    self.plane(planes[index]).iter().map(|weight| weight.values(readings)).collect()
                })
            }
            Self::Far(_) => self.far_page(terrain, lattice, page, planes),
            Self::Shade => texels::planes::<2>(terrain, lattice, page, 1, |_, readings| {
                vec![readings.values(&Map::Shape(Measure::Occlusion)).to_vec(), readings.places.shores()]
            }),
            Self::Tint => texels::planes::<4>(terrain, lattice, page, 1, |_, readings| {
                terrain.inputs.dressing.tint.iter().map(|paint| readings.places.coverage(paint.as_ref())).collect()
            }),
            Self::Allowed(rules) => texels::planes::<1>(terrain, lattice, page, 1, |_, readings| {
                let mut shares = vec![1.0; readings.places.rect.area()];
                readings.apply(rules, &mut shares, Terrain::map_named);
                vec![shares]
            }),
        }
    }

    fn far_page(&self, terrain: &Terrain, lattice: &Lattice, page: Rect, planes: &[usize]) -> Vec<Vec<u8>> {
        let Some(horizon) = &terrain.stages.horizon else { return Vec::new() };
        let inside = page.intersect(lattice.rect());
        let mut readings = Readings::new(Far::new(terrain, horizon, inside));
        let of_plane = |&plane: &usize| {
            let channels: Vec<_> =
                self.plane(plane).iter().map(|&weight| far::weights(&mut readings, weight)).collect();
            let mut sheet = Sheet::<4>::new(page);
            sheet.write(inside, &channels);
            sheet.finish(lattice.rect())
        };
        planes.iter().map(of_plane).collect()
    }

    /// Returns the weights that it holds, if it is of those.
    pub fn weights(&self) -> &[Weight] {
        if let Self::Splat(weights) | Self::Slots(weights) | Self::Far(weights) = self { weights } else { &[] }
    }

    fn planes(&self) -> usize {
        self.weights().len().div_ceil(4).max(1)
    }

    fn plane(&self, index: usize) -> &[Weight] {
        self.weights().chunks(4).nth(index).unwrap_or_default()
    }

    fn stale_texels(&self, plane: usize, paging: &Paging, staleness: Staleness) -> Dirty {
        let Staleness { old, new, change } = staleness;
        let everything = Dirty::from(paging.texels.rect());
        let samples = match self {
            _ if old.lattice != new.lattice => return everything,
            Self::Normals => return change.heights.map(|rect| rect.grow(1)),
            Self::Far(_) => return if far::is_stale(staleness) { everything } else { Dirty::default() },
            Self::Biomes if old.inputs.controls.palette() != new.inputs.controls.palette() => return everything,
            Self::Biomes => change.of_map("biome_id").into(),
            Self::Map(name) => change.of_map(name).into(),
            Self::Splat(_) | Self::Slots(_) => {
                self.plane(plane).iter().fold(Dirty::default(), |all, weight| all.with(&weight.stale(staleness)))
            }
            Self::Shade => staleness.of_measure(Measure::Occlusion).with(&staleness.of_shores()),
            Self::Tint => (0..TINT_MAPS).fold(Dirty::default(), |all, map| {
                all.with(&staleness.of_paint(|terrain| terrain.inputs.dressing.tint[map].as_ref()))
            }),
            Self::Allowed(rules) => staleness.of_rules(rules),
        };
        samples.map(|rect| paging.texels.cover_rect(&new.lattice, rect, paging.texels.spacing))
    }
}
