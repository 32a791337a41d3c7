@tool
extends RefCounted
## What every engine test can use. Each `test_*` method gets a new instance and an empty `stage`.

var tree
var stage
var failures = []
var checks = 0


func check(condition, what = "the condition is false"):
	checks += 1
	if not condition:
		var callers = get_stack().filter(func(frame): return "test_" in frame.source)
		failures.append("%s (line %s)" % [what, callers[0].line if callers else "?"])


func equal(value, expected, what = ""):
	check(value == expected, "%s: %s is not %s" % [what, value, expected])


func near(value, expected, tolerance = 0.001, what = ""):
	var gap = abs(value - expected) if value is float or value is int else (value - expected).length()
	check(gap <= tolerance, "%s: %s is not within %s of %s" % [what, value, tolerance, expected])


## Announces an error that the test is about to cause. The run fails if it does not come.
func expect_error(text):
	print("EXPECT: ", text)


## While this is on, errors and warnings do not fail the run. Panics and errors in scripts still do.
func excuse_errors(on):
	print("EXCUSE: ", on)


## What a file holds now, whatever has been loaded from it before.
func load_afresh(path):
	return ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE_DEEP)


## Limits this process, as `prlimit` does with an option such as `--fsize`. Returns false where that cannot be done.
func limit_process(option, value):
	var arguments = ["--pid", str(OS.get_process_id()), "%s=%s:" % [option, value]]
	return OS.get_name() == "Linux" and OS.execute("prlimit", arguments) == 0


func frames(count = 2):
	for i in count:
		await tree.process_frame


func until(condition, what = "it never happened"):
	var deadline = Time.get_ticks_msec() + 60000
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await tree.process_frame
	check(condition.call(), what)


## Waits for whatever `auto_regenerate` has to do.
func settled(terrain):
	await frames()
	await until(func(): return terrain.is_built() and not terrain.is_generating())


## Fails on a name that the object lacks.
func configured(object, properties):
	for key in properties:
		assert(key in object, key)
		object.set(key, properties[key])
	return object


func make_terrain(properties = {}, parent = stage):
	var quiet = {"auto_regenerate": false, "generate_on_ready": false, "collision_enabled": false}
	var terrain = configured(TerrainGenerator.new(), quiet.merged({"resolution": Vector2i(129, 129)}))
	parent.add_child(configured(terrain, properties))
	return terrain


func make_flat(side = 129, properties = {}):
	var flat = {"resolution": Vector2i(side, side), "noise_type": TerrainGenerator.NOISE_FLAT}
	return make_terrain(flat.merged(properties, true))


## A terrain whose height in metres is `height.call(x, z)`.
func make_shaped(size, cell, height, properties = {}):
	var at = func(x, z): return height.call((x - (size.x - 1) / 2.0) * cell, (z - (size.y - 1) / 2.0) * cell)
	var map = make_image(size, Image.FORMAT_RF, func(x, z): return Color(at.call(x, z), 0, 0))
	var own = {"resolution": size, "cell_size": cell, "max_height": 1.0, "base_heightmap": map}
	return make_terrain(own.merged(properties, true))


func make_image(size, format, color):
	var image = Image.create_empty(size.x, size.y, false, format)
	for z in size.y:
		for x in size.x:
			image.set_pixel(x, z, color.call(x, z))
	return image


func make_texture(size, format, color):
	return ImageTexture.create_from_image(make_image(size, format, color))


func make_curve(points):
	var curve = Curve3D.new()
	for point in points:
		curve.add_point(point)
	return curve


func add_rail(terrain, points, parent = stage):
	var path = Path3D.new()
	path.curve = make_curve(points)
	parent.add_child(path, true)
	terrain.add_rail(path)
	return path


func add_station(terrain, position, name = "Station"):
	var node = Node3D.new()
	node.name = name
	node.position = position
	stage.add_child(node, true)
	terrain.add_station(node)
	return node


## A scatter of boxes under `parent`. Each rule is a dictionary of its properties.
func add_scatter(parent, properties = {}, rules = []):
	var scatter = TerrainScatter.new()
	scatter.items = [configured(TerrainScatterItem.new(), {"mesh": BoxMesh.new()})]
	scatter.rules = rules.map(func(rule): return configured(TerrainScatterRule.new(), rule))
	parent.add_child(configured(scatter, properties))
	return scatter


func make_painter(terrain, properties = {}):
	var painter = configured(TerrainControlPainter.new(), properties.merged({"terrain": terrain}))
	stage.add_child(painter)
	return painter


func paint(painter, points):
	equal(painter.begin_stroke(), OK, painter.get_refusal())
	for point in points:
		painter.stroke_to(point)
	return painter.end_stroke()


## One stroke of a brush, and the build after it.
func carve(terrain, mode, radius, points, properties = {}):
	var stroke = paint(make_painter(terrain, properties.merged({"mode": mode, "brush_size": radius})), points)
	terrain.generate()
	return stroke


## A level line at height 0 along X, through a ridge 30 m high.
func make_tunnel(properties = {}):
	var ridge = func(x, _z): return max(30 - abs(x) * 0.75, 0.0)
	var terrain = make_shaped(Vector2i(129, 49), 1.0, ridge, properties.merged({"rail_tunnel_depth": 10.0}))
	add_rail(terrain, [Vector3(-62, 0, 0), Vector3(62, 0, 0)])
	terrain.generate()
	return terrain


## The Y of the first surface under a point, or NAN.
func under(terrain, point):
	return terrain.raycast(point, Vector3.DOWN).get("position", Vector3.ONE * NAN).y


func height(terrain, x, z):
	return terrain.get_height(Vector3(x, 0, z))


func codes(terrain):
	return terrain.get_diagnostics().map(func(found): return found.code)


func message(terrain, code):
	var found = terrain.get_diagnostics().filter(func(own): return own.code == code)
	return "\n".join(found.map(func(own): return own.message))


## A digest of every map's bits.
func fingerprint(terrain):
	var context = HashingContext.new()
	context.start(HashingContext.HASH_MD5)
	for name in terrain.get_map_names():
		context.update(name.to_utf8_buffer() + terrain.get_map(name).get_data())
	return context.finish().hex_encode()


## The fingerprint of a new terrain with the same properties, built from nothing.
func fresh_fingerprint(terrain):
	var copy = terrain.duplicate()
	copy.collision_enabled = false
	copy.generate_on_ready = false
	copy.rail_output_path = NodePath()
	terrain.add_sibling(copy)
	copy.generate()
	var result = fingerprint(copy)
	copy.free()
	return result
