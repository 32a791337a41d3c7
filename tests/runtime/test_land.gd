extends "res://tests/case.gd"

const PRESETS = ["alpine", "hills", "canyon", "coast"]


func preset(name):
	return load("res://addons/belvedere/landscapes/%s.tres" % name)


func add_landform(parent, properties = {}):
	var landform = configured(TerrainLandform.new(), properties.merged({"radius": 40.0, "height": 25.0}))
	parent.add_child(landform, true)
	return landform


func drawn_box(terrain):
	var meshes = terrain.find_children("*", "MeshInstance3D", true, false).filter(func(node): return node.mesh)
	return meshes.reduce(func(box, node): return box.merge(node.get_aabb()), AABB())


func test_each_preset_is_another_place_that_follows_the_seed_and_its_own_settings():
	var seen = {}
	for name in PRESETS:
		var terrain = make_terrain({"cell_size": 16.0, "max_height": 300.0, "landscape": preset(name).duplicate()})
		for change in [func(): pass, func(): terrain.seed = 9, func(): terrain.landscape.gullies = 1.0]:
			change.call()
			terrain.generate()
			seen[terrain.get_map("height").get_data()] = true
		equal([codes(terrain), fingerprint(terrain)], [[], fresh_fingerprint(terrain)])
		for map in ["flow", "sediment"]:
			check(Array(terrain.get_map(map).get_data().to_float32_array()).max() > 0.5, map)
	equal(seen.size(), 12)


func test_brushes_and_lines_work_on_a_landscape():
	var terrain = make_terrain({"cell_size": 4.0, "max_height": 300.0, "landscape": preset("alpine")})
	add_landform(terrain, {"position": Vector3(100, 0, 0)})
	terrain.generate()
	var level = height(terrain, 80, 0)
	carve(terrain, TerrainControlPainter.MODE_FLATTEN, 60.0, range(40).map(func(_dab): return Vector3(80, 0, 0)))
	near(height(terrain, 100, 0), level, 0.5)
	add_station(terrain, Vector3(-100, 40, 0))
	terrain.generate()
	near(height(terrain, -100, 0), 40.0)


func test_a_landform_follows_its_node_and_leaves_no_trace():
	var terrain = make_flat(129, {"auto_regenerate": true})
	terrain.generate()
	var bare = fingerprint(terrain)
	var folder = Node3D.new()
	terrain.add_child(folder)
	var mesa = add_landform(folder, {"kind": TerrainLandform.KIND_MESA, "mask": "rock"})
	await settled(terrain)
	near(height(terrain, 0, 0), 25.0, 2.0)
	folder.position.x = 20
	mesa.scale.y = 2.0
	await settled(terrain)
	near(height(terrain, 20, 0), 50.0, 4.0)
	equal(Array(terrain.sample_map("mask:rock", [Vector3(20, 0, 0), Vector3(-40, 0, 0)])), [1.0, 0.0])
	var rocks = add_scatter(stage, {"terrain": terrain}, [{"map": "mask:rock", "min_value": 0.5}])
	equal(rocks.scatter(), OK)
	check(rocks.get_count() > 0 and rocks.get_placements().all(func(rock): return rock.origin.x > -20))
	rocks.free()
	var shaped = fingerprint(terrain)
	terrain.hide()
	terrain.position = Vector3(5000, 7, 0)
	await settled(terrain)
	equal(fingerprint(terrain), shaped)
	folder.hide()
	await settled(terrain)
	equal(fingerprint(terrain), bare)
	folder.show()
	mesa.free()
	await settled(terrain)
	equal(fingerprint(terrain), bare)


func test_a_landform_finds_its_terrain_and_its_path_in_the_tree_or_out_of_it():
	var level = Node3D.new()
	var terrain = make_terrain({"noise_type": TerrainGenerator.NOISE_FLAT}, level)
	var other = make_terrain({"noise_type": TerrainGenerator.NOISE_FLAT}, level)
	var valley = add_landform(other, {"kind": TerrainLandform.KIND_VALLEY, "terrain": terrain, "radius": 20.0})
	valley.blend_mode = TerrainLandform.BLEND_LOWER
	valley.add_child(configured(Path3D.new(), {"curve": make_curve([Vector3(-60, -8, 0), Vector3(60, -4, 0)])}))
	for turn in 2:
		equal([terrain.generate(), other.generate(), height(other, 0, 0)], [OK, OK, 0.0])
		near(height(terrain, 0, 0), -6.0, 0.3)
		if turn == 0:
			stage.add_child(level)


func test_a_ridge_may_hang_under_its_path():
	var terrain = make_flat()
	var path = configured(Path3D.new(), {"curve": make_curve([Vector3(-60, 0, 30), Vector3(60, 0, 30)])})
	terrain.add_child(path)
	add_landform(path, {"kind": TerrainLandform.KIND_RIDGE, "radius": 20.0, "height": 10.0})
	terrain.generate()
	check(height(terrain, 0, 30) > 6.0 and height(terrain, 0, 0) == 0.0)


func test_an_image_is_a_texture_or_an_image_and_is_followed():
	var terrain = make_flat()
	var image = make_image(Vector2i(8, 8), Image.FORMAT_RF, func(x, _z): return Color(x / 7.0, 0, 0))
	var landform = add_landform(terrain, {"kind": TerrainLandform.KIND_IMAGE, "roughness": 0.0})
	for source in [ImageTexture.create_from_image(image), image]:
		landform.image = source
		terrain.generate()
		near(Vector2(height(terrain, -20, 0), height(terrain, 20, 0)), Vector2(6.25, 18.75), 0.1)
	image.fill(Color.RED)
	image.emit_changed()
	terrain.generate()
	near(height(terrain, -20, 0), 25.0)


func test_a_bad_landform_is_named_and_the_rest_build():
	var terrain = make_flat()
	var faults = {
		"no size": {"radius": 0.0},
		"no image": {"kind": TerrainLandform.KIND_IMAGE},
		"no path": {"kind": TerrainLandform.KIND_RIDGE},
		"kind is 99": {"kind": 99},
		"cannot paint": {"mask": "rail"},
	}
	for words in faults:
		var landform = add_landform(terrain, faults[words])
		terrain.generate()
		var found = terrain.get_diagnostics().filter(func(own): return words in own.message)
		equal([found[0].code, terrain.get_node(found[0].node)], ["bad_landform", landform])
	check(height(terrain, 0, 0) > 15.0)


func test_the_horizon_is_drawn_but_is_no_part_of_the_ground():
	var terrain = make_terrain({"horizon_distance": 1000.0})
	terrain.generate()
	near(drawn_box(terrain).size.x, 2128.0)
	near(terrain.build_mesh().get_aabb().size.x, 128.0)
	equal(terrain.raycast(Vector3(300, 500, 0), Vector3.DOWN), {})
	var with_horizon = fingerprint(terrain)
	terrain.horizon_distance = 0.0
	terrain.generate()
	near(drawn_box(terrain).size.x, 128.0)
	equal(fingerprint(terrain), with_horizon)


func test_an_erosion_layer_remembers_its_settings_and_is_made_again_in_place():
	var terrain = make_terrain()
	var settings = configured(TerrainErosion.new(), {"amount": 0.7, "seed": 4, "version": 2})
	equal(ResourceSaver.save(terrain.erode(settings), "user://eroded.res"), OK)
	var layer = load_afresh("user://eroded.res")
	var above = TerrainEditLayer.new()
	above.set_delta(3, 3, 5.0)
	layer.resource_name = "Rain"
	terrain.edit_layers = [layer, above]
	terrain.generate()
	equal([layer.get_erosion().amount, layer.get_erosion().version, codes(terrain)], [0.7, 2, []])
	terrain.seed = 8
	terrain.generate()
	check(terrain.is_erosion_stale(layer) and '"Rain"' in message(terrain, "erosion_stale"))
	equal(terrain.erode_again(layer), OK)
	terrain.generate()
	equal([terrain.edit_layers, layer.resource_name, codes(terrain)], [[layer, above], "Rain", []])
	equal(layer.data, make_terrain({"seed": 8}).erode(settings).data)
	expect_error("remembers no erosion")
	equal(terrain.erode_again(above), ERR_INVALID_PARAMETER)


func test_a_forest_is_painted_on_a_lowered_valley_erased_and_undone_with_no_wall():
	var terrain = make_flat(129, {"control_layers": TerrainControlLayers.new()})
	var valley = configured(TerrainBiome.new(), {"height_offset": -20.0})
	terrain.control_layers.biomes = [TerrainBiome.new(), valley, configured(TerrainBiome.new(), {"cover_only": true})]
	var stroke = func(id, from, to, erases = false):
		var own = {"biome_id": id, "invert": erases, "brush_hardness": 0.5}
		return carve(terrain, TerrainControlPainter.MODE_BIOME, 25.0, [from, to], own)
	var heights = func(): return terrain.get_map("height").get_data()
	stroke.call(1, Vector3(0, 0, -60), Vector3(0, 0, 60))
	var lowered = heights.call()
	var strokes = [
		stroke.call(2, Vector3(-60, 0, 0), Vector3(60, 0, 0)), stroke.call(2, Vector3.ZERO, Vector3(0, 0, 30))
	]
	check(heights.call() == lowered and terrain.get_biome_id(Vector3.ZERO) == 2)
	equal(ResourceSaver.save(terrain.control_layers, "user://covered.res"), OK)
	var reopened = make_flat(129, {"control_layers": load_afresh("user://covered.res")})
	reopened.generate()
	equal(fingerprint(reopened), fingerprint(terrain))

	strokes.append(stroke.call(2, Vector3.ZERO, Vector3.ZERO, true))
	check(heights.call() == lowered and terrain.get_biome_id(Vector3.ZERO) == 1)
	strokes.append(stroke.call(0, Vector3(0, 0, 30), Vector3(0, 0, 60)))
	strokes.append(stroke.call(2, Vector3(0, 0, 40), Vector3(0, 0, 40)))
	near(height(terrain, 0, 45), 0.0, 1.0, "a biome that shapes the ground replaces both")
	strokes.reverse()
	for done in strokes:
		done.undo()
	terrain.generate()
	check(heights.call() == lowered and not terrain.control_layers.get("maps").has("under_cover"))


func test_the_erosion_preview_finds_its_mask_as_the_erosion_does():
	var terrain = make_terrain()
	terrain.generate()
	carve(terrain, TerrainControlPainter.MODE_MASK, 30.0, [Vector3.ZERO])
	var preview = func(mask):
		return (
			TerrainAuthoring
			. _preview_erosion(terrain, configured(TerrainErosion.new(), {"mask": mask}), -1)[1]
			. get_data()
		)
	check(preview.call("mask:mask_0") == preview.call("mask_0") and preview.call("mask_0") != preview.call(""))
