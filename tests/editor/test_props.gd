@tool
extends "res://tests/editor_case.gd"
## The Props list: dropped files, the starter set and impostors.


func drop(paths, row = -1):
	var list = control("Props")
	var at = (
		list.tree.get_item_area_rect(list.tree.get_root().get_child(row)).get_center() if row >= 0 else Vector2(5, 9999)
	)
	list._on_dropped(at, {"type": "files", "files": paths})
	await settled(terrain)


func test_a_dropped_tree_becomes_a_forest_with_its_impostor_in_a_file():
	await open_new("wooded", func(made): configured(made, {"cell_size": 4.0, "max_height": 20.0}))
	session().use(null)
	await drop(["res://addons/belvedere/props/spruce.tscn", "res://wooded.tscn", "res://project.godot"])
	var forest = terrain.get_node("Spruce")
	equal([forest.items.size(), forest.collision_enabled, forest.view_distance, codes(forest)], [1, true, 0.0, []])
	equal(forest.items[0].impostor.resource_path, "res://wooded_terrain/spruce_impostor.res")
	check(forest.get_count() > 500 and session().is_painting() and control("Props").is_visible_in_tree())
	equal(EditorInterface.get_inspector().get_edited_object(), forest)
	var row = control("Props").tree.get_root().get_first_child()
	check(row.get_text(0) == "Spruce" and row.get_icon(0).get_image().get_pixel(18, 24).a > 0.5)

	ResourceSaver.save(configured(BoxMesh.new(), {"size": Vector3(2, 1, 2)}), "res://crate.tres")
	await drop(["res://crate.tres"], 0)
	equal(forest.items.map(func(item): return item.resource_name), ["Spruce", "Crate"])
	await save()
	check(FileAccess.get_file_as_string(scene_path).length() < 6000)
	await undo()
	await undo()
	equal(terrain.has_node("Spruce"), false)


func test_the_starters_keep_clear_of_each_other_and_grass_stays_near_the_viewer():
	await open_new("planted", func(made): configured(made, {"cell_size": 2.0, "max_height": 10.0}))
	for title in ["Rocks", "Bushes", "Grass"]:
		await pick(control("Props/Add"), title)
	var scatters = ["Rocks", "Bushes", "Grass"].map(terrain.get_node)
	equal(scatters.map(codes), [[], [], []])
	equal([scatters[1].avoid_paths, scatters[2].near_viewer_only], [[^"../Rocks"], true])
	check(scatters[0].get_count() > 10 and scatters[1].get_count() > 10)
	control("Props")._rename(0, "Big.Stones")
	equal(scatters[1].avoid_paths, [^"../Big_Stones"])
	await undo()
	control("Props")._choose(0)
	await press("Props/Remove")
	equal([terrain.has_node("Rocks"), scatters[1].avoid_paths, codes(scatters[1])], [false, [], []])
	await undo()
	equal([terrain.has_node("Rocks"), scatters[1].avoid_paths], [true, [^"../Rocks"]])


func test_an_impostor_is_baked_from_the_inspector_and_undone():
	await open_new("baked_item")
	await pick(control("Props/Add"), "Empty Scatter")
	var item = terrain.get_node("Scatter").items[0]
	item.mesh = CapsuleMesh.new()
	await press("BakeImpostor")
	check(item.impostor is TerrainImpostor)
	await undo()
	equal(item.impostor, null)
