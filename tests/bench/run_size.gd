extends "bench.gd"
## Frames, large terrains and the soak.


func _frames():
	for side in [513, 1025, 2049, 4097]:
		var scene = Scene.new(root, side)
		scene.terrain.generate()
		_triangles(scene)
		scene.terrain.free()
	var scene = Scene.new(root)
	var terrain = scene.terrain
	terrain.auto_regenerate = true
	terrain.generate()
	var fly = func(frame):
		var at = Vector3(frame * 3.0 - 900, 0, sin(frame * 0.01) * 400)
		scene.camera.position = at + Vector3.UP * (terrain.get_height(at) + 10)
	report_time("Longest frame, fly-through", await _longest_frame(fly, func(n): return n >= 600), 0.015)
	for collision in [false, true]:
		terrain.collision_enabled = collision
		var longest = []
		for run in 5:
			terrain.seed += 1
			var is_done = func(n): return n > 2 and not terrain.is_generating()
			longest.append(await _longest_frame(func(_n): pass, is_done))
		report_time(
			"Longest frame, background build%s" % [" with collision" if collision else ""], longest.max(), 0.015
		)


## The most in any of many views from eye level, in a 16:9 window with no far plane to speak of.
func _triangles(scene):
	var terrain = scene.terrain
	var most = 0
	root.size = Vector2i(1920, 1080)
	scene.camera.far = 40000
	for place in [Vector3.ZERO, Vector3(0.02, 0, 0.031), Vector3(-0.13, 0, 0.07), Vector3(0.3, 0, -0.36)]:
		var at = place * terrain.get_extent().x
		scene.camera.position = at + Vector3.UP * (terrain.get_height(at) + 1.7)
		terrain.generate()
		for turn in 16:
			scene.camera.rotation.y = turn * TAU / 16
			var planes = scene.camera.get_frustum()
			var count = 0
			for chunk in terrain.get_chunks():
				var box = chunk.get_aabb()
				if not planes.any(func(plane): return plane.is_point_over(box.get_support(-plane.normal))):
					count += chunk.mesh.surface_get_array_index_len(0) / 3
			most = max(most, count)
	report("Triangles in view at %d²" % terrain.resolution.x, most, "", 250000)
	scene.camera.position = Vector3(0, 150, 0)
	terrain.generate()


func _large():
	var before = _resident_bytes()
	var large = Scene.new(root, 8193)
	large.terrain.generate()
	var per_sample = func(): return (_resident_bytes() - before) / (8193.0 * 8193.0)
	report("Resident memory at 8193²", per_sample.call(), "B/sample", 12)
	var builds = [median(3, large.build)]
	print_stages(large.terrain)
	await create_timer(2.0).timeout
	report("The same after three more builds", per_sample.call(), "B/sample", 12)
	_triangles(large)
	var small = Scene.new(root)
	builds.append(median(11, small.build))
	# The same ground around the station, and turn about, so that the machine's drift cancels.
	small.terrain.seed = large.terrain.seed
	var times = [[], []]
	for turn in 20:
		times[0].append(median(5, large.drag_station))
		times[1].append(median(5, small.drag_station))
	times.map(func(own): own.sort())
	var drags = times.map(func(own): return own[10])
	report("Whole build, 8193² to 2049² (%.0f ms to %.0f)" % builds, builds[0] / builds[1], "times", 20)
	report("Drag, 8193² to 2049² (%.1f ms to %.1f)" % drags, drags[0] / drags[1], "times", 1.5)


func _largest():
	var scene = Scene.new(root, 16384)
	var times = [median(1, scene.build), median(21, scene.drag_station)]
	times.append(_dab(scene.terrain, TerrainControlPainter.MODE_BIOME, 32.0))
	print("16384²: first build %.0f ms, drag %.1f ms, paint dab %.1f ms" % times)
	print("16384²: %.1f bytes a sample resident" % (_resident_bytes() / (16384.0 * 16384.0)))
	_triangles(scene)


## The level itself grows for the first few thousand steps, until every part of it has been painted and dug.
## A level grows as it is painted and dug, which would hide a leak. So each of ten is freed before measuring.
func _soak():
	var sizes = []
	for part in 10:
		var soak = load("res://tests/soak.gd").new(self, root)
		soak.random.seed = part + 1
		await soak.run(1000)
		var results = soak.both_results()
		soak.equal(results[0], results[1], "at the end")
		soak.failures.slice(0, 5).map(push_error)
		var checks = "%d checks, %d failed" % [soak.checks, soak.failures.size()]
		soak.terrain.free()
		soak = null
		await create_timer(0.2).timeout
		sizes.append(_resident_bytes() / 1e6)
		var objects = Performance.get_monitor(Performance.OBJECT_COUNT)
		print("%d steps: %.1f MB resident, %d objects; %s" % [part * 1000 + 1000, sizes[-1], objects, checks])
	report("Memory after 10,000 steps to that after 1,000", sizes[9] / sizes[0], "times", 1.05)
