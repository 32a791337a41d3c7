extends RefCounted
## Paints the foliage of conifers. Sizes are in metres.

const Dice := preload("dice.gd")
const Sheet := preload("sheet.gd")
const TWIG := Color(0.34, 0.31, 0.22)
const SPRUCE_OLD := Color(0.217, 0.283, 0.183)
const SPRUCE_NEW := Color(0.32, 0.385, 0.23)
const PINE_OLD := Color(0.238, 0.299, 0.195)
const PINE_NEW := Color(0.353, 0.41, 0.261)
const SPRUCE_NEEDLE := 0.026
const PINE_NEEDLE := 0.07
const PINE_NEEDLE_WIDTH := 0.0045
const FAR_PINE_NEEDLE_WIDTH := 0.012


## A feathery spray, whose side shoots are `spacing` apart. A `coarseness` above 1 thickens the needles.
static func spruce_spray(texels: int, length: float, spacing: float, coarseness: float) -> Sheet:
	var dice := Dice.new(3)
	var sheet := Sheet.new(Vector2i(texels, texels))
	sheet.lay_diagonally(length)
	var margin := SPRUCE_NEEDLE * coarseness * 2.0
	var count := int(length * 1.8 / spacing)
	for number: int in count:
		var root := Vector2(0.0, length * lerpf(0.04, 0.9, (number + dice.spread(0.6)) / count))
		var side := 1.0 if number % 2 == 0 else -1.0
		var heading := Vector2.DOWN.rotated(side * dice.randf_range(0.7, 0.95))
		var reach := minf(sheet.room(root, heading) - margin, root.y * 2.0 + margin) * dice.randf_range(0.7, 1.0)
		var light := dice.randf_range(0.78, 1.18)
		var forks := int(reach * 4.5 / spacing)
		for fork: int in forks:
			var along := (fork + 0.5) / forks * 0.88
			var start := root + heading * reach * along
			var turned := heading.rotated((1.0 if fork % 2 == 0 else -1.0) * dice.randf_range(0.5, 0.8))
			var shoot := spacing * dice.randf_range(0.3, 0.62) * (1.2 - along * 0.7)
			var end := start + turned * clampf(sheet.room(start, turned) - margin, 0.0, shoot)
			_spruce_shoot(sheet, dice, start, end, coarseness, light * lerpf(0.82, 1.08, along))
		_spruce_shoot(sheet, dice, root, root + heading * reach, coarseness, light)
	_spruce_shoot(sheet, dice, Vector2(0.0, length * 0.3), Vector2(0.0, length - margin), coarseness, 1.0)
	sheet.line(Vector2.ZERO, Vector2(0.0, length * 0.6), Vector2(0.012, 0.003) * coarseness, TWIG)
	return sheet


## A forked twig with a brush of long needles at every end.
static func pine_twig(texels: int, length: float) -> Sheet:
	var dice := Dice.new(5)
	var sheet := Sheet.new(Vector2i(texels, texels))
	sheet.lay_diagonally(length)
	sheet.line(Vector2.ZERO, Vector2(0.0, length * 0.8), Vector2(0.018, 0.008), TWIG)
	for number: int in 9:
		var root := Vector2(0.0, length * (0.1 + number * 0.07))
		var heading := Vector2.DOWN.rotated((1.0 if number % 2 == 0 else -1.0) * dice.randf_range(0.45, 0.9))
		var reach := (sheet.room(root, heading) - PINE_NEEDLE * 1.4) * dice.randf_range(0.5, 1.0)
		sheet.line(root, root + heading * reach, Vector2(0.01, 0.005), TWIG)
		for fork: int in int(reach * 5.0):
			var place := root + heading * reach * dice.randf_range(0.2, 0.7)
			var turned := heading.rotated(dice.spread(1.0))
			var shoot := clampf(sheet.room(place, turned) - PINE_NEEDLE * 1.5, 0.0, 0.16)
			sheet.line(place, place + turned * shoot, Vector2(0.006, 0.004), TWIG)
			_pine_brush(sheet, dice, place + turned * shoot, turned, PINE_NEEDLE_WIDTH)
		_pine_brush(sheet, dice, root + heading * reach, heading, PINE_NEEDLE_WIDTH)
	_pine_brush(sheet, dice, Vector2(0.0, length * 0.87), Vector2.DOWN, PINE_NEEDLE_WIDTH)
	return sheet


## A whole clump of pine foliage, as it looks from afar.
static func pine_clump(texels: int, length: float) -> Sheet:
	var dice := Dice.new(7)
	var sheet := Sheet.new(Vector2i(texels, texels))
	sheet.lay_diagonally(length)
	var middle := Vector2(0.0, length * 0.5)
	for number: int in 26:
		var heading := Vector2.from_angle((number + dice.spread(0.5)) * TAU / 26.0)
		var reach := length * dice.randf_range(0.18, 0.32)
		for brush: int in 10:
			var place := middle + heading.rotated(dice.spread(0.2)) * reach * sqrt(dice.randf())
			_pine_brush(sheet, dice, place, heading.rotated(dice.spread(0.8)), FAR_PINE_NEEDLE_WIDTH)
	return sheet


static func _spruce_shoot(
	sheet: Sheet, dice: Dice, from: Vector2, to: Vector2, coarseness: float, light: float
) -> void:
	var heading := from.direction_to(to)
	var count := int(from.distance_to(to) / (0.0035 * coarseness))
	for number: int in count:
		var along := float(number) / count
		var root := from.lerp(to, along)
		var needle := heading.rotated(dice.spread(1.1)) * SPRUCE_NEEDLE * coarseness
		var color := dice.varied(SPRUCE_OLD.lerp(SPRUCE_NEW, along * along) * light, 0.13)
		sheet.line(root, root + needle, Vector2(0.005, 0.003) * coarseness, color)


static func _pine_brush(sheet: Sheet, dice: Dice, tip: Vector2, heading: Vector2, thickness: float) -> void:
	var light := dice.randf_range(0.78, 1.18)
	for number: int in 56:
		var along := number / 56.0
		var root := tip - heading * PINE_NEEDLE * (1.0 - along)
		var needle := heading.rotated(dice.spread(1.25)) * PINE_NEEDLE * dice.randf_range(0.7, 1.1)
		var color := dice.varied(PINE_OLD.lerp(PINE_NEW, along) * light, 0.1)
		sheet.line(root, root + needle, Vector2(1.0, 0.6) * thickness, color)
