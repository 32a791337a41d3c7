extends "bench.gd"
## Networks and line styles.

const Network = preload("network.gd")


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
