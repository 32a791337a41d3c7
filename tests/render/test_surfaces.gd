extends "res://tests/render_case.gd"
## The ground is drawn as the queries say, with every quality and compression.

const Water = preload("res://tests/water.gd")
const HUES = [Color.RED, Color.GREEN, Color.BLUE, Color.YELLOW, Color.CYAN, Color.MAGENTA]


func make_slot(color, rule = {}, properties = {}):
	var slot = configured(TerrainTexture.new(), properties)
	slot.albedo_texture = make_texture(Vector2i(8, 8), Image.FORMAT_RGB8, func(_x, _z): return color)
	slot.auto_enabled = not rule.is_empty()
	slot.auto_rules = [configured(TerrainScatterRule.new(), rule)] if rule else []
	return slot


func dressed(slots, properties = {}):
	return properties.merged({"control_layers": configured(TerrainControlLayers.new(), {"textures": slots})})


func places(step = 4):
	var all = []
	for x in range(-60, 61, step):
		all.append_array(range(-60, 61, step).map(func(z): return Vector3(x, 200, z)))
	return all


## The difference between the lightest and the darkest of some places.
func contrast(image, among):
	var lights = among.map(func(place): return at(image, place.x, place.z).get_luminance())
	return lights.max() - lights.min()


func test_the_texture_that_is_drawn_is_the_one_that_the_query_names():
	var rules = [
		{},
		{"map": "height", "min_value": 36.0, "feather": 3.0, "noise_amount": 4.0},
		{"map": "curvature", "max_value": -0.2, "feather": 0.1},
		{"map": "aspect", "min_value": 340.0, "max_value": 20.0, "feather": 20.0},
		{"map": "noise:40", "min_value": 0.68, "feather": 0.05},
		{},
	]
	var slots = range(6).map(func(index): return make_slot(HUES[index], rules[index]))
	var terrain = make_terrain(
		dressed(slots, {"shading": TerrainShading.new(), "noise_octaves": 2, "noise_frequency": 0.014})
	)
	terrain.shading.color_variation = 0.0
	look_unlit(128)
	carve(terrain, TerrainControlPainter.MODE_TEXTURE, 14.0, [Vector3(20, 0, 20)], {"texture_index": 5})
	for quality in [TerrainShading.QUALITY_FULL, TerrainShading.QUALITY_LIGHT]:
		terrain.shading.quality = quality
		var image = await picture(terrain)
		var seen = {}
		var wrong = 0
		for place in places(2):
			var drawn = at(image, place.x, place.z)
			var gaps = HUES.map(func(hue): return abs(wrapf(drawn.h - hue.h, -0.5, 0.5)))
			# Within a border the hues mix, and a pixel is not quite the place that was asked about.
			if Array(terrain.get_texture_weights(place)).max() > 0.9:
				seen[terrain.get_texture_index(place)] = true
				wrong += int(gaps.find(gaps.min()) != terrain.get_texture_index(place))
		check(seen.size() == 6 and wrong < places(2).size() / 100, "%d wrong, among %s" % [wrong, seen.keys()])


func test_the_colour_map_is_the_picture_with_its_variation_its_tint_and_its_shores():
	var shading = configured(TerrainShading.new(), {"sky_occlusion": 0.0, "color_variation_size": 120.0})
	var slots = [
		make_slot(Color(0.45, 0.6, 0.3)),
		make_slot(Color(0.7, 0.6, 0.5), {"map": "height", "min_value": 9.0, "feather": 5.0})
	]
	var bowl = func(x, z): return Vector2(x, z).length() * 0.15
	var terrain = make_shaped(Vector2i(129, 129), 1.0, bowl, dressed(slots, {"shading": shading}))
	Water.add_lake(self, terrain, Vector3(0, 3, 0))
	look_unlit(128)
	carve(terrain, TerrainControlPainter.MODE_TINT, 16.0, [Vector3(-40, 0, 0)], {"tint_color": Color(1, 0.5, 0.4)})
	carve(terrain, TerrainControlPainter.MODE_WETNESS, 16.0, [Vector3(40, 0, 0)])
	var image = await picture(terrain)
	var colors = terrain.get_color_map()
	# Compatibility dims every ground by one factor.
	var scale = at(image, 0, 44).g / colors.get_pixel(64, 108).g
	var worst = 0.0
	for place in places().filter(func(own): return Vector2(own.x, own.z).length() > 21):
		var difference = at(image, place.x, place.z) / scale - colors.get_pixel(place.x + 64, place.z + 64)
		worst = max(worst, abs(difference.r), abs(difference.g), abs(difference.b))
	check(worst < 0.06 and scale > 0.6 and scale < 1.1, "they differ by %s, at a scale of %s" % [worst, scale])


func test_each_kind_of_shading_shows_only_when_it_is_set():
	var off = {"color_variation": 0.0, "sky_occlusion": 0.0, "shore_wetness": 0.0}
	var gully = func(x, _z): return min(abs(x), 30)
	var rock = make_slot(Color.GRAY)
	var terrain = make_shaped(Vector2i(129, 129), 1.0, gully, dressed([rock], {"shading": TerrainShading.new()}))
	look_unlit(128)
	var dry = places(2).filter(func(place): return abs(place.x) > 3)
	for setting in ["", "color_variation", "sky_occlusion", "shore_wetness", "strata"]:
		configured(terrain.shading, off)
		if setting:
			(rock if setting == "strata" else terrain.shading).set(setting, 1.0)
		terrain.sea_enabled = setting == "shore_wetness"
		terrain.sea_level = 3.6
		var found = contrast(await picture(terrain), dry)
		check(found > 0.04 if setting else found < 0.01, "%s gives a contrast of %s" % [setting, found])


func test_a_far_tiling_keeps_a_pattern_where_the_near_one_has_blurred():
	var slot = TerrainTexture.new()
	var square = func(x, z): return Color.WHITE if (x < 16) == (z < 16) else Color.DIM_GRAY
	configured(slot, {"albedo_texture": make_texture(Vector2i(32, 32), Image.FORMAT_RGB8, square), "tiling": 4.0})
	var shading = configured(TerrainShading.new(), {"color_variation": 0.0})
	var terrain = make_flat(129, dressed([slot], {"shading": shading}))
	look_unlit(128)
	check(contrast(await picture(terrain), places()) < 0.03)
	slot.far_tiling = 0.03
	check(contrast(await picture(terrain), places()) > 0.25)


func test_compressed_textures_look_like_plain_ones():
	var rock = load("res://addons/belvedere/surfaces/rock.tres")
	var terrain = make_flat(33, dressed([rock], {"texture_compression": TerrainGenerator.COMPRESSION_OFF}))
	look_down(6)
	var plain = await picture(terrain)
	for compression in [TerrainGenerator.COMPRESSION_S3TC, TerrainGenerator.COMPRESSION_ETC2]:
		terrain.texture_compression = compression
		# A desktop's driver has no ETC2, so the engine warns, and decodes it.
		excuse_errors(compression == TerrainGenerator.COMPRESSION_ETC2)
		var error = (await picture(terrain)).compute_image_metrics(plain, true).root_mean_squared
		excuse_errors(false)
		check(error > 0.0 and error < 4.0, "compression %d is wrong by %s levels" % [compression, error])


func test_a_swapped_texture_is_drawn_as_before_until_it_is_ready():
	var large = func(color):
		var image = Image.create_empty(512, 512, false, Image.FORMAT_RGB8)
		image.fill(color)
		return ImageTexture.create_from_image(image)
	var slot = configured(TerrainTexture.new(), {"albedo_texture": large.call(Color.RED)})
	var terrain = make_flat(33, dressed([slot], {"auto_regenerate": true}))
	look_unlit(6)
	var drawn = at(await picture(terrain), 0, 0)
	slot.albedo_texture = large.call(Color.BLUE)
	for frame in 600:
		hue_near(drawn, Color.RED)
		await RenderingServer.frame_post_draw
		drawn = at(tree.root.get_texture().get_image(), 0, 0)
		if drawn.b > drawn.r:
			break
	hue_near(drawn, Color.BLUE)


func test_a_rule_that_is_being_edited_is_shown_on_the_ground():
	var terrain = make_shaped(Vector2i(129, 129), 1.0, func(x, _z): return x / 4, dressed([make_slot(Color.GREEN)]))
	look_down(128)
	var rule = configured(TerrainScatterRule.new(), {"map": "height", "min_value": 5.0})
	terrain._preview_rule(rule)
	for is_inverted in [false, true]:
		rule.invert = is_inverted
		var image = await picture(terrain)
		equal([0, 40].map(func(x): return at(image, x, 0).r > 0.4), [is_inverted, not is_inverted])
	terrain._preview_rule(null)
	hue_near(at(await picture(terrain), 0, 0), Color.GREEN)


## A smooth texture on a dome has no pixel that stands out from both its neighbours.
func test_no_dotted_line_runs_where_one_projection_or_copy_gives_way_to_another():
	var waves = func(x, z): return Color.WHITE * (0.5 + 0.2 * sin(x * TAU / 64) + 0.2 * sin(z * TAU / 64))
	var slot = configured(TerrainTexture.new(), {"tiling": 0.04, "detiling": 1.0})
	slot.albedo_texture = make_texture(Vector2i(64, 64), Image.FORMAT_RGB8, waves)
	var dome = func(x, z): return -(x * x + z * z) / 70.0
	var terrain = make_shaped(Vector2i(129, 129), 1.0, dome, dressed([slot]))
	look_unlit(50)
	camera.look_at_from_position(Vector3(90, 110, 100), Vector3(14, -12, 16))
	var image = await picture(terrain)
	var dots = 0
	for x in range(90, 390):
		for y in range(90, 330):
			var column = [-1, 0, 1].map(func(down): return image.get_pixel(x, y + down).g)
			dots += int(abs(column[1] * 2 - column[0] - column[2]) > 0.04)
	check(dots < 5, "%d pixels stand out" % dots)
