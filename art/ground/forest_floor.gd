extends RefCounted
## Paints the litter under conifers: needles, moss, twigs and a few leaves. Sizes are in metres.

const Canvas := preload("canvas.gd")
const Strand := preload("strand.gd")
const OLD_NEEDLES: Array[Color] = [Color(0.27, 0.21, 0.14), Color(0.24, 0.2, 0.15), Color(0.32, 0.24, 0.15)]
const NEW_NEEDLES: Array[Color] = [Color(0.42, 0.325, 0.2), Color(0.44, 0.37, 0.25), Color(0.36, 0.27, 0.18)]
const MOSSES: Array[Color] = [Color(0.26, 0.27, 0.13), Color(0.29, 0.29, 0.14), Color(0.24, 0.25, 0.13)]
const BARKS: Array[Color] = [Color(0.36, 0.31, 0.25), Color(0.22, 0.18, 0.14), Color(0.39, 0.33, 0.25)]
const LEAVES: Array[Color] = [Color(0.42, 0.32, 0.18), Color(0.36, 0.25, 0.15), Color(0.39, 0.34, 0.21)]
const TWIG_JOINTS := 4
const SHOOTS_PER_SQUARE_METRE := 160000.0
const NEEDLES_IN_A_SPRAY := 14


static func paint() -> Canvas:
	var canvas := Canvas.new(2.5, 21)
	canvas.mean_color = Color(0.27, 0.23, 0.15)
	canvas.occlusion_depth = 0.003
	canvas.broadest_blotch = 64
	canvas.lay_soil(Color(0.17, 0.14, 0.1), 0.002)
	_drop_needles(canvas, OLD_NEEDLES, 1500, Vector2(0.001, 0.005))
	for cushion: int in 330:
		_grow_moss(canvas, canvas.any_place(), canvas.between(0.01, 0.032))
	_drop_needles(canvas, NEW_NEEDLES, 850, Vector2(0.004, 0.011))
	for leaf: int in 210:
		_drop_leaf(canvas)
	for twig: int in 150:
		var length := canvas.size_within(Vector2(0.1, 0.36))
		_drop_twig(canvas, canvas.any_place(), canvas.any_direction(), length, canvas.any_color(BARKS, 0.12))
	canvas.mottle(canvas.noise(Vector2i(128, 128), 3, 0.8), 0.2)
	canvas.roughen(canvas.noise(Vector2i(16, 16), 3, 0.5), 0.014)
	return canvas


## Needles fall in loose sprays that point roughly one way, and lie between two levels.
static func _drop_needles(canvas: Canvas, palette: Array[Color], sprays: int, levels: Vector2) -> void:
	for spray: int in sprays:
		var middle := canvas.any_place()
		var heading := canvas.any_direction()
		for number: int in NEEDLES_IN_A_SPRAY:
			var needle := Strand.new()
			needle.root = canvas.place_near(middle, 0.05)
			needle.heading = heading.rotated(canvas.between(-0.9, 0.9))
			needle.length = canvas.between(0.035, 0.075)
			needle.width = 0.0028
			needle.taper = 0.5
			needle.bend = canvas.between(-0.4, 0.4)
			needle.root_height = canvas.between(levels.x, levels.y)
			needle.root_color = canvas.any_color(palette, 0.18)
			needle.tip_color = needle.root_color
			needle.stamp(canvas)


static func _grow_moss(canvas: Canvas, middle: Vector2, radius: float) -> void:
	var color := canvas.any_color(MOSSES, 0.1)
	var stretch := canvas.any_direction() * radius * canvas.pixels_per_metre * 1.5
	for number: int in roundi(PI * radius * radius * SHOOTS_PER_SQUARE_METRE):
		var shoot := Strand.new()
		var core := middle + stretch * canvas.between(-1.0, 1.0)
		shoot.root = canvas.place_near(core, radius * 0.9)
		shoot.heading = canvas.any_direction()
		shoot.length = 0.01
		shoot.width = 0.005
		var remoteness := shoot.root.distance_to(core) / canvas.pixels_per_metre / radius
		shoot.root_height = 0.004 + 0.007 * exp(-remoteness * remoteness * 0.5)
		shoot.rise = canvas.between(0.0, 0.004)
		shoot.root_color = color * 0.8
		shoot.tip_color = color * canvas.between(1.0, 1.45)
		shoot.stamp(canvas)


static func _drop_leaf(canvas: Canvas) -> void:
	var leaf := Strand.new()
	leaf.root = canvas.any_place()
	leaf.heading = canvas.any_direction()
	leaf.length = canvas.between(0.045, 0.085)
	leaf.width = leaf.length * canvas.between(0.4, 0.65)
	leaf.leafiness = 1.0
	leaf.bend = canvas.between(-0.5, 0.5)
	leaf.root_height = canvas.between(0.006, 0.012)
	leaf.rise = canvas.between(0.0, 0.008)
	leaf.ridge = -canvas.between(0.001, 0.005)
	leaf.root_color = canvas.any_color(LEAVES, 0.15)
	leaf.tip_color = leaf.root_color * canvas.between(0.8, 1.15)
	leaf.stamp(canvas)
	# The midrib is the same curve again, thin and dark.
	leaf.width = 0.002
	leaf.root_height += 0.001
	leaf.root_color *= 0.7
	leaf.stamp(canvas)


## A twig kinks at each joint, and a long one may fork there.
static func _drop_twig(canvas: Canvas, root: Vector2, heading: Vector2, length: float, color: Color) -> void:
	var piece := Strand.new()
	piece.root = root
	piece.heading = heading
	piece.length = length / TWIG_JOINTS
	piece.width = 0.004 + length * 0.03
	piece.taper = 0.12
	piece.ridge = piece.width * 0.5
	piece.root_height = 0.01 + piece.width * 0.7
	piece.root_color = color
	piece.tip_color = color * 0.9
	for joint: int in TWIG_JOINTS:
		piece.root = piece.stamp(canvas) - piece.heading
		piece.heading = piece.heading.rotated(canvas.between(-0.3, 0.3))
		piece.width *= 1.0 - piece.taper
		if length > 0.12 and canvas.random.randf() < 0.4:
			var fork := piece.heading.rotated(0.7 if joint % 2 == 0 else -0.7)
			_drop_twig(canvas, piece.root, fork, length * 0.35, color)
