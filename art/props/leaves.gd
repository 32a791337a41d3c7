extends RefCounted
## Paints the foliage of a broadleaved plant. Sizes are in metres.

const Dice := preload("dice.gd")
const Sheet := preload("sheet.gd")
const TWIG := Color(0.33, 0.31, 0.22)
const SIDE_TWIGS := 9
const CLUMP_SPOKES := 22

var leaf_length := 0.12
var lobes := 0
var shaded_color: Color
var sunlit_color: Color
var _dice := Dice.new(11)


## A branching twig with bunches of leaves along it.
func twig(texels: int, length: float) -> Sheet:
	var sheet := Sheet.new(Vector2i(texels, texels))
	sheet.lay_diagonally(length)
	sheet.line(Vector2.ZERO, Vector2(0.0, length * 0.8), Vector2(0.011, 0.004) * length, TWIG)
	for number: int in SIDE_TWIGS:
		var root := Vector2(0.0, length * lerpf(0.12, 0.72, float(number) / SIDE_TWIGS))
		var heading := Vector2.DOWN.rotated((1.0 if number % 2 == 0 else -1.0) * _dice.randf_range(0.6, 1.05))
		var reach := (sheet.room(root, heading) - leaf_length) * _dice.randf_range(0.6, 1.0)
		sheet.line(root, root + heading * reach, Vector2(0.006, 0.003) * length, TWIG)
		var bunches := ceili(reach / leaf_length * 0.55)
		for bunch: int in bunches:
			var place := root + heading * reach * (bunch + 1.0) / bunches
			_bunch(sheet, place, heading.rotated(_dice.spread(0.7)))
	for along: float in [0.45, 0.66, 0.85]:
		_bunch(sheet, Vector2(0.0, length * along), Vector2.DOWN)
	return sheet


## A whole clump of twigs, as it looks from afar.
func clump(texels: int, length: float) -> Sheet:
	var sheet := Sheet.new(Vector2i(texels, texels))
	sheet.lay_diagonally(length)
	var middle := Vector2(0.0, length * 0.5)
	for number: int in CLUMP_SPOKES:
		var heading := Vector2.from_angle((number + _dice.spread(0.5)) * TAU / CLUMP_SPOKES)
		var reach := length * _dice.randf_range(0.2, 0.33) - leaf_length * 0.5
		for bunch: int in ceili(pow(reach / leaf_length, 2.0) * 0.11):
			var place := middle + heading.rotated(_dice.spread(0.16)) * reach * sqrt(_dice.randf())
			_bunch(sheet, place, heading.rotated(_dice.spread(1.0)))
	return sheet


## The leaves that are painted last lie on top, so they are the lightest.
func _bunch(sheet: Sheet, place: Vector2, heading: Vector2) -> void:
	var count := _dice.randi_range(4, 6)
	var light := _dice.randf_range(0.8, 1.18)
	for number: int in count:
		var turned := heading.rotated(_dice.spread(1.9))
		var length := leaf_length * _dice.randf_range(0.7, 1.15)
		var root := place + turned * length * 0.15 - heading * length * _dice.randf() * 0.4
		if sheet.room(root, turned) < length * 1.25:
			continue
		var color := _dice.varied(shaded_color.lerp(sunlit_color, (number + 0.5) / count) * light, 0.09)
		sheet.leaf(root, root + turned * length, length * _dice.randf_range(0.42, 0.66), lobes, color)
