@tool
extends "res://tests/editor_case.gd"


func begin(name, tool):
	var flat = {"resolution": Vector2i(257, 257), "cell_size": 2.0, "noise_type": TerrainGenerator.NOISE_FLAT}
	await open_new(name, func(made): configured(made, flat))
	camera().look_at_from_position(Vector3(0, 480, 60), Vector3.ZERO)
	await frames(3)
	await press("TerrainTools/landform")
	await press("TerrainLaying/Tools/" + tool)


func pull(places, modifiers = {}):
	move(places[0], modifiers.merged({"button_mask": 0}))
	await drag(places, modifiers)


func test_a_mountain_is_placed_shaped_copied_removed_and_undone():
	await begin("mountains", "mountain")
	var bare = fingerprint(terrain)
	await pull([on_screen(-100, 0), on_screen(-60, 0), on_screen(-20, 0)])
	var mountain = node("Land/Mountain")
	near(mountain.radius, 80.0, 1.0)
	check(height(terrain, -100, 0) > 25.0)
	await pull([on_screen(-20, 0), on_screen(-60, -60), on_screen(-100, -100)])
	near(mountain.basis.x * mountain.radius, Vector3(0, 0, -100), 2.0)
	var mast = on_screen(-100, 0) + Vector2(0, -44)
	await pull([mast, mast + Vector2(0, -20)])
	check(mountain.height > 50.0)
	await pull([on_screen(-100, 0)])
	await frames(5)
	await pull([on_screen(-100, 0)], {"shift_pressed": true})
	equal([EditorInterface.get_inspector().get_edited_object(), mountain.seed], [mountain, 1])
	var level = Vector3.UP * height(terrain, -100, 0)
	var on_level = func(x): return camera().unproject_position(level + Vector3.RIGHT * x)
	await pull([on_level.call(-100), on_level.call(0), on_level.call(120)], {"shift_pressed": true})
	near(Vector2(height(terrain, -100, 0), height(terrain, 120, 0)), Vector2.ONE * level.y, 0.5)
	await pull([on_screen(-100, 0)], {"ctrl_pressed": true})
	equal(height(terrain, -100, 0), 0.0)
	await save()
	var saved = load_afresh(scene_path).instantiate()
	saved.get_node("Land").generate()
	equal(fingerprint(saved.get_node("Land")), fingerprint(terrain))
	saved.free()
	for step in 6:
		await undo()
	equal(fingerprint(terrain), bare)
	session().use(null)


func test_a_ridge_is_drawn_and_its_points_are_dragged():
	await begin("ridges", "ridge")
	for place in [[-180, 0], [0, -80], [180, 0]]:
		await pull([on_screen(place[0], place[1])])
	await key(KEY_ESCAPE)
	check([[-180, 0], [0, -80], [180, 0]].all(func(place): return height(terrain, place[0], place[1]) > 5.0))
	await pull([on_screen(180, 0), on_screen(180, 80), on_screen(150, 160)])
	check(height(terrain, 145, 155) > 5.0)
	await pull([on_screen(0, -80)], {"ctrl_pressed": true})
	equal(node("Land/Ridge/Path").curve.point_count, 2)
	await pull([on_screen(-90, -40)], {"ctrl_pressed": true})
	check(not terrain.has_node("Ridge"))
	await undo()
	await undo()
	equal([node("Land/Ridge/Path").curve.point_count, node("Land/Ridge/Path").owner], [3, node(".")])
	session().use(null)


func test_the_menu_gives_a_landscape_that_suits_and_erodes_again_in_place():
	await open_new("landscaped", func(made): configured(made, {"resolution": Vector2i(129, 129), "cell_size": 4.0}))
	var bar = control("TerrainBar")
	bar._erosion.open(null)
	bar._erosion._on_preset_chosen(2)
	await until(func(): return bar._erosion._pictures[1].texture != null)
	var pictures = bar._erosion._pictures.map(func(picture): return picture.texture.get_image().get_data())
	check(pictures[0] != pictures[1])
	bar._erosion.get_ok_button().pressed.emit()
	await until(func(): return terrain.edit_layers.size() == 1)
	var layer = terrain.edit_layers[0]
	equal([layer.get_erosion().amount, layer.get_erosion().version], [2.5, 2])

	bar._landscapes.index_pressed.emit(0)
	await settled(terrain)
	equal([terrain.landscape.range_width, terrain.max_height, codes(terrain)], [500.0, 125.0, ["erosion_stale"]])
	check("landscapes" not in terrain.landscape.resource_path, "it is the scene's own copy")
	bar._on_item(bar.Item.ERODE_AGAIN)
	await until(func(): return codes(terrain).is_empty())
	equal(terrain.edit_layers, [layer])
	await save()
	var saved = load_afresh(scene_path).instantiate()
	equal(saved.get_node("Land").edit_layers[0].get("erosion_data"), layer.get("erosion_data"))
	saved.free()
	await undo()
	equal(codes(terrain), ["erosion_stale"])
