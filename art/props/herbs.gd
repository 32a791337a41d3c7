extends RefCounted
## Paints tufts of grass and of meadow flowers. Sizes are in metres.

const Dice := preload("dice.gd")
const Sheet := preload("sheet.gd")
const TEXELS := Vector2i(256, 256)
const SIDE := 0.5
const BLADE_SEGMENTS := 10
const GREEN := Color(0.37, 0.455, 0.24)
const STRAW := Color(0.5, 0.49, 0.3)
const WHITE := Color(0.88, 0.87, 0.8)
const YELLOW := Color(0.84, 0.71, 0.22)
const VIOLET := Color(0.55, 0.45, 0.7)


static func grass() -> Sheet:
	var dice := Dice.new(21)
	var sheet := _blank()
	for number: int in 7:
		var tip := _stalk(sheet, dice, dice.randf_range(0.36, 0.44), 0.003, 0.3, GREEN.lerp(STRAW, 0.5))
		sheet.leaf(tip, tip + Vector2(tip.x * 0.1, 0.05), 0.009, 5, STRAW)
	_blades(sheet, dice, 62, 0.46)
	return sheet


static func flowers() -> Sheet:
	var dice := Dice.new(23)
	var sheet := _blank()
	_blades(sheet, dice, 34, 0.32)
	for number: int in 8:
		var tip := _stalk(sheet, dice, dice.randf_range(0.22, 0.43), 0.005, 0.25, GREEN)
		match number % 3:
			0:
				_head(sheet, dice, tip, 12, 0.026, WHITE)
			1:
				_head(sheet, dice, tip, 5, 0.022, YELLOW)
			2:
				_spike(sheet, dice, tip)
	return sheet


static func _blank() -> Sheet:
	var sheet := Sheet.new(TEXELS)
	sheet.lay_upright(SIDE)
	return sheet


static func _blades(sheet: Sheet, dice: Dice, count: int, longest: float) -> void:
	for number: int in count:
		var color := GREEN.lerp(STRAW, pow(dice.randf(), 6.0))
		var length := longest * lerpf(0.3, 1.0, pow(dice.randf(), 1.4))
		_stalk(sheet, dice, length, dice.randf_range(0.005, 0.009), 1.3, dice.varied(color, 0.2))


## Paints a stalk that leans away from the middle and turns by up to `bend` radians. Returns its tip.
static func _stalk(sheet: Sheet, dice: Dice, length: float, width: float, bend: float, color: Color) -> Vector2:
	var place := Vector2(dice.spread(SIDE * 0.34), 0.0)
	var lean := dice.spread(0.2) - place.x * 0.5
	var turn := dice.spread(bend)
	for segment: int in BLADE_SEGMENTS:
		var along := float(segment) / BLADE_SEGMENTS
		var next := place + Vector2.DOWN.rotated(lean + turn * along * along) * length / BLADE_SEGMENTS
		if absf(next.x) > SIDE * 0.45:
			break
		var widths := Vector2.ONE * width * (1.0 - 0.8 * along * along)
		sheet.line(place, next, widths, Color(color * lerpf(0.86, 1.14, along), 1.0))
		place = next
	return place


static func _head(sheet: Sheet, dice: Dice, middle: Vector2, petals: int, radius: float, color: Color) -> void:
	var tilt := dice.spread(0.5)
	var foreshortening := Vector2(1.0, dice.randf_range(0.55, 0.9))
	for petal: int in petals:
		var reach := (Vector2.from_angle(petal * TAU / petals) * foreshortening).rotated(tilt) * radius
		sheet.leaf(middle, middle + reach, radius * 4.5 / petals, 0, dice.varied(color, 0.04))
	var eye := Vector2(radius * 0.3, 0.0)
	sheet.leaf(middle - eye, middle + eye, radius * 0.5, 0, YELLOW.darkened(0.1))


static func _spike(sheet: Sheet, dice: Dice, tip: Vector2) -> void:
	for floret: int in 18:
		var along := floret / 18.0
		var root := tip + Vector2(0.0, along * 0.07 - 0.035)
		var reach := Vector2.DOWN.rotated(dice.spread(1.6)) * lerpf(0.022, 0.011, along)
		sheet.leaf(root, root + reach, 0.01, 0, dice.varied(VIOLET, 0.14))
