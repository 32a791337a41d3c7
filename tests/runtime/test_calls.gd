extends "res://tests/case.gd"
## No call panics: not with a freed node, not from a signal handler, and not from another thread.

const Kinds = preload("res://tests/kinds.gd")


## A prop's scene whose script reads the scatter that is instantiating it.
func nosy_scene():
	var script = GDScript.new()
	script.source_code = """extends MeshInstance3D
func _init():
	for scatter in Engine.get_main_loop().root.find_children("*", "TerrainScatter", true, false):
		scatter.view_distance = scatter.get_count() + 500
"""
	script.reload()
	var prop = MeshInstance3D.new()
	prop.mesh = BoxMesh.new()
	prop.set_script(script)
	var packed = PackedScene.new()
	packed.pack(prop)
	prop.free()
	return packed


func drawn_heights(terrain):
	var heights = {}
	for chunk in terrain.get_chunks():
		for vertex in chunk.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]:
			heights[Vector2(vertex.x, vertex.z)] = vertex.y
	return heights


func on_thread(work):
	var thread = Thread.new()
	thread.start(work)
	await until(func(): return not thread.is_alive(), "the thread came back")
	return thread.wait_to_finish()


func test_a_negative_index_is_no_entry():
	var terrain = make_flat(33, {"control_layers": TerrainControlLayers.new(), "preview_mask_index": -1})
	var layers = terrain.control_layers
	layers.add_biome("Ground")
	layers.mask_colors = [Color.RED]
	for mode in [TerrainGenerator.PREVIEW_MASK_INDEX, TerrainGenerator.PREVIEW_CHANNEL]:
		terrain.biome_preview_mode = mode
		equal(terrain.generate(), OK)
	equal(layers.get_biome_color(terrain.get_biome_id(Vector3(999, 0, 0))), layers.get_biome_color(255))
	check(layers.get_mask_color(-1) != Color.RED)
	var painter = make_painter(terrain, {"texture_index": -1, "channel_index": -1})
	for mode in [painter.MODE_TEXTURE, painter.MODE_CHANNEL, painter.MODE_CAVE_TEXTURE]:
		painter.mode = mode
		check(painter.begin_stroke() != OK and "-1" in painter.get_refusal())


func test_whatever_is_freed_under_a_terrain_is_made_again():
	var terrain = make_terrain({"collision_enabled": true, "resolution": Vector2i(257, 257)})
	var scatter = add_scatter(terrain)
	scatter.scatter()
	var count = func(type): return terrain.find_children("*", type, true, false).size()
	var state = func():
		return [drawn_heights(terrain), count.call("CollisionShape3D"), count.call("MultiMeshInstance3D")]
	var whole = state.call()
	check(whole[1] == 4 and whole[2] > 0)
	for type in ["StaticBody3D", "MultiMeshInstance3D"]:
		terrain.find_children("*", type, true, false)[0].free()
	terrain.get_chunks()[0].free()
	terrain.collision_layer = 3
	await until(func(): return state.call() == whole, "it mends itself in the background")
	for holder in [terrain.get_child(-1, true), scatter.get_child(-1, true)]:
		holder.free()
	equal([terrain.generate(), scatter.scatter()], [OK, OK])
	check(state.call() == whole)


func test_a_freed_terrain_is_null_to_its_painter_its_scatter_and_their_strokes():
	var terrain = make_flat(33)
	var scatter = add_scatter(stage, {"terrain": terrain})
	var strokes = []
	var painters = []
	for mode in [TerrainControlPainter.MODE_MASK, TerrainControlPainter.MODE_RAISE, TerrainControlPainter.MODE_DIG]:
		painters.append(make_painter(terrain, {"mode": mode}))
		strokes.append(paint(painters[-1], [Vector3.ZERO]))
		painters[-1].begin_stroke()
	scatter.scatter()
	terrain.free()
	for painter in painters:
		painter.stroke_to(Vector3.ZERO)
		painter.hold(1.0)
		equal([painter.terrain, painter.aim(Vector3.UP, Vector3.DOWN)], [null, Vector3.INF])
		painter.cancel_stroke()
	for stroke in strokes:
		stroke.undo()
		stroke.redo()
	equal([scatter.terrain, scatter.scatter(), scatter.get_count()], [null, ERR_UNCONFIGURED, 0])


func test_handlers_of_the_tree_and_of_changed_may_build_and_paint():
	var terrain = make_terrain({"collision_enabled": true, "control_layers": TerrainControlLayers.new()})
	var scatter = add_scatter(terrain)
	scatter.items[0].scene = nosy_scene()
	var painter = make_painter(terrain, {"mode": TerrainControlPainter.MODE_MASK})
	var calls = [0]
	var meddle = func():
		calls[0] += 1
		if calls[0] < 12:
			terrain.seed += 1
			terrain.generate()
			scatter.density += 0.001
			painter.brush_size += 1.0
			terrain.control_layers.add_biome("Biome")
	tree.node_added.connect(meddle.unbind(1))
	terrain.generate()
	tree.node_added.disconnect(meddle.unbind(1))
	calls[0] = 0
	terrain.control_layers.changed.connect(meddle)
	paint(painter, [Vector3.ZERO]).undo()
	terrain.control_layers.changed.disconnect(meddle)
	scatter.promote(0).free()
	terrain.generate()
	check(calls[0] >= 12 and scatter.get_count() > 0)
	scatter.free()
	equal(fingerprint(terrain), fresh_fingerprint(terrain))
	var drawn = drawn_heights(terrain)
	check(drawn and drawn.keys().all(func(at): return drawn[at] == height(terrain, at.x, at.y)))


func test_a_build_from_a_childs_ready_is_drawn_once_the_terrain_can_take_it():
	var terrain = make_terrain({}, Node3D.new())
	var child = Node.new()
	child.ready.connect(terrain.generate)
	terrain.add_child(child)
	expect_error("Parent node is busy")
	stage.add_child(terrain.get_parent())
	await frames()
	check(terrain.get_chunks() and terrain.get_chunks().all(func(chunk): return chunk.is_visible_in_tree()))


func test_a_level_outside_the_tree_is_built_and_painted_on_a_thread():
	for turn in 10:
		var terrain = make_terrain({"seed": turn})
		var scatter = add_scatter(terrain)
		var painter = TerrainControlPainter.new()
		terrain.add_child(painter)
		stage.remove_child(terrain)
		var build = func():
			paint(painter, [Vector3.ZERO])
			return [terrain.generate(), scatter.scatter()]
		equal(await on_thread(build), [OK, OK])
		stage.add_child(terrain)
		check(terrain.get_biome_id(Vector3.ZERO) == 1 and scatter.get_count() > 0)
		equal(fingerprint(terrain), fresh_fingerprint(terrain))


func test_in_the_tree_a_thread_may_query_but_is_refused_any_change():
	var terrain = make_terrain({"position": Vector3(900, 7, 0)})
	var scatter = add_scatter(terrain)
	var painter = make_painter(terrain)
	terrain.generate()
	var at = Vector3(910, 0, 5)
	var query = func(): return [terrain.get_height(at), terrain.sample_map("height", [at])[0]]
	equal(await on_thread(query), query.call())
	for method in ["generate", "scatter"]:
		expect_error(method + "() was called on a thread")
	var change = func(): return [terrain.generate(), scatter.scatter(), painter.begin_stroke()]
	equal(await on_thread(change), [ERR_UNAVAILABLE, ERR_UNAVAILABLE, ERR_UNAVAILABLE])
	check("main thread" in painter.get_refusal())


func test_a_thread_autosaves_while_the_game_paints():
	var terrain = make_flat(129, {"auto_regenerate": true})
	var painter = make_painter(terrain, {"brush_size": 30.0})
	var modes = [TerrainControlPainter.MODE_MASK, TerrainControlPainter.MODE_RAISE, TerrainControlPainter.MODE_BIOME]
	for mode in modes:
		carve(terrain, mode, 5.0, [Vector3(-50, 0, -50)])
	var saved = {"user://auto_layers.res": terrain.control_layers, "user://auto_layer.res": terrain.edit_layers[0]}
	var autosave = func():
		var errors = []
		for turn in 40:
			for path in saved:
				errors.append(
					TerrainStorage.save(saved[path], path) if turn % 2 else ResourceSaver.save(saved[path], path)
				)
		return errors.filter(func(error): return error != OK)
	var thread = Thread.new()
	thread.start(autosave)
	var turn = 0
	while thread.is_alive():
		turn += 1
		painter.mode = modes[turn % 3]
		paint(painter, [Vector3(turn % 40, 0, 0), Vector3(0, 0, turn % 30)])
		terrain.edit_layers[0].weight_alpha = 0.5 + turn % 2 * 0.5
		# A read and then a write is the order that is hardest on a borrow which the other thread has joined.
		for change in 200:
			terrain.control_layers.biome_blend_distance += 1 if change % 2 else -1
		await frames(turn % 2)
	equal(thread.wait_to_finish(), [])
	var later = make_flat(129, {"control_layers": load_afresh("user://auto_layers.res")})
	later.edit_layers = [load_afresh("user://auto_layer.res")]
	later.generate()
	equal([codes(later), later.get_mask("mask_0", Vector3(-50, 0, -50))], [[], 1.0])


func test_a_thread_saves_a_packed_level_and_a_games_own_resource_as_the_main_thread_would():
	var terrain = Kinds.prepare(make_flat(65))
	for kind in Kinds.ALL:
		Kinds.stroke(terrain, kind, Vector3.ZERO)
	terrain.edit_layers[0].set_meta("author", "player")
	add_scatter(terrain, {"name": "Trees"}, [{"map": "slope"}]).owner = terrain
	terrain.generate()
	var packed = PackedScene.new()
	packed.pack(terrain)
	var script = GDScript.new()
	script.source_code = "extends Resource\n@export var layers: Array[TerrainEditLayer]\n@export var all: Dictionary"
	script.reload()
	var game = configured(script.new(), {"all": {"level": packed, "again": terrain.edit_layers[0]}})
	game.layers.assign(terrain.edit_layers)
	var thread = Thread.new()
	thread.start(func(): return TerrainStorage.save(game, "user://threaded.res"))
	equal(thread.wait_to_finish(), OK)
	var loaded = load_afresh("user://threaded.res")
	var level = loaded.all.level.instantiate()
	stage.add_child(level)
	level.generate()
	equal([Kinds.digest(level), level.get_node("Trees").rules[0].map], [Kinds.digest(terrain), "slope"])
	equal([loaded.layers[0], loaded.all.again], [level.edit_layers[0], level.edit_layers[0]])
	equal(loaded.layers[0].get_meta("author"), "player")


func test_a_thread_saves_a_landscape_and_a_style_while_the_game_changes_them():
	var style = load("res://addons/belvedere/styles/railway.tres").duplicate()
	style.sections = style.sections.map(func(section): return section.duplicate())
	var terrain = make_flat(33, {"landscape": TerrainLandscape.new(), "rail_style": style})
	var packed = TerrainStorage.pack(terrain)
	var thread = Thread.new()
	thread.start(func(): return range(30).map(func(_turn): return TerrainStorage.save(packed, "user://busy.scn")).max())
	while thread.is_alive():
		for change in 200:
			terrain.landscape.sharpness = 1.0 - terrain.landscape.sharpness
			style.wall_enabled = not style.wall_enabled
		await frames(1)
	equal(thread.wait_to_finish(), OK)
	var level = load_afresh("user://busy.scn").instantiate()
	equal([level.rail_style.rail_max_grade, level.rail_style.sections.size()], [0.05, style.sections.size()])
	level.free()


func test_a_build_can_be_cancelled_in_any_frame():
	var terrain = make_terrain({"resolution": Vector2i(513, 513), "collision_enabled": true})
	terrain.generate()
	var builds = []
	terrain.generated.connect(builds.append)
	var outcomes = {}
	for wait in 1000:
		var last = height(terrain, 9, 9)
		terrain.seed += 1
		terrain.generate_async()
		# The frames are counted from the end of the work in the background, where staging begins.
		OS.delay_msec(150 if wait else 0)
		await frames(wait * wait / 4 + wait)
		if not terrain.is_generating():
			break
		builds.clear()
		terrain.cancel_generation()
		var kept = height(terrain, 9, 9)
		equal([terrain.is_generating(), builds.size()], [false, int(kept != last)], "after %d" % wait)
		outcomes[kept != last] = true
		await frames(40)
		equal([height(terrain, 9, 9), builds.size()], [kept, int(kept != last)], "after %d" % wait)
	check(false in outcomes and true in outcomes, "it was cancelled before and after the swap")
	var fresh = make_terrain({"resolution": terrain.resolution, "seed": terrain.seed})
	fresh.generate()
	check(drawn_heights(terrain) == drawn_heights(fresh), "what is drawn has caught up")
