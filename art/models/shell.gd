extends RefCounted
## The walls and roof of one rectangular building, whose ridge runs along Z. Every length is in metres.

enum Wall { FRONT, RIGHT, BACK, LEFT }

const Model := preload("model.gd")
const FOUNDATION_DEPTH := 2.5
const ROOF_THICKNESS := 0.24
## The baked shade reaches this far down from the roof.
const EAVE_SHADE_DEPTH := 1.3
const EAVE_SHADE := 0.6
const GROUND_SHADE := 0.74
const RAFTER_WOOD := Color(0.4, 0.3, 0.22)
const BARGEBOARD_WOOD := Color(0.56, 0.45, 0.35)

var place := Transform3D.IDENTITY
## This much of each end of the ridge is cut back to a half hip.
var hip := 0.0

var _model: Model
var _size: Vector3
var _pitch: float


## `size` is the width, the height of the side walls and the length. `pitch` is the roof's rise over its run.
func _init(model: Model, size: Vector3, pitch: float) -> void:
	_model = model
	_size = size
	_pitch = pitch


func ridge_height() -> float:
	return _size.y + _size.x * 0.5 * _pitch


func bounds() -> AABB:
	var corner := Vector3(-_size.x * 0.5, -FOUNDATION_DEPTH, -_size.z * 0.5)
	return place * AABB(corner, Vector3(_size.x, (_size.y + ridge_height()) * 0.5 + FOUNDATION_DEPTH, _size.z))


## Puts the model's frame at the foot of a wall, with X along it and Z out of it, and returns the wall's width.
func work_on(wall: Wall) -> float:
	var is_gable := wall == Wall.FRONT or wall == Wall.BACK
	var depth := _size.z if is_gable else _size.x
	_model.place = place * Model.turned(Vector3.ZERO, wall).translated_local(Vector3.BACK * depth * 0.5)
	return _size.x if is_gable else _size.z


func foundation(top: float) -> void:
	_model.place = place
	_model.use(Model.Finish.STONE, Color.WHITE)
	_model.box(Vector3.DOWN * FOUNDATION_DEPTH, Vector3(_size.x + 0.14, top + FOUNDATION_DEPTH, _size.z + 0.14), 0.65)


## Adds a band of wall all round, in the finish now in use.
func storey(bottom: float, top: float) -> void:
	var band := (top - bottom) / 3.0
	var shades: Array[float] = [GROUND_SHADE, 0.97, 1.0, 0.84]
	for wall: Wall in Wall.values():
		var width := work_on(wall)
		for row: int in 3:
			_model.panel(
				Vector3.UP * (bottom + band * row), Vector2(width, band), Vector2(shades[row], shades[row + 1])
			)


## Adds the walls from a height up to the roof, in the finish now in use.
func top_storey(bottom: float) -> void:
	for wall: Wall in Wall.values():
		var half := work_on(wall) * 0.5
		var tops: Array[Vector3] = [Vector3(-half, _size.y, 0), Vector3(half, _size.y, 0)]
		if wall == Wall.FRONT or wall == Wall.BACK:
			tops.insert(1, Vector3(-hip, ridge_height() - hip * _pitch, 0))
			if hip > 0.0:
				tops.insert(2, Vector3(hip, ridge_height() - hip * _pitch, 0))
		for span: int in tops.size() - 1:
			var left := tops[span] + Vector3.DOWN * EAVE_SHADE_DEPTH
			var right := tops[span + 1] + Vector3.DOWN * EAVE_SHADE_DEPTH
			_model.face([Vector3(left.x, bottom, 0), Vector3(right.x, bottom, 0), right, left])
			_model.face([left, right, tops[span + 1], tops[span]], [1.0, 1.0, EAVE_SHADE, EAVE_SHADE])


## Adds a beam at the foot of the timber walls, and a post up each corner.
func timber_frame(bottom: float) -> void:
	for wall: Wall in Wall.values():
		var width := work_on(wall)
		_model.use(Model.Finish.BOARDS, RAFTER_WOOD, true)
		_model.plaque(Vector3.UP * (bottom - 0.12), Vector3(width + 0.2, 0.24, 0.12))
		_model.use(Model.Finish.BOARDS, RAFTER_WOOD)
		_model.box(Vector3(width * 0.5 - 0.04, bottom, -0.04), Vector3(0.34, _size.y - bottom, 0.34))


func roof(overhang: float, color: Color) -> void:
	var reach := _size.x * 0.5 + overhang
	var end := _size.z * 0.5 + overhang
	var ridge := ridge_height() + ROOF_THICKNESS
	var eave := ridge - reach * _pitch
	var cut := hip + overhang if hip > 0.0 else 0.0
	var shoulder := Vector3(cut, ridge - cut * _pitch, end)
	var peak := Vector3(0, ridge, end - cut)
	var flip := Vector3(1, 1, -1)
	for quarters: int in [0, 2]:
		_model.place = place * Model.turned(Vector3.ZERO, quarters)
		var slope: Array[Vector3] = [peak, Vector3(reach, eave, end), Vector3(reach, eave, -end), peak * flip]
		if hip > 0.0:
			slope.insert(3, shoulder * flip)
			slope.insert(1, shoulder)
			roof_slab(_model, [peak, shoulder * Vector3(-1, 1, 1), shoulder], color)
		roof_slab(_model, slope, color)
		_model.use(Model.Finish.BOARDS, RAFTER_WOOD, true)
		for x: float in [_size.x * 0.5 - 0.05, maxf(_size.x * 0.25, cut + 0.2)]:
			var purlin := Vector3(x, ridge_height() - x * _pitch - 0.16, end - 0.08)
			_model.beam(purlin, purlin * flip, Vector2(0.2, 0.26))
			if overhang > 1.0:
				for strut_end: Vector3 in [purlin, purlin * flip]:
					var foot := strut_end - Vector3(0, 0.9, signf(strut_end.z) * overhang)
					_model.beam(foot, foot.lerp(strut_end, 0.9), Vector2(0.14, 0.14))
	_model.use(Model.Finish.BOARDS, color * 0.85, true)
	_model.beam(peak, peak * flip, Vector2(0.3, 0.12))


## Adds a chimney at a place in plan.
func chimney(at: Vector2) -> void:
	_model.place = place
	var foot := Vector3(at.x, ridge_height() - absf(at.x) * _pitch - 0.3, at.y)
	var top := Vector3(at.x, ridge_height() + 0.7, at.y)
	_model.use(Model.Finish.PLASTER, Color(0.66, 0.63, 0.58))
	_model.box(foot, Vector3(0.7, top.y - foot.y, 0.9), 0.65)
	_model.use(Model.Finish.PAINT, Color(0.12, 0.11, 0.1))
	_model.box(top, Vector3(0.5, 0.22, 0.7))
	_model.use(Model.Finish.STONE, Color(0.8, 0.8, 0.8))
	var cap: Array[Vector3] = [Vector3(-0.5, 0.2, -0.6), Vector3(0.5, 0.2, -0.6), Vector3(0, 0.5, -0.6)]
	_model.extrude(Model.moved(cap, top), Vector3.BACK * 1.2)


## Adds one plane of a roof, with shingles on top and boards round its edges and beneath it.
static func roof_slab(model: Model, corners: Array[Vector3], color: Color, thickness := ROOF_THICKNESS) -> void:
	var highest := -INF
	for corner: Vector3 in corners:
		highest = maxf(highest, corner.y)
	# The lower edge of a roof stays damp longest, and is darker.
	var shades: Array[float] = []
	for corner: Vector3 in corners:
		shades.append(maxf(1.0 - (highest - corner.y) * 0.06, 0.8))
	model.use(Model.Finish.SHINGLES, color)
	model.face(corners, shades)
	var underside := Model.moved(corners, Vector3.DOWN * thickness)
	model.use(Model.Finish.BOARDS, BARGEBOARD_WOOD, true)
	model.loft(underside, corners, 0.8)
	underside.reverse()
	model.use(Model.Finish.BOARDS, RAFTER_WOOD)
	model.face(underside)
