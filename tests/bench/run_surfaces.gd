extends "bench.gd"
## Texture rules and the shader.

const Surfaces = preload("surfaces.gd")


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
