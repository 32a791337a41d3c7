extends "res://tests/case.gd"
## Masks, channels, textures and scatter items stay what they are when their lists are rearranged.

const PLACES = {"wood": -20, "town": 0, "marsh": 20}


## Each mask is painted at its X: on the control layers to the north, and in an edit layer to the south.
func make_masked():
	var layers = configured(TerrainControlLayers.new(), {"resolution": Vector2i(65, 65)})
	var terrain = make_flat(65, {"control_layers": layers, "edit_layers": [TerrainEditLayer.new()]})
	for name in PLACES:
		var options = {"mask_index": layers.add_mask(name)}
		carve(terrain, TerrainControlPainter.MODE_MASK, 4.0, [Vector3(PLACES[name], 0, -10)], options)
		options.edit_layer = terrain.edit_layers[0]
		carve(terrain, TerrainControlPainter.MODE_MASK, 4.0, [Vector3(PLACES[name], 0, 10)], options)
	layers.mask_height_offsets = [1.0, 2.0, 3.0]
	layers.mask_colors = [Color.RED, Color.GREEN, Color.BLUE]
	terrain.generate()
	return terrain


## By each mask's name: where it is painted, the heights there, and its colour.
func masks_of(terrain):
	terrain.generate()
	var layers = terrain.control_layers
	var masks = {}
	for index in layers.get_mask_indexes():
		var name = layers.mask_names[index]
		masks[name] = [layers.get_mask_color(index)]
		for x in PLACES.values():
			for at in [Vector3(x, 0, -10), Vector3(x, 0, 10)].filter(func(own): return terrain.get_mask(name, own) > 0):
				masks[name].append([at, terrain.get_height(at)])
	return masks


func reopened(terrain):
	var packed = PackedScene.new()
	packed.pack(terrain)
	ResourceSaver.save(packed, "user://identity.tscn")
	var level = load_afresh("user://identity.tscn").instantiate()
	stage.add_child(level)
	return level


func test_masks_keep_their_names_offsets_colours_and_layer_paint_through_any_reorder():
	var reverse_all = func(layers):
		for property in ["mask_names", "mask_layers", "mask_height_offsets", "mask_colors"]:
			var list = layers.get(property).duplicate()
			list.reverse()
			layers.set(property, list)
	var swap_in_place = func(layers):
		var first = layers.mask_layers[0]
		layers.mask_layers[0] = layers.mask_layers[2]
		layers.mask_layers[2] = first
	for reorder in [reverse_all, swap_in_place, func(layers): layers.mask_layers.reverse()]:
		var terrain = make_masked()
		var before = masks_of(terrain)
		reorder.call(terrain.control_layers)
		equal([masks_of(reopened(terrain)), masks_of(terrain)], [before, before])
		equal([terrain.control_layers.mask_names, codes(terrain)], [["marsh", "town", "wood"], []])
		var options = {"mask_index": 0, "edit_layer": terrain.edit_layers[0], "invert": true}
		carve(terrain, TerrainControlPainter.MODE_MASK, 6.0, [Vector3(20, 0, 10)], options)
		equal([masks_of(terrain).marsh, masks_of(terrain).wood], [before.marsh.slice(0, 2), before.wood])


func test_a_mask_taken_out_of_the_array_takes_only_its_own_and_comes_back_whole():
	var terrain = make_masked()
	var layers = terrain.control_layers
	var before = masks_of(terrain)
	var all = layers.mask_layers.duplicate()
	layers.mask_layers.remove_at(0)
	equal([masks_of(terrain), codes(terrain)], [{"town": before.town, "marsh": before.marsh}, []])
	layers.mask_layers = all
	equal(masks_of(terrain), before)
	layers.mask_layers.insert(1, null)
	terrain.generate()
	equal(masks_of(terrain).merged(before).size(), 4)
	equal(masks_of(terrain).marsh, before.marsh)


func test_a_new_mask_never_inherits_a_removed_ones_paint():
	var terrain = make_masked()
	var layers = terrain.control_layers
	var before = masks_of(terrain)
	layers.remove_mask(0)
	terrain = reopened(terrain)
	# More turns than there are keys.
	for turn in 300:
		equal(terrain.control_layers.add_mask("new"), 0)
		terrain.generate()
		equal(terrain.get_mask("new", Vector3(-20, 0, 10)), 0.0, "turn %d" % turn)
		terrain.control_layers.remove_mask(0)
	equal(masks_of(terrain), {"town": before.town, "marsh": before.marsh})


func test_redoing_the_stroke_that_made_a_mask_gives_back_the_paint_that_layers_have_on_it():
	var terrain = make_flat(65, {"edit_layers": [TerrainEditLayer.new()]})
	var strokes = [carve(terrain, TerrainControlPainter.MODE_MASK, 4.0, [Vector3.ZERO])]
	var options = {"edit_layer": terrain.edit_layers[0]}
	strokes.append(carve(terrain, TerrainControlPainter.MODE_MASK, 4.0, [Vector3(20, 0, 0)], options))
	var painted = fingerprint(terrain)
	strokes[1].undo()
	strokes[0].undo()
	strokes.map(func(stroke): stroke.redo())
	terrain.generate()
	equal(fingerprint(terrain), painted)


func test_rules_follow_renamed_masks_and_channels_even_when_two_swap_names():
	var terrain = make_masked()
	var layers = terrain.control_layers
	layers.channels = [configured(TerrainChannel.new(), {"resource_name": "zone"})]
	layers.textures = [configured(TerrainTexture.new(), {"auto_enabled": true, "auto_map": "mask:wood"})]
	var rules = [{"map": "mask:wood", "min_value": 0.5}, {"map": "channel:zone", "max_value": 0.0}]
	var scatter = add_scatter(terrain, {"density": 1.0}, rules)
	terrain.generate()
	scatter.scatter()
	var props = scatter.get_placements()
	check(props.size() > 20)
	layers.mask_names = ["town", "wood", "marsh"]
	layers.channels[0].resource_name = "district"
	terrain.generate()
	var named = [scatter.rules[0].map, scatter.rules[1].map, layers.textures[0].auto_map]
	equal([named, codes(terrain), codes(scatter)], [["mask:town", "channel:district", "mask:town"], [], []])
	check(scatter.get_placements() == props)

	# A rule that was not there at the time, as in a scene that is closed, finds the mask by its former name.
	layers.mask_names[0] = "forest"
	var later = add_scatter(reopened(terrain), {"density": 1.0}, [{"map": "mask:town", "min_value": 0.5}, rules[1]])
	check(later.scatter() == OK and later.get_placements() == props)


func test_a_channel_after_an_empty_or_unusable_entry_is_exported_with_its_own_palette():
	var zone = configured(TerrainChannel.new(), {"resource_name": "zone", "values": [5], "labels": ["Docks"]})
	var layers = configured(TerrainControlLayers.new(), {"channels": [null, TerrainChannel.new(), zone]})
	var terrain = make_flat(33, {"control_layers": layers})
	carve(terrain, TerrainControlPainter.MODE_CHANNEL, 4.0, [Vector3.ZERO], {"channel_index": 2, "channel_value": 5})
	equal(terrain.export_terrain("user://gaps"), OK)
	var channels = JSON.parse_string(FileAccess.get_file_as_string("user://gaps/manifest.json")).channels
	equal(channels.filter(func(own): return own.name == "zone")[0].palette[0].label, "Docks")
	equal(Image.load_from_file("user://gaps/channels/zone.png").get_pixel(16, 16).r8, 5)


func test_textures_and_channels_keep_their_paint_through_a_reorder_and_an_empty_slot():
	var layers = TerrainControlLayers.new()
	layers.textures = [1.0, 2.0].map(func(depth): return configured(TerrainTexture.new(), {"paint_carve_depth": depth}))
	layers.channels = ["a", "b"].map(func(name): return configured(TerrainChannel.new(), {"resource_name": name}))
	var terrain = make_flat(65, {"control_layers": layers})
	for index in 2:
		var options = {"texture_index": index, "channel_index": index}
		for mode in [TerrainControlPainter.MODE_TEXTURE, TerrainControlPainter.MODE_CHANNEL]:
			carve(terrain, mode, 4.0, [Vector3(index * 20, 0, 0)], options)
	layers.textures = [layers.textures[1], null, layers.textures[0]]
	layers.channels = [null, layers.channels[1], layers.channels[0]]
	terrain = reopened(terrain)
	terrain.generate()
	equal([height(terrain, 0, 0), height(terrain, 20, 0)], [-1.0, -2.0])
	equal([terrain.get_channel("a", Vector3.ZERO), terrain.get_channel("b", Vector3.ZERO)], [1, 0])


func test_adopted_props_follow_their_item():
	var terrain = make_flat(33)
	var scatter = add_scatter(terrain, {"density": 0.0, "items": [], "name": "Props"})
	scatter.owner = terrain
	scatter.scatter()
	for mesh in [BoxMesh.new(), SphereMesh.new(), PrismMesh.new()]:
		var node = configured(MeshInstance3D.new(), {"mesh": mesh, "position": Vector3(scatter.items.size(), 0, 0)})
		scatter.adopt(node)
		node.free()
	var kinds = func(of):
		of.scatter()
		var by_x = {}
		for index in of.get_count():
			by_x[roundi(of.get_placements()[index].origin.x)] = (
				of.items[of.get_placement_items()[index]].mesh.get_class()
			)
		return by_x
	var all = scatter.items.duplicate()
	scatter.items = [all[2], null, all[0], all[1]]
	equal(kinds.call(reopened(terrain).get_node("Props")), {0: "BoxMesh", 1: "SphereMesh", 2: "PrismMesh"})
	scatter.items.remove_at(0)
	equal(kinds.call(scatter), {0: "BoxMesh", 1: "SphereMesh"})
	scatter.items = all
	equal(kinds.call(scatter), {0: "BoxMesh", 1: "SphereMesh", 2: "PrismMesh"})


func test_moving_a_terrain_with_its_rails_and_stations_changes_no_bit_and_builds_nothing():
	var level = Node3D.new()
	stage.add_child(level)
	var terrain = make_terrain({"auto_regenerate": true, "position": Vector3(3.3, 0.7, -1.1)}, level)
	add_rail(terrain, [Vector3(-50.13, 40.21, -30.7), Vector3(51.9, 43.3, -24.1)], terrain)
	add_station(terrain, Vector3(12.34, 41.37, 7.77)).reparent(level)
	terrain.station_paths = [NodePath("../Station")]
	terrain.generate()
	var before = fingerprint(terrain)
	var builds = []
	terrain.generated.connect(builds.append)
	for place in [Vector3(10000, 300, -7000), Vector3(0.1, 0.2, 0.3)]:
		level.position = place
		level.rotate_y(0.7)
		await frames(5)
		equal([builds, terrain.is_generating()], [[], false])
	equal(fresh_fingerprint(terrain), before)
