@tool
extends RefCounted
## A line's `rail_height_pins` in the side view. Dragging the line up or down adds one.

const Edits := preload("../changes/edits.gd")
const LiveEdit := preload("../changes/live_edit.gd")
const Marks := preload("../views/marks.gd")
const Style := preload("../style.gd")
const PROPERTY := "metadata/rail_height_pins"
## A pin, or the line, is under the mouse within this many pixels.
const REACH := 8.0
const HEIGHT_STEP := 0.1

var _live := LiveEdit.new()
var _terrain: TerrainGenerator
var _rail: Node3D
## In the rail's space.
var _pins := PackedVector3Array()
## The same as metres along the line, and heights in the terrain's space.
var _marks := PackedVector2Array()
var _held := -1


func read(terrain: TerrainGenerator, rail: Node3D) -> void:
	if is_dragging():
		return
	_terrain = terrain
	_rail = rail
	var stored: Variant = rail.get(PROPERTY) if rail else null
	_pins = stored.duplicate() if stored is PackedVector3Array else PackedVector3Array()
	_marks.clear()
	var places := rail.global_transform * _pins if rail else PackedVector3Array()
	var found := TerrainAuthoring._find_on_line(terrain, terrain.get_rail_index(rail as Path3D), places)
	for index: int in found.size():
		_marks.append(Vector2(found[index].offset, terrain.to_local(places[index]).y))


func is_dragging() -> bool:
	return _held >= 0


func heights() -> Array:
	return Array(_marks).map(func(mark: Vector2) -> float: return mark.y)


## Returns the pin under the mouse, or -1.
func find(to_plot: Transform2D, mouse: Vector2) -> int:
	var is_under := func(place: Vector2) -> bool: return place.distance_to(mouse) <= Style.scaled(REACH)
	return Array(to_plot * _marks).find_custom(is_under)


func grab(pin: int) -> void:
	_held = pin


## `point` is the line's at that offset, in the terrain's space.
func grab_new(offset: float, point: Vector3) -> void:
	_held = _pins.size()
	_pins.append(_rail.to_local(_terrain.to_global(point)))
	_marks.append(Vector2(offset, point.y))


func drag_to(height: float) -> void:
	var point := _terrain.to_local(_rail.to_global(_pins[_held]))
	point.y = snappedf(height, HEIGHT_STEP)
	_marks[_held].y = point.y
	_pins[_held] = _rail.to_local(_terrain.to_global(point))
	_live.change(_rail, PROPERTY, _pins.duplicate())


func drop(edits: Edits) -> void:
	_held = -1
	_live.commit(edits, _terrain, "Pin Height")


func remove(edits: Edits, pin: int) -> void:
	var kept := _pins.duplicate()
	kept.remove_at(pin)
	edits.set_property(_rail, "Remove Pin", _rail, PROPERTY, null if kept.is_empty() else kept as Variant)


func draw(canvas: Control, to_plot: Transform2D) -> void:
	var hot := _held if is_dragging() else find(to_plot, canvas.get_local_mouse_position())
	for pin: int in _marks.size():
		var at := to_plot * _marks[pin]
		Marks.handle(canvas, at, pin == hot, 4.0)
		if pin == hot:
			Style.draw_text(canvas, at + Vector2(0, Style.scaled(22)), "%.1f m" % _marks[pin].y, true)
