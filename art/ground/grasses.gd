extends RefCounted
## Paints green and dry grass: tufts of blades over a thatch of dead ones. Sizes are in metres.

const Canvas := preload("canvas.gd")
const Field := preload("field.gd")
const Strand := preload("strand.gd")
const GREENS: Array[Color] = [
	Color(0.33, 0.45, 0.18), Color(0.38, 0.47, 0.19), Color(0.33, 0.43, 0.21), Color(0.41, 0.47, 0.21)
]
const STRAWS: Array[Color] = [
	Color(0.6, 0.55, 0.34), Color(0.56, 0.5, 0.3), Color(0.62, 0.58, 0.4), Color(0.49, 0.5, 0.28)
]
const WILTED: Array[Color] = [Color(0.42, 0.45, 0.24), Color(0.45, 0.45, 0.28)]
const THATCH: Array[Color] = [Color(0.38, 0.35, 0.2), Color(0.3, 0.33, 0.16)]
const DRY_THATCH: Array[Color] = [Color(0.47, 0.42, 0.28), Color(0.42, 0.39, 0.29)]
const CLOVER := Color(0.33, 0.45, 0.22)
const BLADES_IN_A_TUFT := 22
## This share of the blades in any tuft are dead.
const DEAD_SHARE := 0.1


static func green() -> Canvas:
	var canvas := Canvas.new(2.0, 11)
	canvas.mean_color = Color(0.34, 0.405, 0.22)
	canvas.occlusion_depth = 0.0028
	canvas.broadest_blotch = 64
	canvas.lay_soil(Color(0.22, 0.22, 0.12), 0.003)
	_lay_thatch(canvas, THATCH, 7000)
	_grow_tufts(canvas, GREENS, 950, 0.065, 0.0055)
	_grow_tufts(canvas, GREENS, 300, 0.125, 0.0065)
	for patch: int in 45:
		_grow_clover(canvas, canvas.any_place())
	return canvas


static func dry() -> Canvas:
	var canvas := Canvas.new(2.0, 12)
	canvas.mean_color = Color(0.5, 0.475, 0.315)
	canvas.occlusion_depth = 0.003
	canvas.broadest_blotch = 64
	canvas.lay_soil(Color(0.36, 0.3, 0.2), 0.003)
	_lay_thatch(canvas, DRY_THATCH, 9000)
	_grow_tufts(canvas, WILTED, 260, 0.06, 0.0045)
	_grow_tufts(canvas, STRAWS, 700, 0.08, 0.004)
	_grow_tufts(canvas, STRAWS, 280, 0.14, 0.0045)
	return canvas


static func _lay_thatch(canvas: Canvas, palette: Array[Color], count: int) -> void:
	for number: int in count:
		var blade := Strand.new()
		blade.root = canvas.any_place()
		blade.heading = canvas.any_direction()
		blade.length = canvas.between(0.04, 0.1)
		blade.width = 0.003
		blade.bend = canvas.between(-0.8, 0.8)
		blade.root_height = canvas.between(0.002, 0.006)
		blade.root_color = canvas.any_color(palette, 0.2)
		blade.tip_color = blade.root_color
		blade.stamp(canvas)


## The blades of a tuft fan out from its crown, and neighbouring tufts lean the same way.
static func _grow_tufts(canvas: Canvas, palette: Array[Color], count: int, length: float, width: float) -> void:
	var leaning := canvas.noise(Vector2i(8, 8), 2, 0.6)
	for tuft: int in count:
		var crown := canvas.low_place(7)
		var lean := Vector2.from_angle(leaning[Field.index_at(crown)] * TAU) * canvas.between(0.3, 1.2)
		var vigour := canvas.between(0.7, 1.2)
		var tuft_color := canvas.any_color(palette, 0.1)
		for number: int in BLADES_IN_A_TUFT:
			var is_dead := canvas.random.randf() < DEAD_SHARE
			var color := canvas.any_color(STRAWS, 0.1) * 0.9 if is_dead else tuft_color * canvas.between(0.85, 1.15)
			var blade := Strand.new()
			blade.root = canvas.place_near(crown, length * 0.16)
			blade.heading = ((blade.root - crown).normalized() + lean).normalized()
			blade.length = length * vigour * canvas.between(0.55, 1.25)
			blade.width = width * canvas.between(0.7, 1.2)
			blade.bend = canvas.between(-1.1, 1.1)
			blade.root_height = 0.005
			blade.rise = blade.length * canvas.between(0.04, 0.085)
			blade.arch = blade.length * 0.03
			blade.ridge = 0.0006
			blade.root_color = color * 0.8
			blade.tip_color = color * Color(1.2, 1.15, 1.15)
			blade.stamp(canvas)


static func _grow_clover(canvas: Canvas, middle: Vector2) -> void:
	for plant: int in 9:
		var leaf := Strand.new()
		leaf.root = canvas.place_near(middle, 0.045)
		leaf.heading = canvas.any_direction()
		leaf.length = canvas.between(0.011, 0.016)
		leaf.width = leaf.length * 0.85
		leaf.leafiness = 1.0
		leaf.root_height = canvas.between(0.009, 0.014)
		leaf.root_color = CLOVER * canvas.between(0.9, 1.2)
		leaf.tip_color = leaf.root_color
		for leaflet: int in 3:
			leaf.heading = leaf.heading.rotated(TAU / 3.0)
			leaf.stamp(canvas)
