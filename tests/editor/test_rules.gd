@tool
extends "res://tests/editor_case.gd"
## The rule editor, the list of textures, the presets and the tint brush.

const TextureEdits = preload("res://addons/belvedere/editor/changes/texture_edits.gd")


func slots():
	return TextureEdits.slots_of(terrain)


func names():
	return slots().map(func(slot): return slot.resource_name)


func with_slots(titles):
	return func(made):
		made.control_layers = TerrainControlLayers.new()
		made.control_layers.textures = titles.map(
			func(own): return configured(TerrainTexture.new(), {"resource_name": own})
		)


func save_textures(paths):
	for path in paths:
		DirAccess.make_dir_recursive_absolute(path.get_base_dir())
		ResourceSaver.save(make_texture(Vector2i(4, 4), Image.FORMAT_RGB8, func(_x, _z): return Color.GREEN), path)


func click_row(index):
	var list = control("Textures")
	list.tree.get_root().get_child(slots().size() - 1 - index).select(0)
	list.tree.item_mouse_selected.emit(Vector2.ZERO, MOUSE_BUTTON_LEFT)
	await frames(5)


func test_a_rule_is_added_by_name_dragged_in_metres_and_undone():
	await open_new("ruled", with_slots(["Grass", "Snow"]))
	await key(KEY_X)
	await click_row(1)
	var snow = slots()[1]
	equal([EditorInterface.get_inspector().get_edited_object(), session().is_painting()], [snow, true])
	await pick(control("Rules/AddRule"), "Height")
	var rule = snow.auto_rules[0]
	equal([snow.auto_enabled, rule.map, rule.min_value, rule.max_value], [true, "height", 38.0, INF])
	var slider = control("Rule/Range")
	slider.size.x = 300
	equal([slider.limits, slider.unit], [Vector2(0, 64), "m"])
	var on_slider = func(metres): return Vector2(slider.place_of(metres), 8)
	button(on_slider.call(38), true, {}, slider)
	move(on_slider.call(25), {}, slider)
	await frames()
	equal(tree.root.find_child("RulePreview", true, false)._card_to_show().rule, rule)
	move(on_slider.call(20), {}, slider)
	button(on_slider.call(20), false, {}, slider)
	await drag([on_slider.call(64), on_slider.call(50)], {}, slider)
	equal([rule.min_value, rule.max_value], [20.0, 50.0])
	await drag([on_slider.call(20), on_slider.call(-5)], {}, slider)
	equal(rule.min_value, -INF)
	for step in 3:
		await undo()
	equal([rule.min_value, rule.max_value, control("Rule/min_value").value], [38.0, INF, 38.0])
	var number = control("Rule/feather")
	[number.grabbed, number.value_focus_entered].map(func(own): own.emit())
	number.value = 9.0
	equal([rule.feather, control("Rules/Rule").is_in_use()], [9.0, false], "a click to type never lets go")
	await undo()
	equal([rule.feather, rule.min_value, snow.auto_rules], [4.0, 38.0, [rule]])
	await press("Rule/Remove")
	equal(snow.auto_rules, [])
	await undo()
	await undo()
	equal([snow.auto_rules, snow.auto_enabled], [[], false])


func test_a_scatter_has_the_same_editor_with_masks_and_biomes_by_name():
	var prepare = func(made):
		made.control_layers = TerrainControlLayers.new()
		made.control_layers.add_mask("glades")
		["Meadow", "Moor", "Marsh"].map(made.control_layers.add_biome)
	await open_new("ruled_props", prepare)
	await pick(control("Props/Add"), "Empty Scatter")
	var scatter = terrain.get_node("Scatter")
	scatter.rules = []
	await select(scatter)
	await pick(control("Rules/AddRule"), "Mask: glades")
	terrain.control_layers.mask_names = ["clearings"]
	await settled(terrain)
	equal([scatter.rules[0].map, control("Rule/Map").text], ["mask:clearings", "Mask: clearings"])
	await pick(control("Rule/Map"), "Biomes")
	var ticks = control("Rule/Ids").get_children()
	equal(ticks.map(func(tick): return tick.text), ["Meadow", "Moor", "Marsh"])
	ticks[2].button_pressed = true
	equal([scatter.rules[0].map, scatter.rules[0].ids], ["biome_id", PackedInt32Array([1, 2])])


func test_several_sets_dropped_at_once_make_a_slot_each_in_one_step():
	await open_new("many_sets")
	var files = ["mud_diff_2k", "mud_nor_gl_2k", "mud_nor_dx_2k", "Moss01_1K-PNG_Color", "Moss01_1K-PNG_Roughness"]
	var paths = files.map(func(file): return "res://sets/%s.res" % file)
	save_textures(paths + ["res://sets/slate/albedo.res", "res://sets/slate/height.res"])
	await key(KEY_X)
	control("Textures")._on_dropped(Vector2.ZERO, {"type": "files_and_dirs", "files": paths + ["res://sets/slate/"]})
	equal(names(), ["Mud", "Moss 01", "Slate"])
	var taken = [slots()[0].normal_texture, slots()[1].roughness_texture, slots()[2].height_texture]
	equal(taken.map(func(own): return own.resource_path), [paths[1], paths[4], "res://sets/slate/height.res"])
	await undo()
	equal(names(), [])
	paths = range(160).map(func(index): return "res://crowd/ground%d_albedo.res" % index)
	save_textures(paths)
	control("Textures")._on_dropped(Vector2.ZERO, {"type": "files", "files": paths})
	equal(names(), [])


func test_a_dragged_row_takes_its_paint_and_the_rules_that_follow_it():
	await open_new("reordered", with_slots(["Grass", "Mud", "Sand"]))
	await pick(control("Props/Add"), "Empty Scatter")
	var rule = configured(TerrainScatterRule.new(), {"map": "texture:2"})
	terrain.get_node("Scatter").rules = [rule]
	await key(KEY_X)
	await click_row(2)
	await drag([on_screen(0, 0)])
	var list = control("Textures")
	var row = list.tree.get_item_area_rect(list.tree.get_root().get_child(1))
	list._on_dropped(row.get_center() + Vector2(0, 4), {"type": list.DRAGGED, "index": 2})
	await settled(terrain)
	equal([names(), rule.map, terrain.get_texture_index(Vector3(0, 99, 0))], [["Grass", "Sand", "Mud"], "texture:1", 1])
	await undo()
	equal([names(), rule.map, session().painter.texture_index], [["Grass", "Mud", "Sand"], "texture:2", 2])
	await click_row(0)
	await key(KEY_I)
	await drag([on_screen(0, 0)])
	equal(session().painter.texture_index, 2)


func test_a_preset_is_fitted_to_the_terrain_and_keeps_what_was_painted():
	await open_new("preset", with_slots(["Mine"]))
	await key(KEY_X)
	await pick(control("Textures/Add"), "Alpine")
	var original = load("res://addons/belvedere/surfaces/presets/alpine.tres")
	var snow = names().find("Snow")
	equal([names()[0], names()[-1], terrain.shading != null], ["Grass", "Mine", true])
	near(slots()[snow].auto_rules[0].min_value, original.textures[snow].auto_rules[0].min_value * 64 / 500, 0.1)
	await click_row(snow)
	await drag([on_screen(0, 0)])
	await pick(control("Textures/Add"), "Canyon")
	equal([names().slice(-2), slots()[-2].auto_enabled], [["Snow", "Mine"], false])
	equal(terrain.get_texture_index(Vector3(0, 99, 0)), slots().size() - 2)
	await save()
	check("presets" not in FileAccess.get_file_as_string(scene_path))
	for step in 3:
		await undo()
	equal([names(), terrain.shading], [["Mine"], null])


func test_the_tint_is_painted_picked_and_saved_beside_the_scene():
	await open_new("tinted")
	await key(KEY_P)
	session().set_option("tint_color", Color(1, 0.6, 0.2))
	await drag([on_screen(0, 0)])
	session().set_option("tint_color", Color.BLUE)
	await key(KEY_I)
	await drag([on_screen(0, 0)])
	near(session().painter.tint_color.g, 0.6, 0.01)
	await save()
	equal(
		DirAccess.get_files_at("res://tinted_terrain"), PackedStringArray(["Land_tint_blue.res", "Land_tint_green.res"])
	)
	var level = load_afresh(scene_path).instantiate()
	level.get_node("Land").generate()
	equal(level.get_node("Land").get_color_map().get_data(), terrain.get_color_map().get_data())
	level.free()
