extends "res://tests/case.gd"

const FITTED = {"rail_height_mode": TerrainGenerator.RAIL_HEIGHT_TERRAIN}


func make_plane(along_x, along_z = 0.0, properties = {}, side = 257):
	var plane = func(x, z): return 50.0 + along_x * x + along_z * z
	return make_shaped(Vector2i(side, side), 2.0, plane, properties.merged(FITTED))


func points_of(terrain, index):
	return terrain.get_rail_profile(index).points


func grade(from, to):
	return (to.y - from.y) / Vector2(to.x - from.x, to.z - from.z).length()


## The furthest that the ground is from a line's bed, wherever that is on earthworks.
func bed_error(terrain, index):
	var profile = terrain.get_rail_profile(index)
	var worst = 0.0
	for span in terrain.get_rail_spans(index).filter(func(span): return span.kind not in ["tunnel", "bridge"]):
		for point in range(profile.offsets.bsearch(span.start), profile.offsets.bsearch(span.end)):
			var ahead = profile.points[min(point + 1, profile.points.size() - 1)] - profile.points[max(point - 1, 0)]
			var right = ahead.cross(Vector3.UP).normalized() + Vector3.UP * profile.cross_slopes[point]
			for share in [-0.5, 0.0, 0.5]:
				var at = profile.points[point] + right * profile.widths[point] * share
				worst = max(worst, abs(terrain.get_height(at) - at.y))
	return worst


func kind_at(terrain, index, offset):
	return terrain.get_rail_spans(index).filter(func(span): return span.end >= offset)[0].kind


func test_track_laid_piece_by_piece_carries_its_grade_uphill():
	var terrain = make_plane(0.1, 0.0, {"rail_max_grade": 0.03, "rail_tunnel_depth": 14, "rail_bridge_height": 8})
	for piece in [2, 0, 3, 1, 4]:
		add_rail(terrain, [Vector3(piece * 80 - 200, 0, 0), Vector3(piece * 80 - 120, 0, 0)])
	terrain.generate()
	var line = PackedVector3Array()
	for index in [1, 3, 0, 2, 4]:
		var points = points_of(terrain, index)
		if line:
			near(points[0], line[-1], 0.001)
			near(grade(points[0], points[1]), grade(line[-2], line[-1]), 0.001)
		line += points.slice(1)
	for point in line.size() - 1:
		check(grade(line[point], line[point + 1]) > 0.0, "it climbs all the way")
	equal([codes(terrain), terrain.get_rail_junctions().size()], [[], 4])


func test_a_street_grid_shares_one_surface():
	var terrain = make_plane(0.12, 0.04, {"rail_max_grade": 0.15, "rail_bed_width": 9})
	for street in 3:
		add_rail(terrain, [Vector3(street * 70 - 70, 0, -110), Vector3(street * 70 - 55, 0, 110)])
		add_rail(terrain, [Vector3(-110, 0, street * 65 - 65), Vector3(110, 0, street * 65 - 65)])
	terrain.generate()
	for index in 6:
		near(bed_error(terrain, index), 0.0, 0.02)
	equal([codes(terrain), terrain.get_rail_junctions().size()], [[], 9])
	for junction in terrain.get_rail_junctions():
		equal(junction.lines.size(), 2)
		for line in junction.lines:
			near(terrain.get_rail_curve(line.index).sample_baked(line.offset), junction.position, 0.1)


func test_a_station_throat_on_a_grade_shares_one_surface_in_any_order():
	for order in [[0, 1, 2, 3], [3, 1, 0, 2]]:
		var terrain = make_plane(0.028, 0.05, {"rail_max_grade": 0.03, "rail_min_radius": 150})
		for track in order:
			var start = Vector3(-230 + 12 * track, 0, 0)
			var aside = Vector3(0, 0, 5.0 * track)
			var points = [start, start + Vector3.RIGHT * 25, aside + Vector3.LEFT * 70, aside + Vector3.RIGHT * 200]
			add_rail(terrain, points)
		add_station(terrain, Vector3(130, 52, 28)).set_meta("station_size", Vector2(80, 16))
		terrain.generate()
		equal(codes(terrain), [], message(terrain, "constraint_conflict"))
		for index in 4:
			near(bed_error(terrain, index), 0.0, 0.02)
			near(terrain.get_rail_curve(index).get_closest_point(Vector3(130, 52, 0)).y, 52.0, 0.001)


func test_a_ring_that_cannot_close_names_the_grade_that_it_needs():
	var terrain = make_plane(0.0, 0.0, {"rail_max_grade": 0.03})
	var corners = [Vector3(-200, 45, 0), Vector3(0, 0, 150), Vector3(200, 61, 0), Vector3(0, 0, -150)]
	for corner in 4:
		add_rail(terrain, [corners[corner], corners[(corner + 1) % 4]])
	add_station(terrain, corners[0])
	var high = add_station(terrain, corners[2])
	terrain.generate()
	check("that needs 3.6%, limit 3.0%" in message(terrain, "grade_unreachable"), message(terrain, "grade_unreachable"))
	high.position.y = 56
	terrain.generate()
	equal(codes(terrain), [])


func test_a_branch_still_meets_a_main_line_that_has_no_grade_to_spare():
	var terrain = make_plane(0.0, 0.0, {"rail_max_grade": 0.05})
	add_rail(terrain, [Vector3(-200, 0, 0), Vector3(200, 0, 0)])
	add_rail(terrain, [Vector3(-60, 0, 0), Vector3(180, 0, 55)])
	add_station(terrain, Vector3(-200, 40, 0))
	add_station(terrain, Vector3(200, 57, 0))
	terrain.generate()
	equal([terrain.get_rail_junctions().size(), message(terrain, "grade_unreachable")], [1, ""])


func test_the_radius_that_a_diagnostic_suggests_will_do():
	var terrain = make_plane(0.0, 0.0, {"rail_min_radius": 60})
	var plan = [[-150, 0], [-60, 0], [-40, 40], [-10, -10], [10, 15], [25, -5], [150, 0]]
	add_rail(terrain, plan.map(func(at): return Vector3(at[0], 0, at[1])))
	terrain.generate()
	terrain.rail_min_radius = message(terrain, "radius_unreachable").get_slice("a radius of ", 1).to_float()
	check(terrain.rail_min_radius > 3 and terrain.rail_min_radius < 60)
	terrain.generate()
	equal(codes(terrain), [])


func test_crossings_on_a_grade_match_go_over_and_go_under():
	for is_drawn in [false, true]:
		var terrain = make_plane(0.03, 0.02, {"rail_max_grade": 0.1})
		add_rail(terrain, [Vector3(-240, 0, 0), Vector3(240, 0, 0)])
		terrain.generate()
		var alone = points_of(terrain, 0)
		var road = add_rail(terrain, [Vector3(0, 45.2, -240), Vector3(0, 54.8, 240)])
		road.set_meta("rail_height_mode", 0 if is_drawn else 1)
		for crossing in [[1, 0.0, "ground"], [2, 6.0, "bridge"], [3, -6.0, "tunnel"], [4, 0.0, "ground"]]:
			road.set_meta("rail_crossing", crossing[0])
			terrain.generate()
			equal(codes(terrain), [], str(terrain.get_diagnostics()))
			check(points_of(terrain, 0) == alone, "the railway is left alone")
			near(max(bed_error(terrain, 0), bed_error(terrain, 1)), 0.0, 0.02)
			var rise = points_of(terrain, 1)[240].y - 50.0
			check(rise / crossing[1] >= 1.0 if crossing[1] else abs(rise) < 0.001, str(rise))
			equal([kind_at(terrain, 1, 240), terrain.get_rail_junctions().size()], [crossing[2], int(not crossing[1])])


func test_an_automatic_crossing_passes_under_a_viaduct_and_over_a_tunnel():
	for structure in [["bridge", 62.0], ["tunnel", 32.0]]:
		var terrain = make_plane(0.0, 0.0, {"rail_max_grade": 0.1, "rail_bridge_height": 8, "rail_tunnel_depth": 12})
		var road = add_rail(terrain, [Vector3(0, 0, -240), Vector3(0, 0, 240)])
		road.set_meta("rail_crossing", TerrainGenerator.CROSSING_AUTOMATIC)
		var railway = add_rail(terrain, [Vector3(-240, structure[1], 0), Vector3(240, structure[1], 0)])
		railway.set_meta("rail_height_mode", TerrainGenerator.RAIL_HEIGHT_CURVE)
		terrain.generate()
		near(points_of(terrain, 0)[240].y, 50.0, 0.01)
		equal([kind_at(terrain, 0, 240), kind_at(terrain, 1, 240)], ["ground", structure[0]])
		equal([terrain.get_rail_junctions(), codes(terrain)], [[], []])
		road.set_meta("rail_crossing", TerrainGenerator.CROSSING_MATCH)
		terrain.generate()
		near(points_of(terrain, 0)[240].y, structure[1], 0.02)


func test_an_intended_embankment_does_not_hide_a_deep_cutting():
	var terrain = make_plane(0.0, 0.0, {"rail_max_grade": 0.2, "rail_bridge_height": 30})
	add_rail(terrain, [Vector3(-240, 78, 0), Vector3(240, 25, 0)]).set_meta("rail_height_mode", 0)
	terrain.generate()
	equal(codes(terrain), ["deep_earthworks"])
	check("25 m cutting" in terrain.get_diagnostics()[0].message)


func test_a_loop_curves_at_its_start_too():
	var terrain = make_plane(0.0, 0.0, {"rail_min_radius": 90})
	var ring = range(8).map(func(step): return Vector3(100, 0, 0).rotated(Vector3.DOWN, step * TAU / 8))
	add_rail(terrain, ring).curve.closed = true
	terrain.generate()
	var curvatures = terrain.get_rail_profile(0).curvatures
	check(abs(curvatures[1]) > 0.003)
	near(curvatures[0], curvatures[1], 0.001)
	equal(curvatures[0], curvatures[-1])


func test_a_fair_line_has_no_hump_in_its_tunnel_and_no_sag_in_its_bridge():
	for relief in [60.0, -60.0]:
		var land = func(x, _z): return 100.0 + relief * smoothstep(170, 150, abs(x))
		var settings = {"rail_min_radius": 60, "rail_max_grade": 0.05, "rail_tunnel_depth": 10, "rail_bridge_height": 8}
		var terrain = make_shaped(Vector2i(257, 33), 4.0, land, settings.merged(FITTED))
		add_rail(terrain, [Vector3(-500, 0, 0), Vector3(500, 0, 0)])
		terrain.generate()
		equal(kind_at(terrain, 0, 500), "tunnel" if relief > 0 else "bridge")
		near(points_of(terrain, 0)[500].y, points_of(terrain, 0)[400].y, 0.1)


func test_a_forced_bridge_clears_what_it_crosses_or_is_diagnosed():
	var terrain = make_plane(0.0, 0.0, {"rail_max_grade": 0.08})
	var road = add_rail(terrain, [Vector3(0, 0, -200), Vector3(0, 0, 200)])
	road.set_meta("rail_forced_spans", [{"kind": "bridge", "start": 175.0, "end": 225.0}])
	add_rail(terrain, [Vector3(-200, 0, 0), Vector3(200, 0, 0)])
	terrain.generate()
	equal(codes(terrain), [])
	near(points_of(terrain, 0)[200].y - points_of(terrain, 1)[200].y, 6.0, 0.02)
	var above = terrain.get_nearest_rail(Vector3(1, 56, 0.1), "", true)
	equal([above.index, terrain.get_nearest_rail(Vector3(1, 56, 0.1)).index], [0, 1])
	add_station(terrain, Vector3(0, 50, 60))
	terrain.generate()
	check("needs 6.0 m" in message(terrain, "constraint_conflict"), str(terrain.get_diagnostics()))


func test_a_spiral_goes_over_itself():
	var terrain = make_plane(0.0, 0.0, {"rail_min_radius": 40, "rail_crossing": TerrainGenerator.CROSSING_OVER})
	var plan = [[-200, 0], [40, 0], [100, 60], [40, 120], [-20, 60], [-20, -200]]
	add_rail(terrain, plan.map(func(at): return Vector3(at[0], 0, at[1])))
	terrain.generate()
	equal(codes(terrain), [], str(terrain.get_diagnostics()))
	equal(terrain.get_rail_spans(0).filter(func(span): return span.kind == "bridge").size(), 1)
	near(bed_error(terrain, 0), 0.0, 0.02)


func test_a_line_follows_its_stops():
	var terrain = make_plane(0.02, 0.0, {"rail_min_radius": 40, "station_size": Vector2(50, 14)})
	var stops = [Vector3(-180, 47, -60), Vector3(0, 50, 70), Vector3(190, 53, -20)].map(
		func(at): return add_station(terrain, at)
	)
	var rail = add_rail(terrain, [])
	rail.set_meta("rail_stops", stops.map(rail.get_path_to))
	for turn in [0.0, 0.6]:
		stops[1].position.z -= 40 * turn
		stops[1].rotation.y = turn
		terrain.generate()
		equal(codes(terrain), [], str(terrain.get_diagnostics()))
		for stop in stops:
			for along in [-24.9, 0.0, 24.9]:
				var at = stop.to_global(Vector3(along, 0, 0))
				near(terrain.get_nearest_rail(at).point, at, 0.01)
	stops[1].free()
	terrain.generate()
	check("rail_stops[1]" in message(terrain, "missing_node"))
	near(terrain.get_rail_distance(stops[2].position), 0.0, 0.01)


func test_a_tunnel_floor_banks_with_the_solved_curve():
	var terrain = make_flat(129, {"rail_tunnel_depth": 10.0, "rail_use_tilt": true, "min_height": 30.0})
	var rail = add_rail(terrain, [Vector3(-50, 0, 0), Vector3(50, 0, 0)])
	for point in 2:
		rail.curve.set_point_tilt(point, 0.1)
	terrain.generate()
	var pose = terrain.get_rail_curve(0).sample_baked_with_rotation(50.0, false, true)
	for aside in [-2.9, 2.9]:
		var at = pose * Vector3(aside, 0, 0)
		check(abs(at.y) > 0.28)
		near(under(terrain, at + Vector3.UP), at.y, 0.02)


func test_a_platform_has_any_simple_outline():
	var terrain = make_flat(129, {"station_blend_distance": 4.0})
	var station = add_station(terrain, Vector3(0, 3, 0))
	var corners = [[-30, -30], [30, -30], [30, -10], [-10, -10], [-10, 30], [-30, 30]]
	station.set_meta("station_outline", PackedVector2Array(corners.map(func(at): return Vector2(at[0], at[1]))))
	station.add_to_group("depots")
	terrain.generate()
	equal([height(terrain, 29.9, -10.1), height(terrain, -29.9, 29.9), height(terrain, 10, 10)], [3.0, 3.0, 0.0])
	var inside = PackedVector3Array([Vector3(20, 0, -20)])
	equal(
		[terrain.sample_map("mask:platform:depots", inside)[0], terrain.sample_map("mask:platform:x", inside)[0]],
		[1.0, 0.0]
	)
	near(terrain.get_station_earthworks(terrain.get_station_index(station)).fill_m3, terrain.get_earthworks().fill_m3)
	station.set_meta(
		"station_outline", PackedVector2Array([Vector2(0, 0), Vector2(9, 9), Vector2(9, 0), Vector2(0, 9)])
	)
	terrain.generate()
	check("crosses itself" in message(terrain, "bad_setting"))
	equal(height(terrain, 0, 0), 3.0)


func test_a_preview_tells_what_adding_the_line_does_and_changes_nothing():
	var hill = func(x, z): return 50.0 + 30.0 * exp(-(x * x + (z - 90) ** 2) / 3000.0)
	var terrain = make_shaped(Vector2i(257, 257), 2.0, hill, FITTED.merged({"rail_tunnel_depth": 12}))
	add_rail(terrain, [Vector3(-200, 0, -60), Vector3(200, 0, -60)])
	terrain.generate()
	var before = [fingerprint(terrain), terrain.get_earthworks()]
	var points = [Vector3(0, 0, -60), Vector3(10, 0, 100), Vector3(-40, 0, 230)]
	var preview = terrain.preview_rail(make_curve(points), {"rail_min_radius": 80, "rail_max_grade": 0.03})
	equal([fingerprint(terrain), preview.diagnostics], [before[0], []])
	var rail = add_rail(terrain, points)
	rail.set_meta("rail_min_radius", 80)
	rail.set_meta("rail_max_grade", 0.03)
	terrain.generate()
	var index = terrain.get_rail_index(rail)
	equal(
		[preview.curve.get_baked_points(), preview.spans],
		[terrain.get_rail_curve(index).get_baked_points(), terrain.get_rail_spans(index)]
	)
	for key in ["cut_m3", "fill_m3", "tunnel_m3"]:
		near(preview[key], terrain.get_earthworks()[key] - before[1][key], 0.01, key)
	check(preview.tunnel_m3 > 1000)
	var refused = terrain.preview_rail(Curve3D.new(), {"max_grade": 0.1})
	equal(
		[refused.curve, refused.diagnostics.map(func(found): return found.code)], [null, ["bad_setting", "bad_curve"]]
	)


func test_a_committed_line_is_kept_through_edits_and_a_save():
	var terrain = make_terrain(
		FITTED.merged({"rail_bridge_height": 3.0, "rail_design_speed": 60, "rail_min_radius": 30})
	)
	var rail = add_rail(terrain, [Vector3(-60, 0, -30), Vector3(0, 0, 10), Vector3(60, 0, -30)])
	equal(terrain.commit_rail(rail), OK)
	var frozen = terrain.get_rail_profile(0)
	var ground = fingerprint(terrain)
	rail.set_meta("rail_committed", str_to_var(var_to_str(rail.get_meta("rail_committed"))))
	terrain.generate()
	equal(fingerprint(terrain), ground)
	terrain.seed += 1
	rail.position.z += 9
	terrain.generate()
	equal([points_of(terrain, 0), terrain.get_rail_profile(0).cross_slopes], [frozen.points, frozen.cross_slopes])
	near(bed_error(terrain, 0), 0.0, 0.02)
	rail.set_meta("rail_committed", rail.get_meta("rail_committed").slice(0, 200))
	terrain.generate()
	check("bad_data" in codes(terrain))
	terrain.release_rail(rail)
	terrain.generate()
	check("bad_data" not in codes(terrain) and points_of(terrain, 0) != frozen.points)


func test_likely_mistakes_are_reported():
	var terrain = make_flat(257)
	var rail = add_rail(terrain, [Vector3(-100, 0, 0), Vector3(100, 0, 0)])
	rail.set_meta("rail_owner", "a game's own")
	terrain.generate()
	equal(codes(terrain), [])
	rail.set_meta("rail_max_grad", 0.1)
	rail.set_meta("rail_forced_spans", [{"kind": "tunnel", "start": 50.0, "end": 90.0}])
	add_station(terrain, Vector3(-70, 30, 80), "High")
	add_station(terrain, Vector3(70, -30, 80), "Low").set_meta("station_is_stop", false)
	terrain.generate()
	check("Rename it to rail_max_grade" in message(terrain, "bad_setting"))
	check("40 m through open air" in message(terrain, "tunnel_in_open_air"))
	check("High" in message(terrain, "stop_unserved") and "Low" not in message(terrain, "stop_unserved"))
	check(
		(
			"pillar, 30 m" in message(terrain, "station_off_ground")
			and "pit, 30 m" in message(terrain, "station_off_ground")
		)
	)


func test_floors_that_disagree_in_a_tunnel_are_reported():
	var terrain = make_flat(257, {"min_height": 50.0, "rail_tunnel_depth": 12.0})
	add_rail(terrain, [Vector3(-100, 25, -20), Vector3(100, 35, 20)])
	var other = add_rail(terrain, [Vector3(-100, 35, 20), Vector3(100, 25, -20)])
	terrain.generate()
	check("shares a tunnel" in message(terrain, "constraint_conflict"))
	terrain.remove_rail(other)
	add_station(terrain, Vector3(0, 29, 9)).set_meta("station_is_stop", false)
	terrain.station_influence_radius = 10.0
	terrain.station_blend_distance = 4.0
	terrain.generate()
	check("constraint_conflict" in codes(terrain))


func test_too_many_rails_are_refused_and_the_last_terrain_stays():
	var terrain = make_flat()
	add_station(terrain, Vector3(0, 4, 0))
	terrain.generate()
	terrain.rail_paths = range(10001).map(func(index): return NodePath(str(index)))
	equal(terrain.generate(), ERR_INVALID_PARAMETER)
	check("Keep it to 10000" in message(terrain, "bad_setting"))
	equal(height(terrain, 0, 0), 4.0)
	terrain.rail_paths = []
	equal([terrain.generate(), codes(terrain)], [OK, []])


func test_each_map_is_reported_with_its_own_region():
	var terrain = make_flat(513)
	var station = add_station(terrain, Vector3(0, 4, 0))
	terrain.generate()
	var regions = {}
	var note = func(names, region):
		for name in names:
			check(name not in regions, name)
			regions[name] = region
	terrain.maps_changed.connect(note)
	station.position.x += 1
	terrain.generate()
	check(regions["mask:platform"].get_area() < regions.height.get_area() and regions.height.size.x < 120)
	equal(regions.station_distance, Rect2i(0, 0, 513, 513))
