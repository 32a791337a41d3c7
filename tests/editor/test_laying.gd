@tool
extends "res://tests/editor_case.gd"

const CTRL = {"ctrl_pressed": true}


func begin(name):
	var gentle = {"resolution": Vector2i(257, 257), "cell_size": 2.0, "max_height": 5.0}
	await open_new(name, func(made): configured(made, gentle))
	camera().look_at_from_position(Vector3(0, 480, 60), Vector3.ZERO)
	await frames(3)
	await take("line", "line")
	choose("Style", 0)
	choose("Crossing", 0)


func take(group, tool):
	await press("TerrainTools/" + group)
	await press("TerrainLaying/Tools/" + tool)


func choose(list, index):
	control("TerrainLaying/" + list).select(index)
	control("TerrainLaying/" + list).item_selected.emit(index)


func hover(place, modifiers = {}):
	move(place, modifiers.merged({"button_mask": 0}))


func click(x, z, modifiers = {}):
	hover(on_screen(x, z), modifiers)
	await drag([on_screen(x, z)], modifiers)


func pull(from, to):
	hover(on_screen(from.x, from.y))
	await drag([from, from.lerp(to, 0.5), to].map(func(at): return on_screen(at.x, at.y)))


func lay(places):
	for place in places:
		await click(place[0], place[1])
	if session().get_parent().laying.gesture._is_drawing():
		await key(KEY_ESCAPE)


func preview():
	return session().get_parent().laying.gesture.preview()


func distance_to(rail, x, z):
	var found = TerrainAuthoring._find_on_line(
		terrain, terrain.get_rail_index(node("Land/" + rail)), [Vector3(x, 0, z)]
	)
	return Vector2(found[0].point.x - x, found[0].point.z - z).length()


func test_three_stations_a_branch_and_an_overbridge_are_clicked_saved_and_undone():
	await begin("clicked")
	var bare = fingerprint(terrain)
	var stations = [[-200, 0], [0, -40], [200, 0]]
	await take("station", "stop")
	for place in stations:
		await click(place[0], place[1])
	await take("line", "line")
	await lay(stations)
	await lay([[70, -27], [190, 140]])
	choose("Style", 1)
	choose("Crossing", 2)
	await lay([[-110, -160], [-90, 160]])
	equal([codes(terrain), terrain.rail_paths.map(str)], [[], ["Railway", "Railway2", "Road"]])
	equal(terrain.get_rail_junctions().size(), 1)
	check(terrain.get_rail_spans(2).any(func(span): return span.kind == "bridge"))
	await save()
	var saved = load_afresh(scene_path).instantiate()
	saved.get_node("Land").generate()
	var built = fingerprint(terrain)
	equal(fingerprint(saved.get_node("Land")), built)
	saved.free()
	for step in 7:
		await undo()
	equal(
		[fingerprint(terrain), terrain.rail_paths, terrain.station_paths, terrain.has_node("Stop")],
		[bare, [], [], false]
	)
	for step in 7:
		await undo(true)
	equal(fingerprint(terrain), built)


func test_the_next_stretch_is_what_a_click_gives_and_says_when_it_cannot_be_built():
	await begin("previewed")
	await take("station", "stop")
	await click(-200, 0)
	await click(0, 150)
	await click(150, 150)
	node("Land/Stop2").position.y += 19
	await take("line", "line")
	await click(-200, 0)
	var before = terrain.get_earthworks()
	hover(on_screen(-80, 0))
	var figures = preview().figures()
	equal([preview().problems, terrain.rail_paths], [[], []])
	await click(-80, 0)
	check(
		"Cut %+.0f m³" % (terrain.get_earthworks().cut_m3 - before.cut_m3) in figures and "Straight" in figures, figures
	)
	hover(on_screen(0, 150))
	check("needs" in preview().problem() and "Radius" in preview().figures(), preview().problem())
	await undo()
	await click(-80, 60)
	near(distance_to("Railway", -80, 60), 0.0, 0.5, "it goes on from the first click")
	await key(KEY_ESCAPE)


func test_points_are_dragged_added_and_removed_and_other_lines_follow():
	await begin("dragged")
	await lay([[-220, 0], [220, 0]])
	await lay([[60, 0], [200, 150]])
	await take("line", "parallel")
	await click(-200, -12)
	await click(-40, -12)
	near(distance_to("Railway3", -100, -5), 0.0, 0.3)
	await take("line", "line")
	await pull(Vector2(10, 0), Vector2(10, -50))
	near(distance_to("Railway", 10, -50), 0.0, 0.5)
	var start = terrain.get_rail_profile(1).points[0]
	var beside = terrain.get_rail_profile(2).points[50]
	near(
		Vector2(distance_to("Railway", start.x, start.z), distance_to("Railway", beside.x, beside.z)),
		Vector2(0, 5),
		0.03
	)
	equal(codes(terrain), [])
	await pull(Vector2(10, -50), Vector2(0, -70))
	near(distance_to("Railway", 0, -70), 0.0, 0.5)
	equal(node("Land/Railway").curve.point_count, 3)

	var kept = fingerprint(terrain)
	button(on_screen(0, -70), true)
	move(on_screen(0, 40))
	await settled(terrain)
	check(fingerprint(terrain) != kept, "the ground follows during the drag")
	await key(KEY_ESCAPE)
	button(on_screen(0, -70), false)
	await settled(terrain)
	equal(fingerprint(terrain), kept)

	await click(0, -70, CTRL)
	near(distance_to("Railway", 0, 0), 0.0, 0.5)
	await click(160, 0, CTRL)
	equal([terrain.has_node("Railway"), codes(terrain)], [false, []])
	near(distance_to("Railway3", -100, -5), 0.0, 0.5, "what followed it stays")
	await undo()
	await undo()
	equal(fingerprint(terrain), kept)


func test_a_line_is_continued_from_either_end_and_closed():
	await begin("looped")
	choose("Style", 1)
	await lay([[-100, -80], [100, -80]])
	await lay([[100, -80], [100, 80]])
	await lay([[-100, -80], [-100, 80], [100, 80]])
	equal([terrain.rail_paths.size(), terrain.get_rail_curve(0).closed, codes(terrain)], [1, true, []])
	near(distance_to("Road", -100, 80) + distance_to("Road", 100, -80), 0.0, 1.0)


func test_a_renamed_station_or_line_is_still_followed():
	await begin("renamed")
	await take("station", "stop")
	await click(-200, 0)
	await take("line", "line")
	await lay([[-200, 0], [200, 0]])
	await lay([[0, 0], [150, 150]])
	var dock = tree.root.find_children("*", "SceneTreeDock", true, false)[0]
	for name in ["Stop", "Railway"]:
		var history = session().edits.history
		history.create_action("Rename Node", UndoRedo.MERGE_DISABLE, terrain)
		var scene_tree = dock.find_children("*", "SceneTreeEditor", true, false)[0]
		scene_tree.node_prerename.emit(node("Land/" + name), "My" + name)
		history.add_do_property(node("Land/" + name), "name", "My" + name)
		history.commit_action()
	await settled(terrain)
	equal([codes(terrain), node("Land/Railway2").get_meta("rail_anchors")[0]], [[], NodePath("../MyRailway")])


func test_stations_are_placed_and_shaped_by_their_handles():
	await begin("stations")
	await lay([[-220, -120], [220, -120]])
	await take("station", "stop")
	await click(0, -120)
	await pull(Vector2(0, -120), Vector2(0, -80))
	near(distance_to("Railway", 20, -80), 0.0, 0.5, "a stop on a line carries it")
	await pull(Vector2(-200, 0), Vector2(-100, 0))
	near(terrain.get_station_platform(1).size, Vector2(100, 16), 1.0)
	await pull(Vector2(-100, 0), Vector2(-150, 70))
	near(terrain.get_station_platform(1).size.x, 140.0, 2.0)
	near(terrain.get_station_platform(1).axis, Vector3.BACK, 0.02)

	await take("station", "lookout")
	await pull(Vector2(0, 60), Vector2(35, 60))
	await pull(Vector2(35, 60), Vector2(50, 60))
	near(terrain.get_station_platform(2).radius, 50.0, 1.0)
	var mast = on_screen(0, 60) + Vector2(0, -44)
	var was = node("Land/Lookout").position.y
	hover(mast)
	await drag([mast, mast + Vector2(0, -20)])
	near(height(terrain, 0, 60), was + 4.0, 0.1)

	await take("station", "pad")
	for corner in [[110, 20], [220, 20], [220, 150], [110, 20]]:
		await click(corner[0], corner[1])
	await pull(Vector2(165, 85), Vector2(110, 150))
	equal([terrain.get_station_platform(3).outline.size(), terrain.get_station_platform(3).is_stop], [4, false])
	near(height(terrain, 120, 140), node("Land/Pad").position.y)
	await click(220, 20, CTRL)
	equal(terrain.get_station_platform(3).outline.size(), 3)
	await click(0, -80)
	await click(0, -80, CTRL)
	equal([terrain.has_node("Stop"), node("Land/Railway").has_meta("rail_stops")], [false, false])


func test_dragging_the_line_in_the_side_view_pins_a_height():
	await begin("pinned")
	await lay([[-200, 0], [200, 0]])
	control("TerrainBar").side_view_requested.emit()
	await frames(5)
	var view = control("RailProfile")
	var plot = control("RailProfile/Plot")
	var was = terrain.get_rail_profile(0).points[200].y
	var at_height = func(metres): return view._to_plot * Vector2(terrain.get_rail_profile(0).offsets[200], metres)
	await drag([at_height.call(was), at_height.call(was + 2), at_height.call(was + 4)], {}, plot)
	near(terrain.get_rail_profile(0).points[200].y, was + 4, 0.11)
	await drag([at_height.call(was + 4)], CTRL, plot)
	equal([terrain.get_rail_profile(0).points[200].y, node("Land/Railway").has_meta("rail_height_pins")], [was, false])
	await undo()
	near(terrain.get_rail_profile(0).points[200].y, was + 4, 0.11)
	session().get_parent().hide_bottom_panel()
	session().use(null)


func test_a_value_that_is_ticked_in_a_style_starts_as_the_terrains():
	await begin("styled")
	var own = TerrainLineStyle.new()
	EditorInterface.edit_resource(own)
	await frames(5)
	control("StyleValues/rail_flatten_strength").get_child(0).button_pressed = true
	equal(own.rail_flatten_strength, 1.0)
	control("StyleValues/rail_flatten_strength").get_child(0).button_pressed = false
	equal(own.rail_flatten_strength, null)
	session().use(null)
