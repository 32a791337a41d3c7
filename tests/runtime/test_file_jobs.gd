extends "res://tests/styled_case.gd"


func finished(job):
	await until(job.is_done)
	equal(job.get_progress(), 1.0)
	return job.finish()


func test_background_exports_write_what_waiting_ones_do_from_the_terrain_as_it_was():
	var terrain = make_crossing("railway")
	add_scatter(terrain)
	terrain.export_terrain("user://waited")
	terrain.export_map("slope", "user://waited/slope.png")
	terrain.export_mesh("user://waited/all.glb")
	var jobs = [
		terrain.export_terrain_async("user://later"),
		terrain.export_map_async("slope", "user://later/slope.png"),
		terrain.export_mesh_async("user://later/all.glb"),
	]
	terrain.free()
	for job in jobs:
		equal(await finished(job), OK)
	for name in ["heightmap.png", "placements.json", "slope.png"]:
		equal(FileAccess.get_md5("user://later/" + name), FileAccess.get_md5("user://waited/" + name), name)
	equal(FileAccess.get_size("user://later/all.glb"), FileAccess.get_size("user://waited/all.glb"))


func test_a_cancelled_export_leaves_the_earlier_one():
	var terrain = make_terrain()
	terrain.export_terrain("user://kept")
	var before = [FileAccess.get_md5("user://kept/heightmap.png"), DirAccess.get_directories_at("user://kept")]
	terrain.resolution = Vector2i(2049, 2049)
	var job = terrain.export_terrain_async("user://kept")
	job.cancel()
	equal([job.finish(), job.finish()], [ERR_SKIP, ERR_SKIP])
	equal([FileAccess.get_md5("user://kept/heightmap.png"), DirAccess.get_directories_at("user://kept")], before)


func test_an_import_changes_nothing_until_it_is_finished_or_at_all_if_cancelled():
	make_image(Vector2i(8, 8), Image.FORMAT_RGB8, func(_x, _z): return Color.RED).save_png("user://red.png")
	var layers = TerrainControlLayers.new()
	var job = layers.import_splat_map_async("user://red.png")
	await until(job.is_done)
	equal(layers.get_mask_indexes().size(), 0)
	equal([job.finish(), job.finish(), layers.get_mask_indexes().size()], [OK, OK, 3])
	job = layers.import_mask_async("user://red.png")
	await until(job.is_done)
	job.cancel()
	equal([job.finish(), layers.get_mask_indexes().size()], [ERR_SKIP, 3])
	job = layers.import_biome_map_async("user://red.png")
	layers.add_biome("Late")
	expect_error("The biomes were changed")
	equal([job.finish(), layers.biomes.size()], [ERR_INVALID_PARAMETER, 1])
	expect_error("It cannot be read")
	equal(await finished(layers.import_mask_async("user://none.png")), ERR_FILE_CANT_READ)


func test_a_gltf_has_linear_colours_and_none_of_the_shaders_data():
	var terrain = make_flat(9, {"control_layers": TerrainControlLayers.new()})
	terrain.control_layers.add_biome("Heath")
	terrain.control_layers.biomes[0].color = Color8(128, 64, 200)
	equal(terrain.export_mesh("user://heath.gltf"), OK)
	var attributes = (
		JSON.parse_string(FileAccess.get_file_as_string("user://heath.gltf")).meshes[0].primitives[0].attributes
	)
	equal(attributes.keys().filter(func(name): return name.begins_with("TEXCOORD")), ["TEXCOORD_0"])
	var state = GLTFState.new()
	GLTFDocument.new().append_from_file("user://heath.gltf", state)
	var color = state.get_meshes()[0].mesh.get_surface_arrays(0)[Mesh.ARRAY_COLOR][0]
	near(Vector3(color.r, color.g, color.b), Vector3(0.216, 0.051, 0.578), 0.005)
