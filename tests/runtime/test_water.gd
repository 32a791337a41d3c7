extends "res://tests/styled_case.gd"
## Rivers, lakes and the sea as nodes, with all that reads them.

const Water = preload("res://tests/water.gd")


func plain(properties = {}):
	return make_shaped(Vector2i(193, 193), 1.0, func(x, _z): return 20 - x * 0.02, properties)


func bowl(properties = {}):
	var land = func(x, z): return 10 * max(1 - abs(Vector2(x, z).length() / 50 - 1), -0.5)
	return make_shaped(Vector2i(193, 193), 1.0, land, properties)


func level(terrain, x, z):
	return terrain.get_water_height(Vector3(x, 0, z))


func test_a_traced_river_joins_a_lake_that_it_would_pass_close_by():
	var terrain = plain()
	var shore = PackedVector2Array([Vector2(-20, -12), Vector2(20, -12), Vector2(20, 12), Vector2(-20, 12)])
	Water.add_lake(self, terrain, Vector3(0, 20, 28), {"outline": shore})
	terrain.generate()
	check(terrain.get_water_depth(terrain.trace_river(Vector3(-80, 0, 0)).points[-1]) > 0)
	check(terrain.trace_river(Vector3(-80, 0, -40)).points[-1].x > 90)


func test_a_river_is_found_followed_hidden_and_removed_without_a_trace():
	var terrain = plain({"auto_regenerate": true, "generate_on_ready": true})
	await settled(terrain)
	var bare = fingerprint(terrain)
	equal([terrain.get_water_distance(Vector3.ZERO), terrain.get_water_surfaces()], [INF, []])
	var changed = []
	terrain.maps_changed.connect(func(names, _region): changed.append_array(names))
	var river = Water.add_river(self, terrain, [Vector3(-110, 0, 0), Vector3(110, 0, 0)], {"width_variation": 0.0})
	await settled(terrain)
	check("water_depth" in changed and "water_distance" in changed)
	near(level(terrain, 0, 0), 19.55, 0.05)
	near(terrain.get_water_depth(Vector3.ZERO), 1.5, 0.01)
	near(terrain.get_water_flow(Vector3.ZERO).normalized(), Vector3.RIGHT, 0.01)
	near(terrain.get_map("water_distance").get_pixel(96, 126).r, 25.0, 0.1)
	check(is_nan(level(terrain, 0, 8)) and terrain.get_water_flow(Vector3(0, 0, 8)) == Vector3.ZERO)
	near(terrain.get_river_profile(river).widths[40], 10.0)

	river.position.z = 30
	river.width_curve = Curve.new()
	river.width_curve.add_point(Vector2(0, 0.5))
	await settled(terrain)
	check(is_nan(level(terrain, 0, 0)) and level(terrain, 0, 32) > 0 and is_nan(level(terrain, 0, 34)))
	equal(fingerprint(terrain), fresh_fingerprint(terrain))
	river.hide()
	await settled(terrain)
	equal([fingerprint(terrain), terrain.get_river_profile(river)], [bare, {}])
	river.show()
	await settled(terrain)
	river.free()
	await settled(terrain)
	equal([fingerprint(terrain), terrain.get_water_surfaces()], [bare, []])


func test_answers_are_in_the_world_and_a_node_may_name_its_terrain():
	var terrain = plain()
	var river = Water.add_river(self, stage, [Vector3(-110, 0, 0), Vector3(110, 0, 0)], {"terrain": terrain})
	stage.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3(500, 100, 0))
	terrain.generate()
	near(level(terrain, 500, 0), 119.55, 0.1)
	check(terrain.get_water_flow(Vector3(500, 0, 0)).normalized().dot(Vector3.FORWARD) > 0.95)
	river.terrain = null
	terrain.generate()
	check(is_nan(level(terrain, 500, 0)))
	stage.transform = Transform3D.IDENTITY


func test_a_lake_floods_to_its_node_and_says_where_it_spills():
	var terrain = bowl()
	terrain.generate()
	var lake = Water.add_lake(self, terrain, terrain.find_hollow(Vector3(12, 0, 9)))
	terrain.generate()
	equal([codes(terrain), level(terrain, 10, 10)], [[], lake.position.y])
	lake.position.y = 40
	terrain.generate()
	var found = terrain.get_diagnostics()[0]
	equal([found.code, terrain.get_node(found.node)], ["lake_spills", lake])
	near(Vector2(found.position.x, found.position.z).length(), 50.0, 1.0)
	equal([terrain.get_lake_level(lake), terrain.get_spill_level(Vector3.ZERO)], [found.position.y, found.position.y])
	check(is_nan(level(terrain, 85, 0)))


func test_a_hole_or_a_cave_under_water_is_reported_and_drains_nothing():
	for mode in [TerrainControlPainter.MODE_HOLE, TerrainControlPainter.MODE_DIG]:
		var terrain = bowl()
		Water.add_lake(self, terrain, Vector3(0, 6, 0))
		terrain.generate()
		carve(terrain, mode, 3.0, [Vector3(10, 2, 0)])
		check("opens" in message(terrain, "under_water") and "Lake" in message(terrain, "under_water"))
		equal(level(terrain, 10, 0), 6.0)


func test_bad_values_are_reported_and_the_rest_is_built():
	var terrain = plain()
	Water.add_river(self, terrain, [Vector3(-110, 0, 0), Vector3(110, 0, 0)], {"width": NAN, "depth": -1.0})
	Water.add_river(self, terrain, [Vector3.ZERO]).curve = null
	Water.add_river(self, terrain, [Vector3.ZERO, Vector3(900000, 0, 0)])
	var crossed = PackedVector2Array([Vector2(0, 0), Vector2(9, 9), Vector2(9, 0), Vector2(0, 9)])
	Water.add_lake(self, terrain, Vector3(0, 20, 50), {"outline": crossed})
	equal(terrain.generate(), OK)
	equal(codes(terrain), ["bad_setting", "bad_setting", "bad_water", "bad_water", "bad_water"])
	check("crosses itself" in message(terrain, "bad_water") and "200 km" in message(terrain, "bad_water"))
	check(level(terrain, 0, 0) > 0)


func test_the_sea_is_off_until_asked_for_and_reaches_the_horizon():
	var terrain = bowl({"sea_level": 4.0})
	terrain.generate()
	check(is_nan(level(terrain, 90, 0)))
	terrain.sea_enabled = true
	terrain.generate()
	equal([level(terrain, 90, 0), level(terrain, 9000, 0), is_nan(level(terrain, 0, 0))], [4.0, 4.0, true])
	check(terrain.get_water_surfaces().any(func(node): return node.get_aabb().size.x > 100000))


func test_the_surface_holds_the_depth_and_the_flow_and_takes_a_users_material():
	var terrain = plain()
	Water.add_river(self, terrain, [Vector3(-110, 0, 0), Vector3(110, 0, 0)])
	terrain.generate()
	var surface = terrain.get_water_surfaces()[0]
	check(surface.material_override.shader.get_shader_uniform_list().size() > 5)
	var arrays = surface.mesh.surface_get_arrays(0)
	for vertex in range(0, arrays[Mesh.ARRAY_VERTEX].size(), 17):
		var place = arrays[Mesh.ARRAY_VERTEX][vertex]
		near(max(arrays[Mesh.ARRAY_TEX_UV2][vertex].x, 0), terrain.get_water_depth(place))
		if terrain.get_water_depth(place) > 0:
			near(arrays[Mesh.ARRAY_TEX_UV][vertex].x, terrain.get_water_flow(place).x)
	terrain.water_material = StandardMaterial3D.new()
	terrain.generate()
	equal(surface.material_override, terrain.water_material)


func test_water_is_baked_and_exported():
	var terrain = bowl()
	Water.add_lake(self, terrain, Vector3(0, 6, 0))
	terrain.generate()
	var baked = terrain.bake()
	check(
		baked.find_children("Water_*").all(func(node): return node.owner == baked and node.get_aabb().position.y == 6)
	)
	check(not baked.find_children("Water_*").is_empty())
	baked.free()
	equal(terrain.export_mesh("user://lake.gltf", 2), OK)
	check("Water_0_0" in FileAccess.get_file_as_string("user://lake.gltf"))
	equal(terrain.export_map("water_depth", "user://depth.exr"), OK)
	near(Image.load_from_file("user://depth.exr").get_pixel(96, 96).r, 6.0)
	equal(terrain.export_terrain("user://with_lake"), OK)
	check("water_depth" in FileAccess.get_file_as_string("user://with_lake/belvedere/terrain.json"))
	check(
		Array(FileAccess.get_file_as_bytes("user://with_lake/belvedere/water_depth.f32").to_float32_array()).max() > 5.9
	)


func test_new_scatters_and_navigation_keep_out_of_the_water():
	var terrain = bowl()
	var lake = Water.add_lake(self, terrain, Vector3(0, 3, 0))
	var scatter = add_scatter(terrain, {"density": 0.2})
	scatter.rules = TerrainAuthoring._make_starting_rules()
	for height in [3.0, 7.0]:
		lake.position.y = height
		terrain.generate()
		scatter.scatter()
		var radii = scatter.get_placements().map(func(prop): return (prop.origin * Vector3(1, 0, 1)).length())
		near(radii.min(), height * 5, 0.5)
	var lowest_inside = func():
		var corners = terrain.build_navigation_source(null, Rect2i(56, 56, 80, 80)).get_vertices()
		return range(1, corners.size(), 3).map(func(y): return corners[y]).min()
	near(lowest_inside.call(), 6.7, 0.05)
	terrain.water_blocks_navigation = false
	near(lowest_inside.call(), 0.0)


func test_each_style_bridges_a_river_with_no_pier_in_it_and_walls_a_culvert():
	for name in ["railway", "road", "trail"]:
		var terrain = make_shaped(Vector2i(97, 513), 1.0, func(x, _z): return 20 - x * 0.02)
		var river = Water.add_river(self, terrain, [Vector3(-60, 0, 0), Vector3(60, 0, 0)], {"width": 7.0})
		add_rail(terrain, [Vector3(0, 0, -250), Vector3(0, 0, 250)]).set_meta("rail_style", style(name))
		terrain.rail_height_mode = TerrainGenerator.RAIL_HEIGHT_TERRAIN
		terrain.collision_enabled = true
		terrain.generate()
		equal(codes(terrain), [], name)
		check(terrain.get_rail_spans(0).any(func(span): return span.kind == "bridge"))
		var is_blocked = func():
			var ray = PhysicsRayQueryParameters3D.create(Vector3(12, 19.9, 0), Vector3(-12, 19.9, 0))
			return terrain.get_world_3d().direct_space_state.intersect_ray(ray)
		await tree.physics_frame
		equal(is_blocked.call(), {}, name)

		configured(river, {"width": 2.5, "depth": 0.5})
		terrain.generate()
		await tree.physics_frame
		equal([codes(terrain), terrain.get_rail_culverts(0).size()], [[], 1], name)
		near(terrain.get_rail_culverts(0)[0].mouths[0].y, 19.55, 0.2)
		near(is_blocked.call().normal, Vector3.RIGHT, 0.01, "a wall closes the barrel of the " + name)
		terrain.free()


func test_a_cliff_between_two_rivers_is_not_blamed_on_a_far_station():
	var slope = func(x, _z): return 60 - x * 0.2
	var terrain = make_shaped(Vector2i(385, 385), 1.0, slope, {"max_slope_degrees": 20.0})
	Water.add_river(self, terrain, [Vector3(-200, 0, -170), Vector3(200, 0, -170)])
	Water.add_river(self, terrain, [Vector3(200, 0, -100), Vector3(-200, 0, -100)])
	var station = add_station(terrain, Vector3(150, 30, 170))
	var too_steep = func():
		terrain.generate()
		var found = terrain.get_diagnostics().filter(func(own): return own.code == "slope_limit_unreachable")
		return "\n".join(found.map(func(own): return own.message))
	var while_far = too_steep.call()
	check("River" in while_far and "Station" not in while_far, while_far)
	station.position = Vector3(-150, 60, -135)
	check("Station" in too_steep.call())
	station.position = Vector3(150, 30, 170)
	equal(too_steep.call(), while_far)
