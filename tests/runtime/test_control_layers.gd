extends "res://tests/case.gd"


func with_layers(terrain):
	terrain.control_layers = TerrainControlLayers.new()
	return terrain.control_layers


func halves():
	return make_texture(Vector2i(8, 8), Image.FORMAT_R8, func(x, _z): return Color8(1 if x < 4 else 7, 0, 0))


func solid(color):
	return make_texture(Vector2i(2, 2), Image.FORMAT_RGBA8, func(_x, _z): return color)


func test_ids_are_never_interpolated_and_heights_blend():
	var terrain = make_flat()
	var layers = with_layers(terrain)
	layers.biome_map = halves()
	for id in 8:
		layers.add_biome("Biome %d" % id)
	layers.biomes[7].height_offset = 20.0
	terrain.generate()
	check(Array(terrain.get_map("biome_id").get_data()).all(func(id): return id in [1, 7]))
	var custom = terrain.build_mesh().surface_get_arrays(0)[Mesh.ARRAY_CUSTOM0]
	for x in 129:
		equal(custom[x * 4], terrain.get_biome_id(Vector3(x - 64, 0, -64)))
		check(custom[x * 4] in [1, 7] and custom[x * 4 + 1] in [1, 7])
		check(abs(height(terrain, x - 64, 0) - height(terrain, max(x - 65, -64), 0)) < 1.5)
	equal([height(terrain, -60, 0), height(terrain, 60, 0)], [0.0, 20.0])


func test_a_compressed_id_map_is_named_with_its_fix():
	var terrain = make_flat(33)
	var image = halves().get_image().duplicate()
	image.convert(Image.FORMAT_RGB8)
	image.compress(Image.COMPRESS_S3TC)
	var texture = ImageTexture.create_from_image(image)
	texture.take_over_path("res://ids.png")
	with_layers(terrain).biome_map = texture
	terrain.generate()
	check(message(terrain, "bad_texture").match("*res://ids.png*Lossless*"))


func test_a_noise_texture_counts_once_it_is_ready():
	var terrain = make_flat(65, {"auto_regenerate": true})
	var texture = NoiseTexture2D.new()
	texture.noise = FastNoiseLite.new()
	var layers = with_layers(terrain)
	layers.mask_layers = [texture]
	layers.mask_height_offsets = [10.0]
	terrain.generate()
	equal(codes(terrain), [])
	await until(func(): return height(terrain, 0, 0) > 0.0)
	var first = fingerprint(terrain)
	equal(first, fresh_fingerprint(terrain))
	texture.noise.seed = 5
	await until(func(): return fingerprint(terrain) != first)


func test_profiles_use_their_whole_domain_and_range():
	var terrain = make_shaped(Vector2i(11, 2), 1.0, func(x, _z): return x / 10 + 0.5, {"max_height": 10.0})
	var curve = Curve.new()
	with_layers(terrain).height_profile = curve
	terrain.generate()
	near(height(terrain, 2, 0), 7.0)
	curve.min_value = -1
	curve.max_value = 2
	curve.max_domain = 100
	for point in [Vector2(0, -1), Vector2(100, 2)]:
		curve.add_point(point, 0, 0, Curve.TANGENT_LINEAR, Curve.TANGENT_LINEAR)
	terrain.generate()
	for x in [-5, 0, 2, 5]:
		near(height(terrain, x, 0), 5.0 + x * 3)


func test_bad_masks_are_reported_and_the_others_work():
	var terrain = make_flat(33)
	var layers = with_layers(terrain)
	layers.mask_layers = [solid(Color(1, 0, 0, 0.4)), null, solid(Color.WHITE), ImageTexture.new()]
	layers.mask_names = ["wood", "gap", "wood", "blank", "spare"]
	terrain.generate()
	equal(codes(terrain), ["bad_texture", "bad_texture", "bad_setting", "bad_setting"])
	near(terrain.get_mask("wood", Vector3.ZERO), 0.4)
	equal(terrain.get_mask("wood_2", Vector3.ZERO), 1.0)
	check(is_nan(terrain.get_mask("nothing", Vector3.ZERO)))


func test_changes_made_in_place_are_noticed():
	var terrain = make_shaped(Vector2i(9, 9), 1.0, func(_x, _z): return 0.0)
	var layers = with_layers(terrain)
	layers.mask_layers.append(solid(Color.WHITE))
	layers.mask_names.append("town")
	terrain.generate()
	equal(terrain.get_mask("town", Vector3.ZERO), 1.0)
	layers.mask_layers[0] = solid(Color.BLACK)
	terrain.base_heightmap.set_pixel(4, 4, Color(3, 0, 0))
	terrain.base_heightmap.emit_changed()
	terrain.generate()
	equal([terrain.get_mask("town", Vector3.ZERO), height(terrain, 0, 0)], [0.0, 3.0])


func test_a_slope_limit_texture_is_degrees_and_black_is_reported():
	var terrain = make_terrain({"max_height": 150.0})
	var layers = with_layers(terrain)
	layers.slope_limit_map = solid(Color8(34, 34, 34))
	terrain.generate()
	equal(terrain.get_slope_limit(Vector3.ZERO), 12.0)
	for x in range(-64, 64):
		check(abs(height(terrain, x + 1, 5) - height(terrain, x, 5)) <= tan(deg_to_rad(12)))
	layers.slope_limit_map = solid(Color.BLACK)
	terrain.generate()
	check("all black" in message(terrain, "bad_texture"))


func test_a_stripped_texture_is_stood_in_for_by_its_stored_pixels():
	var terrain = make_flat(33)
	var layers = with_layers(terrain)
	layers.biome_map = halves()
	var stored = layers.maps
	stored.biome.texture = PlaceholderTexture2D.new()
	with_layers(terrain).maps = stored
	terrain.generate()
	equal([terrain.get_biome_id(Vector3(9, 0, 0)), codes(terrain)], [7, []])


func test_removing_a_biome_or_a_mask_changes_no_other():
	var terrain = make_flat(65)
	var layers = with_layers(terrain)
	var painter = make_painter(terrain, {"brush_size": 8.0})
	for index in 3:
		equal([layers.add_biome("Biome"), layers.add_mask("wood")], [index, index])
		painter.biome_id = index
		painter.mask_index = index
		for mode in [TerrainControlPainter.MODE_BIOME, TerrainControlPainter.MODE_MASK]:
			painter.mode = mode
			paint(painter, [Vector3(index * 20 - 20, 0, 0)])
	layers.mask_height_offsets = [1.0, 2.0, 3.0]
	layers.remove_biome(1)
	layers.remove_mask(1)
	terrain.generate()
	var last = Vector3(20, 0, 0)
	equal([terrain.get_biome_id(last), terrain.get_mask("wood_3", last), terrain.get_height(last)], [2, 1.0, 3.0])
	equal([height(terrain, 0, 0), codes(terrain), layers.get_mask_indexes()], [0.0, [], PackedInt32Array([0, 2])])
	equal([layers.add_biome("New"), layers.add_mask("new")], [3, 1])


func test_a_new_resolution_resamples_the_paint_and_going_back_loses_nothing():
	var terrain = make_flat(65)
	paint(make_painter(terrain, {"biome_id": 5}), [Vector3(10, 0, 10)])
	var layers = terrain.control_layers
	var before = layers.get_control_maps().biome.data
	for size in [Vector2i(40, 64), Vector2i(16, 16)]:
		layers.resolution = size
		terrain.generate()
		equal(Vector2i(layers.biome_map.get_size()), size)
		equal([terrain.get_biome_id(Vector3(10, 0, 10)), terrain.get_biome_id(Vector3(-20, 0, 0))], [5, 0])
	layers.resolution = Vector2i(1024, 1024)
	check(layers.get_control_maps().biome.data == before)
	expect_error("between 2 and 8192")
	layers.resolution = Vector2i(0, 99999)
	equal(layers.resolution, Vector2i(1024, 1024))


func test_paint_stays_put_until_it_is_stretched():
	var terrain = make_flat(65)
	var painter = make_painter(terrain, {"brush_size": 5.0})
	paint(painter, [Vector3(20, 0, 0)])
	var ids = func(): return [20, 40, -60].map(func(x): return terrain.get_biome_id(Vector3(x, 0, 0)))
	terrain.resolution = Vector2i(129, 129)
	terrain.generate()
	equal(ids.call(), [1, 0, 0])
	var beyond = paint(painter, [Vector3(-60, 0, 0)])
	terrain.generate()
	equal(ids.call(), [1, 0, 1])
	beyond.undo()
	equal(terrain.control_layers.get_paint_extent(), Vector2(64, 64))
	terrain.control_layers.stretch_paint(terrain.get_extent())
	terrain.generate()
	equal(ids.call(), [0, 1, 0])
