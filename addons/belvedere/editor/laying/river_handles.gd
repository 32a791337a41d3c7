@tool
extends RefCounted
## The handles of one river: its points, its width, and any place along it.

enum Kind { POINT, WIDTH, COURSE }

const Handle := preload("handle.gd")
const LandformHandles := preload("landform_handles.gd")
const LiveEdit := preload("../changes/live_edit.gd")
const Marks := preload("../views/marks.gd")
const Pointer := preload("../views/pointer.gd")
const Style := preload("../style.gd")
const Waters := preload("../starting/waters.gd")
const HINTS: Dictionary[Kind, String] = {
	Kind.POINT: "Drag to move. Ctrl-click to remove",
	Kind.WIDTH: "Drag to widen or narrow",
	Kind.COURSE: "Drag to bend. Click to inspect.\nShift-click to reverse. Ctrl-click to remove",
}
## A river is drawn and picked in at most this many pieces, with an arrow at every so many.
const PIECES := 120
const ARROW_PIECES := 12
## The width's handle is never nearer than this many pixels to the river's middle.
const WIDTH_PIXELS := 30.0

var river: TerrainRiver
## The one under the mouse, or null.
var hot: Handle

var _terrain: TerrainGenerator
var _handles: Array[Handle] = []
## The middle of its surface, in the world.
var _course := PackedVector3Array()
## The place abreast of the width's handle, and how things were when that was grabbed.
var _width_middle: Vector3
var _grabbed_width: float
var _grabbed_aside: float
var _grabbed_place: Vector3
## Each is a river that ends near the dragged point, its mouth's place, and the share of the drag that this follows.
var _tributaries: Array = []
var _reading := ""


func hover(terrain: TerrainGenerator, pointer: Pointer, all: Array[Node3D]) -> void:
	_terrain = terrain
	_reading = ""
	var last := river if is_instance_valid(river) and river in all else null
	_read(last, pointer)
	var ground := pointer.ground(terrain)
	if hot or ground.is_finite() and terrain.get_water_distance(ground) > _pick_radius(pointer, ground) * 4.0:
		return
	for other: TerrainRiver in all:
		if hot == null and other != last:
			_read(other, pointer)
	if hot == null:
		_read(last, pointer)


func hint() -> String:
	if _reading or hot == null:
		return _reading
	return "%s\n%s%s" % [river.name, "Click to draw on. " if is_on_mouth() else "", HINTS[hot.kind]]


func is_on_mouth() -> bool:
	return hot != null and hot.kind == Kind.POINT and hot.which == river.curve.point_count - 1


## Takes hold of the handle under the mouse. On the course that is a new point.
func grab(live: LiveEdit, all: Array[Node3D]) -> void:
	if hot.kind == Kind.COURSE:
		var curve: Curve3D = river.curve.duplicate()
		hot = Handle.new(Kind.POINT, hot.position, _place_in_order(hot.which))
		curve.add_point(river.to_local(hot.position).snappedf(0.01), Vector3.ZERO, Vector3.ZERO, hot.which)
		live.change(river, "curve", curve)
	_grabbed_place = hot.position
	_tributaries = _tributaries_near(all) if hot.kind == Kind.POINT else []
	_grabbed_width = river.width
	_grabbed_aside = hot.position.distance_to(_width_middle)
	_handles = [hot]
	_course = []


func drag(pointer: Pointer, live: LiveEdit) -> void:
	var at := pointer.on_level(hot.position.y)
	if not at.is_finite():
		return
	hot.position = at
	if hot.kind == Kind.WIDTH:
		var width := clampf(_grabbed_width * at.distance_to(_width_middle) / _grabbed_aside, 0.5, 500.0)
		live.change(river, "width", snappedf(width, 0.1))
		_reading = "Width %.1f m" % width
		return
	var curve: Curve3D = river.curve.duplicate()
	curve.set_point_position(hot.which, river.to_local(at).snappedf(0.01))
	live.change(river, "curve", curve)
	for entry: Array in _tributaries:
		var moved: Curve3D = entry[0].curve.duplicate()
		var mouth: Vector3 = entry[1] + (at - _grabbed_place) * entry[2]
		moved.set_point_position(moved.point_count - 1, entry[0].to_local(mouth).snappedf(0.01))
		live.change(entry[0], "curve", moved)


## Returns whether there were enough points for one to go.
func remove_point(live: LiveEdit) -> bool:
	if river.curve.point_count <= 2:
		return false
	var curve: Curve3D = river.curve.duplicate()
	curve.remove_point(hot.which)
	live.change(river, "curve", curve)
	return true


func reverse(live: LiveEdit) -> void:
	live.change(river, "curve", Waters.reversed(river.curve))


func draw(canvas: Control, pointer: Pointer) -> void:
	if not is_instance_valid(river) or not river.is_inside_tree():
		return
	var places := Array(_course).map(pointer.project)
	Marks.line(canvas, places, Color(1, 1, 1, 0.6), 1.0)
	for piece: int in range(floori(ARROW_PIECES * 0.5), places.size() - 1, ARROW_PIECES):
		var back: Vector2 = places[piece + 1].direction_to(places[piece]) * Style.scaled(8)
		var tip: Vector2 = places[piece]
		if back.is_finite():
			Marks.line(canvas, [tip + back.rotated(0.6), tip, tip + back.rotated(-0.6)], Color.WHITE, 1.5)
	for handle: Handle in _handles:
		var at := pointer.project(handle.position)
		if handle.kind == Kind.WIDTH:
			Marks.line(canvas, [pointer.project(_width_middle), at], Marks.WATER, 1.0)
		Marks.handle(canvas, at, handle == hot, 5.0, Marks.WATER if handle.kind == Kind.WIDTH else Color.WHITE)


func _pick_radius(pointer: Pointer, place: Vector3) -> float:
	return pointer.metres_per_pixel(place) * Style.scaled(Pointer.REACH)


func _tributaries_near(all: Array[Node3D]) -> Array:
	var found := []
	var in_plan := func(point: Vector3) -> Vector3: return point * Vector3(1, 0, 1)
	var place_of := func(point: int) -> Vector3:
		return in_plan.call(river.to_global(river.curve.get_point_position(point)))
	for other: TerrainRiver in all:
		if other == river or other.curve == null or other.curve.point_count < 2:
			continue
		var mouth := other.to_global(other.curve.get_point_position(other.curve.point_count - 1))
		var is_on_course := func(at: Vector3) -> bool:
			return in_plan.call(at - mouth).length() < river.width + other.width
		var share := 0.0
		for neighbour: int in [hot.which - 1, hot.which + 1]:
			if neighbour in range(river.curve.point_count):
				var span: Vector3 = place_of.call(neighbour) - place_of.call(hot.which)
				var offset: Vector3 = in_plan.call(mouth) - place_of.call(hot.which)
				share = maxf(
					share, 1.0 - smoothstep(0.0, span.length(), offset.length()) if offset.dot(span) >= 0.0 else 0.0
				)
		if share > 0.0 and Array(_course).any(is_on_course):
			found.append([other, mouth, share])
	return found


## Returns the index that a new point takes, if it lies after one of the course's.
func _place_in_order(piece: int) -> int:
	for point: int in range(1, river.curve.point_count - 1):
		var place := river.to_global(river.curve.get_point_position(point))
		var distances := Array(_course).map(
			func(at: Vector3) -> float: return ((at - place) * Vector3(1, 0, 1)).length()
		)
		if distances.find(distances.min()) > piece:
			return point
	return river.curve.point_count - 1


func _read(chosen: TerrainRiver, pointer: Pointer) -> void:
	river = chosen
	hot = null
	_handles = []
	_course = []
	if river == null or river.curve == null:
		return
	for point: int in river.curve.point_count:
		var place := LandformHandles.on_ground(_terrain, river.to_global(river.curve.get_point_position(point)))
		_handles.append(Handle.new(Kind.POINT, place + Vector3.UP * _terrain.get_water_depth(place), point))
	var points: PackedVector3Array = _terrain.get_river_profile(river).get("points", PackedVector3Array())
	var pieces := mini(points.size() - 1, PIECES)
	for piece: int in pieces + 1:
		_course.append(_terrain.to_global(points[roundi(piece * (points.size() - 1.0) / pieces)]))
	if _course:
		_add_width_handle(pointer)
	hot = Handle.under(pointer, _handles)
	for piece: int in pieces if hot == null else 0:
		var ends := [pointer.project(_course[piece]), pointer.project(_course[piece + 1])]
		var nearest := Geometry2D.get_closest_point_to_segment(pointer.mouse, ends[0], ends[1])
		if hot == null and nearest.distance_to(pointer.mouse) <= Style.scaled(Pointer.REACH):
			var share: float = ends[0].distance_to(nearest) / maxf(ends[0].distance_to(ends[1]), 0.001)
			hot = Handle.new(Kind.COURSE, _course[piece].lerp(_course[piece + 1], share), piece)


## It stands beside the middle of what is in view.
func _add_width_handle(pointer: Pointer) -> void:
	var seen := range(_course.size() - 1).filter(
		func(piece: int) -> bool: return pointer.camera.is_position_in_frustum(_course[piece])
	)
	if seen:
		var piece: int = seen[floori(seen.size() * 0.5)]
		var aside := (_course[piece + 1] - _course[piece]).cross(Vector3.UP).normalized()
		_width_middle = _course[piece]
		var metres := maxf(river.width * 0.5, pointer.metres_per_pixel(_width_middle) * Style.scaled(WIDTH_PIXELS))
		_handles.append(Handle.new(Kind.WIDTH, _width_middle + aside * metres))
