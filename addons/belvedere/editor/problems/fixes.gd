@tool
extends RefCounted
## What can be done about each kind of problem with one click. Each fix is one step of the history.

const LiveEdit := preload("../changes/live_edit.gd")
const LooseEnds := preload("loose_ends.gd")
const NodeValues := preload("../lines/node_values.gd")
const PropEdits := preload("../changes/prop_edits.gd")
const Route := preload("../laying/route.gd")
const RouteEdits := preload("../laying/route_edits.gd")
const Selection := preload("../selection.gd")
const Session := preload("../session.gd")
const Waters := preload("../starting/waters.gd")
## The metres at which a line that had no tunnels or no bridges gets them.
const STRUCTURES: Dictionary[String, float] = {"rail_tunnel_depth": 12.0, "rail_bridge_height": 8.0}
## A lake is lowered to so many metres under the place where it spills.
const FREEBOARD := 0.05
## Stops are evened out to this share of the grade, less so many metres of level line, for the vertical curves.
const CLIMBING_SHARE := 0.85
const LEVEL_AT_STOPS := 60.0


## Returns the fixes by the titles of their buttons. `node` is the one that the problem is about.
static func of(session: Session, problem: Dictionary, node: Node) -> Dictionary[String, Callable]:
	var terrain := session.terrain
	var fixes: Dictionary[String, Callable] = {}
	var offer := func(title: String, values: Dictionary) -> void:
		fixes[title] = _change.bind(session, title, node, values)
	var remedy: Dictionary = problem.get("remedy", {})
	var is_rail := session.index_in("rail_paths", node) >= 0
	match problem.code:
		"grade_unreachable" when remedy:
			if NodeValues.list(node, "rail_stops").size() > 1:
				fixes["Even Out Its Stops"] = _even_out_stops.bind(session, node)
			offer.call("Allow a Grade of %.1f%%" % (remedy.rail_max_grade * 100.0), _as_metadata(remedy))
		"radius_unreachable" when remedy:
			offer.call("Allow a Radius of %d m" % remedy.rail_min_radius, _as_metadata(remedy))
		"rail_regraded", "rail_reshaped" when is_rail:
			fixes["Write the Solved Line Back"] = session.edits.write_back.bind(terrain, terrain.get_rail_index(node))
			if problem.code == "rail_regraded":
				offer.call("Follow the Land", {"metadata/rail_height_mode": TerrainGenerator.RAIL_HEIGHT_TERRAIN})
		"deep_earthworks" when is_rail and _missing_structures(terrain, node):
			offer.call("Allow Tunnels and Bridges", _as_metadata(_missing_structures(terrain, node)))
		"deep_earthworks", "river_uphill" when node is TerrainRiver:
			fixes["Trace It Again from Its Source"] = Waters.trace_again.bind(session.edits, terrain, node)
			if problem.code == "river_uphill":
				offer.call("Reverse It", {"curve": Waters.reversed(node.curve)})
		"constraint_conflict" when remedy:
			offer.call("Allow a Clearance of %.1f m" % remedy.rail_clearance, _as_metadata(remedy))
		"constraint_conflict" when is_rail and "rail_crossing" in problem.message:
			offer.call("Bridge Over", {"metadata/rail_crossing": TerrainGenerator.CROSSING_OVER})
			offer.call("Tunnel Under", {"metadata/rail_crossing": TerrainGenerator.CROSSING_UNDER})
		LooseEnds.CODE when is_rail:
			fixes["Lead It On to the Ground"] = _lead_on.bind(session, node, problem)
		"tunnel_in_open_air" when node.has_meta("rail_forced_spans"):
			offer.call("Remove Its Forced Spans", {"metadata/rail_forced_spans": null})
		"stop_unserved":
			offer.call("Make It a Lookout", {"metadata/station_is_stop": false})
		"station_off_ground" when is_finite(terrain.get_natural_height(node.global_position)):
			var grounded: Vector3 = node.global_position
			grounded.y = terrain.get_natural_height(grounded)
			offer.call("Set It on the Ground", {"global_position": grounded})
		"under_water" when session.index_in("station_paths", node) >= 0:
			offer.call("Keep It Dry", {"metadata/station_height_mode": TerrainGenerator.STATION_HEIGHT_TERRAIN})
		"lake_spills" when node is TerrainLake:
			if problem.position.y - FREEBOARD > terrain.get_natural_height(node.global_position):
				var lowered := Vector3(node.global_position.x, problem.position.y - FREEBOARD, node.global_position.z)
				offer.call("Lower It to the Rim", {"global_position": lowered})
			offer.call("Dig It a Basin", {"outline": Waters.shore(Waters.LAKE_RADIUS, 0), "outline_smoothing": 1.0})
		"missing_node" when _without_broken_paths(terrain):
			var title := "Remove the Broken Paths"
			fixes[title] = _change.bind(session, title, terrain, _without_broken_paths(terrain))
		"erosion_stale":
			fixes["Erode Again..."] = _erode_again.bind(session)
		"bad_impostor" when node is TerrainScatter:
			fixes["Bake Its Impostors"] = _bake_impostors.bind(session, node)
	if node != terrain:
		fixes["Select " + node.name] = Selection.open.bind(node)
	return fixes


static func _change(session: Session, title: String, node: Node, values: Dictionary) -> void:
	session.edits.history.create_action("Terrain: " + title, UndoRedo.MERGE_DISABLE, session.terrain)
	for property: String in values:
		session.edits.record(node, property, values[property])
	session.edits.history.commit_action()


## Raises and lowers a line's stops until its grade can join them. Each goes midway between the highest heights that
## need no fill and the lowest that need no cut, which moves the furthest one least.
static func _even_out_stops(session: Session, rail: Path3D) -> void:
	var terrain := session.terrain
	var grade: float = NodeValues.of(terrain, rail, "rail_max_grade") * CLIMBING_SHARE
	var offsets := NodeValues.stop_offsets(terrain, rail)
	session.edits.history.create_action("Terrain: Even Out Stops", UndoRedo.MERGE_DISABLE, terrain)
	for stop: Node3D in offsets:
		var lowest := INF
		var highest := -INF
		for other: Node3D in offsets:
			var rise := maxf(absf(offsets[stop] - offsets[other]) - LEVEL_AT_STOPS, 0.0) * grade
			lowest = minf(lowest, other.global_position.y + rise)
			highest = maxf(highest, other.global_position.y - rise)
		var place := stop.global_position
		session.edits.record(stop, "global_position", Vector3(place.x, (lowest + highest) / 2.0, place.z))
	session.edits.history.commit_action()


## Adds a point straight ahead of a line's loose end, far enough on for it to come down.
static func _lead_on(session: Session, rail: Path3D, problem: Dictionary) -> void:
	var terrain := session.terrain
	var points: PackedVector3Array = terrain.get_rail_profile(terrain.get_rail_index(rail)).points
	var outward := points[problem.end] - points[1 if problem.end == 0 else -2]
	var ahead := (outward * Vector3(1, 0, 1)).normalized() * (float(problem.reach) / CLIMBING_SHARE + LEVEL_AT_STOPS)
	var route := Route.new(terrain, rail)
	var waypoint := Route.Waypoint.new(terrain.to_global(points[problem.end] + ahead))
	route.waypoints.insert(0 if problem.end == 0 else route.waypoints.size(), waypoint)
	var live := LiveEdit.new()
	RouteEdits.write(live, rail, route)
	live.commit(session.edits, terrain, "Lead Line On")


static func _as_metadata(values: Dictionary) -> Dictionary:
	var metadata := {}
	for name: String in values:
		metadata["metadata/" + name] = values[name]
	return metadata


static func _missing_structures(terrain: TerrainGenerator, rail: Node) -> Dictionary:
	var missing := {}
	for property: String in STRUCTURES:
		if not NodeValues.of(terrain, rail, property):
			missing[property] = STRUCTURES[property]
	return missing


## Returns each of the terrain's lists that has a path to nothing, without those paths.
static func _without_broken_paths(terrain: TerrainGenerator) -> Dictionary:
	var mended := {}
	for property: String in ["rail_paths", "station_paths"]:
		var kind := "Path3D" if property == "rail_paths" else "Node3D"
		var is_sound := func(path: NodePath) -> bool:
			return not path.is_empty() and terrain.has_node(path) and terrain.get_node(path).is_class(kind)
		if not terrain.get(property).all(is_sound):
			mended[property] = terrain.get(property).filter(is_sound)
	return mended


static func _erode_again(session: Session) -> void:
	var stale := session.terrain.edit_layers.filter(session.terrain.is_erosion_stale)
	if stale:
		session.erosion_requested.emit(stale[0])


static func _bake_impostors(session: Session, scatter: TerrainScatter) -> void:
	for item: TerrainScatterItem in scatter.items.filter(is_instance_valid):
		if item.impostor:
			PropEdits.bake_impostor(session.edits, session.terrain, item)
