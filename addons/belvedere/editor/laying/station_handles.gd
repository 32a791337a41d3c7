@tool
extends RefCounted
## The handles of one station: its place, its height, and its radius, its sides or its corners.

enum Kind { PLACE, HEIGHT, RADIUS, LENGTH, WIDTH, CORNER, NEW_CORNER }

const Handle := preload("handle.gd")
const LiveEdit := preload("../changes/live_edit.gd")
const Marks := preload("../views/marks.gd")
const NodeValues := preload("../lines/node_values.gd")
const Pointer := preload("../views/pointer.gd")
const Style := preload("../style.gd")
const HINTS: Dictionary[Kind, String] = {
	Kind.PLACE: "Drag to move. Ctrl-click to remove",
	Kind.HEIGHT: "Drag to raise or lower",
	Kind.RADIUS: "Drag to resize",
	Kind.LENGTH: "Drag to lengthen and turn",
	Kind.WIDTH: "Drag to widen",
	Kind.CORNER: "Drag to move. Ctrl-click to remove",
	Kind.NEW_CORNER: "Drag to add a corner",
}
## From afar, a pixel raises it by no more than this many metres.
const FASTEST_RISE := 0.2
## Sizes and heights are set in steps of this many metres, and sizes are at least the next.
const STEP := 0.1
const LEAST := 1.0
const FEWEST_CORNERS := 3

var station: Node3D
## The one under the mouse, or null.
var hot: Handle

var _terrain: TerrainGenerator
var _handles: Array[Handle] = []
## The platform as it was when it was last looked at, and its space in the world.
var _platform := {}
var _space: Transform3D
var _grabbed_at: Vector2
var _mast_when_grabbed: Vector3
var _height_when_grabbed: float
## What the drag has set, in words.
var _reading := ""


## Moves a station in plan, and keeps its height above the land.
static func move(live: LiveEdit, terrain: TerrainGenerator, moved: Node3D, to: Vector3) -> void:
	var rise := terrain.get_natural_height(to) - terrain.get_natural_height(moved.global_position)
	var place := Vector3(to.x, moved.global_position.y + (0.0 if is_nan(rise) else rise), to.z)
	live.change(moved, "transform", Handle.in_parent(moved, Transform3D(moved.global_basis, place)))


## Returns a level basis whose X points along a direction.
static func facing(direction: Vector3) -> Basis:
	return Basis(Vector3.UP, atan2(-direction.z, direction.x))


func hover(terrain: TerrainGenerator, pointer: Pointer) -> void:
	_terrain = terrain
	_reading = ""
	_read(station if is_instance_valid(station) else null, pointer)
	var under := pointer.station(terrain)
	if hot == null and under and under != station:
		_read(under, pointer)


func hint() -> String:
	return _reading if _reading else "%s\n%s" % [station.name, HINTS[hot.kind]] if hot else ""


func grab(pointer: Pointer) -> void:
	_grabbed_at = pointer.mouse
	_mast_when_grabbed = hot.position
	_height_when_grabbed = (
		NodeValues.of(_terrain, station, "station_flatten_height") if _lies_on_land() else station.global_position.y
	)
	if hot.kind == Kind.NEW_CORNER:
		_platform.outline.insert(hot.which, Vector2.ZERO)
		hot.kind = Kind.CORNER
	_handles = [hot]


func drag(pointer: Pointer, live: LiveEdit) -> void:
	if hot.kind == Kind.HEIGHT:
		var pixels := _grabbed_at.y - pointer.mouse.y
		var metres_per_pixel := pointer.metres_per_pixel(_space.origin)
		_raise(live, pixels * minf(metres_per_pixel, FASTEST_RISE))
		# The handle stays under the mouse, even where the station rises more slowly.
		hot.position = _mast_when_grabbed + pointer.camera.global_basis.y * pixels * metres_per_pixel
		return
	var at := pointer.on_level(_space.origin.y)
	if not at.is_finite() or is_nan(_terrain.get_natural_height(at)):
		return
	hot.position = at
	var local := _space.affine_inverse() * at
	var size: Vector2 = _platform.size
	match hot.kind:
		Kind.PLACE:
			move(live, _terrain, station, at)
		Kind.RADIUS:
			live.change(station, "metadata/station_influence_radius", _sized(local.length()))
			_reading = "Radius %.1f m" % _sized(local.length())
		Kind.LENGTH:
			size.x = _sized(local.length() * 2.0)
			var turned := Transform3D(facing((at - _space.origin) * hot.which), station.global_position)
			live.change(
				station, "transform", Handle.in_parent(station, turned.scaled_local(station.global_basis.get_scale()))
			)
		Kind.WIDTH:
			size.y = _sized(absf(local.z) * 2.0)
		Kind.CORNER:
			_platform.outline[hot.which] = Vector2(local.x, local.z).snappedf(STEP)
			live.change(station, "metadata/station_outline", _platform.outline.duplicate())
	if hot.kind in [Kind.LENGTH, Kind.WIDTH]:
		live.change(station, "metadata/station_size", size)
		_reading = "%.1f × %.1f m" % [size.x, size.y]


func remove_corner(live: LiveEdit) -> void:
	var corners: PackedVector2Array = _platform.outline.duplicate()
	if corners.size() > FEWEST_CORNERS:
		corners.remove_at(hot.which)
		live.change(station, "metadata/station_outline", corners)


func draw(canvas: Control, pointer: Pointer) -> void:
	for handle: Handle in _handles:
		var at := pointer.project(handle.position)
		if handle.kind == Kind.HEIGHT:
			Marks.line(canvas, [pointer.project(_space.origin), at], Color.WHITE, 1.0)
		Marks.handle(canvas, at, handle == hot, 3.0 if handle.kind == Kind.NEW_CORNER else 5.0)


func _raise(live: LiveEdit, rise: float) -> void:
	var height := snappedf(_height_when_grabbed + rise, STEP)
	var place := station.global_position
	if _lies_on_land():
		live.change(station, "metadata/station_flatten_height", height)
	else:
		var raised := Transform3D(station.global_basis, Vector3(place.x, height, place.z))
		live.change(station, "transform", Handle.in_parent(station, raised))
	_reading = "Height %.1f m" % (_space.origin.y + height - _height_when_grabbed)


func _lies_on_land() -> bool:
	return NodeValues.of(_terrain, station, "station_height_mode") == TerrainGenerator.STATION_HEIGHT_TERRAIN


func _sized(metres: float) -> float:
	return maxf(snappedf(metres, STEP), LEAST)


func _read(chosen: Node3D, pointer: Pointer) -> void:
	station = chosen
	hot = null
	_handles = []
	_platform = _terrain.get_station_platform(_terrain.get_station_index(station))
	if _platform.is_empty():
		return
	_space = _terrain.global_transform * Transform3D(facing(_platform.axis), _platform.position)
	var middle := _space.origin
	_handles = [Handle.new(Kind.PLACE, middle), Handle.new(Kind.HEIGHT, Handle.mast_over(pointer, middle))]
	var corners: PackedVector2Array = _platform.outline
	for index: int in corners.size():
		var between := corners[index].lerp(corners[index - 1], 0.5)
		_handles.append(Handle.new(Kind.CORNER, _space * Vector3(corners[index].x, 0, corners[index].y), index))
		_handles.append(Handle.new(Kind.NEW_CORNER, _space * Vector3(between.x, 0, between.y), index))
	for side: int in [-1, 1] if _platform.size != Vector2.ZERO else []:
		_handles.append(Handle.new(Kind.LENGTH, middle + _space.basis.x * side * _platform.size.x / 2, side))
		_handles.append(Handle.new(Kind.WIDTH, middle + _space.basis.z * side * _platform.size.y / 2, side))
	if corners.is_empty() and _platform.size == Vector2.ZERO:
		_handles.append(Handle.new(Kind.RADIUS, middle + facing(pointer.camera.global_basis.x).x * _platform.radius))
	# From afar the others would cover the middle one.
	var is_clear := func(handle: Handle) -> bool:
		var pixels := pointer.project(handle.position).distance_to(pointer.project(middle))
		return handle.kind == Kind.PLACE or pixels > Style.scaled(Pointer.REACH)
	_handles = _handles.filter(is_clear)
	hot = Handle.under(pointer, _handles)
