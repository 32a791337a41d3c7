extends RefCounted
## Makes and filters fields: squares of numbers that tile, stored row by row.

## A field is twice as fine as the finished texture, so that thin things have smooth edges.
const SIDE := 1024
const AREA := SIDE * SIDE
## The cubic filter reads this many pixels beyond an edge.
const MARGIN := 2


static func index_at(place: Vector2) -> int:
	return posmod(floori(place.y), SIDE) * SIDE + posmod(floori(place.x), SIDE)


## Returns fractal noise, mostly from -1 to 1. Each octave is `roughness` times as strong as the one before.
## It is built as a pyramid: the sum so far is doubled in size, and random numbers are added to it.
## The counts of cells must be powers of two.
static func noise(dice: RandomNumberGenerator, cells: Vector2i, octaves: int, roughness: float) -> PackedFloat32Array:
	var image := Image.create_empty(cells.x, cells.y, false, Image.FORMAT_RF)
	for octave: int in octaves:
		var size := cells * (1 << octave)
		var values := _enlarged(image, size).get_data().to_float32_array()
		var strength := pow(roughness, octave) * sqrt(1.0 - roughness * roughness)
		for index: int in values.size():
			values[index] += dice.randf_range(-strength, strength)
		image = Image.create_from_data(size.x, size.y, false, Image.FORMAT_RF, values.to_byte_array())
	return _enlarged(image, Vector2i(SIDE, SIDE)).get_data().to_float32_array()


## Returns the field without any detail finer than `width` pixels, which must be a power of two.
static func blurred(field: PackedFloat32Array, width: int) -> PackedFloat32Array:
	var image := _shrunk_image(field, SIDE / width)
	return _enlarged(image, Vector2i(SIDE, SIDE)).get_data().to_float32_array()


## Returns a smaller square of averages, whose side must be a power of two.
static func shrunk(field: PackedFloat32Array, side: int) -> PackedFloat32Array:
	return _shrunk_image(field, side).get_data().to_float32_array()


static func _shrunk_image(field: PackedFloat32Array, side: int) -> Image:
	var image := Image.create_from_data(SIDE, SIDE, false, Image.FORMAT_RF, field.to_byte_array())
	while image.get_width() > side:
		image.shrink_x2()
	return image


## The image is framed with its own opposite edges while it is enlarged, so that the result still tiles.
static func _enlarged(image: Image, size: Vector2i) -> Image:
	var small := image.get_size()
	if small == size:
		return image
	var margin := Vector2i(MARGIN, MARGIN)
	var framed := Image.create_empty(small.x + MARGIN * 2, small.y + MARGIN * 2, false, Image.FORMAT_RF)
	for row: int in range(-1, 2):
		for column: int in range(-1, 2):
			framed.blit_rect(image, Rect2i(Vector2i.ZERO, small), margin + small * Vector2i(column, row))
	var factor := size / small
	framed.resize(framed.get_width() * factor.x, framed.get_height() * factor.y, Image.INTERPOLATE_CUBIC)
	return framed.get_region(Rect2i(margin * factor, size))
