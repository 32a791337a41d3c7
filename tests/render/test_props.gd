extends "res://tests/render_case.gd"
## Props look the same at every level, and go from one to the next gradually.

const SKY = Color.MAGENTA


## One adopted prop at the origin, on ground that is not drawn.
func stand(item, properties):
	var terrain = make_flat(33, {"render_layers": 0})
	terrain.generate()
	var scatter = add_scatter(terrain, properties.merged({"items": [item], "density": 0.0, "cast_shadow": 0}))
	var node = item.scene.instantiate() if item.scene else configured(MeshInstance3D.new(), {"mesh": item.mesh})
	node.position.y = height(terrain, 0, 0)
	equal(scatter.adopt(node), OK)
	node.free()
	look_down(24)
	RenderingServer.set_default_clear_color(SKY)
	stage.add_child(configured(WorldEnvironment.new(), {"environment": Environment.new()}))
	stage.get_child(-1).environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	stage.get_child(-1).environment.ambient_light_color = Color.BLACK
	return terrain


## The pixels that the prop covers from some metres away, and their mean colour. It has one size from any distance.
func seen_from(terrain, distance, size = 22.0):
	var middle = Vector3(0, height(terrain, 0, 0) + size * 0.4, 0)
	camera.projection = Camera3D.PROJECTION_PERSPECTIVE
	camera.fov = rad_to_deg(2 * atan(size / 2 / distance))
	camera.look_at_from_position(middle + Vector3(0.6, 0, 0.8) * distance, middle)
	var image = await picture(terrain)
	var sum = Color(0, 0, 0, 0)
	for x in range(90, 390):
		for y in range(0, 360, 3):
			var pixel = image.get_pixel(x, y)
			sum += pixel if pixel.b < pixel.g + 0.3 else Color(0, 0, 0, 0)
	return [sum.a, sum / max(sum.a, 1.0)]


## The Mobile renderer draws with no sun until it has compiled a new shader, which it does in the background.
func sunlit_from(terrain, distance):
	for attempt in 100:
		if (await seen_from(terrain, distance))[1].g > 0.05:
			break
	return await seen_from(terrain, distance)


func test_a_tree_keeps_its_outline_and_its_colour_through_every_level():
	var item = configured(TerrainScatterItem.new(), {"scene": load("res://addons/belvedere/props/spruce.tscn")})
	item.bake_impostor()
	var terrain = stand(item, {"fade": 0.3})
	await sunlit_from(terrain, 200)
	var first = await sunlit_from(terrain, 30)
	for distance in [39, 60, 112, 128, 200]:
		var seen = await sunlit_from(terrain, distance)
		near(seen[0] / first[0], 1.0, 0.2, "its area from %d m" % distance)
		near(
			Vector3(seen[1].r - first[1].r, seen[1].g - first[1].g, 0),
			Vector3.ZERO,
			0.045,
			"its colour from %d m" % distance
		)


func test_the_engines_material_and_ours_both_fade_out_gradually():
	var foliage = configured(ShaderMaterial.new(), {"shader": load("res://addons/belvedere/shaders/foliage.gdshader")})
	var item = configured(TerrainScatterItem.new(), {"mesh": BoxMesh.new()})
	var terrain = stand(item, {"fade": 0.5, "view_distance": 100.0})
	for material in [StandardMaterial3D.new(), foliage]:
		item.mesh = configured(BoxMesh.new(), {"material": material})
		var areas = []
		for distance in [45, 65, 75, 85, 102]:
			areas.append((await seen_from(terrain, distance, 2.0))[0])
		near(areas[2] / areas[0], 0.5, 0.12)
		check(areas[0] > areas[1] and areas[1] > areas[2] and areas[2] > areas[3] and areas[4] == 0, str(areas))


func test_grass_has_the_colour_of_its_ground_and_moves_in_the_wind():
	var slot = configured(TerrainTexture.new(), {"albedo_color": Color(0.5, 0.42, 0.25)})
	var terrain = make_flat(65, {"control_layers": configured(TerrainControlLayers.new(), {"textures": [slot]})})
	look_unlit(8)
	var ground = height(terrain, 0, 0) if terrain.generate() == OK else 0.0
	camera.look_at_from_position(Vector3(0, ground + 6, 14), Vector3(0, ground, 0))
	var mean = func(image):
		image.resize(1, 1, Image.INTERPOLATE_LANCZOS)
		return Vector3(image.get_pixel(0, 0).r, image.get_pixel(0, 0).g, image.get_pixel(0, 0).b)
	var bare = await picture(terrain)
	var item = configured(TerrainScatterItem.new(), {"scene": load("res://addons/belvedere/props/grass.tscn")})
	(
		add_scatter(
			terrain,
			{"items": [item], "density": 2.0, "cast_shadow": 0, "near_viewer_only": true, "view_distance": 30.0}
		)
		. scatter()
	)
	var grown = await picture(terrain)
	var later = await picture(terrain)
	check(grown.compute_image_metrics(bare, true).root_mean_squared > 2 and later.get_data() != grown.get_data())
	near(mean.call(grown), mean.call(bare), 0.07)
