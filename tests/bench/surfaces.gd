extends RefCounted
## Textures for the benchmark scene.

const PRESET = "res://addons/belvedere/surfaces/presets/alpine.tres"
const SHAPE_RULES = {"curvature": -0.05, "occlusion": 0.15, "aspect": 180.0, "wetness": 0.3}


## Three slots with rules over a first. They follow the height, and with `follows_shape` the shape maps too.
static func add_ruled_slots(terrain, follows_shape):
	var slots = range(4).map(func(_index): return TerrainTexture.new())
	for index in range(1, 4):
		slots[index].auto_enabled = true
		slots[index].auto_rules = [_rule("height", index * 10.0)]
	for map in SHAPE_RULES if follows_shape else {}:
		slots[SHAPE_RULES.keys().find(map) % 3 + 1].auto_rules.append(_rule(map, SHAPE_RULES[map]))
	terrain.control_layers.textures = slots


## Gives it shading and the alpine preset's slots, fitted to its heights, and returns those.
static func add_preset(terrain):
	var preset = load(PRESET)
	terrain.control_layers.textures = preset.textures.map(func(slot): return slot.duplicate())
	for slot in terrain.control_layers.textures:
		for rule in slot.auto_rules.filter(func(own): return own.map == "height"):
			rule.min_value *= terrain.max_height / preset.get_meta("relief")
	terrain.shading = TerrainShading.new()
	return terrain.control_layers.textures


static func large_texture(own_seed):
	var noise = FastNoiseLite.new()
	noise.seed = own_seed
	noise.frequency = 0.1
	var image = noise.get_image(256, 256)
	image.convert(Image.FORMAT_RGBA8)
	image.resize(2048, 2048)
	return ImageTexture.create_from_image(image)


static func add_large_slots(terrain):
	var slots = range(16).map(func(_index): return TerrainTexture.new())
	for index in 16:
		slots[index].albedo_texture = large_texture(index)
		slots[index].normal_texture = slots[index].albedo_texture
	terrain.control_layers.textures = slots
	return slots


## The engine's own material, with the maps that a slot has.
static func triplanar(slot):
	var material = StandardMaterial3D.new()
	material.uv1_triplanar = true
	material.uv1_scale = Vector3.ONE * slot.tiling
	material.albedo_texture = slot.albedo_texture
	material.normal_enabled = true
	material.normal_texture = slot.normal_texture
	material.roughness_texture = slot.height_texture
	return material


static func _rule(map, least):
	var rule = TerrainScatterRule.new()
	rule.map = map
	rule.min_value = least
	rule.feather = abs(least) * 0.5
	return rule
