extends "res://tests/case.gd"


func write(name, bytes):
	FileAccess.open("user://" + name, FileAccess.WRITE).store_buffer(bytes)
	return "user://" + name


func json(path):
	return JSON.parse_string(FileAccess.get_file_as_string(path))


func heights(terrain):
	terrain.generate()
	return terrain.get_map("height").get_data().to_float32_array()


func worst_gap(first, second):
	equal(first.size(), second.size())
	return range(first.size()).map(func(i): return abs(first[i] - second[i])).max()


func test_a_raw_file_is_not_flipped_and_a_short_one_changes_nothing():
	var terrain = make_terrain()
	for big in [false, true]:
		var buffer = StreamPeerBuffer.new()
		buffer.big_endian = big
		for i in 15:
			buffer.put_u16(30000 + i)
		var options = {"size": Vector2i(5, 3), "big_endian": big, "min_height": 0, "max_height": 655.35}
		equal(terrain.import_heightmap(write("grid.raw", buffer.data_array), options), OK)
		near(worst_gap(heights(terrain), range(15).map(func(i): return 300 + 0.01 * i)), 0)
		near(height(terrain, 2, -1), 300.04)
		terrain.import_heightmap("user://grid.raw", options.merged({"flip": true}))
		terrain.generate()
		near(height(terrain, 2, 1), 300.04)
		var before = fingerprint(terrain)
		expect_error("It has 29 bytes")
		check(terrain.import_heightmap(write("grid.raw", buffer.data_array.slice(1)), options) != OK)
		terrain.generate()
		equal(fingerprint(terrain), before)
	check("bigendian" in TerrainGenerator.read_heightmap("user://grid.raw", {"bigendian": true}).message)
	equal(TerrainGenerator.read_heightmap("user://absent.png").error, ERR_FILE_CANT_READ)


func test_an_oblong_export_holds_everything_and_comes_back_within_half_a_step():
	var terrain = make_terrain({"resolution": Vector2i(65, 33), "cell_size": 2.0, "position": Vector3(100, 0, 0)})
	add_rail(terrain, [Vector3(50, 30, 0), Vector3(150, 30, 0)])
	paint(make_painter(terrain, {"biome_id": 1}), [Vector3(100, 0, 0)])
	var scatter = TerrainScatter.new()
	terrain.add_child(scatter)
	for options in [{"raw_heights": true}, {"elevation_step": 0.25}]:
		equal(terrain.export_terrain("user://out", options), OK)
		var manifest = json("user://out/manifest.json")
		equal(FileAccess.file_exists("user://out/heights.f32"), options.has("raw_heights"))
		equal([manifest.terrain.world_size_m, manifest.terrain.terrain_origin_m], [[128.0, 128.0], [36.0, -32.0]])
		var back = make_terrain()
		equal(back.import_heightmap("user://out/manifest.json"), OK)
		equal([back.resolution, back.cell_size], [terrain.resolution, 2.0])
		near(worst_gap(heights(back), heights(terrain)), 0, manifest.heightmap.step_m / 2 + 0.00002)
	var biomes = Image.load_from_file("user://out/channels/biome.png")
	equal([biomes.get_pixel(32, 16).r8, biomes.get_pixel(0, 0).r8], [1, 0])
	var placements = json("user://out/placements.json").placements
	check(placements.size() > 20 and placements.size() == scatter.get_count())
	var order = placements.map(func(own): return [own.name, str(own.asset), own.translation_m])
	check(range(1, order.size()).all(func(index): return order[index - 1] <= order[index]), "they are sorted")
	var at = placements[5].translation_m
	var distances = scatter.get_placements().map(func(own): return own.origin.distance_to(Vector3(at[0], at[1], at[2])))
	near(distances.min(), 0)
	near(json("user://out/belvedere/terrain.json").rails[0].points_m[0][0], 50)


func test_a_manifest_that_godot_has_saved_again_opens():
	var terrain = make_terrain({"resolution": Vector2i(9, 9)})
	equal(terrain.export_terrain("user://resaved"), OK)
	write("resaved/manifest.json", JSON.stringify(json("user://resaved/manifest.json")).to_utf8_buffer())
	var back = make_terrain()
	equal(back.import_heightmap("user://resaved/manifest.json"), OK)
	near(worst_gap(heights(back), heights(terrain)), 0, 0.001)


func test_masks_come_from_godots_own_jpeg_webp_and_exr():
	var terrain = make_flat(129, {"control_layers": TerrainControlLayers.new()})
	var image = make_image(Vector2i(32, 32), Image.FORMAT_RGB8, func(_x, z): return Color.WHITE * float(z < 16))
	image.save_jpg("user://jpg.jpg")
	image.save_webp("user://webp.webp", true)
	image.convert(Image.FORMAT_RGBF)
	image.save_exr("user://exr.exr")
	for name in ["jpg", "webp", "exr"]:
		equal(terrain.control_layers.import_mask("user://%s.%s" % [name, name]), OK)
		terrain.generate()
		near(terrain.get_mask(name, Vector3(0, 0, -40)) - terrain.get_mask(name, Vector3(0, 0, 40)), 1, 0.02, name)


func test_single_maps_and_the_mesh_are_exported():
	var terrain = make_terrain({"resolution": Vector2i(33, 33)})
	for extension in ["png", "r16", "exr"]:
		var path = "user://height." + extension
		equal(terrain.export_map("height", path), OK)
		var span = {} if extension == "exr" else json(path + ".json")
		var back = make_terrain()
		equal(back.import_heightmap(path, {"min_height": span.min, "max_height": span.max} if span else {}), OK)
		near(worst_gap(heights(back), heights(terrain)), 0, (back.max_height - back.min_height) / 131070 + 0.00002)
	equal(terrain.export_mesh("user://land.glb"), OK)
	var state = GLTFState.new()
	equal(GLTFDocument.new().append_from_file("user://land.glb", state), OK)
	equal(state.meshes[0].mesh.get_surface_arrays(0)[Mesh.ARRAY_INDEX].size(), 32 * 32 * 6)


func test_splat_and_biome_maps_become_paint():
	var terrain = make_flat()
	var layers = TerrainControlLayers.new()
	terrain.control_layers = layers
	layers.add_biome("Grass")
	layers.add_biome("Forest")
	var colors = [layers.biomes[1].color.lightened(0.02), Color(1, 0, 0.2)]
	make_image(Vector2i(16, 8), Image.FORMAT_RGB8, func(x, _z): return colors[x / 8]).save_png("user://zones.png")
	make_image(Vector2i(4, 4), Image.FORMAT_RGBA8, func(_x, _z): return Color(1, 0.2, 0, 0.4)).save_png("user://s.png")
	equal([layers.import_biome_map("user://zones.png"), layers.import_splat_map("user://s.png")], [OK, OK])
	equal(layers.import_mask("user://s.png"), OK)
	terrain.generate()
	equal([-40, 40].map(func(x): return terrain.get_biome_id(Vector3(x, 0, 0))), [1, 2])
	equal(layers.biomes[2].color.to_html(), colors[1].to_html())
	for own in [["s_r", 1], ["s_g", 0.2], ["s_b", 0], ["s_a", 0.4], ["s", 0.4]]:
		near(terrain.get_mask(own[0], Vector3.ZERO), own[1])


func test_the_command_exports_and_exits_non_zero_on_failure():
	var run = func(arguments):
		var start = ["--headless", "--path", ProjectSettings.globalize_path("res://")]
		var script = ["--script", "res://addons/belvedere/export.gd", "--"]
		return OS.execute(OS.get_executable_path(), start + script + arguments, [], true)
	var good = ["res://tests/fixtures/v1/level.tscn", "user://command"]
	equal(run.call(good + ["--cell-size=4", "--elevation-step=0.5"]), 0)
	equal([[], ["res://absent.tscn", good[1]], good + ["--cell-size=wide"]].map(run), [1, 1, 1])
	var manifest = json("user://command/manifest.json")
	equal([manifest.terrain.cells_per_edge, manifest.source_scene], [49.0, good[0]])
	equal(manifest.quantization, {"cell_size_m": 4.0, "elevation_step_m": 0.5})
	equal(manifest.channels.map(func(own): return own.name), ["biome", "platform", "rail", "wet", "zone"])
	equal(manifest.channels[-1].element, "u16")
