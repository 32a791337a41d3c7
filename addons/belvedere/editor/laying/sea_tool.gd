@tool
extends "gesture.gd"
## Brings the sea up to the place that is clicked, and drags its level.

const LakeHandles := preload("lake_handles.gd")
const Marks := preload("../views/marks.gd")

## The ground under the mouse. It may be infinite.
var _ground := Vector3.INF
var _grabbed_mouse: Vector2
var _grabbed_level: float


func draw(canvas: Control) -> void:
	if is_dragging:
		Marks.caption(canvas, pointer.mouse, "Sea level %.2f m" % terrain.sea_level)
	elif erases:
		Marks.caption(canvas, pointer.mouse, "Click to take the sea away" if terrain.sea_enabled else "")
	elif _ground.is_finite():
		Marks.ring(canvas, pointer.project(_ground), Marks.WATER)
		Marks.caption(canvas, pointer.mouse, "Click for a sea level of %.1f m" % terrain.to_local(_ground).y)


func _hover() -> void:
	_ground = pointer.ground(terrain)


func _click() -> void:
	if erases and terrain.sea_enabled:
		session.edits.set_property(terrain, "Remove Sea", terrain, "sea_enabled", false)
	elif not erases and _ground.is_finite():
		_set_level(terrain.to_local(_ground).y)
		_end_drag()


func _begin_drag() -> void:
	_grabbed_mouse = pointer.mouse
	_grabbed_level = terrain.sea_level if terrain.sea_enabled else terrain.to_local(_ground).y


func _drag() -> void:
	if _ground.is_finite():
		_set_level(_grabbed_level + LakeHandles.rise(pointer, _grabbed_mouse, _ground))


func _end_drag() -> void:
	live.commit(session.edits, terrain, "Set Sea Level")


func _set_level(level: float) -> void:
	live.change(terrain, "sea_enabled", true)
	live.change(terrain, "sea_level", snappedf(level, 0.01))
