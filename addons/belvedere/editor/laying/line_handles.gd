@tool
extends RefCounted
## The points of the line that the mouse is near, and dragging one of them.

const LiveEdit := preload("../changes/live_edit.gd")
const Marks := preload("../views/marks.gd")
const NodeValues := preload("../lines/node_values.gd")
const Pointer := preload("../views/pointer.gd")
const Route := preload("route.gd")
const RouteEdits := preload("route_edits.gd")
const Snapping := preload("snapping.gd")
const StationHandles := preload("station_handles.gd")

## The line that the mouse was last on. It stays, so that a point that lies off its line can be reached.
var rail: Path3D
var route := Route.new()
## The waypoint under the mouse, or -1.
var hot := -1
## The place on that line that is under the mouse. Infinite when there is none.
var on_line := Vector3.INF

var _terrain: TerrainGenerator
## Where each waypoint is shown, which is at the height of the solved line.
var _places := PackedVector3Array()
## From the mouse to the point that it has taken hold of.
var _grip: Vector3


func hover(terrain: TerrainGenerator, pointer: Pointer) -> void:
	_terrain = terrain
	var picked := pointer.line(terrain)
	var under := NodeValues.rail_at(terrain, picked.get("index", -1))
	_read(rail if is_instance_valid(rail) and terrain.get_rail_index(rail) >= 0 else null, pointer)
	if hot < 0 and under and under != rail:
		_read(under, pointer)
	on_line = picked.point if under and under == rail else Vector3.INF


## Whether a point can be put into the line under the mouse.
func can_insert() -> bool:
	return on_line.is_finite() and not route.is_parallel and not route.waypoints.is_empty()


## Whether the point under the mouse is an end that more points can be added to.
func is_on_free_end() -> bool:
	return hot >= 0 and route.is_end(hot) and route.waypoints[hot].anchor == null and not route.is_parallel


## Takes hold of the point under the mouse, or of a new one there.
func grab(pointer: Pointer) -> void:
	if hot < 0:
		hot = place_in_order(_terrain, rail, route, on_line)
		route.waypoints.insert(hot, Route.Waypoint.new(on_line))
		_places.insert(hot, on_line)
	var held := pointer.on_level(_places[hot].y)
	_grip = _places[hot] - held if held.is_finite() else Vector3.ZERO


## The point moves on a level plane, so the ground that follows it does not push it about.
func drag(pointer: Pointer, live: LiveEdit, snaps: bool) -> void:
	var to := pointer.on_level(_places[hot].y) + _grip
	if not to.is_finite() or is_nan(_terrain.get_natural_height(to)):
		return
	var waypoint := route.waypoints[hot]
	_places[hot] = to
	if waypoint.station:
		StationHandles.move(live, _terrain, waypoint.station, to)
		return
	var style := NodeValues.style_of(_terrain, rail)
	var is_joinable := route.is_end(hot) and not route.is_parallel
	var snapped := Snapping.to_line(_terrain, pointer, style, rail) if snaps and is_joinable else null
	if snapped and not _is_anchored_to(snapped.anchor, rail):
		route.waypoints[hot] = snapped
		_places[hot] = Vector3(snapped.position.x, to.y, snapped.position.z)
	elif waypoint.anchor:
		route.waypoints[hot] = Route.Waypoint.new(to)
	else:
		var is_fitted: bool = NodeValues.of(_terrain, rail, "rail_height_mode") == TerrainGenerator.RAIL_HEIGHT_TERRAIN
		waypoint.position = Vector3(to.x, _terrain.get_natural_height(to) if is_fitted else waypoint.position.y, to.z)
	route.aim_ends(Snapping.runs_on_rails(style))
	RouteEdits.write(live, rail, route)


func draw(canvas: Control, pointer: Pointer) -> void:
	for index: int in _places.size():
		Marks.handle(canvas, pointer.project(_places[index]), index == hot)


## Returns the place in a route that a new waypoint on its line takes.
static func place_in_order(terrain: TerrainGenerator, of: Path3D, its_route: Route, at: Vector3) -> int:
	var places := its_route.positions() + PackedVector3Array([at])
	var found := TerrainAuthoring._find_on_line(terrain, terrain.get_rail_index(of), places)
	var last := its_route.waypoints.size() - (0 if its_route.closed else 1)
	for index: int in range(1, last) if found else []:
		if found[index].offset > found[-1].offset:
			return index
	return maxi(last, 1)


func _read(chosen: Path3D, pointer: Pointer) -> void:
	rail = chosen
	route = Route.new(_terrain, rail) if rail and not rail.has_meta("rail_committed") else Route.new()
	_places = route.positions()
	var found := TerrainAuthoring._find_on_line(_terrain, _terrain.get_rail_index(rail), _places)
	hot = -1
	for index: int in _places.size():
		if found:
			_places[index].y = found[index].point.y
		if pointer.is_on(_places[index]):
			hot = index


## A line that follows this one would run away from a point that followed it in turn.
func _is_anchored_to(other: Path3D, anchor: Path3D) -> bool:
	var entries := NodeValues.list(other, "rail_anchors") + [other.get_meta("rail_beside", "")]
	return entries.any(func(entry: Variant) -> bool: return NodeValues.node_at(_terrain, other, entry) == anchor)
