@tool
extends "feature_tool.gd"
## Places landforms, draws ridges and valleys, and works the handles of the landform that the mouse is on.

const Handles := preload("landform_handles.gd")
const Marks := preload("../views/marks.gd")
const StationHandles := preload("station_handles.gd")
## In the order of TerrainLandform's constants, with the height of a new one for each metre of its radius.
const KINDS: Dictionary[String, float] = {
	"mountain": 0.55, "mesa": 0.3, "volcano": 0.45, "crater": 0.2, "image": 0.4, "ridge": 0.45, "valley": 0.3
}
## A click gives a radius of this share of the view's width. A ridge or a valley gets half of that.
const CLICKED_SHARE := 0.14

var _handles := Handles.new()
## The ground under the mouse, where a drag began on it, and where a ridge or a valley starts. Each may be infinite.
var _ground := Vector3.INF
var _dragged_from := Vector3.INF
var _first_point := Vector3.INF
## The ridge or the valley that is being drawn.
var _drawn: TerrainLandform
## The copy that is being dragged. It is in the scene, but not yet in the history.
var _copy: TerrainLandform


func draw(canvas: Control) -> void:
	for landform: TerrainLandform in _landforms():
		Marks.handle(canvas, pointer.project(Handles.on_ground(terrain, landform.global_position)), false, 3.5)
	_handles.draw(canvas, pointer)
	var text := _handles.hint()
	if _can_place():
		var middle := _dragged_from if _dragged_from.is_finite() else _ground
		var space := Transform3D(_facing(), middle)
		Marks.line(
			canvas, Handles.rim(terrain, space, _radius(), _kind() == "image").map(pointer.project), Marks.HOT, 2.0
		)
		Marks.line(canvas, [pointer.project(_last_point()), pointer.project(_ground)], Marks.HOT, 2.0)
		text = "Click the next point" if _last_point().is_finite() else "Radius %.0f m" % _radius()
	Marks.caption(canvas, pointer.mouse, text)


func cancel() -> bool:
	var had_something := super()
	if _copy:
		_copy.free()
		_copy = null
	return had_something


func _hover() -> void:
	if _drawn != null and not (is_instance_valid(_drawn) and _drawn.is_inside_tree()):
		_drawn = null
	_handles.hover(terrain, pointer, _landforms())
	if _last_point().is_finite():
		_handles.hot = null
	_ground = pointer.ground(terrain)
	_dragged_from = Vector3.INF


func _click() -> void:
	var hot := _handles.hot
	if erases and hot and hot.kind == Handles.Kind.POINT and _handles.remove_point(live):
		live.commit(session.edits, terrain, "Remove Point")
	elif erases and hot and hot.kind in [Handles.Kind.PLACE, Handles.Kind.POINT]:
		_remove(_handles.landform)
	elif ignores_snaps and hot:
		session.edits.set_property(terrain, "New Seed", _handles.landform, "seed", _handles.landform.seed + 1)
	elif hot:
		EditorInterface.edit_node(_handles.landform)
	elif _can_place() and _is_drawing_kind():
		_add_point()
	elif _can_place() and _kind() == "image":
		_ask_for_image(_new_landform())
	elif _can_place():
		_add(_new_landform())


## Seeds are tried by clicking quickly.
func _double_click() -> void:
	if _handles.hot:
		_click()
	else:
		_finish()


func _begin_drag() -> void:
	if _handles.hot and _handles.hot.kind == Handles.Kind.PLACE and ignores_snaps:
		_copy = _handles.landform.duplicate()
		_handles.landform.add_sibling(_copy, true)
		_handles.landform = _copy
	if _handles.hot:
		_handles.grab(pointer)
	elif _can_place() and not _is_drawing_kind():
		_dragged_from = _ground


func _drag() -> void:
	if _handles.hot:
		_handles.drag(pointer, live)
	elif _dragged_from.is_finite() and pointer.on_level(_dragged_from.y).is_finite():
		_ground = pointer.on_level(_dragged_from.y)


func _end_drag() -> void:
	if _copy:
		_keep_dragged("Copy Landform", _copy)
		_copy = null
	elif _handles.hot:
		live.commit(session.edits, terrain, "Edit Landform")
	else:
		_click()


func _finish() -> bool:
	var was_drawing := _last_point().is_finite()
	_first_point = Vector3.INF
	_drawn = null
	return was_drawing


func _is_drawing_kind() -> bool:
	return _kind() in ["ridge", "valley"]


func _can_place() -> bool:
	return _ground.is_finite() and _handles.hot == null and not erases and not ignores_snaps


func _landforms() -> Array[TerrainLandform]:
	var found: Array[TerrainLandform] = []
	found.assign(_features("TerrainLandform"))
	return found


func _last_point() -> Vector3:
	var path := _drawn.get_followed_path() if is_instance_valid(_drawn) and _drawn.is_inside_tree() else null
	if path == null or path.curve == null or path.curve.point_count == 0:
		return _first_point
	return Handles.on_ground(terrain, path.to_global(path.curve.get_point_position(path.curve.point_count - 1)))


func _dragged() -> Vector3:
	return (_ground - _dragged_from) * Vector3(1, 0, 1) if _dragged_from.is_finite() else Vector3.ZERO


func _facing() -> Basis:
	return StationHandles.facing(_dragged()) if _dragged() else terrain.global_basis


func _radius() -> float:
	if _dragged():
		return maxf(roundf(_dragged().length()), Handles.LEAST)
	if is_instance_valid(_drawn):
		return _drawn.radius
	var seen := _seen_width(_first_point if _first_point.is_finite() else _ground)
	var radius := seen * CLICKED_SHARE * (0.5 if _is_drawing_kind() else 1.0)
	return maxf(roundf(radius), Handles.LEAST)


func _new_landform() -> TerrainLandform:
	var landform := TerrainLandform.new()
	landform.name = _kind().capitalize()
	landform.kind = KINDS.keys().find(_kind())
	landform.seed = _landforms().size()
	landform.radius = _radius()
	landform.height = roundf(_radius() * KINDS[_kind()] * 10.0) / 10.0
	# A mesa's top is level, whatever it stands on.
	landform.blend_mode = TerrainLandform.BLEND_RAISE if _kind() == "mesa" else TerrainLandform.BLEND_ADD
	var middle := _dragged_from if _dragged_from.is_finite() else _ground
	landform.transform = terrain.global_transform.affine_inverse() * Transform3D(_facing(), middle)
	return landform


func _add_point() -> void:
	if _drawn:
		var path := _drawn.get_followed_path()
		var curve: Curve3D = path.curve.duplicate()
		curve.add_point(path.to_local(_ground).snappedf(0.01))
		session.edits.set_property(terrain, "Add Point", path, "curve", curve)
	elif not _first_point.is_finite():
		_first_point = _ground
	elif not pointer.is_on(_first_point):
		var landform := _new_landform()
		var space := Transform3D(StationHandles.facing(_ground - _first_point), _ground.lerp(_first_point, 0.5))
		landform.transform = terrain.global_transform.affine_inverse() * space
		var path := Path3D.new()
		path.name = "Path"
		path.curve = Curve3D.new()
		for point: Vector3 in [_first_point, _ground]:
			# Godot logs errors for a curve that misses an axis by a rounding error.
			path.curve.add_point((space.affine_inverse() * point).snappedf(0.01))
		landform.add_child(path)
		_add(landform)
		_drawn = landform


func _ask_for_image(landform: TerrainLandform) -> void:
	var chosen_for := terrain
	var on_chosen := func(path: String) -> void:
		if path and is_instance_valid(chosen_for) and chosen_for == terrain:
			landform.image = load(path)
			_add(landform)
		else:
			landform.free()
	EditorInterface.popup_quick_open(on_chosen, [&"Texture2D", &"Image"])


func _add(landform: TerrainLandform) -> void:
	_add_features("Place " + KINDS.keys()[landform.kind].capitalize(), [landform], terrain)
	_handles.landform = landform
