extends "res://tests/styled_case.gd"
## Bodies cross from one collider to the next, and must not feel it.

const LANES = 6
## The most that a body may rise or sink, in metres.
const FELT = 0.02


## Sends bodies along X over ground that `floor_at` gives the height of. Returns how far any strays from resting on it.
func cross(shape, start, speed, metres, floor_at, gap = 3.0, lanes = LANES):
	if shape is CapsuleShape3D:
		return await run_across(shape, start, metres, floor_at)
	var grade = floor_at.call(start.x + 1) - floor_at.call(start.x)
	var along = Vector3(1, grade, 0).normalized()
	var rest = 0.5 / along.x
	var bodies = []
	for lane in lanes:
		var body = RigidBody3D.new()
		body.add_child(configured(CollisionShape3D.new(), {"shape": shape}))
		configured(body, {"linear_damp_mode": RigidBody3D.DAMP_MODE_REPLACE, "can_sleep": false, "collision_layer": 2})
		body.physics_material_override = configured(PhysicsMaterial.new(), {"friction": float(shape is SphereShape3D)})
		var x = start.x - lane * 0.057
		body.position = Vector3(x, floor_at.call(x) + rest, start.z + lane * gap)
		body.rotation.z = atan(grade)
		configured(body, {"axis_lock_linear_z": true, "axis_lock_angular_y": true})
		stage.add_child(body)
		bodies.append(body)
	# The same steps of 1/60 s, sooner.
	Engine.physics_ticks_per_second = 1200
	Engine.time_scale = 20
	for step in 15:
		await tree.physics_frame
	# A road is cambered, so a body rests a little high on it.
	rest = bodies[0].position.y - floor_at.call(bodies[0].position.x)
	near(rest, 0.5 / along.x, FELT)
	for body in bodies:
		body.linear_velocity = along * speed
		body.angular_velocity = Vector3(0, 0, -speed / 0.5 if shape is SphereShape3D else 0.0)
	var worst = 0.0
	for step in int(metres / speed * 60):
		await tree.physics_frame
		for body in bodies:
			worst = max(worst, abs(body.position.y - rest - floor_at.call(body.position.x)))
	Engine.time_scale = 1
	Engine.physics_ticks_per_second = 60
	check(bodies.all(func(body): return body.position.x > start.x + metres * 0.7), "a body was stopped")
	bodies.map(func(body): body.free())
	return worst


## GodotPhysics throws a rigid body up at the edges inside one heightfield too, so there only a character is tried.
func shapes():
	var is_jolt = ProjectSettings.get_setting("physics/3d/physics_engine") == "Jolt Physics"
	return [CapsuleShape3D.new()] + ([SphereShape3D.new(), BoxShape3D.new()] if is_jolt else [])


## Like `cross`, for a character that runs at 8 m/s.
func run_across(shape, start, metres, floor_at):
	var body = configured(CharacterBody3D.new(), {"floor_constant_speed": true})
	body.add_child(configured(CollisionShape3D.new(), {"shape": shape}))
	body.position = Vector3(start.x, floor_at.call(start.x) + 1.05, start.z)
	stage.add_child(body)
	await tree.physics_frame
	var heights = []
	var steps = int(metres / 8.0 * 60)
	for step in steps + 20:
		body.velocity = Vector3(0.0 if step < 20 else 8.0, 0.0 if body.is_on_floor() else -1.0, 0)
		body.move_and_slide()
		heights.append(body.position.y - floor_at.call(body.position.x))
	check(body.position.x > start.x + metres * 0.9, "the character was held up")
	body.free()
	return heights.slice(20).max() - heights.slice(20).min()


func test_no_border_of_level_ground_is_felt_at_any_cell_size():
	for cell in [0.5, 1.0, 2.0, 5.0]:
		var terrain = make_flat(257, {"cell_size": cell, "collision_enabled": true})
		terrain.generate()
		for shape in shapes():
			for speed in [10.0, 30.0]:
				# One lane runs along the other border, and through the corner of four.
				var felt = await cross(shape, Vector3(-15, 0, -6), speed, 30, func(_x): return 0.0)
				near(felt, 0, FELT, "%s at %d m/s, cells of %s m" % [shape.get_class(), speed, cell])
		terrain.free()


func test_no_border_of_a_slope_is_felt():
	var terrain = make_shaped(Vector2i(257, 257), 1.0, func(x, _z): return -0.2 * x, {"collision_enabled": true})
	terrain.generate()
	for shape in shapes():
		near(await cross(shape, Vector3(-15, 0, -6), 20.0, 30, func(x): return -0.2 * x), 0, FELT, shape.get_class())


func test_no_border_is_felt_on_the_way_through_a_tunnel():
	make_tunnel({"collision_enabled": true})
	for shape in shapes():
		var felt = await cross(shape, Vector3(-55, 0, -0.6), 20.0, 110, func(_x): return 0.0, 0.2)
		near(felt, 0, FELT, shape.get_class())


func test_no_border_is_felt_along_a_road_over_a_bridge_and_through_a_tunnel():
	var terrain = make_crossing("road", {"collision_enabled": true})
	await tree.physics_frame
	var ray = PhysicsRayQueryParameters3D.create(Vector3(-90, 2, 1), Vector3(-90, -2, 1))
	var deck = terrain.get_world_3d().direct_space_state.intersect_ray(ray).position.y
	for shape in shapes():
		var felt = await cross(shape, Vector3(-180, 0, 1), 20.0, 350, func(_x): return deck, 0.01)
		near(felt, 0, FELT, shape.get_class())


func test_rays_meet_the_true_ground_beside_borders_and_holes():
	var hills = func(x, z): return 4 * sin(x / 11.0) + 3 * cos(z / 7.0)
	var terrain = make_shaped(Vector2i(300, 200), 1.0, hills, {"collision_enabled": true})
	terrain.generate()
	# This takes out the first sample of two heightfields.
	carve(terrain, TerrainControlPainter.MODE_HOLE, 3.0, [Vector3(-149.5, 0, -99.5)])
	carve(terrain, TerrainControlPainter.MODE_HOLE, 3.0, [Vector3(-25.5, 0, -99.5)])
	await tree.physics_frame
	var worst = 0.0
	for step in 3000:
		var place = Vector3(-149.2 + fmod(step * 0.7371, 298), 30, -90.3 + fmod(step * 1.3173, 189))
		var ray = PhysicsRayQueryParameters3D.create(place, place + Vector3.DOWN * 60)
		var hit = terrain.get_world_3d().direct_space_state.intersect_ray(ray)
		worst = max(worst, abs(hit.position.y - terrain.get_height(place)) if hit else INF)
	near(worst, 0, 0.01)
