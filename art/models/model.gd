extends RefCounted
## Gathers the faces of one model, with a surface for each finish. Every length is in metres.
##
## Shapes are given in the frame `place`, which may mirror but must not scale. Corners run anticlockwise from outside.

enum Finish { STONE, PLASTER, BOARDS, SHINGLES, FLOWERS, ENAMEL, PAINT, BRASS, GLASS }

## A turned shape is shaded smoothly across any bend gentler than this, in radians.
const CREASE_ANGLE := 0.75
const UNDERSIDE_SHADE := 0.7
## Rounding to a power of two lets the files compress well.
const GRID_METRES := 1.0 / 512.0

var place := Transform3D.IDENTITY
var collider := AABB()
var triangle_count := 0

var _surfaces: Dictionary[int, SurfaceTool] = {}
var _finish := Finish.PAINT
var _color := Color.WHITE
var _is_grain_level := false


## Chooses how the next shapes look. Boards stand upright unless `is_grain_level` is set.
func use(finish: Finish, color: Color, is_grain_level := false) -> void:
	_finish = finish
	_color = color
	_is_grain_level = is_grain_level


## Adds a flat convex face. `shades` darkens each of its corners.
func face(corners: Array[Vector3], shades: Array[float] = []) -> void:
	var normal := (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized()
	var across := Vector3.RIGHT if absf(normal.y) > 0.999 else Vector3.UP.cross(normal).normalized()
	var down := across.cross(normal)
	for triangle: int in corners.size() - 2:
		for index: int in _wound(0, triangle + 1, triangle + 2):
			var corner := corners[index]
			var shade := 1.0 if shades.is_empty() else shades[index]
			_add_vertex(corner, normal, Vector2(corner.dot(across), corner.dot(down)), shade)


## Adds a rectangle that faces +Z. `shades` darkens its bottom and its top.
func panel(foot: Vector3, size: Vector2, shades := Vector2.ONE) -> void:
	var half := Vector3.RIGHT * size.x * 0.5
	var up := Vector3.UP * size.y
	face([foot - half, foot + half, foot + half + up, foot - half + up], [shades.x, shades.x, shades.y, shades.y])


## Adds a box that stands on the middle of its underside. `foot_shade` darkens its lower corners.
func box(foot: Vector3, size: Vector3, foot_shade := 1.0) -> void:
	var lower := _rectangle(foot, Vector3.RIGHT * size.x, Vector3.FORWARD * size.z)
	extrude(lower, Vector3.UP * size.y, foot_shade)


## Adds a box that is fixed to a wall behind it, and so has no back.
func plaque(foot: Vector3, size: Vector3) -> void:
	var back := _rectangle(foot + Vector3.UP * size.y * 0.5, Vector3.RIGHT * size.x, Vector3.UP * size.y)
	var front := moved(back, Vector3.BACK * size.z)
	loft(back, front, UNDERSIDE_SHADE)
	face(front)


## Adds a squared bar. `size` is its level width and then its depth.
func beam(from: Vector3, to: Vector3, size: Vector2) -> void:
	var frame := _frame_along(from.direction_to(to))
	extrude(_rectangle(from, frame.x * size.x, frame.y * size.y), to - from)


## Sweeps a convex outline, which runs anticlockwise as seen from the far end, into a solid.
func extrude(outline: Array[Vector3], sweep: Vector3, start_shade := 1.0) -> void:
	var far := moved(outline, sweep)
	loft(outline, far, start_shade)
	face(far)
	var near := outline.duplicate()
	near.reverse()
	face(near)


## Joins two rings of corners with flat faces.
func loft(near: Array[Vector3], far: Array[Vector3], near_shade := 1.0, far_shade := 1.0) -> void:
	for index: int in near.size():
		var next := (index + 1) % near.size()
		face([near[index], near[next], far[next], far[index]], [near_shade, near_shade, far_shade, far_shade])


func rod(from: Vector3, to: Vector3, radius: float, sides := 6) -> void:
	turn(from, from.direction_to(to), [Vector2(radius, 0.0), Vector2(radius, from.distance_to(to))], sides)


## Turns a profile about an axis, as on a lathe. Each point is a radius and a distance along the axis.
func turn(origin: Vector3, axis: Vector3, profile: Array[Vector2], sides: int) -> void:
	var frame := _frame_along(axis)
	for segment: int in profile.size() - 1:
		for side: int in sides:
			var indexes: Array[int] = []
			if profile[segment].x > 0.0:
				indexes.append_array(_wound(0, 1, 2))
			if profile[segment + 1].x > 0.0:
				indexes.append_array(_wound(0, 2, 3))
			for index: int in indexes:
				var is_far := index >= 2
				var angle := TAU * (side + int(index == 1 or index == 2)) / sides
				var outward := frame.x * cos(angle) + frame.y * sin(angle)
				var point := profile[segment + int(is_far)]
				var slope := _profile_slope(profile, segment, segment + (1 if is_far else -1))
				var normal := outward * slope.y - axis * slope.x
				var shade := lerpf(1.0, UNDERSIDE_SHADE, maxf(-normal.y, 0.0))
				_add_vertex(
					origin + outward * point.x + axis * point.y, normal, Vector2(angle * point.x, -point.y), shade
				)


func to_mesh(materials: Array[StandardMaterial3D]) -> ArrayMesh:
	var mesh := ArrayMesh.new()
	for finish: int in _surfaces:
		var surface := _surfaces[finish]
		surface.index()
		if materials[finish].normal_enabled:
			surface.generate_tangents()
		surface.set_material(materials[finish])
		surface.commit(mesh)
	return mesh


static func moved(corners: Array[Vector3], offset: Vector3) -> Array[Vector3]:
	var result: Array[Vector3] = []
	for corner: Vector3 in corners:
		result.append(corner + offset)
	return result


## Returns a frame at `origin` that is turned about the vertical by a number of right angles.
static func turned(origin: Vector3, quarters: float) -> Transform3D:
	return Transform3D(Basis(Vector3.UP, quarters * PI * 0.5), origin)


static func _rectangle(middle: Vector3, across: Vector3, up: Vector3) -> Array[Vector3]:
	var first := middle - (across + up) * 0.5
	return [first, first + across, first + across + up, first + up]


static func _frame_along(axis: Vector3) -> Basis:
	var across := Vector3.RIGHT if absf(axis.y) > 0.999 else Vector3.UP.cross(axis).normalized()
	return Basis(across, axis.cross(across), axis)


static func _profile_slope(profile: Array[Vector2], segment: int, neighbour: int) -> Vector2:
	var slope := profile[segment].direction_to(profile[segment + 1])
	if neighbour < 0 or neighbour >= profile.size() - 1:
		return slope
	var other := profile[neighbour].direction_to(profile[neighbour + 1])
	return (slope + other).normalized() if absf(slope.angle_to(other)) < CREASE_ANGLE else slope


## Counts a triangle, and returns its corners in the clockwise order that the engine takes for the front.
func _wound(first: int, second: int, third: int) -> Array[int]:
	triangle_count += 1
	if place.basis.determinant() < 0.0:
		return [first, second, third]
	return [first, third, second]


func _add_vertex(point: Vector3, normal: Vector3, uv: Vector2, shade: float) -> void:
	if not _surfaces.has(_finish):
		_surfaces[_finish] = SurfaceTool.new()
		_surfaces[_finish].begin(Mesh.PRIMITIVE_TRIANGLES)
	var surface := _surfaces[_finish]
	surface.set_color(Color(_color * shade, 1.0))
	surface.set_normal(place.basis * normal)
	# The finishes from paint onwards have no texture.
	if _finish < Finish.PAINT:
		surface.set_uv((uv.orthogonal() if _is_grain_level else uv).snappedf(GRID_METRES))
	surface.add_vertex((place * point).snappedf(GRID_METRES))
