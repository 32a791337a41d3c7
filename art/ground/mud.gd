extends RefCounted
## Paints churned damp soil, with ruts, clods and a few stones. Sizes are in metres.

const Canvas := preload("canvas.gd")
const Field := preload("field.gd")
const LooseStone := preload("loose_stone.gd")
const DAMP := Color(0.29, 0.23, 0.165)
const DRY := Color(0.39, 0.315, 0.225)
const CLODS: Array[Color] = [Color(0.41, 0.335, 0.245), Color(0.37, 0.3, 0.215)]
const STONES: Array[Color] = [Color(0.45, 0.41, 0.35), Color(0.41, 0.36, 0.3)]
const RUT_DEPTH := 0.016


static func paint() -> Canvas:
	var canvas := Canvas.new(3.0, 51)
	canvas.mean_color = Color(0.355, 0.3, 0.235)
	canvas.occlusion_depth = 0.005
	canvas.occlusion = 0.65
	canvas.broadest_blotch = 64
	var lumps := canvas.noise(Vector2i(16, 16), 6, 0.64)
	for index: int in Field.AREA:
		canvas.heights[index] = lumps[index] * 0.016
		canvas.colors[index] = DAMP.lerp(DRY, smoothstep(-1.0, 0.8, lumps[index]))
	_drop_clods(canvas, 1300, Vector2(0.015, 0.06))
	for rut: int in 60:
		_press_rut(canvas)
	_drop_clods(canvas, 6500, Vector2(0.006, 0.026))
	canvas.warp(Vector2i(64, 64), 3, 0.008)
	canvas.roughen(canvas.noise(Vector2i(128, 128), 3, 0.8), 0.0022)
	for stone: int in 130:
		LooseStone.dropped(canvas, Vector2(0.014, 0.04), STONES, 1).stamp_broken(canvas)
	canvas.mottle(canvas.noise(Vector2i(128, 128), 3, 0.95), 0.22)
	return canvas


## Clods gather in clusters, and are half sunk in the soil.
static func _drop_clods(canvas: Canvas, count: int, radii: Vector2) -> void:
	var cluster := Vector2.ZERO
	for number: int in count:
		if number % 10 == 0:
			cluster = canvas.any_place()
		var clod := LooseStone.dropped(canvas, radii, CLODS, 0)
		clod.centre = canvas.place_near(cluster, radii.y * 2.0)
		clod.base = minf(canvas.height_at(clod.centre), 0.015) - clod.thickness * 0.3
		clod.color = canvas.any_color(CLODS, 0.06)
		clod.stamp_broken(canvas)


## Smears a short curved trough into the soil. Its floor is damp and grooved, and its lips are pushed up.
static func _press_rut(canvas: Canvas) -> void:
	var middle := canvas.any_place()
	var heading := Vector2.from_angle(canvas.between(0.6, 1.35))
	var half_length := canvas.between(0.2, 0.5) * canvas.pixels_per_metre
	var half_width := canvas.between(0.035, 0.075) * canvas.pixels_per_metre
	var curve := canvas.between(-0.3, 0.3) * half_length
	var reach := Vector2i(heading.abs() * half_length + Vector2.ONE * (half_width * 2.0 + absf(curve)))
	for y: int in range(-reach.y, reach.y):
		for x: int in range(-reach.x, reach.x):
			var offset := Vector2(x, y)
			var along := offset.dot(heading) / half_length
			var across := (offset.cross(heading) + curve * along * along) / half_width
			if absf(across) > 2.0 or absf(along) > 1.0:
				continue
			var pressure := smoothstep(1.0, 0.4, absf(along))
			var trough := smoothstep(1.15, 0.5, absf(across)) * pressure * 0.85
			var lip := smoothstep(0.7, 0.0, absf(absf(across) - 1.3)) * pressure
			var groove := sin(across * 7.0 + curve) + sin(across * 12.0)
			var index := Field.index_at(middle + offset)
			canvas.heights[index] = lerpf(canvas.heights[index] + lip * 0.007, groove * 0.0016 - RUT_DEPTH, trough)
			canvas.colors[index] = canvas.colors[index].lerp(DAMP, trough * 0.55)
