extends "res://tests/styled_case.gd"


func materials_of(nodes):
	var names = {}
	for node in nodes.filter(func(own): return own is MeshInstance3D):
		for surface in node.mesh.get_surface_count():
			var material = node.mesh.surface_get_material(surface)
			names[material.resource_name if material else ""] = true
	return names.keys()


func triangles(terrain):
	return terrain.get_structures().reduce(func(sum, node): return sum + triangles_in(node), 0)


func look_from(terrain, place):
	var viewer = configured(Node3D.new(), {"position": place})
	stage.add_child(viewer)
	terrain.viewer_paths = [terrain.get_path_to(viewer)]
	terrain.generate()


func test_each_shipped_style_builds_a_bridge_and_a_tunnel_with_no_complaint():
	for name in ["railway", "road", "trail"]:
		var terrain = make_crossing(name)
		look_from(terrain, Vector3(0, 2, 0))
		var kinds = terrain.get_rail_spans(0).map(func(span): return span.kind)
		check("bridge" in kinds and "tunnel" in kinds, name)
		equal(terrain.get_diagnostics(), [], name)
		var materials = materials_of(terrain.get_structures())
		check("" not in materials and style(name).bridge.material.resource_name in materials, str(materials))
		check(style(name).lining_material.resource_name in materials, str(materials))


func test_metadata_overrides_the_style_and_that_the_terrain():
	var terrain = make_flat(129, {"rail_bed_width": 3.0, "rail_max_grade": 0.2})
	var rail = add_rail(terrain, [Vector3(-40, 0, 0), Vector3(40, 0, 0)])
	var own = style("trail").duplicate()
	own.rail_max_grade = null
	var solved = func():
		terrain.generate()
		return [
			snappedf(terrain.get_rail_profile(0).bed_width, 0.1), snappedf(terrain.get_rail_profile(0).max_grade, 0.1)
		]
	terrain.rail_style = own
	near(Vector2(solved.call()[0], solved.call()[1]), Vector2(2.4, 0.2))
	rail.set_meta("rail_style", style("road"))
	near(Vector2(solved.call()[0], solved.call()[1]), Vector2(9, 0.1))
	rail.set_meta("rail_bed_width", 12)
	near(solved.call()[0], 12.0)


func test_structures_follow_edits_and_leave_no_trace():
	var terrain = make_flat(129, {"auto_regenerate": true, "collision_enabled": true})
	terrain.generate()
	var bare = terrain.find_children("*", "CollisionShape3D", true, false).size()
	var rail = add_rail(terrain, [Vector3(-40, 0, 0), Vector3(40, 0, 0)])
	var own = style("trail").duplicate()
	own.sections = [own.sections[0].duplicate()]
	own.sections[0].details = 15
	rail.set_meta("rail_style", own)
	var middle = func():
		return terrain.get_structures().filter(func(node): return node is MeshInstance3D)[0].get_aabb().get_center()
	await settled(terrain)
	near(middle.call().z, 0.0, 0.01)
	rail.position.z = 20
	own.sections[0].material = configured(StandardMaterial3D.new(), {"resource_name": "Mine"})
	await settled(terrain)
	near(middle.call().z, 20.0, 0.01)
	equal(materials_of(terrain.get_structures()), ["Mine"])
	var packed = PackedScene.new()
	packed.pack(terrain)
	equal(packed.get_state().get_node_count(), 1, "nothing generated is saved")
	rail.remove_meta("rail_style")
	await settled(terrain)
	equal(terrain.get_structures(), [])
	await until(func(): return terrain.find_children("*", "CollisionShape3D", true, false).size() == bare)


func test_less_is_drawn_from_further_away():
	var terrain = make_crossing("railway")
	var counts = []
	for distance in [0, 150, 500, 1500]:
		look_from(terrain, Vector3(0, 2, distance))
		counts.append(triangles(terrain))
	check(counts[0] > counts[1] and counts[1] > counts[2] and counts[2] > counts[3] and counts[3] > 0, str(counts))


func test_a_bad_style_builds_what_it_can_and_names_the_rest():
	var terrain = make_crossing("railway")
	var own = style("railway").duplicate()
	var section_of = func(points): return configured(TerrainLineSection.new(), {"points": PackedVector2Array(points)})
	own.sections = [
		null,
		section_of.call([Vector2.ZERO]),
		section_of.call([Vector2(0, 0), Vector2(2, 2), Vector2(2, 0), Vector2(0, 2)]),
		section_of.call([Vector2(NAN, 0), Vector2.ONE]),
		own.sections[0],
	]
	own.repeats = [TerrainLineRepeat.new()]
	own.bridge = null
	terrain.get_node(terrain.rail_paths[0]).set_meta("rail_style", own)
	look_from(terrain, Vector3(0, 2, 0))
	for part in ["sections[0] is left out: it is empty", "fewer than 2", "crosses itself", "not a number", "no mesh"]:
		check(part in message(terrain, "bad_style"), part)
	check("its style has none" in message(terrain, "structure_left_out"))
	check("Ballast" in materials_of(terrain.get_structures()))
	terrain.get_node(terrain.rail_paths[0]).set_meta("rail_style", TerrainLineStyle.new())
	terrain.generate()
	check("has no sections" in message(terrain, "bad_style"))


func test_a_line_may_start_on_a_bridge_or_be_all_tunnel():
	var terrain = make_crossing("railway")
	var rail = terrain.get_node(terrain.rail_paths[0])
	rail.curve = make_curve([Vector3(-90, 0, 0), Vector3(0, 0, 0)])
	terrain.generate()
	equal([terrain.get_rail_spans(0)[0].kind, codes(terrain)], ["bridge", []])
	var boxes = terrain.get_structures().map(func(node): return node.get_aabb())
	check(boxes.any(func(box): return box.has_point(Vector3(-89.5, -24, 0))), "its end stands on the valley's floor")
	rail.curve = make_curve([Vector3(75, 0, 0), Vector3(105, 0, 0)])
	look_from(terrain, Vector3(90, 2, 0))
	equal(message(terrain, "structure_left_out").count("has no portal"), 2)
	check("Lining" in materials_of(terrain.get_structures()))


func test_a_bake_and_a_gltf_file_hold_the_structures():
	var terrain = make_crossing("railway", {"collision_enabled": true})
	var baked = terrain.bake()
	check("Masonry" in materials_of(baked.get_children()) and baked.has_node("StructureBody_0"))
	check(baked.get_children().any(func(node): return node is MultiMeshInstance3D))
	baked.free()
	for path in ["user://line.glb", "user://line.gltf"]:
		equal(terrain.export_mesh(path), OK)
		var state = GLTFState.new()
		state.handle_binary_image = GLTFState.HANDLE_BINARY_EMBED_AS_UNCOMPRESSED
		equal(GLTFDocument.new().append_from_file(path, state), OK)
		var stone = state.get_materials().filter(func(material): return material.resource_name == "Masonry")
		check(stone and stone[0].albedo_texture, path)


func test_navigation_goes_over_a_deck():
	var terrain = make_crossing("road")
	var region = NavigationRegion3D.new()
	terrain.add_child(region)
	equal(terrain.bake_navigation(region), OK)
	var map = region.get_navigation_map()
	var way = func(): return NavigationServer3D.map_get_path(map, Vector3(-160, 0, 0), Vector3(-20, 0, 0), true)
	await until(func(): return NavigationServer3D.map_get_iteration_id(map) > 0 and way.call().size() > 0)
	near(way.call()[-1], Vector3(-20, 0, 0), 1.0)
	check(Array(way.call()).all(func(point): return point.y > -1.0), "it went down into the valley")


func test_each_style_has_masks_of_its_own_and_needs_a_free_slot_for_its_ground():
	var terrain = make_flat(129, {"control_layers": TerrainControlLayers.new()})
	terrain.control_layers.textures = [TerrainTexture.new()]
	add_rail(terrain, [Vector3(-40, 0, -20), Vector3(40, 0, -20)]).set_meta("rail_style", style("road"))
	add_rail(terrain, [Vector3(-40, 0, 20), Vector3(40, 0, 20)]).set_meta("rail_style", style("railway"))
	terrain.generate()
	var on_both = [Vector3(0, 0, -20), Vector3(0, 0, 20)]
	equal(Array(terrain.sample_map("mask:rail:style_road", on_both)), [1.0, 0.0])
	equal([codes(terrain), terrain.control_layers.textures.size()], [[], 1])
	terrain.control_layers.textures = range(15).map(func(_slot): return TerrainTexture.new())
	terrain.generate()
	check('ground_texture of the style "Railway"' in message(terrain, "bad_style"))


func test_an_anchor_that_is_not_a_rail_is_reported():
	var terrain = make_flat()
	var rail = add_rail(terrain, [Vector3(-40, 0, 0), Vector3(40, 0, 0)])
	rail.set_meta("rail_anchors", [NodePath(), NodePath("../Gone")])
	rail.set_meta("rail_beside", 7)
	terrain.generate()
	check(
		"rail_anchors[1]" in message(terrain, "missing_node") and "not a NodePath" in message(terrain, "missing_node")
	)
	near(terrain.get_rail_profile(0).offsets[-1], 80.0)
