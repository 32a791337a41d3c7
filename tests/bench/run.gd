extends SceneTree
## Measures one part of the benchmarks, as ratios to Y: the time that Godot's own noise takes.

const Network = preload("network.gd")
const Play = preload("play.gd")
const Props = preload("props.gd")
const Scene = preload("scene.gd")
const Surfaces = preload("surfaces.gd")
const Water = preload("water.gd")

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


func _edits():
	var scene = Scene.new(root)
	var terrain = scene.terrain
	report_time("Whole build", median(11, scene.build), 0.2)
	print_stages(terrain)
	report("Its serial share", 100 * _serial_share(scene.build), "%", 15)
	report_time("Drag a station", median(41, scene.drag_station), 0.015)
	print_stages(terrain)
	report_time("Drag a rail point", median(41, scene.drag_point), 0.04)
	print_stages(terrain)
	_queries(terrain)
	_props(scene)
	terrain.collision_enabled = true
	report_time("Whole build with Jolt collision", median(5, scene.build), 1.5)
	terrain.collision_enabled = false
	var limits = terrain.control_layers.slope_limit_map
	terrain.max_slope_degrees = 90
	terrain.control_layers.slope_limit_map = null
	report_time("Whole build without slope limits", median(11, scene.build), 0.12)
	print_stages(terrain)
	terrain.max_slope_degrees = 40
	terrain.control_layers.slope_limit_map = limits
	var modes = {"biome": TerrainControlPainter.MODE_BIOME, "mask": TerrainControlPainter.MODE_MASK}
	modes["slope limit"] = TerrainControlPainter.MODE_SLOPE_LIMIT
	for name in modes:
		report_time("Paint dab, %s, radius 32 m" % name, _dab(terrain, modes[name], 32.0), 0.02)
		print_stages(terrain)
	modes = {"Raise": TerrainControlPainter.MODE_RAISE, "Smooth": TerrainControlPainter.MODE_SMOOTH}
	for name in modes:
		report_time("%s dab, radius 32 m" % name, _dab(terrain, modes[name], 32.0), 0.01)
		print_stages(terrain)
		report_time("%s dab, radius 100 m" % name, _dab(terrain, modes[name], 100.0), 0.04)
		print_stages(terrain)
	var small = Scene.new(root, 1025).terrain
	small.generate()
	report_time("Default erosion of 1025²", median(5, func(): small.erode(TerrainErosion.new())), 1.5)
	small.resolution = Vector2i(4097, 4097)
	small.export_map("height", "user://height.png")
	report_time("Import of a 4097² 16-bit PNG", median(5, func(): small.import_heightmap("user://height.png")), 2.0)


## While one core works alone, the others idle. So the idle time tells how much of the work is serial.
func _serial_share(work):
	var busy_seconds = func():
		var fields = FileAccess.open("/proc/self/stat", FileAccess.READ).get_line().get_slice(")", 1).split(" ")
		return (fields[12].to_int() + fields[13].to_int()) / 100.0
	var before = busy_seconds.call()
	var elapsed = median(1, func(): range(40).map(func(_run): work.call())) / 1000
	var busy = busy_seconds.call() - before
	var cores = OS.get_processor_count()
	return (cores * elapsed - busy) / (cores - 1) / busy


func _network():
	var targets = {"Move a pad": 0.02, "Drag a point of a line": 0.04, "preview_rail of 500 m": 0.03}
	var few = {}
	for count in [100, 1000]:
		var network = Network.new(root, count)
		var terrain = network.terrain
		var whole = median(1, terrain.generate)
		var problems = terrain.get_diagnostics().filter(func(found): return found.code != "deep_earthworks")
		var counts = [count, whole, terrain.get_rail_junctions().size(), problems.size()]
		print("%d lines and pads: built in %.0f ms, with %d junctions and %d problems" % counts)
		print_stages(terrain)
		var edits = [network.move_pad, network.drag_point, network.preview]
		for title in targets:
			var time = median(41, edits.pop_front())
			if count == 100:
				few[title] = time
				report_time(title, time, targets[title])
			else:
				report("%s (%.1f ms)" % [title, time], time / few[title], "times", 3)
			if title != "preview_rail of 500 m":
				print_stages(terrain)
		terrain.auto_regenerate = true
		var idle = median(201, terrain._tick)
		if count == 100:
			report_time("An idle frame", idle, 0.001)
		else:
			print("An idle frame: %.1f ms, %.4f Y" % [idle, idle / yardstick])
		terrain.free()


## What a style adds: the same line with only the style's `rail_*` values is taken turn about with it.
func _styles():
	var railway = load("res://addons/belvedere/styles/railway.tres")
	var scenes = [Scene.new(root), Scene.new(root)]
	for info in railway.get_property_list().filter(func(own): return own.name.begins_with("rail_")):
		scenes[0].rail.set_meta(info.name, railway.get(info.name))
	scenes[1].rail.set_meta("rail_style", railway)
	for work in [["A whole build", "build", 21, 0.05], ["A drag of a rail point", "drag_point", 81, 0.02]]:
		var added = _added(scenes.map(func(scene): return Callable(scene, work[1])), work[2])
		report_time("%s: a style adds" % work[0], added, work[3])
		scenes.map(func(scene): print_stages(scene.terrain))
	scenes.map(func(scene): scene.terrain.free())
	for plan in [[50, 2000, 160.0], [50, 500, 5.0], [500, 4000, 32.0]]:
		_track_triangles(railway, plan[0], plan[1], plan[2])


## Kilometres of winding track, in lines of a length and a spacing. All its triangles count, in view or not.
func _track_triangles(railway, kilometres, length, spacing):
	var scene = Scene.new(root)
	var terrain = scene.terrain
	terrain.cell_size = 2.0
	terrain.max_height = 60.0 if spacing > 10 else 5.0
	terrain.station_paths = []
	terrain.rail_paths = []
	terrain.rail_style = railway
	var count = kilometres * 1000 / length
	for line in count:
		var rail = Path3D.new()
		rail.curve = Curve3D.new()
		for x in range(-length / 2, length / 2 + 1, 250):
			rail.curve.add_point(Vector3(x, 0, (line - count / 2) * spacing + sin(x / 160.0) * 30))
		terrain.add_child(rail)
		terrain.add_rail(rail)
	var whole = median(1, terrain.generate)
	var counter = load("res://tests/styled_case.gd").new()
	var most = 0
	for place in [
		Vector3(0, 3, 0), Vector3(170, 3, 35), Vector3(-90, 50, -160), Vector3(0, 200, 0), Vector3(0, 1500, 0)
	]:
		scene.camera.position = place + Vector3.UP * terrain.get_height(place)
		terrain.generate()
		most = max(most, terrain.get_structures().reduce(func(sum, node): return sum + counter.triangles_in(node), 0))
	var title = "%d km, %.0f m apart (built in %.0f ms)" % [kilometres, spacing, whole]
	report(title, most, "triangles", 2000 * kilometres)
	terrain.free()


## The benchmark scene on noise and on the alpine landscape, taken turn about.
func _land():
	var scenes = [Scene.new(root), Scene.new(root)]
	var terrain = scenes[1].terrain
	terrain.landscape = load("res://addons/belvedere/landscapes/alpine.tres")
	scenes[0].build()
	report_time("A new seed", median(9, scenes[1].build), 1.5)
	print_stages(terrain)
	_compare_on("A station drag", scenes.map(func(scene): return scene.drag_station))
	for mode in [["raise", TerrainControlPainter.MODE_RAISE], ["biome", TerrainControlPainter.MODE_BIOME]]:
		_compare_on("A %s dab" % mode[0], scenes.map(func(scene): return _dabs_on(scene.terrain, mode[1])))
	for count in [1, 10, 100]:
		while terrain.find_children("*", "TerrainLandform", false, false).size() < count:
			var place = terrain.get_child_count() * 137
			terrain.add_child(_mountain(Vector3(place % 1900 - 950, 0, place * 7 % 1900 - 950), place))
		var mountain = terrain.find_children("*", "TerrainLandform", false, false)[0]
		mountain.position = Vector3(300, 0, -500)
		var first = median(1, terrain.generate)
		var drag = func():
			mountain.position.x += 1
			terrain.generate()
		report_time("Drag a 400 m mountain, of %d (%.0f ms to add)" % [count, first], median(21, drag), 0.1)
		print_stages(terrain)
	terrain.horizon_distance = 8000.0
	report_time("Add a horizon of 8 km", median(1, terrain.generate), 0.25)
	print_stages(terrain)


func _mountain(place, own_seed):
	var mountain = TerrainLandform.new()
	mountain.position = place
	mountain.seed = own_seed
	return mountain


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


func _compare_on(title, works):
	var times = [[], []]
	for turn in 81:
		for side in 2:
			times[side].append(median(1, works[side]))
	times.map(func(own): own.sort())
	report("%s (%.1f ms) against noise" % [title, times[1][40]], times[1][40] / times[0][40], "times", 1.5)


## What rules on the shape maps add, and then the whole alpine preset, each timed turn about with a scene without.
func _surfaces():
	var scenes = [Scene.new(root), Scene.new(root)]
	Surfaces.add_ruled_slots(scenes[0].terrain, false)
	Surfaces.add_ruled_slots(scenes[1].terrain, true)
	var dabs = scenes.map(func(scene): return _dabs_on(scene.terrain, TerrainControlPainter.MODE_RAISE))
	var builds = scenes.map(func(scene): return scene.build)
	report_time("Shape maps add to a whole build", _added(builds, 15), 0.15)
	report_time("Shape maps add to a raise dab", _added(dabs, 41), 0.005)
	scenes[0].terrain.control_layers.textures = []
	var slots = Surfaces.add_preset(scenes[1].terrain)
	for count in [1, 10]:
		var rules = slots.reduce(func(sum, slot): return sum + slot.auto_rules.size(), 0)
		var added = [_added(builds, 7) / yardstick, _added(dabs, 21) / yardstick]
		print("Shading and %d rules add %.2f Y to a whole build, and %.4f Y to a dab" % ([rules] + added))
		for slot in slots:
			slot.auto_rules = range(10).reduce(func(all, _copy): return all + slot.auto_rules, [])
	var terrain = scenes[1].terrain
	Surfaces.add_preset(terrain)
	terrain.generate()
	var ask = func(): range(1000).map(func(x): return terrain.get_texture_index(Vector3(x - 500, 500, x * 7 % 900)))
	print("get_texture_index takes %.1f microseconds" % median(9, ask))
	print("get_color_map of the whole takes %.2f Y" % (median(3, terrain.get_color_map) / yardstick))


## The median of how much longer the second of two pieces of work takes than the first.
func _added(works, turns):
	var added = range(turns).map(func(_turn): return median(1, works[1]) - median(1, works[0]))
	added.sort()
	return added[turns / 2]


## Needs a window. The ground fills the view, and each quality is timed against the engine's own material.
func _shader():
	var scene = Scene.new(root, 1025)
	var terrain = scene.terrain
	var plain = Surfaces.triplanar(Surfaces.add_preset(terrain)[0])
	var sun = DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-50, 30, 0)
	root.add_child(sun)
	_dab(terrain, TerrainControlPainter.MODE_TINT, 20.0)
	var ground = Vector3(60, terrain.get_height(Vector3(60, 0, -200)), -200)
	for has_shadows in [true, false]:
		sun.shadow_enabled = has_shadows
		print("With shadows:" if has_shadows else "Without shadows:")
		for altitude in [3, 30, 200]:
			scene.camera.look_at_from_position(ground + Vector3(0, altitude, altitude * 0.5), ground)
			var times = [await _frame_time(terrain, plain)]
			for quality in [TerrainShading.QUALITY_FULL, TerrainShading.QUALITY_LIGHT]:
				terrain.shading.quality = quality
				times.append(await _frame_time(terrain, null))
			report("Full, from %d m (%.0f ms)" % [altitude, times[1]], times[1] / times[0], "times", 2.5)
			report("Light, from %d m (%.0f ms)" % [altitude, times[2]], times[2] / times[0], "times", 1.3)
	await _large_slots(terrain)


func _frame_time(terrain, material):
	terrain.material = material
	terrain.generate()
	await process_frame
	var draw = func():
		RenderingServer.force_draw()
		root.get_texture().get_image()
	return range(6).map(func(_frame): return median(1, draw)).min()


func _large_slots(terrain):
	var slots = Surfaces.add_large_slots(terrain)
	var swapped = range(3).map(func(index): return Surfaces.large_texture(100 + index))
	var memory = func():
		RenderingServer.force_draw()
		return RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED) / 1048576.0
	terrain.control_layers.textures = []
	terrain.generate()
	await process_frame
	var before = memory.call()
	terrain.control_layers.textures = slots
	print("Sixteen slots of 2048² are packed in %.0f ms" % median(1, terrain.generate))
	report("Their memory", memory.call() - before, "MiB", 180)
	terrain.auto_regenerate = true
	var longest = []
	for texture in swapped:
		slots[3].albedo_texture = texture
		var frames = []
		for tick in 120:
			frames.append(median(1, terrain._tick))
			OS.delay_msec(10)
		longest.append(frames.max())
		await process_frame
	longest.sort()
	print("The engine takes %.1f ms to hand back one such texture's image" % median(3, swapped[0].get_image))
	report_time("Longest frame while one texture is swapped", longest[1], 0.015)


func _play():
	await Play.colliders(self)
	await Play.navigation(self)


func _trees():
	await Props.work(self)


func _forest():
	await Props.view(self)


func _water():
	var scene = Scene.new(root)
	var terrain = scene.terrain
	var dry = Scene.new(root)
	scene.camera.make_current()
	terrain.generate()
	dry.terrain.generate()
	var traced = Water.add_traced_river(terrain)
	var middle = traced.curve.point_count / 2
	report_time("Drag a point of that river", median(21, Water.drag.bind(traced, middle)), 0.08)
	print_stages(terrain)
	traced.free()
	var river = Water.add_river(terrain, 0)
	terrain.generate()
	for point in [1, 5, 9]:
		report_time("Drag point %d of 11 of a 2 km gorge" % point, median(21, Water.drag.bind(river, point)), 0.08)
		print_stages(terrain)
	for is_dug in [false, true]:
		var added = Water.add_lake(terrain, is_dug)
		var title = "Change the level of a 500 m lake, " + ("dug" if is_dug else "flooded")
		report_time(title, median(21, Water.change_level.bind(added[0])), 0.05)
		print_stages(terrain)
		if not is_dug:
			added[0].position.y += 500
			terrain.generate()
			report_time("The same, while it spills", median(21, Water.change_level.bind(added[0])), 0.05)
		for node in added:
			node.free()
	for count in [1, 10]:
		for place in range(1, count):
			Water.add_river(terrain, place)
		terrain.generate()
		var times = [[], []]
		for run in 41:
			times[0].append(median(1, scene.drag_station))
			times[1].append(median(1, dry.drag_station))
		times.map(func(own): own.sort())
		report("Drag a station, with %d rivers against none" % count, times[0][20] / times[1][20], "times", 1.1)
	report_time("Drag a river among 10", median(21, Water.drag.bind(river, 5)), 0.08)
	report_time("Whole build with 10 rivers", median(5, scene.build), 1.0)
	print_stages(terrain)
	terrain.sea_enabled = true
	var raise_sea = func():
		terrain.sea_level = 110.0 + randf()
		terrain.generate()
	report_time("Change the sea's level, with those rivers", median(7, raise_sea), 1.0)
	print_stages(terrain)
	var count_in = func(sum, node): return sum + node.mesh.surface_get_array_index_len(0) / 3
	print("    %d triangles of water" % terrain.get_water_surfaces().reduce(count_in, 0))


func _caves():
	for side in [513, 2049, 8193]:
		var terrain = Scene.new(root, side).terrain
		terrain.generate()
		var time = _dab(terrain, TerrainControlPainter.MODE_DIG, 5.0, 30.0)
		report_time("Dig dab, radius 5 m, at %d²" % side, time, 0.02)
		print_stages(terrain)
		terrain.free()


## A line of a kilometre that is all tunnel, deep under the hills.
func _tunnel():
	var scene = Scene.new(root)
	scene.terrain.station_paths = []
	scene.terrain.collision_enabled = true
	scene.rail.position.y = -70
	scene.rail.set_meta("rail_flatten_strength", 0)
	scene.terrain.generate()
	await create_timer(0.5).timeout
	var before = _resident_bytes()
	scene.rail.curve = Curve3D.new()
	for i in 3:
		scene.rail.curve.add_point(Vector3(i * 480 - 480, 110, i % 2 * 130), Vector3(-160, 0, 0), Vector3(160, 0, 0))
	scene.rail.set_meta("rail_forced_spans", [{"kind": "tunnel", "start": 0, "end": 2000}])
	scene.rail.set_meta("rail_flatten_strength", 1)
	scene.terrain.generate()
	await create_timer(0.5).timeout
	var length = scene.terrain.get_rail_spans(0)[0].end
	report("A tunnel of %.0f m, with Jolt colliders" % length, (_resident_bytes() - before) / 1e6, "MB", 20)
	scene.terrain.collision_enabled = false
	var time = median(21, scene.drag_point)
	print("Dragging its end point: %.1f ms, %.3f Y" % [time, time / yardstick])
	print_stages(scene.terrain)


func _props(scene):
	var without = median(41, scene.drag_station)
	var scatter = TerrainScatter.new()
	scatter.items = [TerrainScatterItem.new()]
	scatter.items[0].mesh = BoxMesh.new()
	for own in [
		{"map": "slope", "max_value": 30, "feather": 5},
		{"map": "rail_distance", "min_value": 20},
		{"map": "biome_id", "ids": [0, 1, 3]}
	]:
		scatter.rules.append(TerrainScatterRule.new())
		for property in own:
			scatter.rules[-1].set(property, own[property])
	scene.terrain.add_child(scatter)
	scatter.scatter()
	scatter.density *= 100500.0 / scatter.get_count()
	var again = func():
		scatter.seed += 1
		scatter.scatter()
	var time = median(9, again)
	report_time("%d props by three rules" % scatter.get_count(), time, 0.15)
	report_time("Props add to a drag", median(41, scene.drag_station) - without, 0.02)
	scatter.free()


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


func _queries(terrain: TerrainGenerator):
	var points := PackedVector3Array()
	var random = RandomNumberGenerator.new()
	random.seed = 1
	for i in 1000000:
		points.append(Vector3(random.randf_range(-1024, 1024), 0, random.randf_range(-1024, 1024)))
	var singly = func():
		for point in points:
			terrain.get_height(point)
	# The targets are for a machine on which Y is 280 ms.
	var rate = func(milliseconds): return 1000.0 / milliseconds * yardstick / 280.0
	report("get_height, scattered", rate.call(median(3, singly)), "million/s", 1.5, true)
	var batch = median(9, func(): terrain.sample_map("height", points))
	report("sample_map, scattered", rate.call(batch), "million/s", 30, true)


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


func _resident_bytes():
	var status = FileAccess.open("/proc/self/status", FileAccess.READ)
	while status and not status.eof_reached():
		var line = status.get_line()
		if line.begins_with("VmRSS:"):
			return line.to_int() * 1024
	return NAN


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
