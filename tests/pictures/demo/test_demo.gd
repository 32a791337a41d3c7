extends "res://tests/case.gd"
## The manual's pictures of the demo.

const Shot = preload("../shot.gd")
const StarterScatters = preload("res://addons/belvedere/editor/props/starter_scatters.gd")
const Water = preload("res://tests/water.gd")
const DEMO = "res://demo/demo.tscn"

var demo
var terrain


func open():
	demo = load(DEMO).instantiate()
	stage.add_child(demo)
	terrain = demo.get_node("Terrain")
	await terrain.generated
	demo.get_node("Help").hide()
	demo.get_node("Camera").set_process(false)
	demo.get_node("Track/Train").set_process(false)


func span(kind, index = 0):
	return terrain.get_rail_spans(0).filter(func(own): return own.kind == kind)[index]


func on_line(offset):
	return terrain.get_rail_curve(0).sample_baked(offset)


func take(name, train_at, from, toward):
	demo.get_node("Track/Train").offset = train_at
	demo.get_node("Track/Train")._place_cars()
	demo.get_node("Camera").look_at_from_position(from, toward)
	terrain.generate()
	await Shot.take(self, name)


func test_demo():
	await open()
	var end = span("bridge", 1).end
	await take("demo", end - 45, on_line(end - 105) + Vector3(-12, 12, 48), on_line(end + 8) + Vector3.UP * 4)


func test_portal():
	await open()
	var start = span("tunnel").start
	await take("portal", 0, on_line(start - 24) + Vector3.UP * 3, on_line(start) + Vector3.UP * 5)


func test_train():
	await open()
	var end = span("tunnel").end
	await take("train", end + 48, on_line(end + 12) + Vector3(-3, 14, 7), on_line(end + 110))


func test_water():
	await take_valley("water", -0.45, 24)


func test_surfaces():
	await take_valley("surfaces", -1.6, 70)


func test_props():
	await take_valley("props", -0.6, 30, StarterScatters.KINDS.keys())


func plant(title):
	var items: Array[TerrainScatterItem] = []
	for prop in StarterScatters.KINDS[title].props:
		items.append(
			configured(TerrainScatterItem.new(), {"scene": load("%s/%s.tscn" % [StarterScatters.FOLDER, prop])})
		)
		TerrainAuthoring._suit_item(items[-1])
	terrain.add_child(
		StarterScatters.dress(items, terrain, title, terrain.find_children("*", "TerrainScatter", false, false))
	)
	terrain.get_child(-1).scatter()


## A viaduct over a river, seen from beyond a lake. `back` is the share of the way from the lake to the viaduct.
func take_valley(name, back, altitude, plants = []):
	var environment = load(DEMO).instantiate()
	for node in (
		environment.find_children("*", "WorldEnvironment") + environment.find_children("*", "DirectionalLight3D")
	):
		stage.add_child(node.duplicate())
	environment.free()
	var alpine = load("res://addons/belvedere/landscapes/alpine.tres")
	var land = {
		"resolution": Vector2i(1025, 1025), "cell_size": 2.0, "max_height": 420.0, "seed": 3, "landscape": alpine
	}
	var surfaces = load("res://addons/belvedere/surfaces/presets/alpine.tres")
	land.merge({"horizon_distance": 5000.0, "control_layers": surfaces, "shading": TerrainShading.new()})
	terrain = make_terrain(land)
	terrain.generate()
	var river = Water.add_river(self, terrain, terrain.trace_river(Vector3(-800, 0, 420)).points, {"width": 12.0})
	terrain.generate()
	var course = terrain.get_river_profile(river).points
	var corner = func(i): return Vector2.from_angle(i * TAU / 11) * (48 + 17 * sin(i * 2.4))
	var shore = {"outline": PackedVector2Array(range(11).map(corner)), "outline_smoothing": 1.0}
	var lake = Water.add_lake(self, terrain, course[course.size() * 0.75], shore)
	var crossing = course[course.size() * 0.67]
	var across = (lake.position - crossing).cross(Vector3.UP).normalized()
	add_rail(terrain, [crossing - across * 260, crossing + across * 260])
	terrain.rail_style = load("res://addons/belvedere/styles/railway.tres")
	terrain.rail_height_mode = TerrainGenerator.RAIL_HEIGHT_TERRAIN
	var camera = configured(Camera3D.new(), {"far": 20000.0, "fov": 50.0})
	stage.add_child(camera)
	camera.look_at_from_position(lake.position.lerp(crossing, back) + Vector3.UP * altitude + across * 20, crossing)
	terrain.generate()
	plants.map(plant)
	await Shot.take(self, name)
