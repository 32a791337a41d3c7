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
	var own: Variant = rail.get_meta("rail_style") if rail.has_meta("rail_style") else null
	return own if own is TerrainLineStyle else terrain.rail_style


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
