@tool
extends RefCounted
## Turns what is under the mouse into a waypoint: a station, a place on another line, or the ground.

const NodeValues := preload("../lines/node_values.gd")
const Pointer := preload("../views/pointer.gd")
const Route := preload("route.gd")


## Whether a style has rails, so that its lines can only join at turnouts.
static func runs_on_rails(style: TerrainLineStyle) -> bool:
	var is_rail := func(section: TerrainLineSection) -> bool:
		return section != null and section.role == TerrainLineSection.ROLE_RAIL
	return style != null and style.sections.any(is_rail)


static func to_station(terrain: TerrainGenerator, pointer: Pointer) -> Route.Waypoint:
	var station := pointer.station(terrain)
	return Route.Waypoint.new(station.global_position, station) if station else null


## Returns a place on a line that one of a style can join, or null. Near an end of that line it is the end.
static func to_line(
	terrain: TerrainGenerator, pointer: Pointer, style: TerrainLineStyle, ignored: Path3D
) -> Route.Waypoint:
	var picked := pointer.line(terrain, terrain.get_rail_index(ignored))
	var other := NodeValues.rail_at(terrain, picked.get("index", -1))
	if other == null or runs_on_rails(NodeValues.style_of(terrain, other)) != runs_on_rails(style):
		return null
	var waypoint := Route.Waypoint.new(at_end_if_near(pointer, picked))
	waypoint.anchor = other
	waypoint.anchor_direction = picked.direction
	return waypoint


static func to_ground(terrain: TerrainGenerator, pointer: Pointer) -> Route.Waypoint:
	var ground := pointer.ground(terrain)
	return Route.Waypoint.new(ground) if ground.is_finite() else null


## `picked` is what Pointer.line gives.
static func at_end_if_near(pointer: Pointer, picked: Dictionary) -> Vector3:
	for end: Vector3 in picked.ends:
		if pointer.is_on(end) or end.distance_to(picked.point) < 4.0:
			return end
	return picked.point
