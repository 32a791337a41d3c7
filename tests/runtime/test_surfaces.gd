extends "res://tests/case.gd"
## Rules on textures, the tint, and what a game can ask about the look of the ground.

const PRESETS = "res://addons/belvedere/surfaces/presets/%s.tres"


func make_slot(color, rules = [], properties = {}):
	var slot = configured(TerrainTexture.new(), properties.merged({"albedo_color": color}))
	slot.auto_enabled = slot.auto_enabled or not rules.is_empty()
	slot.auto_rules = rules.map(func(rule): return configured(TerrainScatterRule.new(), rule))
	return slot


## The ground rises from 0 m in the west to 32 m in the east.
func make_ramp(slots):
	var layers = configured(TerrainControlLayers.new(), {"textures": slots})
	var terrain = make_shaped(Vector2i(129, 129), 1.0, func(x, _z): return x / 4 + 16, {"control_layers": layers})
	terrain.generate()
	return terrain


func index_at(terrain, x, z = 0):
	return terrain.get_texture_index(Vector3(x, 200, z))


func test_a_snow_line_follows_its_rule_and_props_can_follow_the_snow():
	var snow = make_slot(Color.WHITE, [{"map": "height", "min_value": 20.0, "feather": 2.0}])
	var terrain = make_ramp([make_slot(Color.GREEN), snow])
	equal([index_at(terrain, 5), index_at(terrain, 17), index_at(terrain, 500)], [0, 1, -1])
	near(terrain.get_texture_weights(Vector3(12, 0, 0))[1], 0.5, 0.01)
	equal(terrain.get_texture_weights(Vector3(500, 0, 0)), PackedFloat32Array())
	var scatter = add_scatter(terrain, {"density": 0.05}, [{"map": "texture:1", "min_value": 0.5}])
	var westmost = func(): return scatter.get_placements().map(func(own): return own.origin.x).min()
	scatter.scatter()
	near(westmost.call(), 13.0, 1.0)
	snow.auto_rules[0].min_value = 10.0
	terrain.generate()
	scatter.scatter()
	equal(index_at(terrain, 5), 1)
	near(westmost.call(), -27.0, 1.0)


func test_a_range_of_aspects_may_run_through_north():
	var cone = func(x, z): return -Vector2(x, z).length() * 0.5
	var shaded = make_slot(Color.WHITE, [{"map": "aspect", "min_value": 300.0, "max_value": 60.0}])
	var layers = configured(TerrainControlLayers.new(), {"textures": [make_slot(Color.GREEN), shaded]})
	var terrain = make_shaped(Vector2i(129, 129), 1.0, cone, {"control_layers": layers})
	terrain.generate()
	var places = [Vector2(0, -40), Vector2(-20, -30), Vector2(20, -30), Vector2(40, 0), Vector2(0, 40)]
	equal(places.map(func(place): return index_at(terrain, place.x, place.y)), [1, 1, 1, 0, 0])
	equal(codes(terrain), [])


func test_a_cutting_can_have_its_own_texture():
	var terrain = make_ramp(
		[make_slot(Color.GREEN), make_slot(Color.BROWN, [{"map": "earthworks", "max_value": -1.0}])]
	)
	var rail = add_rail(terrain, [Vector3(0, 10, -60), Vector3(0, 10, 0)])
	terrain.generate()
	equal([index_at(terrain, 4, -30), index_at(terrain, 4, 55)], [1, 0])
	rail.position.z = 60
	terrain.generate()
	equal([index_at(terrain, 4, -50), index_at(terrain, 4, 55)], [0, 1])


func test_a_map_that_cannot_do_what_was_meant_is_diagnosed():
	var slot = make_slot(Color.WHITE, [], {"auto_enabled": true, "auto_map": "height", "resource_name": "Snow"})
	var terrain = make_terrain({"control_layers": TerrainControlLayers.new(), "max_height": 400.0})
	terrain.control_layers.textures = [make_slot(Color.GREEN), slot]
	terrain.generate()
	check('"Snow"' in message(terrain, "bad_setting") and "auto_rules" in message(terrain, "bad_setting"))
	slot.auto_map = ""
	var advice = {
		"min_value to 280": {"map": "height", "min_value": 0.7, "max_value": 1.0},
		"does not exist": {"map": "hieght"},
		"own rules": {"map": "texture:0"},
		"feather": {"feather": NAN},
	}
	for words in advice:
		slot.auto_rules = [configured(TerrainScatterRule.new(), advice[words]), null]
		terrain.generate()
		check(words in message(terrain, "bad_setting"), message(terrain, "bad_setting"))
	slot.auto_rules = range(320).map(func(_index): return TerrainScatterRule.new())
	terrain.generate()
	check("first 32" in message(terrain, "bad_setting"))
	slot.auto_rules = [configured(TerrainScatterRule.new(), {"map": "height", "min_value": 280.0})]
	terrain.generate()
	equal(codes(terrain), [])


func test_painting_a_texture_says_which_maps_changed_and_where():
	var terrain = make_ramp([make_slot(Color.GREEN), make_slot(Color.RED)])
	carve(terrain, TerrainControlPainter.MODE_TEXTURE, 6.0, [Vector3(-50, 0, -50)], {"texture_index": 1})
	var changes = []
	terrain.maps_changed.connect(func(names, region): changes.append([region, names]))
	var stroke = carve(terrain, TerrainControlPainter.MODE_TEXTURE, 6.0, [Vector3(20, 0, 0)], {"texture_index": 1})
	equal([changes.size(), index_at(terrain, 20)], [1, 1])
	check("texture:0" in changes[0][1] and "texture:1" in changes[0][1] and "height" not in changes[0][1])
	check(changes[0][0].has_point(Vector2i(84, 64)) and not changes[0][0].has_point(Vector2i(5, 5)), str(changes))
	stroke.undo()
	terrain.generate()
	equal([changes.size(), index_at(terrain, 20)], [2, 0])


func test_a_cave_answers_with_its_floor_its_wall_its_roof_and_its_paint():
	var slots = [0, 1, 2, 4, 0].map(func(surfaces): return make_slot(Color.RED, [], {"auto_cave_surfaces": surfaces}))
	var layers = configured(TerrainControlLayers.new(), {"textures": slots})
	var terrain = make_flat(65, {"min_height": 9.0, "control_layers": layers})
	carve(terrain, TerrainControlPainter.MODE_DIG, 5.0, [Vector3.ZERO])
	carve(terrain, TerrainControlPainter.MODE_CAVE_TEXTURE, 3.0, [Vector3.LEFT * 5], {"texture_index": 4})
	var ways = [Vector3.DOWN, Vector3.RIGHT, Vector3.UP, Vector3.LEFT]
	var hits = ways.map(func(way): return terrain.raycast(Vector3.ZERO, way).position)
	equal(hits.map(terrain.get_texture_index), [1, 2, 3, 4])
	equal([Vector3.DOWN * 3, Vector3.UP * 9.5].map(terrain.get_texture_index), [1, 0])


func test_the_tint_colours_the_colour_map_and_is_undone_and_saved():
	var terrain = make_ramp([make_slot(Color(0.8, 0.8, 0.8))])
	var color_at = func(land, x): return land.get_color_map().get_pixel(x + 64, 64)
	var brush = {"tint_color": Color(1, 0.5, 0.25), "brush_hardness": 1.0}
	carve(terrain, TerrainControlPainter.MODE_TINT, 10.0, [Vector3(-30, 0, 0)], brush)
	var wetting = carve(terrain, TerrainControlPainter.MODE_WETNESS, 10.0, [Vector3(30, 0, 0)])
	check(terrain.get_tint(Vector3(-30, 0, 0)).is_equal_approx(Color8(255, 127, 64, 0)))
	near(color_at.call(terrain, -30).g, 0.4, 0.02)
	near(color_at.call(terrain, 0).g, 0.8, 0.01)
	check(color_at.call(terrain, 30).g < 0.6)
	near(terrain.sample_map("wetness", [Vector3(30, 0, 0)])[0], 1.0)
	equal(TerrainStorage.save(terrain.control_layers, "user://tinted.res"), OK)
	var reopened = make_ramp([])
	reopened.control_layers = load_afresh("user://tinted.res")
	reopened.generate()
	equal(reopened.get_color_map().get_data(), terrain.get_color_map().get_data())
	wetting.undo()
	carve(terrain, TerrainControlPainter.MODE_TINT, 14.0, [Vector3(-30, 0, 0)], brush.merged({"invert": true}))
	equal(
		[color_at.call(terrain, -30), color_at.call(terrain, 30)],
		[color_at.call(terrain, 0), color_at.call(terrain, 0)]
	)


func test_the_colour_varies_only_with_shading_and_a_region_matches_the_whole():
	var terrain = make_ramp([make_slot(Color(0.4, 0.6, 0.3))])
	var shades = func():
		var image = terrain.get_color_map()
		return range(129).reduce(func(seen, x): return seen.merged({image.get_pixel(x, x): true}), {}).size()
	equal(shades.call(), 1)
	terrain.shading = TerrainShading.new()
	terrain.generate()
	check(shades.call() > 20)
	var region = Rect2i(10, 70, 40, 30)
	equal(terrain.get_color_map(region).get_data(), terrain.get_color_map().get_region(region).get_data())
	equal(terrain.get_color_map(Rect2i(), 4).get_pixel(5, 7), terrain.get_color_map().get_pixel(20, 28))


func test_a_duplicate_of_a_slot_has_rules_of_its_own():
	var slot = make_slot(Color.RED, [{"map": "height", "min_value": 5.0}])
	slot.duplicate().auto_rules[0].min_value = 9.0
	equal(slot.auto_rules[0].min_value, 5.0)


func test_each_preset_dresses_its_landscape_with_several_textures_and_no_problem():
	for preset in ["alpine", "hills", "canyon", "coast"]:
		var layers = load(PRESETS % preset)
		var landscape = load("res://addons/belvedere/landscapes/%s.tres" % preset)
		var land = {"resolution": Vector2i(257, 257), "cell_size": 8.0, "max_height": layers.get_meta("relief")}
		var terrain = make_terrain(land.merged({"landscape": landscape, "control_layers": layers}))
		terrain.sea_enabled = preset == "coast"
		terrain.generate()
		var counts = {}
		for place in 2500:
			var index = index_at(terrain, place % 50 * 40 - 1000, place / 50 * 40 - 1000)
			counts[index] = counts.get(index, 0) + 1
		check(counts.values().filter(func(count): return count > 25).size() >= 3, "%s: %s" % [preset, counts])
		equal(codes(terrain), [], preset)


func test_the_rule_editor_offers_every_map_of_a_terrain():
	var terrain = make_ramp([make_slot(Color.RED, [], {"resource_name": "Clay"})])
	terrain.control_layers.add_mask("railing")
	add_rail(terrain, [Vector3(0, 10, -60), Vector3(0, 10, 0)]).add_to_group("main")
	terrain.generate()
	var titles = {}
	for map in TerrainAuthoring._describe_maps(terrain):
		titles[map.name] = map.title
	equal(Array(terrain.get_map_names()).filter(func(name): return name not in titles), [])
	var names = ["mask:railing", "mask:rail:main", "texture:0"]
	equal(names.map(func(name): return titles[name]), ["Mask: railing", "Line Beds: main", "Texture: Clay"])
