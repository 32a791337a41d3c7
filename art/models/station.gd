extends RefCounted
## A platform and its station house, on the -Z side of a track that runs along X. Every length is in metres.

const Fittings := preload("fittings.gd")
const Houses := preload("houses.gd")
const Model := preload("model.gd")
const Shell := preload("shell.gd")
const PLATFORM_LENGTH := 44.0
const PLATFORM_HEIGHT := 0.95
const PLATFORM_EDGE_Z := -1.75
const PLATFORM_BACK_Z := -6.5
const COPING_WIDTH := 0.55
const CANOPY_LENGTH := 16.0
const CANOPY_FRONT_Z := -2.9
const PAVING := Color(0.84, 0.82, 0.8)
const IRON_GREEN := Color(0.16, 0.25, 0.2)


static func make(model: Model) -> void:
	_platform(model)
	_house(model)
	_goods_shed(model)
	model.place = Model.turned(Vector3.UP * PLATFORM_HEIGHT, 0)
	_canopy(model)
	for x: float in [-16.5, -4.3, 4.3, 17.5]:
		Fittings.bench(model, Vector3(x, 0, PLATFORM_BACK_Z + 0.65))
	for x: float in [-20.5, -12.0, 12.0, 20.5]:
		_lamp(model, Vector3(x, 0, PLATFORM_BACK_Z + 1.0))
	_fence(model, -21.9, -6.7)
	_fence(model, 13.6, 21.9)


static func _platform(model: Model) -> void:
	var depth := PLATFORM_EDGE_Z - PLATFORM_BACK_Z
	var middle_z := PLATFORM_BACK_Z + depth * 0.5
	var slab_bottom := PLATFORM_HEIGHT - 0.14
	model.use(Model.Finish.STONE, Color.WHITE)
	var wall := Vector3(PLATFORM_LENGTH - 0.2, slab_bottom + Shell.FOUNDATION_DEPTH, depth - 0.2)
	model.box(Vector3(0, -Shell.FOUNDATION_DEPTH, middle_z), wall, 0.6)
	model.use(Model.Finish.STONE, PAVING)
	model.box(
		Vector3(0, slab_bottom, middle_z - COPING_WIDTH * 0.5), Vector3(PLATFORM_LENGTH, 0.14, depth - COPING_WIDTH)
	)
	for stone: int in int(PLATFORM_LENGTH):
		var foot := Vector3(stone + 0.5 - PLATFORM_LENGTH * 0.5, slab_bottom, PLATFORM_EDGE_Z - COPING_WIDTH)
		model.use(Model.Finish.PLASTER, Color(0.6, 0.58, 0.54) * (1.0 + sin(stone * stone * 1.3) * 0.05))
		model.plaque(foot, Vector3(1.0, 0.14, COPING_WIDTH))


static func _house(model: Model) -> void:
	var upper_floor := 4.5
	var shell := Shell.new(model, Vector3(6.2, 7.4, 13.0), 0.72)
	shell.place = Model.turned(Vector3(0, 0, PLATFORM_BACK_Z - 3.1), 1)
	shell.hip = 0.6
	shell.foundation(PLATFORM_HEIGHT + 0.5)
	model.use(Model.Finish.PLASTER, Houses.CREAM)
	shell.storey(PLATFORM_HEIGHT + 0.5, upper_floor)
	model.use(Model.Finish.BOARDS, Houses.LARCH)
	shell.top_storey(upper_floor)
	shell.timber_frame(upper_floor)
	shell.roof(1.05, Houses.CLAY)
	for z: float in [-3.2, 3.2]:
		shell.chimney(Vector2(0.8, z))
	for wall: Shell.Wall in [Shell.Wall.FRONT, Shell.Wall.BACK]:
		shell.work_on(wall)
		# The goods shed covers the front gable, which has only a window above the shed's ridge.
		if wall == Shell.Wall.FRONT:
			Fittings.window(model, Vector3.UP * 6.5)
			continue
		for sill: float in [2.1, 5.5]:
			Fittings.shuttered_windows(model, [-1.4, 1.4], sill, Houses.SHUTTER_GREEN, true)
	for wall: Shell.Wall in [Shell.Wall.RIGHT, Shell.Wall.LEFT]:
		shell.work_on(wall)
		Fittings.shuttered_windows(model, [-4.8, -2.4, 0.0, 2.4, 4.8], 5.4, Houses.SHUTTER_GREEN, true)
		Fittings.shuttered_windows(model, [-4.8, -2.4, 2.4, 4.8], 2.1, Houses.SHUTTER_GREEN)
		Fittings.door(model, Vector3.UP * PLATFORM_HEIGHT, Vector2(1.5, 2.3), Houses.SHUTTER_GREEN)


static func _goods_shed(model: Model) -> void:
	var shell := Shell.new(model, Vector3(5.0, 4.2, 7.0), 0.6)
	shell.place = Model.turned(Vector3(10.0, 0, PLATFORM_BACK_Z - 2.6), 1)
	shell.foundation(PLATFORM_HEIGHT)
	model.use(Model.Finish.BOARDS, Houses.SUNBURNT_WOOD)
	shell.top_storey(PLATFORM_HEIGHT)
	shell.timber_frame(PLATFORM_HEIGHT + 0.1)
	shell.roof(0.6, Houses.CLAY)
	shell.work_on(Shell.Wall.LEFT)
	Fittings.door(model, Vector3.UP * PLATFORM_HEIGHT, Vector2(2.4, 2.3), Houses.LARCH)
	shell.work_on(Shell.Wall.FRONT)
	Fittings.window(model, Vector3.UP * 2.4)


static func _canopy(model: Model) -> void:
	var half := CANOPY_LENGTH * 0.5
	var mirror := Vector3(-1, 1, 1)
	var front := Vector3(half, 3.25, CANOPY_FRONT_Z)
	var back := Vector3(half, 4.0, PLATFORM_BACK_Z)
	Shell.roof_slab(model, [front * mirror, front, back, back * mirror], Houses.SLATE, 0.12)
	model.use(Model.Finish.PAINT, Fittings.FRAME_WHITE)
	var board: Array[Vector3] = [
		Vector3(0, -0.1, 0),
		Vector3(0, -0.38, 0),
		Vector3(0.125, -0.5, 0),
		Vector3(0.25, -0.38, 0),
		Vector3(0.25, -0.1, 0)
	]
	for index: int in int(CANOPY_LENGTH * 4):
		model.face(Model.moved(board, front * mirror + Vector3(index * 0.25, 0, 0.01)))
	model.use(Model.Finish.PAINT, IRON_GREEN)
	var post_z := CANOPY_FRONT_Z - 0.8
	model.beam(Vector3(-half, 3.2, post_z), Vector3(half, 3.2, post_z), Vector2(0.14, 0.18))
	for x: float in [-7.2, -2.4, 2.4, 7.2]:
		model.box(Vector3(x, 0, post_z), Vector3(0.15, 3.2, 0.15))
		for reach: float in [-0.7, 0.7]:
			model.beam(Vector3(x, 2.4, post_z), Vector3(x + reach, 3.15, post_z), Vector2(0.08, 0.08))
	Fittings.clock(model, Vector3(1.25, 2.75, PLATFORM_BACK_Z), 0.3)


static func _lamp(model: Model, foot: Vector3) -> void:
	model.use(Model.Finish.PAINT, IRON_GREEN)
	model.turn(foot, Vector3.UP, [Vector2(0.13, 0), Vector2(0.1, 0.7), Vector2(0.06, 0.85), Vector2(0.045, 3.1)], 6)
	model.turn(foot, Vector3.UP, [Vector2(0, 3.55), Vector2(0.32, 3.55), Vector2(0.07, 3.76), Vector2(0, 3.98)], 6)
	model.beam(foot + Vector3(-0.3, 2.85, 0), foot + Vector3(0.3, 2.85, 0), Vector2(0.04, 0.04))
	model.use(Model.Finish.ENAMEL, Color(0.86, 0.82, 0.68))
	model.turn(foot, Vector3.UP, [Vector2(0, 3.08), Vector2(0.13, 3.1), Vector2(0.23, 3.55)], 6)


static func _fence(model: Model, from_x: float, to_x: float) -> void:
	var from := Vector3(from_x, 0, PLATFORM_BACK_Z + 0.12)
	var to := Vector3(to_x, 0, from.z)
	model.use(Model.Finish.BOARDS, Houses.GREY_WOOD, true)
	for height: float in [0.35, 0.68, 1.0]:
		model.beam(from + Vector3.UP * height, to + Vector3.UP * height, Vector2(0.05, 0.13))
	model.use(Model.Finish.BOARDS, Fittings.DARK_WOOD)
	var bays := roundi((to_x - from_x) / 2.0)
	for post: int in bays + 1:
		model.box(from.lerp(to, float(post) / bays), Vector3(0.13, 1.15, 0.13))
