extends "bench.gd"
## Landscapes, landforms and water.

const Water = preload("water.gd")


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


func _compare_on(title, works):
	var times = [[], []]
	for turn in 81:
		for side in 2:
			times[side].append(median(1, works[side]))
	times.map(func(own): own.sort())
	report("%s (%.1f ms) against noise" % [title, times[1][40]], times[1][40] / times[0][40], "times", 1.5)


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
