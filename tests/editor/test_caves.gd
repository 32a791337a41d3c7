extends "res://tests/editor_case.gd"


func test_digging_with_the_mouse_is_one_undo_step_and_is_saved():
	await open_new("dug")
	var above = Vector3(0, 200, 0)
	var ground = under(terrain, above)
	await press("TerrainTools/cave")
	session().set_option("brush_size", 5.0)
	session().set_option("brush_opacity", 1.0)
	var places = [on_screen(-4, 0), on_screen(0, 0), on_screen(0.1, 0), on_screen(4, 0)]
	await drag(places)
	near(under(terrain, above), ground - 5.2, 0.5)
	await undo()
	near(under(terrain, above), ground)
	await drag(places, {"ctrl_pressed": true})
	near(under(terrain, above), ground + 5.2, 0.5)
	await save()
	var saved = ResourceLoader.load(terrain.edit_layers[0].resource_path, "", ResourceLoader.CACHE_MODE_IGNORE)
	check(not saved.is_built_in() and saved.data == terrain.edit_layers[0].data and not saved.is_empty())
	await key(KEY_B)
	equal(session().painter.brush_size, 16.0, "the other brushes keep their size")
	await key(KEY_ESCAPE)


func test_dragging_in_the_side_view_forces_a_stretch():
	await open_new("forced", func(made): made.rail_paths = [NodePath("../Path3D")])
	await select(node("Path3D"))
	control("TerrainBar").side_view_requested.emit()
	await frames(5)
	var plot = control("RailProfile/Plot")
	var menu = control("RailProfile").get_node("SpanMenu")
	var tunnels = func(): return terrain.get_rail_spans(0).filter(func(span): return span.kind == "tunnel")
	for step in [[0.3, 0.8, 0, 1], [0.5, 0.6, 3, 2]]:
		await drag([plot.size * Vector2(step[0], 0.5), plot.size * Vector2(step[1], 0.5)], {}, plot)
		menu.index_pressed.emit(step[2])
		menu.hide()
		await settled(terrain)
		equal(tunnels.call().size(), step[3])
	await undo()
	await undo()
	equal([tunnels.call(), node("Path3D").has_meta("rail_forced_spans")], [[], false])
