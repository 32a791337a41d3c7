@tool
extends "res://tests/editor_case.gd"
## Each scene's work is its own, however the scenes were copied, inherited or instanced, and whatever fails.

const Kinds = preload("res://tests/kinds.gd")
const RAISE = TerrainControlPainter.MODE_RAISE


## A saved scene with work of every kind.
func open_painted(name, prepare = func(_terrain): pass):
	var dress = func(made):
		made.base_heightmap = make_image(Vector2i(2, 2), Image.FORMAT_RF, func(x, _z): return Color(x * 0.1, 0, 0))
		prepare.call(Kinds.prepare(made))
	await open_new(name, dress)
	work_at(-40)
	await save()


func work_at(x, on = terrain):
	for kind in Kinds.ALL:
		check(Kinds.stroke(on, kind, Vector3(x, 0, 0)) is TerrainStroke, "a stroke is taken")


func shown(on = terrain):
	on.generate()
	return Kinds.digest(on)


func files_of(name):
	return (
		Array(DirAccess.get_files_at("res://%s_terrain" % name))
		if DirAccess.dir_exists_absolute("res://%s_terrain" % name)
		else []
	)


func write_parent(name, child, is_editable):
	var text = '[gd_scene format=3]\n[ext_resource type="PackedScene" path="res://%s.tscn" id="1"]\n' % child
	text += '[node name="World" type="Node3D"]\n'
	for instance in ["A", "B"]:
		text += '[node name="%s" parent="." instance=ExtResource("1")]\n' % instance
	text += '[editable path="A"]\n[editable path="B"]\n' if is_editable else ""
	FileAccess.open("res://%s.tscn" % name, FileAccess.WRITE).store_string(text)


func test_a_copy_that_is_closed_keeps_its_ground_when_the_original_is_saved():
	await open_painted("kept_original")
	var before = shown()
	copy_file("kept_original", "kept_backup")
	duplicate_in_dock("kept_original", "kept_docked")
	equal(files_of("kept_docked"), files_of("kept_original"))
	for x in [0, 40]:
		work_at(x)
		terrain.base_heightmap.set_pixel(0, 0, Color(x * 0.01 + 0.2, 0, 0))
		terrain.base_heightmap.emit_changed()
		await save()
		equal([on_disk("kept_original"), on_disk("kept_backup"), on_disk("kept_docked")], [shown(), before, before])
	equal(files_of("kept_original").size(), 2 * files_of("kept_docked").size(), "only the first save needs new files")


func test_a_copy_and_its_original_are_open_together_and_neither_sees_the_others_work():
	await open_painted("pair_one")
	var saved = shown()
	var count = files_of("pair_one").size()
	copy_file("pair_one", "pair_two")
	work_at(0)
	var unsaved = shown()
	await open("pair_two")
	equal(shown(), saved)
	work_at(40)
	var second = shown()
	for name in ["pair_two", "pair_one", "pair_two", "pair_one"]:
		await open(name)
		await save()
	equal([shown(), on_disk("pair_one"), on_disk("pair_two")], [unsaved, unsaved, second])
	equal([files_of("pair_one").size(), files_of("pair_two").size()], [count, count])


func test_saving_one_scene_does_not_write_the_edited_layer_of_another():
	await open_painted("bystander")
	var saved = shown()
	terrain.edit_layers[0].set("height_alpha", 2.0)
	await open_new("busy")
	await save()
	equal(on_disk("bystander"), saved)
	await open("bystander")
	await save()
	check(on_disk("bystander") == shown() and shown() != saved)


func test_an_inherited_scene_follows_its_base_until_it_is_edited_and_undo_makes_it_follow_again():
	await open_painted("day")
	inherit("day", "night")
	await open("night")
	await key(KEY_H)
	await drag([on_screen(30, 30)])
	await undo()
	await save()
	check("edit_layers" not in FileAccess.get_file_as_string(scene_path))
	await open("day")
	work_at(0)
	await save()
	var day = shown()
	equal(on_disk("night"), day)
	await open("night")
	work_at(40)
	await save()
	var night = shown()
	equal(on_disk("night"), night)
	await open("day")
	equal(shown(), day)
	work_at(20)
	await save()
	equal([on_disk("night"), on_disk("day")], [night, shown()])


func test_the_palette_the_layer_list_and_the_inspector_edit_an_inherited_scenes_own_copy():
	await open_painted("summer")
	var summer = shown()
	inherit("summer", "winter")
	await open("winter")
	await key(KEY_K)
	await press("Masks/Add")
	session().set_option("mask_index", 0)
	# As the inspector does it, with no chance to copy first.
	terrain.edit_layers[0].set("height_alpha", 3.0)
	var winter = shown()
	await save()
	equal([on_disk("winter"), on_disk("summer")], [winter, summer])
	await open("summer")
	equal(shown(), summer)


func test_each_editable_instance_keeps_its_own_work_and_any_other_refuses_the_stroke():
	await open_painted("tile")
	var tile = shown()
	write_parent("closed_world", "tile", false)
	EditorInterface.open_scene_from_path("res://closed_world.tscn")
	await frames(5)
	for kind in Kinds.ALL:
		check("Editable Children" in Kinds.stroke(node("A/Land"), kind, Vector3.ZERO))
	write_parent("world", "tile", true)
	scene_path = "res://world.tscn"
	EditorInterface.open_scene_from_path(scene_path)
	await frames(5)
	work_at(40, node("A/Land"))
	await save()
	equal([on_disk("world", "A/Land"), on_disk("world", "B/Land")], [shown(node("A/Land")), tile])
	equal([shown(node("B/Land")), on_disk("tile")], [tile, tile])
	check(shown(node("A/Land")) != tile)


func test_a_click_beside_the_terrain_leaves_an_inherited_scene_following_its_base():
	await open_painted("aimed")
	inherit("aimed", "missed")
	await open("missed")
	for brush in [KEY_K, KEY_H]:
		await key(brush)
		await drag([camera().unproject_position(Vector3(110, 0, 0))])
	await save()
	check("_layers" not in FileAccess.get_file_as_string(scene_path) and files_of("missed").is_empty())


func test_first_work_on_an_instance_is_still_unsaved_after_the_editor_has_rebuilt_its_scene():
	await open_painted("rebuilt_tile")
	copy_file("rebuilt_tile", "untouched_copy")
	await open("untouched_copy")
	equal(TerrainStorage._describe_unsaved(scene_path), "")
	inherit("rebuilt_tile", "rebuilt_heir")
	await open("rebuilt_heir")
	equal(TerrainStorage._describe_unsaved(scene_path), "")
	work_at(40)
	var before = [terrain.get_instance_id(), shown()]
	await open("rebuilt_tile")
	# The editor rebuilds a scene if its base's file has a later time, in whole seconds.
	await tree.create_timer(1.1).timeout
	await save()
	await open("rebuilt_heir")
	check(terrain.get_instance_id() != before[0] and shown() == before[1])
	check("not saved" in TerrainStorage._describe_unsaved(scene_path))
	await save()
	equal([TerrainStorage._describe_unsaved(scene_path), on_disk("rebuilt_heir")], ["", before[1]])


func test_work_that_is_local_to_its_scene_goes_back_to_the_same_files():
	await open_painted("local", func(made): made.control_layers.resource_local_to_scene = true)
	terrain.edit_layers[0].resource_local_to_scene = true
	Kinds.stroke(terrain, RAISE, Vector3.ZERO)
	await save()
	write_parent("local_world", "local", true)
	var counts = []
	for x in [20, 40, 55]:
		scene_path = "res://local_world.tscn"
		EditorInterface.open_scene_from_path(scene_path)
		await frames(5)
		equal(TerrainStorage._describe_unsaved(scene_path), "")
		work_at(x, node("A/Land"))
		await save()
		equal(
			[on_disk("local_world", "A/Land"), on_disk("local_world", "B/Land")],
			[shown(node("A/Land")), on_disk("local")]
		)
		counts.append(files_of("local_world").size())
		await close()
	equal(counts[2], counts[0])


func test_what_a_closed_scene_did_not_save_is_gone_from_its_instances():
	await open_painted("discarded")
	var saved = shown()
	inherit("discarded", "discarded_child")
	await open("discarded_child")
	await open("discarded")
	work_at(0)
	await close()
	await open("discarded")
	equal(shown(), saved)


func test_the_first_paint_on_a_map_is_gone_too_when_its_scene_is_closed_unsaved():
	await open_new("blank", Kinds.prepare)
	var saved = shown()
	var still_held = terrain.control_layers
	work_at(0)
	await close()
	await open("blank")
	equal([shown(), terrain.control_layers], [saved, still_held])


func test_a_missing_file_is_still_named_after_a_save_and_is_loaded_when_it_is_back():
	await open_painted("whole")
	var whole = shown()
	var lost = ["Land_Sculpt.res", "Land_heightmap.res", "Land_texture_0.res"]
	# As a checkout that lacks some files, none of which this editor has ever loaded.
	DirAccess.make_dir_absolute("res://holed_terrain")
	for file in files_of("whole"):
		var folder = "user://" if file in lost else "res://holed_terrain/"
		ResourceSaver.save(load_afresh("res://whole_terrain/" + file), folder + file)
	var text = FileAccess.get_file_as_string(scene_path).replace("whole_terrain", "holed_terrain")
	FileAccess.open("res://holed.tscn", FileAccess.WRITE).store_string(
		RegEx.create_from_string(' uid="[^"]*"').sub(text, "", true)
	)
	excuse_errors(true)
	await open("holed")
	equal([codes(terrain), biome_at(-40, 0)], [["bad_data", "bad_data", "bad_data"], 1])
	check("missing" in Kinds.stroke(terrain, TerrainControlPainter.MODE_TEXTURE, Vector3.ZERO))
	Kinds.stroke(terrain, RAISE, Vector3.ZERO)
	await save()
	excuse_errors(false)
	check("Land_Sculpt_2.res" in files_of("holed") and "Land_Sculpt.res" not in files_of("holed"))
	terrain.edit_layers.pop_back()
	for file in lost:
		check(file in FileAccess.get_file_as_string(scene_path))
		DirAccess.rename_absolute("user://" + file, "res://holed_terrain/" + file)
	EditorInterface.get_resource_filesystem().filesystem_changed.emit()
	await until(func(): return codes(terrain).is_empty(), "the files are found again")
	equal(shown(), whole)
	await save()


func test_a_full_disk_leaves_the_last_good_scene_and_files_and_the_work_unsaved():
	await open_new("full", func(made): made.resolution = Vector2i(257, 257))
	Kinds.stroke(terrain, TerrainControlPainter.MODE_NOISE, Vector3.ZERO, 120.0)
	await save()
	var before = shown()
	Kinds.stroke(terrain, RAISE, Vector3.ZERO)
	# A new layer has no file to fall back on, and would make the scene itself too large.
	terrain.edit_layers.append(terrain.edit_layers[0].copy())
	if not limit_process("--fsize", 30000):
		print("       skipped, as the size of files cannot be limited here")
		return
	excuse_errors(true)
	await save()
	limit_process("--fsize", "unlimited")
	excuse_errors(false)
	equal([on_disk("full"), files_of("full")], [before, ["Land_Sculpt.res"]])
	check(terrain.edit_layers.all(func(layer): return layer.is_unsaved()))
	check("not saved" in TerrainStorage._describe_unsaved(scene_path))
	await save()
	equal([on_disk("full"), TerrainStorage._describe_unsaved(scene_path)], [shown(), ""])
	await close()
