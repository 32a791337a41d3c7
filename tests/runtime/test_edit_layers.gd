extends "res://tests/case.gd"


func sculptor(terrain, properties = {}):
	return make_painter(terrain, {"mode": TerrainControlPainter.MODE_RAISE}.merged(properties, true))


func test_a_layer_indexes_the_samples_and_has_signed_alpha_and_visibility():
	var layer = TerrainEditLayer.new()
	var terrain = make_flat(129, {"edit_layers": [layer]})
	layer.set_delta(63, 64, 2.0)
	layer.add_delta(63, 64, 1.0)
	layer.set_delta(64, 64, -1.0)
	var heights = func():
		terrain.generate()
		return [height(terrain, -1, 0), height(terrain, 0, 0)]
	equal([heights.call(), layer.get_chunk_count(), layer.get_byte_size()], [[3.0, -1.0], 2, 32768])
	equal(
		[layer.origin, layer.cell_size, layer.get_chunk_origins()],
		[Vector2(-64, -64), 1.0, [Vector2i(0, 64), Vector2i(64, 64)]]
	)
	terrain.resolution = Vector2i(65, 301)
	layer.height_alpha = -2.0
	equal(heights.call(), [-6.0, 2.0])
	layer.clear(Rect2i(64, 0, 10, 100))
	equal([heights.call(), layer.get_chunk_count()], [[-6.0, 0.0], 1])
	layer.visible = false
	equal(heights.call(), [0.0, 0.0])
	layer.clear()
	check(layer.is_empty())


func test_locked_hidden_and_tool_layers_refuse_the_brush_and_say_so():
	for case in [
		["locked", true, "locked"],
		["visible", false, "hidden"],
		["kind", 1, "erosion"],
		["height_alpha", 0.0, "height_alpha"]
	]:
		var layer = TerrainEditLayer.new()
		layer.set(case[0], case[1])
		var painter = sculptor(make_flat(9, {"edit_layers": [layer]}), {"edit_layer": layer})
		check(painter.begin_stroke() != OK and case[2] in painter.get_refusal() and layer.is_empty(), case[0])
	var locked = TerrainEditLayer.new()
	locked.locked = true
	expect_error("locked")
	locked.set_delta(0, 0, 1.0)
	expect_error("Give a number")
	TerrainEditLayer.new().set_delta(0, 0, NAN)
	equal(locked.get_delta(0, 0), 0.0)


func test_every_brush_undoes_exactly_among_paint_with_colliders():
	var terrain = make_terrain({"max_height": 200.0, "collision_enabled": true})
	var painter = sculptor(terrain, {"talus_degrees": 5.0})
	var state = func():
		terrain.generate()
		var shape = terrain.find_children("*", "CollisionShape3D", true, false)[0].shape
		return [fingerprint(terrain), hash(shape.map_data)]
	var states = [state.call()]
	var strokes = []
	for index in 22:
		painter.mode = TerrainControlPainter.MODE_RAISE + index if index < 16 else TerrainControlPainter.MODE_MASK
		painter.mask_index = index % 6
		strokes.append(paint(painter, [Vector3(index - 20, 0, -9), Vector3(0, 0, index)]))
		states.append(state.call())
		check(states[-1] != states[-2], "stroke %d did nothing" % index)
	equal(states[-1][0], fresh_fingerprint(terrain))
	for index in range(21, -1, -1):
		strokes[index].undo()
		equal(state.call(), states[index], "undo %d" % index)
	equal(terrain.edit_layers, [])
	for index in 22:
		strokes[index].redo()
		equal(state.call(), states[index + 1], "redo %d" % index)


func test_holding_keeps_sculpting_at_any_frame_rate_and_a_new_seed_keeps_the_work():
	for rate in [10, 144]:
		var terrain = make_terrain()
		var painter = sculptor(terrain)
		painter.begin_stroke()
		painter.stroke_to(Vector3.ZERO)
		for frame in rate:
			painter.hold(1.0 / rate)
		painter.end_stroke()
		terrain.seed = 8
		terrain.generate()
		var raised = height(terrain, 0, 0)
		terrain.edit_layers = []
		terrain.generate()
		near(raised - height(terrain, 0, 0), 16 * 0.32)


func test_a_dab_on_the_corner_of_four_chunks_leaves_them_joined():
	var terrain = make_terrain()
	terrain.generate()
	paint(sculptor(terrain), [Vector3.ZERO])
	terrain.generate()
	var seen = {}
	for chunk in terrain.get_chunks():
		var arrays = chunk.mesh.surface_get_arrays(0)
		for i in arrays[Mesh.ARRAY_VERTEX].size():
			var vertex = arrays[Mesh.ARRAY_VERTEX][i]
			if vertex.x == 0 or vertex.z == 0:
				var own = [vertex.y, arrays[Mesh.ARRAY_NORMAL][i]]
				equal([own, vertex.y], [seen.get_or_add(Vector2(vertex.x, vertex.z), own), terrain.get_height(vertex)])


func test_set_height_is_in_world_space_and_the_stamp_matches_its_preview():
	var terrain = make_flat()
	terrain.position.y = 100
	var painter = sculptor(terrain, {"mode": TerrainControlPainter.MODE_SET_HEIGHT, "target_height": 90.0})
	paint(painter, range(30).map(func(_i): return Vector3(-40, 0, 0)))
	terrain.generate()
	near(height(terrain, -40, 0), 90.0)
	painter.mode = TerrainControlPainter.MODE_STAMP
	painter.stamp_rotation_degrees = 90
	painter.stamp_image = make_texture(Vector2i(2, 2), Image.FORMAT_L8, func(x, _z): return Color(x, x, x))
	var preview = painter.preview_stamp(Vector3(20, 0, 0), 9)
	paint(painter, [Vector3(20, 0, 0)])
	terrain.generate()
	near(height(terrain, 20, -8), 107.5)
	for point in preview:
		near(terrain.get_height(point), point.y)


func test_a_layer_carries_mask_paint_under_its_weight_alpha():
	var layer = TerrainEditLayer.new()
	var terrain = make_flat(65, {"edit_layers": [layer]})
	var painter = make_painter(terrain, {"mode": TerrainControlPainter.MODE_MASK, "brush_size": 8.0})
	paint(painter, [Vector3(-20, 0, 0)])
	painter.edit_layer = layer
	var added = paint(painter, [Vector3(20, 0, 0)])
	painter.invert = true
	var erased = paint(painter, [Vector3(-20, 0, 0)])
	var masks = func():
		terrain.generate()
		return Vector2(terrain.get_mask("mask_0", Vector3(-20, 0, 0)), terrain.get_mask("mask_0", Vector3(20, 0, 0)))
	equal(masks.call(), Vector2(0, 1))
	layer.weight_alpha = 0.25
	near(masks.call(), Vector2(0.75, 0.25), 0.004)
	var merged = TerrainEditLayer.new()
	equal(merged.merge(layer), OK)
	terrain.edit_layers = [merged]
	near(masks.call(), Vector2(0.75, 0.25), 0.004)
	terrain.edit_layers = [layer]
	erased.undo()
	added.undo()
	check(masks.call() == Vector2(1, 0) and layer.is_empty())


func test_heights_come_through_five_saves_bit_for_bit():
	var layer = TerrainEditLayer.new()
	var values = PackedFloat32Array([-2, 0.001, 1234.567])
	for i in 3:
		layer.set_delta(i * 100 - 100, -5, values[i])
	for extension in ["res", "tres", "res", "tres", "res"]:
		ResourceSaver.save(layer, "user://layer." + extension)
		layer = ResourceLoader.load("user://layer." + extension, "", ResourceLoader.CACHE_MODE_IGNORE)
	equal(PackedFloat32Array([-100, 0, 100].map(func(x): return layer.get_delta(x, -5))), values)


func test_a_damaged_or_missing_layer_is_reported_and_kept():
	var layer = TerrainEditLayer.new()
	layer.set_delta(1, 1, 1.0)
	var bytes = layer.data.slice(0, -3)
	layer.data = bytes
	var terrain = make_flat(9, {"edit_layers": [null, layer]})
	equal([terrain.generate(), codes(terrain)], [OK, ["bad_data", "bad_data"]])
	check(sculptor(terrain, {"edit_layer": layer}).begin_stroke() != OK)
	equal([layer.data, layer.copy().data], [bytes, bytes])


func test_erosion_is_a_layer_with_maps_in_the_background_or_not():
	var terrain = make_terrain({"cell_size": 4.0})
	var layer = terrain.erode(TerrainErosion.new())
	equal([layer.kind, terrain.edit_layers], [TerrainEditLayer.KIND_EROSION, []])
	terrain.erode_async(TerrainErosion.new())
	check(terrain.is_eroding())
	equal((await terrain.eroded).data, layer.data)
	terrain.generate()
	var bare = fingerprint(terrain)
	terrain.edit_layers = [layer]
	terrain.generate()
	for name in ["flow", "sediment"]:
		check(Array(terrain.get_map(name).get_data().to_float32_array()).max() > 0.5, name)
	layer.visible = false
	terrain.generate()
	equal(fingerprint(terrain), bare)


func test_erosion_reports_progress_can_be_cancelled_and_names_a_bad_mask():
	var terrain = make_terrain({"resolution": Vector2i(2049, 2049)})
	var erosion = TerrainErosion.new()
	terrain.erode_async(erosion)
	while await terrain.erosion_progress == 0.0:
		pass
	terrain.cancel_erosion()
	equal([await terrain.eroded, terrain.is_eroding()], [null, false])
	erosion.mask = "nowhere"
	expect_error('no mask "nowhere"')
	equal(terrain.erode(erosion), null)
