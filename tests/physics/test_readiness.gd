extends "res://tests/case.gd"
## Colliders come first where they are needed first.

const LARGE = {"resolution": Vector2i(1025, 1025), "collision_enabled": true}
const CORNER = Vector3(-470, 0, -470)
const FAR_CORNER = Vector3(470, 0, 470)


func is_solid(place):
	var ray = PhysicsRayQueryParameters3D.create(place + Vector3.UP * 500, place + Vector3.DOWN * 500, 1)
	return not stage.get_world_3d().direct_space_state.intersect_ray(ray).is_empty()


func add_camera(place):
	var camera = configured(Camera3D.new(), {"position": place})
	stage.add_child(camera)
	camera.make_current()


func test_the_ground_under_a_viewer_is_ready_long_before_the_rest():
	var terrain = make_terrain(LARGE)
	add_camera(CORNER)
	var seen = []
	terrain.ground_ready.connect(func(): seen.append([CORNER, Vector3.ZERO].map(terrain.has_collision_at)))
	terrain.generated.connect(func(_changed): seen.append([CORNER, Vector3.ZERO].map(terrain.has_collision_at)))
	equal(terrain.has_collision_at(CORNER), false)
	for build in 2:
		seen.clear()
		terrain.seed += 1
		terrain.generate_async()
		await settled(terrain)
		equal(seen, [[true, false], [true, true]])
	equal(terrain.has_collision_at(Vector3(600, 0, 0)), false)


func test_a_level_built_on_a_thread_is_solid_under_its_bodies_from_its_first_physics_frame():
	for builds_on_ready in [true, false]:
		var level = Node3D.new()
		var terrain = make_terrain(LARGE.merged({"generate_on_ready": builds_on_ready}), level)
		var thread = Thread.new()
		thread.start(terrain.generate)
		await until(func(): return not thread.is_alive())
		equal(thread.wait_to_finish(), OK)
		var signals = []
		terrain.ground_ready.connect(func(): signals.append("ground_ready"))
		terrain.generated.connect(func(_changed): signals.append("generated"))
		add_camera(CORNER)
		level.add_child(configured(CharacterBody3D.new(), {"position": FAR_CORNER + Vector3.UP * 200}))
		stage.add_child(level)
		await tree.physics_frame
		equal([CORNER, FAR_CORNER, Vector3.ZERO].map(terrain.has_collision_at), [true, true, false])
		equal([is_solid(CORNER), is_solid(FAR_CORNER), signals], [true, true, ["ground_ready"]])
		await until(func(): return terrain.has_collision_at(Vector3.ZERO) and not terrain.is_generating())
		equal(signals, ["ground_ready", "generated"] if builds_on_ready else ["ground_ready"])
		level.free()


func test_a_level_built_on_the_main_thread_is_solid_everywhere_as_it_enters():
	var level = Node3D.new()
	var terrain = make_terrain(LARGE.merged({"generate_on_ready": true}), level)
	terrain.generate()
	equal(is_solid(CORNER), false)
	stage.add_child(level)
	await tree.physics_frame
	equal([is_solid(CORNER), is_solid(FAR_CORNER), terrain.is_generating()], [true, true, false])
