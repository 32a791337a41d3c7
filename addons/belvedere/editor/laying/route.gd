@tool
extends RefCounted
## A line as the Line tool sees it: its points and its stops in one order, read from a Path3D and written back to it.

const NodeValues := preload("../lines/node_values.gd")
## A road leaves another along it only at an angle whose cosine is above this. A railway always does.
const ALONG := 0.87
## The length of the handle that sets the way at an end, in metres.
const HEADING_HANDLE := 5.0

var waypoints: Array[Waypoint] = []
var closed := false
## Whether its points are only the two ends of a track that follows another.
var is_parallel := false


## Everything is in world space.
class Waypoint:
	var position: Vector3
	var handle_in: Vector3
	var handle_out: Vector3
	var tilt: float
	## With one, it is a stop, and the curve has no point for it.
	var station: Node3D
	## The line that it is kept on if it is an end, and the way that this runs there, if it has just been put there.
	var anchor: Path3D
	var anchor_direction: Vector3

	func _init(at: Vector3, stop: Node3D = null) -> void:
		position = at
		station = stop


## With no rail it is empty.
func _init(terrain: TerrainGenerator = null, rail: Path3D = null) -> void:
	if rail == null:
		return
	var curve := rail.curve if rail.curve else Curve3D.new()
	closed = curve.closed
	is_parallel = rail.has_meta("rail_beside")
	for index: int in curve.point_count:
		var waypoint := Waypoint.new(rail.to_global(curve.get_point_position(index)))
		waypoint.handle_in = rail.global_basis * curve.get_point_in(index)
		waypoint.handle_out = rail.global_basis * curve.get_point_out(index)
		waypoint.tilt = curve.get_point_tilt(index)
		waypoints.append(waypoint)
	var anchors := NodeValues.list(rail, "rail_anchors")
	for end: int in mini(anchors.size(), 2) if waypoints else 0:
		var anchor := NodeValues.node_at(terrain, rail, anchors[end]) as Path3D
		waypoints[-end].anchor = anchor if anchor else waypoints[-end].anchor
	_add_stops(terrain, rail)
	_move_to_anchors(terrain, rail)


func positions() -> PackedVector3Array:
	return PackedVector3Array(waypoints.map(func(waypoint: Waypoint) -> Vector3: return waypoint.position))


func is_end(index: int) -> bool:
	return not closed and (index == 0 or index == waypoints.size() - 1)


## Makes each end that has just been put on a line leave along that line, if it should.
func aim_ends(runs_on_rails: bool) -> void:
	for end: int in 2 if waypoints.size() > 1 else 0:
		var waypoint := waypoints[-end]
		if waypoint.anchor_direction == Vector3.ZERO:
			continue
		var inward := (waypoints[1 if end == 0 else -2].position - waypoint.position) * Vector3(1, 0, 1)
		var cosine := inward.normalized().dot(waypoint.anchor_direction)
		var outward := waypoint.anchor_direction * (HEADING_HANDLE if cosine < 0.0 else -HEADING_HANDLE)
		var handle := outward if runs_on_rails or absf(cosine) > ALONG else Vector3.ZERO
		waypoint.handle_in = handle if end == 0 else Vector3.ZERO
		waypoint.handle_out = handle if end == 1 else Vector3.ZERO


## Returns its curve as a node sees it.
func to_curve(holder: Node3D) -> Curve3D:
	var curve := Curve3D.new()
	var to_local := holder.global_transform.affine_inverse()
	for waypoint: Waypoint in waypoints:
		if waypoint.station == null:
			var at := to_local * waypoint.position
			curve.add_point(at, to_local.basis * waypoint.handle_in, to_local.basis * waypoint.handle_out)
			curve.set_point_tilt(curve.point_count - 1, waypoint.tilt)
	curve.closed = closed
	return curve


## Returns its metadata by name, with null for what it has none of. `path_to` gives the path to a node.
func to_metadata(path_to: Callable) -> Dictionary[String, Variant]:
	var stops: Array[NodePath] = []
	var gaps := PackedInt32Array([0])
	for waypoint: Waypoint in waypoints:
		if waypoint.station:
			stops.append(path_to.call(waypoint.station))
			gaps.append(0)
		else:
			gaps[-1] += 1
	var anchors: Array[NodePath] = []
	for waypoint: Waypoint in [waypoints[0], waypoints[-1]]:
		anchors.append(path_to.call(waypoint.anchor) if waypoint.anchor and not closed else NodePath())
	var metadata: Dictionary[String, Variant] = {"rail_stops": null, "rail_stop_gaps": null, "rail_anchors": null}
	if stops:
		metadata.merge({"rail_stops": stops, "rail_stop_gaps": gaps}, true)
	if anchors[0] or anchors[1]:
		metadata.rail_anchors = anchors
	return metadata


func _add_stops(terrain: TerrainGenerator, rail: Path3D) -> void:
	var stops: Array[Waypoint] = []
	var places := PackedVector3Array()
	for entry: Variant in NodeValues.list(rail, "rail_stops"):
		var station := NodeValues.node_at(terrain, rail, entry) as Node3D
		if station:
			stops.append(Waypoint.new(station.global_position, station))
			places.append(station.global_position)
	var gaps: PackedInt32Array = type_convert(rail.get_meta("rail_stop_gaps", []), TYPE_PACKED_INT32_ARRAY)
	var points_before := TerrainAuthoring._order_stops(positions(), places, gaps, closed)
	for index: int in stops.size():
		waypoints.insert(points_before[index] + index, stops[index])


## An end that follows another line is where that has taken it, and not where it was clicked.
func _move_to_anchors(terrain: TerrainGenerator, rail: Path3D) -> void:
	var found := TerrainAuthoring._find_on_line(terrain, terrain.get_rail_index(rail), positions())
	for index: int in found.size():
		if waypoints[index].anchor or is_parallel:
			waypoints[index].position = found[index].point
