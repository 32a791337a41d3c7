extends "res://tests/case.gd"


class Builder:
	extends Node3D
	var terrain
	var height_at_first_physics_frame = null

	func _ready():
		var station = Node3D.new()
		station.position.y = 77
		terrain.add_station(station)

	func _physics_process(_delta):
		if height_at_first_physics_frame == null:
			height_at_first_physics_frame = terrain.get_height(Vector3.ZERO)


func test_the_first_build_follows_ready_and_precedes_physics():
	var builder = Builder.new()
	builder.terrain = make_terrain({"generate_on_ready": true}, builder)
	stage.add_child(builder)
	await until(func(): return builder.height_at_first_physics_frame != null)
	equal(builder.height_at_first_physics_frame, 77.0)


func test_auto_regenerate_follows_a_parent_and_can_be_turned_off():
	var terrain = make_flat(129, {"auto_regenerate": true})
	var parent = Node3D.new()
	stage.add_child(parent)
	add_rail(terrain, [Vector3(-40, 1, 0), Vector3(40, 1, 0)], parent)
	terrain.generate()
	parent.position.y = 4
	tree.paused = true
	await until(func(): return height(terrain, 0, 0) == 5.0)
	tree.paused = false
	terrain.auto_regenerate = false
	parent.position.y = 9
	await frames(10)
	equal([height(terrain, 0, 0), terrain.is_generating()], [5.0, false])


func test_a_bad_setting_does_not_rebuild_for_ever():
	var terrain = make_flat(33, {"auto_regenerate": true, "cell_size": NAN})
	terrain.generate()
	var builds = []
	terrain.generated.connect(builds.append)
	await frames(10)
	equal([builds, terrain.is_generating()], [[], false])


func test_signals_say_what_changed():
	var terrain = make_flat(257)
	var station = add_station(terrain, Vector3(60, 5, 60))
	terrain.generate()
	var heard = {}
	terrain.progress.connect(func(fraction): heard.progress = fraction)
	terrain.generated.connect(func(box): heard.box = box)
	terrain.maps_changed.connect(func(names, region): heard.maps = [names, region])
	station.position.y = 9
	terrain.generate()
	equal(heard.progress, 1.0)
	check(heard.box.encloses(AABB(Vector3(30, 0, 30), Vector3(60, 9, 60))) and heard.box.size.x < 80)
	check("height" in heard.maps[0] and not "station_distance" in heard.maps[0])
	check(heard.maps[1].has_point(Vector2i(188, 188)) and heard.maps[1].size.x < 80)
	station.position.x += 1
	terrain.generate()
	check("station_distance" in heard.maps[0] and heard.maps[1] == Rect2i(0, 0, 257, 257))
	heard.clear()
	terrain.generate()
	equal(heard, {"progress": 1.0, "box": AABB()})


func test_a_stream_of_requests_shows_results_and_ends_on_the_newest():
	var terrain = make_terrain({"resolution": Vector2i(513, 513), "max_slope_degrees": 25.0})
	var builds = []
	terrain.generated.connect(builds.append)
	var request = func():
		terrain.seed += 1
		terrain.generate_async()
		return builds.size() >= 3
	await until(request)
	await settled(terrain)
	equal(terrain.get_map("height").get_data(), _heights_of_a_copy(terrain))


func _heights_of_a_copy(terrain):
	var copy = terrain.duplicate()
	stage.add_child(copy)
	copy.generate()
	return copy.get_map("height").get_data()


func test_a_cancelled_build_keeps_the_last_terrain():
	var terrain = make_terrain({"auto_regenerate": true})
	terrain.generate()
	terrain.resolution = Vector2i(4097, 4097)
	await until(terrain.is_generating)
	terrain.cancel_generation()
	await frames(10)
	equal([terrain.is_generating(), terrain.get_extent()], [false, Vector2(128, 128)])


func test_a_handler_may_query_set_and_generate_again():
	var terrain = make_terrain()
	var heights = []
	var handler = func(_box):
		heights.append(height(terrain, 0, 0))
		if heights.size() < 3:
			terrain.seed += 1
			terrain.generate()
	terrain.generated.connect(handler)
	terrain.generate_async()
	await until(func(): return heights.size() == 3)
	check(heights[0] != heights[1] and heights[1] != heights[2])


func test_builds_survive_being_freed_moved_and_restarted():
	var nodes = Performance.get_monitor(Performance.OBJECT_NODE_COUNT)
	var elsewhere = Node3D.new()
	stage.add_child(elsewhere)
	for turn in 100:
		var terrain = make_terrain({"seed": turn, "max_slope_degrees": 20.0, "collision_enabled": true})
		terrain.generate_async()
		await frames(turn % 4)
		if turn % 3 == 1:
			terrain.reparent(elsewhere)
			await settled(terrain)
		elif turn % 3 == 2:
			terrain.seed += 1
			terrain.generate_async()
			equal(terrain.generate(), OK)
		terrain.free()
	elsewhere.free()
	await frames()
	equal(Performance.get_monitor(Performance.OBJECT_NODE_COUNT), nodes)


func test_a_duplicate_has_its_own_ground_and_unique_layers_have_their_own_paint():
	var first = make_terrain()
	paint(make_painter(first), [Vector3.ZERO])
	first.generate()
	var second = first.duplicate()
	stage.add_child(second)
	equal(second.get_child_count(true), 0)
	second.control_layers = first.control_layers.duplicate()
	second.seed = 9
	paint(make_painter(second, {"biome_id": 2}), [Vector3(40, 0, 0)])
	add_station(second, Vector3(-40, 0, 0))
	for terrain in [first, second]:
		terrain.generate()
	equal([first, second].map(func(own): return own.get_biome_id(Vector3(40, 0, 0))), [0, 2])
	equal([second.get_biome_id(Vector3.ZERO), first.station_paths], [1, []])
	check(not first.get_chunks().any(func(chunk): return chunk in second.get_chunks()))


func test_a_scene_loaded_in_the_background_is_the_same_and_holds_nothing_generated():
	var terrain = make_terrain(
		{"resolution": Vector2i(1025, 1025), "generate_on_ready": true, "collision_enabled": true}
	)
	add_station(terrain, Vector3(0, 30, 0))
	add_rail(terrain, [Vector3(-300, 30, 0), Vector3(300, 35, 0)])
	var output = Path3D.new()
	stage.add_child(output, true)
	terrain.rail_output_path = terrain.get_path_to(output)
	paint(make_painter(terrain, {"brush_size": 60.0}), [Vector3.ZERO])
	terrain.control_layers.mask_layers = [
		make_texture(Vector2i(2, 2), Image.FORMAT_L8, func(x, _z): return Color(x, x, x))
	]
	var map = terrain.control_layers.get_control_maps().biome
	equal(ResourceSaver.save(map, "user://biome.res"), OK)
	map.take_over_path("user://biome.res")
	terrain.generate()
	var expected = fingerprint(terrain)
	var packed = PackedScene.new()
	for child in stage.get_children():
		child.owner = stage
	packed.pack(stage)
	ResourceSaver.save(packed, "user://level.tscn")
	check(FileAccess.get_file_as_bytes("user://level.tscn").size() < 4000)
	map.resource_path = ""

	ResourceLoader.load_threaded_request("user://level.tscn", "", true)
	await until(
		func(): return ResourceLoader.load_threaded_get_status("user://level.tscn") == ResourceLoader.THREAD_LOAD_LOADED
	)
	var level = ResourceLoader.load_threaded_get("user://level.tscn").instantiate()
	stage.add_child(level)
	await settled(level.get_child(0))
	equal(fingerprint(level.get_child(0)), expected)


func test_random_edits_undos_saves_and_frees_end_as_a_fresh_build():
	var soak = load("res://tests/soak.gd").new(tree, stage)
	await soak.run(400)
	var results = soak.both_results()
	equal([results[0], soak.failures], [results[1], []])
