extends RefCounted
## A whitewashed church, with its tower and door towards +Z. Every length is in metres.

const Fittings := preload("fittings.gd")
const Model := preload("model.gd")
const Shell := preload("shell.gd")
const WHITEWASH := Color(0.8, 0.785, 0.75)
const SANDSTONE := Color(0.63, 0.58, 0.5)
const NAVE_SHINGLE := Color(0.47, 0.44, 0.42)
const SPIRE_SHINGLE := Color(0.5, 0.35, 0.29)
const GILT := Color(0.85, 0.66, 0.3)
const PLINTH_HEIGHT := 0.6
const TOWER_WIDTH := 3.8
const TOWER_HEIGHT := 14.4
const TOWER_FOOT := Vector3(0, 0, 6.2)
const SPIRE_TIP_HEIGHT := 25.0


static func make(model: Model) -> void:
	var nave := _hall(model, Vector3(7.6, 6.4, 11.0), Vector3(0, 0, -0.5))
	for wall: Shell.Wall in [Shell.Wall.LEFT, Shell.Wall.RIGHT]:
		nave.work_on(wall)
		for x: float in [-3.4, 0.0, 3.4]:
			_lancet(model, Vector3(x, 2.3, 0))
		for x: float in [-5.2, -1.7, 1.7, 5.2]:
			model.use(Model.Finish.PLASTER, SANDSTONE if absf(x) > 5.0 else WHITEWASH)
			model.plaque(Vector3(x, PLINTH_HEIGHT, 0), Vector3(0.62, 5.6, 0.12))
	var choir := _hall(model, Vector3(5.0, 5.2, 3.0), Vector3(0, 0, -7.2))
	for wall: Shell.Wall in [Shell.Wall.LEFT, Shell.Wall.RIGHT, Shell.Wall.BACK]:
		choir.work_on(wall)
		_lancet(model, Vector3.UP * 1.6)
	var tower := _tower(model)
	_spire(model)
	model.collider = nave.bounds().merge(tower.bounds()).merge(choir.bounds())


static func _hall(model: Model, size: Vector3, foot: Vector3) -> Shell:
	var shell := Shell.new(model, size, 1.1)
	shell.place.origin = foot
	shell.foundation(PLINTH_HEIGHT)
	model.use(Model.Finish.PLASTER, WHITEWASH)
	shell.top_storey(PLINTH_HEIGHT)
	shell.roof(0.45, NAVE_SHINGLE)
	return shell


static func _lancet(model: Model, foot: Vector3) -> void:
	model.use(Model.Finish.PLASTER, SANDSTONE)
	Fittings.arch(model, foot + Vector3(0, 0, 0.03), Vector2(1.4, 3.0))
	model.plaque(foot + Vector3.DOWN * 0.1, Vector3(1.6, 0.16, 0.16))
	model.use(Model.Finish.GLASS, Fittings.GLASS)
	Fittings.arch(model, foot + Vector3(0, 0.15, 0.06), Vector2(1.0, 2.65))
	model.use(Model.Finish.PAINT, Color(0.5, 0.5, 0.48))
	model.panel(foot + Vector3(0, 0.15, 0.08), Vector2(0.05, 2.65))
	for height: float in [0.85, 1.55, 2.25]:
		model.panel(foot + Vector3(0, height, 0.08), Vector2(1.0, 0.04))


static func _tower(model: Model) -> Shell:
	var shell := Shell.new(model, Vector3(TOWER_WIDTH, TOWER_HEIGHT, TOWER_WIDTH), 0.0)
	shell.place.origin = TOWER_FOOT
	shell.foundation(PLINTH_HEIGHT)
	model.use(Model.Finish.PLASTER, WHITEWASH)
	shell.storey(PLINTH_HEIGHT, TOWER_HEIGHT)
	var half := TOWER_WIDTH * 0.5
	for wall: Shell.Wall in Shell.Wall.values():
		shell.work_on(wall)
		model.use(Model.Finish.PLASTER, SANDSTONE)
		model.box(Vector3(half - 0.18, PLINTH_HEIGHT, -0.18), Vector3(0.46, TOWER_HEIGHT - PLINTH_HEIGHT, 0.46))
		for height: float in [5.2, 11.0, TOWER_HEIGHT - 0.2]:
			model.plaque(Vector3.UP * height, Vector3(TOWER_WIDTH + 0.26, 0.2, 0.14))
		for x: float in [-0.55, 0.55]:
			_belfry_opening(model, Vector3(x, 11.7, 0))
		model.use(Model.Finish.PAINT, Fittings.IRON)
		Fittings.arch(model, Vector3(0, 6.6, 0.03), Vector2(0.35, 1.2))
		Fittings.clock(model, Vector3.UP * 9.7, 0.85)
		# A steep gable crowns each face, and its little roof runs back into the spire.
		var peak := Vector3(0, TOWER_HEIGHT + 2.5, 0)
		model.use(Model.Finish.PLASTER, WHITEWASH)
		model.face([Vector3(-half, TOWER_HEIGHT, 0), Vector3(half, TOWER_HEIGHT, 0), peak])
		var front := peak + Vector3(0, 0.24, 0.22)
		var back := peak + Vector3(0, 0.24, -half)
		var eave := Vector3(half + 0.22, TOWER_HEIGHT - 0.05, 0.22)
		Shell.roof_slab(model, [front, eave, back], SPIRE_SHINGLE)
		Shell.roof_slab(model, [back, eave * Vector3(-1, 1, 1), front], SPIRE_SHINGLE)
	shell.work_on(Shell.Wall.FRONT)
	model.use(Model.Finish.PLASTER, SANDSTONE)
	Fittings.arch(model, Vector3(0, PLINTH_HEIGHT, 0.04), Vector2(2.2, 3.1))
	model.use(Model.Finish.BOARDS, Fittings.DARK_WOOD)
	Fittings.arch(model, Vector3(0, PLINTH_HEIGHT, 0.07), Vector2(1.6, 2.8))
	Fittings.steps(model, Vector3.UP * PLINTH_HEIGHT, 2.6)
	return shell


static func _belfry_opening(model: Model, foot: Vector3) -> void:
	model.use(Model.Finish.PAINT, Color(0.09, 0.08, 0.07))
	Fittings.arch(model, foot + Vector3.BACK * 0.03, Vector2(0.8, 2.0))
	model.use(Model.Finish.PAINT, Fittings.DARK_WOOD)
	for louvre: int in 5:
		model.panel(foot + Vector3(0, 0.05 + louvre * 0.32, 0.06), Vector2(0.8, 0.15))


static func _spire(model: Model) -> void:
	model.place = Model.turned(TOWER_FOOT, 0)
	var tip := Vector3.UP * SPIRE_TIP_HEIGHT
	var corner := Vector3(1.85, TOWER_HEIGHT + 0.2, 0)
	model.use(Model.Finish.SHINGLES, SPIRE_SHINGLE)
	for side: int in 8:
		var left := corner.rotated(Vector3.UP, side * TAU / 8)
		model.face([left, left.rotated(Vector3.UP, TAU / 8), tip], [0.85, 0.85, 1.0])
	model.use(Model.Finish.BRASS, GILT)
	var orb: Array[Vector2] = [Vector2(0.06, -0.4), Vector2(0.24, -0.25), Vector2(0.24, -0.05), Vector2(0, 0.1)]
	model.turn(tip, Vector3.UP, orb, 8)
	model.box(tip, Vector3(0.08, 1.2, 0.08))
	model.box(tip + Vector3.UP * 0.75, Vector3(0.65, 0.08, 0.07))
