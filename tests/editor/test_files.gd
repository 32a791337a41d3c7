@tool
extends "res://tests/editor_case.gd"


func choose(item, path):
	var menu = control("TerrainBar").files
	menu._ask(item)
	menu._files.hide()
	await menu._on_chosen(path)
	await frames()


func test_imports_are_previewed_undone_and_saved_in_files_of_their_own():
	await open_new("imported")
	var items = control("TerrainBar").files.Item
	var before = fingerprint(terrain)
	make_image(Vector2i(40, 20), Image.FORMAT_L8, func(x, _z): return Color.WHITE * x / 39.0).save_png("user://r.png")
	await choose(items.HEIGHTMAP, "user://r.png")
	var dialog = control("TerrainBar").files._import
	await until(func(): return not dialog.get_ok_button().disabled)
	check("40 × 20" in dialog._summary.text and "8 bits" in dialog._notes.text and dialog._smooth.visible)
	var preview = dialog._preview.texture
	dialog._flip.button_pressed = true
	await until(func(): return not dialog.get_ok_button().disabled and dialog._preview.texture != preview)
	check(dialog._options().flip)
	dialog._numbers.max_height.value = 10
	dialog.get_ok_button().pressed.emit()
	await frames()
	await settled(terrain)
	near(height(terrain, 19.5, 0), 10)
	await choose(items.MASK, "user://r.png")
	await settled(terrain)
	near(terrain.get_mask("r", Vector3(19.5, 0, 0)), 1)
	await save()
	equal(terrain.base_heightmap.resource_path, "res://imported_terrain/Land_heightmap.res")
	check(FileAccess.get_file_as_bytes(scene_path).size() < 3000)
	await choose(items.TERRAIN, "user://from_menu")
	await choose(items.MAP, "user://from_menu/height.exr")
	check(["channels/r.png", "height.exr"].all(func(own): return FileAccess.file_exists("user://from_menu/" + own)))
	await undo()
	await undo()
	equal(fingerprint(terrain), before)
	# The import sent the camera gliding, for up to 20 waits.
	for wait in 22:
		await terrain.get_tree().create_timer(0.1).timeout
