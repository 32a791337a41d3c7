extends "res://tests/styled_case.gd"


func add_navigation(terrain, properties = {}):
	var navigation = configured(TerrainNavigation.new(), properties)
	terrain.add_child(navigation)
	return navigation


func map():
	return stage.get_world_3d().navigation_map


## Waits until the server has taken in every region as it is now.
func synced():
	var quiet = 0
	while quiet < 12:
		var before = NavigationServer3D.map_get_iteration_id(map())
		await tree.physics_frame
		quiet = quiet + 1 if NavigationServer3D.map_get_iteration_id(map()) == before else 0


func way(from, to):
	var query = NavigationPathQueryParameters3D.new()
	configured(query, {"map": map(), "start_position": from, "target_position": to, "path_search_max_polygons": 0})
	var result = NavigationPathQueryResult3D.new()
	NavigationServer3D.query_path(query, result)
	return Array(result.path)


func arrives(from, to):
	var path = way(from, to)
	return not path.is_empty() and path[-1].distance_to(to) < 1.0 and path[0].distance_to(from) < 1.0


func is_covered(place):
	if NavigationServer3D.map_get_iteration_id(map()) == 0:
		return false
	return NavigationServer3D.map_get_closest_point(map(), place).distance_to(place) < 0.6


func on_ground(terrain, x, z):
	return Vector3(x, height(terrain, x, z), z)


func meshes_of(navigation):
	return navigation.get_regions().map(func(region): return region.navigation_mesh)


## Walks a default agent over the ground, and returns how far from its goal it ends.
func walk(terrain, from, to):
	var walker = configured(Node3D.new(), {"position": from})
	var agent = NavigationAgent3D.new()
	walker.add_child(agent)
	stage.add_child(walker)
	agent.target_position = to
	await tree.physics_frame
	for step in 4000:
		var ahead = (agent.get_next_path_position() - walker.position) * Vector3(1, 0, 1)
		if agent.is_navigation_finished():
			break
		walker.position += ahead.limit_length(0.25)
		walker.position.y = terrain.get_height(walker.position)
	return walker.position.distance_to(to)


func test_default_agents_arrive_on_a_default_terrain_that_is_moved_and_turned():
	var terrain = make_terrain({"resolution": Vector2i(257, 257), "position": Vector3(7, 3000, -9)})
	terrain.rotation.y = 0.6
	equal(add_navigation(terrain).bake(), OK)
	await until(func(): return is_covered(on_ground(terrain, 0, 0)))
	await synced()
	for trip in 12:
		var from = on_ground(terrain, sin(trip * 1.7) * 75, cos(trip * 2.3) * 75)
		var to = on_ground(terrain, cos(trip * 0.9) * 75, sin(trip * 3.1 + 1) * 75)
		near(await walk(terrain, from, to), 0, 2.0, "trip %d" % trip)


func test_bakes_side_by_side_join():
	var terrain = make_terrain({"max_height": 10.0})
	terrain.generate()
	for x in [0, 50]:
		var region = NavigationRegion3D.new()
		terrain.add_child(region)
		equal(terrain.bake_navigation(region, Rect2i(x, 20 + x / 5, 51, 65)), OK)
	await until(func(): return arrives(on_ground(terrain, -50, 0), on_ground(terrain, 30, 0)))
	equal(is_covered(on_ground(terrain, 50, 0)), false)


func test_a_long_ramp_is_covered_to_its_top_and_a_cliff_is_not():
	var land = func(x, z): return x * tan(deg_to_rad(20 if z < 0 else 60))
	var terrain = make_shaped(Vector2i(513, 9), 16.0, land)
	add_navigation(terrain).bake()
	await until(func(): return arrives(on_ground(terrain, -4000, -40), on_ground(terrain, 4000, -40)))
	equal(is_covered(on_ground(terrain, 1000, 40)), false)


func test_only_the_tiles_that_a_change_reaches_are_baked_again():
	var terrain = make_flat(257, {"auto_regenerate": true})
	terrain.generate()
	var navigation = add_navigation(terrain)
	var fractions = []
	navigation.progress.connect(fractions.append)
	await navigation.baked
	var before = meshes_of(navigation)
	check(before.size() == 16 and fractions.all(func(done): return done > 0 and done < 1))
	var station = add_station(terrain, Vector3(-96, 1, -96))
	station.set_meta("station_influence_radius", 6.0)
	station.set_meta("station_blend_distance", 6.0)
	await navigation.baked
	equal(meshes_of(navigation).filter(func(mesh): return mesh not in before).size(), 1)
	var fresh = add_navigation(terrain, {"enabled": false})
	fresh.bake()
	equal(navigation.build_mesh().vertices, fresh.build_mesh().vertices)
	await until(func(): return arrives(Vector3(120, 0, 120), station.position))
	navigation.enabled = false
	await until(func(): return navigation.get_regions().is_empty())
	navigation.enabled = true
	await frames()
	navigation.get_regions()[0].free()
	await frames()
	equal(navigation.get_regions().size(), 16)


func test_the_nodes_under_it_and_props_block_the_way_and_are_followed():
	var terrain = make_flat(65)
	terrain.generate()
	var navigation = add_navigation(terrain, {"position": Vector3(3, 1, 0), "rotation": Vector3(0, PI, 0)})
	var wall = StaticBody3D.new()
	wall.add_child(
		configured(CollisionShape3D.new(), {"shape": configured(BoxShape3D.new(), {"size": Vector3(1, 4, 80)})})
	)
	navigation.add_child(wall)
	var obstacle = configured(
		NavigationObstacle3D.new(), {"radius": 3.0, "height": 4.0, "affect_navigation_mesh": true}
	)
	navigation.add_child(obstacle)
	obstacle.global_position = Vector3(-15, 0.5, 15)
	await until(func(): return is_covered(Vector3(20, 0, 0)) and is_covered(Vector3(-20, 0, 0)))
	await synced()
	equal([arrives(Vector3(-20, 0, 0), Vector3(20, 0, 0)), is_covered(Vector3(-15, 0, 15))], [false, false])
	wall.position.z = 30
	await until(func(): return arrives(Vector3(-20, 0, 0), Vector3(20, 0, 0)))

	var scatter = add_scatter(terrain, {"density": 0.002})
	scatter.items[0].radius = 2.0
	scatter.scatter()
	var prop = scatter.get_placements()[0].origin
	await until(func(): return not is_covered(prop))
	scatter.remove_placement(scatter.get_placement_ids()[0])
	await until(is_covered.bind(prop))


func test_a_cancelled_bake_keeps_its_tiles_and_can_go_on():
	var terrain = make_flat(1025)
	terrain.generate()
	var navigation = add_navigation(terrain, {"auto_bake": false})
	await frames(3)
	equal([navigation.is_baking(), navigation.build_mesh()], [false, null])
	navigation.bake_async()
	await navigation.progress
	navigation.cancel_bake()
	var count = navigation.get_regions().size()
	await frames(20)
	check(not navigation.is_baking() and count > 0 and count < 256 and navigation.get_regions().size() == count)
	navigation.bake_async()
	await navigation.baked
	equal(navigation.get_regions().size(), 256)


## A gorge and a ridge cross the whole terrain, so the only way is the road's.
func test_a_path_crosses_four_kilometres_over_a_bridge_and_through_a_tunnel():
	var land = func(x, _z): return 60 * exp(-pow((x - 500) / 30, 2)) - 50 * exp(-pow((x + 500) / 25, 2))
	var terrain = make_shaped(Vector2i(1025, 2), 4.0, land)
	configured(terrain, {"resolution": Vector2i(2049, 2049), "cell_size": 2.0, "rail_style": style("road")})
	var road = add_rail(terrain, [Vector3(-800, 0, 300), Vector3(800, 0, 300)])
	road.set_meta("rail_height_mode", TerrainGenerator.RAIL_HEIGHT_CURVE)
	var navigation = add_navigation(terrain, {"settings": configured(NavigationMesh.new(), {"cell_size": 0.5})})
	equal(navigation.bake(), OK)
	var corner = Vector3(2040, 0, 2040)
	await until(arrives.bind(-corner, corner))
	var path = way(-corner, corner)
	for x in [-500, 500]:
		var after = path.find_custom(func(point): return point.x >= x)
		var crossing = path[after - 1].lerp(path[after], inverse_lerp(path[after - 1].x, path[after].x, x))
		near(crossing, Vector3(x, 0, 300), 5.0)


func test_with_no_terrain_it_says_so():
	var navigation = add_navigation(stage)
	expect_error("There is no terrain to bake")
	equal(navigation.bake(), ERR_UNCONFIGURED)
