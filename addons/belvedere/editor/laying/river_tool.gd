@tool
extends "feature_tool.gd"
## Draws rivers and traces them downhill, and works the handles of the river that the mouse is on.

const Handles := preload("river_handles.gd")
const LandformHandles := preload("landform_handles.gd")
const LineChoices := preload("line_choices.gd")
const Marks := preload("../views/marks.gd")
const Waters := preload("../starting/waters.gd")
## A leg that climbs more than this many metres is shown as a mistake.
const UPHILL := 2.0

var _choices: LineChoices
var _handles := Handles.new()
## The ground under the mouse, and where the river that is being drawn starts. Each may be infinite.
var _ground := Vector3.INF
var _first_point := Vector3.INF
var _drawn: TerrainRiver
## What a click would trace.
var _way_down := {}


func _init(given_session: Session, given_pointer: Pointer, choices: LineChoices) -> void:
	super(given_session, given_pointer)
	_choices = choices


func draw(canvas: Control) -> void:
	_handles.draw(canvas, pointer)
	if not _can_place():
		Marks.caption(canvas, pointer.mouse, _handles.hint())
		return
	var last := _last_point()
	var climb := _ground.y + terrain.get_water_depth(_ground) - last.y
	var is_uphill := last.is_finite() and climb > UPHILL
	Marks.line(canvas, Array(_way_down.get("points", [])).map(pointer.project), Marks.WATER, 2.0)
	for lake: Vector3 in _way_down.get("lakes", []):
		Marks.handle(canvas, pointer.project(lake), false, 9.0, Marks.WATER)
	Marks.line(canvas, [pointer.project(last), pointer.project(_ground)], Marks.BAD if is_uphill else Marks.WATER, 2.0)
	Marks.ring(canvas, pointer.project(_ground), Marks.WATER)
	var text := "Click its source" + (".\nEach dot is a hollow that will fill" if _way_down.get("lakes") else "")
	if last.is_finite():
		var way := "climbs" if climb > 0.0 else "falls"
		text = (
			"Ends in this water"
			if _is_wet()
			else "%.0f m, and the land %s %.1f m" % [last.distance_to(_ground), way, absf(climb)]
		)
	Marks.caption(canvas, pointer.mouse, text, "Water cannot climb, so it will cut a gorge." if is_uphill else "")


func _hover() -> void:
	if _drawn != null and not (is_instance_valid(_drawn) and _drawn.is_inside_tree()):
		_finish()
	_ground = pointer.ground(terrain)
	_handles.hover(terrain, pointer, _features("TerrainRiver"))
	if _last_point().is_finite():
		_handles.hot = null
	var trace: Variant = (
		_while_quick(terrain.trace_river.bind(_ground)) if _kind() == "trace" and _can_place() else null
	)
	_way_down = trace if trace else {}


func _click() -> void:
	var hot := _handles.hot
	if erases and hot and hot.kind == Handles.Kind.POINT and _handles.remove_point(live):
		live.commit(session.edits, terrain, "Remove River Point")
	elif erases and hot:
		_remove(_handles.river)
	elif ignores_snaps and hot:
		_handles.reverse(live)
		live.commit(session.edits, terrain, "Reverse River")
	elif _handles.is_on_mouth():
		_drawn = _handles.river
	elif hot:
		EditorInterface.edit_node(_handles.river)
	elif _can_place() and _kind() == "trace" and not _last_point().is_finite():
		_trace()
	elif _can_place():
		_add_point()


func _begin_drag() -> void:
	if _handles.hot:
		_handles.grab(live, _features("TerrainRiver"))


func _drag() -> void:
	if _handles.hot:
		_handles.drag(pointer, live)


func _end_drag() -> void:
	if _handles.hot:
		live.commit(session.edits, terrain, "Edit River")
	else:
		_click()


func _finish() -> bool:
	var was_drawing := _last_point().is_finite()
	_first_point = Vector3.INF
	_drawn = null
	return was_drawing


func _can_place() -> bool:
	return _ground.is_finite() and _handles.hot == null and not erases


## Whether the mouse is on water that a river would end in. Its own last point is no such place.
func _is_wet() -> bool:
	var is_own := is_instance_valid(_drawn) and _ground.distance_to(_last_point()) < _drawn.width
	return terrain.get_water_depth(_ground) > 0.0 and not is_own


## It is on the water, where there is any.
func _last_point() -> Vector3:
	var point := _first_point
	if is_instance_valid(_drawn) and _drawn.is_inside_tree() and _drawn.curve and _drawn.curve.point_count:
		point = _drawn.to_global(_drawn.curve.get_point_position(_drawn.curve.point_count - 1))
	if not point.is_finite():
		return point
	return LandformHandles.on_ground(terrain, point) + Vector3.UP * terrain.get_water_depth(point)


func _add_point() -> void:
	if not _last_point().is_finite():
		_first_point = _ground
		return
	if pointer.is_on(_last_point()):
		return
	var is_last := _is_wet()
	if _drawn:
		var curve: Curve3D = _drawn.curve.duplicate()
		curve.add_point(_drawn.to_local(_ground).snappedf(0.01))
		session.edits.set_property(terrain, "Add River Point", _drawn, "curve", curve)
	else:
		var ends := PackedVector3Array([terrain.to_local(_first_point), terrain.to_local(_ground)])
		_drawn = Waters.river_through(ends, _choices.river_width)
		_drawn.seed = _features("TerrainRiver").size()
		_add_features("Draw River", [_drawn], terrain)
	_handles.river = _drawn
	if is_last:
		_finish()


func _trace() -> void:
	var trace := terrain.trace_river(_ground)
	if trace.is_empty():
		Style.warn("There is no way down from there. Click on dry land, away from the terrain's edge.")
		return
	var features := Waters.traced(trace, terrain.global_transform.affine_inverse(), _choices.river_width)
	features[0].seed = _features("TerrainRiver").size()
	_add_features("Trace River", features, terrain)
	_handles.river = features[0]
