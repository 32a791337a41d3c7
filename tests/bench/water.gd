extends RefCounted
## Water for the benchmark scene, away from its line.

const LAKE_PLACE = Vector3(300, 0, 600)


## A river of 2 km along X. The first lies 450 m from the line, and the others beside it.
static func add_river(terrain, place):
	var river = TerrainRiver.new()
	river.curve = Curve3D.new()
	var z = -450 - place * 110 if place < 5 else 400 + (place - 5) * 120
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
