extends "res://tests/case.gd"


func mask_painter(properties = {}):
	var terrain = make_flat()
	terrain.control_layers = TerrainControlLayers.new()
	terrain.control_layers.resolution = Vector2i(129, 129)
	return make_painter(terrain, {"mode": TerrainControlPainter.MODE_MASK}.merged(properties, true))


func mask(painter, x, z):
	painter.terrain.generate()
	return painter.terrain.get_mask("mask_0", Vector3(x, 0, z))


func test_falloffs_and_shapes_mean_what_they_say():
	var halfway = [0.5, 0.5, sqrt(0.75), 0.25, 1.0]
	for falloff in 5:
		var painter = mask_painter({"brush_size": 20.0, "brush_falloff": falloff})
		paint(painter, [Vector3.ZERO])
		equal([mask(painter, 10, 0), mask(painter, 20, 0)], [1.0, 0.0])
		near(mask(painter, 15, 0), halfway[falloff], 0.003)
	var reached = [[1.0, 0.0], [1.0, 1.0], [0.0, 0.0]]
	for shape in 3:
		var painter = mask_painter({"brush_size": 20.0, "brush_shape": shape, "brush_hardness": 1.0})
		paint(painter, [Vector3.ZERO])
		equal([mask(painter, 12, 12), mask(painter, 19, 19)], reached[shape])


func test_a_stroke_is_the_same_at_any_speed_and_keeps_to_its_opacity():
	for shape in 3:
		var results = []
		for steps in [1, 7, 200]:
			var painter = mask_painter({"brush_opacity": 0.4, "brush_shape": shape})
			var there = range(steps + 1).map(
				func(i): return Vector3(-50, 0, -20).lerp(Vector3(50, 0, 30), float(i) / steps)
			)
			paint(painter, there + [there[0]])
			near(mask(painter, 0, 5), 0.4, 0.002)
			results.append(painter.terrain.get_map("mask:mask_0").get_data().to_float32_array())
		for i in results[0].size():
			if results[0][i] > 0.401 or abs(results[0][i] - results[1][i]) + abs(results[0][i] - results[2][i]) > 0.008:
				check(false, "pixel %d" % i)


func test_masks_erase_fill_smooth_and_take_pressure():
	var painter = mask_painter({"mode": TerrainControlPainter.MODE_MASK_FILL, "brush_hardness": 0.0})
	paint(painter, [Vector3.ZERO])
	equal([mask(painter, 15, 0), mask(painter, 17, 0)], [1.0, 0.0])
	painter.mode = TerrainControlPainter.MODE_MASK_SMOOTH
	paint(painter, [Vector3(16, 0, 0)])
	check(mask(painter, 15, 0) < 0.7 and mask(painter, 17, 0) > 0.2)
	painter.mode = TerrainControlPainter.MODE_MASK
	painter.invert = true
	painter.begin_stroke()
	painter.stroke_to(Vector3.ZERO, 0.25)
	near(mask(painter, 0, 0), 0.75, 0.003)
	painter.cancel_stroke()
	equal(mask(painter, 0, 0), 1.0)


func test_biomes_have_soft_weights_and_slope_limits_are_degrees():
	var terrain = make_terrain({"max_height": 200.0})
	var painter = make_painter(
		terrain, {"biome_id": 200, "brush_size": 20.0, "brush_falloff": TerrainControlPainter.FALLOFF_LINEAR}
	)
	paint(painter, [Vector3.ZERO])
	painter.mode = TerrainControlPainter.MODE_SLOPE_LIMIT
	painter.slope_limit_degrees = 7.5
	paint(painter, [Vector3.ZERO])
	terrain.generate()
	var custom = terrain.build_mesh(Rect2i(64, 64, 30, 2)).surface_get_arrays(0)[Mesh.ARRAY_CUSTOM0]
	equal([custom[0], custom[12 * 4], custom[12 * 4 + 1], custom[18 * 4], custom[18 * 4 + 1]], [200, 200, 0, 0, 200])
	near(custom[12 * 4 + 2], 51, 3)
	equal([terrain.get_slope_limit(Vector3.ZERO), terrain.get_slope_limit(Vector3(30, 0, 0))], [7.5, 90.0])
	check(terrain.get_slope(Vector3.ZERO) < 8.2)


func test_a_brush_smaller_than_a_pixel_leaves_a_mark():
	var painter = mask_painter({"brush_size": 0.01})
	paint(painter, [Vector3(0.5, 0, 0.5)])
	check(mask(painter, 0.5, 0.5) > 0.9)


func test_any_series_of_strokes_undoes_and_redoes_exactly():
	var random = RandomNumberGenerator.new()
	random.seed = 3
	var terrain = make_terrain({"max_slope_degrees": 35.0})
	var painter = make_painter(terrain)
	terrain.generate()
	var states = [fingerprint(terrain)]
	var strokes = []
	for index in 20:
		painter.mode = [2, 0, 2, 1, 3][index % 5]
		painter.mask_index = index % 6
		painter.brush_opacity = random.randf_range(0.5, 1.0)
		var point = func(): return Vector3(random.randf_range(-60, 60), 0, random.randf_range(-60, 60))
		strokes.append(paint(painter, [point.call(), point.call()]))
		terrain.generate()
		states.append(fingerprint(terrain))
	equal(states[-1], fresh_fingerprint(terrain))
	for index in range(19, -1, -1):
		strokes[index].undo()
		terrain.generate()
		equal(fingerprint(terrain), states[index], "undo %d" % index)
	equal(terrain.control_layers, null)
	for index in 20:
		strokes[index].redo()
		terrain.generate()
		equal(fingerprint(terrain), states[index + 1], "redo %d" % index)


func test_a_stroke_holds_only_the_tiles_that_it_touched():
	var terrain = make_flat(1025)
	var painter = make_painter(terrain, {"brush_size": 900.0})
	paint(painter, [Vector3.ZERO])
	painter.brush_size = 5.0
	painter.biome_id = 2
	equal(paint(painter, [Vector3(30, 0, 30)]).get_byte_size(), 2 * 64 * 64 * 3)
	check(paint(painter, [Vector3(5000, 0, 0)]).is_empty())


func test_painting_over_a_texture_leaves_it_alone_and_stops_following_it():
	var painter = mask_painter({"invert": true})
	var layers = painter.terrain.control_layers
	var gradient = GradientTexture2D.new()
	gradient.gradient = Gradient.new()
	gradient.gradient.colors = [Color.WHITE, Color.WHITE]
	layers.mask_layers = [gradient]
	var stroke = paint(painter, [Vector3.ZERO])
	equal(gradient.get_image().get_pixel(32, 32), Color.WHITE)
	gradient.emit_changed()
	equal([mask(painter, 0, 0), mask(painter, 40, 0)], [0.0, 1.0])
	var painted = layers.mask_layers.duplicate()
	equal(painted[0].get_image().get_pixel(64, 64), Color.BLACK)
	layers.mask_layers = [gradient]
	equal(mask(painter, 0, 0), 1.0)
	layers.mask_layers = painted
	equal(mask(painter, 0, 0), 0.0)
	stroke.undo()
	equal(layers.mask_layers[0], gradient)


func test_bad_settings_refuse_the_stroke_and_say_why():
	var terrain = make_flat(9)
	var cases = {
		"terrain": {"terrain": null},
		"biome_id": {"biome_id": 300},
		"mask_index": {"mode": TerrainControlPainter.MODE_MASK, "mask_index": -1},
		"slope_limit_degrees": {"mode": TerrainControlPainter.MODE_SLOPE_LIMIT, "slope_limit_degrees": NAN},
		"mode": {"mode": 99},
	}
	for name in cases:
		var painter = make_painter(terrain, cases[name])
		equal(painter.begin_stroke(), ERR_UNAVAILABLE)
		painter.stroke_to(Vector3.ZERO)
		check(name in painter.get_refusal() and painter.end_stroke() == null, name)
	equal(terrain.control_layers, null)


func test_damaged_newer_or_missing_paint_refuses_edits_and_is_kept():
	var painter = mask_painter()
	paint(painter, [Vector3.ZERO])
	var layers = painter.terrain.control_layers
	var map = layers.get_control_maps().mask_0
	var good = map.data
	for damage in [[40, "damaged"], [4, "Update the add-on"]]:
		var bytes = good.duplicate()
		bytes[damage[0]] += 7
		map.data = bytes
		equal([mask(painter, 0, 0), painter.begin_stroke()], [0.0, ERR_UNAVAILABLE])
		check(damage[1] in message(painter.terrain, "bad_data") and map.data == bytes)
	for stored in [
		{"version": 2, "new": true},
		{"version": 1, "biome": {}, "slope_limit": {}, "masks": [{"file": "res://gone.res"}]}
	]:
		layers.maps = stored
		painter.terrain.generate()
		equal([painter.begin_stroke(), codes(painter.terrain), layers.maps], [ERR_UNAVAILABLE, ["bad_data"], stored])
