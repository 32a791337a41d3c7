extends RefCounted
## What a game waits for: colliders, a level that enters the tree, and navigation.

const Forest = preload("forest.gd")
const Scene = preload("scene.gd")


static func since(start):
	return (Time.get_ticks_usec() - start) / 1000.0


## Returns the milliseconds that the main thread works in each frame, until `is_done` says so.
static func frames_until(bench, is_done):
	var times = []
	OS.low_processor_usage_mode_sleep_usec = 0
	while times.size() < 5 or not is_done.call():
		var start = Time.get_ticks_usec()
		await bench.process_frame
		times.append(since(start))
		OS.delay_msec(4)
	return times


static func colliders(bench):
	var scene = Scene.new(bench.root)
	var terrain = scene.terrain
	terrain.collision_enabled = true
	var ready = []
	var whole = []
	for run in 5:
		terrain.seed += 1
		var start = Time.get_ticks_usec()
		terrain.generate_async()
		await terrain.ground_ready
		ready.append(since(start))
		await terrain.generated
		whole.append(since(start))
	ready.sort()
	bench.report_time("A background build, until the viewer can stand", ready[2], 0.7)
	print("    All colliders are there after %.0f ms" % whole.min())
	# The terrain cannot be freed while its signal is being emitted.
	await bench.process_frame
	terrain.free()
	for plan in [[false, 0], [true, 0], [true, 100000]]:
		await _enter(bench, plan[0], plan[1])


static func _enter(bench, is_threaded, tree_count):
	var level = Node3D.new()
	var terrain = Scene.new(level).terrain
	terrain.collision_enabled = true
	terrain.generate_on_ready = true
	terrain.viewer_paths = [terrain.get_path_to(terrain.find_children("*", "Camera3D", false, false)[0])]
	var forest = Forest.add(terrain, tree_count) if tree_count else null
	var build = func():
		terrain.generate()
		if forest:
			forest.collision_enabled = true
			forest.scatter()
	if is_threaded:
		var thread = Thread.new()
		thread.start(build)
		await frames_until(bench, func(): return not thread.is_alive())
		thread.wait_to_finish()
	else:
		build.call()
	await frames_until(bench, func(): return true)
	var entering = bench.median(1, bench.root.add_child.bind(level))
	var times = await frames_until(bench, func(): return not terrain.is_generating())
	times[0] += entering
	var title = "Enter the tree, built on %s, %d trees" % ["a thread" if is_threaded else "the main thread", tree_count]
	print("%s: longest frame %.1f ms, %.3f Y" % [title, times.max(), times.max() / bench.yardstick])
	level.free()


static func navigation(bench):
	for side in [1025, 2049, 4097]:
		var scene = Scene.new(bench.root, side)
		scene.terrain.generate()
		var node = TerrainNavigation.new()
		scene.terrain.add_child(node)
		var time = bench.median(1, node.bake)
		var count = node.get_regions().reduce(func(sum, own): return sum + own.navigation_mesh.get_polygon_count(), 0)
		print("Navigation of %d²: %.0f ms, %.1f Y, %d polygons" % [side, time, time / bench.yardstick, count])
		await bench.create_timer(3.0).timeout
		var drag = func():
			scene.drag_station()
			node.bake()
		time = bench.median(5, drag)
		print("    after a station drag: %.0f ms, %.2f Y" % [time, time / bench.yardstick])
		scene.terrain.free()
