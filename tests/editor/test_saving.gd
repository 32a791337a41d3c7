@tool
extends "res://tests/editor_case.gd"


func paint_each_map():
	for code in [KEY_B, KEY_N, KEY_K]:
		await key(code)
		await drag([on_screen(-30, code % 40), on_screen(30, -20)])


func files(folder):
	var found = {}
	for file in DirAccess.get_files_at(folder):
		found[file] = FileAccess.get_md5(folder.path_join(file))
	return found


## `reopened/` opens these in a new process.
func test_saving_the_scene_saves_the_paint_wherever_the_layers_are():
	for kind in ["embedded", "tres", "res"]:
		var prepare = func(own):
			if kind != "embedded":
				ResourceSaver.save(TerrainControlLayers.new(), "res://layers_%s.%s" % [kind, kind])
				own.control_layers = load("res://layers_%s.%s" % [kind, kind])
		await open_new("saved_" + kind, prepare)
		await paint_each_map()
		await save()
		await drag([on_screen(40, 40)])
		await select(null)
		await save()
		check(FileAccess.get_file_as_bytes(scene_path).size() < 3000)
		equal(
			terrain.control_layers.get_control_maps().values().map(func(map): return map.is_built_in()),
			[false, false, false]
		)
		FileAccess.open(scene_path + ".txt", FileAccess.WRITE).store_string(fingerprint(terrain))


func test_only_the_map_that_changed_is_rewritten():
	await open_new("rewrite")
	await paint_each_map()
	await save()
	var text = FileAccess.get_file_as_string(scene_path)
	var before = files("res://rewrite_terrain")
	var times = func():
		return before.keys().map(func(file): return FileAccess.get_modified_time("res://rewrite_terrain/" + file))
	var written = times.call()
	await tree.create_timer(1.1).timeout
	await drag([on_screen(40, 40)])
	await save()
	equal(before.keys(), ["Land_biome.res", "Land_mask_0.res", "Land_slope_limit.res"])
	equal(range(3).map(func(i): return times.call()[i] != written[i]), [false, true, false])
	equal(FileAccess.get_file_as_string(scene_path), text)


func test_save_as_leaves_the_first_scenes_paint_alone():
	await open_new("original")
	await paint_each_map()
	await save()
	var before = files("res://original_terrain")
	await drag([on_screen(40, 40)])
	scene_path = "res://copy.tscn"
	await save()
	equal([files("res://original_terrain"), files("res://copy_terrain").size()], [before, 3])
	check(not "original_terrain" in FileAccess.get_file_as_string(scene_path))


func test_a_folder_that_cannot_be_written_is_an_error_that_loses_nothing():
	await open_new("blocked")
	FileAccess.open("res://blocked_terrain", FileAccess.WRITE).store_string("in the way")
	await key(KEY_B)
	await drag([on_screen(0, 0)])
	expect_error("Could not write res://blocked_terrain/Land_biome.res")
	await save()
	equal(FileAccess.get_file_as_string("res://blocked_terrain"), "in the way")
	FileAccess.open(scene_path + ".txt", FileAccess.WRITE).store_string(fingerprint(terrain))
	DirAccess.remove_absolute("res://blocked_terrain")


func replace_on_disk(path, data):
	var theirs = TerrainControlMap.new()
	theirs.data = data
	await until(func(): return not EditorInterface.get_resource_filesystem().is_scanning())
	await tree.create_timer(1.1).timeout
	ResourceSaver.save(theirs, "user://theirs.res")
	DirAccess.copy_absolute("user://theirs.res", path)
	EditorInterface.get_resource_filesystem().scan_sources()


func test_a_map_that_changes_on_disk_is_reloaded_or_asks_first():
	await open_new("pulled")
	await key(KEY_B)
	await drag([on_screen(-40, 0)])
	var map = terrain.control_layers.get_control_maps().biome
	var one_dab = map.data
	await drag([on_screen(0, 0)])
	var two_dabs = map.data
	await save()
	await replace_on_disk(map.resource_path, one_dab)
	await until(func(): return biome_at(0, 0) == 0, "it is reloaded")

	await drag([on_screen(40, 0)])
	await replace_on_disk(map.resource_path, two_dabs)
	var is_question = func(dialog): return dialog.title == "Terrain Data Changed on Disk"
	var question = tree.root.find_children("*", "ConfirmationDialog", true, false).filter(is_question)[0]
	await until(func(): return question.visible, "it asks")
	equal([biome_at(0, 0), biome_at(40, 0)], [0, 1])
	question.get_ok_button().pressed.emit()
	await settled(terrain)
	equal([biome_at(0, 0), biome_at(40, 0)], [1, 0])
	# The replaced file has another UID, which the next process would warn of as it restores this tab.
	DirAccess.remove_absolute(scene_path)


func test_switching_tabs_and_duplicating_lose_nothing():
	await open_new("first_tab")
	await paint_each_map()
	var painted = fingerprint(terrain)
	await open_new("second_tab")
	equal(biome_at(30, -20), 0)
	await open("first_tab")
	equal(fingerprint(terrain), painted)
	check(terrain.get_chunks().all(func(chunk): return chunk.is_visible_in_tree() and chunk.mesh))
	var twin = terrain.duplicate()
	terrain.add_sibling(twin, true)
	twin.owner = terrain.owner
	await select(terrain)
	check(control("TerrainPanel").get_child(0).visible, "sharing is pointed out")
	control("TerrainPanel").get_child(0).pressed.emit()
	await drag([on_screen(40, 40)])
	await settled(twin)
	check(fingerprint(twin) == painted and fingerprint(terrain) != painted)


func test_a_texture_in_a_file_of_its_own_keeps_its_paint():
	ResourceSaver.save(TerrainTexture.new(), "res://rock.tres")
	var textures = {"textures": [TerrainTexture.new(), load("res://rock.tres")]}
	await open_new("slotted", func(made): made.control_layers = configured(TerrainControlLayers.new(), textures))
	for mode in [TerrainControlPainter.MODE_TEXTURE, TerrainControlPainter.MODE_CAVE_TEXTURE]:
		carve(terrain, mode, 5.0, [Vector3.ZERO], {"texture_index": 1})
	await save()
	var saved = ResourceLoader.load("res://rock.tres", "", ResourceLoader.CACHE_MODE_IGNORE)
	check(saved.cave_paint_id > 0 and saved.paint and not saved.paint.is_built_in())
