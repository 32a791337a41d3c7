extends RefCounted
## Paints a cliff of bedded, jointed rock, with down in the picture as down in the world. Sizes are in metres.

const Canvas := preload("canvas.gd")
const Field := preload("field.gd")
const Stone := preload("stone.gd")
const Weathering := preload("weathering.gd")
const SIDE := Field.SIDE
const METRES := 8.0
const RUST := Color(1.03, 0.995, 0.945)
## A buttress, a scar and a slow noise each move the beds by up to this many pixels.
const FAULT_THROW := 14.0
const SCAR_THROW := 4.0
const BED_WANDER := 9.0
const BED_THICKNESSES := Vector2(0.22, 1.1)
const BED_RELIEF := 0.055
const PARTING_DEPTH := 0.03


static func paint() -> Canvas:
	var canvas := Canvas.new(METRES, 61)
	canvas.mean_color = Color(0.45, 0.43, 0.4)
	canvas.occlusion_depth = 0.025
	canvas.occlusion = 0.85
	canvas.broadest_blotch = 256
	canvas.normal_quality = 0.88
	_combine(canvas, _strata(canvas))
	Weathering.crack(canvas)
	canvas.warp(Vector2i(4, 4), 2, 0.1)
	canvas.warp(Vector2i(32, 32), 4, 0.017)
	canvas.roughen(canvas.noise(Vector2i(64, 128), 3, 0.8), 0.0045)
	Weathering.bleach_edges(canvas)
	Weathering.stain(canvas)
	Weathering.grow_lichen(canvas)
	canvas.mottle(canvas.noise(Vector2i(128, 128), 3, 0.95), 0.2)
	return canvas


## Returns a wall of overlapping faceted blocks, whose half sizes lie between `smallest` and `largest`.
## The red of each facet is its lightness, and its green is a random number that the whole block shares.
static func _fractured(seed_value: int, count: int, smallest: Vector2, largest: Vector2, relief: float) -> Canvas:
	var layer := Canvas.new(METRES, seed_value)
	layer.colors.fill(Color(1.0, 0.5, 0.0))
	layer.heights.fill(relief * 0.3)
	for number: int in count:
		var block := Stone.new()
		block.centre = layer.any_place()
		block.radii = Vector2(layer.between(smallest.x, largest.x), layer.between(smallest.y, largest.y))
		block.turn = layer.between(-0.08, 0.08)
		block.thickness = relief * layer.between(0.7, 1.0)
		block.tilt = layer.any_direction() * relief * 0.45 / block.radii
		block.steepness = 8.0
		block.peak = 1.2
		block.squareness = 0.7
		block.facet_contrast = 0.14
		block.color = Color(layer.between(0.88, 1.12), layer.random.randf(), 0.0)
		block.stamp_broken(layer)
	return layer


## Returns, for each row, how far its bed stands out from -1 to 1, the bed's sideways slip in pixels, and how deep
## the parting between two beds is there, from 0 to 1.
static func _strata(canvas: Canvas) -> PackedVector3Array:
	var rows := PackedVector3Array()
	while rows.size() < SIDE:
		var thickness := roundi(canvas.size_within(BED_THICKNESSES) * canvas.pixels_per_metre)
		var standing := canvas.between(-1.0, 1.0)
		var slip := canvas.between(0.0, SIDE)
		for row: int in thickness:
			rows.append(Vector3(standing, slip, smoothstep(4.0, 0.0, row)))
	return rows


## Adds up five scales of fracture. Each buttress shifts the beds that it carries, and each bed shifts its joints,
## so that small fractures end at large ones. The scars are taken away rather than added, as fallen flakes are.
static func _combine(canvas: Canvas, strata: PackedVector3Array) -> void:
	var buttresses := _fractured(5, 55, Vector2(0.55, 0.7), Vector2(1.4, 1.7), 0.6)
	var joints := _fractured(2, 110, Vector2(0.2, 0.7), Vector2(0.65, 1.4), 0.14)
	var ledges := _fractured(6, 95, Vector2(0.5, 0.15), Vector2(1.6, 0.5), 0.13)
	var scars := _fractured(3, 420, Vector2(0.15, 0.1), Vector2(0.6, 0.35), 0.055)
	var chips := _fractured(4, 3200, Vector2(0.06, 0.04), Vector2(0.22, 0.13), 0.026)
	var erosion := canvas.noise(Vector2i(4, 16), 3, 0.5)
	var chipping := canvas.noise(Vector2i(8, 16), 2, 0.5)
	var fraying := canvas.noise(Vector2i(4, 8), 2, 0.5)
	var rust := canvas.noise(Vector2i(4, 16), 5, 0.7)
	for index: int in Field.AREA:
		var buttress := buttresses.colors[index]
		var scar := scars.colors[index]
		var throw := buttress.g * FAULT_THROW + scar.g * SCAR_THROW + fraying[index] * BED_WANDER
		var row := posmod(index / SIDE + roundi(throw), SIDE)
		var bed := strata[row]
		var slipped := row * SIDE + (index + int(bed.y)) % SIDE
		var eroded := smoothstep(-0.3, 0.4, erosion[index] + buttress.g * 0.6 - 0.3)
		var chipped := smoothstep(-0.9, 0.4, chipping[index])
		var bedding := (bed.x * BED_RELIEF - bed.z * PARTING_DEPTH + joints.heights[slipped] - 0.1) * eroded
		var ledge := ledges.heights[row * SIDE + index % SIDE]
		var flaking := chips.heights[index] * chipped - scars.heights[index]
		canvas.heights[index] = buttresses.heights[index] + ledge + bedding + flaking
		var bed_light := lerpf(1.0, joints.colors[slipped].r + bed.x * 0.06, eroded * 0.45)
		var flake_light := lerpf(1.0, scar.r * chips.colors[index].r, 0.33)
		var tint := Color.WHITE.lerp(RUST, smoothstep(-0.5, 0.8, rust[index] + bed.x * 0.3))
		canvas.colors[index] = canvas.mean_color * tint * buttress.r * bed_light * flake_light
