extends RefCounted
## A bogie carriage with open end platforms. Lengths are in metres, and heights are from the rail tops.

const Chassis := preload("chassis.gd")
const Fittings := preload("fittings.gd")
const Model := preload("model.gd")
const RED := Color(0.45, 0.15, 0.14)
const CREAM := Color(0.77, 0.72, 0.59)
const TEAK := Color(0.42, 0.26, 0.14)
const ROOF_GREY := Color(0.42, 0.41, 0.39)
const HALF_WIDTH := 1.35
const BODY_LENGTH := 7.1
const FLOOR_HEIGHT := 1.2
const WAIST_HEIGHT := 2.1
const EAVE_HEIGHT := 3.3
const WINDOWS := 7
const BOGIE_Z := 2.55
const WHEEL_RADIUS := 0.42


static func make(model: Model) -> void:
	model.place = Chassis.frame()
	model.use(Model.Finish.PAINT, Chassis.BLACK)
	model.box(Vector3.UP * (FLOOR_HEIGHT - 0.22), Vector3(2.5, 0.22, Chassis.BUFFER_BEAM_Z * 2.0 - 0.1))
	model.box(Vector3.UP * 0.55, Vector3(2.0, 0.45, 1.2))
	model.use(Model.Finish.ENAMEL, RED)
	model.box(Vector3.UP * FLOOR_HEIGHT, Vector3(HALF_WIDTH * 2.0, WAIST_HEIGHT - FLOOR_HEIGHT, BODY_LENGTH), 0.72)
	model.use(Model.Finish.ENAMEL, CREAM)
	model.box(Vector3.UP * WAIST_HEIGHT, Vector3(HALF_WIDTH * 2.0, EAVE_HEIGHT - WAIST_HEIGHT, BODY_LENGTH))
	_roof(model)
	for side: float in [-1.0, 1.0]:
		model.place = Chassis.flank(side, HALF_WIDTH)
		_flank(model)
		model.place = Chassis.frame(1.0, side)
		Chassis.buffer_beam(model, Chassis.BLACK)
		_end_wall(model)
		for end: float in [-1.0, 1.0]:
			model.place = Chassis.frame(side, end)
			_bogie_side(model)
			_platform_side(model)


static func _roof(model: Model) -> void:
	model.use(Model.Finish.ENAMEL, RED)
	model.box(Vector3.UP * (EAVE_HEIGHT - 0.1), Vector3(2.8, 0.1, 8.8))
	model.use(Model.Finish.PLASTER, ROOF_GREY)
	Chassis.vault(model, Vector3.UP * EAVE_HEIGHT, Vector3(2.9, 0.45, 8.9))
	model.use(Model.Finish.PAINT, ROOF_GREY * 0.7)
	for z: float in [-3.5, -1.75, 0.0, 1.75, 3.5]:
		Chassis.vault(model, Vector3(0, EAVE_HEIGHT, z), Vector3(2.93, 0.47, 0.06))
	var vent: Array[Vector2] = [Vector2(0.07, 0), Vector2(0.07, 0.14), Vector2(0.17, 0.14), Vector2(0, 0.24)]
	for z: float in [-2.6, -0.87, 0.87, 2.6]:
		model.turn(Vector3(0, EAVE_HEIGHT + 0.43, z), Vector3.UP, vent, 8)


static func _flank(model: Model) -> void:
	var spacing := (BODY_LENGTH - 0.2) / WINDOWS
	for bay: int in WINDOWS:
		var x := (bay - (WINDOWS - 1) * 0.5) * spacing
		_window(model, Vector3(x, WAIST_HEIGHT + 0.12, 0), Vector2(0.76, 0.88))
		model.use(Model.Finish.PAINT, Chassis.BRASS * 0.7)
		Chassis.lining(model, Vector3(x, FLOOR_HEIGHT + 0.16, 0.015), Vector2(0.8, 0.58))
	model.use(Model.Finish.ENAMEL, RED * 0.7)
	model.plaque(Vector3.UP * (WAIST_HEIGHT - 0.04), Vector3(BODY_LENGTH, 0.08, 0.035))
	model.use(Model.Finish.PAINT, Chassis.BLACK)
	for end: float in [-1.0, 1.0]:
		model.rod(Vector3(end * 1.6, 1.0, -0.2), Vector3(end * 0.6, 0.5, -0.2), 0.03, 4)
	model.rod(Vector3(-0.6, 0.5, -0.2), Vector3(0.6, 0.5, -0.2), 0.03, 4)


static func _window(model: Model, foot: Vector3, size: Vector2) -> void:
	model.use(Model.Finish.ENAMEL, TEAK)
	model.plaque(foot, Vector3(size.x, size.y, 0.025))
	model.use(Model.Finish.GLASS, Fittings.GLASS)
	model.panel(foot + Vector3(0, 0.05, 0.04), size - Vector2(0.1, 0.33), Vector2(1.6, 0.9))
	model.panel(foot + Vector3(0, size.y - 0.24, 0.04), Vector2(size.x - 0.1, 0.19), Vector2(0.9, 0.5))


static func _end_wall(model: Model) -> void:
	var foot := Vector3(0, FLOOR_HEIGHT, BODY_LENGTH * 0.5)
	model.use(Model.Finish.ENAMEL, TEAK)
	model.plaque(foot, Vector3(0.8, 1.95, 0.03))
	_window(model, foot + Vector3(0, 1.02, 0.03), Vector2(0.6, 0.8))
	for x: float in [-0.87, 0.87]:
		_window(model, foot + Vector3(x, 1.02, 0), Vector2(0.55, 0.88))


static func _bogie_side(model: Model) -> void:
	for offset: float in [-0.65, 0.65]:
		Chassis.wheel(model, BOGIE_Z + offset, WHEEL_RADIUS, 8, Chassis.GRIME * 1.5)
		model.use(Model.Finish.PAINT, Chassis.GRIME * 1.3)
		model.box(Vector3(0.96, 0.3, BOGIE_Z + offset), Vector3(0.2, 0.4, 0.24))
		model.beam(Vector3(0.95, 0.34, BOGIE_Z + offset), Vector3(0.95, 0.24, BOGIE_Z), Vector2(0.06, 0.06))
	model.box(Vector3(0.94, 0.66, BOGIE_Z), Vector3(0.1, 0.14, 2.0))
	model.box(Vector3(0.5, 0.5, BOGIE_Z), Vector3(1.0, 0.48, 0.34))
	for leaf: int in 3:
		model.box(Vector3(1.02, 0.36 + leaf * 0.07, BOGIE_Z), Vector3(0.1, 0.05, 0.4 + leaf * 0.2))


static func _platform_side(model: Model) -> void:
	var corner := Vector3(1.22, FLOOR_HEIGHT, Chassis.BUFFER_BEAM_Z - 0.1)
	model.use(Model.Finish.PAINT, Chassis.BLACK)
	model.rod(corner, Vector3(corner.x, EAVE_HEIGHT, corner.z), 0.035)
	for step: int in 2:
		model.box(Vector3(1.32 - step * 0.08, 0.5 + step * 0.33, 3.94), Vector3(0.3, 0.04, 0.66))
	for z: float in [3.62, 4.26]:
		model.beam(Vector3(1.3, 0.5, z), Vector3(1.2, 1.0, z), Vector2(0.04, 0.06))
	for bar: int in 6:
		var foot := Vector3(0.1 + bar * 0.19, FLOOR_HEIGHT, corner.z)
		model.rod(foot, foot + Vector3.UP * 0.95, 0.018, 4)
	model.use(Model.Finish.BRASS, Chassis.BRASS)
	model.rod(corner + Vector3.UP * 0.95, Vector3(0, FLOOR_HEIGHT + 0.95, corner.z), 0.03)
	model.rod(Vector3(1.3, 1.35, 3.62), Vector3(1.3, 2.5, 3.62), 0.022, 4)
