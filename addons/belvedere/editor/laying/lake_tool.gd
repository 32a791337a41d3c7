@tool
extends "feature_tool.gd"
## Floods hollows and digs lakes, and works the handles of the lake that the mouse is on.

const Handles := preload("lake_handles.gd")
const LandformHandles := preload("landform_handles.gd")
const Marks := preload("../views/marks.gd")
## Where there is no hollow, a click digs a lake with this many corners, whose radius is this share of the view's width.
const DUG_CORNERS := 13
const CLICKED_SHARE := 0.05
## An outline with no more corners than this is rounded less, or it would shrink to an egg.
const FEW_CORNERS := 6
## A dug lake lies this many metres under the low side of its shore.
const SUNK := 0.5

var _handles := Handles.new()
## The ground under the mouse. It may be infinite.
var _ground := Vector3.INF
## Those of the outline that is being drawn.
var _corners: Array[Vector3] = []
## What a click would do, in words.
var _promise := ""
## A new lake whose level is being dragged. It is in the scene, but not yet in the history.
var _filling: TerrainLake


func draw(canvas: Control) -> void:
	_handles.draw(canvas, pointer, _features("TerrainLake"))
	var text := _handles.hint()
	if _can_place():
		Marks.line(canvas, (_corners + [_ground]).map(pointer.project), Marks.WATER, 2.0)
		for corner: Vector3 in _corners:
			Marks.handle(canvas, pointer.project(corner), corner == _corners[0] and _is_closing())
		Marks.ring(canvas, pointer.project(_ground), Marks.WATER)
		text = "Click to dig the lake" if _is_closing() else "Click the next corner" if _corners else _promise
	Marks.caption(canvas, pointer.mouse, text)


func cancel() -> bool:
	var had_something := super()
	if _filling:
		_filling.free()
		_filling = null
	return had_something


func _hover() -> void:
	_ground = pointer.ground(terrain)
	_handles.hover(terrain, pointer, _features("TerrainLake"), _kind() == "lake")
	if _corners:
		_handles.hot = null
	_promise = "Click its first corner" if _kind() == "outlined_lake" else ""
	var hollow: Variant = (
		_while_quick(terrain.find_hollow.bind(_ground)) if _kind() == "lake" and _can_place() else null
	)
	if hollow != null:
		var floods: bool = hollow.is_finite()
		_promise = (
			"Click to flood this hollow to %.1f m" % hollow.y if floods else "No hollow here. Click to dig a lake"
		)


func _click() -> void:
	var hot := _handles.hot
	if erases and hot and hot.kind == Handles.Kind.CORNER and _handles.remove_corner(live):
		live.commit(session.edits, terrain, "Remove Lake Corner")
	elif erases and hot:
		_remove(_handles.lake)
	elif hot:
		EditorInterface.edit_node(_handles.lake)
	elif _is_closing():
		_dig_outline()
	elif _can_place() and _kind() == "outlined_lake":
		_corners.append(_ground)
	elif _can_place():
		_handles.lake = _lake_at_mouse()
		_add_features("Make Lake", [_handles.lake], terrain)


func _double_click() -> void:
	if _corners.size() >= 3:
		_dig_outline()


func _begin_drag() -> void:
	if _handles.hot:
		_handles.grab(pointer, live, ignores_snaps)
	elif _can_place() and _kind() == "lake":
		_filling = _lake_at_mouse()
		terrain.add_child(_filling, true)
		_handles.grab_level(_filling, pointer, live)


func _drag() -> void:
	if _handles.hot:
		_handles.drag(pointer, live)


func _end_drag() -> void:
	if _filling:
		_keep_dragged("Make Lake", _filling)
		_filling = null
	elif _handles.hot:
		live.commit(session.edits, terrain, "Edit Lake")
	else:
		_click()


func _finish() -> bool:
	var was_drawing := not _corners.is_empty()
	_corners = []
	return was_drawing


func _can_place() -> bool:
	return _ground.is_finite() and _handles.hot == null and not erases


func _is_closing() -> bool:
	return _corners.size() >= 3 and pointer.is_on(_corners[0])


func _dig_outline() -> void:
	_handles.lake = _dug_lake(_corners)
	_add_features("Dig Lake", [_handles.lake], terrain)
	_finish()


## It floods the hollow there. Land that drains has none, so there it is dug.
func _lake_at_mouse() -> TerrainLake:
	var hollow := terrain.find_hollow(_ground)
	if hollow.is_finite():
		return _new_lake(hollow)
	var radius := maxf(_seen_width(_ground) * CLICKED_SHARE, terrain.cell_size * 4.0)
	var chance := RandomNumberGenerator.new()
	chance.seed = hash(_ground)
	var lean := chance.randf() * TAU
	var corners: Array[Vector3] = []
	for corner: int in DUG_CORNERS:
		var way := Vector3.RIGHT.rotated(Vector3.UP, TAU * (corner + chance.randf_range(-0.25, 0.25)) / DUG_CORNERS)
		var bulge := chance.randf_range(0.7, 1.25) + 0.3 * sin(lean + 2.0 * TAU * corner / DUG_CORNERS)
		corners.append(LandformHandles.on_ground(terrain, _ground + way * radius * bulge))
	return _dug_lake(corners)


func _dug_lake(corners: Array[Vector3]) -> TerrainLake:
	var middle: Vector3 = (
		corners.reduce(func(sum: Vector3, corner: Vector3) -> Vector3: return sum + corner) / corners.size()
	)
	var heights := corners.map(func(corner: Vector3) -> float: return corner.y + terrain.get_water_depth(corner))
	heights.sort()
	middle.y = heights[floori(heights.size() * 0.25)] - SUNK
	var lake := _new_lake(middle)
	var outline := PackedVector2Array()
	for corner: Vector3 in corners:
		var local := terrain.to_local(corner) - lake.position
		outline.append(Vector2(local.x, local.z).snappedf(0.01))
	lake.outline = outline
	lake.outline_smoothing = 1.0 if corners.size() > FEW_CORNERS else 0.5
	return lake


func _new_lake(place: Vector3) -> TerrainLake:
	var lake := TerrainLake.new()
	lake.name = "Lake"
	lake.position = terrain.to_local(place)
	return lake
