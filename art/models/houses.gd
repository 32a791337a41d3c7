extends RefCounted
## The three houses of the village. Every length is in metres.

const Fittings := preload("fittings.gd")
const Model := preload("model.gd")
const Shell := preload("shell.gd")
const LIMEWASH := Color(0.78, 0.755, 0.7)
const CREAM := Color(0.76, 0.7, 0.59)
const LARCH := Color(0.57, 0.43, 0.32)
const SUNBURNT_WOOD := Color(0.46, 0.36, 0.29)
const GREY_WOOD := Color(0.58, 0.5, 0.42)
const SHUTTER_GREEN := Color(0.33, 0.44, 0.35)
const SHUTTER_RED := Color(0.55, 0.28, 0.24)
const SLATE := Color(0.45, 0.44, 0.44)
const CLAY := Color(0.55, 0.39, 0.32)
const OLD_SHINGLE := Color(0.58, 0.52, 0.45)
const PLINTH_HEIGHT := 0.5


static func chalet(model: Model) -> void:
	var upper_floor := 3.0
	var shell := Shell.new(model, Vector3(8.4, 5.6, 10.0), 0.5)
	shell.foundation(PLINTH_HEIGHT)
	model.use(Model.Finish.PLASTER, LIMEWASH)
	shell.storey(PLINTH_HEIGHT, upper_floor)
	model.use(Model.Finish.BOARDS, LARCH, true)
	shell.top_storey(upper_floor)
	shell.timber_frame(upper_floor)
	shell.roof(1.35, SLATE)
	shell.chimney(Vector2(1.3, -1.5))
	for wall: Shell.Wall in [Shell.Wall.FRONT, Shell.Wall.BACK]:
		shell.work_on(wall)
		Fittings.shuttered_windows(model, [-2.6, 2.6], 1.3, SHUTTER_GREEN)
		Fittings.shuttered_windows(model, [-2.4, 2.4], 4.0, SHUTTER_GREEN, wall == Shell.Wall.BACK)
		Fittings.shuttered_windows(model, [0.0], 5.7, SHUTTER_GREEN)
	for wall: Shell.Wall in [Shell.Wall.RIGHT, Shell.Wall.LEFT]:
		shell.work_on(wall)
		Fittings.shuttered_windows(model, [-2.5, 2.5], 1.3, SHUTTER_GREEN, true)
		Fittings.shuttered_windows(model, [-3.0, 0.0, 3.0], 3.7, SHUTTER_GREEN)
	shell.work_on(Shell.Wall.FRONT)
	Fittings.door(model, Vector3.UP * PLINTH_HEIGHT, Vector2(1.1, 2.0), LARCH)
	Fittings.steps(model, Vector3.UP * PLINTH_HEIGHT, 1.8)
	Fittings.window(model, Vector3.UP * (upper_floor + 0.15), Vector2(1.0, 2.0))
	Fittings.balcony(model, Vector3.UP * upper_floor, 8.0)
	model.collider = shell.bounds()


static func farmhouse(model: Model) -> void:
	var upper_floor := 3.1
	var shell := Shell.new(model, Vector3(9.0, 5.7, 13.0), 0.82)
	shell.hip = 1.0
	shell.foundation(PLINTH_HEIGHT)
	model.use(Model.Finish.PLASTER, CREAM)
	shell.storey(PLINTH_HEIGHT, upper_floor)
	model.use(Model.Finish.BOARDS, SUNBURNT_WOOD)
	shell.top_storey(upper_floor)
	shell.timber_frame(upper_floor)
	shell.roof(1.15, CLAY)
	shell.chimney(Vector2(-1.1, 2.4))
	shell.chimney(Vector2(1.1, -2.8))
	for wall: Shell.Wall in [Shell.Wall.FRONT, Shell.Wall.BACK]:
		shell.work_on(wall)
		Fittings.shuttered_windows(model, [-2.2, 2.2], 1.3, SHUTTER_RED)
		Fittings.shuttered_windows(model, [-2.7, 0.0, 2.7], 4.0, SHUTTER_RED, wall == Shell.Wall.BACK)
		for x: float in [-0.6, 0.6]:
			Fittings.window(model, Vector3(x, 6.5, 0), Vector2(0.8, 0.95))
	shell.work_on(Shell.Wall.FRONT)
	Fittings.balcony(model, Vector3.UP * upper_floor, 8.2)
	for wall: Shell.Wall in [Shell.Wall.LEFT, Shell.Wall.RIGHT]:
		shell.work_on(wall)
		Fittings.shuttered_windows(model, [-4.2, 4.2], 1.3, SHUTTER_RED, true)
		Fittings.shuttered_windows(model, [-4.2, 0.0, 4.2], 3.6, SHUTTER_RED)
		Fittings.door(model, Vector3.UP * PLINTH_HEIGHT, Vector2(1.4, 2.05), LARCH)
		Fittings.steps(model, Vector3.UP * PLINTH_HEIGHT, 2.0)
	model.collider = shell.bounds()


static func barn(model: Model) -> void:
	var loft_floor := 2.3
	var shell := Shell.new(model, Vector3(7.0, 4.9, 9.0), 0.62)
	shell.foundation(loft_floor)
	model.use(Model.Finish.BOARDS, GREY_WOOD)
	shell.top_storey(loft_floor)
	shell.timber_frame(loft_floor)
	shell.roof(1.1, OLD_SHINGLE)
	shell.chimney(Vector2(-1.0, -2.6))
	for wall: Shell.Wall in Shell.Wall.values():
		var width := shell.work_on(wall)
		model.use(Model.Finish.BOARDS, Fittings.DARK_WOOD)
		for side: float in [-1.0, 1.0]:
			var brace_top := Vector3(side * (width * 0.5 - 0.2), 4.5, 0.03)
			model.beam(Vector3(side * (width * 0.5 - 1.5), loft_floor, 0.03), brace_top, Vector2(0.1, 0.17))
			Fittings.window(model, Vector3(side * width * 0.31, 1.1, 0.07), Vector2(0.8, 0.7))
		model.use(Model.Finish.BOARDS, Fittings.DARK_WOOD, true)
		model.plaque(Vector3.UP * 4.55, Vector3(width, 0.2, 0.1))
	shell.work_on(Shell.Wall.FRONT)
	Fittings.door(model, Vector3.ZERO, Vector2(2.2, 2.0), LARCH)
	Fittings.door(model, Vector3.UP * loft_floor, Vector2(1.7, 2.05), SUNBURNT_WOOD)
	Fittings.balcony(model, Vector3.UP * (loft_floor + 0.1), 5.6)
	Fittings.window(model, Vector3.UP * 5.3, Vector2(0.7, 0.7))
	for wall: Shell.Wall in [Shell.Wall.BACK, Shell.Wall.LEFT, Shell.Wall.RIGHT]:
		shell.work_on(wall)
		Fittings.shuttered_windows(model, [0.0], 3.05, SUNBURNT_WOOD)
	shell.work_on(Shell.Wall.RIGHT)
	_woodpile(model)
	model.collider = shell.bounds()


static func _woodpile(model: Model) -> void:
	var log_width := 0.27
	model.use(Model.Finish.STONE, Color.WHITE)
	model.plaque(Vector3.DOWN * Shell.FOUNDATION_DEPTH, Vector3(3.4, Shell.FOUNDATION_DEPTH + 0.2, 0.85))
	for row: int in 5:
		var count := 11 - row
		for column: int in count:
			var variation := sin(row * 5.3 + column * column * 1.7)
			var middle := Vector3((column - (count - 1) * 0.5) * log_width, 0.33 + row * log_width * 0.86, 0)
			var length := 0.72 + variation * 0.06
			model.use(Model.Finish.PAINT, Color(0.56, 0.44, 0.3) * (0.9 + variation * 0.18))
			model.turn(middle, Vector3.BACK, [Vector2(0.145, 0), Vector2(0.145, length), Vector2(0, length)], 6)
