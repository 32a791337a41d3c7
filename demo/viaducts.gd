@tool
extends MeshInstance3D
## Builds a stone viaduct under every bridge that `get_rail_spans` reports. Make it the terrain's child.

const STONE := Color(0.62, 0.56, 0.48)
## About the metres from one pier to the next.
const BAY := 13.0
const PIER := 2.4
const HALF_WIDTH := 2.9
## From the line down to the crown of an arch, and up to the top of the parapet.
const DECK := 1.3
const PARAPET := 0.9
## How far the ends run into the abutments, and the piers into the ground.
const FOOTING := 3.0
const ARCH_STEPS := 12

## The index of the rail in the terrain's `rail_paths`.
@export var rail := 0

var _line: Curve3D
var _surface: SurfaceTool

@onready var _terrain: TerrainGenerator = get_parent()


func _ready() -> void:
	_terrain.generated.connect(_build.unbind(1))
	_build()


func _notification(what: int) -> void:
	# It is made from the terrain, so it stays out of the scene's file.
	if what == NOTIFICATION_EDITOR_PRE_SAVE:
		mesh = null
	elif what == NOTIFICATION_EDITOR_POST_SAVE:
		_build()


func _build() -> void:
	_line = _terrain.get_rail_curve(rail)
	_surface = SurfaceTool.new()
	_surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	var stone := StandardMaterial3D.new()
	stone.albedo_color = STONE
	_surface.set_material(stone)
	var bridges := _terrain.get_rail_spans(rail).filter(func(span: Dictionary) -> bool: return span.kind == "bridge")
	for span: Dictionary in bridges:
		var bays := maxi(1, roundi((span.end - span.start) / BAY))
		var bay: float = (span.end - span.start) / bays
		for index: int in bays + 1:
			var middle: float = span.start + index * bay
			_add_pier(middle - (FOOTING if index == 0 else PIER / 2), middle + (FOOTING if index == bays else PIER / 2))
			if index < bays:
				_add_arch(middle + PIER / 2, middle + bay - PIER / 2)
	mesh = _surface.commit() if bridges else null


func _add_pier(from: float, to: float) -> void:
	var top := _line.sample_baked((from + to) / 2)
	var ground := _terrain.get_natural_height(to_global(top)) - global_position.y
	var depth := DECK + FOOTING if is_nan(ground) else maxf(top.y - ground, DECK) + FOOTING
	var ends := _add_slice([from, to], [depth, depth], HALF_WIDTH + 0.25)
	ends[1].reverse()
	for end: PackedVector3Array in ends:
		for corners: Array in [[0, 1, 2, 3], [0, 3, 4, 7], [4, 5, 6, 7]]:
			_add_quad(corners.map(func(corner: int) -> Vector3: return end[corner]))


func _add_arch(from: float, to: float) -> void:
	var radius := (to - from) / 2
	for step: int in ARCH_STEPS:
		var near := Vector2.from_angle(step * PI / ARCH_STEPS) * radius
		var far := Vector2.from_angle((step + 1) * PI / ARCH_STEPS) * radius
		var depths: Array[float] = [DECK + radius - near.y, DECK + radius - far.y]
		_add_slice([from + radius - near.x, from + radius - far.x], depths, HALF_WIDTH)


## Joins the cross-sections at two offsets, and returns them.
func _add_slice(offsets: Array[float], depths: Array[float], half: float) -> Array[PackedVector3Array]:
	var ends: Array[PackedVector3Array] = []
	for end: int in 2:
		var ahead := _line.sample_baked(offsets[end] + 1.0) - _line.sample_baked(offsets[end] - 1.0)
		var frame := Transform3D(Basis.looking_at(ahead * Vector3(1, 0, 1)), _line.sample_baked(offsets[end]))
		var inner := HALF_WIDTH - 0.4
		var section := PackedVector3Array()
		for corner: Vector2 in [Vector2(inner, -0.02), Vector2(inner, PARAPET), Vector2(half, PARAPET)]:
			section.insert(0, Vector3(-corner.x, corner.y, 0))
			section.append(Vector3(corner.x, corner.y, 0))
		section.insert(0, Vector3(-half, -depths[end], 0))
		section.append(Vector3(half, -depths[end], 0))
		ends.append(frame * section)
	for corner: int in ends[0].size():
		_add_quad([ends[0][corner - 1], ends[1][corner - 1], ends[1][corner], ends[0][corner]])
	return ends


## Clockwise as seen from outside.
func _add_quad(corners: PackedVector3Array) -> void:
	_surface.set_normal((corners[3] - corners[1]).cross(corners[2] - corners[0]).normalized())
	for index: int in [0, 1, 2, 0, 2, 3]:
		_surface.add_vertex(corners[index])
