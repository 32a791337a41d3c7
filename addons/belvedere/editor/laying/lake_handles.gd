@tool
extends RefCounted
## The handles of one lake: its level, which is also its place, and the corners of its outline.

enum Kind { PLACE, LEVEL, CORNER, SIDE }

const Handle := preload("handle.gd")
const LandformHandles := preload("landform_handles.gd")
const LiveEdit := preload("../changes/live_edit.gd")
const Marks := preload("../views/marks.gd")
const Pointer := preload("../views/pointer.gd")
const HINTS: Dictionary[Kind, String] = {
	Kind.LEVEL: "Drag up or down to set its level.\nShift-drag to move. Ctrl-click to remove",
	Kind.CORNER: "Drag to move. Ctrl-click to remove",
	Kind.SIDE: "Drag to add a corner",
}
## Levels change by no more than this many metres for each pixel, however far off the view is.
const COARSEST := 0.15
## A dragged lake stops this many metres short of its brim and of its bottom.
const MARGIN := 0.05

var lake: TerrainLake
## The one under the mouse, or null.
var hot: Handle

var _terrain: TerrainGenerator
var _handles: Array[Handle] = []
## How things were when the handle was grabbed.
var _grabbed_mouse: Vector2
var _grabbed_place: Vector3
var _grabbed_transform: Transform3D
var _grabbed_shore: float
## The lowest and the highest level that it can hold.
var _room: Vector2
var _reading := ""


## Returns the metres that a level rises when the mouse has moved up from where it went down.
static func rise(pointer: Pointer, from: Vector2, place: Vector3) -> float:
	return (from.y - pointer.mouse.y) * minf(pointer.metres_per_pixel(place), COARSEST)


## With `by_surface`, all of a lake's water is a handle for its level.
func hover(terrain: TerrainGenerator, pointer: Pointer, all: Array[Node3D], by_surface: bool) -> void:
	_terrain = terrain
	_reading = ""
	_read(lake if is_instance_valid(lake) and lake in all else null, pointer)
	var ground := pointer.ground(terrain)
	var level := terrain.get_water_height(ground) if ground.is_finite() else NAN
	for other: TerrainLake in all:
		var is_on_water := absf(terrain.get_lake_level(other) - level) < 0.001
		if hot == null and (is_on_water or pointer.is_on(_middle_of(other))):
			_read(other, pointer)
			if hot == null and by_surface:
				hot = Handle.new(Kind.LEVEL, Vector3(ground.x, level, ground.z))


## Takes hold of the level of a lake that has just been made.
func grab_level(new_lake: TerrainLake, pointer: Pointer, live: LiveEdit) -> void:
	lake = new_lake
	hot = Handle.new(Kind.LEVEL, lake.global_position)
	grab(pointer, live)


func hint() -> String:
	return _reading if _reading or hot == null else "%s\n%s" % [lake.name, HINTS.get(hot.kind, "")]


## With `moves`, the level's handle moves the lake instead.
func grab(pointer: Pointer, live: LiveEdit, moves: bool = false) -> void:
	if moves and hot.kind == Kind.LEVEL:
		hot.kind = Kind.PLACE
	if hot.kind == Kind.SIDE:
		var outline := lake.outline.duplicate()
		hot = Handle.new(Kind.CORNER, hot.position, hot.which + 1)
		outline.insert(hot.which, _in_plan(hot.position))
		live.change(lake, "outline", outline)
	_grabbed_mouse = pointer.mouse
	_grabbed_place = hot.position
	_grabbed_transform = lake.global_transform
	_grabbed_shore = _land_at_shore(_grabbed_transform)
	_room = Vector2(-INF, INF)
	var brim := _terrain.get_spill_level(lake.global_position)
	if lake.outline.is_empty() and not is_nan(brim):
		_room = Vector2(LandformHandles.on_ground(_terrain, lake.global_position).y + MARGIN, brim - MARGIN)
	_handles = [hot]


func drag(pointer: Pointer, live: LiveEdit) -> void:
	var space := _grabbed_transform
	var at := pointer.on_level(_grabbed_place.y)
	if hot.kind == Kind.LEVEL:
		var first := minf(space.origin.y, _room.y)
		var wanted := snappedf(first + rise(pointer, _grabbed_mouse, _grabbed_place), 0.01)
		space.origin.y = maxf(minf(wanted, _room.y), _room.x)
		hot.position = _grabbed_place + Vector3.UP * (space.origin.y - first)
		_reading = "Level %.2f m%s" % [space.origin.y, "\nFull: any more would spill" if wanted > _room.y else ""]
	elif not at.is_finite():
		return
	elif hot.kind == Kind.CORNER:
		var outline := lake.outline.duplicate()
		outline[hot.which] = _in_plan(at)
		hot.position = at
		live.change(lake, "outline", outline)
		return
	else:
		hot.position = at
		space.origin += at - _grabbed_place
		space.origin.y += _land_at_shore(space) - _grabbed_shore
	live.change(lake, "transform", Handle.in_parent(lake, space))


## Returns whether there were enough corners for one to go.
func remove_corner(live: LiveEdit) -> bool:
	var outline := lake.outline.duplicate()
	if outline.size() <= 3:
		return false
	outline.remove_at(hot.which)
	live.change(lake, "outline", outline)
	return true


func draw(canvas: Control, pointer: Pointer, all: Array[Node3D]) -> void:
	for other: TerrainLake in all:
		Marks.handle(canvas, pointer.project(_middle_of(other)), false, 3.5)
	if _handles.is_empty() or not is_instance_valid(lake) or not lake.is_inside_tree():
		return
	var corners := _corners()
	Marks.line(canvas, (corners + corners.slice(0, 1)).map(pointer.project), Color(1, 1, 1, 0.5), 1.0)
	for handle: Handle in _handles:
		Marks.handle(canvas, pointer.project(handle.position), handle == hot, 3.5 if handle.kind == Kind.SIDE else 5.5)


func _middle_of(which: TerrainLake) -> Vector3:
	var level := _terrain.get_lake_level(which)
	var place := which.global_position
	return LandformHandles.on_ground(_terrain, place) if is_nan(level) else Vector3(place.x, level, place.z)


func _in_plan(place: Vector3) -> Vector2:
	var local := lake.to_local(place)
	return Vector2(local.x, local.z).snappedf(0.01)


func _corners() -> Array[Vector3]:
	var corners: Array[Vector3] = []
	for corner: Vector2 in lake.outline:
		corners.append(lake.to_global(Vector3(corner.x, 0, corner.y)))
	return corners


## Returns the lowest land on its outline, so that a dug lake rides on the land as it is moved.
func _land_at_shore(space: Transform3D) -> float:
	var lowest := INF
	for corner: Vector2 in lake.outline:
		var height := _terrain.get_natural_height(space * Vector3(corner.x, 0, corner.y))
		lowest = lowest if is_nan(height) else minf(lowest, height)
	return lowest if is_finite(lowest) else _grabbed_shore


func _read(chosen: TerrainLake, pointer: Pointer) -> void:
	lake = chosen
	hot = null
	_handles = []
	if lake == null:
		return
	_handles = [Handle.new(Kind.LEVEL, _middle_of(lake))]
	var corners := _corners()
	for index: int in corners.size():
		_handles.append(Handle.new(Kind.CORNER, corners[index], index))
		_handles.append(Handle.new(Kind.SIDE, corners[index].lerp(corners[(index + 1) % corners.size()], 0.5), index))
	hot = Handle.under(pointer, _handles)
