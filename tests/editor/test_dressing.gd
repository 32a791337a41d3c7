@tool
extends "res://tests/editor_case.gd"


func test_dropped_files_fill_a_slot_and_its_paint_and_a_channels_are_saved():
	await open_new("dressed")
	for file in ["moss_albedo", "moss_normal", "moss_orm"]:
		ResourceSaver.save(
			make_texture(Vector2i(4, 4), Image.FORMAT_RGB8, func(_x, _z): return Color.GREEN), "res://%s.res" % file
		)
	await key(KEY_X)
	var dropped = {"type": "files", "files": ["res://moss_albedo.res", "res://moss_normal.res", "res://moss_orm.res"]}
	check(control("Textures")._can_drop(Vector2.ZERO, dropped))
	control("Textures")._on_dropped(Vector2.ZERO, dropped)
	var slot = terrain.control_layers.textures[0]
	var textures = [slot.albedo_texture, slot.normal_texture, slot.ao_texture]
	equal([textures.map(func(own): return own.resource_path), slot.roughness_channel], [dropped.files, 1])
	slot.paint_carve_depth = 2.0
	var ground = height(terrain, 0, 0)
	await drag([on_screen(0, 0)])
	near(height(terrain, 0, 0), ground - 2.0)
	await key(KEY_U)
	await press("Channels/Add")
	await press("Channels/AddValue")
	await drag([on_screen(30, 0)])
	equal(terrain.get_channel("channel_0", Vector3(30, 0, 0)), 2)
	await save()
	equal(
		DirAccess.get_files_at("res://dressed_terrain"), PackedStringArray(["Land_channel_0.res", "Land_texture_0.res"])
	)
	FileAccess.open(scene_path + ".txt", FileAccess.WRITE).store_string(fingerprint(terrain))


func test_props_are_painted_on_promoted_and_adopted_with_undo():
	await open_new("props")
	await key(KEY_Z)
	await pick(control("Props/Add"), "Empty Scatter")
	var scatter = terrain.get_node("Scatter")
	scatter.items[0].mesh = BoxMesh.new()
	scatter.density = 0.2
	await press("Props/Paint")
	await until(func(): return scatter.get_count() == 0 and scatter.get_diagnostics().is_empty())
	await drag([on_screen(0, 0)])
	var count = scatter.get_count()
	check(count > 50)
	await key(KEY_Z)
	equal(control("Props").tree.get_root().get_first_child().get_suffix(0).to_int(), count)
	await drag([on_screen(0, 0)])
	equal([scatter.get_count(), terrain.has_node("Prop")], [count - 1, true])
	await select(terrain.get_node("Prop"))
	control("TerrainBar/Adopt").get_popup().index_pressed.emit(0)
	await frames()
	equal([scatter.get_count(), terrain.has_node("Prop")], [count, false])
	await undo()
	equal([scatter.get_count(), terrain.get_node("Prop").owner], [count - 1, terrain.owner])
	await undo()
	equal([scatter.get_count(), terrain.has_node("Prop")], [count, false])


func test_navigation_is_baked_into_a_file_of_its_own():
	await open_new("navigated")
	control("TerrainBar")._on_item(control("TerrainBar").Item.NAVIGATION)
	await until(func(): return terrain.has_node("NavigationRegion3D"))
	var mesh = terrain.get_node("NavigationRegion3D").navigation_mesh
	check(mesh.get_polygon_count() > 0 and mesh.resource_path == "res://navigated_terrain/navigation.res")
