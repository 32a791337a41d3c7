extends RefCounted
## The materials that the models share. Most are nearly grey, and take their colour from the vertices.

const Picture := preload("../picture.gd")
const LINE_TEXTURES := "res://addons/belvedere/styles/textures"
const STONE_TINT := Color(0.9, 0.87, 0.82)
const STONE_TILE_METRES := 3.2
const PLASTER_TILE_METRES := 5.0
const BOARD_TILE_METRES := 3.6
const SHINGLE_TILE_METRES := 4.4
const FLOWER_TILE_METRES := 2.0
const ENAMEL_TILE_METRES := 4.0
const BOARDS_ACROSS := 16
const SHINGLES_ACROSS := 22
const SHINGLE_COURSES := 14


## Returns a material for each finish, in the order of the enum in model.gd.
static func all() -> Array[StandardMaterial3D]:
	return [
		_stone(),
		_textured("plaster", PLASTER_TILE_METRES, _plaster, false),
		_textured("boards", BOARD_TILE_METRES, _boards, true),
		_textured("shingles", SHINGLE_TILE_METRES, _shingles, true),
		_textured("flowers", FLOWER_TILE_METRES, _flowers, false),
		_enamel(),
		_plain("paint", 0.8, 0.0),
		_plain("brass", 0.36, 0.7),
		_plain("glass", 0.15, 0.2),
	]


static func _plain(name: String, roughness: float, metallic: float) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.resource_name = name
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.roughness = roughness
	material.metallic = metallic
	return material


## Texture coordinates are in metres, so the material scales them to its tile.
static func _tiled(name: String, metres: float) -> StandardMaterial3D:
	var material := _plain(name, 0.92, 0.0)
	material.metallic_specular = 0.25
	material.uv1_scale = Vector3.ONE / metres
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	return material


static func _stone() -> StandardMaterial3D:
	var material := _tiled("stone", STONE_TILE_METRES)
	material.albedo_texture = load(LINE_TEXTURES.path_join("masonry.res"))
	material.albedo_color = STONE_TINT
	material.normal_enabled = true
	material.normal_texture = load(LINE_TEXTURES.path_join("masonry_normal.res"))
	return material


static func _enamel() -> StandardMaterial3D:
	var material := _textured("enamel", ENAMEL_TILE_METRES, _soot, false)
	material.roughness = 0.42
	material.metallic_specular = 0.5
	return material


static func _textured(name: String, metres: float, paint: Callable, has_relief: bool) -> StandardMaterial3D:
	var picture := Picture.new(metres, paint)
	var material := _tiled(name, metres)
	material.albedo_texture = picture.albedo_texture()
	material.albedo_texture.resource_name = name + "_albedo"
	if has_relief:
		material.normal_enabled = true
		material.normal_texture = picture.normal_texture()
		material.normal_texture.resource_name = name + "_normal"
	return material


static func _plaster(at: Vector2) -> Color:
	var cloud := Picture.mottle(at, Vector2i(4, 4), 5, 101)
	var streak := Picture.mottle(at, Vector2i(18, 2), 2, 107)
	var stain := smoothstep(-0.5, 1.1, cloud * 0.8 + streak * 0.25)
	return Color(Color(0.95, 0.95, 0.94).lerp(Color(0.85, 0.83, 0.79), stain), 0.0)


static func _soot(at: Vector2) -> Color:
	var cloud := Picture.mottle(at, Vector2i(4, 3), 3, 141)
	var streak := Picture.mottle(at, Vector2i(26, 2), 2, 145)
	return Color(Color.WHITE.lerp(Color(0.8, 0.76, 0.71), smoothstep(-0.4, 0.9, cloud * 0.8 + streak * 0.45)), 0.0)


static func _boards(at: Vector2) -> Color:
	var board := floori(at.x * BOARDS_ACROSS)
	var to_edge := 0.5 - absf(at.x * BOARDS_ACROSS - board - 0.5)
	var number := Picture.random(board, 0, 111)
	var along := Vector2(at.x, at.y + number)
	var grain := Picture.mottle(along, Vector2i(80, 4), 2, 112)
	var bleach := Picture.mottle(along, Vector2i(5, 2), 2, 115)
	var tone := Color(0.82, 0.74, 0.66).lerp(Color(0.84, 0.86, 0.88), smoothstep(-0.5, 0.7, bleach))
	var light := (0.8 + number * 0.28 + grain * 0.14 + bleach * 0.1) * lerpf(0.4, 1.0, smoothstep(0.0, 0.1, to_edge))
	return Color(tone * light, smoothstep(0.0, 0.2, to_edge) * 0.014)


static func _shingles(at: Vector2) -> Color:
	var course := floori(at.y * SHINGLE_COURSES)
	var down := at.y * SHINGLE_COURSES - course
	var across := fposmod(at.x + Picture.random(course, 0, 121), 1.0) * SHINGLES_ACROSS
	var number := Picture.random(floori(across), course, 122)
	var to_edge := 0.5 - absf(fmod(across, 1.0) - 0.5)
	var weather := Picture.mottle(at, Vector2i(5, 3), 3, 123)
	var tone := Color(0.86, 0.8, 0.74).lerp(Color(0.78, 0.81, 0.8), fmod(number * 7.0, 1.0))
	# Each course casts a ragged shadow on the top of the next.
	var shadow := lerpf(0.45, 1.0, smoothstep(0.03, 0.2 + fmod(number * 13.0, 1.0) * 0.2, down))
	var light := (0.86 + number * 0.26 + weather * 0.12) * shadow * lerpf(0.65, 1.0, smoothstep(0.0, 0.1, to_edge))
	return Color(tone * light, down * 0.03)


static func _flowers(at: Vector2) -> Color:
	var clump := Picture.stones(at, 17, 131)
	var light := 1.15 - clump.x * 0.55
	if clump.z > 0.42 and clump.x < 0.56:
		return Color(Color(0.66, 0.12, 0.11).lerp(Color(0.72, 0.22, 0.26), fmod(clump.z * 9.0, 1.0)) * light, 0.0)
	return Color(Color(0.2, 0.31, 0.13) * light, 0.0)
