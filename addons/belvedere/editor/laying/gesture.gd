@tool
extends RefCounted
## What the Landform, Water, Line and Station tools share. It tells hovers, clicks and drags of the left button apart.

const LiveEdit := preload("../changes/live_edit.gd")
const Pointer := preload("../views/pointer.gd")
const Session := preload("../session.gd")
const Style := preload("../style.gd")
## A press becomes a drag once the mouse has moved this many pixels.
const DRAG_PIXELS := 5.0

var session: Session
var pointer: Pointer
var live := LiveEdit.new()
## Whether Ctrl is held, and whether Shift is.
var erases := false
var ignores_snaps := false
var is_dragging := false
var terrain: TerrainGenerator:
	get:
		return session.terrain

var _pressed_at := Vector2.INF
var _is_second_click := false


func _init(given_session: Session, given_pointer: Pointer) -> void:
	session = given_session
	pointer = given_pointer


## Returns whether the event was used.
func handle(event: InputEventMouse) -> bool:
	erases = event.is_command_or_control_pressed()
	ignores_snaps = event.shift_pressed
	var was_pressed := _pressed_at.is_finite()
	if event is InputEventMouseMotion:
		_move(event)
		return was_pressed
	if event.button_index != MOUSE_BUTTON_LEFT:
		return false
	if not event.pressed:
		_release()
		return was_pressed
	if event.alt_pressed or event.button_mask & MOUSE_BUTTON_MASK_RIGHT:
		return false
	_pressed_at = event.position
	_is_second_click = event.double_click
	_hover()
	return true


## Takes back the drag, or else ends what is being drawn. Returns whether there was either.
func cancel() -> bool:
	var was_dragging := is_dragging
	live.cancel()
	is_dragging = false
	_pressed_at = Vector2.INF
	return _finish() or was_dragging


## Looks again at what is under the mouse, since the scene has changed.
func refresh() -> void:
	if pointer.is_in_view() and not _pressed_at.is_finite():
		_hover()


func draw(_canvas: Control) -> void:
	pass


## Returns what the tool in hand puts down.
func _kind() -> String:
	return session.tool.lays if session.tool else ""


func _move(event: InputEventMouseMotion) -> void:
	if not event.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_release()
	if not _pressed_at.is_finite():
		_hover()
		return
	if not is_dragging and event.position.distance_to(_pressed_at) > Style.scaled(DRAG_PIXELS):
		is_dragging = true
		pointer.mouse = _pressed_at
		_begin_drag()
		pointer.mouse = event.position
	if is_dragging:
		_drag()


func _release() -> void:
	if not _pressed_at.is_finite():
		return
	_pressed_at = Vector2.INF
	if is_dragging:
		is_dragging = false
		_end_drag()
	elif _is_second_click and not erases:
		_double_click()
	else:
		_click()
	_hover()


func _hover() -> void:
	pass


func _click() -> void:
	pass


## The first of the two clicks has already been had.
func _double_click() -> void:
	_finish()


## The pointer is where the button went down.
func _begin_drag() -> void:
	pass


func _drag() -> void:
	pass


func _end_drag() -> void:
	pass


## Forgets what is being drawn, and returns whether anything was.
func _finish() -> bool:
	return false
