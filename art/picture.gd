extends RefCounted
## A square picture that tiles, with a colour and a height at each pixel, and the noises that it is drawn with.

const SIDE := 512
const QUALITY := 0.82

var _colors := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RGB8)
var _heights := PackedFloat32Array()
var _metres: float


## `paint` takes a place from 0 to 1, and returns the colour there, with the height in metres as its alpha.
func _init(metres: float, paint: Callable) -> void:
	_metres = metres
	_heights.resize(SIDE * SIDE)
	for y: int in SIDE:
		for x: int in SIDE:
			var painted: Color = paint.call(Vector2(x + 0.5, y + 0.5) / SIDE)
			_colors.set_pixel(x, y, painted)
			_heights[y * SIDE + x] = painted.a


func albedo_texture() -> Texture2D:
	return _compressed(_colors.duplicate())


func normal_texture() -> Texture2D:
	var normals := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RGB8)
	for y: int in SIDE:
		for x: int in SIDE:
			var fall := Vector2(_height(x - 1, y) - _height(x + 1, y), _height(x, y + 1) - _height(x, y - 1))
			var normal := Vector3(fall.x, fall.y, 2.0 * _metres / SIDE).normalized() * 0.5 + Vector3.ONE * 0.5
			normals.set_pixel(x, y, Color(normal.x, normal.y, normal.z))
	return _compressed(normals)


## Returns a number from 0 to 1 that looks random.
static func random(x: int, y: int, seed_value: int) -> float:
	var bits := (x * 374761393 + y * 668265263 + seed_value * 1442695041) & 0x7fffffff
	bits = ((bits ^ (bits >> 13)) * 1274126177) & 0x7fffffff
	return float((bits ^ (bits >> 16)) & 0xffff) / 0xffff


## Returns value noise from -1 to 1, with a number of cells across and down the picture.
static func noise(at: Vector2, cells: Vector2i, seed_value: int) -> float:
	var scaled := at * Vector2(cells)
	var low := Vector2i(scaled.floor())
	var across := smoothstep(0.0, 1.0, scaled.x - low.x)
	var left := posmod(low.x, cells.x)
	var right := posmod(low.x + 1, cells.x)
	var top := posmod(low.y, cells.y)
	var bottom := posmod(low.y + 1, cells.y)
	var upper := lerpf(random(left, top, seed_value), random(right, top, seed_value), across)
	var lower := lerpf(random(left, bottom, seed_value), random(right, bottom, seed_value), across)
	return lerpf(upper, lower, smoothstep(0.0, 1.0, scaled.y - low.y)) * 2.0 - 1.0


## Adds octaves of that noise, each twice as fine as the last.
static func mottle(at: Vector2, cells: Vector2i, octaves: int, seed_value: int) -> float:
	var sum := 0.0
	for octave: int in octaves:
		sum += noise(at, cells * (1 << octave), seed_value + octave) * pow(0.62, octave)
	return sum * 0.6


## Returns Worley's cells: the distance to the nearest point, the distance from its cell's edge, a number from 0 to 1
## for that cell, and how far the place lies along a direction of that cell's own. Distances are in cells.
static func stones(at: Vector2, cells: int, seed_value: int) -> Vector4:
	var scaled := at * cells
	var found := Vector4(INF, INF, 0.0, 0.0)
	for y: int in range(floori(scaled.y) - 1, floori(scaled.y) + 2):
		for x: int in range(floori(scaled.x) - 1, floori(scaled.x) + 2):
			var cell := Vector2i(posmod(x, cells), posmod(y, cells))
			var jitter := Vector2(random(cell.x, cell.y, seed_value), random(cell.x, cell.y, seed_value + 1))
			var offset := scaled - Vector2(x, y) - jitter
			if offset.length() < found.x:
				var number := random(cell.x, cell.y, seed_value + 2)
				found = Vector4(offset.length(), found.x, number, offset.dot(Vector2.from_angle(number * 91.0)))
			else:
				found.y = minf(found.y, offset.length())
	found.y -= found.x
	return found


func _height(x: int, y: int) -> float:
	return _heights[posmod(y, SIDE) * SIDE + posmod(x, SIDE)]


func _compressed(image: Image) -> Texture2D:
	image.generate_mipmaps()
	var texture := PortableCompressedTexture2D.new()
	texture.keep_compressed_buffer = true
	texture.create_from_image(image, PortableCompressedTexture2D.COMPRESSION_MODE_LOSSY, false, QUALITY)
	return texture
