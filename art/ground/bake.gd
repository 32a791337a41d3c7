extends RefCounted
## Turns a painted canvas into its three textures.

const Canvas := preload("canvas.gd")
const Field := preload("field.gd")
const SIDE := 512
const HEIGHT_SIDE := 256
const ALBEDO_QUALITY := 0.82
const HEIGHT_QUALITY := 0.5
## A hollow is measured against the mean height over each of these widths, in pixels of the canvas.
const OCCLUSION_WIDTHS: Array[int] = [8, 32]
## Swells that are broader than this many pixels of the canvas are left out of the height texture.
const BROADEST_SWELL := 256


## Each channel is divided by its own blur, which takes out broad blotches and sets the mean colour at once.
static func albedo_texture(canvas: Canvas) -> Texture2D:
	var light := _ambient_light(canvas)
	var colors := canvas.colors
	var bytes := PackedByteArray()
	bytes.resize(SIDE * SIDE * 3)
	for channel: int in 3:
		var values := PackedFloat32Array()
		values.resize(Field.AREA)
		for index: int in Field.AREA:
			values[index] = colors[index][channel] * light[index]
		var detail := Field.shrunk(values, SIDE)
		var blotches := Field.shrunk(Field.blurred(values, canvas.broadest_blotch), SIDE)
		var mean: float = canvas.mean_color[channel] * 255.0
		for index: int in SIDE * SIDE:
			bytes[index * 3 + channel] = clampi(roundi(detail[index] / blotches[index] * mean), 0, 255)
	return _compressed(Image.create_from_data(SIDE, SIDE, false, Image.FORMAT_RGB8, bytes), ALBEDO_QUALITY)


## Green points up the picture, as OpenGL has it.
static func normal_texture(canvas: Canvas) -> Texture2D:
	var heights := Field.shrunk(canvas.heights, SIDE)
	var two_pixels := 2.0 * Field.SIDE / SIDE / canvas.pixels_per_metre
	var image := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RGB8)
	for y: int in SIDE:
		for x: int in SIDE:
			var fall_right := heights[y * SIDE + posmod(x - 1, SIDE)] - heights[y * SIDE + posmod(x + 1, SIDE)]
			var fall_up := heights[posmod(y + 1, SIDE) * SIDE + x] - heights[posmod(y - 1, SIDE) * SIDE + x]
			var normal := Vector3(fall_right, fall_up, two_pixels).normalized() * 0.5 + Vector3.ONE * 0.5
			image.set_pixel(x, y, Color(normal.x, normal.y, normal.z))
	return _compressed(image, canvas.normal_quality)


## Histogram equalisation: each height becomes its rank, which fills the range and puts the mean at a half.
static func height_texture(canvas: Canvas) -> Texture2D:
	var heights := Field.shrunk(canvas.heights, HEIGHT_SIDE)
	var swells := Field.shrunk(Field.blurred(canvas.heights, BROADEST_SWELL), HEIGHT_SIDE)
	for index: int in heights.size():
		heights[index] -= swells[index]
	var ranked := heights.duplicate()
	ranked.sort()
	var bytes := PackedByteArray()
	for height: float in heights:
		bytes.append(ranked.bsearch(height) * 256 / ranked.size())
	var image := Image.create_from_data(HEIGHT_SIDE, HEIGHT_SIDE, false, Image.FORMAT_L8, bytes)
	image.convert(Image.FORMAT_RGB8)
	return _compressed(image, HEIGHT_QUALITY)


## Ambient occlusion by unsharp masking of the depth: a place is dark by how far it lies below its surroundings.
static func _ambient_light(canvas: Canvas) -> PackedFloat32Array:
	var heights := canvas.heights
	var light := PackedFloat32Array()
	light.resize(Field.AREA)
	light.fill(1.0)
	var share := canvas.occlusion / OCCLUSION_WIDTHS.size()
	var half_depth := canvas.occlusion_depth
	for width: int in OCCLUSION_WIDTHS:
		var surroundings := Field.blurred(heights, width)
		for index: int in Field.AREA:
			var depth := maxf(surroundings[index] - heights[index], 0.0)
			light[index] -= share * depth / (depth + half_depth)
	return light


static func _compressed(image: Image, quality: float) -> Texture2D:
	image.generate_mipmaps()
	var texture := PortableCompressedTexture2D.new()
	texture.keep_compressed_buffer = true
	texture.create_from_image(image, PortableCompressedTexture2D.COMPRESSION_MODE_LOSSY, false, quality)
	return texture
