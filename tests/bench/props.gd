extends RefCounted
## The benchmarks of props. `bench` is the script that runs them, with its yardstick and its reports.

const Forest = preload("forest.gd")
const Scene = preload("scene.gd")


static func _land(bench):
	var scene = Scene.new(bench.root)
	scene.terrain.cell_size = 2.0
	scene.terrain.generate()
	return scene


static func work(bench):
	for count in [100_000, 980_000]:
		var scene = _land(bench)
		var scatter = Forest.add(scene.terrain, count)
		var bodies = scatter.find_children("*", "StaticBody3D", true, false).size()
		scatter.seed += 1
		var whole = bench.median(1, scatter.scatter)
		print("%d trees with %d bodies are placed at once in %.0f ms" % [scatter.get_count(), bodies, whole])
		await _removals(bench, scatter)
		scatter.seed += 1
		await _frames(bench, "a background scatter", scatter.is_scattering)
		var fly = func():
			scene.camera.position.x += 3
			scene.camera.position.y = scene.terrain.get_height(scene.camera.position) + 20
			return scene.camera.position.x < 1500
		await _frames(bench, "a flight at 3 m a frame", fly)
		print("An idle frame: %.3f ms" % bench.median(101, scatter._tick))
		scene.terrain.free()


## The physics engine puts off some of a removal's work until it is next asked, so that is timed too.
static func _removals(bench, scatter):
	var ids = scatter.get_placement_ids()
	var space = scatter.get_world_3d().direct_space_state
	var calls = []
	var queries = []
	await bench.physics_frame
	for turn in 41:
		await bench.physics_frame
		var id = ids[turn * 7919 * 13 % ids.size()]
		var foot = scatter.get_placement(id).transform.origin
		calls.append(bench.median(1, scatter.remove_placement.bind(id)))
		var ray = PhysicsRayQueryParameters3D.create(foot + Vector3.UP * 30, foot)
		queries.append(calls[-1] + bench.median(1, space.intersect_ray.bind(ray)))
	[calls, queries].map(func(times): times.sort())
	bench.report_time("Remove one", calls[20], 0.003)
	bench.report_time("Remove one, and cast a ray there", queries[20], 0.003)


## Times whole frames, with the physics step, for as long as `goes_on` says. Fixed work shows how much of the
## longest is the machine's own.
static func _frames(bench, title, goes_on):
	var times = []
	var fixed = []
	var noise = FastNoiseLite.new()
	var sleep = OS.low_processor_usage_mode_sleep_usec
	OS.low_processor_usage_mode_sleep_usec = 1
	await bench.process_frame
	var start = Time.get_ticks_usec()
	while times.size() < 3 or goes_on.call():
		await bench.process_frame
		times.append((Time.get_ticks_usec() - start) / 1000.0)
		fixed.append(bench.median(1, noise.get_image.bind(160, 160)))
		start = Time.get_ticks_usec()
	OS.low_processor_usage_mode_sleep_usec = sleep
	times.sort()
	bench.report_time("Longest of %d frames of %s" % [times.size(), title], times[-1], 0.015)
	fixed.sort()
	var figures = [times[times.size() * 9 / 10], fixed[fixed.size() / 2], fixed[-1]]
	print("    Nine in ten took under %.1f ms. Fixed work of %.1f ms between them took up to %.1f" % figures)


## Needs a window. It counts what the renderer draws with the forest and without, shadows included, in the worst
## of four directions.
static func view(bench):
	var scene = _land(bench)
	var sun = DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-50, 30, 0)
	sun.shadow_enabled = true
	bench.root.add_child(sun)
	scene.camera.far = 10000
	var peak = Forest.peak(scene.terrain)
	for count in [300_000, 980_000]:
		var scatter = Forest.add(scene.terrain, count)
		var in_wood = scatter.get_placements()[count / 2].origin + Vector3(1, 2, 1)
		for place in [
			["30 m over the peak", peak + Vector3.UP * 30],
			["the peak", peak + Vector3.UP * 2],
			["inside a wood", in_wood]
		]:
			var most = Vector4i.ZERO
			for turn in 4:
				var way = Vector3.FORWARD.rotated(Vector3.UP, turn * TAU / 4) + Vector3.DOWN * 0.2
				scene.camera.look_at_from_position(place[1], place[1] + way)
				scene.terrain.generate()
				most = most.max(await _counts(bench, scatter, true) - await _counts(bench, scatter, false))
			var title = "%d trees from %s" % [scatter.get_count(), place[0]]
			bench.report(title, most.x + most.z, "triangles", 1_000_000)
			bench.report(title, most.y + most.w, "draws", 400)

		scatter.free()


## Returns the triangles and the draws of the view, and then those of its shadows.
static func _counts(bench, scatter, is_shown):
	scatter.visible = is_shown
	await bench.process_frame
	RenderingServer.force_draw()
	var counts = []
	for kind in [Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_TYPE_SHADOW]:
		for info in [Viewport.RENDER_INFO_PRIMITIVES_IN_FRAME, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME]:
			counts.append(bench.root.get_render_info(kind, info))
	return Vector4i(counts[0], counts[1], counts[2], counts[3])
