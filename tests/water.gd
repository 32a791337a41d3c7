extends RefCounted
## Rivers and lakes for tests. `case` is the test that asks.


static func add_river(case, parent, points, properties = {}):
	var river = case.configured(
		TerrainRiver.new(), properties.merged({"name": "River", "curve": case.make_curve(points)})
	)
	parent.add_child(river, true)
	return river


static func add_lake(case, parent, position, properties = {}):
	var lake = case.configured(TerrainLake.new(), properties.merged({"name": "Lake", "position": position}))
	parent.add_child(lake, true)
	return lake
