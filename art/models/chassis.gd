extends RefCounted
## The parts that the locomotive and the carriage share. Lengths are in metres, and heights are from the rail tops.

const Model := preload("model.gd")
const RAIL_HEIGHT := 0.46
const HALF_GAUGE := 0.7175
const HALF_LENGTH := 4.9
const BUFFER_BEAM_Z := 4.4
const BUFFER_HEIGHT := 1.0
const BLACK := Color(0.12, 0.115, 0.11)
const GRIME := Color(0.15, 0.135, 0.12)
const STEEL := Color(0.55, 0.54, 0.51)
const BRASS := Color(0.68, 0.54, 0.29)
const SIGNAL_RED := Color(0.47, 0.14, 0.11)
const ROOF_STRIPS := 10


## Returns the frame at rail height, mirrored across the track if `side` is -1 and along it if `end` is -1.
static func frame(side := 1.0, end := 1.0) -> Transform3D:
	return Transform3D(Basis.from_scale(Vector3(side, 1, end)), Vector3.UP * RAIL_HEIGHT)


## Returns a frame on the flank of a body, with X along the track and Z outward.
static func flank(side: float, half_width: float) -> Transform3D:
	return frame(side) * Transform3D(Basis(Vector3.BACK, Vector3.UP, Vector3.RIGHT), Vector3.RIGHT * half_width)


## Adds the wheel on the +X side.
static func wheel(model: Model, z: float, radius: float, spokes: int, color: Color) -> void:
	var hub := Vector3(HALF_GAUGE, radius, z)
	var sides := maxi(spokes + 6, 12)
	var rim := radius - 0.07
	model.use(Model.Finish.PAINT, BLACK * 0.5)
	model.turn(hub, Vector3.RIGHT, [Vector2(0, -0.03), Vector2(radius + 0.03, -0.02), Vector2(0, 0.03)], sides)
	model.use(Model.Finish.BRASS, STEEL * 0.8)
	model.turn(hub, Vector3.RIGHT, [Vector2(radius, -0.02), Vector2(radius, 0.12), Vector2(rim + 0.02, 0.12)], sides)
	model.use(Model.Finish.PAINT, color)
	model.turn(hub, Vector3.RIGHT, [Vector2(rim + 0.02, 0.12), Vector2(rim - 0.05, 0.1)], sides)
	model.turn(hub, Vector3.RIGHT, [Vector2(radius * 0.28, 0.09), Vector2(radius * 0.2, 0.16), Vector2(0, 0.16)], 8)
	var middle := hub + Vector3.RIGHT * 0.09
	for spoke: int in spokes:
		var outward := Vector3.UP.rotated(Vector3.RIGHT, spoke * TAU / spokes)
		var across := Vector3.RIGHT.cross(outward) * 0.03
		model.face([middle - across, middle + outward * rim - across, middle + outward * rim + across, middle + across])


## Adds the beam, buffers and hook at the +Z end.
static func buffer_beam(model: Model, color: Color) -> void:
	model.use(Model.Finish.PAINT, color)
	model.box(Vector3(0, 0.76, BUFFER_BEAM_Z - 0.07), Vector3(2.7, 0.46, 0.14), 0.75)
	var reach := HALF_LENGTH - BUFFER_BEAM_Z
	var head: Array[Vector2] = [Vector2(0.06, 0.25), Vector2(0.06, 0.42), Vector2(0.22, 0.46), Vector2(0, reach)]
	for x: float in [-0.87, 0.87]:
		var root := Vector3(x, BUFFER_HEIGHT, BUFFER_BEAM_Z)
		model.use(Model.Finish.PAINT, color)
		model.turn(root, Vector3.BACK, [Vector2(0.14, 0), Vector2(0.1, 0.27), Vector2(0, 0.27)], 8)
		model.use(Model.Finish.BRASS, STEEL * 0.5)
		model.turn(root, Vector3.BACK, head, 10)
	model.use(Model.Finish.PAINT, BLACK)
	model.plaque(Vector3(0, BUFFER_HEIGHT - 0.08, BUFFER_BEAM_Z), Vector3(0.08, 0.16, reach - 0.05))


## Adds a solid with an arched top and a flat underside. `size` is its width, the rise of its arch and its length.
static func vault(model: Model, foot: Vector3, size: Vector3) -> void:
	var outline: Array[Vector3] = []
	for step: int in ROOF_STRIPS + 1:
		var angle := step * PI / ROOF_STRIPS
		outline.append(foot + Vector3(cos(angle) * size.x * 0.5, sin(angle) * size.y, -size.z * 0.5))
	model.extrude(outline, Vector3.BACK * size.z)


## Adds a painted line round a rectangle that faces +Z.
static func lining(model: Model, foot: Vector3, size: Vector2) -> void:
	var width := 0.03
	for side: float in [-0.5, 0.5]:
		model.panel(foot + Vector3.RIGHT * side * (size.x - width), Vector2(width, size.y))
		model.panel(foot + Vector3.UP * (side + 0.5) * (size.y - width), Vector2(size.x, width))
