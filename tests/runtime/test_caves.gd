extends "res://tests/case.gd"

const DIG = TerrainControlPainter.MODE_DIG


func kinds(terrain):
	return terrain.get_rail_spans(0).map(func(span): return span.kind)


func triangle_count(terrain):
	return terrain.get_chunks().reduce(func(sum, chunk): return sum + chunk.mesh.get_faces().size(), 0)


func test_a_cave_is_undone_hidden_saved_and_outlives_the_seed():
	var terrain = make_terrain({"min_height": 20.0, "position": Vector3(100, 7, 0)})
	terrain.generate()
	var plain = [fingerprint(terrain), triangle_count(terrain)]
	var centre = Vector3(100, 10, 0)
	var stroke = carve(terrain, DIG, 5.0, [centre, centre + Vector3.UP * 90])
	near(under(terrain, centre + Vector3.UP * 200), 5.0, 0.02)
	check(terrain.get_height(centre) > 27 and terrain.sample_map("opening", [centre])[0] == 1.0)
	stroke.undo()
	terrain.generate()
	equal([fingerprint(terrain), triangle_count(terrain)], plain)
	stroke.redo()
	ResourceSaver.save(terrain.edit_layers[0], "user://cave.res")
	terrain.edit_layers = [ResourceLoader.load("user://cave.res", "", ResourceLoader.CACHE_MODE_IGNORE)]
	terrain.seed += 1
	terrain.generate()
	near(under(terrain, centre + Vector3.UP * 200), 5.0, 0.02)
	equal(fingerprint(terrain), fresh_fingerprint(terrain))
	terrain.edit_layers[0].visible = false
	terrain.generate()
	near(under(terrain, centre + Vector3.UP * 200), terrain.get_height(centre))


func test_generated_covers_a_cave_that_leaves_the_heightfield_alone():
	var terrain = make_flat(129, {"min_height": 40.0})
	terrain.generate()
	var boxes = []
	terrain.generated.connect(boxes.append)
	carve(terrain, DIG, 5.0, [Vector3(10, 10, 10)])
	near(boxes[0].get_center(), Vector3(10, 10, 10), 0.05)
	near(boxes[0].size, Vector3.ONE * 10, 0.05)


func test_a_stroke_aims_at_the_ground_as_it_was():
	var terrain = make_flat()
	terrain.generate()
	var painter = make_painter(terrain, {"mode": DIG, "brush_size": 4.0, "brush_opacity": 0.25})
	var aim = func(): return painter.aim(Vector3.UP * 50, Vector3.DOWN)
	for click in 2:
		painter.begin_stroke()
		for event in 3:
			painter.stroke_to(aim.call())
			terrain.generate()
		painter.end_stroke()
		near(under(terrain, Vector3.UP * 50), -1.0 - click, 0.15)
	painter.mode = TerrainControlPainter.MODE_BIOME
	equal([aim.call(), painter.aim(Vector3.UP, Vector3.UP)], [Vector3.ZERO, Vector3.INF])


func test_smoothing_works_on_the_heightfield_and_keeps_flat_ground_flat_beside_a_hole():
	var spike = func(x, z): return 104.0 if x == 20 and z == 0 else 100.0
	var terrain = make_shaped(Vector2i(65, 65), 1.0, spike)
	carve(terrain, TerrainControlPainter.MODE_HOLE, 3.0, [Vector3.ZERO])
	for mode in [TerrainControlPainter.MODE_SMOOTH, TerrainControlPainter.MODE_CAVE_SMOOTH]:
		carve(terrain, mode, 6.0, range(50).map(func(_i): return Vector3(4, 100, 0)))
	equal([height(terrain, 4.5, 0), height(terrain, 7, 2)], [100.0, 100.0])
	carve(terrain, TerrainControlPainter.MODE_CAVE_SMOOTH, 6.0, range(5).map(func(_i): return Vector3(20, 104, 0)))
	check(height(terrain, 20, 0) < 101.0)


func test_smoothing_off_the_terrain_is_not_saved_up():
	var floors = []
	for dabs in [[0, 0], [0, 1], [50, 1]]:
		var terrain = make_flat(33)
		terrain.generate()
		var place = Vector3(0, height(terrain, 0, 0), 0)
		carve(terrain, TerrainControlPainter.MODE_DIG, 3.0, [place])
		var painter = make_painter(terrain, {"mode": TerrainControlPainter.MODE_CAVE_SMOOTH, "brush_size": 8.0})
		painter.begin_stroke()
		for dab in dabs[0]:
			painter.stroke_to(Vector3(900, 0, 0))
		painter.lift_brush()
		for dab in dabs[1]:
			painter.stroke_to(place)
		painter.end_stroke()
		terrain.generate()
		floors.append(under(terrain, place + Vector3(0.3, 9, 0.2)))
	check(floors[1] > floors[0])
	equal(floors[2], floors[1])


func test_bad_strokes_are_refused_or_harmless():
	var terrain = make_flat(65)
	var painter = make_painter(terrain, {"mode": TerrainControlPainter.MODE_CAVE_TEXTURE})
	equal(painter.begin_stroke(), ERR_UNAVAILABLE)
	check("There is no texture 0" in painter.get_refusal())
	carve(terrain, DIG, 2.0, [Vector3(0, NAN, 0), Vector3(0, INF, 0), Vector3(9e6, 0, 0), Vector3(9e6, 1e30, 0)])
	check(terrain.edit_layers[0].is_empty())
	carve(terrain, DIG, 2.0, [Vector3(-9e6, 0, 0), Vector3(9e6, 0, 0)])
	near(under(terrain, Vector3(11, 5, 0)), -2.0, 0.05)
	painter.brush_size = 1e9
	equal(painter.get_brush_radius(), 64.0)


func test_a_merge_that_would_multiply_a_cave_is_refused():
	var terrain = make_flat(65, {"cell_size": 8.0})
	carve(terrain, DIG, 60.0, [Vector3.ZERO])
	var fine = configured(TerrainEditLayer.new(), {"cell_size": 0.25})
	expect_error("Put the coarser layer below")
	equal([fine.merge(terrain.edit_layers[0]), fine.is_empty()], [ERR_OUT_OF_MEMORY, true])


func test_spans_and_volumes_follow_a_rail_and_leave_no_trace():
	var terrain = make_tunnel()
	var rail = terrain.get_node(terrain.rail_paths[0])
	equal(kinds(terrain), ["ground", "cutting", "tunnel", "cutting", "ground"])
	near(terrain.get_earthworks().tunnel_m3, 54 * 54.3, 10)
	rail.position.y = 45
	rail.set_meta("rail_bridge_height", 5)
	terrain.generate()
	equal([kinds(terrain), terrain.get_earthworks().values()], [["bridge"], [0.0, 0.0, 0.0]])
	var moved = [terrain.get_map("height").get_data(), triangle_count(terrain)]
	terrain.remove_rail(rail)
	terrain.generate()
	equal(moved, [terrain.get_map("height").get_data(), triangle_count(terrain)])


func test_forced_spans_are_read_from_metadata():
	var terrain = make_tunnel()
	var spans: Array[Dictionary] = [
		{"kind": "cutting", "start": 0, "end": 62.0}, {"kind": "cave", "start": 0, "end": 1}
	]
	terrain.get_node(terrain.rail_paths[0]).set_meta("rail_forced_spans", spans)
	terrain.generate()
	equal(terrain.get_rail_spans(0)[2], {"kind": "tunnel", "start": 62.0, "end": 89.0})
	check("cave" in message(terrain, "bad_setting") and "embankment" in message(terrain, "bad_setting"))


func test_props_stand_over_a_tunnel():
	var terrain = make_tunnel()
	var rule = configured(TerrainScatterRule.new(), {"map": "open_rail_distance", "min_value": 8.0})
	var scatter = configured(TerrainScatter.new(), {"density": 0.5, "rules": [rule]})
	terrain.add_child(scatter)
	scatter.scatter()
	var over_line = scatter.get_placements().filter(func(place): return abs(place.origin.z) < 3)
	check(over_line.size() > 50 and over_line.all(func(place): return place.origin.y > 15))


func test_navigation_goes_through_a_tunnel():
	var terrain = make_tunnel()
	var region = NavigationRegion3D.new()
	stage.add_child(region)
	equal(terrain.bake_navigation(region), OK)
	var map = region.get_navigation_map()
	var way = func(): return NavigationServer3D.map_get_path(map, Vector3(-55, 0, 0), Vector3(55, 0, 0), true)
	await until(func(): return NavigationServer3D.map_get_iteration_id(map) > 0 and way.call().size() > 0)
	near(way.call()[-1].x, 55.0, 0.1)
	check(Array(way.call()).all(func(point): return point.y < 2.0))
