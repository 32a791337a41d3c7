@tool
extends RefCounted
## The values that hold for one rail or station: its metadata, then its style's, and then the terrain's.


static func of(terrain: TerrainGenerator, node: Node, property: String) -> Variant:
	return node.get_meta(property) if node.has_meta(property) else inherited(terrain, node, property)


## What it would have with no metadata of that name.
static func inherited(terrain: TerrainGenerator, node: Node, property: String) -> Variant:
	var style := style_of(terrain, node) if property.begins_with("rail_") else null
	return style.get(property) if style and style.get(property) != null else terrain.get(property)


static func style_of(terrain: TerrainGenerator, rail: Node) -> TerrainLineStyle:
	var chosen: Variant = rail.get_meta("rail_style") if rail.has_meta("rail_style") else null
	return chosen if chosen is TerrainLineStyle else terrain.rail_style


## Returns the node that a path in a rail's metadata leads to, from the rail or from the terrain, or null.
static func node_at(terrain: TerrainGenerator, rail: Node, entry: Variant) -> Node:
	var path := NodePath(entry) if entry is NodePath or entry is String else NodePath()
	if path.is_empty():
		return null
	return rail.get_node(path) if rail.has_node(path) else terrain.get_node_or_null(path)


## Returns the entries of a rail's metadata that should be an array.
static func list(rail: Node, name: StringName) -> Array:
	var stored: Variant = rail.get_meta(name, [])
	return stored if stored is Array else []


## Returns the rail in a place of the terrain's list, or null.
static func rail_at(terrain: TerrainGenerator, index: int) -> Path3D:
	var is_listed := index >= 0 and index < terrain.rail_paths.size()
	return terrain.get_node_or_null(terrain.rail_paths[index]) as Path3D if is_listed else null


## Returns the metres along a rail's solved line of each station in its `rail_stops`.
static func stop_offsets(terrain: TerrainGenerator, rail: Path3D) -> Dictionary[Node3D, float]:
	var offsets: Dictionary[Node3D, float] = {}
	var entries := list(rail, "rail_stops") if rail else []
	var line := terrain.get_rail_curve(terrain.get_rail_index(rail)) if entries else null
	for entry: Variant in entries if line else []:
		var stop := node_at(terrain, rail, entry) as Node3D
		if stop:
			offsets[stop] = line.get_closest_offset(terrain.to_local(stop.global_position))
	return offsets
