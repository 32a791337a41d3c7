@tool
extends RefCounted
## A point to drag on a station or a landform, and what the handles of both have in common.

const Handle := preload("handle.gd")
const Pointer := preload("../views/pointer.gd")
const Style := preload("../style.gd")
## A height's handle stands this many pixels above the middle.
const MAST := 44.0

## One of its owner's kinds.
var kind: int
var position: Vector3
## The index of a point or a corner, or the sign of a side.
var which: int


func _init(given_kind: int, at: Vector3, given_which: int = 0) -> void:
	kind = given_kind
	position = at
	which = given_which


## Returns the nearest of the handles that the mouse is on, or null.
static func under(pointer: Pointer, handles: Array[Handle]) -> Handle:
	var apart := func(handle: Handle) -> float: return pointer.project(handle.position).distance_to(pointer.mouse)
	var nearest: Handle = null
	for handle: Handle in handles:
		if pointer.is_on(handle.position) and (nearest == null or apart.call(handle) < apart.call(nearest)):
			nearest = handle
	return nearest


## Returns where the height's handle stands above a place.
static func mast_over(pointer: Pointer, place: Vector3) -> Vector3:
	return place + pointer.camera.global_basis.y * pointer.metres_per_pixel(place) * Style.scaled(MAST)


## Returns the transform that a node needs in its parent to have this one in the world.
static func in_parent(node: Node3D, world: Transform3D) -> Transform3D:
	return node.transform * node.global_transform.affine_inverse() * world
