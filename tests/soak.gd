extends "res://tests/case.gd"
## Random strokes, lines, water, landforms, undos, saves and frees on one level.
## Its builds are both blocking and in the background.

## A game keeps only so much history.
const HISTORY = 30
const STYLES = ["railway", "road", "trail"]
const MOST_FEATURES = 5

var terrain
var random = RandomNumberGenerator.new()
var done = []
var undone = []


func _init(own_tree, own_stage):
	tree = own_tree
	stage = own_stage
	random.seed = 1
	var layers = configured(TerrainControlLayers.new(), {"resolution": Vector2i(128, 128)})
	layers.textures = [TerrainTexture.new(), TerrainTexture.new()]
	layers.channels = [configured(TerrainChannel.new(), {"resource_name": "zone"})]
	var own = {"control_layers": layers, "collision_enabled": true, "auto_regenerate": true, "max_height": 40.0}
	terrain = make_terrain(own.merged({"rail_tunnel_depth": 9.0, "rail_bridge_height": 6.0}))
	terrain.add_child(TerrainScatter.new(), true)
	terrain.add_child(TerrainControlPainter.new(), true)


func run(steps):
	var actions = [_stroke, _stroke, _stroke, _stroke, _undo, _undo, _redo, _move, _move, _set_one, _add_or_free, _rare]
	actions += [_add_or_free_feature, _change_feature, _change_line]
	for step in steps:
		actions[random.randi() % actions.size()].call()
		match random.randi() % 4:
			0:
				equal(terrain.generate(), OK)
			1:
				await frames(1)


## The maps, the triangles and the props, of the level as it stands and of a copy that is built from nothing.
func both_results():
	var copy = terrain.duplicate(Node.DUPLICATE_GROUPS)
	stage.add_child(copy)
	var results = [terrain, copy].map(
		func(own):
			own.generate()
			own.get_node("TerrainScatter").scatter()
			var drawn = own.get_chunks().map(func(chunk): return hash(chunk.mesh.surface_get_arrays(0)))
			drawn.sort()
			var bodies = own.find_children("*", "StaticBody3D", true, false).size()
			var water = hash(own.get_map("water_depth").get_data())
			var spans = hash(range(own.rail_paths.size()).map(own.get_rail_spans))
			return [
				fingerprint(own),
				hash(drawn),
				water,
				spans,
				bodies,
				hash(own.get_node("TerrainScatter").get_placements())
			]
	)
	copy.free()
	return results


func _place():
	return Vector3(random.randf_range(-70, 70), random.randf_range(5, 35), random.randf_range(-70, 70))


func _stroke():
	var painter = terrain.get_node("TerrainControlPainter")
	painter.mode = random.randi_range(0, TerrainControlPainter.MODE_HOLE)
	configured(painter, {"invert": random.randf() < 0.4, "brush_size": random.randf_range(1, 8)})
	configured(painter, {"mask_index": random.randi() % 3, "texture_index": random.randi() % 2})
	var from = _place()
	var stroke = paint(painter, [from, from.move_toward(_place(), 12.0)])
	done = done.slice(-HISTORY) + [stroke]
	undone.clear()


func _undo():
	if done:
		undone.append(done.pop_back())
		undone[-1].undo()


func _redo():
	if undone:
		done.append(undone.pop_back())
		done[-1].redo()


func _nodes():
	return (terrain.rail_paths + terrain.station_paths).map(terrain.get_node)


func _move():
	var nodes = _nodes()
	if nodes:
		var node = nodes[random.randi() % nodes.size()]
		if node is Path3D:
			node.curve.set_point_position(random.randi() % 3, _place())
		else:
			node.position = _place()


func _set_one():
	var values = {
		"seed": [0, 1, 2], "max_slope_degrees": [90, 90, 35], "height_step": [0, 0, 2], "lod_detail": [1, 1, 2]
	}
	values.merge({"cell_size": [1, 1, 1.3], "collision_enabled": [true, true, false], "rail_height_mode": [0, 0, 1]})
	values.merge({"sea_enabled": [false, false, true], "sea_level": [8, 12, 15], "horizon_distance": [0, 0, 400]})
	var name = values.keys()[random.randi() % values.size()]
	terrain.set(name, values[name][random.randi() % 3])


func _add_or_free():
	var nodes = _nodes()
	if random.randi() % 5 < nodes.size():
		var node = nodes[random.randi() % nodes.size()]
		terrain.remove_station(node)
		if node is Path3D:
			terrain.remove_rail(node)
		node.free()
	elif random.randf() < 0.5:
		terrain.add_rail(configured(Path3D.new(), {"curve": make_curve([_place(), _place(), _place()])}))
	else:
		terrain.add_station(configured(Node3D.new(), {"position": _place()}))


func _one_of(choices):
	return choices[random.randi() % choices.size()]


func _change_line():
	if terrain.rail_paths.is_empty():
		return
	var rail = terrain.get_node(_one_of(terrain.rail_paths))
	var values = {
		"rail_style": STYLES.map(func(name): return load("res://addons/belvedere/styles/%s.tres" % name)) + [null],
		"rail_min_radius": [null, 12.0, 30.0],
		"rail_crossing": [null, 1, 2, 3, 4],
		"rail_design_speed": [null, 60.0],
		"rail_stops": [null, terrain.station_paths.slice(0, 2)],
	}
	var name = _one_of(values.keys())
	rail.set_meta(name, _one_of(values[name]))


func _features():
	var is_feature = func(child): return child is TerrainRiver or child is TerrainLake or child is TerrainLandform
	return terrain.get_children().filter(is_feature)


func _add_or_free_feature():
	if random.randi() % MOST_FEATURES < _features().size():
		_one_of(_features()).free()
		return
	var shore = PackedVector2Array([Vector2(-12, -9), Vector2(14, -7), Vector2(2, 15)])
	var kinds = [
		["TerrainRiver", {"curve": make_curve([_place(), _place(), _place()]), "width": random.randf_range(3, 9)}],
		["TerrainLake", {"position": _place(), "outline": _one_of([shore, PackedVector2Array()])}],
		["TerrainLandform", {"position": _place(), "radius": 25.0, "height": 12.0, "kind": random.randi() % 4}],
	]
	var kind = _one_of(kinds)
	terrain.add_child(configured(ClassDB.instantiate(kind[0]), kind[1]), true)


func _change_feature():
	if _features().is_empty():
		return
	var feature = _one_of(_features())
	if random.randf() < 0.2:
		feature.visible = not feature.visible
	elif feature is TerrainRiver:
		feature.curve.set_point_position(random.randi() % 3, _place())
	else:
		feature.position = _place()


## Saves the level, frees it in the middle of a build, and goes on with what was saved.
func _rare():
	if random.randf() > 0.25:
		return
	var before = both_results()
	equal(before[0], before[1], "against a fresh build")
	for child in terrain.get_children():
		child.owner = terrain
	var packed = PackedScene.new()
	packed.pack(terrain)
	equal(ResourceSaver.save(packed, "user://soak.scn"), OK)
	terrain.seed += 1
	terrain.generate_async()
	terrain.free()
	done.clear()
	undone.clear()
	terrain = ResourceLoader.load("user://soak.scn", "", ResourceLoader.CACHE_MODE_IGNORE_DEEP).instantiate()
	stage.add_child(terrain)
	terrain.generate()
	equal(fingerprint(terrain), before[0][0], "after loading")
