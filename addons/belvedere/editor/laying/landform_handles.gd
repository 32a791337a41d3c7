@tool
extends RefCounted
## The handles of one landform: its place, its height, its radius and width, and the points of its path.

enum Kind { PLACE, HEIGHT, RADIUS, WIDTH, POINT }

const Handle := preload("handle.gd")
const LiveEdit := preload("../changes/live_edit.gd")
const Marks := preload("../views/marks.gd")
const Pointer := preload("../views/pointer.gd")
const StationHandles := preload("station_handles.gd")
const HINTS: Dictionary[Kind, String] = {
	Kind.PLACE:
	"Drag to move, or with Shift to copy.\nClick to inspect. Shift-click for a new seed.\nCtrl-click to remove",
	Kind.HEIGHT: "Drag to change its height",
	Kind.RADIUS: "Drag to resize and turn",
	Kind.WIDTH: "Drag to widen or narrow",
	Kind.POINT: "Drag to move. Ctrl-click to remove",
}
## Those along its axes have the colours of Godot's.
const COLORS: Dictionary[Kind, Color] = {
	Kind.HEIGHT: Color(0.6, 1.0, 0.4), Kind.RADIUS: Color(1.0, 0.45, 0.45), Kind.WIDTH: Color(0.45, 0.7, 1.0)
}
const RING := 64
## Sizes are at least this many metres.
const LEAST := 1.0

var landform: TerrainLandform
## The one under the mouse, or null.
var hot: Handle

var _terrain: TerrainGenerator
var _handles: Array[Handle] = []
## How things were when the handle was grabbed.
var _grabbed_mouse: Vector2
var _grabbed_place: Vector3
var _grabbed_transform: Transform3D
var _grabbed_height: float
var _grabbed_level: float
## What the drag has set, in words.
var _reading := ""


## Returns a place moved up or down to the ground. Off the terrain it stays as it is.
static func on_ground(terrain: TerrainGenerator, place: Vector3) -> Vector3:
	var height := terrain.get_height(place)
	return place if is_nan(height) else Vector3(place.x, height, place.z)


## Returns points on the ground around a circle of a radius in some space, or around the square that holds it.
static func rim(terrain: TerrainGenerator, space: Transform3D, radius: float, is_square: bool) -> Array[Vector3]:
	var points: Array[Vector3] = []
	for step: int in RING + 1:
		var way := Vector2.from_angle(step * TAU / RING)
		var point := way * radius / (maxf(absf(way.x), absf(way.y)) if is_square else 1.0)
		points.append(on_ground(terrain, space * Vector3(point.x, 0, point.y)))
	return points


func hover(terrain: TerrainGenerator, pointer: Pointer, all: Array[TerrainLandform]) -> void:
	_terrain = terrain
	_reading = ""
	_read(landform if is_instance_valid(landform) and landform in all else null, pointer)
	for other: TerrainLandform in all:
		if hot == null and pointer.is_on(on_ground(terrain, other.global_position)):
			_read(other, pointer)


func hint() -> String:
	if _reading or hot == null:
		return _reading
	var is_breadth := hot.kind == Kind.RADIUS and _curve() != null
	return "%s\n%s" % [landform.name, HINTS[Kind.WIDTH if is_breadth else hot.kind]]


func grab(pointer: Pointer) -> void:
	_grabbed_mouse = pointer.mouse
	_grabbed_place = hot.position
	_grabbed_transform = landform.global_transform
	_grabbed_height = landform.height
	_grabbed_level = _level_around(_grabbed_transform)
	_handles = [hot]


func drag(pointer: Pointer, live: LiveEdit) -> void:
	if hot.kind == Kind.HEIGHT:
		_raise(live, (_grabbed_mouse.y - pointer.mouse.y) * pointer.metres_per_pixel(_grabbed_place))
		return
	var at := pointer.on_level(_grabbed_place.y)
	if not at.is_finite():
		return
	hot.position = at
	var space := _grabbed_transform
	var outward := (at - space.origin) * Vector3(1, 0, 1)
	var scale := space.basis.get_scale()
	match hot.kind:
		Kind.PLACE:
			space.origin += at - _grabbed_place
			space.origin.y += _level_around(space) - _grabbed_level
		Kind.RADIUS:
			live.change(landform, "radius", snappedf(maxf(outward.length(), LEAST) / scale.x, 0.1))
			if _curve() == null:
				space.basis = StationHandles.facing(outward) * Basis.from_scale(scale)
			_reading = "Radius %.0f m" % outward.length()
		Kind.WIDTH:
			var half_width := maxf(absf(outward.dot(space.basis.z.normalized())), maxf(landform.radius * 0.05, LEAST))
			space.basis.z = space.basis.z.normalized() * half_width / landform.radius
			_reading = "%.0f × %.0f m" % [landform.radius * scale.x * 2, half_width * 2]
		Kind.POINT:
			_move_point(live, at)
	live.change(landform, "transform", Handle.in_parent(landform, space))


## Returns whether there were enough points for one to go.
func remove_point(live: LiveEdit) -> bool:
	if _curve().point_count <= 2:
		return false
	var curve: Curve3D = _curve().duplicate()
	curve.remove_point(hot.which)
	live.change(landform.get_followed_path(), "curve", curve)
	return true


func draw(canvas: Control, pointer: Pointer) -> void:
	if _handles.is_empty() or not is_instance_valid(landform) or not landform.is_inside_tree():
		return
	var is_square := landform.kind == TerrainLandform.KIND_IMAGE
	var outline := _points() if _curve() else rim(_terrain, landform.global_transform, landform.radius, is_square)
	Marks.line(canvas, outline.map(pointer.project), Color(1, 1, 1, 0.7), 1.0)
	for handle: Handle in _handles:
		var at := pointer.project(handle.position)
		if handle.kind == Kind.HEIGHT:
			Marks.line(canvas, [pointer.project(_middle()), at], Color.WHITE, 1.0)
		Marks.handle(canvas, at, handle == hot, 6.0, COLORS.get(handle.kind, Color.WHITE))


func _middle() -> Vector3:
	return on_ground(_terrain, landform.global_position)


func _curve() -> Curve3D:
	var path := landform.get_followed_path()
	return path.curve if path else null


func _points() -> Array[Vector3]:
	var points: Array[Vector3] = []
	for index: int in _curve().point_count:
		points.append(on_ground(_terrain, landform.get_followed_path().to_global(_curve().get_point_position(index))))
	return points


## Returns the mean height of the land at its rim, which it does not change itself.
func _level_around(space: Transform3D) -> float:
	var points := rim(_terrain, space, landform.radius, true)
	return points.reduce(func(sum: float, point: Vector3) -> float: return sum + point.y, 0.0) / points.size()


func _raise(live: LiveEdit, rise: float) -> void:
	var is_sunk := landform.kind in [TerrainLandform.KIND_CRATER, TerrainLandform.KIND_VALLEY]
	var scale := _grabbed_transform.basis.get_scale().y
	var height := maxf(snappedf(_grabbed_height + (-rise if is_sunk else rise) / scale, 0.1), 0.0)
	live.change(landform, "height", height)
	hot.position = _grabbed_place + Vector3.UP * rise
	_reading = "%s %.0f m" % ["Depth" if is_sunk else "Height", height * scale]


func _move_point(live: LiveEdit, to: Vector3) -> void:
	var path := landform.get_followed_path()
	var curve: Curve3D = path.curve.duplicate()
	var height := path.to_global(curve.get_point_position(hot.which)).y
	curve.set_point_position(hot.which, path.to_local(Vector3(to.x, height, to.z)).snappedf(0.01))
	live.change(path, "curve", curve)


func _read(chosen: TerrainLandform, pointer: Pointer) -> void:
	landform = chosen
	hot = null
	_handles = []
	if landform == null:
		return
	var middle := _middle()
	var on_axis := func(axis: Vector3) -> Vector3:
		return on_ground(_terrain, landform.to_global(axis * landform.radius))
	_handles = [Handle.new(Kind.PLACE, middle), Handle.new(Kind.HEIGHT, Handle.mast_over(pointer, middle))]
	if _curve():
		_handles.append(Handle.new(Kind.RADIUS, on_axis.call(Vector3.BACK)))
		var points := _points()
		for index: int in points.size():
			_handles.append(Handle.new(Kind.POINT, points[index], index))
	else:
		_handles.append(Handle.new(Kind.RADIUS, on_axis.call(Vector3.RIGHT)))
		_handles.append(Handle.new(Kind.WIDTH, on_axis.call(Vector3.BACK)))
	hot = Handle.under(pointer, _handles)
