extends "bench.gd"
## Builds, drags, dabs and queries.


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
