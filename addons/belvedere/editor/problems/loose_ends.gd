@tool
extends RefCounted
## Finds built lines that stop on a bridge and lead nowhere. The solver has no fault with them, but a designer has.

const NodeValues := preload("../lines/node_values.gd")
const CODE := "ends_on_bridge"
const MESSAGE := 'Rail "%s" ends on a bridge, %.0f m up. Lead it on until it can come down, or join it to a line.'
## An end within this many metres of a junction leads on.
const JOINED := 15.0
## An end that is no higher than this many metres is a jetty or an abutment.
const LOW := 2.0


## Returns them in the form of the terrain's diagnostics. Each has the `end` of the line, which is 0 or -1, and the
## `reach`: about the metres that it needs to come down.
static func of(terrain: TerrainGenerator) -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	var junctions := terrain.get_rail_junctions()
	for index: int in terrain.rail_paths.size():
		var rail := NodeValues.rail_at(terrain, index)
		if rail == null or NodeValues.style_of(terrain, rail) == null:
			continue
		var spans := terrain.get_rail_spans(index)
		for end: int in [0, -1] if spans else []:
			if spans[end].kind == "bridge":
				found.append_array(_at_end(terrain, index, end, junctions))
	return found


static func _at_end(terrain: TerrainGenerator, index: int, end: int, junctions: Array) -> Array[Dictionary]:
	var profile := terrain.get_rail_profile(index)
	var points: PackedVector3Array = profile.points
	var place := terrain.to_global(points[end])
	var height: float = points[end].y - profile.land[end]
	var is_near := func(junction: Dictionary) -> bool: return junction.position.distance_to(place) < JOINED
	var is_loop := points[0].is_equal_approx(points[-1])
	var leaves_terrain := is_nan(terrain.get_height(place))
	if profile.rails[0] != index or height <= LOW or is_loop or leaves_terrain or junctions.any(is_near):
		return []
	var rail := NodeValues.rail_at(terrain, index)
	var problem := {"code": CODE, "severity": "warning", "title": "Ends in the air", "position": place, "end": end}
	problem.message = MESSAGE % [rail.name, height]
	problem.node = terrain.get_path_to(rail)
	problem.reach = height / maxf(profile.max_grade, 0.01)
	return [problem]
