extends "res://tests/case.gd"
## The manual's pictures of the demo, and the cards of the presets.

const Shot = preload("../shot.gd")
const Daylight = preload("res://addons/belvedere/editor/starting/daylight.gd")
const Preset = preload("res://addons/belvedere/editor/starting/preset.gd")
const CARDS = "addons/belvedere/editor/starting/pictures"
const DEMO = "res://addons/belvedere/demo/demo.tscn"

var demo
var terrain


func open():
	demo = load(DEMO).instantiate()
	demo.set_script(null)
	demo.get_node("Track/Train").set_process(false)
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


func test_headline():
	await open()
	# It is drawn larger than it is kept, for smoother edges.
	tree.root.size = Vector2i(2400, 1350)
	terrain.generate()
	await Shot.take(self, "demo", 1600)
	tree.root.size = Vector2i(1200, 675)


func test_portal():
	await open()
	var end = span("tunnel").end
	await take("portal", end + 2, on_line(end + 62) + Vector3(7, 7, 0), on_line(end) + Vector3.UP * 5)


func test_water():
	await open()
	await take("water", span("bridge").start + 110, Vector3(-75, 38, 45), Vector3(200, 5, -70))


func test_surfaces():
	await open()
	await take("surfaces", 0, Vector3(-290, 78, 0), Vector3(-450, 70, -100))


func test_props():
	await open()
	await take("props", 0, Vector3(355, 3.5, -60), Vector3(420, 16, -190))


func test_cards():
	var views = {
		"Alpine": [Vector3(330, 70, 110), Vector3(0, 80, -80)],
		"Hills": [Vector3(180, 70, 140), Vector3(-200, 20, -260)],
		"Canyon": [Vector3(-110, 130, 640), Vector3(20, 30, -100)],
		"Coast": [Vector3(420, 90, 520), Vector3(-200, 20, -20)],
		"Flat": [Vector3(-60, 45, 40), Vector3(-300, 10, -220)],
	}
	tree.root.size = Vector2i(640, 400)
	var camera = configured(Camera3D.new(), {"far": 15000.0, "fov": 50.0})
	[camera, Daylight.sun(), Daylight.sky()].map(stage.add_child)
	var folder = OS.get_environment("BELVEDERE_ROOT").path_join(CARDS)
	for kind in views:
		terrain = make_terrain()
		Preset.new(kind, Preset.KINDS[kind].seed).give_to(terrain)
		camera.look_at_from_position(views[kind][0], views[kind][1])
		terrain.generate()
		await frames()
		terrain.generate()
		equal((await Shot.drawn(self, 320)).save_jpg(folder.path_join(kind.to_lower() + ".jpg"), 0.88), OK)
		if kind == "Alpine":
			var heights = terrain.get_map("height", Rect2i(32, 60, 960, 600), 3)
			var shade = func(x, z): return Color(Color.WHITE * sqrt(max(heights.get_pixel(x, z).r, 0) / 500), 1)
			var picture = make_image(heights.get_size(), Image.FORMAT_RGB8, shade)
			equal(picture.save_jpg(folder.path_join("heightmap.jpg"), 0.88), OK)
		terrain.free()
	tree.root.size = Vector2i(1200, 675)
