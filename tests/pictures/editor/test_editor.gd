extends "res://tests/editor_case.gd"
## The manual's pictures of the editor.

const Shot = preload("../shot.gd")
const Daylight = preload("res://addons/belvedere/editor/starting/daylight.gd")
const Preset = preload("res://addons/belvedere/editor/starting/preset.gd")
const ALPINE = preload("res://addons/belvedere/landscapes/alpine.tres")


func begin(name, properties = {}):
	await open_new(name, func(made): configured(made, properties.merged({"resolution": Vector2i(513, 513)})))
	session().use(null)
	await look(Vector3(0, 190, 330), Vector3(0, 0, 40))


## Opens a scene with one of the presets, and nothing else.
func begin_with(name, kind):
	var dress = func(made):
		for spare in ["Stop", "Path3D"]:
			made.get_parent().get_node(spare).free()
		Preset.new(kind, Preset.KINDS[kind].seed).give_to(made)
		for light in Daylight.missing_from(made.get_parent()):
			made.get_parent().add_child(light)
		for child in made.get_children():
			child.owner = made.get_parent()
	await open_new(name, dress)
	ViewCamera.see_as_far_as(12000.0)
	session().use(null)


func look(from, toward):
	camera().look_at_from_position(from, toward)
	await frames(3)
	terrain.generate()


func take(name, x = 0, z = 0):
	move(on_screen(x, z), {"button_mask": 0})
	await Shot.take(self, name)


func sweep(points, modifiers = {}):
	await drag(points.map(func(point): return on_screen(point.x, point.y)), modifiers)


## The steps of the first five minutes, one after another.
func test_first_terrain():
	scene_path = "res://valley.tscn"
	FileAccess.open(scene_path, FileAccess.WRITE).store_string('[gd_scene format=3]\n[node name="Level" type="Node3D"]')
	EditorInterface.open_scene_from_path(scene_path)
	await frames(5)
	control("TerrainBar/AddTerrain").pressed.emit()
	await frames(5)
	terrain = node("Terrain")
	await settled(terrain)
	await tree.create_timer(2.5).timeout
	await Shot.take(self, "new-terrain")
	await press("TerrainChooser/Alpine")
	await tree.create_timer(2.5).timeout
	await look(Vector3(200, 300, 600), Vector3(110, 0, 0))
	var places = [Vector2(-230, 165), Vector2(130, 100), Vector2(430, -30)]
	for tool in ["station", "line"]:
		await press("TerrainTools/" + tool)
		for place in places if tool == "station" else places.slice(0, 2):
			move(on_screen(place.x, place.y), {"button_mask": 0})
			await sweep([place])
	terrain.generate()
	await take("line-tool", 430, -30)
	await sweep([places[2]])
	await key(KEY_ESCAPE)
	session().use(null)
	terrain.get_node(terrain.station_paths[2]).position.y += 34
	await settled(terrain)
	await tree.create_timer(1.0).timeout
	control("Diagnostics").get_child(1).get_root().get_first_child().select(0)
	await tree.create_timer(3.0).timeout
	terrain.generate()
	await Shot.take(self, "problems")
	control("TerrainBar/Problems").button_pressed = false
	await key(KEY_K)
	session().show_map(true)
	await frames(3)
	var map = control("LargeMap")
	for notch in 3:
		button(map.size / 2, true, {"button_index": MOUSE_BUTTON_WHEEL_UP}, map)
	session().set_option("brush_size", 35.0)
	await drag([map.size * Vector2(0.3, 0.75), map.size * Vector2(0.45, 0.68), map.size * Vector2(0.6, 0.76)], {}, map)
	await Shot.take(self, "map")
	session().show_map(false)
	session().use(null)
	await close()


func test_rail():
	await begin_with("line", "Alpine")
	await look(Vector3(200, 700, 600), Vector3(110, 0, 0))
	for tool in ["station", "line"]:
		await press("TerrainTools/" + tool)
		for place in [Vector2(-230, 165), Vector2(130, 100), Vector2(430, -30)]:
			move(on_screen(place.x, place.y), {"button_mask": 0})
			await sweep([place])
	await key(KEY_ESCAPE)
	session().use(null)
	await select(terrain.get_node(terrain.rail_paths[0]))
	control("TerrainBar").side_view_requested.emit()
	await look(Vector3(400, 60, 110), Vector3(250, 0, 70))
	await Shot.take(self, "rail")
	session().get_parent().hide_bottom_panel()
	await close()


func test_tools_on_hills():
	await begin_with("downs", "Hills")
	var lake = node("Land/Lake").position
	var beside = func(x, z): return Vector2(lake.x + x, lake.z + z)
	await look(lake + Vector3(0, 130, 260), lake)
	await key(KEY_X)
	control("Textures")._choose(
		terrain.control_layers.textures.map(func(slot): return slot.resource_name).find("Shore")
	)
	await select(terrain)
	session().set_option("brush_size", 9.0)
	await sweep([beside.call(-50, 165), beside.call(-10, 150), beside.call(10, 120), beside.call(45, 105)])
	terrain.generate()
	await take("texture-brush", lake.x + 45, lake.z + 105)
	await undo()
	await key(KEY_H)
	session().set_option("brush_size", 45.0)
	for turn in 7:
		await sweep([beside.call(-20, 125), beside.call(10, 115), beside.call(30, 125)])
	terrain.generate()
	await take("sculpting", lake.x + 10, lake.z + 115)
	for turn in 7:
		await undo()
	await look(lake + Vector3(60, 260, 420), lake + Vector3(60, 0, 0))
	await press("TerrainTools/water")
	await press("TerrainLaying/Tools/trace")
	await take("river-tool", lake.x + 260, lake.z - 260)
	session().use(null)
	await look(lake + Vector3(0, 130, 260), lake)
	await select(node("Land/Broadleaves"))
	await Shot.take(self, "scatter")
	await select(terrain)
	session().erosion_requested.emit(null)
	await tree.create_timer(3.0).timeout
	await Shot.take(self, "erosion")
	tree.root.find_children("ErosionDialog", "", true, false)[0].hide()
	control("TerrainBar")._on_item(control("TerrainBar").Item.LIVE_NAVIGATION)
	node("Land/Navigation").bake()
	await look(lake + Vector3(-60, 55, 190), lake + Vector3(-60, 0, 60))
	await Shot.take(self, "navigation")
	await close()


func test_painting():
	await begin("painted")
	await key(KEY_B)
	session().set_option("brush_size", 45.0)
	await sweep([Vector2(-170, 60), Vector2(-90, -40), Vector2(20, -110), Vector2(150, -90)])
	await press("Biomes/Add")
	await sweep([Vector2(-20, 140), Vector2(70, 90), Vector2(130, 110)])
	await take("painting", 130, 110)


func test_landscapes():
	var sheet = Image.create_empty(1200, 300, false, Image.FORMAT_RGB8)
	var heights = {"alpine": 500.0, "hills": 160.0, "canyon": 260.0, "coast": 260.0}
	for name in heights:
		var landscape = load("res://addons/belvedere/landscapes/%s.tres" % name)
		var own = {"resolution": Vector2i(601, 601), "cell_size": 3.4, "max_height": heights[name], "seed": 5}
		var land = make_terrain(own.merged({"landscape": landscape}))
		land.generate()
		var shade = func(x, z):
			var at = Vector3(x - 300, 0, z - 300) * 3.4
			var light = land.get_normal(at).dot(Vector3(-0.6, 0.62, -0.5)) * 0.8 + 0.2
			return Color(0.2, 0.3, 0.5) if land.get_height(at) < -0.5 else Color(light, light, light)
		var picture = make_image(Vector2i(600, 600), Image.FORMAT_RGB8, shade)
		picture.shrink_x2()
		sheet.blit_rect(picture, Rect2i(0, 0, 297, 300), Vector2i(heights.keys().find(name) * 301, 0))
	equal(sheet.save_jpg(Shot.path_of("landscapes"), 0.9), OK)


func test_landforms():
	var land = {"landscape": ALPINE, "cell_size": 4.0, "max_height": 400.0, "seed": 5, "horizon_distance": 4000.0}
	await begin("placed", land)
	await look(Vector3(-520, 260, 260), Vector3(0, 40, 0))
	await press("TerrainTools/landform")
	await press("TerrainLaying/Tools/mountain")
	move(on_screen(-80, 50), {"button_mask": 0})
	await sweep([Vector2(-80, 50), Vector2(-80, 120), Vector2(-80, 250)])
	await take("landforms", -80, 250)
	session().use(null)


func test_caves():
	await begin(
		"dug", {"resolution": Vector2i(257, 257), "cell_size": 0.5, "noise_frequency": 0.012, "max_height": 45.0}
	)
	carve(terrain, TerrainControlPainter.MODE_STAMP, 45.0, [Vector3(0, 0, -22)], {"stamp_height": 30.0})
	var mouth = Vector3(0, height(terrain, 0, 2), 2)
	for side in [Vector3.ZERO, Vector3(4.5, -0.5, 1), Vector3(-4, -1, 2), Vector3(1, 3, -2)]:
		carve(terrain, TerrainControlPainter.MODE_DIG, 4.0, [mouth + side, mouth + Vector3(4, -2, -24)])
	var arch = range(13).map(func(i): return Vector3(-22, 0, 12) + Vector3(8, 0, -2).rotated(Vector3.BACK, i * PI / 12))
	var foot = Vector3.UP * (height(terrain, -22, 12) - 1)
	carve(terrain, TerrainControlPainter.MODE_CAVE_FILL, 1.8, arch.map(func(point): return point + foot))
	await look(mouth + Vector3(2, 9, 42), mouth + Vector3(-7, 0, 0))
	await key(KEY_G)
	session().set_option("brush_size", 3.0)
	await take("caves", 13, 4)


func test_import():
	await begin("imported", {"noise_fractal": TerrainGenerator.FRACTAL_RIDGED, "max_height": 120.0})
	terrain.export_map("height", "res://ridges.exr")
	terrain.noise_fractal = TerrainGenerator.FRACTAL_FBM
	var dialog = tree.root.find_children("ImportDialog", "", true, false)[0]
	dialog.open("res://ridges.exr")
	await until(func(): return not dialog.get_ok_button().disabled)
	await Shot.take(self, "import")
	dialog.hide()


func test_rules():
	await begin("ruled", {"landscape": ALPINE, "cell_size": 4.0, "max_height": 500.0, "seed": 3})
	await key(KEY_X)
	control("Textures/Add").get_popup().get_node("Surfaces").index_pressed.emit(0)
	control("Textures")._choose(9)
	await look(Vector3(-700, 800, 1100), Vector3(0, 150, 0))
	control("Rules/Rule/Pin").pressed.emit()
	await look(Vector3(-700, 800, 1100), Vector3(0, 150, 0))
	await Shot.take(self, "rules")
	session().use(null)
