extends RefCounted
## A viewpoint for a level round pad, which is entered from +Z. Every length is in metres.

const Fittings := preload("fittings.gd")
const Houses := preload("houses.gd")
const Model := preload("model.gd")
const Shell := preload("shell.gd")
const RAILING_RADIUS := 6.3
const RAILING_BAYS := 18
## The railing leaves this much of the rim open, in radians.
const ENTRANCE_ANGLE := 1.0
const POST_DEPTH := 0.6
const FLAGPOLE_FOOT := Vector3(3.9, 0, -2.4)
const FLAGPOLE_HEIGHT := 8.0
const PENNANT_SIZE := Vector2(2.6, 1.0)
const PENNANT_STRIPS := 10
const PENNANT_RED := Color(0.56, 0.14, 0.12)


static func make(model: Model) -> void:
	_railing(model)
	_flagpole(model)
	model.place = Model.turned(Vector3(0.4, 0, -4.2), 2)
	Fittings.bench(model, Vector3.ZERO)
	_shelter(model)


static func _railing(model: Model) -> void:
	var step := (TAU - ENTRANCE_ANGLE) / RAILING_BAYS
	for post: int in RAILING_BAYS + 1:
		var foot := (Vector3.BACK * RAILING_RADIUS).rotated(Vector3.UP, ENTRANCE_ANGLE * 0.5 + post * step)
		model.use(Model.Finish.BOARDS, Houses.SUNBURNT_WOOD)
		model.turn(foot, Vector3.UP, [Vector2(0.1, -POST_DEPTH), Vector2(0.09, 1.2), Vector2(0, 1.26)], 6)
		if post == RAILING_BAYS:
			break
		var next := foot.rotated(Vector3.UP, step)
		model.use(Model.Finish.BOARDS, Houses.GREY_WOOD)
		model.rod(foot + Vector3.UP * 1.08, next + Vector3.UP * 1.08, 0.065)
		model.rod(foot + Vector3.UP * 0.2, next + Vector3.UP * 0.95, 0.042, 4)
		model.rod(foot + Vector3.UP * 0.95, next + Vector3.UP * 0.2, 0.042, 4)


static func _flagpole(model: Model) -> void:
	model.use(Model.Finish.STONE, Color.WHITE)
	model.box(FLAGPOLE_FOOT + Vector3.DOWN * POST_DEPTH, Vector3(0.7, POST_DEPTH + 0.4, 0.7))
	model.use(Model.Finish.PAINT, Fittings.FRAME_WHITE)
	var profile: Array[Vector2] = [
		Vector2(0.08, 0), Vector2(0.045, FLAGPOLE_HEIGHT), Vector2(0, FLAGPOLE_HEIGHT + 0.15)
	]
	model.turn(FLAGPOLE_FOOT, Vector3.UP, profile, 8)
	model.use(Model.Finish.PAINT, PENNANT_RED)
	for strip: int in PENNANT_STRIPS:
		var corners: Array[Vector3] = [
			_pennant_edge(strip, -1.0),
			_pennant_edge(strip + 1, -1.0),
			_pennant_edge(strip + 1, 1.0),
			_pennant_edge(strip, 1.0),
		]
		model.face(corners)
		corners.reverse()
		model.face(corners)


## Returns a point on the pennant's lower edge if `side` is -1, and on its upper edge if it is 1.
static func _pennant_edge(strip: int, side: float) -> Vector3:
	var share := float(strip) / PENNANT_STRIPS
	var height := FLAGPOLE_HEIGHT - 0.6 - share * share * 0.35 + side * PENNANT_SIZE.y * 0.5 * (1.0 - share * 0.96)
	return FLAGPOLE_FOOT + Vector3(share * PENNANT_SIZE.x, height, sin(share * 9.0) * 0.22 * sqrt(share))


static func _shelter(model: Model) -> void:
	var place := Model.turned(Vector3(-3.0, 0, 1.0), 1.2)
	var shell := Shell.new(model, Vector3(3.0, 2.5, 2.8), 0.65)
	shell.place = place
	shell.roof(0.55, Houses.OLD_SHINGLE)
	model.place = place
	model.use(Model.Finish.STONE, Color.WHITE)
	model.box(Vector3.DOWN * POST_DEPTH, Vector3(3.4, POST_DEPTH + 0.15, 3.2))
	Fittings.bench(model, Vector3(0, 0.15, -0.9))
	for wall: Shell.Wall in Shell.Wall.values():
		var half := shell.work_on(wall) * 0.5
		model.use(Model.Finish.BOARDS, Houses.SUNBURNT_WOOD)
		model.box(Vector3(half - 0.05, 0.15, -0.05), Vector3(0.2, 2.3, 0.2))
		model.beam(Vector3(-half, 2.3, -0.05), Vector3(half, 2.3, -0.05), Vector2(0.14, 0.16))
		for side: float in [-1.0, 1.0]:
			model.beam(Vector3(side * half, 1.7, -0.05), Vector3(side * (half - 0.6), 2.3, -0.05), Vector2(0.1, 0.1))
		if wall != Shell.Wall.FRONT:
			model.use(Model.Finish.BOARDS, Houses.LARCH)
			model.box(Vector3(0, 0.15, -0.05), Vector3(half * 2.0 - 0.2, 1.0, 0.06), 0.7)
