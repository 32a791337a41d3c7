@tool
extends "res://tests/editor_case.gd"
## What a new user meets first: the presets, a view that keeps still, the map, and the list of problems.

const Field = preload("res://addons/belvedere/editor/field.gd")
const Preset = preload("res://addons/belvedere/editor/starting/preset.gd")


func add_terrain_to_empty_scene(name):
	scene_path = "res://%s.tscn" % name
	FileAccess.open(scene_path, FileAccess.WRITE).store_string('[gd_scene format=3]\n[node name="Level" type="Node3D"]')
	EditorInterface.open_scene_from_path(scene_path)
	await frames(5)
	control("TerrainBar/AddTerrain").pressed.emit()
	await frames(5)
	terrain = node("Terrain")


func names_under(parent):
	var is_saved = func(child): return child.owner != null
	return parent.get_children().filter(is_saved).map(func(child): return str(child.name))


func click(x, z):
	move(on_screen(x, z), {"button_mask": 0})
	await drag([on_screen(x, z)])


## Chooses the problem with a code, and presses the button of its fix.
func fix(code, title):
	var listed = func(): return session().get_parent().problems.all.map(func(problem): return problem.code)
	await until(func(): return code in listed.call(), code)
	control("TerrainBar/Problems").button_pressed = true
	await frames()
	var rows = control("Diagnostics").get_child(1).get_root().get_children()
	session().get_parent().problems.choose(
		rows.map(func(row): return row.get_metadata(0)).filter(func(problem): return problem.code == code)[0]
	)
	await frames()
	var is_wanted = func(child): return child is Button and child.text.begins_with(title)
	control("Diagnostics/Details").get_children().filter(is_wanted)[0].pressed.emit()
	await settled(terrain)
	check(code not in codes(terrain), "%s does not mend %s" % [title, code])
	await until(func(): return code not in listed.call(), code + " leaves the list")


func test_one_click_gives_finished_land_and_eight_more_a_railway():
	await add_terrain_to_empty_scene("first")
	check(control("TerrainChooser").is_visible_in_tree())
	await press("TerrainChooser/Alpine")
	equal(names_under(terrain.get_parent()), ["Terrain", "Sun", "Sky"])
	check(["River", "Lake", "Conifers", "Grass"].all(func(name): return name in names_under(terrain)))
	check(terrain.horizon_distance > 0 and terrain.get_water_depth(node("Terrain/Lake").position) > 1)
	await until(func(): return camera().far > 10000 and not ViewCamera.is_underground(terrain), "the view backs off")
	await tree.create_timer(2.2).timeout
	camera().look_at_from_position(Vector3(0, 1500, 300), Vector3(0, 0, 100))
	var places = [Vector2(-480, 130), Vector2(-130, -70), Vector2(430, 40)]
	for tool in ["station", "line"]:
		await press("TerrainTools/" + tool)
		for place in places:
			await click(place.x, place.y)
	await key(KEY_ESCAPE)
	session().use(null)
	# The middle station is by the lake, too near it for the line to climb to a full bridge.
	await fix("constraint_conflict", "Allow a Clearance")
	equal([terrain.station_paths.size(), terrain.rail_paths.size(), codes(terrain)], [3, 1, []])
	check(not terrain.get_structures().is_empty())
	await save()
	check(FileAccess.get_file_as_bytes(scene_path).size() < 60000, "the scene is small")
	equal(on_disk("first", "Terrain"), preload("res://tests/kinds.gd").digest(terrain))
	await close()


func test_another_preset_replaces_the_first_and_each_is_one_step():
	await add_terrain_to_empty_scene("second")
	await press("TerrainChooser/Coast")
	var coast = names_under(terrain)
	control("TerrainBar").chooser_requested.emit()
	check(not control("TerrainChooser/Daylight").visible)
	await press("TerrainChooser/Flat")
	equal([names_under(terrain), terrain.sea_enabled], [["Lake", "Broadleaves", "Bushes", "Grass", "Flowers"], false])
	near(height(terrain, 300, 300), 0)
	await undo()
	equal([names_under(terrain), terrain.sea_enabled], [coast, true])
	await undo()
	equal([names_under(terrain.get_parent()), names_under(terrain), terrain.control_layers], [["Terrain"], [], null])
	await tree.create_timer(2.2).timeout
	await close()


func type_seed(value):
	await select(terrain)
	var is_seed = func(editor): return editor.get_edited_property() == &"seed"
	var editors = EditorInterface.get_inspector().find_children("*", "EditorProperty", true, false)
	editors.filter(is_seed)[0].emit_changed("seed", value)
	await settled(terrain)


func test_a_new_seed_lays_the_presets_water_again_unless_it_has_been_moved():
	await add_terrain_to_empty_scene("reseeded")
	await press("TerrainChooser/Hills")
	var first = [node("Terrain/River").position, node("Terrain/Lake").position, terrain.seed]
	await type_seed(11)
	var fresh = Preset.new("Hills", 11)
	equal(node("Terrain/River").position, fresh.nodes[0].position)
	fresh.nodes.map(func(planned): planned.free())
	check(node("Terrain/Lake").position != first[1])
	equal(codes(terrain), [])
	await undo()
	equal([node("Terrain/River").position, node("Terrain/Lake").position, terrain.seed], first)
	await tree.create_timer(2.2).timeout
	await save()
	await close()
	EditorInterface.open_scene_from_path(scene_path)
	await frames(5)
	terrain = node("Terrain")
	node("Terrain/Lake").position.x += 1
	await type_seed(12)
	check(node("Terrain/River").position != first[0])
	equal(node("Terrain/Lake").position, first[1] + Vector3.RIGHT)
	await close()


func test_every_preset_is_sound_and_shares_no_settings_with_the_add_on():
	for kind in Preset.KINDS:
		var land = make_terrain()
		Preset.new(kind, Preset.KINDS[kind].seed).give_to(land)
		var own = [land.landscape, land.shading, land.water_material] + land.control_layers.textures
		for slot in land.control_layers.textures:
			own += slot.auto_rules
		for scatter in land.find_children("*", "TerrainScatter", false, false):
			own += scatter.items + scatter.rules
			scatter.free()
		equal(own.filter(func(resource): return resource and resource.resource_path), [], kind)
		configured(land, {"resolution": Vector2i(513, 513), "cell_size": 4.0}).generate()
		equal(codes(land), [], kind)
		check(Array(land.get_map("water_depth", Rect2i(), 4).get_data().to_float32_array()).max() > 0.5, kind)
		land.free()


func test_a_heightmap_is_dressed_once_it_is_imported():
	await add_terrain_to_empty_scene("third")
	var slope = func(x, z): return Color(abs(x - 32) * 4.0 + z, 0, 0)
	make_image(Vector2i(65, 65), Image.FORMAT_RF, slope).save_exr("user://valley.exr", true)
	control("TerrainChooser/Heightmap").pressed.emit()
	var files = control("TerrainBar").files
	files._files.hide()
	files._on_chosen("user://valley.exr")
	await until(func(): return not files._import.get_ok_button().disabled)
	files._import._numbers.cell_size.value = 16
	files._import.get_ok_button().pressed.emit()
	await settled(terrain)
	check(terrain.base_heightmap != null and terrain.control_layers.textures.size() > 4)
	check("River" in names_under(terrain) and "Broadleaves" in names_under(terrain))
	await tree.create_timer(2.2).timeout
	await close()


func test_the_view_keeps_its_size_whatever_is_selected_or_in_hand():
	await open_new("still", func(own): own.station_paths = [NodePath("../Stop")])
	var size = ViewCamera.surface().size
	for tool in ["biome", "stamp", "line", "cancel"]:
		await press("TerrainTools/" + tool)
		equal(ViewCamera.surface().size, size, tool)
	for selected in [node("Stop"), null, terrain.get_parent()]:
		await select(selected)
		equal(ViewCamera.surface().size, size, str(selected))
		check(not control("TerrainPanel").is_visible_in_tree())


func test_choosing_an_overlay_leaves_the_history_and_the_scene_alone():
	await open_new("overlaid")
	session().edits.set_property(terrain, "Seed", terrain, "seed", 9)
	await undo()
	control("TerrainBar/Overlay").edited.emit(TerrainGenerator.PREVIEW_BIOME)
	equal([session().overlay().x, terrain.biome_preview_mode], [TerrainGenerator.PREVIEW_BIOME, 0])
	await undo(true)
	equal(terrain.seed, 9)
	control("TerrainBar/Overlay").edited.emit(TerrainGenerator.PREVIEW_NONE)


func test_the_large_map_zooms_about_the_mouse_and_paints_there():
	await open_new("mapped")
	await press("TerrainTools/mask")
	equal(control("Masks").tree.get_root().get_child_count() if control("Masks").tree.get_root() else 0, 0)
	await press("TerrainTools/biome")
	control("TerrainBar/Map").button_pressed = true
	await press("TerrainBar/Map")
	var map = control("LargeMap")
	check(map.is_visible_in_tree() and map.size.x > 600)
	var place = map.size / 2 + Vector2.ONE * map.size.y / 4
	for notch in 4:
		button(place, true, {"button_index": MOUSE_BUTTON_WHEEL_UP}, map)
	session().set_option("brush_size", 3.0)
	await drag([place, place + Vector2(map.size.y / 4, 0)], {}, map)
	equal([32, 44, 52].map(func(x): return biome_at(x, 32)), [1, 1, 0])
	session().set_option("brush_size", 16.0)
	await press("TerrainTools/line")
	check(not map.visible)
	session().use(null)


func test_problems_have_titles_and_fixes_and_notes_stay_out_of_the_way():
	var listed = {"rail_paths": [NodePath("../Path3D"), NodePath("../Gone")], "station_paths": [NodePath("../Stop")]}
	await open_new("mended", func(own): configured(own, listed))
	var severities = terrain.get_diagnostics().map(func(own): return [own.code, own.severity])
	check(["missing_node", "error"] in severities and ["stop_unserved", "note"] in severities)
	await until(func(): return control("Diagnostics").is_visible_in_tree(), "an error opens the list")
	await fix("missing_node", "Remove the Broken")
	node("Stop").position.y = 300
	await fix("station_off_ground", "Set It on")
	await fix("stop_unserved", "Make It a Lookout")
	await undo()
	var far = add_station(terrain, Vector3(40, height(terrain, -30, -30) + 9, -30), "Far")
	var rail = add_rail(terrain, [Vector3(-40, 0, -30), Vector3(50, 0, -30)])
	await fix("grade_unreachable", "Allow a Grade of")
	check(rail.get_meta("rail_max_grade") > 0.07 and far.position.y > 0)
	await undo()
	rail.set_meta("rail_stops", [rail.get_path_to(node("Stop")), rail.get_path_to(far)])
	await settled(terrain)
	await fix("grade_unreachable", "Even Out")
	check(far.position.y - node("Stop").position.y < 2)


func open_a_road_that_ends_on_its_bridge(title):
	var flat = {"resolution": Vector2i(257, 257), "cell_size": 3.0, "noise_type": TerrainGenerator.NOISE_FLAT}
	flat.rail_style = load("res://addons/belvedere/styles/road.tres")
	await open_new(title, func(land): configured(land, flat.merged({"rail_paths": [NodePath("../Path3D")]})))
	node("Path3D").curve = make_curve([Vector3(-300, 0, 0), Vector3(50, 0, 0)])
	node("Path3D").set_meta("rail_height_pins", PackedVector3Array([Vector3(20, 15, 0)]))


func test_a_problem_keeps_its_place_on_a_level_that_is_moved():
	await open_a_road_that_ends_on_its_bridge("moved")
	var problems = session().get_parent().problems
	var is_listed_at = func(x):
		return problems.all.any(
			func(problem): return problem.code == "ends_on_bridge" and abs(problem.position.x - x) < 1
		)
	await until(is_listed_at.bind(50), "the loose end is listed")
	terrain.get_parent().position.x += 1000
	await until(is_listed_at.bind(1050), "its place moves with the level")


func test_a_road_that_ends_on_its_bridge_is_a_problem_and_is_led_on():
	await open_a_road_that_ends_on_its_bridge("loose")
	await fix("ends_on_bridge", "Lead It On")
	var end = terrain.get_rail_profile(0).points[-1]
	check(end.x > 170 and end.y < 1)


func test_the_inspector_of_a_station_takes_up_its_tool():
	await open_new("handled", func(land): land.station_paths = [NodePath("../Stop")])
	await select(node("Stop"))
	await press("TakeTool")
	await frames(5)
	equal([session().is_painting(), session().tool.lays], [true, "stop"])
	session().use(null)


func test_live_navigation_is_drawn_only_while_selected_and_refuses_a_bake():
	await open_new("walked")
	control("TerrainBar")._on_item(control("TerrainBar").Item.LIVE_NAVIGATION)
	await until(func(): return terrain.has_node("Navigation/Generated"))
	await frames(5)
	check(node("Land/Navigation/Generated").visible)
	await select(terrain)
	check(not node("Land/Navigation/Generated").visible)
	control("TerrainBar")._on_item(control("TerrainBar").Item.NAVIGATION)
	equal(session().errand.title, "")


func choose_view(title):
	var menu = ViewCamera.surface().find_children("*", "MenuButton", true, false)[0].get_popup()
	for index in range(menu.item_count).filter(func(index): return menu.get_item_text(index) == title):
		menu.id_pressed.emit(menu.get_item_id(index))


func test_an_orthogonal_view_has_no_fog_and_can_frame_the_terrain():
	await add_terrain_to_empty_scene("above")
	await press("TerrainChooser/Flat")
	await tree.create_timer(2.2).timeout
	check(camera().near > 0.3 and camera().environment == null)
	choose_view("Orthogonal")
	await until(func(): return camera().environment != null)
	check(not camera().environment.fog_enabled and node("Sky").environment.fog_enabled)
	await ViewCamera.frame(terrain)
	await until(func(): return camera().size > terrain.get_extent().x)
	choose_view("Perspective")
	await until(func(): return camera().environment == null)
	await close()


func test_a_grade_is_shown_in_percent_with_all_its_decimals():
	var described = TerrainGenerator.new()
	var field = Field.new(described, "rail_max_grade")
	stage.add_child(field)
	field.show_value(0.0125)
	near(field.get_child(0).value, 1.25, 1e-6)
	field.edited.connect(func(value): described.rail_max_grade = value)
	field.get_child(0).value = 2.5
	near(described.rail_max_grade, 0.025, 1e-9)
	field.free()
	described.free()


func test_a_line_of_eight_points_is_written_back_with_few_and_its_output_is_picked():
	var railway = load("res://addons/belvedere/styles/railway.tres")
	var land = {"resolution": Vector2i(513, 513), "cell_size": 3.0, "rail_style": railway}
	await open_new("few", func(own): configured(own, land.merged({"rail_paths": [NodePath("../Path3D")]})))
	node("Path3D").curve = make_curve(range(8).map(func(i): return Vector3(i * 190 - 665, 0, 90 * sin(i * 1.9))))
	await settled(terrain)
	var solved = terrain.get_rail_curve(0)
	session().edits.write_back(terrain, 0)
	await settled(terrain)
	check(node("Path3D").curve.point_count <= 32)
	var written = terrain.get_rail_curve(0)
	for offset in range(0, solved.get_baked_length(), 17):
		var point = solved.sample_baked(offset)
		near(point.distance_to(written.get_closest_point(point)), 0, 0.12)
	await select(node("Path3D"))
	control("TerrainOverrides/rail_output_path").get_child(1)._on_node_picked(^"Stop")
	equal(node("Path3D").get_meta("rail_output_path"), ^"../Stop")
