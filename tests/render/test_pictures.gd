extends "res://tests/render_case.gd"
## What only a real renderer can show.

const Water = preload("res://tests/water.gd")


func test_painted_biomes_show_and_later_strokes_reach_the_screen():
	var terrain = make_flat()
	look_down(128)
	var painter = make_painter(terrain)
	paint(painter, [Vector3(-30, 0, -30)])
	for color in [Color.GREEN, Color.RED, Color.BLUE]:
		var id = terrain.control_layers.add_biome("")
		terrain.control_layers.biomes[id].color = color
	hue_near(at(await picture(terrain), -30, -30), Color.RED)
	painter.biome_id = 2
	paint(painter, [Vector3(30, 0, 10)])
	var image = await picture(terrain)
	hue_near(at(image, 30, 10), Color.BLUE)
	hue_near(at(image, -30, 30), Color.GREEN)


func test_every_overlay_draws_over_a_users_material():
	var material = StandardMaterial3D.new()
	var terrain = make_terrain({"material": material, "max_slope_degrees": 30.0})
	look_down(128)
	add_station(terrain, Vector3(0, 50, 0))
	add_rail(terrain, [Vector3(-60, 30, 50), Vector3(60, 30, 50)])
	paint(make_painter(terrain, {"mode": TerrainControlPainter.MODE_MASK}), [Vector3.ZERO])
	var seen = []
	for mode in TerrainGenerator.PREVIEW_CONTOURS + 1:
		terrain.biome_preview_mode = mode
		var image = await picture(terrain)
		check(not image.get_data() in seen, "overlay %d" % mode)
		seen.append(image.get_data())
		if mode == TerrainGenerator.PREVIEW_MASK_INDEX:
			hue_near(at(image, 0, 0), terrain.control_layers.get_mask_color(0))
		elif mode == TerrainGenerator.PREVIEW_CUT_FILL:
			hue_near(at(image, 0, 0), Color(0.12, 0.3, 0.7))


func test_coarse_chunks_are_lit_from_every_sample():
	var ripples = func(x, _z): return sin(x * TAU / 8) * 0.5
	var terrain = make_shaped(Vector2i(513, 65), 1.0, ripples)
	look_down(60)
	var far_viewer = configured(Node3D.new(), {"position": Vector3(0, 2000, 0)})
	stage.add_child(far_viewer)
	terrain.viewer_paths = [terrain.get_path_to(far_viewer)]
	var image = await picture(terrain)
	equal(terrain.get_chunks().size(), 1)
	check(abs(at(image, 0, 0).get_luminance() - at(image, 4, 0).get_luminance()) > 0.04)


func test_a_change_of_level_does_not_show():
	var terrain = make_terrain({"resolution": Vector2i(513, 513), "max_height": 120.0, "noise_gain": 0.55})
	look_down(1)
	camera.projection = Camera3D.PROJECTION_PERSPECTIVE
	camera.look_at_from_position(Vector3(0, 110, 250), Vector3(0, 40, 0))
	var viewer = Node3D.new()
	stage.add_child(viewer)
	terrain.viewer_paths = [terrain.get_path_to(viewer)]
	var changed_pixels = []
	for material in [StandardMaterial3D.new(), null]:
		terrain.material = material
		var images = []
		var counts = []
		# Chunks of 64 m split as the viewer passes 144 m from a chunk's edge.
		for z in [143.99, 144.01]:
			viewer.position = Vector3(0, 70, z)
			images.append(await picture(terrain))
			counts.append(terrain.get_chunks().size())
		check(counts[0] != counts[1])
		var differs = func(i):
			return abs(images[0].get_pixel(i % 480, i / 480).g - images[1].get_pixel(i % 480, i / 480).g) > 0.03
		changed_pixels.append(range(480 * 360).filter(differs).size())
	check(changed_pixels[0] > 200 and changed_pixels[1] < changed_pixels[0] / 20, str(changed_pixels))


func add_slot(terrain, color, properties = {}):
	var count = terrain.control_layers.textures.size()
	var material = StandardMaterial3D.new()
	var format = [Image.FORMAT_RGB8, Image.FORMAT_RGBAF][count % 2]
	material.albedo_texture = make_texture(Vector2i(5 + count * 7, 9), format, func(_x, _z): return color)
	var slot = TerrainTexture.new()
	slot.from_material = material
	slot.auto_enabled = not properties.is_empty()
	for key in properties:
		slot.set(key, properties[key])
	terrain.control_layers.textures.append(slot)


func test_textures_go_where_rules_and_paint_put_them():
	var terrain = make_shaped(
		Vector2i(129, 129), 1.0, func(x, _z): return min(40 - x, 0), {"control_layers": TerrainControlLayers.new()}
	)
	look_down(128)
	add_rail(terrain, [Vector3(-60, 0, -40), Vector3(0, 0, -40)])
	add_slot(terrain, Color.GREEN)
	add_slot(terrain, Color.YELLOW, {"auto_biomes": [1]})
	add_slot(terrain, Color.CYAN, {"auto_slope_range": Vector2(40, 90)})
	add_slot(terrain, Color.MAGENTA, {"auto_map": "mask:rail"})
	for filler in 11:
		add_slot(terrain, Color.BLUE)
	add_slot(terrain, Color.RED)
	var painter = make_painter(terrain)
	paint(painter, [Vector3(-40, 0, 30)])
	painter.mode = TerrainControlPainter.MODE_TEXTURE
	for index in [15, 5, 6, 7]:
		painter.texture_index = index
		paint(painter, [Vector3.ZERO if index == 15 else Vector3(0, 0, 45)])
	var image = await picture(terrain)
	var expected = {Vector2(-30, 0): Color.GREEN, Vector2(-40, 30): Color.YELLOW, Vector2(55, 0): Color.CYAN}
	expected.merge({Vector2(-30, -40): Color.MAGENTA, Vector2.ZERO: Color.RED, Vector2(0, 45): Color.BLUE})
	for place in expected:
		hue_near(at(image, place.x, place.y), expected[place])
	painter.mode = TerrainControlPainter.MODE_RESTORE_AUTO
	for invert in [false, true]:
		painter.invert = invert
		paint(painter, [Vector3.ZERO])
		hue_near(at(await picture(terrain), 0, 0), Color.RED if invert else Color.GREEN)
	painter.invert = false
	painter.mode = TerrainControlPainter.MODE_TEXTURE
	paint(painter, [Vector3.ZERO])
	hue_near(at(await picture(terrain), 0, 0), Color.BLUE)


func test_a_channel_is_previewed_in_its_palettes_colours():
	var terrain = make_flat(129, {"control_layers": TerrainControlLayers.new()})
	look_down(128)
	var channel = TerrainChannel.new()
	channel.resource_name = "build"
	channel.values = [1, 9]
	channel.colors = [Color.RED, Color.BLUE]
	terrain.control_layers.channels = [channel]
	terrain.biome_preview_mode = TerrainGenerator.PREVIEW_CHANNEL
	paint(make_painter(terrain, {"mode": TerrainControlPainter.MODE_CHANNEL, "channel_value": 9}), [Vector3.ZERO])
	hue_near(at(await picture(terrain), 0, 0), Color.BLUE)


func test_the_join_with_a_cave_shows_no_seam_from_any_height():
	var hills = func(x, z): return sin(x * 0.11) * 0.05 + cos(z * 0.07) * 0.06
	var terrain = make_shaped(Vector2i(257, 257), 1.0, hills, {"max_height": 100.0})
	look_down(60)
	RenderingServer.set_default_clear_color(Color.MAGENTA)
	for altitude in [30, 300, 2000]:
		camera.position.y = altitude
		var before = await picture(terrain)
		# Too deep to show, and near enough for the ground over it to be made by marching cubes.
		var stroke = carve(terrain, TerrainControlPainter.MODE_DIG, 12.0, [Vector3(0, -10.5, 0)])
		var after = await picture(terrain)
		check(after.get_data() != before.get_data())
		var worst = 0.0
		for i in 360 * 360:
			var pixel = Vector2i(60 + i % 360, i / 360)
			worst = max(worst, abs(after.get_pixelv(pixel).g - before.get_pixelv(pixel).g))
		check(worst < 0.05, "a pixel differs by %s from %s m" % [worst, altitude])
		stroke.undo()


func test_a_cave_has_floor_wall_roof_and_painted_textures():
	var terrain = make_flat(65, {"min_height": 9.0, "control_layers": TerrainControlLayers.new()})
	var colors = [Color.GRAY, Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW]
	for slot in 5:
		var own = {"albedo_color": colors[slot], "auto_cave_surfaces": [0, 1, 2, 4, 0][slot]}
		terrain.control_layers.textures.append(configured(TerrainTexture.new(), own))
	carve(terrain, TerrainControlPainter.MODE_DIG, 5.0, [Vector3.ZERO])
	carve(terrain, TerrainControlPainter.MODE_CAVE_TEXTURE, 3.0, [Vector3.LEFT * 5], {"texture_index": 4})
	camera = Camera3D.new()
	stage.add_child(camera)
	stage.add_child(configured(OmniLight3D.new(), {"omni_range": 30.0, "light_energy": 3.0}))
	var ways = [Vector3.DOWN, Vector3.RIGHT, Vector3.UP, Vector3.LEFT]
	for index in 4:
		camera.look_at(ways[index], Vector3.FORWARD)
		hue_near((await picture(terrain)).get_pixel(240, 180), colors[index + 1])


func test_the_horizon_carries_on_the_biomes_of_the_edge_and_is_lit_by_its_own_slopes():
	var terrain = make_flat(65, {"horizon_distance": 200.0})
	look_down(256)
	paint(make_painter(terrain, {"brush_size": 40.0, "brush_hardness": 1.0}), [Vector3(32, 0, 0)])
	for color in [Color.GREEN, Color.RED]:
		var id = terrain.control_layers.add_biome("")
		terrain.control_layers.biomes[id].color = color
	var level = await picture(terrain)
	hue_near(at(level, 110, 0), Color.RED)
	hue_near(at(level, -110, 0), Color.GREEN)
	var beyond = {"kind": TerrainLandform.KIND_VOLCANO, "radius": 60.0, "height": 25.0, "position": Vector3(-100, 0, 0)}
	terrain.add_child(configured(TerrainLandform.new(), beyond))
	var image = await picture(terrain)
	check(at(image, -80, 0).get_luminance() > at(image, -120, 0).get_luminance() + 0.05)


func test_water_darkens_with_depth_fades_at_its_edge_and_is_white_on_rapids():
	var land = func(x, z): return x * 0.15 if z < 0 else 30 + x * 0.4
	var ground = configured(StandardMaterial3D.new(), {"albedo_color": Color(0.6, 0.1, 0.1)})
	var terrain = make_shaped(Vector2i(129, 129), 1.0, land, {"material": ground})
	look_down(128)
	var dry = await picture(terrain)
	terrain.sea_enabled = true
	Water.add_river(self, terrain, [Vector3(70, 0, 40), Vector3(-70, 0, 40)], {"falls": 0.0})
	var wet = await picture(terrain)
	var redness = func(x): return at(wet, x, -30).r - at(wet, x, -30).b
	near(redness.call(1.5), at(dry, 1.5, -30).r - at(dry, 1.5, -30).b, 0.01)
	check(redness.call(-4) > redness.call(-12) and redness.call(-12) > redness.call(-45) and redness.call(-45) < 0)
	var greenest = range(-30, 30).map(func(x): return at(wet, x, 40).g).max()
	check(greenest > at(wet, -45, -30).g + 0.3, "the rapids are not white")
