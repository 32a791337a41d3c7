extends "res://tests/case.gd"


func test_meshes_read_back_as_godot_would_have_made_them():
	var terrain = make_terrain({"resolution": Vector2i(40, 21), "noise_frequency": 0.03})
	paint(make_painter(terrain, {"mode": TerrainControlPainter.MODE_MASK, "mask_index": 5}), [Vector3.ZERO])
	terrain.generate()
	var mesh = terrain.build_mesh()
	var arrays = mesh.surface_get_arrays(0)
	equal(
		[mesh.get_surface_count(), arrays[Mesh.ARRAY_INDEX].slice(0, 6)], [1, PackedInt32Array([0, 1, 40, 1, 41, 40])]
	)
	equal([arrays[Mesh.ARRAY_TEX_UV][0], arrays[Mesh.ARRAY_TEX_UV][-1]], [Vector2.ZERO, Vector2.ONE])
	for i in range(0, 840, 11):
		var vertex = arrays[Mesh.ARRAY_VERTEX][i]
		var frame = arrays[Mesh.ARRAY_TANGENT].slice(i * 4, i * 4 + 4)
		equal(vertex.y, terrain.get_height(vertex))
		check(mesh.get_aabb().grow(0.001).has_point(vertex))
		near(arrays[Mesh.ARRAY_NORMAL][i], terrain.get_normal(vertex))
		near(Vector3(frame[0], frame[1], frame[2]).dot(terrain.get_normal(vertex)), 0.0)
		equal(frame[3], PlaneMesh.new().get_mesh_arrays()[Mesh.ARRAY_TANGENT][3])
		near(arrays[Mesh.ARRAY_CUSTOM2][i * 4 + 1], terrain.get_mask("mask_5", vertex) * 255, 0.51)
		equal(arrays[Mesh.ARRAY_COLOR][i].to_html(), terrain.control_layers.get_biome_color(0).to_html())
	equal(terrain.build_mesh(Rect2i(8, 4, 17, 9), 2).surface_get_array_len(0), 15)


func test_a_mesh_too_large_for_short_indices_is_whole():
	var terrain = make_terrain({"resolution": Vector2i(300, 300)})
	terrain.generate()
	equal(terrain.build_mesh().surface_get_arrays(0)[Mesh.ARRAY_INDEX][-2], 300 * 300 - 1)


func test_queries_are_in_world_space_and_maps_in_local_space():
	var terrain = make_shaped(Vector2i(41, 21), 2.0, func(x, _z): return x * 0.1)
	terrain.position = Vector3(100, 7, 0)
	terrain.rotation_degrees.y = 90
	terrain.generate()
	var point = Vector3(100, 55, -20)
	near(terrain.get_height(point), 9.0)
	near(terrain.sample_map("height", [point])[0], 9.0)
	near(terrain.get_normal(point), Vector3(0, 1, 0.1).normalized())
	near(terrain.raycast(point, Vector3.DOWN).position, Vector3(100, 9, -20))
	equal(terrain.world_to_sample(point), Vector2i(30, 10))
	near(terrain.sample_to_world(Vector2i(30, 10)), Vector3(100, 9, -20))
	near(terrain.get_map("height", Rect2i(30, 10, 50, 2)).get_pixel(0, 0).r, 2.0)
	equal(terrain.get_map("height", Rect2i(30, 10, 50, 2)).get_size(), Vector2i(11, 2))
	equal([terrain.get_rail_distance(point), codes(terrain)], [INF, []])
	check(is_nan(terrain.get_height(Vector3.ZERO)) and terrain.raycast(Vector3.ZERO, Vector3.DOWN).is_empty())
	terrain.scale = Vector3(2, 1, 1)
	terrain.generate()
	check("tilted or scaled" in message(terrain, "bad_setting"))


func test_sample_map_agrees_with_single_queries_for_many_points():
	var terrain = make_terrain()
	add_rail(terrain, [Vector3(-50, 30, 0), Vector3(50, 30, 9)]).add_to_group("roads")
	terrain.generate()
	var points = PackedVector3Array()
	for i in 9000:
		points.append(Vector3(fmod(i * 0.37, 128) - 64, 0, i / 70.4 - 64))
	var queries = {
		"height": terrain.get_height, "slope": terrain.get_slope, "rail_distance:roads": terrain.get_rail_distance
	}
	for name in queries:
		check(name in terrain.get_map_names())
		check(terrain.sample_map(name, points) == PackedFloat32Array(Array(points).map(queries[name])), name)


func test_bad_requests_say_what_to_do():
	var terrain = make_terrain()
	expect_error("not built yet")
	equal(terrain.get_map("height"), null)
	terrain.generate()
	expect_error("Use one of: height")
	equal(terrain.get_map("hieght"), null)
	expect_error("holds no samples")
	equal(terrain.build_mesh(Rect2i(500, 500, 4, 4)), null)


func test_an_impossible_resolution_keeps_the_last_terrain():
	var terrain = make_terrain()
	terrain.generate()
	var before = fingerprint(terrain)
	terrain.resolution = Vector2i(20000, 5)
	equal(terrain.generate(), ERR_INVALID_PARAMETER)
	equal(fingerprint(terrain), before)
	check("16384" in message(terrain, "bad_setting"))
	terrain.resolution = Vector2i(129, 129)
	equal([terrain.generate(), codes(terrain)], [OK, []])


func triangles(terrain):
	var counts = terrain.get_chunks().map(func(chunk): return chunk.mesh.surface_get_array_index_len(0))
	return counts.reduce(func(sum, count): return sum + count) / 3


func finest_at(terrain, point):
	var under = func(chunk):
		return chunk.get_aabb().has_point(Vector3(point.x, chunk.get_aabb().get_center().y, point.z))
	return terrain.get_chunks().filter(under).all(func(chunk): return chunk.get_aabb().size.x <= 32)


func test_detail_follows_the_camera_or_the_named_viewers():
	var terrain = make_terrain({"resolution": Vector2i(1025, 1025)})
	var camera = Camera3D.new()
	camera.position = Vector3(-400, 40, -400)
	stage.add_child(camera)
	terrain.generate()
	check(finest_at(terrain, camera.position) and not finest_at(terrain, Vector3(400, 0, 400)))
	check(triangles(terrain) < 1024 * 1024 / 3)
	camera.position = Vector3(400, 40, 400)
	await until(func(): return finest_at(terrain, camera.position))
	check(not finest_at(terrain, Vector3(-400, 0, -400)) and not terrain.is_generating())
	var players = [Vector3(-400, 40, 400), Vector3(400, 40, -400)]
	terrain.viewer_paths = players.map(func(at): return terrain.get_path_to(add_station(make_flat(2), at)))
	await until(func(): return players.all(func(at): return finest_at(terrain, at)))
	check(not finest_at(terrain, camera.position))


func test_chunks_take_the_rendering_properties():
	var material = StandardMaterial3D.new()
	var terrain = make_terrain({"cast_shadow": 0, "render_layers": 6, "gi_mode": 2, "material": material})
	terrain.generate()
	for chunk in terrain.get_chunks():
		equal([chunk.cast_shadow, chunk.layers, chunk.gi_mode, chunk.material_override], [0, 6, 2, material])
	terrain.biome_preview_mode = TerrainGenerator.PREVIEW_SLOPE
	await frames()
	check(terrain.get_chunks().all(func(chunk): return chunk.material_overlay != null))


func test_a_material_with_the_include_is_followed_but_never_written():
	var material = ShaderMaterial.new()
	material.shader = load("res://addons/belvedere/shaders/terrain.gdshader")
	var terrain = make_terrain({"material": material})
	terrain.generate()
	material.set_shader_parameter("rock_degrees", Vector2(1, 2))
	await frames()
	var drawn = terrain.get_chunks()[0].material_override
	equal(drawn.get_shader_parameter("rock_degrees"), Vector2(1, 2))
	check(drawn.get_shader_parameter("belvedere_normals") is Texture2DArray)
	equal(material.get_shader_parameter("belvedere_normals"), null)
