extends RefCounted
## A square of ground that tiles. Its heights are a depth buffer: a thing shows only where it is the highest.

const Field := preload("field.gd")
const SIDE := Field.SIDE

## Heights are in metres.
var heights := PackedFloat32Array()
var colors := PackedColorArray()
var random := RandomNumberGenerator.new()
var pixels_per_metre: float
## The finished albedo is scaled to have this mean, in sRGB.
var mean_color := Color.GRAY
## A hollow that lies this many metres below its surroundings is darkened by half of `occlusion`.
var occlusion_depth := 0.02
## This is the share of the light that the deepest hollow loses.
var occlusion := 0.6
## Changes of colour that are broader than this many pixels are taken out, since they would show the tiling.
var broadest_blotch := 128
## This is the quality of the lossy compression of the normal map, from 0 to 1.
var normal_quality := 0.7


func _init(metres: float, seed_value: int) -> void:
	pixels_per_metre = SIDE / metres
	random.seed = seed_value
	heights.resize(Field.AREA)
	colors.resize(Field.AREA)


func noise(cells: Vector2i, octaves: int, roughness: float) -> PackedFloat32Array:
	return Field.noise(random, cells, octaves, roughness)


func between(low: float, high: float) -> float:
	return random.randf_range(low, high)


## Returns a size within a range, with small ones much the commonest, as they are among broken things.
func size_within(sizes: Vector2) -> float:
	return sizes.x * pow(sizes.y / sizes.x, pow(random.randf(), 2.0))


## Places are in pixels.
func any_place() -> Vector2:
	return Vector2(random.randf(), random.randf()) * SIDE


## Returns the lowest of some random places, so that what is put there fills a gap.
func low_place(tries: int) -> Vector2:
	var lowest := any_place()
	for attempt: int in tries - 1:
		var place := any_place()
		if height_at(place) < height_at(lowest):
			lowest = place
	return lowest


func any_direction() -> Vector2:
	return Vector2.from_angle(random.randf() * TAU)


## Returns one of the colours, made lighter or darker by up to the share `spread`.
func any_color(palette: Array[Color], spread: float) -> Color:
	return palette[random.randi() % palette.size()] * between(1.0 - spread, 1.0 + spread)


## Returns a random place near another, typically `metres` away.
func place_near(place: Vector2, metres: float) -> Vector2:
	return place + Vector2(random.randfn(), random.randfn()) * metres * pixels_per_metre


func height_at(place: Vector2) -> float:
	return heights[Field.index_at(place)]


## Covers the canvas with crumbly soil, whose bumps are about `relief` metres high.
func lay_soil(color: Color, relief: float) -> void:
	var bumps := noise(Vector2i(16, 16), 5, 0.6)
	var crumbs := noise(Vector2i(256, 256), 2, 0.8)
	for index: int in Field.AREA:
		heights[index] = (bumps[index] + crumbs[index] * 0.2) * relief
		colors[index] = color * (1.0 + crumbs[index] * 0.3 + bumps[index] * 0.15)


## Multiplies the colours by a noise, to within about the share `strength`.
func mottle(field: PackedFloat32Array, strength: float) -> void:
	for index: int in Field.AREA:
		colors[index] *= 1.0 + field[index] * strength


## Adds a noise of about `metres` to the heights.
func roughen(field: PackedFloat32Array, metres: float) -> void:
	for index: int in Field.AREA:
		heights[index] += field[index] * metres


## Pushes the whole picture about by a noise of about `metres`, so that no edge stays straight.
func warp(cells: Vector2i, octaves: int, metres: float) -> void:
	var across := noise(cells, octaves, 0.6)
	var down := noise(cells, octaves, 0.6)
	var old_heights := heights.duplicate()
	var old_colors := colors.duplicate()
	var reach := metres * pixels_per_metre
	for y: int in SIDE:
		for x: int in SIDE:
			var index := y * SIDE + x
			var column := posmod(x + roundi(across[index] * reach), SIDE)
			var row := posmod(y + roundi(down[index] * reach), SIDE)
			heights[index] = old_heights[row * SIDE + column]
			colors[index] = old_colors[row * SIDE + column]
