@tool
extends RefCounted
## Makes, changes and removes the nodes of lines and stations, each as one entry in the history.

const Edits := preload("../changes/edits.gd")
const LiveEdit := preload("../changes/live_edit.gd")
const NodeValues := preload("../lines/node_values.gd")
const Route := preload("route.gd")


## Returns the new rail, which is a child of the terrain.
static func add_line(edits: Edits, terrain: TerrainGenerator, route: Route, metadata: Dictionary) -> Path3D:
	var rail := Path3D.new()
	rail.curve = route.to_curve(terrain)
	var all_metadata := metadata.merged(route.to_metadata(path_from_child.bind(terrain)))
	for name: String in all_metadata:
		rail.set_meta(name, all_metadata[name])
	var title := TerrainAuthoring._get_style_title(metadata.get("rail_style"))
	edits.history.create_action("Terrain: Lay Line", UndoRedo.MERGE_DISABLE, terrain)
	record_listed(edits, terrain, "rail_paths", rail, title if title else "Line")
	edits.history.commit_action()
	return rail


## Adds a new node to the terrain and to one of its lists, in the action that is open.
static func record_listed(edits: Edits, terrain: TerrainGenerator, list: String, node: Node, title: String) -> void:
	var name := title.validate_node_name()
	var count := 1
	while terrain.has_node(name):
		count += 1
		name = title.validate_node_name() + str(count)
	node.name = name
	edits.record_new_node(terrain, node)
	var paths: Array[NodePath] = terrain.get(list).duplicate()
	paths.append(NodePath(name))
	edits.record(terrain, list, paths)


## The path to a node from a child that the terrain is about to get.
static func path_from_child(node: Node, terrain: TerrainGenerator) -> NodePath:
	return NodePath("../%s" % terrain.get_path_to(node))


static func write(live: LiveEdit, rail: Path3D, route: Route) -> void:
	live.change(rail, "curve", route.to_curve(rail))
	var metadata := route.to_metadata(rail.get_path_to)
	for name: String in metadata:
		live.change(rail, "metadata/" + name, metadata[name])


static func remove_waypoint(edits: Edits, terrain: TerrainGenerator, rail: Path3D, index: int) -> void:
	var route := Route.new(terrain, rail)
	route.waypoints.remove_at(index)
	if route.waypoints.size() < 2:
		remove(edits, terrain, rail)
		return
	route.closed = route.closed and route.waypoints.size() > 2
	var live := LiveEdit.new()
	write(live, rail, route)
	live.commit(edits, terrain, "Remove Point")


## Takes a rail or a station off the terrain, and out of the lines that follow it. Its node is deleted too, unless it
## has children or a script, or comes from another scene.
static func remove(edits: Edits, terrain: TerrainGenerator, node: Node3D) -> void:
	var list := "rail_paths" if terrain.get_rail_index(node as Path3D) >= 0 else "station_paths"
	var live := LiveEdit.new()
	for index: int in terrain.rail_paths.size():
		var rail := NodeValues.rail_at(terrain, index)
		if rail and rail != node:
			_let_go(live, terrain, rail, node)
	var is_another := func(path: NodePath) -> bool: return terrain.get_node_or_null(path) != node
	var history := edits.history
	history.create_action("Terrain: Remove " + node.name, UndoRedo.MERGE_DISABLE, terrain)
	live.record(edits)
	edits.record(terrain, list, terrain.get(list).filter(is_another))
	if node.get_child_count() == 0 and node.get_script() == null and is_of_this_scene(node):
		edits.record_removal(node)
	history.commit_action()


static func is_of_this_scene(node: Node) -> bool:
	var root := EditorInterface.get_edited_scene_root()
	var saved: PackedScene = load(root.scene_file_path) if ResourceLoader.exists(root.scene_file_path) else null
	# A scene that inherits has its base as the instance of its root, and may not delete what that holds.
	var base := saved.get_state().get_node_instance(0) if saved else null
	var inherited := range(base.get_state().get_node_count()).map(base.get_state().get_node_path) if base else []
	return node.owner == root and NodePath("./%s" % root.get_path_to(node)) not in inherited


## Leaves a line where it is, without the stop or the anchor that is going.
static func _let_go(live: LiveEdit, terrain: TerrainGenerator, rail: Path3D, going: Node) -> void:
	var is_going := func(entry: Variant) -> bool: return NodeValues.node_at(terrain, rail, entry) == going
	if is_going.call(rail.get_meta("rail_beside", "")):
		live.change(rail, "curve", TerrainAuthoring._get_written_back(terrain, terrain.get_rail_index(rail), rail))
		live.change(rail, "metadata/rail_beside", null)
	elif (NodeValues.list(rail, "rail_stops") + NodeValues.list(rail, "rail_anchors")).any(is_going):
		var route := Route.new(terrain, rail)
		for waypoint: Route.Waypoint in route.waypoints:
			waypoint.station = null if waypoint.station == going else waypoint.station
			waypoint.anchor = null if waypoint.anchor == going else waypoint.anchor
		write(live, rail, route)
