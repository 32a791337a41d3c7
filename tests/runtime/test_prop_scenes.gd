extends "res://tests/case.gd"
## A scattered scene looks as it does when it is placed by hand, at each of its levels of detail.

const SPRUCE = "res://addons/belvedere/props/spruce.tscn"


func make_node(type, properties = {}, children = []):
	var node = configured(ClassDB.instantiate(type), properties)
	children.map(func(child): node.add_child(child, true))
	return node


func drawn(mesh, properties = {}):
	return make_node("MeshInstance3D", properties.merged({"mesh": mesh}))


func packed(top):
	top.find_children("*", "", true, false).map(func(node): node.owner = top)
	var scene = PackedScene.new()
	scene.pack(top)
	top.free()
	return scene


func scattered(scene, properties = {}, terrain = make_flat(65)):
	var item = configured(TerrainScatterItem.new(), {"scene": scene})
	var scatter = add_scatter(terrain, properties.merged({"items": [item], "yaw_degrees": 0.0}))
	equal(scatter.scatter(), OK)
	return scatter


func batches(scatter):
	return scatter.find_children("*", "MultiMeshInstance3D", true, false).filter(
		func(own): return own.is_visible_in_tree()
	)


func is_in_range(batch, distance):
	return (
		distance >= batch.visibility_range_begin
		and (batch.visibility_range_end == 0 or distance < batch.visibility_range_end)
	)


## The classes of the meshes that show when a batch is some metres away.
func shown_at(scatter, distance, shadows_only = false):
	var classes = {}
	for batch in batches(scatter).filter(is_in_range.bind(distance)):
		if (batch.cast_shadow == GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY) == shadows_only:
			classes[batch.multimesh.mesh.get_class()] = true
	return classes.keys()


## The world transform of each instance of a batch, and then its custom data if it has any.
func instances(batch):
	var buffer = batch.multimesh.buffer
	var stride = 20 if batch.multimesh.use_custom_data else 12
	var all = []
	for start in range(0, buffer.size(), stride):
		var column = func(at): return Vector3(buffer[start + at], buffer[start + at + 4], buffer[start + at + 8])
		var place = Transform3D(column.call(0), column.call(1), column.call(2), column.call(3))
		all.append([batch.global_transform * place, buffer.slice(start + 16, start + stride) if stride > 12 else []])
	return all


func test_materials_layers_shadows_and_visibility_are_the_scenes_own():
	var materials = range(4).map(func(_index): return StandardMaterial3D.new())
	var two_surfaces = ArrayMesh.new()
	for surface in 2:
		two_surfaces.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, BoxMesh.new().get_mesh_arrays())
		two_surfaces.surface_set_material(surface, materials[0])
	var tree_node = drawn(two_surfaces, {"layers": 6, "material_overlay": materials[2], "gi_mode": 0, "lod_bias": 2.0})
	tree_node.set_surface_override_material(1, materials[1])
	var hidden = make_node("Node3D", {"visible": false}, [drawn(SphereMesh.new()), make_node("OmniLight3D")])
	var sign_node = drawn(QuadMesh.new(), {"material_override": materials[3], "cast_shadow": 0})
	var scatter = scattered(packed(make_node("Node3D", {}, [tree_node, hidden, sign_node])))
	equal([shown_at(scatter, 5), codes(scatter)], [["ArrayMesh", "QuadMesh"], []])
	var first = batches(scatter)[0]
	equal([0, 1].map(first.multimesh.mesh.surface_get_material), materials.slice(0, 2))
	equal(
		[first.layers, first.material_overlay, first.gi_mode, first.lod_bias, first.cast_shadow],
		[6, materials[2], 0, 2.0, 1]
	)
	equal([batches(scatter)[1].material_override, batches(scatter)[1].cast_shadow], [materials[3], 0])
	equal(two_surfaces.surface_get_material(1), materials[0], "the user's mesh is never written to")


func test_a_roots_turn_and_scale_are_kept_when_scattered_promoted_and_adopted():
	var root_basis = Basis(Vector3.RIGHT, -PI / 2).scaled(Vector3.ONE * 0.01)
	var part = Transform3D(Basis.from_scale(Vector3(-1, 1, 1)), Vector3(100, 0, 50))
	var top = make_node(
		"Node3D", {"basis": root_basis, "position": Vector3(9, 9, 9)}, [drawn(BoxMesh.new(), {"transform": part})]
	)
	ResourceSaver.save(packed(top), "user://centimetres.tscn")
	var scatter = scattered(load("user://centimetres.tscn"))
	var by_hand = Transform3D(root_basis, scatter.get_placements()[0].origin) * part
	var is_drawn = func():
		var all = batches(scatter).reduce(func(so_far, batch): return so_far + instances(batch), [])
		return all.any(func(own): return own[0].is_equal_approx(by_hand))
	check(is_drawn.call() and batches(scatter)[0].basis.determinant() < 0)
	var node = scatter.promote(0)
	check(not is_drawn.call() and (node.transform * part).is_equal_approx(by_hand))
	stage.add_child(node)
	equal([scatter.adopt(node), scatter.scatter()], [OK, OK])
	check(is_drawn.call())


func test_one_level_shows_at_a_time_by_ranges_by_names_or_by_a_visibility_parent():
	var meshes = func(all):
		return [drawn(SphereMesh.new(), all[0]), drawn(PrismMesh.new(), all[1]), drawn(QuadMesh.new(), all[2])]
	var by_ranges = [
		{"visibility_range_end": 40.0},
		{"visibility_range_begin": 40.0, "visibility_range_end": 100.0},
		{"visibility_range_begin": 100.0}
	]
	var by_names = [{"name": "Tree_LOD0"}, {"name": "tree-lod_1"}, {"name": "LOD5 card"}]
	var by_parents = [
		{"visibility_parent": ^"../Mid"},
		{"name": "Mid", "visibility_parent": ^"../Far", "visibility_range_begin": 40.0},
		{"name": "Far", "visibility_range_begin": 100.0}
	]
	for properties in [by_ranges, by_names, by_parents]:
		var scatter = scattered(packed(make_node("Node3D", {}, meshes.call(properties))))
		var shown = [5, 39, 41, 99, 101, 900, 1500].map(func(distance): return shown_at(scatter, distance))
		equal(shown, [["SphereMesh"], ["SphereMesh"], ["PrismMesh"], ["PrismMesh"], ["QuadMesh"], ["QuadMesh"], []])
		scatter.items[0].shadow_level = 1
		scatter.shadow_distance = 70.0
		scatter.scatter()
		equal(
			[5, 60, 150].map(func(distance): return shown_at(scatter, distance, true)),
			[["PrismMesh"], ["PrismMesh"], []]
		)


func test_what_cannot_be_batched_is_named_and_the_rest_draws():
	var faults = {
		"Lamp (OmniLight3D)": [drawn(BoxMesh.new()), make_node("OmniLight3D", {"name": "Lamp"})],
		"CSGBox3D": [drawn(BoxMesh.new()), make_node("CSGBox3D")],
		"and 36 more": [drawn(BoxMesh.new())] + range(40).map(func(_index): return make_node("GPUParticles3D")),
		"without end": [drawn(BoxMesh.new()), make_node("TerrainScatter")],
		"no visible mesh": [],
	}
	for words in faults:
		var scatter = scattered(packed(make_node("Node3D", {}, faults[words])))
		check(words in message(scatter, "bad_prop"), message(scatter, "bad_prop"))
		equal(shown_at(scatter, 5), ["BoxMesh"] if faults[words] else [])
	check("no visible mesh" in message(scattered(PackedScene.new()), "bad_prop"))


func test_an_impostor_takes_over_is_saved_and_says_when_it_is_stale():
	var mesh = configured(CylinderMesh.new(), {"material": StandardMaterial3D.new(), "top_radius": 0.0})
	mesh.material.albedo_color = Color.RED
	var scatter = scattered(null)
	var item = configured(scatter.items[0], {"mesh": mesh})
	equal([item.bake_impostor(), ResourceSaver.save(item, "user://item.tres")], [OK, OK])
	scatter.items = [load_afresh("user://item.tres")]
	scatter.scatter()
	equal([shown_at(scatter, 119), shown_at(scatter, 121), codes(scatter)], [["CylinderMesh"], ["QuadMesh"], []])
	var picture = item.impostor.albedo_texture.get_image()
	equal(
		[picture.get_pixel(64, 110), picture.get_pixel(20, 20).a, picture.get_pixel(20, 115).a], [Color.RED, 0.0, 1.0]
	)
	scatter.items[0].mesh.height = 5.0
	scatter.scatter()
	check("Bake it again" in message(scatter, "bad_impostor") and shown_at(scatter, 5) == ["CylinderMesh"])
	scatter.items[0].impostor = TerrainImpostor.new()
	scatter.scatter()
	check("no pictures" in message(scatter, "bad_impostor") and shown_at(scatter, 500) == ["CylinderMesh"])


func test_an_impostor_that_cannot_be_baked_says_why_and_leaves_the_last():
	var item = configured(TerrainScatterItem.new(), {"impostor": TerrainImpostor.new()})
	var last = item.impostor
	expect_error("no mesh and no scene")
	equal(item.bake_impostor(), ERR_CANT_CREATE)
	item.mesh = configured(BoxMesh.new(), {"material": StandardMaterial3D.new()})
	item.mesh.material.albedo_texture = PlaceholderTexture2D.new()
	expect_error("has no pixels here")
	equal([item.bake_impostor(), item.impostor], [ERR_CANT_CREATE, last])


func test_fading_uses_copies_that_follow_the_users_material():
	var material = StandardMaterial3D.new()
	var scatter = scattered(
		packed(drawn(BoxMesh.new(), {"material_override": material})), {"fade": 0.2, "cast_shadow": 0}
	)
	var copy = batches(scatter)[0].material_override
	near(Vector2(copy.distance_fade_min_distance, copy.distance_fade_max_distance), Vector2(1000, 800))
	material.albedo_color = Color.RED
	await until(func(): return copy.albedo_color == Color.RED)
	equal([material.distance_fade_mode, copy.distance_fade_mode], [0, BaseMaterial3D.DISTANCE_FADE_PIXEL_DITHER])


func test_a_shader_gets_the_grounds_colour_and_a_random_value_and_follows_paint():
	var layers = configured(TerrainControlLayers.new(), {"textures": [TerrainTexture.new()]})
	var terrain = make_flat(65, {"control_layers": layers})
	var scatter = scattered(load("res://addons/belvedere/props/grass.tscn"), {"density": 0.3}, terrain)
	carve(terrain, TerrainControlPainter.MODE_TINT, 14.0, [Vector3(-9, 0, 5)], {"tint_color": Color(1, 0.4, 0.1)})
	var colors = terrain.get_color_map()
	var randoms = []
	var reddest = 1.0
	for own in batches(scatter).reduce(func(so_far, batch): return so_far + instances(batch), []):
		var ground = colors.get_pixel(roundi(own[0].origin.x) + 32, roundi(own[0].origin.z) + 32)
		near(own[1][2], ground.b, 0.16)
		reddest = min(reddest, own[1][2])
		randoms.append(own[1][3])
	check(reddest < 0.15 and randoms.min() < 0.02 and randoms.max() > 0.98)


func test_every_tree_is_drawn_once_in_every_frame_of_a_flight():
	var terrain = make_flat(1025)
	var camera = Camera3D.new()
	stage.add_child(camera)
	var scatter = scattered(load(SPRUCE), {"density": 0.02, "view_distance": 0.0, "cast_shadow": 0}, terrain)
	var far_count = func():
		var far = batches(scatter).filter(func(batch): return batch.visibility_range_end == 0)
		return far.reduce(func(sum, batch): return sum + batch.multimesh.instance_count, 0)
	var batch_counts = []
	for frame in 60:
		camera.position = Vector3(frame * 15 - 450, 10 + max(frame - 40, 0) * 150, 30)
		await frames(1)
		equal(far_count.call(), scatter.get_count())
		batch_counts.append(batches(scatter).size())
	await until(func(): return not scatter.is_scattering())
	check(batches(scatter).size() <= 4 and batch_counts.max() > 40, str(batch_counts))


func test_the_starter_props_have_no_problems_and_a_coarse_level():
	for file in DirAccess.get_files_at(SPRUCE.get_base_dir()):
		var scatter = scattered(load(SPRUCE.get_base_dir().path_join(file)), {"fade": 0.2})
		var triangles = func(distance):
			var shown = batches(scatter).filter(is_in_range.bind(distance))
			return shown.map(func(batch): return batch.multimesh.mesh.get_faces().size() / 3).max()
		check(triangles.call(1) <= 2500 and triangles.call(200) <= 320 and codes(scatter).is_empty(), file)
