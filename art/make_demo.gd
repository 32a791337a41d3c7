extends SceneTree
## Makes the demo's scene: the Alpine preset, with what a level designer would add to it by hand.

const Daylight := preload("res://addons/belvedere/editor/starting/daylight.gd")
const Preset := preload("res://addons/belvedere/editor/starting/preset.gd")
const FOLDER := "res://addons/belvedere/demo"
const STYLES := "res://addons/belvedere/styles"
const EYE := Vector3(322, 49, 114)
const TARGET := Vector3(150, 38, -26)
## Metres along the railway. It is on the viaduct there.
const TRAIN_START := 632.0
## These hold the line level, high over the valley.
const VIADUCT_PINS: Array[Vector3] = [
	Vector3(295, 22, -150), Vector3(290, 22, -70), Vector3(278, 22, 10), Vector3(262, 22, 70), Vector3(235, 22, 115)
]
## It is lower than the preset's. From afar a pine loses its trunk, and on the skyline its crown would hang in the air.
const TREE_LINE := 168.0
const HELP := "WASD, Q, E: fly    Right button: look    C: ride the train    V: overlays"

var _root := Node3D.new()
var _terrain := TerrainGenerator.new()


func _initialize() -> void:
	_root.name = "Demo"
	_root.set_script(load(FOLDER.path_join("demo.gd")))
	_add(_root, _terrain, "Terrain")
	Preset.new("Alpine", Preset.KINDS.Alpine.seed).give_to(_terrain)
	_terrain.lod_detail = 2.0
	_terrain.get_node("Conifers").rules[0].max_value = TREE_LINE
	_lay_railway()
	_lay_roads()
	_place_lookout()
	_build_village()
	_add_viewer()
	for node: Node in _root.find_children("*", "", true, false):
		node.owner = node.owner if node.owner else _root
	var packed := PackedScene.new()
	packed.pack(_root)
	_root.free()
	quit(ResourceSaver.save(packed, FOLDER.path_join("demo.tscn")))


func _lay_railway() -> void:
	var stops: Array[NodePath] = [
		_add_stop("Highcross", Vector3(560, 24, -420), 30.0),
		_add_stop("Millbrook", Vector3(-215, 5, 185), 22.0),
		_add_stop("Westend", Vector3(-800, 5, 335), 0.0),
	]
	var waypoints: Array[Vector2] = [
		Vector2(375, -295), Vector2(295, -150), Vector2(278, 10), Vector2(190, 150), Vector2(0, 140), Vector2(-500, 275)
	]
	var railway := _add_line("Railway", "railway", waypoints)
	railway.set_meta("rail_stops", stops)
	railway.set_meta("rail_min_radius", 110.0)
	railway.set_meta("rail_height_pins", PackedVector3Array(VIADUCT_PINS))
	var track := _add(_root, Path3D.new(), "Track")
	_terrain.rail_output_path = ^"../Track"
	var train := _add(track, Node.new(), "Train", "train.gd")
	train.set("terrain", _terrain)
	train.set("offset", TRAIN_START)


func _lay_roads() -> void:
	var over_the_line: Array[Vector2] = [
		Vector2(-235, 420),
		Vector2(-255, 320),
		Vector2(-345, 262),
		Vector2(-375, 200),
		Vector2(-330, 95),
		Vector2(-150, -30)
	]
	_add_line("BridgeRoad", "road", over_the_line).set_meta("rail_crossing", TerrainGenerator.CROSSING_OVER)
	var round_the_lake: Array[Vector2] = [
		Vector2(-150, -30), Vector2(0, -122), Vector2(130, -115), Vector2(210, -55), Vector2(226, 0)
	]
	_add_line("LakeRoad", "road", round_the_lake)
	var under_the_viaduct: Array[Vector2] = [
		Vector2(226, 0), Vector2(238, 28), Vector2(300, 55), Vector2(440, 130), Vector2(520, 480)
	]
	_add_line("ValleyRoad", "road", under_the_viaduct)


func _place_lookout() -> void:
	var lookout := _add_pad("Lookout", Vector3(-358, 56, -48), 7.0, "lookout")
	lookout.rotation_degrees.y = -100.0
	lookout.set_meta("station_blend_distance", 3.0)


func _build_village() -> void:
	var church := _add_pad("Church", Vector3(178, 2.5, -2), 13.0, "church")
	church.rotation_degrees.y = 35.0
	church.add_to_group("village", true)
	_terrain.get_node("Millbrook").add_to_group("village", true)
	var village := TerrainScatter.new()
	for model: String in ["chalet", "farmhouse", "barn"]:
		var item := TerrainScatterItem.new()
		item.scene = _model(model)
		item.radius = 6.0
		village.items.append(item)
	village.rules = [
		_rule("station_distance:village", 26.0, 125.0),
		_rule("open_rail_distance", 14.0, 58.0),
		_rule("rail_distance:style_railway", 26.0, INF),
		_rule("water_distance", 13.0, INF),
		_rule("slope", 0.0, 10.0),
	]
	village.density = 0.003
	village.min_spacing = 17.0
	village.scale_range = Vector2.ONE
	village.view_distance = 0.0
	village.collision_enabled = true
	for plants: TerrainScatter in _terrain.find_children("*", "TerrainScatter", false, false):
		if plants.collision_enabled:
			plants.rules.append(_rule("station_distance", 40.0, INF))
			plants.avoid_paths.append(^"../Village")
			plants.avoid_distance = maxf(plants.avoid_distance, 3.0)
	_add(_terrain, village, "Village")


func _add_viewer() -> void:
	var camera: Camera3D = _add(_root, Camera3D.new(), "Camera", "camera.gd")
	camera.transform = Transform3D(Basis.looking_at(TARGET - EYE), EYE)
	camera.fov = 52.0
	camera.near = 0.5
	camera.far = 15000.0
	camera.set("terrain", _terrain)
	camera.set("train", _root.get_node("Track/Train"))
	var sun: DirectionalLight3D = _add(_root, Daylight.sun(), "Sun")
	sun.rotation_degrees = Vector3(-35, 4, 0)
	_add(_root, Daylight.sky(), "Sky")
	var help: Label = _add(_root, Label.new(), "Help")
	help.text = HELP
	help.position = Vector2(12, 8)
	help.add_theme_color_override("font_outline_color", Color(0, 0, 0, 0.6))
	help.add_theme_constant_override("outline_size", 4)


## Returns its path from a line.
func _add_stop(title: String, place: Vector3, degrees: float) -> NodePath:
	var station := _add_station(title, place, "station")
	station.rotation_degrees.y = degrees
	station.set_meta("station_size", Vector2(56, 30))
	return NodePath("../" + title)


func _add_pad(title: String, place: Vector3, radius: float, model: String) -> Node3D:
	var pad := _add_station(title, place, model)
	pad.set_meta("station_is_stop", false)
	pad.set_meta("station_influence_radius", radius)
	return pad


func _add_station(title: String, place: Vector3, model: String) -> Node3D:
	var station: Node3D = _add(_terrain, Node3D.new(), title)
	station.position = place
	station.add_child(_model(model).instantiate())
	_terrain.station_paths = _terrain.station_paths + [NodePath(title)]
	return station


func _add_line(title: String, style: String, waypoints: Array[Vector2]) -> Path3D:
	var line: Path3D = _add(_terrain, Path3D.new(), title)
	line.curve = Curve3D.new()
	for waypoint: Vector2 in waypoints:
		line.curve.add_point(Vector3(waypoint.x, 10, waypoint.y))
	line.set_meta("rail_style", load(STYLES.path_join(style + ".tres")))
	_terrain.rail_paths = _terrain.rail_paths + [NodePath(title)]
	return line


func _add(parent: Node, node: Node, title: String, script: String = "") -> Node:
	node.name = title
	if script:
		node.set_script(load(FOLDER.path_join(script)))
	parent.add_child(node)
	return node


func _model(title: String) -> PackedScene:
	return load(FOLDER.path_join("models/%s.tscn" % title))


func _rule(map: String, least: float, most: float) -> TerrainScatterRule:
	var rule := TerrainScatterRule.new()
	rule.map = map
	rule.min_value = least
	rule.max_value = most
	return rule
