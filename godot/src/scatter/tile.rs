//! The nodes that draw the props of one square.

use super::draws::Draw;
use super::stock::{Stock, affine, stance};
use crate::aftermath;
use belvedere_internal::scatter::{Placed, Square};
use glam::{Affine3A, Vec3};
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::{MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

/// In tiles wider than this many metres, a piece has its distant mesh if it has one.
const DISTANT_SIDE: f64 = 430.0;
/// Boxes are grown by this many times a model's reach, to allow for wind and for an impostor's corners.
const REACH_MARGIN: f32 = 1.5;
/// The floats of one instance in a buffer: three rows of its transform, and then perhaps a colour and custom data.
const TRANSFORM_FLOATS: usize = 12;
const COLOR_AND_CUSTOM_FLOATS: usize = 8;

/// One mesh of one item.
struct Batch {
    item: u32,
    multimesh: Gd<MultiMesh>,
    root: Basis,
    place: Affine3A,
    /// The engine turns a mirrored mesh's faces round only for a whole node. So the node is mirrored, and its props back.
    mirror: Vec3,
}

pub struct Tile {
    node: Gd<Node3D>,
    batches: Vec<Batch>,
    child_count: i32,
}

impl Tile {
    pub fn build(square: Square, stock: Stock, is_in_it: impl Fn(&Draw) -> bool, is_shown: bool) -> Self {
        let mut tile = Self { node: Node3D::new_alloc(), batches: Vec::new(), child_count: 0 };
        tile.node.set_visible(is_shown);
        if !stock.draws.iter().flatten().any(&is_in_it) {
            return tile;
        }
        let is_distant = square.side(stock.placements.pattern().region_side()) > DISTANT_SIDE;
        let mut by_item = vec![Vec::new(); stock.draws.len()];
        for placed in stock.placements.props_in(square) {
            if let Some(of_item) = by_item.get_mut(placed.prop.item as usize) {
                of_item.push(placed);
            }
        }
        for (item, mut props) in by_item.into_iter().enumerate().filter(|(_, props)| !props.is_empty()) {
            let model = &stock.models[item];
            let bounds = Bounds::of(&props, model.root, model.reach);
            props.retain(|placed| placed.stands(stock.removals));
            for draw in stock.draws[item].iter().filter(|draw| is_in_it(draw)) {
                let mut batch = Batch::new(item as u32, draw, model.root, is_distant);
                // A level and its shadow can draw the same instances.
                if let Some(last) = tile.batches.last().filter(|last| last.is_like(&batch)) {
                    tile.node.add_child(&last.node(draw, bounds));
                } else {
                    let aabb = batch.bounds(bounds);
                    batch.multimesh.set_custom_aabb(aabb);
                    batch.fill(&props);
                    tile.node.add_child(&batch.node(draw, bounds));
                    tile.batches.push(batch);
                }
                tile.child_count += 1;
            }
        }
        tile
    }

    pub fn node(&self) -> &Gd<Node3D> {
        &self.node
    }

    pub fn show(&mut self) {
        if self.node.is_instance_valid() {
            self.node.set_visible(true);
        }
    }

    pub fn hidden(mut self) -> Self {
        if self.node.is_instance_valid() {
            self.node.set_visible(false);
        }
        self
    }

    /// Whether no user has freed any of its nodes.
    pub fn is_whole(&self) -> bool {
        self.node.is_instance_valid() && self.node.get_child_count() >= self.child_count
    }

    /// Fills one item's batches again, after one of its props has been removed or restored.
    pub fn refill(&mut self, square: Square, item: u32, stock: Stock) {
        if self.batches.iter().all(|batch| batch.item != item) {
            return;
        }
        let is_drawn = |placed: &&Placed| placed.prop.item == item && placed.stands(stock.removals);
        let props: Vec<_> = stock.placements.props_in(square).filter(is_drawn).collect();
        self.batches.iter_mut().filter(|batch| batch.item == item).for_each(|batch| batch.fill(&props));
    }

    pub fn free(self) {
        aftermath::free(self.node);
    }
}

/// All the batches of an item have the same box, so that they change level at the same moment.
#[derive(Clone, Copy)]
struct Bounds {
    middle: Vec3,
    /// Half the size of the box around the props' feet.
    half_size: Vec3,
    margin: f32,
}

impl Bounds {
    fn of(props: &[&Placed], root: Basis, reach: f32) -> Self {
        let mut low = Vec3::MAX;
        let mut high = Vec3::MIN;
        let mut largest = 0.0f32;
        for stance in props.iter().map(|placed| stance(placed, root)) {
            low = low.min(stance.translation.into());
            high = high.max(stance.translation.into());
            largest = largest
                .max(stance.x_axis.length_squared())
                .max(stance.y_axis.length_squared())
                .max(stance.z_axis.length_squared());
        }
        Self {
            middle: low.midpoint(high),
            half_size: (high - low) * 0.5,
            margin: largest.sqrt() * reach * REACH_MARGIN,
        }
    }
}

impl Batch {
    fn new(item: u32, draw: &Draw, root: Basis, is_distant: bool) -> Self {
        let mut multimesh = MultiMesh::new_gd();
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_custom_data(draw.has_instance_data);
        // Compatibility multiplies vertex colours by black if instances have custom data and no colours.
        multimesh.set_use_colors(draw.has_instance_data);
        multimesh.set_mesh(draw.piece.distant_mesh.as_ref().filter(|_| is_distant).unwrap_or(&draw.piece.mesh));
        let mirror = Vec3::new(if draw.piece.place.basis.determinant() < 0.0 { -1.0 } else { 1.0 }, 1.0, 1.0);
        Self { item, multimesh, root, place: affine(draw.piece.place), mirror }
    }

    fn is_like(&self, other: &Self) -> bool {
        let contents = |batch: &Self| {
            (batch.item, batch.place, batch.multimesh.get_mesh(), batch.multimesh.is_using_custom_data())
        };
        contents(self) == contents(other)
    }

    fn bounds(&self, bounds: Bounds) -> Aabb {
        let half_size = bounds.half_size + bounds.margin;
        let corner = bounds.middle * self.mirror - half_size;
        Aabb::new(Vector3::from_array(corner.into()), Vector3::from_array((half_size * 2.0).into()))
    }

    fn node(&self, draw: &Draw, bounds: Bounds) -> Gd<MultiMeshInstance3D> {
        let mut node = MultiMeshInstance3D::new_alloc();
        node.set_custom_aabb(self.bounds(bounds));
        node.set_multimesh(&self.multimesh);
        node.set_scale(Vector3::from_array(self.mirror.into()));
        node.set_material_override(draw.piece.material.as_ref());
        node.set_cast_shadows_setting(draw.piece.shadows);
        node.set_visibility_range_begin(draw.edges[0].for_batch(-bounds.half_size.length()));
        node.set_visibility_range_end(draw.edges[1].for_batch(bounds.half_size.length()));
        for (name, value) in draw.piece.properties.iter().chain(&draw.piece.range_properties) {
            node.set(name, value);
        }
        node
    }

    fn fill(&mut self, props: &[&Placed]) {
        let stride = if self.multimesh.is_using_custom_data() {
            TRANSFORM_FLOATS + COLOR_AND_CUSTOM_FLOATS
        } else {
            TRANSFORM_FLOATS
        };
        let mut buffer = PackedFloat32Array::new();
        buffer.resize(props.len() * stride);
        let is_at_origin = self.place == Affine3A::IDENTITY;
        for (placed, out) in props.iter().zip(buffer.as_mut_slice().chunks_exact_mut(stride)) {
            let stance = stance(placed, self.root);
            let [a, b, c, origin] = if is_at_origin { stance } else { stance * self.place }.to_cols_array_2d();
            for (row, out) in out.chunks_exact_mut(4).enumerate().take(3) {
                out.copy_from_slice(&[a[row], b[row], c[row], origin[row]].map(|value| value * self.mirror[row]));
            }
            if let [color @ .., red, green, blue, random] = &mut out[TRANSFORM_FLOATS..] {
                color.fill(1.0);
                [*red, *green, *blue] = placed.ground_color.map(|byte| f32::from(byte) / 255.0);
                *random = placed.id.random();
            }
        }
        self.multimesh.set_instance_count(props.len() as i32);
        if !props.is_empty() {
            self.multimesh.set_buffer(&buffer);
        }
    }
}
