@tool
extends "res://tests/editor_case.gd"


func test_holding_the_button_sculpts_into_a_new_layer_that_is_saved_in_its_own_file():
	await open_new("sculpted")
	var ground = height(terrain, 0, 0)
	await key(KEY_H)
	button(on_screen(0, 0), true)
	await until(func(): return height(terrain, 0, 0) > ground + 2.0, "it keeps rising")
	button(on_screen(0, 0), false)
	await undo()
	equal([height(terrain, 0, 0), terrain.edit_layers], [ground, []])
	await undo(true)
	await save()
	terrain.edit_layers[0].height_alpha = 0.5
	await save()
	equal(terrain.edit_layers[0].resource_path, "res://sculpted_terrain/Land_Sculpt.res")
	await settled(terrain)
	FileAccess.open(scene_path + ".txt", FileAccess.WRITE).store_string(fingerprint(terrain))


func test_every_layer_operation_is_one_step():
	await open_new("layers")
	await key(KEY_H)
	await drag([on_screen(-20, 0)])
	await press("Layers/Add")
	await drag([on_screen(20, 0)])
	var list = control("Layers")
	var state = func():
		return [
			fingerprint(terrain),
			terrain.edit_layers.map(func(layer): return [layer.resource_name, layer.visible, layer.locked])
		]
	var before = state.call()
	var toggle = func(which):
		list.tree.button_clicked.emit(list.tree.get_root().get_first_child(), 0, which, MOUSE_BUTTON_LEFT)
	var operations = [list._rename.bind(1, "Hill"), list._remove, toggle.bind(0), toggle.bind(1)]
	for item in ["MOVE_DOWN", "DUPLICATE", "MERGE_DOWN", "CLEAR"]:
		operations.append(list.apply.bind(list.Item[item]))
	for operation in operations:
		list._choose(1)
		operation.call()
		await settled(terrain)
		check(state.call() != before)
		await undo()
		equal(state.call(), before)


func test_the_erosion_dialog_adds_a_layer_that_refuses_the_brush():
	await open_new("eroded")
	control("TerrainBar").find_children("*", "ConfirmationDialog", true, false)[0].confirmed.emit()
	await until(func(): return terrain.edit_layers.size() == 1)
	await key(KEY_H)
	await settled(terrain)
	var eroded = fingerprint(terrain)
	control("Layers")._choose(0)
	await drag([on_screen(0, 0)])
	equal(fingerprint(terrain), eroded)
	await undo()
	equal(terrain.edit_layers, [])
