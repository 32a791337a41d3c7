extends "res://tests/case.gd"


func cast(from, to):
	return stage.get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


func shapes(terrain):
	return terrain.find_children("*", "CollisionShape3D", true, false).map(func(holder): return holder.shape)


func test_a_ball_rolls_through_a_tunnel_from_end_to_end():
	var terrain = make_tunnel({"collision_enabled": true})
	terrain.get_node(terrain.rail_paths[0]).curve = make_curve([Vector3(-62, 4, -2), Vector3(62, -4, 2)])
	terrain.generate()
	var ball = configured(RigidBody3D.new(), {"position": Vector3(-40, 3.7, -1.29), "can_sleep": false})
	ball.add_child(configured(CollisionShape3D.new(), {"shape": configured(SphereShape3D.new(), {"radius": 1.0})}))
	stage.add_child(ball)
	var worst = 0.0
	# The usual step, twenty times as often.
	configured(Engine, {"physics_ticks_per_second": 1200, "time_scale": 20.0})
	for step in 6000:
		await tree.physics_frame
		var above = ball.position.y - terrain.get_nearest_rail(ball.position).point.y
		worst = max(worst, abs(above - 1.0) if ball.position.x > -39 else 0.0)
		if ball.position.x > 40:
			break
	configured(Engine, {"physics_ticks_per_second": 60, "time_scale": 1.0})
	check(ball.position.x > 40, "it stopped at %s" % ball.position)
	check(worst < 0.05, "it left the floor by %s m" % worst)


func test_mesh_query_and_collider_agree_about_a_hole_across_a_border():
	var terrain = make_terrain({"resolution": Vector2i(257, 257), "collision_enabled": true})
	carve(terrain, TerrainControlPainter.MODE_HOLE, 3.0, [Vector3(-3, 0, -1), Vector3(4, 0, 2)])
	var faces = terrain.build_mesh(Rect2i(110, 110, 40, 40)).generate_triangle_mesh()
	var missing = 0
	for i in 900:
		var at = Vector3(fmod(i * 0.7313, 18) - 9.01, 100, fmod(i * 0.3779, 14) - 7.003)
		var is_hole = is_nan(terrain.get_height(at))
		equal(cast(at, at + Vector3.DOWN * 200).is_empty(), is_hole, "the collider at %s" % at)
		equal([is_nan(under(terrain, at)), is_nan(terrain.sample_map("height", [at])[0])], [is_hole, is_hole])
		if faces.has_method("intersect_ray"):
			equal(faces.intersect_ray(at, Vector3.DOWN).is_empty(), is_hole)
		missing += int(is_hole)
	check(missing > 200 and missing < 500)


func test_the_collider_is_the_cave_that_raycast_sees():
	var terrain = make_terrain({"collision_enabled": true, "cell_size": 0.5, "max_height": 20.0})
	terrain.transform = Transform3D(Basis(Vector3.UP, 0.7), Vector3(40, 5, 0))
	terrain.generate()
	var mouth = terrain.sample_to_world(Vector2i(64, 64))
	carve(terrain, TerrainControlPainter.MODE_DIG, 3.0, [mouth, mouth + Vector3(9, -8, 0)])
	carve(terrain, TerrainControlPainter.MODE_CAVE_FILL, 1.5, [mouth + Vector3(-5, 0, 0), mouth + Vector3(0, 5, 0)])
	for i in 200:
		var from = mouth + Vector3(9, -8, 0) * (i % 5) / 4
		var way = Vector3.FORWARD.rotated(Vector3.RIGHT, i * 0.31).rotated(Vector3.UP, i * 1.7)
		var seen = terrain.raycast(from, way)
		if seen and seen.normal.dot(way) < -0.3:
			near(cast(from, from + way * 200).get("position", Vector3.INF), seen.position, 0.03)
	check(checks > 120)


func test_a_dab_remakes_only_the_colliders_that_it_changes():
	var terrain = make_flat(257, {"collision_enabled": true, "min_height": 40.0})
	carve(terrain, TerrainControlPainter.MODE_DIG, 4.0, [Vector3(-112, 16, 16), Vector3(112, 16, 16)])
	var before = shapes(terrain)
	equal(before.size(), 4 + 8)
	var stroke = carve(terrain, TerrainControlPainter.MODE_DIG, 4.0, [Vector3(16, 19, 16)])
	equal(shapes(terrain).filter(func(shape): return shape not in before).size(), 1)
	stroke.undo()
	terrain.edit_layers[0].visible = false
	terrain.generate()
	equal(shapes(terrain).size(), 4)


func test_the_ground_is_in_some_collider_on_every_frame_of_an_undo():
	var terrain = make_flat(513, {"collision_enabled": true, "auto_regenerate": true})
	var stroke = carve(terrain, TerrainControlPainter.MODE_DIG, 5.0, [Vector3(-240, 0, 60), Vector3(240, 0, 60)])
	var is_solid = func(x): return not cast(Vector3(x + 0.3, 5, 60.2), Vector3(x + 0.3, -9, 60.2)).is_empty()
	for step in [stroke.undo, stroke.redo]:
		step.call()
		terrain.generate_async()
		while terrain.is_generating():
			await frames(1)
			check(range(-230, 230, 20).all(is_solid))


func test_a_terrain_that_is_all_hole_has_no_collider_and_gets_it_back():
	var terrain = make_flat(33, {"collision_enabled": true})
	terrain.generate()
	var stroke = carve(terrain, TerrainControlPainter.MODE_HOLE, 40.0, [Vector3.ZERO])
	equal([shapes(terrain), terrain.get_chunks(), terrain.build_mesh().get_surface_count()], [[], [], 0])
	stroke.undo()
	terrain.generate()
	check(cast(Vector3.UP, Vector3.DOWN))


func test_colliders_around_a_body_and_a_bake_have_the_tunnel():
	var near_to = Node3D.new()
	stage.add_child(near_to)
	var terrain = make_tunnel({"collision_enabled": true, "collision_body_paths": [near_to.get_path()]})
	near(cast(Vector3(0.2, 2, 0.3), Vector3(0.2, -9, 0.3)).position.y, 0.0, 0.01)
	var baked = terrain.bake(2)
	terrain.free()
	stage.add_child(baked)
	await tree.physics_frame
	near(cast(Vector3(0.2, 2, 0.3), Vector3(0.2, 20, 0.3)).position.y, 7.0, 0.1)
	check(cast(Vector3(-60, 2, 0), Vector3(60, 2, 0)).is_empty())
