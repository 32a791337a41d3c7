extends RefCounted
## Paints the ground that wind shapes: snow and sand. Sizes are in metres.

const Canvas := preload("canvas.gd")
const Field := preload("field.gd")
const LooseStone := preload("loose_stone.gd")
const SIDE := Field.SIDE
const PACKED_SNOW := Color(0.87, 0.895, 0.93)
const FRESH_SNOW := Color(0.9, 0.912, 0.935)
const TROUGH_SAND := Color(0.705, 0.625, 0.48)
const CREST_SAND := Color(0.73, 0.65, 0.5)
const GRIT: Array[Color] = [Color(0.58, 0.52, 0.42), Color(0.8, 0.74, 0.62), Color(0.64, 0.55, 0.42)]
## The windward slope takes up this share of a ripple.
const WINDWARD := 0.68


static func snow() -> Canvas:
	var canvas := Canvas.new(6.0, 41)
	canvas.mean_color = Color(0.88, 0.9, 0.93)
	canvas.normal_quality = 0.85
	canvas.occlusion = 0.1
	canvas.occlusion_depth = 0.008
	var drifts := _ripples(canvas, Vector2(4.0, 11.0), 8)
	var ripples := _ripples(canvas, Vector2(10.0, 32.0), 16)
	var exposure := canvas.noise(Vector2i(8, 8), 2, 0.5)
	var crust := canvas.noise(Vector2i(8, 32), 5, 0.55)
	for index: int in Field.AREA:
		var rippled := smoothstep(-0.8, 0.7, exposure[index])
		var ledge := smoothstep(0.0, 0.22, crust[index] + drifts[index] * 0.5 - 0.3) * (1.0 - rippled)
		canvas.heights[index] = drifts[index] * 0.023 + ripples[index] * rippled * 0.009 + ledge * 0.008
		canvas.colors[index] = PACKED_SNOW.lerp(FRESH_SNOW, ledge * 0.7 + drifts[index] * 0.3)
	canvas.roughen(crust, 0.007)
	canvas.roughen(canvas.noise(Vector2i(128, 128), 3, 0.8), 0.0024)
	canvas.mottle(canvas.noise(Vector2i(256, 256), 2, 0.9), 0.025)
	return canvas


static func sand() -> Canvas:
	var canvas := Canvas.new(3.0, 42)
	canvas.mean_color = Color(0.72, 0.64, 0.49)
	canvas.normal_quality = 0.8
	canvas.occlusion = 0.16
	canvas.occlusion_depth = 0.003
	var ripples := _ripples(canvas, Vector2(6.0, 24.0), 8)
	var exposure := canvas.noise(Vector2i(8, 8), 2, 0.5)
	for index: int in Field.AREA:
		canvas.heights[index] = ripples[index] * (0.011 + exposure[index] * 0.004)
		canvas.colors[index] = TROUGH_SAND.lerp(CREST_SAND, ripples[index])
	canvas.warp(Vector2i(32, 32), 3, 0.01)
	canvas.roughen(canvas.noise(Vector2i(128, 128), 3, 0.85), 0.0009)
	for grain: int in 900:
		LooseStone.dropped(canvas, Vector2(0.003, 0.008), GRIT, 3).stamp_worn(canvas)
	canvas.mottle(canvas.noise(Vector2i(256, 256), 3, 0.9), 0.13)
	return canvas


## Returns ripples from 0 to 1, with about `waves` crests across and down the canvas.
## This is phasor noise: a plane wave is turned by the phase of a smooth complex noise, so its crests wander, and
## they fork wherever that noise is zero. `disorder` is its count of cells, and more make more forks.
static func _ripples(canvas: Canvas, waves: Vector2, disorder: int) -> PackedFloat32Array:
	var cells := Vector2i.ONE * disorder
	var real := canvas.noise(cells, 2, 0.3)
	var imaginary := canvas.noise(cells, 2, 0.3)
	var sway := canvas.noise(Vector2i(8, 4), 2, 0.5)
	var ripples := PackedFloat32Array()
	for y: int in SIDE:
		for x: int in SIDE:
			var index := y * SIDE + x
			var phasor := Vector2(real[index] + 0.25, imaginary[index])
			var phase := fposmod(waves.dot(Vector2(x, y)) / SIDE + phasor.angle() / TAU + sway[index] * 0.45, 1.0)
			var slope := minf(phase / WINDWARD, (1.0 - phase) / (1.0 - WINDWARD))
			var profile := lerpf(slope * slope, smoothstep(0.0, 1.0, slope), 0.6)
			ripples.append(lerpf(0.45, profile, smoothstep(0.0, 0.35, phasor.length())))
	return ripples
