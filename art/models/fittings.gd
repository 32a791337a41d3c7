extends RefCounted
## Windows, doors, balconies and furniture. Each faces +Z in the model's frame, and is placed by its foot, in metres.

const Model := preload("model.gd")
const FRAME_WHITE := Color(0.7, 0.67, 0.6)
const GLASS := Color(0.16, 0.19, 0.21)
const DARK_WOOD := Color(0.38, 0.28, 0.2)
const PALE_WOOD := Color(0.63, 0.51, 0.39)
const IRON := Color(0.13, 0.15, 0.14)
const WINDOW_SIZE := Vector2(0.9, 1.15)
const BALCONY_DEPTH := 1.05
const BALUSTER_SPACING := 0.24
const FLOWER_SPACING := 0.26


static func window(model: Model, foot: Vector3, size := WINDOW_SIZE) -> void:
	model.use(Model.Finish.PAINT, FRAME_WHITE)
	model.plaque(foot, Vector3(size.x, size.y, 0.06))
	model.use(Model.Finish.GLASS, GLASS)
	var pane := Vector2(size.x * 0.5 - 0.1, size.y - 0.21)
	for side: float in [-1.0, 1.0]:
		var pane_foot := foot + Vector3(side * (pane.x * 0.5 + 0.022), 0.08, 0.08)
		model.panel(pane_foot, pane * Vector2(1, 0.64), Vector2(1.4, 0.9))
		model.panel(pane_foot + Vector3.UP * (pane.y * 0.64 + 0.04), pane * Vector2(1, 0.36), Vector2(0.9, 0.4))


static func shuttered_windows(model: Model, xs: Array[float], sill: float, color: Color, has_flowers := false) -> void:
	for x: float in xs:
		window(model, Vector3(x, sill, 0))
		model.use(Model.Finish.BOARDS, color)
		for side: float in [-1.0, 1.0]:
			model.plaque(Vector3(x + side * (WINDOW_SIZE.x * 0.5 + 0.23), sill, 0), Vector3(0.43, WINDOW_SIZE.y, 0.08))
		if has_flowers:
			flower_box(model, Vector3(x, sill - 0.24, 0), 1.1)


static func flower_box(model: Model, foot: Vector3, width: float) -> void:
	model.use(Model.Finish.BOARDS, DARK_WOOD, true)
	model.plaque(foot, Vector3(width, 0.18, 0.22))
	model.use(Model.Finish.FLOWERS, Color.WHITE)
	var count := roundi(width / FLOWER_SPACING)
	var left := _flower_section(foot + Vector3.LEFT * width * 0.54, 0.45)
	model.face([left[2], left[1], left[0]])
	for plant: int in range(1, count + 1):
		var fullness := 0.45 if plant == count else 0.7 + plant % 2 * 0.35 + sin(plant * 2.4 + foot.x) * 0.2
		var right := _flower_section(foot + Vector3.RIGHT * width * 1.08 * (float(plant) / count - 0.5), fullness)
		for corner: int in 3:
			var next := (corner + 1) % 3
			model.face([left[corner], left[next], right[next]])
			model.face([left[corner], right[next], right[corner]])
		left = right
	model.face(left)


static func door(model: Model, foot: Vector3, size: Vector2, color: Color) -> void:
	model.use(Model.Finish.BOARDS, color)
	model.panel(foot + Vector3.BACK * 0.09, size, Vector2(1.0, 0.7))
	model.use(Model.Finish.BOARDS, DARK_WOOD)
	for side: float in [-1.0, 1.0]:
		model.plaque(foot + Vector3.RIGHT * side * (size.x * 0.5 + 0.08), Vector3(0.16, size.y, 0.16))
	model.plaque(foot + Vector3.UP * size.y, Vector3(size.x + 0.5, 0.2, 0.2))


## Adds a flight of steps that falls away from a door, on foundations of its own.
static func steps(model: Model, top: Vector3, width: float) -> void:
	model.use(Model.Finish.STONE, Color.WHITE)
	for step: int in 3:
		var foot := Vector3(top.x, -2.5, top.z + (0.0 if step == 0 else 0.45 + step * 0.35))
		model.plaque(foot, Vector3(width, top.y + 2.5 - step * 0.22, 0.8 if step == 0 else 0.35))


static func balcony(model: Model, foot: Vector3, width: float) -> void:
	model.use(Model.Finish.BOARDS, DARK_WOOD, true)
	model.plaque(foot + Vector3.DOWN * 0.14, Vector3(width, 0.14, BALCONY_DEPTH + 0.06))
	var left := foot + Vector3.LEFT * (width * 0.5 - 0.05)
	var right := foot + Vector3.RIGHT * (width * 0.5 - 0.05)
	var out := Vector3.BACK * BALCONY_DEPTH
	for share: float in [0.03, 0.34, 0.66, 0.97]:
		var root := left.lerp(right, share)
		model.beam(root + Vector3.DOWN * 0.75, root + out * 0.9 + Vector3.DOWN * 0.14, Vector2(0.13, 0.13))
	_balustrade(model, left, left + out)
	_balustrade(model, left + out, right + out)
	_balustrade(model, right + out, right)
	for share: float in [0.16, 0.5, 0.84]:
		flower_box(model, left.lerp(right, share) + out + Vector3.UP * 0.72, width * 0.24)


static func bench(model: Model, foot: Vector3) -> void:
	model.use(Model.Finish.BOARDS, PALE_WOOD, true)
	model.box(foot + Vector3.UP * 0.42, Vector3(1.8, 0.06, 0.46))
	for height: float in [0.58, 0.77]:
		model.box(foot + Vector3(0, height, -0.23), Vector3(1.8, 0.14, 0.05))
	model.use(Model.Finish.PAINT, IRON)
	for x: float in [-0.72, 0.72]:
		model.box(foot + Vector3(x, 0, 0.17), Vector3(0.07, 0.42, 0.07))
		model.box(foot + Vector3(x, 0, -0.28), Vector3(0.07, 0.9, 0.07))


static func clock(model: Model, middle: Vector3, radius: float) -> void:
	model.use(Model.Finish.PAINT, IRON)
	model.turn(middle, Vector3.BACK, [Vector2(radius, 0), Vector2(radius, 0.07), Vector2(0, 0.07)], 14)
	var hub := middle + Vector3.BACK * 0.12
	for hand: Vector3 in [Vector3(0.55, 0.42, 0), Vector3(-0.38, 0.3, 0)]:
		model.beam(hub, hub + hand * radius, Vector2(0.03, radius * 0.11))
	model.use(Model.Finish.PAINT, Color(0.72, 0.68, 0.57))
	model.turn(middle, Vector3.BACK, [Vector2(radius * 0.8, 0.09), Vector2(0, 0.09)], 14)


## Adds a flat round-headed shape in the finish now in use.
static func arch(model: Model, foot: Vector3, size: Vector2) -> void:
	var radius := size.x * 0.5
	var corners: Array[Vector3] = [Vector3(-radius, 0, 0), Vector3(radius, 0, 0)]
	for step: int in 7:
		corners.append(Vector3(cos(step * PI / 6) * radius, size.y - radius + sin(step * PI / 6) * radius, 0))
	model.face(Model.moved(corners, foot))


## Returns the top, front and trailing tip of a cut through the plants in a flower box.
static func _flower_section(foot: Vector3, fullness: float) -> Array[Vector3]:
	return [
		foot + Vector3(0, 0.18 + fullness * 0.27, 0.1),
		foot + Vector3(0, 0.24, 0.26 + fullness * 0.13),
		foot + Vector3(0, 0.18 - fullness * 0.24, 0.25),
	]


static func _balustrade(model: Model, from: Vector3, to: Vector3) -> void:
	var up := Vector3.UP * 0.92
	model.use(Model.Finish.BOARDS, DARK_WOOD, true)
	model.beam(from + up, to + up, Vector2(0.12, 0.09))
	model.use(Model.Finish.BOARDS, PALE_WOOD)
	var count := roundi(from.distance_to(to) / BALUSTER_SPACING)
	for baluster: int in count:
		var left := from.lerp(to, (baluster + 0.13) / count)
		var right := from.lerp(to, (baluster + 0.87) / count)
		model.face([left, right, right + up, left + up])
		model.face([right, left, left + up, right + up])
