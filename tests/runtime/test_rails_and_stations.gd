extends "res://tests/case.gd"


func test_a_rail_follows_its_parents_transform():
	var terrain = make_flat(401)
	var parent = Node3D.new()
	stage.add_child(parent)
	parent.position = Vector3(50, 10, 150)
	parent.rotation_degrees.y = 90
	add_rail(terrain, [Vector3.ZERO, Vector3(100, 0, 0)], parent)
	equal(terrain.generate(), OK)
	for z in [150, 100, 50]:
		near(height(terrain, 50, z), 10.0)
	equal(height(terrain, 100, 150), 0.0)


func test_a_moved_swapped_or_reordered_rail_leaves_no_trace():
	var terrain = make_terrain({"resolution": Vector2i(257, 257), "max_slope_degrees": 30.0})
	terrain.generate()
	var bare = terrain.get_map("height").get_data()
	var parent = Node3D.new()
	stage.add_child(parent)
	var rail = add_rail(terrain, [Vector3(-90, 30, 0), Vector3(90, 34, 20)], parent)
	var station = add_station(terrain, Vector3(0, 32, 10))
	var edits = [
		func(): parent.position.z = 55,
		func(): rail.curve = make_curve([Vector3(0, 20, -150), Vector3(30, 25, 40)]),
		func(): stage.move_child(station, 0),
	]
	for edit in edits:
		terrain.generate()
		edit.call()
		terrain.generate()
		equal(fingerprint(terrain), fresh_fingerprint(terrain))
	terrain.remove_rail(rail)
	terrain.remove_station(station)
	terrain.generate()
	check(terrain.get_map("height").get_data() == bare)


func test_a_repeated_point_is_harmless():
	var terrain = make_flat(257)
	add_rail(terrain, [Vector3(10, 5, 10), Vector3(10, 5, 10), Vector3(110, 5, 10)])
	add_station(terrain, Vector3(-60, 0, -60))
	terrain.generate()
	near(terrain.get_rail_distance(Vector3(60, 0, 20)), 10.0)
	for name in terrain.get_map_names():
		if name != "biome_id":
			check(Array(terrain.get_map(name).get_data().to_float32_array()).all(is_finite), name)


func test_a_platform_on_a_slope_holds_when_it_is_raised():
	var terrain = make_shaped(Vector2i(201, 201), 1.0, func(x, _z): return 12 + x * tan(PI / 6))
	var station = add_station(terrain, Vector3(0, 12, 0))
	add_rail(terrain, [Vector3(0, 12, -95), Vector3(0, 12, 95)])
	for level in [12.0, 15.0]:
		station.position.y = level
		terrain.generate()
		for turn in 16:
			near(terrain.get_height(Vector3(15, 0, 0).rotated(Vector3.UP, turn * TAU / 16)), level)
		var points = terrain.get_rail_profile(0).points
		for i in points.size() - 1:
			check(abs(points[i + 1].y - points[i].y) <= 0.07001 * (points[i + 1].z - points[i].z))
			near(height(terrain, 3, points[i].z), points[i].y, 0.02)


func test_an_unreachable_grade_names_both_stations():
	var terrain = make_flat(201, {"rail_max_grade": 0.02})
	add_station(terrain, Vector3(-65, 0, 0), "Low")
	add_station(terrain, Vector3(65, 10, 0), "High")
	var rail = add_rail(terrain, [Vector3(-65, 0, 0), Vector3(65, 10, 0)])
	terrain.generate()
	equal([height(terrain, -50, 0), height(terrain, 50, 0)], [0.0, 10.0])
	check(message(terrain, "grade_unreachable").match('*"Low"*"High"*needs 10.?%, limit 2.0%*'))
	equal(terrain.get_node(terrain.get_diagnostics()[0].node), rail)
	near(terrain.get_diagnostics()[0].position, Vector3(0, 5, 0), 1.0)


func test_the_first_of_two_overlapping_stations_holds():
	var terrain = make_flat()
	add_station(terrain, Vector3.ZERO, "First")
	add_station(terrain, Vector3(20, 10, 0), "Second")
	terrain.generate()
	equal(height(terrain, 14.9, 0), 0.0)
	check(message(terrain, "constraint_conflict").match('*"First"*"Second"*'))


func test_a_rail_ends_in_a_cutting_without_a_wall():
	var terrain = make_flat()
	add_rail(terrain, [Vector3(-90, -20, 0), Vector3(0, -20, 0)])
	terrain.generate()
	for away in 24:
		near(height(terrain, away, 0), height(terrain, -30, away))


func test_strength_scales_the_earthworks_and_keeps_the_distance_map():
	var terrain = make_flat(65, {"rail_flatten_strength": 0.5})
	add_rail(terrain, [Vector3(-40, 4, 0), Vector3(40, 4, 0)])
	terrain.generate()
	near(height(terrain, 0, 0), 2.0)
	terrain.rail_flatten_strength = 0.0
	terrain.generate()
	equal(terrain.get_earthworks(), {"cut_m3": 0.0, "fill_m3": 0.0, "tunnel_m3": 0.0})
	near(terrain.get_rail_distance(Vector3(0, 0, 7)), 7.0)


func test_side_slopes_give_the_textbook_embankment():
	var terrain = make_flat(161, {"cell_size": 0.25, "rail_side_slope_degrees": 26.57})
	add_rail(terrain, [Vector3(-60, 4, 0), Vector3(60, 4, 0)])
	terrain.generate()
	check(height(terrain, 0, 10) > 0.1 and height(terrain, 0, 12.1) == 0.0)
	near(terrain.get_earthworks().fill_m3 / 40, 56.0, 5.6)
	equal(terrain.get_earthworks(0), terrain.get_earthworks())
	equal(terrain.get_rail_spans(0), [{"kind": "embankment", "start": 0.0, "end": 120.0}])


func test_a_spiral_that_crosses_itself_is_a_conflict():
	var terrain = make_flat(201)
	var points = []
	for step in 140:
		var angle = step * TAU / 120
		points.append(Vector3(cos(angle) * 70, angle * 70 * 0.0699, sin(angle) * 70))
	add_rail(terrain, points)
	terrain.generate()
	check("its own bed" in message(terrain, "constraint_conflict"))
	near(terrain.get_height(points[8]), points[8].y, 0.02)


func test_metadata_overrides_one_node():
	var terrain = make_flat(201)
	var wide = add_station(terrain, Vector3(-50, 3, 0))
	wide.rotation_degrees.y = 90
	wide.set_meta("station_size", Vector2(60, 8))
	wide.set_meta("station_flatten_height", 1)
	wide.set_meta("station_yard_radius", 25.0)
	add_station(terrain, Vector3(50, 3, 0)).set_meta("station_influence_radius", "big")
	add_station(terrain, Vector3(0, 40, 80)).set_meta("station_height_mode", 1)
	terrain.generate()
	equal([height(terrain, -50, 30), height(terrain, 50, 15), height(terrain, 0, 80)], [4.0, 3.0, 0.0])
	check(height(terrain, -35, 0) < 3.0)
	equal([24, 27].map(func(x): return terrain.get_mask("platform", Vector3(x - 50, 0, 0))), [1.0, 0.0])
	check(message(terrain, "bad_setting").match('*station_influence_radius*"big"*number*'))


func test_stubs_become_one_line_that_the_output_path_follows():
	var terrain = make_terrain({"resolution": Vector2i(257, 257), "rail_line": "main"})
	terrain.position = Vector3(5, 2, 0)
	add_rail(terrain, [Vector3(-70, 30, 0), Vector3(-100, 30, 0)])
	add_rail(terrain, [Vector3(70, 34, 40), Vector3(100, 34, 40)]).curve.set_point_tilt(1, 0.2)
	var output = Path3D.new()
	output.position = Vector3(0, 0, 9)
	stage.add_child(output)
	terrain.rail_output_path = terrain.get_path_to(output)
	terrain.generate()
	var last = output.curve.point_count - 1
	equal(terrain.get_rail_curve(1).point_count, last + 1)
	near(output.to_global(output.curve.get_point_position(0)), Vector3(-100, 30, 0))
	near(output.curve.get_point_tilt(last), 0.2)
	for offset in range(0, 200, 7):
		var point = output.to_global(output.curve.sample_baked(offset))
		near(terrain.get_height(point), point.y, 0.02)
		near(terrain.get_nearest_rail(point).offset, offset, 0.05)
	var few = terrain.get_rail_curve(0, 0.1)
	check(few.point_count < 30, "%d points" % few.point_count)
	for point in terrain.get_rail_profile(0).points:
		near(few.get_closest_point(point), point, 0.11)


func test_a_closed_rail_has_a_bed_all_round():
	var terrain = make_flat()
	var corners = [Vector3(-40, 2, -40), Vector3(40, 2, -40), Vector3(0, 2, 40)]
	add_rail(terrain, corners).curve.closed = true
	terrain.generate()
	equal(height(terrain, -20, 0), 2.0)
	check(terrain.get_rail_curve(0).closed)


func test_bad_nodes_are_reported_and_the_rest_builds():
	var terrain = make_flat()
	var wrong = Node.new()
	stage.add_child(wrong)
	terrain.rail_paths = [NodePath("Nowhere"), terrain.get_path_to(wrong), NodePath()]
	add_rail(terrain, []).curve = null
	add_rail(terrain, [Vector3.ONE])
	add_rail(terrain, [Vector3(-20, 3, 0), Vector3(20, 3, 0)])
	terrain.station_paths = [terrain.get_path_to(wrong)]
	terrain.rail_bed_width = NAN
	equal(terrain.generate(), OK)
	equal([codes(terrain).count("missing_node"), codes(terrain).count("bad_curve")], [4, 2])
	check("is a Node, not a Path3D" in message(terrain, "missing_node"))
	equal(height(terrain, 0, 3), 3.0)
	equal([terrain.get_rail_curve(0), terrain.get_rail_curve(-1)], [null, null])
	equal(terrain.get_nearest_rail(Vector3.ZERO).index, 5)
