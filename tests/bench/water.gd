extends RefCounted
## Water for the benchmark scene, away from its line.

const LAKE_PLACE = Vector3(300, 0, 600)


## The longest of some rivers that find their own way, with its lakes as its children.
static func add_traced_river(terrain):
	var sources = range(25).map(func(place): return Vector3(place % 5 - 2, 0, place / 5 - 2) * 150)
	var traces = sources.map(terrain.trace_river)
	traces.sort_custom(func(a, b): return a.points.size() > b.points.size())
	var river = TerrainRiver.new()
	river.curve = Curve3D.new()
	for point in traces[0].points:
		river.curve.add_point(point)
	for place in traces[0].lakes:
		river.add_child(TerrainLake.new())
		river.get_child(-1).position = place
	terrain.add_child(river)
	terrain.generate()
	print("A traced river of %d m, with %d lakes" % [river.curve.get_baked_length(), river.get_child_count()])
	return river


## A river of 2 km along X, straight through the hills in gorges of up to 100 m.
## The first lies 500 m from the line, and the others beside it.
static func add_river(terrain, place):
	var river = TerrainRiver.new()
	river.curve = Curve3D.new()
	var z = -500 - place * 55
	for point in 11:
		river.curve.add_point(Vector3(point * 196 - 980, 0, z + point % 2 * 40))
	terrain.add_child(river)
	return river


static func drag(river, point):
	var position = river.curve.get_point_position(point)
	river.curve.set_point_position(point, position + Vector3(0, 0, 1 if int(position.z) % 2 == 0 else -1))
	river.get_parent().generate()


## Returns the lake, and then the crater that it floods if it is not dug.
static func add_lake(terrain, is_dug):
	var lake = TerrainLake.new()
	var added = [lake]
	lake.position = LAKE_PLACE + Vector3.UP * 110
	if is_dug:
		lake.outline = PackedVector2Array(
			range(12).map(func(corner): return Vector2.from_angle(corner * TAU / 12) * 256)
		)
		lake.outline_smoothing = 1.0
	else:
		var crater = TerrainLandform.new()
		crater.kind = TerrainLandform.KIND_CRATER
		crater.blend_mode = TerrainLandform.BLEND_REPLACE
		crater.edge_softness = 0.15
		crater.radius = 420
		crater.height = 50
		crater.position = lake.position
		terrain.add_child(crater)
		added.append(crater)
		terrain.generate()
		lake.position.y = terrain.get_spill_level(lake.position) - 1
	terrain.add_child(lake)
	terrain.generate()
	var is_wet = func(x): return terrain.get_water_depth(LAKE_PLACE + Vector3.RIGHT * x) > 0
	print("    It is %d m across" % range(-400, 400).filter(is_wet).size())
	return added


static func change_level(lake):
	lake.set_meta("step", -lake.get_meta("step", 0.5))
	lake.position.y += lake.get_meta("step")
	lake.get_parent().generate()
