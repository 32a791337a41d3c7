extends RefCounted
## Paints scree and gravel by dropping stones one on another. Sizes are in metres.

const Canvas := preload("canvas.gd")
const Stone := preload("stone.gd")
const SCREE: Array[Color] = [
	Color(0.52, 0.5, 0.47), Color(0.49, 0.48, 0.465), Color(0.54, 0.51, 0.46), Color(0.5, 0.47, 0.435)
]
const PEBBLES: Array[Color] = [
	Color(0.52, 0.5, 0.47),
	Color(0.46, 0.45, 0.435),
	Color(0.57, 0.51, 0.43),
	Color(0.51, 0.45, 0.39),
	Color(0.6, 0.575, 0.53),
	Color(0.38, 0.37, 0.36),
	Color(0.53, 0.5, 0.44),
	Color(0.5, 0.445, 0.4),
]


static func scree() -> Canvas:
	var canvas := Canvas.new(4.0, 31)
	canvas.mean_color = Color(0.5, 0.48, 0.45)
	canvas.occlusion_depth = 0.011
	canvas.occlusion = 0.8
	canvas.lay_soil(Color(0.38, 0.35, 0.31), 0.008)
	_drop_shards(canvas, 7000, Vector2(0.018, 0.05))
	_drop_shards(canvas, 1400, Vector2(0.055, 0.13))
	_drop_shards(canvas, 190, Vector2(0.11, 0.21))
	_drop_shards(canvas, 1500, Vector2(0.02, 0.07))
	canvas.warp(Vector2i(64, 64), 3, 0.005)
	canvas.roughen(canvas.noise(Vector2i(64, 64), 4, 0.6), 0.004)
	canvas.mottle(canvas.noise(Vector2i(64, 64), 4, 0.92), 0.24)
	return canvas


static func gravel() -> Canvas:
	var canvas := Canvas.new(1.5, 32)
	canvas.mean_color = Color(0.49, 0.46, 0.42)
	canvas.occlusion_depth = 0.003
	canvas.occlusion = 0.8
	canvas.lay_soil(Color(0.38, 0.34, 0.28), 0.002)
	_drop_pebbles(canvas, 8000, Vector2(0.005, 0.012))
	_drop_pebbles(canvas, 2300, Vector2(0.013, 0.036))
	_drop_pebbles(canvas, 1500, Vector2(0.006, 0.014))
	canvas.mottle(canvas.noise(Vector2i(64, 64), 4, 0.95), 0.26)
	return canvas


## Returns a stone of random shape and posture, lying in the lowest of a number of places.
static func dropped(canvas: Canvas, radii: Vector2, palette: Array[Color], tries: int) -> Stone:
	var stone := Stone.new()
	stone.radii = Vector2(1.0, canvas.between(0.55, 0.9)) * canvas.size_within(radii)
	stone.turn = canvas.between(0.0, TAU)
	stone.thickness = stone.radii.y * canvas.between(0.5, 0.8)
	stone.tilt = canvas.any_direction() * canvas.between(0.0, 0.3)
	stone.color = canvas.any_color(palette, 0.14)
	stone.settle(canvas, tries)
	return stone


static func _drop_shards(canvas: Canvas, count: int, radii: Vector2) -> void:
	for number: int in count:
		var stone := dropped(canvas, radii, SCREE, 5)
		stone.peak = 1.0
		stone.stamp_broken(canvas)


static func _drop_pebbles(canvas: Canvas, count: int, radii: Vector2) -> void:
	for number: int in count:
		dropped(canvas, radii, PEBBLES, 6).stamp_worn(canvas)
