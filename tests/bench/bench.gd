extends SceneTree
## Measures the part that is named after `--`, as ratios to Y: the time that Godot's own noise takes.
## Each `run_` script extends this with some parts.

const Scene = preload("scene.gd")

var yardstick


func _initialize():
	await process_frame
	yardstick = measure_yardstick()
	print("Y is %.0f ms on %d cores" % [yardstick, OS.get_processor_count()])
	await call("_" + OS.get_cmdline_user_args()[0])
	var after = measure_yardstick()
	print("Y is now %.0f ms. By the faster Y, each figure is %.2f times as large." % [after, max(yardstick / after, 1)])
	quit()


func measure_yardstick():
	var noise = FastNoiseLite.new()
	noise.noise_type = FastNoiseLite.TYPE_PERLIN
	noise.fractal_octaves = 6
	noise.frequency = 1.0 / 512
	return range(7).map(func(_run): return median(1, noise.get_image.bind(2049, 2049, false, false, false))).min()


func median(runs, work):
	var times = []
	for run in runs:
		var start = Time.get_ticks_usec()
		work.call()
		times.append((Time.get_ticks_usec() - start) / 1000.0)
	times.sort()
	return times[runs / 2]


func report(title, value, unit, target, at_least = false):
	var met = value >= target if at_least else value <= target
	var aim = "%s %s" % ["at least" if at_least else "at most", target]
	print("%-52s%10s %-9s %s %s" % [title, String.num(value, 4), unit, aim, "" if met else "MISSED"])


func report_time(title, milliseconds, target):
	report("%s (%.1f ms)" % [title, milliseconds], milliseconds / yardstick, "Y", target)


func print_stages(terrain):
	var timings = terrain.get_timings()
	print("    ", ", ".join(timings.keys().map(func(stage): return "%s %.1f" % [stage, timings[stage]])))


## Returns work that makes one more dab along a stroke, and the build after it.
func _dabs_on(terrain, mode):
	var painter = TerrainControlPainter.new()
	terrain.add_child(painter)
	painter.mode = mode
	painter.biome_id = 3
	painter.brush_size = 32.0
	painter.begin_stroke()
	var count = [0]
	return func():
		count[0] += 1
		painter.stroke_to(Vector3(count[0] * 20 - 900, 0, -400))
		terrain.generate()


## The median of how much longer the second of two pieces of work takes than the first.
func _added(works, turns):
	var added = range(turns).map(func(_turn): return median(1, works[1]) - median(1, works[0]))
	added.sort()
	return added[turns / 2]


## Each dab is a stroke of its own on fresh ground, along a spiral around the camera.
func _dab(terrain, mode, radius, spread = 60.0):
	var painter = TerrainControlPainter.new()
	terrain.add_child(painter)
	painter.mode = mode
	painter.brush_size = radius
	var count = [0]
	var dab = func():
		count[0] += 1
		painter.biome_id = count[0] % 4
		painter.begin_stroke()
		var at = Vector3(sqrt(count[0]) * spread, 0, 0).rotated(Vector3.UP, count[0] * 2.4)
		painter.stroke_to(at + Vector3.UP * terrain.get_height(at))
		painter.end_stroke()
		terrain.generate()
	return median(41, dab)


## The longest frame until `done` says so. Nothing else runs in them, so their time is the terrain's.
func _longest_frame(each_frame, done):
	var times = []
	var start = [0]
	var stop = func(): times.append((Time.get_ticks_usec() - start[0]) / 1000.0)
	while not done.call(times.size()):
		each_frame.call(times.size())
		await physics_frame
		start[0] = Time.get_ticks_usec()
		process_frame.connect(stop, CONNECT_ONE_SHOT | CONNECT_DEFERRED)
		await process_frame
		await create_timer(0).timeout
	return times.max()


func _resident_bytes():
	var status = FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line = status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() * 1024
	return NAN
