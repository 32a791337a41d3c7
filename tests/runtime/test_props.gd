extends "res://tests/case.gd"
## Where props go, what a game can do with each, and their placing in the background.


func origins(scatter):
	return scatter.get_placements().map(func(placement): return placement.origin)


func drawn_count(scatter):
	var shown = scatter.find_children("*", "MultiMeshInstance3D", true, false).filter(
		func(own): return own.is_visible_in_tree()
	)
	return shown.reduce(func(sum, batch): return sum + batch.multimesh.instance_count, 0)


func reopened(terrain):
	terrain.get_children().map(func(child): child.owner = terrain)
	equal(TerrainStorage.save(TerrainStorage.pack(terrain), "user://felled.tscn"), OK)
	var copy = load_afresh("user://felled.tscn").instantiate()
	stage.add_child(copy)
	copy.generate()
	return copy


func test_ids_last_through_edits_and_a_removal_is_saved_and_restored():
	var terrain = make_terrain({"resolution": Vector2i(513, 513), "position": Vector3(40, 2, 0)})
	var scatter = add_scatter(terrain, {"name": "Trees"}, [{"map": "slope", "max_value": 25.0}])
	scatter.scatter()
	var node = configured(MeshInstance3D.new(), {"mesh": scatter.items[0].mesh, "position": Vector3(5, 70, 5)})
	equal([scatter.adopt(node), scatter.adopt(node), scatter.scatter()], [OK, OK, OK])
	node.free()
	var ids = scatter.get_placement_ids()
	var places = origins(scatter)
	var sorted = Array(ids).map(func(id): return int(JSON.parse_string(str(id))))
	sorted.sort()
	check(
		(
			sorted[0] >= 0
			and range(1, ids.size()).all(func(index): return sorted[index - 1] < sorted[index] and sorted[index] in ids)
		)
	)
	var felled = [sorted[7], sorted[900], sorted[-1]]
	equal(felled.map(scatter.remove_placement), [OK, OK, OK])
	equal([scatter.get_count(), drawn_count(scatter)], [ids.size() - 3, ids.size() - 3])
	equal([scatter.get_placement(felled[0]).removed, scatter.get_placement(ids[-1]).index], [true, ids.size() - 4])

	terrain.max_height = 40.0
	terrain.generate()
	var copy = reopened(terrain).get_node("Trees")
	equal([Array(copy.get_removed_placement_ids()), copy.get_placement_ids()], [felled, scatter.get_placement_ids()])
	equal(felled.map(copy.restore_placement), [OK, OK, OK])
	check(copy.get_count() > ids.size())
	for index in ids.size():
		near((copy.get_placement(ids[index]).transform.origin - places[index]) * Vector3(1, 0, 1), Vector3.ZERO)


func test_an_unknown_id_gets_a_message_and_changes_nothing():
	var scatter = add_scatter(make_flat())
	expect_error("nothing is placed")
	equal(scatter.remove_placement(5), ERR_UNCONFIGURED)
	scatter.scatter()
	var ids = scatter.get_placement_ids()
	for id in [-1, 0, 1 << 52, ids[0] + (1 << 60), ids[0] | 4095]:
		expect_error("no prop has that id")
		equal([scatter.remove_placement(id), scatter.get_placement(id)], [ERR_DOES_NOT_EXIST, {}])
	expect_error("has not been removed")
	equal(scatter.restore_placement(ids[0]), ERR_DOES_NOT_EXIST)
	equal([scatter.get_placement_ids(), scatter.hand_edits], [ids, {}])
	scatter.remove_placement(ids[0])
	expect_error("removed already")
	equal(scatter.remove_placement(ids[0]), ERR_DOES_NOT_EXIST)


func test_a_box_finds_just_the_props_in_it_on_a_turned_terrain():
	var terrain = make_terrain({"resolution": Vector2i(513, 513), "rotation_degrees": Vector3(0, 35, 0)})
	var scatter = add_scatter(terrain, {"density": 0.05})
	scatter.scatter()
	var box = AABB(Vector3(-130, 25, -20), Vector3(200, 12, 90))
	var places = origins(scatter)
	var ids = scatter.get_placement_ids()
	var inside = (
		range(ids.size()).filter(func(index): return box.has_point(places[index])).map(func(index): return ids[index])
	)
	check(inside.size() > 100 and Array(scatter.find_placements_in(box)) == inside)


func test_a_removal_touches_no_other_node_and_many_are_undone_at_once():
	var scatter = add_scatter(make_flat(1025), {"collision_enabled": true})
	scatter.scatter()
	var nodes = scatter.find_children("*", "", true, false)
	var ids = scatter.get_placement_ids()
	for id in ids.slice(0, 500):
		scatter.remove_placement(id)
	scatter.promote(0).free()
	await frames()
	equal([scatter.find_children("*", "", true, false), drawn_count(scatter)], [nodes, ids.size() - 501])
	scatter.hand_edits = {}
	equal(scatter.get_placement_ids(), ids)
	await until(func(): return not scatter.is_scattering())
	equal(drawn_count(scatter), ids.size())


func test_props_are_placed_in_the_background_and_a_reader_never_sees_half_of_them():
	var terrain = make_flat(2049)
	var expected = add_scatter(terrain, {"density": 0.04, "items": []})
	expected.scatter()
	var scatter = add_scatter(terrain, {"density": 0.04, "seed": 5})
	var signals = []
	scatter.scattered.connect(func(): signals.append(drawn_count(scatter)))
	await frames(2)
	check(scatter.is_scattering() and signals.is_empty())
	scatter.seed = 0
	await until(func(): return signals.size() > 0)
	equal([signals, scatter.is_scattering()], [[expected.get_count()], false])
	terrain.min_height = 3.0
	terrain.generate_async()
	await terrain.generated
	check(scatter.is_scattering())
	check(scatter.get_placements() == expected.get_placements() and origins(scatter)[-1].y == height(terrain, 0, 0))


func test_props_move_with_their_terrain_at_once_wherever_their_scatter_is():
	var level = Node3D.new()
	stage.add_child(level)
	var terrain = make_terrain({}, level)
	var scatters = [add_scatter(terrain), add_scatter(level, {"terrain": terrain, "scale": Vector3(2, 3, 2)})]
	scatters.map(func(scatter): scatter.scatter())
	await frames()
	for moved in [level, terrain, scatters[0], scatters[1]]:
		moved.position.x -= 1024
		moved.rotation.y += 0.5
		for scatter in scatters:
			var batch = scatter.find_children("*", "MultiMeshInstance3D", true, false)[0]
			near(terrain.to_local(batch.to_global(Vector3(9, 9, 9))), Vector3(9, 9, 9), 0.002)


func test_clumps_follow_the_noise_and_their_edges_are_smaller():
	var terrain = make_flat(513)
	var scatter = add_scatter(terrain, {"density": 0.05, "clumping": 1.0, "clump_size": 70.0, "edge_scale": 0.5})
	scatter.scatter()
	var noise = terrain.sample_map("noise:70", origins(scatter))
	var placements = scatter.get_placements()
	for index in placements.size():
		near(placements[index].basis.get_scale().x, remap(min(noise[index], 0.57), 0.43, 0.57, 0.5, 1.0), 0.001)
	near(scatter.get_count() / (0.05 * 512 * 512), 0.5, 0.12)


func test_trees_shrink_toward_the_tree_line():
	var terrain = make_shaped(Vector2i(129, 129), 1.0, func(x, _z): return x + 64)
	var rule = configured(TerrainScatterRule.new(), {"map": "height", "max_value": 40.0, "feather": 50.0})
	var scatter = add_scatter(terrain, {"size_rules": [rule], "least_size": 0.25})
	scatter.scatter()
	for placement in scatter.get_placements():
		near(placement.basis.get_scale().y, remap(clamp(placement.origin.y, 40, 90), 40, 90, 1.0, 0.25))


func test_a_scatter_keeps_clear_of_another_and_follows_it():
	var terrain = make_flat(257)
	var trees = add_scatter(terrain, {"name": "Trees", "density": 0.004})
	var bushes = add_scatter(terrain, {"name": "Bushes", "density": 0.02, "avoid_distance": 7.0, "seed": 1})
	bushes.scatter()
	var everywhere = origins(bushes)
	bushes.avoid_paths = [^"../Trees"]
	for own_seed in [0, 9]:
		trees.seed = own_seed
		[bushes, trees].map(func(scatter): scatter.scatter())
		var trunks = origins(trees)
		var is_clear = func(place): return trunks.all(func(trunk): return trunk.distance_to(place) > 7.0)
		check(origins(bushes) == everywhere.filter(is_clear) and bushes.get_count() < everywhere.size() * 0.7)
	trees.avoid_paths = [^"../Trees", ^"../Nothing", ^"../Bushes"]
	equal([trees.scatter(), bushes.scatter(), codes(trees)], [OK, OK, ["bad_setting", "missing_node"]])
