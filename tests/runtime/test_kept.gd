extends "res://tests/case.gd"
## Every kind of authored data is copied, saved and missed by the same rule.

const Kinds = preload("res://tests/kinds.gd")


## A level with work of every kind on its west side, each in a file of its own, as the editor would save it.
func make_level(folder):
	var terrain = Kinds.prepare(make_flat(65, {"name": "Land"}))
	for kind in Kinds.ALL:
		Kinds.stroke(terrain, kind, Vector3(-16, 0, 0))
	terrain.base_heightmap = make_image(Vector2i(2, 2), Image.FORMAT_RF, func(x, _z): return Color(x * 0.01, 0, 0))
	terrain.noise_type = TerrainGenerator.NOISE_PERLIN
	var data = terrain.control_layers.get_control_maps()
	data.merge({"layer": terrain.edit_layers[0], "heightmap": terrain.base_heightmap})
	for name in data:
		var path = folder.path_join(name + ".res")
		equal(TerrainStorage.save(data[name], path), OK)
		data[name].take_over_path(path)
	terrain.generate()
	return terrain


func pack(node):
	var packed = PackedScene.new()
	for child in node.find_children("*", "", true, false).filter(
		func(own): return own in own.get_parent().get_children()
	):
		child.owner = node
	equal(packed.pack(node), OK)
	return packed


func shown(node):
	stage.add_child(node)
	node.generate()
	return node


func play_on(terrain):
	for kind in Kinds.ALL:
		Kinds.stroke(terrain, kind, Vector3(16, 0, 0))
	terrain.generate()


func test_a_duplicate_and_an_instance_that_is_local_to_its_scene_have_their_own_work_of_every_kind():
	var original = make_level("res://local_terrain")
	ResourceSaver.save(original.control_layers.textures[0], "res://local_rock.tres")
	original.control_layers.textures[0].take_over_path("res://local_rock.tres")
	var copies = []
	for deep in [false, true]:
		copies.append(original.duplicate())
		copies[-1].control_layers = original.control_layers.duplicate(deep)
		copies[-1].edit_layers = [original.edit_layers[0].duplicate(deep)]
	for resource in [original.control_layers, original.edit_layers[0]]:
		resource.resource_local_to_scene = true
	var packed = pack(original)
	var all = [original] + (copies + [packed.instantiate(), packed.instantiate()]).map(shown)
	var before = Kinds.digest(original)
	for index in all.size():
		play_on(all[index])
		all[index].control_layers.mask_names[0] = "renamed"
		check(Kinds.digest(all[index]) != before)
		for other in all.slice(index + 1):
			other.generate()
			equal(Kinds.digest(other), before, "after playing on number %d" % index)


func test_a_duplicated_texture_or_channel_has_its_own_paint():
	var terrain = make_level("res://dressing_terrain")
	for holder in [terrain.control_layers.textures[0], terrain.control_layers.channels[0]]:
		var copy = holder.duplicate()
		check(copy.paint != holder.paint and copy.paint.data == holder.paint.data)


func test_a_players_work_is_kept_by_saving_the_layers_that_hold_it():
	var terrain = make_level("res://player_terrain")
	ResourceSaver.save(terrain.control_layers.channels[0], "res://player_zone.tres")
	terrain.control_layers.channels[0].take_over_path("res://player_zone.tres")
	var level_files = Array(DirAccess.get_files_at("res://player_terrain"))
	var digests = func(): return level_files.map(func(file): return FileAccess.get_md5("res://player_terrain/" + file))
	var untouched = digests.call()
	play_on(terrain)
	for folder in ["user://", "res://"]:
		equal(ResourceSaver.save(terrain.control_layers, folder + "player.res"), OK)
		equal(ResourceSaver.save(terrain.edit_layers[0], folder + "player_layer.res"), OK)
		var later = terrain.duplicate()
		later.control_layers = load_afresh(folder + "player.res")
		later.edit_layers = [load_afresh(folder + "player_layer.res")]
		equal(Kinds.digest(shown(later)), Kinds.digest(terrain), folder)
	equal(digests.call(), untouched)
	equal(terrain.control_layers.get_control_maps().biome.resource_path, "res://player_terrain/biome.res")


## As the manual has it, under "Saved games".
func test_a_whole_saved_game_keeps_paint_rails_and_props_and_outlives_more_play():
	var terrain = make_level("res://game_terrain")
	var scatter = add_scatter(terrain, {"name": "Trees", "density": 0.02})
	var first_save = Kinds.digest(terrain)
	equal(TerrainStorage.save(pack(terrain), "user://saves/first.scn"), OK)
	play_on(terrain)
	add_rail(terrain, [Vector3(-30, 3, 20), Vector3(30, 3, 20)], terrain).set_meta("rail_bed_width", 4.0)
	terrain.generate()
	scatter.scatter()
	scatter.promote(3).free()
	equal(TerrainStorage.save(pack(terrain), "user://saves/second.scn"), OK)
	var second = shown(load("user://saves/second.scn").instantiate())
	second.get_node("Trees").scatter()
	equal(Kinds.digest(second), Kinds.digest(terrain))
	check(second.get_node("Trees").get_placements() == scatter.get_placements())
	equal(Kinds.digest(shown(load("user://saves/first.scn").instantiate())), first_save)


func test_a_saved_game_keeps_the_work_on_a_terrain_inside_nested_instances():
	var inner = make_level("res://nested_terrain")
	add_scatter(inner, {"name": "Trees", "density": 0.02})
	for name in ["Tile", "Region", "World"]:
		var outer = configured(Node3D.new(), {"name": name})
		if inner.get_parent():
			inner.get_parent().remove_child(inner)
		outer.add_child(inner)
		for node in [inner] + ([inner.get_node("Trees")] if name == "Tile" else []):
			node.owner = outer
		var packed = PackedScene.new()
		packed.pack(outer)
		equal(TerrainStorage.save(packed, "res://%s.tscn" % name), OK)
		outer.free()
		inner = load("res://%s.tscn" % name).instantiate()
	var world = inner
	stage.add_child(world)
	var terrain = world.get_node("Region/Tile/Land")
	terrain.generate()
	play_on(terrain)
	add_rail(terrain, [Vector3(-30, 3, 20), Vector3(30, 3, 20)], terrain).owner = world
	terrain.generate()
	terrain.get_node("Trees").scatter()
	terrain.get_node("Trees").promote(3).free()
	var saved = [Kinds.digest(terrain), terrain.get_node("Trees").get_placements()]
	equal(TerrainStorage.save(TerrainStorage.pack(world), "user://world.scn"), OK)
	check(not world.is_editable_instance(world.get_node("Region")))
	Kinds.stroke(terrain, TerrainControlPainter.MODE_RAISE, Vector3.ZERO)
	var later = load("user://world.scn").instantiate()
	stage.add_child(later)
	terrain = later.get_node("Region/Tile/Land")
	terrain.generate()
	terrain.get_node("Trees").scatter()
	check([Kinds.digest(terrain), terrain.get_node("Trees").get_placements()] == saved)


func test_any_one_missing_or_damaged_file_is_reported_and_named_again_and_the_rest_works():
	var terrain = make_level("res://lost_terrain")
	var layers = terrain.control_layers
	var own_files = {"rock": layers.textures[0], "zone": layers.channels[0], "meadow": layers.biomes[0]}
	terrain.edit_layers.append(TerrainEditLayer.new())
	terrain.edit_layers[1].set_delta(60, 60, 7.0)
	for name in own_files:
		ResourceSaver.save(own_files[name], "res://lost_terrain/%s.res" % name)
		own_files[name].take_over_path("res://lost_terrain/%s.res" % name)
	terrain.generate()
	var whole = Kinds.digest(terrain)
	for extension in ["tscn", "scn"]:
		equal(TerrainStorage.save(pack(terrain), "res://lost." + extension), OK)
	excuse_errors(true)
	var turn = 0
	for file in DirAccess.get_files_at("res://lost_terrain"):
		var path = "res://lost_terrain/" + file
		var bytes = FileAccess.get_file_as_bytes(path)
		for harm in [
			null, PackedByteArray(), bytes.slice(0, bytes.size() / 2), "version https://git-lfs".to_ascii_buffer()
		]:
			turn += 1
			DirAccess.remove_absolute(path)
			if harm != null:
				FileAccess.open(path, FileAccess.WRITE).store_buffer(harm)
			var level = shown(load_afresh("res://lost." + ["tscn", "scn"][turn % 3 % 2]).instantiate())
			equal(codes(level), ["bad_data"], file)
			check(path in message(level, "bad_data") and level.edit_layers[1].get_delta(60, 60) == 7.0, file)
			check(level.get_biome_id(Vector3(-16, 0, 0)) == 1 or file == "biome.res", file)
			equal(TerrainStorage.save(pack(level), "res://resaved.tscn"), OK)
			check(harm == null or FileAccess.get_file_as_bytes(path) == harm, file + " is never written")
			level.free()
		FileAccess.open(path, FileAccess.WRITE).store_buffer(bytes)
		equal(Kinds.digest(shown(load_afresh("res://resaved.tscn").instantiate())), whole, file + " is still named")
	excuse_errors(false)


func test_lost_control_layers_scatter_items_and_rules_are_reported_and_refuse_strokes():
	var terrain = make_flat(33, {"control_layers": TerrainControlLayers.new()})
	var scatter = add_scatter(terrain, {"name": "Trees"}, [{}])
	for resource in [terrain.control_layers, scatter.items[0], scatter.rules[0]]:
		resource.take_over_path("res://never_saved_%s.tres" % resource.get_class())
	ResourceSaver.save(pack(terrain), "res://bare.tscn")
	excuse_errors(true)
	var level = shown(load_afresh("res://bare.tscn").instantiate())
	excuse_errors(false)
	level.get_node("Trees").scatter()
	equal([codes(level), codes(level.get_node("Trees"))], [["bad_data"], ["bad_data", "bad_data"]])
	check(make_painter(level).begin_stroke() != OK and level.control_layers.add_mask("new") == -1)


func test_a_lost_landscape_shading_or_part_of_a_style_is_reported_and_named_again():
	var style = configured(TerrainLineStyle.new(), {"sections": [TerrainLineSection.new()]})
	style.repeats = [TerrainLineRepeat.new()]
	var terrain = make_flat(33, {"landscape": TerrainLandscape.new(), "shading": TerrainShading.new()})
	terrain.rail_style = style
	var rail = configured(Path3D.new(), {"curve": make_curve([Vector3(-9, 0, 0), Vector3(9, 0, 0)])})
	terrain.add_rail(rail)
	rail.owner = terrain
	var paths = []
	for resource in [terrain.landscape, terrain.shading, style.sections[0], style.repeats[0]]:
		paths.append("res://never_saved_%s.tres" % resource.get_class())
		resource.take_over_path(paths[-1])
	ResourceSaver.save(pack(terrain), "res://stripped.tscn")
	excuse_errors(true)
	var level = shown(load_afresh("res://stripped.tscn").instantiate())
	excuse_errors(false)
	equal(TerrainStorage.save(pack(level), "res://stripped.tscn"), OK)
	for path in paths:
		check(level.get_diagnostics().any(func(found): return path in found.message), path + " is reported")
		check(path in FileAccess.get_file_as_string("res://stripped.tscn"), path + " is named again")


func test_a_full_disk_leaves_the_last_good_file_and_returns_an_error():
	var terrain = make_terrain()
	carve(terrain, TerrainControlPainter.MODE_NOISE, 60.0, [Vector3.ZERO])
	var writes = {
		"layer.res": func(path): return TerrainStorage.save(terrain.edit_layers[0], path),
		"game.tscn": func(path): return TerrainStorage.save(pack(terrain), path),
		"packed.scn": func(path): return TerrainStorage.save(pack(terrain), path, ResourceSaver.FLAG_COMPRESS),
		"height.png": func(path): return terrain.export_map("height", path),
		"mesh.glb": terrain.export_mesh,
		"mesh.gltf": terrain.export_mesh,
		"export": terrain.export_terrain,
	}
	for name in writes:
		equal(writes[name].call("user://full/" + name), OK, name)
	var before = digests_in("user://full")
	carve(terrain, TerrainControlPainter.MODE_RAISE, 30.0, [Vector3.ZERO])
	if not limit_process("--fsize", 9000):
		print("       skipped, as the size of files cannot be limited here")
		return
	excuse_errors(true)
	var errors = writes.keys().map(func(name): return writes[name].call("user://full/" + name))
	limit_process("--fsize", "unlimited")
	excuse_errors(false)
	check(OK not in errors, str(errors))
	equal(digests_in("user://full"), before)


func digests_in(folder):
	var digests = {}
	var listing = DirAccess.open(folder)
	listing.include_hidden = true
	for file in listing.get_files():
		digests[file] = FileAccess.get_md5(folder.path_join(file))
	for inner in listing.get_directories():
		digests[inner] = digests_in(folder.path_join(inner))
	return digests


func test_an_import_that_does_not_fit_in_memory_is_refused():
	var terrain = make_flat(33, {"control_layers": TerrainControlLayers.new()})
	Image.create_empty(8192, 8192, false, Image.FORMAT_L8).save_png("user://huge.png")
	equal(terrain.generate(), OK)
	var output = []
	OS.execute("ps", ["-o", "vsz=", "-p", str(OS.get_process_id())], output)
	if not limit_process("--as", output[0].to_int() * 1024 + (300 << 20)):
		print("       skipped, as memory cannot be limited here")
		return
	expect_error("MiB of memory")
	expect_error("MiB of memory")
	var errors = [terrain.import_heightmap("user://huge.png"), terrain.control_layers.import_mask("user://huge.png")]
	limit_process("--as", "unlimited")
	equal([errors, terrain.resolution], [[ERR_OUT_OF_MEMORY, ERR_OUT_OF_MEMORY], Vector2i(33, 33)])


func test_a_merge_that_could_not_be_opened_again_is_refused():
	var cases = [
		{"origin": Vector2(9000, 0)}, {"origin": Vector2(9e7, 0)}, {"height_alpha": 1e38}, {"height_alpha": NAN}
	]
	for properties in cases:
		var lower = configured(TerrainEditLayer.new(), {"cell_size": 0.25})
		var upper = configured(lower.copy(), properties)
		lower.set_delta(3, 3, 2.0)
		upper.set_delta(0, 0, 100.0)
		var before = lower.data
		expect_error("nothing was merged")
		equal([lower.merge(upper), lower.data], [ERR_PARAMETER_RANGE_ERROR, before])


func test_merging_keeps_both_layers_flow_and_sediment():
	var terrain = make_terrain({"cell_size": 4.0})
	terrain.edit_layers = [1, 2].map(func(seed): return terrain.erode(configured(TerrainErosion.new(), {"seed": seed})))
	terrain.edit_layers[1].height_alpha = 0.5
	var traces = func():
		terrain.generate()
		return (terrain.get_map("flow").get_data() + terrain.get_map("sediment").get_data()).to_float32_array()
	var apart = traces.call()
	equal(terrain.edit_layers[0].merge(terrain.edit_layers.pop_back()), OK)
	var merged = traces.call()
	check(range(apart.size()).all(func(index): return abs(merged[index] - apart[index]) < 1.0 / 255))
