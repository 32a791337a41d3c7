@tool
extends RefCounted
## Prints hashes of the demo's maps, props and ray hits and of the saved levels' maps,
## which must be the same wherever it runs.


## The demo without what runs it, and without a camera.
static func prepare(demo):
	demo.set_script(null)
	demo.get_node("Camera").free()
	demo.get_node("Track/Train").free()
	return demo


## Down onto the land, and across the tunnel from inside.
static func rays(terrain):
	var made = range(400).map(func(i): return [Vector3(i % 20 * 71.3 - 700, 600, i / 20 * 69.7 - 690), Vector3.DOWN])
	var tunnel = terrain.get_rail_spans(0).filter(func(span): return span.kind == "tunnel")[0]
	var line = terrain.get_rail_curve(0)
	for i in 50:
		var from = line.sample_baked(lerpf(tunnel.start + 15, tunnel.end - 15, i / 50.0)) + Vector3.UP * 3
		made.append([from, Vector3(0, i % 5 - 2, i % 2 * 2 - 1)])
	return made


static func write(demo):
	var terrain = demo.get_node("Terrain")
	terrain.generate()
	var parts = {"rays": rays(terrain).map(func(ray): return terrain.raycast(ray[0], ray[1]).position)}
	for name in terrain.get_map_names():
		parts[name] = terrain.get_map(name).get_data()
	for name in ["Conifers", "Village"]:
		terrain.get_node(name).scatter()
		parts[name] = terrain.get_node(name).get_placements()
	for path in ["res://tests/fixtures/v1/level.tscn", "res://tests/fixtures/v1/caves.tscn"]:
		var level = load(path).instantiate()
		demo.add_child(level)
		var saved = level.get_node("Terrain")
		saved.generate()
		for name in saved.get_map_names():
			parts[path.get_file() + " " + name] = saved.get_map(name).get_data()
		level.free()
	for name in parts:
		var context = HashingContext.new()
		context.start(HashingContext.HASH_MD5)
		context.update(var_to_bytes(parts[name]))
		print("REPORT: ", name, " ", context.finish().hex_encode())


## Imports from the project, which in an exported game is its pack.
static func write_imports(parent):
	var terrain = TerrainGenerator.new()
	terrain.control_layers = TerrainControlLayers.new()
	parent.add_child(terrain)
	terrain.control_layers.import_mask("res://maps/level_%d.png" % 1)
	for path in [
		"res://maps/dunes.r16", "res://maps/level_1.png", "res://maps/grid.asc", "res://maps/whole/manifest.json"
	]:
		var read = TerrainGenerator.read_heightmap(path, {"size": Vector2i(17, 9)} if path.ends_with("r16") else {})
		if read.error != OK:
			push_error(read.message)
			continue
		print(
			"REPORT: ",
			path,
			" ",
			hash(read.properties.base_heightmap.get_data()),
			" ",
			read.properties.get("cell_size")
		)
	terrain.free()
