@tool
extends "gesture.gd"
## Places stops, lookouts and outlined pads, and works the handles of the station that the mouse is on.

const LineHandles := preload("line_handles.gd")
const Marks := preload("../views/marks.gd")
const NodeValues := preload("../lines/node_values.gd")
const Route := preload("route.gd")
const RouteEdits := preload("route_edits.gd")
const StationHandles := preload("station_handles.gd")
## The size of a stop that is put on a line, in metres. One that is dragged out has the same width.
const PLATFORM := Vector2(60, 16)
const LOOKOUT_RADIUS := 8.0
const RING := 48

var _handles := StationHandles.new()
## The ground under the mouse, and where a drag began on it. Each is infinite when there is none.
var _ground := Vector3.INF
var _dragged_from := Vector3.INF
## The line under the mouse, as Pointer.line gives it.
var _line := {}
var _is_on_station := false
## Those of the outline so far.
var _corners := PackedVector3Array()


## What a click or a drag would place.
class Plan:
	var place: Transform3D
	var metadata: Dictionary[String, Variant] = {}


func draw(canvas: Control) -> void:
	if _corners.is_empty():
		_handles.draw(canvas, pointer)
	var text := _handles.hint()
	if _corners:
		Marks.line(
			canvas, Array(_corners + PackedVector3Array([_ground, _corners[0]])).map(pointer.project), Marks.HOT, 2.0
		)
		for index: int in _corners.size():
			Marks.handle(canvas, pointer.project(_corners[index]), index == 0 and _closes_outline())
		text = "Click to finish" if _closes_outline() else "Click the next corner"
	elif _can_place() and _kind() == "pad":
		Marks.handle(canvas, pointer.project(_ground), false, 3.0)
	elif _can_place():
		var plan := _plan()
		Marks.line(canvas, Array(plan.place * _rim(plan)).map(pointer.project), Marks.HOT, 2.0)
		text = "Stop on %s" % _rail().name if _rail() else ""
		text = "%.0f m" % _ground.distance_to(_dragged_from) if _dragged_from.is_finite() else text
	Marks.caption(canvas, pointer.mouse, text)


func _hover() -> void:
	_handles.hover(terrain, pointer)
	if _corners:
		_handles.hot = null
	_ground = pointer.ground(terrain)
	_dragged_from = Vector3.INF
	_line = pointer.line(terrain) if _kind() == "stop" and not ignores_snaps else {}
	_is_on_station = not ignores_snaps and pointer.station(terrain) != null


func _click() -> void:
	var hot := _handles.hot
	if erases and hot and hot.kind == StationHandles.Kind.CORNER:
		_handles.remove_corner(live)
		live.commit(session.edits, terrain, "Remove Corner")
	elif erases and hot and hot.kind == StationHandles.Kind.PLACE:
		RouteEdits.remove(session.edits, terrain, _handles.station)
	elif _closes_outline():
		_double_click()
	elif _kind() == "pad" and (_can_place() or _corners and _ground.is_finite()):
		_corners.append(_ground)
	elif _can_place():
		_place(_plan())


func _double_click() -> void:
	if _corners.size() >= StationHandles.FEWEST_CORNERS:
		_place(_plan_of_outline())
		_finish()


func _begin_drag() -> void:
	if _handles.hot:
		_handles.grab(pointer)
	elif _can_place() and _kind() != "pad":
		_dragged_from = _ground
		_line = {}


func _drag() -> void:
	if _handles.hot:
		_handles.drag(pointer, live)
	elif pointer.ground(terrain).is_finite():
		_ground = pointer.ground(terrain)


func _end_drag() -> void:
	if _handles.hot:
		live.commit(session.edits, terrain, "Edit Station")
	else:
		_click()


func _finish() -> bool:
	var had_corners := not _corners.is_empty()
	_corners.clear()
	return had_corners


func _can_place() -> bool:
	return _ground.is_finite() and _handles.hot == null and not _is_on_station and not erases


func _closes_outline() -> bool:
	return (
		_corners.size() >= StationHandles.FEWEST_CORNERS and (pointer.is_on(_corners[0]) or pointer.is_on(_corners[-1]))
	)


func _rail() -> Path3D:
	return NodeValues.rail_at(terrain, _line.get("index", -1))


## A click gives a round platform, which a line can cross in any direction. A drag gives a stop its length and its
## direction, and a lookout its radius.
func _plan() -> Plan:
	var plan := Plan.new()
	var dragged := (_ground - _dragged_from) * Vector3(1, 0, 1) if _dragged_from.is_finite() else Vector3.ZERO
	var length := snappedf(dragged.length(), StationHandles.STEP)
	plan.place.origin = _ground
	if _kind() == "lookout":
		plan.place.origin = _dragged_from if length else _ground
		plan.metadata = {"station_is_stop": false, "station_influence_radius": length if length else LOOKOUT_RADIUS}
		if terrain.station_size != Vector2.ZERO or terrain.station_outline:
			plan.metadata.station_size = Vector2.ZERO
		return plan
	if not terrain.station_is_stop:
		plan.metadata.station_is_stop = true
	if length:
		plan.place = Transform3D(StationHandles.facing(dragged), _ground.lerp(_dragged_from, 0.5))
		plan.metadata.station_size = Vector2(length, PLATFORM.y)
	elif _line:
		plan.place = Transform3D(StationHandles.facing(_line.direction), _line.point)
		plan.metadata.station_size = PLATFORM
	return plan


func _plan_of_outline() -> Plan:
	var plan := Plan.new()
	for corner: Vector3 in _corners:
		plan.place.origin += corner / _corners.size()
	var outline := PackedVector2Array()
	for corner: Vector3 in _corners:
		var local := corner - plan.place.origin
		outline.append(Vector2(local.x, local.z).snappedf(StationHandles.STEP))
	plan.metadata = {"station_is_stop": false, "station_outline": outline}
	return plan


## Returns the edge of a platform that has no outline, in its own space.
func _rim(plan: Plan) -> PackedVector3Array:
	var size: Vector2 = plan.metadata.get("station_size", terrain.station_size)
	var radius: float = plan.metadata.get("station_influence_radius", terrain.station_influence_radius)
	var rim := PackedVector3Array()
	for step: int in RING + 1:
		var way := Vector2.from_angle((step + 0.5) * TAU / RING)
		var point := way * radius if size == Vector2.ZERO else way.sign() * size / 2
		rim.append(Vector3(point.x, 0, point.y))
	return rim


func _place(plan: Plan) -> void:
	var station := Node3D.new()
	station.transform = terrain.global_transform.affine_inverse() * plan.place
	for name: String in plan.metadata:
		station.set_meta(name, plan.metadata[name])
	var edits := session.edits
	edits.history.create_action("Terrain: Place " + _kind().capitalize(), UndoRedo.MERGE_DISABLE, terrain)
	RouteEdits.record_listed(edits, terrain, "station_paths", station, _kind().capitalize())
	if _rail() and not _rail().has_meta("rail_beside") and not NodeValues.of(terrain, _rail(), "rail_line"):
		_record_stop(_rail(), station, plan.place.origin)
	edits.history.commit_action()
	_handles.station = station


## Makes a station that is about to be added one of a line's stops. It takes the place of an end that it covers.
func _record_stop(rail: Path3D, station: Node3D, at: Vector3) -> void:
	var route := Route.new(terrain, rail)
	route.waypoints.insert(LineHandles.place_in_order(terrain, rail, route, at), Route.Waypoint.new(at, station))
	var is_kept := func(waypoint: Route.Waypoint) -> bool:
		var apart := (waypoint.position - at) * Vector3(1, 0, 1)
		return waypoint.station or waypoint.anchor or apart.length() > PLATFORM.x * 0.75
	var kept := route.waypoints.filter(is_kept)
	if kept.size() > 1:
		route.waypoints.assign(kept)
	var new_path := NodePath("%s/%s" % [rail.get_path_to(terrain), station.name])
	var metadata := route.to_metadata(
		func(node: Node) -> NodePath: return new_path if node == station else rail.get_path_to(node)
	)
	session.edits.record(rail, "curve", route.to_curve(rail))
	for name: String in metadata:
		session.edits.record(rail, "metadata/" + name, metadata[name])
