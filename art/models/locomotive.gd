extends RefCounted
## A 2-6-2 steam tank engine that faces -Z. Lengths are in metres, and heights are from the rail tops.

const Chassis := preload("chassis.gd")
const Fittings := preload("fittings.gd")
const Model := preload("model.gd")
const GREEN := Color(0.14, 0.245, 0.18)
const STRAW := Color(0.5, 0.45, 0.29)
const WHEEL_RED := Color(0.34, 0.13, 0.11)
const FOOTPLATE_HEIGHT := 1.3
const HALF_WIDTH := 1.32
const BOILER_HEIGHT := 2.3
const BOILER_RADIUS := 0.7
const CAB_FRONT_Z := 1.2
const CAB_LENGTH := 2.05
const CAB_EAVE_HEIGHT := 3.4
const DRIVER_RADIUS := 0.63
const DRIVER_ZS: Array[float] = [-1.35, 0.15, 1.65]
const PONY_RADIUS := 0.41
const PONY_ZS: Array[float] = [-3.6, 3.25]


static func make(model: Model) -> void:
	model.place = Chassis.frame()
	model.use(Model.Finish.PAINT, Chassis.GRIME * 0.7)
	model.box(Vector3(0, 0.5, 0), Vector3(1.25, 0.75, 8.5))
	model.use(Model.Finish.PAINT, Chassis.BLACK)
	model.box(Vector3.UP * (FOOTPLATE_HEIGHT - 0.08), Vector3(2.8, 0.08, Chassis.BUFFER_BEAM_Z * 2.0))
	_boiler(model)
	_boiler_mountings(model)
	_cab(model)
	_bunker(model)
	for side: float in [-1.0, 1.0]:
		model.place = Chassis.frame(side)
		_motion(model)
		_side_tank(model)
		model.place = Chassis.flank(side, HALF_WIDTH)
		_flank(model)
		model.place = Chassis.frame(1.0, side)
		Chassis.buffer_beam(model, Chassis.SIGNAL_RED)
	model.place = Chassis.frame()
	for lamp: Vector3 in [Vector3(-0.95, 1.52, -4.05), Vector3(0.95, 1.52, -4.05), Vector3(0, 3.14, -3.5)]:
		_headlamp(model, lamp)


static func _boiler(model: Model) -> void:
	var axis := Vector3.UP * BOILER_HEIGHT
	model.use(Model.Finish.ENAMEL, GREEN)
	model.rod(axis + Vector3.FORWARD * 2.6, axis + Vector3.BACK * CAB_FRONT_Z, BOILER_RADIUS, 20)
	model.use(Model.Finish.BRASS, Chassis.BRASS)
	for z: float in [-2.6, -1.75, -0.6, 0.5]:
		model.rod(axis + Vector3.BACK * z, axis + Vector3.BACK * (z + 0.06), BOILER_RADIUS + 0.015, 20)
	model.use(Model.Finish.ENAMEL, Chassis.BLACK)
	var smokebox: Array[Vector2] = [
		Vector2(0.6, 2.6),
		Vector2(0.74, 2.6),
		Vector2(0.74, 3.65),
		Vector2(0.6, 3.65),
		Vector2(0.58, 3.72),
		Vector2(0.35, 3.82),
		Vector2(0, 3.86),
	]
	model.turn(axis, Vector3.FORWARD, smokebox, 20)
	model.box(Vector3(0, FOOTPLATE_HEIGHT, -3.1), Vector3(1.1, 0.55, 0.95))
	model.use(Model.Finish.BRASS, Chassis.STEEL)
	model.turn(axis, Vector3.FORWARD, [Vector2(0.1, 3.84), Vector2(0.1, 3.92), Vector2(0, 3.96)], 8)
	for height: float in [-0.22, 0.22]:
		model.beam(axis + Vector3(-0.1, height, -3.85), axis + Vector3(0.58, height, -3.72), Vector2(0.03, 0.05))


static func _boiler_mountings(model: Model) -> void:
	var top := Vector3.UP * (BOILER_HEIGHT + BOILER_RADIUS)
	var chimney := top + Vector3.FORWARD * 3.05
	model.use(Model.Finish.ENAMEL, Chassis.BLACK)
	model.turn(
		chimney, Vector3.UP, [Vector2(0.37, -0.08), Vector2(0.24, 0.1), Vector2(0.2, 0.25), Vector2(0.24, 0.85)], 14
	)
	model.turn(chimney, Vector3.UP, [Vector2(0.23, 1.02), Vector2(0, 0.8)], 14)
	model.use(Model.Finish.BRASS, Chassis.BRASS)
	model.turn(chimney, Vector3.UP, [Vector2(0.24, 0.85), Vector2(0.32, 0.95), Vector2(0.23, 1.02)], 14)
	var dome: Array[Vector2] = [
		Vector2(0.47, -0.18),
		Vector2(0.36, 0.06),
		Vector2(0.35, 0.42),
		Vector2(0.29, 0.56),
		Vector2(0.16, 0.65),
		Vector2(0, 0.68)
	]
	model.turn(top + Vector3.FORWARD * 1.2, Vector3.UP, dome, 14)
	for x: float in [-0.12, 0.12]:
		model.turn(
			top + Vector3(x, 0, 0.85), Vector3.UP, [Vector2(0.09, -0.05), Vector2(0.05, 0.48), Vector2(0, 0.5)], 6
		)
	model.use(Model.Finish.ENAMEL, GREEN)
	model.turn(top + Vector3(0, -0.2, -0.05), Vector3.UP, dome, 12)


static func _cab(model: Model) -> void:
	var middle_z := CAB_FRONT_Z + CAB_LENGTH * 0.5
	model.use(Model.Finish.ENAMEL, GREEN)
	model.box(Vector3(0, FOOTPLATE_HEIGHT, middle_z), Vector3(HALF_WIDTH * 2.0, 1.25, CAB_LENGTH), 0.7)
	var waist := FOOTPLATE_HEIGHT + 1.25
	# The sides are open above the waist, between the two spectacle plates.
	for z: float in [CAB_FRONT_Z + 0.4, CAB_FRONT_Z + CAB_LENGTH - 0.15]:
		var length := 0.8 if z < middle_z else 0.3
		model.box(Vector3(0, waist, z), Vector3(HALF_WIDTH * 2.0, CAB_EAVE_HEIGHT - waist, length))
	model.box(Vector3(0, CAB_EAVE_HEIGHT - 0.15, middle_z + 0.25), Vector3(HALF_WIDTH * 2.0, 0.15, 0.95))
	model.use(Model.Finish.PAINT, Chassis.BLACK)
	model.box(Vector3(0, waist, middle_z + 0.25), Vector3(HALF_WIDTH * 2.0 - 0.5, 0.7, 0.95))
	model.use(Model.Finish.PAINT, Color(0.2, 0.2, 0.21))
	Chassis.vault(model, Vector3(0, CAB_EAVE_HEIGHT, middle_z), Vector3(2.86, 0.38, CAB_LENGTH + 0.4))
	model.box(Vector3(0, CAB_EAVE_HEIGHT + 0.33, middle_z), Vector3(0.7, 0.12, 0.7))
	for end: float in [-1.0, 1.0]:
		for x: float in [-0.92, 0.92]:
			var middle := Vector3(x, 3.02, middle_z + end * CAB_LENGTH * 0.5)
			model.use(Model.Finish.BRASS, Chassis.BRASS)
			model.turn(middle, Vector3.BACK * end, [Vector2(0.27, 0), Vector2(0.21, 0.04)], 12)
			model.use(Model.Finish.GLASS, Fittings.GLASS)
			model.turn(middle, Vector3.BACK * end, [Vector2(0.22, 0.025), Vector2(0, 0.025)], 12)


static func _bunker(model: Model) -> void:
	var foot := Vector3(0, FOOTPLATE_HEIGHT, CAB_FRONT_Z + CAB_LENGTH + 0.5)
	model.use(Model.Finish.ENAMEL, GREEN)
	model.box(foot, Vector3(HALF_WIDTH * 2.0, 1.2, 1.0), 0.7)
	model.use(Model.Finish.ENAMEL, Chassis.BLACK)
	model.box(foot + Vector3.UP * 1.2, Vector3(HALF_WIDTH * 2.0 + 0.08, 0.14, 1.06))
	for lump: int in 14:
		var at := foot + Vector3((lump % 7 - 3) * 0.32, 1.33, -0.2 if lump < 7 else 0.2)
		var height := 0.3 + sin(lump * 2.7) * 0.08 - absf(at.x) * 0.12
		model.turn(at, Vector3.UP, [Vector2(0.3, 0), Vector2(0.15, height * 0.8), Vector2(0, height)], 5)


static func _motion(model: Model) -> void:
	for z: float in DRIVER_ZS:
		Chassis.wheel(model, z, DRIVER_RADIUS, 12, WHEEL_RED)
	for z: float in PONY_ZS:
		Chassis.wheel(model, z, PONY_RADIUS, 8, WHEEL_RED)
	var crank := Vector3(0.93, DRIVER_RADIUS - 0.22, 0.18)
	var cylinder := Vector3(1.05, 0.72, -3.05)
	var crosshead := cylinder + Vector3.BACK * 1.3
	model.use(Model.Finish.BRASS, Chassis.STEEL)
	model.beam(crank + Vector3.BACK * DRIVER_ZS[0], crank + Vector3.BACK * DRIVER_ZS[2], Vector2(0.05, 0.1))
	model.beam(crosshead, crank + Vector3(0.1, 0, DRIVER_ZS[1]), Vector2(0.05, 0.11))
	model.rod(cylinder, crosshead, 0.04)
	model.beam(cylinder + Vector3(0, 0.17, 0.8), crosshead + Vector3(0, 0.17, 0.45), Vector2(0.08, 0.06))
	model.box(crosshead + Vector3.DOWN * 0.1, Vector3(0.12, 0.26, 0.26))
	model.use(Model.Finish.BRASS, Chassis.BRASS)
	for z: float in DRIVER_ZS:
		model.turn(
			crank + Vector3.BACK * z, Vector3.RIGHT, [Vector2(0.09, -0.1), Vector2(0.09, 0.14), Vector2(0, 0.14)], 6
		)
	model.turn(cylinder, Vector3.BACK, [Vector2(0, -0.06), Vector2(0.24, -0.02)], 12)
	model.use(Model.Finish.ENAMEL, Chassis.BLACK)
	model.turn(cylinder, Vector3.BACK, [Vector2(0, 0), Vector2(0.3, 0), Vector2(0.3, 0.85), Vector2(0, 0.85)], 12)
	model.box(cylinder + Vector3(-0.06, 0.1, 0.425), Vector3(0.56, 0.42, 0.8))
	model.rod(Vector3(1.0, FOOTPLATE_HEIGHT, -2.85), Vector3(0.6, 2.2, -3.0), 0.09)
	for height: float in [0.45, 0.85]:
		model.box(Vector3(1.25, height, 2.5), Vector3(0.3, 0.04, 0.45))
	model.box(Vector3(1.1, 0.45, 2.5), Vector3(0.03, 0.8, 0.45))


static func _side_tank(model: Model) -> void:
	var outline: Array[Vector3] = [
		Vector3(0.55, FOOTPLATE_HEIGHT, CAB_FRONT_Z),
		Vector3(0.55, FOOTPLATE_HEIGHT, -1.9),
		Vector3(0.55, 2.15, -1.9),
		Vector3(0.55, 2.42, -1.1),
		Vector3(0.55, 2.42, CAB_FRONT_Z),
	]
	model.use(Model.Finish.ENAMEL, GREEN)
	model.extrude(outline, Vector3.RIGHT * (HALF_WIDTH - 0.55))
	model.use(Model.Finish.ENAMEL, Chassis.BLACK)
	for corner: int in [2, 3]:
		model.beam(outline[corner] + Vector3.RIGHT * 0.4, outline[corner + 1] + Vector3.RIGHT * 0.4, Vector2(0.8, 0.05))
	model.turn(Vector3(1.02, 2.42, -0.7), Vector3.UP, [Vector2(0.18, 0), Vector2(0.18, 0.16), Vector2(0, 0.2)], 8)
	model.use(Model.Finish.BRASS, Chassis.BRASS)
	model.rod(Vector3(0.66, 2.75, -3.5), Vector3(0.66, 2.75, CAB_FRONT_Z), 0.022, 4)


static func _flank(model: Model) -> void:
	model.use(Model.Finish.PAINT, STRAW)
	Chassis.lining(model, Vector3(-0.35, 1.45, 0.015), Vector2(2.8, 0.62))
	Chassis.lining(model, Vector3(1.62, 1.45, 0.015), Vector2(0.62, 0.92))
	Chassis.lining(model, Vector3(3.6, 1.45, 0.015), Vector2(1.0, 0.92))
	model.use(Model.Finish.BRASS, Chassis.BRASS)
	model.plaque(Vector3(-0.35, 1.66, 0), Vector3(0.9, 0.2, 0.02))
	model.plaque(Vector3(1.6, 2.68, 0), Vector3(0.56, 0.58, 0.02))
	for x: float in [2.15, 2.85]:
		model.rod(Vector3(x, 1.45, 0.05), Vector3(x, 2.6, 0.05), 0.022, 4)
	model.use(Model.Finish.GLASS, Fittings.GLASS)
	model.panel(Vector3(1.6, 2.72, 0.035), Vector2(0.48, 0.5))
	model.use(Model.Finish.PAINT, Chassis.SIGNAL_RED)
	model.plaque(Vector3(0, FOOTPLATE_HEIGHT - 0.14, 0.06), Vector3(8.6, 0.1, 0.035))


static func _headlamp(model: Model, at: Vector3) -> void:
	model.use(Model.Finish.ENAMEL, Chassis.BLACK)
	model.box(at + Vector3(0, -0.24, -0.08), Vector3(0.14, 0.12, 0.14))
	model.turn(at, Vector3.FORWARD, [Vector2(0, -0.05), Vector2(0.14, -0.02), Vector2(0.16, 0.22)], 8)
	model.use(Model.Finish.ENAMEL, Color(0.92, 0.88, 0.72))
	model.turn(at, Vector3.FORWARD, [Vector2(0.15, 0.2), Vector2(0, 0.25)], 8)
