extends RefCounted
## The benchmark scene. Its line keeps its size in metres at any resolution.

const PIXELS = 256

var terrain = TerrainGenerator.new()
var camera = Camera3D.new()
var rail = Path3D.new()
var stations = []


func _init(parent, side = 2049):
	terrain.resolution = Vector2i(side, side)
	terrain.noise_frequency = 1.0 / 512
	terrain.noise_octaves = 6
	terrain.max_height = 240
	terrain.max_slope_degrees = 40
	terrain.collision_enabled = false
	terrain.auto_regenerate = false
	terrain.generate_on_ready = false
	terrain.control_layers = _layers()
	parent.add_child(terrain)
	rail.curve = Curve3D.new()
	terrain.add_rail(rail)
	for i in 5:
		var station = Node3D.new()
		station.position = Vector3(i * 420 - 840, 110 + i * 5, i % 2 * 150)
		rail.curve.add_point(station.position, Vector3(-140, 0, 0), Vector3(140, 0, 0))
		terrain.add_station(station)
		stations.append(station)
	camera.position = Vector3(0, 150, 0)
	terrain.add_child(camera)
	camera.make_current()


func _layers():
	var layers = TerrainControlLayers.new()
	layers.resolution = Vector2i(PIXELS, PIXELS)
	layers.biome_map = _texture(func(at): return (at.x / 128 + at.y / 128 * 2) / 255.0)
	var patch = Rect2i(24, 24, 72, 72)
	layers.slope_limit_map = _texture(func(at): return 15.0 / 90 if patch.has_point(at) else 1.0)
	for i in 4:
		layers.add_biome("Biome %d" % i)
		layers.biomes[i].height_scale = 1.0 - i * 0.05
		layers.biomes[i].height_offset = i * 2.0
		var centre = Vector2i.ONE * (50 + 50 * i)
		layers.mask_layers.append(_texture(func(at): return max(1 - at.distance_to(centre) / 85, 0)))
	return layers


func _texture(value):
	var image = Image.create_empty(PIXELS, PIXELS, false, Image.FORMAT_RF)
	for z in PIXELS:
		for x in PIXELS:
			image.set_pixel(x, z, Color(value.call(Vector2i(x, z)), 0, 0))
	return ImageTexture.create_from_image(image)


func build():
	terrain.seed += 1
	terrain.generate()


func drag_station():
	stations[2].position.x += -1 if stations[2].position.x > 0 else 1
	terrain.generate()


func drag_point():
	var point = rail.curve.get_point_position(2)
	rail.curve.set_point_position(2, point + Vector3(0, 0, -1 if point.z > 0 else 1))
	terrain.generate()
