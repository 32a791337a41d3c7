@tool
extends "res://tests/editor_case.gd"


func test_tools_come_and_go_with_the_selection():
	await open_new("tools")
	await key(KEY_B)
	check(control("TerrainTools").visible and control("TerrainBrush").visible)
	await select(node("Stop"))
	check(not control("TerrainTools").visible and not control("TerrainBrush").visible)
	await drag([on_screen(0, 0)])
	equal(terrain.control_layers, null)


func test_one_stroke_is_one_step_that_makes_what_it_needs():
	await open_new("stroke")
	var before = fingerprint(terrain)
	await key(KEY_B)
	await drag([on_screen(-40, 0), on_screen(0, 0), on_screen(40, 0)])
	var after = fingerprint(terrain)
	equal([biome_at(-40, 0), biome_at(20, 0), biome_at(0, 50), terrain.control_layers.biomes.size()], [1, 1, 0, 2])
	await undo()
	equal([fingerprint(terrain), terrain.control_layers], [before, null])
	await undo(true)
	equal(fingerprint(terrain), after)


func test_modifiers_and_keys_do_what_the_bar_says():
	await open_new("keys")
	await key(KEY_K)
	var painter = session().painter
	var mask = func(x): return terrain.get_mask("mask_0", Vector3(x, 0, 0))
	await drag([on_screen(-30, 0), on_screen(30, 0)])
	await drag([on_screen(30, 0)], {"ctrl_pressed": true})
	equal([mask.call(-30), mask.call(30)], [1.0, 0.0])
	var sharp = mask.call(-46)
	await drag([on_screen(-46, 0)], {"shift_pressed": true})
	check(mask.call(-46) > sharp)
	var before = fingerprint(terrain)
	button(on_screen(30, 0), true)
	await until(func(): return mask.call(30) == 1.0, "the paint shows during the stroke")
	await key(KEY_ESCAPE)
	button(on_screen(30, 0), false)
	await drag([on_screen(30, 0)], {"alt_pressed": true})
	equal(fingerprint(terrain), before)
	await key(KEY_BRACKETRIGHT)
	await key(KEY_MINUS)
	check(painter.brush_size > 16.0 and is_equal_approx(painter.brush_opacity, 0.9))
	equal(
		EditorInterface.get_editor_settings().get_project_metadata("belvedere", "brush").brush_size, painter.brush_size
	)
	await key(KEY_BRACKETLEFT)
	await key(KEY_EQUAL)
	await key(KEY_ESCAPE)
	equal(session().tool, null)


func test_the_palette_is_undoable_and_the_eyedropper_picks_from_it():
	await open_new("palette")
	await press("Biomes/Add")
	await drag([on_screen(0, 0)])
	await press("Biomes/Add")
	await key(KEY_I)
	await drag([on_screen(0, 0)])
	equal([session().painter.biome_id, biome_at(0, 0)], [2, 2])
	await press("Biomes/Remove")
	equal(terrain.control_layers.biomes.map(func(biome): return biome != null), [true, true, false, true])
	await undo()
	check(terrain.control_layers.biomes[2] != null)
	await press("Masks/Add")
	await drag([on_screen(0, 0)])
	control("Masks")._rename(0, "wood")
	await press("Masks/Remove")
	check(is_nan(terrain.get_mask("wood", Vector3.ZERO)))
	await undo()
	equal(terrain.get_mask("wood", Vector3.ZERO), 1.0)
	session().set_option("biome_id", 1)


func test_the_inspectors_map_takes_the_same_brushes():
	await open_new("map", func(own): own.control_layers = TerrainControlLayers.new())
	EditorInterface.inspect_object(terrain.control_layers, "", true)
	await frames(10)
	await press("TerrainMap/biome")
	var canvas = control("TerrainMap/Canvas")
	await drag([canvas.size * Vector2(0.25, 0.75)], {}, canvas)
	equal([biome_at(-32, 32), biome_at(32, -32)], [1, 0])
	await undo()
	equal(biome_at(-32, 32), 0)


func test_a_painter_node_opens_the_tools_on_its_own_settings():
	var prepare = func(own):
		var painter = TerrainControlPainter.new()
		painter.terrain = own
		painter.biome_id = 9
		own.get_parent().add_child(painter, true)
	await open_new("painter", prepare)
	await select(node("TerrainControlPainter"))
	await drag([on_screen(0, 0)])
	equal(biome_at(0, 0), 9)
