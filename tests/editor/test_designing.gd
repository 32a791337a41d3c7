@tool
extends "res://tests/editor_case.gd"


func test_a_station_is_added_on_the_ground_and_followed_as_it_is_dragged():
	await open_new("station", func(own): own.collision_enabled = true)
	var bare = fingerprint(terrain)
	var ground = height(terrain, -30, -30)
	await select(node("Stop"))
	await press("TerrainBar/station")
	near(node("Stop").position.y, ground)
	near(height(terrain, -16, -30), ground)
	var builds = []
	terrain.generated.connect(builds.append)
	var nudge = func():
		node("Stop").position += Vector3(0.01, 0.01, 0)
		return builds.size() >= 3
	await until(nudge, "the ground follows during the drag")
	await settled(terrain)
	equal(fingerprint(terrain), fresh_fingerprint(terrain))
	var query = PhysicsRayQueryParameters3D.create(Vector3(-30, 200, -30), Vector3(-30, -50, -30))
	var collider_height = func():
		return terrain.get_world_3d().direct_space_state.intersect_ray(query).get("position", Vector3.INF).y
	await until(func(): return abs(collider_height.call() - node("Stop").position.y) < 0.002, "the collider catches up")
	await undo()
	equal([fingerprint(terrain), node("Stop").position.y], [bare, 0.0])


func test_overrides_are_edited_in_the_inspector():
	await open_new("overrides", func(own): own.station_paths = [NodePath("../Stop")])
	await select(node("Stop"))
	control("TerrainOverrides/station_flatten_height").get_child(1).get_child(0).value = 7.0
	await settled(terrain)
	equal([node("Stop").get_meta("station_flatten_height"), height(terrain, -30, -30)], [7.0, 7.0])
	await undo()
	equal([node("Stop").has_meta("station_flatten_height"), height(terrain, -30, -30)], [false, 0.0])


func test_stops_and_commits_are_edited_in_the_inspector():
	var list_both = func(own):
		own.station_paths = [NodePath("../Stop")]
		own.rail_paths = [NodePath("../Path3D")]
	await open_new("stops", list_both)
	await select(node("Path3D"))
	control("TerrainOverrides/Stops/Add").get_popup().id_pressed.emit(0)
	await settled(terrain)
	equal(node("Path3D").get_meta("rail_stops"), [NodePath("../Stop")])
	near(terrain.get_rail_distance(node("Stop").position), 0.0, 0.01)
	control("TerrainOverrides/Committed").button_pressed = true
	await settled(terrain)
	var frozen = terrain.get_rail_profile(0).points
	node("Stop").position.x += 9
	await settled(terrain)
	check(terrain.get_rail_profile(0).points == frozen)
	await undo()
	near(terrain.get_rail_distance(node("Stop").position), 0.0, 0.01)


func test_an_outline_is_edited_in_the_inspector():
	await open_new("outline", func(own): own.station_paths = [NodePath("../Stop")])
	await select(node("Stop"))
	control("TerrainOverrides/station_outline").get_child(0).button_pressed = true
	await settled(terrain)
	control("TerrainOverrides/Corners").get_child(2).get_child(1).value = 50.0
	await settled(terrain)
	equal(terrain.get_station_platform(0).outline[2].x, 50.0)
	equal(height(terrain, 15, -30 + terrain.station_influence_radius - 0.5), 0.0)


func test_writing_the_solved_line_back_keeps_the_ground_and_can_be_undone():
	await open_new("write_back", func(own): own.rail_height_mode = TerrainGenerator.RAIL_HEIGHT_TERRAIN)
	await select(node("Path3D"))
	await press("TerrainBar/rail")
	var drawn = node("Path3D").curve
	var solved = terrain.get_rail_profile(0).points
	control("TerrainBar").side_view_requested.emit()
	await frames(5)
	await press("RailProfile/WriteBack")
	check(node("Path3D").curve != drawn and node("Path3D").curve.point_count < 30)
	equal(codes(terrain), [])
	for point in solved:
		near(terrain.get_height(point), point.y, 0.04)
	await undo()
	equal([node("Path3D").curve, node("Path3D").has_meta("rail_height_mode")], [drawn, false])


func test_a_diagnostic_leads_the_camera_to_its_place():
	await open_new("diagnostic", func(own): own.rail_paths = [NodePath("../Path3D")])
	var place = terrain.get_diagnostics()[0].position
	control("TerrainBar/Problems").button_pressed = true
	await frames()
	control("Diagnostics").get_child(1).get_root().get_first_child().select(0)
	var is_centred = func():
		return (place - camera().global_position).normalized().dot(-camera().global_basis.z) > 0.9999
	await until(func(): return is_centred.call() and camera().global_position.distance_to(place) > 60.0)
	equal(EditorInterface.get_selection().get_selected_nodes(), [terrain])


func test_a_bake_is_a_scene_of_its_own():
	await open_new("bake")
	session().edits.bake(terrain, 0)
	await save()
	check(node("LandBaked").get_child(0) is MeshInstance3D)
	check(FileAccess.get_file_as_bytes(scene_path).size() < 3000)


func test_the_plugin_can_be_turned_off_and_on():
	await open_new("toggle")
	for enabled in [false, true]:
		EditorInterface.set_plugin_enabled("belvedere", enabled)
		await frames(5)
		equal(EditorInterface.get_base_control().find_children("TerrainTools", "", true, false).size(), int(enabled))
	await key(KEY_B)
	await drag([on_screen(0, 0)])
	equal(biome_at(0, 0), 1)


func test_a_point_that_is_clicked_onto_a_rail_lands_on_the_ground():
	await open_new("drawn", func(made): made.rail_paths = [NodePath("../Path3D")])
	await select(node("Path3D"))
	var place = on_screen(40, -30)
	var ground = Vector3(40, height(terrain, 40, -30), -30)
	# Ctrl and a click is Godot's way to add a point.
	await drag([place], {"ctrl_pressed": true})
	equal(node("Path3D").curve.point_count, 4)
	near(node("Path3D").curve.get_point_position(3), ground, 0.05)
