extends "res://tests/editor_case.gd"


func plugin_is(enabled):
	EditorInterface.set_plugin_enabled("belvedere", enabled)
	await frames(5)


func test_turning_the_plugin_off_and_on_leaves_nothing_and_loses_nothing():
	await open_new("toggled", func(made): made.rail_paths = [NodePath("../Path3D")])
	await key(KEY_B)
	await drag([on_screen(-30, -10)])
	var counts = []
	for turn in 3:
		await plugin_is(false)
		equal(EditorInterface.get_base_control().find_children("Terrain??*", "Control", true, false), [])
		equal(camera().get_children(), [])
		terrain.seed += 1
		await settled(terrain)
		await plugin_is(true)
		counts.append(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))
	equal(counts[2], counts[0], "orphan nodes")
	await key(KEY_B)
	await drag([on_screen(30, -10)])
	await save()
	equal([biome_at(-30, -10), biome_at(30, -10)], [1, 1])
	await undo()
	await undo()
	equal(biome_at(-30, -10), 0)


func test_a_stroke_that_is_open_when_the_plugin_goes_can_be_undone():
	await open_new("interrupted")
	await key(KEY_B)
	button(on_screen(0, 0), true)
	await plugin_is(false)
	await plugin_is(true)
	await settled(terrain)
	equal(biome_at(0, 0), 1)
	await undo()
	equal(biome_at(0, 0), 0)


func test_replacing_the_library_keeps_unsaved_work_and_asks_for_a_restart():
	await open_new("rebuilt")
	await key(KEY_H)
	await drag([on_screen(-20, 0), on_screen(20, 0)])
	var before = fingerprint(terrain)
	var folder = "res://addons/belvedere/bin"
	var library = folder.path_join(Array(DirAccess.get_files_at(folder)).filter(func(own): return "~" not in own)[0])
	# As a build does it, and in a later second than the file was first written.
	await until(func(): return Time.get_unix_time_from_system() > FileAccess.get_modified_time(library) + 1)
	DirAccess.copy_absolute(library, library + ".tmp")
	equal(DirAccess.rename_absolute(library + ".tmp", library), OK)
	expect_error("Restart the editor")
	tree.root.propagate_notification(Node.NOTIFICATION_APPLICATION_FOCUS_IN)
	await frames(10)
	await save()
	equal(fingerprint(terrain), before)
	await undo()
	check(fingerprint(terrain) != before)
