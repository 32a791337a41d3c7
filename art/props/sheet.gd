extends RefCounted
## A transparent picture to paint plants on. Places and sizes are in metres, with Y the way that the plant grows.

## It is painted at this many times the texture's size.
const OVERSAMPLING := 2
## Samples are this many pixels apart, which leaves no holes at any angle.
const STEP := 0.7
const QUALITY := 0.8
## Alpha is stored without loss, so it is rounded to this many steps to keep the file small.
const ALPHA_STEPS := 15.0
## The encoder throws away the colour of texels whose alpha is 0.
const LEAST_ALPHA := 1.5 / 255.0

## The mean colour of what was painted. `texture` sets it.
var mean_color: Color
var _image: Image
var _to_pixels: Transform2D


func _init(texels: Vector2i) -> void:
	_image = Image.create_empty(texels.x * OVERSAMPLING, texels.y * OVERSAMPLING, false, Image.FORMAT_RGBA8)


## Puts the origin at the bottom left corner, and Y along the diagonal, which is `length` long.
func lay_diagonally(length: float) -> void:
	var scale := _image.get_width() / length
	_to_pixels = Transform2D(Vector2(scale, scale), Vector2(scale, -scale), Vector2(0.0, _image.get_height()))


## Puts the origin at the middle of the bottom edge, and Y up the picture, which is `height` tall.
func lay_upright(height: float) -> void:
	var scale := _image.get_height() / height
	var origin := Vector2(_image.get_width() * 0.5, _image.get_height())
	_to_pixels = Transform2D(Vector2(scale, 0.0), Vector2(0.0, -scale), origin)


## Returns how far it is from a place to the picture's edge along a heading.
func room(place: Vector2, heading: Vector2) -> float:
	var pixel := _to_pixels * place
	var stride := _to_pixels.basis_xform(heading)
	var nearest := INF
	for axis: int in 2:
		var gap := _image.get_size()[axis] - pixel[axis] if stride[axis] > 0.0 else pixel[axis]
		nearest = minf(nearest, gap / maxf(absf(stride[axis]), 0.001))
	return maxf(nearest, 0.0)


## Paints a straight stroke whose width runs from `widths.x` to `widths.y`.
func line(from: Vector2, to: Vector2, widths: Vector2, color: Color) -> void:
	var start := _to_pixels * from
	var end := _to_pixels * to
	var steps := ceili(start.distance_to(end))
	for step: int in steps + 1:
		var along := float(step) / maxi(steps, 1)
		var width := maxi(roundi(lerpf(widths.x, widths.y, along) * _to_pixels.x.length()), 1)
		var corner := start.lerp(end, along) - Vector2.ONE * width * 0.5
		_image.fill_rect(Rect2i(Vector2i(corner.round()), Vector2i(width, width)), color)


## Paints a leaf or a petal, with one half darker than the other. It has `lobes` waves along each edge.
func leaf(from: Vector2, to: Vector2, width: float, lobes: int, color: Color) -> void:
	var start := _to_pixels * from
	var end := _to_pixels * to
	var sideways := (end - start).orthogonal().normalized() * STEP
	var steps := ceili(start.distance_to(end) / STEP)
	var bounds := Rect2i(Vector2i.ZERO, _image.get_size())
	var shaded := color.darkened(0.12)
	for step: int in steps:
		var along := float(step) / steps
		var outline := pow(sin(along * PI), 0.7) * (1.0 - 0.3 * pow(sin(along * PI * lobes), 4.0))
		var reach := roundi(outline * width * 0.5 * _to_pixels.x.length() / STEP)
		var spine := start.lerp(end, along)
		for offset: int in range(-reach, reach + 1):
			var pixel := Vector2i(spine + sideways * offset)
			if bounds.has_point(pixel):
				_image.set_pixelv(pixel, shaded if offset < 0 else color)


## The mipmaps weigh colours by their alpha, so that the plant keeps its colour at any distance.
func texture(name: String) -> Texture2D:
	var sharp: Image = _image.duplicate()
	sharp.convert(Image.FORMAT_RGBAF)
	sharp.shrink_x2()
	var levels: Array[Image] = [sharp]
	while levels[-1].get_width() > 1:
		var smaller: Image = levels[-1].duplicate()
		smaller.shrink_x2()
		levels.append(smaller)
	var whole := levels[-1].get_pixel(0, 0)
	mean_color = whole / whole.a
	var bytes := PackedByteArray()
	for level: int in levels.size():
		bytes.append_array(_bled(levels.slice(level)).get_data())
	var image := Image.create_from_data(sharp.get_width(), sharp.get_height(), true, Image.FORMAT_RGBA8, bytes)
	return compressed(image, name)


## The name becomes the texture's file name.
static func compressed(image: Image, name: String) -> Texture2D:
	if not image.has_mipmaps():
		image.generate_mipmaps()
	var made := PortableCompressedTexture2D.new()
	made.resource_name = name
	made.keep_compressed_buffer = true
	made.create_from_image(image, PortableCompressedTexture2D.COMPRESSION_MODE_LOSSY, false, QUALITY)
	return made


## Each transparent texel of the first level takes the colour of the paint nearest to it, so that no fringe is dark.
## The levels have their colours multiplied by their alpha.
static func _bled(levels: Array[Image]) -> Image:
	var bled := Image.create_empty(levels[0].get_width(), levels[0].get_height(), false, Image.FORMAT_RGBA8)
	for y: int in bled.get_height():
		for x: int in bled.get_width():
			var color := levels[0].get_pixel(x, y)
			var alpha := maxf(roundf(color.a * ALPHA_STEPS) / ALPHA_STEPS, LEAST_ALPHA)
			var level := 0
			while color.a <= 0.0:
				level += 1
				color = levels[level].get_pixel(x >> level, y >> level)
			bled.set_pixel(x, y, Color(color / color.a, alpha))
	return bled
