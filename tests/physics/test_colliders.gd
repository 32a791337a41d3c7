extends "res://tests/case.gd"


func ray(x, z, mask = 1):
	var query = PhysicsRayQueryParameters3D.create(Vector3(x, 200, z), Vector3(x, -50, z), mask)
	return stage.get_world_3d().direct_space_state.intersect_ray(query)


func ray_height(x, z):
	return ray(x, z).get("position", Vector3.INF).y


func bodies(terrain):
	return terrain.find_children("*", "StaticBody3D", true, false)


func test_mesh_query_and_collider_agree_on_a_checkerboard():
	var board = func(x, z): return 1.0 if int(round(x / 4) + round(z / 4)) % 2 == 0 else -1.0
	var terrain = make_shaped(Vector2i(17, 17), 4.0, board, {"collision_enabled": true})
	terrain.generate()
	var faces = terrain.build_mesh().generate_triangle_mesh()
	for i in 200:
		var at = Vector3(fmod(i * 7.31, 62) - 31, 9, fmod(i * 3.77, 62) - 31)
		near(ray_height(at.x, at.z), terrain.get_height(at), 0.01)
		near(terrain.raycast(at, Vector3.DOWN).position.y, terrain.get_height(at))
		if faces.has_method("intersect_ray"):
			near(faces.intersect_ray(at, Vector3.DOWN).position.y, terrain.get_height(at))


func test_a_plane_is_the_same_at_any_cell_size():
	for cell in [0.25, 0.3, 1.0, 4.0]:
		var side = int(44 / cell) | 1
		var terrain = make_shaped(Vector2i(side, side), cell, func(x, _z): return x * 0.1, {"collision_enabled": true})
		terrain.generate()
		near(height(terrain, 20, 1), 2.0)
		near(ray_height(20, 1), 2.0, 0.01)
		near(terrain.get_slope(Vector3(-7, 0, 3)), 5.71, 0.01)
		terrain.free()


func test_a_box_comes_to_rest_on_a_platform():
	var boxes = []
	for cell in [0.25, 0.3, 1.0, 4.0]:
		var terrain = make_terrain({"resolution": Vector2i(65, 65), "cell_size": cell, "collision_enabled": true})
		terrain.position.x = boxes.size() * 400
		add_station(terrain, terrain.position + Vector3(0, 20, 0))
		terrain.generate()
		var box = RigidBody3D.new()
		box.add_child(CollisionShape3D.new())
		box.get_child(0).shape = BoxShape3D.new()
		box.position = terrain.position + Vector3(0.3, 20.7, 0.2)
		stage.add_child(box)
		boxes.append(box)
	await until(func(): return boxes.all(func(box): return box.sleeping), "they come to rest")
	for box in boxes:
		near(box.position.y, 20.5, 0.04)


func test_every_ray_hits_on_odd_sizes_at_vertices_and_borders():
	for size in [Vector2i(21, 21), Vector2i(130, 67), Vector2i(2, 2), Vector2i(300, 3)]:
		var terrain = make_terrain({"resolution": size, "collision_enabled": true})
		terrain.generate()
		for z in size.y:
			for x in size.x:
				var at = terrain.sample_to_world(Vector2i(x, z))
				near(ray_height(at.x, at.z), at.y, 0.02, "%s at %d, %d" % [size, x, z])
		check(ray(size.x / 2.0 + 1, 0).is_empty())
		terrain.free()


func test_only_changed_colliders_are_rebuilt_and_none_is_stale():
	var terrain = make_flat(385, {"collision_enabled": true})
	var station = add_station(terrain, Vector3(-130, 5, -130))
	terrain.generate()
	var shapes = func(): return bodies(terrain).map(func(body): return body.get_child(0).shape)
	var before = shapes.call()
	station.position.y = 8
	terrain.generate()
	near(ray_height(-130, -130), 8.0, 0.01)
	equal(shapes.call().filter(func(shape): return not shape in before).size(), 1)
	station.position = Vector3(-64, 3, -64)
	terrain.generate_async()
	await terrain.generated
	for corner in [Vector2(-70, -70), Vector2(-60, -70), Vector2(-70, -60), Vector2(-60, -60)]:
		near(ray_height(corner.x, corner.y), 3.0, 0.01)
	near(ray_height(-130, -130), 0.0, 0.01)


func test_colliders_follow_named_bodies_and_take_the_physics_settings():
	var terrain = make_flat(1025, {"collision_enabled": true, "collision_radius": 20.0, "collision_layer": 4})
	var player = Node3D.new()
	player.position = Vector3(-400, 0, -400)
	stage.add_child(player)
	terrain.collision_body_paths = [terrain.get_path_to(player)]
	terrain.collision_material = PhysicsMaterial.new()
	terrain.generate()
	equal(
		[ray(-415, -385, 4).is_empty(), ray(-400, -400, 1).is_empty(), ray(400, 400, 4).is_empty()], [false, true, true]
	)
	equal(ray(-400, -400, 4).collider.physics_material_override, terrain.collision_material)
	player.position = Vector3(400, 0, 400)
	await until(func(): return not ray(400, 400, 4).is_empty())
	check(ray(-400, -400, 4).is_empty() and bodies(terrain).size() <= 4)
	terrain.collision_enabled = false
	await frames()
	equal(bodies(terrain), [])


func test_a_bake_stands_without_the_extension():
	var terrain = make_terrain({"resolution": Vector2i(200, 67), "collision_enabled": true})
	terrain.generate()
	var expected = height(terrain, 33.3, 10.2)
	var baked = terrain.bake()
	terrain.free()
	var packed = PackedScene.new()
	packed.pack(baked)
	baked.free()
	ResourceSaver.save(packed, "user://baked.tscn")
	var text = FileAccess.get_file_as_string("user://baked.tscn")
	check(not 'type="Terrain' in text and not "ext_resource" in text)
	var loaded = load("user://baked.tscn").instantiate()
	stage.add_child(loaded)
	near(ray_height(33.3, 10.2), expected, 0.02)
	var counts = loaded.find_children("Mesh*").map(func(node): return node.mesh.get_faces().size())
	equal(counts.reduce(func(sum, count): return sum + count), 199 * 66 * 6)
