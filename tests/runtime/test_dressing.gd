extends "res://tests/case.gd"


func drawn(scatter):
	var origins = []
	for node in scatter.find_children("*", "MultiMeshInstance3D", true, false):
		var buffer = node.multimesh.buffer
		for i in range(0, buffer.size(), 12):
			origins.append(node.to_global(Vector3(buffer[i + 3], buffer[i + 7], buffer[i + 11])))
	return origins


func origins(scatter):
	return scatter.get_placements().map(func(placement): return placement.origin)


func test_props_follow_a_rail_and_strokes_and_their_undo():
	var terrain = make_terrain({"position": Vector3(500, 3, 0)})
	var rail = add_rail(terrain, [Vector3(400, 30, 0), Vector3(600, 30, 0)])
	var scatter = add_scatter(terrain, {"density": 0.05}, [{"map": "rail_distance", "min_value": 12.0}])
	equal(scatter.scatter(), OK)
	var first = origins(scatter)
	var stroke = paint(make_painter(terrain, {"mode": TerrainControlPainter.MODE_RAISE}), [Vector3(500, 0, -40)])
	rail.position.z = 30
	terrain.generate()
	check(scatter.get_count() > 500 and drawn(scatter) == origins(scatter))
	for origin in origins(scatter):
		check(abs(origin.z - 30) >= 12.0 and abs(terrain.get_height(origin) - origin.y) < 0.001)
	stroke.undo()
	rail.position.z = 0
	terrain.generate()
	check(origins(scatter) == first)


func test_channels_are_painted_queried_and_used_by_rules():
	var terrain = make_flat()
	terrain.control_layers = TerrainControlLayers.new()
	var channel = TerrainChannel.new()
	channel.resource_name = "build"
	terrain.control_layers.channels = [channel]
	var painter = make_painter(
		terrain, {"mode": TerrainControlPainter.MODE_CHANNEL, "channel_value": 40000, "brush_opacity": 0.1}
	)
	check(painter.begin_stroke() != OK and "255" in painter.get_refusal())
	channel.bits = 16
	var stroke = paint(painter, [Vector3.ZERO])
	var scatter = add_scatter(terrain, {"density": 0.5}, [{"map": "channel:build", "ids": [7, 40000]}])
	scatter.scatter()
	equal([15, 17].map(func(x): return terrain.get_channel("build", Vector3(x, 0, 0))), [40000, 0])
	check(
		Array(terrain.get_map("channel:build").get_data().to_float32_array()).all(func(v): return v in [0.0, 40000.0])
	)
	near(scatter.get_count(), 0.5 * PI * 256, 40)
	stroke.undo()
	terrain.generate()
	equal(scatter.get_count(), 0)


func test_bad_input_is_a_diagnostic():
	var terrain = make_flat(1025)
	var unknown = add_scatter(terrain, {}, [{"map": "moisture"}])
	var dense = add_scatter(terrain, {"density": 900.0})
	var many = add_scatter(terrain, {"density": 2.0})
	for case in [[unknown, "moisture"], [dense, "1000000"], [many, "1000000"]]:
		equal([case[0].scatter(), case[0].get_count()], [ERR_INVALID_PARAMETER, 0])
		check(case[1] in case[0].get_diagnostics()[0].message)
	var gap = add_scatter(terrain)
	gap.items.append(TerrainScatterItem.new())
	check(gap.scatter() == OK and gap.get_count() > 9000 and "items[1]" in gap.get_diagnostics()[0].message)
	var bare = add_scatter(terrain, {"items": []})
	check(bare.scatter() == OK and bare.get_placements().size() > 9000 and drawn(bare).is_empty())


func test_grass_exists_only_around_the_viewer_and_is_the_same_on_return():
	var terrain = make_flat(1025)
	var camera = Camera3D.new()
	stage.add_child(camera)
	var grass = add_scatter(terrain, {"density": 4.0, "near_viewer_only": true, "view_distance": 20.0})
	grass.scatter()
	var first = origins(grass)
	check(first.size() > 5000 and first.all(func(origin): return origin.length() < 70))
	camera.position.x = 400
	await until(func(): return grass.get_count() > 0 and origins(grass).all(func(origin): return origin.x > 300))
	camera.position.x = 0
	await until(func(): return origins(grass) == first)


func test_a_prop_is_promoted_and_adopted_again_and_the_scene_stays_small():
	var terrain = make_terrain({"resolution": Vector2i(1025, 1025)})
	var scatter = add_scatter(terrain, {"density": 0.029})
	scatter.scatter()
	var count = scatter.get_count()
	var placement = scatter.get_placements()[77]
	var node = scatter.promote(scatter.find_placement(placement.origin))
	equal([count > 30000, scatter.get_count(), node.transform], [true, count - 1, placement])
	stage.add_child(node)
	node.position += Vector3(0, 2, 0)
	equal(scatter.adopt(node), OK)
	node.free()
	terrain.seed = 4
	terrain.generate()
	var adopted = origins(scatter).filter(
		func(origin): return origin.x == placement.origin.x and origin.z == placement.origin.z
	)
	near(adopted[0].y, terrain.get_height(placement.origin) + 2)
	equal([adopted.size(), scatter.get_count(), scatter.items.size()], [1, count, 1])
	scatter.owner = terrain
	var texts = [0, 1].map(
		func(_turn):
			var packed = PackedScene.new()
			packed.pack(terrain)
			ResourceSaver.save(packed, "user://props.tscn")
			return FileAccess.get_file_as_string("user://props.tscn")
	)
	check(texts[0].length() < 2000 and texts[0] == texts[1])


func test_a_path_goes_around_a_tree_that_a_ray_hits():
	var terrain = make_flat(33)
	var scatter = add_scatter(terrain, {"density": 0.0, "collision_enabled": true})
	scatter.items[0].radius = 3.0
	var tree_node = MeshInstance3D.new()
	tree_node.mesh = scatter.items[0].mesh
	scatter.scatter()
	scatter.adopt(tree_node)
	tree_node.free()
	var region = NavigationRegion3D.new()
	stage.add_child(region)
	equal(terrain.bake_navigation(region), OK)
	var way = func():
		return NavigationServer3D.map_get_path(region.get_navigation_map(), Vector3(-12, 0, 0), Vector3(12, 0, 0), true)
	await until(
		func():
			return NavigationServer3D.map_get_iteration_id(region.get_navigation_map()) > 0 and way.call().size() > 0
	)
	near(way.call()[-1].x, 12.0, 0.1)
	check(Array(way.call()).any(func(point): return abs(point.z) > 3.0))
	var query = PhysicsRayQueryParameters3D.create(Vector3(-12, 0.2, 0), Vector3(12, 0.2, 0))
	near(stage.get_world_3d().direct_space_state.intersect_ray(query).position.x, -3.0, 0.05)


func test_texture_paint_carves_and_hiding_it_loses_nothing():
	var terrain = make_flat()
	terrain.control_layers = TerrainControlLayers.new()
	terrain.control_layers.textures = [TerrainTexture.new(), TerrainTexture.new()]
	var path = terrain.control_layers.textures[1]
	path.paint_carve_depth = 0.5
	paint(make_painter(terrain, {"mode": TerrainControlPainter.MODE_TEXTURE, "texture_index": 1}), [Vector3.ZERO])
	for visible in [true, false, true]:
		path.paint_visible = visible
		terrain.generate()
		equal([height(terrain, 0, 0), height(terrain, 30, 0)], [-0.5 if visible else 0.0, 0.0])
