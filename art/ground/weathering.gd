extends RefCounted
## Ages a cliff with cracks, worn edges, streaks and lichen. Sizes are in metres.

const Canvas := preload("canvas.gd")
const Field := preload("field.gd")
const SIDE := Field.SIDE
const LICHEN := Color(0.57, 0.575, 0.5)
const DARK_LICHEN := Color(0.28, 0.275, 0.255)
const CRACK_DEPTH := 0.035
## A streak keeps this share of its darkness from one pixel to the next one down.
const STREAK_PERSISTENCE := 0.99
## A step of less than this from one pixel to the next does not drip.
const LEAST_OVERHANG := 0.008


## Cuts steep joints, and flat cracks along the beds.
static func crack(canvas: Canvas) -> void:
	for joint: int in 46:
		_cut(canvas, Vector2.DOWN.rotated(canvas.between(-0.15, 0.35)), canvas.size_within(Vector2(0.7, 3.2)))
	for parting: int in 50:
		_cut(canvas, Vector2.RIGHT.rotated(canvas.between(-0.12, 0.12)), canvas.size_within(Vector2(0.6, 2.5)))


## Whatever stands above its surroundings is worn, and so paler.
static func bleach_edges(canvas: Canvas) -> void:
	var surroundings := Field.blurred(canvas.heights, 8)
	for index: int in Field.AREA:
		canvas.colors[index] *= 1.0 + smoothstep(0.0, 0.03, canvas.heights[index] - surroundings[index]) * 0.13


## Water drips from overhangs and darkens the rock below. The walk starts above the top, so that streaks wrap around.
static func stain(canvas: Canvas) -> void:
	var seeps := canvas.noise(Vector2i(16, 4), 5, 0.7)
	var heights := canvas.heights
	for x: int in SIDE:
		var wetness := 0.0
		for y: int in range(-SIDE / 2, SIDE):
			var index := posmod(y, SIDE) * SIDE + x
			var overhang := maxf(heights[index - SIDE] - heights[index] - LEAST_OVERHANG, 0.0)
			wetness = minf(wetness * STREAK_PERSISTENCE + overhang * 9.0, 1.0)
			if y >= 0:
				canvas.colors[index] *= 1.0 - (wetness * 0.3 + 0.07) * smoothstep(0.0, 0.6, seeps[index])


static func grow_lichen(canvas: Canvas) -> void:
	var colonies := canvas.noise(Vector2i(8, 8), 2, 0.6)
	var spots := canvas.noise(Vector2i(64, 64), 4, 0.8)
	for index: int in Field.AREA:
		var cover := spots[index] + colonies[index] * 0.5
		var color := canvas.colors[index].lerp(LICHEN, smoothstep(0.58, 0.72, cover) * 0.55)
		canvas.colors[index] = color.lerp(DARK_LICHEN, smoothstep(0.6, 0.85, -cover) * 0.4)


## A crack runs in straight pieces with kinks between them, and closes towards both of its ends.
static func _cut(canvas: Canvas, heading: Vector2, length: float) -> void:
	var steps := roundi(length * canvas.pixels_per_metre)
	var half_width := 0.9 + length * 0.55
	var place := canvas.any_place()
	var stride := heading
	var depths: Dictionary[int, float] = {}
	for step: int in steps:
		if canvas.random.randf() < 0.05:
			stride = heading.rotated(canvas.random.randfn(0.0, 0.25))
		place += stride
		var opening := sin(PI * step / steps)
		for offset: int in range(-3, 4):
			var index := Field.index_at(place + heading.orthogonal() * offset)
			depths[index] = maxf(depths.get(index, 0.0), opening - absf(offset) / half_width)
	for index: int in depths:
		canvas.heights[index] -= depths[index] * CRACK_DEPTH
		canvas.colors[index] *= 1.0 - depths[index] * 0.25
